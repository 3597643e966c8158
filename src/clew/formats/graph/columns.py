"""The roles that a table's columns play, and the headers that they go by."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from clew.text.patterns import regex
from clew.text.words import fold

# Neo4j's bulk import writes "personId:ID(Person)", ":LABEL" and "born:int".
_NEO4J_ROLE = regex(r".*(:(?:ID|LABEL|START_ID|END_ID|TYPE))(?:\((.*)\))?(?:\{.*\})?", re.I)
_NEO4J_TYPE = regex(r":(?:string|int|long|float|double|boolean|date|datetime)(?:\[\])?$", re.I)
_PUNCTUATION = regex(r"[\W_]")


def header_key(header: str) -> str:
    """Return what is left of a header without its case, spacing and punctuation."""
    if match := _NEO4J_ROLE.fullmatch(header):
        return match[1].lower()
    return _PUNCTUATION.sub("", fold(property_name(header)))


def property_name(header: str) -> str:
    """Return a header without Neo4j's type."""
    return _NEO4J_TYPE.sub("", header)


def id_space(header: str) -> str:
    """Return the group in which a Neo4j column's ids are unique, if it names one."""
    match = _NEO4J_ROLE.fullmatch(header)
    return (match[2] or "") if match else ""


def find_column(headers: Sequence[str], name: str) -> int | None:
    """Return the position of the header that a user means by `name`."""
    if name in headers:
        return headers.index(name)
    keys = [header_key(header) for header in headers]
    return keys.index(key) if (key := header_key(name)) and key in keys else None


@dataclass(frozen=True)
class Layout:
    """One kind of table.

    `spellings` lists each role's headers, the likeliest first. A table needs one role from each
    group in `needs`. `pairs` are headers that mean source and target when both are there.
    """

    format: str
    spellings: Mapping[str, str]
    needs: tuple[tuple[str, ...], ...]
    pairs: tuple[tuple[str, str], ...] = ()

    def assign(self, headers: Sequence[str], columns: Mapping[str, str]) -> dict[str, int]:
        """Return each role's position. `columns` decide first; no header switches a role off."""
        chosen = {role: find_column(headers, header) for role, header in columns.items()}
        roles = {role: at for role, at in chosen.items() if at is not None}
        keys = [header_key(header) for header in headers]
        # In "from, to, source", the last is where the row was found.
        pair = next((pair for pair in self.pairs if set(pair) <= set(keys)), ())
        paired = dict(zip(("source", "target"), pair, strict=False))
        for role, spellings in self.spellings.items():
            wanted = [header_key(name) for name in paired.get(role, spellings).split()]
            found = (keys.index(key) for key in wanted if key in keys)
            free = [at for at in found if at not in roles.values()]
            if free and role not in columns:
                roles[role] = free[0]
        return roles

    def lacks(self, roles: Mapping[str, int]) -> list[str]:
        """Return the needed roles that have no column."""
        return [group[0] for group in self.needs if roles.keys().isdisjoint(group)]


def _sides(spellings: str, *marks: str) -> str:
    return " ".join(spellings.replace("*", mark) for mark in marks)


_EVIDENCE = {
    "description": "sentence evidence quote",
    "score": "score combined_score gda_score score_gda confidence weight inference_score",
    "pmids": "pmids pmid pubmed pubmed_ids pubmed_id pubmeds publication_source",
    "papers": "number_of_pubmeds nof_pmids num_pmids",
    "valid_from": "valid_from since start_date",
    "valid_to": "valid_to valid_until until end_date",
    "recorded_at": "recorded_at",
}
_ENDS = (
    (":start_id", ":end_id"),
    ("source", "target"),
    ("source_id", "target_id"),
    ("source_name", "target_name"),
    ("from", "to"),
    ("from_id", "to_id"),
    ("start_id", "end_id"),
    ("subject", "object"),
    ("head", "tail"),
    ("src", "dst"),
    ("node1", "node2"),
)
_PROTEIN = (
    "official_symbol_interactor_* official_symbol_* preferred_name_* symbol_* gene_symbol_* "
    "gene_*_symbol protein_* gene_* interactor_*"
)
_PROTEIN_ID = "entrez_gene_interactor_* entrez_* gene_id_* gene_*_id protein_*_id uniprot_*"

NODES = Layout(
    "nodes",
    {
        "id": ":id id node_id entity_id identifier",
        "name": "name entity_name node_name entity label title",
        "type": ":label type entity_type node_type kind category labels label",
        "description": "description definition summary",
        "aliases": "aliases alias synonyms",
        "xrefs": "xrefs xref",
        "status": "status",
    },
    needs=(("name", "id"),),
)
EDGES = Layout(
    "edges",
    {
        "source": " ".join(source for source, _ in _ENDS),
        "target": " ".join(target for _, target in _ENDS),
        "type": ":type type relation relationship relation_type relationship_type edge_type "
        "predicate label",
        **_EVIDENCE,
        "description": "description sentence evidence quote",
        "replaces": "replaces",
    },
    needs=(("source",), ("target",)),
    pairs=tuple((header_key(source), header_key(target)) for source, target in _ENDS),
)
GENE_DISEASE = Layout(
    "gene-disease",
    {
        "gene": "gene_symbol gene symbol hgnc_symbol protein gene_name protein_name",
        "gene_id": "gene_id gene_ncbi_id ncbi_gene_id entrez_id entrez_gene_id entrez hgnc_id "
        "uniprot_id uniprot ensembl_id protein_id",
        "gene_name": "gene_name gene_full_name protein_name",
        "disease": "disease_name disease disease_label",
        "disease_id": "disease_id disease_umls_cui mondo_id doid umls_id cui mesh_id omim_id",
        **_EVIDENCE,
    },
    needs=(("gene", "gene_id"), ("disease", "disease_id")),
)
INTERACTIONS = Layout(
    "interactions",
    {
        "source": f"source_symbol {_sides(_PROTEIN, 'a', '1')} node1",
        "source_id": f"source_code {_sides(_PROTEIN_ID, 'a', '1')}",
        "target": f"target_symbol {_sides(_PROTEIN, 'b', '2')} node2",
        "target_id": f"target_code {_sides(_PROTEIN_ID, 'b', '2')}",
        **_EVIDENCE,
    },
    needs=(("source", "source_id"), ("target", "target_id")),
)
GENE_INFO = Layout(
    "gene-info",
    {
        "tax_id": "tax_id",
        "gene_id": "gene_id",
        "gene": "symbol",
        "aliases": "synonyms",
        "xrefs": "db_xrefs",
        "description": "description",
        "chromosome": "chromosome",
        "map_location": "map_location",
        "type_of_gene": "type_of_gene",
        "official_symbol": "symbol_from_nomenclature_authority",
        "official_name": "full_name_from_nomenclature_authority",
        "nomenclature_status": "nomenclature_status",
        "other_designations": "other_designations",
    },
    needs=(("tax_id",), ("gene_id",), ("gene",)),
)

# In the order of trial: almost any table could pass for one of nodes.
LAYOUTS = (EDGES, GENE_DISEASE, INTERACTIONS, GENE_INFO, NODES)
ROLES = tuple(
    dict.fromkeys(
        role for layout in (NODES, EDGES, GENE_DISEASE, INTERACTIONS) for role in layout.spellings
    )
)
