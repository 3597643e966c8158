"""The results that Clew hands to its callers. `to_dict()` gives the shape that `--json` prints."""

from typing import Any, Literal

import msgspec

HitKind = Literal["chunk", "entity", "document"]
SearchMode = Literal["chain", "hybrid", "vector", "keyword"]
Depth = Literal["fast", "balanced", "deep"]
AnswerStatus = Literal["answered", "partial", "not_found"]
GapKind = Literal["missing_concept", "broken_chain", "unanswered_part", "empty_project"]


class Record(msgspec.Struct, frozen=True):
    """Base of the results. Their fields are keyword-only, so that adding one breaks nobody."""

    def to_dict(self) -> dict[str, Any]:
        """Return plain dicts, lists, strings and numbers, ready for `json.dumps`."""
        return msgspec.json.decode(msgspec.json.encode(self), type=dict[str, Any])


class Via(Record, frozen=True, kw_only=True):
    """How a later hop was reached: through `entity`, from the document titled `from_`."""

    entity: str
    from_: str = msgspec.field(name="from")


class Relation(Record, frozen=True, kw_only=True):
    """An edge from an entity to the one called `name`, with the sentence that asserts it."""

    type: str
    name: str
    sentence: str
    path: str
    record: str | None
    lines: tuple[int, int]


class Source(Record, frozen=True, kw_only=True):
    """A document that is about an entity or mentions it."""

    title: str
    path: str
    record: str | None


class EntityDetails(Record, frozen=True, kw_only=True):
    """An entity's place in the graph."""

    aliases: list[str]
    sources: list[Source]
    relations: list[Relation]


class Hit(Record, frozen=True, kw_only=True):
    """One search result. `lines` count from 1, both ends included."""

    id: str
    project: str
    kind: HitKind
    title: str
    text: str
    score: float
    path: str | None
    record: str | None
    lines: tuple[int, int] | None
    headings: list[str] = []
    page: int | None = None
    url: str | None = None
    superseded: bool = False
    via: Via | None = None
    entity: EntityDetails | None = None


class Citation(Record, frozen=True, kw_only=True):
    """A quote that was checked against the indexed text. `stale`: the file has changed since."""

    n: int
    quote: str
    title: str
    project: str
    path: str | None
    record: str | None
    lines: tuple[int, int] | None
    page: int | None = None
    url: str | None = None
    pmids: list[str] = []
    origin: Literal["document", "memory", "graph", "external"] = "document"
    stale: bool = False


class Gap(Record, frozen=True, kw_only=True):
    """Something that the question needs and the project lacks, with what it holds instead."""

    kind: GapKind
    text: str
    related: list[str] = []


class Step(Record, frozen=True, kw_only=True):
    """One tool call of an answer. `counted`: it used up one of the strategy's searches."""

    tool: str
    args: dict[str, Any]
    why: str
    counted: bool
    found: int
    new: int
    verdict: str
    ms: int
    error: str | None = None


class Answer(Record, frozen=True, kw_only=True):
    """The reply to a question. `confidence` is the chance that the evidence answers all of it."""

    question: str
    status: AnswerStatus
    confidence: float
    answer: str
    citations: list[Citation]
    evidence: list[Hit]
    gaps: list[Gap]
    general_knowledge: str | None = None
    strategy: str
    stop_reason: str
    steps: list[Step]


class Skipped(Record, frozen=True, kw_only=True):
    """A file, or a line of one, that could not be indexed."""

    path: str
    reason: str


class IndexReport(Record, frozen=True, kw_only=True):
    """What a sync did, counted in documents."""

    added: int
    updated: int
    removed: int
    unchanged: int
    skipped: list[Skipped]


class Status(Record, frozen=True, kw_only=True):
    """What a project holds."""

    project: str
    location: str
    format: int
    paths: list[str]
    files: int
    documents: int
    chunks: int
    entities: int
    mentions: int
    links: int
    model: str | None
    vectors: int
    vectors_pending: int
