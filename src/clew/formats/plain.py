"""Plain text: paragraphs between blank lines."""

from collections.abc import Iterator
from pathlib import Path

from clew.formats.parsed import ParsedDocument, Section
from clew.text.patterns import regex
from clew.text.sentences import Span

_PARAGRAPH = regex(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*+")


def read_plain(text: str, path: Path) -> Iterator[ParsedDocument]:
    """Read a text file as one document, titled by its file name."""
    yield ParsedDocument(path.stem, text, paragraphs(text), context=path.parent.name)


def paragraphs(text: str) -> list[Section]:
    """Return the one section of a text that has no headings."""
    return [Section((), paragraph_spans(text))]


def paragraph_spans(text: str) -> list[Span]:
    """Return the runs of lines that are not blank."""
    return [match.span() for match in _PARAGRAPH.finditer(text)]
