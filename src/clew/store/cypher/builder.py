"""Fills a kglite graph. Only the worker imports this."""

from collections import defaultdict
from functools import cached_property
from itertools import count
from typing import Any

import kglite
from msgspec import msgpack

from clew.store.cypher.messages import Snapshot
from clew.store.cypher.property_graph import Node, Relationship
from clew.store.cypher.values import escape_key, title, to_engine

_INDEXED = ("id", "name")
_DEFAULT_LABELS = ("Node",)  # kglite has no node without a label


class Builder:
    """Loads by `UNWIND`, since kglite's bulk loaders force each property into one type."""

    def __init__(self, saved: Snapshot | None = None) -> None:
        self.graph = kglite.from_bytes(saved.data) if saved else kglite.KnowledgeGraph()
        self.graph.set_auto_vacuum(None)  # new nodes fill the holes
        self._indexed = set(self.graph.node_types)
        self._places = saved.places if saved else b""
        self._numbers = count(saved.next_number if saved else 0)

    def drop_nodes(self, keys: list[str]) -> None:
        """Delete nodes, and their relationships."""
        groups = defaultdict(list)
        for label, number in map(self._nodes.pop, keys):
            groups[label].append([number])
        for label, rows in groups.items():
            self._for_each(rows, (label,), "MATCH (n:$0 {id: row[0]}) DETACH DELETE n")

    def add_nodes(self, nodes: list[Node]) -> None:
        """Add nodes. kglite's own `id` is set to a number, which in a new graph is its place."""
        groups = defaultdict(list)
        for node in nodes:
            groups[node.labels or _DEFAULT_LABELS].append(node)
        for labels, group in groups.items():
            rows = []
            for node, number in zip(group, self._numbers, strict=False):
                self._nodes[node.key] = (labels[0], number)
                rows.append([number, title(number), _stored(node.properties)])
            slots = "".join(f":${slot}" for slot in range(len(labels)))
            pattern = f"(n{slots} {{id: row[0], title: row[1]}})"
            self._for_each(rows, labels, f"CREATE {pattern} SET n += row[2]")

    def add_relationships(self, relationships: list[Relationship]) -> None:
        """Add relationships between nodes that have been added."""
        groups = defaultdict(list)
        for start, kind, end, properties in relationships:
            (start_label, a), (end_label, b) = self._nodes[start], self._nodes[end]
            groups[start_label, kind, end_label].append([a, b, _stored(properties)])
        for names, rows in groups.items():
            self._for_each(
                rows,
                names,
                "MATCH (a:$0 {id: row[0]}), (b:$2 {id: row[1]})"
                " CREATE (a)-[r:$1]->(b) SET r += row[2]",
            )

    def index(self) -> None:
        """Index the labels that are new."""
        for label in set(self.graph.node_types) - self._indexed:
            for key in _INDEXED:
                self.graph.create_index(label, escape_key(key))
            self._indexed.add(label)

    def finish(self) -> Snapshot:
        """Serialise the graph."""
        self.index()
        return Snapshot(self.graph.to_bytes(), msgpack.encode(self._nodes), next(self._numbers))

    @cached_property
    def _nodes(self) -> dict[str, tuple[str, int]]:
        """The first label and the number of each key."""
        return msgpack.decode(self._places, type=dict[str, tuple[str, int]]) if self._places else {}

    def _for_each(self, rows: list[list[Any]], names: tuple[str, ...], clauses: str) -> None:
        parameters = {"rows": rows, **{str(slot): name for slot, name in enumerate(names)}}
        self.graph.cypher(f"UNWIND $rows AS row {clauses}", params=parameters)


def _stored(properties: dict[str, Any]) -> dict[str, Any]:
    return {escape_key(k): to_engine(value) for k, value in properties.items() if value is not None}
