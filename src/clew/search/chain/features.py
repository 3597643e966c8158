"""What the chain model sees of a candidate: how it matches, what it adds and how it is linked.

Every feature is a share of the query, a similarity or a flag, so that one set of weights serves
projects of any size and language.
"""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from clew.models.network import Matrix
from clew.search.chain.anchors import Anchor
from clew.search.chain.links import LEAD_TRAITS, Kind, Links
from clew.search.pool import CONTEXT_ROW, TITLE_ROW, Pool

MATCH = (
    "bm25", "bm25_of_best", "bm25_specific", "coverage", "sentence_coverage", "pair_coverage",
    "document_bm25_of_best", "document_coverage", "title_coverage", "context_coverage",
    "title_asked", "named", "named_exactly", "named_as_subject", "opens_document", "length",
    "other_language", "known_share", "query_length", "name_share",
)  # fmt: skip
DENSE = (
    "has_vector", "dense", "dense_below_best", "document_dense_below_best",
    "dense_to_chain", "dense_to_rest", "dense_to_rest_below_best",
)  # fmt: skip
GAIN = (
    "is_second", "is_third", "is_fourth", "uncovered", "uncovered_names", "uncovered_titles",
    "gain", "gain_of_best", "coverage_gain", "name_gain", "sentence_gain", "title_gain",
    "named_gain", "chain_still_needed", "same_title", "title_in_chain",
)  # fmt: skip
_LINK_TRAITS = ("strength", *LEAD_TRAITS, "aboutness", "target_gain", "from_last")
LINK = tuple(f"{kind.name.lower()}_{trait}" for kind in Kind for trait in _LINK_TRAITS)
FEATURES = MATCH + DENSE + GAIN + LINK

_TINY = 1e-6


class Bridge(NamedTuple):
    """The name by which a passage was reached from the pool's passage `source`."""

    source: int
    anchor: Anchor
    kind: Kind
    strength: float


class Candidates(Struct, frozen=True):
    """A row of features for each passage of the pool, as the next hop of one chain."""

    features: Matrix
    _links: list[tuple[int, Links, Matrix]]

    def bridge(self, target: int, kind: Kind | None = None) -> Bridge | None:
        """Return the strongest link to a candidate, or the strongest of one kind."""
        strongest = None
        for source, links, strengths in self._links:
            (leading,) = (links.target == target).nonzero()
            leading = leading if kind is None else leading[links.kind[leading] == kind]
            if len(leading):
                i = leading[strengths[leading].argmax()]
                if strongest is None or strengths[i] > strongest.strength:
                    anchor = links.anchors[links.anchor[i]]
                    strongest = Bridge(source, anchor, Kind(links.kind[i]), float(strengths[i]))
        return strongest


class Describer:
    """Describes the passages that the pool holds now."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._query = query = pool.query
        first = np.array(pool.first_row)
        self._rows: Matrix = (pool.row_counts > 0).astype(np.float32)
        self._holds: Matrix = (pool.counts > 0).astype(np.float32)
        self._titles = self._rows[first + TITLE_ROW]
        self._contexts = self._rows[first + CONTEXT_ROW]
        # A sentence is read under its title and headings.
        self._sentences = np.maximum(
            self._rows, np.maximum(self._titles, self._contexts)[pool.owner]
        )
        self._documents = _group_numbers([passage.document for passage in pool.passages])
        self._subjects = _group_numbers([p.title or p.document for p in pool.passages])
        self._subject_sizes = np.maximum(pool.subject_sizes, 1)
        self._named = self._named_terms()
        self._vectors = None if query.vector is None else pool.vectors(len(query.vector))
        self._static = self._match() | self._dense()

    def describe(self, members: tuple[int, ...], links: list[Links]) -> Candidates:
        """Describe every passage as the one that follows `members`, given the links from each."""
        columns = self._static | self._gain(members, links) | self._dense_given(members)
        features = np.zeros((len(self._pool), len(FEATURES)), np.float32)
        for name, values in columns.items():
            features[:, _COLUMN[name]] = values
        weighed = self._link_features(members, links, features[:, -len(LINK) :])
        return Candidates(features, weighed)

    def uncovered(self, members: tuple[int, ...]) -> Matrix:
        """Return the weight of each query term, or 0 if one of the members holds it."""
        missing: Matrix = 1 - self._holds[list(members)].max(axis=0, initial=0)
        return self._query.weights * missing

    def _match(self) -> dict[str, Matrix | float]:
        pool, query = self._pool, self._query
        weights = query.weights
        bm25 = pool.bm25 @ weights
        by_document = np.zeros((self._documents.max() + 1, len(weights)), np.float32)
        np.maximum.at(by_document, self._documents, pool.bm25)
        document_bm25 = (by_document @ weights)[self._documents]
        exact, subject = self._named[1:]
        return {
            "bm25": bm25,
            "bm25_of_best": bm25 / (bm25.max() + _TINY),
            "bm25_specific": pool.bm25 @ query.specific_weights,
            "coverage": self._holds @ weights,
            "sentence_coverage": self._best_sentence(weights),
            "pair_coverage": self._pair_coverage(),
            "document_bm25_of_best": document_bm25 / (document_bm25.max() + _TINY),
            "document_coverage": ((by_document > 0) @ query.specific_weights)[self._documents],
            "title_coverage": self._titles @ weights,
            "context_coverage": self._contexts @ weights,
            "title_asked": self._title_share(set(query.terms)),
            "named": self._named[0] @ weights,
            "named_exactly": exact.max(axis=1, initial=0),
            "named_as_subject": subject @ weights,
            "opens_document": _floats([p.chunk.position == 0 for p in pool.passages]),
            "length": np.tanh(np.log(pool.relative_lengths())).astype(np.float32),
            "other_language": _floats([p.chunk.language != query.language for p in pool.passages]),
            "known_share": query.known_share,
            "query_length": 1 - float(weights @ weights) ** 0.5,
            "name_share": float(weights @ query.in_name),
        }

    def _gain(self, members: tuple[int, ...], links: list[Links]) -> dict[str, Matrix | float]:
        pool, weights, in_name = self._pool, self._query.weights, self._query.in_name
        chain = list(members)
        uncovered = self.uncovered(members)
        exact = self._named[1]
        unnamed = weights * (1 - np.maximum(self._named[0], exact)[chain].max(axis=0, initial=0))
        after: Matrix = np.maximum(exact.max(axis=0) - exact, 0) @ unnamed
        columns: dict[str, Matrix | float] = {"uncovered_titles": after}
        if not members:
            return columns
        best = pool.bm25[chain].max(axis=0)
        gain = np.maximum(pool.bm25 - best, 0) @ weights
        names = {t for each in links for anchor in each.anchors for t in anchor.phrase.split()}
        return columns | {
            ("is_second", "is_third", "is_fourth")[len(members) - 1]: 1.0,
            "uncovered": float(uncovered.sum()),
            "uncovered_names": float(uncovered @ in_name),
            "gain": gain,
            "gain_of_best": gain / (gain.max() + _TINY),
            "coverage_gain": self._holds @ uncovered / (uncovered.sum() + 0.05),
            "name_gain": self._holds @ (uncovered * in_name),
            "sentence_gain": self._best_sentence(uncovered),
            "title_gain": self._titles @ uncovered,
            "named_gain": exact @ unnamed,
            "chain_still_needed": (1 - self._holds) @ (weights - uncovered),
            "same_title": _floats((self._subjects[:, None] == self._subjects[chain]).any(axis=1)),
            "title_in_chain": self._title_share(names.difference(self._query.terms)),
        }

    def _dense(self) -> dict[str, Matrix | float]:
        if self._vectors is None or self._query.vector is None:
            return {}
        has_vector = _floats(self._vectors.any(axis=1))
        dense = self._query.corpus.similarity(self._vectors @ self._query.vector) * has_vector
        by_document = np.full(self._documents.max() + 1, -1, np.float32)
        np.maximum.at(by_document, self._documents, dense)
        return {
            "has_vector": has_vector,
            "dense": dense,
            "dense_below_best": (dense.max() - dense) * has_vector,
            "document_dense_below_best": (dense.max() - by_document[self._documents]) * has_vector,
        }

    def _dense_given(self, members: tuple[int, ...]) -> dict[str, Matrix | float]:
        if self._vectors is None or self._query.vector is None or not members:
            return {}
        has_vector, chain = self._static["has_vector"], self._vectors[list(members)]
        to_chain = self._query.corpus.similarity((self._vectors @ chain.T).max(axis=1))
        to_rest = self._vectors @ remainder(self._query.vector, chain)
        return {
            "dense_to_chain": to_chain * has_vector,
            "dense_to_rest": to_rest,
            "dense_to_rest_below_best": (to_rest.max() - to_rest) * has_vector,
        }

    def _link_features(
        self, members: tuple[int, ...], links: list[Links], out: Matrix
    ) -> list[tuple[int, Links, Matrix]]:
        """Write the traits of each candidate's strongest link of each kind into `out`."""
        row_gain = np.sqrt(self._sentences @ self.uncovered(members))
        weighed, tables = [], []
        for source, each in zip(members, links, strict=True):
            rarity, novelty, sentence, neighbours, explicit, certain = each.traits.T
            gain = row_gain[each.row]
            strength = (
                np.maximum(rarity, np.maximum(explicit, each.aboutness * certain) * 0.8)
                * (0.2 + 0.8 * np.maximum(novelty, each.kind == Kind.BACKWARD))
                * (0.6 + 0.4 * certain)
                * (1 + each.aboutness)
                * (1 + sentence + neighbours + gain)
                / 4
            ).astype(np.float32)
            from_last = np.full(len(gain), source == members[-1])
            weighed.append((source, each, strength))
            tables.append(np.column_stack([strength, each.traits, each.aboutness, gain, from_last]))
        if tables:
            table = np.concatenate(tables)
            slots = np.concatenate([each.target * len(Kind) + each.kind for each in links])
            order = np.argsort(-table[:, 0], kind="stable")
            slot, first = np.unique(slots[order], return_index=True)
            best = np.zeros((len(out) * len(Kind), len(_LINK_TRAITS)), np.float32)
            best[slot] = table[order[first]]
            out[:] = best.reshape(out.shape)
        return weighed

    def _named_terms(self) -> Matrix:
        """Mark the query terms that name each passage: as a title, exactly so, or as a subject."""
        pool, query = self._pool, self._query
        marks = np.zeros((3, len(pool), len(query.terms)), np.float32)
        for title in query.titles:
            columns = [query.column[term] for term in title.terms if term in query.column]
            titled = pool.titled.get(title.key, [])
            introducing = pool.introducing.get(title.key, [])
            marks[0][np.ix_(titled, columns)] = 1
            marks[2][np.ix_(introducing, columns)] = 1
            if title.is_longest and title.is_cased:
                untitled = [i for i in introducing if not pool.passages[i].title]
                marks[1][np.ix_(titled + untitled, columns)] = 1
        return marks

    def _best_sentence(self, weights: Matrix) -> Matrix:
        best: Matrix = np.maximum.reduceat(self._sentences @ weights, self._pool.first_row)
        return best

    def _pair_coverage(self) -> Matrix:
        pool, weights = self._pool, self._query.weights
        found, total = np.zeros(len(pool), np.float32), _TINY
        for first, second, phrase in self._query.pairs:
            weight = weights[first] + weights[second]
            found[[pool.owner[row] for row in pool.rows_with(phrase)]] += weight
            total += weight
        return found / np.float32(total)

    def _title_share(self, wanted: set[str]) -> Matrix:
        pool = self._pool
        holders = [passage for term in wanted for passage in pool.with_subject.get(term, ())]
        return _floats(np.bincount(holders, minlength=len(pool)) / self._subject_sizes)


def remainder(question: Matrix, chain: Matrix) -> Matrix:
    """Return the direction of the question that the chain's vectors leave unexplained."""
    rest = question
    for vector in chain:
        rest = rest - (rest @ vector) * vector
    return rest / np.float32(np.linalg.norm(rest) + _TINY)


_COLUMN = {name: column for column, name in enumerate(FEATURES)}


def _group_numbers(labels: list[str]) -> NDArray[np.intp]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)


def _floats(values: object) -> Matrix:
    return np.asarray(values, np.float32)
