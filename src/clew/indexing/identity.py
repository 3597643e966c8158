"""Derives entities from what the sources assert. Nothing is ever merged in place."""

from clew.indexing.progress import Progress
from clew.store.protocol import Store
from clew.store.rows import Assertions, Entity, Passage, Role, content_id
from clew.text.lexicon import EVERYDAY, commonness

_KEYS_PER_TRANSACTION = 2000


def refresh_entities(store: Store, progress: Progress) -> None:
    """Bring up to date the entities of every name that a change has touched."""
    total, done = store.stale_names(), 0
    while done < total and (count := store.refresh_entities(derive, _KEYS_PER_TRANSACTION)):
        done += count
        progress("entities", min(done, total), total)


def derive(said: Assertions) -> list[Entity]:
    """Return the entities that own a name key.

    Each file titled so is one, which keeps namesakes apart. Otherwise the name gets a node if it is
    linked to or recurs, unless it is another entity's alias.
    """
    by_file: dict[str, list[Passage]] = {}
    for opening in said.titled:
        by_file.setdefault(opening.source.path, []).append(opening)
    if by_file:
        return [_titled(said.key, openings) for openings in by_file.values()]
    # An ordinary word is capitalised now and then without being a name: "Save", "Free".
    recurs = said.chunks > 1 and said.certain > (commonness(said.key) >= EVERYDAY)
    if said.best is None or said.is_alias or not (recurs or said.is_linked):
        return []
    chunk = said.best.chunk
    mention = max(
        (m for m in chunk.mentions if m.key == said.key), key=lambda m: (m.fit, m.role == Role.NAME)
    )
    description = chunk.sentence(mention.sentence)
    uid = content_id("entity", said.key)
    return [Entity(uid, said.key, mention.surface, description, chunk.id, mention.sentence, None)]


def _titled(key: str, openings: list[Passage]) -> Entity:
    opening = max(openings, key=lambda passage: _best_sentence(passage)[0])
    chunk, path = opening.chunk, opening.source.path
    sentence = _best_sentence(opening)[1]
    description = "" if sentence is None else chunk.sentence(sentence)
    uid = content_id("entity", key, path)
    return Entity(uid, key, opening.title, description, chunk.id, sentence, path)


def _best_sentence(opening: Passage) -> tuple[int, int | None]:
    """Return the fit and index of the sentence that defines the title, else of the first."""
    chunk = opening.chunk
    if not chunk.sentences:
        return -1, None
    fits = {0: 4}
    for mention in chunk.mentions:
        if mention.key in opening.title_keys:
            fits[mention.sentence] = max(mention.fit, fits.get(mention.sentence, 0))
    best = max(fits, key=fits.__getitem__)
    return fits[best], best
