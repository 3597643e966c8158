"""The concepts in PubTator's annotations, whose types and ids each corpus spells its own way."""

import re
from dataclasses import dataclass, field

from clew.formats.graph.statements import DISEASE, PROTEIN, Claim, Standing
from clew.text.identifiers import external_id, id_in
from clew.text.patterns import regex

SPECIES, _VARIANT = "Species", "Variant"

_SPELLINGS = {
    PROTEIN: "Gene GeneOrGeneProduct Protein",
    # The last four are the NCBI disease corpus's.
    DISEASE: "Disease DiseaseOrPhenotypicFeature "
    "SpecificDisease DiseaseClass CompositeMention Modifier",
    "Chemical": "Chemical ChemicalEntity",
    SPECIES: "Species OrganismTaxon",
    _VARIANT: "Variant SequenceVariant Mutation DNAMutation ProteinMutation SNP",
    "CellLine": "CellLine",
}
_TYPES = {kind.lower(): type for type, kinds in _SPELLINGS.items() for kind in kinds.split()}
_NUMBERED_BY = {PROTEIN: "NCBIGene", SPECIES: "NCBITaxon", DISEASE: "OMIM"}
_NO_CONCEPT = ("", "-", "-1", "None")
_RS_NUMBER = regex(r"(?:^|;)rs(?:#:)?(\d+)(?=;|$)", re.I)
_TAXON_NOTE = regex(r"\(Tax:\d+\)")
_SEPARATOR = regex(r"[,;|+]")


@dataclass(eq=False)
class Concept:
    """What a file's annotations say of one id. The dictionaries are ordered sets."""

    ref: str
    type: str
    line: int
    own: dict[str, None] = field(default_factory=dict)
    shared: str = ""
    pmids: dict[str, None] = field(default_factory=dict)

    def mention(self, surface: str, pmid: str, *, shared: bool) -> None:
        """Note a mention. A `shared` one, such as "BRCA1/2", names other concepts too."""
        self.pmids[pmid] = None
        if shared:
            self.shared = self.shared or surface
        else:
            self.own[surface] = None

    def claim(self) -> Claim:
        """Return the claim, named by the first surface form that is the concept's alone."""
        name, *aliases = self.own or [self.shared]
        return Claim(
            self.ref,
            name,
            self.line,
            Standing.MENTIONS,
            self.type,
            (self.type,),
            (self.ref,),
            aliases=tuple(aliases),
            documents=tuple(self.pmids),
        )


def concept_type(kind: str) -> str:
    """Return the graph's type for an annotation's."""
    return _TYPES.get(kind.lower(), kind)


def concept_ids(type: str, written: str, pmid: str) -> list[str]:
    """Return the ids in a cell. One that no database gave holds only inside its abstract."""
    if written in _NO_CONCEPT:
        return []
    if type == _VARIANT:
        # Without its gene, "p|SUB|V|600|E" could be any protein's 600th residue.
        number = _RS_NUMBER.search(written)
        return [f"dbSNP:rs{number[1]}" if number else f"_variant:{pmid}:{written}"]
    codes = (code.strip() for code in _SEPARATOR.split(_TAXON_NOTE.sub("", written)))
    ids = (_id(type, code, pmid) for code in codes if code not in _NO_CONCEPT)
    return list(dict.fromkeys(ids))


def _id(type: str, code: str, pmid: str) -> str:
    code = code.replace("CVCL:", "CVCL_")
    known = id_in(_NUMBERED_BY[type], code) if type in _NUMBERED_BY else external_id(code)
    return known or f"_{type.lower()}:{pmid}:{code}"
