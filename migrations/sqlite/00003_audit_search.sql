-- +goose Up
CREATE INDEX events_by_actor ON events (actor_id, seq);
CREATE INDEX events_by_actor_name ON events (LOWER(actor_name), seq);
CREATE INDEX events_by_digest ON events (digest);
CREATE INDEX events_by_commit ON events (commit_sha);
CREATE INDEX events_by_policy ON events (policy_revision, seq);
CREATE INDEX events_by_time ON events (at, seq);
CREATE INDEX events_with_notes ON events (seq, note) WHERE note <> '' AND kind <> 'cleared';
