-- +goose Up
CREATE TABLE access_reviews (
    id         TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    scope      TEXT NOT NULL,
    author     TEXT NOT NULL,
    created_at TIMESTAMPTZ NOT NULL,
    deadline   TIMESTAMPTZ NOT NULL,
    remind_at  TIMESTAMPTZ,
    closed_at  TIMESTAMPTZ
);

CREATE TABLE access_items (
    review_id   TEXT NOT NULL REFERENCES access_reviews (id),
    resource_id TEXT NOT NULL,
    template    TEXT NOT NULL,
    name        TEXT NOT NULL,
    team        TEXT NOT NULL,
    environment TEXT NOT NULL,
    choice      TEXT NOT NULL,
    settled     TEXT NOT NULL,
    grants      TEXT NOT NULL,
    decided_by  TEXT NOT NULL,
    decided_at  TIMESTAMPTZ,
    note        TEXT NOT NULL,
    request_id  TEXT NOT NULL,
    PRIMARY KEY (review_id, resource_id)
);

CREATE INDEX access_items_by_resource ON access_items (resource_id);
CREATE INDEX requests_by_approval ON requests (approved_at) WHERE approved_at IS NOT NULL;
