"""A table's row as one sentence, in which each cell keeps its header."""

from collections.abc import Sequence
from itertools import zip_longest

from clew.text.patterns import regex

Row = Sequence[str]

SEPARATOR = " | "
_LONGEST_HEADER = 200  # a survey's are whole questions
_ROW = regex(r"[^|\n]+ \| \s*[^|\n]+: ")
_NUMBER = regex(r"[-+−(]?[$€£¥]?\d[\d,.\s]*[%)]?")
_YEAR = regex(r"(?:19|20)\d\d")


def labelled(header: Row, cells: Row) -> list[str]:
    """Return each cell as "Owner: Mika". An empty one stays empty."""
    pairs = zip_longest(header[: len(cells)], cells, fillvalue="")
    return [
        f"{name[:_LONGEST_HEADER]}: {cell}" if cell and name not in ("", cell) else cell
        for name, cell in pairs
    ]


def row_text(header: Row, cells: Row) -> str:
    """Return a row as "Name: Kiln | Owner: Mika"."""
    return SEPARATOR.join(filter(None, labelled(header, cells)))


def is_row(sentence: str) -> bool:
    """Tell whether a sentence is a row with its headers."""
    return _ROW.match(sentence) is not None


def table_text(rows: Sequence[Row], *, is_marked: bool) -> list[str]:
    """Return the rows of a table in a document. `is_marked`: the first is set as a header."""
    header = rows[0] if rows and is_header(rows, is_marked=is_marked) else ()
    body = rows[bool(header) :]
    texts = [row_text(header, row) for row in body]
    return texts if is_carried(header, body) else [row_text((), header), *texts]


def is_carried(header: Row, rows: Sequence[Row]) -> bool:
    """Tell whether the rows repeat all of the header, so that it need not stand by itself."""
    unused = {at for at, name in enumerate(header) if name}
    for row in rows:
        unused.difference_update(at for at, cell in enumerate(row) if cell)
        if not unused:
            break
    return not unused and all(len(name) <= _LONGEST_HEADER for name in header)


def is_header(rows: Sequence[Row], *, is_marked: bool) -> bool:
    """Tell whether the first row names the columns. Two columns are as often keys and values."""
    first, filled = rows[0], set(rows[0]) - {""}
    if len(rows) < 2 or len(filled) < min(2, len(rows[1])):
        return False
    if is_marked or holds_data(first):
        return is_marked
    return len(first) > 2 or all(row and is_figure(row[-1]) for row in rows[1:])


def is_figure(cell: str) -> bool:
    """Tell whether a cell is a number, an amount or a percentage."""
    return _NUMBER.fullmatch(cell) is not None


def holds_data(row: Row) -> bool:
    """Tell whether a row has what no header would: a number that is not a year."""
    return any(is_figure(cell) and not _YEAR.fullmatch(cell) for cell in row)
