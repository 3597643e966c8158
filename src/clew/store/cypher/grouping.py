"""Refuses an aggregate beside a value that nothing groups by, as Neo4j does.

kglite would take that value from any one row, and give a single group.
"""

from collections.abc import Iterator
from itertools import pairwise

from clew.errors import QueryError
from clew.store.cypher.brackets import Part, flatten, heads, is_projection, keywords, split
from clew.store.cypher.columns import items_of
from clew.store.cypher.tokens import NOTHING

_AGGREGATES = {"COUNT", "SUM", "AVG", "MIN", "MAX", "COLLECT", "STDEV", "STDEVP"}
_AGGREGATES |= {"PERCENTILECONT", "PERCENTILEDISC"}


def check_grouping(parts: list[Part], clause: int) -> None:
    """Check the `WITH` or `RETURN` at a position."""
    items = split(parts[items_of(parts, clause)])
    keys = {_expression(item) for item in items if not _aggregates(item)}
    for item in items if "*" not in keys else ():
        texts = [token.text for token in flatten(item) if token.text]
        bound = {name for name, after in pairwise(texts) if after.upper() in ("IN", "=")}
        for variable, value in _values(item) if _aggregates(item) else ():
            if not {variable, value} & keys and variable not in bound:
                raise QueryError(
                    f"{value} stands beside an aggregate, but is not grouped by. Aggregate in a "
                    f"clause before: WITH {variable}, count(*) AS n."
                )


def _expression(item: list[Part]) -> str:
    words = keywords(item)
    return "".join(t.text for t in flatten(item[: words.index("AS")] if "AS" in words else item))


def _is_aggregate(parts: list[Part], at: int) -> bool:
    return at > 0 and parts[at].token.text == "(" and parts[at - 1].token.keyword in _AGGREGATES


def _aggregates(parts: list[Part]) -> bool:
    """Tell whether an expression has an aggregate, outside any subquery."""
    return any(
        _is_aggregate(parts, at) or ("RETURN" not in keywords(p.inside) and _aggregates(p.inside))
        for at, p in enumerate(parts)
    )


def _values(parts: list[Part]) -> Iterator[tuple[str, str]]:
    """Yield each property or projection of a variable that is read outside the aggregates."""
    tokens = [*heads(parts), NOTHING, NOTHING]
    for at, part in enumerate(parts):
        name, dot, key, after = (token.text for token in tokens[at : at + 4])
        if part.token.is_name and tokens[at - 1].text != ".":
            if dot == "." and after != "(":
                yield name, f"{name}.{key}"
            elif is_projection(parts, at + 1):
                yield name, name
        if not _is_aggregate(parts, at):
            yield from _values(part.inside)
