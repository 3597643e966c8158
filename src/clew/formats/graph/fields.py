"""The fields of one JSON object, however its writer spelled them."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from clew.errors import SourceError
from clew.formats.graph.json_objects import storable
from clew.text.dates import parse_day

_SCALAR = str | int | float
# Under any name, this many floats in a row are an embedding. The smallest models give 64.
_SHORTEST_EMBEDDING = 64


class Shape(Struct, frozen=True):
    """A kind of object: the spellings of each field, the best first, and an example for errors."""

    kind: str
    example: str
    spellings: Mapping[str, tuple[str, ...]]


class Fields:
    """An object read by a shape. `keys` gives the spelling of each field that it has.

    Null and "" count as absent. Errors start with `place`, and end with the remedy.
    """

    def __init__(self, value: object, shape: Shape, place: str = "") -> None:
        self.shape = shape
        self.place = place or f"the {shape.kind}"
        if not isinstance(value, dict):
            raise self.error("is not an object")
        try:
            self.written: dict[str, Any] = storable(value)
        except RecursionError:
            raise self.error("is nested too deeply") from None
        # In memory files, "type" says what kind of record this is.
        self.tagged = self.written.get("type") == shape.kind
        self._given = {key: v for key, v in self.written.items() if v is not None and v != ""}
        if self.tagged:
            del self._given["type"]
        self.keys = {
            field: key
            for field, spellings in shape.spellings.items()
            for key in reversed(spellings)
            if key in self._given
        }

    def error(self, fault: str, remedy: str = "") -> SourceError:
        """Word a fault of this object."""
        return SourceError(f"{self.place} {fault}; {remedy or f'write it as {self.shape.example}'}")

    def get(self, field: str) -> Any:
        """Return a field as written, or None."""
        return self._given[self.keys[field]] if field in self.keys else None

    def unknown(self) -> dict[str, Any]:
        """Return what the shape has no field for, and what was disowned."""
        return {key: v for key, v in self._given.items() if key not in self.keys.values()}

    def disown(self, field: str) -> None:
        """Leave a field to `unknown`, because the writer meant something else by its name."""
        self.keys.pop(field, None)

    def text(self, field: str) -> str:
        """Return a field as trimmed text."""
        value = self.get(field)
        if not isinstance(value, _SCALAR | None):
            raise self.error(f'has a "{self.keys[field]}" that is not text', "write one string")
        return "" if value is None else str(value).strip()

    def required(self, field: str) -> str:
        """Return `text`, which must not be blank."""
        if text := self.text(field):
            return text
        raise self.error(f'has no "{self.shape.spellings[field][0]}"')

    def items(self, field: str) -> list[Any]:
        """Return a field as a list. One value stands for a list of one."""
        value = self.get(field)
        return [v for v in (value if isinstance(value, list) else [value]) if v is not None]

    def texts(self, field: str) -> tuple[str, ...]:
        """Return `items` as distinct trimmed texts."""
        items = self.items(field)
        if not all(isinstance(item, _SCALAR) for item in items):
            raise self.error(f'has "{self.keys[field]}" that are not text', "list them as strings")
        return tuple(dict.fromkeys(filter(None, (str(item).strip() for item in items))))

    def number(self, field: str) -> float | None:
        """Return a field as a number. Anything else, such as "high", is disowned."""
        with suppress(ValueError):
            if math.isfinite(number := float(str(self.get(field)))):
                return number
        self.disown(field)
        return None

    def day(self, field: str) -> str | None:
        """Return a field as YYYY-MM-DD."""
        text = self.text(field)
        try:
            return parse_day(text) if text else None
        except ValueError as error:
            raise SourceError(f'{self.place} has a bad "{self.keys[field]}": {error}') from None

    def timestamp(self, field: str) -> str | None:
        """Return a field as an ISO timestamp in UTC. What is not a time is disowned."""
        if field in self.keys:
            with suppress(ValueError, OverflowError):
                moment = _moment(str(self.get(field)).strip())
                return moment.isoformat(timespec="seconds").replace("+00:00", "Z")
        self.disown(field)
        return None


def properties_of(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Keep the fields that a graph can hold: scalars and lists of them, but no embedding."""
    return {key: value for key, value in fields.items() if _is_property(key, value)}


def _is_property(key: str, value: object) -> bool:
    if not isinstance(value, list):
        return isinstance(value, _SCALAR) and key != "embedding"
    floats = sum(isinstance(item, float) for item in value)
    if "embedding" in key.lower() or floats >= _SHORTEST_EMBEDDING:
        return False
    return all(isinstance(item, _SCALAR) for item in value)


def _moment(text: str) -> datetime:
    seconds = text.partition(".")[0]
    if seconds.isdecimal() and len(seconds) in (10, 13):  # since 1970, perhaps in milliseconds
        return datetime.fromtimestamp(int(seconds[:10]), UTC)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = datetime.fromisoformat(parse_day(text))
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
