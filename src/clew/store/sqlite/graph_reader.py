"""The graph's half of the read protocol, in SQL."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import msgspec

from clew.arrays import Vector
from clew.formats.graph.statements import Assertion, Claim, Support
from clew.store.cypher.engine import CypherEngine
from clew.store.cypher.property_graph import Baseline, PropertyGraph, Table
from clew.store.cypher.snapshots import Version
from clew.store.graph_rows import (
    Community,
    Contents,
    Dialect,
    Edit,
    Entity,
    Evidence,
    Import,
    Line,
    Member,
    Rank,
)
from clew.store.rows import SourceFile
from clew.store.sqlite.database import EACH, as_json
from clew.store.sqlite.keywords import best_matches
from clew.store.sqlite.reader import TextReader

_ENTITY = (
    "e.uid, e.name, e.type, e.description, archived, e.path, e.line, e.chunk, e.sentence, e.home"
)
MEMBER = """body, coalesce((SELECT path FROM files WHERE id = c.file), c.home, ''),
            c.chunk, c.sentence, c.id"""
_EVIDENCE = """SELECT s.uid, a.type, o.uid, support, f.path, a.line, i.recorded_at FROM {}
               CROSS JOIN imports i ON i.file = sc.file CROSS JOIN files f ON f.id = sc.file
               WHERE {}"""
_ALSO = "(SELECT value FROM json_each(?2))"
_OTHER_CLAIMS = f"""(SELECT c.id FROM entities e CROSS JOIN claims c ON c.entity = e.id
                     WHERE uid IN {_ALSO})"""
_FROM_SUBJECT = """entities s CROSS JOIN claims sc ON sc.entity = s.id
    CROSS JOIN assertions a ON a.subject = sc.id
    CROSS JOIN claims oc ON oc.id = a.object CROSS JOIN entities o ON o.id = oc.entity"""
_FROM_OBJECT = """entities o CROSS JOIN claims oc ON oc.entity = o.id
    CROSS JOIN assertions a ON a.object = oc.id
    CROSS JOIN claims sc ON sc.id = a.subject CROSS JOIN entities s ON s.id = sc.entity"""

_decode_claim = msgspec.json.Decoder(Claim).decode
_decode_support = msgspec.json.Decoder(Support).decode
decode_community = msgspec.json.Decoder(Community).decode


def as_member(body: str, *place: Any) -> Member:
    """Build a member from the columns `MEMBER`."""
    return Member(_decode_claim(body), *place)


def _as_entity(row: tuple[Any, ...]) -> Entity:
    return Entity(row[0], row[1], row[2], row[3], bool(row[4]), *row[5:])


def _among(column: str, ids: Collection[str] | None) -> tuple[str, str]:
    """Return a condition on a column, and the first parameter that goes with it."""
    return ("?1 = 'null'", "null") if ids is None else (f"{column} IN {EACH}", as_json(list(ids)))


class SqliteReader(TextReader):
    """See `GraphReader` for what each method returns."""

    def __init__(self, file: Path) -> None:
        super().__init__(file)
        self._engine = CypherEngine(file.with_name("cache"))

    def close(self) -> None:
        self._engine.close()
        super().close()

    def entities(self, ids: Collection[str] | None) -> dict[str, Entity]:
        wanted, values = _among("uid", ids)
        rows = self._db.rows(f"SELECT {_ENTITY} FROM entities e WHERE {wanted} ORDER BY 1", values)
        return {row[0]: _as_entity(row) for row in rows}

    def named(self, keys: Collection[str]) -> dict[str, list[tuple[Rank, Entity]]]:
        rows = self._db.rows(
            f"""SELECT n.key, rank, {_ENTITY} FROM json_each(?) CROSS JOIN names n ON n.key = value
                CROSS JOIN entities e ON e.id = entity ORDER BY n.key, rank, home, uid""",
            as_json(sorted(set(keys))),
        )
        named, ranks = defaultdict(list), list(Rank)
        for row in rows:
            named[row[0]].append((ranks[row[1]], _as_entity(row[2:])))
        return dict(named)

    def keys_from(self, prefix: str) -> list[str]:
        sql = "SELECT DISTINCT key FROM names WHERE key >= ?1 AND key < ?1 || char(1114111)"
        return self._db.column(sql, prefix)

    def members(self, ids: Collection[str] | None) -> dict[str, list[Member]]:
        wanted, values = _among("uid", ids)
        sql = f"""SELECT uid, {MEMBER} FROM entities e CROSS JOIN claims c ON c.entity = e.id
                  WHERE {wanted}"""
        members = defaultdict(list)
        for uid, *row in self._db.rows(sql, values):
            members[uid].append(as_member(*row))
        return {
            uid: sorted(each, key=lambda member: (member.claim.standing, member.handle))
            for uid, each in members.items()
        }

    def evidence(self, ids: Collection[str] | None, types: Collection[str] = ()) -> list[Evidence]:
        wanted, values = _among("s.uid", ids)
        typed = f"a.type IN {_ALSO}" if types else "?2 = '[]'"
        incoming = "false" if ids is None else f"o.uid IN {EACH} AND s.uid NOT IN {EACH}"
        return self._evidence(f"{wanted} AND {typed}", f"{incoming} AND {typed}", values, types)

    def evidence_between(self, ids: Collection[str], others: Collection[str]) -> list[Evidence]:
        # The unary plus stops SQLite from probing the index once for each of the others.
        outgoing = f"s.uid IN {EACH} AND +a.object IN {_OTHER_CLAIMS}"
        incoming = f"o.uid IN {EACH} AND +a.subject IN {_OTHER_CLAIMS} AND s.uid NOT IN {EACH}"
        return self._evidence(outgoing, incoming, as_json(list(ids)), others)

    def entity_types(self) -> dict[str, int]:
        return dict(
            self._db.rows("SELECT type, count(*) FROM entities WHERE NOT archived GROUP BY 1")
        )

    def dialect(self) -> Dialect:
        return Dialect()

    def edge_types(self) -> list[tuple[str, str, str]]:
        return self._db.rows(
            """SELECT DISTINCT s.type, a.type, o.type FROM assertions a
               CROSS JOIN claims sc ON sc.id = a.subject CROSS JOIN entities s ON s.id = sc.entity
               CROSS JOIN claims oc ON oc.id = a.object CROSS JOIN entities o ON o.id = oc.entity"""
        )

    def entities_of(self, types: Collection[str], limit: int, offset: int) -> list[Entity]:
        sql = f"""SELECT {_ENTITY} FROM entities e WHERE type IN {EACH} AND archived = 0
                  ORDER BY name COLLATE NOCASE, uid LIMIT ?2 OFFSET ?3"""
        return [_as_entity(row) for row in self._db.rows(sql, as_json(list(types)), limit, offset)]

    def matching_entities(self, terms: Collection[str], limit: int) -> list[Entity]:
        best = best_matches(self._db, "entity_terms", "entities", [terms], limit)
        return self._load_entities(best)

    def nearest_entities(self, vector: Vector, limit: int) -> list[tuple[Entity, float]]:
        cosines = self._vectors.nearest("entity", vector, limit)
        return list(zip(self._load_entities(list(cosines)), cosines.values(), strict=True))

    def communities(self, level: int, limit: int) -> list[Community]:
        sql = "SELECT id FROM communities WHERE level = ? ORDER BY size DESC, uid LIMIT ?"
        return self._load_communities(self._db.column(sql, level, limit))

    def communities_of(self, ids: Collection[str] | None) -> dict[str, list[Community]]:
        wanted, values = _among("e.uid", ids)
        rows = self._db.rows(
            f"""SELECT e.uid, c.id FROM entities e CROSS JOIN memberships ON entity = e.id
                CROSS JOIN communities c ON c.id = community
                WHERE {wanted} ORDER BY e.uid, level""",
            values,
        )
        numbers = list({number for _, number in rows})
        loaded = dict(zip(numbers, self._load_communities(numbers), strict=True))
        communities = defaultdict(list)
        for uid, number in rows:
            communities[uid].append(loaded[number])
        return dict(communities)

    def matching_communities(self, terms: Collection[str], limit: int) -> list[Community]:
        best = best_matches(self._db, "community_terms", "communities", [terms], limit)
        return self._load_communities(best)

    def nearest_communities(self, vector: Vector, limit: int) -> list[tuple[Community, float]]:
        cosines = self._vectors.nearest("community", vector, limit)
        return list(zip(self._load_communities(list(cosines)), cosines.values(), strict=True))

    def summaries(self) -> dict[str, list[Line]]:
        rows = self._db.rows("SELECT key, lines FROM summaries ORDER BY key")
        return {key: msgspec.json.decode(lines, type=list[Line]) for key, lines in rows}

    def edits(self) -> list[Edit]:
        rows = self._db.rows("SELECT action, arguments, recorded_at FROM edits ORDER BY id")
        return [
            msgspec.convert(msgspec.json.decode(rest) | {"action": action, "recorded_at": at}, Edit)
            for action, rest, at in rows
        ]

    def imports(self) -> dict[str, Import]:
        rows = self._db.rows(
            """SELECT path, stamp, digest, origin, format, recorded_at
               FROM imports JOIN files ON id = file ORDER BY path"""
        )
        return {row[0]: Import(SourceFile(*row[:3]), *row[3:]) for row in rows}

    def contents(self, source: Import) -> Contents:
        file = self._db.value("SELECT id FROM files WHERE path = ?", source.file.path)
        rows = self._db.rows("SELECT id, body FROM claims WHERE file = ? ORDER BY id", file)
        claims = {number: _decode_claim(body) for number, body in rows}
        rows = self._db.rows(
            """SELECT subject, type, object, line, support
               FROM claims JOIN assertions a ON subject = id WHERE file = ? ORDER BY a.rowid""",
            file,
        )
        assertions = [
            Assertion(claims[subject].ref, type, claims[object].ref, line, _decode_support(support))
            for subject, type, object, line, support in rows
        ]
        return Contents(source, list(claims.values()), assertions, self.documents(source.file.path))

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any],
        *,
        graph: Callable[[Baseline | None], PropertyGraph],
        as_of: str | None,
        seconds: float,
        most_rows: int,
    ) -> Table:
        with self._db.reading():
            return self._engine.run(
                query,
                parameters,
                version=Version(str(self._db.setting("graph")), self._lineage(), as_of),
                graph=lambda had: graph(had._replace(entity_stamps=self._entity_stamps())),
                seconds=seconds,
                most_rows=most_rows,
            )

    def _lineage(self) -> str:
        return f"{self._db.setting('instance')}-{self._db.setting('erased')}"

    def _entity_stamps(self) -> dict[str, str]:
        """Take imported claims by their numbers: within a lineage, none is changed or deleted."""
        stamps = dict(
            self._db.rows(
                """SELECT uid, json_array(
                       name, type, description, iif(archived, (SELECT count(*) FROM edits), NULL),
                       (SELECT group_concat(id) FROM claims WHERE entity = e.id))
                   FROM entities e"""
            )
        )
        for uid, claim in self._db.rows(
            """SELECT uid, json_array(c.home, body) FROM claims c
               CROSS JOIN entities e ON e.id = entity WHERE key IS NOT NULL ORDER BY key"""
        ):
            stamps[uid] += claim
        return stamps

    def _evidence(
        self, outgoing: str, incoming: str, ids: str, also: Collection[str]
    ) -> list[Evidence]:
        sql = f"""{_EVIDENCE.format(_FROM_SUBJECT, outgoing)} UNION ALL
                  {_EVIDENCE.format(_FROM_OBJECT, incoming)} ORDER BY 5, 6, 1, 2, 3, 4"""
        rows = self._db.rows(sql, ids, as_json(list(also)))
        return [
            Evidence(subject, type, object, _decode_support(support), path, line, recorded_at)
            for subject, type, object, support, path, line, recorded_at in rows
        ]

    def _load_entities(self, numbers: list[int]) -> list[Entity]:
        sql = f"""SELECT {_ENTITY} FROM (SELECT value FROM json_each(?))
                  CROSS JOIN entities e ON id = value"""
        return [_as_entity(row) for row in self._db.rows(sql, as_json(numbers))]

    def _load_communities(self, numbers: list[int]) -> list[Community]:
        sql = """SELECT iif(lines IS NULL, body, json_set(body, '$.written', json(lines)))
                 FROM (SELECT value FROM json_each(?)) CROSS JOIN communities ON id = value
                 LEFT JOIN summaries ON key = vector_key"""
        return [decode_community(body) for body in self._db.column(sql, as_json(numbers))]
