-- Format 1 had entities but no claims. Entities are derived, so they are derived again.

DROP TABLE entity_terms;
DROP TABLE entities;
INSERT OR IGNORE INTO stale_names SELECT key FROM mentions UNION SELECT key FROM namings;
