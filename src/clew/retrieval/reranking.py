"""Reorders a chain search's ranking with the cross-encoder, without losing its later hops."""

import math
from dataclasses import replace

from clew.inference.reranker import load_reranker
from clew.retrieval.ranking import Scored, Thread
from clew.text.language import language_of

_MOST_PAIRS = 16
_MODEL_WEIGHT = 0.2
_LEAST_PROBABILITY = 0.005


def rerank(question: str, ranked: list[Scored], thread: Thread | None) -> list[Scored]:
    """Return the same passages, best first. Raises `ModelError` if the model cannot be loaded."""
    english = [s for s in ranked if s.passage.chunk.language == "en"]
    places = [i for i, s in enumerate(ranked) if s.passage.chunk.language == "en"][:_MOST_PAIRS]
    if language_of(question) != "en" or len(english) < 2:
        return ranked
    read = english[:_MOST_PAIRS]
    texts = [f"{s.passage.chunk.context}\n{s.passage.chunk.text}" for s in read]
    logits = load_reranker().scores(question, texts).tolist()
    merit = [
        _log_odds(s.score) + _MODEL_WEIGHT * logit for s, logit in zip(read, logits, strict=True)
    ]
    reranked = list(ranked)
    for place, i in zip(places, sorted(range(len(read)), key=lambda i: -merit[i]), strict=True):
        reranked[place] = replace(read[i], score=ranked[place].score)
    return reranked


def _log_odds(probability: float) -> float:
    return math.log((probability + _LEAST_PROBABILITY) / (1 - probability + _LEAST_PROBABILITY))
