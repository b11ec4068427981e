-- +goose Up
ALTER TABLE sessions ADD COLUMN sealed BLOB NOT NULL DEFAULT x'';

CREATE TABLE session_items (
    name_hash    TEXT PRIMARY KEY,
    session_hash TEXT NOT NULL REFERENCES sessions (token_hash) ON DELETE CASCADE,
    sealed       BLOB NOT NULL,
    expires_at   DATETIME NOT NULL
);
CREATE INDEX session_items_by_session ON session_items (session_hash);
CREATE INDEX session_items_by_expiry ON session_items (expires_at);
