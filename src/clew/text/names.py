"""Names in a sentence, found by their shape, and the keys under which they are matched."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from clew.text.lexicon import EVERYDAY, FAMILIAR, commonness, is_plain_word
from clew.text.packs.registry import CUES
from clew.text.patterns import picked, regex
from clew.text.scripts import KANJI, KATAKANA
from clew.text.words import (
    FUNCTION_WORDS,
    LETTER,
    Word,
    fold,
    folded_words,
    is_alphabetic,
    is_function_word,
    is_like_ascii,
    is_unspaced,
    normalise,
    words,
)

LONGEST_NAME = 10  # words
_LONGEST_SURFACE = 120  # characters

_CUES = CUES.names
GIVEN_NAMES = frozenset(_CUES.given_names)

_CAPITAL = "[A-ZÀ-ÖØ-ÞΑ-ΩА-Я{}]".format("".join(filter(str.isupper, map(chr, range(256, 592)))))


class _LatinNames:
    """Finds capitalised spans and identifiers: apart, since a capital is quick to scan for."""

    def __init__(self, capital: str, letter: str) -> None:
        rest = rf"(?:\.(?= ?{capital})|(?:(?<=[OD])['’]{capital})?{letter}*(?:\+\+|#)?)"
        more = rf"(?:[ -]|(?<=\.)| (?:{_CUES.joiner}|&) ){capital}{rest}"
        number = rf"[ -]\d{{1,3}}(?:\.\d+)*{letter}?(?!{letter}|[,.]\d|%|{_CUES.time_ago})"
        self._span = regex(rf"{capital}(?<!{letter}.)(?<!_.){rest}(?:{more})*(?:{number})?")
        self._identifier = regex(
            rf"(?<!{letter})(?<!_)[a-z]++(?:[A-Z0-9][A-Za-z0-9]*|(?:_[A-Za-z0-9]+)+)"
        )

    def matches(self, sentence: str) -> Iterable[re.Match[str]]:
        spans = self._span.finditer(sentence)
        if not _IN_AN_IDENTIFIER.search(sentence):
            return spans
        return sorted([*spans, *self._identifier.finditer(sentence)], key=re.Match.start)


_IN_AN_IDENTIFIER = regex("[A-Z0-9_](?<=[a-z].)")
_LATIN_NAMES = _LatinNames(_CAPITAL, LETTER)
_ASCII_NAMES = _LatinNames("[A-Z]", "[A-Za-z0-9]")  # the same, but quick to compile and to run
_UNSPACED_NAME = regex(rf"[{KANJI}{KATAKANA}](?:・?[{KANJI}{KATAKANA}])+")
_OPENS_CLAUSE = regex(r"""(?:\A|[:|.!?])[\s"'“‘(|]*\Z""")
_CODE = regex(r"(?:async |export |pub )*(?:def|fn|func|function|class) (?:\w+\(|\()")
_ABBREVIATED = regex(r"\(([A-Z][A-Za-z]{1,6}[A-Z]|[A-Z]{2})s?\)")
_INITIALLED = regex(r"([^\W\d][\w'’-]+)( (?:[^\W\d_](?:\. ?| )){1,3})([^\W\d][\w'’-]+)")
_QUALIFIER = regex(r"\s*[(（][^()（）]*[)）]\Z")


class Name(Struct, frozen=True, gc=False):
    """A name in a sentence. Not `certain`: it may be a plain word, like one opening a sentence."""

    surface: str
    key: str
    start: int
    certain: bool

    @property
    def end(self) -> int:
        """The offset just past it."""
        return self.start + len(self.surface)


@lru_cache(maxsize=50_000)
def name_key(surface: str) -> str:
    """Return the key shared by all spellings of a name.

    An everyday word in capitals keeps them: the gene WAS is not the verb.
    """
    parts = folded_words(surface)
    if len(parts) > 1 and parts[0] == "the":
        del parts[0]
    key = " ".join(parts)
    if len(key) > 1 and surface.isupper() and not key[-1].isdigit() and commonness(key) >= EVERYDAY:
        return key.upper()
    return key


def title_keys(title: str) -> list[str]:
    """Return the title's key, then those of the shorter forms by which people refer to it."""
    bare = _QUALIFIER.sub("", title)
    keys = [name_key(title), name_key(bare)]
    if re.search(r"\b[a-z]{2,}[^\Wsui]s\Z", bare):
        keys.append(keys[-1][:-1])
    return [key for key in dict.fromkeys(keys) if key]


def short_forms(name: str) -> list[str]:
    """Return a name without its qualifier and, if it could be a person's, without middle names."""
    bare = normalise(_QUALIFIER.sub("", name)).strip()
    parts = bare.split()
    if len(parts) in (3, 4) and all(part.strip('"').istitle() for part in parts):
        given = (part.strip('"') for part in parts[:-1] if not part.endswith("."))
        return [bare, *(f"{first} {parts[-1]}" for first in given)]
    return [bare]


def without_initials(name: str) -> str | None:
    """Return "Nora Whitfield" for "Nora K. Whitfield", but nothing for "Hepatitis B Virus"."""
    match = _INITIALLED.fullmatch(name) if " " in name else None
    if not match or not (match[1] + match[2]).istitle() or not match[3][0].isupper():
        return None
    is_personal = "." in match[2] or not any(is_plain_word(fold(match[n])) for n in (1, 3))
    return f"{match[1]} {match[3]}" if is_personal else None


def find_names(sentence: str) -> list[Name]:
    """Find capitalised spans, identifiers, and katakana and kanji compounds in normalised text."""
    found, is_question = [], sentence.endswith("?")
    for match in (_ASCII_NAMES if is_like_ascii(sentence) else _LATIN_NAMES).matches(sentence):
        start = match.start()
        opens = _OPENS_CLAUSE.search(sentence, max(0, start - 4), start) is not None
        for name in _latin_names(match[0], opens, opens and is_question):
            found.append(Name(name.surface, name.key, start + name.start, name.certain))
    if not is_alphabetic(sentence):
        for match in _UNSPACED_NAME.finditer(sentence):
            is_person = _CUES.honorific.match(sentence, match.end()) is not None
            usage = 0 if is_person else commonness(match[0])
            if usage < EVERYDAY + 0.5:
                found.append(Name(match[0], name_key(match[0]), match.start(), usage < FAMILIAR))
    return [name for name in found if len(name.key) > 1 and len(name.surface) <= _LONGEST_SURFACE]


def subject_of(sentence: str) -> str | None:
    """Return the thing that a defining sentence ("Kiln is a build cache") is about."""
    match = _CUES.definition.match(sentence)
    if not match or _CODE.match(sentence):
        return None
    subject = picked(match).strip()
    parts = folded_words(subject)
    if not parts or len(parts) > LONGEST_NAME or is_function_word(parts[0]):
        return None
    return subject


def abbreviations(sentence: str) -> Iterator[tuple[str, str]]:
    """Yield (short, long) for each "Long Form Name (LFN)"."""
    for match in _ABBREVIATED.finditer(sentence):
        wanted = fold(match[1])
        before = words(sentence[: match.start()])[-LONGEST_NAME:]
        for first in range(len(before) - 1, -1, -1):
            span = before[first:]
            every = "".join(word.folded[0] for word in span)
            major = "".join(word.folded[0] for word in span if word.folded not in FUNCTION_WORDS)
            if wanted in (every, major):
                yield match[1], sentence[span[0].start : span[-1].end]
                break


def phrases(sentence: list[Word]) -> Iterator[tuple[str, int, int]]:
    """Yield (key, first, past the last) for each run of words that could be a title."""
    folded = [word.folded for word in sentence]
    may_end = [not (word.folded in FUNCTION_WORDS and _is_lower(word)) for word in sentence]
    for first, opener in enumerate(sentence):
        key = opener.folded
        if key == "the" or (is_function_word(key) and _is_lower(opener)):
            continue
        if key not in FUNCTION_WORDS or opener.text.isupper():
            yield name_key(opener.text) if opener.text.isupper() else key, first, first + 1
        for last in range(first + 1, min(first + LONGEST_NAME, len(sentence))):
            key = f"{key} {folded[last]}"
            if may_end[last]:
                yield key, first, last + 1


def _may_be_verb(word: str) -> bool:
    return is_plain_word(word) and word not in GIVEN_NAMES


def _is_lower(word: Word) -> bool:
    return word.text.islower() or is_unspaced(word.text)


@lru_cache(maxsize=50_000)
def _latin_names(surface: str, opens: bool, asks: bool) -> tuple[Name, ...]:
    """Return the names in a capitalised span, which may open a clause, and that of a question."""
    start = 0
    first, _, rest = surface.partition(" ")
    # "Will Turner sails" names him, and "Will Turner sail?" does not.
    while first.lower() in FUNCTION_WORDS and (len(first) == 1 or not first.isupper()):
        if first.lower() in GIVEN_NAMES and rest.istitle() and not asks:
            break
        if not rest:
            return ()
        surface, start, opens = rest, start + len(first) + 1, False
        first, _, rest = surface.partition(" ")
    key = name_key(surface)
    if _CUES.calendar.fullmatch(key) or key.isdigit():
        return ()
    usage = commonness(fold(first)) if opens and first.istitle() else 0
    whole = Name(surface, key, start, certain=bool(rest) or usage < FAMILIAR)
    if rest[:1].isupper() and usage >= EVERYDAY and _may_be_verb(first.lower()):
        # "Install Kiln" may be a verb and a name, just as "Open Table" is one name.
        return whole, Name(rest, name_key(rest), start + len(first) + 1, certain=False)
    return (whole,)
