"""Favours the passages that spell a look-up as it is typed, which its terms alone cannot tell."""

import re

from msgspec.structs import replace

from clew.search.query import Query
from clew.search.ranking import score_passages
from clew.search.scored import Scored
from clew.text.literals import literals
from clew.text.words import fold, terms

_MOST_CANDIDATES = 200
# Neither 1,200 nor 200,000 is in 1,200,000.
_OPENS, _CLOSES = r"(?<![a-z0-9])(?!(?<=\d,)\d{3})", r"(?![a-z0-9])(?!(?<=\d),\d{3})"


def exact_first(query: Query, ranked: list[Scored]) -> list[Scored]:
    """Give the upper half of the scores to those that hold `src/main.rs` or a quoted phrase."""
    wanted = [literal for literal in literals(query.text) if terms(literal)]
    if not wanted:
        return ranked
    phrases = [[" ".join(terms(literal))] for literal in wanted]
    known = {scored.passage.chunk.id for scored in ranked}
    matches = query.corpus.store.matching(phrases, _MOST_CANDIDATES, query.corpus.among)
    unranked = score_passages(query, "keyword", [p for p in matches if p.chunk.id not in known])
    patterns = list(map(_pattern, wanted))

    def is_exact(scored: Scored) -> bool:
        text = fold(f"{scored.passage.chunk.context}\n{scored.passage.chunk.text}")
        return all(pattern.search(text) for pattern in patterns)

    exact = [replace(s, score=(1 + s.score) / 2) for s in ranked + unranked if is_exact(s)]
    if not exact:
        return ranked
    rest = [replace(s, score=s.score / 2) for s in ranked if not is_exact(s)]
    return sorted(exact, key=lambda scored: -scored.score) + rest


def _pattern(literal: str) -> re.Pattern[str]:
    """Match it across lines, but not inside a longer word or number."""
    before, after = (end.isascii() and end.isalnum() for end in (literal[0], literal[-1]))
    words = r"\s+".join(map(re.escape, literal.split()))
    return re.compile(_OPENS * before + words + _CLOSES * after)
