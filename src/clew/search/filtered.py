"""A store that shows only what a filter keeps. Every search, hop and graph tool reads through it.

Counts of terms, names and types stay those of the whole project, so a filter changes no score.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NoReturn, TypeVar

from msgspec.structs import replace

from clew.arrays import Vector
from clew.errors import UsageError
from clew.formats.graph.statements import Claim
from clew.graph.keys import spellings
from clew.search.paths import files_matching
from clew.store.filters import Entry, Filter, file_day
from clew.store.graph_rows import Community, Entity, Evidence, Import, Member, Rank, title_of
from clew.store.next_hop import NextHop
from clew.store.protocol import StoreReader
from clew.store.rows import Passage, Role, content_id
from clew.text.markup import plain

# These tell nothing that a source says, or are asked only about what was found.
UNFILTERED = frozenset(
    """location format snapshot prefetch close is_replaced counts extent roots model setting
    term_counts terms_from name_uses has_own_text locate text memories ending paths files
    edits keys_from entity_types dialect document_labels""".split()  # noqa: SIM905
)
_EVERY = 2**31 - 100
# Entities are shared among documents, so no store can search just some documents' entities.
# This many times as many as are wanted are looked through.
_WIDENINGS = (1, 8, 64)
_MENTIONS_TRIED = 3

_T = TypeVar("_T")
_Among = Collection[str] | None
# Whether it is surely a name there, how well it is described, and the chunk, sentence and text.
_Use = tuple[bool, int, str, int, str]


class FilteredStore:
    """See `StoreReader` for what each method returns. It is valid for one revision.

    A row of an imported graph is no document, so it is judged by its file's path and date.
    An entity is shown if a kept source speaks of it, and is described by that source.
    """

    def __init__(self, store: StoreReader, wanted: Filter) -> None:
        self._store, self._wanted = store, wanted
        self._paths = paths_kept(store, wanted)
        self._days = {entry.document: entry.own_day for entry in store.entries(wanted, self._paths)}
        self.among = frozenset(self._days)
        self._seen: dict[str, tuple[Entity, list[Member]] | None] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in UNFILTERED:
            raise AttributeError(f"{name} is not defined under a filter")
        return getattr(self._store, name)

    @property
    def is_empty(self) -> bool:
        """Whether the filter keeps no document and no imported file."""
        return not (self.among or self._imports)

    def prefetch_hop(self, foresee: Callable[[], NextHop]) -> None:
        """Fetch nothing: a server would foresee the hop without the filter."""

    def cypher(self, *_: object, **__: object) -> NoReturn:
        """Refuse, since a query could read anything."""
        raise UsageError("Cypher does not go by filters. Put the conditions in the query.")

    def entries(self, wanted: Filter, paths: Collection[str] | None) -> list[Entry]:
        return [e for e in self._store.entries(wanted, paths) if e.document in self.among]

    def matching(
        self,
        groups: Sequence[Collection[str]],
        limit: int,
        among: _Among = None,
        but: str | None = None,
    ) -> list[Passage]:
        return self._store.matching(groups, limit, self._within(among), but)

    def nearest(self, vector: Vector, limit: int, among: _Among = None) -> list[Passage]:
        return self._store.nearest(vector, limit, self._within(among))

    def about(self, keys: Collection[str], limit: int, among: _Among = None) -> list[Passage]:
        return self._store.about(keys, limit, self._within(among))

    def mentioning(self, keys: Collection[str], limit: int, among: _Among = None) -> list[Passage]:
        return self._store.mentioning(keys, limit, self._within(among))

    def linking(self, keys: Collection[str], limit: int, among: _Among = None) -> list[Passage]:
        return self._store.linking(keys, limit, self._within(among))

    def passages(self, ids: Sequence[str]) -> list[Passage]:
        return [p for p in self._store.passages(ids) if p.document in self.among]

    def openings(self, documents: Collection[str]) -> list[Passage]:
        return self._store.openings(self._within(documents))

    def passages_of(self, documents: Collection[str]) -> list[Passage]:
        return self._store.passages_of(self._within(documents))

    def all_passages(self) -> Iterator[Passage]:
        return iter(sorted(self.passages_of(self.among), key=lambda passage: passage.chunk.id))

    def dated(self, first: str, end: str, limit: int) -> list[str]:
        days = {document: day for document, day in self._days.items() if day and first <= day < end}
        return sorted(sorted(days), key=days.__getitem__, reverse=True)[:limit]

    def titles(self, labels: Collection[str], limit: int, offset: int) -> list[Passage]:
        kept = [p for p in self._store.titles(labels, _EVERY, 0) if p.document in self.among]
        return kept[offset : offset + limit]

    def imports(self) -> dict[str, Import]:
        return self._imports

    def edge_types(self) -> list[tuple[str, str, str]]:
        return self._store.edge_types() if self._imports else []

    def entities(self, ids: Collection[str] | None) -> dict[str, Entity]:
        return self._shown(self._store.entities(ids).values())

    def named(self, keys: Collection[str]) -> dict[str, list[tuple[Rank, Entity]]]:
        named = self._store.named(keys)
        shown = self._shown(entity for holders in named.values() for _, entity in holders)
        return {
            key: kept
            for key, holders in named.items()
            if (kept := [(rank, shown[e.id]) for rank, e in holders if e.id in shown])
        }

    def members(self, ids: Collection[str] | None) -> dict[str, list[Member]]:
        return {uid: seen[1] for uid in self.entities(ids) if (seen := self._seen[uid])}

    def evidence(self, ids: Collection[str] | None, types: Collection[str] = ()) -> list[Evidence]:
        stated = self._store.evidence(ids, types) if self._imports else []
        return [each for each in stated if each.path in self._imports]

    def evidence_between(self, ids: Collection[str], others: Collection[str]) -> list[Evidence]:
        return [e for e in self._store.evidence_between(ids, others) if e.path in self._imports]

    def entities_of(self, types: Collection[str], limit: int, offset: int) -> list[Entity]:
        end = offset + limit
        for reach in (*(min(_EVERY, times * end) for times in _WIDENINGS), _EVERY):
            found = self._store.entities_of(types, reach, 0)
            if len(shown := self._shown(found)) >= end or len(found) < reach:
                break
        return list(shown.values())[offset:end]

    def matching_entities(self, terms: Collection[str], limit: int) -> list[Entity]:
        search = partial(self._store.matching_entities, terms)
        return _first(limit, search, lambda found: list(self._shown(found).values()))

    def nearest_entities(self, vector: Vector, limit: int) -> list[tuple[Entity, float]]:
        def kept(found: list[tuple[Entity, float]]) -> list[tuple[Entity, float]]:
            shown = self._shown(entity for entity, _ in found)
            return [(shown[entity.id], cosine) for entity, cosine in found if entity.id in shown]

        return _first(limit, partial(self._store.nearest_entities, vector), kept)

    def communities(self, level: int, limit: int) -> list[Community]:
        return _first(limit, partial(self._store.communities, level), self._retold)

    def communities_of(self, ids: Collection[str] | None) -> dict[str, list[Community]]:
        return {uid: self._retold(each) for uid, each in self._store.communities_of(ids).items()}

    def matching_communities(self, terms: Collection[str], limit: int) -> list[Community]:
        return _first(limit, partial(self._store.matching_communities, terms), self._retold)

    def nearest_communities(self, vector: Vector, limit: int) -> list[tuple[Community, float]]:
        def kept(found: list[tuple[Community, float]]) -> list[tuple[Community, float]]:
            cosines = {community.id: cosine for community, cosine in found}
            return [(c, cosines[c.id]) for c in self._retold([each for each, _ in found])]

        return _first(limit, partial(self._store.nearest_communities, vector), kept)

    @cached_property
    def _imports(self) -> dict[str, Import]:
        """The imported files whose rows are kept."""
        wanted = self._wanted
        return {
            path: source
            for path, source in self._store.imports().items()
            if not (wanted.tags or wanted.where)
            and (self._paths is None or path in self._paths)
            and wanted.spans(file_day(source.file.stamp, source.recorded_at))
        }

    def _within(self, documents: _Among) -> frozenset[str]:
        if documents is None or documents is self.among:
            return self.among
        return self.among.intersection(documents)

    def _shown(self, entities: Iterable[Entity]) -> dict[str, Entity]:
        """Return, by id and in order, the entities that a kept source speaks of."""
        by_id = {entity.id: entity for entity in entities}
        if new := [uid for uid in by_id if uid not in self._seen]:
            members = self._store.members(new)
            chunks = [m.chunk for each in members.values() for m in each if m.chunk]
            keys = {key for each in members.values() for m in each for key in spellings(m)}
            reads = partial(self.passages, chunks), partial(self.mentioning, keys, _MENTIONS_TRIED)
            self._store.prefetch(*reads)
            kept, uses = {passage.chunk.id for passage in reads[0]()}, _uses(reads[1]())
            for uid in new:
                self._seen[uid] = self._as_seen(by_id[uid], members.get(uid, []), kept, uses)
        return {uid: seen[0] for uid in by_id if (seen := self._seen[uid])}

    def _as_seen(
        self, entity: Entity, members: list[Member], chunks: set[str], uses: dict[str, _Use]
    ) -> tuple[Entity, list[Member]] | None:
        """Return an entity and its claims, less all that only other sources say of it."""
        kept = [m for m in members if (m.chunk in chunks if m.chunk else m.path in self._imports)]
        if len(kept) == len(members):
            return entity, members
        found = (uses[key] for member in members for key in spellings(member) if key in uses)
        use = max((u for u in found if u[0] or entity.chunk), key=lambda u: u[:2], default=None)
        is_listed = any(
            content_id(m.path, record) in self.among
            for m in members
            for record in m.claim.documents
        )
        if not (kept or use or is_listed):
            return None
        if entity.chunk not in chunks:
            chunk, sentence, text = use[2:] if use and entity.chunk else (None, None, "")
            told = entity.description if entity.path in self._imports else text
            entity = replace(entity, description=told, chunk=chunk, sentence=sentence)
        if entity.path and entity.path not in self._imports:
            told = next((m.claim.description for m in kept if m.claim.description), "")
            entity = replace(entity, description=told, path=None, line=None)
        return entity, kept + [_names_only(m, entity) for m in members if m not in kept]

    def _retold(self, communities: list[Community]) -> list[Community]:
        """Cut each summary to its lines from kept sources. One that has none is left out."""
        quoted = [e.chunk for community in communities for e in community.excerpts if e.chunk]
        chunks = {passage.chunk.id for passage in self.passages(quoted)}
        retold = []
        for community in communities:
            excerpts = tuple(
                each
                for each in community.excerpts
                if (each.chunk in chunks if each.chunk else each.path in self._imports)
            )
            if excerpts == community.excerpts:
                retold.append(community)
            elif excerpts:
                said = " ".join(each.text for each in excerpts)
                names = tuple(name for name in community.leaders if name in said)
                title = title_of(names)
                retold.append(
                    replace(community, title=title, leaders=names, excerpts=excerpts, written=())
                )
        return retold


def paths_kept(store: StoreReader, wanted: Filter) -> set[str] | None:
    """Return the files that a filter's paths stand for, or None if it has none."""
    if not wanted.paths:
        return None
    files, roots = store.paths(), store.roots()
    return {file for glob in wanted.paths for file in files_matching(glob, files, roots)}


def _uses(passages: list[Passage]) -> dict[str, _Use]:
    """Return the sentence that best describes each name key."""
    best: dict[str, tuple[bool, int, str, int]] = {}
    chunks = {passage.chunk.id: passage.chunk for passage in passages}
    for chunk in chunks.values():
        for mention in chunk.mentions:
            use = mention.role in (Role.NAME, Role.LINK), mention.fit, chunk.id, mention.sentence
            best[mention.key] = max(use, best.get(mention.key, use))
    return {
        key: (*use, " ".join(plain(chunks[use[2]].sentence(use[3])).split()))
        for key, use in best.items()
    }


def _names_only(member: Member, entity: Entity) -> Member:
    """Keep of a claim what it takes to find the entity in the kept documents."""
    claim = member.claim
    names = Claim(
        claim.ref, claim.name, None, claim.standing, claim.type, claim.labels, claim.ids,
        aliases=claim.aliases, documents=claim.documents,
    )  # fmt: skip
    path = member.path if claim.documents else ""  # the ids of its documents derive from it
    return Member(names, path, member.chunk and (entity.chunk or ""), entity.sentence)


def _first(
    limit: int, search: Callable[[int], list[_T]], keep: Callable[[list[_T]], list[_T]]
) -> list[_T]:
    """Widen a search until `limit` of its results are kept."""
    for reach in (min(_EVERY, times * limit) for times in _WIDENINGS):
        found = search(reach)
        if len(kept := keep(found)) >= limit or len(found) < reach:
            break
    return kept[:limit]
