"""From a question to a call. Its entities' types allow some intents, and its wording picks one."""

import re
from functools import partial
from typing import Any

from clew.agent.routing.catalogue import BIOMEDICAL, INTENTS, options_for
from clew.agent.routing.choice import (
    CLEAR,
    DOUBT,
    LIKELY,
    MASKS,
    NEGATION,
    WHOLE_GRAPH,
    Route,
    best_intent,
    mask,
)
from clew.agent.routing.spots import Spot, narrowed, unasked
from clew.agent.routing.whole_graph import counting, overview
from clew.graph.kinds import kind_of
from clew.retrieval.corpus import Corpus
from clew.text.lexicon import segment
from clew.text.patterns import regex
from clew.text.words import is_function_word
from clew.tools.counts import node_types

_WANTED = regex(r"(?:what|which) (?:(?:types?|kinds?) of )?(\w+)", re.I)
_CLOSING = regex(r"\b(?:in|during|under|among|after|before) ((?!the|y?our)\w+(?: \w+)?)\W*\Z")


def route(corpus: Corpus, text: str, spots: list[Spot]) -> Route | None:
    """Return the likeliest call for a question of a kind that the graph answers."""
    sure = [spot for spot in spots if spot.sure]
    readings = [sure, *([s for s in spots if s.sure or s is one] for one in spots if not one.sure)]
    if len(sure) + 2 == len(spots):
        readings.append(spots)
    options = [
        *(_about(corpus, text, narrowed(text, reading)) for reading in readings if reading),
        *(() if sure else counting(corpus, text)),
        overview(corpus, text, sure),
    ]
    return max(filter(None, options), key=lambda option: option.score, default=None)


def plain_route(corpus: Corpus, text: str, spots: list[Spot], subject: str | None) -> Route | None:
    """Return a call that looks up an imported or archived entity, or follows imported edges."""
    followed = (s.entities[0].id for s in spots if s.entities and not s.may_be(*BIOMEDICAL))
    corpus.store.prefetch(partial(corpus.store.evidence, list(followed)))
    for spot in spots:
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
    masked = mask(text, spots)
    is_vouched = any(INTENTS[name].is_typed for name in filled) and any(s.entities for s in spots)
    if not filled or not (is_vouched or _is_plain(masked, spots, *filled)):
        return None
    doubt = DOUBT * sum(not (spot.sure and spot.entities) for spot in spots)
    bar = LIKELY if is_vouched else CLEAR + min(doubt, DOUBT)
    if not (best := best_intent(corpus, masked, tuple(filled), bar)):
        return None
    name, score = best
    if (wanted := _WANTED.match(masked)) and unasked(wanted[1], name):
        return None  # "Which small molecules bind X?" does not ask for proteins
    arguments = filled[name] | options_for(name, masked) | _with_archived(spots)
    names = tuple(spot.text for spot in spots)
    condition = _condition(text, masked, name)
    return Route(name, INTENTS[name].tool, arguments, names, score - doubt, condition)


def _is_plain(masked: str, spots: list[Spot], *intents: str) -> bool:
    """Tell whether a question has the words of intents that no type vouches for, and no others."""
    said = [word.folded for word in segment(MASKS.sub("", masked))]
    has_cue = any(len(word) > 1 and not is_function_word(word) for word in said)
    # "What does A have to do with B?" is all grammar.
    is_idiom = bool(said) and masked.isascii() and all(spot.entities for spot in spots)
    return (has_cue or is_idiom) and not unasked(masked, *intents)


def _condition(text: str, masked: str, intent: str) -> str:
    """Return a negation, or a closing "in children", either of which makes it another question."""
    if NEGATION.search(masked) and (negation := NEGATION.search(text)):
        return text[negation.start() :].rstrip("?!.。 ")
    closing = _CLOSING.search(masked)
    return (
        closing[0].rstrip("?!. ") if closing and unasked(closing[1], intent, *WHOLE_GRAPH) else ""
    )


def _with_archived(spots: list[Spot]) -> dict[str, Any]:
    is_needed = any(spot.entities and spot.entities[0].archived for spot in spots)
    return {"include_archived": True} if is_needed else {}
