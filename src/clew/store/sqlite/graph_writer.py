"""The graph's half of the write protocol, in SQL."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from clew.store.cypher.property_graph import PropertyGraph
from clew.store.embedding_text import entity_text
from clew.store.graph_rows import Community, Contents, Edit, Identity, Line, Member, Membership
from clew.store.rows import Changes, content_id
from clew.store.sqlite.database import EACH, as_json, script
from clew.store.sqlite.graph_reader import MEMBER, as_member, decode_community
from clew.store.sqlite.reader import decode_strings
from clew.store.sqlite.writer import TextWriter
from clew.text.words import index_terms

_COMMUNITIES_AT_ONCE = 10_000
_DROP_STRAY_MEMBERS = "DELETE FROM memberships WHERE community NOT IN (SELECT id FROM communities)"
_FAULTS = {
    "some rows belong to a document or file that is gone": "SELECT 1 FROM pragma_foreign_key_check",
    "the keyword index does not match the passages": """
        SELECT (SELECT count(*) FROM chunks) != count(*) FROM chunk_terms_docsize""",
    "some mentions belong to a passage that is gone": """
        SELECT 1 FROM mentions WHERE chunk NOT IN (SELECT id FROM chunks) LIMIT 1""",
    "some vectors are cut short": """
        SELECT 1 FROM vectors, settings WHERE name = 'model'
        AND length(vector) % (2 * json_array_length(value, '$.fingerprint')) LIMIT 1""",
    "some claims belong to no entity": """
        SELECT 1 FROM claims WHERE entity IS NULL OR entity NOT IN (SELECT id FROM entities)
        LIMIT 1""",
    "the keyword index does not match the entities": """
        SELECT (SELECT count(*) FROM entities) != count(*) FROM entity_terms_docsize""",
}


class SqliteStore(TextWriter):
    """See `GraphWriter` for what each method does."""

    def add_import(self, contents: Contents) -> None:
        db, source = self._db, contents.source
        touched = self._insert_documents(contents.documents)
        if source.format is None:
            self._mark_stale(touched)
        self.apply(Changes(files=[source.file]))
        file = db.value("SELECT id FROM files WHERE path = ?", source.file.path)
        db.rows(
            "INSERT INTO imports VALUES (?, ?, ?, ?)",
            *(file, source.origin, source.format, source.recorded_at),
        )
        claims = list(enumerate(contents.claims, self._next_row("claims")))
        db.run_each(
            "INSERT INTO claims (id, file, body) VALUES (?, ?, ?)",
            ((number, file, as_json(claim)) for number, claim in claims),
        )
        numbers = {claim.ref: number for number, claim in claims}
        db.run_each(
            "INSERT INTO assertions VALUES (?, ?, ?, ?, ?)",
            (
                (numbers[a.subject], a.type, numbers[a.object], a.line, as_json(a.support))
                for a in contents.assertions
            ),
        )

    def retract(self, *, paths: Collection[str] = (), keys: Collection[str] = ()) -> list[Member]:
        db = self._db
        rows = db.rows(
            f"""SELECT entity, {MEMBER} FROM claims c WHERE key IN (SELECT value FROM json_each(?2))
                OR file IN (SELECT id FROM files WHERE path IN {EACH})""",
            *(as_json(list(paths)), as_json(list(keys))),
        )
        if not {path for _, _, path, *_ in rows}.isdisjoint(paths):
            self._end_lineage()
        numbers = as_json([row[-1] for row in rows])
        db.rows(f"DELETE FROM assertions WHERE subject IN {EACH}", numbers)
        db.rows(f"DELETE FROM claims WHERE id IN {EACH}", numbers)
        self._delete_entities([row[0] for row in rows])
        return [as_member(*row[1:]) for row in rows]

    def add_text_claims(self, members: Sequence[Member]) -> None:
        self._db.run_each(
            "INSERT INTO claims (key, home, chunk, sentence, body) VALUES (?, ?, ?, ?, ?)",
            ((m.claim.ref, m.path or None, m.chunk, m.sentence, as_json(m.claim)) for m in members),
        )

    def add_edit(self, edit: Edit) -> None:
        self._db.rows(
            "INSERT INTO edits (action, arguments, recorded_at) VALUES (?, ?, ?)",
            *(edit.action, as_json({"parts": edit.parts, "reason": edit.reason})),
            edit.recorded_at,
        )

    def unsettled(self) -> list[Member]:
        rows = self._db.rows(f"SELECT {MEMBER} FROM claims c WHERE entity IS NULL")
        return [as_member(*row) for row in rows]

    def dissolve(self, sought: Collection[str], offered: Collection[str]) -> list[Member]:
        entities = self._db.column(
            """SELECT entity FROM json_each(?1) j CROSS JOIN names n ON n.key = j.value UNION
               SELECT entity FROM json_each(?2) j CROSS JOIN names n ON n.key = j.value
               WHERE sought""",
            *(as_json(list(sought)), as_json(list(offered))),
        )
        rows = self._db.rows(
            f"SELECT {MEMBER} FROM claims c WHERE entity IN {EACH}", as_json(entities)
        )
        self._delete_entities(entities)
        return [as_member(*row) for row in rows]

    def add_entities(self, identities: Sequence[Identity]) -> None:
        db, first = self._db, self._next_row("entities")
        numbered = list(enumerate(identities, first))
        db.run_each(
            "INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    number, (e := identity.entity).id, e.name, e.type, e.description, e.archived,
                    e.path, e.line, e.chunk, e.sentence, e.home, _terms(identity.text),
                    content_id(entity_text(e.name, e.description)),
                )
                for number, identity in numbered
            ),
        )  # fmt: skip
        self._index_from("entities", "entity_terms", first)
        db.run_each(
            "INSERT INTO names VALUES (?, ?, ?, ?)",
            (
                (key, number, int(rank), int(key in identity.sought))
                for number, identity in numbered
                for key, rank in identity.names.items()
            ),
        )
        db.run_each(
            "UPDATE claims SET entity = ? WHERE id = ?",
            ((number, m.number) for number, identity in numbered for m in identity.members),
        )

    def stale_communities(self) -> int | None:
        revision: int = self._db.setting("graph")
        return None if revision == self._db.setting("communities") else revision

    def all_communities(self) -> Iterator[Membership]:
        rows = self._db.rows(
            """SELECT community, json_group_array(uid ORDER BY uid)
               FROM memberships CROSS JOIN entities ON id = entity GROUP BY community"""
        )
        for number, members in rows:
            if body := self._db.value("SELECT body FROM communities WHERE id = ?", number):
                yield decode_community(body), decode_strings(members)

    def set_communities(self, found: Iterable[Membership], revision: int) -> None:
        db = self._db
        with db.writing():
            if db.setting("graph") != revision:
                return
            db.rows(_DROP_STRAY_MEMBERS)  # whose communities' rows may be used again
            outdated, remaining = set(db.column("SELECT id FROM communities")), iter(found)
            first = self._next_row("communities")
            while batch := list(islice(remaining, _COMMUNITIES_AT_ONCE)):
                outdated -= self._put_communities(batch, first)
                first += len(batch)
            self._delete_indexed("communities", "community_terms", list(outdated))
            db.rows(_DROP_STRAY_MEMBERS)
            self._touch_graph()
            self._mark_communities_current()
            db.rows("DELETE FROM summaries WHERE key NOT IN (SELECT vector_key FROM communities)")

    def publish(self, graph: Callable[[], PropertyGraph]) -> None:
        pass  # the snapshot waits for the first query

    def unsummarised(self) -> dict[str, Community]:
        with self._db.reading():
            rows = self._db.rows(
                """SELECT vector_key, min(id) FROM communities
                   WHERE vector_key NOT IN (SELECT key FROM summaries)
                   GROUP BY vector_key ORDER BY max(size) DESC, vector_key"""
            )
            communities = self._load_communities([number for _, number in rows])
        return {key: community for (key, _), community in zip(rows, communities, strict=True)}

    def add_summaries(self, summaries: Mapping[str, Sequence[Line]]) -> None:
        with self._db.writing():
            were_current = self.stale_communities() is None
            rows = ((key, as_json(lines)) for key, lines in summaries.items())
            self._db.run_each("REPLACE INTO summaries VALUES (?, ?)", rows)
            self._touch_graph()
            if were_current:
                self._mark_communities_current()

    def check(self) -> list[str]:
        with self._db.reading():
            self._db.check()
            return [fault for fault, sql in _FAULTS.items() if self._db.value(sql)]

    def reset_derived(self) -> None:
        with self.transaction():
            self._db.rows(script("reset_derived.sql"))
        self._vectors.clear()
        self._engine.clear()

    def _put_communities(self, batch: list[Membership], first: int) -> set[int]:
        """Write some from the row `first` on. Return the rows that they had before."""
        sql = f"SELECT body, id FROM communities WHERE uid IN {EACH}"
        held = dict(self._db.rows(sql, as_json([community.id for community, _ in batch])))
        # An id stands for the members, so one that is told as before has not changed.
        fresh = {as_json(each[0]): each for each in batch}
        retold = [number for body, number in held.items() if body not in fresh]
        self._delete_indexed("communities", "community_terms", retold)
        self._insert_communities([each for body, each in fresh.items() if body not in held], first)
        return set(held.values())

    def _insert_communities(self, found: list[Membership], first: int) -> None:
        db = self._db
        db.run_each(
            "INSERT INTO communities VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    number, c.id, c.level, c.size, c.title, c.summary, as_json(c),
                    _terms(" ".join([c.title, *c.leaders, c.summary])),
                    content_id(entity_text(c.title, c.summary)),
                )
                for number, (c, _) in enumerate(found, first)
            ),
        )  # fmt: skip
        self._index_from("communities", "community_terms", first)
        db.rows(
            """INSERT INTO memberships SELECT e.id, ?2 + c.key
               FROM json_each(?1) c, json_each(c.value) m CROSS JOIN entities e ON uid = m.value
               ORDER BY 1, 2""",
            *(as_json([members for _, members in found]), first),
        )

    def _mark_communities_current(self) -> None:
        self._db.rows("REPLACE INTO settings VALUES ('communities', ?)", self._db.setting("graph"))

    def _delete_entities(self, numbers: list[int]) -> None:
        db, wanted = self._db, as_json(numbers)
        self._delete_communities_of(numbers)
        self._delete_indexed("entities", "entity_terms", numbers)
        db.rows(f"DELETE FROM names WHERE entity IN {EACH}", wanted)
        db.rows(f"UPDATE claims SET entity = NULL WHERE entity IN {EACH}", wanted)


def _terms(text: str) -> str:
    return " ".join(index_terms(text))
