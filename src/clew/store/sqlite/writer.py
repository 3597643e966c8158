"""The text's half of the write protocol, in SQL."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import itemgetter

from clew.arrays import Vector
from clew.errors import ModelError
from clew.store.embedding_text import chunk_text, entity_text
from clew.store.rows import (
    Changes,
    Chunk,
    Document,
    Embedded,
    ModelRecord,
    Naming,
    Role,
    Setting,
    Usage,
    content_id,
)
from clew.store.sqlite.database import EACH, as_json
from clew.store.sqlite.graph_reader import SqliteReader
from clew.store.sqlite.reader import decode_mentions
from clew.store.sqlite.vector_cache import TABLES

_IS_OWN = "document NOT IN imported_documents"
_MILLISECONDS_FOR_READERS = 10_000
_GROWTH_BETWEEN_MERGES = 1.1

_log = logging.getLogger(__name__)


class TextWriter(SqliteReader):
    """See `Store` for what each method does."""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._db.writing():
            yield
            self._touch_graph()

    def needs_upgrade(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM settings WHERE name = 'needs_upgrade'"))

    def mark_upgraded(self) -> None:
        with self._db.writing():
            self._db.rows("DELETE FROM settings WHERE name = 'needs_upgrade'")

    def set_roots(self, roots: Mapping[str, bool | None]) -> None:
        with self._db.writing():
            self._db.rows(f"DELETE FROM roots WHERE path IN {EACH}", as_json(list(roots)))
            kept = [(path, flag) for path, flag in roots.items() if flag is not None]
            self._db.run_each("INSERT INTO roots VALUES (?, ?)", kept)

    def set_setting(self, name: Setting, value: str) -> None:
        with self._db.writing():
            self._db.rows("REPLACE INTO settings VALUES (?, ?)", name, value)

    def document_digests(self, path: str) -> dict[str, str]:
        sql = "SELECT uid, d.digest FROM documents d JOIN files f ON f.id = file WHERE path = ?"
        return dict(self._db.rows(sql, path))

    def apply(self, changes: Changes) -> None:
        db = self._db
        with db.writing():
            if changes != Changes(files=changes.files):
                self._touch_graph()
            gone = as_json(changes.removed_files)
            of_gone_files = db.column(
                f"SELECT uid FROM documents JOIN files f ON f.id = file WHERE path IN {EACH}", gone
            )
            replaced = [document.id for document in changes.documents]
            self._delete_documents(changes.removed_documents + of_gone_files + replaced)
            db.rows(f"DELETE FROM files WHERE path IN {EACH}", gone)
            self._mark_stale(self._insert_documents(changes.documents))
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

    def take_stale_names(self, limit: int) -> list[Usage]:
        with self._db.writing():
            keys = self._db.column("SELECT key FROM stale_names ORDER BY key LIMIT ?", limit)
            self._db.rows("DELETE FROM stale_names WHERE key <= ?", keys[-1] if keys else None)
            return self._usage(keys)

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

    def add_vectors(self, model: ModelRecord, vectors: Mapping[str, Vector]) -> None:
        with self._db.writing():
            if self.model() != model:
                raise ModelError("Another process changed the project's model. Index again.")
            rows = [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]
            self._db.run_each("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def drop_unused(self) -> None:
        if self._db.setting("swept") == self._db.setting("graph"):
            return
        self._vectors.clear()
        # A snapshot from the middle of a deletion may still hold names from the deleted text.
        lineage, swept = self._lineage(), self._db.setting("swept_lineage")
        is_harmless = lineage == swept or not self._db.setting("erased")
        self._engine.clear(but_lineage=lineage if is_harmless else None)
        used = " UNION ALL ".join(f"SELECT vector_key FROM {table}" for table in TABLES.values())
        with self._db.writing():
            self._db.rows(f"DELETE FROM vectors WHERE key NOT IN ({used})")
            self._db.rows("REPLACE INTO settings VALUES ('swept', ?)", self._db.setting("graph"))
            self._db.rows("REPLACE INTO settings VALUES ('swept_lineage', ?)", lineage)
            self._merge_segments("chunks", "chunk_terms")
            self._merge_segments("entities", "entity_terms")
        self._db.empty_log()

    def purge(self) -> None:
        with self._db.writing():
            self._db.rows(
                "DELETE FROM summaries WHERE key NOT IN (SELECT vector_key FROM communities)"
            )
        self._engine.clear()
        self.drop_unused()
        if not self._db.empty_log(_MILLISECONDS_FOR_READERS):
            _log.warning(
                "Another process is using the project, so the deleted text stays in its log file "
                "until that process has ended, or the next deletion."
            )

    def _end_lineage(self) -> None:
        """Keep Cypher from building on a snapshot that holds text which is being deleted."""
        self._db.rows("REPLACE INTO settings VALUES ('erased', lower(hex(randomblob(8))))")

    def _delete_documents(self, uids: list[str]) -> None:
        db = self._db
        ids = as_json(db.column(f"SELECT id FROM documents WHERE uid IN {EACH}", as_json(uids)))
        if ids != "[]":
            self._end_lineage()
        chunks = db.rows(
            f"SELECT id, uid, terms, mentions FROM chunks WHERE document IN {EACH}", ids
        )
        mentions = [(m.key, row[0]) for row in chunks for m in decode_mentions(row[3])]
        named = db.rows(f"SELECT key, of FROM namings WHERE document IN {EACH}", ids)
        self._mark_stale({key for key, _ in mentions}.union(*named))
        # Descriptions and summaries quote the deleted text, so they cannot wait for a refresh.
        described = db.column(
            f"""UPDATE entities SET chunk = NULL, description = iif(path IS NULL, '', description)
                WHERE chunk IN {EACH} RETURNING id""",
            as_json([row[1] for row in chunks]),
        )
        self._delete_communities_of(described)
        db.run_each("DELETE FROM mentions WHERE key = ? AND chunk = ?", mentions)
        db.run_each(
            "INSERT INTO chunk_terms (chunk_terms, rowid, terms) VALUES ('delete', ?, ?)",
            sorted((row[0], row[2]) for row in chunks),
        )
        db.rows(f"DELETE FROM documents WHERE id IN {EACH}", ids)

    def _insert_documents(self, documents: list[Document]) -> set[str]:
        """Return the name keys that the documents touch."""
        db = self._db
        # Until its last document is written a file has no stamp, so a killed run is redone.
        db.run_each(
            "INSERT INTO files (path) VALUES (?) ON CONFLICT DO UPDATE SET stamp = '', digest = ''",
            [(path,) for path in dict.fromkeys(document.path for document in documents)],
        )
        rows = dict(enumerate(documents, self._next_row("documents")))
        db.run_each(
            """INSERT INTO documents VALUES (
                   ?, ?, (SELECT id FROM files WHERE path = ?), ?, ?, ?, ?, ?, ?,
                   coalesce(?, strftime('%FT%TZ')), ?
               )""",
            (
                (
                    row, d.id, d.path, d.record, d.line, d.title, d.date, as_json(d.metadata),
                    d.digest, d.recorded_at, d.day,
                )
                for row, d in rows.items()
            ),
        )  # fmt: skip
        db.run_each(
            "INSERT INTO texts VALUES (?, ?)",
            [(row, d.text) for row, d in rows.items() if d.text is not None],
        )
        db.run_each(
            "INSERT INTO memories VALUES (?, ?)",
            [(row, as_json(d.memory)) for row, d in rows.items() if d.memory],
        )
        db.run_each(
            "INSERT INTO tags VALUES (?, ?)",
            [(tag, row) for row, d in rows.items() for tag in d.tags],
        )
        db.run_each(
            "INSERT INTO namings VALUES (?, ?, ?, ?, ?)",
            [(n.key, row, n.of, n.kind, n.surface) for row, d in rows.items() for n in d.namings],
        )
        named = ((n.key, n.of) for d in documents for n in d.namings)
        return self._insert_chunks(rows).union(*named)

    def _insert_chunks(self, documents: dict[int, Document]) -> set[str]:
        """Return the name keys that the chunks mention."""
        db, first = self._db, self._next_row("chunks")
        chunks: list[tuple[int, int, Chunk]] = []
        facts = []
        for document, d in documents.items():
            start = first + len(chunks)
            chunks += [(row, document, c) for row, c in enumerate(d.chunks, start)]
            facts += [
                (f.subject, f.type, f.object, start + at, f.sentence, d.date) for at, f in d.facts
            ]
        db.run_each(
            f"INSERT INTO chunks VALUES (?{', ?' * 14})",
            (
                (
                    row, c.id, document, c.position, c.line, c.language, len(c.terms.split()),
                    content_id(chunk_text(c.context, c.text)), as_json(c.headings), c.context,
                    c.text, c.terms, as_json(c.sentences), as_json(c.mentions), c.page,
                )
                for row, document, c in chunks
            ),
        )  # fmt: skip
        self._index_from("chunks", "chunk_terms", first)
        db.run_each(
            """INSERT INTO facts (subject, type, object, chunk, sentence, valid_from)
               VALUES (?, ?, ?, ?, ?, ?)""",
            facts,
        )
        mentions = [(m.key, row, m.role, m.fit) for row, _, c in chunks for m in c.mentions]
        db.run_each(
            "INSERT INTO mentions VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT DO UPDATE SET role = max(role, ?3), fit = max(fit, ?4)",
            sorted(mentions, key=itemgetter(0)),
        )
        return set(map(itemgetter(0), mentions))

    def _next_row(self, table: str) -> int:
        return int(self._db.value(f"SELECT coalesce(max(id), 0) + 1 FROM {table}"))

    def _index_from(self, table: str, index: str, first: int) -> None:
        sql = f"INSERT INTO {index} (rowid, terms) SELECT id, terms FROM {table} WHERE id >= ?"
        self._db.rows(sql, first)

    def _merge_segments(self, table: str, index: str) -> None:
        """Make one segment of a keyword index that has grown. A search is then twice as fast."""
        rows, merged = self._next_row(table), self._db.setting(f"merged_{index}") or 0
        if not merged / _GROWTH_BETWEEN_MERGES <= rows <= merged * _GROWTH_BETWEEN_MERGES:
            self._db.rows(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
            self._db.rows("REPLACE INTO settings VALUES (?, ?)", f"merged_{index}", rows)

    def _mark_stale(self, keys: set[str]) -> None:
        self._db.rows(f"INSERT OR IGNORE INTO stale_names {EACH[1:-1]}", as_json(sorted(keys)))

    def _usage(self, keys: list[str]) -> list[Usage]:
        """Most names occur once and are no title. Nothing more is read of those."""
        db, wanted = self._db, as_json(keys)
        titled = db.rows(
            f"""SELECT n.key, c.id FROM json_each(?) CROSS JOIN namings n ON n.key = value
                CROSS JOIN chunks c USING (document)
                WHERE kind = 'title' AND position = 0 AND {_IS_OWN} ORDER BY uid""",
            wanted,
        )
        used = db.rows(
            f"""SELECT key, linked, certain, total, (
                    SELECT id FROM mentions best JOIN chunks ON id = chunk
                    WHERE best.key = m.key AND fit = best_fit AND {_IS_OWN} ORDER BY uid LIMIT 1
                ) FROM (
                    SELECT key, max(role = ?3) linked, sum(role = ?2 AND fit >= 0) certain,
                        count(*) total, max(fit) best_fit FROM mentions WHERE key IN {EACH}
                    AND chunk NOT IN (SELECT id FROM chunks WHERE document IN imported_documents)
                    GROUP BY key HAVING linked OR (total > 1 AND certain)
                ) m""",
            as_json(sorted(set(keys).difference(key for key, _ in titled))),
            *(Role.NAME, Role.LINK),
        )
        namings = db.rows(
            f"""SELECT path, key, surface, of, kind
                FROM namings JOIN documents d ON d.id = document JOIN files f ON f.id = file
                WHERE (key IN {EACH} OR of IN {EACH}) AND key != of AND {_IS_OWN}""",
            as_json([row[0] for row in titled + used]),
        )
        passages = self._read_passages([row[-1] for row in titled + used])
        aliases = defaultdict(list)
        for path, *naming in namings:
            aliases[naming[2]].append((path, Naming(*naming)))
        alias_keys = {naming[1] for naming in namings}
        said = {}
        for key, is_linked, certain, chunks, best in used:
            usage = (key in alias_keys, bool(is_linked), certain, chunks)
            said[key] = Usage(key, [], aliases[key], *usage, passages[best])
        for key, row in titled:
            said.setdefault(key, Usage(key, [], aliases[key])).titled.append(passages[row])
        return [said.get(key) or Usage(key) for key in keys]

    def _touch_graph(self) -> None:
        self._db.rows("UPDATE settings SET value = value + 1 WHERE name = 'graph'")

    def _delete_communities_of(self, entities: list[int]) -> None:
        sql = f"DELETE FROM memberships WHERE entity IN {EACH} RETURNING community"
        communities = self._db.column(sql, as_json(entities))
        self._delete_indexed("communities", "community_terms", communities)

    def _delete_indexed(self, table: str, index: str, numbers: list[int]) -> None:
        sql = f"DELETE FROM {table} WHERE id IN {EACH} RETURNING id, terms"
        self._db.run_each(
            f"INSERT INTO {index} ({index}, rowid, terms) VALUES ('delete', ?, ?)",
            sorted(self._db.rows(sql, as_json(numbers))),
        )
