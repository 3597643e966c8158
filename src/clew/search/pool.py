"""The candidate passages of one search, and how each of them matches the query's terms."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from clew.models.network import Matrix
from clew.search import bm25
from clew.search.query import Query
from clew.store.rows import Passage, Role
from clew.text.words import FUNCTION_WORDS

# A passage's rows: its title, the rest of its context, then one for each sentence.
TITLE_ROW, CONTEXT_ROW, FIRST_SENTENCE_ROW = range(3)
_ROW_END = "|"
_ROW_BITS = 2**22 - 1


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
        self.subject_sizes: list[int] = []
        self.with_subject: dict[str, list[int]] = {}
        self.titled: dict[str, list[int]] = {}
        self.introducing: dict[str, list[int]] = {}
        self.row_counts: Matrix = np.zeros((0, len(query.terms)), np.float32)
        self.counts: Matrix = self.row_counts
        self.bm25: Matrix = self.row_counts
        self._rows: list[str] = []
        # Each use of a term is one number: the term's hash, then its row. They are kept sorted.
        self._uses = np.zeros(0, np.int64)
        self._vectors: Matrix = np.zeros((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self.passages)

    def add(self, passages: Iterable[Passage]) -> None:
        """Take in those of the passages that are new, and true on the day asked about."""
        before = len(self._rows)
        for passage in passages:
            if passage.chunk.id not in self.index and self.query.corpus.holds(passage):
                self._register(passage)
        if new_rows := self._rows[before:]:
            self._count_terms(new_rows)

    def relative_lengths(self) -> Matrix:
        """Return each passage's length over the project's mean."""
        return bm25.relative(np.array(self.lengths, np.float32), self.query.corpus.extent)

    def rows_with(self, phrase: str) -> list[int]:
        """Return the rows that hold these terms side by side."""
        terms = phrase.split()
        rows = dict.fromkeys(min(map(self._rows_of, terms), key=len).tolist())
        needle = f" {phrase} "
        return [row for row in rows if needle in self._rows[row]] if terms[1:] else list(rows)

    def vectors(self, width: int) -> Matrix:
        """Return the passages' vectors, zero where there is none yet."""
        none = bytes(2 * width)
        data = b"".join(passage.vector or none for passage in self.passages[len(self._vectors) :])
        new = np.frombuffer(data, "<f2").reshape(-1, width)
        self._vectors = np.concatenate([self._vectors.reshape(-1, width), new])
        return self._vectors

    def _register(self, passage: Passage) -> None:
        index, rows = len(self), passage.chunk.terms.split("\n")
        self.index[passage.chunk.id] = index
        self.passages.append(passage)
        self.first_row.append(len(self.owner))
        self.owner += [index] * len(rows)
        self.lengths.append(bm25.length(passage))
        self.subject_sizes.append(len(subject := _subject_terms(rows)))
        for term in subject:
            self.with_subject.setdefault(term, []).append(index)
        self._rows += [f" {row} " for row in rows]
        for key in passage.title_keys:
            self.titled.setdefault(key, []).append(index)
        for mention in passage.chunk.mentions:
            if mention.sentence > 0:
                break
            if mention.role >= Role.HEADING:
                self.introducing.setdefault(mention.key, []).append(index)

    def _rows_of(self, term: str) -> NDArray[np.int64]:
        """Return the row of each use of a term, in order."""
        first = hash(term) & ~_ROW_BITS
        start, end = self._uses.searchsorted((first, first | _ROW_BITS)).tolist()
        return self._uses[start:end] & _ROW_BITS

    def _count_terms(self, rows: list[str]) -> None:
        before, terms = len(self.row_counts), f"{_ROW_END} ".join([*rows, ""]).split()
        hashes = np.fromiter(map(hash, terms), np.int64, len(terms))
        uses = hashes & ~_ROW_BITS | before + np.cumsum(hashes == hash(_ROW_END))
        self._uses = np.sort(np.concatenate([self._uses, uses]))
        counts = np.zeros((len(rows), len(self.query.terms)), np.float32)
        for term, column in self.query.column.items():
            counts[:, column] = np.bincount(self._rows_of(term), minlength=len(self._rows))[before:]
            for phrase in self.query.variants.get(term, ()):
                for row in (row - before for row in self.rows_with(phrase) if row >= before):
                    counts[row, column] += rows[row].count(f" {phrase} ")
        self.row_counts = np.concatenate([self.row_counts, counts])
        self.counts = np.add.reduceat(self.row_counts, self.first_row)
        self.bm25 = bm25.saturated(self.counts, self.relative_lengths()[:, None])


def _subject_terms(rows: list[str]) -> frozenset[str]:
    """Return the title's terms or, in a text without one, its first few."""
    opening = "".join(rows[FIRST_SENTENCE_ROW:][:1]).split(" ", 3)[:3]
    return frozenset(rows[TITLE_ROW].split() or opening) - FUNCTION_WORDS
