"""Which types of entity are the same type under another word."""

from functools import cache

from clew.formats.graph.statements import DISEASE, GO_TERM, PATHWAY, PROTEIN
from clew.text.words import folded_words, unhumped

_SAME = {
    PROTEIN: ("protein", "gene", "geneorgeneproduct", "タンパク質", "遺伝子"),
    DISEASE: ("disease", "disorder", "illness", "疾患", "病気"),
    PATHWAY: ("pathway", "パスウェイ", "経路"),
    GO_TERM: ("goterm",),
    "person": ("person", "people", "人物"),
    "organization": ("organization", "organisation", "org", "組織"),
    "": ("entity", "concept", "thing", "node", "unknown", "other"),
}
_KINDS = {word: kind for kind, words in _SAME.items() for word in words}


@cache
def kind_of(type: str) -> str:
    """Return what a type is compared by. It is empty for one that says nothing."""
    word = "".join(folded_words(type))
    return _KINDS.get(word, word)


def head_of(type: str) -> str:
    """Return the kind that a compound type is one of: a MonitoringAlert is an alert."""
    return kind_of("".join(folded_words(unhumped(type))[-1:]))


def singulars(word: str) -> list[str]:
    """Return a folded word, and the singulars that it could be the plural of."""
    endings = {"ies": "y", "es": "", "s": ""}
    return [word, *(word.removesuffix(e) + one for e, one in endings.items() if word.endswith(e))]
