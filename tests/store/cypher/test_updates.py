"""After a write, Cypher's snapshot is updated in place, and holds what a fresh one would."""

import json
import random
import shutil
from contextlib import nullcontext

import pytest

from clew import Clew, long_steps
from clew.graph import view

QUERIES = [
    "MATCH (n) RETURN n",
    "MATCH (a)-[r]->(b) RETURN a.id, r, b.id, startNode(r).id",
    "MATCH (n:Entity)<-[r]-() RETURN n.id, type(r), count(*)",
    "MATCH (n:Part {name: 'Part 1'})-[*1..2]-(m:Part) RETURN DISTINCT m.name",
    "CALL db.labels()",
]


@pytest.fixture
def updates(monkeypatch):
    """For each snapshot, whether it was made from the one before."""
    made = []

    def recorded(*arguments):
        graph = view.property_graph(*arguments)
        made.append(graph.dropped is not None)
        return graph

    monkeypatch.setattr(view, "_FEWEST_NODES_TO_UPDATE", 0)
    monkeypatch.setattr("clew.tools.graph.cypher.property_graph", recorded)
    return made


@pytest.fixture
def parts(project, data, notes):
    draw = random.Random(0).randrange
    nodes = "".join(f"p{n},Part {n},Part\n" for n in range(200))
    edges = "".join(f"p{n},FITS,p{n // 10 * 10 + draw(10)}\n" for n in [*range(200)] * 2)
    project.import_graph(
        data.write("nodes.csv", f"id,name,label\n{nodes}"),
        data.write("edges.csv", f"source,type,target\n{edges}"),
        vectors=False,
    )
    notes.write("Kiln.md", "Kiln is run by Mika Aoyama. It needs [[Part 7]].")
    project.index(notes, vectors=False)
    return project


def contents(project):
    tables = (project.cypher(query, limit=100_000).rows for query in QUERIES)
    return [sorted(json.dumps(row, sort_keys=True) for row in rows) for rows in tables]


def afresh(project, home):
    project.close()
    shutil.rmtree(next(home.rglob("*.snapshot")).parent)
    with Clew("test") as other:
        return contents(other)


def upsert(project, entities=(), relations=()):
    arguments = {"entities": list(entities), "relations": list(relations)}
    assert "error" not in project.tool("graph_upsert", arguments)


@pytest.mark.parametrize("most_changed", [30, 3000])  # the first has it serialised again
def test_each_kind_of_addition_and_correction(
    parts, notes, home, updates, monkeypatch, most_changed
):
    monkeypatch.setattr("clew.store.cypher.engine._MOST_CHANGED", most_changed)
    fits = {"from": "Part 1", "to": "Valve", "relationType": "FITS"}

    def add_note():
        notes.write("Lantern.md", "Lantern reads the logs of Kiln for Mika Aoyama and [[Part 1]].")
        parts.index(notes, vectors=False)

    rounds = [
        [
            lambda: upsert(parts, [{"name": "Valve", "entityType": "Fitting"}], [fits]),
            lambda: upsert(parts, [{"name": "Part 2", "observations": ["It rusts."]}]),
            add_note,
        ],
        [
            lambda: parts.merge_entities("Part 3", "Part 40"),
            lambda: parts.archive_entity("Part 5", "recalled"),
            lambda: upsert(parts, relations=[fits | {"valid_to": "2020-01-01"}]),
        ],
    ]
    contents(parts)
    for writes in rounds:
        updates.clear()
        for write in writes:
            write()
            updated = contents(parts)
        assert updates == [True] * len(writes)
        parts.close()
        assert contents(parts) == updated  # from the file
        assert afresh(parts, home) == updated


def test_two_processes_update_each_others_snapshots(parts, home, updates):
    with Clew("test") as other:
        for number, project in enumerate([parts, other, other, parts, parts]):
            fits = {"from": "Part 1", "to": f"Valve {number}", "relationType": "FITS"}
            upsert(project, [{"name": fits["to"], "entityType": f"Kind{number}"}], [fits])
            updated = contents(project)
        assert contents(other) == updated
    assert updates == [False, True, True, True, True]
    assert afresh(parts, home) == updated


def test_the_newest_node_is_replaced_again_and_again(parts, home, updates):
    contents(parts)
    for number in range(3):
        upsert(parts, [{"name": "Valve", "observations": [f"It has {number} leaks."]}])
        updated = contents(parts)
    parts.close()
    assert contents(parts) == updated == afresh(parts, home)


def test_a_node_whose_id_another_takes_goes_by_its_key(parts, data, home, updates):
    contents(parts)
    other = data.write("other/nodes.csv", "id,name,label\np9,Somewhere,Place\n")
    parts.import_graph(other, vectors=False)
    assert contents(parts) == afresh(parts, home)


def test_no_snapshot_that_held_a_deleted_text_is_kept_or_built_on(parts, notes, home, updates):
    contents(parts)
    notes.write("Kiln.md", "Kiln is gone.")
    parts.index(notes, vectors=False)
    assert not list(home.rglob("*.snapshot*"))
    assert parts.cypher("MATCH (c:Chunk) RETURN c.text").rows == [["Kiln is gone."]]
    assert updates == [False, False]


def test_a_build_shows_its_progress(parts, monkeypatch):
    steps = []
    monkeypatch.setattr(long_steps, "display", lambda: nullcontext(lambda *s: steps.append(s)))
    ((entities,),) = parts.cypher("MATCH (n:Entity) RETURN count(n)").rows
    assert steps[0] == ("Cypher snapshot, nodes", entities, entities)
    assert steps[-1][0] == "Cypher snapshot, edges"
