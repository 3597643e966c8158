"""Ranks only the passages that hold a search's phrases, and none of its excluded words."""

from msgspec.structs import replace

from clew.records.hits import SearchMode
from clew.search.corpus import Corpus
from clew.search.query import Query
from clew.search.ranking import rank, score_passages
from clew.search.scored import Scored
from clew.store.rows import Passage
from clew.text.markup import plain
from clew.text.syntax import Phrase, Syntax, parse
from clew.text.words import fold, index_terms, is_unspaced, normalise, terms

# The candidates of each try. A store's index has only stems, so the text has the last word.
_REACHES = (100, 800, 6400, 51_200)
_MOST_IN_CHAINS = 200
_PASSAGES_TRIED = 50
_APART = " ǂ "  # a letter, so that no phrase runs from one text into the next


def read_query(corpus: Corpus, text: str, mode: SearchMode) -> Syntax:
    """Take a query apart. `rm -rf` excludes nothing in a project that has it just so."""

    def is_option(typed: str) -> bool:
        found = corpus.store.matching([[" ".join(terms(typed))]], _PASSAGES_TRIED)
        return any(fold(typed) in fold(passage.chunk.text) for passage in found)

    syntax = parse(text, is_option)
    # In `Who directed "Jaws"?` the marks quote a title, which the second hop need not repeat.
    is_question = mode == "chain" and "?" in normalise(text)
    return replace(syntax, required=[]) if is_question else syntax


def allows(syntax: Syntax, text: str) -> bool:
    """Tell whether a text holds every required phrase, and no excluded one."""
    return all(phrase.is_in(text) for phrase in syntax.required) and not _excludes(syntax, text)


def allows_passage(syntax: Syntax, scored: Scored) -> bool:
    """Judge a passage, with its title and headings."""
    return not (syntax.required or syntax.excluded) or allows(syntax, _text(scored.passage))


def rank_within(
    query: Query, syntax: Syntax, mode: SearchMode, wanted: int, *, by_document: bool
) -> list[Scored]:
    """Return `wanted` passages or documents if there are so many. `by_document`: judge those."""
    store, scoring = query.corpus.store, "hybrid" if mode == "chain" else mode
    # A document may have its phrases in different passages.
    sought = syntax.required[:1] if by_document else syntax.required
    groups = [group for phrase in sought for group in _groups(phrase)]
    for reach in _REACHES:
        ranked = rank(query, scoring, _REACHES[0] if groups else reach).passages
        found = [scored.passage for scored in ranked]
        if groups:
            # The last group holds in any case. It has the rest of the query count in the order.
            holding = store.matching(
                [*groups, [*groups[0], *query.sought]], reach, query.corpus.among
            )
            ranked, found = score_passages(query, scoring, holding + found), holding
        kept = _allowed(query.corpus, syntax, ranked, by_document)
        distinct = {s.passage.document if by_document else s.passage.chunk.id for s in kept}
        if len(distinct) >= wanted or len(found) < reach:
            break
    if mode == "chain" and kept:
        among = [scored.passage for scored in kept[:_MOST_IN_CHAINS]]
        from clew.search.chain.ranking import rank_by_chains  # which imports NumPy

        return rank_by_chains(query, wanted, among).passages
    return kept


def _allowed(
    corpus: Corpus, syntax: Syntax, ranked: list[Scored], by_document: bool
) -> list[Scored]:
    if not by_document:
        return [scored for scored in ranked if allows_passage(syntax, scored)]
    texts: dict[str, list[str]] = {scored.passage.document: [] for scored in ranked}
    for passage in corpus.store.passages_of(texts):
        texts[passage.document].append(_text(passage))
    kept = {document for document, parts in texts.items() if allows(syntax, _APART.join(parts))}
    shown = (scored for scored in ranked if scored.passage.document in kept)
    return [scored for scored in shown if _holds_any(syntax.required, _text(scored.passage))]


def _holds_any(phrases: list[Phrase], text: str) -> bool:
    return not phrases or any(phrase.is_in(text) for phrase in phrases)


def _excludes(syntax: Syntax, text: str) -> bool:
    """Tell whether a text has an excluded word, in any form that a search for it would find."""
    stems = f" {' '.join(index_terms(text))} " if syntax.excluded else ""
    return any(p.is_in(text) or f" {' '.join(terms(p.text))} " in stems for p in syntax.excluded)


def _text(passage: Passage) -> str:
    """Return the title, the headings and the text, both as written and as shown."""
    text = passage.chunk.text
    shown = plain(text)
    return _APART.join([passage.chunk.context, text, *([shown] if shown != text else [])])


def _groups(phrase: Phrase) -> list[list[str]]:
    """Return what the index can be asked for, to find all passages that hold a phrase."""
    parts = terms(phrase.text)
    if phrase.text.endswith("*"):
        parts.pop()
    if not any(map(is_unspaced, parts)):
        return [[" ".join(parts)]] if parts else []
    # A character that stands alone in the phrase may be half of a pair in the text.
    return [[term] for term in parts if len(term) > 1 or index_terms(term).count(term) > 1]
