-- Drops all that can be derived again from what the sources assert and the user decided.

REINDEX;
INSERT INTO chunk_terms (chunk_terms) VALUES ('rebuild');

DELETE FROM mentions;
INSERT INTO mentions
SELECT value ->> 0, chunks.id, max(value ->> 2), max(value ->> 4)
FROM chunks, json_each(chunks.mentions) GROUP BY 1, 2;
INSERT OR IGNORE INTO stale_names SELECT key FROM mentions UNION SELECT key FROM namings;

DELETE FROM vectors WHERE length(vector) % (
    SELECT 2 * json_array_length(value, '$.fingerprint') FROM settings WHERE name = 'model'
);

DELETE FROM claims WHERE file IS NULL;
UPDATE claims SET entity = NULL;
DELETE FROM names;
DELETE FROM entities;
INSERT INTO entity_terms (entity_terms) VALUES ('delete-all');

DELETE FROM memberships;
DELETE FROM communities;
INSERT INTO community_terms (community_terms) VALUES ('delete-all');
