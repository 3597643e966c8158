"""HTML: the page's own text without its navigation, each piece on its line of the file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from clew.errors import SourceError
from clew.formats.decoding import decode
from clew.formats.parsed import ParsedDocument
from clew.formats.rows import SEPARATOR, is_carried, is_header, labelled
from clew.formats.transcript import Transcript, one_line
from clew.limits import HTML_DEPTH
from clew.text.patterns import regex

Element = Any

_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.I)
_NEWLINE = regex("&(?:#0*10|#[xX]0*[aA]|NewLine);")  # which is no line of the file
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset((
    "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr",
    "legend", "li", "main", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul",
    *_HEADINGS,
))  # fmt: skip
_NOT_TEXT = frozenset((
    "title", "script", "style", "template", "noscript", "nav", "button", "select", "textarea",
    "svg", "iframe", "object", "canvas", "audio", "video", "dialog", "rt", "rp",
))  # fmt: skip
# Inside the content, these hold its own title and notes.
_FRAME = frozenset(("header", "footer", "aside"))
_CONTENT = ("main", "article", "section")
_ROLES = frozenset(("navigation", "banner", "contentinfo", "complementary", "search", "menu"))
_NAVIGATION = regex(
    r"(?:(?:site|main|top|side|global|page|left|right)[-_]?)?"
    r"(?:nav(?:bar|igation|box)?|menu|sidebar|footer|breadcrumbs?|toc|pagination)"
    r"|nav[-_]\w+|cookie[-_]\w+|skip[-_]\w+|headerlink|mw-editsection",
    re.I,
)
_INVISIBLE = regex(r"display\s*:\s*none", re.I)


def read_html(data: bytes, path: Path) -> Iterator[ParsedDocument]:
    """Read a page. Its title is its main heading, if `<title>` only adds to that."""
    declared = _CHARSET.search(data, 0, 4096)
    text = decode(data, declared[1].decode() if declared else None)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(_NEWLINE.sub(" ", text).encode(), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise SourceError(f"its tags are nested more than {HTML_DEPTH:,} deep; close them")
    page = _Page()
    if root is not None:
        # What follows </html> is a tree of its own.
        for tree in (root, *root.itersiblings("html")):
            page.read(tree)
    stated = one_line(root.findtext("head/title") or "") if root is not None else ""
    heading = page.transcript.outline.title
    yield page.transcript.document(path, heading if heading and heading in stated else stated)


class _Run:
    """Text that is gathered for one block. It starts on the line `first`, and is now on `last`."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.first = self.last = 0

    def add(self, text: str, line: int) -> None:
        if not self.pieces:
            trimmed = text.lstrip()
            line += text.count("\n", 0, len(text) - len(trimmed))
            text, self.first, self.last = trimmed, line, line
        if text:
            self.pieces.append("\n" * (line - self.last) + text)
            self.last = max(line, self.last) + text.count("\n")

    @property
    def text(self) -> str:
        return "".join(self.pieces).rstrip()


class _Page:
    """Walks the tree without recursion, and counts the file's lines as it goes."""

    def __init__(self) -> None:
        self.transcript = Transcript()
        self._run = _Run()
        self._line = 1
        # A heading, a table or code is one block, whatever blocks it holds.
        self._whole: Element | None = None
        self._cells: dict[Element, _Run] = {}

    def read(self, root: Element) -> None:
        left_out, hidden = _left_out(root), None
        for event, element in etree.iterwalk(root, ("start", "end", "comment", "pi")):
            self._line = max(self._line, element.sourceline or 0)
            opens = event == "start"
            if hidden is not None:
                hidden = None if element is hidden else hidden
            elif element in left_out:
                hidden = element
            elif element.tag in _BLOCKS:
                self._at_edge(element, opens=opens)
            text = (element.text if opens else element.tail) or ""
            if hidden is None:
                self._run.add(text.replace("\xa0", " ").replace("\xad", ""), self._line)
            self._line += text.count("\n")
        self._end_block()

    def _at_edge(self, block: Element, *, opens: bool) -> None:
        if self._whole is None or block is self._whole:
            self._end_block()
            self._whole = block if opens and _is_whole(block) else None
        elif opens and self._whole.tag == "table" and block.tag in ("td", "th", "caption"):
            self._run = self._cells[block] = _Run()
        elif opens:
            self._run.add(" ", self._line)

    def _end_block(self) -> None:
        run, self._run = self._run, _Run()
        if self._whole is None:
            self.transcript.prose(run.text, run.first)
        elif self._whole.tag == "pre":
            self.transcript.code(run.text, run.first)
        elif self._whole.tag == "table":
            _write_table(self._cells, self.transcript)
            self._cells = {}
        else:
            self.transcript.heading(_HEADINGS[self._whole.tag], run.text, run.first)


def _is_whole(element: Element) -> bool:
    if element.tag == "table":  # unless it only lays out the page
        return next(element.iterdescendants("table", "pre", *_HEADINGS), None) is None
    return element.tag == "pre" or element.tag in _HEADINGS


def _write_table(cells: dict[Element, _Run], transcript: Transcript) -> None:
    by_row: dict[Element, list[Element]] = {}
    for cell, run in cells.items():
        if cell.tag == "caption":
            transcript.prose(run.text, run.first)
        else:
            by_row.setdefault(cell.getparent(), []).append(cell)
    grid = list(_grid(by_row.values()))
    texts = [[one_line(cells[c].text) if c is not None else "" for c in row] for row in grid]
    is_marked = bool(grid) and all(c is None or c.tag == "th" for c in grid[0][1:] or grid[0])
    header = texts[0] if grid and is_header(texts, is_marked=is_marked) else []
    rows = list(zip(by_row.values(), grid, texts, strict=True))
    for own, row, text in rows[bool(header) and is_carried(header, texts[1:]) :]:
        sentence = _Run()
        first = min((cells[cell].first for cell in own if cells[cell].pieces), default=0)
        for cell, piece in zip(row, labelled(header, text), strict=True):
            if piece:
                sentence.add(SEPARATOR if sentence.pieces else "", sentence.last)
                sentence.add(piece, max(first, cells[cell].first))
        transcript.row(sentence.text, sentence.first)


def _grid(rows: Iterable[list[Element]]) -> Iterator[list[Element | None]]:
    """Yield each row by column. A cell is repeated in the rows that it spans."""
    above: dict[int, tuple[Element, int]] = {}
    for cells in rows:
        row: list[Element | None] = []
        for cell in (*cells, None):
            while above.get(len(row), (None, 0))[1]:
                spanning, left = above[len(row)]
                above[len(row)] = spanning, left - 1
                row.append(spanning)
            if cell is not None:
                above[len(row)] = cell, _span(cell, "rowspan") - 1
                row += [cell, *[None] * (_span(cell, "colspan") - 1)]
        yield row


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "")
    return max(1, int(written)) if re.fullmatch("[0-9]{1,2}", written) else 1


def _left_out(root: Element) -> set[Element]:
    """Return the elements that are no part of the page's own text."""
    mains = root.xpath("//main|//*[@role='main']")
    around = {outer for main in mains for outer in main.iterancestors()}.difference(mains)
    # What wraps the content may well be called "sidebar", after the layout that it has.
    marks = mains or root.xpath("(//h1)[1]")
    wrappers = {each for mark in marks for each in (mark, *mark.iterancestors())}
    return {
        element
        for element in root.iter(etree.Element)
        if element.tag in _NOT_TEXT
        or (element not in wrappers and (element.getparent() in around or _is_furniture(element)))
    }


def _is_furniture(element: Element) -> bool:
    if element.tag in _FRAME and next(element.iterancestors(*_CONTENT), None) is None:
        return True
    if not element.attrib or element.tag in ("html", "body", "section", "article", *_HEADINGS):
        return False
    names = f"{element.get('id', '')} {element.get('class', '')}".split()
    if "menu" in names and element.find(".//a") is None:  # a restaurant's
        return False
    return (
        element.get("role") in _ROLES
        or element.get("hidden") is not None
        or bool(_INVISIBLE.search(element.get("style", "")))
        or any(map(_NAVIGATION.fullmatch, names))
    )
