"""The community stage: three nested levels, each made by dividing the one above."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from clew.arrays import Array, np
from clew.indexing.communities.edge_table import EdgeTable
from clew.indexing.communities.packed import Packed
from clew.indexing.communities.partition import partition
from clew.indexing.communities.summaries import Cluster, describe
from clew.indexing.progress import Progress
from clew.store.graph_rows import COARSEST, Membership
from clew.store.protocol import Store
from clew.store.rows import content_id

_LEVELS = range(COARSEST, -1, -1)
# A community this small is read at a glance, so it passes down to the next level whole.
_SMALLEST_TO_DIVIDE = 10
_DESCRIBED_AT_ONCE = 1000
_THREADS = 2  # Leiden lets go of the interpreter's lock


def refresh_communities(store: Store, progress: Progress) -> None:
    """Find the communities again, if the graph has changed."""
    with store.snapshot():
        if (revision := store.stale_communities()) is None:
            return
        found = Packed(_communities(store, progress))
    store.set_communities(found, revision)


def _communities(store: Store, progress: Progress) -> Iterator[Membership]:
    table = EdgeTable(store, progress)
    progress("communities", 0, len(_LEVELS))
    parents: dict[str | None, Array] = {None: np.arange(len(table), dtype=np.int32)}
    with ThreadPoolExecutor(_THREADS) as threads:
        for done, level in enumerate(_LEVELS if len(table) else (), 1):
            divided = threads.map(partial(_divide, table, level), parents, parents.values())
            clusters = [cluster for each in divided for cluster in each]
            for start in range(0, len(clusters), _DESCRIBED_AT_ONCE):
                yield from describe(store, table, clusters[start : start + _DESCRIBED_AT_ONCE])
            parents = {cluster.id: cluster.edges for cluster in clusters}
            progress("communities", done, len(_LEVELS))


def _divide(table: EdgeTable, level: int, parent: str | None, edges: Array) -> list[Cluster]:
    """Return the communities that have one of some edges inside them."""
    nodes = np.union1d(table.subjects[edges], table.objects[edges])
    parts = [(nodes, edges)]
    if len(nodes) >= _SMALLEST_TO_DIVIDE or parent is None:
        ones, others = (nodes.searchsorted(e[edges]) for e in (table.subjects, table.objects))
        numbers = partition(ones, others, len(nodes))
        is_inside = numbers[ones] == numbers[others]
        inside = _grouped(edges[is_inside], numbers[ones[is_inside]])
        parts = [(each, inside[n]) for n, each in _grouped(nodes, numbers).items() if n in inside]
    clusters = []
    for members, own in sorted(parts, key=lambda part: part[0][0]):
        ids = list(map(table.ids.__getitem__, members.tolist()))
        clusters.append(Cluster(content_id("community", level, *ids), level, parent, ids, own))
    return clusters


def _grouped(items: Array, keys: Array) -> dict[int, Array]:
    """Return the items of each key, in their order."""
    order = keys.argsort(kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(items[order], starts)[1:], strict=True))
