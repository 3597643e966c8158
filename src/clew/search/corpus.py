"""A project at one revision, with the statistics that scoring asks for again and again."""

import logging
import math
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from typing import Any, TypeVar, cast

from clew.arrays import Vector, np
from clew.errors import ModelError
from clew.graph.edges import Graph
from clew.models.embedder import ENGLISH_MODEL, Embedder, is_served, load_embedder
from clew.models.hub import NotDownloadedError
from clew.search.filtered import FilteredStore
from clew.search.memory.memories import Memories
from clew.store.filters import Filter
from clew.store.protocol import Store, StoreReader
from clew.store.rows import Extent, Passage
from clew.text.dates import today
from clew.text.language import Language
from clew.text.sentences import Span

# Statistics act as if this many more chunks existed. Among five notes no word would be rare.
_UNSEEN_CHUNKS = 200
_MOST_FILTERS = 16
_LONG_DOCUMENT = 10  # chunks

_T = TypeVar("_T")

_log = logging.getLogger(__name__)


class Corpus:
    """Valid only while the store shows the revision that it was made for."""

    def __init__(self, project: str, store: StoreReader) -> None:
        self.project = project
        self.store = store
        self.extent = store.extent()
        self.model = store.model()
        self.as_of: str | None = None
        self.among: frozenset[str] | None = None
        self.filter = Filter()
        self._unfiltered: Corpus | None = None
        self._views: dict[object, tuple[FilteredStore, dict[object, Any], dict[object, Any]]] = {}
        self._term_counts: dict[str, int] = {}
        self._own_counts: Counter[str] | None = None
        self._apart: dict[frozenset[str] | None, tuple[Extent, Counter[str]]] = {}
        self._remembered: dict[object, Any] = {}

    def graph(self, *, archived: bool = False) -> Graph:
        """Return the graph on the day asked about."""
        return Graph(self.store, self.as_of, archived)

    @property
    def memories(self) -> Memories:
        """The memories on the day asked about."""
        return self.remember(_memories)

    def filtered(self, wanted: Filter, *, warns: bool = True) -> "Corpus":
        """Return a view whose store shows nothing but what a filter keeps."""
        if not wanted:
            return self
        key = wanted, os.getcwd() if wanted.paths else ""
        if not (known := self._views.get(key)):
            if len(self._views) >= _MOST_FILTERS:
                self._views.clear()
            known = self._views[key] = FilteredStore(self.store, wanted), {}, {}
        view = copy(self)
        store, view._remembered, view._views = known
        view.store, view.among = cast(StoreReader, store), store.among
        view.filter, view._unfiltered = wanted, self._unfiltered or self
        if warns and store.is_empty:
            _log.warning(
                "No document passes the filters (%s). `clew list` shows the paths, dates and tags.",
                ", ".join(wanted.words),
            )
        return view if self.among is None else view.narrowed(self.among)

    def narrowed(self, documents: Collection[str] | None) -> "Corpus":
        """Return a view in which no other documents are found. None stands for all."""
        view = copy(self)
        if documents is not None:
            view.among = frozenset(filter(self.admits, documents))
        return view

    def apart(self, documents: Collection[str]) -> "Corpus":
        """Return a narrowed view in which words are as rare as if there were nothing else."""
        view = self.narrowed(documents)
        # Counting all documents is slow in a large project, where these few cannot be all.
        count = len(view.among or ())
        if self.extent.chunks <= count * _LONG_DOCUMENT and count == self.remember(_documents):
            return view
        if not (known := self._apart.get(view.among)):
            if len(self._apart) >= _MOST_FILTERS:
                self._apart.clear()
            passages = self.store.passages_of(view.among or ())
            rows = [passage.chunk.terms.split() for passage in passages]
            languages = Counter(passage.chunk.language for passage in passages)
            extent = Extent(len(rows), sum(map(len, rows)), dict(languages))
            counts = Counter(term for row in rows for term in set(row))
            known = self._apart[view.among] = extent, counts
        view.extent, view._own_counts = known
        return view

    def admits(self, document: str) -> bool:
        """Tell whether a document is among those that may be found."""
        return self.among is None or document in self.among

    def holds(self, passage: Passage, span: Span | None = None) -> bool:
        """Tell whether a passage, or a span of it, is true on the day asked about.

        One source may end an observation that another left open.
        """
        if not (passage.is_true_on(self.as_of) and self.admits(passage.document)):
            return False
        if not passage.imported or not (ended := self.remember(_ended).get(passage.title)):
            return True
        start, end = span or (0, None)
        over = [text for text, day in ended if day > (passage.valid_from or "")]
        said = passage.chunk.text[start:end].split("\n\n")
        return not all(any(part in text for text in over) for part in said)

    def remember(self, compute: Callable[["Corpus"], _T]) -> _T:
        """Work something out from the whole project once for each day asked about."""
        key = compute, self.as_of, today()
        if key not in self._remembered:
            self._remembered[key] = compute(self)
        result: _T = self._remembered[key]
        return result

    def term_counts(self, terms: Collection[str]) -> dict[str, int]:
        """Count the chunks that hold each term."""
        if self._own_counts is not None:
            return {term: self._own_counts[term] for term in terms}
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
        return found if isinstance(found := self._embedder, Embedder) else None

    @property
    def model_error(self) -> ModelError | None:
        """Why the project's model cannot be used, if it cannot."""
        return found if self.model and isinstance(found := self._embedder, ModelError) else None

    def retry_model(self) -> None:
        """Have the next search look again for a model that is on a server, or not downloaded."""
        is_awaited = isinstance(vars(self).get("_embedder"), NotDownloadedError)
        if is_awaited or (self.model and is_served(self.model.name)):
            vars(self).pop("_embedder", None)

    def similarity(self, cosines: Vector) -> Vector:
        """Rescale cosines so that unrelated texts get 0 whatever the model."""
        baseline = np.float32(self.model.baseline if self.model else 0)
        return (cosines - baseline) / (1 - baseline)

    @cached_property
    def _embedder(self) -> Embedder | ModelError:
        assert self.model is not None
        if self._unfiltered:
            return self._unfiltered._embedder
        try:
            embedder = load_embedder(self.model.name, self.model.revision)
            embedder.check_unchanged(self.model.fingerprint)
        except ModelError as error:
            _log.warning("%s Until then, Clew searches by words and links only.", error)
            return error
        return embedder


def _memories(corpus: Corpus) -> Memories:
    cards = corpus.store.memories()
    return Memories(cards, corpus.store.roots() if cards else (), corpus.as_of)


def _documents(corpus: Corpus) -> int:
    return corpus.store.counts().documents


def _ended(corpus: Corpus) -> dict[str, list[tuple[str, str]]]:
    """Return the observations that are over, each with its last day, by their entity's name."""
    ended = defaultdict(list)
    for passage in corpus.store.ending():
        if passage.valid_to and passage.valid_to <= (corpus.as_of or today()):
            ended[passage.title].append((passage.chunk.text, passage.valid_to))
    return dict(ended)


class Corpora:
    """Gives each reader the current `Corpus`, so that it sees what others have just indexed.

    `open_store` is told whether to create a project that does not exist.
    """

    def __init__(self, project: str, open_store: Callable[[bool], Store]) -> None:
        self.project = project
        self.open_store = open_store
        self.as_of: str | None = None
        self.filter = Filter()
        self._latest: dict[int, Corpus] = {}
        self._is_for_one_request = self._has_looked = False

    def on(self, as_of: str | None, wanted: Filter | None = None) -> "Corpora":
        """Return a view of what was true on a day, for one request. It shares the statistics."""
        view = copy(self)
        view.as_of, view._is_for_one_request = as_of, True
        view.filter = wanted or self.filter
        return view

    @contextmanager
    def current(self) -> Iterator[Corpus]:
        """Hold this thread's view of the project still."""
        store = self.open_store(False)
        is_follow_up = self._has_looked
        snapshot = store.snapshot(is_follow_up=is_follow_up)
        self._has_looked = self._is_for_one_request
        with snapshot as revision:
            if (corpus := self._latest.get(revision)) is None or corpus.store is not store:
                self._latest.clear()
                corpus = self._latest[revision] = Corpus(self.project, store)
            elif not is_follow_up:
                corpus.retry_model()
            corpus = corpus.filtered(self.filter, warns=not is_follow_up)
            if self.as_of:
                corpus = copy(corpus)
                corpus.as_of = self.as_of
            yield corpus
