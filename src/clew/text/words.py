"""Words, search terms and name keys, in scripts with and without spaces."""

import re
import unicodedata
from collections.abc import Iterator

import Stemmer
from msgspec import Struct

from clew.text.packs.registry import CUES
from clew.text.patterns import regex
from clew.text.scripts import HANGUL, HIRAGANA, KANJI, KATAKANA, UNSPACED
from clew.text.superscripts import with_seams

# With the vowel marks of Hebrew and Arabic, which most writers leave out.
_ACCENTS = (
    "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4"
)
# `\w` leaves out combining marks, which would cut Indic and Thai words at every vowel.
_MARKS = _ACCENTS + "\u0900-\u0963\u0981-\u0df3\u0e31-\u0e3a\u0e47-\u0e4e"
LETTER = rf"[^\W_{UNSPACED}]"
_SPACED_WORD = rf"{LETTER}+(?:[{_MARKS}]+{LETTER}*)*(?:\+\+|#(?!{LETTER}|_))?"

_RUN = regex(rf"[{UNSPACED}]+|{_SPACED_WORD}")
_WORD = regex(rf"[{KANJI}]+|[{KATAKANA}]+|[{HIRAGANA}]+|[{HANGUL}]+|{_SPACED_WORD}")
_ASCII_WORD = regex(r"[a-zA-Z0-9]+(?:\+\+|#(?!\w))?", re.A)  # the same, several times as fast
_UNSPACED = regex(f"[{UNSPACED}]")
_KANJI = regex(f"[{KANJI}]")
_HIRAGANA = regex(f"[{HIRAGANA}]+")
_KATAKANA = regex(f"[{KATAKANA}]+")
# Letters that Unicode does not take apart, as people type them who lack the key.
_PLAIN_LETTERS = dict(zip("øłđðħŧıŋƀɨʉǥ", "olddhtinbiug", strict=True))
_PLAIN_LETTERS |= {"æ": "ae", "œ": "oe", "þ": "th", "\u0671": "\u0627"}
# Arabic's stretching stroke and the soft hyphen go with the accents.
_ACCENTED = regex(f"[{_ACCENTS}{''.join(_PLAIN_LETTERS)}\u0640\xad]")
_HUMP = regex("(?<=[A-Za-z][a-z]{2})(?=[A-Z][A-Za-z])")
_HAS_HUMP = regex("[A-Z](?<=[a-z][A-Z])")  # quick, as it starts with the rarest letter
_CAMEL_CASE = regex("(?<![A-Za-z])[A-Za-z]{1,30}[a-z]{2}[A-Z][A-Za-z]{1,30}")
# A flag is a pair of letters. Skin tones are left out, so that a thumb is found in any.
_EMOJI = regex(
    "[\U0001f1e6-\U0001f1ff]{2}|[\u231a\u231b\u23e9-\u23fa\u2600-\u2775\u2794-\u27bf\u2b50\u2b55"
    "\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
)
COLOUR_CODE = r"\x1b(?:\[[0-9;:?]{0,40}[A-Za-z]|\(B)"  # in saved terminal output
_COLOUR_CODE = regex(COLOUR_CODE)
_LONGEST_TERM = 64
_MOST_STEMS = 200_000
_ALL_ELSE_TO_SPACES = bytes(code if bytes([code]).isalnum() else ord(" ") for code in range(256))
# Dashes and curly quotes are in no word and have no other form, so text with them is as quick to
# handle as ASCII.
_BEYOND_ASCII = regex("[^\x00-\x7f–—‘’“”]")
_BEYOND_ALPHABETS = regex("[^\x00-\u22ff]")  # where kanji and emoji are

FUNCTION_WORDS = frozenset(CUES.words.function_words)


class Word(Struct, frozen=True, gc=False):
    """A word as written and as folded. In Japanese, a run of one script counts as a word."""

    text: str
    folded: str
    start: int
    end: int


def is_like_ascii(text: str) -> bool:
    """Tell whether the quick patterns for ASCII will do for a text."""
    return text.isascii() or not _BEYOND_ASCII.search(text)


def is_alphabetic(text: str) -> bool:
    """Tell that a text has no Japanese, Korean or emoji, whose patterns are slow to compile."""
    return text.isascii() or not _BEYOND_ALPHABETS.search(text)


def uncoloured(text: str) -> str:
    """Drop a terminal's colour codes, whose last letters would stick to the next word."""
    return _COLOUR_CODE.sub("", text) if "\x1b" in text else text


def normalise(text: str) -> str:
    """Unify full-width, half-width and decomposed forms. Drop colours and lone surrogates."""
    text = uncoloured(text)
    if is_like_ascii(text):
        return text
    return unicodedata.normalize("NFKC", with_seams(text).encode(errors="replace").decode())


def fold(text: str) -> str:
    """Drop the differences that a search ignores: width, case, accents and vowel marks."""
    if is_like_ascii(text):
        return uncoloured(text).lower()
    decomposed = unicodedata.normalize("NFKD", normalise(text).casefold())
    return unicodedata.normalize("NFC", _ACCENTED.sub(_plain_letter, decomposed))


def words(text: str) -> list[Word]:
    """Split normalised text into words."""
    if is_like_ascii(text):
        return [Word(m[0], m[0].lower(), *m.span()) for m in _ASCII_WORD.finditer(text)]
    return [Word(m[0], fold(m[0]), m.start(), m.end()) for m in _WORD.finditer(text)]


def folded_words(text: str) -> list[str]:
    """Split any text into folded words."""
    folded = fold(text)
    return _ascii_words(folded) if is_like_ascii(folded) else _WORD.findall(folded)


def terms(text: str) -> list[str]:
    """Return the search terms in order: stems, and character pairs where there are no spaces."""
    folded = fold(text)
    if is_like_ascii(folded):
        return list(map(_stems.__getitem__, _ascii_words(folded)))
    found: list[str] = []
    for run in _RUN.findall(folded):
        if len(run) > 1 and is_unspaced(run):
            found.extend(_pairs(run))
        else:
            found.append(stem(run))
    return found


def index_terms(text: str) -> list[str]:
    """Return `terms`, and then the parts of CamelCase, each kanji alone, and emoji."""
    text = uncoloured(text)
    found = terms(text)
    if _HAS_HUMP.search(text) and _HUMP.search(text):
        found += terms(" ".join(_HUMP.sub(" ", word) for word in _CAMEL_CASE.findall(text)))
    if is_alphabetic(text):
        return found
    return found + _KANJI.findall(fold(text)) + emoji(text)


def emoji(text: str) -> list[str]:
    """Return the emoji, which are no words but can be searched for."""
    return [] if is_alphabetic(text) else _EMOJI.findall(text)


class _Stems(dict[str, str]):
    """The stems made so far. Every word is looked up, and `lru_cache` takes twice as long."""

    def __missing__(self, word: str) -> str:
        if len(self) >= _MOST_STEMS:
            self.clear()
        found = word[:_LONGEST_TERM]
        if not word[-1:].isdigit():  # no suffix ends so, and most symbols do
            # A stemmer is not thread-safe and costs little to make.
            found = Stemmer.Stemmer("english", 0).stemWord(found)
        self[word] = found
        return found


_stems = _Stems()


def stem(word: str) -> str:
    """Reduce a folded word to its English stem."""
    return _stems[word]


def unhumped(text: str) -> str:
    """Put spaces between the parts of CamelCase."""
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", text)


def is_unspaced(word: str) -> bool:
    """Tell whether a word is in a script that is searched by character pairs."""
    return not is_alphabetic(word) and _UNSPACED.match(word) is not None


def is_katakana(word: str) -> bool:
    """Tell whether a word is all katakana, as foreign words and names are."""
    return not word.isascii() and _KATAKANA.fullmatch(word) is not None


def is_function_word(folded: str) -> bool:
    """Tell whether a word is grammar rather than content. Hiragana mostly is."""
    return folded in FUNCTION_WORDS or (not folded.isascii() and bool(_HIRAGANA.fullmatch(folded)))


def _plain_letter(accented: re.Match[str]) -> str:
    return _PLAIN_LETTERS.get(accented[0], "")


def _ascii_words(folded: str) -> list[str]:
    if "+" in folded or "#" in folded:
        return _ASCII_WORD.findall(folded)
    return folded.encode().translate(_ALL_ELSE_TO_SPACES).decode().split()  # thrice as fast


def _pairs(run: str) -> Iterator[str]:
    return (run[i : i + 2] for i in range(len(run) - 1))
