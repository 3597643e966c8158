"""JSON whose objects know the line that they start on."""

import json
import math
from collections.abc import Iterator
from typing import Any

from clew.errors import SourceError
from clew.text.patterns import regex

_STRING_OR_BRACE = regex(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}]')


class _Placed(dict[str, Any]):
    __slots__ = ("line",)

    def __init__(self, fields: dict[str, Any], line: int) -> None:
        super().__init__(fields)
        self.line = line


def load_json(text: str) -> Any:
    """Parse a whole file. `line_of` then tells where each of its objects starts."""
    lines = _opening_lines(text)
    try:
        return json.loads(text, strict=False, object_hook=lambda new: _Placed(new, next(lines)))
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}: not valid JSON ({error.msg.removesuffix(' at')})"
        raise SourceError(f"{cause}; correct it at column {error.colno}") from None
    except (ValueError, RecursionError):
        raise SourceError("a JSON value is too long or nested too deeply; remove it") from None


def line_of(value: object) -> int | None:
    """Return the line of an object that `load_json` read, and None for any other value."""
    return value.line if isinstance(value, _Placed) else None


def storable(value: Any) -> Any:
    """Copy a JSON value without what Python reads but nothing stores: lone surrogates and NaN."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, dict):
        return {storable(key): storable(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [storable(inner) for inner in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _opening_lines(text: str) -> Iterator[int]:
    """Yield the first line of each object, in the order that they close, as the parser does."""
    line, counted = 1, 0
    unclosed: list[int] = []
    for token in _STRING_OR_BRACE.finditer(text):
        if token[0] == "{":
            line += text.count("\n", counted, token.start())
            counted = token.start()
            unclosed.append(line)
        elif token[0] == "}":
            yield unclosed.pop()
