"""Today's edges as arrays. As `Edge` objects, those of 100,000 passages take most of 1 GB."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import count

from clew.arrays import Array, np
from clew.formats.graph.statements import RELATES_TO
from clew.graph.edges import Graph, Strength, strength, text_strength
from clew.graph.excerpts import excerpt
from clew.graph.text_edges import all_text, quote
from clew.indexing.progress import Progress
from clew.store.graph_rows import Excerpt
from clew.store.protocol import StoreReader

_COLUMNS = 5  # subject, object, relation, source and sentence
_NO_SENTENCE = -1

_Relation = tuple[str, str | None]  # with the day on which it ended


class EdgeTable:
    """An edge is a number, in the order of `Graph.all_edges`. So is an entity, in that of `ids`.

    An edge's source is its first passage or, below 0, its place among the imported edges.
    """

    def __init__(self, store: StoreReader, progress: Progress) -> None:
        self._store, self._progress = store, progress
        self._imported = Graph(store).edges_at(None, [], any_time=False)
        self._chunks: list[str] = []
        entities = defaultdict[str, int](count().__next__)
        relations = defaultdict[_Relation, int](count().__next__)
        rows = np.frombuffer(self._numbered(entities, relations), np.intc).reshape(-1, _COLUMNS)
        self.ids = sorted(entities)
        places = np.argsort(list(map(entities.__getitem__, self.ids))).astype(np.int32)
        del entities
        first, self._counts = _distinct(rows, len(self.ids), len(relations))
        self.subjects, self.objects = places[rows[first, 0]], places[rows[first, 1]]
        self._is_plain = rows[first, 2] == relations[RELATES_TO, None]
        self._sources, self._sentences = rows[first, 3], rows[first, 4]

    def __len__(self) -> int:
        return len(self.subjects)

    def strength(self, edge: int) -> Strength:
        """Sort the best-supported edges first."""
        if (source := self._sources.item(edge)) < 0:
            return strength(self._imported[~source])
        return text_strength(self._is_plain.item(edge), self._counts.item(edge))

    def excerpts(self, edges: Collection[int]) -> dict[int, Excerpt]:
        """Quote the sentence that each edge is read off, or state it if it is imported."""
        sources = {edge: self._sources.item(edge) for edge in edges}
        chunks = {self._chunks[source] for source in sources.values() if source >= 0}
        passages = {passage.chunk.id: passage for passage in self._store.passages(list(chunks))}
        found = {}
        for edge, source in sources.items():
            if source < 0:
                found[edge] = excerpt(self._imported[~source])
            else:
                sentence = self._sentences.item(edge)
                passage = passages[self._chunks[source]]
                found[edge] = quote(passage, None if sentence == _NO_SENTENCE else sentence)
        return found

    def _numbered(self, entities: dict[str, int], relations: dict[_Relation, int]) -> "array[int]":
        rows = array("i")
        for subject, target, relation, source, sentence in self._stated():
            if subject != target:
                row = entities[subject], entities[target], relations[relation], source, sentence
                rows.extend(row)
        return rows

    def _stated(self) -> Iterator[tuple[str, str, _Relation, int, int]]:
        for place, edge in enumerate(self._imported):
            yield edge.subject.id, edge.object.id, (edge.relation, edge.valid_to), ~place, 0
        total = self._store.extent().chunks
        for mentions, passages in all_text(self._store):
            self._progress("edges", len(self._chunks), total)
            archived = mentions.archived()
            for source, passage in enumerate(passages, len(self._chunks)):
                self._chunks.append(passage.chunk.id)
                for subject, type, target, sentence, verb in mentions.edges(passage):
                    if subject not in archived and target not in archived:
                        place = _NO_SENTENCE if sentence is None else sentence
                        yield subject, target, (verb or type, None), source, place
        self._progress("edges", total, total)


def _distinct(rows: Array, entities: int, relations: int) -> tuple[Array, Array]:
    """Return the first row of each edge, in order, and its number of rows."""
    keys = (rows[:, 0].astype(np.int64) * entities + rows[:, 1]) * relations + rows[:, 2]
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    order = first.argsort()
    return first[order], counts[order].astype(np.int32)
