"""Puts a correction above what it corrects, and conflicting memories side by side."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct, field
from msgspec.structs import replace

from clew.records.hits import Via
from clew.search.corpus import Corpus
from clew.search.memory.memories import age, is_newer
from clew.search.memory.overlaps import unlinked_rivals
from clew.search.query import Query
from clew.search.scored import Scored
from clew.store.rows import Card

_LOOKED_AT = 30  # passages. Further down, a memory brings in no other.


def with_successors(
    corpus: Corpus, ranked: list[Scored], query: Query | None = None
) -> list[Scored]:
    """Move or bring each replacement above its memory, and rivals together, newest first.

    They take that memory's score, since a correction may share no word with the query. Given
    the `query`, the best hit also has as rivals the memories that contradict it with no link.
    """
    if not corpus.memories:
        return ranked
    found = [scored.passage for scored in ranked[:_LOOKED_AT]]
    unlinked = unlinked_rivals(query, found[:1], found) if query and not query.period else {}
    placing = _Placing(corpus, {s.passage.document: s for s in reversed(ranked)}, unlinked)
    placed: dict[str, Scored] = {}
    for scored in (*chain.from_iterable(map(placing.around, ranked[:_LOOKED_AT])), *ranked):
        placed.setdefault(scored.passage.chunk.id, scored)
    return list(placed.values())


class _Placing(Struct, frozen=True):
    corpus: Corpus
    best: dict[str, Scored]
    unlinked: dict[str, list[Card]]
    met: set[str] = field(default_factory=set)

    def around(self, scored: Scored) -> Iterator[Scored]:
        """Yield a passage, with its corrections, newest first, and its rivals if it leads."""
        document, memories = scored.passage.document, self.corpus.memories
        is_first = document not in self.met
        self.met.add(document)
        rivals = [*memories.rivals(document), *self.unlinked.get(document, [])] if is_first else []
        rivals.sort(key=age, reverse=True)
        newer = [rival for rival in rivals if is_newer(rival, memories.cards[document])]
        if is_first:
            yield from self._brought(reversed(memories.corrections(document)), scored)
        yield from self._brought(self._corrected(newer), scored)
        yield scored
        yield from self._brought(self._corrected(rivals[len(newer) :]), scored)

    def _corrected(self, cards: list[Card]) -> Iterator[Card]:
        for card in cards:
            yield from (*self.corpus.memories.corrections(card.document)[::-1], card)

    def _brought(self, cards: Iterable[Card], by: Scored) -> Iterator[Scored]:
        for card in cards:
            if card.document in self.met or not self.corpus.admits(card.document):
                continue
            self.met.add(card.document)
            if not (own := self.best.get(card.document)):
                (opening,) = self.corpus.store.openings([card.document])
                own = Scored(opening, 0.0, Via(entity=card.title, from_=by.passage.title))
            yield replace(own, score=max(own.score, by.score))
