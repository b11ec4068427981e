-- +goose Up
CREATE TABLE requests (
    seq              INTEGER PRIMARY KEY AUTOINCREMENT,
    id               TEXT NOT NULL UNIQUE,
    action           TEXT NOT NULL,
    state            TEXT NOT NULL,
    repository       TEXT NOT NULL,
    resource_id      TEXT NOT NULL,
    template         TEXT NOT NULL,
    name             TEXT NOT NULL,
    team             TEXT NOT NULL,
    owner            TEXT NOT NULL,
    environment      TEXT NOT NULL,
    title            TEXT NOT NULL,
    authors          TEXT NOT NULL,
    revision         INTEGER NOT NULL,
    digest           TEXT NOT NULL,
    step             INTEGER NOT NULL,
    decision         TEXT NOT NULL,
    policy_revision  TEXT NOT NULL,
    seats            TEXT NOT NULL,
    risk             INTEGER NOT NULL,
    claimant         TEXT NOT NULL,
    mandate          TEXT NOT NULL,
    campaign_id      TEXT NOT NULL,
    shape            TEXT NOT NULL,
    cause            TEXT NOT NULL,
    obstacle         TEXT NOT NULL,
    blocked          BOOLEAN NOT NULL,
    bypass           TEXT NOT NULL,
    version          BIGINT NOT NULL,
    idempotency_key  TEXT UNIQUE,
    idempotency_hash TEXT NOT NULL,
    created_at       DATETIME NOT NULL,
    active_at        DATETIME NOT NULL,
    waiting_since    DATETIME,
    approved_at      DATETIME,
    remind_at        DATETIME,
    due_at           DATETIME,
    plan             TEXT NOT NULL,
    awaits_plan      BOOLEAN NOT NULL
);
CREATE INDEX requests_by_team ON requests (team, seq);
CREATE INDEX requests_by_state ON requests (state, seq);
CREATE INDEX requests_by_name ON requests (name, seq);
CREATE INDEX requests_by_resource ON requests (resource_id, seq);
CREATE INDEX requests_by_campaign ON requests (campaign_id, seq) WHERE campaign_id <> '';
CREATE INDEX requests_due ON requests (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX requests_by_approval ON requests (approved_at) WHERE approved_at IS NOT NULL;

CREATE TABLE revisions (
    request_id TEXT NOT NULL REFERENCES requests (id),
    number     INTEGER NOT NULL,
    digest     TEXT NOT NULL,
    reason     TEXT NOT NULL,
    proposal   TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    PRIMARY KEY (request_id, number)
);

CREATE TABLE steps (
    request_id  TEXT NOT NULL REFERENCES requests (id),
    number      INTEGER NOT NULL,
    state       TEXT NOT NULL,
    branch      TEXT NOT NULL,
    since       TEXT NOT NULL,
    head        TEXT NOT NULL,
    head_digest TEXT NOT NULL,
    pushes      TEXT NOT NULL,
    mr_number   BIGINT NOT NULL,
    mr_url      TEXT NOT NULL,
    announced   TEXT NOT NULL,
    shown       TEXT NOT NULL,
    seen        TEXT NOT NULL,
    landed      TEXT NOT NULL,
    turn_at     DATETIME,
    cleared_at  DATETIME,
    confirmed   BOOLEAN NOT NULL,
    exchange    TEXT NOT NULL,
    PRIMARY KEY (request_id, number)
);
CREATE INDEX steps_by_state ON steps (state);
CREATE INDEX steps_by_head ON steps (head);
CREATE INDEX steps_by_landed ON steps (landed);

CREATE TABLE reviews (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    request_id TEXT NOT NULL REFERENCES requests (id),
    revision   INTEGER NOT NULL,
    digest     TEXT NOT NULL,
    reviewer   TEXT NOT NULL,
    verdict    TEXT NOT NULL,
    comment    TEXT NOT NULL,
    ended      TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
CREATE INDEX reviews_by_request ON reviews (request_id);

CREATE TABLE parties (
    request_id TEXT NOT NULL REFERENCES requests (id),
    role       TEXT NOT NULL,
    party      TEXT NOT NULL,
    PRIMARY KEY (request_id, role, party)
);
CREATE INDEX parties_by_party ON parties (role, party);

CREATE TABLE claims (
    name        TEXT NOT NULL,
    request_id  TEXT NOT NULL REFERENCES requests (id),
    resource_id TEXT NOT NULL,
    PRIMARY KEY (name, request_id)
);
CREATE INDEX claims_by_request ON claims (request_id);

CREATE TABLE evaluations (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    request_id      TEXT NOT NULL REFERENCES requests (id),
    revision        INTEGER NOT NULL,
    occasion        TEXT NOT NULL,
    policy_revision TEXT NOT NULL,
    input           TEXT NOT NULL,
    result          TEXT NOT NULL,
    created_at      DATETIME NOT NULL
);
CREATE INDEX evaluations_by_request ON evaluations (request_id, id);

CREATE TABLE events (
    seq             BIGINT PRIMARY KEY,
    at              DATETIME NOT NULL,
    kind            TEXT NOT NULL,
    actor_id        TEXT NOT NULL,
    actor_name      TEXT NOT NULL,
    request_id      TEXT NOT NULL,
    revision        INTEGER NOT NULL,
    digest          TEXT NOT NULL,
    policy_revision TEXT NOT NULL,
    commit_sha      TEXT NOT NULL,
    note            TEXT NOT NULL,
    previous        TEXT NOT NULL,
    hash            TEXT NOT NULL
);
CREATE INDEX events_by_request ON events (request_id, seq);
CREATE INDEX events_by_kind ON events (kind, seq);
CREATE INDEX events_by_actor ON events (actor_id, seq);
CREATE INDEX events_by_actor_name ON events (LOWER(actor_name), seq);
CREATE INDEX events_by_digest ON events (digest);
CREATE INDEX events_by_commit ON events (commit_sha);
CREATE INDEX events_by_policy ON events (policy_revision, seq);
CREATE INDEX events_by_time ON events (at, seq);
CREATE INDEX events_with_notes ON events (seq, note) WHERE note <> '' AND kind <> 'cleared';

CREATE TABLE repositories (
    name    TEXT PRIMARY KEY,
    indexed TEXT NOT NULL
);

CREATE TABLE resources (
    id             TEXT PRIMARY KEY,
    repository     TEXT NOT NULL,
    path           TEXT NOT NULL,
    template       TEXT NOT NULL,
    version        INTEGER NOT NULL,
    name           TEXT NOT NULL,
    team           TEXT NOT NULL,
    environment    TEXT NOT NULL,
    removed        BOOLEAN NOT NULL,
    commit_sha     TEXT NOT NULL,
    changed_at     DATETIME,
    vouched        BOOLEAN NOT NULL,
    edited         BOOLEAN NOT NULL,
    term_start     DATETIME,
    expires_at     DATETIME,
    protected_at   DATETIME,
    status         TEXT NOT NULL,
    status_message TEXT NOT NULL,
    synced         BOOLEAN NOT NULL,
    departing      TEXT NOT NULL,
    rollout        TEXT NOT NULL,
    report         TEXT NOT NULL,
    record         TEXT NOT NULL
);
CREATE INDEX resources_by_team ON resources (team, environment, removed, template, id);
CREATE INDEX resources_by_name ON resources (name, id, removed, environment);
CREATE INDEX resources_of_team ON resources (team, removed, name, id, environment, template);
CREATE INDEX resources_by_template ON resources (template, removed, name, id, version);
CREATE INDEX resources_by_status ON resources (status, name, id);
CREATE INDEX resources_edited ON resources (name, id) WHERE edited;
CREATE INDEX resources_by_expiry ON resources (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE resource_names (
    name        TEXT NOT NULL,
    resource_id TEXT NOT NULL REFERENCES resources (id) ON DELETE CASCADE,
    PRIMARY KEY (name, resource_id)
) WITHOUT ROWID;
CREATE INDEX resource_names_by_resource ON resource_names (resource_id);

CREATE TABLE addresses (
    owner   TEXT NOT NULL,
    folded  TEXT NOT NULL,
    address TEXT NOT NULL
);
CREATE INDEX addresses_by_owner ON addresses (owner);
CREATE INDEX addresses_by_folded ON addresses (folded);

CREATE TABLE links (
    owner   TEXT NOT NULL,
    target  TEXT NOT NULL,
    pattern TEXT NOT NULL,
    actions TEXT NOT NULL
);
CREATE INDEX links_by_owner ON links (owner);
CREATE INDEX links_by_target ON links (target);

CREATE TABLE manifests (
    repository TEXT NOT NULL,
    file       TEXT NOT NULL,
    path       TEXT NOT NULL,
    name       TEXT NOT NULL
);
CREATE INDEX manifests_by_file ON manifests (file);
CREATE INDEX manifests_by_name ON manifests (name);

CREATE TABLE damages (
    resource_id TEXT PRIMARY KEY,
    repository  TEXT NOT NULL,
    path        TEXT NOT NULL,
    problem     TEXT NOT NULL
);

CREATE TABLE exceptions (
    resource_id TEXT NOT NULL REFERENCES resources (id) ON DELETE CASCADE,
    rule        TEXT NOT NULL,
    last_day    TEXT NOT NULL,
    argument    TEXT NOT NULL,
    PRIMARY KEY (resource_id, rule)
);

CREATE TABLE alarms (
    resource_id TEXT NOT NULL REFERENCES resources (id) ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    at          DATETIME NOT NULL,
    PRIMARY KEY (resource_id, kind, subject)
);
CREATE INDEX alarms_by_time ON alarms (at);

CREATE TABLE campaigns (
    id         TEXT PRIMARY KEY,
    template   TEXT NOT NULL,
    version    INTEGER NOT NULL,
    reason     TEXT NOT NULL,
    author     TEXT NOT NULL,
    stopped    BOOLEAN NOT NULL,
    created_at DATETIME NOT NULL
);

CREATE TABLE campaign_items (
    campaign_id TEXT NOT NULL REFERENCES campaigns (id),
    resource_id TEXT NOT NULL,
    label       TEXT NOT NULL,
    request_id  TEXT NOT NULL,
    problem     TEXT NOT NULL,
    PRIMARY KEY (campaign_id, resource_id)
);

CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    actor      TEXT NOT NULL,
    expires_at DATETIME NOT NULL,
    sealed     BLOB NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

CREATE TABLE session_items (
    name_hash    TEXT PRIMARY KEY,
    session_hash TEXT NOT NULL REFERENCES sessions (token_hash) ON DELETE CASCADE,
    sealed       BLOB NOT NULL,
    expires_at   DATETIME NOT NULL
);
CREATE INDEX session_items_by_session ON session_items (session_hash);
CREATE INDEX session_items_by_expiry ON session_items (expires_at);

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
CREATE INDEX objects_reported ON objects (environment) WHERE NOT due;
CREATE INDEX objects_due ON objects (environment, api_version, kind) WHERE due;

CREATE TABLE lookouts (
    environment TEXT PRIMARY KEY,
    holder      TEXT NOT NULL,
    held_until  DATETIME NOT NULL
);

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
    landed_at   DATETIME NOT NULL,
    status      TEXT NOT NULL,
    message     TEXT NOT NULL
);
CREATE INDEX applies_by_status ON applies (repository, status);

CREATE TABLE access_reviews (
    id         TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    scope      TEXT NOT NULL,
    author     TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    deadline   DATETIME NOT NULL,
    remind_at  DATETIME,
    closed_at  DATETIME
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
    decided_at  DATETIME,
    note        TEXT NOT NULL,
    request_id  TEXT NOT NULL,
    PRIMARY KEY (review_id, resource_id)
);
CREATE INDEX access_items_by_resource ON access_items (resource_id);
