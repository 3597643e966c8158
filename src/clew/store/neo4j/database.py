"""The project's own node, which holds its revision, and the lock that writers take in turn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from clew.errors import StoreError
from clew.store.link import Link
from clew.store.neo4j.layout import FORMAT
from clew.store.neo4j.lookups import Lookup, Lookups, Memory
from clew.store.neo4j.server import Server

_HEAD: Lookup[dict[str, Any]] = Lookup(
    """MATCH (p:_Project)
       CALL () { MATCH ()-[r:_ASSERTS]->() RETURN count(r) AS assertions }
       RETURN p {
           .*, assertions, has_own_text: EXISTS { (f:_File WHERE f.format IS NULL) }
       } AS answer"""
)

_T = TypeVar("_T")


class _Known(NamedTuple):
    revision: int
    memory: Memory


class Database(Server):
    """A database that holds a project."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.lookups = Lookups(self)
        self._latest: _Known | None = None

    def head(self) -> dict[str, Any]:
        """Return the project's revisions, settings and sizes."""
        head = self.lookups.get(_HEAD, [""]).get("")
        if head is None:
            raise StoreError(
                f"{self.link.location} no longer holds a Clew project. Delete the project here, "
                "and add it again."
            )
        if head["format"] > FORMAT:
            raise StoreError(
                f"{self.link.location} has format {head['format']}, and this Clew reads up to "
                f"{FORMAT}. Upgrade Clew; the project is untouched."
            )
        return head

    def update(self, **properties: Any) -> None:
        """Set properties of the project's node."""
        self.rows("MATCH (p:_Project) SET p += $properties", properties=properties)

    def touch_graph(self) -> None:
        """Record that what is derived from the whole graph is out of date."""
        self.rows("MATCH (p:_Project) SET p.graph = p.graph + 1")

    @contextmanager
    def reading(self, *, is_follow_up: bool = False) -> Iterator[int]:
        """Give the revision, and remember what is read of it. Nests.

        Neo4j has no snapshots, so what another writer commits meanwhile may show in later reads.
        """
        if self.is_writing or self.lookups.memory:
            yield self.head()["revision"]
            return
        known = (is_follow_up and self._latest) or self._look()
        try:
            with self.lookups.remembering(known.memory):
                yield known.revision
        except (LookupError, ValueError) as error:
            if self._look().revision == known.revision:
                raise
            raise StoreError("The project changed while it was being read. Try again.") from error

    def change(self, work: Callable[[], _T]) -> _T:
        """Do some work as a new revision, and again after a passing fault. Nests."""
        if self.is_writing:
            return work()

        def locked() -> _T:
            self._lock()
            return work()

        with self._forgetting():
            return self.write(locked)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Write all or nothing, as a new revision. Nests."""
        if self.is_writing:
            yield
            return
        with self._forgetting(), self.transaction():
            self._lock()
            yield

    def _look(self) -> _Known:
        head, known = self.head(), self._latest
        if known is None or known.revision != head["revision"] or known.memory.is_full:
            known = _Known(head["revision"], Memory())
            known.memory.put(_HEAD, {"": head})
            self._latest = known
        return known

    def _lock(self) -> None:
        """Make other writers wait until this one has finished.

        The lock is a node of its own: waiting for one with a constraint can end in a deadlock.
        """
        self.rows("MATCH (lock:_Lock) SET lock.turns = lock.turns + 1")
        self.rows("MATCH (p:_Project) SET p.revision = p.revision + 1")
        self.head()

    @contextmanager
    def _forgetting(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._latest = None
            self.lookups.forget()
