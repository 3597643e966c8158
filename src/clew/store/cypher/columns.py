"""Names a result's columns after the query that the user wrote, not after its translation."""

from clew.store.cypher.brackets import Part, flatten, keywords, split
from clew.store.cypher.values import SUFFIX

_AFTER_COLUMNS = ("ORDER", "SKIP", "OFFSET", "LIMIT", "UNION")


def column_names(query: list[Part], translated: list[str]) -> list[str]:
    """Return Neo4j's names for the columns that kglite calls `translated`."""
    words = keywords(query)
    written = []
    if "RETURN" in words:
        start = words.index("RETURN") + 1
        start += words[start] == "DISTINCT"
        end = next((i for i in range(start + 1, len(query)) if words[i] in _AFTER_COLUMNS), None)
        written = [_name(item) for item in split(query[start:end]) if item[0].token.text != "*"]
    starred = translated[: len(translated) - len(written)]
    return [name.removesuffix(SUFFIX) for name in starred] + written


def _name(item: list[Part]) -> str:
    last = item[-1].token
    if last.is_name and (len(item) == 1 or item[-2].token.keyword == "AS"):
        return last.name
    text = "".join(token.space + token.text for token in flatten(item))
    return text.removeprefix(item[0].token.space)
