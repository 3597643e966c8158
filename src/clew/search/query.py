"""A query as the rankers see it: weighted terms, the titles that it names, and its vector."""

import logging
from collections.abc import Collection
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from clew.arrays import Vector, np
from clew.errors import UsageError
from clew.limits import QUERY_CHARACTERS, SEARCHED_CHARACTERS
from clew.search.corpus import Corpus
from clew.search.variants import respellings, variants
from clew.text.dates import today
from clew.text.language import language_of
from clew.text.lexicon import commonness, segment
from clew.text.literals import without_operators
from clew.text.names import find_names, phrases
from clew.text.packs.registry import CUES
from clew.text.periods import Period, cut_out, find_period
from clew.text.sentences import Span
from clew.text.words import (
    FUNCTION_WORDS,
    emoji,
    index_terms,
    is_function_word,
    is_katakana,
    is_unspaced,
    normalise,
    stem,
    terms,
    words,
)

_MOST_TERMS = 96
_ANY_EVENT = " ".join(CUES.time.any_event)
_OLDEST_ARCHIVE = 30  # years
_FOREIGN_SHARE = 0.02
_TRANSLATED_FROM = 30  # passages

_log = logging.getLogger(__name__)


class NamedTitle(Struct, frozen=True):
    """Words of the query that are a title, alias, heading or subject in the project."""

    key: str
    span: Span
    terms: frozenset[str]
    is_cased: bool
    is_longest: bool


def check_query(text: str) -> str:
    """Return the normalised query. Any string will do that holds a word or an emoji."""
    if len(text) > QUERY_CHARACTERS:
        raise UsageError(
            f"The query has more than {QUERY_CHARACTERS:,} characters. Ask in a few sentences."
        )
    text = without_operators(normalise(text))
    if not (terms(text) or emoji(text)):
        raise UsageError("The query has no word or number in it. Say what to look for.")
    if len(text) <= SEARCHED_CHARACTERS:
        return text
    start = found[0].start if (found := words(text)) else text.index(emoji(text)[0])
    if len(text := text[start:].rstrip()) <= SEARCHED_CHARACTERS:
        return text
    # The question comes before or after what was pasted, and seldom in the middle.
    half = SEARCHED_CHARACTERS // 2
    _log.warning(
        "The query is long, so only its first and last %s characters are searched for. "
        "Shorten it to the part that matters.",
        f"{half:,}",
    )
    return f"{text[:half]}\n{text[1 - half :]}"


def dated_period(corpus: Corpus, text: str) -> Period | None:
    """Return the period that a text names, if the project has any dates to hold against it."""
    if not corpus.remember(_has_dates):
        return None
    period = find_period(text, date.fromisoformat(corpus.as_of or today()))
    # In an archive that ends before it, "March" is that of an earlier year.
    for _ in range(_OLDEST_ARCHIVE):
        if not period or period.is_relative or _has_dates(corpus, period.first):
            break
        if (earlier := find_period(text, period.first - timedelta(1))) == period:
            break
        period = earlier
    return period


def _content(text: str) -> list[str]:
    return [t for w in words(text) if not is_function_word(w.folded) for t in terms(w.folded)]


def _has_dates(corpus: Corpus, since: date = date.min) -> bool:
    return bool(corpus.store.dated(since.isoformat(), date.max.isoformat(), 1))


class Query:
    """`terms` are those that the project knows, and `weight_of` their shares of the query.

    `shares` has those of all its terms, known or not. `period` is the time that it names, and
    `is_only_a_date` tells that it names nothing else, as in "What happened last week?".
    With `translates`, terms are added for loanwords. That takes the model.
    `variants` are the phrases that count as a term, such as the words of one of the `prefixes`.
    """

    def __init__(
        self, corpus: Corpus, text: str, *, translates: bool = False, prefixes: Collection[str] = ()
    ) -> None:
        self._translates = translates
        self.corpus = corpus
        self.text = check_query(text)
        self.period = dated_period(corpus, self.text)
        rest = cut_out(self.text, self.period) if self.period else ""
        self.is_only_a_date = self.period is not None and {*_content(rest)} <= {*terms(_ANY_EVENT)}
        if self.period and self.period.is_relative and not self.is_only_a_date:
            self.text = rest
        self.words = words(self.text)
        self.language = language_of(self.text)
        importance = self._importance()
        importance |= dict.fromkeys(map(stem, prefixes), 1.0)
        respelled = {t: each for t, each in respellings(self.text).items() if t in importance}
        spelled = [term for each in respelled.values() for p in each for term in p.split()]
        counts = corpus.term_counts([*importance, *spelled])
        self.variants = variants(corpus, respelled, prefixes)
        for term, others in self.variants.items():
            counts[term] = min(corpus.extent.chunks, counts[term] + sum(others.values()))
        every = {term: corpus.idf(counts[term]) * importance[term] for term in importance}
        raw = {term: weight for term, weight in every.items() if counts[term]}
        # The graph may hold a term that no passage does.
        heaviest = sorted(every, key=lambda term: -every[term])[:_MOST_TERMS]
        self.shares = _shares({term: every[term] for term in heaviest})
        self.terms = sorted(raw, key=lambda term: -raw[term])[:_MOST_TERMS]
        self.column = {term: column for column, term in enumerate(self.terms)}
        self.weight_of = _shares({term: raw[term] for term in self.terms})
        self.known_share = sum(importance[t] for t in raw) / sum(importance.values())

    @cached_property
    def sought(self) -> list[str]:
        """The terms and their variants: a passage that has one is a candidate."""
        others = (phrase for term in self.terms for phrase in self.variants.get(term, ()))
        return list(dict.fromkeys([*self.terms, *others]))

    @cached_property
    def vector(self) -> Vector | None:
        """The query's embedding, if the project has a model for its language."""
        embedder = self.corpus.embedder_for(self.language)
        return embedder.query(self.text) if embedder else None

    @cached_property
    def weights(self) -> Vector:
        """`weight_of`, with a column for each term."""
        return np.array(list(self.weight_of.values()), np.float32)

    @cached_property
    def specific_weights(self) -> Vector:
        """`weights`, less for everyday words: "thing" is rare in a manual, yet says nothing."""
        return np.array(list(self._damped(self.weight_of).values()), np.float32)

    @cached_property
    def in_name(self) -> Vector:
        """1 for each term that is part of a name, else 0."""
        inside = {t for name in find_names(self.text) if name.certain for t in terms(name.surface)}
        return np.array([term in inside for term in self.terms], np.float32)

    @cached_property
    def pairs(self) -> list[tuple[int, int, str]]:
        """Each two terms that follow one another: their columns, and the phrase that they span."""
        sequence = terms(self.text)
        places = [place for place, term in enumerate(sequence) if term in self.column]
        return [
            (self.column[sequence[a]], self.column[sequence[b]], " ".join(sequence[a : b + 1]))
            for a, b in pairwise(places)
            if b - a <= 3
        ][:_MOST_TERMS]

    @cached_property
    def titles(self) -> list[NamedTitle]:
        """The phrases of the query that some passage is about."""
        spans = {key: (first, end) for key, first, end in phrases(self.words)}
        uses = self.corpus.store.name_uses(spans)
        found = {key: span for key, span in spans.items() if key in uses and uses[key].about}
        titles = []
        for key, (first, end) in found.items():
            named = self.words[first:end]
            is_inside = any(
                a <= first and end <= b and b - a > end - first for a, b in found.values()
            )
            is_cased = not (named[0].text.islower() or named[-1].text.islower())
            span = (named[0].start, named[-1].end)
            covered = frozenset(terms(self.text[slice(*span)]))
            titles.append(NamedTitle(key, span, covered, is_cased, not is_inside))
        return titles

    def share_in(self, row: str) -> float:
        """Return the share of the query that some terms hold. Everyday words count for less."""
        held = set(row.split())
        return sum(share for term, share in self._specific_shares.items() if term in held)

    @cached_property
    def _specific_shares(self) -> dict[str, float]:
        return self._damped(self.shares)

    def _damped(self, shares: dict[str, float]) -> dict[str, float]:
        usage = {term: commonness(w.folded) for w in self.words for term in terms(w.folded)}
        rarity = {term: (6.5 - usage.get(term, 5.5)) / 3 for term in shares}
        return _shares({t: share * min(max(rarity[t], 0.1), 1) for t, share in shares.items()})

    def _loanwords(self) -> list[str]:
        """Return the query's words as the nearest passages in the other language spell them."""
        is_bilingual = any(
            language != self.language and chunks > _FOREIGN_SHARE * self.corpus.extent.chunks
            for language, chunks in self.corpus.extent.languages.items()
        )
        if not (self._translates and is_bilingual) or self.vector is None:
            return []
        from clew.text.wording import wording  # slow to import, and seldom needed

        nearest = self.corpus.store.nearest(self.vector, _TRANSLATED_FROM)
        texts = [
            p.chunk.context + p.chunk.text for p in nearest if p.chunk.language != self.language
        ]
        asked = [w.folded for w in segment(self.text) if not is_function_word(w.folded)]
        found = (wording(text).loanword_for(word) for text in texts for word in asked)
        return [word for word in dict.fromkeys(found) if word]

    def _importance(self) -> dict[str, float]:
        """Weigh each term by its form alone. Grammar counts only where there is nothing else."""
        grammar = {
            stem(word.folded)
            for word in self.words
            if word.folded in FUNCTION_WORDS and not (word.text.isupper() and len(word.text) > 1)
        }
        grammar -= {stem(w.folded) for w in self.words if w.folded not in FUNCTION_WORDS}
        every = index_terms(" ".join([self.text, *self._loanwords()]))
        content = [term for term in every if term not in grammar]
        return {term: _importance_of(term) for term in content or every}


def _importance_of(term: str) -> float:
    """Character pairs overlap, and those with hiragana are mostly endings and particles."""
    if not is_unspaced(term):
        return 0.2 if emoji(term) else 1.0
    if is_function_word(term):
        return 0.2
    if len(term) == 1 or any(map(is_function_word, term)):
        return 0.4
    return 0.6 if is_katakana(term) else 1.0


def _shares(weights: dict[str, float]) -> dict[str, float]:
    total = sum(weights.values())
    return {term: weight / total for term, weight in weights.items()}
