// What the Ask view shows before the first question.

import { h, list, section } from "./dom.js";
import { howToStart, message } from "./parts.js";

const KEYS = [
  ["/", "Go to the question"],
  ["Tab", "Move through citations, and into the graph"],
  ["← →", "Move between the nodes of the graph"],
  ["Esc", "Close the details"],
];

export function welcome(status) {
  if (!status.documents && !status.entities) {
    return howToStart(`The project ${status.project} is empty`, status.project);
  }
  const figure = (name) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, status[name].toLocaleString("en")));
  const key = ([name, does]) => [h("kbd", {}, name), does];
  return h(
    "div.welcome",
    {},
    h(
      "p.lead",
      {},
      "Clew follows the evidence from one source to the next and quotes it, or says what is missing.",
    ),
    section(
      "h2",
      `In ${status.project}`,
      h("dl.figures", {}, ["documents", "entities", "communities"].map(figure)),
      status.vectors_pending > 0 &&
        h("p.muted", {}, message("Some vectors are missing. `clew index` adds them.")),
    ),
    section("h2", "Keys", list("keys", KEYS.map(key))),
  );
}
