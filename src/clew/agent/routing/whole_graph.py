"""Routes the questions that are about no one entity: counts, lists and overviews."""

import re
from collections.abc import Iterator

from clew.agent.routing.catalogue import INTENTS, LONGEST_LIST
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
from clew.agent.routing.intents import MASK, OTHER, is_asked_with
from clew.agent.routing.spots import FILLER, Spot, find_types, unasked
from clew.retrieval.corpus import Corpus
from clew.text.lexicon import commonness, segment
from clew.text.patterns import regex
from clew.text.words import Word

_COMMUNITIES = 4
_LONGEST_TOPIC = 4  # words or names
_SAME_TOPIC = regex(rf"{MASK}(?:(?: of | and |[ の-])?{MASK})+")
_STATISTICS = regex("stat|統計", re.I)
_CLAUSE_END = regex(r"[:;,.?!] ")
_RESTRICTS = regex(r"(?:in|on|among|of|with|only|just|that|which|but|if)\b", re.I)
_ATTACHES = regex(rf"\b(?:{MASK}|in|on|for|with|by|about|from|to|are|is) (?:the |an? )?\Z")


def counting(corpus: Corpus, text: str) -> Iterator[Route]:
    """Route a question about all that is of one type, or about the graph's size."""
    # A clause that only gives the reason ("For my report, how many…") is left aside.
    clauses = _CLAUSE_END.split(text)
    typed = [clause for clause in clauses if find_types(corpus, clause)]
    if len(typed) == 1 and not any(map(_RESTRICTS.match, set(clauses) - set(typed))):
        text = typed[0]
    types = find_types(corpus, text)
    masked = mask(text, sorted((word for word, _ in types), key=lambda word: word.start))
    stray = unasked(masked, *WHOLE_GRAPH)
    if NEGATION.search(masked) or any(_restricts(masked, w) for w in stray):
        return
    if len({type for _, type in types}) == 1 and (
        best := best_intent(corpus, masked, ("count", "list"), CLEAR if stray else LIKELY)
    ):
        (intent, score), type = best, types[0][1]
        arguments = {"type": type, "limit": LONGEST_LIST if intent == "list" else 1}
        yield Route(intent, "list_nodes", arguments, (type,), score + DOUBT)
    if (
        len(types) != 1
        and (segment(text)[1:] or _STATISTICS.match(text))  # "volume" alone is a search word
        and not unasked(masked, "statistics")
        and (best := best_intent(corpus, text, ("statistics",), CLEAR))
    ):
        yield Route("statistics", "get_graph_statistics", {}, (), best[1] - DOUBT)


def _restricts(masked: str, word: Word) -> bool:
    """Tell whether a stray word may narrow a count, as all do but fillers that stand apart."""
    is_attached = _ATTACHES.search(masked, 0, word.start) or masked.startswith(f" {MASK}", word.end)
    return bool(is_attached) or commonness(word.folded) < FILLER


def overview(corpus: Corpus, text: str, spots: list[Spot]) -> Route | None:
    """Route a question about the themes of a topic, or of everything."""
    rest = unasked(text, "overview", *WHOLE_GRAPH)
    free = [word for word in rest if not any(s.overlaps(word.start, word.end) for s in spots)]
    topic: list[Spot | Word] = [*spots, *free]
    topic.sort(key=lambda each: each.start)
    masked = _SAME_TOPIC.sub(MASK, mask(text, topic))
    # Any question fits "X", so an overview needs one topic, and a word that only overviews use.
    said = (word for word in segment(masked) if commonness(word.folded) < FILLER)
    fitting = (word for word in said if is_asked_with(word, "overview"))
    has_cue = any(not is_asked_with(word, OTHER, *INTENTS) for word in fitting)
    if len(topic) > _LONGEST_TOPIC or len(MASKS.findall(masked)) > 1 or not has_cue:
        return None
    best = best_intent(corpus, masked, ("overview", "list", "statistics", "relate"), CLEAR)
    if not best or best[0] != "overview":
        return None
    query = " ".join(each.text for each in topic)
    arguments = {"query": query, "limit": _COMMUNITIES}
    return Route("overview", "get_community_summary", arguments, (query,), best[1] - DOUBT)
