"""The MCP memory server's file: JSON Lines of entities and relations."""

import json
from collections.abc import Iterator
from dataclasses import replace

from clew.errors import SourceError
from clew.formats.graph.document import (
    ENTITY,
    MEMORY,
    RELATION,
    GraphEntity,
    GraphRelation,
    add_entities,
    add_relations,
    parse_entity,
    parse_relation,
)
from clew.formats.graph.statements import Statements
from clew.formats.jsonl import numbered_lines

_DECODER = json.JSONDecoder(strict=False)


def read_memory(text: str) -> Statements:
    """Read a memory file. A bad line is reported and costs only itself."""
    statements = Statements()
    items: list[GraphEntity | GraphRelation] = []
    for line, source in numbered_lines(text):
        try:
            for record in _records(source):
                if item := _parse(record):
                    items.append(replace(item, line=line))
                else:
                    statements.leave_out("records that are neither entities nor relations")
        except SourceError as error:
            statements.reject(line, str(error))
    add_entities(statements, (item for item in items if isinstance(item, GraphEntity)), MEMORY)
    add_relations(statements, (item for item in items if isinstance(item, GraphRelation)), MEMORY)
    return statements


def _records(source: str) -> Iterator[object]:
    """Yield each value on a line. The server writes no last newline, so appending glues two."""
    rest = source.strip()
    while rest:
        try:
            record, end = _DECODER.raw_decode(rest)
        except (ValueError, RecursionError) as error:
            reason = str(getattr(error, "msg", error)).removesuffix(" at")
            raise SourceError(f"not valid JSON ({reason}); write one object on each line") from None
        yield record
        rest = rest[end:].lstrip(", \t")


def _parse(record: object) -> GraphEntity | GraphRelation | None:
    """Tell a record's kind by its "type", or else by its fields."""
    if not isinstance(record, dict):
        raise SourceError(f"not an object; write each line as {ENTITY.example}")
    kind = record.get("type")
    if kind == ENTITY.kind:
        return parse_entity(record)
    if kind == RELATION.kind:
        return parse_relation(record)
    if "relationType" in record or (kind is None and record.keys() & {"from", "to", "target"}):
        return parse_relation(record)
    if "entityType" in record or (kind is None and record.keys() & {"name", "observations"}):
        return parse_entity(record)
    return None
