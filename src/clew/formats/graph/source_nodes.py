"""The texts of the knowledge_graph formats: documents cut into chunks, and notes kept whole."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from clew.formats.graph.fields import properties_of
from clew.formats.parsed import ParsedDocument
from clew.formats.plain import paragraphs
from clew.text.dates import day_or_none

# A chunk repeats this many characters of the one before, less the white space trimmed off both.
_OVERLAP = 75
# Fewer characters than this are alike by chance, as where a chunk is missing.
_SHORTEST_OVERLAP = 8


def source_document(
    label: str, record: str, node: dict[str, Any], text: str, line: int | None
) -> ParsedDocument:
    """Return a source node as a document."""
    properties = {
        key: value
        for key, value in properties_of(node).items()
        if key not in ("id", "title", "text", "label") and not isinstance(value, list)
    }
    return ParsedDocument(
        str(node.get("title") or ""),
        text,
        paragraphs(text),
        date=day_or_none(node.get("created_at")) or day_or_none(node.get("date")),
        metadata={"label": label, **properties},
        record=record,
        line=line or 1,
    )


def joined_chunks(chunks: Iterable[str]) -> str:
    """Return the text that consecutive chunks were cut from."""
    return "".join(_new_part(before, chunk) for before, chunk in pairwise(["", *chunks]))


def _new_part(before: str, chunk: str) -> str:
    if before.endswith(chunk) and len(chunk) <= _OVERLAP:  # a last chunk may be all overlap
        return ""
    for size in range(min(_OVERLAP, len(chunk)), _SHORTEST_OVERLAP - 1, -1):
        if before.endswith(chunk[:size]):
            return chunk[size:]
    return f"\n\n{chunk}" if before else chunk
