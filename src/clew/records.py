"""The results that Clew hands to its callers. `to_dict()` gives the shape that `--json` prints."""

from typing import Any, Literal

import msgspec

HitKind = Literal["chunk", "entity", "community", "document"]
SearchMode = Literal["chain", "hybrid", "vector", "keyword"]
Depth = Literal["fast", "balanced", "deep"]
AnswerStatus = Literal["answered", "partial", "not_found"]
GapKind = Literal[
    "missing_concept", "broken_chain", "unanswered_part", "ambiguous_name", "empty_project"
]
EntityStatus = Literal["active", "archived"]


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
    """An edge between an entity and the one called `name`, with the sentence that states it.

    It is true from the day `valid_from` until before `valid_to`.
    """

    type: str
    name: str
    id: str
    direction: Literal["out", "in"]
    sentence: str
    path: str
    record: str | None
    lines: tuple[int, int] | None
    pmids: list[str]
    valid_from: str | None
    valid_to: str | None
    recorded_at: str


class Source(Record, frozen=True, kw_only=True):
    """A document, or a row of an imported file, that speaks of something."""

    title: str
    path: str
    record: str | None
    line: int | None = None


class EntityDetails(Record, frozen=True, kw_only=True):
    """An entity's place in the graph."""

    type: str
    status: EntityStatus
    aliases: list[str]
    ids: list[str]
    observations: list[str]
    sources: list[Source]
    relations: list[Relation]


class EntityRecord(EntityDetails, frozen=True, kw_only=True):
    """All that is known of an entity. `parts` are the claims that were taken to be about it."""

    id: str
    name: str
    description: str
    properties: dict[str, Any]
    parts: list[Source]
    relation_counts: dict[str, int]
    former_relations: list[Relation]


class CommunityDetails(Record, frozen=True, kw_only=True):
    """A community's place, from level 0 up to 2. `sources` has one for each line of its summary."""

    level: int
    size: int
    parent: str | None
    members: list[str]
    sources: list[Source]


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
    community: CommunityDetails | None = None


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
    """One tool call of an answer. `counted`: it used up one of the strategy's searches.

    A call to an LLM has its tokens, and what was `dropped` of its reply, each with the reason.
    """

    tool: str
    args: dict[str, Any]
    why: str
    counted: bool
    found: int
    new: int
    verdict: str
    ms: int
    project: str | None = None
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    dropped: list[str] = []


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
    """A file, or a line of one, that could not be indexed or imported."""

    path: str
    reason: str


class IndexReport(Record, frozen=True, kw_only=True):
    """What a sync did, counted in documents."""

    added: int
    updated: int
    removed: int
    unchanged: int
    skipped: list[Skipped]


class ImportedFile(Record, frozen=True, kw_only=True):
    """What one file states. `left_out` counts its rows that state no fact, by reason."""

    path: str
    format: str
    unchanged: bool
    entities: int
    edges: int
    documents: int
    left_out: dict[str, int]


class Unresolved(Record, frozen=True, kw_only=True):
    """A name that no source defines, or that could be several entities. It stands on its own."""

    name: str
    reason: Literal["undefined", "ambiguous"]
    path: str
    line: int | None


class ImportReport(Record, frozen=True, kw_only=True):
    """What an import did. Each entity that a file names is either `added` or `merged`."""

    added: int
    merged: int
    unresolved: int
    edges: int
    documents: int
    files: list[ImportedFile]
    first_unresolved: list[Unresolved]
    skipped: list[Skipped]


class Rows(Record, frozen=True, kw_only=True):
    """The result of a Cypher query. `truncated`: there were more rows."""

    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


class ToolInfo(Record, frozen=True, kw_only=True):
    """A tool, with the JSON Schema of its arguments."""

    name: str
    description: str
    effect: Literal["read", "write", "external"]
    input_schema: dict[str, Any]


class Status(Record, frozen=True, kw_only=True):
    """What a project holds."""

    project: str
    location: str
    format: int
    paths: list[str]
    imports: list[str]
    files: int
    documents: int
    chunks: int
    entities: int
    mentions: int
    links: int
    communities: int
    strategy: str
    model: str | None
    vectors: int
    vectors_pending: int
