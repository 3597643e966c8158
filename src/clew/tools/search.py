"""The search tools."""

from typing import Annotated, Any

from msgspec import Meta

from clew.records import Depth, HitKind, Scopes, SearchMode
from clew.retrieval.corpus import Corpus
from clew.retrieval.literals import exact_first
from clew.retrieval.nodes import rank_communities, rank_entities
from clew.retrieval.query import Query
from clew.retrieval.ranking import best_of_each_document, documents_first, rank
from clew.retrieval.succession import with_successors
from clew.tools.hits import community_hit, entity_findings, passage_hit
from clew.tools.registry import Arguments, Findings, Hits, Tool, reading

MOST_SEEDS = 10
_CHUNKS_PER_DOCUMENT = 5

Count = Annotated[int, Meta(ge=1)]


class SearchArguments(Arguments, frozen=True):
    """Arguments of `search`."""

    query: str
    type: HitKind = "chunk"
    mode: SearchMode = "hybrid"
    k: Count = 10
    include_archived: bool = False


class EntityArguments(Arguments, frozen=True):
    """Arguments of `entity_search`."""

    query: str
    k: Count = 3


class ChainArguments(Arguments, frozen=True):
    """Arguments of `chain_search`: `k` first hops are followed, and `limit` hits returned."""

    query: str
    k: Annotated[int, Meta(ge=1, le=MOST_SEEDS)] = 3
    limit: Count = 10


class AskArguments(Arguments, frozen=True):
    """Arguments of `ask`, which the facade adds from above."""

    question: str
    strategy: str | None = None
    depth: Depth = "balanced"
    k: Count = 10
    scope: Scopes = "all"
    namespace: str | None = None
    tag: str | None = None


def search(corpus: Corpus, arguments: SearchArguments) -> Findings:
    """Search chunks, documents, memories, entities or communities once."""
    mode, k = arguments.mode, arguments.k
    if arguments.type == "memory":
        corpus = corpus.narrowed(corpus.memories.cards)
    query = Query(corpus, arguments.query, translates=mode != "keyword")
    if arguments.type == "entity":
        return entity_findings(
            corpus, rank_entities(query, mode, k, archived=arguments.include_archived)
        )
    if arguments.type == "community":
        return Findings([community_hit(corpus, *each) for each in rank_communities(query, mode, k)])
    is_whole = arguments.type != "chunk"
    breadth = MOST_SEEDS if mode == "chain" else k * (_CHUNKS_PER_DOCUMENT if is_whole else 1)
    ranked = rank(query, mode, breadth).passages
    ranked = with_successors(corpus, ranked if mode == "vector" else exact_first(query, ranked))
    best = (best_of_each_document(ranked) if is_whole else ranked)[:k]
    return Findings([passage_hit(corpus, s, arguments.type) for s in best], best)


def entity_search(corpus: Corpus, arguments: EntityArguments) -> Findings:
    """Find entities by name, alias or description."""
    return search(corpus, SearchArguments(arguments.query, "entity", "hybrid", arguments.k))


def chain_search(corpus: Corpus, arguments: ChainArguments) -> Findings:
    """Find linked passages that together answer a question, each document's best first."""
    ranking = rank(Query(corpus, arguments.query, translates=True), "chain", arguments.k)
    best = documents_first(with_successors(corpus, ranking.passages))[: arguments.limit]
    hits = [passage_hit(corpus, scored) for scored in best]
    return Findings(hits, ranking.passages, ranking.thread)


TOOLS: tuple[Tool[Any], ...] = (
    reading(search, SearchArguments, Hits),
    reading(entity_search, EntityArguments, Hits),
    reading(chain_search, ChainArguments, Hits),
)
