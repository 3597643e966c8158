"""Which names in the text deserve an entity, and how the text describes them."""

from clew.formats.graph.statements import Claim, Standing
from clew.store.graph_rows import Member
from clew.store.rows import Passage, Role, Usage
from clew.text.lexicon import EVERYDAY, commonness


def text_claims(usage: Usage) -> list[Member]:
    """Return the text's claims about a name key.

    Each file titled so makes one, which keeps namesakes apart. Otherwise the name has one if it is
    linked to or recurs, unless it is another entity's alias.
    """
    by_file: dict[str, list[Passage]] = {}
    for opening in usage.titled:
        by_file.setdefault(opening.source.path, []).append(opening)
    if by_file:
        return [_titled(usage, openings) for openings in by_file.values()]
    # An ordinary word is capitalised now and then without being a name: "Save", "Free".
    recurs = usage.chunks > 1 and usage.certain > (commonness(usage.key) >= EVERYDAY)
    if usage.best is None or usage.is_alias or not (recurs or usage.is_linked):
        return []
    chunk = usage.best.chunk
    mention = max(
        (m for m in chunk.mentions if m.key == usage.key),
        key=lambda m: (m.fit, m.role == Role.NAME),
    )
    claim = Claim(
        usage.key,
        mention.surface,
        standing=Standing.MENTIONS,
        aliases=_aliases(usage, None),
        description=chunk.sentence(mention.sentence),
    )
    return [Member(claim, "", chunk.id, mention.sentence)]


def _titled(usage: Usage, openings: list[Passage]) -> Member:
    opening = max(openings, key=lambda passage: _best_sentence(passage)[0])
    chunk, path = opening.chunk, opening.source.path
    sentence = _best_sentence(opening)[1]
    claim = Claim(
        usage.key,
        opening.title,
        aliases=_aliases(usage, path),
        description="" if sentence is None else chunk.sentence(sentence),
    )
    return Member(claim, path, chunk.id, sentence)


def _aliases(usage: Usage, home: str | None) -> tuple[str, ...]:
    """Keep the abbreviations, which hold for every namesake, and the aliases that `home` gives."""
    own = {n.surface for path, n in usage.aliases if n.kind == "abbreviation" or path == home}
    return tuple(sorted(own))


def _best_sentence(opening: Passage) -> tuple[int, int | None]:
    """Return the fit and index of the sentence that defines the title, else of the first."""
    chunk = opening.chunk
    if not chunk.sentences:
        return -1, None
    fits = {0: 4}
    for mention in chunk.mentions:
        if mention.key in opening.title_keys:
            fits[mention.sentence] = max(mention.fit, fits.get(mention.sentence, 0))
    best = max(fits, key=fits.__getitem__)
    return fits[best], best
