"""What the project holds that is like a missing concept, without being it."""

from rapidfuzz import fuzz

from clew.agent.ledger import Entry
from clew.retrieval.corpus import Corpus
from clew.store.rows import Role
from clew.text.language import language_of
from clew.text.markup import plain
from clew.text.names import name_key
from clew.text.wording import Wording, wording
from clew.text.words import FUNCTION_WORDS, fold, index_terms

_MOST_RELATED = 4
_MOST_COMPARED = 16
_PASSAGES_PER_CALL = 4
_LEAST_LIKENESS = 0.45
# Names much less alike than the best one would only be noise beside it.
_SHARE_OF_BEST = 0.65


def related_names(corpus: Corpus, concept: str, entries: list[Entry]) -> list[str]:
    """Pick, from the names that the searches met, those closest in spelling or meaning."""
    asked = wording(concept)
    names = {name_key(name): name for name in reversed(_names_met(entries))}
    others = [name for name in reversed(names.values()) if name_key(name) != name_key(concept)]
    likeness = {name: _likeness_in_spelling(concept, name) for name in others}
    if embedder := corpus.embedder_for(language_of(concept)):
        vector = embedder.query(concept)
        for name in sorted(others, key=lambda name: -likeness[name])[:_MOST_COMPARED]:
            meaning = float(corpus.similarity(embedder.query(name) @ vector))
            likeness[name] = max(likeness[name], meaning) + 0.2 * min(likeness[name], meaning)
    # A bare word of the concept is no other thing: "RAG" says nothing beside "Agentic RAG".
    wider = [n for n in others if not asked.has_name(wording(n))] or others
    floor = max(_LEAST_LIKENESS, _SHARE_OF_BEST * max((likeness[n] for n in wider), default=0))
    close = [name for name in wider if likeness[name] >= floor]
    return sorted(close, key=lambda name: -likeness[name])[:_MOST_RELATED]


def _names_met(entries: list[Entry]) -> list[str]:
    names = [hit.title for entry in entries for hit in entry.findings.hits if hit.kind == "entity"]
    for entry in entries:
        for scored in entry.findings.passages[:_PASSAGES_PER_CALL]:
            mentions = scored.passage.chunk.mentions
            names += [
                scored.passage.title,
                *(m.surface for m in mentions if m.role != Role.DOUBTFUL),
            ]
    return [plain(name) for name in names if name_key(name)]


def _likeness_in_spelling(concept: str, name: str) -> float:
    wanted, found = (set(index_terms(text)) - FUNCTION_WORDS for text in (concept, name))
    shared = len(wanted & found)
    by_words = 0.35 + 0.65 * shared / len(wanted | found) if shared else 0
    by_letters = fuzz.ratio(fold(concept), fold(name), score_cutoff=70) / 100
    return max(by_words, 0.8 * by_letters)
