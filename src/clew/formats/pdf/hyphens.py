"""Joins the end of one line to the start of the next."""

from collections.abc import Iterable

from clew.formats.pdf.words import is_wide
from clew.text.lexicon import FAMILIAR, commonness, is_attested
from clew.text.patterns import regex

_WORD = regex(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = regex(r"([^\W\d_]+)-\Z")
_CLINGS = regex(r"\S[-‐–—/@]\Z")
_LONGEST_WORD = 60
_SHORTEST_PART = 3
_SUSPENDING = ("and", "or")  # "pre- and post-war"


class Joiner:
    """Tells a hyphen that breaks a word from one that belongs to it, by the document's usage."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._used = {word.lower() for line in lines for word in _WORD.findall(line)}

    def joined(self, lines: Iterable[str]) -> str:
        """Return the lines as running text."""
        pieces: list[str] = []
        for line in filter(None, lines):
            if pieces:
                pieces[-1] = self._ending(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces)

    def _ending(self, line: str, following: str) -> str:
        broken = _BROKEN.search(line[-_LONGEST_WORD:]) if line[-1] == "-" else None
        if broken and (rest := _WORD.match(following)):
            head, tail = broken[1], rest[0].partition("-")[0]
            if self._is_one_word(head, tail):
                return line[:-1]
            return f"{line} " if tail in _SUSPENDING else line
        if _CLINGS.search(line[-2:]) or is_wide(line[-1]) or is_wide(following[0]):
            return line
        return f"{line} "

    def _is_one_word(self, head: str, tail: str) -> bool:
        is_cased_alike = tail.islower() or (head + tail).isupper()
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._used or not is_cased_alike:
            return False
        if head + tail in self._used or is_attested(head + tail):
            return True
        is_compound = all(
            len(part) >= _SHORTEST_PART and commonness(part) >= FAMILIAR for part in (head, tail)
        )
        return not is_compound and tail not in _SUSPENDING
