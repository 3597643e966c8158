"""Strategy `auto`: start with the smallest search that fits; change course if it falls short."""

from collections.abc import Iterator
from dataclasses import dataclass

from clew.agent.analysis import Part
from clew.agent.ledger import Call, Ledger
from clew.agent.loop import Stop
from clew.agent.routing.choice import Route
from clew.agent.verdict import Verdict
from clew.records import Depth
from clew.tools.search import MOST_SEEDS

_FIRST_SEEDS = 3
_MOST_SEARCHES = 5
_EMPTY_SEARCHES_BEFORE_COUNTING = 2
_OPENINGS = {
    "lookup": "No document is titled after it, so look for it in the text.",
    "fact": "A fact may lie several hops away, so follow chains of linked passages.",
    "comparison": "A comparison: each side gets a search of its own.",
    "multi_part": "Several questions in one: each gets a search of its own.",
}
_BY_TYPES = "The graph holds such facts about things of these types, so ask it."
_ROUTES = {
    "define": "It asks what something is, and the graph has a record of it.",
    "follow": "It names an entity with imported edges, so follow those that it describes.",
    "neighbours": "It asks what something is joined to, so list its edges.",
    "relate": "It asks how two things relate, so look for a path between them.",
    "overview": "It asks for an overview, so read the summaries of communities.",
    **dict.fromkeys(("count", "list", "statistics"), "This can be counted, so count it."),
}


@dataclass(frozen=True, slots=True)
class Auto:
    """`hits` is how many passages the caller wants as evidence."""

    depth: Depth
    hits: int

    @property
    def most_searches(self) -> int:
        """The budget of counted calls."""
        return _MOST_SEARCHES

    def next(self, ledger: Ledger) -> list[Call] | Stop:
        """Return, for each part that is not yet answered, the first call not yet tried."""
        if ledger.is_project_empty:
            return Stop("empty_project")
        if self._should_count(ledger):
            why = "Nothing was found, so check whether the project holds anything."
            return [Call("count", {}, why, "inform")]
        verdicts = ledger.verdicts
        parts = range(len(ledger.analysis.parts))
        unsettled = [p for p in parts if p not in verdicts or verdicts[p].finding != "sufficient"]
        if not unsettled:
            return Stop("sufficient")
        if self.depth == "fast" and ledger.searches:
            return Stop("search_limit")
        calls = [call for part in unsettled if (call := self._untried(ledger, part))]
        return calls or Stop("exhausted")

    def _should_count(self, ledger: Ledger) -> bool:
        searches = ledger.searches
        enough = 1 if self.depth == "fast" else _EMPTY_SEARCHES_BEFORE_COUNTING
        return (
            len(searches) >= enough
            and not any(entry.step.found for entry in searches)
            and all(entry.call.tool != "count" for entry in ledger.entries)
        )

    def _untried(self, ledger: Ledger, part: int) -> Call | None:
        tried = [(entry.call.tool, entry.call.arguments) for entry in ledger.entries_for(part)]
        return next(
            (c for c in self._options(ledger, part) if (c.tool, c.arguments) not in tried), None
        )

    def _options(self, ledger: Ledger, number: int) -> Iterator[Call]:
        """Yield the calls that could help with a part, the most promising first."""
        analysis = ledger.analysis
        part = analysis.parts[number]
        if part.route:
            yield Call(part.route.tool, part.route.arguments, _reason(part.route), "graph", number)
            if ledger.verdicts[number].finding == "ambiguous":
                return
        if part.subject and self.depth != "fast":
            why = "It asks what something is, so look the name up."
            yield Call("entity_search", {"query": part.subject, "k": 3}, why, "define", number)
        seeds = MOST_SEEDS if self.depth == "deep" else _FIRST_SEEDS
        why = _OPENINGS["fact" if self.depth == "fast" else analysis.kind]
        yield Call("chain_search", self._chain(part.text, seeds), why, "answer", number)
        if not ledger.verdicts[number].by_graph:
            yield from self._retries(part, number, ledger.verdicts[number])

    def _retries(self, part: Part, number: int, verdict: Verdict) -> Iterator[Call]:
        if verdict.finding in ("broken_chain", "insufficient"):
            why = "That was not enough, so follow more first hops."
            yield Call("chain_search", self._chain(part.text, MOST_SEEDS), why, "widen", number)
        if verdict.loose_end and verdict.unmet:
            rest = " ".join([verdict.loose_end, *verdict.unmet])
            why = f"The chain stops at {verdict.loose_end}, so go on from there."
            yield Call("chain_search", self._chain(rest, _FIRST_SEEDS), why, "follow", number)
        for concept in verdict.missing[:2]:
            why = f"The passages lack {concept}, so look for it, and for what is like it, by name."
            yield Call("entity_search", {"query": concept, "k": MOST_SEEDS}, why, "inform", number)
        if verdict.finding in ("insufficient", "empty"):
            why = "The answer may be in other words or another language, so weigh meaning more."
            arguments = {"query": part.text, "mode": "hybrid", "k": MOST_SEEDS}
            yield Call("search", arguments, why, "offer", number)

    def _chain(self, query: str, seeds: int) -> dict[str, object]:
        return {"query": query, "k": seeds, "limit": max(self.hits, MOST_SEEDS)}


def _reason(route: Route) -> str:
    why = _ROUTES.get(route.intent, _BY_TYPES)
    if route.arguments.get("include_archived"):
        return f"{why} A name in it is only among the archived entities, so include those."
    return why
