"""Queries for FTS5, which scores every row that matches and so is slow with common words."""

from collections.abc import Callable, Collection, Sequence

from clew.text.words import FUNCTION_WORDS

# Scoring takes a microsecond a row, and passing over one a fifth of that.
_MOST_ROWS = 20_000


def expression(groups: Sequence[Collection[str]]) -> str:
    """Ask for a phrase of every group. Each is quoted, so no character of it is an operator."""
    quoted = (('"{}"'.format(phrase.replace('"', '""')) for phrase in group) for group in groups)
    return " AND ".join(f"({' OR '.join(group)})" for group in quoted)


def rarest(
    phrases: Collection[str], count: Callable[[Collection[str]], dict[str, int]]
) -> list[str]:
    """Return the phrases by which a row earns a scoring. The commoner ones only add to it."""
    telling = {p: [t for t in p.split() if t not in FUNCTION_WORDS] or p.split() for p in phrases}
    counts = count({term for terms in telling.values() for term in terms})
    reach = {p: min((counts.get(t, 0) for t in terms), default=0) for p, terms in telling.items()}
    kept, rows = [], 0
    for phrase in sorted(phrases, key=lambda phrase: (reach[phrase], phrase)):
        if rows and rows + reach[phrase] > _MOST_ROWS:
            break
        kept.append(phrase)
        rows += reach[phrase]
    return kept
