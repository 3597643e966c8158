"""BM25 (Robertson and Zaragoza, 2009), on a scale from 0 to 1."""

from collections import Counter
from typing import TypeVar

from clew.arrays import Array
from clew.search.query import Query
from clew.store.rows import Extent, Passage

_K1 = 1.2
_B = 0.75

_Numbers = TypeVar("_Numbers", float, Array)


def score(query: Query, passage: Passage) -> float:
    """Score one passage by its words. A variant of a term counts as that term."""
    terms = passage.chunk.terms
    counts, rows = Counter(terms.split()), " {} ".format(terms.replace("\n", " \n "))
    size, total = relative(length(passage), query.corpus.extent), 0.0
    for term, weight in query.weight_of.items():
        variants = sum(rows.count(f" {phrase} ") for phrase in query.variants.get(term, ()))
        total += weight * saturated(counts[term] + variants, size)
    return total


def length(passage: Passage) -> int:
    """Count a passage's terms, and one for each empty row of them."""
    return passage.chunk.terms.count(" ") + passage.chunk.terms.count("\n") + 1


def relative(lengths: _Numbers, extent: Extent) -> _Numbers:
    """Return lengths over the project's mean."""
    ratios: _Numbers = lengths * extent.chunks / max(1, extent.terms)
    return ratios


def saturated(counts: _Numbers, relative_lengths: _Numbers) -> _Numbers:
    """Return what a term's uses in a passage are worth."""
    worth: _Numbers = counts / (counts + _K1 * (1 - _B + _B * relative_lengths))
    return worth
