"""The passages that may hold the answer, and what the searches say of each."""

import math

import numpy as np
from msgspec import Struct

from clew.agent.evidence.verdict import Gathered
from clew.search.corpus import Corpus
from clew.search.pool import CONTEXT_ROW, FIRST_SENTENCE_ROW, TITLE_ROW, Pool
from clew.search.query import Query
from clew.search.ranking import best_of_each_document, rank
from clew.search.scored import Scored
from clew.search.timing import priors
from clew.store.rows import Passage

_FROM_CHAINS = 24
_FROM_HYBRID = 20
_BEST_DOCUMENTS = 3
_OTHER_SECTIONS = 16
_FLOOR = 0.001  # keeps the logarithm of a chain's score finite


class PassageSignals(Struct, frozen=True, kw_only=True):
    """What is known of a passage before any model has read it."""

    chain_score: float
    chain_rank: float
    document_score: float
    document_log_score: float
    document_rank: float
    starts_chain: bool
    continues_chain: bool
    ends_chain: bool
    chain_length: int
    is_linked: bool
    defines: bool
    keyword: float
    keyword_below_best: float
    has_vector: bool
    dense: float
    dense_below_best: float
    hybrid_rank: float
    coverage: float
    coverage_beyond_chain: float
    coverage_beyond_title: float
    sentence_coverage: float
    title_coverage: float
    heading_coverage: float
    opens_document: bool
    length: float
    is_other_language: bool
    nesting: int


class Candidate(Struct, frozen=True):
    """`favour` is what time does to its log-odds: see `search/timing.py`."""

    scored: Scored
    signals: PassageSignals
    favour: float

    @property
    def passage(self) -> Passage:
        """The passage itself."""
        return self.scored.passage


def find_candidates(query: Query, gathered: Gathered) -> list[Candidate]:
    """Add the best hybrid hits to what was gathered, and other sections of the best documents."""
    found = [*gathered.ranked[:_FROM_CHAINS], *gathered.offered]
    hybrid = rank(query, "hybrid", _FROM_HYBRID).passages[:_FROM_HYBRID]
    pool = Pool(query)
    pool.add([*gathered.chain, *(each.passage for each in (*found, *hybrid))])
    best = best_of_each_document(found)[:_BEST_DOCUMENTS] + hybrid[:1]
    pool.add(_other_sections(query, {each.passage.document for each in best}))
    return _described(pool, gathered) if pool else []


def _other_sections(query: Query, documents: set[str]) -> list[Passage]:
    corpus: Corpus = query.corpus.narrowed(documents)
    ranked = (
        rank(Query(corpus, query.text), "hybrid", _OTHER_SECTIONS).passages if documents else []
    )
    return [each.passage for each in ranked[:_OTHER_SECTIONS]]


def _described(pool: Pool, gathered: Gathered) -> list[Candidate]:
    query, weights = pool.query, pool.query.weights
    keyword, dense = pool.bm25 @ weights, np.zeros(len(pool))
    if query.vector is not None:
        dense = query.corpus.similarity(pool.vectors(len(query.vector)) @ query.vector).clip(0)
    hybrid_rank = np.argsort(np.argsort(-keyword - dense, kind="stable"))
    ranked = {each.passage.chunk.id: (at, each) for at, each in enumerate(gathered.ranked)}
    leaders = best_of_each_document(gathered.ranked)
    documents = {each.passage.document: (at, each.score) for at, each in enumerate(leaders)}
    chain = [pool.index.get(passage.chunk.id) for passage in gathered.chain]
    held, in_row = pool.counts > 0, pool.row_counts > 0
    rows = np.split(in_row, pool.first_row[1:])
    favour = np.array(priors(query, pool.passages), np.float32)
    candidates = []
    for at, passage in enumerate(pool.passages):
        place, scored = ranked.get(passage.chunk.id, (math.inf, Scored(passage, 0.0)))
        document_place, document_score = documents.get(passage.document, (math.inf, 0.0))
        elsewhere = held[[other for other in chain if other not in (at, None)]].any(axis=0)
        beyond_title = weights * ~rows[at][TITLE_ROW]
        signals = PassageSignals(
            chain_score=math.log(scored.score + _FLOOR),
            chain_rank=1 / (1 + place),
            document_score=document_score,
            document_log_score=math.log(document_score + _FLOOR),
            document_rank=1 / (1 + document_place),
            starts_chain=at in chain[:1],
            continues_chain=at in chain[1:],
            ends_chain=at in chain[-1:],
            chain_length=len(chain),
            is_linked=scored.via is not None,
            defines=any(quote.passage == passage for quote in gathered.definitions),
            keyword=keyword[at],
            keyword_below_best=keyword.max() - keyword[at],
            has_vector=bool(dense.any()),
            dense=dense[at],
            dense_below_best=dense.max() - dense[at],
            hybrid_rank=math.log1p(hybrid_rank[at]),
            coverage=held[at] @ query.specific_weights,
            coverage_beyond_chain=(held[at] & ~elsewhere) @ weights,
            coverage_beyond_title=held[at] @ beyond_title,
            sentence_coverage=(rows[at][FIRST_SENTENCE_ROW:] @ beyond_title).max(initial=0),
            title_coverage=rows[at][TITLE_ROW] @ weights,
            heading_coverage=rows[at][CONTEXT_ROW] @ beyond_title,
            opens_document=passage.chunk.position == 0,
            length=math.log1p(len(passage.chunk.text.encode())),
            is_other_language=passage.chunk.language != query.language,
            nesting=min(3, gathered.question.form.nesting),
        )
        candidates.append(Candidate(scored, signals, float(favour[at] - favour.max())))
    return candidates
