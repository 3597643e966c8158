"""Word: headings, paragraphs, tables, text boxes and notes, with tracked changes accepted."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml

from clew.formats.office.package import opened
from clew.formats.parsed import ParsedDocument
from clew.formats.rows import table_text
from clew.formats.transcript import Transcript, one_line
from clew.text.patterns import regex

Element = Any

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_PARAGRAPH, _TABLE, _ROW, _CELL, _BOX = (
    _W + tag for tag in ("p", "tbl", "tr", "tc", "txbxContent")
)
# Deleted text, readings above kanji, a second copy of a drawing, and tab stops.
_UNREAD = frozenset((_FALLBACK, *(_W + tag for tag in ("del", "moveFrom", "rt", "pPr"))))
_CHARACTERS = {_W + "tab": " ", _W + "br": "\n", _W + "cr": "\n", _W + "noBreakHyphen": "-"}
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
_HEADING_STYLE = regex(r"heading (\d)|title")
_BODY_LEVEL = "9"


def read_docx(data: bytes, path: Path) -> Iterator[ParsedDocument]:
    """Read a document. It has no pages, which exist only once Word has laid it out."""
    document = docx.Document(opened(data))
    styles = {style.get(_W + "styleId"): style for style in document.styles.element}
    transcript = Transcript()
    _write(document.element.body, styles, transcript)
    for link in document.part.rels.values():
        if link.reltype in _NOTES:
            transcript.outline.close()
            _write(parse_xml(link.target_part.blob), styles, transcript)
    yield transcript.document(path)


def _write(container: Element, styles: dict[str, Element], transcript: Transcript) -> None:
    for block in _outermost(container, _PARAGRAPH, _TABLE):
        if block.tag == _TABLE:
            _write_table(block, styles, transcript)
            continue
        text, chain = _text(block), _style_chain(block, styles)
        level = _level(chain)
        if level is not None:
            transcript.heading(level, text)
        elif not any(name.startswith("toc ") for name in map(_style_name, chain)):
            for line in text.split("\n"):
                transcript.prose(one_line(line))
        for box in _outermost(block, _BOX):
            _write(box, styles, transcript)


def _write_table(table: Element, styles: dict[str, Element], transcript: Transcript) -> None:
    rows = list(_outermost(table, _ROW))
    if all(len(list(_outermost(row, _CELL))) < 2 for row in rows):  # a frame around paragraphs
        for row in rows:
            _write(row, styles, transcript)
        return
    is_marked = rows[0].find(f"{_W}trPr/{_W}tblHeader") is not None or all(
        run.find(f"{_W}rPr/{_W}b") is not None for run in rows[0].iter(_W + "r")
    )
    for text in table_text(_grid(rows), is_marked=is_marked):
        transcript.row(text)


def _grid(rows: Iterable[Element]) -> list[list[str]]:
    """Return the cells' texts by column. A merged cell is repeated in the rows that it spans."""
    grid: list[list[str]] = [[]]
    for row in rows:
        texts = [""] * int(_value(row, "trPr", "gridBefore") or 0)
        for cell in _outermost(row, _CELL):
            text = one_line(" ".join(map(_text, _outermost(cell, _PARAGRAPH))))
            merge = cell.find(f"{_W}tcPr/{_W}vMerge")
            if merge is not None and merge.get(_W + "val") != "restart":
                text = "".join(grid[-1][len(texts) : len(texts) + 1])
            # A header stands over each of its columns.
            spanned = [text if len(grid) == 1 else ""]
            texts += [text, *spanned * (int(_value(cell, "tcPr", "gridSpan") or 1) - 1)]
        grid.append(texts)
    return grid[1:]


def _outermost(element: Element, *tags: str) -> Iterator[Element]:
    """Yield the descendants with these tags, through whatever wraps them, but not those inside."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNREAD:
            yield from _outermost(child, *tags)


def _text(paragraph: Element) -> str:
    pieces = _outermost(paragraph, _W + "t", _MATH_TEXT, _BOX, *_CHARACTERS)
    return "".join(_CHARACTERS.get(p.tag) or p.text or "" for p in pieces if p.tag != _BOX)


def _style_chain(paragraph: Element, styles: dict[str, Element]) -> list[Element]:
    """Return the paragraph, its style, and the styles that this is based on."""
    chain, name = [paragraph], _value(paragraph, "pPr", "pStyle")
    while name and name in styles and styles[name] not in chain:
        chain.append(styles[name])
        name = _value(styles[name], "basedOn")
    return chain


def _level(chain: list[Element]) -> int | None:
    for each in chain:
        if match := _HEADING_STYLE.fullmatch(_style_name(each)):
            return int(match[1] or 0)
        if level := _value(each, "pPr", "outlineLvl"):
            return None if level == _BODY_LEVEL else int(level) + 1
    return None


def _style_name(style: Element) -> str:
    """Return a style's name, which is English for the built-in ones in every language."""
    return _value(style, "name").lower()


def _value(element: Element, *path: str) -> str:
    found = element.find("/".join(_W + tag for tag in path))
    return "" if found is None else str(found.get(_W + "val", ""))
