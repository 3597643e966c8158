"""Keeps one document from filling a page of hits while others match too."""

from collections import Counter
from collections.abc import Callable

from clew.records.hits import SearchMode
from clew.search.query import Query
from clew.search.ranking import best_of_each_document, score_passages
from clew.search.scored import Scored

_FOR_OTHERS = 0.3  # of the places
_OTHERS_TRIED = 50
# With no word of the query, a passage matches if it scores this share of the page's last hit.
_NEAR = 0.8


def diverse(
    query: Query, mode: SearchMode, ranked: list[Scored], k: int, allows: Callable[[Scored], bool]
) -> list[Scored]:
    """Return the best `k`, where a document's last ones give way to other documents' best."""
    page, reserved = ranked[:k], int(k * _FOR_OTHERS)
    if len(page) < k or not reserved:
        return page
    held = Counter(scored.passage.document for scored in page)
    ((document, count),) = held.most_common(1)
    if (excess := count - (k - reserved)) <= 0:
        return _with_another_file(query, page, ranked[k:])
    found = query.corpus.store.matching([query.sought], _OTHERS_TRIED, query.corpus.among, document)
    elsewhere = score_passages(query, "hybrid" if mode == "chain" else mode, found)
    others = [
        scored
        for scored in best_of_each_document([*ranked[k:], *filter(allows, elsewhere)])
        if scored.passage.document not in held and _matches(query, scored, page[-1])
    ][:excess]
    own = [scored for scored in page if scored.passage.document == document]
    dropped = {scored.passage.chunk.id for scored in own[count - len(others) :]}
    kept = [scored for scored in page if scored.passage.chunk.id not in dropped]
    for scored in others:  # those of the second search were scored apart
        kept.append(Scored(scored.passage, min(scored.score, kept[-1].score), scored.via))
    return kept


def _with_another_file(query: Query, page: list[Scored], rest: list[Scored]) -> list[Scored]:
    """Give the last place to another file. No more, since each record is a document of its own."""
    paths = {scored.passage.source.path for scored in page}
    others = (
        s for s in rest if s.passage.source.path not in paths and _matches(query, s, page[-1])
    )
    return page if len(paths) > 1 else [*page[:-1], next(others, page[-1])]


def _matches(query: Query, scored: Scored, last: Scored) -> bool:
    held = f" {' '.join(scored.passage.chunk.terms.split())} "
    return scored.score >= _NEAR * last.score or any(f" {t} " in held for t in query.sought)
