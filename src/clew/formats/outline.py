"""Sorts a document's blocks under their headings and pages."""

from pathlib import Path

from clew.formats.parsed import ParsedDocument, Section
from clew.text.sentences import Span

LONGEST_HEADING = 300  # every chunk under it repeats it
_OPENING = 1000  # characters, within which a heading may be the title


class Outline:
    """Takes headings and blocks in reading order. A heading closes those of its level or more."""

    def __init__(self) -> None:
        self._sections = [Section((), [])]
        self._open: dict[float, str] = {}
        self._headings: list[tuple[float, Span, str]] = []
        self._bare: tuple[Section, Span] | None = None

    def heading(self, level: float, name: str, span: Span) -> None:
        """Start a section."""
        if self._open and level <= max(self._open):
            self.keep_heading()
        self._open = {n: outer for n, outer in self._open.items() if n < level} | {level: name}
        self._headings.append((level, span, name))
        self.divide()
        self._bare = self._sections[-1], span

    def block(self, span: Span) -> None:
        """Add a paragraph, a row or the like."""
        self._sections[-1].blocks.append(span)
        self._bare = None

    def divide(self, *, page: int | None = None, subject: str = "") -> None:
        """End the chunk here. What follows may be on a new page, or have a subject of its own."""
        if page:
            self.keep_heading()
        headings = (*self._open.values(), *filter(None, [subject]))
        self._sections.append(Section(headings, [], page or self._sections[-1].page))

    def keep_heading(self) -> None:
        """Make a block of the last heading if it has none under it, or its words would be lost."""
        if self._bare:
            section, span = self._bare
            section.blocks.append(span)
            self._bare = None

    def close(self) -> None:
        """Leave all the open headings."""
        self.keep_heading()
        self._open = {}
        self.divide()

    @property
    def title(self) -> str:
        """The heading that stands near the start and above all others, if there is one."""
        top = sorted(self._headings)[:2]
        is_alone = len(top) == 1 or (len(top) == 2 and top[0][0] < top[1][0])
        return top[0][2] if is_alone and top[0][1][0] < _OPENING else ""

    def document(
        self, text: str, path: Path, title: str, sentences: list[Span] | None = None
    ) -> ParsedDocument:
        """Return the document. Its file's name is its title if it has none, and else an alias."""
        self.keep_heading()
        sections = [
            Section(s.headings[s.headings[:1] == (title,) :], s.blocks, s.page)
            for s in self._sections
            if s.blocks
        ]
        return ParsedDocument(
            title or path.stem,
            text,
            sections,
            aliases=[] if title in ("", path.stem, path.name) else [path.stem],
            context=path.parent.name,
            sentences=sentences,
        )
