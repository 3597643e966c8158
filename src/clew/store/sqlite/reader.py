"""The text's half of the read protocol, in SQL."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from clew.arrays import Vector
from clew.formats.memory.metadata import Memory
from clew.store.filters import Entry, Filter
from clew.store.next_hop import NextHop
from clew.store.rows import (
    Card,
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
    Setting,
    SourceFile,
    as_type,
)
from clew.store.sqlite.database import EACH, FORMAT, Database, as_json
from clew.store.sqlite.entries import TAGS, entries, is_among
from clew.store.sqlite.keywords import best_matches, rarest
from clew.store.sqlite.vector_cache import TABLES, VectorCache
from clew.text.dates import day_or_none
from clew.text.sentences import Span

_CHUNK = """c.uid, position, c.line, headings, context, c.text, language, terms, sentences,
            mentions, page"""
_CHUNKS_OF = "SELECT c.id FROM documents d CROSS JOIN chunks c ON document = d.id WHERE d.uid IN"
_LABEL = """coalesce(iif(d.id IN imported_documents, metadata ->> 'label', NULL), 'Document')"""
_PASSAGES_PER_READ = 2000
_MOST_SELECTIONS = 16
_MOST_REMEMBERED = 40_000

decode_mentions = msgspec.json.Decoder(list[Mention]).decode
decode_strings = msgspec.json.Decoder(list[str]).decode
_decode_memory = msgspec.json.Decoder(Memory).decode
_decode_spans = msgspec.json.Decoder(list[Span]).decode


class _Memo(Struct):
    """What has been read at one revision. The searches of a question ask for much of it again."""

    revision: int
    passages: dict[int, Passage] = field(default_factory=dict)
    term_counts: dict[str, int] = field(default_factory=dict)
    name_uses: dict[str, NameUse] = field(default_factory=dict)
    matches: dict[object, list[int]] = field(default_factory=dict)
    selections: dict[frozenset[str], tuple[list[int], str]] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(self.passages) + len(self.term_counts) + len(self.name_uses) + len(self.matches)


class TextReader:
    """See `StoreReader` for what each method returns."""

    format = FORMAT

    def __init__(self, file: Path) -> None:
        self.location = str(file)
        self._db = Database(file)
        self._vectors = VectorCache(self._db)
        self._latest_memo = _Memo(-1)

    def snapshot(self, *, is_follow_up: bool = False) -> AbstractContextManager[int]:
        return self._db.reading()

    def prefetch(self, *reads: Callable[[], object]) -> None:
        pass

    def prefetch_hop(self, foresee: Callable[[], NextHop]) -> None:
        pass

    def close(self) -> None:
        self._db.close()

    def is_replaced(self) -> bool:
        return self._db.is_replaced()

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

    def setting(self, name: Setting) -> str | None:
        value: str | None = self._db.setting(name)
        return value

    def term_counts(self, terms: Collection[str]) -> dict[str, int]:
        counted = self._memo().term_counts
        if missing := [term for term in terms if term not in counted]:
            sql = "SELECT term, doc FROM json_each(?) CROSS JOIN chunk_vocabulary ON term = value"
            counted.update(dict.fromkeys(missing, 0) | dict(self._db.rows(sql, as_json(missing))))
        return {term: counted[term] for term in terms if counted[term]}

    def terms_from(self, prefix: str) -> dict[str, int]:
        sql = """SELECT term, doc FROM chunk_vocabulary
                 WHERE term >= ?1 AND term < ?1 || char(1114111)"""
        return dict(self._db.rows(sql, prefix))

    def matching(
        self,
        groups: Sequence[Collection[str]],
        limit: int,
        among: Collection[str] | None = None,
        but: str | None = None,
    ) -> list[Passage]:
        best = partial(best_matches, self._db, "chunk_terms", "chunks", groups, limit)
        if among is not None or but:
            left_out = self._chunks_of([but]) if but else []
            return self._load(best(self._selected(among), but=left_out))
        found, asked = self._memo().matches, (*map(tuple, groups), limit)
        if asked not in found:
            telling = [rarest(group, self.term_counts) for group in groups]
            is_narrowed = sum(map(len, telling)) < sum(map(len, groups))
            rows = best(holding=telling) if is_narrowed else []
            # Few rows meet several groups in any case, so there a short list is no sign of loss.
            found[asked] = rows if len(rows) >= (1 if groups[1:] else limit) else best()
        return self._load(found[asked])

    def nearest(
        self, vector: Vector, limit: int, among: Collection[str] | None = None
    ) -> list[Passage]:
        rows = None if among is None else self._selection(among)[0]
        return self._load(list(self._vectors.nearest("chunk", vector, limit, rows)))

    def passages(self, ids: Sequence[str]) -> list[Passage]:
        sql = "SELECT chunks.id FROM json_each(?) CROSS JOIN chunks ON uid = value"
        return self._load(self._db.column(sql, as_json(ids)))

    def name_uses(self, keys: Collection[str]) -> dict[str, NameUse]:
        counted, keys = self._memo().name_uses, set(keys)
        known = {key: counted[key] for key in counted.keys() & keys}
        if missing := keys.difference(known):
            rows = self._db.rows(
                """SELECT value, (
                       SELECT count(*) FROM namings WHERE key = value AND kind != 'abbreviation'
                   ) + (SELECT count(*) FROM mentions WHERE key = value AND role >= ?2),
                   (SELECT count(*) FROM mentions WHERE key = value)
                   FROM json_each(?1)
                   WHERE EXISTS (SELECT 1 FROM namings WHERE key = value AND kind != 'abbreviation')
                   OR EXISTS (SELECT 1 FROM mentions WHERE key = value)""",
                *(as_json(sorted(missing)), Role.HEADING),
            )
            known |= {key: NameUse(about, mentions) for key, about, mentions in rows}
            counted.update(known)
        return known

    def about(
        self, keys: Collection[str], limit: int, among: Collection[str] | None = None
    ) -> list[Passage]:
        ids = self._db.column(
            f"""SELECT id FROM (
                    SELECT id, key, row_number() OVER (PARTITION BY key ORDER BY place, uid) AS rank
                    FROM (
                        SELECT id, uid, key, position AS place
                        FROM namings JOIN chunks USING (document)
                        WHERE key IN {EACH} AND kind != 'abbreviation' AND position < ?2
                        AND {is_among("id", 4)}
                        UNION
                        SELECT id, uid, key, 1 FROM mentions JOIN chunks ON id = chunk
                        WHERE key IN {EACH} AND role >= ?3 AND {is_among("chunk", 4)}
                    )
                ) WHERE rank <= ?2 ORDER BY rank, key""",
            as_json(list(keys)),
            limit,
            Role.HEADING,
            self._selected(among),
        )
        return self._load(list(dict.fromkeys(ids)))

    def mentioning(
        self, keys: Collection[str], limit: int, among: Collection[str] | None = None
    ) -> list[Passage]:
        ids = self._db.column(
            f"""SELECT id FROM (
                    SELECT id, key,
                        row_number() OVER (PARTITION BY key ORDER BY fit DESC, uid) AS rank
                    FROM mentions JOIN chunks ON id = chunk
                    WHERE key IN {EACH} AND {is_among("chunk", 3)}
                ) WHERE rank <= ?2 ORDER BY rank, key""",
            as_json(list(keys)),
            limit,
            self._selected(among),
        )
        return self._load(list(dict.fromkeys(ids)))

    def linking(
        self, keys: Collection[str], limit: int, among: Collection[str] | None = None
    ) -> list[Passage]:
        ids = self._db.column(
            f"""SELECT id FROM facts JOIN chunks ON id = chunk
                WHERE (subject IN {EACH} OR object IN {EACH}) AND {is_among("chunk", 3)}
                GROUP BY id ORDER BY min(subject NOT IN {EACH}), position, uid LIMIT ?2""",
            as_json(list(keys)),
            limit,
            self._selected(among),
        )
        return self._load(ids)

    def has_own_text(self) -> bool:
        sql = "SELECT 1 FROM files LEFT JOIN imports ON file = id WHERE format IS NULL LIMIT 1"
        return bool(self._db.value(sql))

    def openings(self, documents: Collection[str]) -> list[Passage]:
        sql = f"{_CHUNKS_OF} {EACH} AND position = 0 ORDER BY d.uid"
        return self._load(self._db.column(sql, as_json(list(documents))))

    def passages_of(self, documents: Collection[str]) -> list[Passage]:
        return self._load(self._chunks_of(documents))

    def locate(self, path: str, record: str | None, line: int | None) -> str | None:
        uid: str | None = self._db.value(
            """SELECT uid FROM files f CROSS JOIN documents ON file = f.id WHERE path = ?1
               AND iif(?2 IS NULL, line = ?3 OR (line IS NULL AND record IS NULL), record = ?2)
               ORDER BY line DESC, uid LIMIT 1""",
            *(path, record, line),
        )
        return uid

    def text(self, document: str) -> str | None:
        sql = "SELECT text FROM documents CROSS JOIN texts ON document = id WHERE uid = ?"
        text: str | None = self._db.value(sql, document)
        return text

    def memories(self) -> list[Card]:
        rows = self._db.rows(
            f"""SELECT uid, path, title, day, {TAGS}, body FROM memories m
                CROSS JOIN documents d ON d.id = m.document CROSS JOIN files f ON f.id = file
                ORDER BY path"""
        )
        return [
            Card(uid, path, title, day, decode_strings(tags), _decode_memory(body))
            for uid, path, title, day, tags, body in rows
        ]

    def entries(self, wanted: Filter, paths: Collection[str] | None) -> list[Entry]:
        return entries(self._db, wanted, paths)

    def dated(self, first: str, end: str, limit: int) -> list[str]:
        sql = "SELECT uid FROM documents WHERE day >= ? AND day < ? ORDER BY day DESC, uid LIMIT ?"
        return self._db.column(sql, first, end, limit)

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

    def paths(self) -> list[str]:
        return self._db.column("SELECT path FROM files ORDER BY path")

    def files(self) -> dict[str, tuple[SourceFile, int]]:
        rows = self._db.rows(
            "SELECT path, stamp, digest, (SELECT count(*) FROM documents WHERE file = f.id)"
            " FROM files f ORDER BY path"
        )
        return {path: (SourceFile(path, stamp, digest), n) for path, stamp, digest, n in rows}

    def documents(self, path: str) -> list[Document]:
        rows = self._db.rows(
            f"""SELECT d.id, uid, record, line, title, date, metadata, d.digest, recorded_at,
                    text, {TAGS}, body
                FROM documents d JOIN files f ON f.id = file LEFT JOIN texts t ON t.document = d.id
                LEFT JOIN memories m ON m.document = d.id WHERE path = ? ORDER BY line, uid""",
            path,
        )
        return [
            Document(
                uid, path, record, line, title, date, msgspec.json.decode(metadata), digest,
                *self._parts(row), recorded_at, text, decode_strings(tags),
                memory and _decode_memory(memory),
            )
            for row, uid, record, line, title, date, metadata, digest, recorded_at,
                text, tags, memory in rows
        ]  # fmt: skip

    def vectors(self) -> dict[str, bytes]:
        return dict(self._db.rows("SELECT key, vector FROM vectors ORDER BY key"))

    def _chunks_of(self, documents: Collection[str]) -> list[int]:
        sql = f"{_CHUNKS_OF} {EACH} ORDER BY d.uid, position"
        return self._db.column(sql, as_json(list(documents)))

    def _selection(self, documents: Collection[str]) -> tuple[list[int], str]:
        """Return the rows of some documents' chunks, and those as JSON. Each hop asks again."""
        known, key = self._memo().selections, frozenset(documents)
        if not (found := known.get(key)):
            if len(known) >= _MOST_SELECTIONS:
                known.clear()
            rows = sorted(self._chunks_of(key))
            found = known[key] = rows, as_json(rows)
        return found

    def _selected(self, documents: Collection[str] | None) -> str | None:
        return None if documents is None else self._selection(documents)[1]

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

    def _memo(self) -> _Memo:
        with self._db.reading() as revision:
            memo = self._latest_memo
            if memo.revision != revision or memo.size > _MOST_REMEMBERED:
                memo = self._latest_memo = _Memo(revision)
            return memo

    def _load(self, ids: list[int]) -> list[Passage]:
        with self._db.reading():
            known = self._memo().passages
            if missing := [row for row in ids if row not in known]:
                known.update(self._read_passages(missing))
        return [known[row] for row in ids]

    def _read_passages(self, ids: list[int]) -> dict[int, Passage]:
        rows = self._db.rows(
            f"""SELECT c.id, {_CHUNK}, d.uid, title,
                    (SELECT json_group_array(key ORDER BY kind DESC, key) FROM namings
                     WHERE document = d.id AND kind IN ('title', 'alias')),
                    path, stamp, f.digest, record, d.line, vector, d.recorded_at, day,
                    iif(format IS NULL, NULL, json_array(
                        metadata ->> 'valid_to', metadata ->> 'pmid', metadata ->> 'source_path'
                    )), metadata -> 'type', {TAGS}, metadata
                FROM chunks c JOIN documents d ON d.id = c.document JOIN files f ON f.id = d.file
                LEFT JOIN imports i ON i.file = f.id
                LEFT JOIN vectors v ON v.key = vector_key WHERE c.id IN {EACH}""",
            as_json(ids),
        )
        passages, size = {}, self._vectors.size()
        for row in rows:
            document, title, title_keys, path, stamp, digest, record, line, vector = row[12:21]
            recorded_at, day, said, type, tags, metadata = row[21:]
            passages[row[0]] = Passage(
                _as_chunk(*row[1:12]), document, title, decode_strings(title_keys),
                SourceFile(path, stamp, digest), record, line, vector and vector[:size],
                recorded_at, day, said and _as_imported(said), (vector or b"")[size:],
                as_type(type and msgspec.json.decode(type)), decode_strings(tags), metadata,
            )  # fmt: skip
        return passages


def _as_imported(fields: str) -> Imported:
    valid_to, pmid, source_path = msgspec.json.decode(fields)
    return Imported(day_or_none(valid_to), pmid and str(pmid), source_path and str(source_path))


def _as_chunk(*columns: Any) -> Chunk:
    uid, position, line, headings, context, text, language, terms, spans, mentions, page = columns
    return Chunk(
        uid, position, line, decode_strings(headings), context, text, language, terms,
        _decode_spans(spans), decode_mentions(mentions), page,
    )  # fmt: skip
