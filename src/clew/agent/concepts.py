"""The things that a question names, and whether the project holds those very things."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from clew.agent.analysis import Part
from clew.retrieval.corpus import Corpus
from clew.store.rows import Passage
from clew.text.language import language_of
from clew.text.lexicon import EVERYDAY, FAMILIAR, commonness, is_attested, split_compound
from clew.text.markup import plain
from clew.text.names import find_names, name_key
from clew.text.sentences import Span
from clew.text.wording import Wording
from clew.text.words import Word, is_function_word, is_katakana, is_unspaced, terms, words

_QUOTED = re.compile(r'"([^"]{2,60})"|“([^”]{2,60})”|「([^」]{2,40})」|`([^`]{2,60})`')
# A thing named only to set the scene ("like in Vim", "without Excel") need not be in the project.
_ASIDE_BEFORE = re.compile(
    r"\b(?:like(?: in| on| with| an?)?|unlike|as in|no|not|without|instead of|similar to) \Z", re.I
)
_ASIDE_AFTER = re.compile(r"[- ](?:style|like)\b|みたい|のよう|風|なしで|ではなく|じゃなく|の代わり")
_LOOKS_INTO = 12  # passages
# Measured on translations and synonyms; siblings that share no word stay below it.
_SAME_MEANING = 0.75
_MOST_NAMES_COMPARED = 12


@dataclass(frozen=True, slots=True)
class Ingredient:
    """A content word, with its share of the question and the number of chunks that hold it."""

    text: str
    folded: str
    start: int
    weight: float
    chunks: int


@dataclass(frozen=True, slots=True)
class Concept:
    """A name or a noun phrase. Only a name must be found as written: a phrase may be reworded."""

    text: str
    ingredients: list[Ingredient]
    is_name: bool

    @property
    def weight(self) -> float:
        """Its share of the question."""
        return sum(ingredient.weight for ingredient in self.ingredients)

    @property
    def is_translatable(self) -> bool:
        """Whether another language would have its own words for it, as it has not for "IL-6"."""
        return all(
            is_unspaced(word.folded) or (commonness(word.folded) and not word.text.isupper())
            for word in self.ingredients
        )


def find_concepts(corpus: Corpus, part: Part) -> list[Concept]:
    """Group a question's content words into names and phrases, leaving out asides."""
    text = part.text
    names = list(_name_spans(part))
    ingredients = _ingredients(corpus, text)
    groups, run = [], 0
    for previous, word in zip([None, *ingredients], ingredients, strict=False):
        between = text[previous.start + len(previous.text) : word.start] if previous else ","
        run += between not in ("", " ", "-") or (between == " " and is_unspaced(word.folded))
        groups.append(next((span for span in names if span[0] <= word.start < span[1]), run))
    concepts = []
    for group, members in groupby(zip(groups, ingredients, strict=True), key=lambda pair: pair[0]):
        inside = [word for _, word in members]
        reach = (inside[0].start, inside[-1].start + len(inside[-1].text))
        start, end = group if isinstance(group, tuple) else reach
        if not (_ASIDE_BEFORE.search(text, 0, start) or _ASIDE_AFTER.match(text, end)):
            concepts.append(Concept(text[start:end], inside, isinstance(group, tuple)))
        elif not isinstance(group, tuple):
            concepts.append(Concept(text[start:end], inside, is_name=False))
    return concepts


def wording_of(passages: list[Passage]) -> Wording:
    """Return the words of some passages, with their titles, aliases and headings."""
    return Wording(
        "\n. ".join(f"{' , '.join(p.title_keys)} , {p.chunk.context} , {p.chunk.text}" for p in passages)
    )


def is_in_project(corpus: Corpus, concept: Concept) -> bool:
    """Tell whether any passage names the concept."""
    name = Wording(concept.text)
    if corpus.store.name_uses([name_key(concept.text)]):
        return True
    each_word = [[" ".join(terms(word.text))] for word in concept.ingredients]
    as_written = [[" ".join(terms(concept.text)), *terms("".join(w.text for w in name.words))[:1]]]
    return any(
        wording_of([passage]).has_name(name)
        for groups in (as_written, each_word)
        for passage in corpus.store.matching(groups, _LOOKS_INTO)
    )


def has_other_name(corpus: Corpus, concept: Concept, passages: list[Passage]) -> bool:
    """Tell whether the passages name the concept in another language, or by a synonym.

    A near miss nearly always shares a word with what was asked, and a synonym nearly never.
    """
    language = language_of(concept.text)
    embedder = corpus.embedder_for(language)
    if embedder is None:
        return False
    asked = Wording(concept.text)
    is_proper = not concept.text.islower() and language == "en"
    others = [
        other
        for other in _names_in(passages)
        if not (is_proper and language_of(other) == language)
        and not any(asked.has_word(word.folded) for word in words(other))
    ]
    vector = embedder.query(concept.text)
    return any(
        corpus.similarity(embedder.query(other) @ vector) >= _SAME_MEANING
        for other in others[:_MOST_NAMES_COMPARED]
    )


def _names_in(passages: list[Passage]) -> list[str]:
    titles = [name for p in passages for name in (p.title, *p.chunk.headings[-1:])]
    mentioned = [mention.surface for p in passages for mention in p.chunk.mentions]
    return [plain(name) for name in dict.fromkeys(titles + mentioned) if name]


def _name_spans(part: Part) -> Iterator[Span]:
    """Yield the spans that name something, the surest first."""
    text = part.text
    if part.subject and (start := text.find(part.subject)) >= 0:
        yield start, start + len(part.subject)
    for match in _QUOTED.finditer(text):
        yield match.span(match.lastindex or 0)
    parts = words(text)
    # In a Question Typed Like This, capitals say nothing.
    has_case = any(word.text.islower() for word in parts) or len(parts) < 4 or not text.isascii()
    names = [name for name in find_names(text) if has_case and not is_unspaced(name.surface)]
    for name in names:
        is_verb_and_name = name.start == 0 and any(
            0 < other.start < len(name.surface) for other in names
        )
        if (name.certain or name.start) and not is_verb_and_name:
            yield name.start, name.start + len(name.surface)
    for word in parts:
        if _is_jargon(word):
            yield word.start, word.end


def _is_jargon(word: Word) -> bool:
    """Tell whether a word is too rare to be a way of rewording something: "webdav"."""
    if is_unspaced(word.folded):
        is_unknown = not any(commonness(piece) for piece in split_compound(word.folded))
        return is_katakana(word.folded) and len(word.folded) > 2 and is_unknown
    return len(word.folded) > 2 and not word.folded[0].isdigit() and is_rare(word.folded)


def is_rare(folded: str) -> bool:
    """Tell whether an English word is neither common nor built from common ones."""
    if commonness(folded) or is_attested(folded, 4e-7):
        return False
    bare = re.sub(r"\A(?:un|re|non|pre|de|mis|auto)|(?:s|es|ed|ing|able|er|ly)\Z", "", folded)
    return max(commonness(bare), commonness(f"{bare}e")) < FAMILIAR


def _ingredients(corpus: Corpus, text: str) -> list[Ingredient]:
    found = []
    for word in words(text):
        if is_unspaced(word.folded) and not is_function_word(word.folded):
            start = word.start
            for piece in split_compound(word.folded):
                found.append((piece, piece, start))
                start += len(piece)
        elif not is_function_word(word.folded) or (word.text.isupper() and len(word.text) > 1):
            found.append((word.text, word.folded, word.start))
    found = found or [(word.text, word.folded, word.start) for word in words(text)]
    counts = corpus.term_counts({term for _, folded, _ in found for term in terms(folded)})
    chunks = [min((counts[term] for term in terms(folded)), default=0) for _, folded, _ in found]
    weights = [
        corpus.idf(max(1, count)) * _specificity(folded)
        for (_, folded, _), count in zip(found, chunks, strict=True)
    ]
    return [
        Ingredient(*word, weight / sum(weights), count)
        for word, weight, count in zip(found, weights, chunks, strict=True)
    ]


def _specificity(folded: str) -> float:
    """Return 1 for a rare word, falling to 0.15 for the likes of "thing" and "get"."""
    if len(folded) == 1 and is_unspaced(folded):
        return 0.2
    return min(1.0, max(0.15, 1 - (commonness(folded) - EVERYDAY + 0.5) / 2))
