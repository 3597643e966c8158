"""Cuts a document into chunks along its structure."""

from collections.abc import Iterator
from itertools import pairwise

from clew.formats.parsed import ParsedDocument, Section
from clew.text.sentences import Span, cut

# In UTF-8 bytes, which track a model's tokens across scripts better than characters do.
_TARGET = 1000
# A paragraph is one thought, so it stays whole well past the target.
_LONGEST_BLOCK = 2400
_JOINABLE_GAP = " \t\n-*_"


def chunk_spans(document: ParsedDocument) -> Iterator[tuple[Section, Span]]:
    """Yield each chunk's section and span. A chunk never crosses a heading or a page."""
    text = document.text
    for section in document.sections:
        start = end = size = 0
        for piece_start, piece_end in (p for b in section.blocks for p in _pieces(document, b)):
            piece_size = len(text[piece_start:piece_end].encode())
            is_adjacent = not text[end:piece_start].strip(_JOINABLE_GAP) if size else False
            if size and (size + piece_size > _TARGET or not is_adjacent):
                yield section, (start, end)
                size = 0
            start, end, size = (start if size else piece_start), piece_end, size + piece_size
        if size:
            yield section, (start, end)


def _pieces(document: ParsedDocument, block: Span) -> Iterator[Span]:
    """Yield a block whole or, if it is too long, sentence by sentence."""
    text, (start, end) = document.text, block
    edges = [start, end]
    if len(text[start:end].encode()) > _LONGEST_BLOCK:
        edges[1:1] = [start + stop for _, stop in document.sentences_in(block)]
    for span in pairwise(edges):
        yield from cut(text, span, _LONGEST_BLOCK)
