"""The intents that are about entities: the tool behind each, and the entities that it takes."""

import re
from typing import Any

from msgspec import Struct

from clew.agent.routing.spots import Spot
from clew.formats.graph.statements import DISEASE, GO_TERM, PATHWAY, PROTEIN
from clew.text.patterns import regex

BIOMEDICAL = (DISEASE, PROTEIN, PATHWAY, GO_TERM)
LONGEST_LIST = 200

_TOP = 10
_NUMBER = regex(r"\b[1-9]\d{0,2}\b")
_MEMBERSHIPS = {
    "pathway": regex(r"pathway|cascade|reactome|パスウェイ|経路", re.I),
    "location": regex(r"locat|locali[sz]|compartment|component|organelle|局在", re.I),
    "go_term": regex(r"\bGO\b|(?i:ontology)"),
}
_LISTS = ("diseases", "proteins")


class Intent(Struct, frozen=True):
    """`slots` maps each argument to the kinds that fill it; to none, if any kind does."""

    tool: str
    slots: dict[str, tuple[str, ...]]
    takes_several: bool = False

    @property
    def is_typed(self) -> bool:
        """Whether only entities of certain kinds can be asked about so."""
        return all(self.slots.values())

    def fill(self, spots: list[Spot]) -> dict[str, Any] | None:
        """Give every spot to a slot, or return None."""
        if self.takes_several:
            ((slot, kinds),) = self.slots.items()
            fits = len(spots) > 1 and all(spot.may_be(*kinds) for spot in spots)
            return {slot: [spot.text for spot in spots]} if fits else None
        for order in (spots, spots[::-1]) if len(spots) == len(self.slots) else ():
            pairs = list(zip(self.slots.items(), order, strict=True))
            if all(not kinds or spot.may_be(*kinds) for (_, kinds), spot in pairs):
                return {slot: [s.text] if slot in _LISTS else s.text for (slot, _), s in pairs}
        return None


_DISEASE: dict[str, tuple[str, ...]] = {"disease": (DISEASE,)}
_PROTEIN: dict[str, tuple[str, ...]] = {"protein": (PROTEIN,)}
INTENTS = {
    "top_biomarkers": Intent("get_top_biomarkers", _DISEASE),
    "disease_proteins": Intent("get_disease_proteins", _DISEASE),
    "disease_hierarchy": Intent("get_disease_hierarchy", _DISEASE),
    "shared_proteins": Intent("get_shared_proteins", {"diseases": (DISEASE,)}, True),
    "protein_pathways": Intent("get_protein_pathways", _PROTEIN),
    "protein_interactions": Intent("get_protein_interactions", _PROTEIN),
    "protein_diseases": Intent("get_shared_diseases", {"proteins": (PROTEIN,)}),
    "protein_details": Intent("get_protein_details", _PROTEIN),
    "shared_diseases": Intent("get_shared_diseases", {"proteins": (PROTEIN,)}, True),
    "shared_pathways": Intent("get_shared_pathways", {"proteins": (PROTEIN,)}, True),
    "pathway_members": Intent("get_pathway_members", {"pathway": (PATHWAY, GO_TERM)}),
    "evidence": Intent("get_evidence_for_association", _PROTEIN | _DISEASE),
    "relate": Intent("get_relationship_evidence_depth", {"source": (), "target": ()}),
    "neighbours": Intent("follow_relations", {"entity": ()}),
}


def options_for(intent: str, masked: str) -> dict[str, Any]:
    """Return the arguments that the rest of the question sets."""
    if intent == "protein_details":
        return {}
    if intent == "top_biomarkers":
        number = _NUMBER.search(masked)
        return {"limit": int(number[0]) if number else _TOP}
    asked = [kind for kind, cue in _MEMBERSHIPS.items() if cue.search(masked)]
    is_one_kind = intent == "protein_pathways" and asked in (["pathway"], ["location"])
    return {"limit": LONGEST_LIST} | ({"kind": asked[0]} if is_one_kind else {})
