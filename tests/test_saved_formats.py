"""A project saved in each format opens whole."""

import gzip
from pathlib import Path

import pytest

from clew import Clew
from clew.store.sqlite.database import FORMAT

SAVED = Path(__file__).parent / "formats"


@pytest.fixture
def saved(home):
    def restore(format):
        file = home / "projects" / "old" / "project.db"
        file.parent.mkdir(parents=True)
        file.write_bytes(gzip.decompress((SAVED / f"{format}.db.gz").read_bytes()))
        return project

    with Clew("old") as project:
        yield restore


def test_format_1_opens_whole(saved):
    project = saved(1)
    state = project.status()
    assert (state.format, state.documents, state.entities) == (FORMAT, 2, 3)
    assert (state.paths, state.vectors, state.vectors_pending) == (["/notes"], 5, 0)
    assert "maintained by Mika Aoyama" in project.ask("Who maintains Kiln?").answer
    assert [r.name for r in project.entity("oven").relations] == ["Builds", "Mika Aoyama"]


def test_format_2_opens_whole(saved):
    project = saved(2)
    state = project.status()
    assert (state.format, state.documents, state.strategy) == (FORMAT, 3, "two-phase")
    assert (state.imports, state.vectors_pending) == (["/notes/.graph.jsonl"], 0)
    assert "maintained by Mika Aoyama" in project.ask("Who maintains Kiln?").answer
    assert project.entity("Lantern").observations == ["Shows build times"]
    assert project.entity("Candle").status == "archived"
    assert project.search("Kiln", as_of="2026-03-01", mode="keyword") == []
    line = project.tool("read", {"path": "/notes/Kiln.md", "lines": [10, 10]})
    assert line["text"] == "Kiln is maintained by Mika Aoyama."


def test_format_3_opens_whole(saved):
    project = saved(3)
    state = project.status()
    assert (state.format, state.documents, state.vectors_pending) == (FORMAT, 5, 0)
    assert "maintained by Mika Aoyama" in project.ask("Who maintains Kiln?").answer
    assert project.entity("Lantern").observations == ["Shows build times"]
    newer, older = project.search("Fridays", type="memory", mode="keyword")
    assert (older.memory.superseded_by, older.memory.tags) == (newer.memory.id, ["ops"])
    assert project.search("new dog", mode="vector")[0].title == "Chat"
    line = project.tool("read", {"path": "/notes/Kiln.md", "lines": [3, 3]})
    assert line["text"] == "Kiln is maintained by Mika Aoyama."


def test_the_present_format_has_a_saved_project():
    assert (SAVED / f"{FORMAT}.db.gz").is_file()


@pytest.mark.parametrize("format", [1, 2])
def test_an_upgrade_happens_once(saved, format):
    project = saved(format)
    file = Path(project.status().location)
    project.close()
    before = file.read_bytes()
    assert project.search("cache")
    project.close()
    assert file.read_bytes() == before
