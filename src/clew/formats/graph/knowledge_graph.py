"""The knowledge_graph skills' two JSON formats: the input of their write scripts, and exports."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from clew.errors import SourceError
from clew.formats.graph.document import (
    KNOWLEDGE_GRAPH,
    MEMORY,
    GraphDocument,
    GraphRelation,
    add_edge,
    add_entities,
    add_relations,
    assertion_of,
    claim_of,
    grouped_repeats,
    parse_document,
    parse_entity,
    parse_items,
    parse_relation,
)
from clew.formats.graph.fields import Fields, Shape
from clew.formats.graph.json_objects import line_of, load_json, storable
from clew.formats.graph.source_nodes import joined_chunks, source_document
from clew.formats.graph.statements import RELATES_TO, Assertion, Statements

_VERSION = "1.0"
_FIRST_WEIGHT, _REPEAT_WEIGHT = 1.0, 0.5
_SELF_EDGES = "edges from an entity to itself"
# Clew finds its own communities, and sets no quizzes.
_UNUSED_NODES = {"Community": "communities", "QuizResult": "quiz results"}
_UNUSED_EDGES = {
    "BELONGS_TO": "edges of communities",
    "CHILD_OF": "edges of communities",
    "QUIZ_RESULT_FOR": "edges of quiz results",
}

_SOURCE = Shape(
    "source",
    '{"label": "Note", "properties": {"text": "..."}}',
    {"label": ("label",), "properties": ("properties",)},
)
_NODE = Shape("node", '{"id": "n1", ...}', {key: (key,) for key in ("id", "text", "chunk_index")})
_EDGE = Shape(
    "edge",
    '{"_start_id": "e1", "_end_id": "e2", "properties": {}}',
    {"start": ("_start_id",), "end": ("_end_id",), "properties": ("properties",)},
)
_Item = TypeVar("_Item")


def read_write_input(text: str) -> Statements:
    """Read the input of the write scripts, or any other graph document."""
    statements = Statements()
    value = load_json(text)
    document = parse_document(value, statements.reject)
    if _is_memory_style(document):
        add_entities(statements, document.entities, MEMORY)
        add_relations(statements, document.relations, MEMORY)
    else:
        add_entities(statements, document.entities, KNOWLEDGE_GRAPH)
        for first, *repeats in grouped_repeats(document.relations):
            if first.source == first.target:
                statements.leave_out(_SELF_EDGES)
            else:
                edge = _relates_to(first, len(repeats))
                add_edge(statements, edge, KNOWLEDGE_GRAPH, first.replaces)
    # In other graph documents, "source" may be a mere remark.
    if isinstance(source := value.get("source"), dict):
        try:
            _add_note(statements, source)
        except SourceError as error:
            statements.reject(line_of(source) or 1, str(error))
    return statements


def read_export(text: str) -> Statements:
    """Read an export file."""
    export = load_json(text)
    version = export.get("version") if isinstance(export, dict) else None
    if str(version) != _VERSION:
        found = "no version" if version is None else f"version {version!r}"
        remedy = f'export it again as version "{_VERSION}" with export_knowledge.py'
        raise SourceError(f"the export has {found}; {remedy}")
    return _ExportReader().read(export)


def _is_memory_style(document: GraphDocument) -> bool:
    if any("relationType" in relation.written for relation in document.relations):
        return True
    if document.relations_key in document.written:
        return document.relations_key == "relations"
    return any("entityType" in entity.written for entity in document.entities)


def _relates_to(relation: GraphRelation, repeats: int = 0) -> Assertion:
    """Return the one type of edge that these formats have. Its weight is a count, not a score."""
    edge = assertion_of(relation)
    weighted = relation.written.get("weight") is not None
    weight, score = (relation.score, None) if weighted else (None, relation.score)
    weight = _FIRST_WEIGHT if weight is None else weight
    properties = {"weight": weight + repeats * _REPEAT_WEIGHT, **(edge.support.properties or {})}
    support = replace(edge.support, verb=relation.type, score=score, properties=properties)
    return replace(edge, type=RELATES_TO, support=support)


def _add_note(statements: Statements, source: dict[str, Any]) -> None:
    fields = Fields(source, _SOURCE)
    note = Fields(_properties(fields) or fields.unknown(), _NODE, fields.place)
    if not (text := note.text("text")):
        statements.leave_out("sources without text")
        return
    label, record = fields.text("label") or "Note", note.text("id") or "source"
    statements.documents.append(source_document(label, record, note.written, text, line_of(source)))
    for ref, claim in statements.claims.items():
        statements.claims[ref] = replace(claim, documents=(record,))


def _properties(fields: Fields) -> dict[str, Any]:
    properties = fields.get("properties") or {}
    if not isinstance(properties, dict):
        raise fields.error('has "properties" that are not an object')
    return properties


class _Node(NamedTuple):
    label: str
    text: str
    position: float
    written: dict[str, Any]
    line: int | None


class _ExportReader:
    """Reads the nodes, then the edges, and last the texts, which edges put together."""

    def __init__(self) -> None:
        self.statements = Statements()
        self.nodes: dict[str, _Node] = {}
        self.document_of_chunk: dict[str, str] = {}
        self.citations: list[tuple[str, str]] = []  # an entity, and a chunk or a source

    def read(self, export: dict[str, Any]) -> Statements:
        for ref, node in self._each(export, "nodes", self._parse_node):
            self.nodes[ref] = node
        for edge in self._each(export, "relationships", self._parse_edge):
            if edge is not None:
                self.statements.assertions.append(edge)
        self._add_documents()
        self._cite_documents()
        return self.statements

    def _each(
        self, export: dict[str, Any], key: str, parse: Callable[[str, object, str], _Item]
    ) -> Iterator[_Item]:
        groups = export.get(key) or {}
        if not isinstance(groups, dict):
            raise SourceError(f'"{key}" is not an object; group them as {{"Name": [...]}}')
        for group in groups:
            parse_item = partial(parse, storable(group))
            yield from parse_items(groups, group, parse_item, self.statements.reject, f"{key}.")

    def _parse_node(self, label: str, value: object, place: str) -> tuple[str, _Node]:
        line = line_of(value)
        if isinstance(value, dict):
            value.pop("embedding", None)  # most of the file, so not worth copying
        fields = Fields(value, _NODE, place)
        ref = fields.required("id")
        if ref in self.nodes:
            raise fields.error(f"repeats the id {ref!r}", "give each node its own")
        node = _Node(
            label, fields.text("text"), fields.number("chunk_index") or 0, fields.written, line
        )
        if label == "Entity":
            claim = claim_of(parse_entity(value, place), KNOWLEDGE_GRAPH)
            self.statements.claims[ref] = replace(claim, ref=ref)
        elif label in _UNUSED_NODES:
            self.statements.leave_out(_UNUSED_NODES[label])
        return ref, node

    def _parse_edge(self, kind: str, value: object, place: str) -> Assertion | None:
        fields = Fields(value, _EDGE, place)
        start, end = fields.required("start"), fields.required("end")
        labels = [self.nodes[ref].label if ref in self.nodes else None for ref in (start, end)]
        match kind, *labels:
            case (_, None, _) | (_, _, None):
                self.statements.leave_out("edges to absent nodes")
            case _, "Entity", "Entity" if start == end:
                self.statements.leave_out(_SELF_EDGES)
            case _, "Entity", "Entity":
                return replace(_assertion(kind, fields), line=line_of(value))
            case "HAS_CHUNK", _, "Chunk":
                self.document_of_chunk[end] = start
            case "MENTIONS", _, "Entity":
                self.citations.append((end, start))
            case "SOURCED_FROM", "Entity", _:
                self.citations.append((start, end))
            case "NEXT_CHUNK", _, _:
                pass  # chunk_index says the same
            case _:
                self.statements.leave_out(_UNUSED_EDGES.get(kind, "edges not between entities"))
        return None

    def _add_documents(self) -> None:
        chunks: dict[str, list[_Node]] = defaultdict(list)
        for chunk, document in self.document_of_chunk.items():
            chunks[document].append(self.nodes[chunk])
        for ref, node in self.nodes.items():
            if node.label == "Entity" or node.label in _UNUSED_NODES:
                continue
            if node.label == "Chunk":
                if ref not in self.document_of_chunk:
                    self.statements.leave_out("chunks of no document")
                continue
            in_order = sorted(chunks[ref], key=lambda chunk: chunk.position)
            if text := joined_chunks(chunk.text for chunk in in_order) or node.text:
                source = source_document(node.label, ref, node.written, text, node.line)
                self.statements.documents.append(source)
            else:
                self.statements.leave_out("sources without text")

    def _cite_documents(self) -> None:
        records = {document.record for document in self.statements.documents}
        cited: dict[str, set[str]] = defaultdict(set)
        for entity, source in self.citations:
            if (record := self.document_of_chunk.get(source, source)) in records:
                cited[entity].add(record)
            else:
                self.statements.leave_out("edges to sources without text")
        claims = self.statements.claims
        for entity, documents in cited.items():
            claims[entity] = replace(claims[entity], documents=tuple(sorted(documents)))


def _assertion(kind: str, edge: Fields) -> Assertion:
    written = {**_properties(edge), "from": edge.get("start"), "to": edge.get("end")}
    if kind == RELATES_TO:
        return _relates_to(parse_relation(written, edge.place))
    return assertion_of(parse_relation({**written, "relationType": kind}, edge.place))
