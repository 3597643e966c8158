import gzip
import hashlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import apsw
import pytest

from clew import Clew, ProjectNotFoundError, StoreError, UsageError


def digest(project):
    location = Path(project.status().location)
    project.close()
    return hashlib.sha256(location.read_bytes()).hexdigest()


def test_searching_writes_nothing(project, notes):
    notes.write("Kiln.md", "Kiln is maintained by Mika.")
    project.index(notes)
    before = digest(project)
    project.ask("Who maintains Kiln?")
    project.search("cache", type="entity")
    assert digest(project) == before


def test_a_newer_format_is_refused_untouched(project, notes):
    project.index(notes, vectors=False)
    file = Path(project.status().location)
    project.close()
    connection = apsw.Connection(str(file))
    connection.pragma("user_version", 99)
    connection.close()
    before = file.read_bytes()
    with pytest.raises(StoreError, match=r"format 99.*Upgrade Clew"):
        project.index(notes)
    assert file.read_bytes() == before


def test_a_damaged_file_gets_a_remedy_and_can_be_deleted(project, notes):
    project.index(notes, vectors=False)
    file = Path(project.status().location)
    project.close()
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="delete the project"):
        project.status()
    project.delete()
    assert Clew.projects() == []


def test_an_unknown_project_lists_the_known_ones(project, notes):
    project.index(notes, vectors=False)
    with pytest.raises(ProjectNotFoundError, match="The projects are: test"):
        Clew("other").search("anything")
    assert Clew.projects() == ["test"]


@pytest.mark.parametrize("name", ["../up", "a/b", ".hidden", "x" * 65])
def test_a_name_cannot_leave_the_home(name, notes):
    with pytest.raises(UsageError, match="not a project name"):
        Clew(name).index(notes)


def test_an_open_project_sees_what_another_process_indexes(project, notes, clew):
    notes.write("a.md", "Alpacas hum.")
    project.index(notes)
    assert project.search("badgers", mode="keyword") == []
    notes.write("b.md", "Badgers dig.")
    clew("index", "-p", "test")
    assert project.search("badgers", mode="keyword")[0].title == "b"
    assert project.search("animals that burrow", mode="vector")[0].title == "b"


def test_processes_can_create_one_project_at_once(notes, clew):
    files = [notes.write(f"{n}.md", f"Note {n} names Kiln.") for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda file: clew("index", file, "--no-vectors"), files))
    with Clew() as project:
        assert project.status().documents == 4
        assert len(project.search("Kiln", type="entity", k=1)[0].entity.sources) == 4


def test_threads_can_share_a_project(example):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(example.ask, ["Who maintains Kiln?"] * 8))
    assert {answer.answer for answer in answers} == {"Kiln is maintained by Mika Aoyama. [1]"}


def test_format_1_is_upgraded_whole(home):
    file = home / "projects" / "old" / "project.db"
    file.parent.mkdir(parents=True)
    file.write_bytes(gzip.decompress((Path(__file__).parent / "formats" / "1.db.gz").read_bytes()))
    with Clew("old") as project:
        state = project.status()
        assert (state.format, state.documents, state.entities) == (2, 2, 3)
        assert (state.paths, state.vectors, state.vectors_pending) == (["/notes"], 5, 0)
        assert "maintained by Mika Aoyama" in project.ask("Who maintains Kiln?").answer
        assert [r.name for r in project.entity("oven").relations] == ["Builds", "Mika Aoyama"]
        before = digest(project)
        project.search("cache")
        assert digest(project) == before
