"""What goes into the Cypher engine, and what comes out."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from clew.formats.graph.statements import GO_TERM

BROAD_LABELS = [GO_TERM, "Entity"]


class Node(NamedTuple):
    """`key` is unique in the graph and is no property. `labels(n)[0]` is the first of `labels`."""

    key: str
    labels: tuple[str, ...]
    properties: dict[str, Any]


class Relationship(NamedTuple):
    """An edge between two node keys. Two nodes may have several of one type."""

    start: str
    type: str
    end: str
    properties: dict[str, Any]


class PropertyGraph(NamedTuple):
    """A whole graph. Each part is read once, the nodes first."""

    nodes: Iterable[Node]
    relationships: Iterable[Relationship]


class Table(NamedTuple):
    """A query's result, in JSON values. `truncated`: there were more rows."""

    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


def in_order(labels: Collection[str], type: object) -> list[str]:
    """Return a node's main label, and then the others alphabetically.

    Neo4j keeps no order, so the main label follows from what it does keep: it is the narrowest.
    """
    main = sorted(labels, key=lambda label: (_breadth(label), label != type, label))[:1]
    return main + sorted(set(labels).difference(main))


def _breadth(label: str) -> int:
    return BROAD_LABELS.index(label) if label in BROAD_LABELS else -1
