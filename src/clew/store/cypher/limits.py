"""The limits on a query's time and result, whichever engine runs it."""

from collections.abc import Iterable
from typing import Any

import msgspec

from clew.errors import QueryError

MOST_BYTES = 16 * 2**20
ADVICE = "Narrow it with labels, a starting node, a bound on the length of paths, or LIMIT."


def out_of_time(seconds: float) -> QueryError:
    """Return the error for a query that was stopped."""
    return QueryError(f"The query reached its time limit of {seconds:g} s. {ADVICE}")


def fitting(rows: Iterable[list[Any]]) -> list[list[Any]]:
    """Return as many of the rows as `MOST_BYTES` of JSON hold."""
    kept: list[list[Any]] = []
    size = 0
    for row in rows:
        size += len(msgspec.json.encode(row))
        if size > MOST_BYTES:
            if kept:
                break
            raise QueryError(
                f"The first row is larger than {MOST_BYTES >> 20} MB. "
                "Return fewer properties, or rows in place of one list."
            )
        kept.append(row)
    return kept
