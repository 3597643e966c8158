"""Finds the places where a question names an entity, a type, or something that the graph lacks."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from msgspec import Struct

from clew.agent.routing.intents import is_asked_with
from clew.formats.graph.statements import PROTEIN
from clew.graph.kinds import head_of, kind_of, singulars
from clew.graph.lookup import candidates, strongest, without_possessive
from clew.retrieval.corpus import Corpus
from clew.store.graph_rows import Entity, Rank
from clew.text.lexicon import FAMILIAR, commonness, is_attested, segment
from clew.text.names import find_names, phrases
from clew.text.patterns import regex
from clew.text.words import Word, is_function_word, is_unspaced, words
from clew.tools.counts import DOCUMENTS, ENTITIES, node_types

# Words this common are verbs and fillers, which neither narrow a name nor mark an intent.
FILLER = 5.2
_INFLECTED = regex(r".*(?:ing|ed|ly|[^us]s)")
_JOINED = regex(r"[ -]|の")
_HEAD_NOUN = regex(r" (?:disease|syndrome|disorder|cancer)\b")
_AND = regex(r",? (?:and|or) |と")
_TOWARDS = regex(r"\b(?:to|with|for|of) \Z")
_IDENTIFIER = regex(r"[\w-]+:[\w-]+|\b(?=[\w-]*\d)[\w-]{6,}", re.A)
_ANY_DOCUMENT = (
    "論文",
    "document",
    "note",
    "file",
    "page",
    "paper",
    "article",
    "publication",
    "文書",
)
_ANY_ENTITY = ("entity", "エンティティ")


class Spot(Struct, frozen=True):
    """Words that may name a thing. With no `entities`, it is a thing that the graph lacks.

    One that is not `sure` may be an ordinary word, as "cell" and "patients" mostly are.
    """

    text: str
    start: int
    end: int
    entities: tuple[Entity, ...] = ()
    sure: bool = True

    def may_be(self, *kinds: str) -> bool:
        """Tell whether it could be of one of these kinds."""
        return not self.entities or any(kind_of(e.type) in kinds for e in self.entities)

    def overlaps(self, start: int, end: int) -> bool:
        """Tell whether it shares a character with a span."""
        return self.start < end and start < self.end


def find_spots(corpus: Corpus, text: str) -> list[Spot]:
    """Return the names in a question, in order. Of two that overlap, the longer stands."""
    known = [*_known(corpus, text), *_identified(corpus, text)]
    unknown = [spot for spot in _unknown(text) if not _is_explained(spot, text, known)]
    unknown += _partners(text, known)
    spots: list[Spot] = []
    for spot in sorted(known + unknown, key=lambda spot: spot.start - spot.end):
        if not any(other.overlaps(spot.start, spot.end) for other in spots):
            spots.append(spot)
    return sorted(spots, key=lambda spot: spot.start)


def narrowed(text: str, spots: list[Spot]) -> list[Spot]:
    """Widen each name over a word that narrows it: canine asthma is not the graph's asthma."""
    narrowing = [
        word
        for word in segment(text)
        if _may_narrow(word) and not any(spot.overlaps(word.start, word.end) for spot in spots)
    ]
    widened = []
    for spot in spots:
        before = [w.start for w in narrowing if _JOINED.fullmatch(text, w.end, spot.start)]
        after = [w.end for w in narrowing if text[spot.end : w.start] == " "]
        if not spot.entities and (noun := _HEAD_NOUN.match(text, spot.end)):
            after.append(noun.end())
        start, end = min([spot.start, *before]), max([spot.end, *after])
        widened.append(Spot(text[start:end], start, end) if before or after else spot)
    return widened


def find_types(corpus: Corpus, text: str) -> list[tuple[Word, str]]:
    """Return the words that name a type of node in the project, each with that type."""
    of_entities, of_documents = corpus.remember(node_types)
    types = dict.fromkeys(_ANY_DOCUMENT, DOCUMENTS) | dict.fromkeys(_ANY_ENTITY, ENTITIES)
    types |= {head: head for type in of_entities if (head := head_of(type))}
    types |= {kind_of(type): type for type in (*of_documents, *of_entities) if kind_of(type)}
    single = segment(text)
    double = [
        Word(text[a.start : b.end], a.folded + b.folded, a.start, b.end)
        for a, b in pairwise(single)
    ]
    found: list[tuple[Word, str]] = []
    for word in double + single:
        forms = [form for each in singulars(word.folded) for form in (kind_of(each), each)]
        type = next((types[form] for form in forms if form in types), None)
        if type and not any(other.start <= word.start < other.end for other, _ in found):
            found.append((word, type))
    # Where there is a type "list" or "project", the word may still be just the way of asking.
    return [each for each in found if unasked(each[0].text, "count", "list")] or found


def unasked(text: str, *intents: str) -> list[Word]:
    """Return the content words that are no part of how these intents, or any, are asked."""
    return [
        word
        for word in segment(text)
        if not is_function_word(word.folded)
        and not is_asked_with(word, *intents)
        and (len(word.text) > 1 or not word.text.isascii())
    ]


def _may_narrow(word: Word) -> bool:
    opens_as_a_verb = not word.start and word.text.istitle()
    return (
        bool(unasked(word.text))
        and not opens_as_a_verb
        and commonness(word.folded) < FILLER
        and not _INFLECTED.fullmatch(word.folded)
    )


def _is_explained(unknown: Spot, text: str, known: list[Spot]) -> bool:
    """Tell whether a run of capitals is just known names side by side, as in "TP53 MDM2"."""
    inside = (w for w in unasked(text) if unknown.overlaps(w.start, w.end))
    return all(any(s.sure and s.overlaps(w.start, w.end) for s in known) for w in inside)


def _known(corpus: Corpus, text: str) -> Iterator[Spot]:
    parts = words(text)
    spans = [
        (key, parts[first].start, parts[end - 1].end)
        for written, first, end in phrases(parts)
        for key in dict.fromkeys([written, without_possessive(written)])
        if parts[end - 1].folded != "s" or key == written
    ]
    store, keys = corpus.store, {key for key, _, _ in spans}
    # A search for the same words comes next, and starts with their uses.
    store.prefetch(partial(store.named, keys), partial(store.name_uses, keys))
    named = store.named(keys)
    for key, start, end in spans:
        if key in named and (end - start > 1 or is_unspaced(key)):
            said = text[start:end]
            entities = tuple(strongest(named[key], said))
            yield Spot(said, start, end, entities, _is_sure(said, start, named[key][0]))


def _identified(corpus: Corpus, text: str) -> Iterator[Spot]:
    corpus.store.prefetch(
        *(partial(candidates, corpus.store, i) for i in _IDENTIFIER.findall(text))
    )
    for match in _IDENTIFIER.finditer(text):
        if entities := candidates(corpus.store, match[0], archived=True):
            yield Spot(match[0], *match.span(), tuple(entities))


def _partners(text: str, known: list[Spot]) -> Iterator[Spot]:
    """Yield the plain words that stand where a name would: "obesity and asthma", "… to asthma?"."""
    sure = [spot for spot in known if spot.sure]
    for word in unasked(text) if sure else ():
        if commonness(word.folded) >= FILLER:
            continue
        is_conjoined = any(
            _AND.fullmatch(text, min(s.end, word.end), max(s.start, word.start)) for s in sure
        )
        is_object = _TOWARDS.search(text, 0, word.start) and not text[word.end :].strip("?!. ")
        if is_conjoined or is_object:
            yield Spot(word.text, word.start, word.end, sure=is_conjoined)


def _is_sure(said: str, start: int, best: tuple[Rank, Entity]) -> bool:
    rank, entity = best
    if not unasked(said):
        return False
    is_plain = said.isalpha() and (said.islower() or (said.istitle() and not start))
    is_loose = rank != Rank.NAME or kind_of(entity.type) == PROTEIN or not entity.path
    return not (is_plain and is_loose and commonness(said.lower()) >= FAMILIAR)


def _unknown(text: str) -> Iterator[Spot]:
    """Yield what is shaped like a name, and words that nobody writes."""
    for name in find_names(text):
        opens_plainly = not name.start and is_attested(name.key.partition(" ")[0])
        if name.certain and name.surface.isascii() and not opens_plainly and unasked(name.surface):
            yield Spot(name.surface, name.start, name.end)
    for word in unasked(text):
        if word.folded.isascii() and word.folded.isalpha() and not is_attested(word.folded):
            yield Spot(word.text, word.start, word.end)
