"""Tells the name of a thing from other words with capitals: labels, units, commands and codes."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse
from math import inf

from clew.text.lexicon import EVERYDAY, FAMILIAR, commonness, is_plain_word
from clew.text.names import GIVEN_NAMES, Name
from clew.text.patterns import regex
from clew.text.words import FUNCTION_WORDS, folded_words

_NO_THING = regex(
    # Units, and answers and placeholders in forms.
    r"[KM][Bb]s?|[KMGTP](?:iB|bps)|k[BW]h?|[kMG]?Hz|[AP]M|(?i:yes|no|ok(?:ay)?|true|false|null|none)"
    r"|TB[ADC]|TODO|FIXME|FYI|X{2,}|Y{2,}|MM|DD|HH|(?:I[IVX]|[VX][IVX])[IVX]*"
    # Emphasis, and verbs made of abbreviations.
    r"|AND|OR|NOT|IF|ON|ALL|NEW|IMPORTANT|WARNING|[A-Z]{2,}(?:ing|ed)"
    # Colours, hashes and tokens. A gene's symbol, such as CD300A, has fewer digits.
    r"|(?i:(?=(?:\D*\d){4})(?:[\da-f]{2}){3,}|([a-f])\1{5}|(?:[\da-f]{8}-)[\da-f-]{27})"
    r"|(?=.*\d\D+\d\D+\d)\w{24,}"
    # Places in a document or a plan.
    r"|(?i:step|section|part|chapter|page|figure|fig|table|appendix|item|topic|option|question"
    r"|example|note|rule|day|week|month|year|level|version)[ -]\d[\w.]*"
    r"|(?:Appendix|Attachment|Annex|Exhibit|Option) [A-Z]|FY ?\d+"
)
_COMMANDS = frozenset(
    regex(r"\w+").findall(
        "add ask call check choose click consider contact create email enter find follow get "
        "install join learn let need press read request run see select send set submit tap treat "
        "try type update use using visit"
    )
)
_ON_SCREEN = regex(
    r"\b(?:(?:[Cc]lick|[Ss]elect|[Tt]ap)(?:ing)?|[Cc]hoose|button|tab|menu|checkbox|dropdown)\b"
)
_ADDRESSES_READER = regex(r"(?:\by|\AY)our?\b")
_SET_APART = "\"“'‘*_`["
_CLOSES_QUOTE = regex(r"""[,.]?["”'’](?!s)""")
_PROSE = regex(r"(?<![\w'’-])[a-z]+,? ")
_PROSE_AFTER = regex(r"(?:['’]s)?,? [a-z]")
_IS_A = regex(r" (?:is|was) (?:an?|the|our) ")
_DETERMINER = regex(r"(?i)\b(an?|the|y?our|their|my|his|her|its|this|each|every|any|all|as) \Z")
_TITLE_BEFORE = regex(r"\b([A-Z]\w*) (?:and|or|for|to) \Z")
_TITLE_AFTER = regex(r" (?:and|or|for|to|in|on|an?)(?: the)? ([A-Z]\w*)")
_IN_LOWER_CASE = regex(r" (?<=[a-z] )([a-z]{2,}+)(?=[ ,;]|\.\s)")
_HYPHENATED = regex(r"-[a-z]")
_COLOUR = regex(r"(?i)[\da-f]{3,4}|(?:[\da-f]{2}){3,4}")
_DOMAIN = regex(r"\.(?:com|org|net|gov|edu)\b")
_REACH = 30  # characters


def names_nothing(surface: str) -> bool:
    """Tell by its form alone that a span is no thing: "MB", "F5A623", "Step 4"."""
    words = folded_words(surface) or [surface]
    is_shouted = surface.isupper() and len(words[0]) > 3 and all(map(_is_everyday, words))
    return is_shouted or _NO_THING.fullmatch(surface) is not None


@lru_cache(maxsize=1)  # each of a document's chunks asks
def lower_case_words(text: str) -> frozenset[str]:
    """Return the words that a document's prose spells with no capital.

    Where it gives one a capital too, that is no sign of a name.
    """
    return frozenset(_IN_LOWER_CASE.findall(text))


def non_names(
    keys: Iterable[str], names: list[Name], sentence: str, written: str, lowered: frozenset[str]
) -> set[str]:
    """Return those of a sentence's keys that it gives no reason to take for names.

    `written` is the sentence with its markup, and `lowered` its document's `lower_case_words`.
    """
    doubted = set(filter(_is_ordinary, keys))
    for name in names:
        is_prefix = name.start == 0 and _HYPHENATED.match(sentence, name.end)  # "Self-service"
        if (
            ((is_prefix or name.key in lowered) and commonness(name.key) >= FAMILIAR)
            or _is_label(name, sentence)
            or _is_command(name, sentence)
            or _is_code(name, sentence)
        ):
            doubted.add(name.key)
        elif name.key in doubted and _is_used_as_name(name, sentence, written):
            doubted.remove(name.key)
    return doubted and doubted - {name.key for name in names if _is_defined(name, sentence)}


@lru_cache(maxsize=50_000)
def _is_ordinary(key: str) -> bool:
    words = key.split()
    if not key.islower() or len(words[0]) == 1 or words[0] in GIVEN_NAMES:
        return False
    return all(map(is_plain_word, filterfalse(FUNCTION_WORDS.__contains__, words)))


def _is_defined(name: Name, sentence: str) -> bool:
    return name.start == 0 and _IS_A.match(sentence, name.end) is not None


def _is_used_as_name(name: Name, sentence: str, written: str) -> bool:
    """Tell "Mika maintains Falcon" from "Click Save", "ask your Supervisor" and a link's label."""
    has_more_words = " " in name.key
    before = sentence[max(0, name.start - _REACH) : name.start]
    if name.start < _prose_from(sentence):
        is_subject = _PROSE_AFTER.match(sentence, name.end) is not None
        if before.endswith("The "):
            return has_more_words or (is_subject and _is_telling(name))
        return has_more_words and is_subject
    # A story quotes the titles of works, and a manual the labels of forms.
    is_story = not _ADDRESSES_READER.search(sentence)
    if any(mark + name.surface in written for mark in _SET_APART):
        return is_story and (has_more_words or bool(_CLOSES_QUOTE.match(sentence, name.end)))
    if has_more_words:
        return True
    if determiner := _DETERMINER.search(before):
        return is_story and determiner[1].lower() == "the" and _is_telling(name)
    # "Closing an account" and "Sign-on" are no names.
    goes_on = sentence.startswith(" " if name.key.endswith("ing") else "-", name.end)
    return not goes_on and before.rstrip(",'’ ")[-1:].isalpha()


@lru_cache(maxsize=1)  # each of a sentence's names asks
def _prose_from(sentence: str) -> float:
    """Return where the first word in lower case has ended."""
    return found.end() if (found := _PROSE.search(sentence)) else inf


def _is_telling(name: Name) -> bool:
    """Tell "the Giants" and "the Guardian" from "the University", which only refers to a name."""
    return name.key.endswith("s") or commonness(name.key) < EVERYDAY


def _is_label(name: Name, sentence: str) -> bool:
    """Tell a button's label, and a piece of a title such as "Request for Comment"."""
    if not _is_in_plain_words(name.surface):
        return False
    before = _TITLE_BEFORE.search(sentence, max(0, name.start - _REACH), name.start)
    for neighbour in (before, _TITLE_AFTER.match(sentence, name.end)):
        if neighbour and is_plain_word(neighbour[1].lower()):
            return True
    return _tells_of_a_screen(sentence)


@lru_cache(maxsize=50_000)
def _is_in_plain_words(surface: str) -> bool:
    words = list(map(str.lower, filterfalse(str.isupper, surface.split())))
    return bool(words) and all(map(is_plain_word, words))


@lru_cache(maxsize=1)  # each of a sentence's names asks
def _tells_of_a_screen(sentence: str) -> bool:
    return _ON_SCREEN.search(sentence) is not None


def _is_command(name: Name, sentence: str) -> bool:
    """Tell "Install Kiln first" and "Using Kiln" from "he starred in Get Carter"."""
    word, _, rest = name.key.partition(" ")
    is_verb = rest and (word in _COMMANDS or (word[3:].endswith("ing") and is_plain_word(word)))
    return bool(is_verb) and name.start < _prose_from(sentence)


def _is_code(name: Name, sentence: str) -> bool:
    """Tell a unit, a colour such as #FAB, the key in `due_date: 3 May`, and part of a domain."""
    if name.surface in ("GB", "TB", "PB"):  # which are also a country and a disease
        return sentence[: name.start].rstrip()[-1:].isdigit()
    if sentence.endswith("#", 0, name.start):
        return _COLOUR.fullmatch(name.surface) is not None
    if "_" in name.surface:
        return sentence.startswith((":", "="), name.end) or "{%" in sentence or "{{" in sentence
    return _DOMAIN.match(sentence, name.end) is not None and _is_ordinary(name.key)


def _is_everyday(word: str) -> bool:
    return commonness(word) >= EVERYDAY and is_plain_word(word)
