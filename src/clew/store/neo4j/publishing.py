"""Keeps the graph that Cypher sees, as real nodes and relationships, in step with the records.

A `_Published` record stands for each of those nodes, with digests of it and of the relationships
that leave it. So only what differs is written, and a run that is stopped goes on where it was.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import msgspec

from clew.errors import StoreError
from clew.store.cypher.property_graph import Node, PropertyGraph, Relationship
from clew.store.cypher.tokens import quote
from clew.store.neo4j.database import Database
from clew.store.neo4j.layout import LABELS, PREFIX
from clew.store.rows import content_id

_WRITES_PER_TRANSACTION = 10_000
_WRITES_PER_DELETION = 10  # a guess at a node's relationships
_ATTEMPTS = 3


class _OvertakenError(Exception):
    """The graph has changed since it was read."""


class _Place(NamedTuple):
    """A published node is found by its `id` property, through the index of one of its labels."""

    label: str
    id: Any

    @property
    def key(self) -> str:
        return content_id(msgspec.json.encode(self))


class _Step(NamedTuple):
    place: _Place
    node: Node
    leaving: list[tuple[Relationship, _Place]]


def publish(db: Database, graph: Callable[[], PropertyGraph]) -> bool:
    """Write what has changed. Return False if another writer changed the graph meanwhile."""
    db.lookups.forget()
    with db.reading():
        head = db.head()
        if head.get("published") == head["graph"]:
            return True
        steps = _steps(graph())
    publication = _Publication(db, head["graph"])
    try:
        publication.write(steps)
        publication.finish()
    except _OvertakenError:
        return False
    return True


def publish_for_query(db: Database, graph: Callable[[], PropertyGraph]) -> None:
    """Publish what a quick write has left for later."""
    if not any(publish(db, graph) for _ in range(_ATTEMPTS)):
        raise StoreError(
            "The project is being written, so its graph is not ready for Cypher. "
            "Try again when the indexing has finished."
        )


def distrust(db: Database) -> None:
    """Have every node written again, whatever its digests say."""
    db.rows("MATCH (p:_Published) SET p.node = null, p.leaving = null")


def withdraw(db: Database) -> None:
    """Delete the published graph."""
    _Publication(db, db.head()["graph"]).write([])


class _Publication:
    def __init__(self, db: Database, revision: int) -> None:
        self._db = db
        self._revision = revision

    def write(self, steps: list[_Step]) -> None:
        self._commit(partial(self._db.update, published=None))
        rows = self._db.rows("MATCH (p:_Published) RETURN p.key, p.label, p.id, p.node, p.leaving")
        held = {key: (_Place(label, uid), *digests) for key, label, uid, *digests in rows}
        nodes, edges = [], []
        for step in steps:
            _, node, leaving = held.pop(step.place.key, (None, None, None))
            nodes += [step] * (node != _node_digest(step))
            edges += [step] * (leaving != _leaving_digest(step))
        self._index({step.place.label for step in nodes})
        for batch in _batches(nodes, lambda _: 1):
            self._commit(partial(self._write_nodes, batch))
        for batch in _batches(edges, lambda step: 1 + len(step.leaving)):
            self._commit(partial(self._write_relationships, batch))
        # Nodes go last, and bare, so that no digest stands for a relationship that went with one.
        gone = [_Step(place, Node("", (), {}), []) for place, *_ in held.values()]
        for work in (self._write_relationships, self._delete):
            for batch in _batches(gone, lambda _: _WRITES_PER_DELETION):
                self._commit(partial(work, batch))

    def finish(self) -> None:
        self._commit(partial(self._db.update, published=self._revision))

    def _commit(self, work: Callable[[], None]) -> None:
        def checked() -> None:
            if self._db.head()["graph"] != self._revision:
                raise _OvertakenError
            work()

        self._db.change(checked)

    def _index(self, labels: set[str]) -> None:
        db = self._db
        held = db.column("SHOW INDEXES YIELD name")
        wanted = {
            f"{PREFIX}graph_{content_id(label, name)}": f"FOR (n:{quote(label)}) ON n.{name}"
            for label in labels
            for name in (("id", "name") if label == "Entity" else ("id",))
        }
        for name in wanted.keys() - held:
            db.write(partial(db.rows, f"CREATE INDEX {name} IF NOT EXISTS {wanted[name]}"))
            db.write(partial(db.rows, "CALL db.awaitIndexes(3600)"))

    def _delete(self, steps: list[_Step]) -> None:
        for label, ids in _grouped(step.place for step in steps).items():
            self._db.each(f"MATCH (n:{quote(label)} {{id: row}}) DETACH DELETE n", ids)
        self._db.each("MATCH (p:_Published {key: row}) DELETE p", (s.place.key for s in steps))

    def _write_nodes(self, steps: list[_Step]) -> None:
        rows = ((s.place.label, (s.place.id, s.node.labels, s.node.properties)) for s in steps)
        for label, group in _grouped(rows).items():
            self._db.each(
                f"""MERGE (n:{quote(label)} {{id: row[0]}}) SET n = row[2], n:$(row[1])
                    REMOVE n:$([old IN labels(n) WHERE NOT old IN row[1]])""",
                group,
            )
        self._db.each(
            """MERGE (p:_Published {key: row[0]})
               SET p:_Clew, p.label = row[1], p.id = row[2], p.node = row[3]""",
            ((step.place.key, *step.place, _node_digest(step)) for step in steps),
        )

    def _write_relationships(self, steps: list[_Step]) -> None:
        for label, ids in _grouped(step.place for step in steps).items():
            self._db.each(
                f"""MATCH (n:{quote(label)} {{id: row}})
                    CALL (n) {{ MATCH (n)-[r]->() DELETE r }}""",
                ids,
            )
        rows = (
            ((step.place.label, end.label), (step.place.id, end.id, edge.type, edge.properties))
            for step in steps
            for edge, end in step.leaving
        )
        for (start, end), group in _grouped(rows).items():
            self._db.each(
                f"""MATCH (a:{quote(start)} {{id: row[0]}}) WITH a, row
                    MATCH (b:{quote(end)} {{id: row[1]}}) CREATE (a)-[r:$(row[2])]->(b)
                    SET r = row[3]""",
                group,
            )
        self._db.each(
            "MATCH (p:_Published {key: row[0]}) SET p.leaving = row[1]",
            ((step.place.key, _leaving_digest(step)) for step in steps),
        )


def _steps(graph: PropertyGraph) -> list[_Step]:
    steps = {}
    for node in graph.nodes:
        # A source's label must not pass for one of the records'.
        labels = tuple(f"{label}_" if label in LABELS else label for label in node.labels)
        place = _Place("Entity" if "Entity" in labels else labels[0], node.properties["id"])
        steps[node.key] = _Step(place, node._replace(labels=labels), [])
    for edge in graph.relationships:
        steps[edge.start].leaving.append((edge, steps[edge.end].place))
    return list(steps.values())


def _node_digest(step: _Step) -> str:
    return content_id(msgspec.json.encode(step.node))


def _leaving_digest(step: _Step) -> str:
    return content_id(*sorted(map(msgspec.json.encode, step.leaving)))


def _grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def _batches(steps: list[_Step], writes: Callable[[_Step], int]) -> Iterator[list[_Step]]:
    batch, size = [], 0
    for step in steps:
        batch.append(step)
        if (size := size + writes(step)) >= _WRITES_PER_TRANSACTION:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
