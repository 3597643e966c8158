"""Drafts the answer from the ledger: quotes in chain order, then what is missing."""

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from clew.agent.answer.citations import Citable, Citer
from clew.agent.answer.compression import compress, estimate_tokens
from clew.agent.answer.display import display
from clew.agent.answer.draft import Draft, Section
from clew.agent.answer.statement import Standing, Statement
from clew.agent.brief import Brief
from clew.agent.evidence.corrections import with_corrections
from clew.agent.evidence.gaps import explain, gaps_in
from clew.agent.evidence.ledger import Ledger
from clew.agent.evidence.verdict import Quote, Verdict
from clew.agent.evidence.versions import newest_first
from clew.records.answers import Gap
from clew.records.hits import Hit
from clew.search.corpus import Corpus
from clew.search.memory.succession import with_successors
from clew.search.query import dated_period
from clew.search.ranking import in_turns
from clew.search.scored import Scored
from clew.store.graph_rows import Excerpt
from clew.text.packs.registry import messages_in
from clew.tools.hits import passage_hit

_NOT_SEARCHED = Verdict("insufficient")
_PROMPT_TOKENS = 3000  # unless the caller sets a budget
_PASSAGES_FOR_LLM = 10
_GRAPH_SHARE = 0.4
# A rule has found that a named thing is not there. No wording of an LLM's can change that.
RULINGS = ("missing_concept", "ambiguous", "unconnected", "conditional", "empty", "untimely")


def draft_answer(
    corpus: Corpus, ledger: Ledger, brief: Brief, stop_reason: str, reported: Sequence[Quote] = ()
) -> Draft:
    """Return the extractive answer, with up to `brief.hits` passages as evidence.

    `reported` are the quotes that a report will make beside it, each with its date.
    """
    analysis = ledger.analysis
    say = messages_in(analysis.language)
    verdicts = [ledger.verdicts.get(number, _NOT_SEARCHED) for number in ledger.parts]
    for number, part in enumerate(analysis.parts):
        is_of_now = not (verdicts[number].dated or dated_period(corpus, part.text))
        if is_of_now and not reported:
            verdicts[number] = newest_first(part.text, verdicts[number])
        verdicts[number] = with_corrections(corpus, part.text, verdicts[number], is_of_now)
    quoted = [e.chunk for verdict in verdicts for e in verdict.excerpts if e.chunk]
    evidence = ledger.evidence(corpus.store.passages(list(dict.fromkeys(quoted))))
    evidence = with_successors(corpus, evidence)
    quotes = [*(quote for verdict in verdicts for quote in verdict.quotes), *reported]
    read = {e.chunk for entry in ledger.entries for e in entry.findings.excerpts if e.chunk}
    behind = corpus.store.passages(sorted(read)) if brief.llm else []
    citer = Citer(corpus, [s.passage for s in evidence] + [q.passage for q in quotes] + behind)
    sections = [
        _section(corpus, ledger, number, _capped(verdict, brief.most_rows), citer)
        for number, verdict in enumerate(verdicts)
    ]
    notes = [say.respelled.format(*pair) for pair in analysis.corrections.items()]
    notes += [note for verdict in verdicts for note in verdict.notes]
    if ledger.is_project_empty:
        gap, text = Gap(kind="empty_project", text=corpus.project), say.empty_project
        sections = [Section(None, [], [gap], [text.format(corpus.project)], 0, is_ruled_out=True)]
    elif any(s.gaps for s in sections) and corpus.embedder_for("en") and not analysis.has_vector:
        notes.insert(0, say.needs_model)
    routed = (entry for entry in ledger.entries if entry.call.purpose == "graph")
    found = (hit for e in routed if verdicts[e.call.part].excerpts for hit in e.findings.hits)
    # A community is no evidence where the passages that sum it up are.
    in_graph = [hit for hit in found if hit.path or not quoted][: brief.hits]
    best = evidence[: brief.hits - len(in_graph)]
    hits = in_graph + _hits(corpus, analysis.question, best, quotes, brief.most_tokens)
    citable = _citable(ledger, evidence, quotes, brief, citer) if brief.llm else []
    steps = [entry.step for entry in ledger.entries]
    return Draft(analysis.question, sections, hits, citable, steps, stop_reason, notes)


def _section(
    corpus: Corpus, ledger: Ledger, number: int, verdict: Verdict, citer: Citer
) -> Section:
    part, say = ledger.analysis.parts[number], messages_in(ledger.analysis.language)
    statements: list[Statement] = []
    previous = None
    for each in dict.fromkeys(verdict.cited):
        if cited := citer.cite(each):
            day = cited.passage.valid_from if cited.passage and each in verdict.earlier else None
            standing: Standing = "disputed" if each in verdict.disputed else cited.status
            text = (
                display(corpus.store, each, verdict.quotes)
                if isinstance(each, Quote)
                else each.text
            )
            passage = cited.passage if each in verdict.dated else None
            dated = passage.valid_from if passage and passage.document != previous else None
            previous = passage and passage.document
            statements.append(Statement(text, cited.whole, day, standing, dated))
    gaps = gaps_in(corpus, ledger, number, verdict)
    explanations = [explain(say, gap, part, verdict) for gap in gaps]
    return Section(
        part.label,
        statements,
        gaps,
        explanations,
        verdict.confidence,
        is_ruled_out=verdict.finding in RULINGS and number in ledger.verdicts,
        short_answer=verdict.short_answer if all(each.is_current for each in statements) else None,
        is_closest=verdict.finding == "unconfirmed",
        table=verdict.table,
    )


def _capped(verdict: Verdict, most_rows: int | None) -> Verdict:
    table = verdict.table
    return replace(verdict, table=table and replace(table, rows=table.rows[:most_rows]))


def _hits(
    corpus: Corpus, question: str, best: list[Scored], quotes: list[Quote], budget: int | None
) -> list[Hit]:
    by_chunk = {scored.passage.chunk.id: scored for scored in best}
    return [
        replace(
            passage_hit(corpus, by_chunk[kept.passage.chunk.id]),
            text=kept.text,
            lines=kept.passage.lines(kept.span),
        )
        for kept in compress(question, [scored.passage for scored in best], quotes, budget)
    ]


def _citable(
    ledger: Ledger, evidence: list[Scored], quotes: list[Quote], brief: Brief, citer: Citer
) -> list[Citable]:
    """Return what an LLM may write from. The graph's statements lead if they are the answer."""
    budget = brief.most_tokens or _PROMPT_TOKENS
    stated = list(_stated(ledger, int(budget * _GRAPH_SHARE) if evidence else budget))
    budget -= sum(estimate_tokens(excerpt.text) for excerpt in stated)
    passages = [scored.passage for scored in evidence[:_PASSAGES_FOR_LLM]]
    spans = compress(ledger.analysis.question, passages, quotes, budget)
    is_from_graph = any(verdict.excerpts for verdict in ledger.verdicts.values())
    ordered: list[Quote | Excerpt] = [*stated, *spans] if is_from_graph else [*spans, *stated]
    return [cited for each in ordered if (cited := citer.cite(each))]


def _stated(ledger: Ledger, budget: int) -> Iterator[Excerpt]:
    """Yield what the verdicts cite of the graph, then each tool's statements in turn."""
    judged = (excerpt for verdict in ledger.verdicts.values() for excerpt in verdict.excerpts)
    turns = in_turns(entry.findings.excerpts for entry in ledger.entries)
    for excerpt in dict.fromkeys(chain(judged, turns)):
        if (cost := estimate_tokens(excerpt.text)) <= budget:
            budget -= cost
            yield excerpt
