"""Chooses the few sentences that answer a question, in chain order."""

from dataclasses import dataclass, field

import numpy as np

from clew.agent.concepts import Ingredient
from clew.agent.expectation import expected, offers
from clew.inference.network import Matrix, load_network, softmax
from clew.retrieval.corpus import Corpus
from clew.retrieval.links import Kind
from clew.retrieval.ranking import Scored, Thread
from clew.store.rows import Passage
from clew.text.language import language_of
from clew.text.markup import plain
from clew.text.sentences import Span
from clew.text.wording import Wording
from clew.text.words import normalise

FEATURES = (
    "passage_score", "in_thread", "is_last_hop", "is_earlier_hop", "opens_passage", "place",
    "length", "is_prose", "leads_in", "coverage", "coverage_of_best", "coverage_beyond_title",
    "coverage_beyond_others", "previous_coverage", "next_coverage", "ending_coverage",
    "holds_bridge", "receives_bridge", "is_bridge_target", "offers_expected", "lacks_expected",
    "offers_name", "has_vector", "dense", "dense_below_best",
)  # fmt: skip
DENSE = ("has_vector", "dense", "dense_below_best")

BUDGET = 900  # characters in a whole answer

_MOST_PASSAGES = 4
_LEAST_PASSAGE_SCORE = 0.04
_MOST_EMBEDDED = 8
# Sentences are added until the answer is this likely to be among them, or none is worth its place.
_ENOUGH = 0.85
_WORTH_QUOTING = 0.07
_MOST_LIST_ITEMS = 8


@dataclass(frozen=True, slots=True)
class Quote:
    """A span of a passage's text."""

    passage: Passage = field(hash=False)
    span: Span

    @property
    def text(self) -> str:
        """The words, verbatim."""
        return self.passage.chunk.text[slice(*self.span)]


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence that could be quoted. `hop` is its passage's place in the thread, or after it."""

    passage: Passage
    hop: int
    index: int
    features: dict[str, float]

    @property
    def text(self) -> str:
        """The words, verbatim."""
        return self.passage.chunk.sentence(self.index)


def candidates(
    corpus: Corpus, question: str, asked: list[Ingredient], thread: Thread, ranked: list[Scored]
) -> list[Sentence]:
    """Describe each sentence of the thread's passages, and of the next best."""
    scores = {scored.passage.chunk.id: scored.score for scored in ranked}
    passages = {hop.passage.chunk.id: hop.passage for hop in thread.hops}
    for scored in ranked[:_MOST_PASSAGES]:
        if len(passages) < _MOST_PASSAGES and scored.score >= _LEAST_PASSAGE_SCORE:
            passages.setdefault(scored.passage.chunk.id, scored.passage)
    held = [_holds(f"{p.chunk.context} {p.chunk.text}", asked) for p in passages.values()]
    sentences = []
    for hop, passage in enumerate(passages.values()):
        others = [held[other] for other in range(len(thread.hops)) if other != hop]
        elsewhere = np.max(others, axis=0) if others else np.zeros(len(asked), np.float32)
        shared = {"passage_score": float(np.log(scores.get(passage.chunk.id, 0) + 0.01))}
        for index, features in enumerate(_by_words(passage, question, asked, elsewhere)):
            features |= shared | _by_place(thread, hop, index)
            sentences.append(Sentence(passage, hop, index, features))
    best = max((sentence.features["coverage"] for sentence in sentences), default=0)
    for sentence in sentences:
        sentence.features["coverage_of_best"] = sentence.features["coverage"] / (best or 1)
    _add_meaning(corpus, question, sentences)
    return sentences


def feature_rows(sentences: list[Sentence]) -> Matrix:
    """Return the sentences' features in the network's order."""
    return np.array([[s.features.get(name, 0) for name in FEATURES] for s in sentences], np.float32)


def chances(sentences: list[Sentence]) -> list[float]:
    """Return the probability that each sentence is the one that holds the answer."""
    if not sentences:
        return []
    shares: list[float] = softmax(load_network("quote", FEATURES)(feature_rows(sentences))[:, 0]).tolist()
    return shares


def choose(sentences: list[Sentence], odds: list[float], thread: Thread, budget: int) -> list[Quote]:
    """Quote the likeliest sentence, what joins the hops, then more while the answer is in doubt."""
    order = sorted(range(len(sentences)), key=lambda i: -odds[i])
    needed = order[:1] + [i for i in order if sentences[i].features.get("holds_bridge")]
    for hop in range(len(thread.hops)):
        if all(sentences[i].hop != hop for i in needed):
            needed += [i for i in order if sentences[i].hop == hop][:1]
    chosen: dict[int, Quote] = {}
    for i in dict.fromkeys(needed + order):
        if i not in needed and (sum(odds[c] for c in chosen) >= _ENOUGH or odds[i] < _WORTH_QUOTING):
            break
        room = budget - sum(len(quote.text) for quote in chosen.values())
        quote = _with_its_list(sentences[i], room)
        is_repeat = any(quote.text in other.text for other in chosen.values())
        if not chosen or (len(quote.text) <= room and not is_repeat):
            chosen = {c: q for c, q in chosen.items() if q.text not in quote.text} | {i: quote}
    return [chosen[i] for i in sorted(chosen)]


def _with_its_list(sentence: Sentence, room: int) -> Quote:
    """Quote a sentence together with what its colon announces."""
    chunk = sentence.passage.chunk
    start, end = chunk.sentences[sentence.index]
    if sentence.features["leads_in"]:
        for place, (first, last) in enumerate(chunk.sentences[sentence.index + 1 :][:_MOST_LIST_ITEMS]):
            if last - start > room or (place and "\n\n" in chunk.text[end:first]):
                break
            end = last
    return Quote(sentence.passage, (start, end))


def _holds(text: str, asked: list[Ingredient]) -> Matrix:
    wording = Wording(text)
    return np.array([wording.has_word(word.folded) for word in asked], np.float32)


def _by_words(
    passage: Passage, question: str, asked: list[Ingredient], elsewhere: Matrix
) -> list[dict[str, float]]:
    chunk = passage.chunk
    weights = np.array([word.weight for word in asked], np.float32)
    beyond_title = weights * (1 - _holds(passage.title, asked))
    # English puts what is asked next to the question word, and that opens or ends the question.
    at_edges = np.array([i < 2 or i >= len(asked) - 2 for i in range(len(asked))], np.float32)
    texts = [normalise(chunk.sentence(index)) for index in range(len(chunk.sentences))]
    held = [_holds(text, asked) for text in texts]
    beyond = [0.0, *(float(row @ beyond_title) for row in held), 0.0]
    kind, wording = expected(question), Wording(question)
    rows = []
    for index, (text, row) in enumerate(zip(texts, held, strict=True)):
        visible = plain(text)
        has_name = offers(visible, None, wording)
        has_expected = kind is not None and offers(visible, kind, wording)
        rows.append(
            {
                "length": float(np.log(len(visible.encode()) + 10) - 4.5),
                "is_prose": text.endswith((".", "。")),
                "leads_in": text.endswith(":"),
                "coverage": float(row @ weights),
                "coverage_beyond_title": beyond[index + 1] ** 0.5,
                "coverage_beyond_others": float(row @ (beyond_title * (1 - elsewhere))) ** 0.5,
                "previous_coverage": beyond[index],
                "next_coverage": beyond[index + 2],
                "ending_coverage": float(row @ (at_edges * (beyond_title > 0))) / 4,
                "offers_expected": has_expected,
                "lacks_expected": kind is not None and not has_expected,
                "offers_name": has_name,
            }
        )
    return rows


def _by_place(thread: Thread, hop: int, index: int) -> dict[str, float]:
    hops = thread.hops
    features = {"opens_passage": index == 0, "place": float(np.log1p(index))}
    if hop >= len(hops):
        return features
    into, text = hops[hop].bridge, hops[hop].passage.chunk.sentence(index)
    onward = [later.bridge for later in hops if later.bridge and later.bridge.source == hop]
    receives = into is not None and Wording(text).has_name(Wording(into.lead.surface))
    return features | {
        "in_thread": True,
        "is_last_hop": 0 < hop == len(hops) - 1,
        "is_earlier_hop": hop < len(hops) - 1,
        "holds_bridge": any(b.lead.sentence == index and not b.lead.is_own for b in onward),
        "receives_bridge": receives,
        "is_bridge_target": into is not None and into.kind == Kind.FORWARD,
    }


def _add_meaning(corpus: Corpus, question: str, sentences: list[Sentence]) -> None:
    """Embed the most promising sentences. Each costs as much as a whole keyword search."""
    embedder = corpus.embedder_for(language_of(question))
    if embedder is None or not sentences:
        return
    promising = sorted(
        sentences, key=lambda s: -np.exp(s.features["passage_score"]) * (0.2 + s.features["coverage"])
    )[:_MOST_EMBEDDED]
    vectors = np.stack([embedder.passage(plain(sentence.text)) for sentence in promising])
    dense = corpus.similarity(vectors @ embedder.query(question))
    for sentence, value in zip(promising, dense.tolist(), strict=True):
        below = float(dense.max()) - value
        sentence.features.update(has_vector=1, dense=value, dense_below_best=below)
