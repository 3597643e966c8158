"""What a chain search will read for its next hop, said before any of it has been read."""

from msgspec import Struct


class Bridging(Struct, frozen=True):
    """A search for passages that hold a name and one of the `wanted` terms.

    The names are the `phrases`, and each phrase in `if_titled` whose key some passage is about.
    """

    phrases: list[str]
    if_titled: dict[str, str]
    wanted: list[str]


class NextHop(Struct, frozen=True):
    """The uses of the `keys` decide what else is read, and a server can apply these rules itself.

    `per_title` passages are read about each key with at most `most_about`; the mentions of each
    `certain` key with at most `most_mentions`; and `per_bridging` passages for each bridging.
    """

    keys: set[str]
    certain: set[str]
    bridgings: list[Bridging]
    per_title: int
    most_about: int
    most_mentions: int
    per_bridging: int
