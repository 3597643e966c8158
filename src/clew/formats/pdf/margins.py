"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from clew.formats.pdf.lines import Line
from clew.text.patterns import regex

_MOST_LINES = 3  # in one margin
_SET_OFF = 1.5  # ems between baselines
# Times the body's type. A small line needs no setting off, and a large one is a heading.
_SMALL, _LARGEST = 0.9, 1.25
_SAME_HEIGHT = 4  # points
_LONGEST = 300
_FEW_PAGES = 4
_NUMBER = regex(r"(?<!\d)\d{1,6}(?!\d)")
_FOLIO = regex(r"[-–— ]*(?:(?:page|p\.) ?)?(\d{1,4})(?: ?(?:/|of) ?\d{1,4})?[-–— ]*", re.I)
_ROMAN = regex("[ivx]{1,6}")


def without_running_lines(pages: Sequence[list[Line]], body_size: float) -> list[list[Line]]:
    """Drop the lines at the top and the bottom that recur, but for the page's number."""
    heights = defaultdict(list)
    margins = [list(_margin_lines(lines, body_size)) for lines in pages]
    for number, lines in enumerate(margins, 1):
        for line in lines:
            for mark in _marks(line, number):
                heights[mark].append((number, line.base))
    least = 2 if len(pages) <= _FEW_PAGES else 3

    def recurs(line: Line, mark: object) -> bool:
        return len({n for n, at in heights[mark] if abs(at - line.base) < _SAME_HEIGHT}) >= least

    running = {
        id(line)
        for number, lines in enumerate(margins, 1)
        for line in lines
        if _is_folio(line, number) or any(recurs(line, mark) for mark in _marks(line, number))
    }
    # Pages that are all alike have no margins to speak of.
    kept = [[line for line in lines if id(line) not in running] for lines in pages]
    return kept if any(kept) else list(pages)


def without_stamps(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Drop the lines that recur on most pages, wherever they stand."""
    marks = Counter(mark for n, lines in enumerate(pages) for ln in lines for mark in _marks(ln, n))
    least = max(2, len(pages) / 2)
    return [
        [line for line in lines if all(marks[mark] < least for mark in _marks(line, number))]
        for number, lines in enumerate(pages)
    ]


def _is_folio(line: Line, page: int) -> bool:
    folio = _FOLIO.fullmatch(line.text)
    return int(folio[1]) == page if folio else bool(_ROMAN.fullmatch(line.text))


def _margin_lines(lines: list[Line], body_size: float) -> Iterator[Line]:
    """Yield the few lines at either end of a page that are set off from the rest."""
    downwards = sorted(lines, key=lambda line: line.base)
    for inwards in (downwards, downwards[::-1]):
        steps = [abs(one.base - other.base) for one, other in pairwise(inwards[: _MOST_LINES + 1])]
        ends = [at for at, step in enumerate(steps, 1) if step > _SET_OFF * body_size]
        is_apart = len(lines) == 1 or any(line.size < _SMALL * body_size for line in inwards[:1])
        for at, line in enumerate(inwards[: max(ends, default=is_apart)]):
            is_modest = line.size <= _LARGEST * body_size and len(line.text) < _LONGEST
            if is_modest and not _heads_table(inwards[at : at + 3]):
                yield line


def _heads_table(lines: list[Line]) -> bool:
    """Tell whether three lines are evenly spaced rows, the first of which may well recur."""
    if len(lines) < 3 or not all(line.gaps[1:-1] for line in lines):
        return False
    return abs(lines[1].base - lines[0].base) < 1.25 * abs(lines[2].base - lines[1].base)


def _marks(line: Line, page: int) -> Iterator[object]:
    """Yield what a running line would have in common with those of other pages."""
    text = line.text
    yield text
    if text.endswith((".", "。")):
        return
    for number in _NUMBER.finditer(text):
        offset = int(number[0]) - page
        yield "".join((text[: number.start()] + text[number.end() :]).split()), offset
    # A header may change with each chapter, and yet has the page's number far out at one end.
    for word, inner in (line.words[:2], line.words[:-3:-1]) if len(line.words) > 1 else ():
        gap = max(inner.left - word.right, word.left - inner.right)
        if _NUMBER.fullmatch(word.text) and gap > 3 * line.size:
            yield "", int(word.text) - page
