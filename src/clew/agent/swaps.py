"""Compounds of which the evidence has another kind: a "front tyre" for a "rear tyre"."""

from collections.abc import Iterator
from dataclasses import dataclass

from clew.text.contrasts import excludes
from clew.text.wording import Wording
from clew.text.words import Word, is_function_word, stem


@dataclass(frozen=True, slots=True)
class Swap:
    """`asked` and `found` share a word. `is_exclusive`: the others cannot mean the same."""

    asked: str
    found: str
    lost: Word
    is_exclusive: bool
    is_modifier: bool


def find_swaps(question: Wording, evidence: Wording) -> Iterator[Swap]:
    """Yield each pair of the question's words that the evidence has only with one word replaced."""
    found = list(evidence.pairs())
    whole = {frozenset(_stems(pair)) for pair in found}
    for asked in question.pairs():
        if frozenset(_stems(asked)) in whole:
            continue
        for kept, lost in ((1, 0), (0, 1)):
            if is_function_word(asked[kept].folded):
                continue
            for pair in found:
                if _stems(pair)[kept] == _stems(asked)[kept] and _can_replace(pair[lost], question):
                    is_exclusive = _is_exclusive(asked, pair, lost, evidence)
                    if is_exclusive or _is_lost(asked[lost], pair[lost], evidence):
                        texts = (_text(question, asked), _text(evidence, pair))
                        yield Swap(*texts, asked[lost], is_exclusive, is_modifier=lost == 0)


def _is_exclusive(
    asked: tuple[Word, Word], found: tuple[Word, Word], lost: int, evidence: Wording
) -> bool:
    word = asked[lost].folded
    if not excludes(word, found[lost].folded):
        return False
    # Before a noun, "a" is an article and a number is a count. After it, both are labels.
    if word.isdigit() or (len(word) == 1 and word.isascii()):
        return lost == 1 and (asked[1].text.isupper() or found[1].text.isupper() or _is_label(word))
    return not evidence.has_word(word)


def _is_label(word: str) -> bool:
    return word != "a" and len(word) <= 2


def _can_replace(word: Word, question: Wording) -> bool:
    return len(word.folded) == 1 or not question.has_word(word.folded)


def _is_lost(asked: Word, found: Word, evidence: Wording) -> bool:
    is_content = not (is_function_word(asked.folded) or is_function_word(found.folded))
    return is_content and not evidence.has_word(asked.folded)


def _stems(pair: tuple[Word, Word]) -> tuple[str, str]:
    return stem(pair[0].folded), stem(pair[1].folded)


def _text(source: Wording, pair: tuple[Word, Word]) -> str:
    return source.text[pair[0].start : pair[1].end]
