"""A project at one revision, with the statistics that scoring asks for again and again."""

import logging
import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from clew.errors import ModelError
from clew.inference.embedder import ENGLISH_MODEL, Embedder, Vector, load_embedder
from clew.store.protocol import StoreReader
from clew.text.language import Language

# Statistics act as if this many more chunks existed. Among five notes no word would be rare.
_UNSEEN_CHUNKS = 200

_log = logging.getLogger(__name__)


class Corpus:
    """Valid only while the store shows the revision that it was made for."""

    def __init__(self, project: str, store: StoreReader) -> None:
        self.project = project
        self.store = store
        self.extent = store.extent()
        self.model = store.model()
        self._term_counts: dict[str, int] = {}

    def term_counts(self, terms: Collection[str]) -> dict[str, int]:
        """Count the chunks that hold each term."""
        if missing := [term for term in terms if term not in self._term_counts]:
            self._term_counts |= dict.fromkeys(missing, 0) | self.store.term_counts(missing)
        return {term: self._term_counts[term] for term in terms}

    def idf(self, count: int) -> float:
        """Return BM25's weight for a term found in `count` chunks."""
        return math.log((self.extent.chunks + _UNSEEN_CHUNKS + 1) / (count + 0.5))

    def rarity(self, count: int) -> float:
        """Return `idf` on a scale from 0, for a term in every chunk, to 1."""
        return min(1.0, self.idf(count) / self.idf(1))

    def embedder_for(self, language: Language) -> Embedder | None:
        """Return the project's model, if it has one that loads and knows the language."""
        if self.model is None or (self.model.name == ENGLISH_MODEL and language != "en"):
            return None
        return self._embedder

    def similarity(self, cosines: Vector) -> Vector:
        """Rescale cosines so that unrelated texts get 0 whatever the model."""
        baseline = np.float32(self.model.baseline if self.model else 0)
        return (cosines - baseline) / (1 - baseline)

    @cached_property
    def _embedder(self) -> Embedder | None:
        assert self.model is not None
        try:
            embedder = load_embedder(self.model.name)
            embedder.check_unchanged(self.model.fingerprint)
        except ModelError as error:
            _log.warning("%s Until then, Clew searches by words and links only.", error)
            return None
        return embedder


class Corpora:
    """Gives each reader the current `Corpus`, so that it sees what others have just indexed."""

    def __init__(self, project: str, store: StoreReader) -> None:
        self._project = project
        self._store = store
        self._latest: tuple[int, Corpus] | None = None

    @contextmanager
    def current(self) -> Iterator[Corpus]:
        """Hold this thread's view of the project still."""
        # Some BLAS kernels raise the "invalid" flag from unused lanes of small, finite products.
        with self._store.snapshot() as revision, np.errstate(invalid="ignore"):
            latest = self._latest
            if latest is None or latest[0] != revision:
                latest = self._latest = (revision, Corpus(self._project, self._store))
            yield latest[1]
