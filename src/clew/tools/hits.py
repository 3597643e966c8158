"""Turns what retrieval finds into hits."""

from clew.records import Hit, HitKind
from clew.retrieval.corpus import Corpus
from clew.retrieval.entities import details
from clew.retrieval.ranking import Scored
from clew.store.rows import Entity, Passage


def passage_hit(project: str, scored: Scored, kind: HitKind = "chunk") -> Hit:
    """Return a chunk, or the document that it stands for."""
    passage = scored.passage
    return Hit(
        id=passage.chunk.id if kind == "chunk" else passage.document,
        project=project,
        kind=kind,
        title=passage.title,
        text=passage.chunk.text,
        score=round(scored.score, 4),
        path=passage.source.path,
        record=passage.record,
        lines=passage.lines(),
        headings=list(passage.chunk.headings),
        via=scored.via,
    )


def entity_hit(corpus: Corpus, entity: Entity, score: float, described_in: Passage) -> Hit:
    """Return an entity, placed at the sentence that describes it."""
    span = None if entity.sentence is None else described_in.chunk.sentences[entity.sentence]
    return Hit(
        id=entity.id,
        project=corpus.project,
        kind="entity",
        title=entity.name,
        text=entity.description,
        score=round(score, 4),
        path=described_in.source.path,
        record=described_in.record,
        lines=described_in.lines(span),
        entity=details(corpus, entity),
    )
