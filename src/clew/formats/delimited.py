"""The records of CSV and TSV, each with its line."""

import csv
from collections.abc import Iterator, Sequence

from clew.limits import FILE_BYTES

DELIMITERS = ",;|\t"
LONGEST_PREAMBLE = 100  # lines above a header; BioGRID's and CTD's run to some thirty
UNCLOSED = 'a quoted cell does not end; close it, or write a " as ""'


def records(
    lines: Sequence[str], delimiter: str, done: int = 0, width: int = 0
) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each record after `done` lines, or None for one that is `UNCLOSED`.

    A stray quote mark costs its own line at most, if the `width` of a whole row is given.
    """
    csv.field_size_limit(max(csv.field_size_limit(), FILE_BYTES))  # a cell may hold a document
    while done < len(lines):
        start = done
        rest = (f"{lines[index]}\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if start + reader.line_num > done + 1 and len(cells) < width:
                    raise csv.Error  # two stray marks have swallowed the rows between them
                yield done + 1, list(map(str.strip, cells))
                done = start + reader.line_num
        except csv.Error:
            yield done + 1, _split_leniently(lines[done], delimiter)
            done += 1


def _split_leniently(line: str, delimiter: str) -> list[str] | None:
    # Databases write TSV with no quoting at all, so there a quote mark is just a character.
    if delimiter == "\t" or '"' not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    if line.count('"') % 2:
        return None
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]
