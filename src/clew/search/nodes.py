"""Ranks entities and communities. Scores run from 0 to 1."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import accumulate
from typing import TypeVar

from clew.arrays import Vector, np
from clew.graph.lookup import candidates, strongest
from clew.records.hits import SearchMode
from clew.search.query import Query
from clew.search.ranking import dense_share, vector_for
from clew.store.graph_rows import Community, Entity
from clew.text.names import phrases
from clew.text.words import index_terms

_FEWEST_CANDIDATES = 40
_NAME_SHARE = 0.6
# For the first match by an alias or an observation, which an entity's own row does not show.
_UNSEEN_MATCH = 0.2
_BELOW_EXACT = 0.99

_Node = TypeVar("_Node", bound=Hashable)


def rank_entities(
    query: Query, mode: SearchMode, limit: int, *, archived: bool = False
) -> list[tuple[Entity, float]]:
    """Rank entities by name and description. An exact name, alias or id scores 1."""
    store, wanted = query.corpus.store, max(_FEWEST_CANDIDATES, 2 * limit)
    store.prefetch(
        partial(_by_meaning, query, mode, store.nearest_entities, wanted),
        partial(store.matching_entities, query.shares, wanted),
        partial(_named, query),
        partial(candidates, store, query.text),
    )
    scores, word_share = _by_meaning(query, mode, store.nearest_entities, wanted)
    if word_share:
        by_words = {
            entity: max(_word_match(query, entity.name, entity.description), _UNSEEN_MATCH / place)
            for place, entity in enumerate(store.matching_entities(query.shares, wanted), 1)
        }
        for entity, phrase in _named(query):
            match = _word_match(query, phrase, f"{entity.name} {entity.description}")
            by_words[entity] = max(match, by_words.get(entity, 0))
        for entity, match in by_words.items():
            scores[entity] += word_share * match * _BELOW_EXACT
        scores.update(dict.fromkeys(candidates(store, query.text, archived=archived), 1.0))
    shown = [item for item in scores.items() if archived or not item[0].archived]
    return sorted(shown, key=lambda item: (-item[1], item[0].id))[:limit]


def rank_communities(query: Query, mode: SearchMode, limit: int) -> list[tuple[Community, float]]:
    """Rank communities by their summaries, and by holding the entities that the query names."""
    store, wanted = query.corpus.store, max(_FEWEST_CANDIDATES, 3 * limit)
    store.prefetch(
        partial(_by_meaning, query, mode, store.nearest_communities, wanted),
        partial(store.matching_communities, query.shares, wanted),
        lambda: store.communities_of([entity.id for entity, _ in _named(query)]),
    )
    scores, word_share = _by_meaning(query, mode, store.nearest_communities, wanted)
    if word_share:
        held: dict[Community, str] = dict.fromkeys(
            store.matching_communities(query.shares, wanted), ""
        )
        phrase_of = {entity.id: phrase for entity, phrase in _named(query)}
        for uid, communities in store.communities_of(phrase_of).items():
            held |= {each: f"{held.get(each, '')} {phrase_of[uid]}" for each in communities}
        for community, names in held.items():
            # A word counts thrice in the title, twice as a member's name, and once anywhere else.
            texts = accumulate(
                [community.title, names, " ".join([*community.leaders, community.summary])],
                "{} {}".format,
            )
            scores[community] += word_share * sum(_covered(query, text) for text in texts) / 3
    distinct: dict[tuple[str, int], Community] = {}  # a small one is the same at several levels
    # Rounded, since the same vector gives cosines that differ in the last digit.
    for community in sorted(scores, key=lambda c: (-round(scores[c], 6), c.level, c.id)):
        distinct.setdefault((community.title, community.size), community)
    return [(community, scores[community]) for community in distinct.values()][:limit]


def _by_meaning(
    query: Query,
    mode: SearchMode,
    nearest: Callable[[Vector, int], Sequence[tuple[_Node, float]]],
    wanted: int,
) -> tuple[dict[_Node, float], float]:
    """Return the vector's part of each score, and the share that is left for words."""
    scores: dict[_Node, float] = defaultdict(float)
    vector = vector_for(query, mode)
    near = [] if vector is None else nearest(vector, wanted)
    share = dense_share(mode) if near or mode == "vector" else 0
    for node, cosine in near:
        scores[node] = share * max(0, float(query.corpus.similarity(np.array([cosine]))[0]))
    return scores, 1 - share


def _named(query: Query) -> list[tuple[Entity, str]]:
    """Return the entities that phrases of the query name, each with its phrase."""
    said = {
        key: query.text[query.words[first].start : query.words[end - 1].end]
        for key, first, end in phrases(query.words)
    }
    named = query.corpus.store.named(said)
    return [(e, said[key]) for key, holders in named.items() for e in strongest(holders, said[key])]


def _word_match(query: Query, name: str, description: str) -> float:
    in_name = set(index_terms(name))
    asked = len(in_name.intersection(query.shares)) / (len(in_name) or 1)
    anywhere = _covered(query, f"{name} {description}")
    return _NAME_SHARE * (_covered(query, name) + asked) / 2 + (1 - _NAME_SHARE) * anywhere


def _covered(query: Query, text: str) -> float:
    held = set(index_terms(text))
    return sum(share for term, share in query.shares.items() if term in held)
