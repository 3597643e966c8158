"""Holds communities as bytes. As objects, those of a million passages would take 1 GB."""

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
