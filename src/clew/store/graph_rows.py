"""What passes between a store and the layers above it, for the graph."""

from enum import IntEnum
from typing import Literal

from msgspec import Struct

from clew.formats.graph.statements import RELATES_TO, Assertion, Claim, Support
from clew.store.rows import Document, SourceFile

UPSERTS = "graph_upsert"  # the format of sources that are no files, and the start of their paths
COARSEST = 2  # the top level of communities
_NAMES_IN_TITLE = 3
_LONGEST_NAME = 60

# A claim, as an edit names it: its source's path and its ref. Both outlive any reindexing.
Handle = tuple[str, str]
Line = tuple[str, int]  # of a written summary, with the index of the excerpt that it rests on
Action = Literal["merge", "split", "archive", "restore", "delete", "undelete"]


class Rank(IntEnum):
    """How strongly a key stands for an entity. The values are stored."""

    NAME = 0
    ALIAS = 1
    MENTION = 2


class Member(Struct, frozen=True, gc=False):
    """A claim and who makes it: the imported file `path`, or the text, in the chunk `chunk`.

    The text's claim has a `path` only if a file is titled after it. `number` is the store's own.
    """

    claim: Claim
    path: str
    chunk: str | None = None
    sentence: int | None = None
    number: int = 0

    @property
    def handle(self) -> Handle:
        """What an edit knows this claim by."""
        return self.path, self.claim.ref


class Entity(Struct, frozen=True, gc=False):
    """A node, derived from claims.

    `path` and `line` place an imported description. `chunk` and `sentence` are where the text
    describes it, and `home` is the file that is titled after it.
    """

    id: str
    name: str
    type: str
    description: str
    archived: bool
    path: str | None
    line: int | None
    chunk: str | None
    sentence: int | None
    home: str | None


class Identity(Struct, frozen=True, gc=False):
    """An entity ready to be stored. `names` gives each key's rank, and `text` is searched."""

    entity: Entity
    members: list[Member]
    names: dict[str, Rank]
    sought: set[str]
    text: str


class Edit(Struct, frozen=True):
    """A correction by the user. `parts` has the claims of each entity that it is about.

    In a merge, the first part names the result. A deletion has digests in the place of refs.
    """

    action: Action
    parts: list[list[Handle]]
    recorded_at: str
    reason: str = ""

    @property
    def claims(self) -> list[Handle]:
        """The claims of all parts."""
        return [handle for part in self.parts for handle in part]


class Evidence(Struct, frozen=True, gc=False):
    """One source's word for an edge between two entities, which are given by id.

    Only an edge that is read off the text has a `chunk`.
    """

    subject: str
    type: str
    object: str
    support: Support
    path: str
    line: int | None
    recorded_at: str
    record: str | None = None
    chunk: str | None = None

    @property
    def relation(self) -> str:
        """The edge's type or, where that says nothing, the source's own word for it."""
        return self.support.verb if self.type == RELATES_TO and self.support.verb else self.type


class Import(Struct, frozen=True):
    """An imported file. `origin` is what the user named: the file, or an export that held it.

    Notes that an export brought back have no `format`.
    """

    file: SourceFile
    origin: str
    format: str | None
    recorded_at: str


class Contents(Struct, frozen=True):
    """All that one file asserts."""

    source: Import
    claims: list[Claim] = []
    assertions: list[Assertion] = []
    documents: list[Document] = []


class Excerpt(Struct, frozen=True, omit_defaults=True):
    """A statement and its source. It is a quote from the text if it has a `chunk`."""

    text: str
    path: str | None = None
    record: str | None = None
    line: int | None = None
    chunk: str | None = None
    pmids: tuple[str, ...] = ()
    url: str | None = None


class Dialect(Struct, frozen=True):
    """How the graph that Cypher runs on differs from what its store reads. Clew's own does not.

    A property's expression has "{0}" for the node or the edge. `reversed` gives the type under
    which an edge is stored the other way round.
    """

    is_foreign: bool = False
    labels: frozenset[str] = frozenset()
    of_nodes: dict[str, str] = {}
    of_edges: dict[str, str] = {}
    reversed: dict[str, str] = {}


class Community(Struct, frozen=True):
    """Entities that are closely joined. Level 0 is the finest, and `parent` is one level up.

    `written` is an LLM's summary of the excerpts, if there is one.
    """

    id: str
    level: int
    parent: str | None
    title: str
    size: int
    leaders: tuple[str, ...]
    excerpts: tuple[Excerpt, ...]
    written: tuple[Line, ...] = ()

    @property
    def lines(self) -> list[tuple[str, Excerpt]]:
        """The lines of the summary, each with its source."""
        written = [(text, self.excerpts[index]) for text, index in self.written]
        return written or [(excerpt.text, excerpt) for excerpt in self.excerpts]

    @property
    def summary(self) -> str:
        """The LLM's lines, or else the excerpts."""
        return "\n".join(text for text, _ in self.lines)


Membership = tuple[Community, list[str]]  # with its entities' ids


def title_of(leaders: tuple[str, ...]) -> str:
    """Title a community with the first of its leaders."""
    return ", ".join(name[:_LONGEST_NAME] for name in leaders[:_NAMES_IN_TITLE])
