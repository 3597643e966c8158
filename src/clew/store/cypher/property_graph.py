"""What goes into the Cypher engine, and what comes out."""

from collections.abc import Iterable
from typing import Any, NamedTuple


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
