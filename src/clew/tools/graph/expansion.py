"""The tools by which strategies move through the graph. They take ids, and are not public."""

from collections import defaultdict
from itertools import combinations

from msgspec import field

from clew.graph.edges import Edge, strength
from clew.graph.excerpts import excerpt
from clew.graph.paths import shortest_paths
from clew.graph.text_edges import Mentions
from clew.search.chain.ranking import rank_by_chains
from clew.search.corpus import Corpus
from clew.search.query import Query
from clew.search.ranking import score_passages
from clew.store.graph_rows import Entity, Excerpt
from clew.tools.graph.entities import edge_findings, record_findings
from clew.tools.hits import passage_hit, stated_hit
from clew.tools.registry import Arguments, Findings, reading
from clew.tools.search import MOST_SEEDS

_EDGES_PER_RELATION = 5
_TEXT_EDGES = 20
_MOST_NEIGHBOURS = 10
_LONGEST_PATH = 3
_NAMES_LISTED = 10


class EntitiesArguments(Arguments, frozen=True):
    """Arguments that name entities by id."""

    entities: list[str]


class ExpansionArguments(EntitiesArguments, frozen=True):
    """Arguments of `expand_neighbours`."""

    query: str
    chunks: list[str] = field(default_factory=list)


class JoinArguments(Arguments, frozen=True):
    """Arguments of `join_passages`."""

    query: str
    chunks: list[str]


def read_entities(corpus: Corpus, arguments: EntitiesArguments) -> Findings:
    """Read the entities' descriptions and observations."""
    each = [record_findings(corpus, entity) for entity in _entities(corpus, arguments)]
    return Findings(
        [hit for found in each for hit in found.hits],
        excerpts=[said for found in each for said in found.excerpts],
    )


def expand_neighbours(corpus: Corpus, arguments: ExpansionArguments) -> Findings:
    """Follow the best edges of each type, and keep the neighbours nearest to the query.

    The entities that `chunks` are about are starting points too.
    """
    seeds = corpus.store.passages(arguments.chunks)
    titled = filter(None, map(Mentions(corpus.store, seeds).title, seeds))
    starts = list(dict.fromkeys([*_entities(corpus, arguments), *titled]))
    edges = _best_of_each_relation(corpus.graph().edges(starts), starts)
    reached = {end: edge for edge in reversed(edges) for end in (edge.subject, edge.object)}
    chunks = [entity.chunk for entity in (*starts, *reached) if entity.chunk]
    passages = corpus.store.passages(list(dict.fromkeys(chunks)))
    scored = score_passages(Query(corpus, arguments.query), "hybrid", passages)
    scores = {each.passage.chunk.id: each.score for each in scored}
    # A stated edge is worth following whatever its words; one that the text implies is not.
    nearest = sorted(
        (entity for entity in reached if entity not in starts),
        key=lambda e: (reached[e].is_text, -scores.get(e.chunk or "", 0), strength(reached[e])),
    )[:_MOST_NEIGHBOURS]
    kept = {entity.chunk for entity in (*starts, *nearest)}
    return Findings(
        [stated_hit(corpus, entity, excerpt(reached[entity])) for entity in nearest],
        [each for each in scored if each.passage.chunk.id in kept],
        excerpts=[excerpt(reached[entity]) for entity in nearest],
    )


def join_passages(corpus: Corpus, arguments: JoinArguments) -> Findings:
    """Find the best chains among some passages, by the names that join them."""
    among = corpus.store.passages(arguments.chunks)
    ranking = rank_by_chains(Query(corpus, arguments.query, translates=True), MOST_SEEDS, among)
    hits = [passage_hit(corpus, scored) for scored in ranking.passages[:MOST_SEEDS]]
    return Findings(hits, ranking.passages, ranking.best_chain)


def structural_query(corpus: Corpus, arguments: EntitiesArguments) -> Findings:
    """Find the paths between the entities, and count and list each one's edges by type."""
    graph, entities = corpus.graph(), _entities(corpus, arguments)
    paths = (shortest_paths(graph, *pair, _LONGEST_PATH)[:1] for pair in combinations(entities, 2))
    found = edge_findings(corpus, [e for best in paths for path in best for e in path], {})
    for entity in entities:
        by_relation = defaultdict(list)
        for edge in sorted(graph.edges([entity]), key=strength):
            if not edge.is_text:
                by_relation[edge.relation, edge.subject == entity].append(edge.other(entity).name)
        for (relation, is_outgoing), names in by_relation.items():
            listed = f"({len(names)}: {', '.join(names[:_NAMES_LISTED])})"
            ends = (entity.name, listed) if is_outgoing else (listed, entity.name)
            found.excerpts.append(Excerpt(f" {relation} ".join(ends), record="structural_query"))
    return found


def _entities(corpus: Corpus, arguments: EntitiesArguments) -> list[Entity]:
    found = corpus.store.entities(arguments.entities)
    return [found[uid] for uid in arguments.entities if uid in found]


def _best_of_each_relation(edges: list[Edge], starts: list[Entity]) -> list[Edge]:
    by_relation = defaultdict(list)
    for edge in sorted(edges, key=strength):
        near = edge.subject if edge.subject in starts else edge.object
        by_relation[near, edge.relation].append(edge)
    return [
        edge
        for each in by_relation.values()
        for edge in each[: _TEXT_EDGES if each[0].is_text else _EDGES_PER_RELATION]
    ]


TOOLS = (
    reading(read_entities, EntitiesArguments, counted=False),
    reading(expand_neighbours, ExpansionArguments),
    reading(join_passages, JoinArguments, counted=False),
    reading(structural_query, EntitiesArguments, counted=False),
)
