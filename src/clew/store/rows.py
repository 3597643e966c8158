"""What passes between a store and the layers above it.

Rows hold no cycles, so the most numerous ones are kept from the garbage collector.
"""

import hashlib
import os
from enum import IntEnum
from typing import Any, Literal

from msgspec import Struct

from clew.arrays import Vector, np
from clew.formats.memory.metadata import Memory
from clew.formats.parsed import READER_VERSION
from clew.text.dates import day_or_none, is_within, today
from clew.text.language import Language
from clew.text.sentences import Span

Embedded = Literal["chunk", "entity", "community"]
Setting = Literal[
    "strategy", "memory_folder", "community_drift", "scrubbed", "awaits_model", "imports_read_by",
    "excluded", "passed_over",
]  # fmt: skip

ADDED = "text:"  # before its id, the path of a text that is no file


def content_id(*parts: object) -> str:
    """Derive an id from content, so that it never depends on the order of indexing."""
    return hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=10).hexdigest()


def as_type(value: object) -> str:
    """Return a document's `type` field as text. Of several types, the first counts."""
    while isinstance(value, list) and value:
        value = value[0]
    return value if isinstance(value, str) else ""


class Role(IntEnum):
    """How a chunk bears on a name. The values are stored."""

    DOUBTFUL = 0  # may be a plain word
    NAME = 1
    LINK = 2
    HEADING = 3
    SUBJECT = 4  # of the chunk's first sentence


class Mention(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A name in one sentence of a chunk.

    `fit` is how well that sentence describes it, and is below 0 where it is not used as a name.
    `relation` is the type of the edge that the note's front matter has to it.
    """

    key: str
    surface: str
    role: Role
    sentence: int
    fit: int
    relation: str = ""


class Naming(Struct, frozen=True, array_like=True, gc=False):
    """A document's assertion that `key` names the thing whose own key is `of`."""

    key: str
    surface: str
    of: str
    kind: Literal["title", "alias", "abbreviation"]


class Fact(Struct, frozen=True):
    """An edge that a chunk asserts between two name keys, with the sentence that does so."""

    subject: str
    type: str
    object: str
    sentence: int


class Chunk(Struct, frozen=True, gc=False):
    """A verbatim piece of a document, and what is found in it.

    `terms` has a line for the title, one for the rest of the context, and one for each sentence.
    """

    id: str
    position: int
    line: int
    headings: list[str]
    context: str
    text: str
    language: Language
    terms: str
    sentences: list[Span]
    mentions: list[Mention]
    page: int | None = None

    def sentence(self, index: int) -> str:
        """Return one sentence, verbatim."""
        start, end = self.sentences[index]
        return self.text[start:end]


class Document(Struct, frozen=True):
    """A document ready to be stored. `facts` are listed by the position of their chunk.

    One that an older format stored has no `text`.
    """

    id: str
    path: str
    record: str | None
    line: int | None
    title: str
    date: str | None
    metadata: dict[str, Any]
    digest: str
    namings: list[Naming]
    chunks: list[Chunk]
    facts: list[tuple[int, Fact]]
    recorded_at: str | None = None
    text: str | None = None
    tags: list[str] = []
    memory: Memory | None = None

    @property
    def day(self) -> str | None:
        """The day that it is dated, if `date` is one."""
        return day_or_none(self.date)


class Card(Struct, frozen=True):
    """A stored memory, without its text."""

    document: str
    path: str
    title: str
    day: str | None
    tags: list[str]
    memory: Memory


class SourceFile(Struct, frozen=True, gc=False):
    """A file as it was when last read. `stamp` is cheap to compare, and `digest` is certain."""

    path: str
    stamp: str
    digest: str

    @staticmethod
    def stamp_of(stat: os.stat_result) -> str:
        """Return the stamp. The change time catches a copy that kept its modification time."""
        return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {READER_VERSION}"

    @staticmethod
    def digest_of(data: bytes) -> str:
        """Return the digest of a file's content."""
        return hashlib.sha256(data).hexdigest()

    def is_from_older_readers(self) -> bool:
        """Tell whether it is a file, and today's readers would make something else of it."""
        return bool(self.stamp) and not self.stamp.endswith(f" {READER_VERSION}")

    def has_changed(self) -> bool:
        """Tell whether the file is now another, or gone. A source that is no file never is."""
        if not os.path.isabs(self.path):
            return False
        try:
            with open(self.path, "rb") as file:
                if self.stamp_of(os.fstat(file.fileno())) == self.stamp:
                    return False
                return hashlib.file_digest(file, "sha256").hexdigest() != self.digest
        except OSError:
            return True


class Imported(Struct, frozen=True):
    """What an imported file says of one of its documents. `source_path` is where that came from."""

    valid_to: str | None = None
    pmid: str | None = None
    source_path: str | None = None


class Passage(Struct, frozen=True, gc=False):
    """A stored chunk with its document.

    `vector` holds float16 values. So do the `turn_vectors` of a piece of a chat, one after another.
    An imported document comes with its own entities, so none are derived from its words.
    """

    chunk: Chunk
    document: str
    title: str
    title_keys: list[str]
    source: SourceFile
    record: str | None
    record_line: int | None
    vector: bytes | None
    recorded_at: str
    valid_from: str | None
    imported: Imported | None
    turn_vectors: bytes = b""
    stated_type: str = ""  # the `type` in its document's front matter or record
    tags: list[str] = []
    metadata: str = "{}"  # as JSON, since few of the passages that are read become hits

    @property
    def valid_to(self) -> str | None:
        """The day on which it stopped being true. Only observations have one."""
        return self.imported.valid_to if self.imported else None

    def is_true_on(self, as_of: str | None) -> bool:
        """Tell whether it holds on a day or, with none, has not ended. Plans may be dated ahead."""
        if as_of is None:
            return self.valid_to is None or today() < self.valid_to
        return is_within(as_of, self.valid_from, self.valid_to)

    def embedding(self) -> Vector:
        """Return the vector, which is empty until the passage has been embedded."""
        return np.frombuffer(self.vector or b"", "<f2").astype(np.float32)

    def turn_embeddings(self) -> Vector:
        """Return a row for each turn of a chat, or the one vector of any other embedded passage."""
        values = np.frombuffer(self.turn_vectors or self.vector or b"", "<f2").astype(np.float32)
        return values.reshape(-1, len(self.vector or b"") // 2)

    def lines(self, span: Span | None = None) -> tuple[int, int]:
        """Return the file's first and last line that hold a span of the text, or all of it."""
        if self.record_line is not None:
            return self.record_line, self.record_line
        text, first = self.chunk.text, self.chunk.line
        start, end = span or (0, len(text))
        return first + text.count("\n", 0, start), first + text.count("\n", 0, end)


class Changes(Struct):
    """Writes that succeed or fail together. A document replaces the one with its id."""

    documents: list[Document] = []
    moved_records: dict[str, int] = {}
    removed_documents: list[str] = []
    files: list[SourceFile] = []
    removed_files: list[str] = []


class Usage(Struct, frozen=True, gc=False):
    """What all the text says of one name key.

    `titled` holds the opening passage of each document with that title, and `best` is the passage
    that describes it best. Of the `chunks` that mention it, `certain` are sure that it is a name.
    `aliases` are its other names, each with the file that gives it.

    Of a title, a store need give only `titled` and `aliases`. Of a name that is no title, is not
    linked to and does not recur, it need give only the key.
    """

    key: str
    titled: list[Passage] = []
    aliases: list[tuple[str, Naming]] = []
    is_alias: bool = False
    is_linked: bool = False
    certain: int = 0
    chunks: int = 0
    best: Passage | None = None


class NameUse(Struct, frozen=True):
    """How many documents or sections are about a name, and how many chunks mention it."""

    about: int
    mentions: int


class Extent(Struct, frozen=True):
    """The project's size, in the terms that scoring needs."""

    chunks: int
    terms: int
    languages: dict[Language, int]


class ModelRecord(Struct, frozen=True):
    """The model behind a project's vectors. `chosen`: the user named it."""

    name: str
    chosen: bool
    baseline: float
    fingerprint: list[float]
    revision: str = ""  # the hub's commit; none for a folder, or if an older Clew made the record

    def is_same_as(self, other: "ModelRecord") -> bool:
        """Tell whether the vectors of the two may be mixed."""
        return self.name == other.name and len({self.revision, other.revision} - {""}) < 2


class Counts(Struct, frozen=True):
    """Totals for `clew status`."""

    files: int
    documents: int
    chunks: int
    entities: int
    mentions: int
    links: int
    communities: int
    vectors: int
    vectors_pending: int
