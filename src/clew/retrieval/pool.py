"""The candidate passages of one search, and how each of them matches the query's terms."""

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from clew.inference.network import Matrix
from clew.retrieval.query import Query
from clew.store.rows import Passage, Role

# The usual BM25 constants (Robertson and Zaragoza, 2009).
_K1 = 1.2
_B = 0.75
# A passage's rows: its title, the rest of its context, then one for each sentence.
TITLE_ROW, CONTEXT_ROW, FIRST_SENTENCE_ROW = range(3)


class Pool:
    """Grows as a search goes on. A passage keeps its index, and its rows keep theirs.

    Matrices have a column for each term of the query.
    """

    def __init__(self, query: Query) -> None:
        self.query = query
        self.passages: list[Passage] = []
        self.index: dict[str, int] = {}
        self.first_row: list[int] = []
        self.owner: list[int] = []
        self.lengths: list[int] = []
        self.titled: dict[str, list[int]] = {}
        self.introducing: dict[str, list[int]] = {}
        self.row_counts: Matrix = np.zeros((0, len(query.terms)), np.float32)
        self.counts: Matrix = self.row_counts
        self.bm25: Matrix = self.row_counts
        self._text = ""
        self._row_starts: list[int] = []
        self._found: dict[str, tuple[int, list[int]]] = {}

    def __len__(self) -> int:
        return len(self.passages)

    def add(self, passages: Iterable[Passage]) -> None:
        """Take in those of the passages that are new, and true on the day asked about."""
        lines: list[str] = []
        for passage in passages:
            if not self.query.corpus.holds(passage):
                continue
            if self.index.setdefault(passage.chunk.id, len(self)) == len(self):
                rows = passage.chunk.terms.split("\n")
                self._register(passage, len(rows))
                lines += rows
        if lines:
            self._count_terms(lines)

    def relative_lengths(self) -> NDArray[np.floating]:
        """Return each passage's length over the project's mean."""
        extent = self.query.corpus.extent
        return np.array(self.lengths, np.float32) * extent.chunks / max(1, extent.terms)

    def rows_with(self, phrase: str) -> list[int]:
        """Return the rows that hold these terms side by side."""
        position, rows = self._found.get(phrase, (0, []))
        needle = f" {phrase} "
        while (position := self._text.find(needle, position)) >= 0:
            rows.append(bisect_right(self._row_starts, position) - 1)
            position = self._text.index("\n", position)
        self._found[phrase] = (len(self._text), rows)
        return rows

    def vectors(self, width: int) -> Matrix:
        """Return the passages' vectors, zero where there is none yet."""
        none = bytes(2 * width)
        data = b"".join(passage.vector or none for passage in self.passages)
        return np.frombuffer(data, "<f2").reshape(-1, width).astype(np.float32)

    def _register(self, passage: Passage, rows: int) -> None:
        index = len(self)
        self.passages.append(passage)
        self.first_row.append(len(self.owner))
        self.owner += [index] * rows
        self.lengths.append(passage.chunk.terms.count(" ") + rows)
        for key in passage.title_keys:
            self.titled.setdefault(key, []).append(index)
        for mention in passage.chunk.mentions:
            if mention.sentence > 0:
                break
            if mention.role >= Role.HEADING:
                self.introducing.setdefault(mention.key, []).append(index)

    def _count_terms(self, lines: list[str]) -> None:
        column, width = self.query.column, len(self.query.terms)
        cells = [
            row * width + column[term]
            for row, line in enumerate(lines)
            for term in line.split()
            if term in column
        ]
        counts = np.bincount(np.array(cells, np.intp), minlength=len(lines) * width)
        rows = counts.reshape(len(lines), width).astype(np.float32)
        self.row_counts = np.concatenate([self.row_counts, rows])
        self.counts = np.add.reduceat(self.row_counts, self.first_row)
        norm = _K1 * (1 - _B + _B * self.relative_lengths().astype(np.float32))
        self.bm25 = (self.counts / (self.counts + norm[:, None])).astype(np.float32)
        offset = len(self._text)
        for line in lines:
            self._row_starts.append(offset)
            offset += len(line) + 3
        self._text += "".join(f" {line} \n" for line in lines)
