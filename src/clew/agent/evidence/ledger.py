"""Everything that the tools have found for one question. The answer is written from this alone."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct, field

from clew.agent.evidence.verdict import Gathered, Verdict
from clew.agent.question.analysis import Analysis
from clew.records.answers import Step
from clew.search.ranking import documents_first
from clew.search.scored import Scored
from clew.store.rows import Passage
from clew.tools.registry import Findings

# What a call's findings are to be judged as. Those that only `inform` change no verdict.
Purpose = Literal[
    "graph",
    "define",
    "answer",
    "widen",
    "offer",
    "translate",
    "recall",
    "inform",
]


class Call(Struct, frozen=True):
    """A tool call that a strategy wants, for one part of the question, and its reason."""

    tool: str
    arguments: dict[str, Any]
    why: str
    purpose: Purpose
    part: int = 0
    seconds: float | None = None  # its own time limit


class Entry(Struct, frozen=True):
    """A call that has been made."""

    call: Call
    findings: Findings
    step: Step


class Ledger(Struct):
    """`gathered` has what is to be read for each part, and `verdicts` its standing verdict."""

    analysis: Analysis
    entries: list[Entry] = field(default_factory=list)
    gathered: dict[int, Gathered] = field(default_factory=dict)
    verdicts: dict[int, Verdict] = field(default_factory=dict)

    @property
    def parts(self) -> range:
        """The numbers of the question's parts."""
        return range(len(self.analysis.parts))

    @property
    def unsettled(self) -> list[int]:
        """The parts that are not yet answered."""
        settled = {n for n, verdict in self.verdicts.items() if verdict.finding == "sufficient"}
        return [number for number in self.parts if number not in settled]

    @property
    def searches(self) -> list[Entry]:
        """The calls that count against the budget."""
        return [entry for entry in self.entries if entry.step.counted]

    @property
    def is_project_empty(self) -> bool:
        """Whether a count has shown that there is nothing to search."""
        counts = (entry.findings.to_dict() for entry in self.entries if entry.call.tool == "count")
        return any(count.get("documents") == count.get("entities") == 0 for count in counts)

    def entries_for(self, part: int) -> list[Entry]:
        """Return the calls made for one part."""
        return [entry for entry in self.entries if entry.call.part == part]

    def count_new(self, findings: Findings) -> int:
        """Count the findings that no earlier call returned."""
        seen = {hit.id for entry in self.entries for hit in entry.findings.hits}
        return findings.size - sum(hit.id in seen for hit in findings.hits)

    def evidence(self, quoted: Sequence[Passage] = ()) -> list[Scored]:
        """Return every passage found: each document's best first, best document first.

        Scores of different tools do not compare, so those `quoted` for edges lead, then the
        rankings behind the verdicts, and what other calls found follows them.
        """
        judged = [
            scored for _, verdict in sorted(self.verdicts.items()) for scored in verdict.ranked
        ]
        ranked = {passage.chunk.id: Scored(passage, 1.0) for passage in quoted}
        for scored in sorted(judged, key=lambda scored: -scored.score):
            ranked.setdefault(scored.passage.chunk.id, scored)
        for scored in (s for entry in self.entries for s in entry.findings.passages):
            ranked.setdefault(scored.passage.chunk.id, Scored(scored.passage, 0.0))
        return documents_first(list(ranked.values()))
