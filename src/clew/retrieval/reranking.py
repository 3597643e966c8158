"""Reorders a chain search's ranking with the cross-encoder, without losing its later hops.

A later hop does not answer the question as it was asked, so the model would throw it out. It is
asked only what its predecessor left open, and the model's opinion is added to the chain's.

Gains and costs below are points of recall@5, on 100 tuning questions of each set.
"""

import math

from msgspec.structs import replace

from clew.inference.reranker import load_reranker
from clew.records import Via
from clew.retrieval.ranking import Scored, Thread
from clew.store.embedding_text import chunk_text
from clew.store.rows import Passage
from clew.text.language import language_of
from clew.text.markup import plain
from clew.text.words import FUNCTION_WORDS, fold, terms, words

# A pair takes up to 37 ms of one core. On MuSiQue and SciFact, the chain's best 16 hold 87% and
# 90% of the gold documents, and the next four add at most 1 point.
_MOST_FROM_CHAINS = 16
_MOST_PAIRS = 20
# Log-odds for each unit of the model's logit. From 0.3 to 0.5 no set moves by more than 1 point.
_MODEL_WEIGHT = 0.3
# Lower logits all mean "no", and their differences are noise: heeding them cost 2.5 on notes.
_IRRELEVANT = -4.0
# Keeps the odds finite. A clear answer that the chains missed ranks as if they had given it 0.15.
_DOUBT = 0.003


def rerank(question: str, ranked: list[Scored], thread: Thread | None) -> list[Scored]:
    """Reorder a chain ranking, and the passages of other searches that follow it with score 0.

    Scores stay with the places, so they keep their scale and their order. The model knows only
    English, so a passage in another language keeps its place. Raises `ModelError` if the model
    is needed and cannot be loaded.
    """
    english = [scored for scored in ranked if _is_english(scored)]
    if len(english) < 2 or language_of(question) != "en":
        return ranked
    support = _support(question, _shortlist(question, english), ranked, thread)
    best_first = iter(
        sorted(english, key=lambda s: -_log_odds(s.score) - support.get(s.passage.chunk.id, 0))
    )
    return [replace(next(best_first), score=s.score) if _is_english(s) else s for s in ranked]


def _is_english(scored: Scored) -> bool:
    return scored.passage.chunk.language == "en"


def _log_odds(probability: float) -> float:
    return math.log((probability + _DOUBT) / (1 - probability + _DOUBT))


def _shortlist(question: str, ranked: list[Scored]) -> list[Scored]:
    """Choose what the model reads. Other searches have no common score, so shared words decide."""
    asked = set(terms(question)) - FUNCTION_WORDS
    from_chains = [scored for scored in ranked if scored.score][:_MOST_FROM_CHAINS]
    others = [scored for scored in ranked if not scored.score]
    others.sort(key=lambda scored: -len(asked.intersection(scored.passage.chunk.terms.split())))
    return from_chains + others[: _MOST_PAIRS - len(from_chains)]


def _support(
    question: str, shortlist: list[Scored], ranked: list[Scored], thread: Thread | None
) -> dict[str, float]:
    """Return the log-odds that the model adds to each passage, by the id of its chunk."""
    later_hops = thread.hops[1:] if thread else []
    pairs = [
        (
            # Where one passage is enough, links are incidental: following them cost 3 on SciFact.
            _query_for(scored, question, ranked) if later_hops else question,
            chunk_text(scored.passage.chunk.context, scored.passage.chunk.text),
        )
        for scored in shortlist
    ]
    logits = load_reranker().pair_scores(pairs).tolist()
    support = {
        scored.passage.chunk.id: _MODEL_WEIGHT * max(0, logit - _IRRELEVANT)
        for scored, logit in zip(shortlist, logits, strict=True)
    }
    # The thread's own later hops never lose ground, however little the model makes of them.
    return support | {hop.passage.chunk.id: max(support.values()) for hop in later_hops}


def _query_for(scored: Scored, question: str, ranked: list[Scored]) -> str:
    """Return the question, less the words that a previous hop settled, and plus its lead.

    "Where was the director of Jaws born?" becomes "Where was the of born Steven Spielberg".
    In a trial on MuSiQue that gained 2.6, and the question plus the linking sentence 1.0.
    """
    if (via := scored.via) is None:
        return question
    others = [other.passage for other in ranked if other is not scored]
    settled = set(terms(f"{via.from_} {_linking_sentence(via, others)}"))
    still_open = [
        word.text
        for word in words(question)
        if word.folded in FUNCTION_WORDS or not settled.issuperset(terms(word.text))
    ]
    return " ".join([*still_open, via.entity])


def _linking_sentence(via: Via, passages: list[Passage]) -> str:
    """Return the sentence of the previous hop that names the lead, or failing that its first."""
    chunks = [passage.chunk for passage in passages if passage.title == via.from_]
    sentences = [plain(chunk.sentence(i)) for chunk in chunks for i in range(len(chunk.sentences))]
    lead = fold(via.entity)
    naming = [sentence for sentence in sentences if lead in fold(sentence)]
    return next(iter(naming or sentences), "")
