"""Cuts out of a document what nobody reads in it, such as an image in base64."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from clew.formats.parsed import ParsedDocument
from clew.text.patterns import regex
from clew.text.redaction import MARK
from clew.text.sentences import Span

_LETTER = "[A-Za-z0-9+/]"
# As an address, on one line, or wrapped as in mail.
_BASE64 = regex(
    rf"(?<![A-Za-z0-9+/])(?:data:[\w/+.;=-]{{0,100}};base64,[\w+/=%-]++(?:\n{_LETTER}{{60,}}+=*)*+"
    rf"|{_LETTER}{{60,}}+(?:\n[ \t]*{_LETTER}{{60,}}+)*+(?:\n[ \t]*{_LETTER}++(?==))?=*)"
)
_SHORTEST_BASE64 = 500  # so that hashes, and the ids in addresses, stay
_SHAPE = bytes(b"x "[bytes([byte]).isspace()] for byte in range(256))
_LONG_RUN = b"x" * 60
_KINDS = (regex("[a-z]"), regex("[A-Z]"), regex("[0-9]"))  # which a gene's sequence lacks


def base64_spans(text: str) -> list[Span]:
    """Return where a text has encoded data."""
    has_a_run = _LONG_RUN in text.encode(errors="replace").translate(_SHAPE)  # many times as fast
    return [
        run.span()
        for run in (_BASE64.finditer(text) if has_a_run else ())
        if run[0].startswith("data:")
        or (len(run[0]) >= _SHORTEST_BASE64 and all(kind.search(run[0]) for kind in _KINDS))
    ]


def without_base64(text: str) -> str:
    """Return a cell or a heading, with a mark for any encoded data."""
    spans = base64_spans(text) if len(text) > _SHORTEST_BASE64 else []
    return _Cuts(text, spans).text if spans else text


def omit(document: ParsedDocument, spans: Iterable[Span]) -> ParsedDocument:
    """Put a mark in the place of each span.

    All else stays on its line, and no block runs over a mark, so that quotes remain the file's own.
    """
    if not (ordered := sorted(spans)):
        return document
    cuts = _Cuts(document.text, ordered)
    return replace(
        document,
        text=cuts.text,
        sections=[replace(each, blocks=cuts.left_of(each.blocks)) for each in document.sections],
        sentences=document.sentences and cuts.left_of(document.sentences),
        code=cuts.left_of(document.code),
    )


class _Cuts:
    """A text without some spans, which are in order and may overlap."""

    def __init__(self, text: str, spans: list[Span]) -> None:
        self._kept: list[tuple[int, int, int]] = []  # start, end, and how far it has moved
        pieces, position, length = [], 0, 0
        for start, end in [*spans, (len(text), len(text))]:
            if start >= position:
                self._kept.append((position, start, length - position))
            piece = text[position:start] + MARK * (position <= start < end)
            pieces.append(piece + "\n" * text.count("\n", max(start, position), end))
            position, length = max(position, end), length + len(pieces[-1])
        self.text = "".join(pieces)

    def left_of(self, spans: list[Span]) -> list[Span]:
        """Return what is left of some spans, in the new text."""
        return [part for span in spans for part in self._parts(*span)]

    def _parts(self, start: int, end: int) -> Iterator[Span]:
        for at in range(bisect_right(self._kept, start, key=lambda k: k[1]), len(self._kept)):
            first, last, shift = self._kept[at]
            if first >= end:
                break
            part = max(start, first) + shift, min(end, last) + shift
            if (first <= start and end <= last) or any(map(str.isalnum, self.text[slice(*part)])):
                yield part
