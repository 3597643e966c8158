"""PubTator: abstracts, the concepts that they mention, and the relations that they state."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from clew.formats.graph.pubtator_concepts import SPECIES, Concept, concept_ids, concept_type
from clew.formats.graph.statements import (
    ASSOCIATED_WITH,
    DISEASE,
    INTERACTS_WITH,
    PROTEIN,
    Assertion,
    Statements,
    Support,
)
from clew.formats.jsonl import numbered_lines
from clew.formats.parsed import ParsedDocument
from clew.formats.plain import paragraphs
from clew.text.patterns import regex
from clew.text.sentences import Span, split_sentences

_PASSAGE = regex(r"([^\s|]+)\|([ta])\|(.*)")
_TYPED_END = regex(r"^[A-Z][A-Za-z]{3,}\|")  # PubTator3 writes "Gene|673"
_BINDING = ("bind", "interact")


@dataclass
class _Abstract:
    """One record. `rows` are its annotations and relations, by line and without the PMID."""

    pmid: str
    line: int
    title: str = ""
    body: str = ""
    rows: dict[int, list[str]] = field(default_factory=dict)
    spans: defaultdict[Concept, list[Span]] = field(default_factory=lambda: defaultdict(list))

    @cached_property
    def text(self) -> str:
        return f"{self.title}\n\n{self.body}" if self.body else self.title

    @cached_property
    def sentences(self) -> list[Span]:
        return split_sentences(self.text)

    def locate(self, surface: str, start: int) -> list[Span]:
        """Return where a mention is in `text`, if it is anywhere."""
        start += start > len(self.title)  # offsets count one character after the title, not two
        if not self.text.startswith(surface, start):  # some writers count bytes
            pattern = r"\s".join(map(re.escape, re.split(r"\s", surface)))
            places = (match.start() for match in re.finditer(pattern, self.text))
            start = min(places, key=lambda place: abs(place - start), default=-1)
        return [(start, start + len(surface))] if start >= 0 else []

    def quote(self, first: Concept, second: Concept) -> str:
        """Return the shortest of the runs of fewest sentences that mention both concepts."""
        runs = []
        for one, other in product(self._runs(first), self._runs(second)):
            if run := self.sentences[min(one[0], other[0]) : max(one[1], other[1])]:
                runs.append((len(run), run[-1][1] - run[0][0], run[0][0]))
        _, length, start = min(runs, default=(0, 0, 0))
        return self.text[start : start + length]

    def _runs(self, concept: Concept) -> set[tuple[int, int]]:
        """Return the slice of `sentences` that each mention lies in."""
        starts, ends = [start for start, _ in self.sentences], [end for _, end in self.sentences]
        return {
            (bisect_right(ends, start), bisect_left(starts, end))
            for start, end in self.spans[concept]
        }


def read_pubtator(text: str) -> Statements:
    """Read each abstract as a document, with a claim for each concept that is annotated."""
    statements = Statements()
    concepts: dict[str, Concept] = {}
    for abstract in _abstracts(text, statements):
        statements.documents.append(_document(abstract))
        annotations = {line: row for line, row in abstract.rows.items() if row[0].isdecimal()}
        for line, row in (annotations | abstract.rows).items():  # relations need them read first
            try:
                if line in annotations:
                    _add_annotation(abstract, line, row, concepts, statements)
                else:
                    statements.assertions.append(_relation(abstract, line, row))
            except ValueError as error:
                statements.reject(line, str(error))
    statements.claims = {ref: concept.claim() for ref, concept in concepts.items()}
    return statements


def _abstracts(text: str, statements: Statements) -> Iterator[_Abstract]:
    abstracts: dict[str, _Abstract] = {}
    current = None
    for line, source in numbered_lines(text):
        pmid, *row = [cell.strip() for cell in source.split("\t")]
        if passage := _PASSAGE.match(source.rstrip()):
            pmid, part, words = passage.groups()
            if part == "t" or current is None or current.pmid != pmid or current.body:
                current = _Abstract(pmid, line)
                if (first := abstracts.setdefault(pmid, current)) is not current:
                    cause = f"line {first.line} already has the PMID {pmid}"
                    statements.reject(line, f"{cause}; keep one of the abstracts")
            if part == "t":
                current.title = words
            else:
                current.body, current.line = words, line
        elif len(row) < 3:
            statements.reject(line, "not a title, abstract, annotation or relation; remove it")
        elif owner := current if current and current.pmid == pmid else abstracts.get(pmid):
            owner.rows[line] = row
        else:
            statements.reject(line, f"no abstract above has the PMID {pmid!r}; add its title line")
    yield from abstracts.values()


def _document(abstract: _Abstract) -> ParsedDocument:
    return ParsedDocument(
        abstract.title.strip(),
        abstract.text,
        paragraphs(abstract.text),
        metadata={"label": "Abstract", "pmid": abstract.pmid},
        record=abstract.pmid,
        line=abstract.line,
    )


def _add_annotation(
    abstract: _Abstract,
    line: int,
    row: list[str],
    concepts: dict[str, Concept],
    statements: Statements,
) -> None:
    start, end, surface, kind, written, parts = [*row, "", "", ""][:6]
    if not (end.isdecimal() and surface and kind) or len(start) > 9:
        raise ValueError("the annotation is incomplete; write PMID, start, end, text, type and id")
    type = concept_type(kind)
    ids = concept_ids(type, written, abstract.pmid)
    if not ids:
        statements.leave_out("annotation with no concept id")
    # BC5CDR spells out the parts of "renal and hepatic failure" in a further column.
    names = parts.split("|") if parts and parts.count("|") == len(ids) - 1 else [surface] * len(ids)
    spans = abstract.locate(surface, int(start))
    for ref, name in zip(ids, names, strict=True):
        concept = concepts.get(ref) or concepts.setdefault(ref, Concept(ref, type, line))
        concept.mention(
            name or surface, abstract.pmid, shared=len(ids) > 1 and name in ("", surface)
        )
        abstract.spans[concept] += spans


def _relation(abstract: _Abstract, line: int, row: list[str]) -> Assertion:
    verb, one, other, novelty = [*row, ""][:4]
    if not verb:
        raise ValueError("the relation has no type; write PMID, type and two ids")
    first, second = _annotated(abstract, one), _annotated(abstract, other)
    type = verb.upper()
    if {first.type, second.type} == {PROTEIN, DISEASE}:
        type = ASSOCIATED_WITH
        first, second = (first, second) if first.type == PROTEIN else (second, first)
    elif first.type == second.type == PROTEIN and verb.lower() in _BINDING:
        type = INTERACTS_WITH
    support = Support(
        verb=verb,
        quote=abstract.quote(first, second),
        pmids=(abstract.pmid,),
        properties={"novelty": novelty} if novelty else None,
    )
    return Assertion(first.ref, type, second.ref, line, support)


def _annotated(abstract: _Abstract, written: str) -> Concept:
    """Return the concept at a relation's end. A bare number is a gene's before it is a taxon's."""
    bare = _TYPED_END.sub("", written)
    types = sorted({concept.type for concept in abstract.spans}, key=lambda t: (t == SPECIES, t))
    by_ref = {concept.ref: concept for concept in abstract.spans}
    for type in types:
        for ref in concept_ids(type, bare, abstract.pmid):
            if ref in by_ref:
                return by_ref[ref]
    raise ValueError(f"no annotation of the abstract has the id {written!r}; add one")
