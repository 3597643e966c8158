"""Tables of any nodes and any edges, as spreadsheets, Gephi and Neo4j have them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from clew.formats.graph.cells import MISSING, read_list
from clew.formats.graph.columns import EDGES, NODES, find_column, id_space
from clew.formats.graph.edge_rows import End, add_ends, edge_rows
from clew.formats.graph.statements import (
    RELATES_TO,
    STATUSES,
    Assertion,
    Claim,
    Standing,
    Statements,
)
from clew.formats.graph.table import Table, read_table
from clew.text.identifiers import external_id, prefixed_id
from clew.text.words import normalise

_GEPHI_DIRECTIONS = {"Directed", "Undirected", "Mixed"}


def read_nodes(text: str, path: Path, columns: Mapping[str, str]) -> Statements:
    """Read a table in which each row defines an entity."""
    statements = Statements()
    table = read_table(text, NODES, columns, statements)
    cells = table.cells("id", "name", "type", "description", "aliases", "xrefs", "status")
    properties, space = table.properties(), id_space(table.heading("id"))
    # A name may hold a comma, so commas part aliases only in a column that has nothing better.
    is_marked = any("|" in cell or ";" in cell for cell in table.values("aliases"))
    for line, row in zip(table.lines, table.rows, strict=True):
        code, name, types, description, aliases, xrefs, status = cells(row)
        if not code and not name:
            statements.reject(line, "the node has no name and no id; give it one")
            continue
        ids, local = _identify(code, space, path) if code else ((), ())
        labels, extra = read_list(normalise(types), "|;"), properties(row)
        if local:
            extra["id"] = code
        if status and status.lower() not in STATUSES:
            extra["status"] = status
        claim = Claim(
            ids[0] if ids else code or f"{types}\t{name}",
            name or code,
            line,
            type=labels[0] if labels else "",
            labels=labels,
            ids=ids,
            xrefs=(*local, *(external_id(xref) or xref for xref in read_list(xrefs, "|;,"))),
            aliases=read_list(aliases, "|;" if is_marked else ","),
            description=description,
            properties=extra or None,
            status=STATUSES.get(status.lower(), "active"),
        )
        first = statements.claims.setdefault(claim.ref, claim)
        if replace(claim, line=first.line) != first:
            cause = f"line {first.line} defines {code or name!r} differently"
            statements.reject(line, f"{cause}; merge the rows, or give each its own id")
    return statements


def read_edges(text: str, path: Path, columns: Mapping[str, str]) -> Statements:
    """Read a table in which each row is an edge between two names or ids."""
    statements = Statements()
    table = read_table(text, EDGES, columns, statements)
    if "type" not in columns:
        _pass_over_directions(table)
    cells = table.cells("type", "replaces")
    source, target, replaced = (
        _end(table, role, path) for role in ("source", "target", "replaces")
    )
    for line, row, first, second, support in edge_rows(table, source, target, statements):
        type, replaces = cells(row)
        edge = Assertion(first.ref, normalise(type) or RELATES_TO, second.ref, line, support)
        if replaces in MISSING:
            add_ends(statements, line, first, second)
            statements.assertions.append(edge)
        elif support.valid_from is None:
            statements.reject(line, "a row that replaces an edge has no valid_from; give the day")
        elif (old := replaced(row)).ref in (first.ref, second.ref):
            statements.reject(line, f"{replaces!r} replaces itself; name the end that was there")
        else:
            add_ends(statements, line, first, second, old)
            statements.add_correction(edge, old.ref)
    return statements


def _pass_over_directions(table: Table) -> None:
    """Take an edge's type from Label where, as in Gephi, Type only says whether it is directed."""
    types = {cell.title() for cell in table.values("type")}
    if types and types <= _GEPHI_DIRECTIONS:
        del table.roles["type"]
        if (label := find_column(table.header.names, "label")) is not None:
            table.roles["type"] = label


def _end(table: Table, role: str, path: Path) -> End:
    at, space = table.roles.get(role, -1), id_space(table.heading(role))

    @cache
    def build(cell: str) -> Claim:
        if not cell:
            raise ValueError(f"the {role} is empty; give a name or an id")
        ids, xrefs = _identify(cell, space, path)
        return Claim(
            ids[0] if ids else xrefs[-1], cell, None, Standing.REFERS, ids=ids, xrefs=xrefs
        )

    return lambda row: build(row[at])


def _identify(code: str, space: str, path: Path) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return ids and xrefs. Many tables have a node 1, so one in the same folder goes first."""
    if identifier := prefixed_id(code):
        return (identifier,), ()
    local = f"{space}:{code}" if space else code
    return (), (f"_row:{path.parent}:{local}", f"_row:{local}")
