"""Writes the answer from the ledger: quotes in chain order, then what is missing."""

from clew.agent.analysis import Part
from clew.agent.citations import cite
from clew.agent.ledger import Ledger
from clew.agent.messages import Messages, messages_in
from clew.agent.quotes import Quote
from clew.agent.recency import newest_first
from clew.agent.related import related_names
from clew.agent.verdict import Verdict
from clew.graph.lookup import candidates
from clew.records import Answer, AnswerStatus, Citation, Gap
from clew.retrieval.corpus import Corpus
from clew.store.graph_rows import Excerpt
from clew.tools.hits import passage_hit

_NOT_SEARCHED = Verdict("insufficient")


def write_answer(
    corpus: Corpus, ledger: Ledger, *, strategy: str, stop_reason: str, hits: int
) -> Answer:
    """Return the answer, with up to `hits` passages as evidence."""
    analysis = ledger.analysis
    say = messages_in(analysis.language)
    verdicts = [
        newest_first(part.text, ledger.verdicts.get(number, _NOT_SEARCHED))
        for number, part in enumerate(analysis.parts)
    ]
    quoted = [e.chunk for verdict in verdicts for e in verdict.excerpts if e.chunk]
    evidence = ledger.evidence(corpus.store.passages(list(dict.fromkeys(quoted))))
    citations = cite(corpus, (each for verdict in verdicts for each in verdict.cited), evidence)
    lines, gaps = [], []
    for number, (part, verdict) in enumerate(zip(analysis.parts, verdicts, strict=True)):
        found = _gaps(corpus, ledger, number, verdict)
        said = [_quoted(say, c, citations[c], verdict) for c in verdict.cited if c in citations]
        said += (_explain(say, gap, part, verdict) for gap in found)
        joint = "\n" if verdict.excerpts else " "
        lines.append(joint.join([f"{part.label}:", *said] if part.label else said))
        gaps += found
    if ledger.is_project_empty:
        gaps = [Gap(kind="empty_project", text=corpus.project)]
        lines = [say.empty_project.format(corpus.project)]
    elif gaps and corpus.embedder_for("en") and not corpus.embedder_for(analysis.language):
        lines.append(say.needs_model)
    lines += [say.respelled.format(*pair) for pair in analysis.corrections.items()]
    status: AnswerStatus = "not_found" if not citations else "partial" if gaps else "answered"
    routed = (entry for entry in ledger.entries if entry.call.purpose == "graph")
    found_in_graph = (h for e in routed if verdicts[e.call.part].excerpts for h in e.findings.hits)
    # A community is no evidence where the passages that sum it up are.
    in_graph = [hit for hit in found_in_graph if hit.path or not quoted]
    return Answer(
        question=analysis.question,
        status=status,
        confidence=round(min(verdict.confidence for verdict in verdicts), 3),
        answer="\n".join(lines),
        citations=list(citations.values()),
        evidence=[*in_graph, *(passage_hit(corpus.project, s) for s in evidence[:hits])][:hits],
        gaps=gaps,
        strategy=strategy,
        stop_reason=stop_reason,
        steps=[entry.step for entry in ledger.entries],
    )


def _quoted(say: Messages, cited: Quote | Excerpt, citation: Citation, verdict: Verdict) -> str:
    text = f"{citation.quote} [{citation.n}]"
    if isinstance(cited, Quote) and cited in verdict.earlier:
        return say.earlier.format(cited.passage.valid_from, text)
    return text


def _gaps(corpus: Corpus, ledger: Ledger, number: int, verdict: Verdict) -> list[Gap]:
    part = ledger.analysis.parts[number]
    if verdict.finding == "sufficient":
        return []
    if verdict.finding == "broken_chain":
        return [Gap(kind="broken_chain", text=verdict.loose_end or _rest(part, verdict))]
    if verdict.finding == "unconnected":
        return [Gap(kind="broken_chain", text=verdict.missing[0], related=verdict.missing[1:])]
    if verdict.finding == "conditional":
        return [Gap(kind="unanswered_part", text=verdict.missing[0])]
    if verdict.finding == "ambiguous":
        return [Gap(kind="ambiguous_name", text=verdict.missing[0], related=verdict.related)]
    entries = ledger.entries_for(number)
    return [
        Gap(
            kind="missing_concept",
            text=concept,
            related=verdict.related or related_names(corpus, concept, entries),
        )
        for concept in verdict.missing
        if verdict.by_graph or not any(e.path for e in candidates(corpus.store, concept))
    ] or [Gap(kind="unanswered_part", text=_wording(part))]


def _explain(say: Messages, gap: Gap, part: Part, verdict: Verdict) -> str:
    if verdict.finding == "unconnected":
        return say.unconnected.format(say.conjunction.join(verdict.missing))
    if verdict.finding == "conditional":
        return say.conditional.format(gap.text)
    if gap.kind == "ambiguous_name":
        return say.ambiguous.format(gap.text, say.listed(gap.related))
    if gap.kind == "broken_chain":
        template = say.broken_at if verdict.loose_end else say.broken_chain
        return template.format(end=verdict.loose_end, rest=_rest(part, verdict))
    if gap.kind == "unanswered_part":
        return say.unanswered.format(gap.text)
    related = [say.related.format(say.listed(gap.related))] if gap.related else []
    return " ".join([say.missing_concept.format(gap.text), *related])


def _rest(part: Part, verdict: Verdict) -> str:
    return " … ".join(verdict.unmet) or _wording(part)


def _wording(part: Part) -> str:
    return part.label or part.text
