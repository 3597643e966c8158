"""JSON Lines: each record that has `text` is a document."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clew.errors import SourceError
from clew.formats.parsed import ParsedDocument, Problem
from clew.formats.plain import paragraphs


def read_jsonl(text: str, _path: Path) -> Iterator[ParsedDocument | Problem]:
    """Read the records. A bad line is reported and costs only itself."""
    first_seen: dict[str, int] = {}
    for line, source in numbered_lines(text):
        try:
            record = parse_record(source)
        except SourceError as error:
            yield Problem(f"line {line}: {error}")
            continue
        name = record_id(record)
        if name is not None and first_seen.setdefault(name, line) != line:
            reason = f"line {first_seen[name]} already has the id {name!r}; give each its own"
            yield Problem(f"line {line}: {reason}")
            continue
        body = _text(record["text"])
        yield ParsedDocument(
            _text(record.get("title") or ""),
            body,
            paragraphs(body),
            date=_text(record.get("date") or "") or None,
            record=name,
            line=line,
        )


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank. Only a newline ends one: JSON may hold U+2028."""
    return ((n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip())


def parse_record(source: str) -> dict[str, Any]:
    """Parse one line into an object whose `text` is a string."""
    try:
        record = json.loads(source, strict=False)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise SourceError(f"not valid JSON ({reason}); write one object on each line") from None
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise SourceError('no "text" string; write each record as {"text": "..."}')
    return record


def record_id(record: dict[str, Any]) -> str | None:
    """Return the record's `_id` or `id`, if it has one."""
    name = record.get("_id", record.get("id"))
    return None if name is None else _text(name)


def _text(value: object) -> str:
    # JSON can spell half of a surrogate pair, which cannot be stored.
    return str(value).encode(errors="replace").decode()
