"""Reads a thread against a question: what it covers, what it lacks, and what it would quote."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from clew.agent import quotes, sentences
from clew.agent.analysis import Part
from clew.agent.concepts import (
    Concept,
    Ingredient,
    find_concepts,
    focus,
    has_other_name,
    is_in_project,
    wording_of,
)
from clew.agent.expectation import expected, is_yes_or_no, nesting
from clew.agent.swaps import Swap, find_swaps
from clew.retrieval.corpus import Corpus
from clew.retrieval.ranking import Scored, Thread
from clew.text.language import language_of
from clew.text.lexicon import commonness
from clew.text.markup import plain
from clew.text.wording import wording

_BY_WORDS = (
    "is_single", "is_long_chain", "probability", "weakest_link", "forward_link", "last_gain",
    "coverage", "quoted_coverage", "worst_uncovered", "uncovered_count", "uncovered_known",
    "uncovered_unknown", "uncovered_rare", "names_found", "names_elsewhere", "names_missing",
    "name_words_missing", "has_name", "title_asked", "titles_unvisited", "modifier_swapped", "head_swapped", "title_swapped", "is_side", "offers_name", "best_coverage", "best_is_last", "focus_uncovered", "focus_unquoted", "last_hop_score", "half_phrase",
    "whole_phrase", "lost_phrase", "nesting", "nesting_unresolved", "is_yes_or_no", "question_length",
    "lacks_expected", "offers_expected", "best_chance", "other_language", "is_japanese",
    "project_size",
)  # fmt: skip
DENSE = (
    "has_vector", "dense", "dense_of_last", "sentence_dense", "quotes_dense", "unexplained",
    "worst_unexplained", "focus_unexplained", "relation_dense",
)  # fmt: skip
FEATURES = _BY_WORDS + DENSE

_MOST_WORDS_EMBEDDED = 4
# A word at least this similar to a quote is taken to be said there in other words.
_PARAPHRASED = 0.45


class Reading:
    """One part of a question, and one thread that may answer it."""

    def __init__(self, corpus: Corpus, part: Part, thread: Thread, ranked: list[Scored]) -> None:
        self.part = part
        self.thread = thread
        self.passages = [hop.passage for hop in thread.hops]
        self.concepts = find_concepts(corpus, part)
        self._corpus = corpus
        self._scores = {scored.passage.chunk.id: scored.score for scored in ranked}
        self._asked = [word for concept in self.concepts for word in concept.ingredients]
        self._wording = wording_of(self.passages)
        self.language = language_of(part.text)
        self._focus = focus(part.text, self.concepts)
        self.sentences = sentences.candidates(corpus, part.text, self.concepts, thread, ranked)

    @cached_property
    def odds(self) -> list[float]:
        """The chance that each of `sentences` holds the answer."""
        return sentences.chances(self.sentences)

    def quote(self, budget: int = quotes.BUDGET) -> list[quotes.Quote]:
        """Return the sentences that answer, within a budget of characters."""
        return quotes.choose(self.sentences, self.odds, len(self.passages), budget)

    @cached_property
    def uncovered(self) -> list[Ingredient]:
        """The question's words that the thread does not use."""
        return [word for word in self._asked if not self._wording.has_word(word.folded)]

    @cached_property
    def absent_names(self) -> list[Concept]:
        """The names that the thread does not give, in any language."""
        return [
            concept
            for concept in self.concepts
            if concept.is_name
            and not self._wording.has_name(wording(concept.text))
            and not has_other_name(self._corpus, concept, self.passages)
        ]

    @cached_property
    def missing_names(self) -> list[Concept]:
        """The names that no passage of the project gives."""
        return [name for name in self.absent_names if not is_in_project(self._corpus, name)]

    @cached_property
    def swaps(self) -> list[Swap]:
        """The compounds of which the thread has another kind."""
        return list(find_swaps(wording(self.part.text), self._wording))

    @cached_property
    def contradicted(self) -> list[str]:
        """The compounds of which the thread has a kind that cannot be the same."""
        return list(dict.fromkeys(swap.asked for swap in self.swaps if swap.is_exclusive))[:1]

    @cached_property
    def best_sentence(self) -> sentences.Sentence | None:
        """The sentence of the thread that is likeliest to hold the answer."""
        inside = [
            pair
            for pair in zip(self.odds, self.sentences, strict=True)
            if pair[1].features.get("in_thread")
        ]
        return max(inside, key=lambda pair: pair[0])[1] if inside else None

    def features(self) -> dict[str, float]:
        """Return what the verdict is drawn from."""
        return self._of_thread() | self._of_words() | self._of_concepts() | self._of_meaning()

    def _of_thread(self) -> dict[str, float]:
        hops, question = self.thread.hops, self.part.text
        links = [hop.bridge.strength if hop.bridge else 0 for hop in hops[1:]]
        best = self.best_sentence.features if self.best_sentence else {}
        return {
            "is_single": len(hops) == 1,
            "is_long_chain": len(hops) > 2,
            "probability": self.thread.probability,
            "weakest_link": min(links, default=0),
            "forward_link": max(hop.features.get("forward_strength", 0) for hop in hops),
            "last_gain": hops[-1].features.get("coverage_gain", 0),
            "title_asked": max(hop.features.get("title_asked", 0) for hop in hops),
            "titles_unvisited": hops[-1].features.get("uncovered_titles", 0),
            "nesting": min(3, nesting(question)) / 3,
            "nesting_unresolved": nesting(question) > 0 and len(hops) == 1,
            "is_yes_or_no": is_yes_or_no(question),
            "question_length": float(np.log(len(self._asked) or 1)) / 3,
            "lacks_expected": expected(question) is not None and not best.get("offers_expected"),
            "offers_expected": best.get("offers_expected", 0),
            "offers_name": best.get("offers_name", 0),
            "best_coverage": best.get("coverage_beyond_title", 0),
            "best_is_last": best.get("is_last_hop", 0),
            "last_hop_score": self._scores.get(hops[-1].passage.chunk.id, 0),
            "is_side": self.part.label is not None,
            "best_chance": max(self.odds, default=0),
            "other_language": any(p.chunk.language != self.language for p in self.passages),
            "is_japanese": self.language == "ja",
            "project_size": min(1, float(np.log10(self._corpus.extent.chunks + 10)) / 4),
        }

    def _of_words(self) -> dict[str, float]:
        uncovered = self.uncovered
        quoted = wording(" ".join(f"{q.passage.chunk.context} {q.text}" for q in self.quote()))
        heaviest = max((word.weight for word in self._asked), default=1)
        unknown = [word for word in uncovered if not word.chunks]
        return {
            "focus_uncovered": _mean([word in uncovered for word in self._focus]),
            "focus_unquoted": _mean([not quoted.has_word(word.folded) for word in self._focus]),
            "coverage": 1 - _weight(uncovered),
            "quoted_coverage": _weight([w for w in self._asked if quoted.has_word(w.folded)]),
            "worst_uncovered": max((word.weight for word in uncovered), default=0) / heaviest,
            "uncovered_count": min(1, len(uncovered) / 5),
            "uncovered_known": _weight(uncovered) - _weight(unknown),
            "uncovered_unknown": _weight(unknown),
            "uncovered_rare": max(
                (np.clip(4.5 - commonness(w.folded), 0, 2) / 2 for w in unknown), default=0
            ),
        }

    def _of_concepts(self) -> dict[str, float]:
        names = [concept for concept in self.concepts if concept.is_name]
        phrases = [c for c in self.concepts if not c.is_name and len(c.ingredients) > 1]
        lacking = [
            sum(word in self.uncovered for word in c.ingredients) / len(c.ingredients)
            for c in phrases
        ]
        shares = list(zip((phrase.weight for phrase in phrases), lacking, strict=True))
        titles = " ".join(passage.chunk.context for passage in self.passages).casefold()
        absent, missing = _weight(self.absent_names), _weight(self.missing_names)
        return {
            "has_name": bool(names),
            "names_found": _weight(names) - absent,
            "names_elsewhere": max(0, absent - missing) ** 0.5,
            "names_missing": missing**0.5,
            "name_words_missing": any(
                word in self.uncovered for name in self.absent_names for word in name.ingredients
            ),
            "modifier_swapped": self._swapped(s for s in self.swaps if s.is_modifier),
            "head_swapped": self._swapped(s for s in self.swaps if not s.is_modifier),
            "title_swapped": self._swapped(s for s in self.swaps if s.found.casefold() in titles),
            "whole_phrase": _weight(
                [c for c in phrases if self._wording.has_name(wording(c.text))]
            ),
            "half_phrase": sum(weight for weight, share in shares if 0 < share < 1),
            "lost_phrase": sum(weight for weight, share in shares if share == 1),
        }

    def _swapped(self, swaps: Iterable[Swap]) -> float:
        places = {swap.lost.start for swap in swaps}
        return math.sqrt(_weight([word for word in self._asked if word.start in places]))

    def _of_meaning(self) -> dict[str, float]:
        corpus, chosen = self._corpus, self.quote()
        embedder = corpus.embedder_for(self.language)
        if embedder is None or not chosen or not all(p.vector for p in self.passages):
            return {}
        question = embedder.query(self.part.text)
        stored = np.stack([np.frombuffer(p.vector or b"", "<f2") for p in self.passages])
        dense = corpus.similarity(stored.astype(np.float32) @ question)
        said = np.stack([embedder.passage(plain(quote.text)) for quote in chosen])
        together = np.concatenate([said, stored]).sum(axis=0)
        heaviest = sorted(self.uncovered, key=lambda word: -word.weight)[:_MOST_WORDS_EMBEDDED]
        doubts = [
            max(
                0,
                1 - float(corpus.similarity(said @ embedder.query(word.text)).max()) / _PARAPHRASED,
            )
            * word.weight
            for word in heaviest
        ]
        in_focus = [d / w.weight for d, w in zip(doubts, heaviest, strict=True) if w in self._focus]
        return {
            "focus_unexplained": sum(in_focus) / (len(self._focus) or 1),
            "relation_dense": max(s.features.get("relation_dense", 0) for s in self.sentences),
            "has_vector": 1,
            "dense": float(dense.max()),
            "dense_of_last": float(dense[-1]),
            "sentence_dense": max(s.features.get("dense", 0) for s in self.sentences),
            "quotes_dense": float(
                corpus.similarity(together @ question / np.linalg.norm(together))
            ),
            "unexplained": sum(doubts),
            "worst_unexplained": max(doubts, default=0) ** 0.5,
        }


def _mean(values: list[bool] | list[float]) -> float:
    return sum(values) / (len(values) or 1)


def _weight(things: list[Ingredient] | list[Concept]) -> float:
    return sum(thing.weight for thing in things)
