"""Splits Cypher into tokens, as Neo4j does."""

import re
from typing import NamedTuple

from clew.errors import QueryError
from clew.text.patterns import regex

_NAME = r"(?:\w|[^\x00-\x7f\s])+"  # wider than an identifier, which is checked afterwards
_QUOTED = r"`(?:[^`]|``)*+`"
_TOKEN = regex(
    rf"""
      (?P<space> \s+ | //[^\r\n]* | /\*.*?\*/ )
    | (?P<string> '(?:[^'\\]|\\.)*+' | "(?:[^"\\]|\\.)*+" )
    | (?P<quoted> {_QUOTED} )
    | (?P<parameter> \$(?:{_NAME}|{_QUOTED}) )
    | (?P<number>
        (?> 0x[0-9a-f]+ | 0o[0-7]+ | (?:[0-9][0-9_]*(?:\.[0-9]+)? | \.[0-9]+) (?:e[+-]?[0-9]+)? )
        (?! \w | \.(?!\.) ) )
    | (?P<word> {_NAME} )
    | (?P<symbol> \.\. | (?!/\*) [-+*/%^=<>~!&|.,:;$()\[\]{{}}] )
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_UNCLOSED = {"'": "string", '"': "string", "`": "name", "/": "comment"}

_ESCAPE = regex(r"\\\\|\\u+([0-9a-fA-F]{4})")
# Engines differ on whether these can end a string, a name or a comment, and so could hide a clause.
_ESCAPED_DELIMITER = regex(r"\\u+00(?:0a|0d|22|27|2a|2f|5c|60)", re.IGNORECASE)


class Token(NamedTuple):
    """`kind` names a group of `_TOKEN`. `space` is the white space and comments before `text`."""

    kind: str
    text: str
    space: str = ""

    @property
    def keyword(self) -> str:
        """The text in capitals, if it could be a keyword."""
        return self.text.upper() if self.kind == "word" else ""

    @property
    def is_name(self) -> bool:
        """Whether this could name a variable, label, property or function."""
        return self.kind in ("word", "quoted")

    @property
    def name(self) -> str:
        """The text without backticks or a parameter's dollar sign."""
        text = self.text.removeprefix("$")
        return text[1:-1].replace("``", "`") if text.startswith("`") else text


NOTHING = Token("nothing", "")
"""Stands before the first token and after the last."""


def tokenize(query: str) -> list[Token]:
    """Return the tokens, with Unicode escapes decoded wherever they stand."""
    query = _decode_escapes(query)
    tokens: list[Token] = []
    position = previous_end = 0
    while position < len(query):
        match = _TOKEN.match(query, position)
        if not match or (match["word"] and not match["word"].isidentifier()):
            raise _unreadable(query, position)
        if match.lastgroup != "space":
            tokens.append(Token(str(match.lastgroup), match[0], query[previous_end:position]))
            previous_end = match.end()
        position = match.end()
    return tokens


def quote(name: str) -> str:
    """Spell any text as a name."""
    return "`" + name.replace("`", "``") + "`"


def dotted_name(tokens: list[Token], start: int) -> tuple[str, int]:
    """Return the name at `start`, such as `db.labels`, and the position after it."""
    end = start + 1
    while end + 1 < len(tokens) and tokens[end].text == "." and tokens[end + 1].is_name:
        end += 2
    return "".join(token.name for token in tokens[start:end]), end


def _decode_escapes(query: str) -> str:
    if escape := _ESCAPED_DELIMITER.search(query):
        raise QueryError(
            f"The escape {escape[0]} could end a string, a name or a comment. "
            "Write the character itself, or pass the text as a parameter."
        )
    decoded = _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], query)
    try:
        return decoded.encode("utf-16", "surrogatepass").decode("utf-16")  # joins surrogate pairs
    except UnicodeError:
        raise QueryError("The query holds half of a surrogate pair. Remove it.") from None


def _unreadable(query: str, position: int) -> QueryError:
    line = query.count("\n", 0, position) + 1
    if what := _UNCLOSED.get(query[position]):
        return QueryError(f"Syntax error in line {line}: a {what} is never closed. Close it.")
    text = query[position : position + 20].split()[0]
    return QueryError(
        f"Syntax error in line {line}: cannot read {text!r}. If it is a name, put it in backticks."
    )
