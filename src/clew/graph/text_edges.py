"""The edges that the text implies: links, front matter, and names that stand close together."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, takewhile
from pathlib import PurePath

from clew.formats.graph.statements import RELATES_TO, Support
from clew.store.graph_rows import Entity, Evidence, Excerpt, Rank
from clew.store.protocol import StoreReader
from clew.store.rows import Mention, Passage, Role

LINK = "links to"
# Each name is joined to this many that follow. Uncapped, a list would join each to all the others.
_REACH = 3
_SURE = (Role.NAME, Role.LINK)
_PASSAGES_AT_ONCE = 10_000  # each lot looks up the common names again

_Stated = tuple[str, str, str, int | None, str]


class Mentions:
    """Tells which entity each name in some passages stands for."""

    def __init__(self, store: StoreReader, passages: Sequence[Passage]) -> None:
        keys = {mention.key for passage in passages for mention in passage.chunk.mentions}
        keys.update(key for passage in passages for key in passage.title_keys[:1])
        self._named = store.named(keys)

    def entities(self, passage: Passage) -> list[Entity]:
        """Return the entity that a passage's note is about, then those that it names."""
        meant = [self.title(passage), *(self.meant(m, passage) for m in passage.chunk.mentions)]
        return [entity for entity in dict.fromkeys(meant) if entity]

    def title(self, passage: Passage) -> Entity | None:
        """Return the entity that the passage's file is titled after."""
        if passage.imported or not passage.title_keys:
            return None
        return _choose(self._named.get(passage.title_keys[0], []), passage)

    def meant(self, mention: Mention, passage: Passage) -> Entity | None:
        """Return the entity that a mention stands for. What may be a plain word is no import."""
        holders = self._named.get(mention.key)
        entity = _choose(holders, passage) if holders else None
        return entity if entity and (entity.chunk or mention.role in _SURE) else None

    def archived(self) -> set[str]:
        """Return the ids of those of the entities that are archived."""
        return {e.id for holders in self._named.values() for _, e in holders if e.archived}

    def edges(self, passage: Passage) -> Collection[_Stated]:
        """Return each edge's subject, type and object, with its sentence and its verb."""
        title, found = self.title(passage), dict[_Stated, None]()
        by_sentence: dict[int, dict[str, None]] = defaultdict(dict)
        for mention in passage.chunk.mentions:
            if not (entity := self.meant(mention, passage)) or mention.role == Role.HEADING:
                continue
            is_link = mention.role == Role.LINK
            if (is_link or mention.relation) and title and title != entity:
                type, verb = (mention.relation, "") if mention.relation else (RELATES_TO, LINK)
                found[title.id, type, entity.id, mention.sentence if is_link else None, verb] = None
            if not mention.relation:
                by_sentence[mention.sentence][entity.id] = None
        for sentence, named in by_sentence.items():
            # Mentions are listed links first, so their order is no guide to an edge's direction.
            ids = list(named)
            for place, one in enumerate(ids, 1):
                for other in ids[place : place + _REACH]:
                    first, second = (one, other) if one < other else (other, one)
                    found[first, RELATES_TO, second, sentence, ""] = None
        return found

    def evidence(self, passage: Passage) -> Iterator[Evidence]:
        """Yield those edges, each with its quote and its place."""
        for subject, type, target, sentence, verb in self.edges(passage):
            said = quote(passage, sentence)
            yield Evidence(
                subject, type, target, Support(verb, said.text, valid_from=passage.valid_from),
                passage.source.path, said.line, passage.recorded_at, passage.record, said.chunk,
            )  # fmt: skip


def quote(passage: Passage, sentence: int | None) -> Excerpt:
    """Quote a sentence of a passage. With none, only point to its start."""
    chunk = passage.chunk
    line = passage.lines(chunk.sentences[sentence or 0])[0]
    text = "" if sentence is None else chunk.sentence(sentence)
    return Excerpt(text, passage.source.path, passage.record, line, chunk.id)


def text_evidence(store: StoreReader, passages: Sequence[Passage]) -> Iterator[Evidence]:
    """Yield the edges of passages. Imported documents have none: their sources state their own."""
    own = [passage for passage in passages if not passage.imported]
    return chain.from_iterable(map(Mentions(store, own).evidence, own))


def all_text(store: StoreReader) -> Iterator[tuple[Mentions, list[Passage]]]:
    """Yield all passages that are not imported, in lots, each with its names."""
    every = store.all_passages() if store.has_own_text() else ()
    own = (passage for passage in every if not passage.imported)
    while lot := list(islice(own, _PASSAGES_AT_ONCE)):
        yield Mentions(store, lot), lot


def _choose(holders: list[tuple[Rank, Entity]], passage: Passage) -> Entity | None:
    """Prefer what the text knows, then a name to an alias, then the nearest file's namesake."""
    if len(holders) < 2:
        return holders[0][1] if holders else None
    path = passage.source.path
    merits = [_merit(rank, entity, path) for rank, entity in holders]
    best = max(merits)
    return holders[merits.index(best)][1] if merits.count(best) == 1 else None


def _merit(rank: Rank, entity: Entity, path: str) -> tuple[int, bool, int, int]:
    # A mere name has a home only if the user has split it off, and then it is meant there alone.
    is_split_off = rank == Rank.MENTION and entity.home is not None
    at_home = is_split_off and (1 if PurePath(path).is_relative_to(entity.home or "") else -1)
    return at_home, entity.chunk is not None, -rank, _shared_steps(entity.home or "", path)


@lru_cache(maxsize=10_000)
def _shared_steps(one: str, other: str) -> int:
    steps = zip(PurePath(one).parts, PurePath(other).parts, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], steps)))
