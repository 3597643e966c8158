"""Puts a correction above what it corrects, and conflicting memories side by side."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct, field
from msgspec.structs import replace

from clew.records import Via
from clew.retrieval.corpus import Corpus
from clew.retrieval.ranking import Scored
from clew.store.rows import Card

_LOOKED_AT = 30  # passages. Further down, a memory brings in no other.


def with_successors(corpus: Corpus, ranked: list[Scored]) -> list[Scored]:
    """Move or bring each replacement to just above its memory, and each rival to just below.

    They take that memory's score, since a correction may share no word with the query.
    """
    if not corpus.memories:
        return ranked
    placing = _Placing(corpus, {scored.passage.document: scored for scored in reversed(ranked)})
    placed: dict[str, Scored] = {}
    for scored in (*chain.from_iterable(map(placing.around, ranked[:_LOOKED_AT])), *ranked):
        placed.setdefault(scored.passage.chunk.id, scored)
    return list(placed.values())


class _Placing(Struct, frozen=True):
    corpus: Corpus
    best: dict[str, Scored]
    met: set[str] = field(default_factory=set)

    def around(self, scored: Scored) -> Iterator[Scored]:
        """Yield a passage, with its corrections, newest first, and its rivals if it leads."""
        document, memories = scored.passage.document, self.corpus.memories
        is_first = document not in self.met
        self.met.add(document)
        if is_first:
            yield from self._brought(reversed(memories.corrections(document)), scored)
        yield scored
        if is_first:
            rivals = memories.rivals(document)
            corrected = (c for r in rivals for c in [*memories.corrections(r.document)[::-1], r])
            yield from self._brought(corrected, scored)

    def _brought(self, cards: Iterable[Card], by: Scored) -> Iterator[Scored]:
        for card in cards:
            if card.document in self.met or not self.corpus.admits(card.document):
                continue
            self.met.add(card.document)
            if not (own := self.best.get(card.document)):
                (opening,) = self.corpus.store.openings([card.document])
                own = Scored(opening, 0.0, Via(entity=card.title, from_=by.passage.title))
            yield replace(own, score=max(own.score, by.score))
