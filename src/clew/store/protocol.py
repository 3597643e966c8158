"""The two protocols that a store implements.

Methods take and return sets, since on a server each costs a round trip. They select candidates
and leave scoring to shared code. Ties break on content ids, never on the order of writing.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from clew.arrays import Vector
from clew.store.filters import Entry, Filter
from clew.store.graph_protocol import GraphReader, GraphWriter
from clew.store.next_hop import NextHop
from clew.store.rows import (
    Card,
    Changes,
    Counts,
    Document,
    Embedded,
    Extent,
    ModelRecord,
    NameUse,
    Passage,
    Setting,
    SourceFile,
    Usage,
)


class StoreReader(GraphReader, Protocol):
    """Everything that searching needs. No method changes the project's data."""

    location: str
    format: int

    def snapshot(self, *, is_follow_up: bool = False) -> AbstractContextManager[int]:
        """Hold this thread's view of the data still, and give the revision that it shows.

        A follow-up within one request may go by the last revision that the store has heard of.
        """

    def prefetch(self, *reads: Callable[[], object]) -> None:
        """Fetch together what these reads will ask for, if the store is across a network.

        It may call each of them several times, or never, so they must change nothing.
        """

    def prefetch_hop(self, foresee: Callable[[], NextHop]) -> None:
        """Fetch a chain search's next hop at once, if the store is across a network."""

    def close(self) -> None:
        """Release every connection."""

    def is_replaced(self) -> bool:
        """Tell whether the project was deleted since it was opened, so must be opened anew."""

    def counts(self) -> Counts:
        """Count what the project holds."""

    def extent(self) -> Extent:
        """Return the sizes that scoring needs."""

    def roots(self) -> dict[str, bool]:
        """Return the paths that the user indexed (true) or removed from inside those (false)."""

    def model(self) -> ModelRecord | None:
        """Return the model behind the vectors."""

    def setting(self, name: Setting) -> str | None:
        """Return what the user has set for the project."""

    def term_counts(self, terms: Collection[str]) -> dict[str, int]:
        """Count the chunks that hold each term. Unknown terms are left out."""

    def terms_from(self, prefix: str) -> dict[str, int]:
        """Count the chunks that hold each term that begins so."""

    def matching(
        self,
        groups: Sequence[Collection[str]],
        limit: int,
        among: Collection[str] | None = None,
        but: str | None = None,
    ) -> list[Passage]:
        """Return the best passages by BM25 that hold a phrase of every group.

        A phrase is one term, or several with spaces between them. `among` are the only documents
        to search, here and below. The document `but` is not searched.
        """

    def nearest(
        self, vector: Vector, limit: int, among: Collection[str] | None = None
    ) -> list[Passage]:
        """Return the passages whose vectors are nearest, of all documents or `among` some."""

    def passages(self, ids: Sequence[str]) -> list[Passage]:
        """Return the passages with these chunk ids, in this order."""

    def name_uses(self, keys: Collection[str]) -> dict[str, NameUse]:
        """Count the uses of each name key. Unused keys are left out."""

    def about(
        self, keys: Collection[str], limit: int, among: Collection[str] | None = None
    ) -> list[Passage]:
        """Return, for each key, passages whose title, alias, heading or subject it is."""

    def mentioning(
        self, keys: Collection[str], limit: int, among: Collection[str] | None = None
    ) -> list[Passage]:
        """Return, for each key, the passages that mention it, most telling first."""

    def linking(
        self, keys: Collection[str], limit: int, among: Collection[str] | None = None
    ) -> list[Passage]:
        """Return passages with a link from a note titled by one of the keys, then links to one."""

    def has_own_text(self) -> bool:
        """Tell whether any file was indexed, and not imported."""

    def openings(self, documents: Collection[str]) -> list[Passage]:
        """Return the first passage of each of these documents."""

    def passages_of(self, documents: Collection[str]) -> list[Passage]:
        """Return all passages of these documents, by document id and then position."""

    def locate(self, path: str, record: str | None, line: int | None) -> str | None:
        """Return the id of a file's document: that record, else the one on the line, else its all.

        The last is the document that has no record and no line.
        """

    def text(self, document: str) -> str | None:
        """Return a document's whole text."""

    def memories(self) -> list[Card]:
        """Return the documents that are memories, by path."""

    def entries(self, wanted: Filter, paths: Collection[str] | None) -> list[Entry]:
        """Return, in no order, the documents that a filter keeps, of these files or of all."""

    def dated(self, first: str, end: str, limit: int) -> list[str]:
        """Return the ids of the documents from the day `first` until before `end`, newest first."""

    def ending(self) -> list[Passage]:
        """Return the passages that have a `valid_to`."""

    def all_passages(self) -> Iterator[Passage]:
        """Yield every passage, in the order of their ids."""

    def document_labels(self) -> dict[str, int]:
        """Count the documents of each label. Only imported ones have a label but "Document"."""

    def titles(self, labels: Collection[str], limit: int, offset: int) -> list[Passage]:
        """Return the first passages of a page of the documents with these labels, by title."""

    def paths(self) -> list[str]:
        """Return the paths of all sources, in order."""

    def files(self) -> dict[str, tuple[SourceFile, int]]:
        """Return each indexed or imported file by path, with the number of its documents."""

    def documents(self, path: str) -> list[Document]:
        """Return a file's documents, whole."""

    def vectors(self) -> dict[str, bytes]:
        """Return every vector, as float16 values, by its key."""


class Store(StoreReader, GraphWriter, Protocol):
    """A store that can also be written. Each method is one short transaction."""

    def needs_upgrade(self) -> bool:
        """Tell whether the terms and keys are still those of an older format."""

    def mark_upgraded(self) -> None:
        """Record that they are this format's."""

    def transaction(self) -> AbstractContextManager[None]:
        """Make the writes of this thread succeed or fail together, as a change to the graph."""

    def set_roots(self, roots: Mapping[str, bool | None]) -> None:
        """Record paths as indexed (true) or removed (false), or forget them (None)."""

    def set_setting(self, name: Setting, value: str) -> None:
        """Record what the user has set for the project."""

    def document_digests(self, path: str) -> dict[str, str]:
        """Return the digest of each document of a file, by id."""

    def apply(self, changes: Changes) -> None:
        """Write the changes, and mark the name keys that they touch as stale."""

    def stale_names(self) -> int:
        """Count the name keys whose entities are out of date."""

    def take_stale_names(self, limit: int) -> list[Usage]:
        """Return the usage of up to `limit` stale keys, and count them stale no more."""

    def set_model(self, model: ModelRecord, *, keep_vectors: bool) -> None:
        """Record the model, dropping the old one's vectors unless told to keep them."""

    def unembedded(self, kind: Embedded) -> list[str]:
        """Return the keys of the texts that have no vector yet."""

    def texts_to_embed(self, kind: Embedded, keys: Sequence[str]) -> dict[str, str]:
        """Return the texts behind keys from `unembedded`."""

    def add_vectors(self, model: ModelRecord, vectors: Mapping[str, Vector]) -> None:
        """Store vectors by key, unless the project has changed its model meanwhile.

        That of a piece of a chat is followed, in the same array, by one for each turn.
        """

    def drop_unused(self) -> None:
        """Delete the vectors of texts that nothing has any more, and copies that may hold them.

        It costs little if nothing has changed since the last time.
        """

    def purge(self) -> None:
        """Leave no trace of what was deleted: do `drop_unused`, and drop unused summaries."""

    def check(self) -> list[str]:
        """Describe what is damaged. It writes nothing."""

    def reset_derived(self) -> None:
        """Rebuild the keyword and mention indexes, and drop the caches, entities and communities.

        Every name is then stale, and every imported claim unsettled. Vectors, written summaries
        and all that a source or the user has said stay.
        """
