"""The text's half of the read protocol, in SQL."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from clew.store.rows import (
    Chunk,
    Counts,
    Document,
    Extent,
    Fact,
    Imported,
    Mention,
    ModelRecord,
    NameUse,
    Naming,
    Passage,
    Role,
    SourceFile,
)
from clew.store.sqlite.database import FORMAT, Database
from clew.store.sqlite.vector_cache import TABLES, VectorCache
from clew.text.dates import day_or_none
from clew.text.sentences import Span

# Binds a whole list to one parameter.
EACH = "(SELECT value FROM json_each(?1))"
_CHUNK = "c.uid, position, c.line, headings, context, text, language, terms, sentences, mentions"
_LABEL = """coalesce(iif(d.id IN imported_documents, metadata ->> 'label', NULL), 'Document')"""
_PASSAGES_PER_READ = 2000
_MOST_REMEMBERED_PASSAGES = 20_000

decode_mentions = msgspec.json.Decoder(list[Mention]).decode
_decode_strings = msgspec.json.Decoder(list[str]).decode
_decode_spans = msgspec.json.Decoder(list[Span]).decode


def as_json(value: object) -> str:
    """Encode a list parameter or a JSON column."""
    return msgspec.json.encode(value).decode()


class TextReader:
    """See `StoreReader` for what each method returns."""

    format = FORMAT

    def __init__(self, file: Path) -> None:
        self.location = str(file)
        self._db = Database(file)
        self.was_upgraded = self._db.was_upgraded
        self._vectors = VectorCache(self._db)
        self._remembered: tuple[int, dict[int, Passage]] = (-1, {})

    def snapshot(self) -> AbstractContextManager[int]:
        return self._db.reading()

    def close(self) -> None:
        self._db.close()

    def counts(self) -> Counts:
        tables = ("files", "documents", "chunks", "entities", "communities", "mentions")
        with self._db.reading():
            totals = {table: self._db.value(f"SELECT count(*) FROM {table}") for table in tables}
            links = self._db.value("SELECT (SELECT count(*) FROM facts) + count(*) FROM assertions")
            embedded = sum(
                self._db.value(f"SELECT count(*) FROM {t} JOIN vectors v ON v.key = vector_key")
                for t in TABLES.values()
            )
        pending = sum(totals[table] for table in TABLES.values()) - embedded
        return Counts(links=links, vectors=embedded, vectors_pending=pending, **totals)

    def extent(self) -> Extent:
        rows = self._db.rows("SELECT language, count(*), sum(length) FROM chunks GROUP BY language")
        languages = {language: chunks for language, chunks, _ in rows}
        return Extent(sum(languages.values()), sum(row[2] for row in rows), languages)

    def roots(self) -> dict[str, bool]:
        return {
            path: bool(flag) for path, flag in self._db.rows("SELECT path, included FROM roots")
        }

    def model(self) -> ModelRecord | None:
        stored = self._db.setting("model")
        return msgspec.json.decode(stored, type=ModelRecord) if stored else None

    def term_counts(self, terms: Collection[str]) -> dict[str, int]:
        sql = "SELECT term, doc FROM json_each(?) CROSS JOIN chunk_vocabulary ON term = value"
        return dict(self._db.rows(sql, as_json(list(terms))))

    def matching(self, groups: Sequence[Collection[str]], limit: int) -> list[Passage]:
        return self._load(self._best_matches("chunk_terms", "chunks", groups, limit))

    def nearest(self, vector: NDArray[np.float32], limit: int) -> list[Passage]:
        return self._load(list(self._vectors.nearest("chunk", vector, limit)))

    def passages(self, ids: Sequence[str]) -> list[Passage]:
        sql = "SELECT chunks.id FROM json_each(?) CROSS JOIN chunks ON uid = value"
        return self._load(self._db.column(sql, as_json(ids)))

    def name_uses(self, keys: Collection[str]) -> dict[str, NameUse]:
        rows = self._db.rows(
            f"""SELECT key, sum(about), sum(mentions) FROM (
                    SELECT key, count(*) AS about, 0 AS mentions FROM namings
                    WHERE key IN {EACH} AND kind != 'abbreviation' GROUP BY key
                    UNION ALL
                    SELECT key, sum(role >= ?2), count(*) FROM mentions
                    WHERE key IN {EACH} GROUP BY key
                ) GROUP BY key""",
            as_json(list(keys)),
            Role.HEADING,
        )
        return {key: NameUse(about, mentions) for key, about, mentions in rows}

    def about(self, keys: Collection[str], limit: int) -> list[Passage]:
        ids = self._db.column(
            f"""SELECT id FROM (
                    SELECT id, key, row_number() OVER (PARTITION BY key ORDER BY place, uid) AS rank
                    FROM (
                        SELECT id, uid, key, position AS place
                        FROM namings JOIN chunks USING (document)
                        WHERE key IN {EACH} AND kind != 'abbreviation' AND position < ?2
                        UNION
                        SELECT id, uid, key, 1 FROM mentions JOIN chunks ON id = chunk
                        WHERE key IN {EACH} AND role >= ?3
                    )
                ) WHERE rank <= ?2 ORDER BY rank, key""",
            as_json(list(keys)),
            limit,
            Role.HEADING,
        )
        return self._load(list(dict.fromkeys(ids)))

    def mentioning(self, keys: Collection[str], limit: int) -> list[Passage]:
        ids = self._db.column(
            f"""SELECT id FROM (
                    SELECT id, key,
                        row_number() OVER (PARTITION BY key ORDER BY fit DESC, uid) AS rank
                    FROM mentions JOIN chunks ON id = chunk WHERE key IN {EACH}
                ) WHERE rank <= ?2 ORDER BY rank, key""",
            as_json(list(keys)),
            limit,
        )
        return self._load(list(dict.fromkeys(ids)))

    def linking(self, keys: Collection[str], limit: int) -> list[Passage]:
        ids = self._db.column(
            f"""SELECT id FROM facts JOIN chunks ON id = chunk
                WHERE subject IN {EACH} OR object IN {EACH}
                GROUP BY id ORDER BY min(subject NOT IN {EACH}), position, uid LIMIT ?2""",
            as_json(list(keys)),
            limit,
        )
        return self._load(ids)

    def has_own_text(self) -> bool:
        sql = "SELECT 1 FROM files LEFT JOIN imports ON file = id WHERE format IS NULL LIMIT 1"
        return bool(self._db.value(sql))

    def openings(self, documents: Collection[str]) -> list[Passage]:
        sql = f"""SELECT c.id FROM documents d CROSS JOIN chunks c ON document = d.id
                  WHERE d.uid IN {EACH} AND position = 0 ORDER BY d.uid"""
        return self._load(self._db.column(sql, as_json(list(documents))))

    def ending(self) -> list[Passage]:
        sql = """SELECT c.id FROM documents d CROSS JOIN chunks c ON document = d.id
                 WHERE d.id IN imported_documents AND metadata ->> 'valid_to' IS NOT NULL"""
        return self._load(self._db.column(sql))

    def all_passages(self) -> Iterator[Passage]:
        ids = self._db.column("SELECT id FROM chunks ORDER BY uid")
        for start in range(0, len(ids), _PASSAGES_PER_READ):
            batch = ids[start : start + _PASSAGES_PER_READ]
            yield from map(self._read_passages(batch).__getitem__, batch)

    def document_labels(self) -> dict[str, int]:
        return dict(self._db.rows(f"SELECT {_LABEL}, count(*) FROM documents d GROUP BY 1"))

    def titles(self, labels: Collection[str], limit: int, offset: int) -> list[Passage]:
        sql = f"""SELECT c.id FROM documents d JOIN chunks c ON document = d.id AND position = 0
                  WHERE {_LABEL} IN {EACH}
                  ORDER BY title COLLATE NOCASE, d.uid LIMIT ?2 OFFSET ?3"""
        return self._load(self._db.column(sql, as_json(list(labels)), limit, offset))

    def files(self) -> dict[str, tuple[SourceFile, int]]:
        rows = self._db.rows(
            "SELECT path, stamp, digest, (SELECT count(*) FROM documents WHERE file = f.id)"
            " FROM files f ORDER BY path"
        )
        return {path: (SourceFile(path, stamp, digest), n) for path, stamp, digest, n in rows}

    def documents(self, path: str) -> list[Document]:
        rows = self._db.rows(
            """SELECT d.id, uid, record, line, title, date, metadata, d.digest, recorded_at
               FROM documents d JOIN files f ON f.id = file WHERE path = ? ORDER BY line, uid""",
            path,
        )
        return [
            Document(
                uid, path, record, line, title, date, msgspec.json.decode(metadata), digest,
                *self._parts(row), recorded_at,
            )
            for row, uid, record, line, title, date, metadata, digest, recorded_at in rows
        ]  # fmt: skip

    def vectors(self) -> dict[str, bytes]:
        return dict(self._db.rows("SELECT key, vector FROM vectors ORDER BY key"))

    def _parts(self, document: int) -> tuple[list[Naming], list[Chunk], list[tuple[int, Fact]]]:
        namings, chunks, facts = (
            self._db.rows(sql, document)
            for sql in (
                "SELECT key, surface, of, kind FROM namings WHERE document = ? ORDER BY key",
                f"SELECT {_CHUNK} FROM chunks c WHERE document = ? ORDER BY position",
                """SELECT position, subject, type, object, sentence FROM chunks
                   JOIN facts ON chunk = id WHERE document = ? ORDER BY 1, 5, 4""",
            )
        )
        return (
            [Naming(*row) for row in namings],
            [_as_chunk(*row) for row in chunks],
            [(position, Fact(*row)) for position, *row in facts],
        )

    def _best_matches(
        self, index: str, table: str, groups: Sequence[Collection[str]], limit: int
    ) -> list[int]:
        if not groups or not all(groups):
            return []
        expression = " AND ".join(
            "({})".format(" OR ".join('"{}"'.format(p.replace('"', '""')) for p in group))
            for group in groups
        )
        # Only the rows that reach the cut-off are joined to get the uid that breaks their ties.
        return self._db.column(
            f"""WITH scored AS MATERIALIZED (
                    SELECT rowid AS id, bm25({index}) AS cost FROM {index} WHERE {index} MATCH ?1
                )
                SELECT id FROM scored CROSS JOIN {table} USING (id)
                WHERE cost <= (SELECT max(cost) FROM (SELECT cost FROM scored ORDER BY 1 LIMIT ?2))
                ORDER BY cost, uid LIMIT ?2""",
            expression,
            limit,
        )

    def _load(self, ids: list[int]) -> list[Passage]:
        with self._db.reading() as revision:
            remembered_at, known = self._remembered
            if remembered_at != revision or len(known) > _MOST_REMEMBERED_PASSAGES:
                known = {}
                self._remembered = (revision, known)
            if missing := [row for row in ids if row not in known]:
                known.update(self._read_passages(missing))
        return [known[row] for row in ids]

    def _read_passages(self, ids: list[int]) -> dict[int, Passage]:
        rows = self._db.rows(
            f"""SELECT c.id, {_CHUNK}, d.uid, title,
                    (SELECT json_group_array(key ORDER BY kind DESC, key) FROM namings
                     WHERE document = d.id AND kind != 'abbreviation'),
                    path, stamp, f.digest, record, d.line, vector, d.recorded_at, date,
                    iif(format IS NULL, NULL, json_array(
                        metadata ->> 'valid_to', metadata ->> 'pmid', metadata ->> 'source_path'
                    ))
                FROM chunks c JOIN documents d ON d.id = c.document JOIN files f ON f.id = d.file
                LEFT JOIN imports i ON i.file = f.id
                LEFT JOIN vectors v ON v.key = vector_key WHERE c.id IN {EACH}""",
            as_json(ids),
        )
        passages = {}
        for row in rows:
            document, title, title_keys, path, stamp, digest, record, line, vector = row[11:20]
            recorded_at, date, said = row[20:]
            passages[row[0]] = Passage(
                _as_chunk(*row[1:11]), document, title, _decode_strings(title_keys),
                SourceFile(path, stamp, digest), record, line, vector,
                recorded_at, day_or_none(date), said and _as_imported(said),
            )  # fmt: skip
        return passages


def _as_imported(fields: str) -> Imported:
    valid_to, pmid, source_path = msgspec.json.decode(fields)
    return Imported(day_or_none(valid_to), pmid and str(pmid), source_path and str(source_path))


def _as_chunk(*columns: Any) -> Chunk:
    uid, position, line, headings, context, text, language, terms, spans, mentions = columns
    return Chunk(
        uid, position, line, _decode_strings(headings), context, text, language, terms,
        _decode_spans(spans), decode_mentions(mentions),
    )  # fmt: skip
