"""The MCP memory server's file: JSON Lines of entities and relations."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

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
from clew.formats.graph.json_objects import line_of, load_json
from clew.formats.graph.statements import Statements
from clew.formats.jsonl import numbered_lines

_DECODER = json.JSONDecoder(strict=False)


def read_memory(text: str) -> Statements:
    """Read a memory file. A bad line is reported and costs only itself."""
    statements = Statements()
    items: list[GraphEntity | GraphRelation] = []
    for line, records in _records_by_line(text):
        try:
            for record in records:
                if item := _parse(record):
                    items.append(replace(item, line=line))
                else:
                    statements.leave_out("records that are neither entities nor relations")
        except SourceError as error:
            statements.reject(line, str(error))
    add_entities(statements, (item for item in items if isinstance(item, GraphEntity)), MEMORY)
    add_relations(statements, (item for item in items if isinstance(item, GraphRelation)), MEMORY)
    return statements


def _records_by_line(text: str) -> list[tuple[int, Iterable[object]]]:
    if text.lstrip().startswith("["):  # the same records, saved as one array
        with suppress(SourceError):
            return [(line_of(record) or 1, [record]) for record in load_json(text)]
    return [(line, _records(source)) for line, source in numbered_lines(text)]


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
    kind = str(record.get("type") or "").strip().lower()
    if kind == RELATION.kind or (not kind and record.keys() & {"from", "target", "relationType"}):
        relation = parse_relation(record | {"type": RELATION.kind})
        return replace(
            relation,
            source=_untrimmed(relation.source, relation.written.get("from")),
            target=_untrimmed(relation.target, relation.written.get("to")),
            type=_untrimmed(relation.type, relation.written.get("relationType")),
        )
    if kind == ENTITY.kind or (not kind and record.keys() & {"name", "entityType"}):
        entity = parse_entity(record | {"type": ENTITY.kind})
        notes = (replace(o, text=_untrimmed(o.text, o.written)) for o in entity.observations)
        name = _untrimmed(entity.name, entity.written["name"])
        return replace(entity, name=name, observations=tuple(notes))
    return None


def _untrimmed(text: str, written: object) -> str:
    """Give back the spaces around a text. The server's tools go by exact texts."""
    return written if isinstance(written, str) and written.strip() == text else text
