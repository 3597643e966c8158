"""Names a result's columns after the query that the user wrote, not after its translation."""

from clew.store.cypher.brackets import CLAUSES, Part, is_projection, keywords, parse, spell, split
from clew.store.cypher.values import SUFFIX

_AFTER_ITEMS = (*CLAUSES, "ORDER", "SKIP", "OFFSET", "LIMIT", "UNION", "WHERE")


def column_names(query: list[Part], translated: list[str]) -> list[str]:
    """Return Neo4j's names for the columns that an engine calls `translated`."""
    written = _written(query)
    starred = translated[: len(translated) - len(written)]
    return [name.removesuffix(SUFFIX) for name in starred] + written


def column_order(query: list[Part], names: list[str]) -> list[int]:
    """Return the columns' positions, with those that `*` stands for in alphabetical order."""
    starred = len(names) - len(_written(query))
    return [*sorted(range(starred), key=names.__getitem__), *range(starred, len(names))]


def items_of(parts: list[Part], clause: int) -> slice:
    """Return where the items of the `WITH` or `RETURN` at a position stand."""
    words = [*keywords(parts), ""]
    start = clause + 1 + (words[clause + 1] == "DISTINCT")
    ends = (at for at in range(start + 1, len(parts)) if words[at] in _AFTER_ITEMS)
    return slice(start, next(ends, len(parts)))


def with_aliases(query: list[Part]) -> list[Part]:
    """Give each column a name of its own, since kglite calls any two conditions the same."""
    words = keywords(query)
    if words.count("RETURN") != 1:
        return query
    place = items_of(query, words.index("RETURN"))
    items = (
        spell(item) + f" AS _column{number}" * (len(item) > 1 and "AS" not in keywords(item))
        for number, item in enumerate(split(query[place]))
    )
    return [*query[: place.start], *parse(",".join(items)), *query[place.stop :]]


def _written(query: list[Part]) -> list[str]:
    words = keywords(query)
    items = split(query[items_of(query, words.index("RETURN"))]) if "RETURN" in words else []
    return [_name(item) for item in items if item[0].token.text != "*"]


def _name(item: list[Part]) -> str:
    first, last = item[0].token, item[-1].token
    if last.is_name and (len(item) == 1 or item[-2].token.keyword == "AS"):
        return last.name
    if len(item) == 2 and first.is_name and is_projection(item, 1):
        return first.name
    return spell(item).removeprefix(first.space)
