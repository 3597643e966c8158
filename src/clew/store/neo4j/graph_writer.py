"""The graph's half of the write protocol, in Cypher."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from clew.store.cypher.property_graph import PropertyGraph
from clew.store.embedding_text import entity_text
from clew.store.graph_rows import Community, Contents, Edit, Identity, Line, Member, Membership
from clew.store.neo4j import documents, layout, publishing
from clew.store.neo4j.bodies import Statement, as_community, as_document, as_json, as_member
from clew.store.neo4j.documents import add_names, sort_key, with_vector
from clew.store.neo4j.layout import fitted
from clew.store.neo4j.writer import TextWriter, one_change
from clew.store.rows import content_id
from clew.text.words import index_terms

_DOCUMENTS_PER_READ = 500
_FAULTS = {
    "some records belong to a document or file that is gone": """
        MATCH (n:_Chunk|_Document) WHERE NOT (n)-[:_OF|_IN]->()""",
    "some claims belong to no entity": "MATCH (n:_Claim) WHERE NOT (n)-[:_PART_OF]->()",
}


class Neo4jStore(TextWriter):
    """See `GraphWriter` for what each method does."""

    @one_change
    def add_import(self, contents: Contents) -> None:
        db, source, file = self._db, contents.source, contents.source.file
        documents.insert(db, contents.documents, are_imported=source.format is not None)
        about = {name: getattr(source, name) for name in ("origin", "format", "recorded_at")}
        db.rows(
            "MERGE (f:_File {key: $path}) SET f:_Clew, f += $about",
            path=file.path,
            about=about | {"stamp": file.stamp, "digest": file.digest},
        )
        members = self._numbered([Member(claim, file.path) for claim in contents.claims])
        db.each(
            """MATCH (f:_File {key: $path})
               CREATE (:_Clew:_Claim:_Unsettled {key: row[0], body: row[1]})-[:_MADE_BY]->(f)""",
            ((member.number, as_json(member)) for member in members),
            path=file.path,
        )
        keys = {member.claim.ref: member.number for member in members}
        db.each(
            """MATCH (s:_Claim {key: row[0]}) WITH s, row MATCH (o:_Claim {key: row[1]})
               CREATE (s)-[:_ASSERTS {number: row[2], type: row[3], body: row[4]}]->(o)""",
            (
                (keys[a.subject], keys[a.object], number, a.type, as_json(said))
                for number, a in enumerate(contents.assertions)
                for said in [Statement(a.type, a.line, a.support)]
            ),
        )

    @one_change
    def retract(self, *, paths: Collection[str] = (), keys: Collection[str] = ()) -> list[Member]:
        deletion = """WITH c, c.body AS body, head([(c)-[:_PART_OF]->(e) | e.key]) AS entity
                      DETACH DELETE c RETURN body, entity"""
        rows = self._db.each(f"MATCH (:_File {{key: row}})<-[:_MADE_BY]-(c) {deletion}", paths)
        rows += self._db.each(f"MATCH (c:_Claim {{name: row}}) {deletion}", map(fitted, keys))
        self._delete_entities({entity for _, entity in rows if entity})
        return [as_member(body) for body, _ in rows]

    @one_change
    def add_text_claims(self, members: Sequence[Member]) -> None:
        self._db.each(
            "CREATE (:_Clew:_Claim:_Unsettled {key: row[0], name: row[1], body: row[2]})",
            ((m.number, fitted(m.claim.ref), as_json(m)) for m in self._numbered(members)),
        )

    @one_change
    def add_edit(self, edit: Edit) -> None:
        self._db.rows(
            "WITH COUNT { (:_Edit) } AS key CREATE (:_Clew:_Edit {key: key, body: $body})",
            body=as_json(edit),
        )

    def unsettled(self) -> list[Member]:
        bodies = self._db.column("MATCH (c:_Unsettled) RETURN c.body ORDER BY c.key")
        return list(map(as_member, bodies))

    @one_change
    def dissolve(self, sought: Collection[str], offered: Collection[str]) -> list[Member]:
        holders = "MATCH (:_Name {key: row})<-[called:_CALLED]-(e)"
        rows = self._db.each(f"{holders} RETURN DISTINCT e.key", map(fitted, sought))
        rows += self._db.each(
            f"{holders} WHERE called.sought RETURN DISTINCT e.key",
            (fitted(key) for key in offered if key not in sought),
        )
        return self._delete_entities({uid for (uid,) in rows})

    @one_change
    def add_entities(self, identities: Sequence[Identity]) -> None:
        add_names(self._db, (key for each in identities for key in each.names), are_stale=False)
        self._db.each(
            f"""CREATE (c:_Clew:_Entity) SET c = row[0] WITH c, row {with_vector("_Entity")}
                CALL (c, row) {{
                    UNWIND row[1] AS name MATCH (n:_Name {{key: name[0]}})
                    CREATE (c)-[:_CALLED {{rank: name[1], sought: name[2]}}]->(n)
                }}
                CALL (c, row) {{
                    UNWIND row[2] AS number MATCH (claim:_Claim {{key: number}})
                    REMOVE claim:_Unsettled CREATE (claim)-[:_PART_OF]->(c)
                }}""",
            (
                (
                    _entity_properties(each),
                    [(fitted(k), int(rank), k in each.sought) for k, rank in each.names.items()],
                    [member.number for member in each.members],
                )
                for each in identities
            ),
        )

    def stale_communities(self) -> int | None:
        head = self._db.head()
        return None if head["graph"] == head.get("communities") else int(head["graph"])

    def all_communities(self) -> Iterator[Membership]:
        rows = self._db.rows(
            """MATCH (c:_Community) RETURN c.body,
                   COLLECT { MATCH (e)-[:_MEMBER_OF]->(c) RETURN e.key ORDER BY e.key }"""
        )
        return ((as_community([body, None]), members) for body, members in rows)

    @one_change
    def set_communities(self, found: Iterable[Membership], revision: int) -> None:
        db = self._db
        if db.head()["graph"] != revision:
            return
        # Most come out as they were, and an id stands for the members.
        fresh = {content_id(as_json(community)): (community, ids) for community, ids in found}
        held = dict(db.rows("MATCH (c:_Community) RETURN c.digest, c.key"))
        db.each(
            "MATCH (c:_Community {key: row}) DETACH DELETE c",
            (uid for digest, uid in held.items() if digest not in fresh),
        )
        db.each(
            f"""CREATE (c:_Clew:_Community) SET c = row[0] WITH c, row {with_vector("_Community")}
                UNWIND row[1] AS uid MATCH (e:_Entity {{key: uid}})
                CREATE (e)-[:_MEMBER_OF]->(c)""",
            (
                (_community_properties(community) | {"digest": digest}, ids)
                for digest, (community, ids) in fresh.items()
                if digest not in held
            ),
        )
        db.update(graph=revision + 1, communities=revision + 1)
        self._drop_unused_summaries()

    def purge(self) -> None:
        self._drop_unused_summaries()
        self.drop_unused()

    def publish(self, graph: Callable[[], PropertyGraph]) -> None:
        layout.create_indexes(self._db)  # which `reset_derived` cannot do inside a transaction
        publishing.publish(self._db, graph)

    def unsummarised(self) -> dict[str, Community]:
        rows = self._db.rows(
            """MATCH (c:_Community) WHERE NOT EXISTS { (:_Summary {key: c.vector_key}) }
               WITH c ORDER BY c.level DESC, c.key
               WITH c.vector_key AS key, collect(c.body)[0] AS body, max(c.size) AS size
               RETURN key, body ORDER BY size DESC, key"""
        )
        return {key: as_community([body, None]) for key, body in rows}

    @one_change
    def add_summaries(self, summaries: Mapping[str, Sequence[Line]]) -> None:
        self._db.each(
            "MERGE (s:_Summary {key: row[0]}) SET s:_Clew, s.body = row[1]",
            ((key, as_json(lines)) for key, lines in summaries.items()),
        )
        self._db.rows(
            "MATCH (p:_Project) WHERE p.communities = p.graph SET p.communities = p.graph + 1"
        )
        self._db.touch_graph()

    def check(self) -> list[str]:
        db = self._db
        faults = [f"the {each} is missing or has failed" for each in layout.faulty_indexes(db)]
        faults += [
            fault for fault, query in _FAULTS.items() if db.rows(f"{query} RETURN 1 LIMIT 1")
        ]
        if self.extent().chunks != self.counts().chunks:
            faults.append("the keyword index does not match the passages")
        return faults

    def reset_derived(self) -> None:
        db = self._db
        with self.transaction():
            db.rows("MATCH (d:_Document) WHERE NOT (d)-[:_IN]->() DETACH DELETE d")
            db.rows("MATCH (c:_Chunk) WHERE NOT (c)-[:_OF]->() DETACH DELETE c")
            db.rows("MATCH (n:_Name|_Term|_Entity|_Community) DETACH DELETE n")
            db.rows("MATCH (c:_Claim) WHERE NOT (c)-[:_MADE_BY]->() DETACH DELETE c")
            db.rows("MATCH (c:_Claim) SET c:_Unsettled")
            db.update(languages=None, terms=None)
            publishing.distrust(db)
            after = ""
            while rows := db.rows(
                f"""MATCH (d:_Document) WHERE d.key > $after
                    WITH d ORDER BY d.key LIMIT {_DOCUMENTS_PER_READ}
                    RETURN d.body, d.line, null, [(d)<-[:_OF]-(c) | c.body]""",
                after=after,
            ):
                page = [as_document(*row) for row in rows]
                documents.index(db, page, are_stale=True)
                after = page[-1].id

    @one_change
    def _drop_unused_summaries(self) -> None:
        self._db.rows(
            "MATCH (s:_Summary) WHERE NOT EXISTS { (:_Community {vector_key: s.key}) } DELETE s"
        )

    def _numbered(self, members: Sequence[Member]) -> list[Member]:
        if not members:
            return []
        first = self._db.head().get("claims", 0) + 1
        self._db.update(claims=first + len(members) - 1)
        return [replace(member, number=number) for number, member in enumerate(members, first)]

    def _delete_entities(self, ids: Collection[str]) -> list[Member]:
        """Return their claims, which are then unsettled."""
        self._delete_communities_of(ids)
        rows = self._db.each(
            """MATCH (e:_Entity {key: row})
               CALL (e) {
                   MATCH (e)<-[:_PART_OF]-(c) SET c:_Unsettled RETURN collect(c.body) AS bodies
               }
               WITH e, bodies, [(e)-[:_CALLED]->(n) | n.key] AS names
               DETACH DELETE e RETURN bodies, names""",
            ids,
        )
        self._delete_unused_names({key for _, names in rows for key in names})
        return [as_member(body) for bodies, _ in rows for body in bodies]

    def _delete_unused_names(self, keys: Iterable[str]) -> None:
        self._db.each("MATCH (n:_Name {key: row}) WHERE NOT (n:_Stale OR (n)--()) DELETE n", keys)


def _entity_properties(identity: Identity) -> dict[str, Any]:
    entity = identity.entity
    return {
        "key": entity.id,
        "body": as_json(entity),
        "type": None if entity.archived else entity.type,  # keeps it out of counts and lists
        "sort": sort_key(entity.name),
        "chunk": entity.chunk,
        "terms": " ".join(index_terms(identity.text)),
        "vector_key": content_id(entity_text(entity.name, entity.description)),
    }


def _community_properties(community: Community) -> dict[str, Any]:
    text = " ".join([community.title, *community.leaders, community.summary])
    return {
        "key": community.id,
        "body": as_json(community),
        "level": community.level,
        "size": community.size,
        "terms": " ".join(index_terms(text)),
        "vector_key": content_id(entity_text(community.title, community.summary)),
    }
