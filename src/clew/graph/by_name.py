"""The graph by exact names, as its sources wrote them, whatever identity has made of the claims.

This is the memory server's view. It has what was imported or written, and nothing of the text.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property

from msgspec import Struct

from clew.formats.graph.statements import Standing
from clew.graph.keys import key_of
from clew.graph.profile import Profile
from clew.graph.validity import with_ends
from clew.store.graph_rows import UPSERTS, Entity, Evidence, Member
from clew.store.protocol import StoreReader
from clew.text.dates import is_within, today

_Row = tuple[int | None, str, str]  # a statement's line, type and verb


class Node(Struct, frozen=True, rename={"type": "entityType"}):
    """An entity, known by its exact name."""

    name: str
    type: str
    observations: list[str]


class Link(Struct, frozen=True, rename={"source": "from", "target": "to", "type": "relationType"}):
    """A relation from one name to another, in the active voice."""

    source: str
    target: str
    type: str


class NamedGraph:
    """The part of the graph at some `names`, or all of it. Lists are in the order of writing."""

    def __init__(
        self, store: StoreReader, names: Collection[str] | None = None, day: str | None = None
    ) -> None:
        self._store = store
        self._day = day or today()
        self._names = None if names is None else set(names)
        if names is None:
            entities = store.entities(None)
        else:
            named = store.named({key_of(name) for name in names})
            entities = {entity.id: entity for holders in named.values() for _, entity in holders}
        self._members = store.members(None if names is None else entities)
        held = [
            (member, entities[uid])
            for uid, members in self._members.items()
            for member in members
            if member.chunk is None and self._has(member.claim.name)
        ]
        held.sort(key=lambda h: _age(h[0].path, h[0].claim.line, h[0].claim.recorded_at))
        self._ids = None if names is None else {entity.id for _, entity in held}
        self.claims: dict[str, list[Member]] = {}
        self.definitions: dict[str, list[Member]] = {}
        self.entities: dict[str, Entity] = {}
        for member, entity in held:
            self.claims.setdefault(member.claim.name, []).append(member)
            if member.claim.standing == Standing.DEFINES:
                self.definitions.setdefault(member.claim.name, []).append(member)
                self.entities.setdefault(member.claim.name, entity)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """The entities that some source defines. A description counts as an observation."""
        nodes = {}
        for name, members in self.definitions.items():
            described = (member.claim.description for member in members)
            observed = Profile(self.entities[name], members).observations(self._day)
            type = next((member.claim.type for member in members if member.claim.type), "")
            nodes[name] = Node(name, type, [*dict.fromkeys([*filter(None, described), *observed])])
        return nodes

    @cached_property
    def links(self) -> list[Link]:
        """The relations that hold, and have one of the names at either end."""
        return self.true_links(self._store.evidence(self._ids))

    def inner_evidence(self) -> list[Evidence]:
        """Return the statements, of any time, of the edges with one of the names at both ends."""
        return self._store.evidence_between(self._ids or (), self._ids or ())

    def true_links(self, evidence: list[Evidence]) -> list[Link]:
        """Return the distinct relations that the evidence states and has not ended."""
        true = [
            each
            for each in with_ends(evidence)
            if is_within(self._day, each.support.valid_from, each.support.valid_to)
        ]
        true.sort(key=lambda e: _age(e.path, e.line, e.support.recorded_at or e.recorded_at))
        return list(dict.fromkeys(link for link, _ in self.stated(true)))

    def stated(self, evidence: list[Evidence]) -> Iterator[tuple[Link, Evidence]]:
        """Yield each statement with its ends as its source spells them."""
        ends = {end for each in evidence for end in (each.subject, each.object)}
        members = self._members | self._store.members(ends - self._members.keys())
        spelt = defaultdict(set)
        for uid in ends:
            for member in members[uid]:
                spelt[uid, member.path].add(member.claim.name)
        rows = cache(self._rows)
        for each in evidence:
            sources, targets = spelt[each.subject, each.path], spelt[each.object, each.path]
            pairs = [(source, target) for source in sources for target in targets]
            if len(pairs) > 1:  # one file has several names for an end, so look at its row
                row = rows(each.path)[each.line, each.type, each.support.verb]
                pairs = [pair for pair in row if pair[0] in sources and pair[1] in targets]
            for source, target in pairs:
                if self._has(source) or self._has(target):
                    yield Link(source, target, each.relation), each

    def _has(self, name: str) -> bool:
        return self._names is None or name in self._names

    def _rows(self, path: str) -> dict[_Row, list[tuple[str, str]]]:
        contents = self._store.contents(self._store.imports()[path])
        names = {claim.ref: claim.name for claim in contents.claims}
        rows = defaultdict(list)
        for a in contents.assertions:
            rows[a.line, a.type, a.support.verb].append((names[a.subject], names[a.object]))
        return rows


def _age(path: str, line: int | None, recorded_at: str | None) -> tuple[str, str, int]:
    """Sort files first, each in its own order, and then what tools wrote, by time."""
    return (recorded_at or "") if path.startswith(UPSERTS) else "", path, line or 0
