"""An answer before its citations are numbered, when it can still be merged and rewritten."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from clew.agent.citations import Citable
from clew.agent.messages import messages_in
from clew.records import Answer, AnswerStatus, Citation, Gap, Hit, Step
from clew.text.language import language_of


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence of the answer. `earlier` is its date, if a later note may have corrected it."""

    text: str
    citation: Citation
    earlier: str | None = None


@dataclass(frozen=True, slots=True)
class Section:
    """What is said of one part of the question. `is_ruled_out`: a named thing is missing."""

    label: str | None
    statements: list[Statement]
    gaps: list[Gap]
    explanations: list[str]
    confidence: float
    is_ruled_out: bool = False


@dataclass(frozen=True, slots=True)
class Draft:
    """`citable` is the ledger's evidence, best first, for an LLM to write from."""

    question: str
    sections: list[Section]
    evidence: list[Hit]
    citable: list[Citable]
    steps: list[Step]
    stop_reason: str
    notes: list[str] = field(default_factory=list)
    general_knowledge: str | None = None

    @property
    def gaps(self) -> list[Gap]:
        """What is missing, in all parts."""
        return [gap for section in self.sections for gap in section.gaps]

    @property
    def statements(self) -> list[Statement]:
        """What is said, in all parts."""
        return [statement for section in self.sections for statement in section.statements]

    def finish(self, strategy: str) -> Answer:
        """Write the text, and give the citations their numbers."""
        citations: list[Citation] = []
        lines = [self._written(section, citations) for section in self.sections]
        gaps = self.gaps
        status: AnswerStatus = "not_found" if not citations else "partial" if gaps else "answered"
        return Answer(
            question=self.question,
            status=status,
            confidence=round(min(section.confidence for section in self.sections), 3),
            answer="\n".join(filter(None, lines + self.notes)),
            citations=[replace(citation, n=n) for n, citation in enumerate(citations, 1)],
            evidence=self.evidence,
            gaps=gaps,
            general_knowledge=self.general_knowledge,
            strategy=strategy,
            stop_reason=self.stop_reason,
            steps=self.steps,
        )

    def _written(self, section: Section, citations: list[Citation]) -> str:
        said = [f"{section.label}:"] if section.label else []
        for statement in section.statements:
            if statement.citation not in citations:
                citations.append(statement.citation)
            text = f"{statement.text} [{citations.index(statement.citation) + 1}]"
            template = messages_in(language_of(self.question)).earlier
            said.append(template.format(statement.earlier, text) if statement.earlier else text)
        is_list = any(each.citation.origin != "document" for each in section.statements)
        return ("\n" if is_list else " ").join(said + section.explanations)
