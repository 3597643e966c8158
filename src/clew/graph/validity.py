"""When an edge was true, given all that the sources say of it."""

from collections import defaultdict

from msgspec.structs import replace

from clew.store.graph_rows import Evidence
from clew.text.words import folded_words


def with_ends(evidence: list[Evidence]) -> list[Evidence]:
    """End each statement of an edge where any source says that the edge ended.

    One that begins on or after that day is the edge come back, and stands.
    """
    ends = defaultdict(list)
    for each in evidence:
        if each.support.valid_to:
            ends[_triple(each)].append(each.support.valid_to)
    if not ends:
        return evidence
    ended = (_ended(each, ends.get(_triple(each), [])) for each in evidence)
    return [each for each in ended if (each.support.valid_from or "") != each.support.valid_to]


def _ended(evidence: Evidence, days: list[str]) -> Evidence:
    support = evidence.support
    later = [day for day in days if day > (support.valid_from or "")]
    if not later or support.valid_from == support.valid_to is not None:
        return evidence
    return replace(evidence, support=replace(support, valid_to=min(later)))


def _triple(evidence: Evidence) -> tuple[str, ...]:
    return evidence.subject, evidence.object, *folded_words(evidence.relation)
