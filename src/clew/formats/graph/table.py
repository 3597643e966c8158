"""CSV and TSV: the rows under a header, each with its line."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

from clew.formats.graph.cells import MISSING, exact_number
from clew.formats.graph.columns import Layout, property_name
from clew.formats.graph.header import Header, find_header
from clew.formats.graph.statements import Statements

Row = Sequence[str]

_DECIMAL_COMMA = re.compile(r"-?[\d.]+,\d+")


@dataclass(frozen=True)
class Table:
    """Rows of trimmed cells. Each ends in one extra, empty cell, which any absent role reads."""

    header: Header
    roles: dict[str, int]
    rows: list[Row]
    lines: list[int]

    @cached_property
    def has_decimal_commas(self) -> bool:
        """Tell whether the table comes from a spreadsheet that writes a half as 0,5."""
        cells = (cell for row in self.rows for cell in row)
        return self.header.delimiter == ";" and any(map(_DECIMAL_COMMA.fullmatch, cells))

    def heading(self, role: str) -> str:
        """Return the header of a role's column, or "" if it has none."""
        return self.header.names[self.roles[role]] if role in self.roles else ""

    def cells(self, *roles: str) -> Callable[[Row], tuple[str, ...]]:
        """Return a function that picks the cells of two or more roles from a row."""
        return itemgetter(*(self.roles.get(role, -1) for role in roles))

    def values(self, role: str) -> set[str]:
        """Return a role's distinct cells, without the empty one."""
        return self._values(self.roles.get(role, -1)) - {""}

    def properties(self) -> Callable[[Row], dict[str, Any]]:
        """Return a function that gives a row's cells that have a header but no role."""
        columns: dict[str, tuple[int, Mapping[str, Any]]] = {}
        for at, header in enumerate(self.header.names):
            if header and at not in self.roles.values():
                name = property_name(header)
                columns[f"{name} ({at + 1})" if name in columns else name] = at, self._typed(at)
        return lambda row: {
            name: typed[row[at]] for name, (at, typed) in columns.items() if row[at] in typed
        }

    def _typed(self, at: int) -> Mapping[str, Any]:
        """Map a column's cells to their values, which are numbers only if all of them are."""
        cells = self._values(at) - {""}
        numbers = {}
        for cell in cells - MISSING:
            numbers[cell] = exact_number(cell, self.has_decimal_commas)
            if numbers[cell] is None:
                break
        return numbers if numbers and None not in numbers.values() else {c: c for c in cells}

    def _values(self, at: int) -> set[str]:
        return set(map(itemgetter(at), self.rows))


def read_table(
    text: str, layout: Layout, columns: Mapping[str, str], statements: Statements
) -> Table:
    """Read the rows that have a cell for each column, and report the others to `statements`."""
    header = find_header(text, layout, columns)
    table = Table(header, layout.assign(header.names, columns), [], [])
    width = len(header.names)
    for line, cells in _records(text, header):
        if cells is None:
            statements.reject(line, 'a quoted cell does not end; close it, or write a " as ""')
        elif not any(cells) or cells[0][:2] in ("#", "# ") or cells == header.names:
            continue
        elif len(cells) == width or (len(cells) > width and not any(cells[width:])):
            table.rows.append((*cells, ""))
            table.lines.append(line)
        elif not cells[0].startswith("#"):
            remedy = "add the empty ones" if len(cells) < width else "quote cells with a separator"
            statements.reject(line, f"the header has {width} cells, the row {len(cells)}; {remedy}")
    return table


def _records(text: str, header: Header) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each record with its first line. A stray quote mark costs its own line at most."""
    lines = text.split("\n")
    done = header.end
    while done < len(lines):
        start = done
        rest = (f"{lines[index]}\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if start + reader.line_num > done + 1 and len(cells) < len(header.names):
                    raise csv.Error  # two stray marks have swallowed the rows between them
                yield done + 1, list(map(str.strip, cells))
                done = start + reader.line_num
        except csv.Error:
            yield done + 1, _split_leniently(lines[done], header.delimiter)
            done += 1


def _split_leniently(line: str, delimiter: str) -> list[str] | None:
    # Databases write TSV with no quoting at all, so there a quote mark is just a character.
    if delimiter == "\t" or '"' not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return None
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]
