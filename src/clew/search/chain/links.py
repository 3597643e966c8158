"""The links from a chain's passages to the candidates for its next hop."""

from enum import IntEnum

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from clew.models.network import Matrix
from clew.search.chain.anchors import Anchor
from clew.search.pool import FIRST_SENTENCE_ROW, TITLE_ROW, Pool
from clew.text.words import terms


class Kind(IntEnum):
    """How two passages are joined by a name."""

    FORWARD = 0  # the first mentions what the second is about
    BACKWARD = 1  # the second mentions what the first is about
    SHARED = 2  # both mention it


# How surely a candidate is about a name, by where the name stands in it.
_AS_TITLE, _AS_SUBJECT, _IN_TITLE = 1.0, 0.7, 0.4
LEAD_TRAITS = ("rarity", "novelty", "sentence_match", "neighbour_match", "explicit", "certain")


class Links(Struct, frozen=True):
    """Parallel arrays, one entry for each link from one passage. `anchor` indexes `anchors`."""

    anchors: list[Anchor]
    anchor: NDArray[np.intp]
    target: NDArray[np.intp]
    row: NDArray[np.intp]
    kind: NDArray[np.intp]
    aboutness: Matrix
    traits: Matrix


def link(pool: Pool, source: int, anchors: list[Anchor]) -> Links:
    """Find every candidate in the pool that one of the source's anchors reaches."""
    entries: list[tuple[int, int, int, Kind, float]] = []
    reach = []
    for number, anchor in enumerate(anchors):
        targets = _targets(pool, anchor)
        targets.pop(source, None)
        reach.append(max(anchor.chunks, sum(not about for _, about in targets.values())))
        for target, (row, about) in targets.items():
            kind = Kind.BACKWARD if anchor.is_own else Kind.FORWARD if about else Kind.SHARED
            entries.append((number, target, row, kind, about))
    table = np.array(entries, np.float64).reshape(-1, 5)
    anchor_of, target_of, row_of, kind_of = table[:, :4].astype(np.intp).T
    traits = _traits(pool, source, anchors, reach)[anchor_of]
    return Links(
        anchors, anchor_of, target_of, row_of, kind_of, table[:, 4].astype(np.float32), traits
    )


def _targets(pool: Pool, anchor: Anchor) -> dict[int, tuple[int, float]]:
    """Return, for each passage that holds the name, a row that does and how much it is about it."""
    targets: dict[int, tuple[int, float]] = {}
    for row in pool.rows_with(anchor.phrase):
        target = pool.owner[row]
        is_title = row - pool.first_row[target] == TITLE_ROW
        targets.setdefault(target, (row, _IN_TITLE * is_title))
    for holders, about in ((pool.introducing, _AS_SUBJECT), (pool.titled, _AS_TITLE)):
        for target in holders.get(anchor.key, ()):
            targets[target] = (pool.first_row[target], about)
    return targets


def _traits(pool: Pool, source: int, anchors: list[Anchor], reach: list[int]) -> Matrix:
    query = pool.query
    asked = set(terms(query.text))
    first = pool.first_row[source]
    # The source's own name matches in many of its sentences, and so tells none from another.
    beyond_title = query.weights * (pool.row_counts[first + TITLE_ROW] == 0)
    sentences = max(1, len(pool.passages[source].chunk.sentences))
    rows = pool.row_counts[first + FIRST_SENTENCE_ROW :][:sentences]
    matches = [*((rows > 0) @ beyond_title).tolist(), 0.0]
    traits = []
    for anchor, chunks in zip(anchors, reach, strict=True):
        parts = anchor.phrase.split()
        traits.append(
            (
                query.corpus.rarity(chunks),
                sum(part not in asked for part in parts) / len(parts),
                matches[anchor.sentence] ** 0.5,
                sum(query.weight_of.get(term, 0) for term in sorted(anchor.neighbours)) ** 0.5,
                anchor.is_link,
                anchor.is_certain,
            )
        )
    return np.array(traits, np.float32).reshape(-1, len(LEAD_TRAITS))
