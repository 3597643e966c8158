"""The read protocol, in SQL."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from clew.store.rows import (
    Chunk,
    Counts,
    Entity,
    Extent,
    Fact,
    Mention,
    ModelRecord,
    NameUse,
    Naming,
    Passage,
    Role,
    SourceFile,
)
from clew.store.sqlite.database import FORMAT, Database
from clew.store.sqlite.vector_cache import VectorCache
from clew.text.sentences import Span

# Binds a whole list to one parameter.
EACH = "(SELECT value FROM json_each(?1))"
_ENTITY_COLUMNS = "uid, key, name, description, chunk, sentence, home"
_MOST_REMEMBERED_PASSAGES = 20_000

decode_mentions = msgspec.json.Decoder(list[Mention]).decode
_decode_strings = msgspec.json.Decoder(list[str]).decode
_decode_spans = msgspec.json.Decoder(list[Span]).decode


def as_json(value: object) -> str:
    """Encode a list parameter or a JSON column."""
    return msgspec.json.encode(value).decode()


class SqliteReader:
    """See `StoreReader` for what each method returns."""

    format = FORMAT

    def __init__(self, file: Path) -> None:
        self.location = str(file)
        self._db = Database(file)
        self._vectors = VectorCache(self._db)
        self._remembered: tuple[int, dict[int, Passage]] = (-1, {})

    def snapshot(self) -> AbstractContextManager[int]:
        return self._db.reading()

    def close(self) -> None:
        self._db.close()

    def counts(self) -> Counts:
        tables = ("files", "documents", "chunks", "entities", "mentions", "facts")
        with self._db.reading():
            totals = {table: self._db.value(f"SELECT count(*) FROM {table}") for table in tables}
            embedded = sum(
                self._db.value(f"SELECT count(*) FROM {t} JOIN vectors v ON v.key = vector_key")
                for t in ("chunks", "entities")
            )
        pending = totals["chunks"] + totals["entities"] - embedded
        return Counts(
            links=totals.pop("facts"), vectors=embedded, vectors_pending=pending, **totals
        )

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

    def namings(self, keys: Collection[str]) -> list[tuple[str, Naming]]:
        rows = self._db.rows(
            f"""SELECT DISTINCT path, key, surface, of, kind
                FROM namings JOIN documents d ON d.id = document JOIN files f ON f.id = file
                WHERE key IN {EACH} OR of IN {EACH} ORDER BY 1, 2, 3, 4, 5""",
            as_json(list(keys)),
        )
        return [(path, Naming(*naming)) for path, *naming in rows]

    def facts(self, keys: Collection[str], limit: int) -> list[tuple[Passage, Fact]]:
        rows = self._db.rows(
            f"""SELECT id, subject, type, object, sentence FROM facts JOIN chunks ON id = chunk
                WHERE subject IN {EACH} OR object IN {EACH}
                ORDER BY subject NOT IN {EACH}, position, uid, sentence, object LIMIT ?2""",
            as_json(list(keys)),
            limit,
        )
        passages = self._load([row[0] for row in rows])
        return [(passage, Fact(*row[1:])) for passage, row in zip(passages, rows, strict=True)]

    def entities(self, keys: Collection[str]) -> list[Entity]:
        sql = f"SELECT {_ENTITY_COLUMNS} FROM entities WHERE key IN {EACH} ORDER BY key, home"
        return [Entity(*row) for row in self._db.rows(sql, as_json(list(keys)))]

    def matching_entities(self, terms: Collection[str], limit: int) -> list[Entity]:
        return self._load_entities(self._best_matches("entity_terms", "entities", [terms], limit))

    def nearest_entities(
        self, vector: NDArray[np.float32], limit: int
    ) -> list[tuple[Entity, float]]:
        cosines = self._vectors.nearest("entity", vector, limit)
        return list(zip(self._load_entities(list(cosines)), cosines.values(), strict=True))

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

    def _load_entities(self, ids: list[int]) -> list[Entity]:
        sql = f"""SELECT {_ENTITY_COLUMNS} FROM (SELECT value FROM json_each(?))
                  CROSS JOIN entities ON id = value"""
        return [Entity(*row) for row in self._db.rows(sql, as_json(ids))]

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
            f"""SELECT c.id, c.uid, position, c.line, headings, context, text, language, terms,
                    sentences, mentions, d.uid, title,
                    (SELECT json_group_array(key ORDER BY kind DESC, key) FROM namings
                     WHERE document = d.id AND kind != 'abbreviation'),
                    path, stamp, f.digest, record, d.line, vector
                FROM chunks c JOIN documents d ON d.id = c.document JOIN files f ON f.id = d.file
                LEFT JOIN vectors v ON v.key = vector_key WHERE c.id IN {EACH}""",
            as_json(ids),
        )
        passages = {}
        for row in rows:
            uid, position, line, headings, context, text, language, terms, spans, names = row[1:11]
            document, title, title_keys, path, stamp, digest, record, record_line, vector = row[11:]
            chunk = Chunk(
                uid, position, line, _decode_strings(headings), context, text, language, terms,
                _decode_spans(spans), decode_mentions(names),
            )  # fmt: skip
            passages[row[0]] = Passage(
                chunk, document, title, _decode_strings(title_keys),
                SourceFile(path, stamp, digest), record, record_line, vector,
            )  # fmt: skip
        return passages
