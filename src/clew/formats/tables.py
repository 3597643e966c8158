"""CSV, TSV and sheets as documents, in which a row keeps its headers and its line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from clew.formats.delimited import DELIMITERS, LONGEST_PREAMBLE, UNCLOSED, records
from clew.formats.outline import LONGEST_HEADING
from clew.formats.parsed import ParsedDocument, Problem
from clew.formats.rows import Row, holds_data, is_carried, row_text
from clew.formats.transcript import Transcript, one_line
from clew.text.patterns import regex
from clew.text.words import fold

Numbered = tuple[int, Row]

_IDS = ("_id", "id")
_TITLES = ("title", "name", "タイトル", "件名", "名前", "氏名", "名称")
# In a longer table, rows share chunks: a vector for each would take too long.
_MOST_NAMED_ROWS = 5000
_LAST_NAMING_COLUMN = 20
_NAME = regex(r"(?=[^\W\d_]).{2,80}")
_SEPARATOR_HINT = regex(r'\A"?sep=."?$', re.M)  # for Excel


def read_delimited(text: str, path: Path) -> Iterator[ParsedDocument | Problem]:
    """Read CSV or TSV, whichever delimiter it really has."""
    lines = _SEPARATOR_HINT.sub("", text).split("\n")
    delimiter = max(DELIMITERS, key=lambda each: _regularity(lines[:LONGEST_PREAMBLE], each))
    rows = []
    for line, cells in records(lines, delimiter, width=2):
        if cells is None:
            yield Problem(f"line {line}: {UNCLOSED}")
        else:
            rows.append((line, cells))
    yield from read_rows(rows, path)


def read_rows(rows: Iterable[Numbered], path: Path, sheet: str = "") -> Iterator[ParsedDocument]:
    """Read a table as one document or, if its rows are records, as one for each."""
    filled = [(line, list(map(one_line, row))) for line, row in rows if any(map(str.strip, row))]
    preamble, header, body = _parts(filled)
    body = [(line, row) for line, row in body if row != header]  # repeated for each printed page
    title = f"{path.stem}: {sheet}" if sheet else path.stem
    ids = _record_ids(header, body)
    transcript = Transcript()
    for line, row in preamble:
        if not (ids and row is header):
            transcript.prose(row_text((), row), line)
    subjects = None if ids else _naming_column(header, body)
    for line, row in body:
        if line not in ids:
            if subjects is not None:
                name = _cell(row, subjects)
                transcript.outline.divide(subject=name if _NAME.fullmatch(name) else "")
            transcript.row(row_text(header, row), line)
    if not (ids and transcript.is_empty):
        yield replace(transcript.document(path, title), record=sheet or None)
    columns = _column(header, _TITLES), _column(header, ("date",))
    for line, row in body:
        if line in ids:
            name = f"{sheet}!{ids[line]}" if sheet else ids[line]
            record = _record(row_text(header, row), *(_cell(row, at) for at in columns), path=path)
            yield replace(record, context=title, record=name, line=line)


def _regularity(lines: Sequence[str], delimiter: str) -> tuple[int, int]:
    """Count the rows that a delimiter cuts to one width, and then that width."""
    widths = Counter(len(cells) for _, cells in records(lines, delimiter) if cells and cells[1:])
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _parts(rows: Sequence[Numbered]) -> tuple[Sequence[Numbered], Row, Sequence[Numbered]]:
    """Return what stands above the header, the header if there is one, and the rows below it."""
    if len(rows) < 2:
        return rows, (), ()
    widths = sorted(_width(row) for _, row in rows[:LONGEST_PREAMBLE])
    usual = widths[len(widths) * 3 // 4]
    at = next(at for at, (_, row) in enumerate(rows) if _could_be_header(row, usual))
    header = rows[at][1]
    if holds_data(header) or at == len(rows) - 1:
        return rows[:at], (), rows[at:]
    body = rows[at + 1 :]
    return rows[: at + (not is_carried(header, [row for _, row in body]))], header, body


def _width(row: Row) -> int:
    """Count the filled cells, and the corner above a column of row names, which is often empty."""
    return sum(map(bool, row[1:])) + bool(row[0] or row[2:])


def _could_be_header(row: Row, usual_width: int) -> bool:
    """Tell a header from a title, and from details such as "Exported:, 2024-03-01"."""
    if _width(row) > usual_width * 2 / 3:
        return True
    # The rows below may have unquoted commas.
    is_whole = len(row) > 1 and all(row) and len(row) * 2 > usual_width
    return is_whole and not row[0].endswith((":", "：")) and not re.search(r"\d{4}", row[-1])


def _record_ids(header: Row, rows: Sequence[Numbered]) -> dict[int, str]:
    """Return the rows' ids by line, if they are distinct and the rows have a title or a text."""
    at = _column(header, _IDS)
    if at is None or _column(header, (*_TITLES, "text")) is None:
        return {}
    ids = {line: name for line, row in rows if (name := _cell(row, at))}
    return ids if len(set(ids.values())) == len(ids) else {}


def _record(text: str, title: str, date: str, *, path: Path) -> ParsedDocument:
    transcript = Transcript()
    transcript.row(text)
    return replace(transcript.document(path), title=title[:LONGEST_HEADING], date=date or None)


def _naming_column(header: Row, rows: Sequence[Numbered]) -> int | None:
    """Find the column that says what each row is about: one of short and mostly distinct words."""
    if len(rows) > _MOST_NAMED_ROWS or len(header) < 2:
        return None
    for at in (_column(header, _TITLES), *range(_LAST_NAMING_COLUMN)):
        names = set(filter(_NAME.fullmatch, (_cell(row, at) for _, row in rows)))
        if len(names) > len(rows) / 2:
            return at
    return None


def _column(header: Row, names: Sequence[str]) -> int | None:
    keys = [fold(name) for name in header]
    return next((keys.index(name) for name in names if name in keys), None)


def _cell(row: Row, at: int | None) -> str:
    return row[at] if at is not None and at < len(row) else ""
