-- +goose Up
ALTER TABLE requests ADD COLUMN plan TEXT NOT NULL DEFAULT 'null';
ALTER TABLE requests ADD COLUMN awaits_plan BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE steps ADD COLUMN exchange TEXT NOT NULL DEFAULT '{}';

CREATE TABLE plan_texts (
    request_id  TEXT NOT NULL REFERENCES requests (id),
    fingerprint TEXT NOT NULL,
    text        TEXT NOT NULL,
    PRIMARY KEY (request_id, fingerprint)
);

CREATE TABLE applies (
    resource_id TEXT PRIMARY KEY,
    repository  TEXT NOT NULL,
    request_id  TEXT NOT NULL REFERENCES requests (id),
    commit_sha  TEXT NOT NULL,
    landed_at   TIMESTAMPTZ NOT NULL,
    status      TEXT NOT NULL,
    message     TEXT NOT NULL
);
CREATE INDEX applies_by_status ON applies (repository, status);
CREATE INDEX steps_by_head ON steps (head);
CREATE INDEX steps_by_landed ON steps (landed);
