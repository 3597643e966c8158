"""Exact nearest-neighbour search over a disposable, memory-mapped copy of the vectors."""

import os
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.store.rows import Embedded
from clew.store.sqlite.database import Database

TABLES: dict[Embedded, str] = {"chunk": "chunks", "entity": "entities", "community": "communities"}


class VectorCache:
    """One file for each kind of node, named after the revision that it copies."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._folder = database.file.with_name("cache")
        self._loaded: dict[Embedded, tuple[int, NDArray[Any]]] = {}

    def nearest(self, kind: Embedded, vector: NDArray[np.float32], limit: int) -> dict[int, float]:
        """Return cosines by row number, best first."""
        table = self._table(kind)
        if not len(table):
            return {}
        cosines = table["vector"] @ vector
        floor = np.partition(cosines, -limit)[-limit] if limit < len(cosines) else -np.inf
        close = np.flatnonzero(cosines >= floor)
        best = close[np.argsort(-cosines[close], kind="stable")[:limit]]
        return dict(zip(table["id"][best].tolist(), cosines[best].tolist(), strict=True))

    def clear(self, pattern: str = "*") -> None:
        """Delete the copies, which may hold the vectors of deleted text."""
        for file in self._folder.glob(f"{pattern}.npy"):
            with suppress(OSError):  # on Windows, while another process has it mapped
                file.unlink()

    def _table(self, kind: Embedded) -> NDArray[Any]:
        with self._db.reading() as revision:
            if kind not in self._loaded or self._loaded[kind][0] != revision:
                name = f"{kind}-{self._db.setting('instance')}-{revision}.npy"
                try:
                    table = np.load(self._folder / name, mmap_mode="r")
                except (OSError, ValueError, EOFError):
                    table = self._copy(kind)
                    self.clear(f"{kind}-*")
                    self._save(table, name)
                self._loaded[kind] = (revision, np.asarray(table))
            return self._loaded[kind][1]

    def _copy(self, kind: Embedded) -> NDArray[Any]:
        rows = self._db.rows(
            f"SELECT id, vector FROM {TABLES[kind]} JOIN vectors ON vectors.key = vector_key"
            " ORDER BY uid"
        )
        width = len(rows[0][1]) // 2 if rows else 1
        table = np.empty(len(rows), [("id", np.int64), ("vector", np.float32, (width,))])
        table["id"] = [row[0] for row in rows]
        table["vector"] = np.frombuffer(b"".join(row[1] for row in rows), "<f2").reshape(-1, width)
        return table

    def _save(self, table: NDArray[Any], name: str) -> None:
        with suppress(OSError):  # a search still works from memory on a full or read-only disk
            self._folder.mkdir(exist_ok=True)
            draft = self._folder / f"draft-{os.urandom(8).hex()}.npy"
            np.save(draft, table)
            draft.replace(self._folder / name)
