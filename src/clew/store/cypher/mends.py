"""Replaces clauses and patterns that kglite would get wrong, or refuses them.

Each mend takes Neo4j's Cypher and leaves Neo4j's Cypher.
"""

from clew.errors import QueryError
from clew.store.cypher.brackets import Part, flatten, heads, keywords, parse
from clew.store.cypher.tokens import dotted_name

_PROCEDURES = {
    "db.labels": ("label", "MATCH (n) WITH DISTINCT labels(n) AS items"),
    "db.relationshipTypes": (
        "relationshipType",
        "MATCH ()-[r]->() WITH DISTINCT [type(r)] AS items",
    ),
    "db.propertyKeys": (
        "propertyKey",
        "CALL () { MATCH (n) RETURN DISTINCT keys(n) AS items"
        " UNION MATCH ()-[r]->() RETURN DISTINCT keys(r) AS items }",
    ),
}
_CLAUSES = ("MATCH", "OPTIONAL", "WITH", "UNWIND", "CALL", "RETURN")
_LONGEST_PATH = 1_000_000


def mend(parts: list[Part]) -> list[Part]:
    """Return the parts with every mend applied, at any depth."""
    parts = [part._replace(inside=mend(part.inside)) if part.inside else part for part in parts]
    # Backwards, so that a mend moves only parts that have been seen.
    for position, token in reversed(list(enumerate(heads(parts)))):
        if token.keyword == "CALL":
            _inline_procedure(parts, position)
        elif token.keyword in ("SHORTESTPATH", "ALLSHORTESTPATHS"):
            _mend_shortest_path(parts, position)
        elif token.text == "[" and parts[position - 1].token.text == "-":
            _lift_hop_limit(parts[position].inside)
    return parts


def _inline_procedure(parts: list[Part], start: int) -> None:
    """Use a subquery: kglite's procedures omit secondary labels, and list its internal keys."""
    tokens = heads(parts)
    name, end = dotted_name(tokens, start + 1)
    if name not in _PROCEDURES:
        return
    column, clauses = _PROCEDURES[name]
    alias = column
    end += tokens[end].text == "(" and not parts[end].inside
    if tokens[end].keyword == "YIELD":
        if tokens[end + 1].name not in (column, "*"):
            raise QueryError(f"{name} has one column. Write: YIELD {column}")
        end += 2
        if tokens[end].keyword == "AS" and tokens[end + 1].is_name:
            alias, end = tokens[end + 1].text, end + 2
    if "RETURN" not in keywords(parts[end:]):
        parts += parse(f" RETURN {alias}")
    parts[start:end] = parse(
        f" CALL () {{ {clauses} UNWIND items AS item"
        f" RETURN DISTINCT item AS {alias} ORDER BY {alias} }} WITH *"
    )


def _lift_hop_limit(relationship: list[Part]) -> None:
    """Give `*` and `*2..` an upper bound, without which kglite stops after ten hops."""
    texts = [token.text for token in heads(relationship)]
    end = texts.index("{") if "{" in texts else len(relationship)
    if "*" in texts and texts[end - 1] in ("*", ".."):
        relationship[end:end] = parse(f"{'..' if texts[end - 1] == '*' else ''}{_LONGEST_PATH}")


def _mend_shortest_path(parts: list[Part], position: int) -> None:
    tokens, words = heads(parts), keywords(parts)
    if position < 3 or tokens[position - 1].text != "=" or tokens[position + 1].text != "(":
        return
    end = next((i for i in range(position, len(parts)) if words[i] in _CLAUSES), len(parts))
    conditions = parts[position + 2 : end]
    relationship = next((p.inside for p in parts[position + 1].inside if p.token.text == "["), [])

    # Neo4j finds the shortest path that meets the conditions. kglite would ignore those in the
    # pattern, and test those in WHERE only on a path that it has chosen already.
    path = tokens[position - 2].name
    if any(part.token.text == "{" for part in relationship) or any(
        token.is_name and token.name == path for token in flatten(conditions)
    ):
        raise QueryError(
            "shortestPath takes conditions only on its ends, its types and its bounds. "
            f"To filter the paths that it finds, write: WITH * WHERE ... Or match {path} = "
            "(a)-[*..4]-(b), and ORDER BY its length."
        )

    # kglite would bind this variable to null. Without it, any use is at least an error.
    if heads(relationship)[0].is_name:
        del relationship[0]

    # kglite takes shortestPath only as the first pattern of a MATCH.
    clause = max((i for i in range(position) if words[i] == "MATCH"), default=0)
    if tokens[position - 3].text == "," and words[clause - 1] != "OPTIONAL":
        parts[position - 3 : position - 2] = parse(" MATCH")
        parts[position - 2] = Part(tokens[position - 2]._replace(space=" "), [])
