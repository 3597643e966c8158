"""Tells "What do we know about X?" from other questions, and finds the X."""

import re

from clew.text.patterns import regex
from clew.text.words import normalise, terms

_WE = "(?:we|i|you|the team|our team)"
_MEMORIES = "(?:(?:my|our|your|the) )?memor(?:y|ies)"
_FRAME = regex(
    r"(?:(?:so|ok|please|tell me|remind me|show me),? )*"
    rf"(?:(?:what(?: all| else)?|everything|all(?: that)?)(?: do| did| does)? {_WE} (?:already )?"
    r"(?:knows?|remember|recall|have)"
    rf"|what(?: have| has| did) {_WE} (?:learn(?:ed|t)?|recorded|noted|captured)"
    rf"|what(?:'s|’s| is) known|what do {_MEMORIES} say|do {_WE} (?:know|remember|have) anything"
    rf"|(?:deep[ -])?search {_MEMORIES}) (?:so far )?(?:about|on|of|for|regarding) (?P<a>.+?)"
    r"(?: so far| already)?"
    r"|(?P<b>.+?)(?:について|に関して|のことで?)[はの]?、?(?:何[をかが]|なに[をかが]|どんなことを)?"
    r"(?:知って|しって|覚えて|分かって|わかって|記憶|メモ).{0,16}",
    re.I,
)


def topic_of(question: str) -> str | None:
    """Return what a question asks for all knowledge of, if it is that kind of question."""
    match = _FRAME.fullmatch(" ".join(normalise(question).split()).rstrip("?!.。 "))
    topic = match and (match["a"] or match["b"])
    return topic if topic and terms(topic) else None
