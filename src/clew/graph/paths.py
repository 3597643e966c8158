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
    here, there = (_Side([end], {end.id: []}) for end in (source, target))
    edges = graph.edges([source])
    direct = [edge for edge in edges if edge.other(source).id == target.id]
    if direct or source == target:
        return [[edge] for edge in sorted(direct, key=strength)]
    here.widen(edges)
    for _ in range(most_hops - 1):
        side = min(here, there, key=lambda side: len(side.frontier))
        if not side.frontier:
            break
        side.widen(graph.edges(side.frontier))
        if met := sorted(here.ways.keys() & there.ways.keys()):
            return sorted((here.ways[uid] + there.ways[uid][::-1] for uid in met), key=_merit)
    return []


def _merit(path: list[Edge]) -> tuple[object, ...]:
    """Judge a path by its length, and then by its weakest edge."""
    return len(path), *sorted(map(strength, path), reverse=True)
