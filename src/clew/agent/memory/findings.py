"""What the rounds found, merged by file and read in full: all that the report is written from."""

from collections.abc import Sequence

from msgspec.structs import replace

from clew.agent.answer.citations import Citer
from clew.agent.answer.display import display
from clew.agent.answer.draft import Draft
from clew.agent.answer.memory_report import Report, Source
from clew.agent.answer.statement import Statement
from clew.agent.answer.synthesis import RULINGS, draft_answer
from clew.agent.brief import Brief
from clew.agent.evidence.coverage import Coverage
from clew.agent.evidence.ledger import Ledger
from clew.agent.evidence.verdict import Quote, Verdict
from clew.agent.memory.topic import topic_of
from clew.agent.strategies.memory import rounds, searched
from clew.search.corpus import Corpus
from clew.search.key_sentences import key_sentences
from clew.search.memory.recall import Found, Round
from clew.search.memory.succession import with_successors
from clew.search.query import Query
from clew.search.ranking import best_of_each_document
from clew.search.scored import Scored
from clew.store.rows import Passage
from clew.text.packs.registry import CUES, messages_in

_FEWEST_READ, _MOST_READ = 5, 10
_QUOTES = {"high": 3, "medium": 2, "low": 1}
_IN_SUMMARY = 3


def draft_report(corpus: Corpus, ledger: Ledger, brief: Brief, stop_reason: str) -> Draft:
    """Return a draft whose sections are the summary, and which has the rest as its report."""
    made = rounds(ledger)
    text = made[-1][0].call.arguments["query"] if made else ledger.analysis.parts[0].text
    corpus = searched(corpus, ledger)
    found = _merged(corpus, [recalled.round for _, recalled in made])
    quotes = _read_in_full(Query(corpus, text), found)
    verdict = ledger.verdicts[0] = _verdict(corpus, ledger, found, quotes)
    read = [quote for each in quotes.values() for quote in each] if verdict.quotes else []
    draft = draft_answer(corpus, ledger, brief, stop_reason, reported=read)
    citer = Citer(corpus, [quote.passage for quote in read])
    last = made[-1][1].round if made else None
    report = Report(
        topic=text,
        sources=[_source(corpus, each, citer, quotes.get(each.document, [])) for each in found],
        ties=_ties(corpus, found),
        examined=len({document for _, each in made for document in each.round.examined}),
        namespaces=sorted({name for _, each in made for name in each.namespaces}),
        unfollowed=[*last.follow_ups.terms, *(f"[[{n}]]" for n in last.follow_ups.linked)]
        if last
        else [],
        filters=brief.recall.filters + corpus.filter.words,
    )
    say = messages_in(ledger.analysis.language)
    respelled = [
        say.respelled.format(*p) for _, r in made[:-1] for p in r.round.corrections.items()
    ]
    return replace(draft, report=report, notes=draft.notes + respelled)


def _merged(corpus: Corpus, made: Sequence[Round]) -> list[Found]:
    """Keep each file once, at its highest relevance. A correction comes before what it corrects."""
    best: dict[str, Found] = {}
    for found in (each for one in made for each in one.found):
        if found.standing < best.setdefault(found.document, found).standing:
            best[found.document] = found
    ordered = sorted(best.values(), key=lambda found: found.standing)
    documents = (s.passage.document for s in with_successors(corpus, [f.best for f in ordered]))
    return [best[document] for document in documents if document in best]


def _read_in_full(query: Query, found: list[Found]) -> dict[str, list[Quote]]:
    close = sum(each.relevance != "low" for each in found)
    chosen = [each for each in found if not each.is_stray]
    del chosen[min(max(close, _FEWEST_READ), _MOST_READ) :]
    whole: dict[str, list[Passage]] = {each.document: [] for each in chosen}
    for passage in query.corpus.store.passages_of(whole):
        whole[passage.document].append(passage)
    return {
        each.document: [
            Quote(*q) for q in key_sentences(query, whole[each.document], _QUOTES[each.relevance])
        ]
        for each in chosen
    }


def _verdict(
    corpus: Corpus, ledger: Ledger, found: list[Found], quotes: dict[str, list[Quote]]
) -> Verdict:
    """Judge a question as any other is. A topic is covered by whatever is close to it."""
    verdict = ledger.verdicts.get(0, Verdict("empty"))
    verdict = replace(verdict, ranked=_ranked(verdict.ranked, found))
    close = [f for f in found if f.relevance != "low" and quotes.get(f.document)]
    is_topic = topic_of(ledger.analysis.question) or not _asks(ledger.analysis.question)
    is_ruled_out = verdict.finding in RULINGS and not (close and close[0].relevance == "high")
    if not close or is_ruled_out or (verdict.quotes and not is_topic):
        return verdict
    current = [f for f in close if corpus.memories.status(f.document) == "current"] or close
    closest = [each for each in current if each.relevance == current[0].relevance]
    leading = [quotes[each.document][0] for each in closest[:_IN_SUMMARY]]
    if not is_topic:
        return replace(verdict, quotes=leading)
    topic = Coverage(corpus, ledger.analysis.questions[0], [quote.passage for quote in leading])
    # A topic has no answer to judge, so this is Laplace's estimate of the share that is covered.
    words = len(topic.question.words)
    covered = (words - len(topic.uncovered) + 1) / (words + 2)
    return Verdict("sufficient", max(verdict.confidence, covered), verdict.ranked, leading)


def _asks(text: str) -> bool:
    return text.rstrip().endswith(("?", "？")) or bool(CUES.recall.question.search(text))


def _ranked(by_query: list[Scored], found: list[Found]) -> list[Scored]:
    """Keep the query's own order, and put what later rounds added before its long tail."""
    leading = {scored.passage.document for scored in best_of_each_document(by_query)[:_FEWEST_READ]}
    head = [s for s in by_query if s.passage.document in leading]
    score = min((scored.score for scored in best_of_each_document(head)), default=1.0)
    added = [replace(f.best, score=score) for f in found if f.document not in leading]
    return [*head, *added, *(s for s in by_query if s.passage.document not in leading)]


def _source(corpus: Corpus, found: Found, citer: Citer, quotes: list[Quote]) -> Source:
    passage, memories = found.best.passage, corpus.memories
    card = memories.cards.get(found.document)
    cited = {quote: each.whole for quote in quotes if (each := citer.cite(quote))}
    targets = (
        [link.target for link in card.memory.links] if card and found.relevance == "high" else []
    )
    return Source(
        id=found.id,
        title=passage.title,
        namespace=card.memory.namespace if card else "",
        relevance=found.relevance,
        day=passage.valid_from,
        status=memories.status(found.document),
        valid_until=card.memory.valid_until if card else None,
        citations=len(card.memory.citations) if card else 0,
        quotes=[Statement(display(corpus.store, q, quotes), each) for q, each in cited.items()],
        dangling=[target for target in targets if not memories.named(target)],
    )


def _ties(corpus: Corpus, found: list[Found]) -> list[tuple[str, str, str]]:
    """Return the relationships among the files, by id. One that both ends state is given once."""
    ids = {each.document: each.id for each in found}
    ties: dict[tuple[frozenset[str], str], tuple[str, str, str]] = {}
    for tie in (tie for document in ids for tie in corpus.memories.ties(document)):
        subject, target = ids.get(tie.subject.document), ids.get(tie.object.document)
        if subject and target:
            ties.setdefault((frozenset((subject, target)), tie.type), (subject, tie.type, target))
    return list(ties.values())
