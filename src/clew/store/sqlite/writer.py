"""The write protocol, in SQL."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from clew.errors import ModelError
from clew.store.embedding_text import chunk_text, entity_text
from clew.store.rows import (
    Assertions,
    Changes,
    Chunk,
    Document,
    Embedded,
    Entity,
    ModelRecord,
    Role,
    SourceFile,
    content_id,
)
from clew.store.sqlite.reader import EACH, SqliteReader, as_json, decode_mentions
from clew.store.sqlite.vector_cache import TABLES
from clew.text.words import index_terms


class SqliteStore(SqliteReader):
    """See `Store` for what each method does."""

    def set_roots(self, roots: Mapping[str, bool | None]) -> None:
        with self._db.writing():
            self._db.rows(f"DELETE FROM roots WHERE path IN {EACH}", as_json(list(roots)))
            kept = [(path, flag) for path, flag in roots.items() if flag is not None]
            self._db.run_each("INSERT INTO roots VALUES (?, ?)", kept)

    def files(self) -> dict[str, tuple[SourceFile, int]]:
        rows = self._db.rows(
            "SELECT path, stamp, digest, (SELECT count(*) FROM documents WHERE file = f.id)"
            " FROM files f"
        )
        return {path: (SourceFile(path, stamp, digest), n) for path, stamp, digest, n in rows}

    def document_digests(self, path: str) -> dict[str, str]:
        sql = "SELECT uid, d.digest FROM documents d JOIN files f ON f.id = file WHERE path = ?"
        return dict(self._db.rows(sql, path))

    def apply(self, changes: Changes) -> None:
        db = self._db
        with db.writing():
            gone = as_json(changes.removed_files)
            of_gone_files = db.column(
                f"SELECT uid FROM documents JOIN files f ON f.id = file WHERE path IN {EACH}", gone
            )
            replaced = [document.id for document in changes.documents]
            self._delete_documents(changes.removed_documents + of_gone_files + replaced)
            db.rows(f"DELETE FROM files WHERE path IN {EACH}", gone)
            self._insert_documents(changes.documents)
            db.run_each(
                "UPDATE documents SET line = ?2 WHERE uid = ?1", list(changes.moved_records.items())
            )
            db.run_each(
                "INSERT INTO files (path, stamp, digest) VALUES (?1, ?2, ?3)"
                " ON CONFLICT DO UPDATE SET stamp = ?2, digest = ?3",
                [(file.path, file.stamp, file.digest) for file in changes.files],
            )

    def stale_names(self) -> int:
        return int(self._db.value("SELECT count(*) FROM stale_names"))

    def refresh_entities(self, derive: Callable[[Assertions], list[Entity]], limit: int) -> int:
        with self._db.writing():
            keys = self._db.column("SELECT key FROM stale_names LIMIT ?", limit)
            self._delete_entities("key", keys)
            self._insert_entities([e for said in self._assertions(keys) for e in derive(said)])
            self._db.rows(f"DELETE FROM stale_names WHERE key IN {EACH}", as_json(keys))
        return len(keys)

    def set_model(self, model: ModelRecord, *, keep_vectors: bool) -> None:
        with self._db.writing():
            self._db.rows("REPLACE INTO settings VALUES ('model', ?)", as_json(model))
            if not keep_vectors:
                self._db.rows("DELETE FROM vectors")

    def unembedded(self, kind: Embedded) -> list[str]:
        return self._db.column(
            f"SELECT DISTINCT vector_key FROM {TABLES[kind]}"
            " WHERE vector_key NOT IN (SELECT key FROM vectors)"
        )

    def texts_to_embed(self, kind: Embedded, keys: Sequence[str]) -> dict[str, str]:
        columns, join = (
            ("context, text", chunk_text) if kind == "chunk" else ("name, description", entity_text)
        )
        sql = f"SELECT vector_key, {columns} FROM {TABLES[kind]} WHERE vector_key IN {EACH}"
        return {key: join(*parts) for key, *parts in self._db.rows(sql, as_json(keys))}

    def add_vectors(self, model: ModelRecord, vectors: Mapping[str, NDArray[np.float32]]) -> None:
        with self._db.writing():
            if self.model() != model:
                raise ModelError("Another process changed the project's model. Index again.")
            rows = [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]
            self._db.run_each("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def drop_unused_vectors(self) -> None:
        with self._db.writing():
            self._db.rows(
                """DELETE FROM vectors WHERE key NOT IN (SELECT vector_key FROM chunks)
                   AND key NOT IN (SELECT vector_key FROM entities)"""
            )
        self._vectors.clear()

    def _delete_documents(self, uids: list[str]) -> None:
        db = self._db
        ids = as_json(db.column(f"SELECT id FROM documents WHERE uid IN {EACH}", as_json(uids)))
        chunks = db.rows(
            f"SELECT id, uid, terms, mentions FROM chunks WHERE document IN {EACH}", ids
        )
        mentions = [(m.key, row[0]) for row in chunks for m in decode_mentions(row[3])]
        named = db.column(f"SELECT key FROM namings WHERE document IN {EACH}", ids)
        self._mark_stale({key for key, _ in mentions}.union(named))
        # Their descriptions quote the deleted text, so they cannot wait for the next refresh.
        self._delete_entities("chunk", [row[1] for row in chunks])
        db.run_each("DELETE FROM mentions WHERE key = ? AND chunk = ?", mentions)
        db.run_each(
            "INSERT INTO chunk_terms (chunk_terms, rowid, terms) VALUES ('delete', ?, ?)",
            sorted((row[0], row[2]) for row in chunks),
        )
        db.rows(f"DELETE FROM documents WHERE id IN {EACH}", ids)

    def _insert_documents(self, documents: list[Document]) -> None:
        db = self._db
        chunks: dict[int, Chunk] = {}
        # Until its last document is written a file has no stamp, so a killed run is redone.
        db.run_each(
            "INSERT INTO files (path) VALUES (?) ON CONFLICT DO UPDATE SET stamp = '', digest = ''",
            [(path,) for path in dict.fromkeys(document.path for document in documents)],
        )
        for d in documents:
            row = db.value(
                """INSERT INTO documents (uid, file, record, line, title, date, metadata, digest)
                   VALUES (?, (SELECT id FROM files WHERE path = ?), ?, ?, ?, ?, ?, ?)
                   RETURNING id""",
                *(d.id, d.path, d.record, d.line, d.title, d.date, as_json(d.metadata), d.digest),
            )
            ids = [self._insert_chunk(chunk, row) for chunk in d.chunks]
            chunks.update(zip(ids, d.chunks, strict=True))
            db.run_each(
                "INSERT INTO namings VALUES (?, ?, ?, ?, ?)",
                [(n.key, row, n.of, n.kind, n.surface) for n in d.namings],
            )
            db.run_each(
                """INSERT INTO facts (subject, type, object, chunk, sentence, valid_from)
                   VALUES (?, ?, ?, ?, ?, ?)""",
                [(f.subject, f.type, f.object, ids[at], f.sentence, d.date) for at, f in d.facts],
            )
        mentions = [(m.key, row, m.role, m.fit) for row, c in chunks.items() for m in c.mentions]
        db.run_each(
            "INSERT INTO mentions VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT DO UPDATE SET role = max(role, ?3), fit = max(fit, ?4)",
            sorted(mentions),
        )
        db.run_each(
            "INSERT INTO chunk_terms (rowid, terms) VALUES (?, ?)",
            [(row, chunk.terms) for row, chunk in chunks.items()],
        )
        self._mark_stale({m[0] for m in mentions} | {n.key for d in documents for n in d.namings})

    def _insert_chunk(self, c: Chunk, document: int) -> int:
        row: int = self._db.value(
            "INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(c.id, document, c.position, c.line, c.language, len(c.terms.split())),
            *(content_id(chunk_text(c.context, c.text)), as_json(c.headings), c.context, c.text),
            *(c.terms, as_json(c.sentences), as_json(c.mentions)),
        )
        return row

    def _mark_stale(self, keys: set[str]) -> None:
        self._db.rows(f"INSERT OR IGNORE INTO stale_names {EACH[1:-1]}", as_json(sorted(keys)))

    def _assertions(self, keys: list[str]) -> list[Assertions]:
        db, wanted = self._db, as_json(keys)
        titled = db.rows(
            f"""SELECT key, id FROM namings JOIN chunks USING (document)
                WHERE key IN {EACH} AND kind = 'title' AND position = 0 ORDER BY uid""",
            wanted,
        )
        aliases = set(
            db.column(f"SELECT key FROM namings WHERE key IN {EACH} AND key != of", wanted)
        )
        used = db.rows(
            f"""SELECT key, max(role = ?3), sum(role = ?2), count(*), (
                    SELECT id FROM mentions best JOIN chunks ON id = chunk
                    WHERE best.key = m.key ORDER BY fit DESC, uid LIMIT 1
                ) FROM mentions m WHERE key IN {EACH} GROUP BY key""",
            *(wanted, Role.NAME, Role.LINK),
        )
        passages = self._read_passages([row[-1] for row in titled + used])
        openings: dict[str, list[int]] = {}
        for key, row in titled:
            openings.setdefault(key, []).append(row)
        uses = {key: rest for key, *rest in used}
        said = []
        for key in keys:
            is_linked, certain, chunks, best = uses.get(key, (False, 0, 0, None))
            titles = [passages[row] for row in openings.get(key, [])]
            usage = (key in aliases, bool(is_linked), certain, chunks)
            said.append(Assertions(key, titles, *usage, passages.get(best)))
        return said

    def _delete_entities(self, column: str, values: list[str]) -> None:
        rows = self._db.rows(
            f"DELETE FROM entities WHERE {column} IN {EACH} RETURNING id, terms", as_json(values)
        )
        self._db.run_each(
            "INSERT INTO entity_terms (entity_terms, rowid, terms) VALUES ('delete', ?, ?)",
            sorted(rows),
        )

    def _insert_entities(self, entities: list[Entity]) -> None:
        indexed = []
        for e in entities:
            text = entity_text(e.name, e.description)
            terms = " ".join(index_terms(text))
            row = self._db.value(
                "INSERT INTO entities VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(e.id, e.key, e.name, e.description, e.chunk, e.sentence, e.home),
                *(terms, content_id(text)),
            )
            indexed.append((row, terms))
        self._db.run_each("INSERT INTO entity_terms (rowid, terms) VALUES (?, ?)", indexed)
