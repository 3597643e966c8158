import os
import random
import shutil

import apsw
import pytest

from clew import Clew, SourceError


def sync(project, *paths):
    report = project.index(*paths, vectors=False)
    return report.added, report.updated, report.removed, report.unchanged


def titles(project, query):
    return sorted(hit.title for hit in project.search(query, mode="keyword", type="document"))


def test_only_what_changed_is_redone(project, notes):
    notes.write("a.md", "Alpacas hum.")
    notes.write("b.txt", "Badgers dig.")
    notes.write("c.md", "Cranes dance.")
    assert sync(project, notes) == (3, 0, 0, 0)
    notes.write("a.md", "Alpacas spit.")
    notes.write("b.txt", "Badgers dig.")
    (notes.path / "c.md").unlink()
    notes.write("deep/D.MD", "Dingoes howl.")
    assert sync(project) == (1, 1, 1, 1)
    assert titles(project, "hum dance") == []
    assert titles(project, "spit howl") == ["D", "a"]


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(project, notes):
    file = notes.write("a.md", "Alpacas hum.")
    sync(project, notes)
    before = file.stat()
    notes.write("a.md", "Alpacas nap.")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert sync(project) == (0, 1, 0, 0)


def test_records_are_synced_one_by_one_and_keep_their_lines(project, notes):
    first, second = (
        {"_id": "r1", "title": "One", "text": "Otters float."},
        {"id": 2, "text": "Yaks."},
    )
    file = notes.write_records("log.jsonl", first, second)
    sync(project, file)
    notes.write_records("log.jsonl", {"text": "Newts swim."}, second, first)
    assert sync(project) == (1, 0, 0, 2)
    (hit,) = project.search("otters", mode="keyword")
    assert (hit.record, hit.lines, hit.title) == ("r1", (3, 3), "One")


def test_a_bad_line_is_named_on_every_run_and_costs_only_itself(project, notes):
    notes.write(
        "log.jsonl", '{"_id": "a", "text": "Otters."}\n{oops\n{"_id": "a", "text": "x"}\n[]'
    )
    for _ in range(2):
        reasons = [skipped.reason for skipped in project.index(notes, vectors=False).skipped]
        assert [reason.split(":")[0] for reason in reasons] == ["line 2", "line 3", "line 4"]
        assert "already has the id 'a'" in reasons[1]
    assert project.status().documents == 1


def test_an_unreadable_file_keeps_its_last_good_version(project, notes):
    notes.write("a.md", "Alpacas hum.")
    sync(project, notes)
    bad = notes.write("a.md", bytes(range(256)) * 4)
    notes.write("b.md", "Badgers dig.")
    report = project.index(vectors=False)
    assert [skipped.path for skipped in report.skipped] == [str(bad)]
    assert titles(project, "alpacas badgers") == ["a", "b"]


def test_ignored_hidden_and_unknown_files_are_left_out(project, notes):
    notes.write(".gitignore", "build/\n*.txt\n")
    notes.write("keep/.gitignore", "!wanted.txt\n")
    for name in ("a.md", "keep/wanted.txt", "b.txt", "build/c.md", ".trash/d.md", "e.png"):
        notes.write(name, "Quokkas smile.")
    assert project.index(notes, vectors=False).skipped == []
    assert titles(project, "quokkas") == ["a", "wanted"]


def test_a_repositorys_rules_apply_to_a_folder_inside_it(project, notes):
    notes.write(".git/HEAD", "")
    notes.write(".gitignore", "draft.md\nprivate/\n")
    for name in ("docs/a.md", "docs/draft.md", "private/b.md"):
        notes.write(name, "Quokkas smile.")
    sync(project, notes.path / "docs", notes.path / "private")
    assert titles(project, "quokkas") == ["a", "b"]


def test_a_file_named_outright_is_indexed_even_if_hidden_and_stays(project, notes):
    hidden = notes.write(".private/a.md", "Quokkas smile.")
    sync(project, hidden)
    assert sync(project, notes) == (0, 0, 0, 1)


def test_a_link_that_loops_is_not_followed(project, notes):
    notes.write("sub/a.md", "Quokkas smile.")
    (notes.path / "sub" / "loop").symlink_to(notes.path)
    assert sync(project, notes) == (1, 0, 0, 0)


def test_a_missing_folder_is_reported_and_kept_until_removed(project, notes):
    notes.write("a.md", "Quokkas smile.")
    sync(project, notes)
    shutil.rmtree(notes)
    (skipped,) = project.index(vectors=False).skipped
    assert "clew remove" in skipped.reason
    assert titles(project, "quokkas") == ["a"]
    assert project.remove(notes) == 1
    assert (project.status().documents, project.status().paths) == (0, [])


def test_a_removed_file_stays_out_until_it_is_named_again(project, notes):
    file = notes.write("a.md", "Quokkas smile.")
    notes.write("b.md", "Badgers dig.")
    sync(project, notes)
    assert project.remove(file) == 1
    assert sync(project) == (0, 0, 0, 1)
    assert file.exists()
    assert sync(project, file) == (1, 0, 0, 0)


def test_wrong_paths_are_errors_that_change_nothing(project, notes):
    with pytest.raises(SourceError, match="does not exist"):
        project.index(notes.path / "typo")
    assert Clew.projects() == []
    sync(project, notes)
    with pytest.raises(SourceError, match="not in the project"):
        project.remove(notes.path / "other")


def test_a_file_of_an_unknown_type_is_refused_once(project, notes):
    (skipped,) = project.index(notes.write("a.png", "x"), vectors=False).skipped
    assert ".md" in skipped.reason
    assert project.index(vectors=False).skipped == []


def dump(project):
    """Everything stored, without row numbers and times."""
    queries = [
        "SELECT path, d.uid, record, line, title, d.digest FROM documents d"
        " JOIN files f ON f.id = file",
        "SELECT uid, position, line, text, terms, mentions, vector_key FROM chunks",
        "SELECT key, uid, role, fit FROM mentions LEFT JOIN chunks ON id = chunk",
        "SELECT key, uid, of, kind FROM namings LEFT JOIN documents ON id = document",
        "SELECT subject, object, uid FROM facts LEFT JOIN chunks ON id = chunk",
        "SELECT uid, name, type, description, archived, path, chunk, home, terms FROM entities",
        "SELECT key, uid, rank, sought FROM names LEFT JOIN entities ON id = entity",
        "SELECT body FROM communities",
        "SELECT * FROM chunk_vocabulary",
        "SELECT * FROM vectors",
    ]
    connection = apsw.Connection(project.status().location)
    for index in ("chunk_terms", "entity_terms"):
        connection.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")
    return [sorted(connection.execute(query), key=repr) for query in queries]


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edits_the_project_equals_a_fresh_build(project, notes, seed):
    chance = random.Random(seed)
    names = ["Kiln", "Lantern", "Mika Aoyama", "Bellwire", "Oslo"]

    def sentence():
        one, other = chance.sample(names, 2)
        return chance.choice([f"{one} uses [[{other}]].", f"{one} is a friend of {other}."])

    notes.write("index.txt", "Start at Kiln, in Oslo.")
    for _ in range(14):
        name = f"{chance.choice('ab')}/{chance.choice(names[:3])}.md"
        files = sorted(file for file in notes.path.rglob("*.*") if file.suffix != ".txt")
        action = chance.choice(["write", "write", "records", "rename", "delete"])
        if action == "records":
            records = [{"title": chance.choice(names), "text": sentence()} for _ in range(3)]
            notes.write_records("log.jsonl", *records)
        elif action == "write" or not files:
            alias = f"---\naliases: [{chance.choice(names)}]\n---\n" * chance.randint(0, 1)
            notes.write(name, f"{alias}{sentence()}\n\n## More\n\n{sentence()}")
        elif action == "rename":
            chance.choice(files).replace(notes.write(name, ""))
        else:
            chance.choice(files).unlink()
        project.index(notes)
    with Clew("fresh") as fresh:
        fresh.index(notes)
        assert dump(project) == dump(fresh)
        assert dump(fresh)[0]
