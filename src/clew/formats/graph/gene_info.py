"""NCBI Gene's gene_info: each gene's symbol, other names and ids."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from clew.formats.graph.columns import GENE_INFO
from clew.formats.graph.statements import PROTEIN, Claim, Statements
from clew.formats.graph.table import read_table
from clew.text.identifiers import id_in, namespace, prefixed_id

# Each of these gives a gene one id. An Ensembl gene or an OMIM entry may span several of NCBI's.
_AUTHORITIES = {"HGNC", "MGI", "RGD", "ZFIN", "SGD", "FlyBase", "WormBase", "VGNC", "Xenbase"}
_PROPERTIES = ("tax_id", "chromosome", "map_location", "type_of_gene")
_ALIASES = ("aliases", "official_symbol", "official_name", "description", "other_designations")
_EMPTY = ("", "-")


def read_gene_info(text: str, columns: Mapping[str, str]) -> Statements:
    """Read each gene as a protein, which is what the graph calls a gene and its products alike."""
    statements = Statements()
    table = read_table(text, GENE_INFO, columns, statements)
    cells = table.cells("gene_id", "gene", "xrefs", "description", "nomenclature_status", "tax_id")
    names, properties = table.cells(*_ALIASES), table.cells(*_PROPERTIES)
    taxa = Counter(cells(row)[-1] for row in table.rows)
    ranks: dict[str, tuple[bool, int]] = {}
    for line, row in zip(table.lines, table.rows, strict=True):
        number, symbol, links, description, status, taxon = cells(row)
        if symbol == "NEWENTRY":
            statements.leave_out("placeholder gene (NEWENTRY)")
            continue
        ref = id_in("NCBIGene", number)
        if ref is None or symbol in _EMPTY:
            statements.reject(line, "the gene lacks a numeric GeneID or a Symbol; give both")
            continue
        ids = [ref]
        xrefs: list[str] = []
        for link in filter(None, map(prefixed_id, links.split("|"))):
            (ids if namespace(link) in _AUTHORITIES else xrefs).append(link)
        aliases = dict.fromkeys("|".join(names(row)).split("|"))
        details = zip(_PROPERTIES, properties(row), strict=True)
        claim = Claim(
            ref,
            symbol,
            line,
            type=PROTEIN,
            labels=(PROTEIN,),
            ids=tuple(ids),
            xrefs=tuple(xrefs),
            aliases=tuple([alias for alias in aliases if alias not in ("", "-", symbol)]),
            description="" if description in _EMPTY else description,
            properties={name: value for name, value in details if value not in _EMPTY},
        )
        first = statements.claims.setdefault(ref, claim)
        if first is claim:
            ranks[ref] = (status == "O", 0 if status == "O" else taxa[taxon])
        elif replace(claim, line=first.line) != first:
            statements.reject(line, f"line {first.line} defines {ref} differently; keep one row")
    _settle_symbols(statements.claims, ranks)
    _demote_shared_ids(statements.claims)
    return statements


def _settle_symbols(claims: dict[str, Claim], ranks: Mapping[str, tuple[bool, int]]) -> None:
    """Give a shared symbol to the genes with official status, or else to the commonest taxon's."""
    best = {claims[ref].name: ranks[ref] for ref in sorted(ranks, key=ranks.__getitem__)}
    for ref, claim in claims.items():
        if ranks[ref] < best[claim.name]:
            claims[ref] = replace(claim, official=False)


def _demote_shared_ids(claims: dict[str, Claim]) -> None:
    """Make an xref of an id that two genes have, which would otherwise merge them."""
    uses = Counter(identifier for claim in claims.values() for identifier in claim.ids[1:])
    shared = {identifier for identifier, count in uses.items() if count > 1}
    for ref, claim in claims.items():
        if not shared.isdisjoint(claim.ids):
            own = tuple(identifier for identifier in claim.ids if identifier not in shared)
            others = sorted(shared.intersection(claim.ids))
            claims[ref] = replace(claim, ids=own, xrefs=(*others, *claim.xrefs))
