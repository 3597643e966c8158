"""The shortest way from one entity to another, searched from both ends."""

from dataclasses import dataclass, field

from clew.graph.edges import Edge, Graph, strength
from clew.store.graph_rows import Entity

MOST_HOPS = 4
# Beyond this a frontier is most of the graph, and a path through it would mean nothing.
_WIDEST_FRONTIER = 2000


@dataclass
class _Side:
    """The entities reached from one end, each with the best way there."""

    frontier: list[Entity]
    ways: dict[str, list[Edge]] = field(default_factory=dict)

    def widen(self, edges: list[Edge]) -> None:
        """Go one hop on, along the frontier's edges. The best way to an entity comes first."""
        near = {entity.id for entity in self.frontier}
        onward = [
            (end, [*self.ways[start.id], edge])
            for edge in edges
            for start, end in ((edge.subject, edge.object), (edge.object, edge.subject))
            if start.id in near and end.id not in self.ways
        ]
        onward.sort(key=lambda step: _merit(step[1]))
        reached = [end for end, way in onward if self.ways.setdefault(end.id, way) is way]
        self.frontier = reached[:_WIDEST_FRONTIER]


def shortest_paths(
    graph: Graph, source: Entity, target: Entity, most_hops: int = MOST_HOPS
) -> list[list[Edge]]:
    """Return the shortest paths, best supported first. Edges are followed either way."""
    if source == target:
        most_hops = 1
    here, there = (_Side([end], {end.id: []}) for end in (source, target))
    for hops in range(1, most_hops + 1):
        narrow, wide = sorted((here, there), key=lambda side: len(side.frontier))
        # Asking only for the edges that close the gap saves reading a whole ring of the graph.
        if bridges := graph.between(narrow.frontier, wide.frontier):
            return sorted((_across(here, bridge, there) for bridge in bridges), key=_merit)
        if hops < most_hops:
            narrow.widen(graph.edges(narrow.frontier))
    return []


def _across(here: _Side, bridge: Edge, there: _Side) -> list[Edge]:
    near, far = bridge.subject.id, bridge.object.id
    if near not in here.ways or far not in there.ways:
        near, far = far, near
    return [*here.ways[near], bridge, *reversed(there.ways[far])]


def _merit(path: list[Edge]) -> tuple[object, ...]:
    """Judge a path by its length, and then by its weakest edge."""
    return len(path), *sorted(map(strength, path), reverse=True)
