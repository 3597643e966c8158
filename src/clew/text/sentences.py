"""Sentence boundaries, as offsets into the unchanged text so that quotes stay verbatim."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_LONGEST_SENTENCE = 700
# A line this long that stops in mid-sentence was wrapped by an editor.
_WRAPPED_LINE = 55

_MARKER = r"(?:[-*+•・]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?"
_DECORATION = re.compile(rf"[\s>]*(?:{_MARKER})?(?:\[![\w-]+\][+-]?[ \t]*)?")
_NEW_ITEM = re.compile(rf"[ \t]*(?:$|[>|#]|```|~~~|{_MARKER}|[\w ]{{1,24}}:\s)")
_FENCE = re.compile(r"[\s>]*(?:```|~~~)")
_END = re.compile(r"""[.!?](?:["'”’)\]*_]{1,3})?(?=\s)|[。！？]+[」』）)*]*""")
_ABBREVIATION = re.compile(
    r"(?:(?<![\w'’/-])[A-Z]|\b(?:[A-Za-z]\.)+[A-Za-z]|\b(?i:mr|mrs|ms|dr|prof|st|jr|sr|vs|no|nos"
    r"|inc|ltd|co|corp|bros|mt|ft|gen|col|lt|capt|rev|fig|vol|approx|ca|cf|al|op|ph|[bcdrv]))\Z"
)
_CONTINUES = re.compile(r"\s+[a-z(]|[とっ]")
_HAS_WORD = re.compile(r"\w")


def split_sentences(text: str) -> list[Span]:
    """Return the sentences without list and quote markers. A row or a line of code is one."""
    spans: list[Span] = []
    for start, end, is_prose in _paragraphs(text):
        for piece in _prose_sentences(text, start, end) if is_prose else [(start, end)]:
            spans.extend(cut(text, piece, _LONGEST_SENTENCE))
    return [span for span in spans if _HAS_WORD.search(text, *span)]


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
    for mark in _END.finditer(text, start, end):
        if mark[0][0] == ".":
            is_end = not _ABBREVIATION.search(text, max(start, mark.start() - 12), mark.start())
        else:
            is_end = mark[0] == "。" or not _CONTINUES.match(text, mark.end())
        if is_end:
            yield start, mark.end()
            start = mark.end()
    yield start, end
