"""What has been gathered for one part of a question, and the judgement on it."""

from dataclasses import dataclass
from dataclasses import field as data_field
from typing import Literal

from msgspec import Struct, field

from clew.agent.question.parse import Question
from clew.records.answers import Table
from clew.search.scored import BestChain, Scored
from clew.store.graph_rows import Excerpt
from clew.store.rows import Passage
from clew.text.sentences import Span

# The last three are a typed query's: "unstated" if it asks for a value that the graph lacks, and
# "silent" if it has no rows, which is the answer unless the text has one.
Finding = Literal[
    "sufficient",
    "missing_concept",
    "broken_chain",
    "unconfirmed",
    "insufficient",
    "empty",
    "ambiguous",
    "unconnected",
    "conditional",
    "two_readings",
    "unstated",
    "silent",
    "untimely",
]


@dataclass(frozen=True, slots=True)
class Quote:
    """A span of a passage's text."""

    passage: Passage = data_field(hash=False)
    span: Span

    @property
    def text(self) -> str:
        """The words, verbatim."""
        return self.passage.chunk.text[slice(*self.span)]


class Gathered(Struct, frozen=True):
    """What the searches hand to the reading.

    `query` is what they searched for, and `question` what is left for the words to answer.
    `offered` are the best of other searches, whose scores do not compare with those `ranked`.
    `definitions` open the documents that are titled after the question's subject.
    """

    query: str
    question: Question
    ranked: list[Scored] = field(default_factory=list)
    best_chain: BestChain | None = None
    offered: list[Scored] = field(default_factory=list)
    definitions: list[Quote] = field(default_factory=list)

    @property
    def chain(self) -> list[Passage]:
        """The passages of the best chain, in order."""
        return [hop.passage for hop in self.best_chain.hops] if self.best_chain else []

    def bridges_from(self, passage: Passage) -> list[int]:
        """Return the sentences of a passage that name a later hop."""
        hops = self.best_chain.hops if self.best_chain else []
        bridges = (hop.bridge for hop in hops if hop.bridge and not hop.bridge.anchor.is_own)
        return [each.anchor.sentence for each in bridges if hops[each.source].passage == passage]


class Verdict(Struct, frozen=True):
    """The judgement on one part of a question.

    `missing` are concepts that the evidence lacks, `unmet` the phrases that it leaves uncovered,
    and `loose_end` the name at which a broken chain stops. `excerpts` are what the graph says, and
    `related` the names that it has in place of a missing one. `earlier` are the quotes that a
    later note may have corrected, and `disputed` those that conflict with one before them.
    Those that are `dated` are shown with their dates, and `notes` follow the answer.
    """

    finding: Finding
    confidence: float = 0.0
    ranked: list[Scored] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    unmet: list[str] = field(default_factory=list)
    loose_end: str | None = None
    excerpts: list[Excerpt] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    by_graph: bool = False
    earlier: frozenset[Quote] = frozenset()
    disputed: frozenset[Quote] = frozenset()
    short_answer: str | None = None
    table: Table | None = None
    dated: frozenset[Quote] = frozenset()
    notes: list[str] = field(default_factory=list)

    @property
    def cited(self) -> list[Excerpt | Quote]:
        """What the answer rests on, in order."""
        return [*self.excerpts, *self.quotes]
