"""Runs read-only Cypher on a snapshot of the graph, within limits of time, memory and size."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from msgspec import msgpack
from msgspec.structs import astuple

from clew import long_steps
from clew.errors import QueryError
from clew.store.cypher import messages
from clew.store.cypher.guard import check_read_only
from clew.store.cypher.process import WorkerProcess
from clew.store.cypher.property_graph import Baseline, Inventory, PropertyGraph, Table
from clew.store.cypher.snapshots import Saved, SnapshotCache, Version, name_of_lineage

_BATCH = 10_000
# Nodes and edges. Each opening makes these changes again, and more would slow it.
_MOST_CHANGED = 3000

_Item = TypeVar("_Item")


class CypherEngine:
    """Keeps a worker process for the version last queried. Threads take turns."""

    def __init__(self, folder: Path) -> None:
        self._snapshots = SnapshotCache(folder)
        self._lock = threading.Lock()
        self._worker: WorkerProcess | None = None
        self._version: Version | None = None
        self._token = b""  # of what the worker holds

    def run(
        self,
        query: str,
        parameters: Mapping[str, Any],
        *,
        version: Version,
        graph: Callable[[Baseline], PropertyGraph],
        seconds: float,
        most_rows: int,
    ) -> Table:
        """Return a query's rows, or raise `QueryError`.

        `graph` is called, on this thread, only if there is no snapshot of that version.
        `seconds` starts once the snapshot is open.
        """
        check_read_only(query)
        request = messages.Query(query, dict(parameters), most_rows)
        with self._lock:
            return self._worker_for(version, graph).ask(request, messages.Result, seconds).table

    def clear(self, *, but_lineage: str | None = None) -> None:
        """Delete the snapshots, on disk and in memory."""
        with self._lock:
            if not self._version or self._version.lineage != but_lineage:
                self._stop_worker()
            self._snapshots.clear(but=but_lineage and name_of_lineage(but_lineage))

    def close(self) -> None:
        """Stop the worker. Another query would start a new one."""
        with self._lock:
            self._stop_worker()
            self._snapshots.close()

    def _worker_for(
        self, version: Version, graph: Callable[[Baseline], PropertyGraph]
    ) -> WorkerProcess:
        if self._worker and self._worker.alive and self._version == version:
            return self._worker
        current = self._snapshots.read(version)
        saved = current or self._snapshots.earlier(version)
        try:
            worker = self._holding(saved)
            if not current:
                current = self._update(worker, saved, graph)
                self._snapshots.write(version, current)
            worker.ask(messages.Open(), messages.Ready)
        except BaseException as error:
            self._stop_worker()
            if isinstance(error, QueryError):  # so that the next query does not build on the same
                self._snapshots.clear()
            raise
        self._version, self._token = version, current.token
        return worker

    def _holding(self, saved: Saved | None) -> WorkerProcess:
        """Return a worker with this graph. It loads that while this process goes on."""
        if not (saved and saved.token == self._token and self._worker and self._worker.alive):
            self._stop_worker()
            self._worker = WorkerProcess()
            for request in (saved.base, *saved.changes) if saved else ():
                self._worker.send(request)
        return self._worker

    def _update(
        self, worker: WorkerProcess, saved: Saved | None, read: Callable[[Baseline], PropertyGraph]
    ) -> Saved:
        """Bring the worker from a saved graph, or from none, to the current one."""
        before = msgpack.decode(saved.inventory, type=Inventory) if saved else None
        changes = list(saved.changes) if saved else []
        with long_steps.display() as advance:
            graph = read(Baseline(before, advance))
            for change in _changes(graph):
                worker.send(change)
                if graph.dropped is not None:
                    changes.append(change)
            if saved and graph.dropped is not None and sum(map(_size, changes)) <= _MOST_CHANGED:
                base = saved.base
            else:
                base, changes = worker.ask(messages.Finish(), messages.Snapshot), []
        if graph.dropped is None:
            worker.send(base)  # a graph takes far less memory when loaded than when built
        inventory = msgpack.encode(graph.inventory) if graph.inventory else b""
        return Saved(os.urandom(16), base, changes, inventory)

    def _stop_worker(self) -> None:
        if self._worker:
            self._worker.stop()
            self._worker = None


def _changes(graph: PropertyGraph) -> Iterator[messages.Change]:
    """Yield it in batches, so that the worker loads one while the next is being read."""
    yield messages.DropNodes(graph.dropped)
    yield from map(messages.AddNodes, _batches(graph.nodes))
    yield from map(messages.AddRelationships, _batches(graph.relationships))


def _size(change: messages.Change) -> int:
    (items,) = astuple(change)
    return len(items)


def _batches(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch
