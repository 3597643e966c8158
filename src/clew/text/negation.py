"""Whether a restatement denies what its source affirms, or affirms what it denies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from clew.text.lexicon import segment
from clew.text.patterns import regex
from clew.text.words import KANJI, fold, is_function_word, stem

_NOT = regex(
    r"\b(?:not(?! only| just)|no(?!\.? ?\d)|never|none|nobody|nothing|nowhere|neither|nor|cannot"
    r"|without|except|unable|lack(?:s|ed|ing)?|fail(?:s|ed)? to|rather than|instead of"
    r"|prohibited|forbidden|(?:do|does|did|is|was|are|ca|wo)nt)\b|n['’]t\b"
)
_NAI = regex(
    "(?<![少危])な(?:い|かっ|く|し)|ません|[わかさたらせれえき]ず|無[いくし]|不可(?!欠)|不要|禁止"
)
# Negative in form only: "must", "may", "not only", "only".
_IDIOM = regex(
    "な(?:ければ|くては|いと)(?:な[らり]|いけ)(?:ない|ません)|かもしれ(?:ない|ません)|だけで(?:は)?なく"
    "|(?<=しか)([^、。]{0,12}?)(?:ない|ません)"
)
_CLAUSE_END = regex(
    r"[,;:.!?](?!\w)|[、。()|—]|\b(?:and|but|while|whereas|although|though|because|so|which|who"
    r"|when|if|unless)\b|(?=\b(?:without|except|rather than|instead of|with no)\b)"
    r"|(?<=なく)|(?<=ずに)|(?<=なし)|ので|けれど|けど"
)
_PREFIXED = regex(rf"\b(?:un|non-?|in|im|dis)([a-z]{{4,}})|[不非未無]([{KANJI}]{{2}})")


class _Clause(NamedTuple):
    """The stems of a clause, and those that its negation governs."""

    stems: set[str]
    denied: set[str]
    is_negative: bool


def is_negative(text: str) -> bool:
    """Tell whether any clause is negated. That is all that can be compared across languages."""
    return any(clause.is_negative for clause in _clauses(_spelled_out(fold(text), None)))


def contradicts(restatement: str, source: str) -> bool:
    """Tell whether some clause has the opposite sign to the part of the source that it repeats."""
    restatement, source = fold(restatement), fold(source)
    originals = list(_clauses(_spelled_out(source, restatement)))
    return any(
        _is_reversed(clause, originals) for clause in _clauses(_spelled_out(restatement, source))
    )


def _is_reversed(clause: _Clause, originals: list[_Clause]) -> bool:
    most = max((len(clause.stems & other.stems) for other in originals), default=0)
    signs = {other.is_negative for other in originals if len(clause.stems & other.stems) == most}
    if not clause.is_negative:
        denied = {word for other in originals for word in other.denied}
        affirmed = {word for other in originals for word in other.stems - other.denied}
        return bool(clause.stems & denied - affirmed) or (most > 0 and signs == {True})
    negative = {word for other in originals if other.is_negative for word in other.stems}
    positive = {word for other in originals if not other.is_negative for word in other.stems}
    # Only words that are on one side can tell, as the systems do in "runs on A but not on B".
    telling = clause.denied & (negative ^ positive)
    return telling.isdisjoint(negative) if telling else True not in signs


def _clauses(folded: str) -> Iterator[_Clause]:
    for text in _CLAUSE_END.split(_IDIOM.sub(r"\1", folded)):
        stems = _stems(_NAI.sub(" ", _NOT.sub(" ", text)))
        if negator := _NOT.search(text):
            yield _Clause(stems, stems & _stems(text[negator.end() :]), is_negative=True)
        elif negator := _NAI.search(text):
            before = text[: negator.start()]
            comment = _stems(before.partition("は")[2])  # the topic is not what is denied
            yield _Clause(stems, comment or _stems(before), is_negative=True)
        elif stems:
            yield _Clause(stems, set(), is_negative=False)


def _spelled_out(folded: str, other: str | None) -> str:
    """Rewrite "unsafe" as "not safe" if the other text has "safe": "uncle" has no such pair."""
    if other is None:
        return re.sub("[非未]対応", "対応しない", folded)
    known = _stems(other)

    def rewrite(match: re.Match[str]) -> str:
        if match[0] in other:
            return match[0]
        if match[1]:
            return f"not {match[1]}" if stem(match[1]) in known else match[0]
        return f"{match[2]}しない" if match[2] in other else match[0]

    return _PREFIXED.sub(rewrite, folded)


def _stems(folded: str) -> set[str]:
    return {stem(word.folded) for word in segment(folded) if not is_function_word(word.folded)}
