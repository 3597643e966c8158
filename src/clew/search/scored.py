"""What a ranking is made of."""

from typing import TYPE_CHECKING

from msgspec import Struct

from clew.records.hits import Via
from clew.store.rows import Passage

if TYPE_CHECKING:
    from clew.search.chain.features import Bridge


class Scored(Struct, frozen=True):
    """A passage in a ranking."""

    passage: Passage
    score: float
    via: Via | None = None


class Hop(Struct, frozen=True):
    """A passage of a chain. The `source` of its bridge is the place of an earlier hop.

    `step` and `finish` are the chain network's scores for coming here, and for stopping here.
    """

    passage: Passage
    bridge: "Bridge | None" = None
    step: float = 0.0
    finish: float = 0.0


class BestChain(Struct, frozen=True):
    """The likeliest chain: the explanation of an answer."""

    hops: list[Hop]
    probability: float = 1.0


class Ranking(Struct, frozen=True):
    """Passages, best first. Only a chain search has a best chain."""

    passages: list[Scored]
    best_chain: BestChain | None = None
