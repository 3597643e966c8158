"""The two protocols that a store implements.

Methods take and return sets, since on a server each costs a round trip. They select candidates
and leave scoring to shared code. Ties break on content ids, never on the order of writing.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from clew.store.rows import (
    Assertions,
    Changes,
    Counts,
    Embedded,
    Entity,
    Extent,
    Fact,
    ModelRecord,
    NameUse,
    Naming,
    Passage,
    SourceFile,
)


class StoreReader(Protocol):
    """Everything that searching needs. No method changes the project's data."""

    location: str
    format: int

    def snapshot(self) -> AbstractContextManager[int]:
        """Hold this thread's view of the data still, and give the revision that it shows."""

    def close(self) -> None:
        """Release every connection."""

    def counts(self) -> Counts:
        """Count what the project holds."""

    def extent(self) -> Extent:
        """Return the sizes that scoring needs."""

    def roots(self) -> dict[str, bool]:
        """Return the paths that the user indexed (true) or removed from inside those (false)."""

    def model(self) -> ModelRecord | None:
        """Return the model behind the vectors."""

    def term_counts(self, terms: Collection[str]) -> dict[str, int]:
        """Count the chunks that hold each term. Unknown terms are left out."""

    def matching(self, groups: Sequence[Collection[str]], limit: int) -> list[Passage]:
        """Return the best passages by BM25 that hold a phrase of every group.

        A phrase is one term, or several with spaces between them.
        """

    def nearest(self, vector: NDArray[np.float32], limit: int) -> list[Passage]:
        """Return the passages whose vectors are nearest."""

    def passages(self, ids: Sequence[str]) -> list[Passage]:
        """Return the passages with these chunk ids, in this order."""

    def name_uses(self, keys: Collection[str]) -> dict[str, NameUse]:
        """Count the uses of each name key. Unused keys are left out."""

    def about(self, keys: Collection[str], limit: int) -> list[Passage]:
        """Return, for each key, passages whose title, alias, heading or subject it is."""

    def mentioning(self, keys: Collection[str], limit: int) -> list[Passage]:
        """Return, for each key, the passages that mention it, most telling first."""

    def namings(self, keys: Collection[str]) -> list[tuple[str, Naming]]:
        """Return (file, naming) wherever one of the keys names something or is named."""

    def facts(self, keys: Collection[str], limit: int) -> list[tuple[Passage, Fact]]:
        """Return asserted edges with one of the keys at either end."""

    def entities(self, keys: Collection[str]) -> list[Entity]:
        """Return the entities whose own key is one of these."""

    def matching_entities(self, terms: Collection[str], limit: int) -> list[Entity]:
        """Return the entities whose names and descriptions best match the terms."""

    def nearest_entities(
        self, vector: NDArray[np.float32], limit: int
    ) -> list[tuple[Entity, float]]:
        """Return the entities whose vectors are nearest, each with its cosine."""


class Store(StoreReader, Protocol):
    """A store that can also be written. Each method is one short transaction."""

    def set_roots(self, roots: Mapping[str, bool | None]) -> None:
        """Record paths as indexed (true) or removed (false), or forget them (None)."""

    def files(self) -> dict[str, tuple[SourceFile, int]]:
        """Return each indexed file by path, with the number of its documents."""

    def document_digests(self, path: str) -> dict[str, str]:
        """Return the digest of each document of a file, by id."""

    def apply(self, changes: Changes) -> None:
        """Write the changes, and mark the name keys that they touch as stale."""

    def stale_names(self) -> int:
        """Count the name keys whose entities are out of date."""

    def refresh_entities(self, derive: Callable[[Assertions], list[Entity]], limit: int) -> int:
        """Derive anew the entities of up to `limit` stale keys, and return how many were done."""

    def set_model(self, model: ModelRecord, *, keep_vectors: bool) -> None:
        """Record the model, dropping the old one's vectors unless told to keep them."""

    def unembedded(self, kind: Embedded) -> list[str]:
        """Return the keys of the texts that have no vector yet."""

    def texts_to_embed(self, kind: Embedded, keys: Sequence[str]) -> dict[str, str]:
        """Return the texts behind keys from `unembedded`."""

    def add_vectors(self, model: ModelRecord, vectors: Mapping[str, NDArray[np.float32]]) -> None:
        """Store vectors by key, unless the project has changed its model meanwhile."""

    def drop_unused_vectors(self) -> None:
        """Delete the vectors of texts that no chunk or entity has any more."""
