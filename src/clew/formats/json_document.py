"""JSON as a document: its values under their keys, where they stand in the file."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from clew.errors import SourceError
from clew.formats.parsed import ParsedDocument, Section
from clew.limits import JSON_DEPTH
from clew.text.patterns import regex
from clew.text.sentences import Span, split_paragraph

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_NUMBERS = r"-?\d[\d.eE+-]*+(?:\s*+,\s*+-?\d[\d.eE+-]*+)*+"  # a run of them is one value
# Settings files have comments and trailing commas.
_TOKEN = regex(
    rf"(?:[\s,]++|//[^\n]*+|/\*.*?\*/)*+(?:(?P<key>{_STRING})\s*+:\s*+)?"
    rf"(?P<value>[\[\]{{}}]|{_STRING}|{_NUMBERS}|true|false|null|NaN|-?Infinity|\Z)",
    re.S,
)
_ESCAPE = regex(r"(?:\\u[0-9a-fA-F]{4})++|\\.")
_SPACES = {r"\n": "  ", r"\r": "  ", r"\t": "  "}
_NOT_TEXT = regex(r'[\x00-\x1a"\\\ud800-\udfff]')
# Vectors and base64, in which nobody looks for a word.
_BULK = regex(r'[-\d.eE+,\s]{500,}+|"[\w+/=:;,-]{500,}+"', re.ASCII)
_NAMES = ("name", "title", "id", "_id")
_LONGEST_RECORD = 500  # characters, for an object to be quoted whole
_LONGEST_NAME = 80


@dataclass(slots=True)
class _Value:
    """`start` is that of its key, if it has one. A scalar has no `members`."""

    key: str
    start: int
    end: int
    scalar: str = ""
    members: list["_Value"] = field(default_factory=list)


def read_json(text: str, path: Path) -> Iterator[ParsedDocument]:
    """Read any JSON. A small object is quoted whole, and a larger one value by value."""
    text = _ESCAPE.sub(_unescaped, text)
    sections: list[Section] = []
    sentences: list[Span] = []
    values = _parse(text)
    for headings, value in _parts(values, (), is_file=len(values) == 1):
        start = value.start
        if not sections or sections[-1].headings != headings:
            sections.append(Section(headings, []))
        elif len(gap := text[sections[-1].blocks[-1][1] : start]) < _LONGEST_RECORD:
            start -= len(gap)  # with the commas and brackets, so that blocks can share a chunk
        sections[-1].blocks.append((start, value.end))
        span = value.start, value.end
        is_long = value.end - value.start > _LONGEST_RECORD
        sentences += split_paragraph(text, span) if is_long else [span]
    yield ParsedDocument(path.stem, text, sections, context=path.parent.name, sentences=sentences)


def _unescaped(escape: re.Match[str]) -> str:
    r"""Spell out \u escapes, in which most programs write Japanese, and part words at a \n."""
    if len(escape[0]) == 2:
        return _SPACES.get(escape[0], escape[0])
    return _NOT_TEXT.sub(" ", json.loads(f'"{escape[0]}"'))


def _parse(text: str) -> list[_Value]:
    """Return the file's values, of which there may be several."""
    unclosed, position = [_Value("", 0, 0)], 0
    while token := _TOKEN.match(text, position):
        written, position = token["value"], token.end()
        if written in ("]", "}", ""):
            closed = unclosed.pop()
            if token["key"] or closed.scalar + written not in ("[]", "{}", ""):
                position = token.start("value")
                break
            if not unclosed:
                return closed.members
            closed.scalar, closed.end = "", position
            continue
        start = token.start("key" if token["key"] else "value")
        value = _Value((token["key"] or "")[1:-1][:_LONGEST_NAME], start, position, written)
        unclosed[-1].members.append(value)
        if written in ("[", "{"):
            unclosed.append(value)
        if len(unclosed) > JSON_DEPTH + 1:
            raise SourceError(f"its values are nested more than {JSON_DEPTH} deep; flatten them")
    fault = len(text) - len(text[position:].lstrip(", \t\n"))
    line = text.count("\n", 0, fault) + 1
    cause = "it ends too soon" if fault == len(text) else f"at {text[fault : fault + 20]!r}"
    raise SourceError(f"line {line}: not valid JSON ({cause}); correct it")


def _parts(
    values: list[_Value], headings: tuple[str, ...], *, is_file: bool = False
) -> Iterator[tuple[tuple[str, ...], _Value]]:
    """Yield what is quoted as one, under the keys and the names of all that hold it."""
    for value in values:
        is_flat = not any(inner.members or inner.key for m in value.members for inner in m.members)
        is_record = is_flat and value.end - value.start <= _LONGEST_RECORD and not is_file
        name = _name(value)
        if _BULK.fullmatch(value.scalar):
            continue
        if is_record or not value.members:
            yield (*headings, *filter(None, [name])), value
        else:
            yield from _parts(value.members, (*headings, *filter(None, [value.key, name])))


def _name(value: _Value) -> str:
    """Return what an object calls itself."""
    if not value.members:
        return ""
    texts = {m.key.lower(): m.scalar[1:-1] for m in value.members if m.scalar.startswith('"')}
    return next((texts[key] for key in _NAMES if 0 < len(texts.get(key, "")) <= _LONGEST_NAME), "")
