"""Plain text: paragraphs between blank lines."""

import re
from collections.abc import Iterator
from pathlib import Path

from clew.formats.parsed import ParsedDocument, Section

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")


def read_plain(text: str, path: Path) -> Iterator[ParsedDocument]:
    """Read a text file as one document, titled by its file name."""
    yield ParsedDocument(path.stem, text, paragraphs(text), context=path.parent.name)


def paragraphs(text: str) -> list[Section]:
    """Return the one section of a text that has no headings."""
    return [Section((), [match.span() for match in _PARAGRAPH.finditer(text)])]
