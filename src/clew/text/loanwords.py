"""Tells when a katakana word and a Latin one are the same word: テンプレート and "template"."""

import unicodedata
from functools import lru_cache

from rapidfuzz import fuzz

from clew.text.patterns import regex

_FEWEST_CONSONANTS = 3
_LEAST_LIKENESS = 48
# English spellings, then the sounds that Japanese does not tell apart.
_SOUNDS = [
    (regex(spelling), sound)
    for spelling, sound in (
        ("[ts]ion", "syon"), ("ture", "tya"), ("igh", "ai"), ("ph", "f"), ("th|sh", "s"),
        ("ch", "t"), ("c(?=[eiy])", "s"), ("[cq]", "k"), ("x", "ks"), ("g(?=e)|j", "z"),
        ("r(?![aeiouy])|(?<=[aeiou])re$", ""), ("l", "r"), ("v", "b"), ("m(?=[bp])", "n"),
        ("z", "s"),
    )
]  # fmt: skip
_UNHEARD = regex("[aeiouywh]")
_ROMAJI = regex(
    r"(?:(?:([kstp])(?=\1))?(?:[kgnhbpmr]y|sh|ch|ts|[kgsztdnhfbpmrywj])?[aiueo]n?){2,8}"
)
_DOUBLED = regex(r"(.)\1+")


@lru_cache(maxsize=50_000)
def consonants(folded: str) -> str:
    """Return the consonants by which a word is recognised in either script, or "" if too few."""
    heard = _DOUBLED.sub(r"\1", _UNHEARD.sub("", _spoken(folded)))
    return heard if len(heard) >= _FEWEST_CONSONANTS else ""


def sounds_alike(one: str, other: str) -> bool:
    """Tell whether two folded words have the same consonants, and much the same vowels."""
    is_match = consonants(one) and consonants(one) == consonants(other)
    return bool(is_match) and fuzz.ratio(_spoken(one), _spoken(other)) >= _LEAST_LIKENESS


def looks_japanese(folded: str) -> bool:
    """Tell whether a Latin word could be Japanese, as "hakone" is. Its kanji cannot be guessed."""
    return _ROMAJI.fullmatch(folded) is not None


def _spoken(folded: str) -> str:
    if folded.isascii():
        for spelling, sound in _SOUNDS:
            folded = spelling.sub(sound, folded)
        return folded
    # Unicode names spell each kana out, as in KATAKANA LETTER PU. The small TU only doubles.
    names = (unicodedata.name(kana, "") for kana in folded if kana != "ッ")
    syllables = "".join(name.rpartition(" ")[2] for name in names if "LETTER" in name).lower()
    return syllables.replace("hu", "fu").replace("v", "b").replace("z", "s")
