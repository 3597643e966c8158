"""The graph's half of the two protocols. `protocol.py` has the rules, and the text's half."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from clew.arrays import Vector
from clew.store.cypher.property_graph import Baseline, PropertyGraph, Table
from clew.store.graph_rows import (
    Community,
    Contents,
    Dialect,
    Edit,
    Entity,
    Evidence,
    Identity,
    Import,
    Line,
    Member,
    Membership,
    Rank,
)


class GraphReader(Protocol):
    """Where a method takes None for `ids`, it stands for every entity."""

    def entities(self, ids: Collection[str] | None) -> dict[str, Entity]:
        """Return entities by id. Unknown ids are left out."""

    def named(self, keys: Collection[str]) -> dict[str, list[tuple[Rank, Entity]]]:
        """Return the entities that each key may stand for, strongest first."""

    def keys_from(self, prefix: str) -> list[str]:
        """Return the name keys that begin so."""

    def members(self, ids: Collection[str] | None) -> dict[str, list[Member]]:
        """Return the claims that make up each entity."""

    def evidence(self, ids: Collection[str] | None, types: Collection[str] = ()) -> list[Evidence]:
        """Return the imported edges with one of the entities at either end, of any time."""

    def evidence_between(self, ids: Collection[str], others: Collection[str]) -> list[Evidence]:
        """Return those of `evidence(ids)` whose other end is among the others."""

    def entity_types(self) -> dict[str, int]:
        """Count the entities of each type that are not archived."""

    def dialect(self) -> Dialect:
        """Say how Cypher must be written to agree with the other methods."""

    def edge_types(self) -> list[tuple[str, str, str]]:
        """Return each (subject's type, edge's type, object's type) that an imported edge has."""

    def entities_of(self, types: Collection[str], limit: int, offset: int) -> list[Entity]:
        """Return a page of the entities of these types that are not archived, by name."""

    def matching_entities(self, terms: Collection[str], limit: int) -> list[Entity]:
        """Return the entities whose names, aliases and descriptions best match the terms."""

    def nearest_entities(self, vector: Vector, limit: int) -> list[tuple[Entity, float]]:
        """Return the entities whose vectors are nearest, each with its cosine."""

    def communities(self, level: int, limit: int) -> list[Community]:
        """Return the largest communities of a level."""

    def communities_of(self, ids: Collection[str] | None) -> dict[str, list[Community]]:
        """Return each entity's communities, finest first."""

    def matching_communities(self, terms: Collection[str], limit: int) -> list[Community]:
        """Return the communities whose titles, leaders and summaries best match the terms."""

    def nearest_communities(self, vector: Vector, limit: int) -> list[tuple[Community, float]]:
        """Return the communities whose vectors are nearest, each with its cosine."""

    def summaries(self) -> dict[str, list[Line]]:
        """Return the summaries that an LLM has written, by the key of what they sum up."""

    def edits(self) -> list[Edit]:
        """Return the user's corrections, oldest first."""

    def imports(self) -> dict[str, Import]:
        """Return the imported files by path."""

    def contents(self, source: Import) -> Contents:
        """Return all that a file asserts."""

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any],
        *,
        graph: Callable[[Baseline | None], PropertyGraph],
        as_of: str | None,
        seconds: float,
        most_rows: int,
    ) -> Table:
        """Run a read-only query. A store with no engine of its own runs it on `graph`.

        That is the graph of the day `as_of`, if one is given. Any other store refuses a day.
        """


class GraphWriter(Protocol):
    """Claims that are added or left behind are *unsettled* until `add_entities` takes them in.

    So these methods are called inside one `Store.transaction`, which ends with that one.
    """

    def add_import(self, contents: Contents) -> None:
        """Store a file that the project does not hold."""

    def retract(self, *, paths: Collection[str] = (), keys: Collection[str] = ()) -> list[Member]:
        """Delete and return the claims of imported files, and the text's claims about name keys."""

    def add_text_claims(self, members: Sequence[Member]) -> None:
        """Store what the text says of names."""

    def add_edit(self, edit: Edit) -> None:
        """Append a correction to the log."""

    def unsettled(self) -> list[Member]:
        """Return the claims that belong to no entity."""

    def dissolve(self, sought: Collection[str], offered: Collection[str]) -> list[Member]:
        """Delete the entities that have a sought key or seek an offered one. Return their claims.

        Their communities go with them, so that no summary outlives what it tells.
        """

    def add_entities(self, identities: Sequence[Identity]) -> None:
        """Store entities, which settles their claims."""

    def stale_communities(self) -> int | None:
        """Return the graph's revision, if it has changed since communities were found."""

    def all_communities(self) -> Iterator[Membership]:
        """Yield the communities as they were set, with their members in order."""

    def set_communities(self, found: Iterable[Membership], revision: int) -> None:
        """Replace the communities and their members, unless the graph has changed again."""

    def publish(self, graph: Callable[[], PropertyGraph]) -> None:
        """Bring up to date the graph that a server shows to Cypher, and to its other clients."""

    def unsummarised(self) -> dict[str, Community]:
        """Return, by key, one community for each summary still to be written, the largest first."""

    def add_summaries(self, summaries: Mapping[str, Sequence[Line]]) -> None:
        """Store written summaries by key. One with no line records that the LLM was asked."""
