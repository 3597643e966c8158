"""Nests tokens by their brackets, which is all the parsing that translation needs."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from clew.errors import QueryError
from clew.store.cypher.tokens import NOTHING, Token, tokenize

CLOSING = {"(": ")", "[": "]", "{": "}"}
CLAUSES = ("MATCH", "OPTIONAL", "WITH", "UNWIND", "CALL", "RETURN")


class Part(NamedTuple):
    """A token. If it opens a bracket, `inside` and `closing` are the rest of the bracket."""

    token: Token
    inside: "list[Part]"
    closing: Token = NOTHING


def parse(query: str) -> list[Part]:
    """Return the outermost parts of one statement."""
    levels: list[list[Part]] = [[]]
    for token in tokenize(query):
        if token.text in CLOSING.values():
            inside = levels.pop()
            if not levels or CLOSING[levels[-1][-1].token.text] != token.text:
                raise QueryError(f"Syntax error: a {token.text!r} has no partner. Add one.")
            levels[-1][-1] = Part(levels[-1][-1].token, inside, token)
        elif token.text != ";":
            levels[-1].append(Part(token, []))
            if token.text in CLOSING:
                levels.append([])
    if len(levels) > 1:
        raise QueryError(f"Syntax error: a {levels[-2][-1].token.text!r} has no partner. Add one.")
    return levels[0]


def flatten(parts: list[Part]) -> Iterator[Token]:
    """Yield every token, at any depth."""
    for part in parts:
        yield part.token
        yield from flatten(part.inside)
        yield part.closing


def spell(parts: list[Part]) -> str:
    """Return the parts as they were written."""
    return "".join(token.space + token.text for token in flatten(parts))


def heads(parts: list[Part]) -> list[Token]:
    """Return each part's first token, then `NOTHING`, which is thus at position -1 as well."""
    return [*(part.token for part in parts), NOTHING]


def keywords(parts: list[Part]) -> list[str]:
    """Return each part's keyword, or "" where a word cannot be a clause's, as in `n.limit`."""
    return [
        "" if before.text.upper() in (".", ":", ",", "AS", "STARTS", "ENDS") else token.keyword
        for before, token in pairwise([NOTHING, *heads(parts)])
    ]


def split(parts: list[Part]) -> list[list[Part]]:
    """Split at commas."""
    items: list[list[Part]] = [[]]
    for part in parts:
        if part.token.text == ",":
            items.append([])
        else:
            items[-1].append(part)
    return items


def is_map(inside: list[Part]) -> bool:
    """Tell the inside of a map or a map projection from that of a subquery."""
    first, second, *_ = *heads(inside), NOTHING
    return first.text == "." or (first.is_name and second.text in (":", ",", NOTHING.text))


def is_projection(parts: list[Part], at: int) -> bool:
    """Tell whether the braces at a position project the variable before them: `n {.name}`."""
    if not 0 < at < len(parts) or parts[at].token.text != "{":
        return False
    has_selector = any(heads(entry)[0].text == "." for entry in split(parts[at].inside))
    return parts[at - 1].token.is_name and has_selector
