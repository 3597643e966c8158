"""Turns the chains of a search into a ranking of passages."""

from collections import defaultdict
from math import exp

from clew.records.hits import Via
from clew.search.chain.beam import Chain, ChainSearch
from clew.search.pool import Pool
from clew.search.query import Query
from clew.search.scored import BestChain, Hop, Ranking, Scored
from clew.search.whole_documents import support
from clew.store.rows import Passage

_USABLE_BRIDGE = 0.15
# A last hop that few of the other chains share is a guess, and explains nothing.
_LIKELY_HOP = 0.2


def rank_by_chains(query: Query, seeds: int, among: list[Passage] | None = None) -> Ranking:
    """Rank passages by the chains that hold them: of the whole project, or just `among` some."""
    search = ChainSearch(query, among=among)
    chains = search.run(seeds)
    if not chains:
        return Ranking([])
    passages = search.pool.passages
    by_passage: dict[int, float] = defaultdict(float)
    by_document: dict[str, float] = defaultdict(float)
    reached_by: dict[int, Chain] = {}
    for chain, probability in chains:
        for document in {passages[member].document for member in chain.members}:
            by_document[document] += probability
        for prefix in chain.prefixes():
            by_passage[prefix.members[-1]] += probability
            reached_by.setdefault(prefix.members[-1], prefix)
    # A document's best passage scores for all of them: they share the credit for one answer.
    scores, seen = {}, set()
    for member in sorted(by_passage, key=lambda member: -by_passage[member]):
        document = passages[member].document
        scores[member] = by_passage[member] if document in seen else by_document[document]
        seen.add(document)
    ranked = [
        Scored(passages[member], min(1.0, score), _via(reached_by[member], passages))
        for member, score in sorted(_supported(scores, search.pool).items(), key=lambda s: -s[1])
    ]
    best = chains[0][0]
    while best.parent and best.parent.members and scores[best.members[-1]] < _LIKELY_HOP:
        best = best.parent
    same = sum(share for chain, share in chains if set(chain.members) == set(best.members))
    return Ranking(ranked, BestChain(_hops(best, passages), same))


def _supported(scores: dict[int, float], pool: Pool) -> dict[int, float]:
    """Lower the unlikely passages of chats that match less as a whole. The likely ones stand."""
    odds = support(pool)
    return {
        member: score
        * (1 if score >= _LIKELY_HOP else exp(odds.get(pool.passages[member].document, 0)))
        for member, score in scores.items()
    }


def _via(chain: Chain, passages: list[Passage]) -> Via | None:
    bridge = chain.bridge
    if bridge is None or bridge.strength < _USABLE_BRIDGE:
        return None
    return Via(entity=bridge.anchor.surface, from_=passages[bridge.source].title)


def _hops(chain: Chain, passages: list[Passage]) -> list[Hop]:
    hops = []
    for prefix in chain.prefixes():
        bridge = prefix.bridge if _via(prefix, passages) else None
        hops.append(
            Hop(
                passages[prefix.members[-1]],
                bridge and bridge._replace(source=chain.members.index(bridge.source)),
                prefix.promise - (prefix.parent.promise if prefix.parent else 0),
                prefix.score - prefix.promise,
            )
        )
    return hops
