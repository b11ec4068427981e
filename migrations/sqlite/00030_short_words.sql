-- +goose Up
-- The indexes for searches now also find words of one or two characters. See store.searchIndex. Two spaces follow each
-- text, so that each of its characters starts a trigram.
DROP TRIGGER resource_search_insert;
DROP TRIGGER resource_search_update;
DROP TRIGGER resource_search_delete;
DROP TRIGGER request_search_item;
DROP TRIGGER request_search_fields;
DROP TRIGGER request_search_new_fields;
DROP TABLE resource_search;
DROP TABLE request_search;

CREATE VIRTUAL TABLE resource_search USING fts5 (
    words, content = '', tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
);
CREATE VIRTUAL TABLE resource_search_trigrams USING fts5vocab (resource_search, instance);

INSERT INTO resource_search (rowid, words)
SELECT number, char(10) || substr(name, 1, 2) || ' ' || search_text || '  '
FROM resource_search_keys CROSS JOIN resources USING (id) ORDER BY number;

-- +goose StatementBegin
CREATE TRIGGER resource_search_insert AFTER INSERT ON resources BEGIN
    INSERT INTO resource_search_keys (id) VALUES (new.id);
    INSERT INTO resource_search (rowid, words)
    SELECT number, char(10) || substr(new.name, 1, 2) || ' ' || new.search_text || '  '
    FROM resource_search_keys WHERE id = new.id;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER resource_search_update AFTER UPDATE OF name, search_text ON resources
WHEN old.name <> new.name OR old.search_text <> new.search_text BEGIN
    INSERT INTO resource_search (resource_search, rowid, words)
    SELECT 'delete', number, char(10) || substr(old.name, 1, 2) || ' ' || old.search_text || '  '
    FROM resource_search_keys WHERE id = old.id;
    INSERT INTO resource_search (rowid, words)
    SELECT number, char(10) || substr(new.name, 1, 2) || ' ' || new.search_text || '  '
    FROM resource_search_keys WHERE id = new.id;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER resource_search_delete AFTER DELETE ON resources BEGIN
    INSERT INTO resource_search (resource_search, rowid, words)
    SELECT 'delete', number, char(10) || substr(old.name, 1, 2) || ' ' || old.search_text || '  '
    FROM resource_search_keys WHERE id = old.id;
    DELETE FROM resource_search_keys WHERE id = old.id;
END;
-- +goose StatementEnd

-- Rows are only ever added to this. What an earlier revision left is just a candidate that does not match.
CREATE VIRTUAL TABLE request_search USING fts5 (
    words, request_seq UNINDEXED, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
);
CREATE VIRTUAL TABLE request_search_trigrams USING fts5vocab (request_search, instance);

INSERT INTO request_search (words, request_seq) SELECT search_text || '  ', request_seq FROM request_items;
INSERT INTO request_search (words, request_seq) SELECT field_text || '  ', request_seq FROM request_field_texts;

-- +goose StatementBegin
CREATE TRIGGER request_search_item AFTER INSERT ON request_items BEGIN
    INSERT INTO request_search (words, request_seq) VALUES (new.search_text || '  ', new.request_seq);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER request_search_fields AFTER INSERT ON request_field_texts BEGIN
    INSERT INTO request_search (words, request_seq) VALUES (new.field_text || '  ', new.request_seq);
END;
-- +goose StatementEnd

-- See store.addEventTexts.
CREATE TABLE event_texts (
    seq   INTEGER PRIMARY KEY,
    words TEXT NOT NULL
);
INSERT INTO event_texts (seq, words)
SELECT seq, note || ' ' || COALESCE(reason, '') FROM events
LEFT JOIN revisions ON kind IN ('submitted', 'revised') AND revisions.request_id = events.request_id AND number = revision
WHERE kind <> 'cleared' AND (note <> '' OR reason <> '');
