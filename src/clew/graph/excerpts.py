"""Edges and entities, put into words that can be cited."""

from collections.abc import Collection

from msgspec.structs import replace

from clew.formats.graph.statements import ASSOCIATED_WITH, HAS_GO_TERM, IS_SUBTYPE_OF, LOCATED_IN
from clew.graph.edges import Edge, best_score, paper_count, pmids
from clew.graph.text_edges import quote
from clew.store.graph_rows import Entity, Excerpt
from clew.store.protocol import StoreReader

_WORDING = {
    ASSOCIATED_WITH: "is associated with",
    HAS_GO_TERM: "has the GO term",
    IS_SUBTYPE_OF: "is a subtype of",
    LOCATED_IN: "is located in",
}


def excerpt(edge: Edge) -> Excerpt:
    """Quote the sentence that an edge is read off, or state an imported edge at its best row."""
    best = max(edge.evidence, key=lambda each: each.support.score or 0)
    text = best.support.quote if edge.is_text else statement(edge)
    return Excerpt(text, best.path, best.record, best.line, best.chunk, tuple(pmids(edge.evidence)))


def statement(edge: Edge) -> str:
    """Return, for example, "ATP7B is associated with Wilson disease (score 0.97)."."""
    score, papers = best_score(edge.evidence), paper_count(edge.evidence)
    notes = [
        score is not None and f"score {score:.3g}",
        papers and f"{papers} paper{'s' * (papers > 1)}",
        edge.valid_from and f"from {edge.valid_from}",
        edge.valid_to and f"until {edge.valid_to}",
    ]
    given = ", ".join(note for note in notes if isinstance(note, str))
    return f"{edge.subject.name} {verb(edge)} {edge.object.name}{f' ({given})' if given else ''}."


def verb(edge: Edge) -> str:
    """Return the relation in plain words."""
    relation = _WORDING.get(edge.relation, edge.relation)
    return (relation.lower() if relation.isupper() else relation).replace("_", " ")


def descriptions(store: StoreReader, entities: Collection[Entity]) -> dict[str, Excerpt]:
    """Return the description of each entity that has one, by its id."""
    chunks = [entity.chunk for entity in entities if entity.chunk and not entity.path]
    passages = {passage.chunk.id: passage for passage in store.passages(chunks)}
    found = {}
    for entity in entities:
        if entity.description and entity.path:
            text = f"{entity.name}: {entity.description}"
            found[entity.id] = Excerpt(text, entity.path, line=entity.line)
        elif entity.description and (passage := passages.get(entity.chunk or "")):
            found[entity.id] = replace(quote(passage, entity.sentence), text=entity.description)
    return found
