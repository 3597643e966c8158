"""Answers that list what some documents say, newest first, where no words can be searched for."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from clew.agent.evidence.blocks import Block, blocks_of
from clew.agent.evidence.quotes import BUDGET, Selection
from clew.agent.evidence.reranking import terms_of
from clew.agent.evidence.verdict import Quote, Verdict
from clew.agent.question.time import ATTENDANCE, content
from clew.search.corpus import Corpus
from clew.search.key_sentences import is_list_of_links
from clew.search.scored import Scored
from clew.store.rows import Passage
from clew.text.packs.messages import Messages
from clew.text.patterns import regex

# A rule has picked the documents, so there is nothing for the fitted verdict to weigh.
_CONFIDENCE = 0.9
_LEAST_SHARE = 200  # characters for each document
_MOST_READ = 200  # documents, where only some lines count
_FULL_LINE = 4  # content words. A shorter line is a label or a name.
_TEMPLATE = 4  # A line that so many documents have is part of their template.
_MOST_TRIED = 30  # lines of a document
_ADDRESS = regex(r"https?://\S+|@[\w-]+")

_Line = tuple[Passage, Block]


class Wanted(Struct, frozen=True):
    """The lines that count: with their headings, they have `all_of` some stems, and `any_of`."""

    all_of: frozenset[str] = frozenset()
    any_of: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.all_of or self.any_of)

    def is_in(self, passage: Passage, text: str) -> bool:
        """Tell whether a passage's text, or a line of it, counts."""
        if not self:
            return True
        own = content(" . ".join([*passage.chunk.headings[-1:], text]))
        has_any = not (self.any_of and self.any_of.isdisjoint(own))
        return has_any and self.all_of <= own | content(passage.title)


def listed(
    corpus: Corpus,
    openings: list[Passage],
    most: int,
    say: Messages,
    wanted: Wanted = Wanted(),  # noqa: B008
    *,
    total: int = 0,
    budget: int = BUDGET,
) -> Verdict | None:
    """Quote each of the first `most` documents that have a wanted line, with its date."""
    documents = [each.document for each in openings[: _MOST_READ if wanted else most]]
    lines: dict[str, list[_Line]] = defaultdict(list)
    for passage in corpus.store.passages_of(documents):
        if not is_list_of_links(passage) and wanted.is_in(passage, passage.chunk.text):
            blocks = blocks_of(corpus.store, passage)
            lead_ins = {block.span for block in blocks if wanted.is_in(passage, block.text)}
            lines[passage.document] += [
                (passage, block)
                for block in blocks
                if lead_ins & {block.span, block.lead_in} and corpus.holds(passage, block.span)
            ]
    if not (found := [lines[document] for document in documents if lines[document]]):
        return None
    share = max(budget // len(found[:most]), min(budget, _LEAST_SHARE))
    quotes = [q for each in found[:most] for q in _leading(corpus, each, share, bool(wanted))]
    passages = {quote.passage.chunk.id: quote.passage for quote in quotes}.values()
    total = len(found) if wanted else total or len(openings)
    return Verdict(
        "sufficient",
        _CONFIDENCE,
        [Scored(passage, _CONFIDENCE) for passage in passages],
        quotes,
        dated=frozenset(quotes),
        notes=[say.newest_of.format(most, total)] if total > most else [],
    )


def _leading(corpus: Corpus, lines: list[_Line], size: int, are_wanted: bool) -> list[Quote]:
    """Return a document's first lines, as far as they fit. One always does."""
    # The front matter is stored last.
    body = [line for line in lines if line[0].chunk.line >= lines[0][0].chunk.line]
    is_short = sum(len(block.text) for _, block in body) <= size
    telling = iter(body) if is_short or are_wanted else _telling(corpus, body)
    selection, first = Selection(corpus.store), next(telling, body[0])
    for line in chain([first], telling):
        passage, block = line
        lead_in = [each for each in blocks_of(corpus.store, passage) if each.span == block.lead_in]
        if not selection.add(passage, [*lead_in, block], float("inf") if line is first else size):
            break
    return selection.quotes()


def _telling(corpus: Corpus, lines: list[_Line]) -> Iterator[_Line]:
    """Leave out code, links, who came, and a sentence that every document of the kind has."""
    full = [
        (passage, block)
        for passage, block in lines
        if block.kind != "code" and len(content(_ADDRESS.sub("", block.text))) >= _FULL_LINE
        if ATTENDANCE.isdisjoint(content(" ".join(passage.chunk.headings[-1:])))
    ]
    for passage, block in full[:_MOST_TRIED]:
        phrase = " ".join(terms_of(passage, block).split()) if block.kind == "sentence" else ""
        if not phrase or len(corpus.store.matching([[phrase]], _TEMPLATE)) < _TEMPLATE:
            yield passage, block
