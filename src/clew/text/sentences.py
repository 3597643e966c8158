"""Sentence boundaries, as offsets into the unchanged text so that quotes stay verbatim."""

from collections.abc import Iterator

from clew.text.packs.registry import CUES
from clew.text.patterns import regex
from clew.text.superscripts import RAISED_DIGITS
from clew.text.words import COLOUR_CODE

Span = tuple[int, int]

LONGEST_SENTENCE = 700
# A line this long that stops in mid-sentence was wrapped by an editor.
_WRAPPED_LINE = 55

_MARKER = r"(?:[-*+•・]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?"
_DECORATION = regex(rf"[\s>]*(?:{_MARKER})?(?:\[![\w-]+\][+-]?[ \t]*)?")
_NEW_ITEM = regex(rf"[ \t]*(?:$|[>|#]|```|~~~|{_MARKER}|[\w ]{{1,24}}:\s)")
_FENCE = regex(r"[\s>]*(?:```|~~~)")
_END = regex(
    rf"""[.!?。！？](?:(?<=[.!?])(?:["'”’)\]*_~]{{1,3}})?[{RAISED_DIGITS}⁻,]{{0,12}}(?<!,)"""
    rf"(?:{COLOUR_CODE}){{0,3}}(?=\s)|(?<![.!?])[。！？]*[」』）)*]*)"
)
_ABBREVIATION = regex(
    rf"(?:(?<![\w'’/-])[A-Z]|\b(?:[A-Za-z]\.)+[A-Za-z]|\b(?i:{CUES.words.abbreviation}))\Z"
)
_CONTINUES = regex(rf"\s+[a-z(]|{CUES.words.quotative}")
_ITEM_NUMBER = regex(r"(?:\d{1,2}\.)+|[a-z]\.")
_LINE = regex(r"\S[^\n]*")
_HAS_WORD = regex(r"\w")


def split_sentences(text: str) -> list[Span]:
    """Return the sentences without list and quote markers. A row or a line of code is one."""
    spans: list[Span] = []
    for start, end, is_prose in _paragraphs(text):
        for piece in _prose_sentences(text, start, end) if is_prose else [(start, end)]:
            spans.extend(cut(text, piece, LONGEST_SENTENCE))
    return [span for span in spans if _HAS_WORD.search(text, *span)]


def split_paragraph(text: str, span: Span) -> list[Span]:
    """Return the sentences of running text, in which the end of a line means nothing."""
    pieces = (p for s in _prose_sentences(text, *span) for p in cut(text, s, LONGEST_SENTENCE))
    return [piece for piece in pieces if _HAS_WORD.search(text, *piece)]


def split_lines(text: str, span: Span) -> list[Span]:
    """Return the lines that have a word in them, as of code."""
    lines = (line.span() for line in _LINE.finditer(text, *span))
    return [line for line in lines if _HAS_WORD.search(text, *line)]


def cut(text: str, span: Span, limit: int) -> Iterator[Span]:
    """Yield trimmed pieces of at most `limit` characters, cut at a space where there is one."""
    start, end = span
    while start < end:
        stop = min(end, start + limit)
        if stop < end and (space := text.rfind(" ", start + limit // 2, stop)) > 0:
            stop = space
        piece = text[start:stop]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop


def _paragraphs(text: str) -> Iterator[tuple[int, int, bool]]:
    """Yield each line, joined with those that it was wrapped onto."""
    lines = text.split("\n")
    offset, start, in_code = 0, None, False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        end = offset + len(line)
        if _FENCE.match(line):
            in_code = not in_code
        elif in_code or line.lstrip().startswith("|"):
            yield offset, end, False
        else:
            if start is None:
                decoration = _DECORATION.match(line)
                start = offset + (decoration.end() if decoration else 0)
            if not _is_wrapped(line, following):
                yield start, end, True
                start = None
        offset = end + 1


def _is_wrapped(line: str, following: str) -> bool:
    if _NEW_ITEM.match(following) or line.rstrip().endswith((".", "!", "?", "。", ":")):
        return False
    return len(line) >= _WRAPPED_LINE or line.rstrip().endswith((",", "、"))


def _prose_sentences(text: str, start: int, end: int) -> Iterator[Span]:
    number = _ITEM_NUMBER.match(text, start, end)
    for mark in _END.finditer(text, number.end() if number else start, end):
        if mark[0][0] == ".":
            is_end = not _ABBREVIATION.search(text, max(start, mark.start() - 12), mark.start())
        else:
            is_end = mark[0] == "。" or not _CONTINUES.match(text, mark.end())
        if is_end:
            yield start, mark.end()
            start = mark.end()
    yield start, end
