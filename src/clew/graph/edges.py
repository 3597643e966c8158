"""The graph on one day: imported edges and the text's, each with all that supports it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial

from msgspec import Struct

from clew.formats.graph.statements import RELATES_TO
from clew.graph.keys import spellings
from clew.graph.text_edges import all_text, text_evidence
from clew.graph.validity import with_ends
from clew.store.graph_rows import Entity, Evidence
from clew.store.protocol import StoreReader
from clew.store.rows import Passage
from clew.text.dates import is_within, today

# Bounds the work for a name that is everywhere. Its most telling passages come first.
_PASSAGES_PER_NAME = 40
_LINKS_PER_ENTITY = 80

Strength = tuple[bool, float, int, int]


class Edge(Struct, eq=False):
    """All statements of one relation between two entities."""

    subject: Entity
    object: Entity
    evidence: list[Evidence]
    sort_key: Strength | None = None  # kept by `strength`

    @property
    def type(self) -> str:
        """The edge's type in the graph."""
        return self.evidence[0].type

    @property
    def relation(self) -> str:
        """The type or, where that says nothing, the source's own word."""
        return self.evidence[0].relation

    @property
    def is_text(self) -> bool:
        """Whether it is read off the text, and not imported."""
        return self.evidence[0].chunk is not None

    @property
    def valid_from(self) -> str | None:
        """The first day on which it held, if every source gives one."""
        return min(each.support.valid_from or "" for each in self.evidence) or None

    @property
    def valid_to(self) -> str | None:
        """The day on which it ended."""
        return self.evidence[0].support.valid_to

    def other(self, end: Entity) -> Entity:
        """Return the end that is not this one."""
        return self.object if self.subject.id == end.id else self.subject


class Graph(Struct, frozen=True):
    """What was true `as_of` a day, or is today. Archived entities show only with `archived`."""

    store: StoreReader
    as_of: str | None = None
    archived: bool = False

    def edges(self, entities: Collection[Entity], types: Collection[str] = ()) -> list[Edge]:
        """Return the edges, of these types or of any, that touch the entities."""
        return self._joined(self._true(self._evidence(entities, types)))

    def between(self, entities: Collection[Entity], others: Collection[Entity]) -> list[Edge]:
        """Return the edges that join one of the entities to one of the others."""
        ids, far = {entity.id for entity in entities}, {entity.id for entity in others}
        stated = partial(self.store.evidence_between, ids, far)
        self.store.prefetch(stated, partial(self._implied, entities))
        implied = [
            each
            for each in self._implied(entities)
            if (each.subject in ids and each.object in far)
            or (each.object in ids and each.subject in far)
        ]
        return self._joined(self._true(with_ends(stated()) + implied))

    def history(self, entities: Collection[Entity]) -> list[Edge]:
        """Return the edges that touch the entities, whenever they were true."""
        return self._joined(self._evidence(entities, ()))

    def imported(self, ids: Collection[str] | None, type: str) -> list[Edge]:
        """Return the imported edges of a type at some entities or all, whenever they were true."""
        return self._joined(with_ends(self.store.evidence(ids, [type])))

    def all_edges(self, *, any_time: bool = False) -> list[Edge]:
        """Return every edge."""
        return self.edges_at(None, self.all_implied(), any_time=any_time)

    def all_implied(self) -> list[Evidence]:
        """Return what the text says of every edge."""
        lots = all_text(self.store)
        return [e for mentions, lot in lots for passage in lot for e in mentions.evidence(passage)]

    def edges_at(
        self, ids: Collection[str] | None, implied: list[Evidence], *, any_time: bool
    ) -> list[Edge]:
        """Return every edge of some entities or all, given `all_implied`."""
        evidence = with_ends(self.store.evidence(ids))
        evidence += (e for e in implied if ids is None or e.subject in ids or e.object in ids)
        return self._joined(evidence if any_time else self._true(evidence))

    def passages_naming(
        self, entities: Collection[Entity], *, only_links: bool = False
    ) -> list[Passage]:
        """Return passages that link from or to the entities, then those that may mention them."""
        members = self.store.members([entity.id for entity in entities])
        keys = {key for each in members.values() for member in each for key in spellings(member)}
        linking = partial(self.store.linking, keys, _LINKS_PER_ENTITY * len(entities))
        mentioning = partial(self.store.mentioning, () if only_links else keys, _PASSAGES_PER_NAME)
        self.store.prefetch(linking, mentioning)
        found = linking() + mentioning()
        return list({p.chunk.id: p for p in found if p.is_true_on(self.as_of)}.values())

    def _evidence(self, entities: Collection[Entity], types: Collection[str]) -> list[Evidence]:
        ids = {entity.id for entity in entities}
        stated = partial(self.store.evidence, ids, types)
        implied = partial(self._implied, entities, types)
        self.store.prefetch(stated, implied)
        return with_ends(stated()) + implied()

    def _implied(self, entities: Collection[Entity], types: Collection[str] = ()) -> list[Evidence]:
        if not (entities and self.store.has_own_text()):
            return []
        ids = {entity.id for entity in entities}
        # Front matter gives the only edges of other types, and each of those is a link.
        passages = self.passages_naming(
            entities, only_links=bool(types) and RELATES_TO not in types
        )
        return [
            each
            for each in text_evidence(self.store, passages)
            if (each.subject in ids or each.object in ids) and (not types or each.type in types)
        ]

    def _true(self, evidence: list[Evidence]) -> Iterable[Evidence]:
        day = self.as_of or today()
        for each in evidence:
            begins, ends = each.support.valid_from, each.support.valid_to
            # A note that is dated ahead is a plan, and is known today.
            if (
                not (begins or ends)
                or is_within(day, begins, ends)
                or (each.chunk and not self.as_of)
            ):
                yield each

    def _joined(self, evidence: Iterable[Evidence]) -> list[Edge]:
        grouped = defaultdict(list)
        for each in evidence:
            grouped[each.subject, each.object, each.relation, each.support.valid_to].append(each)
        found = self.store.entities({end for key in grouped for end in key[:2]})
        shown = {uid: e for uid, e in found.items() if self.archived or not e.archived}
        return [
            Edge(shown[subject], shown[target], statements)
            for (subject, target, _, _), statements in grouped.items()
            if subject in shown and target in shown
        ]


def best_score(evidence: Iterable[Evidence]) -> float | None:
    """Return the highest score that a source gives."""
    scores = (each.support.score for each in evidence)
    return max((score for score in scores if score is not None), default=None)


def pmids(evidence: Iterable[Evidence]) -> list[str]:
    """Return the PubMed ids that the sources give, each once."""
    return list(dict.fromkeys(pmid for each in evidence for pmid in each.support.pmids))


def paper_count(evidence: Collection[Evidence]) -> int:
    """Count the papers. A source's bare count may hold the listed ones, so it is not added."""
    return max([len(pmids(evidence)), *(each.support.papers for each in evidence)])


def strength(edge: Edge) -> Strength:
    """Sort the best-supported edges first: stated before implied, then by score and by papers."""
    evidence = edge.evidence
    if edge.is_text:
        return text_strength(edge.relation == RELATES_TO, len(evidence))
    if edge.sort_key is None:
        edge.sort_key = False, -(best_score(evidence) or 0), -paper_count(evidence), -len(evidence)
    return edge.sort_key


def text_strength(is_plain: bool, statements: int) -> Strength:
    """Return that of an edge in the text, which has no score. A plain one only joins two names."""
    return is_plain, 0, 0, -statements
