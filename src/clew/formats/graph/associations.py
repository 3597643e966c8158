"""Tables of genes with their diseases, and of proteins that interact."""

from collections.abc import Mapping

from clew.formats.graph.cells import MISSING
from clew.formats.graph.columns import GENE_DISEASE, INTERACTIONS, header_key
from clew.formats.graph.edge_rows import End, add_ends, edge_rows
from clew.formats.graph.statements import (
    ASSOCIATED_WITH,
    DISEASE,
    INTERACTS_WITH,
    PROTEIN,
    Assertion,
    Claim,
    Standing,
    Statements,
)
from clew.formats.graph.table import Row, Table, read_table
from clew.text.identifiers import external_id, id_in, prefixed_id
from clew.text.patterns import regex

# Whose a bare number is, by a word in its header.
_DATABASES = {"hgnc": "HGNC", "mim": "OMIM", "doid": "DOID", "mondo": "MONDO"}
_STRING_TAXON = regex(r"^\d+\.(?=ENS)")


def read_gene_disease(text: str, columns: Mapping[str, str]) -> Statements:
    """Read a table such as DisGeNET's or CTD's."""
    statements = Statements()
    table = read_table(text, GENE_DISEASE, columns, statements)
    gene, disease = _end(table, "gene", PROTEIN), _end(table, "disease", DISEASE)
    _add_edges(table, gene, ASSOCIATED_WITH, disease, statements)
    return statements


def read_interactions(text: str, columns: Mapping[str, str]) -> Statements:
    """Read a table such as BioGRID's or STRING's."""
    statements = Statements()
    table = read_table(text, INTERACTIONS, columns, statements)
    source, target = _end(table, "source", PROTEIN), _end(table, "target", PROTEIN)
    _add_edges(table, source, INTERACTS_WITH, target, statements)
    return statements


def _add_edges(table: Table, source: End, type: str, target: End, statements: Statements) -> None:
    for line, _, first, second, support in edge_rows(table, source, target, statements):
        add_ends(statements, line, first, second)
        statements.assertions.append(Assertion(first.ref, type, second.ref, line, support))


def _end(table: Table, role: str, type: str) -> End:
    """Return the reader of the end that has the roles ROLE, ROLE_id and ROLE_name."""
    cells = table.cells(role, f"{role}_id", f"{role}_name")
    heading = header_key(table.heading(f"{role}_id") or table.heading(role))
    named = (prefix for word, prefix in _DATABASES.items() if word in heading)
    database = next(named, "NCBIGene" if type == PROTEIN else None)

    def identify(cell: str) -> str | None:
        cell = _STRING_TAXON.sub("", cell)
        return id_in(database, cell) if database else external_id(cell)

    # One cell cannot tell: the symbol B3GAT1 has the form of a UniProt accession.
    names_are_ids = all(map(identify, table.values(role)))
    known: dict[tuple[str, ...], Claim] = {}

    def build(name: str, code: str, description: str) -> Claim:
        name, code = ("" if cell in MISSING else cell for cell in (name, code))
        if not name and not code:
            raise ValueError(f"the {role} is empty; give its name or its id")
        if code:
            identifier = identify(code)
        else:
            identifier = identify(name) if names_are_ids or name.isdigit() else prefixed_id(name)
        return Claim(
            identifier or f"{type} {name or code}",
            name if name and not name.isdigit() else identifier or name or code,
            standing=Standing.REFERS,
            type=type,
            labels=(type,),
            ids=(identifier,) if identifier else (),
            description="" if description in MISSING else description,
            properties={"id": code} if code and not identifier else None,
        )

    def read(row: Row) -> Claim:
        key = cells(row)
        return known.get(key) or known.setdefault(key, build(*key))

    return read
