"""Lines into paragraphs, which may go on in the next column or on the next page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from clew.formats.pdf.columns import BULLET, LIST_MARKER, Flow
from clew.formats.pdf.hyphens import Joiner
from clew.formats.pdf.lines import Line
from clew.formats.pdf.words import is_wide
from clew.text.patterns import regex
from clew.text.sentences import split_paragraph

_ENDS = regex(r"""[.!?:。！？．：]["'”’)\]」』）]*\Z""")
_ITEM = regex(rf"(?:{LIST_MARKER}) |{BULLET}")
_BULLET = regex(rf"\A{BULLET} ?")
_FIELD = regex(r"[A-Z][\w ]{1,24}: |\w{1,8}：")
# Such a line must be quotable, however it is set.
_STATES_FIGURE = regex(r"[:：].*\d|\d\d?,? (?:[A-Z][a-z]+ )?\d{4}\Z|\d日\Z")
_NEIGHBOURS = 4  # lines on either side, which show where the margin is
_SHORTEST_FULL_LINE = 10  # ems
_LONGEST_HEADING = 160
_MOST_BETWEEN = 30  # notes and captions, between the two parts of a paragraph
# Times the body's type.
_NOTE_SIZE = 0.95
_HEADING_SIZE = 1.12
_TITLE_SIZE = 1.3


@dataclass
class Paragraph:
    """`is_open`: its last line is full and ends no sentence."""

    page: int
    lines: list[Line]
    text: str
    is_open: bool

    @property
    def size(self) -> float:
        """The size of its type."""
        return self.lines[0].size

    def is_note(self, body_size: float) -> bool:
        """Tell whether it is a footnote, which would interrupt the text where it is printed."""
        first = self.lines[0]
        return self.size < _NOTE_SIZE * body_size and first.words[0].size < first.size

    def heading_level(self, body_size: float) -> float | None:
        """Return its level if it is set as a heading. The larger the type, the lower the level."""
        is_label = len(self.text) <= _LONGEST_HEADING and not self.text.endswith((".", "。", ","))
        if self.lines[0].row or not is_label or _STATES_FIGURE.search(self.text):
            return None
        is_bold = all(line.is_bold for line in self.lines) and self.size >= 0.95 * body_size
        stands_out = is_bold or self.size >= _HEADING_SIZE * body_size
        return -self.size if stands_out and sum(map(str.isalpha, self.text)) > 1 else None


def to_paragraphs(pages: Sequence[list[Flow]], body_size: float, joiner: Joiner) -> list[Paragraph]:
    """Return the paragraphs. A sentence that runs over a page belongs to the one it starts on."""
    found: list[Paragraph] = []
    leading = _usual_leading([flow for flows in pages for flow in flows])
    for number, flows in enumerate(pages, 1):
        for flow in flows:
            for at, (lines, is_open) in enumerate(_split(flow, leading, body_size)):
                text = joiner.joined(line.text for line in lines)
                paragraph = Paragraph(number, lines, _BULLET.sub("", text), is_open)
                may_go_on = at == 0 or not _are_one_size(lines[0], flow[0])
                if may_go_on and (before := _continued(found, paragraph, body_size)):
                    _carry_back(before, paragraph, joiner)
                if paragraph.text:
                    found.append(paragraph)
    return sorted(found, key=lambda each: (each.page, each.is_note(body_size)))


def _usual_leading(flows: list[Flow]) -> float:
    """Return the commonest distance, in ems, from a line in mid-sentence to the next."""
    steps = Counter(
        round((below.base - line.base) / line.size, 1)
        for flow in flows
        for line, below in pairwise(flow)
        if _are_one_size(line, below) and not line.row and not _ends_sentence(line)
    )
    return max(1.2, min(steps, key=lambda step: (-steps[step], step), default=0))


def _split(flow: Flow, leading: float, body_size: float) -> Iterator[tuple[list[Line], bool]]:
    """Yield the lines of each paragraph of a flow, and whether it is open."""
    start = 0
    for at, line in enumerate(flow):
        near = flow[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]
        margin = max(other.right for other in near if _are_one_size(line, other))
        below = flow[at + 1] if at + 1 < len(flow) else None
        is_full = _is_full(line, below, margin)
        is_open = is_full and not line.row and not _ends_sentence(line)
        if below:
            # The document may well space some of its paragraphs more widely.
            is_unfinished = is_open and (below.text[0].islower() or is_wide(line.text[-1]))
            widest = max(leading * 1.25, 2.5 * is_unfinished)
            is_close = below.base - line.base <= widest * line.size
            is_title = line.size >= _TITLE_SIZE * body_size
            if is_close and _goes_on(line, below, is_full=is_full or is_title):
                continue
        yield flow[start : at + 1], is_open
        start = at + 1


def _is_full(line: Line, below: Line | None, margin: float) -> bool:
    """Tell whether a line ends for lack of room for the next word."""
    needed = 6 * line.size
    if below:
        word = 1 if is_wide(below.text[0]) else len(below.text.partition(" ")[0])
        needed = (below.right - below.left) * word / len(below.text) + 2 * line.size
    width = line.right - line.left
    return width >= _SHORTEST_FULL_LINE * line.size and margin - line.right < needed + width / 20


def _goes_on(line: Line, below: Line, *, is_full: bool) -> bool:
    if line.row or below.row or not _share_a_size(line, below) or _BULLET.match(below.text):
        return False
    if _ends_sentence(line):
        is_indented = below.left - line.left > line.size / 2 and not _ITEM.match(line.text)
        opens = is_indented or _ITEM.match(below.text) or _FIELD.match(below.text)
        return is_full and not opens and line.is_bold == below.is_bold
    if _ITEM.match(below.text):  # "(2)" may count inside a sentence, and "737-8)" end an aside
        return is_full and below.left <= line.left + 1 and below.text.partition(" ")[0][-1] == ")"
    if below.text[0].islower() and (is_full or " " in line.text) and not line.is_bold:
        return True
    is_cut = line.text.endswith(("-", ",", "、"))
    return is_cut or (is_full and line.is_bold == below.is_bold and not _FIELD.match(below.text))


def _continued(found: list[Paragraph], new: Paragraph, body_size: float) -> Paragraph | None:
    """Find the paragraph that a new flow goes on with. Notes and captions may stand between."""
    if new.lines[0].row or _ITEM.match(new.lines[0].text) or new.heading_level(body_size):
        return None
    for old in reversed(found[-_MOST_BETWEEN:]):
        if old.page < new.page - 1:
            break
        if _are_one_size(old.lines[0], new.lines[0]):
            is_plain = new.text[:1].islower() or len(old.lines) > 1 or old.text.endswith("-")
            return old if old.is_open and is_plain and not old.heading_level(body_size) else None
        if new.size >= body_size and old.heading_level(body_size):
            break
    return None


def _carry_back(before: Paragraph, new: Paragraph, joiner: Joiner) -> None:
    """Move a paragraph's continuation to it or, from another page, only the rest of a sentence."""
    sentences = split_paragraph(new.text, (0, len(new.text)))
    end = sentences[0][1] if sentences[1:] and before.page != new.page else len(new.text)
    before.text = joiner.joined([before.text, new.text[:end]])
    new.text = new.text[end:].lstrip()
    before.is_open = new.is_open and not new.text
    before.lines = before.lines + new.lines


def _ends_sentence(line: Line) -> bool:
    return _ENDS.search(line.text[-4:]) is not None


def _are_one_size(line: Line, other: Line) -> bool:
    return abs(line.size - other.size) <= 0.06 * line.size


def _share_a_size(line: Line, other: Line) -> bool:
    """Tell whether two lines are of one size, but for small capitals or code in one of them."""
    return _are_one_size(line, other) or not {word.size for word in line.words[1:]}.isdisjoint(
        word.size for word in other.words if word.text[0].isalpha()
    )
