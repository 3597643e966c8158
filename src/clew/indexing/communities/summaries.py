"""Titles and summarises a community with what its sources say, and no word of its own."""

from typing import NamedTuple

from clew.arrays import Array, np
from clew.graph.excerpts import descriptions
from clew.indexing.communities.edge_table import EdgeTable
from clew.store.graph_rows import Community, Entity, Excerpt, Membership, title_of
from clew.store.protocol import StoreReader

_LEADERS = 30
_DESCRIPTIONS = 3
_EDGES = 3


class Cluster(NamedTuple):
    """A community as it is found, with the edges inside it."""

    id: str
    level: int
    parent: str | None
    members: list[str]
    edges: Array


def describe(store: StoreReader, table: EdgeTable, clusters: list[Cluster]) -> list[Membership]:
    """Tell of each one's members with the most edges inside it, and of the edges between those."""
    ids, edges = zip(*(_core(table, cluster.edges) for cluster in clusters), strict=True)
    entities = store.entities(set().union(*ids))
    leaders = [[entities[uid] for uid in each] for each in ids]
    described = [[e for e in each if e.description][:_DESCRIPTIONS] for each in leaders]
    quotes = descriptions(store, set().union(*described))
    statements = table.excerpts(set().union(*edges))
    found = []
    for place, cluster in enumerate(clusters):
        excerpts = [quotes[entity.id] for entity in described[place] if entity.id in quotes]
        excerpts += map(statements.__getitem__, edges[place])
        found.append((_community(cluster, leaders[place], excerpts), cluster.members))
    return found


def _core(table: EdgeTable, edges: Array) -> tuple[list[str], list[int]]:
    """Return the leaders' ids, and the most telling of their edges."""
    both = np.concatenate([table.subjects[edges], table.objects[edges]])
    nodes, ends, degrees = np.unique(both, return_inverse=True, return_counts=True)
    leaders, ends = np.argsort(-degrees, kind="stable")[:_LEADERS], ends.reshape(2, -1)
    leads = np.zeros(len(nodes), bool)
    leads[leaders] = True
    is_central = leads[ends].any(axis=0)
    order = np.argsort(-degrees[ends[:, is_central]].min(axis=0), kind="stable")
    central = edges[is_central][order[:_LEADERS]].tolist()
    ids = [table.ids[node] for node in nodes[leaders].tolist()]
    return ids, sorted(central, key=table.strength)[:_EDGES]


def _community(cluster: Cluster, leaders: list[Entity], excerpts: list[Excerpt]) -> Community:
    names = tuple(entity.name for entity in leaders)
    return Community(
        id=cluster.id,
        level=cluster.level,
        parent=cluster.parent,
        title=title_of(names),
        size=len(cluster.members),
        leaders=names,
        excerpts=tuple({each.text: each for each in excerpts}.values()),
    )
