"""Runs read-only Cypher on a snapshot of the graph, within limits of time, memory and size."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from clew.store.cypher import messages
from clew.store.cypher.guard import check_read_only
from clew.store.cypher.process import WorkerProcess
from clew.store.cypher.property_graph import PropertyGraph, Table
from clew.store.cypher.snapshots import SnapshotCache

_BATCH = 10_000

_Item = TypeVar("_Item")


class CypherEngine:
    """Keeps a worker process for the version last queried. Threads take turns."""

    def __init__(self, folder: Path) -> None:
        self._snapshots = SnapshotCache(folder)
        self._lock = threading.Lock()
        self._worker: WorkerProcess | None = None
        self._version: str | None = None

    def run(
        self,
        query: str,
        parameters: Mapping[str, Any],
        *,
        version: str,
        graph: Callable[[], PropertyGraph],
        seconds: float,
        most_rows: int,
    ) -> Table:
        """Return a query's rows, or raise `QueryError`.

        `version` names the state of the data. `graph` is called, on this thread, only if there is
        no snapshot of that version. `seconds` starts once the snapshot is open.
        """
        check_read_only(query)
        request = messages.Query(query, dict(parameters), most_rows)
        with self._lock:
            return self._worker_for(version, graph).ask(request, messages.Result, seconds).table

    def clear(self) -> None:
        """Delete the snapshots, on disk and in memory."""
        with self._lock:
            self._stop_worker()
            self._snapshots.clear()

    def close(self) -> None:
        """Stop the worker. Another query would start a new one."""
        with self._lock:
            self._stop_worker()
            self._snapshots.close()

    def _worker_for(self, version: str, graph: Callable[[], PropertyGraph]) -> WorkerProcess:
        if self._worker and self._worker.alive and self._version == version:
            return self._worker
        self._stop_worker()
        worker = WorkerProcess()
        try:
            snapshot = self._snapshots.read(version)
            if snapshot is None:
                snapshot = _build(worker, graph())
                self._snapshots.write(version, snapshot)
            worker.ask(messages.Snapshot(snapshot), messages.Ready)
        except BaseException:
            worker.stop()
            raise
        self._worker, self._version = worker, version
        return worker

    def _stop_worker(self) -> None:
        if self._worker:
            self._worker.stop()
            self._worker = None


def _build(worker: WorkerProcess, graph: PropertyGraph) -> bytes:
    """Send the graph in batches, so that the worker loads one while the next is being read."""
    for nodes in _batches(graph.nodes):
        worker.send(messages.AddNodes(nodes))
    for relationships in _batches(graph.relationships):
        worker.send(messages.AddRelationships(relationships))
    return worker.ask(messages.Finish(), messages.Snapshot).data


def _batches(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch
