"""From a question to a call. Its entities' types allow some intents, and its wording picks one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from clew.agent.routing.catalogue import BIOMEDICAL, INTENTS, LONGEST_LIST, options_for
from clew.agent.routing.intents import MASK, OTHER, judge
from clew.agent.routing.spots import Spot, find_spots, find_types, narrowed, unasked
from clew.graph.kinds import kind_of
from clew.retrieval.corpus import Corpus
from clew.text.language import language_of
from clew.text.words import Word, terms
from clew.tools.counts import node_types

# An intent must score more than `OTHER`, and this much; the second where no entity vouches for it.
_LIKELY, _CLEAR = 0.3, 0.5
# The price of taking an ordinary word, or one that the graph lacks, for a name.
_DOUBT = 0.3
_COMMUNITIES = 4
_LONGEST_TOPIC = 4  # words or names
_WHOLE_GRAPH = ("count", "list", "statistics")
_ELSEWHERE = re.compile(r"\bin (\w+)\W*\Z")


@dataclass(frozen=True, slots=True)
class Route:
    """A call that may answer a question. `names` are the things that it is about."""

    intent: str
    tool: str
    arguments: dict[str, Any]
    names: tuple[str, ...] = ()
    score: float = 1.0


def route(corpus: Corpus, text: str) -> Route | None:
    """Return the likeliest call for a question of a kind that the graph answers."""
    spots = find_spots(corpus, text)
    sure = [spot for spot in spots if spot.sure]
    readings = [sure, *([s for s in spots if s.sure or s is one] for one in spots if not one.sure)]
    if len(sure) + 2 == len(spots):
        readings.append(spots)
    options = [
        *(_about(corpus, text, narrowed(text, reading)) for reading in readings if reading),
        *(() if sure else _counting(corpus, text)),
        _overview(corpus, text, sure),
    ]
    return max(filter(None, options), key=lambda option: option.score, default=None)


def plain_route(corpus: Corpus, text: str, subject: str | None) -> Route | None:
    """Return a call that looks up an imported or archived entity, or follows imported edges."""
    for spot in narrowed(text, find_spots(corpus, text)):
        if not spot.entities:
            continue
        entity, arguments = spot.entities[0], {"entity": spot.text} | _with_archived([spot])
        if spot.text == subject and (entity.archived or (entity.path and not entity.home)):
            return Route("define", "get_entity", arguments, (spot.text,))
        if not spot.may_be(*BIOMEDICAL) and corpus.store.evidence([entity.id]):
            return Route("follow", "follow_relations", arguments | {"query": text}, (spot.text,))
    return None


def _about(corpus: Corpus, text: str, spots: list[Spot]) -> Route | None:
    """Route a question about entities."""
    held = {kind_of(type) for type in corpus.remember(node_types)[0]}
    filled = {
        name: arguments
        for name, intent in INTENTS.items()
        if all(not kinds or held.intersection(kinds) for kinds in intent.slots.values())
        and (arguments := intent.fill(spots))
    }
    masked = _masked(text, spots)
    is_vouched = any(INTENTS[name].is_typed for name in filled) and any(s.entities for s in spots)
    # With no type to vouch for an intent, the question must have that intent's words and no others.
    is_plain = bool(set(terms(masked)) - set(terms(MASK))) and not unasked(masked, *filled)
    if not filled or _is_elsewhere(masked) or not (is_vouched or is_plain):
        return None
    doubt = _DOUBT * sum(not (spot.sure and spot.entities) for spot in spots)
    bar = _LIKELY if is_vouched else _CLEAR + min(doubt, _DOUBT)
    if not (best := _best(corpus, masked, tuple(filled), bar)):
        return None
    name, score = best
    arguments = filled[name] | options_for(name, masked) | _with_archived(spots)
    return Route(name, INTENTS[name].tool, arguments, tuple(s.text for s in spots), score - doubt)


def _counting(corpus: Corpus, text: str) -> Iterator[Route]:
    """Route a question about all that is of one type, or about the graph's size."""
    types = find_types(corpus, text)
    masked = _masked(text, sorted((word for word, _ in types), key=lambda word: word.start))
    if unasked(masked, *_WHOLE_GRAPH):
        return
    if len({type for _, type in types}) == 1 and (
        best := _best(corpus, masked, ("count", "list"), _LIKELY)
    ):
        (intent, score), type = best, types[0][1]
        arguments = {"type": type, "limit": LONGEST_LIST if intent == "list" else 1}
        yield Route(intent, "list_nodes", arguments, (type,), score + _DOUBT)
    if best := _best(corpus, text, ("statistics",), _CLEAR):
        yield Route("statistics", "get_graph_statistics", {}, (), best[1])


def _overview(corpus: Corpus, text: str, spots: list[Spot]) -> Route | None:
    """Route a question about the themes of a topic, or of everything."""
    words = unasked(text, "overview", *_WHOLE_GRAPH)
    free = [word for word in words if not any(s.overlaps(word.start, word.end) for s in spots)]
    topic: list[Spot | Word] = [*spots, *free]
    topic.sort(key=lambda each: each.start)
    masked = re.sub(rf"{MASK}(?: ?{MASK})+", MASK, _masked(text, topic))
    # Words alone rule out most questions, at no call of the model.
    if len(topic) > _LONGEST_TOPIC or judge(masked, ("overview",), None)["overview"] < _CLEAR:
        return None
    best = _best(corpus, masked, ("overview", "list", "statistics", "relate"), _CLEAR)
    if not best or best[0] != "overview":
        return None
    query = " ".join(each.text for each in topic)
    arguments = {"query": query, "limit": _COMMUNITIES}
    return Route("overview", "get_community_summary", arguments, (query,), best[1] - _DOUBT)


def _best(
    corpus: Corpus, masked: str, intents: tuple[str, ...], bar: float
) -> tuple[str, float] | None:
    scores = judge(masked, intents, corpus.embedder_for(language_of(masked)))
    best = max(scores, key=scores.__getitem__)
    return (best, scores[best]) if best != OTHER and scores[best] >= bar else None


def _with_archived(spots: list[Spot]) -> dict[str, Any]:
    is_needed = any(spot.entities and spot.entities[0].archived for spot in spots)
    return {"include_archived": True} if is_needed else {}


def _is_elsewhere(masked: str) -> bool:
    """Tell whether the question ends by moving its subject to, say, "in rabbits"."""
    match = _ELSEWHERE.search(masked)
    return bool(match and unasked(match[1]))


def _masked(text: str, spans: Sequence[Spot | Word]) -> str:
    for span in reversed(spans):
        text = text[: span.start] + MASK + text[span.end :]
    return text
