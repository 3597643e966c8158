"""Divides a weighted graph by Leiden (Traag, Waltman and van Eck, 2019)."""

from clew.arrays import Array, np

_SEED = 1
_ITERATIONS = 2
_MOST_PAIRS = 1_000_000  # for which Leiden takes about 400 MB
_UNPLACED = -1


def partition(ones: Array, others: Array, size: int) -> Array:
    """Return a cluster's number for each of `size` nodes, given the two ends of each edge.

    Leiden gets only the core of a huge graph, and the other nodes join their neighbours' clusters.
    """
    keys = np.minimum(ones, others).astype(np.int64) * size + np.maximum(ones, others)
    # Leiden's result depends on the order of the pairs, and this sorts them.
    keys, weights = np.unique(keys, return_counts=True)
    pairs = np.empty((3, len(keys)), np.int32)
    pairs[0], pairs[1], pairs[2] = keys // size, keys % size, weights
    del keys, weights
    clusters = np.full(size, _UNPLACED, np.int32)
    while pairs.size:
        found, first = _leiden(_core(pairs, size)), clusters.max() + 1
        clusters[list(map(int, found))] = first + np.array(list(found.values()))
        pairs = _spread(pairs, clusters)
    return clusters


def _leiden(pairs: Array) -> dict[str, int]:
    from graspologic_native import leiden

    nodes, ends = np.unique(pairs[:2], return_inverse=True)
    names = np.array(list(map(str, nodes.tolist())), object)[ends.reshape(2, -1)]
    edges = list(zip(*names.tolist(), pairs[2].tolist(), strict=True))
    clusters: dict[str, int] = leiden(edges, seed=_SEED, iterations=_ITERATIONS)[1]
    return clusters


def _core(pairs: Array, size: int) -> Array:
    """Return as many pairs as Leiden may have: those whose lesser end has the most neighbours."""
    if pairs.shape[1] <= _MOST_PAIRS:
        return pairs
    degrees = sum(np.bincount(ends, minlength=size) for ends in pairs[:2])
    ranks = np.argsort(np.argsort(-degrees, kind="stable")).astype(np.int32)
    first = np.maximum(ranks[pairs[0]], ranks[pairs[1]]).argsort(kind="stable")[:_MOST_PAIRS]
    return pairs[:, np.sort(first)]


def _spread(pairs: Array, clusters: Array) -> Array:
    """Put each node within reach in the cluster that it is most tied to. Return the other pairs."""
    while True:
        is_free = clusters[pairs[:2]] == _UNPLACED
        ones, others, weights = pairs[:, is_free[0] != is_free[1]]
        pairs = pairs[:, is_free[0] & is_free[1]]
        if not len(weights):
            return pairs
        count = clusters.max() + 1
        nodes = np.where(clusters[ones] == _UNPLACED, ones, others).astype(np.int64)
        ties = nodes * count + np.maximum(clusters[ones], clusters[others])
        ties, votes = np.unique(np.repeat(ties, weights), return_counts=True)
        nodes, chosen = np.divmod(ties[np.lexsort((-votes, ties // count))], count)
        nodes, best = np.unique(nodes, return_index=True)
        clusters[nodes] = chosen[best]
