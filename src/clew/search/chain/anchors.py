"""Anchors: the names in a passage that a chain could follow to another."""

from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from clew.search.corpus import Corpus
from clew.search.pool import FIRST_SENTENCE_ROW
from clew.store.next_hop import Bridging
from clew.store.rows import NameUse, Passage, Role
from clew.text.lexicon import EVERYDAY, commonness
from clew.text.markup import plain
from clew.text.names import name_key, phrases, short_forms
from clew.text.words import FUNCTION_WORDS, normalise, terms, words

_MOST_ANCHORS = 60
_MOST_REMEMBERED = 2000  # passages
# How many terms before and after a name say what part it plays ("directed by ...").
_BEFORE, _AFTER = 6, 3
_UNUSED = NameUse(0, 0)


class Anchor(Struct, frozen=True):
    """A name to follow. `is_own`: the passage is about it. `chunks`: how many mention it."""

    key: str
    surface: str
    phrase: str
    sentence: int
    neighbours: frozenset[str]
    is_own: bool
    is_link: bool
    is_certain: bool
    about: int
    chunks: int


class _Sighting(NamedTuple):
    surface: str
    sentence: int
    role: Role


def find_anchors(corpus: Corpus, passages: list[Passage]) -> list[list[Anchor]]:
    """Return each passage's own names, the names that it mentions, and the titles in its text.

    Titles are looked for now, in any case and inside longer names, because a title may have been
    indexed after the passage was.
    """
    known = corpus.remember(_found_anchors)
    if len(known) > _MOST_REMEMBERED:
        known.clear()
    found = {p.chunk.id: anchors for p in passages if (anchors := known.get(p.chunk.id))}
    if new := [passage for passage in passages if passage.chunk.id not in found]:
        found.update(zip((p.chunk.id for p in new), _anchors(corpus, new), strict=True))
        known.update(found)
    return [found[passage.chunk.id] for passage in passages]


def _found_anchors(_: Corpus) -> dict[str, list[Anchor]]:
    """Start the anchors by chunk id. A wider search passes through the same passages again."""
    return {}


def _anchors(corpus: Corpus, passages: list[Passage]) -> list[list[Anchor]]:
    stored = [_stored_names(passage) for passage in passages]
    possible = [_Phrases(passage) for passage in passages]
    uses = corpus.store.name_uses(set().union(*stored, *(each.keys for each in possible)))
    titled = {key for key, use in uses.items() if use.about}
    chosen = [
        names | each.sightings(titled - names.keys())
        for names, each in zip(stored, possible, strict=True)
    ]
    spelled = (_phrase(s.surface) for names in chosen for s in names.values())
    counts = corpus.term_counts({phrase for phrase in spelled if " " not in phrase})
    found = []
    for passage, names in zip(passages, chosen, strict=True):
        rows = passage.chunk.terms.split("\n")[FIRST_SENTENCE_ROW:]
        anchors = []
        for key, (surface, sentence, role) in names.items():
            use, phrase = uses.get(key, _UNUSED), _phrase(surface)
            anchors.append(
                Anchor(
                    key=key,
                    surface=surface,
                    phrase=phrase,
                    sentence=sentence,
                    neighbours=_neighbours(rows[sentence], phrase) if rows else frozenset(),
                    is_own=role >= Role.HEADING,
                    is_link=role == Role.LINK,
                    is_certain=role != Role.DOUBTFUL,
                    about=use.about,
                    chunks=max(use.mentions, use.about, counts.get(phrase, 1)),
                )
            )
        found.append(
            sorted(anchors, key=lambda anchor: (not anchor.about, anchor.chunks))[:_MOST_ANCHORS]
        )
    return found


class Prospects:
    """The names in a passage that may be anchors, before the store has said which are titles."""

    def __init__(self, passage: Passage) -> None:
        self._stored = _stored_names(passage)
        self._sightings = _Phrases(passage).sightings(None) | self._stored
        self.keys = self._sightings.keys()
        self.certain = [key for key, s in self._sightings.items() if s.role != Role.DOUBTFUL]

    def bridging(self, wanted: list[str]) -> Bridging:
        """Return the search for one of its certain anchors together with a wanted term."""
        phrases = {key: _phrase(self._sightings[key].surface) for key in self.certain}
        stored = [phrases.pop(key) for key in self.certain if key in self._stored]
        return Bridging(stored, phrases, wanted)


@lru_cache(maxsize=10_000)
def _phrase(surface: str) -> str:
    parts = terms(surface)
    return " ".join(parts[1:] if parts[1:] and parts[0] == "the" else parts)


def _stored_names(passage: Passage) -> dict[str, _Sighting]:
    names: dict[str, _Sighting] = {}
    own = [passage.title]
    for mention in sorted(passage.chunk.mentions, key=lambda m: -m.role):
        if mention.role == Role.SUBJECT:
            own.append(mention.surface)
        if mention.role != Role.HEADING:
            names.setdefault(
                mention.key, _Sighting(mention.surface, mention.sentence, mention.role)
            )
    for form in (form for name in own for form in short_forms(name)):
        names[name_key(form)] = _Sighting(form, 0, Role.SUBJECT)
    return {key: sighting for key, sighting in names.items() if _phrase(sighting.surface)}


class _Phrases:
    """The runs of words in a passage that could be titles. There are hundreds, and few are."""

    def __init__(self, passage: Passage) -> None:
        chunk = passage.chunk
        self._sentences = [normalise(plain(chunk.sentence(n))) for n in range(len(chunk.sentences))]
        self._words = list(map(words, self._sentences))
        self._places: dict[str, tuple[int, int, int]] = {}
        for index, parts in enumerate(self._words):
            for key, first, end in phrases(parts):
                if end - first > 1 or parts[first].text[0].isupper() or commonness(key) < EVERYDAY:
                    self._places.setdefault(key, (index, first, end))
        self.keys = self._places.keys()

    def sightings(self, keys: Container[str] | None) -> dict[str, _Sighting]:
        """Return where some of them, or all, first stand."""
        found = {}
        for key in self.keys if keys is None else filter(keys.__contains__, self.keys):
            index, first, end = self._places[key]
            opener, last = self._words[index][first], self._words[index][end - 1]
            role = Role.NAME if end - first > 1 and opener.text[0].isupper() else Role.DOUBTFUL
            found[key] = _Sighting(self._sentences[index][opener.start : last.end], index, role)
        return found


def _neighbours(row: str, phrase: str) -> frozenset[str]:
    before, found, after = f" {row} ".partition(f" {phrase} ")
    nearby = before.split()[-_BEFORE:] + after.split()[:_AFTER] if found else []
    return frozenset(nearby) - FUNCTION_WORDS
