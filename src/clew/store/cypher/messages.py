"""What the engine and its worker process say to each other, as one line of JSON each."""

from typing import Any

from msgspec import Struct

from clew.store.cypher.property_graph import Node, Relationship, Table


class Snapshot(Struct, tag=True):
    """A built graph. As a request it is the one to go on from, and there is no reply."""

    data: bytes
    places: bytes  # how the builder finds each node again
    next_number: int


class DropNodes(Struct, tag=True):
    """Nodes to take out of that graph, with their edges; None for all. There is no reply."""

    keys: list[str] | None


class AddNodes(Struct, tag=True):
    """Part of a graph to build. There is no reply."""

    nodes: list[Node]


class AddRelationships(Struct, tag=True):
    """Part of a graph to build, sent after its nodes. There is no reply."""

    relationships: list[Relationship]


class Finish(Struct, tag=True):
    """The graph is complete. The reply is its `Snapshot`."""


class Open(Struct, tag=True):
    """The graph as it stands is the one to query. The reply is `Ready`."""


class Query(Struct, tag=True):
    """A query that has passed the guard. The reply is a `Result`."""

    text: str
    parameters: dict[str, Any]
    most_rows: int


class Ready(Struct, tag=True):
    """The snapshot is open."""


class Result(Struct, tag=True):
    """A query's rows."""

    table: Table


class Failure(Struct, tag=True):
    """Stands in for any reply."""

    reason: str


Change = DropNodes | AddNodes | AddRelationships
Request = Snapshot | Change | Finish | Open | Query
Reply = Snapshot | Ready | Result | Failure
