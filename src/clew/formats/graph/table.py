"""CSV and TSV: the rows under a header, each with its line."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isclose
from operator import itemgetter
from typing import Any

from clew.formats.delimited import UNCLOSED, records
from clew.formats.graph.cells import MISSING, exact_number, whole_days
from clew.formats.graph.columns import Layout, property_name
from clew.formats.graph.header import Header, find_header
from clew.formats.graph.statements import Statements
from clew.formats.rows import is_figure
from clew.text.patterns import regex
from clew.text.words import normalise

Row = Sequence[str]

_TOTAL = regex(r"(?:(?:grand )?totals?|sum|合計|総計|計):?", re.I)
_DECIMAL_COMMA = regex(r"-?[\d.]+,\d+")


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
        """Map a column's cells to their values: numbers or days, only if all of them are."""
        cells = self._values(at) - {""}
        numbers = {}
        for cell in cells - MISSING:
            numbers[cell] = exact_number(cell, self.has_decimal_commas)
            if numbers[cell] is None:
                break
        if numbers and None not in numbers.values():
            return numbers
        return whole_days(cells - MISSING) or {cell: cell for cell in cells}

    def _values(self, at: int) -> set[str]:
        return set(map(itemgetter(at), self.rows))


def read_table(
    text: str, layout: Layout, columns: Mapping[str, str], statements: Statements
) -> Table:
    """Read the rows that have a cell for each column, and report the others to `statements`."""
    header = find_header(text, layout, columns)
    table = Table(header, layout.assign(header.names, columns), [], [])
    width = len(header.names)
    for line, cells in records(text.split("\n"), header.delimiter, header.end, width):
        if cells is None:
            statements.reject(line, UNCLOSED)
        elif not any(cells) or cells[0][:2] in ("#", "# ") or cells == header.names:
            continue
        elif len(cells) == width or (len(cells) > width and not any(cells[width:])):
            table.rows.append((*cells, ""))
            table.lines.append(line)
        elif not cells[0].startswith("#"):
            remedy = "add the empty ones" if len(cells) < width else "quote cells with a separator"
            statements.reject(line, f"the header has {width} cells, the row {len(cells)}; {remedy}")
    if len(table.rows) > 1 and _is_total(table.rows[-1], table):
        del table.rows[-1], table.lines[-1]
        statements.leave_out("row of totals")
    return table


def _is_total(last: Row, table: Table) -> bool:
    """Tell a spreadsheet's last row from one about the firm Total, which is like the others."""
    label, *figures = filter(None, last)
    if not _TOTAL.fullmatch(normalise(label)) or not all(map(is_figure, figures)):
        return False
    for *above, cell in zip(*(row[: len(table.header.names)] for row in table.rows), strict=True):
        total, *parts = (exact_number(c, table.has_decimal_commas) for c in (cell, *above))
        if (not cell and all(above)) or (total and isclose(total, sum(filter(None, parts)))):
            return True
    return False
