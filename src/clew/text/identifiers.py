"""External identifiers, in one spelling: "UMLS_CUI:C0019202" and "umls:C0019202" are the same."""

from clew.text.patterns import regex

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
    "Cellosaurus": ("cellosaurus",),
    "WikiPathways": ("wikipathways",),
    "FlyBase": ("flybase", "fb"),
    "WormBase": ("wormbase", "wb"),
    **{prefix: (prefix.lower(),) for prefix in ("DOID", "MONDO", "GO", "EFO", "HP", "CHEBI")},
    **{prefix: (prefix.lower(),) for prefix in ("MGI", "RGD", "ZFIN", "SGD", "dbSNP", "KEGG")},
}
_CANONICAL = {spelling: prefix for prefix, spellings in _PREFIXES.items() for spelling in spellings}
_BARE = {
    "UMLS": regex(r"C\d{7}"),
    "MESH": regex(r"[CD]\d{6}|[CD]\d{9}"),
    "Ensembl": regex(r"ENS[A-Z]*[GP]\d{11}"),
    "dbSNP": regex(r"rs\d+"),
    "Cellosaurus": regex(r"CVCL_[A-Z\d]{4}"),
    "Reactome": regex(r"R-[A-Z]{3}-\d+"),
    "UniProtKB": regex(r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"),
}
_PREFIXED = regex(r"([A-Za-z][\w./-]*):(?:\1:)?(\S+)")
_UNDERSCORED = regex(r"(?:https?://\S+/)?(DOID|MONDO|GO|EFO|HP|CHEBI|Orphanet)_(\d+)")
_RESOLVED = regex(r"https?://identifiers\.org/(\w+)[/:](?:(?i:\1):)?(\S+)")


def prefixed_id(text: str) -> str | None:
    """Return "prefix:local" with its prefix in the standard spelling, if the text is such an id."""
    match = _PREFIXED.fullmatch(text)
    if not match or match[1] in ("http", "https"):
        match = _UNDERSCORED.fullmatch(text) or _RESOLVED.fullmatch(text) or match
    return f"{_CANONICAL.get(match[1].lower(), match[1])}:{match[2]}" if match else None


def external_id(text: str) -> str | None:
    """Return `prefixed_id`, or else the id whose form gives its database away."""
    bare = (f"{prefix}:{text}" for prefix, form in _BARE.items() if form.fullmatch(text))
    return prefixed_id(text) or next(bare, None)


def id_in(prefix: str, text: str) -> str | None:
    """Return `external_id`, taking a bare number to be from the database with this prefix."""
    number = text.removesuffix(".0")  # as a data frame writes a column of ids that has gaps
    return f"{prefix}:{number}" if number.isascii() and number.isdigit() else external_id(text)


def namespace(identifier: str) -> str:
    """Return an id's prefix."""
    return identifier.partition(":")[0]
