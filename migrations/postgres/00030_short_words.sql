-- +goose Up
-- The indexes for searches now also find words of one or two characters. See store.searchIndex.
DROP INDEX resources_by_trigram;
DROP INDEX request_items_by_trigram;
DROP INDEX request_field_texts_by_trigram;
DROP FUNCTION trigrams;

-- This does what the extension pg_trgm would, which not every user may create.
-- +goose StatementBegin
CREATE FUNCTION trigrams(words TEXT) RETURNS TSVECTOR LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 1000 AS $$
    SELECT array_to_tsvector(ARRAY(SELECT substr(words, generate_series(1, length(words)), 3)))
$$;
-- +goose StatementEnd

-- Every search reads an index's whole list of pending entries, so that list is kept short.
CREATE INDEX resources_by_trigram ON resources USING gin (trigrams(chr(10) || substr(name, 1, 2) || ' ' || search_text))
    WITH (gin_pending_list_limit = 256);
CREATE INDEX request_items_by_trigram ON request_items USING gin (trigrams(search_text)) WITH (fastupdate = off);
CREATE INDEX request_field_texts_by_trigram ON request_field_texts USING gin (trigrams(field_text))
    WITH (fastupdate = off);

-- See store.addEventTexts.
CREATE TABLE event_texts (
    seq   BIGINT PRIMARY KEY,
    words TEXT NOT NULL
);
INSERT INTO event_texts (seq, words)
SELECT seq, note || ' ' || COALESCE(reason, '') FROM events
LEFT JOIN revisions ON kind IN ('submitted', 'revised') AND revisions.request_id = events.request_id AND number = revision
WHERE kind <> 'cleared' AND (note <> '' OR reason <> '');
