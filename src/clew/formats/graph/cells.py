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
# By whether decimals have commas: the other mark may then group thousands.
_MAYBE_THOUSANDS = {
    False: re.compile(r"[-+]?[1-9]\d{0,2},\d{3}"),
    True: re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}"),
}
_GROUPED = re.compile(r"\d\d?(?:[,. ]\d{3}){1,2}")
_REFERENCES = re.compile(r"(?:(?:PMID|pubmed):? ?)?(\d+)(?:\.0)?(?![^|,;\s])|([^|,;\s]+)", re.I)


def exact_number(cell: str, decimal_comma: bool) -> int | float | None:
    """Return the cell's number, unless that would lose something, as of the postcode 01234."""
    match = _EXACT.fullmatch(cell.replace(",", ".") if decimal_comma else cell)
    if not match or _MAYBE_THOUSANDS[decimal_comma].fullmatch(cell):
        return None
    return float(match[0]) if match[1] or match[2] else int(match[0])


def read_score(cell: str, decimal_comma: bool) -> float | None:
    """Return a finite number, or None for an empty cell."""
    if cell in MISSING:
        return None
    if _MAYBE_THOUSANDS[decimal_comma].fullmatch(cell):
        raise ValueError(f"the score {cell!r} may be in thousands; drop the mark, or add a digit")
    written = normalise(cell).replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(written) or not math.isfinite(score := float(written)):
        raise ValueError(f"the score {cell!r} is not a finite number; write one such as 0.8")
    return score


def read_count(cell: str) -> int:
    """Return a number of papers."""
    if cell in MISSING:
        return 0
    count = exact_number(_ungrouped(cell).removesuffix(".0"), decimal_comma=False)
    if not isinstance(count, int) or count < 0:
        raise ValueError(f"{cell!r} is not a number of papers; write a whole number")
    return count


@lru_cache(maxsize=4096)
def read_day(cell: str) -> str | None:
    """Return YYYY-MM-DD, or None for an empty cell."""
    return None if cell in MISSING else parse_day(cell)


def read_references(cell: str) -> tuple[tuple[str, ...], list[str]]:
    """Return the distinct PMIDs in order, and whatever else the cell cites, such as DOIs."""
    if cell.isascii() and cell.isdecimal():
        return (cell,), []
    found = dict.fromkeys(_REFERENCES.findall(_ungrouped(cell)))
    pmids = tuple(pmid for pmid, _ in found if pmid)
    return pmids, [other for _, other in found if other not in MISSING]


def read_list(cell: str, separators: str) -> tuple[str, ...]:
    """Return the distinct items between any of the separators."""
    items = (item.strip() for item in re.split(f"[{separators}]", cell))
    return tuple(item for item in dict.fromkeys(items) if item not in ("", "-"))


def _ungrouped(cell: str) -> str:
    """Undo a spreadsheet's 21,900,206, which would otherwise be three numbers."""
    text = normalise(cell)
    return re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text
