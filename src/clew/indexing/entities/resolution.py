"""Derives entities from claims, anew wherever a change could matter. Nothing merges in place."""

from collections import defaultdict
from collections.abc import Iterable

from clew.formats.graph.statements import DISEASE, Standing
from clew.graph.keys import id_key, is_public
from clew.indexing.entities.groups import Entry, Group
from clew.indexing.entities.identity import identify
from clew.indexing.entities.text_claims import text_claims, with_namesakes
from clew.indexing.progress import Progress
from clew.store.graph_rows import Edit, Entity, Handle, Identity, Member, Rank
from clew.store.protocol import Store
from clew.store.rows import content_id
from clew.text.markup import plain

_KEYS_PER_TRANSACTION = 100_000

_Ties = dict[Handle, list[str]]


def refresh_entities(store: Store, progress: Progress) -> int:
    """Bring up to date the entities of every name that the text's changes touch. Count those."""
    total, done = store.stale_names(), 0
    while done < total:
        progress("entities", done, total)
        with store.transaction():
            usages = store.take_stale_names(_KEYS_PER_TRANSACTION)
            retracted = store.retract(keys=[usage.key for usage in usages])
            members = [member for usage in usages for member in text_claims(usage)]
            store.add_text_claims(with_namesakes(store, members, store.edits()))
            settle(store, retracted)
        done += _KEYS_PER_TRANSACTION
    if total:
        progress("entities", total, total)
    return total


def settle(store: Store, touched: Iterable[Member] = ()) -> dict[str, Group]:
    """Make entities of the unsettled claims, and of all that they or the touched ones bear on."""
    edits = store.edits()
    entries = [Entry(member) for member in store.unsettled()]
    ties = _ties(edits)
    reached = entries + [Entry(member) for member in touched]
    while reached:
        sought = {key for entry in reached for key in _sought(entry, ties)}
        offered = {key for entry in reached for key in entry.offered()}
        reached = [Entry(member) for member in store.dissolve(sought, offered)]
        entries += reached
    groups = identify(entries, edits)
    settled = dict(zip(_entity_ids(groups), groups, strict=True))
    store.add_entities([_identity(uid, group, ties) for uid, group in settled.items()])
    return settled


def _ties(edits: list[Edit]) -> _Ties:
    """Give the claims of each edit a key in common, so that they are always settled together."""
    ties = defaultdict(list)
    for number, edit in enumerate(edits):
        for handle in edit.claims:
            ties[handle].append(id_key(f"_edit:{number}"))
    return dict(ties)


def _sought(entry: Entry, ties: _Ties) -> list[str]:
    return entry.sought + ties.get(entry.member.handle, []) if ties else entry.sought


def _identity(uid: str, group: Group, ties: _Ties) -> Identity:
    entries = group.entries
    primary = entries[0].claim
    teller = max(entries, key=_telling) if len(entries) > 1 else entries[0]
    in_text = next((v.member for v in entries if v.member.chunk), None)
    is_imported = teller.member.chunk is None
    archived = group.is_archived
    if archived is None:
        statuses = {entry.claim.status for entry in entries}
        archived = "archived" in statuses or ("obsolete" in statuses and group.is_obsolete)
    entity = Entity(
        id=uid,
        name=primary.name,
        type=max(entries, key=_typing).claim.type if len(entries) > 1 else primary.type,
        description=teller.claim.description,
        archived=archived,
        path=teller.member.path if is_imported else None,
        line=teller.claim.line,
        chunk=in_text.chunk if in_text else None,
        sentence=in_text.sentence if in_text else None,
        home=in_text.path or None if in_text else None,
    )
    aliases = dict.fromkeys(name for v in entries for name in (v.claim.name, *v.claim.aliases))
    observations = (text for entry in entries for text in entry.claim.observations)
    text = " ".join([*aliases, entity.type, plain(entity.description), *observations])
    sought = {key for entry in entries for key in _sought(entry, ties)}
    names = dict.fromkeys(sought, Rank.MENTION) | _names(group)
    return Identity(entity, [entry.member for entry in entries], names, sought, text)


def _telling(entry: Entry) -> tuple[bool, int, str, int]:
    """Prefer a definition's description; then the newest; then the longest."""
    claim = entry.claim
    return bool(claim.description), -claim.standing, claim.recorded_at or "", len(claim.description)


def _typing(entry: Entry) -> tuple[object, ...]:
    """Prefer an import's type; then a label; then a stated one; a definition's; the newest."""
    claim = entry.claim
    is_curated = entry.member.chunk is None, bool(claim.labels), not claim.implied_type
    return bool(claim.type), is_curated, -claim.standing, claim.recorded_at or ""


def _entity_ids(groups: list[Group]) -> list[str]:
    """Name each entity by its primary claim's id. After a split, the better claim keeps that."""
    primaries = [group.entries[0] for group in groups]
    holders: dict[str, Entry] = {}
    for primary in primaries:
        for first in primary.claim.ids[:1]:
            if holders.setdefault(first, primary) is not primary:
                holders[first] = min(holders[first], primary, key=Entry.precedence)
    own = {
        primary: i if is_public(i) else content_id("entity", i) for i, primary in holders.items()
    }
    return [
        own.get(primary)
        or content_id("entity", primary.claim.ref, *filter(None, [primary.member.path]))
        for primary in primaries
    ]


def _names(group: Group) -> dict[str, Rank]:
    names: dict[str, Rank] = {}
    for entry in group.entries:
        claim = entry.claim
        rank = Rank.MENTION if claim.standing == Standing.MENTIONS else Rank.ALIAS
        for key in [*entry.spellings, *map(id_key, claim.xrefs)]:
            names[key] = min(rank, names.get(key, rank))
        names |= dict.fromkeys(entry.wordings(), Rank.MENTION)
        for identifier in claim.ids:
            names[id_key(identifier)] = Rank.NAME
        # A table's name for a disease is as good as the ontology's. Its gene symbol may be old.
        if claim.standing == Standing.REFERS and claim.ids and claim.type == DISEASE:
            names[entry.key] = Rank.NAME
    primary = group.entries[0]
    if (
        primary.claim.official
        and primary.claim.standing != Standing.MENTIONS
        and not group.is_ambiguous
    ):
        names[primary.key] = Rank.NAME
    return names
