"""Numbers, days and lists, as tables write them. A bad cell raises `ValueError` with the remedy."""

import math
import re
from functools import lru_cache

from clew.text.dates import parse_day
from clew.text.words import normalise

MISSING = frozenset(("", "-", "NA", "N/A", "n/a", "na", "#N/A", "NULL", "null", "None", "\\N"))

# At most 15 digits before the point, which any JSON reader keeps exactly.
_EXACT = re.compile(r"-?(?:0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d\d?)?", re.ASCII)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_REFERENCES = re.compile(r"(?:(?:PMID|pubmed):? ?)?(\d+)(?:\.0)?(?![^|,;\s])|([^|,;\s]+)", re.I)


def exact_number(cell: str, decimal_comma: bool) -> int | float | None:
    """Return the cell's number, unless that would lose something, as of the postcode 01234."""
    match = _EXACT.fullmatch(cell.replace(",", ".") if decimal_comma else cell)
    if not match:
        return None
    return float(match[0]) if match[1] or match[2] else int(match[0])


def read_score(cell: str, decimal_comma: bool) -> float | None:
    """Return a finite number, or None for an empty cell."""
    if cell in MISSING:
        return None
    if not decimal_comma and _THOUSANDS.fullmatch(cell):
        raise ValueError(f"the comma in the score {cell!r} has two meanings; use a point, or none")
    written = normalise(cell).replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(written) or not math.isfinite(score := float(written)):
        raise ValueError(f"the score {cell!r} is not a finite number; write one such as 0.8")
    return score


def read_count(cell: str) -> int:
    """Return a number of papers."""
    if cell in MISSING:
        return 0
    count = exact_number(cell.removesuffix(".0"), decimal_comma=False)
    if not isinstance(count, int) or count < 0:
        raise ValueError(f"{cell!r} is not a number of papers; write a whole number")
    return count


@lru_cache(maxsize=4096)
def read_day(cell: str) -> str | None:
    """Return YYYY-MM-DD, or None for an empty cell."""
    return None if cell in MISSING else parse_day(cell)


def read_references(cell: str) -> tuple[tuple[str, ...], list[str]]:
    """Return the distinct PMIDs in order, and whatever else the cell cites, such as DOIs."""
    if cell.isdecimal():
        return (cell,), []
    found = dict.fromkeys(_REFERENCES.findall(cell))
    pmids = tuple(pmid for pmid, _ in found if pmid)
    return pmids, [other for _, other in found if other not in MISSING]


def read_list(cell: str, separators: str) -> tuple[str, ...]:
    """Return the distinct items between any of the separators."""
    items = (item.strip() for item in re.split(f"[{separators}]", cell))
    return tuple(item for item in dict.fromkeys(items) if item not in ("", "-"))
