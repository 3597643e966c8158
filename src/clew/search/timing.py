"""What time does to a ranking: dates in the question, decay, corrections and conflicts."""

from datetime import date

from clew.search.query import Query
from clew.store.rows import Passage
from clew.text.periods import Period

# In log-odds, as the chain network scores.
_OF_THAT_TIME = 4.0
_OUTDATED = -1.5
_BY_TRUST = 1.0
# People write of things some days after they happen, and less often before.
_DAYS_AFTER = 10
_DAYS_BEFORE = 3

_MOST_DATED = 2000
_BY_WORDS = 20
_NEWEST = 10


def priors(query: Query, passages: list[Passage]) -> list[float]:
    """Return how far time favours each passage. All get 0 where nothing is dated or a memory."""
    odds = [_OF_THAT_TIME * timeliness(query.period, passage) for passage in passages]
    if passages and (memories := query.corpus.memories):
        trust = [memories.trust(passage.document) for passage in passages]
        most = max(trust)
        for place, passage in enumerate(passages):
            odds[place] += _BY_TRUST * (trust[place] - most)
            odds[place] += _OUTDATED * (memories.status(passage.document) != "current")
    return odds


def timeliness(period: Period | None, passage: Passage) -> float:
    """Return 1 for a passage from the time that a query names, and less the further it is."""
    if not period or not passage.valid_from:
        return 0.0
    day = date.fromisoformat(passage.valid_from)
    late, early = (day - period.end).days + 1, (period.first - day).days
    if late <= 0 and early <= 0:
        return 1.0
    return 0.8 * max(0.0, 1 - (late / _DAYS_AFTER if late > 0 else early / _DAYS_BEFORE))


def of_that_time(query: Query) -> list[Passage]:
    """Return candidates from the time that the query names, however few of its words they have."""
    if not query.period:
        return []
    store, (first, end, *_) = query.corpus.store, query.period
    within = store.dated(first.isoformat(), end.isoformat(), _MOST_DATED)
    if not (within := [document for document in within if query.corpus.admits(document)]):
        return []
    return store.matching([query.sought], _BY_WORDS, within) + store.openings(within[:_NEWEST])
