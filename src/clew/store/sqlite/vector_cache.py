"""Nearest-neighbour search over a disposable, memory-mapped copy of the vectors.

A small project's copy is exact. A large one's has one bit for each dimension, and so only draws up
a shortlist, whose true vectors are then read from the project.
"""

from collections.abc import Iterable
from contextlib import suppress

from clew.arrays import Array, Vector, np
from clew.atomic import replacing
from clew.store.rows import Embedded
from clew.store.sqlite.database import Database, as_json

TABLES: dict[Embedded, str] = {"chunk": "chunks", "entity": "entities", "community": "communities"}

_MOST_EXACT = 50_000  # vectors, which take 77 MB
_SHORTLIST = 1000
_ROWS_PER_READ = 20_000
_SAMPLE = 500
_JOINED = "JOIN vectors ON vectors.key = vector_key"


class VectorCache:
    """One file for each kind of node, named after the revision that it copies."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._folder = database.file.with_name("cache")
        self._loaded: dict[Embedded, tuple[int, Array]] = {}

    def nearest(
        self,
        kind: Embedded,
        vector: Vector,
        limit: int,
        among: list[int] | None = None,
    ) -> dict[int, float]:
        """Return cosines by row number, best first."""
        table = self._table(kind)
        if not table.dtype.names:
            table = self._exact(kind, self._shortlist(table, vector, limit, among))
        elif among is not None:
            table = table[np.isin(table["id"], among)]
        if not len(table):
            return {}
        cosines = table["vector"] @ vector
        floor = np.partition(cosines, -limit)[-limit] if limit < len(cosines) else -np.inf
        close = np.flatnonzero(cosines >= floor)
        best = close[np.argsort(-cosines[close], kind="stable")[:limit]]
        return dict(zip(table["id"][best].tolist(), cosines[best].tolist(), strict=True))

    def size(self) -> int:
        """Return the bytes of one vector. A stored value may hold more of them."""
        sql = "SELECT 2 * json_array_length(value, '$.fingerprint') FROM settings WHERE name = ?"
        return int(self._db.value(sql, "model") or 2)

    def clear(self, pattern: str = "*") -> None:
        """Delete the copies, which may hold the vectors of deleted text."""
        for file in self._folder.glob(f"{pattern}.npy"):
            with suppress(OSError):  # on Windows, while another process has it mapped
                file.unlink()

    def _table(self, kind: Embedded) -> Array:
        with self._db.reading() as revision:
            if kind not in self._loaded or self._loaded[kind][0] != revision:
                name = f"{kind}-{self._db.setting('instance')}-{revision}.npy"
                try:
                    table = np.load(self._folder / name, mmap_mode="r")
                except (OSError, ValueError, EOFError):
                    is_large = self._db.value(f"SELECT count(*) FROM {TABLES[kind]}") > _MOST_EXACT
                    table = self._signs(kind) if is_large else self._exact(kind)
                    self.clear(f"{kind}-*")
                    self._save(table, name)
                self._loaded[kind] = (revision, np.asarray(table))
            return self._loaded[kind][1]

    def _exact(self, kind: Embedded, ids: list[int] | None = None) -> Array:
        """Return the row numbers and vectors of some rows or of all, in the order of ties."""
        chosen = "?2 IS NULL" if ids is None else "id IN (SELECT value FROM json_each(?2))"
        rows = self._db.rows(
            f"""SELECT id, substr(vector, 1, ?1) FROM {TABLES[kind]} CROSS {_JOINED}
                WHERE {chosen} ORDER BY uid""",
            *(self.size(), None if ids is None else as_json(ids)),
        )
        vectors = self._decoded([row[1] for row in rows])
        table = np.empty(len(rows), [("id", np.int64), ("vector", np.float32, vectors.shape[1:])])
        table["id"], table["vector"] = [row[0] for row in rows], vectors
        return table

    def _signs(self, kind: Embedded) -> Array:
        """Return a column for each vector: its row number, then its signs."""
        sql = f"""SELECT id, substr(vector, 1, ?) FROM {TABLES[kind]} CROSS {_JOINED}
                  WHERE id > ? ORDER BY id LIMIT {_ROWS_PER_READ}"""
        blocks, last, centre = [], 0, self._centre()
        while rows := self._db.rows(sql, self.size(), last):
            ids, vectors = zip(*rows, strict=True)
            signs = _packed(self._decoded(vectors) > centre)
            blocks.append(np.vstack([np.array(ids, np.uint64), signs.T]))
            last = ids[-1]
        return np.ascontiguousarray(np.hstack(blocks)) if blocks else self._exact(kind)

    def _shortlist(
        self, table: Array, vector: Vector, limit: int, among: list[int] | None
    ) -> list[int]:
        """Return the rows whose signs differ least from the vector's."""
        ids, *words = table if among is None else table[:, np.isin(table[0], among)]
        distances = np.zeros(len(ids), np.uint16)
        for theirs, own in zip(words, _packed(vector[None] > self._centre())[0], strict=True):
            distances += np.bitwise_count(theirs ^ own)
        # All that tie are kept, so that the order of writing decides nothing.
        farthest = np.searchsorted(np.bincount(distances).cumsum(), max(_SHORTLIST, 4 * limit))
        shortlist: list[int] = ids[distances <= farthest].tolist()
        return shortlist

    def _centre(self) -> Vector:
        """Return a typical vector. Some models put all texts on one side of zero."""
        sql = f"SELECT substr(vector, 1, ?) FROM vectors ORDER BY key LIMIT {_SAMPLE}"
        sample = self._decoded(self._db.column(sql, self.size()))
        centre: Vector = sample.sum(axis=0) / max(1, len(sample))
        return centre

    def _decoded(self, values: Iterable[bytes]) -> Vector:
        halves = np.frombuffer(b"".join(values), "<f2")
        return halves.reshape(-1, self.size() // 2).astype(np.float32)

    def _save(self, table: Array, name: str) -> None:
        with suppress(OSError):  # a search still works from memory on a full or read-only disk
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with replacing(self._folder / name) as draft, draft.open("wb") as output:
                np.save(output, table)


def _packed(bits: Array) -> Array:
    padded = np.pad(bits, ((0, 0), (0, -bits.shape[1] % 64)))
    return np.packbits(padded, axis=1).view(np.uint64)
