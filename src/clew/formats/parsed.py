"""What every reader returns."""

from dataclasses import dataclass, field
from typing import Any

from clew.text.sentences import Span


@dataclass(frozen=True, slots=True)
class Section:
    """The blocks (paragraphs, lists, tables) under one heading, as spans of the document's text."""

    headings: tuple[str, ...]
    blocks: list[Span]


@dataclass(frozen=True, slots=True)
class ParsedDocument:
    """A file, or one record of a file.

    `context` describes the whole document (its folder), `summary` its opening (tags, abstract).
    Both are searched but never quoted. A record has the `line` that it stands on.
    """

    title: str
    text: str
    sections: list[Section]
    aliases: list[str] = field(default_factory=list)
    context: str = ""
    summary: str = ""
    date: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    record: str | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Problem:
    """Why a part of a file is left out."""

    message: str
