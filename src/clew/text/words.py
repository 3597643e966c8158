"""Words, search terms and name keys, in scripts with and without spaces."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import Stemmer

KANJI = "々〆\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30faー-ヾ"
_HANGUL = "\uac00-\ud7af"
UNSPACED = KANJI + HIRAGANA + KATAKANA + _HANGUL
# `\w` leaves out combining marks, which would cut Indic and Thai words at every vowel.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0981-\u0df3\u0e31-\u0e3a\u0e47-\u0e4e"
LETTER = rf"[^\W_{UNSPACED}]"
_SPACED_WORD = rf"{LETTER}+(?:[{_MARKS}]+{LETTER}*)*(?:\+\+|#(?!\w))?"

_RUN = re.compile(rf"[{UNSPACED}]+|{_SPACED_WORD}")
_WORD = re.compile(rf"[{KANJI}]+|[{KATAKANA}]+|[{HIRAGANA}]+|[{_HANGUL}]+|{_SPACED_WORD}")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#(?!\w))?", re.A)  # the same, several times as fast
_UNSPACED = re.compile(f"[{UNSPACED}]")
_KANJI = re.compile(f"[{KANJI}]")
_HIRAGANA = re.compile(f"[{HIRAGANA}]+")
_KATAKANA = re.compile(f"[{KATAKANA}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_HUMP = re.compile("(?<=[A-Za-z][a-z]{2})(?=[A-Z][A-Za-z])")
_CAMEL_CASE = re.compile("(?<![A-Za-z])[A-Za-z]{1,30}[a-z]{2}[A-Z][A-Za-z]{1,30}")
_LONGEST_TERM = 64

FUNCTION_WORDS = frozenset(
    Path(__file__).with_name("function_words.txt").read_text("utf-8").split()
)


class Word(NamedTuple):
    """A word as written and as folded. In Japanese, a run of one script counts as a word."""

    text: str
    folded: str
    start: int
    end: int


def normalise(text: str) -> str:
    """Unify full-width, half-width and decomposed forms, and replace lone surrogates."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text.encode(errors="replace").decode())


def fold(text: str) -> str:
    """Drop the differences that a search ignores: width, case and accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", normalise(text).casefold())
    return unicodedata.normalize("NFC", _ACCENT.sub("", decomposed))


def words(text: str) -> list[Word]:
    """Split normalised text into words."""
    return [Word(m[0], fold(m[0]), m.start(), m.end()) for m in _WORD.finditer(text)]


def folded_words(text: str) -> list[str]:
    """Split any text into folded words."""
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(fold(text))


def terms(text: str) -> list[str]:
    """Return the search terms in order: stems, and character pairs where there are no spaces."""
    if text.isascii():
        return list(map(stem, _ASCII_WORD.findall(text.lower())))
    found: list[str] = []
    for run in _RUN.findall(fold(text)):
        if len(run) > 1 and is_unspaced(run):
            found.extend(_pairs(run))
        else:
            found.append(stem(run))
    return found


def index_terms(text: str) -> list[str]:
    """Return `terms`, then what is inside them: the parts of CamelCase, and each kanji alone."""
    found = terms(text)
    if _HUMP.search(text):
        found += terms(" ".join(_HUMP.sub(" ", word) for word in _CAMEL_CASE.findall(text)))
    return found if text.isascii() else found + _KANJI.findall(fold(text))


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    """Reduce a folded word to its English stem."""
    if word[-1:].isdigit():  # no suffix ends so, and most symbols do
        return word[:_LONGEST_TERM]
    # A stemmer is not thread-safe and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word[:_LONGEST_TERM]))


def unhumped(text: str) -> str:
    """Put spaces between the parts of CamelCase."""
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", text)


def is_unspaced(word: str) -> bool:
    """Tell whether a word is in a script that is searched by character pairs."""
    return not word.isascii() and _UNSPACED.match(word) is not None


def is_katakana(word: str) -> bool:
    """Tell whether a word is all katakana, as foreign words and names are."""
    return _KATAKANA.fullmatch(word) is not None


def is_function_word(folded: str) -> bool:
    """Tell whether a word is grammar rather than content. Hiragana mostly is."""
    return folded in FUNCTION_WORDS or _HIRAGANA.fullmatch(folded) is not None


def _pairs(run: str) -> Iterator[str]:
    return (run[i : i + 2] for i in range(len(run) - 1))
