"""From a question to a call. Its entities' types allow some intents, and its wording picks one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from clew.agent.routing.catalogue import BIOMEDICAL, INTENTS, LONGEST_LIST, options_for
from clew.agent.routing.intents import MASK, OTHER, judge, vocabulary
from clew.agent.routing.spots import FILLER, Spot, find_spots, find_types, narrowed, unasked
from clew.graph.kinds import kind_of
from clew.retrieval.corpus import Corpus
from clew.text.language import language_of
from clew.text.lexicon import commonness, segment
from clew.text.words import Word, is_function_word, stem, words
from clew.tools.counts import node_types

# An intent must score more than `OTHER`, and this much; the second where no entity vouches for it.
_LIKELY, _CLEAR = 0.3, 0.5
# The price of taking an ordinary word, or one that the graph lacks, for a name.
_DOUBT = 0.3
_COMMUNITIES = 4
_LONGEST_TOPIC = 4  # words or names
_WHOLE_GRAPH = ("count", "list", "statistics")
_MASKS = re.compile(rf"\b{MASK}\b", re.A)
_SAME_TOPIC = re.compile(rf"{MASK}(?:(?: of | and |[ の-])?{MASK})+")
_NEGATION = re.compile(r"\b(?:not|never|without|except|excluding)\b|\w+n['’]t\b|以外|ない", re.I)
_CLOSING = re.compile(r"\b(?:in|during|under|among|after|before) ((?!the|y?our)\w+(?: \w+)?)\W*\Z")


@dataclass(frozen=True, slots=True)
class Route:
    """A call that may answer a question. `names` are the things that it is about.

    `condition` has the words of the question that the call cannot take into account.
    """

    intent: str
    tool: str
    arguments: dict[str, Any]
    names: tuple[str, ...] = ()
    score: float = 1.0
    condition: str = ""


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
    for spot in find_spots(corpus, text):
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
    said = [word.folded for word in words(_MASKS.sub("", masked))]
    has_cue = any(not is_function_word(word) for word in said)
    is_plain = (has_cue or (said and all(s.entities for s in spots))) and not unasked(
        masked, *filled
    )
    if not filled or not (is_vouched or is_plain):
        return None
    doubt = _DOUBT * sum(not (spot.sure and spot.entities) for spot in spots)
    bar = _LIKELY if is_vouched else _CLEAR + min(doubt, _DOUBT)
    if not (best := _best(corpus, masked, tuple(filled), bar)):
        return None
    name, score = best
    arguments = filled[name] | options_for(name, masked) | _with_archived(spots)
    names = tuple(spot.text for spot in spots)
    condition = _condition(text, masked, name)
    return Route(name, INTENTS[name].tool, arguments, names, score - doubt, condition)


def _condition(text: str, masked: str, intent: str) -> str:
    """Return a negation, or a closing "in children", either of which makes it another question."""
    if _NEGATION.search(masked) and (negation := _NEGATION.search(text)):
        return text[negation.start() :].rstrip("?!.。 ")
    closing = _CLOSING.search(masked)
    return (
        closing[0].rstrip("?!. ") if closing and unasked(closing[1], intent, *_WHOLE_GRAPH) else ""
    )


def _counting(corpus: Corpus, text: str) -> Iterator[Route]:
    """Route a question about all that is of one type, or about the graph's size."""
    types = find_types(corpus, text)
    masked = _masked(text, sorted((word for word, _ in types), key=lambda word: word.start))
    if unasked(masked, *_WHOLE_GRAPH) or _NEGATION.search(masked):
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
    rest = unasked(text, "overview", *_WHOLE_GRAPH)
    free = [word for word in rest if not any(s.overlaps(word.start, word.end) for s in spots)]
    topic: list[Spot | Word] = [*spots, *free]
    topic.sort(key=lambda each: each.start)
    masked = _SAME_TOPIC.sub(MASK, _masked(text, topic))
    # Any question fits "X", so an overview needs one topic, and a word that only overviews use.
    cues = vocabulary("overview") - vocabulary(OTHER, *INTENTS)
    said = (stem(word.folded) for word in segment(masked) if commonness(word.folded) < FILLER)
    if len(topic) > _LONGEST_TOPIC or len(_MASKS.findall(masked)) > 1 or cues.isdisjoint(said):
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


def _masked(text: str, spans: Sequence[Spot | Word]) -> str:
    for span in reversed(spans):
        text = text[: span.start] + MASK + text[span.end :]
    return text
