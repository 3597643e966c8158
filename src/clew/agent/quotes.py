"""Chooses the few sentences that answer a question, in chain order."""

from dataclasses import dataclass, field

import numpy as np

from clew.agent.concepts import Concept, Ingredient, focus
from clew.agent.expectation import Expected, expected, new_names, offers
from clew.inference.network import Matrix, load_network, softmax
from clew.retrieval.corpus import Corpus
from clew.retrieval.links import Kind
from clew.retrieval.ranking import Scored, Thread
from clew.store.rows import Passage
from clew.text.language import language_of
from clew.text.markup import plain
from clew.text.sentences import Span
from clew.text.wording import Wording, wording
from clew.text.words import normalise

FEATURES = (
    "passage_score", "in_thread", "is_last_hop", "is_earlier_hop", "opens_passage", "place",
    "length", "is_prose", "leads_in", "coverage", "coverage_of_best", "coverage_beyond_title",
    "coverage_beyond_others", "previous_coverage", "next_coverage", "focus_coverage", "asks_time", "asks_name", "new_names", "opens_document",
    "holds_bridge", "receives_bridge", "is_bridge_target", "offers_expected", "lacks_expected",
    "offers_name", "has_vector", "dense", "dense_below_best", "relation_dense", "relation_below_best",
)  # fmt: skip
DENSE = ("has_vector", "dense", "dense_below_best", "relation_dense", "relation_below_best")

BUDGET = 900  # characters in a whole answer

_MOST_PASSAGES = 4
_LEAST_NEAR_SCORE = 0.04
# A sentence from another document could be about another thing, so that needs more.
_LEAST_RIVAL_SCORE = 0.2
_MOST_EMBEDDED = 10
# Sentences are added until the answer is this likely to be among them, or none is this likely.
_SIMPLE = (0.75, 0.12)
_CHAINED = (0.93, 0.03)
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
    corpus: Corpus, question: str, concepts: list[Concept], thread: Thread, ranked: list[Scored]
) -> list[Sentence]:
    """Describe each sentence of the thread's passages, and of the next best."""
    asked = [word for concept in concepts for word in concept.ingredients]
    wanted = focus(question, concepts)
    scores = {scored.passage.chunk.id: scored.score for scored in ranked}
    passages = {hop.passage.chunk.id: hop.passage for hop in thread.hops}
    for scored in ranked[:_MOST_PASSAGES]:
        is_near = any(hop.passage.document == scored.passage.document for hop in thread.hops)
        floor = _LEAST_NEAR_SCORE if is_near else _LEAST_RIVAL_SCORE
        if len(passages) < _MOST_PASSAGES and scored.score >= floor:
            passages.setdefault(scored.passage.chunk.id, scored.passage)
    held = [_holds(f"{p.chunk.context} {p.chunk.text}", asked) for p in passages.values()]
    sentences = []
    for hop, passage in enumerate(passages.values()):
        others = [held[other] for other in range(len(thread.hops)) if other != hop]
        elsewhere = np.max(others, axis=0) if others else np.zeros(len(asked), np.float32)
        shared = {"passage_score": float(np.log(scores.get(passage.chunk.id, 0) + 0.01))}
        for index, features in enumerate(_by_words(passage, question, asked, wanted, elsewhere)):
            features |= shared | _by_place(thread, hop, index)
            sentences.append(Sentence(passage, hop, index, features))
    best = max((sentence.features["coverage"] for sentence in sentences), default=0)
    for sentence in sentences:
        sentence.features["coverage_of_best"] = sentence.features["coverage"] / (best or 1)
    _add_meaning(corpus, question, concepts, sentences)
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
    enough, worth = _SIMPLE if len(thread.hops) == 1 else _CHAINED
    chosen: dict[int, Quote] = {}
    for i in dict.fromkeys(needed + order):
        if i not in needed and (sum(odds[c] for c in chosen) >= enough or odds[i] < worth):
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
    return np.array([wording(text).has_word(word.folded) for word in asked], np.float32)


def _by_words(
    passage: Passage, question: str, asked: list[Ingredient], wanted: list[Ingredient], elsewhere: Matrix
) -> list[dict[str, float]]:
    chunk = passage.chunk
    weights = np.array([word.weight for word in asked], np.float32)
    beyond_title = weights * (1 - _holds(passage.title, asked))
    in_focus = np.array([word in wanted for word in asked], np.float32) / (len(wanted) or 1)
    texts = [normalise(chunk.sentence(index)) for index in range(len(chunk.sentences))]
    held = [_holds(text, asked) for text in texts]
    beyond = [0.0, *(float(row @ beyond_title) for row in held), 0.0]
    kind, said = expected(question), wording(question)
    rows = []
    for index, (text, row) in enumerate(zip(texts, held, strict=True)):
        visible = plain(text)
        names = new_names(visible, said)
        has_expected = kind is not None and offers(visible, kind, said)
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
                "focus_coverage": float(row @ in_focus),
                "asks_time": kind is Expected.TIME,
                "asks_name": kind is Expected.NAME,
                "offers_expected": has_expected,
                "lacks_expected": kind is not None and not has_expected,
                "offers_name": names > 0,
                "new_names": float(np.log1p(names)),
                "opens_document": index == chunk.position == 0,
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
    receives = into is not None and wording(text).has_name(wording(into.lead.surface))
    return features | {
        "in_thread": True,
        "is_last_hop": 0 < hop == len(hops) - 1,
        "is_earlier_hop": hop < len(hops) - 1,
        "holds_bridge": any(b.lead.sentence == index and not b.lead.is_own for b in onward),
        "receives_bridge": receives,
        "is_bridge_target": into is not None and into.kind == Kind.FORWARD,
    }


def _add_meaning(corpus: Corpus, question: str, concepts: list[Concept], sentences: list[Sentence]) -> None:
    """Embed the most promising sentences. Each costs as much as a whole keyword search."""
    embedder = corpus.embedder_for(language_of(question))
    if embedder is None or not sentences:
        return
    promising = sorted(
        sentences, key=lambda s: -np.exp(s.features["passage_score"]) * (0.2 + s.features["coverage"])
    )[:_MOST_EMBEDDED]
    vectors = np.stack([embedder.passage(plain(sentence.text)) for sentence in promising])
    # Names say which passage to read. Without them, the question says what to read in it.
    relation = question
    for name in (concept.text for concept in concepts if concept.is_name):
        relation = relation.replace(name, "it")
    for feature, below, text in (
        ("dense", "dense_below_best", question),
        ("relation_dense", "relation_below_best", relation),
    ):
        dense = corpus.similarity(vectors @ embedder.query(text))
        for sentence, value in zip(promising, dense.tolist(), strict=True):
            sentence.features.update({"has_vector": 1, feature: value, below: float(dense.max()) - value})
