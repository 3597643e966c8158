"""Refuses any query that could do more than read the graph, whichever engine is to run it."""

from clew.errors import QueryError
from clew.store.cypher.brackets import CLAUSES
from clew.store.cypher.tokens import NOTHING, Token, dotted_name, tokenize

PROCEDURES = ("db.labels", "db.relationshipTypes", "db.propertyKeys")

_WRITES = ("CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE", "FOREACH", "DROP")
_REFUSED = {
    **dict.fromkeys(_WRITES, "changes the graph"),
    **dict.fromkeys(("SHOW", "TERMINATE"), "administers the database"),
    "USE": "selects another database",
}

# Cypher's own. Other namespaces belong to plugins, whose functions can run queries and fetch URLs.
_NAMESPACES = frozenset(
    ("date", "datetime", "duration", "localdatetime", "localtime", "point", "time", "vector")
)

# No keyword is reserved, so a word is taken for a clause unless a neighbour rules that out.
# `*`, `+`, `>` and `!` do not: they can end a clause, as in `WITH *` or `IS :: LIST<ANY>`.
_NEVER_BEFORE_A_CLAUSE = frozenset(".:,([|&=")
_NEVER_AFTER_A_KEYWORD = frozenset((*".:,)]}=;", NOTHING.text))


def check_read_only(query: str) -> None:
    """Raise `QueryError` unless `query` is one statement that only reads the graph."""
    tokens = tokenize(query)
    while tokens and tokens[-1].text == ";":
        tokens.pop()
    if not tokens:
        raise QueryError("The query is empty. Try: MATCH (n) RETURN n LIMIT 5")
    if any(token.text == ";" for token in tokens):
        raise QueryError("The query has several statements. Run one at a time.")

    tokens = [NOTHING, *tokens, NOTHING]
    for position, token in enumerate(tokens):
        if token.kind == "word" and _may_open_clause(tokens, position):
            _check_clause(tokens, position)
        if token.is_name and tokens[position - 1].text != ".":
            _check_function(tokens, position)
    # Schema and administration commands are many, but each must open its statement.
    if tokens[1].keyword not in CLAUSES:
        raise QueryError(
            f"Queries are read-only, and cannot start with {tokens[1].text}. "
            f"Start with one of {', '.join(CLAUSES)}."
        )


def _may_open_clause(tokens: list[Token], position: int) -> bool:
    before = tokens[position - 1].text
    if before == "!":  # a negated label, as in `:!Delete`
        before = tokens[position - 2].text
    after = tokens[position + 1].text
    return before not in _NEVER_BEFORE_A_CLAUSE and after not in _NEVER_AFTER_A_KEYWORD


def _check_clause(tokens: list[Token], position: int) -> None:
    keyword, following = tokens[position].keyword, tokens[position + 1]
    if keyword in _REFUSED:
        raise QueryError(
            f"Queries are read-only, and {keyword} {_REFUSED[keyword]}. "
            "Remove it or, if it is a variable, put it in backticks."
        )
    if keyword == "LOAD" and following.keyword == "CSV":
        raise QueryError(
            "LOAD CSV reads files, and a query may only read the graph. "
            "Pass the rows as a parameter, and UNWIND it."
        )
    if keyword == "CALL" and following.text not in ("{", "("):
        procedure, _ = dotted_name(tokens, position + 1)
        if procedure not in PROCEDURES:
            raise QueryError(
                f"The procedure {procedure} is not allowed, as queries are read-only. "
                f"Use MATCH, or call one of {', '.join(PROCEDURES)}."
            )


def _check_function(tokens: list[Token], position: int) -> None:
    name, end = dotted_name(tokens, position)
    namespace, dot, _ = name.partition(".")
    built_in = not dot or namespace.lower() in _NAMESPACES or name in PROCEDURES
    if tokens[end].text == "(" and not built_in:
        raise QueryError(
            f"The function {name} is not allowed, as it could reach outside the graph. "
            "Use Cypher's built-in functions."
        )
