-- +goose Up
ALTER TABLE sessions ADD COLUMN sealed BYTEA NOT NULL DEFAULT '';

CREATE TABLE session_items (
    name_hash    TEXT PRIMARY KEY,
    session_hash TEXT NOT NULL REFERENCES sessions (token_hash) ON DELETE CASCADE,
    sealed       BYTEA NOT NULL,
    expires_at   TIMESTAMPTZ NOT NULL
);
CREATE INDEX session_items_by_session ON session_items (session_hash);
CREATE INDEX session_items_by_expiry ON session_items (expires_at);
