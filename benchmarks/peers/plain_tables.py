"""The baseline for importing: the same files, inserted into plain indexed SQLite tables.

Each row is split and stored whole, and each edge too. No name is matched and nothing is checked.
"""

import gzip
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

_SCHEMA = """
CREATE TABLE nodes (id TEXT, name TEXT, fields TEXT);
CREATE INDEX nodes_by_id ON nodes (id);
CREATE INDEX nodes_by_name ON nodes (name);
CREATE TABLE edges (source TEXT, target TEXT, fields TEXT);
CREATE INDEX edges_by_source ON edges (source);
CREATE INDEX edges_by_target ON edges (target);
"""
# The columns of an edge's two ends, by a part of the file's name.
_EDGE_COLUMNS = {"disgenet": (0, 3), "interactions": (0, 2), ".gaf": (1, 4)}
_OBO_FIELD = re.compile(r"^(id|name|is_a): (.*?)(?: !.*)?$", re.M)

Row = tuple[str, tuple[str, str, str]]


def load(files: list[Path], database: Path) -> None:
    """Insert the files' rows and edges, in one transaction for each file."""
    connection = sqlite3.connect(database)
    connection.executescript(f"PRAGMA journal_mode = wal; PRAGMA synchronous = normal; {_SCHEMA}")
    for file in files:
        data = file.read_bytes()
        text = (gzip.decompress(data) if file.suffix == ".gz" else data).decode(errors="replace")
        rows = list(_rows(file.name.lower(), text))
        with connection:
            for table in ("nodes", "edges"):
                values = (row for into, row in rows if into == table)
                connection.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", values)
    connection.close()


def _rows(name: str, text: str) -> Iterator[Row]:
    if ".obo" in name:
        yield from _terms(text)
        return
    ends = next((columns for part, columns in _EDGE_COLUMNS.items() if part in name), None)
    for line in text.splitlines():
        cells = line.split("\t")
        if not line or line[0] in "#!":
            continue
        if ends:
            yield "edges", (cells[ends[0]], cells[ends[1]], line)
        elif ".gmt" in name:
            yield "nodes", (cells[1], cells[0], "")
            yield from (("edges", (member, cells[1], "")) for member in cells[2:])
        elif ".pubtator" in name:
            yield _pubtator_row(cells, line)
        else:
            yield "nodes", (cells[1], cells[2], line)


def _terms(text: str) -> Iterator[Row]:
    for stanza in text.split("[Term]")[1:]:
        fields = _OBO_FIELD.findall(stanza)
        first = dict(reversed(fields))
        yield "nodes", (first["id"], first.get("name", ""), stanza)
        yield from (("edges", (first["id"], value, "")) for tag, value in fields if tag == "is_a")


def _pubtator_row(cells: list[str], line: str) -> Row:
    if len(cells) == 1:
        return "nodes", (line.partition("|")[0], "", line)
    if cells[1].isdigit():
        return "nodes", (cells[5], cells[3], line)
    return "edges", (cells[2], cells[3], line)
