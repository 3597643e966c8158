"""External identifiers, in one spelling: "UMLS_CUI:C0019202" and "umls:C0019202" are the same."""

import re

_PREFIXES = {
    "NCBIGene": ("ncbigene", "geneid", "entrez", "entrezgene", "ncbi_gene"),
    "HGNC": ("hgnc",),
    "Ensembl": ("ensembl",),
    "UniProtKB": ("uniprotkb", "uniprot"),
    "UMLS": ("umls", "umls_cui"),
    "MESH": ("mesh", "msh"),
    "OMIM": ("omim", "mim"),
    "Orphanet": ("orphanet", "ordo", "orpha"),
    "NCIT": ("ncit", "nci"),
    "Reactome": ("reactome",),
    "NCBITaxon": ("ncbitaxon", "taxon"),
    **{prefix: (prefix.lower(),) for prefix in ("DOID", "MONDO", "GO", "EFO", "HP", "CHEBI")},
}
_CANONICAL = {spelling: prefix for prefix, spellings in _PREFIXES.items() for spelling in spellings}
_BARE = {
    "UMLS": re.compile(r"C\d{7}"),
    "MESH": re.compile(r"[CD]\d{6}|[CD]\d{9}"),
    "Ensembl": re.compile(r"ENS[A-Z]*G\d{11}"),
    "Reactome": re.compile(r"R-[A-Z]{3}-\d+"),
    "UniProtKB": re.compile(r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"),
}
_PREFIXED = re.compile(r"([A-Za-z][\w./-]*):(?:\1:)?(\S+)")
_UNDERSCORED = re.compile(r"(?:https?://\S+/)?(DOID|MONDO|GO|EFO|HP|CHEBI|Orphanet)_(\d+)")


def prefixed_id(text: str) -> str | None:
    """Return "prefix:local" with its prefix in the standard spelling, if the text is such an id."""
    match = _UNDERSCORED.fullmatch(text) or _PREFIXED.fullmatch(text)
    return f"{_CANONICAL.get(match[1].lower(), match[1])}:{match[2]}" if match else None


def external_id(text: str) -> str | None:
    """Return `prefixed_id`, or else the id whose form gives its database away."""
    bare = (f"{prefix}:{text}" for prefix, form in _BARE.items() if form.fullmatch(text))
    return prefixed_id(text) or next(bare, None)


def namespace(identifier: str) -> str:
    """Return an id's prefix."""
    return identifier.partition(":")[0]
