"""The measures, each a number from 0 to 1 for one question."""

import json
import math
from functools import cache
from pathlib import Path

from benchmarks.datasets import Question
from clew import Answer, Citation

QUOTE_LIMIT = 900  # characters


def of_ranking(question: Question, documents: list[str]) -> dict[str, float]:
    """Score distinct documents, best first, against the gold ones. Relevance is binary."""
    gold = question.gold
    if not gold or question.expect != "answered":
        return {}
    gains = sum(1 / math.log2(rank) for rank, d in enumerate(documents[:10], 2) if d in gold)
    ideal = sum(1 / math.log2(rank) for rank in range(2, min(len(gold), 10) + 2))
    found = len(gold.intersection(documents[:5]))
    return {"recall@5": found / len(gold), "all@5": found == len(gold), "nDCG@10": gains / ideal}


def of_answer(question: Question, answer: Answer) -> dict[str, float]:
    """Score the status and the quotes."""
    scores: dict[str, float] = {f"answered if {question.expect}": answer.status == "answered"}
    if quoted := [citation for citation in answer.citations if citation.origin == "document"]:
        scores["verbatim"] = all(map(is_verbatim, quoted))
    expected = [gold.casefold() for gold in question.answers]
    if question.expect == "answered" and expected and not {"yes", "no"}.intersection(expected):
        quotes = [citation.quote for citation in answer.citations]
        is_inside = any(gold in quote.casefold() for gold in expected for quote in quotes)
        scores["answer quoted"] = is_inside and sum(map(len, quotes)) <= QUOTE_LIMIT
    return scores


def is_verbatim(citation: Citation) -> bool:
    """Read the cited lines from the source itself, and look for the quote in them."""
    first, last = citation.lines
    text = "\n".join(_lines(citation.path)[first - 1 : last])
    return citation.quote in (json.loads(text)["text"] if citation.record else text)


@cache
def _lines(path: str) -> list[str]:
    return Path(path).read_text("utf-8").split("\n")
