"""The things that a question names, and how much each of its words matters."""

from collections.abc import Iterator

from msgspec import Struct

from clew.search.corpus import Corpus
from clew.text.language import language_of
from clew.text.lexicon import EVERYDAY, FAMILIAR, commonness, is_attested, split_compound
from clew.text.names import find_names
from clew.text.packs.registry import CUES, pack_for
from clew.text.patterns import regex
from clew.text.sentences import Span
from clew.text.wording import wording
from clew.text.words import Word, is_function_word, is_katakana, is_unspaced, terms, words

_QUOTED = regex(r'"([^"]{2,60})"|“([^”]{2,60})”|「([^」]{2,40})」|`([^`]{2,60})`')
_FORM = CUES.form
_WELL_KNOWN = 4e-7  # uses per word of running text


class Ingredient(Struct, frozen=True):
    """A content word, with its share of the question and the number of chunks that hold it."""

    text: str
    folded: str
    start: int
    end: int
    weight: float
    chunks: int


class Concept(Struct, frozen=True):
    """A name or a noun phrase. Only a name must be found as written: a phrase may be reworded."""

    text: str
    ingredients: list[Ingredient]
    is_name: bool

    @property
    def weight(self) -> float:
        """Its share of the question."""
        return sum(ingredient.weight for ingredient in self.ingredients)

    @property
    def is_common(self) -> bool:
        """Whether it is made of words that everybody knows, and so can be put in other words."""
        return self.is_translatable and all(commonness(word.folded) for word in self.ingredients)

    @property
    def is_translatable(self) -> bool:
        """Whether another language would have its own words for it, as it has not for "IL-6"."""
        return all(
            is_unspaced(word.folded) or (word.folded.isalpha() and len(word.folded) > 1)
            for word in self.ingredients
        )


def find_concepts(corpus: Corpus, text: str, subject: str | None) -> list[Concept]:
    """Group a question's content words into names and phrases, leaving out asides."""
    names = list(_name_spans(text, subject))
    concepts = []
    for group in _groups(text, _ingredients(corpus, text), names):
        name = _name_around(group[0], names)
        start, end = name or (group[0].start, group[-1].end)
        # A thing named only to set the scene ("like in Vim") need not be in the project.
        is_aside = _FORM.aside_before.search(text, 0, start) or _FORM.aside_after.match(text, end)
        if not (name and is_aside):
            concepts.append(Concept(text[start:end], group, is_name=name is not None))
    return concepts


def focus(question: str, concepts: list[Concept]) -> list[Ingredient]:
    """Return the words that say what is wanted: "price" in "What is the price of the tool?".

    They come last in a head-final language, else first, or as a last verb: "Where is it made?".
    """
    phrases = [concept.ingredients for concept in concepts if not concept.is_name]
    if not phrases:
        return []
    if pack_for(language_of(question)).is_head_final:
        return phrases[-1][-2:]
    return phrases[-1][-1:] if _FORM.verb_last.match(question) else phrases[0][:2]


def _groups(text: str, ingredients: list[Ingredient], names: list[Span]) -> list[list[Ingredient]]:
    """Group the words of one name, and other words that stand side by side."""
    groups: list[list[Ingredient]] = []
    for previous, word in zip([None, *ingredients], ingredients, strict=False):
        name = _name_around(word, names)
        joiners = ("", "-") if is_unspaced(word.folded) else ("", "-", " ")
        if (
            previous
            and name == _name_around(previous, names)
            and (name or text[previous.end : word.start] in joiners)
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
    return groups


def _name_around(word: Ingredient, names: list[Span]) -> Span | None:
    return next(((start, end) for start, end in names if start <= word.start < end), None)


def _name_spans(text: str, subject: str | None) -> Iterator[Span]:
    """Yield the spans that name something, the surest first."""
    if subject and (start := text.find(subject)) >= 0:
        yield start, start + len(subject)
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
            yield name.start, name.end
    for word in parts:
        if _is_jargon(word):
            yield word.start, word.end


def _is_jargon(word: Word) -> bool:
    """Tell whether a word is too rare to be a way of rewording something: "webdav"."""
    if is_unspaced(word.folded):
        is_unknown = not any(commonness(piece) for piece in split_compound(word.folded))
        return is_katakana(word.folded) and len(word.folded) > 2 and is_unknown
    return len(word.folded) > 2 and not word.folded[0].isdigit() and _is_rare(word.folded)


def _is_rare(folded: str) -> bool:
    """Tell whether a spaced word is neither common nor built from common ones."""
    if commonness(folded) or is_attested(folded, _WELL_KNOWN):
        return False
    roots = {folded, CUES.words.prefix.sub("", folded)}
    roots |= {CUES.words.suffix.sub(ending, root) for root in roots for ending in ("", "e")}
    halves = ((folded[:cut], folded[cut:]) for cut in range(3, len(folded) - 2))
    is_compound = any(min(map(commonness, pair)) >= FAMILIAR for pair in halves)
    # Brands are compounds too, but "nextcloud" is not in use as "frontend" is.
    return not (any(map(commonness, roots)) or (is_compound and is_attested(folded)))


def _ingredients(corpus: Corpus, text: str) -> list[Ingredient]:
    every = wording(text).words
    content = [word for word in every if not _is_grammar(word, text)] or every
    counts = corpus.term_counts({term for word in content for term in terms(word.folded)})
    chunks = {w: min((counts[term] for term in terms(w.folded)), default=0) for w in content}
    weights = {w: corpus.idf(max(1, chunks[w])) * _specificity(w.folded) for w in content}
    total = sum(weights.values())
    return [
        Ingredient(w.text, w.folded, w.start, w.end, weights[w] / total, chunks[w]) for w in content
    ]


def _is_grammar(word: Word, text: str) -> bool:
    """Capitals make a function word a name: the gene WAS, vitamin A."""
    is_name = word.text.isupper() and word.text != "I" and (word.start or len(word.text) > 1)
    if word.folded in _FORM.asking_words:
        return True
    return is_function_word(word.folded) and not (is_name and not text.isupper())


def _specificity(folded: str) -> float:
    """Return 1 for a rare word, falling to 0.15 for the likes of "thing" and "get"."""
    if len(folded) == 1 and is_unspaced(folded):
        return 0.2
    return min(1.0, max(0.15, 1 - (commonness(folded) - EVERYDAY + 0.5) / 2))
