"""Chain search: ranks small sets of linked passages that together cover the query.

A second hop shares few words with the question, so alone it would rank nowhere. Here a beam of
chains grows hop by hop, a fitted network scores each step, and a passage's score is the total
probability of the chains that hold it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from clew.models.network import Matrix, Network, load_network, softmax
from clew.search.chain.anchors import Anchor, Prospects, find_anchors
from clew.search.chain.features import FEATURES, Bridge, Candidates, Describer
from clew.search.chain.links import Kind, link
from clew.search.pool import Pool
from clew.search.query import Query
from clew.search.timing import of_that_time, priors
from clew.store.next_hop import NextHop
from clew.store.rows import Passage

LONGEST_CHAIN = 4

_BY_WORDS = 80
_BY_VECTOR = 40
_PER_TITLE = 16
_MOST_ABOUT_A_TITLE = 4 * _PER_TITLE
_PER_BRIDGE_QUERY = 20
_BRIDGE_QUERIES = 3
# A name in more chunks than this is followed only together with words of the query.
_RARE_NAME = 12
_FIRST_HOPS = 40
_NEXT_HOPS = 12
_LATER_BEAM = 4
# Chains stop growing once the longest ones are this unlikely.
_WORTH_EXTENDING = 0.02


@dataclass(frozen=True, eq=False)
class Chain:
    """Passages in hop order, by their index in the pool.

    `promise` scores it as the start of a longer chain, and `score` as a finished one.
    """

    members: tuple[int, ...] = ()
    parent: "Chain | None" = None
    promise: float = 0.0
    score: float = 0.0
    candidates: Candidates | None = field(default=None, repr=False)

    @cached_property
    def bridge(self) -> Bridge | None:
        """The strongest link into the last hop."""
        return self.candidates.bridge(self.members[-1]) if self.candidates else None

    def prefixes(self) -> "list[Chain]":
        """Return the chain as it stood after each hop."""
        return [*self.parent.prefixes(), self] if self.parent else []


class ChainSearch:
    """One search. `run` returns every chain that it weighed, with its probability, best first.

    Given passages to choose `among`, it fetches no others.
    """

    def __init__(
        self, query: Query, network: Network | None = None, among: list[Passage] | None = None
    ) -> None:
        self._among = among
        self.query = query
        self.pool = Pool(query)
        self.anchors: dict[int, list[Anchor]] = {}
        self._store = query.corpus.store
        self._network = network or load_network("chain", FEATURES)

    def run(self, seeds: int) -> list[tuple[Chain, float]]:
        """Grow chains from the best `seeds` first hops."""
        longest = self.first_hops()
        chains = list(longest)
        for length in range(1, LONGEST_CHAIN):
            if not longest or not self._is_worth_extending(chains, longest):
                break
            beam = self._beam(longest, seeds if length == 1 else max(_LATER_BEAM, seeds // 2))
            self._gather_next_hops(beam)
            longest = self._extend(beam)
            chains += longest
        chains.sort(key=lambda chain: -chain.score)
        shares = softmax(np.array([chain.score for chain in chains])).tolist() if chains else []
        return list(zip(chains, shares, strict=True))

    def first_hops(self) -> list[Chain]:
        """Return the best chains of one passage."""
        self._gather_first_hops()
        return self._extend([Chain()]) if self.pool else []

    def passages(self, chain: Chain) -> list[Passage]:
        """Return a chain's passages."""
        return [self.pool.passages[member] for member in chain.members]

    def _gather_first_hops(self) -> None:
        if self._among is not None:
            self.pool.add(self._among)
            return
        query, store, among = self.query, self._store, self.query.corpus.among
        self._gather(
            partial(store.matching, [query.sought], _BY_WORDS, among),
            lambda: store.about([title.key for title in query.titles], _PER_TITLE),
            lambda: [] if query.vector is None else store.nearest(query.vector, _BY_VECTOR, among),
            partial(of_that_time, query),
        )

    def _gather_next_hops(self, beam: list[Chain]) -> None:
        pool, store, bridged = self.pool, self._store, beam[:_BRIDGE_QUERIES]
        new = sorted({member for chain in beam for member in chain.members} - self.anchors.keys())
        if self._among is None:
            store.prefetch_hop(partial(self._foresee, new, bridged))
        found = find_anchors(self.query.corpus, [pool.passages[member] for member in new])
        self.anchors.update(zip(new, found, strict=True))
        if self._among is not None:
            return
        anchors = [anchor for each in found for anchor in each]
        rare = {
            anchor.key
            for anchor in anchors
            if anchor.is_certain and 1 < anchor.chunks <= _RARE_NAME
        }
        titles = {
            anchor.key for anchor in anchors if anchor.about and anchor.about <= _MOST_ABOUT_A_TITLE
        }
        reads = [
            partial(store.about, titles, _PER_TITLE),
            partial(store.mentioning, rare, _RARE_NAME),
        ]
        for chain in bridged:
            names = [
                anchor.phrase for anchor in self.anchors[chain.members[-1]] if anchor.is_certain
            ]
            reads.append(partial(store.matching, [names, self._wanted(chain)], _PER_BRIDGE_QUERY))
        self._gather(*reads)

    def _foresee(self, new: list[int], bridged: list[Chain]) -> NextHop:
        """Say what `_gather_next_hops` is about to read, so that a server sends it all at once."""
        ends = [chain.members[-1] for chain in bridged]
        names = {member: Prospects(self.pool.passages[member]) for member in {*new, *ends}}
        return NextHop(
            keys={key for each in names.values() for key in each.keys},
            certain={key for member in new for key in names[member].certain},
            bridgings=[names[c.members[-1]].bridging(self._wanted(c)) for c in bridged],
            per_title=_PER_TITLE,
            most_about=_MOST_ABOUT_A_TITLE,
            most_mentions=_RARE_NAME,
            per_bridging=_PER_BRIDGE_QUERY,
        )

    def _gather(self, *reads: Callable[[], list[Passage]]) -> None:
        self._store.prefetch(*reads)
        self.pool.add([passage for read in reads for passage in read()])

    def _wanted(self, chain: Chain) -> list[str]:
        is_held = self.pool.counts[list(chain.members)].max(axis=0).tolist()
        return [term for term, held in zip(self.query.terms, is_held, strict=True) if not held]

    def _extend(self, beam: list[Chain]) -> list[Chain]:
        describer = Describer(self.pool)
        members = {member for chain in beam for member in chain.members}
        links = {member: link(self.pool, member, self.anchors[member]) for member in members}
        favour = np.array(priors(self.query, self.pool.passages), np.float32)
        longer = []
        for chain in beam:
            candidates = describer.describe(chain.members, [links[m] for m in chain.members])
            step, finish = self._network(candidates.features).T
            # Time may choose the first hop, but never makes a longer chain likelier.
            step = step + (np.minimum(favour, 0) if chain.members else favour)
            for member in self._next_hops(chain, candidates, step + np.maximum(finish, 0)):
                promise = chain.promise + float(step[member])
                score = promise + float(finish[member])
                longer.append(Chain((*chain.members, member), chain, promise, score, candidates))
        return longer

    def _next_hops(self, chain: Chain, candidates: Candidates, scores: Matrix) -> list[int]:
        chosen: list[int] = []
        limit = _NEXT_HOPS if chain.members else _FIRST_HOPS
        for member in np.argsort(-scores, kind="stable").tolist():
            if self._may_follow(chain, member, candidates):
                chosen.append(member)
                if len(chosen) == limit:
                    break
        return chosen

    def _may_follow(self, chain: Chain, member: int, candidates: Candidates) -> bool:
        """Within one document, a hop needs a name that leads to another part of it."""
        if member in chain.members:
            return False
        document = self.pool.passages[member].document
        if all(passage.document != document for passage in self.passages(chain)):
            return True
        bridge = candidates.bridge(member, Kind.FORWARD)
        return bridge is not None and member in self.pool.introducing.get(bridge.anchor.key, ())

    def _beam(self, chains: list[Chain], width: int) -> list[Chain]:
        """Return the most promising chains, at most two through the same documents."""
        beam: list[Chain] = []
        taken: list[set[str]] = []
        for chain in sorted(chains, key=lambda chain: -chain.promise):
            documents = {passage.document for passage in self.passages(chain)}
            if taken.count(documents) < (2 if len(chain.members) == 1 else 1):
                beam.append(chain)
                taken.append(documents)
                if len(beam) == width:
                    break
        return beam

    def _is_worth_extending(self, chains: list[Chain], longest: list[Chain]) -> bool:
        if len(longest[0].members) == 1:
            return True
        best = max(chain.score for chain in chains)
        hope = max(max(chain.promise, chain.score) for chain in longest)
        return bool(hope - best > np.log(_WORTH_EXTENDING))
