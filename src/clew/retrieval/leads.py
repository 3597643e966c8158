"""The names in a passage that a chain could follow to another."""

from dataclasses import dataclass
from typing import NamedTuple

from clew.retrieval.corpus import Corpus
from clew.retrieval.pool import FIRST_SENTENCE_ROW
from clew.store.rows import NameUse, Passage, Role
from clew.text.lexicon import EVERYDAY, commonness
from clew.text.markup import plain
from clew.text.names import name_key, phrases, short_forms
from clew.text.words import FUNCTION_WORDS, normalise, terms, words

_MOST_LEADS = 60
# How many terms before and after a name say what part it plays ("directed by ...").
_BEFORE, _AFTER = 6, 3
_UNUSED = NameUse(0, 0)


@dataclass(frozen=True, slots=True)
class Lead:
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


def find_leads(corpus: Corpus, passages: list[Passage]) -> list[list[Lead]]:
    """Return each passage's own names, the names that it mentions, and the titles in its text.

    Titles are looked for now, in any case and inside longer names, because a title may have been
    indexed after the passage was.
    """
    stored = [_stored_names(passage) for passage in passages]
    possible = [_possible_titles(passage) for passage in passages]
    uses = corpus.store.name_uses({key for names in stored + possible for key in names})
    chosen = [
        names | {k: s for k, s in maybe.items() if k not in names and uses.get(k, _UNUSED).about}
        for names, maybe in zip(stored, possible, strict=True)
    ]
    phrase_of = {key: terms(s.surface) for names in chosen for key, s in names.items()}
    counts = corpus.term_counts({parts[0] for parts in phrase_of.values() if len(parts) == 1})
    found = []
    for passage, names in zip(passages, chosen, strict=True):
        rows = passage.chunk.terms.split("\n")[FIRST_SENTENCE_ROW:]
        leads = []
        for key, (surface, sentence, role) in names.items():
            use, parts = uses.get(key, _UNUSED), terms(surface)
            phrase = " ".join(parts[1:] if parts[0] == "the" and parts[1:] else parts)
            leads.append(
                Lead(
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
        found.append(sorted(leads, key=lambda lead: (not lead.about, lead.chunks))[:_MOST_LEADS])
    return found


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
    return {key: sighting for key, sighting in names.items() if terms(sighting.surface)}


def _possible_titles(passage: Passage) -> dict[str, _Sighting]:
    found: dict[str, _Sighting] = {}
    for index in range(len(passage.chunk.sentences)):
        sentence = normalise(plain(passage.chunk.sentence(index)))
        parts = words(sentence)
        for key, first, end in phrases(parts):
            is_cased = parts[first].text[0].isupper()
            if key in found or (end - first == 1 and not is_cased and commonness(key) >= EVERYDAY):
                continue
            role = Role.NAME if is_cased and end - first > 1 else Role.DOUBTFUL
            found[key] = _Sighting(sentence[parts[first].start : parts[end - 1].end], index, role)
    return found


def _neighbours(row: str, phrase: str) -> frozenset[str]:
    before, found, after = f" {row} ".partition(f" {phrase} ")
    nearby = before.split()[-_BEFORE:] + after.split()[:_AFTER] if found else []
    return frozenset(nearby) - FUNCTION_WORDS
