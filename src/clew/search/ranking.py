"""Ranks passages in each search mode. Scores run from 0 to 1."""

from collections.abc import Iterable
from functools import partial
from itertools import zip_longest
from math import exp
from typing import TypeVar

from clew.arrays import Vector, np
from clew.errors import ModelError
from clew.records.hits import SearchMode
from clew.search import bm25
from clew.search.query import Query
from clew.search.scored import Ranking, Scored
from clew.search.timing import of_that_time, priors
from clew.store.rows import Passage

_FEWEST_CANDIDATES = 50
# The vector's share of a hybrid score. Adding scores keeps the gaps that fusing ranks loses.
_HYBRID_SHARE = 0.5
# Plain scores lie closer together than the log-odds in which time is weighed.
_BY_TIME = 0.25
_FLOOR = 0.01  # for a passage that matches by its date alone

_T = TypeVar("_T")


def rank(query: Query, mode: SearchMode, breadth: int) -> Ranking:
    """Rank passages. `breadth` is the number wanted or, for chains, of first hops to follow."""
    if mode == "chain":
        from clew.search.chain.ranking import rank_by_chains  # which imports NumPy

        return rank_by_chains(query, breadth)
    store, vector = query.corpus.store, vector_for(query, mode)
    limit, among = max(_FEWEST_CANDIDATES, breadth), query.corpus.among
    reads = [partial(store.matching, [query.sought], limit, among)] if mode != "vector" else []
    if vector is not None:
        reads.append(partial(store.nearest, vector, limit, among))
    reads.append(partial(of_that_time, query))
    store.prefetch(*reads)
    return Ranking(score_passages(query, mode, [passage for read in reads for passage in read()]))


def score_passages(query: Query, mode: SearchMode, passages: list[Passage]) -> list[Scored]:
    """Score passages one by one, and return them best first."""
    distinct = {passage.chunk.id: passage for passage in passages}.values()
    passages, vector = list(filter(query.corpus.holds, distinct)), vector_for(query, mode)
    scores = [bm25.score(query, passage) for passage in passages]
    # While embedding is under way, a passage that still waits is judged by its words alone.
    embedded = [place for place, passage in enumerate(passages) if passage.vector]
    if vector is not None and embedded:
        cosines = np.stack([passages[place].embedding() for place in embedded]) @ vector
        nearness = query.corpus.similarity(cosines).clip(0, 1).tolist()
        for place, near in zip(embedded, nearness, strict=True):
            scores[place] = (1 - dense_share(mode)) * scores[place] + dense_share(mode) * near
    if any(favour := priors(query, passages)):
        most = max(*favour, 0)
        scores = [
            (score + _FLOOR * (odds > 0)) * exp(_BY_TIME * (odds - most))
            for score, odds in zip(scores, favour, strict=True)
        ]
    return sorted(map(Scored, passages, scores), key=lambda scored: -scored.score)


def vector_for(query: Query, mode: SearchMode) -> Vector | None:
    """Return the query's vector if the mode uses it. Only vector mode cannot do without."""
    if mode == "keyword":
        return None
    if mode == "vector" and query.vector is None and query.corpus.extent.chunks:
        if query.corpus.embedder_for("en"):
            raise ModelError(
                "This project's model knows only English. Use --mode hybrid, or run "
                "`clew index --model multilingual --reembed`."
            )
        if error := query.corpus.model_error:
            raise ModelError(f"{error} Until then, change --mode.")
        raise ModelError("This project has no usable vectors. Run `clew index`, or change --mode.")
    return query.vector


def dense_share(mode: SearchMode) -> float:
    """Return the vector's share of a score, in a mode that has a vector."""
    return 1 if mode == "vector" else _HYBRID_SHARE


def documents_first(ranked: list[Scored]) -> list[Scored]:
    """Put each document's best passage before any further ones."""
    best = best_of_each_document(ranked)
    leading = {scored.passage.chunk.id for scored in best}
    return best + [scored for scored in ranked if scored.passage.chunk.id not in leading]


def best_of_each_document(ranked: list[Scored]) -> list[Scored]:
    """Keep the first passage of each document."""
    best: dict[str, Scored] = {}
    for scored in ranked:
        best.setdefault(scored.passage.document, scored)
    return list(best.values())


def in_turns(lists: Iterable[Iterable[_T]]) -> list[_T]:
    """Return the first of each list, then the second of each, and so on."""
    return [each for turn in zip_longest(*lists) for each in turn if each is not None]
