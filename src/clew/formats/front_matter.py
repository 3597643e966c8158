"""The YAML block at the top of a Markdown file."""

import re
from typing import Any

import yaml
from msgspec import Struct, field

from clew.limits import YAML_DEPTH
from clew.text.patterns import regex
from clew.text.sentences import Span

_OPENING = regex(r"\s*---[ \t]*\n")
_CLOSING = regex(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.M)
_FIELD = regex(r"^(\w[\w -]*):(?!\S)[ \t]*(.*)(?:\n+(?:[ \t]|- ).*)*+", re.M)
_TEMPLATE = regex(r"\{\{.*\}\}|<%.*%>|\{%.*%\}")
_STRAY = regex(r"^[^#\s].*(?:\n.+)*+", re.M)
# The base loader leaves every scalar a string: `zip: 01234` is not an octal number.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class FrontMatter(Struct, frozen=True):
    """Fields by lower-case name, the span of each, and where the body starts.

    `strays` are the lines among them that belong to no field.
    """

    values: dict[str, Any] = field(default_factory=dict)
    spans: dict[str, Span] = field(default_factory=dict)
    end: int = 0
    strays: list[Span] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def strings(self, *names: str) -> list[str]:
        """Return the strings under these names, alone or in lists, less blanks and templates."""
        found = []
        for name in names:
            value = self.values.get(name)
            items = value if isinstance(value, list) else [value]
            found += [item.strip() for item in items if isinstance(item, str) and item.strip()]
        return [text for text in found if not _TEMPLATE.fullmatch(text)]


def read_front_matter(text: str) -> FrontMatter:
    """Read each field by itself, so that one that is not valid YAML spoils no other."""
    if not (opening := _OPENING.match(text)):
        return FrontMatter()
    start, faults = opening.end(), []
    if closing := _CLOSING.search(text, start):
        stop, end = closing.span()
    else:
        stop = end = _end_of_fields(text, start)
        faults.append("the front matter has no closing `---`")
    if not (fields := list(_FIELD.finditer(text, start, stop))):
        return FrontMatter()
    values = {}
    for match in fields:
        values[match[1].lower()], fault = _value(match)
        faults += [f"`{match[1]}` {fault}"] if fault else []
    edges = [start, *(edge for match in fields for edge in match.span()), stop]
    between = zip(edges[::2], edges[1::2], strict=True)
    if strays := [stray.span() for gap in between for stray in _STRAY.finditer(text, *gap)]:
        line = text.count("\n", 0, strays[0][0]) + 1
        faults.append(f"line {line} of the front matter is no `name: value`")
    spans = {match[1].lower(): match.span() for match in fields}
    return FrontMatter(values, spans, end, strays, faults)


def _end_of_fields(text: str, start: int) -> int:
    while match := _FIELD.match(text, start):
        start = match.end() + 1
    return min(start, len(text))


def _value(match: re.Match[str]) -> tuple[object, str | None]:
    """Return the field's value or, with the reason, its first line as it stands."""
    try:
        if not (fault := _hazard(match[0])):
            return next(iter(yaml.load(match[0], _LOADER).values())), None
    except (yaml.YAMLError, AttributeError) as error:
        fault = f"is not valid YAML ({getattr(error, 'problem', None) or 'a stray character'})"
    return match[2], fault


def _hazard(source: str) -> str | None:
    """Find what could take memory without bound, before anything is built."""
    depth = 0
    for event in yaml.parse(source, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            return "has a YAML alias, which Clew never expands"
        if depth > YAML_DEPTH:
            return f"is nested more than {YAML_DEPTH} deep"
    return None
