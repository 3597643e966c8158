-- The text's tables. `id` columns are private row numbers; `uid` columns derive from content.

CREATE TABLE settings (name TEXT PRIMARY KEY, value ANY) STRICT, WITHOUT ROWID;
INSERT INTO settings VALUES ('revision', 0), ('instance', lower(hex(randomblob(8))));

-- What the user decided.

CREATE TABLE roots (path TEXT PRIMARY KEY, included INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Corrections to identity, in order. They refer to claims by path and ref, so
-- they outlive any reindexing.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY,
    action TEXT NOT NULL,
    arguments TEXT NOT NULL,
    recorded_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;

-- What the sources assert. Deleting a document deletes exactly its share.

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    uid TEXT NOT NULL UNIQUE,
    file INTEGER NOT NULL REFERENCES files,
    record TEXT,
    line INTEGER,
    title TEXT NOT NULL,
    date TEXT,
    metadata TEXT NOT NULL,
    digest TEXT NOT NULL,
    recorded_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;
CREATE INDEX documents_by_file ON documents (file);

CREATE TABLE chunks (
    id INTEGER PRIMARY KEY,
    uid TEXT NOT NULL UNIQUE,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    line INTEGER NOT NULL,
    language TEXT NOT NULL,
    length INTEGER NOT NULL,
    vector_key TEXT NOT NULL,
    headings TEXT NOT NULL,
    context TEXT NOT NULL,
    text TEXT NOT NULL,
    terms TEXT NOT NULL,
    sentences TEXT NOT NULL,
    mentions TEXT NOT NULL
) STRICT;
CREATE INDEX chunks_by_document ON chunks (document, position);
CREATE INDEX chunks_by_vector ON chunks (vector_key);
CREATE INDEX chunks_by_language ON chunks (language, length);

-- Titles, aliases and abbreviations: `key` names the thing whose own key is `of`.
CREATE TABLE namings (
    key TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    of TEXT NOT NULL,
    kind TEXT NOT NULL,
    surface TEXT NOT NULL,
    PRIMARY KEY (key, document)
) STRICT, WITHOUT ROWID;
CREATE INDEX namings_by_document ON namings (document, kind);
CREATE INDEX namings_by_target ON namings (of);

-- Edges between name keys, with when they were true and when they were recorded.
CREATE TABLE facts (
    subject TEXT NOT NULL,
    type TEXT NOT NULL,
    object TEXT NOT NULL,
    chunk INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
    sentence INTEGER NOT NULL,
    valid_from TEXT,
    valid_to TEXT,
    recorded_at TEXT NOT NULL DEFAULT (strftime('%FT%TZ'))
) STRICT;
CREATE INDEX facts_by_subject ON facts (subject);
CREATE INDEX facts_by_object ON facts (object);
CREATE INDEX facts_by_chunk ON facts (chunk);

-- What is derived from the two.

CREATE VIRTUAL TABLE chunk_terms USING fts5 (
    terms, content = chunks, content_rowid = id, tokenize = "ascii tokenchars '+#'"
);
CREATE VIRTUAL TABLE chunk_vocabulary USING fts5vocab (chunk_terms, row);

-- `chunks.mentions` turned inside out.
CREATE TABLE mentions (
    key TEXT NOT NULL,
    chunk INTEGER NOT NULL,
    role INTEGER NOT NULL,
    fit INTEGER NOT NULL,
    PRIMARY KEY (key, chunk)
) STRICT, WITHOUT ROWID;

CREATE TABLE stale_names (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Little-endian float16, under the content id of the embedded text.
CREATE TABLE vectors (key TEXT NOT NULL UNIQUE, vector BLOB NOT NULL) STRICT;
