"""Which language a text is in, as far as Clew acts on it."""

from typing import Literal

from clew.text.patterns import regex
from clew.text.words import FUNCTION_WORDS, HIRAGANA, KANJI, KATAKANA, fold

Language = Literal["en", "ja", "other"]

_JAPANESE = regex(f"[{HIRAGANA}{KATAKANA}{KANJI}]")
_KANA = regex(f"[{HIRAGANA}]")
_LATIN_WORD = regex("[a-z]+")
_OTHER_SCRIPT_WORD = regex("[\u0400-\u0eff\uac00-\ud7af]+|[\u0370-\u03ff]{3,}")
_OTHER_FUNCTION_WORD = regex(
    r"\b(?:der|das|und|ist|nicht|ein|eine|mit|wird|von|le|les|est|une|des|dans|pour|el|los|las"
    r"|que|una|por|con|para|il|che|della|sono|uma|nao|het|een|niet|och|att|som)\b"
)
_SAMPLE = 2000


def language_of(text: str) -> Language:
    """Guess the language. Names and code in Latin letters do not make a Japanese text English."""
    folded = fold(text[:_SAMPLE])
    latin = _LATIN_WORD.findall(folded)
    english = sum(map(FUNCTION_WORDS.__contains__, latin))
    if not folded.isascii():
        japanese = len(_JAPANESE.findall(folded))
        if japanese > 2 * len(latin) or len(_KANA.findall(folded)) > english:
            return "ja"
        if len(_OTHER_SCRIPT_WORD.findall(folded)) > len(latin):
            return "other"
    if english < len(latin) / 5 and len(_OTHER_FUNCTION_WORD.findall(folded)) > english + 1:
        return "other"
    return "en"
