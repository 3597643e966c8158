"""Holds communities as bytes, which take less memory than their many small objects."""

from collections.abc import Iterable, Iterator

from msgspec import msgpack

from clew.store.graph_rows import Membership

_decode = msgpack.Decoder(Membership).decode


class Packed:
    """Communities with their members, in order."""

    def __init__(self, communities: Iterable[Membership]) -> None:
        self._packed = list(map(msgpack.encode, communities))

    def __iter__(self) -> Iterator[Membership]:
        return map(_decode, self._packed)
