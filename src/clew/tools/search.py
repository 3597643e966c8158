"""The search tools."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from clew.errors import UsageError
from clew.records.answers import Depth
from clew.records.hits import HitKind, SearchMode
from clew.records.memories import Scopes
from clew.search.constraints import allows, allows_passage, rank_within, read_query
from clew.search.corpus import Corpus
from clew.search.diversity import diverse
from clew.search.literals import exact_first
from clew.search.memory.succession import with_successors
from clew.search.nodes import rank_communities, rank_entities
from clew.search.query import Query, check_query
from clew.search.ranking import best_of_each_document, documents_first, rank
from clew.search.scored import Scored
from clew.search.similar import rank_like
from clew.store.rows import Passage
from clew.text.syntax import Syntax
from clew.tools.documents import Place, located
from clew.tools.filters import FilterArguments
from clew.tools.hits import community_hit, entity_findings, passage_hit
from clew.tools.registry import Arguments, Findings, Hits, Tool, reading

MOST_SEEDS = 10
_CHUNKS_PER_DOCUMENT = 5
_NODES_TRIED = 20  # for each that is wanted, where the query rules some out
_MOST_COMPLETIONS = 30

Count = Annotated[int, Meta(ge=1)]


class SearchArguments(FilterArguments, frozen=True):
    """Arguments of `search`."""

    query: str = ""
    type: HitKind = "chunk"
    mode: SearchMode = "hybrid"
    k: Count = 10
    include_archived: bool = False
    like: str | None = None


class EntityArguments(Arguments, frozen=True):
    """Arguments of `entity_search`."""

    query: str
    k: Count = 3


class ChainArguments(Arguments, frozen=True):
    """Arguments of `chain_search`: `k` first hops are followed, and `limit` hits returned."""

    query: str
    k: Annotated[int, Meta(ge=1, le=MOST_SEEDS)] = 3
    limit: Count = 10


class AskArguments(FilterArguments, frozen=True):
    """Arguments of `ask`, which the facade adds from above."""

    question: str
    strategy: str | None = None
    depth: Depth = "balanced"
    k: Count = 10
    scope: Scopes = "all"
    namespace: str | None = None


def search(corpus: Corpus, arguments: SearchArguments) -> Findings:
    """Search passages, documents, memories, entities or communities, or find those `like` one.

    In the query, "a phrase" must occur, -word must not, and word* is a prefix.
    """
    whole, corpus = corpus, _searched(corpus, arguments)
    if arguments.like is not None:
        return _like(corpus, located(whole, Place(arguments.like))[1], arguments)
    check_query(arguments.query)
    mode, k = arguments.mode, arguments.k
    syntax = read_query(corpus, arguments.query, mode)
    if arguments.type in ("entity", "community"):
        return _nodes_within(corpus, syntax, arguments)
    query = Query(corpus, syntax.text, translates=mode != "keyword", prefixes=syntax.prefixes)
    if syntax.required or syntax.excluded:
        ranked = rank_within(query, syntax, mode, k, by_document=arguments.type != "chunk")
    else:
        ranked = rank(query, mode, _breadth(arguments)).passages
    allowed = partial(allows_passage, syntax)
    if arguments.type == "chunk":
        ranked = diverse(
            query, mode, list(filter(allowed, _reordered(query, mode, ranked))), k, allowed
        )
    else:
        # What the reordering brings in was not judged as a whole.
        judged = {scored.passage.document for scored in ranked}
        ranked = [
            scored
            for scored in _reordered(query, mode, ranked)
            if scored.passage.document in judged or not (syntax.required or syntax.excluded)
        ]
    return _passages(corpus, ranked, arguments)


def search_as_asked(corpus: Corpus, arguments: SearchArguments) -> Findings:
    """Search chunks, documents, memories, entities or communities once."""
    corpus, mode = _searched(corpus, arguments), arguments.mode
    query = Query(corpus, arguments.query, translates=mode != "keyword")
    if arguments.type in ("entity", "community"):
        return _nodes(query, arguments, arguments.k, lambda _: True)
    ranked = rank(query, mode, _breadth(arguments)).passages
    return _passages(corpus, _reordered(query, mode, ranked), arguments)


def entity_search(corpus: Corpus, arguments: EntityArguments) -> Findings:
    """Find entities by name, alias or description."""
    return search_as_asked(
        corpus, SearchArguments(arguments.query, "entity", "hybrid", arguments.k)
    )


def chain_search(corpus: Corpus, arguments: ChainArguments) -> Findings:
    """Find linked passages that together answer a question, each document's best first."""
    ranking = rank(Query(corpus, arguments.query, translates=True), "chain", arguments.k)
    best = documents_first(with_successors(corpus, ranking.passages))[: arguments.limit]
    hits = [passage_hit(corpus, scored) for scored in best]
    return Findings(hits, ranking.passages, ranking.best_chain)


def _searched(corpus: Corpus, arguments: SearchArguments) -> Corpus:
    corpus = corpus.filtered(arguments.filter())
    return corpus.apart(corpus.memories.cards) if arguments.type == "memory" else corpus


def _breadth(arguments: SearchArguments) -> int:
    if arguments.mode == "chain":
        return MOST_SEEDS
    return arguments.k * (1 if arguments.type == "chunk" else _CHUNKS_PER_DOCUMENT)


def _reordered(query: Query, mode: SearchMode, ranked: list[Scored]) -> list[Scored]:
    ranked = ranked if mode == "vector" else exact_first(query, ranked)
    return with_successors(query.corpus, ranked, query)


def _passages(corpus: Corpus, ranked: list[Scored], arguments: SearchArguments) -> Findings:
    kind = arguments.type
    best = (ranked if kind == "chunk" else best_of_each_document(ranked))[: arguments.k]
    return Findings([passage_hit(corpus, scored, kind) for scored in best], best)


def _like(corpus: Corpus, model: list[Passage], arguments: SearchArguments) -> Findings:
    if arguments.query or arguments.type in ("entity", "community"):
        raise UsageError("`like` finds documents or memories. Give it no query, and no other type.")
    whole = replace(arguments, type="memory" if arguments.type == "memory" else "document")
    ranked = rank_like(corpus, model, arguments.mode, arguments.k)
    return _passages(corpus, ranked, whole)


def _nodes_within(corpus: Corpus, syntax: Syntax, arguments: SearchArguments) -> Findings:
    """Search entities or communities, by the syntax as far as their names and summaries go."""
    keys = (key for prefix in syntax.prefixes for key in corpus.store.keys_from(prefix))
    completed = list(dict.fromkeys(key.split()[0] for key in keys))[:_MOST_COMPLETIONS]
    query = Query(
        corpus, " ".join([syntax.text, *completed]), translates=arguments.mode != "keyword"
    )
    reach = arguments.k * (_NODES_TRIED if syntax.required or syntax.excluded else 1)
    return _nodes(query, arguments, reach, partial(allows, syntax))


def _nodes(
    query: Query, arguments: SearchArguments, reach: int, is_allowed: Callable[[str], bool]
) -> Findings:
    corpus, mode, k = query.corpus, arguments.mode, arguments.k
    if arguments.type == "entity":
        entities = rank_entities(query, mode, reach, archived=arguments.include_archived)
        kept = [(e, score) for e, score in entities if is_allowed(f"{e.name}: {e.description}")]
        return entity_findings(corpus, kept[:k])
    ranked = rank_communities(query, mode, reach)
    shown = [(c, score) for c, score in ranked if is_allowed(f"{c.title}: {c.summary}")]
    return Findings([community_hit(corpus, *each) for each in shown[:k]])


# A strategy's `search`. In a question, quotes and dashes are only punctuation.
AS_ASKED = replace(reading(search_as_asked, SearchArguments, Hits), name="search")
TOOLS: tuple[Tool[Any], ...] = (
    reading(search, SearchArguments, Hits),
    reading(entity_search, EntityArguments, Hits),
    reading(chain_search, ChainArguments, Hits),
)
