-- +goose Up
ALTER TABLE resources ADD COLUMN rollout TEXT NOT NULL DEFAULT '{}';
ALTER TABLE resources ADD COLUMN report TEXT NOT NULL DEFAULT '{}';
ALTER TABLE links ADD COLUMN actions TEXT NOT NULL DEFAULT '';

CREATE TABLE objects (
    resource_id TEXT NOT NULL REFERENCES resources (id) ON DELETE CASCADE,
    api_version TEXT NOT NULL,
    kind        TEXT NOT NULL,
    namespace   TEXT NOT NULL,
    name        TEXT NOT NULL,
    environment TEXT NOT NULL,
    departing   BOOLEAN NOT NULL,
    commit_sha  TEXT NOT NULL,
    due         BOOLEAN NOT NULL,
    version     TEXT NOT NULL,
    problem     TEXT NOT NULL,
    finding     TEXT NOT NULL,
    PRIMARY KEY (resource_id, api_version, kind, namespace, name)
);
CREATE INDEX objects_by_name ON objects (environment, api_version, kind, name);
CREATE INDEX objects_due ON objects (environment, api_version, kind) WHERE due;

CREATE TABLE lookouts (
    environment TEXT PRIMARY KEY,
    holder      TEXT NOT NULL,
    held_until  TIMESTAMPTZ NOT NULL
);
