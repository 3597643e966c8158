"""Turns what retrieval finds into hits."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from clew.formats.memory.metadata import BOOKKEEPING
from clew.records.entities import CommunityDetails, Source
from clew.records.hits import Hit, HitKind
from clew.records.memories import MemoryDetails
from clew.search.corpus import Corpus
from clew.search.details import details
from clew.search.memory.memories import Memories
from clew.search.scored import Scored
from clew.store.filters import file_day
from clew.store.graph_rows import Community, Entity, Excerpt
from clew.store.rows import Passage
from clew.tools.registry import Findings

_IN_DETAILS = BOOKKEEPING | {"id", "title", "tags", "created", "modified"}


def passage_hit(corpus: Corpus, scored: Scored, kind: HitKind = "chunk") -> Hit:
    """Return a chunk, or the document that it stands for."""
    passage = scored.passage
    memory = memory_details(corpus.memories, passage.document)
    fields = msgspec.json.decode(passage.metadata)
    if memory:  # these are in its details
        fields = {name: value for name, value in fields.items() if name not in _IN_DETAILS}
    url = fields.get("url")
    return Hit(
        id=hit_id(corpus, passage, kind),
        project=corpus.project,
        kind=kind,
        title=passage.title,
        text=passage.chunk.text,
        score=round(scored.score, 4),
        path=passage.source.path,
        record=passage.record,
        lines=passage.lines(),
        headings=list(passage.chunk.headings),
        page=passage.chunk.page,
        url=url if isinstance(url, str) and url.startswith(("https://", "http://")) else None,
        date=passage.valid_from or file_day(passage.source.stamp, passage.recorded_at),
        tags=list(passage.tags),
        metadata=fields,
        superseded=memory is not None and memory.status != "current",
        via=scored.via,
        memory=memory,
    )


def hit_id(corpus: Corpus, passage: Passage, kind: HitKind = "chunk") -> str:
    """Return a hit's id. A memory's is its own, with `#2` and so on for its later chunks."""
    if not (card := corpus.memories.cards.get(passage.document)):
        return passage.chunk.id if kind == "chunk" else passage.document
    is_later = kind == "chunk" and passage.chunk.position > 0
    return f"{card.memory.id}#{passage.chunk.position + 1}" if is_later else card.memory.id


def passages_by_id(corpus: Corpus, ids: Sequence[str]) -> dict[str, Passage]:
    """Return the passages that have these ids as hits, or as chunks."""
    cards = (card for each in ids for card in corpus.memories.named(each))
    own = corpus.store.passages_of({card.document for card in cards})
    found = {hit_id(corpus, passage): passage for passage in own}
    found |= {passage.chunk.id: passage for passage in corpus.store.passages(ids)}
    return {each: found[each] for each in ids if each in found}


def memory_details(memories: Memories, document: str) -> MemoryDetails | None:
    """Describe a document that is a memory."""
    if not (card := memories.cards.get(document)):
        return None
    memory, replacement = card.memory, memories.replacement(document)
    return MemoryDetails(
        id=memory.id,
        type=memory.type,
        namespace=memory.namespace,
        scope=memories.scope(card),
        tags=list(card.tags),
        created=memory.created,
        modified=memory.modified,
        valid_until=memory.valid_until,
        confidence=memory.confidence,
        strength=round(memories.strength(card), 3),
        citations=list(memory.citations),
        relationships=[{"type": link.type, "target": link.target} for link in memory.links],
        status=memories.status(document),
        superseded_by=replacement.memory.id if replacement else None,
        conflicts_with=[rival.memory.id for rival in memories.rivals(document)],
    )


def entity_findings(corpus: Corpus, ranked: list[tuple[Entity, float]]) -> Findings:
    """Return entities, and the passages that describe those that the text speaks of."""
    described = partial(corpus.store.passages, [e.chunk for e, _ in ranked if e.chunk])
    corpus.store.prefetch(described, *(partial(details, corpus, entity) for entity, _ in ranked))
    passages = {passage.chunk.id: passage for passage in described()}
    return Findings(
        [_entity_hit(corpus, e, score, passages.get(e.chunk or "")) for e, score in ranked],
        [Scored(passages[e.chunk], score) for e, score in ranked if e.chunk in passages],
    )


def stated_hit(corpus: Corpus, entity: Entity, stated: Excerpt) -> Hit:
    """Return an entity, placed at a statement about it."""
    return Hit(
        id=entity.id,
        project=corpus.project,
        kind="entity",
        title=entity.name,
        text=stated.text,
        score=1.0,
        path=stated.path,
        record=stated.record,
        lines=(stated.line, stated.line) if stated.line else None,
    )


def community_hit(corpus: Corpus, community: Community, score: float) -> Hit:
    """Return a community, with the source of each line of its summary."""
    sources = [
        Source(title=Path(e.path).stem, path=e.path, record=e.record, line=e.line)
        for _, e in community.lines
        if e.path
    ]
    return Hit(
        id=community.id,
        project=corpus.project,
        kind="community",
        title=community.title,
        text=community.summary,
        score=round(score, 4),
        path=None,
        record=None,
        lines=None,
        community=CommunityDetails(
            level=community.level,
            size=community.size,
            parent=community.parent,
            members=list(community.leaders),
            sources=sources,
        ),
    )


def _entity_hit(corpus: Corpus, entity: Entity, score: float, passage: Passage | None) -> Hit:
    """Return an entity, placed at the row or the sentence that describes it."""
    path, record, lines = entity.path, None, (entity.line, entity.line) if entity.line else None
    if passage and not path:
        span = None if entity.sentence is None else passage.chunk.sentences[entity.sentence]
        path, record, lines = passage.source.path, passage.record, passage.lines(span)
    return Hit(
        id=entity.id,
        project=corpus.project,
        kind="entity",
        title=entity.name,
        text=entity.description,
        score=round(score, 4),
        path=path,
        record=record,
        lines=lines,
        entity=details(corpus, entity),
    )
