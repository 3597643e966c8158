"""The turns of a chat or a transcript: lines that begin with their speaker's name."""

import re

from clew.text.patterns import regex

_SPEAKER = regex(r"^(?:\[[^\]\n]{1,30}\] ?)?\**(\w[\w .'-]{0,24}?)\**[:：]", re.M)
_FEWEST_TURNS = 3


def speakers(text: str) -> list[str]:
    """Return the speaker of each turn. Labels that never repeat are fields, and no speakers."""
    found = _SPEAKER.findall(text)
    is_chat = len(found) >= _FEWEST_TURNS and 2 * len(found) > text.count("\n")
    return found if is_chat and len(set(found)) < len(found) else []


def turns(text: str) -> list[str]:
    """Return the lines of a chat, or nothing for any other text."""
    return [line for line in text.split("\n") if line.strip()] if speakers(text) else []
