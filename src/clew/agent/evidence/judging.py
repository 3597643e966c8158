"""The verdict on the quotes. Rules say when a named thing is missing; a network weighs the rest."""

from functools import partial

from msgspec import Struct

from clew.agent.evidence.coverage import Coverage
from clew.agent.evidence.pipeline import Read
from clew.agent.evidence.short_answer import short_answer
from clew.agent.evidence.signals import verdict_scores, verdict_signals
from clew.agent.evidence.sufficiency import nothing_found
from clew.agent.evidence.verdict import Gathered, Verdict
from clew.models.network import sigmoid, softmax, weigh
from clew.search.corpus import Corpus
from clew.search.scored import Scored
from clew.store.rows import Role
from clew.text.markup import plain
from clew.text.wording import wording

OUTCOMES = ("holds", "broken_chain", "lacks")

ANSWERED = 0.6
# From this chance on, the closest passage is worth showing.
_WORTH_SHOWING = 0.15
_WORTH_SHOWING_IN_OTHER_WORDS = 0.4
_LIKELY_BROKEN = 0.25
_RULED_OUT = 0.1
# A missing name that is a small part of a question may be misspelt, or beside the point.
_WORTH_SHOWING_DESPITE_GAP = 0.3
_EVEN_ODDS = 0.5
_DENIAL = -8  # the reader's margin over "no answer", as a logit


def judge(corpus: Corpus, gathered: Gathered, read: Read) -> Verdict:
    """Say how likely the quotes are to hold the answer, and if not likely, what is missing."""
    ranked = evidence_order(gathered, read)
    if not read.quotes:
        return (
            Verdict("insufficient", ranked=ranked) if ranked else nothing_found(gathered.question)
        )
    coverage = coverage_of(corpus, gathered, read)
    columns = features_of(gathered, coverage, read)
    network = "verdict" if columns[1:] else "verdict-lexical"
    holds, broken, lacks = softmax(weigh(network, *([each] for each in columns))[0]).tolist()
    judged = partial(Verdict, ranked=ranked, unmet=[concept.text for concept in coverage.lacking])
    if gaps := coverage.decisive_gaps:
        if holds >= _WORTH_SHOWING_DESPITE_GAP and coverage.lacks_only_an_aside:
            return judged("unconfirmed", min(holds, _EVEN_ODDS), quotes=read.quotes, missing=gaps)
        return judged("missing_concept", min(holds, _RULED_OUT), missing=gaps)
    if _only_titles_match(coverage) and _reader_denies(read):
        holds = min(holds, _EVEN_ODDS)
    if _only_titles_match(coverage) and _are_observations(coverage):
        holds = min(holds, _RULED_OUT)
    elif holds >= ANSWERED:
        words = short_answer(gathered.question, read)
        return judged("sufficient", holds, quotes=read.quotes, short_answer=words)
    elif broken >= max(lacks, _LIKELY_BROKEN):
        return judged(
            "broken_chain", holds, quotes=read.quotes, loose_end=_loose_end(gathered, read)
        )
    elif holds >= (_WORTH_SHOWING if coverage.has_any_word else _WORTH_SHOWING_IN_OTHER_WORDS):
        return judged("unconfirmed", holds, quotes=read.quotes)
    return judged("insufficient", holds, missing=coverage.likeliest_gap)


def coverage_of(corpus: Corpus, gathered: Gathered, read: Read) -> Coverage:
    """Hold the question against the quoted passages, and the chain if the best is part of it."""
    best = read.blocks[0].passage
    passages = [*(q.passage for q in read.quotes), *gathered.chain * (best in gathered.chain)]
    return Coverage(corpus, gathered.question, list({p.chunk.id: p for p in passages}.values()))


def features_of(gathered: Gathered, coverage: Coverage, read: Read) -> list[Struct]:
    """Return the verdict's signals, and the models' scores if there are any."""
    signals, scores = verdict_signals(gathered, coverage, read), verdict_scores(read)
    return [signals, scores] if scores else [signals]


def evidence_order(gathered: Gathered, read: Read) -> list[Scored]:
    """Rank the passages that were read by their documents, and put the rest after them."""
    if not any(each.relevance for each in read.passages):
        return gathered.ranked or [each.candidate.scored for each in read.passages]
    needed: dict[str, float] = {}
    for each in sorted(read.passages, key=lambda each: -each.needed):
        needed.setdefault(each.passage.document, each.needed)
    ranked = {
        each.passage.chunk.id: Scored(
            each.passage, sigmoid(needed[each.passage.document]), each.candidate.scored.via
        )
        for each in sorted(read.passages, key=lambda each: -needed[each.passage.document])
    }
    least = min(each.score for each in ranked.values())
    for scored in gathered.ranked:
        ranked.setdefault(
            scored.passage.chunk.id, Scored(scored.passage, min(scored.score, least), scored.via)
        )
    return list(ranked.values())


def _reader_denies(read: Read) -> bool:
    margins = [each.extract.margin for each in read.blocks if each.extract]
    return bool(margins) and max(margins) < _DENIAL


def _are_observations(coverage: Coverage) -> bool:
    return all(passage.imported and not passage.imported.pmid for passage in coverage.passages)


def _only_titles_match(coverage: Coverage) -> bool:
    """Tell whether the quoted passages have nothing of the question but what they are named for.

    The network takes a few words under a name for a close match to anything on that name.
    """
    names = wording(" ".join(passage.title for passage in coverage.passages))
    rest = [word for word in coverage.question.words if not names.has_word(word.folded)]
    return bool(rest) and all(word in coverage.uncovered for word in rest)


def _loose_end(gathered: Gathered, read: Read) -> str | None:
    """Return the name that the best block leads to and the question does not give."""
    best, asked = read.blocks[0], wording(gathered.question.text)
    inside = [m for m in best.passage.chunk.mentions if m.sentence in best.block.sentences]
    for mention in sorted(inside, key=lambda m: not Role.NAME <= m.role <= Role.LINK):
        is_own = mention.key in best.passage.title_keys or mention.role >= Role.HEADING
        if not is_own and not asked.has_name(wording(mention.surface)):
            return plain(mention.surface)
    return None
