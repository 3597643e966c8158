import numpy as np
import pytest

from clew.indexing.communities import partition as module
from clew.indexing.communities.partition import partition


def teams(count, size):
    """Cliques in a ring, each with a tail of two nodes. Return the edges, and each node's team."""
    edges = []
    for first in range(0, count * (size + 2), size + 2):
        edges += [(first + a, first + b) for a in range(size) for b in range(a)]
        edges += [(first, first + size), (first + size, first + size + 1)]
        edges.append((first + 1, (first + size + 4) % (count * (size + 2))))
    return np.array(edges).T, np.arange(count * (size + 2)) // (size + 2)


def groups(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels.tolist()))


@pytest.mark.parametrize("most_pairs", [10**6, 6 * 29])
def test_the_nodes_outside_the_core_join_their_neighbours(monkeypatch, most_pairs):
    monkeypatch.setattr(module, "_MOST_PAIRS", most_pairs)
    edges, expected = teams(6, 8)
    assert groups(partition(*edges, len(expected))) == groups(expected)


def test_a_part_that_the_core_does_not_reach_gets_a_cluster_of_its_own(monkeypatch):
    monkeypatch.setattr(module, "_MOST_PAIRS", 3)
    edges = np.array([(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (6, 7)]).T
    assert groups(partition(*edges, 8)) == [[0, 1, 2], [3, 4, 5], [6, 7]]
