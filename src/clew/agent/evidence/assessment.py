"""What a call's findings add to what is gathered for its part, and whether that is now enough."""

from msgspec.structs import replace

from clew.agent.evidence.graph_verdict import judge_failure, judge_findings
from clew.agent.evidence.ledger import Call, Ledger
from clew.agent.evidence.sufficiency import check, definitions_of, without_its_date
from clew.agent.evidence.verdict import Gathered, Verdict
from clew.agent.question.parse import Question, parse
from clew.search.corpus import Corpus
from clew.search.scored import BestChain, Hop
from clew.text.wording import wording
from clew.tools.registry import Findings

_MOST_OFFERED = 3  # passages of each call


def assess(
    corpus: Corpus, ledger: Ledger, call: Call, findings: Findings, error: Exception | None
) -> Verdict | None:
    """Record what the call has gathered, and return the verdict that stands after it."""
    part, standing = ledger.analysis.parts[call.part], ledger.verdicts.get(call.part)
    if call.purpose == "graph" and part.route:
        if standing and not findings.table:
            return standing  # the LLM has done no better than the parser
        if error:
            return replace(judge_failure(error), by_graph=True)
        found = judge_findings(corpus, part.route, findings, ledger.analysis.language)
        return replace(found, by_graph=True)
    is_settled = standing is not None and standing.by_graph and standing.finding == "sufficient"
    if call.purpose == "inform" or is_settled or (error and call.purpose == "recall"):
        return standing
    question = ledger.analysis.questions[call.part]
    before = ledger.gathered.get(call.part) or Gathered(part.text, question)
    gathered = ledger.gathered[call.part] = _gathered(corpus, before, call, findings)
    if standing and standing.by_graph and (standing.missing or standing.table):
        return standing  # only a reading can overrule the graph's word on what is missing
    return check(corpus, gathered)


def _gathered(corpus: Corpus, before: Gathered, call: Call, findings: Findings) -> Gathered:
    if not findings.passages:
        return before
    if call.purpose == "define":
        definitions = definitions_of(corpus, before.question.subject or before.query)
        return replace(before, ranked=before.ranked or findings.passages, definitions=definitions)
    best_chain = findings.best_chain or BestChain([Hop(findings.passages[0].passage)])
    found = replace(before, ranked=findings.passages, best_chain=best_chain)
    if call.purpose in ("recall", "translate") and call.arguments["query"] != before.query:
        query = call.arguments["query"]
        found = replace(found, query=query, question=parse(corpus, query))
    if before.best_chain and not _takes_over(corpus, before, found, call):
        return replace(before, offered=[*before.offered, *findings.passages[:_MOST_OFFERED]])
    return without_its_date(found)


def _takes_over(corpus: Corpus, before: Gathered, found: Gathered, call: Call) -> bool:
    """Tell whether a later search's ranking replaces the one before, or only adds candidates."""
    if call.purpose == "translate":
        is_clear = check(corpus, found).finding == "sufficient"
        return is_clear and _is_faithful(before.question, found.question)
    if call.purpose == "recall" and call.arguments.keys() & {"seen", "search_pattern"}:
        return check(corpus, before).finding == "insufficient"
    return call.purpose != "offer"


def _is_faithful(question: Question, translation: Question) -> bool:
    """Tell whether an LLM's translation is in another language, and has kept every Latin name."""
    names = (c.text for c in question.concepts if c.is_name and c.text.isascii())
    return translation.language != question.language and all(
        wording(translation.text).has_name(wording(name)) for name in names
    )
