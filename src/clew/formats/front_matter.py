"""The YAML block at the top of a Markdown file."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from clew.text.sentences import Span

_BLOCK = re.compile(r"\A\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"^([\w][\w -]*):(?![^\s])[ \t]*(.*)(?:\n(?:[ \t]|- ).*)*", re.M)


@dataclass(frozen=True, slots=True)
class FrontMatter:
    """Fields by lower-case name, the span of each, and where the body starts."""

    values: dict[str, Any] = field(default_factory=dict)
    spans: dict[str, Span] = field(default_factory=dict)
    end: int = 0

    def strings(self, *names: str) -> list[str]:
        """Return the non-empty strings under these names, whether written alone or as lists."""
        found = []
        for name in names:
            value = self.values.get(name)
            items = value if isinstance(value, list) else [value]
            found += [item.strip() for item in items if isinstance(item, str) and item.strip()]
        return found


def read_front_matter(text: str) -> FrontMatter:
    """Read each field by itself, so that one that is not valid YAML spoils no other."""
    block = _BLOCK.match(text)
    fields = list(_FIELD.finditer(text, *block.span(1))) if block else []
    if not block or not fields:
        return FrontMatter()
    return FrontMatter(
        {match[1].lower(): _value(match) for match in fields},
        {match[1].lower(): match.span() for match in fields},
        block.end(),
    )


def _value(match: re.Match[str]) -> object:
    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(match[0])):
            return match[2]  # aliases can expand without bound
        # The base loader leaves every scalar a string: `zip: 01234` is not an octal number.
        return next(iter(yaml.load(match[0], yaml.BaseLoader).values()))
    except (yaml.YAMLError, AttributeError, RecursionError):
        return match[2]
