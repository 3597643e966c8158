"""Fills a kglite graph. Only the worker imports this."""

from collections import defaultdict
from typing import Any

import kglite

from clew.store.cypher.property_graph import Node, Relationship
from clew.store.cypher.values import escape_key, title, to_engine

_INDEXED = ("id", "name")
_DEFAULT_LABELS = ("Node",)  # kglite has no node without a label


class Builder:
    """Loads by `UNWIND`, since kglite's bulk loaders force each property into one type."""

    def __init__(self) -> None:
        self._graph = kglite.KnowledgeGraph()
        self._nodes: dict[str, tuple[str, int]] = {}  # the first label and the number of each key

    def add_nodes(self, nodes: list[Node]) -> None:
        """Add nodes. kglite's own `id` is set to the number by which it reports an edge's ends."""
        groups = defaultdict(list)
        for node in nodes:
            groups[node.labels or _DEFAULT_LABELS].append(node)
        for labels, group in groups.items():
            rows = []
            for number, node in enumerate(group, len(self._nodes)):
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

    def finish(self) -> bytes:
        """Index the graph, and return its snapshot."""
        for label in self._graph.node_types:
            for key in _INDEXED:
                self._graph.create_index(label, escape_key(key))
        return self._graph.to_bytes()

    def _for_each(self, rows: list[list[Any]], names: tuple[str, ...], clauses: str) -> None:
        parameters = {"rows": rows, **{str(slot): name for slot, name in enumerate(names)}}
        self._graph.cypher(f"UNWIND $rows AS row {clauses}", params=parameters)


def _stored(properties: dict[str, Any]) -> dict[str, Any]:
    return {escape_key(k): to_engine(value) for k, value in properties.items() if value is not None}
