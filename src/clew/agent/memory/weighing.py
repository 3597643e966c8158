"""Reads the memories by themselves too, and joins what they say with what the documents say.

Among thousands of passages, one always shares more words with a question than a short memory does.
"""

import time
from itertools import accumulate
from pathlib import PurePath

import numpy as np
from msgspec.structs import replace

from clew.agent.brief import Brief
from clew.agent.evidence.ledger import Call, Ledger
from clew.agent.evidence.review import noted
from clew.agent.evidence.verdict import Gathered, Quote, Verdict
from clew.agent.selection.narrowing import read_within
from clew.records.answers import Step
from clew.search.corpus import Corpus
from clew.search.query import Query
from clew.search.ranking import best_of_each_document, documents_first
from clew.search.scored import Scored
from clew.store.filters import Filter
from clew.text.packs.registry import CUES
from clew.text.turns import speakers

_WHY = "Documents can drown the memories, so read those by themselves too."
_LEADING = 5  # documents
_MOST_CHATS = 1000
_NEAREST = 8
_MOST_NEAR = 2
_LONGEST_NEAR = 300  # characters
# Nearness in meaning, where unrelated texts have 0.
_NEAR_QUESTION, _NEAR_BOTH = 0.2, 0.27


def weigh_memories(corpus: Corpus, ledger: Ledger, brief: Brief) -> list[Step]:
    """Put the joint verdict in the place of each part's, and return the steps."""
    steps = []
    for number, gathered in ledger.gathered.items():
        started, own = time.monotonic(), ledger.verdicts[number]
        if own.by_graph and own.finding in ("sufficient", "ambiguous"):
            continue
        if not (remembered := {*corpus.memories.cards, *_chats_beside(corpus, gathered)}):
            continue
        view = corpus.apart(remembered)
        if view.extent.chunks < corpus.extent.chunks:
            text = ledger.analysis.parts[number].text
            own = read_within(view, ledger.analysis, number, text, brief)
            call = Call("read_memories", {"question": text}, _WHY, "inform", number)
            ledger.entries.append(noted(corpus, call, own, started))
            steps.append(ledger.entries[-1].step)
        ledger.verdicts[number] = _joined(view, gathered, own, ledger.verdicts[number])
    return steps


def _chats_beside(corpus: Corpus, gathered: Gathered) -> list[str]:
    """Return the log or the folder of a chat that ranks high. Past talks are memories too.

    Where they are most of the project, nothing drowns them.
    """
    leaders = (each.passage for each in best_of_each_document(gathered.ranked)[:_LEADING])
    chat = next((each for each in leaders if each.valid_from and speakers(each.chunk.text)), None)
    if chat is None or chat.document in corpus.memories.cards:
        return []
    paths = [chat.source.path]
    if not chat.record:
        folder = PurePath(chat.source.path).parent
        paths = [path for path in corpus.store.paths() if PurePath(path).parent == folder]
    dated = [entry.document for entry in corpus.store.entries(Filter(), paths) if entry.own_day]
    is_few = len(dated) <= _MOST_CHATS
    return dated if is_few and 2 * corpus.apart(dated).extent.chunks < corpus.extent.chunks else []


def _joined(view: Corpus, gathered: Gathered, own: Verdict, whole: Verdict) -> Verdict:
    """Let the memories lead if they answer, or are no worse. The other side's best is kept."""
    documents = [quote for quote in whole.quotes if not view.admits(quote.passage.document)]
    quoted = {quote.passage.document for quote in whole.quotes}
    hops = {view.admits(each.document) for each in gathered.chain if each.document in quoted}
    if whole.by_graph and own.finding != "sufficient":
        return whole
    is_sure = whole.finding == "sufficient"
    if is_sure and hops == {True, False}:
        return whole  # a chain from a memory to a document, or back
    is_documents_lead = bool(documents) and documents[0] == whole.quotes[0]
    best = [quote for quote in documents if quote.passage == documents[0].passage]
    leading = best_of_each_document(own.ranked)[:_LEADING]
    is_better = own.finding == "sufficient" or own.confidence >= whole.confidence
    if own.quotes and (is_better or not (is_documents_lead or is_sure)):
        near = [] if own.finding == "sufficient" else _near(view, gathered, None)
        quotes = [*own.quotes, *near, *best * (is_sure and is_documents_lead)]
        return _with(own, quotes, leading, [*whole.ranked, *own.ranked])
    if not is_documents_lead:
        is_on_memories = any(view.admits(each.passage.document) for each in whole.ranked[:1])
        first = leading if is_on_memories or own.confidence > whole.confidence else []
        return _with(whole, whole.quotes, first, whole.ranked)
    near = _near(view, gathered, documents[0])
    # What the asker has chosen for themselves goes before what a document says in general.
    if near and CUES.recall.choice.search(gathered.query):
        return _with(replace(whole, short_answer=None), [*near, *best], [], whole.ranked)
    return _with(whole, [*whole.quotes, *(near or own.quotes[:1])], [], whole.ranked)


def _near(view: Corpus, gathered: Gathered, found: Quote | None) -> list[Quote]:
    """Return the short memories that are nearest in meaning to the question, and to what is found.

    No small model knows that pnpm is a package manager, but a document may say that npm is one.
    """
    if (vector := Query(view, gathered.query).vector) is None:
        return []
    other = found.passage.embedding() if found and found.passage.vector else vector
    near = []
    for passage in view.store.nearest(vector, _NEAREST, view.among):
        is_fact = passage.chunk.position == 0 and len(passage.chunk.text) <= _LONGEST_NEAR
        if is_fact and view.holds(passage) and view.memories.status(passage.document) == "current":
            asked, said = view.similarity(np.stack([vector, other]) @ passage.embedding()).tolist()
            if asked >= _NEAR_QUESTION and asked + said >= 2 * _NEAR_BOTH:
                near.append((asked + said, passage))
    best = sorted(near, key=lambda each: -each[0])[:_MOST_NEAR]
    return [Quote(p, (p.chunk.sentences[0][0], p.chunk.sentences[-1][1])) for _, p in best]


def _with(
    verdict: Verdict, quotes: list[Quote], first: list[Scored], rest: list[Scored]
) -> Verdict:
    """Return a verdict with other quotes, and a ranking in which each of those has its place."""
    own = {quote.passage.chunk.id for quote in verdict.quotes}
    added = [q for q in quotes if q.passage.chunk.id not in own]
    quotes = list(dict.fromkeys(q for q in quotes if q in added or q in verdict.quotes))
    ranked = documents_first([*first, *rest])
    if added:
        place = 0 if added[0] == quotes[0] else 1
        best = ranked[0].score if ranked else 1.0
        ranked[place:place] = best_of_each_document([Scored(q.passage, best) for q in added])
    # Scores of two readings do not compare, so none may exceed the one before.
    scores = accumulate((each.score for each in ranked), min)
    falling = [replace(each, score=score) for each, score in zip(ranked, scores, strict=True)]
    return replace(verdict, quotes=quotes, ranked=falling)
