"""Keeps a large graph's communities over a small change, since finding them again is slow.

A store drops each community that a change touches, and most changes touch the largest. So these are
put back, less whatever they told that is gone. They still count as stale, and so are found again by
the next run that has nothing else to do.
"""

from collections.abc import Iterator
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from clew.indexing.communities.packed import Packed
from clew.store.graph_rows import COARSEST, Excerpt, Import, Membership, title_of
from clew.store.protocol import Store, StoreReader

# Below this many entities in communities, finding them again takes about a second.
_FEWEST_MEMBERS = 5000
# The names touched since they were last found, as a share of those entities.
_MOST_DRIFT = 0.05


class Snapshot(Struct, frozen=True):
    """The communities before a change. `room` is how many more names may be touched."""

    communities: Packed
    imports: dict[str, Import]
    room: int


def snapshot(store: Store) -> Snapshot | None:
    """Return the communities, if there are enough to be worth carrying and none is missing."""
    with store.snapshot():
        members = sum(each.size for each in store.communities(COARSEST, _FEWEST_MEMBERS))
        if members < _FEWEST_MEMBERS:
            return None
        room = int(members * _MOST_DRIFT)
        if (revision := store.stale_communities()) is not None:
            carried_to, _, left = (store.setting("community_drift") or "").partition(" ")
            if carried_to != str(revision):
                return None
            room = int(left)
        return Snapshot(Packed(store.all_communities()), store.imports(), room)


def update_from(store: Store, before: Snapshot, names: int) -> bool:
    """Put back the communities that a change to this many names has dropped, if it is small."""
    if names > before.room:
        return False
    with store.transaction():  # whose end makes them stale again
        revision = store.stale_communities()
        if revision is None or store.imports() != before.imports:
            return False  # another process has been at work
        kept = {community.id for community, _ in store.all_communities()}
        dropped = [each for each in before.communities if each[0].id not in kept]
        found = (each for each in before.communities if each[0].id in kept)
        store.set_communities(chain(found, list(_mended(store, dropped))), revision)
    store.set_setting("community_drift", f"{store.stale_communities()} {before.room - names}")
    return True


def _mended(store: StoreReader, dropped: list[Membership]) -> Iterator[Membership]:
    """Yield each community with the members, names and quotes that are still there."""
    entities = store.entities({uid for _, members in dropped for uid in members})
    for community, before in dropped:
        members = [uid for uid in before if uid in entities and not entities[uid].archived]
        names = {entities[uid].name for uid in members}
        leaders = tuple(name for name in community.leaders if name in names)
        # An imported statement names two members, so it stands only while all of them do.
        stated = [each for each in community.excerpts if each.chunk or members == before]
        excerpts = tuple(_in_place(store, stated))
        if len(leaders) > 1 and excerpts:
            told = replace(community, title=title_of(leaders), leaders=leaders, excerpts=excerpts)
            yield replace(told, size=len(members)), members


def _in_place(store: StoreReader, excerpts: list[Excerpt]) -> Iterator[Excerpt]:
    """Leave out the quotes whose passages are gone, and give the others today's lines."""
    chunks = [each.chunk for each in excerpts if each.chunk]
    passages = {passage.chunk.id: passage for passage in store.passages(chunks)}
    for each in excerpts:
        if each.chunk is None:
            yield each
        elif passage := passages.get(each.chunk):
            start = passage.chunk.text.find(each.text)
            yield replace(each, line=passage.lines((start, start))[0])
