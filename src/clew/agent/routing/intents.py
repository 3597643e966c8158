"""What a question wants, judged by its likeness to examples in words and in meaning.

The judge is kernel ridge regression, which is fitted by one small linear solve. So it can be
fitted afresh to just those intents that the question's entities allow, with any model or none.
"""

import math
import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from clew.inference.embedder import Embedder, Vector
from clew.inference.vector_memo import remembered_queries
from clew.text.lexicon import segment
from clew.text.patterns import regex
from clew.text.words import Word, stem, terms

OTHER = "other"
MASK = "X"

_MASKS = regex(r"\{\w+\}")
_RIDGE = 0.3
_PAIR_WEIGHT = 0.5


@cache
def examples() -> dict[str, list[str]]:
    """Return each intent's examples, with every entity masked alike."""
    text = Path(__file__).with_name("intents.txt").read_text("utf-8")
    _, *sections = re.split(r"^\[(\w+)\]$", _MASKS.sub(MASK, text), flags=re.M)
    return {
        intent: body.strip().splitlines()
        for intent, body in zip(sections[::2], sections[1::2], strict=True)
    }


def is_asked_with(word: Word, *intents: str) -> bool:
    """Tell whether these intents, or any of the graph's, are asked with a form of this word."""
    return stem(word.folded) in _vocabulary(intents, word.folded.isascii())


@cache
def _vocabulary(intents: tuple[str, ...], is_ascii: bool) -> frozenset[str]:
    chosen = intents or [intent for intent in examples() if intent != OTHER]
    text = " ".join(line for intent in chosen for line in examples()[intent])
    if is_ascii:  # so that an English question never loads the Japanese lexicon
        return frozenset(terms(text.encode("ascii", "replace").decode()))
    return frozenset(stem(word.folded) for piece in set(text.split()) for word in segment(piece))


def judge(masked: str, intents: tuple[str, ...], embedder: Embedder | None) -> dict[str, float]:
    """Score each intent, and `OTHER`, from about 0 to about 1."""
    return _fitted((*intents, OTHER), embedder).scores(masked)


class _Judge:
    def __init__(self, intents: tuple[str, ...], embedder: Embedder | None) -> None:
        self._intents, self._embedder = intents, embedder
        lines = [line for intent in intents for line in examples()[intent]]
        counts = Counter(feature for line in lines for feature in _features(line))
        self._columns = {feature: column for column, feature in enumerate(counts)}
        self._rarity = {f: math.log((len(lines) + 1) / count) for f, count in counts.items()}
        self._known = np.stack([self._wording(line) for line in lines])
        if embedder:
            meanings = np.concatenate(
                [remembered_queries(embedder, examples()[i]) for i in intents]
            )
            self._known = np.hstack([self._known, meanings])
        sizes = [len(examples()[intent]) for intent in intents]
        labels = np.repeat(np.eye(len(intents)), sizes, axis=0)
        likeness = self._known @ self._known.T
        self._weights = np.linalg.solve(likeness + _RIDGE * np.eye(len(lines)), labels)

    def scores(self, masked: str) -> dict[str, float]:
        asked = self._wording(masked)
        if self._embedder:
            asked = np.concatenate([asked, self._embedder.query(masked)])
        return dict(zip(self._intents, (self._known @ asked @ self._weights).tolist(), strict=True))

    def _wording(self, text: str) -> Vector:
        vector = np.zeros(len(self._columns), np.float32)
        for feature, weight in _features(text).items():
            if feature in self._columns:
                vector[self._columns[feature]] = weight * self._rarity[feature]
        return vector / np.float32(np.linalg.norm(vector) or 1)


_fitted = cache(_Judge)


def _features(text: str) -> dict[str, float]:
    found = terms(text)
    return dict.fromkeys(found, 1.0) | {" ".join(pair): _PAIR_WEIGHT for pair in pairwise(found)}
