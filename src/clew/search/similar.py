"""Finds the documents that are like one: by its most telling words, and by its mean vector."""

from collections import Counter
from math import log

from clew.arrays import Vector, np
from clew.records.hits import SearchMode
from clew.search.corpus import Corpus
from clew.search.query import Query
from clew.search.ranking import best_of_each_document, dense_share, score_passages, vector_for
from clew.search.scored import Scored
from clew.store.rows import Passage
from clew.text.lexicon import segment
from clew.text.markup import plain
from clew.text.words import is_function_word, normalise, terms

_MOST_WORDS = 25  # as in Lucene's MoreLikeThis
_MOST_PASSAGES_READ = 100
_FEWEST_CANDIDATES = 200
_CANDIDATES_PER_HIT = 20
_MORE_COMPARED = 30  # documents, beyond those wanted


def rank_like(corpus: Corpus, model: list[Passage], mode: SearchMode, k: int) -> list[Scored]:
    """Rank other documents by how like the `model`'s passages they are, and show one of each."""
    mode, document = "hybrid" if mode == "chain" else mode, model[0].document
    words = _telling_words(corpus, model)
    query = Query(corpus, ", ".join(words) or "none")
    query.period = None  # a word such as "March" names no time here
    query.vector = _mean_vector(model)
    store, limit, found = corpus.store, max(_FEWEST_CANDIDATES, _CANDIDATES_PER_HIT * k), []
    if words and mode != "vector":
        found += store.matching([query.terms], limit, corpus.among, document)
    if (vector := vector_for(query, mode)) is not None:
        found += store.nearest(vector, limit + len(model), corpus.among)
    ranked = score_passages(query, mode, [p for p in found if p.document != document])
    # A near passage only makes a candidate: any two documents may share one such as "N/A".
    candidates = [s.passage.document for s in best_of_each_document(ranked)][: k + _MORE_COMPARED]
    passages = store.passages_of(candidates)
    wholes: dict[str, list[Passage]] = {each: [] for each in candidates}
    for passage in passages:
        wholes[passage.document].append(passage)
    scored = []
    for best in best_of_each_document(score_passages(query, "keyword", passages)):
        mean, score = _mean_vector(wholes[best.passage.document]), best.score
        if mean is not None and vector is not None:
            nearness = float(corpus.similarity(mean @ vector).clip(0, 1))
            score += dense_share(mode) * (nearness - score)
        scored.append(Scored(best.passage, score))
    return sorted(scored, key=lambda each: -each.score)


def _mean_vector(passages: list[Passage]) -> Vector | None:
    if not (vectors := [passage.embedding() for passage in passages if passage.vector]):
        return None
    total: Vector = np.sum(vectors, axis=0)
    return total / np.linalg.norm(total)


def _telling_words(corpus: Corpus, passages: list[Passage]) -> list[str]:
    """Return the words with the highest tf-idf, of those that another document has too."""
    read = passages[:: -(-len(passages) // _MOST_PASSAGES_READ)]
    text = normalise(" . ".join([passages[0].title, *(plain(p.chunk.text) for p in read)]))
    uses = Counter(
        word.folded
        for word in segment(text)
        if len(word.folded) > 1
        and not word.folded.isdecimal()
        and not is_function_word(word.folded)
    )
    own = Counter(term for passage in passages for term in set(passage.chunk.terms.split()))
    counts = corpus.term_counts({term for word in uses for term in terms(word)})
    weights = {
        word: (1 + log(times)) * corpus.idf(elsewhere)
        for word, times in uses.items()
        if (elsewhere := min((counts[term] - own[term] for term in terms(word)), default=0)) > 0
    }
    return sorted(weights, key=lambda word: (-weights[word], word))[:_MOST_WORDS]
