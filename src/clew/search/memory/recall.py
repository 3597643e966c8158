"""One round of a deep search: the files that bear on a query, and where to look next."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePath

from msgspec import Struct, field

from clew.formats.memory import metadata
from clew.records.memories import Relevance
from clew.search.broadening import corrections
from clew.search.corpus import Corpus
from clew.search.memory.relevance import LEVELS, relevance
from clew.search.memory.succession import with_successors
from clew.search.query import Query
from clew.search.ranking import rank, score_passages
from clew.search.scored import Ranking, Scored
from clew.store.rows import Passage, Role
from clew.text.markup import plain
from clew.text.names import name_key
from clew.text.wording import wording
from clew.text.words import is_function_word, terms

MOST_FILES = 10

_FIRST_SEEDS, _LATER_SEEDS = 3, 10
_CANDIDATES = 60  # passages with a suggested term
_PASSAGES_PER_FILE = 3
_MOST_TERMS = 3
_MOST_WORDS = 12
_MOST_NAMESPACES = 3
_MOST_USES = 20  # chunks. A name in more than these leads everywhere.
_LENIENCY = 1.3  # in a suggested namespace, and when the search is broadened


class FollowUps(Struct, frozen=True):
    """Where a round is to look, beside the query. `linked` are ids of memories."""

    terms: Sequence[str] = ()
    linked: Sequence[str] = ()
    namespaces: Sequence[str] = ()


class Found(Struct, frozen=True):
    """A file, by its best passage. `id` is what a wiki-link would call it.

    One that `is_stray` is of low relevance, and no link or suggested term leads to it.
    """

    id: str
    best: Scored
    relevance: Relevance
    is_stray: bool

    @property
    def document(self) -> str:
        """The document's own id."""
        return self.best.passage.document

    @property
    def standing(self) -> tuple[int, bool]:
        """A key that sorts the most relevant first."""
        return LEVELS.index(self.relevance), self.is_stray


class Round(Struct, frozen=True):
    """`found` is cut to `MOST_FILES`, and `left` counts the relevant files that were not seen."""

    found: list[Found]
    ranking: Ranking
    examined: set[str]
    left: int
    follow_ups: FollowUps
    corrections: dict[str, str] = field(default_factory=dict)

    @property
    def has_suggestions(self) -> bool:
        """Whether another round would have anything to go on."""
        return bool(self.left or self.corrections or self.follow_ups != FollowUps([], [], []))


def recall(query: Query, follow_ups: FollowUps, seen: Collection[str]) -> Round:
    """Search by the query and the follow-ups. Files whose ids were `seen` come last."""
    corpus = query.corpus
    ranking = rank(query, "chain", _LATER_SEEDS if seen or follow_ups.terms else _FIRST_SEEDS)
    linked = {card.document for name in follow_ups.linked for card in corpus.memories.named(name)}
    by_terms = _holding(corpus, follow_ups.terms)
    reached = by_terms + corpus.store.passages_of(linked) + _inside(query, follow_ups.namespaces)
    ranked = with_successors(corpus, ranking.passages + score_passages(query, "hybrid", reached))
    files: dict[str, list[Scored]] = defaultdict(list)
    for scored in ranked:
        files[scored.passage.document].append(scored)
    led_to = linked | {passage.document for passage in by_terms}
    is_broad = bool(follow_ups.terms) and not seen
    levels = {
        document: _level(query, passages, follow_ups, is_broad)
        or ("low" if document in led_to else None)
        for document, passages in files.items()
    }
    levels = _inherited(corpus, levels)
    close = {document for document, level in levels.items() if level in ("high", "medium")}
    ties = (tie for document in close for tie in corpus.memories.ties(document))
    backed = close | led_to | {card.document for tie in ties for card in (tie.subject, tie.object)}
    relevant = [
        Found(id_of(corpus, files[each][0].passage), files[each][0], level, each not in backed)
        for each, level in levels.items()
        if level
    ]
    relevant.sort(key=lambda found: (found.id in seen, found.standing))
    found, rest = relevant[:MOST_FILES], relevant[MOST_FILES:]
    left = sum(each.id not in seen and each.relevance != "low" for each in rest)
    if not seen and all(each.relevance == "low" for each in found):
        broader = FollowUps([] if follow_ups.terms or found else _words_of(query), [], [])
        return Round(found, ranking, set(files), left, broader, corrections(corpus, query.text))
    return Round(found, ranking, set(files), left, _next(query, found, seen, follow_ups))


def id_of(corpus: Corpus, passage: Passage) -> str:
    """Return a memory's id, a record's, or a file's name."""
    if card := corpus.memories.cards.get(passage.document):
        return card.memory.id
    line = f":{passage.record_line}" if passage.record_line else ""
    return passage.record or PurePath(passage.source.path).stem + line


def in_namespaces(corpus: Corpus, namespaces: Sequence[str]) -> set[str]:
    """Return the memories that lie in any of the namespaces."""
    held = corpus.memories.namespaces() if namespaces else ()
    wanted = {each for each in held if any(metadata.is_within(each, name) for name in namespaces)}
    return {d for d, card in corpus.memories.cards.items() if card.memory.namespace in wanted}


def _holding(corpus: Corpus, phrases: Sequence[str]) -> list[Passage]:
    group = [" ".join(parts) for phrase in phrases if (parts := terms(phrase))]
    return corpus.store.matching([group], _CANDIDATES, corpus.among) if group else []


def _inside(query: Query, namespaces: Sequence[str]) -> list[Passage]:
    documents = list(filter(query.corpus.admits, in_namespaces(query.corpus, namespaces)))
    if not documents:
        return []
    store, vector = query.corpus.store, query.vector
    by_meaning = [] if vector is None else store.nearest(vector, MOST_FILES, documents)
    return store.matching([query.sought], MOST_FILES, documents) + by_meaning


def _level(
    query: Query, ranked: list[Scored], follow_ups: FollowUps, is_broad: bool
) -> Relevance | None:
    card = query.corpus.memories.cards.get(ranked[0].passage.document)
    is_suggested = card and any(
        metadata.is_within(card.memory.namespace, n) for n in follow_ups.namespaces
    )
    passages = [scored.passage for scored in ranked[:_PASSAGES_PER_FILE]]
    return relevance(query, passages, _LENIENCY if is_suggested or is_broad else 1)


def _inherited(corpus: Corpus, levels: dict[str, Relevance | None]) -> dict[str, Relevance | None]:
    """Make a correction or a rival as relevant as the memory that it speaks against."""
    raised = dict(levels)
    for document, level in levels.items():
        others = corpus.memories.corrections(document) + corpus.memories.rivals(document)
        for other in (card.document for card in others if level and card.document in raised):
            raised[other] = min(filter(None, (raised[other], level)), key=LEVELS.index)
    return raised


def _next(
    query: Query, found: list[Found], seen: Collection[str], followed: FollowUps
) -> FollowUps:
    """Suggest what the round's new and close files lead to."""
    corpus, known = query.corpus, {*seen, *(each.id for each in found)}
    new = [each for each in found if each.id not in seen]
    close = [each for each in new if each.relevance == new[0].relevance != "low"]
    ties = (tie for each in close or new for tie in corpus.memories.ties(each.document))
    ends = (card for tie in ties for card in (tie.subject, tie.object))
    cards = {c.memory.id: c for c in ends if c.memory.id not in known and corpus.admits(c.document)}
    linked = [name for name in cards if name not in followed.linked][:MOST_FILES]
    own = (corpus.memories.cards.get(each.document) for each in close)
    namespaces = Counter(c.memory.namespace for c in (*cards.values(), *own) if c and linked)
    named = [n for n in corpus.memories.namespaces() if query.share_in(" ".join(terms(n))) > 0]
    wanted = dict.fromkeys(filter(None, [*named * (not seen), *namespaces]))
    unsearched = [name for name in wanted if name not in followed.namespaces]
    return FollowUps(_terms(query, close, followed.terms), linked, unsearched[:_MOST_NAMESPACES])


def _terms(query: Query, close: list[Found], used: Sequence[str]) -> list[str]:
    """Return the rare names that stand beside the query's words, and stand elsewhere too."""
    asked = wording(" . ".join([query.text, *used]))
    names = Counter(name for each in close for name in set(_names(query, each.best.passage)))
    fresh = sorted(name for name in names if not any(map(asked.has_word, name[0].split())))
    uses = query.corpus.store.name_uses([key for key, _ in fresh])
    elsewhere = {
        name: use.mentions + use.about - names[name]
        for name in fresh
        if (use := uses.get(name[0])) and use.mentions <= _MOST_USES
    }
    leading = sorted(filter(elsewhere.get, elsewhere), key=lambda name: -names[name])
    return list(dict(leading).values())[:_MOST_TERMS]


def _names(query: Query, passage: Passage) -> Iterator[tuple[str, str]]:
    title, _, *rows = passage.chunk.terms.split("\n")
    for mention in passage.chunk.mentions:
        is_beside = query.share_in(f"{title} {rows[mention.sentence]}") > 0
        is_link = mention.role == Role.LINK and not query.corpus.memories.named(mention.surface)
        if is_beside and (is_link or mention.role == Role.NAME):
            yield name_key(mention.surface), plain(mention.surface)


def _words_of(query: Query) -> list[str]:
    """Return the query's weightiest words, to be sought one by one."""
    content = (w.text for w in wording(query.text).words if not is_function_word(w.folded))
    return sorted(content, key=lambda word: -query.share_in(" ".join(terms(word))))[:_MOST_WORDS]
