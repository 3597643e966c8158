"""Finds entities, and reads their aliases, sources and edges off what the sources assert."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from clew.records import EntityDetails, Relation, SearchMode, Source
from clew.retrieval.corpus import Corpus
from clew.retrieval.query import Query
from clew.retrieval.ranking import dense_share, vector_for
from clew.store.rows import Entity, Naming, Passage, Role
from clew.text.names import name_key, phrases
from clew.text.words import index_terms

_FEWEST_CANDIDATES = 40
_MOST_SOURCES = 20
_MOST_RELATIONS = 20
# Without a cap, a list would join each of its names to all the others.
_MOST_NAMES_IN_A_SENTENCE = 6
_NAME_SHARE = 0.6


def called(corpus: Corpus, name: str) -> list[Entity]:
    """Return the entities with this very name or, if there are none, with this alias."""
    key = name_key(name)
    return _resolve(corpus, {key}).get(key, [])


def rank_entities(query: Query, mode: SearchMode, limit: int) -> list[tuple[Entity, float]]:
    """Rank entities by name and description. An exact name or alias scores 1."""
    corpus, vector = query.corpus, vector_for(query, mode)
    wanted = max(_FEWEST_CANDIDATES, limit)
    scores: dict[Entity, float] = defaultdict(float)
    share = 0 if vector is None else dense_share(mode)
    if vector is not None:
        for entity, cosine in corpus.store.nearest_entities(vector, wanted):
            scores[entity] += share * max(0, float(corpus.similarity(np.array([cosine]))[0]))
    if mode != "vector":
        named = _resolve(corpus, {key for key, _, _ in phrases(query.words)}).values()
        matching = corpus.store.matching_entities(query.terms, wanted)
        for entity in dict.fromkeys([*matching, *(entity for each in named for entity in each)]):
            scores[entity] += (1 - share) * _word_match(query, entity) * 0.99
        scores.update(dict.fromkeys(called(corpus, query.text), 1.0))
    return sorted(scores.items(), key=lambda item: (-item[1], item[0].id))[:limit]


def details(corpus: Corpus, entity: Entity) -> EntityDetails:
    """Return an entity's aliases, and its first few sources and edges."""
    store = corpus.store
    aliases = [
        naming
        for path, naming in store.namings([entity.key])
        if naming.of == entity.key and _applies_to(entity, path, naming)
    ]
    keys = {entity.key, *(naming.key for naming in aliases)}
    own = store.passages([entity.chunk])
    mentioning = store.mentioning(keys, 2 * _MOST_SOURCES)
    sources = dict.fromkeys(
        Source(title=p.title, path=p.source.path, record=p.record) for p in own + mentioning
    )
    return EntityDetails(
        aliases=sorted({naming.surface for naming in aliases} - {entity.name}),
        sources=list(sources)[:_MOST_SOURCES],
        relations=_relations(corpus, entity, keys, mentioning),
    )


def _applies_to(entity: Entity, path: str, naming: Naming) -> bool:
    """Tell whether a naming is this namesake's: an alias holds only for the file that gives it."""
    return naming.kind == "abbreviation" or path == entity.home


def _word_match(query: Query, entity: Entity) -> float:
    name, text = set(index_terms(entity.name)), set(index_terms(entity.description))
    in_name = sum(float(query.weights[query.column[t]]) for t in query.terms if t in name)
    in_text = sum(float(query.weights[query.column[t]]) for t in query.terms if t in name | text)
    asked = len(name.intersection(query.terms)) / (len(name) or 1)
    return _NAME_SHARE * (in_name + asked) / 2 + (1 - _NAME_SHARE) * in_text


def _resolve(corpus: Corpus, keys: set[str]) -> dict[str, list[Entity]]:
    """Return the entities that each key may mean. Several are namesakes, and none is guessed."""
    namings = [(path, n) for path, n in corpus.store.namings(keys) if n.key in keys]
    by_key = defaultdict(list)
    for entity in corpus.store.entities(keys | {naming.of for _, naming in namings}):
        by_key[entity.key].append(entity)
    meant = {key: by_key[key] for key in sorted(keys) if by_key[key]}
    for path, naming in namings:
        for entity in by_key[naming.of] if not by_key[naming.key] else ():
            is_its_alias = _applies_to(entity, path, naming)
            if is_its_alias and entity not in meant.setdefault(naming.key, []):
                meant[naming.key].append(entity)
    return meant


def _relations(
    corpus: Corpus, entity: Entity, keys: set[str], mentioning: list[Passage]
) -> list[Relation]:
    """Return one edge for each neighbour: links first, then names in the same sentence."""
    edges = []
    for passage, fact in corpus.store.facts(keys, 4 * _MOST_RELATIONS):
        if fact.object in keys:
            edges.append((fact.subject, passage, fact.sentence))
        elif entity.home in (None, passage.source.path):
            edges.append((fact.object, passage, fact.sentence))
    edges += [edge for passage in mentioning for edge in _co_mentions(passage, keys)]
    meant = _resolve(corpus, {key for key, _, _ in edges} - keys)
    relations: dict[str, Relation] = {}
    for key, passage, sentence in edges:
        for neighbour in meant.get(key, [])[:1]:
            relations.setdefault(
                neighbour.key,
                Relation(
                    type="RELATES_TO",
                    name=neighbour.name,
                    sentence=passage.chunk.sentence(sentence),
                    path=passage.source.path,
                    record=passage.record,
                    lines=passage.lines(passage.chunk.sentences[sentence]),
                ),
            )
    return list(relations.values())[:_MOST_RELATIONS]


def _co_mentions(passage: Passage, keys: set[str]) -> Iterator[tuple[str, Passage, int]]:
    by_sentence: dict[int, dict[str, None]] = defaultdict(dict)
    for mention in passage.chunk.mentions:
        if mention.role != Role.HEADING:
            by_sentence[mention.sentence][mention.key] = None
    for sentence, names in by_sentence.items():
        if keys.intersection(names):
            others = [key for key in names if key not in keys]
            yield from ((key, passage, sentence) for key in others[:_MOST_NAMES_IN_A_SENTENCE])
