"""JSON Lines: each record that has `text` is a document."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from clew.errors import SourceError
from clew.formats.graph.json_objects import line_of, load_json
from clew.formats.memory.metadata import tag_key
from clew.formats.parsed import ParsedDocument, Problem
from clew.formats.plain import paragraphs
from clew.text.patterns import regex

_OPENS_ARRAY = regex(r"\s*+\[\s*+\{")
_NOT_METADATA = ("_id", "id", "title", "text")
# Longer or deeper fields are content, such as a page's HTML or an embedding.
_LONGEST_FIELD = 2000  # characters
_MOST_BRACKETS = 100

_decode = json.JSONDecoder(strict=False).decode


def read_jsonl(text: str, _path: Path) -> Iterator[ParsedDocument | Problem]:
    """Read the records. A bad line is reported and costs only itself."""
    first_seen: dict[str, int] = {}
    for line, record in numbered_records(text):
        if isinstance(record, SourceError):
            yield Problem(f"line {line}: {record}")
            continue
        name = record_id(record)
        if name is not None and first_seen.setdefault(name, line) != line:
            reason = f"line {first_seen[name]} already has the id {name!r}; give each its own"
            yield Problem(f"line {line}: {reason}")
            continue
        body, fields = _text(record["text"]), _metadata(record)
        yield ParsedDocument(
            _text(record.get("title") or ""),
            body,
            paragraphs(body),
            date=_text(record.get("date") or fields.get("date") or "") or None,
            metadata=fields,
            tags=_tags(fields.get("tags")),
            record=name,
            line=line,
        )


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank. Only a newline ends one: JSON may hold U+2028."""
    return ((n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip())


def numbered_records(text: str) -> Iterator[tuple[int, dict[str, Any] | SourceError]]:
    """Yield each object whose `text` is a string, or what is wrong. They may be in one array."""
    for line, value in _array(text) or ((n, _parsed(each)) for n, each in numbered_lines(text)):
        is_record = isinstance(value, dict) and isinstance(value.get("text"), str)
        fault = SourceError('no "text" string; write each record as {"text": "..."}')
        yield line, value if is_record or isinstance(value, SourceError) else fault


def _array(text: str) -> list[tuple[int, Any]]:
    with suppress(SourceError):
        if _OPENS_ARRAY.match(text):
            return [(line_of(value) or 1, value) for value in load_json(text)]
    return []


def _parsed(source: str) -> Any:
    try:
        return _decode(source)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        return SourceError(f"not valid JSON ({reason}); write one object on each line")


def record_id(record: dict[str, Any]) -> str | None:
    """Return the record's `_id` or `id`, if it has one."""
    name = record.get("_id", record.get("id"))
    return None if name is None else _text(name)


def _metadata(record: dict[str, Any]) -> dict[str, Any]:
    """Return a record's other fields. Those inside its `metadata` count as its own."""
    fields = {name: value for name, value in record.items() if name not in _NOT_METADATA}
    if isinstance(fields.get("metadata"), dict):
        fields = fields.pop("metadata") | fields
    written = {_text(k): _text(json.dumps(v, ensure_ascii=False)) for k, v in fields.items()}
    return {
        name: json.loads(value, parse_constant=str)
        for name, value in written.items()
        if len(value) <= _LONGEST_FIELD and value.count("[") + value.count("{") <= _MOST_BRACKETS
    }


def _tags(written: object) -> list[str]:
    listed = written.split(",") if isinstance(written, str) else written
    tags = [tag for tag in listed if isinstance(tag, str)] if isinstance(listed, list) else []
    return list(filter(None, map(tag_key, tags)))


def _text(value: object) -> str:
    # JSON can spell half of a surrogate pair, which cannot be stored.
    return str(value).encode(errors="replace").decode()
