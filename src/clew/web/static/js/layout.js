// Sizes a drawing's nodes, places them in ranks that lead away from its first, and bends its edges.

import { Graph, layout } from "../vendor/dagre/dagre.js";

export const FONT = { size: 13, weight: 500, family: getComputedStyle(document.body).fontFamily };
export const EDGE_TEXT = 0.85; // of that size

const WIDEST_LABEL = 170;
const PADDING = 13;
const NODE_HEIGHT = 30;
const MOST_WORDED_EDGES = 8;
const MOST_STRETCH = 1.6;

// Labels are wide, so left to right reads better unless it must be drawn much smaller.
const RIGHTWARDS = {
  rankdir: "LR",
  nodesep: 9,
  along: "x",
  across: "y",
  side: "50% 0",
  bias: 1.25,
};
const DOWNWARDS = { rankdir: "TB", nodesep: 14, along: "y", across: "x", side: "0 50%", bias: 1 };

const ruler = new OffscreenCanvas(0, 0).getContext("2d");
ruler.font = `${FONT.weight} ${FONT.size}px ${FONT.family}`;

/** Return Cytoscape's elements, laid out in the direction that best fills `room`. */
export function arrange(drawing, room) {
  const order = drawing.walk();
  const nodes = order.map((id) => sized(drawing.nodes.get(id)));
  const edges = labelled([...drawing.edges.values()].map((edge) => outwards(edge, order)));
  const tried = [RIGHTWARDS, DOWNWARDS].map((way) => ranked(nodes, edges, way, room));
  const { way, boxes } = tried.reduce((best, other) => (other.merit > best.merit ? other : best));
  const positionOf = ({ x, y }) => ({ x, y });
  return [
    ...nodes.map((data) => ({ data, position: positionOf(boxes.get(data.id)) })),
    ...edges.map((edge) => ({
      data: { ...edge, ...curve(boxes.get(edge.source), boxes.get(edge.target), edge.text, way) },
    })),
  ];
}

function sized(node) {
  const text = shortened(node.label);
  return { ...node, text, width: widthOf(text) + 2 * PADDING, height: NODE_HEIGHT };
}

/** Turn an edge to lead away from the first node. `arrow` is the end that it really points at. */
function outwards(edge, order) {
  const { source, target, isDirected } = edge;
  return order.indexOf(source) < order.indexOf(target)
    ? { ...edge, arrow: isDirected && "target" }
    : { ...edge, source: target, target: source, arrow: isDirected && "source" };
}

/** Labels would hide each other on edges that cross, and many get only their citations' numbers. */
function labelled(edges) {
  const isAlone = (edge) => edges.every((other) => other === edge || other.target !== edge.target);
  const isSparse = edges.filter((edge) => edge.label && isAlone(edge)).length <= MOST_WORDED_EDGES;
  return edges.map((edge) => {
    const words = isSparse && edge.label && shortened(edge.label);
    const parts = isAlone(edge) ? [words, edge.citation && `[${edge.citation.n}]`] : [];
    return { ...edge, text: parts.filter(Boolean).join(" ") };
  });
}

function ranked(nodes, edges, way, room) {
  const graph = new Graph().setGraph({ ...way, ranksep: 48, edgesep: 0 });
  // Names may be anything, and dagre keeps its keys in plain objects.
  const key = (id) => `node ${id}`;
  for (const { id, width, height } of nodes) graph.setNode(key(id), { width, height });
  for (const { source, target, text } of edges) {
    const space = { width: widthOf(text) * EDGE_TEXT, height: text ? FONT.size : 0, labelpos: "c" };
    graph.setEdge(key(source), key(target), space);
  }
  layout(graph, { disableOptimalOrderHeuristic: true }); // the best evidence stays on top
  const boxes = new Map(nodes.map(({ id }) => [id, graph.node(key(id))]));
  const { width, height } = graph.graph();
  const scale = Math.min(1, room.width / width, room.height / height);
  const stretch = (spare) => Math.min(MOST_STRETCH, spare / scale);
  for (const rank of Map.groupBy(boxes.values(), (box) => box[way.along]).values()) {
    const widest = Math.max(...rank.map((box) => box.width));
    for (const box of rank) {
      box.x *= stretch(room.width / width);
      box.y *= stretch(room.height / height);
      box.shortfall = way === RIGHTWARDS ? widest - box.width : 0;
      box.x -= box.shortfall / 2; // flush left
    }
  }
  return { way, boxes, merit: scale * way.bias };
}

/** Describe an S-curve from side to side, which runs straight at its end to carry its label. */
function curve(from, to, text, { along, across, side }) {
  const isSideways = along === "x";
  const extent = isSideways ? "width" : "height";
  const run = to[along] - from[along] - (to[extent] + from[extent]) / 2;
  const rise = to[across] - from[across];
  const label = (isSideways ? widthOf(text) * EDGE_TEXT : FONT.size) + PADDING * 1.5;
  const lead = from.shortfall; // past the wider nodes of its rank
  const bend = Math.max(run - lead - (text ? label : 0), PADDING);
  const controls = [
    [0.01 * run, 0],
    [lead + 0.35 * bend, 0],
    [lead + 0.65 * bend, rise],
    [0.99 * run, rise],
  ];
  // Cytoscape takes control points relative to the straight line between the ends.
  const length = Math.hypot(run, rise);
  return {
    leaves: side,
    arrives: side.replace("50%", "-50%"),
    weights: controls.map(([on, off]) => (on * run + off * rise) / length ** 2),
    distances: controls.map(
      ([on, off]) => ((off * run - on * rise) / length) * (isSideways ? 1 : -1),
    ),
    labelOffset: label / 2,
  };
}

function widthOf(text) {
  return ruler.measureText(text).width;
}

function shortened(label) {
  const characters = [...label.replaceAll(/\s+/g, " ")].slice(0, WIDEST_LABEL);
  if (widthOf(characters.join("")) <= WIDEST_LABEL) return characters.join("");
  while (widthOf(`${characters.join("")}…`) > WIDEST_LABEL) characters.pop();
  return `${characters.join("").trimEnd()}…`;
}
