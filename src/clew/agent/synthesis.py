"""Writes the answer from the ledger: quotes in chain order, then what is missing."""

from clew.agent.analysis import Part
from clew.agent.citations import cite
from clew.agent.ledger import Ledger
from clew.agent.messages import Messages, messages_in
from clew.agent.related import related_names
from clew.agent.verdict import Verdict
from clew.records import Answer, AnswerStatus, Gap
from clew.retrieval.corpus import Corpus
from clew.tools.hits import passage_hit

_NOT_SEARCHED = Verdict("insufficient")


def write_answer(
    corpus: Corpus, ledger: Ledger, *, strategy: str, stop_reason: str, hits: int
) -> Answer:
    """Return the answer, with up to `hits` passages as evidence."""
    analysis, evidence = ledger.analysis, ledger.evidence()
    say = messages_in(analysis.language)
    verdicts = [ledger.verdicts.get(n, _NOT_SEARCHED) for n in range(len(analysis.parts))]
    citations = cite(corpus.project, (q for verdict in verdicts for q in verdict.quotes), evidence)
    lines, gaps = [], []
    for number, (part, verdict) in enumerate(zip(analysis.parts, verdicts, strict=True)):
        cited = [citations[quote] for quote in verdict.quotes if quote in citations]
        found = _gaps(corpus, ledger, number, verdict)
        said = [f"{c.quote} [{c.n}]" for c in cited] + [
            _explain(say, g, part, verdict) for g in found
        ]
        lines.append(" ".join([f"{part.label}:", *said] if part.label else said))
        gaps += found
    if ledger.is_project_empty:
        gaps = [Gap(kind="empty_project", text=corpus.project)]
        lines = [say.empty_project.format(corpus.project)]
    elif gaps and corpus.embedder_for("en") and not corpus.embedder_for(analysis.language):
        lines.append(say.needs_model)
    lines += [say.respelled.format(*pair) for pair in analysis.corrections.items()]
    status: AnswerStatus = "not_found" if not citations else "partial" if gaps else "answered"
    return Answer(
        question=analysis.question,
        status=status,
        confidence=round(min(verdict.confidence for verdict in verdicts), 3),
        answer="\n".join(lines),
        citations=list(citations.values()),
        evidence=[passage_hit(corpus.project, scored) for scored in evidence[:hits]],
        gaps=gaps,
        strategy=strategy,
        stop_reason=stop_reason,
        steps=[entry.step for entry in ledger.entries],
    )


def _gaps(corpus: Corpus, ledger: Ledger, number: int, verdict: Verdict) -> list[Gap]:
    part = ledger.analysis.parts[number]
    if verdict.finding == "sufficient":
        return []
    if verdict.finding == "broken_chain":
        return [Gap(kind="broken_chain", text=verdict.loose_end or _rest(part, verdict))]
    entries = ledger.entries_for(number)
    return [
        Gap(kind="missing_concept", text=concept, related=related_names(corpus, concept, entries))
        for concept in verdict.missing
    ] or [Gap(kind="unanswered_part", text=_wording(part))]


def _explain(say: Messages, gap: Gap, part: Part, verdict: Verdict) -> str:
    if gap.kind == "broken_chain":
        template = say.broken_at if verdict.loose_end else say.broken_chain
        return template.format(end=verdict.loose_end, rest=_rest(part, verdict))
    if gap.kind == "unanswered_part":
        return say.unanswered.format(gap.text)
    related = [say.related.format(say.separator.join(gap.related))] if gap.related else []
    return " ".join([say.missing_concept.format(gap.text), *related])


def _rest(part: Part, verdict: Verdict) -> str:
    return " … ".join(verdict.unmet) or _wording(part)


def _wording(part: Part) -> str:
    return part.label or part.text
