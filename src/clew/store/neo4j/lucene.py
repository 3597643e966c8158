"""Queries for a full-text index. Every phrase is quoted, so no character of it is an operator."""

from collections.abc import Collection, Sequence

MOST_CLAUSES = 1000  # Lucene refuses more than 1,024


def quoted(phrase: str) -> str:
    """Spell one term, or several with spaces between them."""
    return '"{}"'.format(phrase.replace("\\", "\\\\").replace('"', '\\"'))


def expression(groups: Sequence[Collection[str]]) -> str | None:
    """Ask for a phrase of every group. Return None if nothing could match."""
    filled = [[p for p in dict.fromkeys(group) if p.strip()] for group in groups[:MOST_CLAUSES]]
    if not filled or not all(filled):
        return None
    most = MOST_CLAUSES // len(filled)
    return " ".join(f"+({' '.join(sorted(map(quoted, group[:most])))})" for group in filled)
