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

    def widen(self, graph: Graph) -> None:
        near = {entity.id: entity for entity in self.frontier}
        reached: dict[str, tuple[Entity, list[Edge]]] = {}
        for edge in graph.edges(self.frontier):
            for start, end in ((edge.subject, edge.object), (edge.object, edge.subject)):
                if start.id in near and end.id not in self.ways:
                    way = [*self.ways[start.id], edge]
                    if end.id not in reached or _merit(way) < _merit(reached[end.id][1]):
                        reached[end.id] = (end, way)
        self.ways |= {uid: way for uid, (_, way) in reached.items()}
        best = sorted(reached.values(), key=lambda found: _merit(found[1]))
        self.frontier = [entity for entity, _ in best[:_WIDEST_FRONTIER]]


def shortest_paths(
    graph: Graph, source: Entity, target: Entity, most_hops: int = MOST_HOPS
) -> list[list[Edge]]:
    """Return the shortest paths, best supported first. Edges are followed either way."""
    direct = [edge for edge in graph.edges([source]) if edge.other(source).id == target.id]
    if direct or source == target:
        return [[edge] for edge in sorted(direct, key=strength)]
    here, there = (_Side([end], {end.id: []}) for end in (source, target))
    for _ in range(most_hops):
        side = min(here, there, key=lambda side: len(side.frontier))
        if not side.frontier:
            break
        side.widen(graph)
        if met := sorted(here.ways.keys() & there.ways.keys()):
            return sorted((here.ways[uid] + there.ways[uid][::-1] for uid in met), key=_merit)
    return []


def _merit(path: list[Edge]) -> tuple[object, ...]:
    """Judge a path by its length, and then by its weakest edge."""
    return len(path), *sorted(map(strength, path), reverse=True)
