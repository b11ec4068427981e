-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);


CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;


CREATE FUNCTION public.trigrams(words text) RETURNS tsvector
    LANGUAGE sql IMMUTABLE STRICT COST 1000 PARALLEL SAFE
    AS $$
    SELECT array_to_tsvector(ARRAY(SELECT substr(words, generate_series(1, length(words)), 3)))
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.access_items (
    review_id text NOT NULL,
    resource_id text NOT NULL,
    template text NOT NULL,
    name text NOT NULL,
    team text NOT NULL,
    environment text NOT NULL,
    choice text NOT NULL,
    settled text NOT NULL,
    grants text NOT NULL,
    decided_by text NOT NULL,
    decided_at timestamp with time zone,
    note text NOT NULL,
    request_id text NOT NULL,
    snapshot text DEFAULT ''::text NOT NULL
);


CREATE TABLE public.access_reviews (
    id text NOT NULL,
    title text NOT NULL,
    scope text NOT NULL,
    author text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    deadline timestamp with time zone NOT NULL,
    remind_at timestamp with time zone,
    closed_at timestamp with time zone
);


CREATE TABLE public.account_links (
    person_id text NOT NULL,
    service text NOT NULL,
    account_id text NOT NULL,
    person_name text NOT NULL,
    channel text NOT NULL,
    account_name text NOT NULL,
    code_hash text NOT NULL,
    confirm_by timestamp with time zone NOT NULL,
    linked_at timestamp with time zone
);


CREATE TABLE public.actor_emails (
    email text NOT NULL,
    actor_id text NOT NULL
);


CREATE TABLE public.addresses (
    owner text NOT NULL,
    folded text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL
);


CREATE TABLE public.alarms (
    resource_id text NOT NULL,
    kind text NOT NULL,
    subject text NOT NULL,
    at timestamp with time zone NOT NULL
);


CREATE TABLE public.alerts (
    subject text NOT NULL,
    text_hash text NOT NULL
);


CREATE TABLE public.applies (
    resource_id text NOT NULL,
    repository text NOT NULL,
    request_id text NOT NULL,
    commit_sha text NOT NULL,
    landed_at timestamp with time zone NOT NULL,
    status text NOT NULL,
    message text NOT NULL
);


CREATE TABLE public.baskets (
    id text NOT NULL,
    owner_id text NOT NULL,
    team text NOT NULL,
    environment text NOT NULL,
    item_count integer NOT NULL,
    revises text NOT NULL,
    request_id text NOT NULL,
    content text NOT NULL,
    changed_at timestamp with time zone NOT NULL
);


CREATE TABLE public.bindings (
    target text NOT NULL COLLATE pg_catalog."C",
    repository text NOT NULL,
    file text NOT NULL,
    path text NOT NULL,
    object_key text NOT NULL,
    namespace text NOT NULL,
    module_file text NOT NULL,
    content text NOT NULL
);


CREATE TABLE public.campaign_items (
    campaign_id text NOT NULL,
    resource_id text NOT NULL,
    label text NOT NULL,
    request_id text NOT NULL,
    problem text NOT NULL
);


CREATE TABLE public.campaigns (
    id text NOT NULL,
    template text NOT NULL,
    version integer NOT NULL,
    reason text NOT NULL,
    author text NOT NULL,
    stopped boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    fields text,
    keeps_version boolean DEFAULT false NOT NULL
);


CREATE TABLE public.claims (
    name text NOT NULL,
    request_id text NOT NULL,
    resource_id text NOT NULL
);


CREATE TABLE public.damages (
    resource_id text NOT NULL,
    repository text NOT NULL,
    path text NOT NULL,
    problem text NOT NULL,
    team text DEFAULT ''::text NOT NULL
);


CREATE TABLE public.definitions (
    repository text NOT NULL,
    file text NOT NULL,
    path text NOT NULL,
    "position" integer NOT NULL,
    file_key text NOT NULL,
    object_key text NOT NULL,
    type text NOT NULL,
    kind text NOT NULL,
    namespace text NOT NULL,
    name text NOT NULL,
    cloud_name text NOT NULL,
    team_tag text NOT NULL
);


CREATE TABLE public.dictionaries (
    id integer NOT NULL,
    subject text NOT NULL,
    uses integer NOT NULL,
    content bytea NOT NULL
);


ALTER TABLE public.dictionaries ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.dictionaries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.evaluations (
    id bigint NOT NULL,
    request_id text NOT NULL,
    revision integer NOT NULL,
    occasion text NOT NULL,
    policy_revision text NOT NULL,
    result text NOT NULL,
    item_results text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    input bytea NOT NULL
);


ALTER TABLE public.evaluations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.evaluations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.event_resources (
    event_seq bigint NOT NULL,
    template text NOT NULL,
    name text NOT NULL,
    team text NOT NULL,
    environment text NOT NULL
);


CREATE TABLE public.event_texts (
    seq bigint NOT NULL,
    words text NOT NULL
);


CREATE TABLE public.events (
    seq bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    actor_id text NOT NULL,
    actor_name text NOT NULL,
    request_id text NOT NULL,
    revision integer NOT NULL,
    digest text NOT NULL,
    policy_revision text NOT NULL,
    commit_sha text NOT NULL,
    note text NOT NULL,
    previous text NOT NULL,
    hash text NOT NULL
);


CREATE TABLE public.exceptions (
    resource_id text NOT NULL,
    rule text NOT NULL,
    last_day text NOT NULL,
    argument text NOT NULL
);


CREATE TABLE public.gate_uses (
    repository text NOT NULL,
    template text NOT NULL,
    request_id text NOT NULL,
    gated boolean NOT NULL
);


CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.incidents (
    id bigint NOT NULL,
    kind text NOT NULL,
    repository text NOT NULL,
    cause text NOT NULL,
    at timestamp with time zone NOT NULL,
    acknowledged_by text NOT NULL,
    acknowledged_at timestamp with time zone
);


ALTER TABLE public.incidents ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.incidents_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.item_records (
    item_id text NOT NULL,
    record text NOT NULL
);


CREATE TABLE public.link_codes (
    person_id text NOT NULL,
    person_name text NOT NULL,
    code_hash text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE public.links (
    owner text NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C",
    pattern text NOT NULL,
    actions text NOT NULL
);


CREATE TABLE public.lookouts (
    environment text NOT NULL,
    holder text NOT NULL,
    held_until timestamp with time zone NOT NULL
);


CREATE TABLE public.manifests (
    repository text NOT NULL,
    file text NOT NULL,
    path text NOT NULL,
    name text NOT NULL,
    object_key text DEFAULT ''::text NOT NULL,
    label text DEFAULT ''::text NOT NULL
);


CREATE TABLE public.objects (
    resource_id text NOT NULL,
    api_version text NOT NULL,
    kind text NOT NULL,
    namespace text NOT NULL,
    name text NOT NULL,
    environment text NOT NULL,
    departing boolean NOT NULL,
    commit_sha text NOT NULL,
    due boolean NOT NULL,
    version text NOT NULL,
    problem text NOT NULL,
    finding text NOT NULL,
    refused text DEFAULT ''::text NOT NULL
);


CREATE TABLE public.parties (
    request_id text NOT NULL,
    role text NOT NULL,
    party text NOT NULL
);


CREATE TABLE public.plan_texts (
    request_id text NOT NULL,
    fingerprint text NOT NULL,
    text text NOT NULL
);


CREATE TABLE public.provider_answers (
    person_id text NOT NULL,
    provider_groups text,
    refused boolean NOT NULL,
    answered_at timestamp with time zone NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    verified_email text DEFAULT ''::text NOT NULL
);


CREATE TABLE public.repositories (
    name text NOT NULL,
    indexed text NOT NULL,
    format integer DEFAULT 0 NOT NULL
);


CREATE TABLE public.request_field_texts (
    request_seq bigint NOT NULL,
    field_text text NOT NULL
);


CREATE TABLE public.request_items (
    id text NOT NULL,
    request_id text NOT NULL,
    request_seq bigint NOT NULL,
    resource_id text NOT NULL,
    repository text NOT NULL,
    action text NOT NULL,
    template text NOT NULL,
    name text NOT NULL,
    location text NOT NULL,
    identities text NOT NULL,
    search_text text NOT NULL
);


CREATE TABLE public.requests (
    seq bigint NOT NULL,
    id text NOT NULL,
    action text NOT NULL,
    state text NOT NULL,
    repository text NOT NULL,
    resource_id text NOT NULL,
    template text NOT NULL,
    name text NOT NULL,
    team text NOT NULL,
    owner text NOT NULL,
    environment text NOT NULL,
    title text NOT NULL,
    authors text NOT NULL,
    revision integer NOT NULL,
    digest text NOT NULL,
    step integer NOT NULL,
    decision text NOT NULL,
    policy_revision text NOT NULL,
    seats text NOT NULL,
    risk integer NOT NULL,
    claimant text NOT NULL,
    mandate text NOT NULL,
    campaign_id text NOT NULL,
    cause text NOT NULL,
    obstacle text NOT NULL,
    blocked boolean NOT NULL,
    bypass text NOT NULL,
    version bigint NOT NULL,
    idempotency_key text,
    idempotency_hash text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    active_at timestamp with time zone NOT NULL,
    waiting_since timestamp with time zone,
    approved_at timestamp with time zone,
    remind_at timestamp with time zone,
    due_at timestamp with time zone,
    plan text NOT NULL,
    awaits_plan boolean NOT NULL,
    reset_cause text DEFAULT ''::text NOT NULL,
    reset_due boolean DEFAULT false NOT NULL,
    location text DEFAULT ''::text NOT NULL,
    item_count integer DEFAULT 1 NOT NULL,
    via text DEFAULT ''::text NOT NULL,
    emergency text DEFAULT ''::text NOT NULL
);


ALTER TABLE public.requests ALTER COLUMN seq ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.requests_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.resource_names (
    name text NOT NULL,
    resource_id text NOT NULL
);


CREATE TABLE public.resources (
    id text NOT NULL,
    repository text NOT NULL,
    path text NOT NULL,
    template text NOT NULL,
    version integer NOT NULL,
    name text NOT NULL,
    team text NOT NULL,
    environment text NOT NULL,
    removed boolean NOT NULL,
    commit_sha text NOT NULL,
    changed_at timestamp with time zone,
    vouched boolean NOT NULL,
    edited boolean NOT NULL,
    term_start timestamp with time zone,
    expires_at timestamp with time zone,
    protected_at timestamp with time zone,
    status text NOT NULL,
    status_message text NOT NULL,
    synced boolean NOT NULL,
    departing text NOT NULL,
    rollout text NOT NULL,
    report text NOT NULL,
    record text NOT NULL,
    record_edited_in text DEFAULT ''::text NOT NULL,
    reserved text DEFAULT ''::text NOT NULL,
    location text DEFAULT ''::text NOT NULL,
    identities text DEFAULT ''::text NOT NULL,
    search_text text DEFAULT ''::text NOT NULL,
    location_name text DEFAULT ''::text NOT NULL,
    service text DEFAULT ''::text NOT NULL
);


CREATE TABLE public.restore_marks (
    mark text NOT NULL
);


CREATE TABLE public.reviews (
    id bigint NOT NULL,
    request_id text NOT NULL,
    revision integer NOT NULL,
    digest text NOT NULL,
    reviewer text NOT NULL,
    verdict text NOT NULL,
    comment text NOT NULL,
    ended text NOT NULL,
    created_at timestamp with time zone NOT NULL
);


ALTER TABLE public.reviews ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.reviews_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.revision_reads (
    request_id text NOT NULL,
    reader_id text NOT NULL,
    revision integer NOT NULL
);


CREATE TABLE public.revisions (
    request_id text NOT NULL,
    number integer NOT NULL,
    digest text NOT NULL,
    reason text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    proposal bytea NOT NULL
);


CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);


CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;


CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);


CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);


CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);


CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;


CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);


CREATE TABLE public.session_items (
    name_hash text NOT NULL,
    session_hash text NOT NULL,
    sealed bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE public.sessions (
    token_hash text NOT NULL,
    actor text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    sealed bytea NOT NULL
);


CREATE TABLE public.slack_clicks (
    id text NOT NULL,
    account_id text NOT NULL,
    request_id text NOT NULL,
    received_at timestamp with time zone NOT NULL
);


CREATE TABLE public.slack_messages (
    request_id text NOT NULL,
    channel text NOT NULL,
    version bigint NOT NULL,
    message_id text NOT NULL,
    content_hash text NOT NULL,
    notice_id text NOT NULL,
    posting_since timestamp with time zone
);


CREATE TABLE public.slow_remotes (
    repository text NOT NULL,
    process text NOT NULL,
    problem text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE public.steps (
    request_id text NOT NULL,
    number integer NOT NULL,
    state text NOT NULL,
    branch text NOT NULL,
    since text NOT NULL,
    head text NOT NULL,
    head_digest text NOT NULL,
    pushes text NOT NULL,
    mr_number bigint NOT NULL,
    mr_url text NOT NULL,
    announced text NOT NULL,
    shown text NOT NULL,
    seen text NOT NULL,
    landed text NOT NULL,
    turn_at timestamp with time zone,
    cleared_at timestamp with time zone,
    confirmed boolean NOT NULL,
    exchange text NOT NULL,
    pipeline bigint DEFAULT 0 NOT NULL,
    thread text DEFAULT '{}'::text NOT NULL
);


CREATE TABLE public.unreported_restores (
    process text NOT NULL
);


ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);


ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);


INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-6cb5b833975f958ff8a5b105', 'aws-sqs-queue', 'checkout', 'payments', 'dev', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-7099d9594f259b2fd8b22bd4', 'postgres-database', 'checkout', 'payments', 'dev', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-bdb0b7b6c4e12805be4f629e', 'aws-iam-role', 'checkout', 'payments', 'dev', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-76eb0c008f637a2d838ecd83', 'aws-sqs-queue', 'doomed', 'payments', 'dev', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-dc51cb53b7d6a5f5161d1369', 'aws-sqs-queue', 'invoices-us', 'payments', 'prod', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-8a5e3a56aa3c40aad5651b24', 'settings', 'one', 'payments', 'dev', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-355507d914b2f290dba4bd0c', 'settings', 'patched', 'payments', 'dev', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-19929f48ddf48c8b495e33c8', 'aws-iam-role', 'reader', 'payments', 'dev', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-66464ce7ae8217e671744247', 'aws-iam-role', 'rescue', 'payments', 'dev', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-1af975211d37588c6d061609', 'settings', 'two', 'payments', 'dev', '', '', 'null', 'null', NULL, '', '', '');
INSERT INTO public.access_items VALUES ('rev-4ns5kcowe5', 'res-6fe074171605d6c85c469a9f', 'aws-sqs-queue', 'invoices', 'payments', 'dev', 'keep', '', 'null', '{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}', '2027-01-02 11:17:15.11006+00', '', '', '{"reached_by":["The role reader (team payments): read, until 1 February 2027 at 11:16 UTC"],"commit":"be1bcb405b4339040d7b834327c884214179c1e1"}');


INSERT INTO public.access_reviews VALUES ('rev-4ns5kcowe5', 'Quarterly', 'every resource', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', '2027-01-02 11:17:14.648633+00', '2027-01-23 00:00:00+00', '2027-01-20 00:00:00+00', NULL);


INSERT INTO public.account_links VALUES ('demo|secops1', 'T0ACME', 'U0SECOPS1', 'secops1', 'chat', 'one', '', '2027-01-02 11:17:14.585057+00', '2027-01-02 11:17:14.585057+00');


INSERT INTO public.actor_emails VALUES ('dev1@example.com', 'demo|dev1');
INSERT INTO public.actor_emails VALUES ('secops2@example.com', 'demo|secops2');
INSERT INTO public.actor_emails VALUES ('admin@example.com', 'demo|admin');
INSERT INTO public.actor_emails VALUES ('oncall@example.com', 'demo|oncall');
INSERT INTO public.actor_emails VALUES ('secops1@example.com', 'demo|secops1');


INSERT INTO public.addresses VALUES ('res-6fe074171605d6c85c469a9f', 'arn:aws:sqs:eu-west-1:111122223333:invoices', 'arn:aws:sqs:eu-west-1:111122223333:invoices');
INSERT INTO public.addresses VALUES ('res-19929f48ddf48c8b495e33c8', 'arn:aws:iam::111122223333:role/reader', 'arn:aws:iam::111122223333:role/reader');
INSERT INTO public.addresses VALUES ('res-54b6ccd6b00086694cc4b117', 'arn:aws:sqs:eu-west-1:111122223333:retired', 'arn:aws:sqs:eu-west-1:111122223333:retired');
INSERT INTO public.addresses VALUES ('req-hrlupkoaul', 'arn:aws:sqs:eu-west-1:111122223333:orders', 'arn:aws:sqs:eu-west-1:111122223333:orders');
INSERT INTO public.addresses VALUES ('res-bdb0b7b6c4e12805be4f629e', 'arn:aws:iam::111122223333:role/payments-dev-checkout', 'arn:aws:iam::111122223333:role/payments-dev-checkout');
INSERT INTO public.addresses VALUES ('res-6cb5b833975f958ff8a5b105', 'arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout', 'arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout');
INSERT INTO public.addresses VALUES ('res-6cb5b833975f958ff8a5b105', 'arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout-dlq', 'arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout-dlq');
INSERT INTO public.addresses VALUES ('res-dc51cb53b7d6a5f5161d1369', 'arn:aws:sqs:us-east-1:777788889999:payments-prod-invoices-us', 'arn:aws:sqs:us-east-1:777788889999:payments-prod-invoices-us');
INSERT INTO public.addresses VALUES ('res-66464ce7ae8217e671744247', 'arn:aws:iam::111122223333:role/payments-dev-rescue', 'arn:aws:iam::111122223333:role/payments-dev-rescue');
INSERT INTO public.addresses VALUES ('res-76eb0c008f637a2d838ecd83', 'arn:aws:sqs:eu-west-1:111122223333:payments-dev-doomed', 'arn:aws:sqs:eu-west-1:111122223333:payments-dev-doomed');
INSERT INTO public.addresses VALUES ('req-rer7xqr3sh', 'arn:aws:iam::777788889999:role/payments-prod-auditor', 'arn:aws:iam::777788889999:role/payments-prod-auditor');


INSERT INTO public.alarms VALUES ('res-19929f48ddf48c8b495e33c8', 'expiring', '2027-02-01T11:16:57Z', '2027-01-25 11:16:57+00');
INSERT INTO public.alarms VALUES ('res-19929f48ddf48c8b495e33c8', 'expired', '2027-02-01T11:16:57Z', '2027-02-01 11:16:57+00');
INSERT INTO public.alarms VALUES ('res-66464ce7ae8217e671744247', 'expiring', '2027-01-02T12:17:12Z', '2027-01-02 12:02:12+00');
INSERT INTO public.alarms VALUES ('res-66464ce7ae8217e671744247', 'expired', '2027-01-02T12:17:12Z', '2027-01-02 12:17:12+00');
INSERT INTO public.alarms VALUES ('res-76eb0c008f637a2d838ecd83', 'unprotected', '', '2027-01-02 11:18:14.190566+00');


INSERT INTO public.baskets VALUES ('892e446549bf5c77d7ddcd741c7801fc', 'demo|dev1', 'payments', 'dev', 2, '', '', '{"ID":"892e446549bf5c77d7ddcd741c7801fc","Team":"payments","Environment":"dev","Reason":"The checkout service needs it.","Fields":null,"Items":[{"Key":"1","Draft":{"Action":"","Template":"aws-sqs-queue","Team":"payments","Environment":"dev","Resource":"","From":"","Inputs":{"name":"refunds"},"Whole":false,"Base":"","TransferTo":"","Terms":{},"Reason":""}},{"Key":"2","Draft":{"Action":"","Template":"aws-sqs-queue","Team":"payments","Environment":"dev","Resource":"","From":"","Inputs":{"name":"returns"},"Whole":false,"Base":"","TransferTo":"","Terms":{},"Reason":""}}],"Revises":"","Revision":0,"Request":"","Nonce":"BUDXJKFSE2LB2QKZABX3YAARHN"}', '2027-01-02 11:17:15.143642+00');


INSERT INTO public.bindings VALUES ('2463a47d5a96bf6d73880cd3739c5be0', 'infra', '8bff3a63c216411afc1e3e61ed56b092', 'dev/payments/aws-sqs-queue-invoices.yaml', 'afe78f9ca074fa4cc9065fe8fea8bfc7', 'payments', '', '{"holder":{"kind":"policy","name":"invoices","groups":["policy/invoices"]},"target":{"kind":"definition","system":"aws","name":"policy/invoices"}}');
INSERT INTO public.bindings VALUES ('6707f0664f40bc116bd21fd34b47a899', 'infra', '6e1add0bd0f1dfc9f88aeda078059cc9', 'dev/payments/aws-iam-role-reader.yaml', 'daeb2c76075f64d891ea04324fb4f5b6', 'payments', '', '{"holder":{"kind":"service account","name":"payments/reader","groups":["namespace/payments","namespace/*"]},"target":{"kind":"itself"},"level":"assume"}');
INSERT INTO public.bindings VALUES ('5d46e8d8daa467dde49c329f99905629', 'infra', '6e1add0bd0f1dfc9f88aeda078059cc9', 'dev/payments/aws-iam-role-reader.yaml', 'daeb2c76075f64d891ea04324fb4f5b6', 'payments', '', '{"holder":{"kind":"namespace","name":"payments","groups":["namespace/payments","namespace/*"]},"target":{"kind":"members","system":"aws","name":"role/reader"}}');
INSERT INTO public.bindings VALUES ('arn sqs:invoices', 'infra', '6e1add0bd0f1dfc9f88aeda078059cc9', 'dev/payments/aws-iam-role-reader.yaml', 'daeb2c76075f64d891ea04324fb4f5b6', 'payments', '', '{"holder":{"kind":"role","name":"reader","groups":["role/reader"]},"target":{"kind":"arn","system":"aws","name":"arn:aws:sqs:eu-west-1:111122223333:invoices"},"actions":["sqs:ReceiveMessage"]}');
INSERT INTO public.bindings VALUES ('3b5e24eafe7db4da6dcbc817b801b749', 'infra', '8e5910ad598485b5ed72caf7bb46b425', 'clusters/dev/teams/payments/aws-iam-role-checkout.yaml', 'be80eb736f5bd176ce11ffd983629fc2', 'payments', '', '{"holder":{"kind":"service account","name":"payments/checkout","groups":["namespace/payments","namespace/*"]},"target":{"kind":"itself"},"level":"assume"}');
INSERT INTO public.bindings VALUES ('d411b7e7ee43a8a5fb86ef59b4370d87', 'infra', '8e5910ad598485b5ed72caf7bb46b425', 'clusters/dev/teams/payments/aws-iam-role-checkout.yaml', 'be80eb736f5bd176ce11ffd983629fc2', 'payments', '', '{"holder":{"kind":"namespace","name":"payments","groups":["namespace/payments","namespace/*"]},"target":{"kind":"members","system":"aws","name":"role/payments-dev-checkout"}}');
INSERT INTO public.bindings VALUES ('458d3cbd0f65c97a3d76624afc9a05ac', 'infra', '8e5910ad598485b5ed72caf7bb46b425', 'clusters/dev/teams/payments/aws-iam-role-checkout.yaml', 'be80eb736f5bd176ce11ffd983629fc2', 'payments', '', '{"holder":{"kind":"namespace","name":"payments","groups":["namespace/payments","namespace/*"]},"target":{"kind":"members","system":"aws","name":"role/checkout"}}');
INSERT INTO public.bindings VALUES ('arn sqs:payments-dev-checkout', 'infra', '8e5910ad598485b5ed72caf7bb46b425', 'clusters/dev/teams/payments/aws-iam-role-checkout.yaml', 'be80eb736f5bd176ce11ffd983629fc2', 'payments', '', '{"holder":{"kind":"role","name":"payments-dev-checkout","groups":["role/payments-dev-checkout","role/checkout"]},"target":{"kind":"arn","system":"aws","name":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},"actions":["sqs:GetQueueAttributes","sqs:GetQueueUrl","sqs:SendMessage"]}');
INSERT INTO public.bindings VALUES ('arn sqs:payments-dev-checkout', 'infra', '8e5910ad598485b5ed72caf7bb46b425', 'clusters/dev/teams/payments/aws-iam-role-checkout.yaml', 'be80eb736f5bd176ce11ffd983629fc2', 'payments', '', '{"holder":{"kind":"role","name":"payments-dev-checkout","groups":["role/payments-dev-checkout","role/checkout"]},"target":{"kind":"arn","system":"aws","name":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},"actions":["sqs:ChangeMessageVisibility","sqs:DeleteMessage","sqs:GetQueueAttributes","sqs:GetQueueUrl","sqs:ReceiveMessage"]}');
INSERT INTO public.bindings VALUES ('fdc3788f2864cb83b4bae8197b3f3c2e', 'infra', 'c9d22d8b9be683896a93655093ed9a5f', 'clusters/dev/teams/payments/aws-sqs-queue-checkout.yaml', 'e22ad63a806b20f822a278e789271501', 'payments', '', '{"holder":{"kind":"policy","name":"checkout","groups":["policy/checkout"]},"target":{"kind":"definition","system":"aws","name":"policy/checkout"}}');
INSERT INTO public.bindings VALUES ('8ec10537c15d6d26136943459510ab6d', 'infra', 'c9d22d8b9be683896a93655093ed9a5f', 'clusters/dev/teams/payments/aws-sqs-queue-checkout.yaml', '815bb35292353d60c5a7aae7031b9227', 'payments', '', '{"holder":{"kind":"policy","name":"checkout-dlq","groups":["policy/checkout-dlq"]},"target":{"kind":"definition","system":"aws","name":"policy/checkout-dlq"}}');
INSERT INTO public.bindings VALUES ('ab86b764396444627acf35dadc06cd48', 'infra', 'ba780d4147708718d2c1bee2eeb0bb8e', 'clusters/dev/teams/payments/postgres-database-checkout.yaml', '9de83e507cf3dd76f73157c36996c96b', 'payments', '', '{"holder":{"kind":"secret","name":"payments/checkout-user-postgres","groups":["namespace/payments","namespace/*"]},"target":{"kind":"itself"},"level":"connect"}');
INSERT INTO public.bindings VALUES ('355661ac390d20742e74d1bc598a1491', 'infra', 'ba780d4147708718d2c1bee2eeb0bb8e', 'clusters/dev/teams/payments/postgres-database-checkout.yaml', '9de83e507cf3dd76f73157c36996c96b', 'payments', '', '{"holder":{"kind":"namespace","name":"payments","groups":["namespace/payments","namespace/*"]},"target":{"kind":"members","system":"postgres","name":"login/payments_dev_checkout_user_f37352","scope":"shared-postgres"}}');
INSERT INTO public.bindings VALUES ('6f454081aa5804a33c2393796a3940cc', 'infra', 'ba780d4147708718d2c1bee2eeb0bb8e', 'clusters/dev/teams/payments/postgres-database-checkout.yaml', '49fde444f2e4a1788ed246536e328e0f', 'payments', '', '{"holder":{"kind":"login","name":"payments_dev_checkout_user_f37352","groups":["login/payments_dev_checkout_user_f37352"]},"target":{"kind":"named","system":"postgres","type":"database","name":"payments_dev_checkout_f37352","scope":"shared-postgres"},"level":"admin","actions":["member of payments_dev_checkout_f37352:owner"]}');
INSERT INTO public.bindings VALUES ('66d5b27f9a199d3edc5cb2a64a53b7af', 'infra', 'de4d35eea2043cbf9f5c8d816b33b623', 'clusters/prod-use1/teams/payments/aws-sqs-queue-invoices-us.yaml', '4a8a9202f5d3573639f23432c39e9a89', 'payments', '', '{"holder":{"kind":"policy","name":"invoices-us","groups":["policy/invoices-us"]},"target":{"kind":"definition","system":"aws","name":"policy/invoices-us"}}');
INSERT INTO public.bindings VALUES ('7954a890a83481f43f0957f6e7ba8f77', 'infra', '2e90857066c1757f6663818557a01e1e', 'clusters/dev/teams/payments/aws-iam-role-rescue.yaml', 'a414d6352ed0cccc5a703918b56e422c', 'payments', '', '{"holder":{"kind":"service account","name":"payments/rescue","groups":["namespace/payments","namespace/*"]},"target":{"kind":"itself"},"level":"assume"}');
INSERT INTO public.bindings VALUES ('3d420c6f876857e26a13910f426efe84', 'infra', '2e90857066c1757f6663818557a01e1e', 'clusters/dev/teams/payments/aws-iam-role-rescue.yaml', 'a414d6352ed0cccc5a703918b56e422c', 'payments', '', '{"holder":{"kind":"namespace","name":"payments","groups":["namespace/payments","namespace/*"]},"target":{"kind":"members","system":"aws","name":"role/payments-dev-rescue"}}');
INSERT INTO public.bindings VALUES ('529d7795c200d0b230ec17699d4dead3', 'infra', '2e90857066c1757f6663818557a01e1e', 'clusters/dev/teams/payments/aws-iam-role-rescue.yaml', 'a414d6352ed0cccc5a703918b56e422c', 'payments', '', '{"holder":{"kind":"namespace","name":"payments","groups":["namespace/payments","namespace/*"]},"target":{"kind":"members","system":"aws","name":"role/rescue"}}');
INSERT INTO public.bindings VALUES ('arn sqs:elsewhere', 'infra', '2e90857066c1757f6663818557a01e1e', 'clusters/dev/teams/payments/aws-iam-role-rescue.yaml', 'a414d6352ed0cccc5a703918b56e422c', 'payments', '', '{"holder":{"kind":"role","name":"payments-dev-rescue","groups":["role/payments-dev-rescue","role/rescue"]},"target":{"kind":"arn","system":"aws","name":"arn:aws:sqs:eu-west-1:111122223333:elsewhere"},"actions":["sqs:SendMessage"]}');
INSERT INTO public.bindings VALUES ('921c04756285985482a858d694bc55ce', 'infra', 'c52179f4f87a844f559235cd0597afd6', 'clusters/dev/teams/payments/aws-sqs-queue-doomed.yaml', 'ac9e2ae52cd321d1f3fa8ca2c6f99e37', 'payments', '', '{"holder":{"kind":"policy","name":"doomed","groups":["policy/doomed"]},"target":{"kind":"definition","system":"aws","name":"policy/doomed"}}');


INSERT INTO public.campaign_items VALUES ('cam-fqvja5bd4i', 'res-8a5e3a56aa3c40aad5651b24', 'dev/payments/one', 'req-zodcp5tzig', '');
INSERT INTO public.campaign_items VALUES ('cam-fqvja5bd4i', 'res-355507d914b2f290dba4bd0c', 'dev/payments/patched', 'req-zodcp5tzig', '');
INSERT INTO public.campaign_items VALUES ('cam-fqvja5bd4i', 'res-1af975211d37588c6d061609', 'dev/payments/two', 'req-zodcp5tzig', '');


INSERT INTO public.campaigns VALUES ('cam-fqvja5bd4i', 'settings', 2, 'Tiers.', '{"id":"demo|admin","name":"admin","email":"admin@example.com"}', false, '2027-01-02 11:17:08.615949+00', '{"ticket":"OPS-1"}', false);


INSERT INTO public.claims VALUES ('39a30dba134ebb333e77d9602746c28a', 'req-hrlupkoaul', 'res-bb5e76444258ea29ac0d4ef8');
INSERT INTO public.claims VALUES ('75de2ff0b496cd3246c658f193c3df26', 'req-hrlupkoaul', 'res-bb5e76444258ea29ac0d4ef8');
INSERT INTO public.claims VALUES ('e7bbf05c5b20b488e1e32017fc3e73c0', 'req-hrlupkoaul', 'res-bb5e76444258ea29ac0d4ef8');
INSERT INTO public.claims VALUES ('b043c80cc06a78733abf8e8df29c5797', 'req-hrlupkoaul', 'res-bb5e76444258ea29ac0d4ef8');
INSERT INTO public.claims VALUES ('fc20ae66420cdaceab3ca049816df6d7', 'req-hrlupkoaul', 'res-bb5e76444258ea29ac0d4ef8');
INSERT INTO public.claims VALUES ('6ebbb5f7340bb8459f02db27ab30e7d2', 'req-hrlupkoaul', 'res-bb5e76444258ea29ac0d4ef8');
INSERT INTO public.claims VALUES ('4bf33fb379100a82a1cbdc626a48b6c2', 'req-nxljsvv54x', 'res-02136ead8143ded38505d8c2');
INSERT INTO public.claims VALUES ('ce36db2c074bae9d74380e462d6828e5', 'req-nxljsvv54x', 'res-02136ead8143ded38505d8c2');
INSERT INTO public.claims VALUES ('b776ed02e127e26ab23e38f2bd348d51', 'req-nxljsvv54x', 'res-02136ead8143ded38505d8c2');
INSERT INTO public.claims VALUES ('9b8df52d8324a1fc0c82d1d1b348aaa0', 'req-nxljsvv54x', 'res-02136ead8143ded38505d8c2');
INSERT INTO public.claims VALUES ('9c887aa34f45f73855e9a76140c796bc', 'req-7wk5shrqdg', 'res-3a75c6f260dbb8a2e187e520');
INSERT INTO public.claims VALUES ('d78725939786ca0fb615dfc722c2da56', 'req-7wk5shrqdg', 'res-3a75c6f260dbb8a2e187e520');
INSERT INTO public.claims VALUES ('62ea877e41cb50dcb78b2080e5ba8a13', 'req-7wk5shrqdg', 'res-3a75c6f260dbb8a2e187e520');
INSERT INTO public.claims VALUES ('017d345fde447fd88b68cb5783a2deb4', 'req-7wk5shrqdg', 'res-3a75c6f260dbb8a2e187e520');
INSERT INTO public.claims VALUES ('469d10af80986e91cf2157f8843beead', 'req-uiwkiacwo5', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.claims VALUES ('e10644837cff74006495fe9f1ce7d9dc', 'req-uiwkiacwo5', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.claims VALUES ('3835bed36346c50fe349a6f8f610b327', 'req-uiwkiacwo5', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.claims VALUES ('f7941ad59f387b204bb767db5c353bff', 'req-uiwkiacwo5', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.claims VALUES ('b46bf7ffc849375e9b7b2ecb092b2a60', 'req-37eaajys3u', 'res-ba8292c39cdc3e1f2001bf5d');
INSERT INTO public.claims VALUES ('4d77104113e5c8d3043e84f7140a76ce', 'req-37eaajys3u', 'res-ba8292c39cdc3e1f2001bf5d');
INSERT INTO public.claims VALUES ('e4f4001879c9ac791dc48afc95ef6175', 'req-37eaajys3u', 'res-ba8292c39cdc3e1f2001bf5d');
INSERT INTO public.claims VALUES ('5391e84567e08b0ff99ffa8f57bc7cf4', 'req-37eaajys3u', 'res-ba8292c39cdc3e1f2001bf5d');
INSERT INTO public.claims VALUES ('77609587effdde93a21007f48d6c0a30', 'req-xsnutuuy7p', 'res-15bf9086d274dc400b2424cb');
INSERT INTO public.claims VALUES ('d63ced7fb10b6ca6aa952a6aecfc5cef', 'req-xsnutuuy7p', 'res-15bf9086d274dc400b2424cb');
INSERT INTO public.claims VALUES ('acd44028b867e17879522556d5954368', 'req-xsnutuuy7p', 'res-15bf9086d274dc400b2424cb');
INSERT INTO public.claims VALUES ('bfe6ca0e3d3bd30bf44e8fc579648732', 'req-xsnutuuy7p', 'res-15bf9086d274dc400b2424cb');
INSERT INTO public.claims VALUES ('49ac3327ea8ac52ddaabc13b85ce1a89', 'req-zodcp5tzig', 'res-8a5e3a56aa3c40aad5651b24');
INSERT INTO public.claims VALUES ('804d357bb00446a0c77d40378ad585ba', 'req-zodcp5tzig', 'res-8a5e3a56aa3c40aad5651b24');
INSERT INTO public.claims VALUES ('27a784c1b7af1becba18e14316b4603d', 'req-zodcp5tzig', 'res-8a5e3a56aa3c40aad5651b24');
INSERT INTO public.claims VALUES ('b8564efc1690d7d9258ec58c9b221428', 'req-zodcp5tzig', 'res-8a5e3a56aa3c40aad5651b24');
INSERT INTO public.claims VALUES ('469d10af80986e91cf2157f8843beead', 'req-zodcp5tzig', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.claims VALUES ('e10644837cff74006495fe9f1ce7d9dc', 'req-zodcp5tzig', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.claims VALUES ('3835bed36346c50fe349a6f8f610b327', 'req-zodcp5tzig', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.claims VALUES ('f7941ad59f387b204bb767db5c353bff', 'req-zodcp5tzig', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.claims VALUES ('bce9129bf1a6f1bbd1e8b8d583bf3748', 'req-zodcp5tzig', 'res-1af975211d37588c6d061609');
INSERT INTO public.claims VALUES ('0782795c0387ad1ab94cacf1cff513ff', 'req-zodcp5tzig', 'res-1af975211d37588c6d061609');
INSERT INTO public.claims VALUES ('03115dac9aab220d713782d5b3e6ed7c', 'req-zodcp5tzig', 'res-1af975211d37588c6d061609');
INSERT INTO public.claims VALUES ('d944ef60cd460ef0c97c76053251a7af', 'req-zodcp5tzig', 'res-1af975211d37588c6d061609');
INSERT INTO public.claims VALUES ('27365a086e47820fcc61a902aa686a26', 'req-ubjwmmdxn4', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.claims VALUES ('c7c1a66e5ac4f7315940f17cca231025', 'req-ubjwmmdxn4', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.claims VALUES ('67191694acaf561bb12c5282dfd59145', 'req-ubjwmmdxn4', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.claims VALUES ('c42e6217eadc7226f09a9f299531ea5a', 'req-ubjwmmdxn4', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.claims VALUES ('22708303da84b293a4e31d3ca158eb02', 'req-ubjwmmdxn4', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.claims VALUES ('84ffbab97eeaf688bdd8f31ea0dbefed', 'req-ubjwmmdxn4', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.claims VALUES ('bb1486fcf345ec8dbe564a05247b9752', 'req-rer7xqr3sh', 'res-0d5514d8b42054c737f1c6a0');
INSERT INTO public.claims VALUES ('799bb4e04be24fe3a4014bec7f9bd0d5', 'req-rer7xqr3sh', 'res-0d5514d8b42054c737f1c6a0');
INSERT INTO public.claims VALUES ('000f75161b393f2590b468cfbcd97388', 'req-rer7xqr3sh', 'res-0d5514d8b42054c737f1c6a0');
INSERT INTO public.claims VALUES ('4d0fb2c2adb57c46efd7ef36f0c5c18f', 'req-rer7xqr3sh', 'res-0d5514d8b42054c737f1c6a0');
INSERT INTO public.claims VALUES ('26041da1141d7f3cfb551976b3be5284', 'req-rer7xqr3sh', 'res-0d5514d8b42054c737f1c6a0');
INSERT INTO public.claims VALUES ('8931884b9ff30e8f9fd6860548fa9250', 'req-rer7xqr3sh', 'res-0d5514d8b42054c737f1c6a0');


INSERT INTO public.definitions VALUES ('infra', '90506621c13c1fd95b6192beaa3690aa', 'dev/patched.yaml', 0, 'f7941ad59f387b204bb767db5c353bff', '4ab9a4a2e8b74f972a63cb81daaa915e', 'kubernetes//ConfigMap', 'ConfigMap', '', 'patched', '', '');


INSERT INTO public.dictionaries VALUES (5, 'revisions payments dev terraform-sqs-queue', 1, '\x28b52ffd642b54c55c00da9d501a2fd08ca636018272c326d9689bcd446a3b45cca8096b65718106cb109b05275bc7c90c0b1b5bdaa19a8e175ce10557f5ab019c019a010d0e1c1c0e8d5538140c09e341532c1c0d7230343c8b86c362c1d0d8a9d454d9504090e3016319ba0a87421b24fa3c0fd4e05030240ec8c1e06868383c5028188ca7412590c3e16134240a39383c68481e4876a158e4ca060743299d4d4231d178231e952c384b2d5571bad20b966d0b94a853662056f6460ecaa672366a74369a24adb0b9326ec44349221b357636b97062efc5a176b2309bec8bba0875ca2615890686444346e0366779708af445b3c946a3d16030188cc562b1c89591a9f73c9a9995bd91441d544b369522526f25172398e8222771ed2cd928140d0e86c6ca6efc9eed083f1779e3c2ed48a1950f725036db91422be1c6b851a4e9b6ccacec484decb249cbb65c1979257ed05978b3c98ebc1246a75c29e9c66c182bf9b9866bc926975aaae274a51d093e4821dc982b376a34491bb3c986dbe0cb952b2967b3581955820fcaccca06dfb3309b28a2786553cf59164ed96462a9a52a871be3464ed36d7ffc56ca63024f3446db190e1ff4de8976aff49e76231e9512df34dc06df9ba596aafcc1818737a88d35f6dbc609031fde73845c89812a495467931b75e1932bf9b9f86866028f5770d0c229b29272e40eb3cc934dd825eba596aa44bad291be68b26bd4e6304b3c5088f05ecaa30b0fd7b2fc98c013d383edbd1356ca1359f878e2deb48df04d92fb84dd4aaec061d6eef0bdd9a8b1314d1746fa76f01df04474ef6d0a5a787e2ebac6ef89fda6eb172ee5f286359abe9478764fd636b6abb0c9aec06136d1f8a5c477dcc9dfc313702daf1b2be50f0e3cbce9d8aec22eb554e5fabff8b6111de10a1c668b4380902b3bbab6905ce8e2c28458d93bd1d80ca932a16b99815811a4b26118e19b2a6c3610062444c834554aef49f445f949a09226125de98585d5538c945c40c2035f6a2907223545ea6503a972c1b26d6125e5cc3455aeb5bad2ab2fba186aaeec5ed89a66b3148c2b356a8b748b1e259b3cbbe7ca68251a65930b0b0b7dd185be68aec46c447491b7b96c20553283407c31db8e14fada095ce9454a9935be7265dbed6cb235cd95d3cb26997d41d79839966d5f2b29e7caa522b56403c98ecf46f0e094102b311b914d46926212ed226b14d5c1c89b0da44a85323c8d066d5355381c3048a007cf03078f3ad0070d87c461c150049487154ab2c98e783476aec4c0175dbf69616656ee8495f26453412a4895d5ef6cf4609e855cd458234d05a992ffbf01b32a11dd237c9324291f2e253ed66fbf4721e08909c9fe78043e089741028ab617b03e003cff2191b538d816be81246b0bd1138d107ffc3fe6c1d8db2291d7b27072340e0102b3769498f8e3d283d0df8059e66d2d4f5ad88059a23bba53a2bbfc814284b37b6334f6298fa35cde2c251e7a7f9377dce813aea0013306d5ef30833455f5ea99ec8f278bf04dcd0a272ca49e7d58993f1ebd37c0337f10206175a5f9b9f8440820d2c93dec6003f1590832e0ff1f169810a947898e0286b780647f34f770883f1e79a58d1a1f92392c1cc5c2612c148c647f1c827fc1b6f7f0f2eb08fe38e671d19bfe28a2f8ebd5932d0563b23ffecc05388326d2e7450b9a9d467ecf1fef89c6df61e6305b0ac63ffebf6d2451dec87647da4e94558a74a57f8799a2f1c77f87d91f7fe45f49b91d25267bb27d20f57a21844104a9052b296fabe4eb1d412ab2d452954422a151dbd93d82d4e18320fef8845d6c57613bd2e7450e338759e5304bc61ed55230aeecadb08d5da4d9bd08b28154db91422b2395bc08816c3257b69dded3fc4036b94036a980e4347ada42a57436f91f52fdce7fe7ff7f0615c4719cff779c3bbf5339ffffffffff8eaeedffff773882144306244460f685d9883b3f7f7dad68251a7d6136e26fb4dd6e4dbfa6f7ff137c2d15a9e5cebf301bc18c7d51a24e77367210b3af9fbffaa25feceb67f6f5335bcc148daff53fc8417fa4e9b69fd9ea484dec9859b67df197a41b9931be986dd4689236325b2b29335b7c4595e0839825228df04db197aa2cbc7e23547af37694f8bf094f10708ce4bc313a4821f12c2cdb1267c60cd254ffff9f193366ccaa33635631ab1e188963d9c62bf183cec2fb279374e3024f5cc38d4cbd275966a23112234aa16d90640ce28f77739148dbcb8b2265c6ac6256fd1b3928e27951649bfaff8d1a1b8a8905cc46b03ffebfd1c95efdcc2a66c9faa20b137c8fa3b45292fdf1fff1bee8dfcc92291689c51fdb50282896ec8fb7858eaa2cfc99657e596ed19b367636c94ea55c1981dea081a142c60cc00800000000000451040018c59863ceea0122b44260fae9391956b3f2427d0261411f10b8b3a0fa95a3a225c9c2a8acf698a660486a1d7286b73a47ae2488f6d6e95811ba40f96c4058e3575c7d689eca472559085427cc02d524fc94710854395879ac1dac047498957ea91d05cb6a4fc071f90ecba0ff30671eee2c14ce981f6538387129d81c0684637a4b3cfdce4331870cbbe394589cd4b003b74fd63a8cb6b04933ce85139e59459104df2252d3ff1dbccdd0d577418198f3ddbbd5a76f1e2ee13fe602336141458901821d6dc6f7f75a4906f97a33ddd2262b927bee62f868c0506adf7c74b071677d1876b7ee4e0be69a296513abc6ce9a358a65a7aebbd4f47467063511f677dc7ad0d06d4b47f2f8bc988bdcf87971a4ebc11bfb256490921222d17aca16dcd4a7e1104b2f076027f150093a7c16d2cd44d6359966825014a9642e744f13fbe54dd06aa1d4f2a635c57d9579c4a736683fd8290c83cc5824e72857930a66e3bf2d032ad945062daec268e6b0b5e3275f0c96958a1ac6ddf0a8c892255f66e2b07382c29b035ddc8078226fa13a2f711e44ae4ccc15d21890c88915c9002b72cce40d1418326df48341269b7b72b912146c8319c81d41f08284cf09c8850a19705949d903ff71f8898d427e092a4dd479881be751a143341620e48a8960c3e2408d1991581f6987a8780f149c9c62676ac5207148e2c27253b87c03639662a528c651470727b6f15ef1f39f9899c2309fd8e4433178e1a2776c30d2072856b1f50e6862b3c2c4a00f0842c3086774c45734ca6c6ce462dd08668e22b91c2b66b4379d33eae3324acd94768766606f612f67aaaae04c6b29245886496a4c0e94586e58978ff325f3e621cbc2181ebc36bf49aee3126ea5ff84d64b3f93142d0932490f164e577a25628625ecaefb8fc2e85957edfdc92c0bdf8b94337edf35b8817f49cb08bea8382bfc3a2044d597c42f597c89697c2ecec81f45f97ab07c9230ff32cd9799399fa58cfec87d1606d2e746f577b6be4a747da22fec9f26d9d75445e7a5e7e1c384bff05e382e8f8995639b4dcc049697fa126245b43e42a28a24bac920942b89213a6bd02d9d6c0364200f554098a92775113bfb612fe1231c9718a40295144e47a3443e65a680a0be97983786c6c0107161e1252840a85deb7244bf4d50e259167ac21109d73020977d9dc79f08283978c313ef7194d3742681c9130d44b28496f5d8121242cb350e167342ed04a4c0576ec031e9b0c38954a2f96867f8f02f8fc6073e7fe3a0e02b7f7811dcfe7d8a2a24665f9ab566c34210b0a08498402610330f77d1849973077f148a58885032ece3428469e223db4fa6580804cdd1ce1b91f1f6f44397286456ca917765246acfc40305fd758c9a8a063fa6c2a103a90cda4601faae21327af1eeef5a5c849c990640875151b4dc64471c8d9e193cce7b818c75b401a1c4a815f6b06a92730a232212281ef86151f7c3be7d6694f13762dc055ec9dd1614b0c827f53d0e09059ce40ccbdd1c06878b8cfb80028169b405764854d0e9f26b915a0646ea071e6c0d5f7739d84f9b613e188fb059ffb1ac7aa6cacdb425018ea9118cc49c24d28c792b10433dcc6f740b162a53eed0c95cea0dd43cefecd2255fb70ca5c2418693756d704a1dea9033c3f545fc53530059a860a5cd7b08490a8680b8cceca62c4bee0b20f508ced29a6f2ca2f8aba608ac388cfc02db9d5a42cb6be158fe6e380cd8416734467a63a8cf9df3fb56817b64c437110f76038cc365fe');
INSERT INTO public.dictionaries VALUES (3, 'revisions payments dev aws-iam-role', 2, '\x28b52ffd64412b4545001a7228132af08eb80d0e62182d5c36122ebe3198eca98d0540c151d7165b90ff589ff530457ba49f2c2c0e8bc30b011a013d012101716385d721abc46aec07462f36d4a495d71a84aefed391486b7a6853708ceda029ac9f8ed858115562354aacc6094daaabedd83535340870acc6e5efe938e18fc5d871c2829d5eacc68f20679a2eea8cbfa1ae5a20832c7ac29f2667d5c17e4dba1a1cbadafef562b51dfb8eb0a64929bd74f5bd9d3fc828de9a54571df76b6aacfa6311364593767b9071cc9858615dede706b97e4d0a7b71435d6dc7aec9597d76f045f46275c1f734d4d45ae4ab317a8cd210d2a4cd7bbb7efe98ed2fdd83916cf79e8cfe588cccc18632fe826cda4531725ad825ecc50d19f1bd9d85a17e180576cc967c3e4b3e93c3e170341a8d86e3384ebe47ef79389d6582bdb861a66e0fa6038805e910ba6a81ec5c1435693f377c74d51ffb87f5221765507a31dab1537aa5b3cc6e2f2219747b118c58e1263e4c9ad838660c4a2f46ec6f870d8926e9d2edc1d5181baec59a349da5aeb68670d3a48c586186a527cfde7b314d8f4b47f057a1ee89a67451570f895c57fed83383dce56ce2cae16f8843613cd6c4874943c122fe9ea673293088757575474dba16eb2af4a2c6144d0f89554b4ffcb1670cccbd8fd184c1f7d6f4b8e8008743b78303713c449c8601031c7678703470c38104580e87000e0d8e6e38449e010420021c0dc7a1fba111813802401a0d8d8688e321c0d255010e0d96444dda1c5b1a86c1903c43dd5844d38559fcda04be0ac3f2b0f6a075cc96470f32a1496385d94386103480e000c20202c6620cf79e2656d81f0676dc3471d2cdb3d8d355d88b511e84269ec59e26d58bd5d80dc20c3245d3e5717968ec873d8ab35d87f9d81526ea8d15014cc36968a8ca55a52af32243ee7bbbe879072c0f6b0f42b71791ae0aa4ab5c7fec1946072258b07b1a8aaefabbf5ca65fcb1efd62b335dad6e108e6ce5f647cf3e42a2c878ac598f45d422cdb3497bef9be64c57945eb98c74dccf78722d10c6311e6b1a08e2cc4c571b5b43b865bada7e188adb8e3dd3d5f2f3e26fe7aadb8bc875d5347ef8a06cc9a7b3fcd85145c3e4ec09bb4ccf329f846c9c8245d8efd133901648aea66067070940572bedab3da83f6a5267ec7455f238438826651871a6ab16f89ec50735d48bd5a670963c9a2ef1f2b8e86a3f0c45edf6227475399b68528725506387a2ab4f5f803c75c8f04116ade991eb90996e0fc649c317497fecf99f3bc445bae8830888ecf6223e823e7a9a1efdce9042d3e392240f37d4f408978ee0afc6b6e8e56c223a7b17343d1aa44bc7c691d5c690d71468525d5d0dbd27fa044dda808163dc9ed5902551997e188aedd89b634bc374d45105132b22132bae36d3952b550ac2d5b68670b3f4c45547f073a1ee49e64322572fce855e642c3d71954be9952b798692692c122b9c9be9b9aa72d3d57a6e329999c9e466ba5a57cef81be666ba72721dec5f0d0e55b9ed3fd3d5ba6ae4bacaede706b97e574e6e462679ef7f062b2cf89e86cd723451638ae37e464f92a1e08f50f568e6ac39cb7475795c327f45bcbbae3f5a20515c95191b471508289cc18fc0963f03960590ae207956a1db8b6817c508b1f1a33ff60fc445158379167bab9f61af4ea02a73553586d8e30c42505579ad41fcd391080255999912b9aa222455031ca6c1098177a0a119420619011800100000000031040060204c4289e901d96605721ca8554bc70920b9a06602e456f69d4d3eabc61578c695ae7b0bf5755de9d1da891ea0624ce83778c22fd573cb66b9c2e1b79766309e92c5220173bba6218a6844545f324792d5884e741af6da63bce5cdb1d6e2903fd80d7b339513fad4ce26cab83f533ba370391c46df4bae708d13d7d0866c1ede860ee51a985b0a34eb11868687435001337815a494c4310a049aada65570dcbc375a701bf69b04fc09483cf4dc933b41b3919a9f47364184a9a2ac2abd8d861f7f925ff84a1e2bba3302b903a6d3cb075c79c71ec15e93f37a0f2f82993f0c2431de35e3088d6d04943f1e0ec1c80898ef5fb1647a1804819f4acab6ef0020281c539d1cc1473e62c87b8a7bb54dc4a0b4798619d00fcd861380b570626c994783354e332822159f18ee81f0a2a6886896068d3cd796961030b4a27fbadefe4bf2bf8e990f824e0e2be6424cbf3b446537fe3da7b9f8eea7ff145f2e71eabf9e380fbe9acc21819000fe53ecdfcc88e5b7f9465df4180cfe3a963ff30d93221159d2c0b89a66b7e1dfdcf721ac4076d8406b6c77df4972bf83fa7e4b1faf21f64f76db1c8886b54b74b88fac4d2a8e54861cfcc28c9d71082aafb430c5da2abd07d9f6448f9db175931f0c71667f42b167cbd644c6db83268cd76fcd27ba9112b13349b09317ea1d3fe87c2c9094fb3e37889143da6be57df75ddfa08c22dbd930429cf2b64a2079038dcbb81d83f05868c7d8c26c4de4463aa4a9442276031f19c794a1f4c3da02b2391e8ed228e344d603b2f7db937fc80f19761c25eb5917ce650d8766714de7f4f34190093b0dc02b67cd85dac496d1418b2372162108578e86479446ef2bc26a06627b302418231dcf0631ca30b611d9cd26cbe3c6408bd9e48369f5b8a6629603eadf196c3d63f499f1932013ac4aca0e66c8bf427dc354ba8d8208a275200921085d0b01e418a3e244d764b24812ffe9f7483fce0978dfccaa3091001594e3a9041df13a44329c37129e3d9068d97032bb050b9b9720e4e3afbe5d933d1e91ffac1cac11fcf9b17382b2430a2fd3b1c472d88700a5e2a7bd682333d8b4e6d59aca49c2ebd829a3298961d0608fb9f18681dc397e2027f58d5de4adb572ddb7e7baff391162a4f3df69a4c61d0d1422dd8c65af59bb6a0333762c69df08bfe235c55a703ad7a764e0a790c2696668c489157bb9d28444a6a4d06f4285b011dd92c73f5049a12ecf76a4313183bd7684bca0444d831a44ec1b4301428d018e73363811f01e66938f1466918b973aff802ce249a366505576d664af415700219c68d48d7ebac1213189182e58353f7238427ef4120e38c552f272aa60e111a02904');
INSERT INTO public.dictionaries VALUES (7, 'revisions payments dev settings', 11, '\x28b52ffd64fb08dd1800c2748f25108f38018cf8a8453b4442c7168722562a9c5e1a99a38a8a581d9612d107b03f220000a04017a65ed443be60d64d027673145f930bc368217db48e8b10be7e3de3c93db01dbeae9020b58d1ea65ed4337e0199efa65d8b9bb0911da672b8d6800595c64483da3d0d66d1e432b950d1565f93c347e82d5cf93a637bfde4dab5b8184d72115295179bbf269767666676931ab1b351aa852bdda466667613496ba998a552e24e1990d98d428e1ad40d93ca180d667653314bed46a5e5d80d93da4d6a374c6a378d68e37353322566b78c90a90a7eb9c9959572f1f32807f9256c9498e91ab2719016279b636c0f2201d8730fbfc603e27054cc1c3dd1e0e3d8947b1aebf26ede306f526353eee94659daceec46372edbc85237caba55ba61aa54bd05378bdcc4117ebddb4ad7539edee77c7d1fd4ed7acb73b14137f17b869e277a29cfd7657259bf9e75ab7c9da9fed0a68d0f5338ee6b7279c52cbb65c2f5113b1b7ddd31edc24483da1d381c153307e4c8fdd8a12ad75bb8d2628bcdac7d4d2e674660259125e001c9b20743e0402203108340ec113180084404244fc103c211a740f218600ca08701136124039281e7c138ce83e0b99e2002590afc7a24ada5e1a0c49d9e11a1871c35e8ebc2e819a3c10c3d8cd4d4edeb15b3eb63b3d4eeb5aaf9ebd74bcbf18bd1b76bf071f575783dc78d2689e3d7af6769fb8bd1c7959e839ea167cf3dfcbea2886a3da45cabf84d5f6f54ccb25bc2d82c5976cae7a0641c1fa6e09770a25b8ccc70bde5ad2451f0eb1c97df737dbb169f7d464f200082601833353f2909e83534a0e8c6bc41237962f5107cc03e6730858a6954289c103d708411ab0325a04d9dafef555a4d00e1edf0ad1d150a09b6cdf00581509d4150a4903e0608921f1842c21f445e074d101e71c2e46135cd6426085833684886432c314618e070a2fb2e340cc68598c411331022de1ea60f1a3accc30c1e5c41119b714a821341846948bfe2a3c060bc8f36458a1a39f4c826643d3f65b10b06b0c2d86dcfc268132546d80fa0cd01be6c6246fa278590e48f9d940d0cca8d948408cb7bbbb2e94604c086815389b023a2cb5ce787705168222aa6');
INSERT INTO public.dictionaries VALUES (6, 'evaluations payments dev terraform-sqs-queue', 3, '\x28b52ffd641612053e007a8094152ee06e449c0062d9106d4a1993e5e21b8452a4b4468c0751be0c102ca10fd91ec37ca829d214117c8031c618e33301410148014b01ea8f8127e8d074d3c15f5f6d0e12376a1e034fd0d579f5b131f275ed7c11a4dd381894f27dbdd12721777505b334ab0d953553bb86dadcd599668d1c348a2be9a30bd176d01741d9a05f6fa617c48d9a883d575f7d12267480d1312b7f5d9f73e2468d3298cdd0350aa6575f1c6dac910718f0c04183021414cc7270507e5d9f845ca360da8003113c10a182062cf87a738dc28841c3b05d9d7bd3c11288699bdda39b482cc7e2d7a78ded3846ba4d6f3ad8d515141414140a85826118e6eb0da5c8585eb2cefa1ae93621574f16dfd51b2a04e33a08d4ab372c4507d18daece0d159a32fa3a94da578c89f24b675da173b084aede93e03a4752dce78a716ea8d094d117d6194aedab439121f445503668020c44dbd79f4b48afce40b46510216d5f6fee928575dee86829afdeac1283eed7579fc76d5f5d3b75d9d76174cdf2920a25bc52acc3e87815d25c2595180ecc70c5b8836d2a5f4dae60c0732034c5532884866a1ca010f2c0bcdc86ca0ed27e9d15da227c6c8cb442056b2b5c6d488f491f1734f2eb933e1a861e0fd378d15996488afb4450a7762b31e546391bd9d99865d10b92a5c79a066d30a7abb308f2751641aebe20160403f9baa3dbb47b100968a3d3f9a244bb2791581c753bbecefaa416a1a6a1b44fee6a5ffda09dcd0768a393bbdafa6052a3d1cee6ab5f7d3d92e23e0db7bd3aa396af732b6c48dc6827c46d04d18658872ea1d89a883a886e7475d67d9a6374756819df6363243131f762b4d682d27d7dda6c508a8d861562e7363be8a016412956a3f814a20c286639709460e82273a255c25a2b322f8ee4829b10a6072168a9127c9de166d3ca0d8c8ed941abd1d53992ae37a34473092832044712460c124a047368d6c84152043f14c19a8bacb9f812455114b85850d6170d15d2ce96f085a2c085e4ebcc0abd64f13106782b09a05042e56c284be1b7120281c8cea640a7bc95948dcec2d7376ad0002e590f74cdae41afce2aa9c4d0300337d9d91a9ca31b350a256c54528901ba84ce91fc93ddf493d2d1b63e350e4d9f840925e0e378b5a114d925ebfc643316d6b9b9a66924be976a32615c81afcf390f165fa32c353b8db852697bbda369195435612cacf3d346be2b064fbe201c14807090883632e7e0747c5dd94a912f59e7482eacf31f2cbec6d5e40b83601408aab02cd2e24dd7490cba2d35dc76e725eb538b8dab3b8d68501f2c1b894302a22de1e88c2e59585f6d27af180bebbad1d1c6d511ed146eaa5051e620abacb4141f4c1d4c51c784afc3c8a97bf59e041b96e26469292ae4ba99da3dd770ec2057cbe2a041010aebdc60640db575a3e39cabd56e7d4d4b6d97ac734b11746de3d703935b604083060a8a068865590f98c5301314cb81590e0f148be2eb0ab9be9a4c98f50347f28a59d717f700a53b70242f991a578af5971dfb12a810e860741d296bd02b982f6ab85d469295415d7574a7755183363036d9d9b2b335ed7cba4d9de35621578cc98471768ebefa9b638468a7f4c60872ca464529945059757484a928c7e858404148a02082029dc2534bdd978aa2924a0ccdc65dbd9a7c0084f3940580c900608f4d4c1df7a6b8cdda9a86ca98340a71db74cff8a2e962819f6c7d603a58a31be1e376f2f724a82c65a27ca1d2f6170a04a569b36b5045a220a00cf0c542512f597c023074d93032d5f435126aa3cc4dc30c7c75b898c0c5170f98c3c21c14cca298403114052e26121c98d05274b4a36082ca4073121633b04af032720cba8d6082ca0053c7696032f942f9a5d31b2386b9137425a6121647f20b4579312af085a2b806e302ea0b021633f017cafa0246d72cc2178a1280df2030020046a1aaea00bb934ac306dda8d0e8d086d987d6f08519481f2dd05703482f8a8b10aea461d4468996658f7b73d1711138a91cd468006a3742328417388ef80107e42279994536499b7b3f7c94027141bb79953d7d1282b128647c540258d13eac729280c8c49e1e22017c1c749e4f6012a18a2779f7d30d9da6a9ab494882faeec49140bf3c33c3ece3605a1f5b4e44091fe6c081287780818904a6144dfa1202ef0142eb80adc950013b901c5239eb6c0cb38988bccdcf46631940e09c12488826843d968fdc8e86ddce88c1662b844f035d2050408950d7c4e137c7f5110c85e46d9ce0c05c2cca122a1621f6e69c766e4041b82da763485d3715eb5cc0b1d07dec08cef3dc591a00593218ca01f60acd964420390ea624809c012bf677af146930e86bf09e288e4faeef0068d2817a1194c052aafda04d1a2a5604151a003b43f58b456b6fa4bae7125509405640898655efa0b11cc6f428af19039f8b1fde512b64e4fc86b860a1ca04f9198c64ffc83847e6e5d5a1bc22002de5ecccec6e1c8d649fa419a0188d4436d1031085830179265860a164804865be3203b05dc653b0880c8203d70cd0e418b68ba1870a19c0766358911f3b30be814a1efb67183866278f2d2f6b660f05cc40a06c0080b20ae1de38feb35386061ef76c905b00836b2564a014667048786199e1d6d87b665063c18ff69c9c8497b01496509c62a91bd7824e3cce110049400a06887340f1f9aaeca8a20aa39ecb7ab4130d1c840de26a7e4179408c333fedd626e3a2242324601518970e63cc7766f2e80a68c0610efc1e61a9cac4a8b2e1ff5030cf8a14103d3db8');
INSERT INTO public.dictionaries VALUES (9, 'revisions payments dev ', 1, '\x28b52ffda4933d02007cab00fab63c1f2fd06a8ab8019ac4612f2bd84c238a112d6c53f28189ebf42528157de37607e6b62d0255453fcc74d2822bbce00a6506de01df01e3010d2506275bc055ab4c1b73d4465b5b655a41ebeda58d854696dc82915d1930c570a5a1fb75c051f0a35571fecdda586434b23029449047c11189440a9183c8949070b011e481480a91858369e28dd8b1f04014a40348342d2c3c08cfc30f486b08080d224122ca14e1e0b194a88d3e6a318c06e5b7e2e7266d32fa3c091165cafecd92f3114ef6b5c9e8e37ce48b63f1845d1b8d9775ef5b69a3100804f2783c1ecff33ccaf4db8292b42f5ae77b699371bc0599722fc1bc7b2e72d15dda381c08071108d3d81a4a1c250ddd373ffb01d3c89763895dd260296d38be9d98c2c94ddab0e5cfd4f99f9fa42d37bd601adfaada6993c9e843e89246a496bf71716b44e78fd6939469e4e7768eac8a5e308dceedc1491b656a5bd22cf824bd601ab93977bea0e42ee7a88d5edc94e937530ddd5dcddaa832a5965f9b07d3862e3a5fda285b6c599c68894ebcac32e5df5751fcdaa832656a5b9b87e92fe570d20ba6cda1c4aecd7b56338d1674177ba58d32e2733be541629c2ff7b86533e59296d71cf819f98254f26463642a19921131db32920ea78c3cd91899ca583157f297f2d9bc052b125324e7e2e6c46fa6305b65c3165b969c583091cdb7f57eccc65f615c6ace6650a6185f8ab2a236cabfec92326de85e5abd60c03452fc4e2f020d51ab201b6212579131c10043b67b97ad97299f91afe597191de573d2ee82147b3694770c2400c91a6afca28dae25e3b7de7d8cacd8808ed1a406d69b18ef2a0fc2677043f7fbb07b331bbab8256b24b5fc0d29192672a806740c46556d6666432c3e8ef66536c458da2a26636a3bb321b6bf6d9fa986d8626b41b286186fdf61f5912d0b7b6e7265a96cde65428a64f4c445e76f0b362426cac693ed4d200150a617eef660c51fb5d1764b29538ad4eb9136ba3eb553a61887ef22acd8f582294f7a299236198b8c4546230889004143fcfcb811d050bb7df66418c93d58390dddf3e39699e93474f0240204ca34be6b6ca118e81fb9495aaf84dd3dbb36fa123ff4aa2d65c034f2643ff63adfeba2c9a8b455646a7b81326ded2adae8b394eaed7329d397b88108ea734bd2b4afc3aa016b63e1b4650705120c149418f1b20d1d586a198c68898d068bd53f0542a2a2c968b3e09392299fed92a95570c1e02da88d45e3e2d6606afbe296ed724122d0608bad058d78594654a83022235a62e3e2d6b0bce6585e732caf394d461963d11259bc2c6b5f651a237b6babcdfe36496c0f52b4d16c97a94c1f47fb1a8d78d906862befbeb9396d2ca8e5af982bda34196dc88241b2861aba5f0492b57695869e7d8e9eab011d232a54181337055e491c0fa6ef28f7240ddd4bdc0da526a3ced1d246a96d095b16d796e31c2d875de28964ca27fc8c0c27d91c5e62dcaa7997ed72d28ef298de842d7ba5748e56bb097cc9148a64c4ca69ec4b898d8b5b36cce6710049804c12c9c54d1237dadf96100b26d8271f61443699c80db8b593c476b0016d2c209accdb08be04da68e30a4ab12bb45108a61846c0ed9322089999f15de3cccc46a69399d90d3db73225ed0e844485020906a7a164c9923d8ef661b8422d7fc55cc9ccccc66d9355d07a7b452713c39586148292517eab74f8b9295e3619942cb321d69003922c596643999d0c4e6eca6c28596643aca187d025c9321b926443aca147b2869235f424cbe828dffcef9c014682c488ed0c6cb1b540214c14a3a39c2ff03d0607c282e3f13cec6ccf8252fe523e81640ddd57cea5c8ad011dc3f29ae3384e430a3d4f4244a164992c4ef6331bca5864e2db6982c5cb32851e84052894e95ac30609162db1a17b896180b79593da79c44b3c4d0f17b73e805aa6788755ec750a764be2d807609a1d9a9b502833930153fcfb13098fe3789cc7e3786436943948a6d0b7051bf8722cb14483a51a852caf39503285da199e27be14ceff0cd1969b4299170f44f0e5bcb143144a46a150b2069d73844436a4105bfe0a256bfca2ed87878989688999010a3410998f749e050484cc2420d34948960cc39546430a2994acbd683d403c383c5030384454a4934921f130a1e0008a8607888709c9bdc8aa9245fb0f0918262a927185a1789ef87ee4d00a48ee45560457e0c59e18e78bf3f925477771a63cccf62c7801c061993929e01c514c6566f283febd9e0052f03bbf643ee84ea6f333b5be110dddaf5b7d8193868fa36ca67cc6cf5f0a0309407c12316e85895672af62e707252207e758e15c5931df3953da65b2e5ef78247b47398886ce395a0ebff34b5bf6ea4109e7bec088868925266e6ad890e924f760c437530d3160f2f363877c0b3a6fdbf91b70bb097c04e483ddbd5e34198b8c3e0b08084f2411206848a101144a871d706fddbb3e807f215a55f1cbdec097738c144827c122f3bd9e801f9460faec12476d542f986614a0a16ba0b6d33956c06ce8780440d1f0a04081020d6dd9dbb24f30bfd7274ca1703c0280ef7804f0bd3e69cbeeec4167a9d9b270e4777ef98c4b31458a4e5b76064ff8b9cb79c43f6b2776e8f504dfeb099ca3e544cbe1777ee1777e69cbde96fd4109e7be40c68312e9d0808ec1bdaf8a11bac4a018cf1219cf928d46e3e2e61cad07dd80470017b70604f298a6e6884c0b8f03c1a10079401ed193103df820f2441e5104f268114e4858d803040847121e84c874a0f03c92c23a7811a249993a5fceb15165eadcdc05038553a893db2408a14286060400226000001311000028302c29cbc5b25dce7e13c000c08a452361381208621046310cc43014c0200cc33000308618a41883501d471100811afd216c124f7ff1433014489cec4e5cc05f7f76c94701333df6e8a9d6e1c336309f3a570edf5f65eacc2123c2c8989ee451acafe999086f3a04a685bcd024bada12947d4945aa9ca3f690c79449e2914a0efccf6ed1478b2e55ce0e8848efa07e05a61f71077857b283032a9e1d367730b2a9dc9cbbecd099b6a27094bb512dfe119c6349990d14a0133bd0d67dad718514a77652a2aa2ea32ebc3b74b5d4b6d657d78e79d16ecd87e7aa9f6d1b872486463cafc9e0d7aff6ad8ee545afb0eb3aebba96ced25dd186b455c1974b64c4fecf6358a4d1e8f6cc9998291cb36cbaa2af7fb780c318e29d5d45a2533ffd7b33f4a9ab34f5dba526d35e49e0e73c82ff21624963563bd1879e42cb57adf46cf78601f1c115eb25e1f30c2305090a3842f092088bfe5aa486f948004f8a1e5324185aedc023465b557612e1d921b993721b501fcbde3cc90e9f49942da1f229fb2907b90c862b9cc9bb1668063c8735c37cc760d113f14d32053b378a29a07f3c0f063b0aed629c507080652ca2b4dc28f359dca5c7b305dc0214eccf505fddbe9b921dffe75579020621139e85ae69bd0bcf8e4b0280f8527537269c8a237789fd986b31d9c90cba9af68376fd79ea1f6aec09efa9288d0c4b34f81e5e2700124d7940a9649929f5fb7d03ea14a3d06fd5f0c4a556f09fd2f9af7e0916477b7c13a5881eb7d1baf454240a1dd4d27b50a67798906a5c443d78720cfb5de98b7ae98c97101052610d6f0a9d650f6637bb41ace5b29b0ee2bba0b1079d7c5fb66b770659d701f231540f80dea0b1c3c429792418d10337726a345a577f0213088864fee0fb053dd8e649e0cca0e681a808409dc1360fa2b9aa93079ee9253109b01478bfbdb97e0e4eba5c4a01586c0bbd78a0e7ec0f64e56b09d42d0a214d3a23acb64aa86a08380073c353067a182bee4047a1cbda41a441e24736149494186accfa9d8178af15bc055176826a9d3091f4f28ff0baadd3fb99cc016ef93d7179ee6443aa902b94d7e8dabc58e4883d98dd2d1a8ce526551174d0e102394f2f6c57956c7eade673291788b6dda2d4460b145a02afb4da8ffa7e9e60179110677404b1728069d89bb53a26f91125d0e3090207f0371212f2bf2368e30014c9af10f484c4880362910a8583767e88f6d79c775d717d2f26f2db2062dd1275153818cd809c6fc009922138ab02f906607bacb421bc4138af9879f7e3072baf370301fe1815e02d53e39ed6d9d169c82f2c7b10c8e728a6085eb11d8fb32ac45bfc51b201e305b660ab8a86c6972f2e791f96567c51a640c62b46739e76a1af54c342ba3c846cfe489edd28ff83195039d4001b29807f74ea2f5e9f52ab4dfb430aa81d9658772c3ad8751e548423f86df1055205a91fc1a4ddf18ea3c83d18bdddef2be181b524d142c1b7cfc5d8cafa6cdee225b7c5ecb4095e8b37f9d0bc05d76a66235975e3e25cbca1a1c8807de3d0071be6494bc5a384dee273978a737110f3dc8e07ab1527cf8acef1c6e9fc30a19f6cc31b2cc071e7db53efdb396b147a9b5030af2baa2859ad586bbb66b17c444d11d80c519fb2ead4675a0ee7b5301a457ca3e96650b0e091f84fc0c81215cd1ad19deb9f815ed4352c60a2000df3354c0ef8a01a6c88d098780e5d72b5ced84087b0b6fb23e619389805635f0fa67384ddf7fbbade8b4a1c04f74f94b22546ece029e512be60be4b5a825695e20ef78acb74af59820f57ca983c16153563365067d4c0045d6cb3a041858b84eaa17ff9f8d0c9d9ca10c97441208af5426c0d402f7d4d1b1cb8aa34ef7d37239ab89a96336a6894835bbed16f758b17ff74ea5a71347570b8c9de21eb281aca62a720c2f343313ebc791d2238d11055728b37ea2a7233056901b778c3dee140a9e0e65a545e075a17659035f59ee909b16dcc63948add381829f37c1c70ed236a36eb9c2d69d87c35f28b42d4eccd1857d50949481ef3313f533752615ed71d6ec904e540a4a647669311540c8beb8515ac3e1794822ecf11a51b9a2464a84bde7f20bfabc79823e00505e47c5ceef39ddcd4e4f8283816a70dbe4070ab15bd836abca9ec793f0e0e6cdf1eb760b19513f588e3cc395aa2410907858f86a4d3c6959306a67864a42ecdadf2a63edc30fdfdf89a22c746e09619e81e92bb2128b9dce1fe93adb0358b2d77a2bca6e85fc9fcf6bb5f62c33660745791b10e8fc5c5c40f83b4884cc226196ef08f40d3fc7f686800f8d70c15759cfe86ae563dac1d55226202cad23c4d804565761c7a8bf9b44fb8ad5b05e636ce6235e399575402760c718e1994d266ee314dcae4383c794f588512453ff972b72a9c50c4bbb79c28467b6e2c238233def8a1bfa78f0304457d6f5a30ba1cf5c2a0d82897f156bdb26b78869829f4d62742a83914cc42bb860171a8c82742f614c09b486f002cf75048b281034dd139a803bb4af65cf51ad8ce1bae8e4ab7ae2fd05adf679e30a64b6ada1ff7be3dcc6de990eb2cfb2f03ed36a6dc795af2d28b482ece416620fd63c9100b7d3691a4b15ec961ea85368f44c223100fecdf3129657457550114ac895cd4a1057d24d496b2290b2180393a3fa5e6ec80800a90f7649f37c0f57cd07d0464d92e394ea084c38581a5a32ed63ebfdd32a3379838cd9385f3c4a56f3be7dc33dcd8c83e385075a1035b1537b9e23252f2e43caa637cab5f3aab097a02c3d55e02a31952b890d7c0b1dc95744d3a2d219d95eef368379020fa72dd7d8c2c5735fb13c98c85347be8e14c8520a3486f6526b62df6c50f5a09da32af0d1c183edf94d13ac5c61054274779fc5d8254f2e45a8c9f9c33ee967a41738658e234184dccb827fe47e98cff960d48a46559d2160785883bae649895c5f14574631fcb3b41f2f03aed3f983280e0563bf71661c7cf0a230b22b46d64bfe8f29d9197d1b00219e72d50ea7f8b02ec6c303a5d290f88f2cb4a48644209ff6c90bd3c563a2ae9210b10ddc75a754502578040104775d56905b4a0b91d3789cd907f7e281b89165dd12beba4755296b41582c6d8b323c45a59200ba432388c48b590ee212dd611a6038ade3aa5462150baf47c5249f1762ae10409223c483c4d28e2558339df664523009d25989fc73395d392494110ec7a46d1e48f2e49cf77511318253300d2393f593e3c1c6cbc14da643aa9bdf951c504a04c43037b2010f8355be48604b8dc67779b368dcd089dd4d807798047c9032d8809aa224b509bb9ff36007217b28cda0811d1c250e09b505c81ef65f54f5c24517b891719bd9add32dfdee4e89d78ba57730948556f93a3d3cc7f06aeb50e295359b51e304a39ed977d65da8a4e8c08f71450410061058c5808ae74065ffde77f23e771f06c1ce93ae4e1ac9199d5f57f1cb0a0e79caec34348f14c10d13a2e931a63cb67835577c74c951c756a66f53df85cf61adeaa59f9a39163efeb9fdd5f9fa90ed2d6ab4b1d4d315443cfe2971b836b8367d5ca49da51219e98b5a3acd5ab2168b6e6076a2b2776b79fc138748da190b34fd8d528791df1b237bb8558dd7d758549f7998d232e0d9b8eb3b239323481d8a56cbddd8253bc07b3a932d7398365ab89a83dba6e92007fe6634fb61ca7487b9c97c9e2675037acbc45da27cc038cbcb1f07825d1e786c40e10e78127f8562627f999816c95d25531a6950e410bb13e3b79889b2e5caf9d1aab975add6ac08517c93b3fe00cbf7aee0c403bd1c1d155f0e15d5de8ea5b4e08b76a1926494e8a304a2257ad1ee6c1cec90cd4b91ec5adea76600ab49afe5995c065d57db31ad066553b0f63554cf8f5719e64a85e5521d483c7dc41ad6ab95535a85c69094233acea50233677ff23a98a227c6907d4294c205495e8852d625197b8d8cc9ca3db55716570a9c26a9aab7a0a594dd80736978f0b1b36b4043c024af9f0ba9caa1195f7597e96c62f12eca96633f2ec7430a1b72e7d4336e105340d0b95294394f30079856068e6b88f4f530d3a3b79b94472de6a818d03c6d3269309122d63c654f593f75b0c69be518e8e620c6850416cc344d4ec85913763941ee278bf5d9cfec8bec194edc23c1e74a9e029c358f87bc1de8c2035baff5f43bb5741c461fdeb83058a4312f456c42d1d7510b7cf5087b26cc6e19a39750a58d9d07faab93a0795c40ed4779e68b044085790edcbe32cb0e21e92e5a22ae5d93fcca0fcfefe073c4d5a9f32cef7685812a17f92ab752b67a47eb4254badc216f82c0b71a22e817f926c6872d32cc6975d7898ec17a192361a5d95503a935b79ba1ed3e14580925858e556256c9d81d1fe7bc32b6ffa79906f486d87369a0ff7a2c93d17ab2df898272101f1cb6dacd0bed199f35b72a0ebbfbd7da9a9c85bbcee2c5aa9814536405c54b51a9246c9edb920ae29697208699169b3a9c25057283a6832b3f36432cfc789999fad9faf9c74621d1f21bb3c2573326d2d780354ab384ce14b55246d045efd5e05a2bc303ebc017618df13bfe6bdb7cb473cb95e97a914e54c565696c8335d0abbb2b65dd039e782be363e0191d520ced3cf85a7856d74924ab66c8ae00ac2a6f33d9d73f0d7e72a4cf7bea0d769c69ca745349b38cf3791de25476cbf03336a82378398c432e5c6fbb195f18927c52912ca77ae4b12b3f458a1e96e22bf91e0394656a8d6b37ba9cb432bde1650ee1856e4ec75f21cf6cab4df5549e3bff5b41f6b4607e4a894156990dac0cd5dc0da6931477712cdbfa0ebbf47a37bef61c79e711d6fcf1429cea8ab46a0f52bbffc28dbf6ca87f9f592c66a833e943d00b21e5d2710ade801c6ad688cc05d9ab468e1a25f9bdb8224e6c163d613e9c4a983aa6f75251101000005020be896d9a1d87236ad69ed706887a19d76e8aaa2d24af8617e95e7dcd2aae2c6ad49c7b8e427733d703abf96b4928a4649e385996b6dfafdcc5fd9b7972ebb382834da1bc93c2e87a8dc08e1b2427c66ff54fbbb593c0fc6ead759878e4051a5a42ef599bd7a202b846955c0b4822029e27610a9e8c765b56f715b31a6648538edb2da9eb47ef74b9da5b4636d2c483d22ade4fd6657b4f75e4f687ff976fac129d4550cda5fbe27addfe9ca739a49b38eb96dc7daf47471817168dbe98048624caf111140d1840538c75c0373c911341a2fba269fa089012f48c007267f0c2992dce40426e83dace10ea16b7aa0abd2622bc522f3a2ac6dba98b10ed2ac5e120e8586052ac2b180d1e2000fc6daad1f8c550292fefd2d8c776be91897ad99b4b6cf7471664feb63481dfffb7b8e67b518fbac8f7f82ff3e18c067f6ef38e3267be5d2c88eac9617a807530e8231e04208483820c892184a522cde079f26cea4136e532737c5e235213eaedf09c35c72a47284a7218521091ef81dc321c09c6463ff6ef477e594d2db70d580a7f18d2cc51697847f3d14337cc6167f7175937d6fc8330a729371ad1e82e2b7a0a518a0bb7dad269cac06971d64e4f0662542c891ee1570eb1ccc8c7dd5f6731092390a89668aee8160b7c5ad39d70b832125e75427f60d0e94f4cc8da3409917e101eb43103151fda0266e105643fd0d49e3d3bc9ab878a6190d4dd6e68fc3fe717feac7bb255ce9bc063ace725231ae9d39a674fcf2fcad4b9fec2c4d6ef171c1537936cb82dbe2849b8da8d3f55c93e763689040aa1bc54d54db82fbc201cdeee2721a113dfb03d3ed9d39d6b835b8b7efa6db72237bda7ff31473f01671cae3fb279435f60b89d05fca3925f1263d855f905a13eab994e4cf2405eac539c69f956337f01fdcde68115188b22e7eee4c6ca6b698e190b2129d0ab3d01598841561df7777ba4da8869bfe9f3b744675959285366746fd39cd28c14bc7218df7f439163e77ce7104797d9e83ed7be4794fd4129f796f0fb63ac050df4d90c523dde21bb7b89e8da36f92efe3e575cee3c59faa0b1031d25f2269acd1e2f9750128c611e6e94e0b27832357a0e73b880b5c6292250cbc2e90972a9306b35cfd215c270865804eb548afee9dd81b7d4ba7c9f3dbad26d25939388e9149472e950fff7286929e07d1b844f1c613839c9530e95398cbc240da555cdbf634e02de653b22789d7fe49f824b8de049653646923e3c4771c32d35fac6441315667b11864a9d214fc5220474bfbc26ccdd8622813592d7b1c3a962265a4882038c797318c154a1cc2a12f4352e3f5c7a55d30e38940a763904a62860421edc0cf290d45e022034ebb28c9c951d3e203ac32d8779f1c85c36980fa7f9333e0735c9416a0788d3aa4ebcb8a485ecaff342b8c72c98c6032aea893c7589ac706cf36f1affb7220498dc6e830d8bb196369a53b803ea45d0192682baee60182146439504070cb0e06f2aede8c58075754b2ec1f121882a94be9d0682d16f066715196d34101408dbbbc622fb3e6a056577dc8085800739b794a89ff8bce9e01578ec0cdc232a572c78dce984259ab31ce473a2114b477f2454c78c4f102a5a9cb95a2ee779e2a328f70fcb3ba2534ae8d44d112e382435a331f638e64a31ae4c472054120981f5586552fc36401da90c1b236c62c0c833c961620931ac85a0577a0453972c6940ab64bf661e91ff1650af0ee3770632dcbaecadb83650ac0b3af586f3bac5f241422cbdf9ecfb13de7c9d3034e757a940b58a7e79bc8e76667d33ab01c031f5d7ea322fabf8c9c112c791f8e54cc3156dcaffffa3c45381803499679524007cf0fd84c52609c4a0b88d0055c735ad8155e36a019a1d732cdc2fff271d8738fe4f60d9d65991459b840e0604e7f63989c70c07f7f7acce85d69293420416bf01c017c20d4f92bf121887607e1039c622ddb31f1815227629e093cd6fe560b2e74a3f96480983736eb9dfac7663bf0ce24c64319863ab2006f0017d91811ade60837170c82c69ec3a840621aaed7cd9eb1ab251a7586c74499beb2572686a5e9fe72a51857e03b2a8177e3721ec819a2e831f3f2caf872fecc678a64da9f4e87c8466233615c70dd5078010e76ff9603ecc35bab218b8ad66019cb6b648d671e5376325166c93e1054fcbd11a2b104af08a506eafb2b5330138382e3731f70ede5c9cc03e847f640b2382593026048716c1b45feb49be064ab17c539a57a1eaa1af1954450757205c532eef7aadf4cc67f46bbe1d5e4dec4e87c6e1c4090d6e78d9bdd518295f7870f207ac569bce9803bf5eb27a3980dc683fb0aede416ee7fb76b654f2b74d0481a4d6c3e72afd83521ac4d1fde09597370495607096b012d4f371170a9c7799446b89d24164722a63248330ea6ddd866746edae0340e160d78724cd9f165a2e6d0440ec63fcab7149e6b56d3462c1fd13630834ae641f4e90805f1071bc3d3e00e2f6713279be3d0484e0c710aa292ae6b813a5c6a5ce71c894ea8fb869ed5b97242c3a5e2b4d9c819a1821c2aa5b71e5cb37ecf73e8425cacdd571567abba2bcd5a829f0ea344a70e47381e636f924302b60985b1ade7f0a0a71bab95a11150b112790809e9d79d0340c1c53522148409b68b4315d2c1a261a138602c2839a231466bf72d24c56e8d469e295c10f2ffb82bf025030064017061727473223a5b5b223a30223a317d2c31325d5d7d16c0601390de4d121a5dc451c6ea11070981dba8f93e7640656fb6f93aa41af7ccb60e43ca22bf6b5fbfa81fac721d63d707b4eb151ff5413a39412cd207ff5f836da04a130f7fed3fa20502ae14c754');
INSERT INTO public.dictionaries VALUES (10, 'evaluations payments dev ', 2, '\x28b52ffd645f523562002aa4cc1b2fc06c8a560122eab03b593562c5ad2264b7b9432049a2edf6ad7ead6d5ad0ef31bb260a55d9a2f2aaab288aa228ce059f01a401b4010cca69342c3118bac8cce885586b45e6c5145d50ea0095071d34dd87af3394faf4f203a36376915ce9ea4c51d7522546738c28b2055314460834d285d3342fa599bb608a5db0e6226b2e5efd4db812356da54af8eb729b9ba2949e37e14a7475964b2123e5ebdbfaa468fb913038f57dfdd98846eeea0ea7f1c86db8eca9b46bb8cd5ddd695e4ab3529473232ba76dcd3e29d28afd7ab37d204ae99158e4ea72230a356a6074cccb5fdfe720514acf32a8cdd03d0eb6576f40b6314817284810204100080ea7d1b848bfbe118ddce360dbd0c0010185061a1cf87a73cfc208c1c3b05d9d5baa84311615d9ec222b198ce558fc7a45c6761ca5954f4b95b0ab23202020381c0e87e338ced71bcec898deb2cefb207552a7abf78c146c25ecebcbdc2497afae2cbeab4fdbbede702318a59be05efde119ddb452ba3a37dca8a2d2d723ddbe9ab82c3f85ac2f7412a6d1d57b13aeb334a38c5c4d9c1b6e5451e912eb1ce9f6d5a3c816fba4482b960067daf6f5e734daab3bd3b60862b4edebcddd22b1ce324a7aead59b774e567e5d6e24e2645f7d5b57b2afc3e89ae92d1201ad1d21d45bd6b5b5696fa4c0d71b7414577754223d7526065374c10a2816bce0097f0127e92deb9516a1abbf482b0b068323dd664cdb18fc7549ab748bc4badc86e8d584c4faca0859e8ea8b760cb75dc830cc4a22be0e23ebcaabf7267c78c64ba367dcc8f55369f71ce4d84d578d860009024058e706236bb8bd32c13aefe496ad7c2a34ba8a1007b9da297b5d6ef7bea7e9b65bd6b9a7045d336d6b9e36e36391c22bc73a8c8ee54ecf77ee9c343ce186297a35710993ba7c753982820719a0399e63078014b46007d0c6792a1b2e6ba6fc3a3bb645482123a5173a787ba15c68525496e20148bf5e598a87238a8803bd086934a4196544825b6927275b7e9615d2d6e6341afb80f27ceca9d806b57275264d5f67d274f5c6a2b170a6af43563eed220b462423a4f5498c76110663b1d42df93aef9b2d464fc329232ae5f6d59b6d6d6e2219212ae5f652b0093ddbda7cf5abaf4b33cac8c34d5edd518daf732f84263fdb3a39294ddb16ebd06914db435937ad94aece2b23cd51ba6a9ac6472123855161ee4569ad15a9fb7a456a8333420f23c456d9eca08b9a8272c895e2db690309ce729c0847a3711a4d82a3e1f8fa46aeaf2e176721ac7304baeee52b67bd71d6af1cebfba26c22750d53f4960a74a560fd69c7be05ee04ddd58484b4ac62a13ee9e1764a515e06572e646525cae66d15e9a48a7d607cb4b5b56d7d6d1dc4c99dae262e97cb83a154d8b953819d3b15a8400e94f89ec28286c3f9e4b5467d2177726f1bd31132edcdc818a655d20c232039c9781b23ba85ba5c2e6f207c3de272e53809017c7d9b23bb659d232afbeb6d1fa4b0a1010202019e708219171e2a34fa63f25a23157a235223e4766f83a6db1c7672b2ad4c60e7cec9d5e1e3021f130c031f97cb1fcb4f21108b29bafe783116f007c3b806e3c2e2092f9333f23e2c9e308cae9902004f25c7a0930ecd160269f883611866da061944ba112da3c45065c4cac99621830a5c86e620fe60180bc3300c7c4830eb8f861b6d6b43a83f129ca6e1340ea7e1f883597ffcc130f061b9fad75b74721d1e36a2cc1bddb2ce56e2abcb32957823859733d461c4b1dc8633b2af57a0a66d44a1468ce8160b497a0be9bbba40a7bdf2eb0d8caef76d6bfb2065d7bebe3ddb35439319d12d1aab980fb26847f162ecc542e0a2d83c296e5967185d13973bb04081c36952597b8e72f5afb7b70e72f575cbc4e58e9310c0b44d5d1ed12e8019202a34babaf4be6558602350250b130cc330130d2ec4930f787b424e76f71eb078c20eba071d779bbad68ab6b9c2d0e4c54fe7a421029d6c0806d0322069c780c2e2561746c39a8bdb2ab7ad0194f89ec26491e1c5878d26b36eefdb16a96b0830114d8691c9abafbf9df6f132a60a121c73b2ac221a1a34305cbd214281c1e1c1d5231e1a201260b0ed2485b9074de9ab4103c43e48bb7b23527be20d0728403cf8fa4a958866fb001459a395306e9aae74e83715b20c6fba1262800e987bd074588a38adbc9a78c4424302093858b8c4d7af200ee442d1460d551ed0c8e5d9c4885ec9166261db49cad5e522971fc895265f2d3f85b827ad6c275702ddd58b0f1083e2f7c0ac52056aa026e6d3496e6fa4521d6074ad72461c04462697672397e7b6939445d3951717892fb2cf4d4e4a8b171f2e5fb0ac43f621e220302e5c4d7c21704f5d3bc8605b1b34e9c1c2d57792cb90834bacf33ae65e7468b8d165c98594788b838c104702840404c8d33c8572bb6219a25b2cd4273147c916d1e24d78f1260dc77abbc8bd0746d76c218cec99b63dea7207044048a0204163b1a0b10281dea0719d4148919901001040000000310400603048392b21bb030b26601619fdcd00e811a113b0c1a8682032e254be617ff7f5ad870aff305ea6279bfe03f14e8c761a46368003199832316f031bc9513c1de3b0b79ca1139e12ac7ad041909151996993cd0e8482fc09e80835cf40f38ca1c968c53815298751a00b7c016a60c226043ea50636a820d4662b166639bd8603a560d1a65182d206d3e03fcdd337810e730572948151c1ddadbf33123081242f9e9d64bb7b5c71a3bac09c39364ac827d640099e4a00b93000500fbd03954cd799035a4cd9869d152a17dce5734e0c2c7623b34d800141c8c7cc110766418101fefe1c84804caad662bfd681720a338281421da093557ee13e3f6fe259a2470d98bc2d8f7a843d93d206a8ec1ed27f9d019a8766e465e63f73f10550b9ca4b564ea5993479ce726c4512861d0f6a1950be1ca0bb1214fee015b949e26033a0a483123f14cfb5c9d725da1d8ffea091c7670d1faf496d8032e51c95b307d4a034ad8bb7dc9664bd7276c3ae0b9fa5c7211cebf21dad6c49e23ef98101b0fe4a6d093509b848ed663c85388189c73ba9f72a392e616502061393ad731384da327489780807134d191f12ab2c6506d0999e850079bcfdaff302d089cb6c3110027e256760a4ca487e15d8d370bb925b2a59c13c8d743add39189fd33255559bf42664db84bc3faa7f4edac4c66b84471e4a347822c4916fc46632bb514aa1718caf1a40d10d60c3752564804edb28a770e015148674143bc079298928df07fcb15838500f3d740de52ca148574611446549db7b99bcd690929c8bd09ea78257cc5d57460b6c4e05d43dab84703a50ce4842843c142704b987a0e28c66e0cc0b263fa30991461d8fd430bdf3e1b4130e95cbcc3d4fcb0abe1dc35c0692716682621a2538932a8cbcb5c3342af225575cac8b3a9ca6c62f13291cb2df880ac048d51d94032c632f8551430986d4495117acd3a614ca73d7296c135a8704be01526def7e7f674c0f2425785018609c01e9d12d903a7f18e2de0fe480034890062d9686568228e80c1a2841023584773ad1f9704d66ba92c92ec98404305c102541428b5091ec01c2336d48963e53e180869221f773dc14990cb463c12080f18f4df880927aca736c8cedac351e49f3e7d634984fa51d6bd4c3742494329798f3e21739bedd4039a5207286017da8a536a05f651312d82936faf0562de2cd2e0a6b1a9d723c9d587e8b63901fc53bebb88ab0452e44b317b44cbdc983143690852cab682c9fa9cbd853e12bab3df3b17223ba4fe34ba0b314187185140a7db232a4ac70deb1cb624dca294a0f5f348f8dd18771110fb121c66323329ed18a9d414db8b5fbdde4944544dfd9fe7d632009318758d9b778b8d8562096bb8760e5080038ef9ce9fc3ac465e5e2838871c30421c90e16c0e78f1b0039af90bb35cf665425d70be32c1ff9815171238bc145acd948b33151bb048e1639ad172f0cd93dcac13d9a060d732b1a9bc565c38522f9be8b58b8e96d61e8b75fc626df72b49cedd06c921be9230a8bfd7c1523bd5626130e2627774aaa524262580e736a6ad6c410ad47f5d43f576d33aa3a7bc3c68d20bdbaeed9aa62337ade8c66801c1c0e0486f16b971b5864b92b7378b7339cc2a2650c8e8b2cd3c8116c1f06bd1598633b435c38831d63375466de2f87b647f6b3b8058a9ed82880bc04ca180040564330ef1ef91d27d93f30b9dac6381d70dc4acca4d44de31c99c5c824a7debbcd4e8d959fdfc914488f782948fa6314aa2edc0c62022c4700499084418c1b459cc1ca0655a9ca50e76573f4f31f483822ea9afc0aa5060472fa8b6e76d25c1c294272ad3263fde360ccb74ce6bd0bce70846b28342a504d463e4af21df32c88037173dbfb');
INSERT INTO public.dictionaries VALUES (11, 'revisions payments prod aws-sqs-queue', 1, '\x28b52ffd640e375d4f004a81f015384089361cc330bb2a8aa208a6ea11372253caf665fadf28c4fe247fea43b21c9b28540752781155237c65b3a186469b3e4559359d0cc3181345015e014a01dfdc30de1bc57ea64b3e18efcb0c7f14ec32a55b2c7bb751a6848080808040209087878787d4fc7ead69f6912c735bc97471fc6b0cb19fb03c7b988439ab6472381a307058a0e9ab5bc33ed18d7df3b36b0e7332b13feb683afee767622dafbcd0f47f51b34c974b7e6b6e2265c3a1e56f3cd81f63351735dcf1fb7b9ad4747e6ec79247c90b4d77bc9ee664ca89f5dad3e485a6f362ce71a565ca07fbdba63d99723517a5e63743dd1cab3467cad484963f53836637e68e2b99921fbf0a865738c32d3635f9f78920fe4c999a0c6d677a68fe42ae3979a1b95c6bd8657a9ed79afe1aabb08b3225c38f5f053afee787b19617b646df093e0464dcb20b1dd035079d29d69d21f4889982bf93c7e48fe1dcb05669c658cd450cff66c8b211267efc2a30a242042eb7abf71d177f64714d33b683d4b4b885a0e799927fd935a9d98d7db37911ecd8b3cb94dff03717f54b094d678a7defc8859b8d9ca1ed0aa9b99a5132e56327d1b38f4a6a7ec319242d1ff732b55bd7a207385364820507506b18b7d86e102cb40ce315de68a847ff1309161848975caf3d0df2e4b11932b4132e24feb54c914b3618da5ecd45d80c2b6084063f7e151a6eb18c43288c73c32a8e9df10a6face6a246baa4aa7a85ab5bacb6dbd47467b7d666dadf35e1eb69934c89cd30351f96ec93291b0db7d8868529cfbe79b14c1168f9f9b9d78c982999d2255b4524505b7563bf115057334aabc73e4b1e9546638c43280c0573ba350ca336c0a24dcdc5ec9972ad4dcda8bd672b9922e9dcb8d79c5d4a685a98d28dfd42c0a0f6fe28cc7d73a6c825211c202410876d1c076fe3580d20b6c1c1eb40409ce6b1c0611d0e0e83060e0f0b0261e070401c8783e348d8812c60f000713468709a86d46cc0a061279e291f682d0ca331f98df24242d3f9614ea64b3e1e0f0ea9c92e7ce15d8bbcd75d60f71af68660693e60b18854888812a8a9be19e2df8f48a91e1e0cc783d1f07034a4424d950af1228205a9502fa4425d8d39a660015ba5e2e73e15eae247b2fde04144845738622b6827602b6d3872260283036cf60c572ff2e357813c7974ae2c3f88ce268f14cd2a0d628769f20c032a406db5f891acb385caff9ebd4b9e371a6356f3c07b1ce619e569ed19eec67ebf752f62abd55c84da4068f91b0daa45c2801a8d314c142d22622bf58725fb20b6526e36725486b6115be9feae7d865af1e35701b515f3ecbb16bdf3ab60878b4c5908d333c4760199a660eef8fb3503d022c1c514dbab002a484d0beef5b40b094d8ff83d53365b2835274daf9364ca754eb3d4b4b8f6cc5bc42e2f3499a277d264ba442e914bb6e2e7879700ad9aedb343b534ec6911a31b7b7e782122325a3178200104a4a63f5b1c494b73efbc2656ef44177eee359d1fe0d56cc29bb50c992212d2e559497b12c8948ba3d67833902925685a3802c4f669188bdd251b1811141648cd674ac33e5332124cd01c40d710484dfed679a1e9eb61e6648a5c22cf0f1f3000f77314306a8ca62dde688cc9d05cd428dc32ab69146efbb96842c5b95160f3c402ddb2eff810907977cc4107005a7ee4c9a36bcee2b5161530b49d295322e5b3a766d4180d44447fb61811b181d8cbdc56101ff7da4db0e0a0955a98820cc44645d58725fb5898022d3f3ff7a8113305111117af458dda7bb6e20c440b535aa552a88893df0819fc30c76251152a622b6de558808a8ad8aa39cc416c858ad84a5b7d6b6e0275025b69ab07fb436dd580da0ab5d503f51772cd4167936ffe670e03f38060523d1e0f0ea95011d529f6115b5d22177fd68950b7584df5b456402a44b6ba196041bdc2bbb16f1c04f06cc49a668ec237ec380f56735143803681a6a0b19932068d80000000002000004104003014261994b00781ce6675186bb6801587320f1c3771086bcd2433c501f6813a6b46f6abe7386a8d68a585f19c8db66fd00b053955b971c5879f0431621b3da44bb2d49201c32b39fc5ca70fa80ae01bb81e8138ec6ba20c0e74ac0c1afcf6228459164a18a7a03064a27129960b980c0b8796516ab8546ca92094b2dcbd86f8740a5797c088cce4bf008276e7062680d0b87beafed0e4db76b581f4ca39cabd930639b4d18f2921c7a1d20ce7e78c63d288d0d37f092399eeba10e7231d986859df23c7278b55910d893cc659f60e4c709d7b4e272379b89043c635a4461248358511885a700949d27b13463d463e01f2dcf47412816f5d941e250945305989046dcc9214356170fc77d87188778796421e7d43bb0c0e17cb91ca3094196b9cc827a0112bcd921280900f6b1547f01d23c353bc28770652c8f8fe8a077f1d6790ed277037c67b33f3df8c271d8622c458ff0c28eee9116acde12f81517817c8196f200a65e7e0a5bf0798e40d01a23fcea188c2b1e35e2dac5cb6651814996877ece51828c8ed0d24fd1d47fc2783414133fe0e26cc4fc05e447dc3e061cd37431587c8406132c9260878e2b686614ec0fe974d3d53afa2db4e9d816e82a7c9f40e1f729bd0d6003ffd0194cddc52e6af069c46fa048c7108f9fbb8fd05b6e43b04c3e996d674e8a70e86e3e0653162e7513e71ae0cd7a7e430b086cc06dfa3001f6be60b5c82ecb331feddef1e91d522508632e365a02c653093808fe1ccb0513a6502fb8a7c31d08cf86288e220acded931ac38f24320860e0c03331206170d8310b70469602e186e266eccd3b893b0f7925ea8115eb0e137d2ed88f742c7e710c26d7717e2ba21bf4b1209608808394c5d5899174c846812c42a3a60483630e2290c2258ae9264d9466d34bf27428bf1570c365bdc98f31724f844b8c59129cdb0b55aa10d2ddf69f54a6731a78fdb97c0067704cf6f8b20b9c843c648b2070cc071b90f9c1a98e87936ce9a7c3a6c3bcd42696f020e496e32e730c94d700c261ceb9366ca9292ca86ca30c006d11fedbba7279b3c288d0174120694c5811f1f085bbac16df802459a9620f59564b2ebdc8d13212dd8f5012c2c0e0a8dde54b66f6046cbd13c601e16a9c28009cabfb38b080a2316bb324a9113dd90282229ecb3dd83ed400fc66d176a250c01448766fc2576caee4365501d7fef9ecf78baeb4489882060822dff544e7fb63580cb149db96767a6fd26983620d5e1a07b5bf117edbb9df606ea02a3a858204b8b373c03541618726d66564aea9bae79bfb9fee8c2b73f3dbf92c00fdc17ba420278c32c73d979c54478d6ff6116d8789eabfb8f1b17701a760ac3a0be7250da62be04e05be6988b64b854801876798583b6ee83d702ef7321a7a13885383d4ee21882188df052e994cd46eeb422e4d8d4a95eba865a272cc53ab5a18582ba3cf30829a186b0a607c669561bbffbd6a911f435ea4087a4e9d84df89f8da1814b86ea94645ac347df73863e906cc61d87d066962f54e621c88922ba04179a2b4890e9289ac4c5dd70dfa6ad3f56');
INSERT INTO public.dictionaries VALUES (1, 'revisions payments dev aws-sqs-queue', 5, '\x28b52ffd64fa2a4d46004a7960142ad0b0b80dee6cf5a6a87ad34222e2658dae40503fae377d0b09a2d3bbae8660f451d8cf5be46a06b99a2633014401360113141210110a88090212a9291111598ba74a285a4ce3783c265ea969f99572e342d319629454998438de59c3f1b8c22e55bac6b2772ba5ca8787878748241281402090d4fc7eed793637349da1c932b753aa8cc3bfc6117b0ccc33884d98b3299583834404c483a6af6e0f3b4637f6cdcf2e55a62647dba9d8a1a568360aa3a4628796a2e9f89f218cb5bc7243d3ff49cd52e5c42b35bf39eae6d8d49c2afd9b23cc4aa9192d7faa886637e68ea754c98f5f86c333dce11a9b9afc0b49117faa747e589b9aa52647dba9209abf916b94dcd05cae3dec5241d06b4d7f8d4deca454d9f0e397818eff1972ace585add1d782df001bc7ec4208748d82ce9575e7085d62bee0afe551393fac4dcd50f1e3978116132c70b95dbdefb8f8258c7b9ab10fa426c66d143d4f95fccbee49cd6eec9fcd8d8b258969ee9d17c6eac560c7fee16f4eea97179ace957d6f492635f959c939da4e95fcf84d48cdd5ec922a216b91a0854ca9f93086494bc8bd54edde352903a79244a838b0a132517b1ad7d86e1a36daa6f10c7f3cd4a57f4b3ea8a8f04ffad7524932f998783d38da9e786133447efc26a0037efc263c5c631ba7b834ce0f9b1c7be319fe98783d9c9fdbf1e45d542655d5335c5d63b5dda6a63bbbb536d5fe2e0c5f50b3a44a6c86a909f164a154f9783c5c631f18be3cfbe6c5524932fcdc6b4acc97542a93ed482e50dbe9c67e1da0ae66977620fb3c814c8fc61aa7b8341546e9f6348cda8db9630b4cdad45ccc9e2ad7dad494da83764a2549e7c7bde6ecf24213c3976eec57038bdafbbb30f7cda924995c12fc30c544c403653d2b3111117924221211888908af5d0f138708078989090a88c94e1c1882624279261c26040804de0d30cd0a16b3480711f102359d6f8ef8f72d543a13108703c411813844d2414d271dc48d0d0fe9a05248077535e6584205b6930e3ff7e9a02e8626db0b165858788647c076f461c91b8b0b07b0d9335cbdc88f5f06b2e5d1795a86109d591e2bcda616b1436579760101a0b6b3189aacb385caff9ebd4f9e3f1a6bd693e14194e6d9056aed1beec67ebf752f623b132fd40746cbff7850311347f468ac6924691111db518778b210623bcacf4aae1c6d23b6a3fbbbf6396a871fbf09a8ed34d0be6b12b2e5b119bef3cb60878b7cd908d533c446019bae3077fcfd5a02c44c7071657b212080d4d4e05e50dbb8d07489df5365b38d52d3f2f4ba49aa5c4769969a18d79e7993d8e58626577a2d4faa8c2423c9643bfc0cf11ad04eb37d76a89887414d727463cf102f4444473b111034602035fd59197eee359d33f06a86e1cd1a865492072ac30e2d4513da498318a4cac5527bbc2ba4ca07a9896107115be8712c76ed4cbc9e2156a0d8a1a514e07e4e024acdf134c61f8d35189a935ac56db39e5671dbcf491126e756c1b53c365b34d031fb8edf009b77c728e801a2e547b63cba4659bcd62280bc50f9eca92935c70311d19f2d46447c20a2a397b99d1021f7da45a838f0a0a2423ba818bea003b1515115e2c94218beb4c3cf3daac47c4144c4c56b51a5f6a09ddc8188e14b3be938a8a8965f091d0c310a623baeb1a80e2a623bda8ec3032aaa436c1446416c54c7ff0c61ace5f54f6ad64e04756a07b51d082a3ab37cf33f7317966b0fbb86004483a85ed9476c2723c938b4140b758dd574a0d610a483c856b70415ea19de8dfd734000b4127b9a3909ff3085b260e2d50da2650aef9ae4bd8e02bbf7708163a0b11d428646400000081020000441040030142621939e01df668e3a6cd99e4c0f24fbf1f84cfced2c003541cd824e98b6ff58fdfe8393990ad2c3498452f91c71a1500e51bf70e229b304d3b1e30e3d8d257627d8c0de7896514b12e5e10bebf91a8439bb648c8ded8c72dc1b0f8d48600e32b945b71cde5b0b8e207eeb9c7113d2065adda8dea8bf7d0cf6086aa2dc766edbe1623251b2d12bd9189c74966860d35ba0ac9a7486daee66cb5b1baca45e0a1f3f9431847c7501385f3d0ab0557c5bf0783360dfcf19bd034e721599d56102dc2ee2b40c0d976a925a0895210b9b44688f9286f3a50865cd3c95faf5cc392e134fe6f9b4872bfa18470ea77ba8bcfa1633a8e3300a4e864e82e125d034198710209c1f90efc3d083812f110ae19121bd28efc9987833469fc8a0dee3b841ea48b9bb06e229bf001be0bd6183f23745ec88432a3a89b8ab78a00fde75c6be36d91e3f9286681c41e598303e588e8dc830c98cbbcaceb8879c833144c675179094f9c081db3d7642d1e6c31026779f9381ae8d5ddb7286d5ddca87ea141eddb30f4f37e453baf7567ea5eb4d4c75a22bc6160939fb14fd0e4829b6c626d9d2b25afb8c3f505aad8813863ab9efd4e2ceec7239c42ce4afef08e04690a1f2039b29305ea6f7194b9868136373c18d4d66ac8e053d04138bf2a3c4a8240eccb058289e382cc47afeb0656958150f7b64f4ca2fac785889b8e9232a0cca242645ced8701d26234f6b069d860fbf100ec38ec88a8022f6034f35245ce49510a644a192182882411e1e00074be79c015de6749d0ebf782b73fab87d096cb423387e3b7b64110ff023b2da986612b9863e258fd0788e94669e30ab863355dac380c3c8cdf01c86dce4c6e0c1f19a34678400a93028ce70cb447fd86a0e6736792818c3dc270d9c831bc7dce82eb51130bc3620cbc2c91582eca333412db17b132cac474a88d85448ffc870949979001e1464a021138d7d362d191224ca8b30448f03dd90292229fcaddd53ed3873c28d5168850a01fa86a57f251844dd91210eeb99846bfe221e44778e245be253e1a619bfc62af30176e8fdaca23963e6e595d9333c11b51fbff8daf906d9506ae9809bd8acd281776d78e38ef89d5b965b64b6917a476bae4f9bc003aa10e1750d3d05cf62b5e4df679cc29b994c53764fbc7431b84d81263f9d00875ce176a92e3cec618a032cf0032d4dd7646054803ec545165019b3c444a674516f4580b11096960ea580924275ae854908ec3c709e5919fceedba341887da79203ca6f482d19d45f33d37064661f0122890317493d87');
INSERT INTO public.dictionaries VALUES (2, 'evaluations payments dev aws-sqs-queue', 10, '\x28b52ffd64f90c553200ca6e941229f050b40ae2656d36694711035c45c86ea9d120d2f71c8e74caca3dcc82a345ada5bd0f3d03cfc02b15170115011d010c67f1cc6db8ec99da35dce6aeee34ef84591967b4909dd236669f8474c37ebdd96a88533e9241ae3e17a250210646c7bcfcf57dee11a77c96416d86ee61b0bdfae2b18d39d44001020304047860380bc641faf58528e41e06db060f26404880a14186af37f72c8c1c1e86edeadc53234cd14cb3d941762a14cbb1f8f569c6761ce5cea7a746d8d51f1e1e1e180c06c3711ce7eb0da3c8989eb2cefb1ceaa64a575716dfd51b2e04e37412dcab3f1c4527ed9457e7860b4d2abf0ee9f6954465f9e9637da18b3085aede8be03acb284ec895c4b9e14293ca47ac33a4db5787226bf64948372c0247daf6f5e714daab3bd2b60e11daf6f5e64e8958e719231de9d59b379ad8f9f5b910889b7df56dddc9be0ea36ba6a704dada9cc5623528478f3d1bb6419daecea4f47526a5ab2f9a45e3485f7fec7cda411a0534e3a3f549453b8842b1587647becefba216a1a76134213ae7f6d5996d6d66a0191f3ae7f64a58e478b6b5f9ea575f97519c9087dbbcbaa3165fe75ee888f8d956c94d296d6bd6a15328b667b24eda29afce3b21cd515e314de393cc38514cccbd28d75a90baaf4f531b8ca2e3e187d83a9b1d74504ba01873657c2b2d03e52c18960a862e322b7a21d65a9179f144179c7a607a5042d3adf07586539f5e7e6074cc0e9a2bafce13753d552a9a534091353c51183928a48dc334ef8489b661c936acb9c89a8b577f133c414cdba911fefadce6a438e5f3267882aece7325334ebebead4f42db4f84c148dfd79f8528e4ae1e576ffb1ccaae7d7d3b6ad7ec8858115dd3d886e83d9a7692176337cbc141b139929cb2ce30bad68e10ea29ebdadab417a2f0f5069de4ea8e46e4534752f0441b2e2069b8e109fe0527f594f5a945c7d51fa453c328149156794ac4fadc7ee89544c4facef858c7d59b760bb75db82c73d25c5e3a8a12b611b66cc4c2d76164dd79f55e041f8e6265d1515cc8f533b57bcee1d849578bc50001011ed6b9c1c81a6eef8c0ff7b89adbbdef69baed9475ee484277755ee6a204ddd7175278c55887d1f15ce9f9461b4d303cc10c4ff44ae2113675f9aaf28702ef71a0311e630f3894c3c01e50c6793a1b2e63a2f975666c8b5032e3a41732787be15c47249956a2c1a15f9f56f2302481388e171f8b858ce28448b853bb19b1e567591d019567206020c00003021a0102d60067398e05c68271160c01c682f1f5855c5f552a94c971b5587fdab14f812b4177251121976d58a84f3edc4e27cacbe0ce7dec9ce26cde364d2737ec03e3a3adad6debdbd9d63ddc5ce94aa252a97cf1f0750b952bca3a4374f6d7db3e87c2060d202020f00447d868a389abc3460536249605362a9537969f3e20164f74bdf16254f0c6b2b806e382c513bc6c4691b7c2e20986d1354b00e0a9740cba39a1d93e1e0dde58966591b6410790ae859e5132d4696167c496a183092e83e620de5816cab22c0b6c442ceb8d860b6d6b43a8370838ccc26118ce82f1c6b2de786359608372f5afb7e8e64ea8b010655ee89475b69297a9e4851456ae508710c7731b46917d7d72306d210a155244d73452be75e8bbaa40a7bdf3eb0c8caef76d0b809c203002400c4364d501714ba34c99715668d653b5f8a207c2a78a214594940ef08e01c4e861e432842be970969463ceb034d5818467e9a86d30646eb4c9740eec778d865610030325552a0e0ab5bdae12542234f1896b23407192a025d1147809180d3c8c244dacc0cf1d0d07e600c13b6994752ac9f073ecf2604723e0366f0396c105e3e80262b574c7c614f5eac56fe4c2500e2a93f435ca9dd7d9a32519f89826e1859eb988ddd3739ae0e8325ef7b8e05d00bee271e7c610c294db3b622184f057c63937efae0e059402dee70abdbe0e7242a5d8e244f6d2e310bd831d794659b05066804865be3203d82ea329586406dd81e30cd0e418b68bb1878a18c05663589f9f1d18dd40298ffd380c8ed9cb630bcb9ad9430133102c1b00a8ac42b8370efeec94a181c33d1be016c0e15a2919280d3338135e50669835f6c219d458f0833da722e1252c85138a572c75e15a1089c739023009c8c000010e28385f9535aaa832a8e7b21ec54403056103b89a5f2b0f08e4cc2fbab5c9b838c9c8085865e3d27d8cf99c99bc5d010c38e7c0df232c5599185d36fc1e0ae6199702500c3b53');
INSERT INTO public.dictionaries VALUES (8, 'evaluations payments dev settings', 13, '\x28b52ffd642209fd24003a55240e29f06e8813028cb036658ec892a805d15c290cf4ad48e0f0db8beb4dbe20d4144834f56132914d645502d500d500d5007af585431b6b2481010d0202006030cb4271507e5d9d845cc3304da0a0c1020312124cf87a738d3e68a1e1d7aecebdf9608ac4b4cdced155289663f0ebd3c2760ca36ed39b0f76750683c1601886599665f97abf08329697acb33e8d749bd2d593c1e7eafd147a709df4f4ea0d47d049baf1eadc4fa129e3d7a1d4be7a98283fe958d7e71e2ca1abe789de3ac708ae73f570eea7d094f114d6194aedab439025f4895046688145d2f6f5c725a4575f246d1720a4edebcd5d42619d173e3acaab376b04a1fbf555c771db57d74e5df6f5075db3bc24908511c5c4dc03e35a0b4af7f569b3bd08361a66c0ce6d76cf41cd806256237c5452046a59281c15fc1c6456b43e586b41e6c5915c6fd3617a1e8396eae0ebfc369b566e1e74cc0e5a8d57e748bade8c8ae6141064098ee4831612cac4a2346b448934c1104db0e6206b0e5efd81e009529a6e3ef8ebabcd497063f340f0045d9d57210b235fd7ce2742dacd83bd289faf37ea24e4aece2c8b66b59fb2666ad74f9bbbfad2ac114523dc481d5d499ba24f843242bfde4c2bc08d4d64ced5579d7c09290f3a66e5afebe31c7063a3ec65f3730dc3026a597fd0f1aad49c9de7ba95af1efe609bca579333063c0e87c63c8c3a345483803aa4b23cb9fd9429d17e9d196df04116465a1fc3dafa561b1164524885467e7d5248c310c4591a0f742c163182ebc4a753bb8d9872a39c8dec6ccb62a11592a3873511da5e4e576751fa3a8bd2d51789456291beeed06dda390905b4d0d1f944453b47a1581cbb1f5f677da206a1a65fb44eee6a5f5dd1ce66055ae8c85d6d85b0a8d16867f3d5afbe1e23b84ec36dafbea8c5d7b9f535226eb453721b256d89f5e71282ad89a89374e3d559d76986f14a69099f934f20b03400580c48308bd5b0ac6581c02c9465a134300be6eb0ab9be9a4c228d20148660852379b5aceb035781d2291cc94ba6c61563fdc9867dc953e9b9075d4765117af5f2890db7cb48b2b2a7ab0edd096eb3b6695d8cd0e6c1263b5bd3ce47b7a973b855e9ea613299642b74f5980b1ce778f0c0d7db7390abc92f59cfce76f5457a0417f392f5a9c1c6d51f28a784e2d1192fa1b0beda8ebc7aa0b0ae0b1ddab87aa21d0337d5c7a0cc49abccd01184307d30067d40f8fa839cba57cf13bd86233859d6d58263c93a77149fbb7ad3665a41f7eb0ae57b6820400200c490153d5b038c8801578703b634aa1219fa84ecf791ec8b3ed039520c19d17507780748e561a022847e45e07732babfa21041d87272cad71a479a64d2cd389e53c96ea99818946cd2cec8bb4380a839f3ad154788cccc5730e0db65440a16d1201f38668006c7d82e461f2a6e00db8e6125bf77607003953cf677183f663b8f2d9735bf87826520806c0080b20a61de38f8b3334303877b36945b00836b25cb4029cce09af0629961d6d8ab6750c7821ff49c988497b0149a509c62a92bd782483cee084025200f03c438a0d87c5546a8a26aa19ecb7a54130d14840dec6a7e457940c8993f776b937121921110b04a8c4b8f31e637337976051a709003ff4658aa9a18ad6cf81b0ae619970246ef2b93');
INSERT INTO public.dictionaries VALUES (12, 'evaluations payments prod aws-sqs-queue', 2, '\x28b52ffd64b40d9535001a77181433306dd300c0c088838181818a444146dafe171329abe644429fd25fb47a334667579e98d9a9c56c7206d9ddb66ae6f5a0a050302e012f013201d27654c1e0a4efebd1465472576f404f34b7e1b2a8d2aee1367775a87929cdca38a78dec6c71ca669f94f462bfde6c33c42923c922579f1b51a85203a3635efefa3e07895346cba036431735d85efd816c630f8d8078203040408006f4344ed2af6f44251735d82e7020e1c1810b0b307cbdb96861d410316c57e79e5ac1184e6536bbc84e06633916bf5e99b11d47b933eaa915ecea11111111101010100f0f0f0f5f6f3845c6f49675def7503775727568795216dfd55b9cf2eb0d578271ba09dcab473c4537d929afce0d57aaa8fcbaa4db571497e5a790f585ae82a974f5de04d7594e7146ae28ce0d57aaa8fcc43a4bba7d752932679f94f4620d40936d5f7f4ea5bd3a34d9b6214adbbededc2d13eb3c63454f7af5e69d2c767e7d6e24e2665f7d5b77b2afc3e89ae92d0192ca4a323cf4eb9595442c4922d0e345c8f3c829ce88845b693727b61c2deb435b1bf43c9b41797a2cbad806b5727526275f677272f5c7791c68f275c8cea85dc4614833425a9f64b48b30188b6577c5d779dfd4a214359c6644e7dcbe7ab3adcd8d342344e7dc5e099b1ed1b6365f1d6a9a751b9eaebe2ea7382311b77975483d5fe75ef89838dad6899bb2c5299d75e8548a2da2ac9bec9457e79d91e628af9aa6f14966a4302accbd28d75a92baaf57a63638c547c40162eb6c76d049ed806acc95f1ed641528e869583218bac8cce895586b45e6c5145d706a81ca83119a2e85af339c1af57204a36376d25c7975a6a8eba992d11c438acc618ac2a8412575a0a67929cdb40e4bd661cd45d65cbcfab3e08ad4b49d5ac15f9fdbdc244e193d0bae4857e7b99219295fdfd62703ecdad7b7a776cd8f8919d1398d5d4c0fe2b493bc18db590d4e8acd93e4967586d1b57684506f59d7d6a6bdd284af37e8245787b4423e85260ca6a8c31012871db6e05b70526f59afb4f8b8fa93b4e230182ce936035a9e9a16a764f0dce6e9b1af57b4ca5b26d6e73644af2826d67746c83eae2e6f341212227cbd57c25c5fdde1d02162606664f0f5ed086f59e7f6d641aeeeb463b8ed4266999bcc65a6a728615bc198ada8f0751859775ebd37c188a778797a8a2bb98e2aed9e7b387693abe72130404080756e30b286db3b23c441aee676ef8b9a6ebb659d7b92d0352d4ed9446d8a8f5d9da78697b93881eeeb2b29bc6aacc3e878ee24fa4e3b59346cc10d53f48ae2156ceaf2d5e501201ea4406bbcc61678a847c416d0067a3a1b2e6ba6f9756e6c8b503223a51736787be1dcc7149763887808101800e13cd07a80160455683c0df4340f8da7f1f5955c5f5d2e96cae3ea597fdab16f813b81ee8a62422ebb58a84f46dc4e29cacbe0ce85ecacc4d9bcad329dbcd808c6485bdb15c5c47adbd6b7b3ad83b8b9932b8acbe5f227c0d72b5cae20e841c0d7b739b25bd639a2b3bfdef63d142e582021f1802df8ea1076dac9e2ead071810e0a86818ecbe58ee5a71089c5145d77bc1811dcc130aec19860b1052f9b53e4a5b0d8826174cd0e00782a1d836e4a68b610c8823b1886615a9c123690742bf48c92a1ce0a3b27b60c1b54e02a684ee20e86b1300cc340c704b3ee68b8d2b6b684bae3016a1ea869404fe30e66dd7107c34087e5ea5f6fd1cd95406123cabcd22deb6c252f53c92b29bc9ca10e238ee7369c22fb7ae5d1b48d285489119de348f9f6a1efea029df6ceaf3730badeb7edea6ddf4303809f203002408c4265e401254ca3b89a71d0206bedb6f8c2069a6d8a2145142506b0c18e8fae229c1186d3881c5b184b6bac65fccf63860aa352d2b0aecc90c203224198e932d8e41add66c9002a20754c1c38b8fde025ec2754eb11347482d3b9608074603185fa1f0103030f2849132b807307860378c0e09db6e7926a6478357679b04323f09eb78297716ae3401562c1e98eba55e4152f7c2417c8703021f9aec1dc519f3d4c93817b62125ef4a867d83dbdd3646e977f710f29de5322b7223fa212642211218485669c23f34ee350ec7f009572fc658c4116e8fd00c0951e548b2d4e6c373d0051381890678205164a068854e62b31e0db6530858bc8203870cd004d8e61bb187aa890016d338635f9bf03831b28e5c15f87f163f6f2d8c2b2a6f654c00c04664300965508f4c6d19f1d323470b88703b855f0785b1a657026bcf8cc7035fafa19d458f8a3fd2526e64c2c0a4b3d4eb1d6856b41241eeb08c024200703c41c50f87c55665451f550cf654d8a89060e84137635c1aa3c20c6d99f766b93917192120b98a5db8570cc0994997dbb061880c001427278b43111696607f38c4b01d773706a');
INSERT INTO public.dictionaries VALUES (4, 'evaluations payments dev aws-iam-role', 4, '\x28b52ffd640f10653800ca75a81329f070c609e26cd148a60c89d0500423a6c869ad19fc689df6c5e2f69be87d6d03114d7d70581c16a77827012b012a01df562845dbd0a3c549e1d9a17568f4befe380d34b7e336a8ead771ddfbbad3bc91652539a775eca4d62d0ba54827f6ecdd36839c122435c7d7e73a346ab444f99897cfbef035e494a06d519be3839eb65f6f1aeb1a430b10182020000087c7699617e9d9d7a1d1839eb60b1c4478f070610186b3bb076d941a208eeeebdc531f4dc154b3f939762a14ec3579f66aca7e2ca59d504f7db4af3b3838383ccff3388ee39cbde3245bd34bd8792143df54eaebda24fc7ac78da29c8f8afb758827f9a89dd2d7b9e346954a678f74fb2b62b20cb5c1bef13d9a465f104e919da5494ec757c4b9e346954a8760e748b7bf1ec9c62c94229dd8030eb5eeecf069b45f77a8751b64b4eeecee5d02c1ce533e7ad2af37ef24b1f3ec731d8e37fbebdbbab39d3dcad74d2f090f6f6f9ccb9820d5423230f4ecd542208e200e870165a369a4494e8714b7ea37a7b60c2d2b435b9dd3349b4179820d9a5817b5fa7a93a8b33789fa7ac3348c439dbdb113eae76014d1948d562829fa39140ac652f7e3ecbc707232823a4ed3a1736e7f7dd9d6e6259ab2a1736e2fa44d0c685b9bbffe75766992d301b19b5f77567376ee8d8c89a16da5de94a8750c7b7c1a490745f6513ba5aff34e47b394be16a71242a68c28aaf6a094186391beb357535d9c24036207d93a9b5f7c917b58cf5c49c2a556c1729a852505c7279915bd13186392997144599c6aa0821182d39570768e53a15e86a27ccc2f9a2b7d9d23fa7aaaa4704f11c9c67044a3d4a09132ced2bc91655a8621cb34f764734f7e1d4a70152d6ea73ef8ec73dda3e4942028c155f4759e0b993272168f8ec7733b4eb29dbd622c6e1d1a3552c8c730920497a1f06bf2ed85ebcebe44f97ae1baafbb850ce5e7cebe3df56b664cac908f716d62820da61f044ad9cc6a78916c9e2097b07394afb5658c7a09bbb63aed8d249cddc507f9baa30f09aa432938a20c138030cc44fa5ee1497a097be524e3eb30d28a59148a47ab34b71bfa1501c1be533696f175a69fc26e372a4a4f12d2f6d1947d50387b94ac3bbf209c22c4939c444c22cedb9ea4e2632cc110ecbc6d4e92777e3d22217c6834f62be2eb50e67db0d4dbb612184bf021d819826d6b737bd45c6e1a010eececa26ccb1034a1d125ecdc9314dfd7e73add79f68d347e3dec513e9e4b415f28e712e95b38a25f117fb4a9cb5f933b10800d03ee81cf1a602c468135a08b037576dcb64cf3ecfcac93113265a437069363709a01019c86191080097098e350789ac56996014ff3fc6b327198a4627c39ec505bf62571a9f8be2220a46d13fb15154a10f7d388baa9cdc117f9fad91ddcd7f8fa4e3b492c2cc192b8731b3b2b399bd741daeab4d57d4d1e9ff6ceb357f349130b45f9e5b04773fbab699aa74080e7ebae71383becbe847da3d7db78d06d2bdce9f635de5cea2b623299444c4ead9ba0525f9740b0b3431b01cf49c184098dbe2612225e7c30beafc7c5242e2214252e261345e1769332c6a26dae1813b32f1485a14e120b1cf1cd9ef05c94091a30d6c2a39f8507c6cd51be6e0f5facc9178aa5b927ddb6ce75cbe00b45615f40955e8b6f46f84251142522217ce8b68dc6822f1445a2288a1217100afb62c2fa6280b334cef238cdf385c2bef84251e2423235a9a06a0fca080ba5848d2666bd84bdadc4db54e28d344eae580180ca2030020044a12ab203441aeae37ed99946ad9e71c0d5d9a4b3bfff18ac740e9f6080dd2aa0b4144805a16b7787097d8a3d8c01948c660952683c05bbd9b1673c646d1830dc40510c983383b74132e5208a065ba0ab3d30c119821dee29122b975b4081de9207961a0c251c0c3da0cb007a19815a7b401c43c01a70abf94ed470969bb5551f191f008c19d0bf8130c414fe01074266dc7eea083a5ba99089ca06e8b4129f3bd573e050185e362096e3f4274c99663b72b99c9c11fe7c12ba7589037809bdfa040d317318154d3083d704d74a201fb2c33ecefb3ed71bb292c06f7c793bf0c92f08a3cb47c21ab94747f853debc88995bed4e1a7a843a89f43083510e7e43e86b983bc4ddc35534c2701de4c363c68213bb3a59031461020d2727ce6e4122164043c4752c9d1d574240a1ec05890c25561379a030a9c5707e08c10ac8d00945d80957607ab53c632edbfb2b0623918df40044e160409e291658281d20d299aff0006c97610a169941f7c03903b43d86ed62f8a1c206b0e51896e6c70e0c6da09ac77e1e068ed9cd638bca9aeda14019089a0d0044562180378efcec9aa181cd3d1be216c0e45aa932503a33b8135ee0ccb06bec3d33a863c1cfe83939126ec2526842f1144bddb81624e2718f005802d2304088030acd576547155518f55cd6a399682043d860aee69794074439f39b6e6d322e42325202568971e9798cf9ce4c1e5d010d38cc813f232c559b187536fc3714cc33270518efa827');
INSERT INTO public.dictionaries VALUES (13, 'revisions payments prod aws-iam-role', 1, '\x28b52ffd645533ad4c00ba78941433406d6303c330338e611876d35862442fdbf1a77c350b594a91139d26b1b34c667e6567210589043c151fb53fcf9d4e86618c0932014c01320117abb0d78b1ef6d3a41aef5c85aec6d512496b82685c9d210221b6821500f562155eac428c5eadf21a6a524d101012025621f35f0d31fc1b840d3136f0a31bab304690374d978bc6ff8791d4011feee8701a460cfb0739e0eb0823b77415766c7f1d8928bab10a5f33f7124d8ac1a2774b375661b3f65e575e933a0d235eef3429fb07e96af47efc5fab786b525d7db8a3a68855ff065f573469bb7fccc38d811aacab1dd9414f474dfa3e3616b1aef6c3aec9598dfcbc97e8c62a7bbffa69722ef255187dabf483346913bd9f8e1c61b67f3eff24d9cfaf84fe0dc2f6bc8612c605d9f41341c869e1271dbd5ae535cc9ec48c3c8999282828281e8fc76362626222a347bf16a7b74cef63631133ec1fc4c0e8fd5818cad4ee5f3aa858905ea1ab96c7cf13414dda91fb2d5df56f71b16e04fd34412eeae8879dfd83d25b5a24030b07d4e0063e280d6c1e6e0ef60f72a44bbb7fab10f6638c35697a4b5d751d61e7801aecb03425b6e8cd9a26c8c31d3b7a7115eaa6684a177505b9c875e5df2233c865de28ae1c8e1d712a8e6f0d7c509a8c26f15f4de7fa37f8ba428358575937d4a48cb1ae421f39ae68825cac5a9ae2df227368cf471851da8bde9a201795a0182060c0004742c11e8f88078b90ac0701494b487a0262119870241e0fc759021804f344c48484f37850086089c412b09c252101b12874558240044fa026750f5b1ac72432d4ae49345dd4712606e86abfe8bd98083f83a3a60bc3f81de5bd86c3b29a7b68771f6ecca38f606852a8c12d3e86103488e0a0e20202076b8ee7570335d89f033fdc384c84adc144dd404a378bb5d7d5d7ac55fe41188bb5d7a4bab10adb45b83dae68ba402e100de080f13dd46f7705c0851abcfe5803aa242455130e03e130110e4484aa5c55aa32373ae446ef275a7fc0b29afb08edde225d154857b9fe2df28b0e48d8c04fa6abd51074d5b15db35cc6bfc576cd32335db17611868de5768c628b301241c7b786ad0d919334b151dc7f6c9a335db17f50ae231feee858b99608f338be350d047166a6ab85ae23ec325d6d2f86606e3fec99ae9623338efdb86af716b9ae1ac7f13d1461471afa256753f8c9145be64fc8c6331a7c1d3d7a03698924eb0c767690007455a39db9873a424dea8d1f5d9d2ce717d1a4fc24de74d5f23e36f8503fdd58ed0ce7c9d274815c1643b01f764ddaee2d749579a3685287279063a7a2ab717586c8ab3f7e0f6d684d905c7fccb4fb0729fd5e92fe2d727cf78a071615d9ee2d9445ef56f624a6b7ec871f6c5cc4e835413469bb7f1d9d5f8626c8254d1607978e5e5c85bda199370ce8ed336882344897868e25ab8e23ef1468d255d6d02fe8143469034dcae069ec16ebc713a88c7bd8d2c08881bdda57bc311d75a481811a2003352e1ac148880041576353568b9ab4f1f0e131e4fb04badaf15d37562173dd249a201748a62b57aa54c5038b8a65325db95ad7117696a63cdcb1a31773a16e4a26e4225933ce851e3296a6b852a5722791a1645c93400dcecdf45c55b9e96a3d3799cccc645ce5aeabf8ff307231d2d5ba721a46b9ae22722bae725d39b909db247ac7d89e8586c06a5439cec4005591e3cac31d1d4d492683a3852a48376fce5ba6ab0be4921959c4bbfb7484964804576542c791060419de5e94d098bf01cb82485b98c466a1dd5bf4134158b13042ff1657c545958359ac3debc8af59275095b9aa1c436d797b115469bc731571b54482405566e6456e81ada0b11942080d080800100000000031040060284e42485d0ff766a472387876afda67b3380077080da11226580d08746c3c344a4ceba92e69d4277bc92faaaba2f0823ab8185c495f3388ceae5b3a087d1a347acd8673c57708f07c341349c859ac0e0f68f3b29a1d8a5e8fded355e24f32aa797aee57c5279ffccc06edf4529316a64e3f549cf552484974c4c63886d27f8606d4d068bf8e64877469623a7dfe23a7d7cce8b24c6946a7f38b435d9299af8b50b38fe77280c37f6dc643135263e77b5ff714107d700070d0b84667ee79d871d964e3ee7f07e22237b1ff5466b8b081417a4b09c51e712cbba91976079d8bf7a943982edbb5203b432230390aa3473cb6ac30de5984b196fefa1a5ff11dffc9eda7c12e6ac7e3ccb560e639a096236794e3bc2f0b3653da3e202d2d2dca93e6c98d96c00df0d3e74f36734b6ebe0d38dd941b064508d1c771f36503797dfd9d372414fe4669e827590c27a0ae9c971543d0f4a5e4204ef8005c3c249c0534e4fe0a2f78f1d11819db6d2422a6445026c8c26672b94c38a2f590980c32eda6e499dd73cf03939925b430299873358dc2fb88498ad2657b12931caf6168fb9e1f4f0a892e511131d48449dbe9c51c0816589564806259b7ac83ddc93ed286e0c9616b891e4442929eb77c6d466bb781554888d8e3670e121cc6669a25a242f22178c1ecd60512b85add8c813cf5c3c2551dd18fb01824220c2e3157232d361ad43814a5993b121238753b499201e31d062af34e0b0f7cbfe7c11c06a404512121e3c6f2d64b3546db0ce3ae721d4537188886d65ec1d934cba34dc613b16c8c979fa637dd481232d9e4d99ab711ce58f5301513c0d138ef8f4a1ceb81f896bbaeea70068bd3ad00c2d7e6b6862c29438dcb770b16a130108fd9c678ed244739a65549626c001dc441568fa21fd716908df37254abdc58bacec8fcc74efe2d07fce07fc3144f38efd8fe746966379ac69e25c24cd859c0de39772e74506c191bb53420571182e2cccced119bc3eb905acd08b6074f5c46c8e2d400a33c536b329653b23cbd313b9e1cf2b134c3b8f7b4ac84ee193c5c3cf613b26c41f91882ad4cd6c11175340c314660f4c778f0cd93a694ea29ec1d094337d0de2815273a2c514452d853bb69da4073927d55b8253201c289dcb5220669ee9804e8eff4872f273cfb34228f7d84a10870798086263b72196e5afb3f9937a6df61a825d6ea18880218d4353e4bd8ec631a2d4a8a7aed65007b10ac688017abac810e420c9c76ec7aa0b18662d58b48345634d22e1e3b961a5a433ed0c9b6407403fb4cf51eccadce38f7373a1290241fe4859026cc26b826bc87cbf96edcbb33417ad407b0cf7261c1a570bdb5cabe25615d445862618ecf4d71eee5a11325954adb54e44e25428e4af9e7053ba83d6185e97c84961fea79d635c194c85039e823a8493720f62d11442c8b50b1730ba45bcff3a3a030ea861f69fc2223e67224ba63067d5486a891a1dea48b4db8d025b6a192908e535cc2e97a9bd3542ec4824ce6fe4299216944433cf4208706c83542c8f4c665f20732e6c9b5aa8285033ecbcae9');
INSERT INTO public.dictionaries VALUES (14, 'evaluations payments prod aws-iam-role', 1, '\x28b52ffd64e10f4539001a78501433404dd300cfbcee99679e4d123132d2f65f5892ac1a93087dca6fa7d50eb24459c18cb80e39591b682c2d695bdcf5d933cf67022f0132013601ad4f4adbd184c149dfd7a395a8e4aede8018d1dc86cba24bbb86dbdcd5a1e6b5382be39c56b2b3c5299d7d52d28afd7ab3c510a78c24935c7dae44a14a0e8c8e79f9ebfb5c244e192d83da0c5dd4607b7546641b83a84404c40001011e1a10c371927e7d252ab9a8c1364103080e262c24b8f0f5e6a2855143c4b05d9d7bea842d9ecb6c76929d8bc5722c7efd32633b8e7267d45327ecea1212121211111111101010105f6f3845c6f49875de075137b5727568795216dfd55b9cf2eb0d578271ba0adcab473c4557d929afce0d57baa8fcbaa4db578fccf2d3c8fa4237612a5dbd37c17596539c92abc7b9e14a1795a7586749b7af2e45f6ec9392566c01a8b2edebcfa9b457872adb364469dbd79b3b86629d679cf4a4576fde29c3ceafcf9548dcecab6feb4ef675185d333d26db0be74226ca65291820faf5cb522296281208f26284c190539c1209f7d26e4e6c395a5688b63688c1580ccad36351c536a897ab3359f93a9395ab331ec60355be1ed919b5933c0b69c648eb938b7692c562b1ec9e7c9df74d2d4a51c3694a74ceedab3bdbdaec48334674ceeda5b009126d6bf3d521a759d7e1e9eaeb728a5312719b578714e3ebdc0b211347db5a7153b638e5b30e9d4ab1459675959df2eabc53d21ce595d3343eca8c96c585b917e55a4b52f7f5cbd406a70889f821b6ce66079dd4265463ae8c6f2b8b40410c87e582a18bcc8b5e096badc8bcd8a20b4e257079f041d38df0758653a35e8e6074cc4e9a2bafce16753d552e9a5b48913d6c511835a8a40fe434afc599f661ca3eacb9c89a8b577f19f822396da74ef8eb739babc429a397812fd2d5792e6546cbd7371065d7bebe3db56b864cbc88ee69ac627a91a71de5c5d8cf6a70526c9e28c7ac338caeb523847accbab636ed95227cbd4147b93aa413f914aa2cd8a20f47501e7e2475a7e0a41eb37e691172f527e9e5592c58d2ed05b43c392d4eb9e0af4f5ae53114eb733ba2570f8af59d31b290abcc1b8e04080f5c5ffde1d0215e686654f0f5ed088f59e7f6d645aefeb46bb8edc2a6e92952d84e58b393095f879175e7d57b138c788a9947e671000bee19e5ceb5d60353acf3b23945de79754b7c6f2212d9abc79b2d06c883de05eb814fb1ce146b5b9b99abcc650663c0c33a3718d9721455a874cc3af724a1735a9cd289da141fbbfa8ceddaa45f5f49e155631d46c7732bd1f7c5e948ea1cb6e8d5e3133675f92af387881721d01aafb104200a22b104d4819ece86cb9c697e9d1bdb22a4cc68e9850d0e995f1800414050e309002d086841d08406c381180e4483d1f8fa4aaeaf3219687da79d32389c811db6e83117c815b4feb4631f03b702ddd583422eabd82ba84f46dc4e2d7af5803b37b2f31267f3b6cb74b2622318236d6d6d5bdfceb62ee2e656ae1e994ce69139044104d8e6c85a9cd3d3cad53114eb2cd136c0734220a142a5ab4c848783ee417775e8c840c7a369a02393691aee36e95a4bdae60b64e27547d3f0d32943020974b325b806e3010690ad306957616271338caed9c41d2a73c7c261cdc5b6ad73db2ab8a369d61d4fa563d04d0877344dd358e27b13cd3612497047d3609aa669a083a2597748507740400e03721a10a37147b3eeb8a369a00333b188e0c2dc8b10f6c5082b4dcc7acc3a5bc9cb54f24a0a335fa84389e3b90da7c8be7e81386d250a555a44f73c52be85e8bbca7c7bdfb6af3b30badeb7edea6d5f80c5203002004499b2b203418e5178df3858361be35f567a7798e7af18924425ee80051920541b26e443f8c9dc426c906303370c1c6e60a8065099c13200187210a30114ee2a0e4c008bc50e8b1589dfdb16b01601b3108003fcab3cd8c4600dc2618d0148069c1609b0fac00f03bf1ad80cf944d0f0f49b69068f8c0c08a60ce9db401c620a2c91033735ee3f75049dedd4c8486903ca1289cf9dee3880380cb01b28cb7cfa12462fd9966c2e2766843f9e844e5dfe003e42af74c29b92398c8a2698c16b826b4d20c992c3e8e6fdc9ed4d5f49e037bebc1df8e417e0d1e591dc44eec1110297378b5ae618bb634909a5468248cb803007194adf35cc9d76ee81351bc1c21ee4c367c6260c3b9d59930e61c011302cbff040820d37134a80ac893de7e149ee0539e0c4e5822f0676c592a6831c5f555831380a0f4909b55921edda9c104075f969efbf184662dbe87188dec18e3c332cb750364024335fa901df2ee3142e3283ee817306687f0cdbc5f043850d68bb31accacf0e0c6ca09607ff1ac68fd9cb63cbcb9aeda9c01908980d0140562188378efcec9aa181e51e8e70ab60f1b654cbe090f00267865da3af98418d853fbabfe488b9894581a9c72ad63a722d48c4e31e01b004a4304084038a9dafca02555405d47359936ea2818270025d4d30290f8872f637ddda64648ca4e405cce27621187382c9cc1e5d030d40e400a1393cda9a88b46707f3cc4901e1e1f3df');


INSERT INTO public.evaluations VALUES (1, 'req-ejxpp4rhhn', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:16:55.797877+00', '\x28b52ffd6502f90c4d0000000154000b2ff6e56f500c3b53');
INSERT INTO public.evaluations VALUES (2, 'req-ejxpp4rhhn', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:16:56.582994+00', '\x28b52ffd6502f90ca5000058362e3534363437335a227d0154000b2febe56f964b3751');
INSERT INTO public.evaluations VALUES (3, 'req-kcrrmm2l4w', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:invoices"}],"removed":[],"added_groups":[{"grantee":"the role reader","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:invoices","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role reader would be able to receive messages from the queue invoices (sqs:ReceiveMessage)."}],"removed_groups":[],"added_trust":[{"role":"reader","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/reader of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role reader."}],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:16:57.067794+00', '\x28b52ffd65040f1065000000024000042111a75fe2850118efa827');
INSERT INTO public.evaluations VALUES (4, 'req-kcrrmm2l4w', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:invoices"}],"removed":[],"added_groups":[{"grantee":"the role reader","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:invoices","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role reader would be able to receive messages from the queue invoices (sqs:ReceiveMessage)."}],"removed_groups":[],"added_trust":[{"role":"reader","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/reader of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role reader."}],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:16:57.810136+00', '\x28b52ffd65040f10ad0000483732393838315a227d024000fb2011a75fe28501968f7a3d');
INSERT INTO public.evaluations VALUES (5, 'req-vcsiiducpl', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:16:58.574008+00', '\x28b52ffd6502150df5020064027265746972656432226177732d69616d2d726f6c65223a312c3a31382e3531383530325a227d0f00188637fe3ea75b801c8d7d4105e7b9f0b82f5018a31958e11714d45117d0f20b0a84cf05997e2185af36a0fdc2d326c05f1f02012b9335d3');
INSERT INTO public.evaluations VALUES (6, 'req-vcsiiducpl', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:16:59.115121+00', '\x28b52ffd6502150df5020064027265746972656432226177732d69616d2d726f6c65223a312c3a31392e3039303535365a227d0f00188637fe3ea75b801c8d7d4105e7b9f0b82f5018a31958e11714d45117d0f20b0a84cf05997e2185af36a0fdc2d326c05f1f020142b8312d');
INSERT INTO public.evaluations VALUES (7, 'req-auzxaspgxj', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[{"rule":"data-kept","message":"Its data is kept: SQS queue retired in 111122223333/eu-west-1. It stays in the cloud, and is no longer managed.","field":"","fix":"Its name stays reserved for the team, which can import it again.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:16:59.668405+00', '\x28b52ffd65024b0df505008285141b704b05621f095e5b3cc2666568c688548db230d830d2ecd7ffaf108d0b01015b6a212cb5939affe22285e250c3a158355e164f1c7c0c48e832cf9c61644248dcfc30e8f587b947c0f8320ef4eb96efdf351f004e86375e42a75b80dc61314c01c7d095c53998240f8bbb77e044fbe5ff1267c0e9852f40e410d0f12e50e0bc0c1edf050a6334032bf082823aea025a7841c1e4b950bc9004da0bcfea1716900883040b6f50c21002c8c209b28018ec171a8600fc859ef81b4320fc2e7137');
INSERT INTO public.evaluations VALUES (8, 'req-auzxaspgxj', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[{"rule":"data-kept","message":"Its data is kept: SQS queue retired in 111122223333/eu-west-1. It stays in the cloud, and is no longer managed.","field":"","fix":"Its name stays reserved for the team, which can import it again.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:00.160151+00', '\x28b52ffd65024b0dfd0500b2c5141b706b13a25f92586c5557ad33ca6195000c2eceb2d179feaafff7028f0b884a126092522a9808d35f6d1105a390868371e071b378e26064c0317577e70ee316c2e2f4c3a0d79fdd1ec1daba36d0af6abe5fd71f004e86365e42a75b80dc61314c01c7d095c53998240f8bbb77e044fbe5ff1267c0e9852f40e410d0f12e50e0bc0c1edf050a6334032bf082823aea025a7841c1e4b950bc9004da0bcfea1716900883040b6f50c21002c8c209b28018ec171a8600fc859ef81b4320be5eddef');
INSERT INTO public.evaluations VALUES (9, 'req-hrlupkoaul', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:00.56655+00', '\x28b52ffd65061612550000000154000c3013933101103d3db8');
INSERT INTO public.evaluations VALUES (10, 'req-hrlupkoaul', 1, 'plan', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:01.663736+00', '\x28b52ffd65065512550200c4027b22616464223a312c22223a30223a302c22223a302c22666f72676574223a307d312e3632373831365a227d08100c116b127cb60b5c4daf12341ed514c751a325668840c9981e08fbeab12d');
INSERT INTO public.evaluations VALUES (11, 'req-hrlupkoaul', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:02.40144+00', '\x28b52ffd65065512550200c4027b22616464223a312c22223a30223a302c22223a302c22666f72676574223a307d322e3337313739315a227d08100c116b127cb60b5c4daf12341ed514c751a325668840c9981e08eccfea9e');
INSERT INTO public.evaluations VALUES (12, 'req-ekb2fiiubd', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:02.820951+00', '\x28b52ffd650822094d0000000154000b2f1f2a5146ef2b93');
INSERT INTO public.evaluations VALUES (13, 'req-nxljsvv54x', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:03.651669+00', '\x28b52ffd6508210955010024016f626f626f626f62332e35353832385a227d06000940c500a45882144b04536809ccd00125f26110ab11070a');
INSERT INTO public.evaluations VALUES (14, 'req-7wk5shrqdg', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:04.300464+00', '\x28b52ffd65081e097d01001401766973766973342e3236373730355a227d070002210205dd870117119c668d0826f0f9021241702050221f0201cdf5aabd');
INSERT INTO public.evaluations VALUES (15, 'req-7wk5shrqdg', 2, 'revise', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:04.664002+00', '\x28b52ffd65080709ed0100940176697337526566756e647376697337342e36343736315a227d0a00020b0205c78741c0bc61103c8706c1d200722382387c128044101c0894c88740e5fb6e4d');
INSERT INTO public.evaluations VALUES (16, 'req-uheetmkgz4', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:05.165193+00', '\x28b52ffd65082609950100240163616e63656c6c352e3133393231315a227d08000329020529d640510413765c403a114c01280e98082ae68012f91008cf7d1229');
INSERT INTO public.evaluations VALUES (17, 'req-jmmkaufnrs', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:05.871689+00', '\x28b52ffd65081e0985010004017061746368352e3834373537335a227d080003210205277641450413729c411a114ce0130624828a3aa0443e0c028774fdfb');
INSERT INTO public.evaluations VALUES (18, 'req-jmmkaufnrs', 1, 'merge', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:06.248607+00', '\x28b52ffd65081e0985010004017061746368362e3232333537385a227d080003210205277641450413729c411a114ce0130624828a3aa0443e0c025b588937');
INSERT INTO public.evaluations VALUES (19, 'req-uiwkiacwo5', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:06.544775+00', '\x28b52ffd65089a09050300c401757064706174636832317d756e696e6732362e3533333733385a227d1500fc4e410a0ae7ad30318ccae053f0838520c38933d00bc10400678021788011c143eb087218150abbc00200bd11411c3e374022a8a8fe25823f2894f194c88040a69ed003');
INSERT INTO public.evaluations VALUES (20, 'req-37eaajys3u', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:07.217042+00', '\x28b52ffd65082b09c50100240166757366757334372e3139353238365a227d0a0074113cb041a841c0799a10018dee1b808b084eb3460413f87c018920381028910f81128d0561');
INSERT INTO public.evaluations VALUES (21, 'req-diat7jslpn', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '[{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}},{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}]', '2027-01-02 11:17:07.615971+00', '\x28b52ffd65083913e5020084025b6f6e656f6e656f6e65353a32372e3539333535365a227d2c74776f74776f74776f37325a227d5d0f0016401d0aa64920814e0c007a3800f8491f82071908b50838ef4642901a7a21384de2104ca013032182f438c0443ebc02fcce647d');
INSERT INTO public.evaluations VALUES (22, 'req-diat7jslpn', 1, 'merge', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '[{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}},{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}]', '2027-01-02 11:17:08.000328+00', '\x28b52ffd65083913e5020084025b6f6e656f6e656f6e65353a32372e3939313130375a227d2c74776f74776f74776f34355a227d5d0f0016401d0aa64920814e0c007a3800f8491f82071908b50838ef4642901a7a21384de2104ca013032182f438c0443ebc025859fe1d');
INSERT INTO public.evaluations VALUES (23, 'req-xsnutuuy7p', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:08.304396+00', '\x28b52ffd65082709dd0100240171756575363a33382e3330303038395a227d0b0052113c7841a845c0799b0e010d130fa01f8209381e20850826e8a9811141851c50221f0201141805b3');
INSERT INTO public.evaluations VALUES (24, 'req-zodcp5tzig', 1, 'submit', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '{"deny":[],"waived":[],"warn":[{"rule":"hand-edit","message":"dev/patched.yaml was edited outside Countersign, and this change discards that edit.","field":"","item":2,"fix":"Read what would be lost.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '[{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}},{"deny":[],"waived":[],"warn":[{"rule":"hand-edit","message":"dev/patched.yaml was edited outside Countersign, and this change discards that edit.","field":"","fix":"Read what would be lost.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}},{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}]', '2027-01-02 11:17:08.703474+00', '\x28b52ffd65085d1fe50700a286171b70691d921f694492243ac8e6c2879203c0bd3d67c0ee72aaaa700485984b4acae13b7c87af0a75605edd89b924c9a1900321869218d3c69f67dbb73d6601180802fc9950f22db66cc893e835cb4f19666e9b6d379adbd2e6b674390421362070c299a908de0e50101186fa040a3ec199a14c138e429c865c4015063e2b7a50a03f0edfb2824c3ab073a1dbe20951c801d3856b1583b30c745a34e193413cab51a841b8ac2ae00a06e794a221d04f1a9607618916791ec556a21169037715128363200a9e10ab1fa04836b4454e232307f48831c82a738e74830885bad48088b0b2c6c288a653bbb3a3c8af4f34d62642302cf4181319e40ada9cf216');
INSERT INTO public.evaluations VALUES (25, 'req-42547lv6rc', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:owner"},{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:read"},{"action":"CONNECT","resource":"database payments_dev_checkout_f37352"},{"action":"LOGIN","resource":"server"},{"action":"sqs:DeleteMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ChangeMessageVisibility","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueAttributes","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueUrl","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"}],"removed":[],"added_groups":[{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"admin","resource":"role payments_dev_checkout_f37352:owner","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to do anything with the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:DeleteMessage"],"sentence":"The role payments-dev-checkout would be able to delete messages from the queue payments-dev-checkout (sqs:DeleteMessage)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ChangeMessageVisibility"],"sentence":"The role payments-dev-checkout would be able to delay or release messages in the queue payments-dev-checkout (sqs:ChangeMessageVisibility)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-checkout would be able to send messages to the queue payments-dev-checkout (sqs:SendMessage)."},{"grantee":"the user payments_dev_checkout_f37352:write","service":"PostgreSQL","level":"read","resource":"role payments_dev_checkout_f37352:read","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_f37352:write would be able to read the tables of the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:GetQueueAttributes","sqs:GetQueueUrl"],"sentence":"The role payments-dev-checkout would be able to read the queue payments-dev-checkout (sqs:GetQueueAttributes, sqs:GetQueueUrl)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role payments-dev-checkout would be able to receive messages from the queue payments-dev-checkout (sqs:ReceiveMessage)."},{"grantee":"the user payments_dev_checkout_f37352:read","service":"PostgreSQL","level":"connect","resource":"database payments_dev_checkout_f37352","condition":"","actions":["CONNECT"],"sentence":"The user payments_dev_checkout_f37352:read would be able to reach the database payments_dev_checkout_f37352 (CONNECT)."},{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"connect","resource":"server","condition":"","actions":["LOGIN"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to log in to the server (LOGIN)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-checkout","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/checkout of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-checkout."}],"removed_trust":[],"risks":[],"truncated":false}}', '[{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}},{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:owner"},{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:read"},{"action":"CONNECT","resource":"database payments_dev_checkout_f37352"},{"action":"LOGIN","resource":"server"}],"removed":[],"added_groups":[{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"admin","resource":"role payments_dev_checkout_f37352:owner","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to do anything with the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the user payments_dev_checkout_f37352:write","service":"PostgreSQL","level":"read","resource":"role payments_dev_checkout_f37352:read","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_f37352:write would be able to read the tables of the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the user payments_dev_checkout_f37352:read","service":"PostgreSQL","level":"connect","resource":"database payments_dev_checkout_f37352","condition":"","actions":["CONNECT"],"sentence":"The user payments_dev_checkout_f37352:read would be able to reach the database payments_dev_checkout_f37352 (CONNECT)."},{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"connect","resource":"server","condition":"","actions":["LOGIN"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to log in to the server (LOGIN)."}],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}},{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"sqs:DeleteMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ChangeMessageVisibility","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueAttributes","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueUrl","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"}],"removed":[],"added_groups":[{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:DeleteMessage"],"sentence":"The role payments-dev-checkout would be able to delete messages from the queue payments-dev-checkout (sqs:DeleteMessage)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ChangeMessageVisibility"],"sentence":"The role payments-dev-checkout would be able to delay or release messages in the queue payments-dev-checkout (sqs:ChangeMessageVisibility)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-checkout would be able to send messages to the queue payments-dev-checkout (sqs:SendMessage)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:GetQueueAttributes","sqs:GetQueueUrl"],"sentence":"The role payments-dev-checkout would be able to read the queue payments-dev-checkout (sqs:GetQueueAttributes, sqs:GetQueueUrl)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role payments-dev-checkout would be able to receive messages from the queue payments-dev-checkout (sqs:ReceiveMessage)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-checkout","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/checkout of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-checkout."}],"removed_trust":[],"risks":[],"truncated":false}}]', '2027-01-02 11:17:09.164145+00', '\x28b52ffd650a5f52550000000154000e325c93d8147173dbfb');
INSERT INTO public.evaluations VALUES (26, 'req-42547lv6rc', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:owner"},{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:read"},{"action":"CONNECT","resource":"database payments_dev_checkout_f37352"},{"action":"LOGIN","resource":"server"},{"action":"sqs:DeleteMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ChangeMessageVisibility","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueAttributes","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueUrl","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"}],"removed":[],"added_groups":[{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"admin","resource":"role payments_dev_checkout_f37352:owner","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to do anything with the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:DeleteMessage"],"sentence":"The role payments-dev-checkout would be able to delete messages from the queue payments-dev-checkout (sqs:DeleteMessage)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ChangeMessageVisibility"],"sentence":"The role payments-dev-checkout would be able to delay or release messages in the queue payments-dev-checkout (sqs:ChangeMessageVisibility)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-checkout would be able to send messages to the queue payments-dev-checkout (sqs:SendMessage)."},{"grantee":"the user payments_dev_checkout_f37352:write","service":"PostgreSQL","level":"read","resource":"role payments_dev_checkout_f37352:read","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_f37352:write would be able to read the tables of the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:GetQueueAttributes","sqs:GetQueueUrl"],"sentence":"The role payments-dev-checkout would be able to read the queue payments-dev-checkout (sqs:GetQueueAttributes, sqs:GetQueueUrl)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role payments-dev-checkout would be able to receive messages from the queue payments-dev-checkout (sqs:ReceiveMessage)."},{"grantee":"the user payments_dev_checkout_f37352:read","service":"PostgreSQL","level":"connect","resource":"database payments_dev_checkout_f37352","condition":"","actions":["CONNECT"],"sentence":"The user payments_dev_checkout_f37352:read would be able to reach the database payments_dev_checkout_f37352 (CONNECT)."},{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"connect","resource":"server","condition":"","actions":["LOGIN"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to log in to the server (LOGIN)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-checkout","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/checkout of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-checkout."}],"removed_trust":[],"risks":[],"truncated":false}}', '[{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}},{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:owner"},{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:read"},{"action":"CONNECT","resource":"database payments_dev_checkout_f37352"},{"action":"LOGIN","resource":"server"}],"removed":[],"added_groups":[{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"admin","resource":"role payments_dev_checkout_f37352:owner","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to do anything with the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the user payments_dev_checkout_f37352:write","service":"PostgreSQL","level":"read","resource":"role payments_dev_checkout_f37352:read","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_f37352:write would be able to read the tables of the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the user payments_dev_checkout_f37352:read","service":"PostgreSQL","level":"connect","resource":"database payments_dev_checkout_f37352","condition":"","actions":["CONNECT"],"sentence":"The user payments_dev_checkout_f37352:read would be able to reach the database payments_dev_checkout_f37352 (CONNECT)."},{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"connect","resource":"server","condition":"","actions":["LOGIN"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to log in to the server (LOGIN)."}],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}},{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"sqs:DeleteMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ChangeMessageVisibility","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueAttributes","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueUrl","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"}],"removed":[],"added_groups":[{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:DeleteMessage"],"sentence":"The role payments-dev-checkout would be able to delete messages from the queue payments-dev-checkout (sqs:DeleteMessage)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ChangeMessageVisibility"],"sentence":"The role payments-dev-checkout would be able to delay or release messages in the queue payments-dev-checkout (sqs:ChangeMessageVisibility)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-checkout would be able to send messages to the queue payments-dev-checkout (sqs:SendMessage)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:GetQueueAttributes","sqs:GetQueueUrl"],"sentence":"The role payments-dev-checkout would be able to read the queue payments-dev-checkout (sqs:GetQueueAttributes, sqs:GetQueueUrl)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role payments-dev-checkout would be able to receive messages from the queue payments-dev-checkout (sqs:ReceiveMessage)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-checkout","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/checkout of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-checkout."}],"removed_trust":[],"risks":[],"truncated":false}}]', '2027-01-02 11:17:10.036334+00', '\x28b52ffd650a5f52ed01006201050be04100b332551e7ec791d56248d8fc313f901f09001903fa52176213e380f1ab0be0000b590f1800aa12e8f4f10000f64ff52b99c4a69e0101b80cc520');
INSERT INTO public.evaluations VALUES (27, 'req-pqyonylfx7', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[{"rule":"queue.no_dead_letter","message":"Without a dead-letter queue, a message that keeps failing is retried until it expires, and then lost.","field":"dead_letter","fix":"Turn on the dead-letter queue.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:10.874431+00', '\x28b52ffd650cb40d4d0000000154000b2fb1be75d773706a');
INSERT INTO public.evaluations VALUES (28, 'req-pqyonylfx7', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[{"rule":"queue.no_dead_letter","message":"Without a dead-letter queue, a message that keeps failing is retried until it expires, and then lost.","field":"dead_letter","fix":"Turn on the dead-letter queue.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:11.290596+00', '\x28b52ffd650cb40da5000058312e3237393633315a227d0154000b2fa6be75badb3ca5');
INSERT INTO public.evaluations VALUES (29, 'req-qlxbq47d25', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":null,"waived":[],"warn":[],"approvals":[],"automatic":"countersign.emergency","access":{"added":[{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:elsewhere"}],"removed":[],"added_groups":[{"grantee":"the role payments-dev-rescue","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:elsewhere","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-rescue would be able to send messages to the queue elsewhere (sqs:SendMessage)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-rescue","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/rescue of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-rescue."}],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:11.713991+00', '\x28b52ffd65047010dd070072c7181b70691b10814d99618929587b61372800f28436a10a19b682fa3f840b342475a8c101c8541550e4a421bacf785211a59314094a662ac19bddfe2dff2df382bc8de6cbe033571267f6d55e40cd173aace7d8e2c1bf65c6906dee8f6945c5b627cc9707312050422112c1d007e6e2413a1f8021cb5bbfc999f6c67002ca520c11bec34990620763c2ae188061e4700fe321c788972a616a8c055cc52229285581aac246e8d4004f0d1c5600510504fad011f44a0c50a0d2025061cb333054255771f923cd82408af4e4281281eed92570c1f9c2a580bb50293e8803428099a2ee30090032fbe14f02fd20189404a31889604904f15ee27d567e50839d');
INSERT INTO public.evaluations VALUES (30, 'req-qlxbq47d25', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":null,"waived":[],"warn":[],"approvals":[],"automatic":"countersign.emergency","access":{"added":[{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:elsewhere"}],"removed":[],"added_groups":[{"grantee":"the role payments-dev-rescue","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:elsewhere","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-rescue would be able to send messages to the queue elsewhere (sqs:SendMessage)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-rescue","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/rescue of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-rescue."}],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:12.024069+00', '\x28b52ffd65047010dd070072c7181b80b70a800ddb9422f109b65f761c8c59195c33c44dab3da03202468924a88420c751245d05d86ca519207ce7d14d944eda142caaaa0287edf891fb91bb99e4d068be8cfefb7278b3aff6016abe506145c7384f3e72339670738f0f6e22b85d79671e312050422112c1d007e6e2413a1f8021cb5bbfc999f6c67002ca520c11bec34990620763c2ae188061e4700fe321c788972a616a8c055cc52229285581aac246e8d4004f0d1c5600510504fad011f44a0c50a0d2025061cb333054255771f923cd82408af4e4281281eed92570c1f9c2a580bb50293e8803428099a2ee30090032fbe14f02fd20189404a31889604904f15ee27d565c80aa94');
INSERT INTO public.evaluations VALUES (31, 'req-c6aeo5kyqf', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:12.411724+00', '\x28b52ffd6502ac0dcd0500f245141980390d6c6b8cac8c87c1026d14cc88043150e46c733a097a758b0f4e601738e330440c7f78361c926ee51bc3d781e6f0aa2ca2124a8a15e86686008ed7664e48fb2c9a876bd12c42265629dc3c35ed661d00af8676d6e63c78b88301563b7937ec90cb7c67c397e8742b6538df3fca900a31869d57cd19101e8319a897c023c69002f422012b1383023a8a011a8a4101f46140c510b8431c372e1b8614bc2a60872184cd42028c2a3a144802d1c1ac26c05f1fae01f8111993');
INSERT INTO public.evaluations VALUES (32, 'req-c6aeo5kyqf', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:12.92938+00', '\x28b52ffd6502ac0ddd0500f2c5141a80a90decd61859898f1a0be44414a905152d3625299e8a09321d8d170609091001900e91c31f784624926ee59bc35b4273e05559852d951833d4ef0e091cafcdbc94f659340fdba269865cac72b879eadacd1d00af8676d6e63c78b88301563b7937ec90cb7c67c397e8742b6538df3fca900a31869d57cd19101e8319a897c023c69002f422012b1383023a8a011a8a4101f46140c510b8431c372e1b8614bc2a60872184cd42028c2a3a144802d1c1ac26c05f1fae01a6853ed3');
INSERT INTO public.evaluations VALUES (33, 'req-ubjwmmdxn4', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[{"rule":"data-destroyed","message":"This destroys SQS queue payments-dev-doomed in 111122223333/eu-west-1, with all its data.","field":"","fix":"It cannot be undone.","waivable":false,"destroys_data":true}],"approvals":[{"group":"secops","count":1,"stage":1,"channels":["portal","forge"],"reason":"Every change needs an approval from SecOps. The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1},{"text":"The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:13.324115+00', '\x28b52ffd65022a0e55080012891d1d70350e894453d2504942d5a23784109b85fe9b0708f22b21aceeffbf66910d69182c9980a51ea9666ab83826c643ab542f431553bf3d67350ab3a080e23c2491f700562e926352faf327202105c4ea8124f31858fd0861a33c16d0b780fbfd5d72beb8d7d2232ce8bb10fbbc96b0f2be796fdfbe012e20100e082120c00f2dcf4efaf0a0f1c280ca9937d3245709b7e1c9d42db4cf77cf6628337d0aa63340ea4c746e06f23328ff8b2b7ec6110ea6af18064ce45fec4902508e5390613aef990342e267066a028f0c2f0aa04bc0cac151011d0cd0205c14846240c203b7872e06ac010e7676c30a888c8784aa80340e816c67d86c97c0d43a9424105d5609c05f3ef91bc320d58012dd');
INSERT INTO public.evaluations VALUES (35, 'req-rer7xqr3sh', 1, 'submit', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":2,"stage":1,"reason":"A change to IAM in prod needs two approvals. Every change needs an approval from SecOps.","reasons":[{"text":"A change to IAM in prod needs two approvals.","count":2},{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"s3:GetObject","resource":"arn:aws:s3:::reports/*"}],"removed":[],"added_groups":[{"grantee":"the role payments-prod-auditor","service":"Amazon S3","level":"read","resource":"arn:aws:s3:::reports/*","condition":"","actions":["s3:GetObject"],"sentence":"The role payments-prod-auditor would be able to read every object in the bucket reports (s3:GetObject)."}],"removed_groups":[],"added_trust":[{"role":"payments-prod-auditor","principal":"arn:aws:iam::777788889999:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE777788889999","sentence":"The service account payments/auditor of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE777788889999 would be able to assume the role payments-prod-auditor."}],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:14.22944+00', '\x28b52ffd650ee10f65000000024000d6400ea7e7e08501e1e1f3df');
INSERT INTO public.evaluations VALUES (34, 'req-ubjwmmdxn4', 1, 'merge', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '{"deny":[],"waived":[],"warn":[{"rule":"data-destroyed","message":"This destroys SQS queue payments-dev-doomed in 111122223333/eu-west-1, with all its data.","field":"","fix":"It cannot be undone.","waivable":false,"destroys_data":true}],"approvals":[{"group":"secops","count":1,"stage":1,"channels":["portal","forge"],"reason":"Every change needs an approval from SecOps. The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1},{"text":"The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '', '2027-01-02 11:17:13.829535+00', '\x28b52ffd65022a0e5d080012c91d1d50ab03ff90454394ae6bd165a267d6d985c8d7e84230f4bdb322002104950d4960b0b8058038559c1a51cb0742735e9a3975132843d47f516a910335c970ec0e4de5bdc2ccc782d05a9f3e2d165360ac6e34ce2989d59f5246cee7417d0fb9df1f2ee90f8c6f4542a3be0db1537c0933efa318f7ef1b2e20100e082120c00f2dcf4efaf0a0f1c280ca9937d3245709b7e1c9d42db4cf77cf6628337d0aa63340ea4c746e06f23328ff8b2b7ec6110ea6af18064ce45fec4902508e5390613aef990342e267066a028f0c2f0aa04bc0cac151011d0cd0205c14846240c203b7872e06ac010e7676c30a888c8784aa80340e816c67d86c97c0d43a9424105d5609c05f3ef91bc320b63665cf');


INSERT INTO public.event_resources VALUES (103, 'aws-sqs-queue', 'invoices', 'payments', 'dev');


INSERT INTO public.event_texts VALUES (1, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (7, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (13, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (19, ' No longer needed.');
INSERT INTO public.event_texts VALUES (25, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (27, '1 to add, 0 to change, 0 to destroy (fingerprint 65d4df107adc7c309636748a834699ed385420751168895c540fbb120f533ca6). ');
INSERT INTO public.event_texts VALUES (28, 'Sent on the merge request by two (account 3 at https://127.0.0.1:38955).

Looks right. ');
INSERT INTO public.event_texts VALUES (31, '1 to add, 0 to change, 0 to destroy (fingerprint 65d4df107adc7c309636748a834699ed385420751168895c540fbb120f533ca6). ');
INSERT INTO public.event_texts VALUES (32, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (34, 'Use the one that exists. ');
INSERT INTO public.event_texts VALUES (35, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (37, 'Make it smaller. ');
INSERT INTO public.event_texts VALUES (38, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (40, 'Say what it is for. ');
INSERT INTO public.event_texts VALUES (41, 'It''s for Zoë''s "refunds" — 返金.
A second line. ');
INSERT INTO public.event_texts VALUES (42, ' Refunds.');
INSERT INTO public.event_texts VALUES (44, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (47, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (53, ' Tuning.');
INSERT INTO public.event_texts VALUES (55, 'Commit 9df71a90 by Outsider changed dev/patched.yaml in infra without going through Countersign. ');
INSERT INTO public.event_texts VALUES (56, 'dev/patched.yaml changed in the repository after this revision was made. ');
INSERT INTO public.event_texts VALUES (57, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (58, 'The repository refused it: not that one (countersign/req-37eaajys3u: pre-receive hook declined). ');
INSERT INTO public.event_texts VALUES (59, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (65, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (67, 'ticket: OPS-1 Tiers.');
INSERT INTO public.event_texts VALUES (69, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (75, 'note: For Zoë.
ticket: OPS-2 The checkout service needs it.');
INSERT INTO public.event_texts VALUES (81, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (82, 'The checkout service needs it. ');
INSERT INTO public.event_texts VALUES (83, 'Approved automatically by the rule countersign.emergency. ');
INSERT INTO public.event_texts VALUES (87, ' The checkout service needs it.');
INSERT INTO public.event_texts VALUES (93, ' No longer needed.');
INSERT INTO public.event_texts VALUES (99, 'note: For Zoë.
ticket: OPS-2
Made through countersign mcp, so an AI assistant may have written it. The checkout service needs it.');
INSERT INTO public.event_texts VALUES (101, 'Sent in Slack by one (account U0SECOPS1 at T0ACME). ');
INSERT INTO public.event_texts VALUES (102, 'Quarterly (rev-4ns5kcowe5): 11 resources, every resource. ');
INSERT INTO public.event_texts VALUES (103, 'aws-sqs-queue invoices of team payments in dev, in the review rev-4ns5kcowe5. ');


INSERT INTO public.events VALUES (1, '2027-01-02 11:16:55.797877+00', 'submitted', 'demo|dev1', 'dev1', 'req-ejxpp4rhhn', 1, 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '', '734dc917e9e0032c7b4fabcf8fb88e32ef14d83baf8cae93f4a073d51a6b3b7b');
INSERT INTO public.events VALUES (2, '2027-01-02 11:16:56.188663+00', 'approved', 'demo|secops2', 'secops2', 'req-ejxpp4rhhn', 1, 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '734dc917e9e0032c7b4fabcf8fb88e32ef14d83baf8cae93f4a073d51a6b3b7b', '21bc835d034ced9f0c83516bc4665e22cd5fcb31020747e64ba0728a646ea817');
INSERT INTO public.events VALUES (3, '2027-01-02 11:16:56.188663+00', 'fully_approved', '', 'Countersign', 'req-ejxpp4rhhn', 1, 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '21bc835d034ced9f0c83516bc4665e22cd5fcb31020747e64ba0728a646ea817', '993dcf05e5689ba2bbce39e65a19592799cfd7193312b33c89146d768d69f8c5');
INSERT INTO public.events VALUES (4, '2027-01-02 11:16:56.437834+00', 'published', '', 'Countersign', 'req-ejxpp4rhhn', 1, 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '1efe4cbfac6a60f1aa283202dc9a87dc7fddbe34', '', '993dcf05e5689ba2bbce39e65a19592799cfd7193312b33c89146d768d69f8c5', '855111fa677d41dabdcfd1c1d23a4e245564b5ddee608a6aa7bcc9364a272c45');
INSERT INTO public.events VALUES (5, '2027-01-02 11:16:56.582994+00', 'cleared', '', 'Countersign', 'req-ejxpp4rhhn', 1, 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '1efe4cbfac6a60f1aa283202dc9a87dc7fddbe34', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}}', '855111fa677d41dabdcfd1c1d23a4e245564b5ddee608a6aa7bcc9364a272c45', 'ffdb2e3972bafa40673fad9ef5726bb6bb86c4538468234ea0535900dfd5b112');
INSERT INTO public.events VALUES (6, '2027-01-02 11:16:56.919322+00', 'merged', '', 'Countersign', 'req-ejxpp4rhhn', 1, 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'be1bcb405b4339040d7b834327c884214179c1e1', '', 'ffdb2e3972bafa40673fad9ef5726bb6bb86c4538468234ea0535900dfd5b112', 'c2c4f74cd3923120f907f1c3e248d7dde4944f96fb7d1ea75d401a2ccca82664');
INSERT INTO public.events VALUES (7, '2027-01-02 11:16:57.067794+00', 'submitted', 'demo|dev1', 'dev1', 'req-kcrrmm2l4w', 1, '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', 'c2c4f74cd3923120f907f1c3e248d7dde4944f96fb7d1ea75d401a2ccca82664', '5ebb0c663d11dc9289b45edbd36b357bef17ba1166a018dfbe815960ca0c36db');
INSERT INTO public.events VALUES (8, '2027-01-02 11:16:57.185226+00', 'approved', 'demo|secops2', 'secops2', 'req-kcrrmm2l4w', 1, '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '5ebb0c663d11dc9289b45edbd36b357bef17ba1166a018dfbe815960ca0c36db', 'd5aa9b6f1bbcdeb612fd0bad0b8c7e467aa0af6d637ee5b3fe2e1fc0925f089d');
INSERT INTO public.events VALUES (9, '2027-01-02 11:16:57.185226+00', 'fully_approved', '', 'Countersign', 'req-kcrrmm2l4w', 1, '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', 'd5aa9b6f1bbcdeb612fd0bad0b8c7e467aa0af6d637ee5b3fe2e1fc0925f089d', '65e7c3459df9acdda90638ca92c005109e580908057f41d4ce34a5153f98cb3d');
INSERT INTO public.events VALUES (10, '2027-01-02 11:16:57.537701+00', 'published', '', 'Countersign', 'req-kcrrmm2l4w', 1, '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '04fa6038866be900b5c9b288742a2204b723afb9', '', '65e7c3459df9acdda90638ca92c005109e580908057f41d4ce34a5153f98cb3d', '7b6e18348bd7e3b96f3d0fcb218c011dca96086d0d85468771ad2b608c720d1d');
INSERT INTO public.events VALUES (11, '2027-01-02 11:16:57.810136+00', 'cleared', '', 'Countersign', 'req-kcrrmm2l4w', 1, '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '04fa6038866be900b5c9b288742a2204b723afb9', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:invoices"}],"removed":[],"added_groups":[{"grantee":"the role reader","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:invoices","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role reader would be able to receive messages from the queue invoices (sqs:ReceiveMessage)."}],"removed_groups":[],"added_trust":[{"role":"reader","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/reader of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role reader."}],"removed_trust":[],"risks":[],"truncated":false}}}', '7b6e18348bd7e3b96f3d0fcb218c011dca96086d0d85468771ad2b608c720d1d', 'e854b4b9f8bd45dbaadf5e63fb76c71c4cb74675eaf03a679203f56f9eafd4e7');
INSERT INTO public.events VALUES (12, '2027-01-02 11:16:58.332345+00', 'merged', '', 'Countersign', 'req-kcrrmm2l4w', 1, '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '7eafee015bbf6a31312234981bd840451596158a', '', 'e854b4b9f8bd45dbaadf5e63fb76c71c4cb74675eaf03a679203f56f9eafd4e7', '8b20bb2858623c0538af3b10db1e8a9264c2db61c8f3fb716e7b18c043ca7a26');
INSERT INTO public.events VALUES (13, '2027-01-02 11:16:58.574008+00', 'submitted', 'demo|dev1', 'dev1', 'req-vcsiiducpl', 1, '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '8b20bb2858623c0538af3b10db1e8a9264c2db61c8f3fb716e7b18c043ca7a26', 'aeed7e40da4b9d1576108e693a9f43a7e097580db2a51bfdfea34cb3c01042e2');
INSERT INTO public.events VALUES (14, '2027-01-02 11:16:58.697231+00', 'approved', 'demo|secops2', 'secops2', 'req-vcsiiducpl', 1, '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', 'aeed7e40da4b9d1576108e693a9f43a7e097580db2a51bfdfea34cb3c01042e2', '3b7b1cdc49092f966e4571a98d619115ff6bfca232dc5e76bdf4dd2ea236663b');
INSERT INTO public.events VALUES (15, '2027-01-02 11:16:58.697231+00', 'fully_approved', '', 'Countersign', 'req-vcsiiducpl', 1, '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '3b7b1cdc49092f966e4571a98d619115ff6bfca232dc5e76bdf4dd2ea236663b', 'd4552558856653f56127aef0fd68fb27fa43799d930b0052edb1bc17bfc4cd78');
INSERT INTO public.events VALUES (16, '2027-01-02 11:16:58.986696+00', 'published', '', 'Countersign', 'req-vcsiiducpl', 1, '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '57b54c1e0979e873b0b4ac1d312a206b4983b391', '', 'd4552558856653f56127aef0fd68fb27fa43799d930b0052edb1bc17bfc4cd78', '4b44ff455b175e90b51e042089518acbb680ddc55fa5001f0f4b993b949c75a5');
INSERT INTO public.events VALUES (18, '2027-01-02 11:16:59.476024+00', 'merged', '', 'Countersign', 'req-vcsiiducpl', 1, '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '28d4f5fcadd3f4cb077d8942a5cdd7bf608cfb20', '', '8d20c933336f3f762fc1e87663ededfd8fd7698c9bb9fdf7f0e702f38c9722ce', 'c886e8cb29dd1eed0b5659073ecf0faa69d37fefaa005117cad4f1191fb7d61f');
INSERT INTO public.events VALUES (17, '2027-01-02 11:16:59.115121+00', 'cleared', '', 'Countersign', 'req-vcsiiducpl', 1, '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '57b54c1e0979e873b0b4ac1d312a206b4983b391', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}}', '4b44ff455b175e90b51e042089518acbb680ddc55fa5001f0f4b993b949c75a5', '8d20c933336f3f762fc1e87663ededfd8fd7698c9bb9fdf7f0e702f38c9722ce');
INSERT INTO public.events VALUES (19, '2027-01-02 11:16:59.668405+00', 'submitted', 'demo|dev1', 'dev1', 'req-auzxaspgxj', 1, '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', 'c886e8cb29dd1eed0b5659073ecf0faa69d37fefaa005117cad4f1191fb7d61f', '5de40658f6c220ca54dc69f859bec359f03713f3f0d5f6a697f98c651870f82c');
INSERT INTO public.events VALUES (20, '2027-01-02 11:16:59.835662+00', 'approved', 'demo|secops2', 'secops2', 'req-auzxaspgxj', 1, '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '5de40658f6c220ca54dc69f859bec359f03713f3f0d5f6a697f98c651870f82c', '78f7e69b761a16ee1fa202005331c9ed393e96976c707e345bf535bdc07507ef');
INSERT INTO public.events VALUES (21, '2027-01-02 11:16:59.835662+00', 'fully_approved', '', 'Countersign', 'req-auzxaspgxj', 1, '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '78f7e69b761a16ee1fa202005331c9ed393e96976c707e345bf535bdc07507ef', 'b6995fb7e94f4a86a703aaa91e72b4fd23f3c4cdca0aeddf6c0053fd7320e20a');
INSERT INTO public.events VALUES (22, '2027-01-02 11:17:00.057007+00', 'published', '', 'Countersign', 'req-auzxaspgxj', 1, '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '253dceeed9291ee894d194a007350b7530a997b1', '', 'b6995fb7e94f4a86a703aaa91e72b4fd23f3c4cdca0aeddf6c0053fd7320e20a', '0b4138c16647bfaccf3494f6e7c1b2a39d91d15bb07d307931f8321e82fefa95');
INSERT INTO public.events VALUES (23, '2027-01-02 11:17:00.160151+00', 'cleared', '', 'Countersign', 'req-auzxaspgxj', 1, '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '253dceeed9291ee894d194a007350b7530a997b1', '{"reason":"No longer needed.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[{"rule":"data-kept","message":"Its data is kept: SQS queue retired in 111122223333/eu-west-1. It stays in the cloud, and is no longer managed.","field":"","fix":"Its name stays reserved for the team, which can import it again.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}}', '0b4138c16647bfaccf3494f6e7c1b2a39d91d15bb07d307931f8321e82fefa95', '13f3bfcca7d54804ca3ad0a0b678ac8aa27858f789cec9f738a31f885de90592');
INSERT INTO public.events VALUES (34, '2027-01-02 11:17:03.32858+00', 'rejected', 'demo|secops2', 'secops2', 'req-ekb2fiiubd', 1, '2be08e96a9a63afd36b298f60cedd51be8937461da4076ffb73b3a4241470abb', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', 'Use the one that exists.', '5055f4228af42c98c91f22b1462d381ed43c7ad38ccebe9efaac83653d927bc5', 'd54840dbfe55f0cd70ae16108a48508b765f4309c41e977d907a84d9d0f6abf9');
INSERT INTO public.events VALUES (24, '2027-01-02 11:17:00.380547+00', 'merged', '', 'Countersign', 'req-auzxaspgxj', 1, '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '8082a5aea25c73fec2c13787ba8be7d2e229b4d5', '', '13f3bfcca7d54804ca3ad0a0b678ac8aa27858f789cec9f738a31f885de90592', '960f8d1f4fca553a96d95f8107f06fc2b6f44e0e4723cb3f78772b513ccd8060');
INSERT INTO public.events VALUES (35, '2027-01-02 11:17:03.651669+00', 'submitted', 'demo|dev1', 'dev1', 'req-nxljsvv54x', 1, 'e67f785895cbe9720e66177a9a30663864c3ad0b6c4366a8a3fec4849b609e0f', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', 'd54840dbfe55f0cd70ae16108a48508b765f4309c41e977d907a84d9d0f6abf9', '1a6ed2fa1cb08f16533df7c34c9d497317dc31a023bed2d6fe8d256b62dce669');
INSERT INTO public.events VALUES (25, '2027-01-02 11:17:00.56655+00', 'submitted', 'demo|dev1', 'dev1', 'req-hrlupkoaul', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '960f8d1f4fca553a96d95f8107f06fc2b6f44e0e4723cb3f78772b513ccd8060', '266572976ed6d95955da5e2b7339125188ba41ebb930e3486c21e877de256480');
INSERT INTO public.events VALUES (26, '2027-01-02 11:17:01.02643+00', 'published', '', 'Countersign', 'req-hrlupkoaul', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '9bc9b1d38c3e453f8c02d48fad2f8a60b0a85dec', '', '266572976ed6d95955da5e2b7339125188ba41ebb930e3486c21e877de256480', '9d4c799893544d7698da84b9e3ff905e6ae2fc97e16bdb1908d81a5d3170d382');
INSERT INTO public.events VALUES (27, '2027-01-02 11:17:01.663736+00', 'planned', '', 'Countersign', 'req-hrlupkoaul', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '9bc9b1d38c3e453f8c02d48fad2f8a60b0a85dec', '1 to add, 0 to change, 0 to destroy (fingerprint 65d4df107adc7c309636748a834699ed385420751168895c540fbb120f533ca6).', '9d4c799893544d7698da84b9e3ff905e6ae2fc97e16bdb1908d81a5d3170d382', '83a326b2b68af350e8ea26f6db0bcbe64831c0fae5ac0578e362b88f5629f7c0');
INSERT INTO public.events VALUES (28, '2027-01-02 11:17:01.962026+00', 'approved', 'demo|secops2', 'secops2', 'req-hrlupkoaul', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', 'Sent on the merge request by two (account 3 at https://127.0.0.1:38955).

Looks right.', '83a326b2b68af350e8ea26f6db0bcbe64831c0fae5ac0578e362b88f5629f7c0', '08e61367c5f8390437c5e427d81d22395f78fcc1a7e8239d83232d662c6f98b7');
INSERT INTO public.events VALUES (29, '2027-01-02 11:17:01.962026+00', 'fully_approved', '', 'Countersign', 'req-hrlupkoaul', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '08e61367c5f8390437c5e427d81d22395f78fcc1a7e8239d83232d662c6f98b7', '937b83c7e3160ecbdde8deeaa7ed691519cb430fe96d17e9f2cee12fc2fc033b');
INSERT INTO public.events VALUES (32, '2027-01-02 11:17:02.820951+00', 'submitted', 'demo|dev1', 'dev1', 'req-ekb2fiiubd', 1, '2be08e96a9a63afd36b298f60cedd51be8937461da4076ffb73b3a4241470abb', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '01453daf10e563862225dccdd57214d2a8bfa65d676fa0102721f3f9b77c2678', '616c16d2afdf8805cf62204ea7e31dc770f8e8d5008c70b1bfe1a9742a0c581a');
INSERT INTO public.events VALUES (33, '2027-01-02 11:17:03.1252+00', 'published', '', 'Countersign', 'req-ekb2fiiubd', 1, '2be08e96a9a63afd36b298f60cedd51be8937461da4076ffb73b3a4241470abb', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '5415e45aafb99abf8bb3b30d24b671dd1e4e4022', '', '616c16d2afdf8805cf62204ea7e31dc770f8e8d5008c70b1bfe1a9742a0c581a', '5055f4228af42c98c91f22b1462d381ed43c7ad38ccebe9efaac83653d927bc5');
INSERT INTO public.events VALUES (30, '2027-01-02 11:17:02.40144+00', 'cleared', '', 'Countersign', 'req-hrlupkoaul', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '9bc9b1d38c3e453f8c02d48fad2f8a60b0a85dec', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"],"account":{"channel":"forge","service":"https://127.0.0.1:38955","id":"3","name":"two"}}],"decision":{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}},"note":"The plan: 1 to add, 0 to change, 0 to destroy (fingerprint 65d4df107adc7c309636748a834699ed385420751168895c540fbb120f533ca6)."}', '937b83c7e3160ecbdde8deeaa7ed691519cb430fe96d17e9f2cee12fc2fc033b', 'f34284d81ce8f292c13899d36b30979e558198788757d1bfc02ff36dfa6cf21e');
INSERT INTO public.events VALUES (31, '2027-01-02 11:17:02.40144+00', 'applying', '', 'Countersign', 'req-hrlupkoaul', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '9bc9b1d38c3e453f8c02d48fad2f8a60b0a85dec', '1 to add, 0 to change, 0 to destroy (fingerprint 65d4df107adc7c309636748a834699ed385420751168895c540fbb120f533ca6).', 'f34284d81ce8f292c13899d36b30979e558198788757d1bfc02ff36dfa6cf21e', '01453daf10e563862225dccdd57214d2a8bfa65d676fa0102721f3f9b77c2678');
INSERT INTO public.events VALUES (36, '2027-01-02 11:17:04.139682+00', 'published', '', 'Countersign', 'req-nxljsvv54x', 1, 'e67f785895cbe9720e66177a9a30663864c3ad0b6c4366a8a3fec4849b609e0f', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '90e9fdb0f297d8aef54704790a814151968b69ec', '', '1a6ed2fa1cb08f16533df7c34c9d497317dc31a023bed2d6fe8d256b62dce669', 'a4af1fcc3dd70fb30f646141a36ba81e0274775e7b08015efdab12a8df74161e');
INSERT INTO public.events VALUES (37, '2027-01-02 11:17:04.183672+00', 'changes_requested', 'demo|secops2', 'secops2', 'req-nxljsvv54x', 1, 'e67f785895cbe9720e66177a9a30663864c3ad0b6c4366a8a3fec4849b609e0f', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', 'Make it smaller.', 'a4af1fcc3dd70fb30f646141a36ba81e0274775e7b08015efdab12a8df74161e', 'e8e090ace155291825159a7e1d63201f422541e636b088c5bb5bf6fa14b0d5fb');
INSERT INTO public.events VALUES (38, '2027-01-02 11:17:04.300464+00', 'submitted', 'demo|dev1', 'dev1', 'req-7wk5shrqdg', 1, '3bcf4c21623c58c598bbf9d7badbcae9f25fd722b41a4146584cbc0a8e082e32', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', 'e8e090ace155291825159a7e1d63201f422541e636b088c5bb5bf6fa14b0d5fb', '1149aab00f3540dea4a7dc067eb6d2a21c1d4abb4febee5fcd93735905ef80f2');
INSERT INTO public.events VALUES (39, '2027-01-02 11:17:04.544911+00', 'published', '', 'Countersign', 'req-7wk5shrqdg', 1, '3bcf4c21623c58c598bbf9d7badbcae9f25fd722b41a4146584cbc0a8e082e32', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '4eec0630cd01c9a5469b1cb6c90d653af4a5b172', '', '1149aab00f3540dea4a7dc067eb6d2a21c1d4abb4febee5fcd93735905ef80f2', '864efaffe2ad4172a2b79f25168b5081aa8f2c4ad8b313d47d876e6636b73410');
INSERT INTO public.events VALUES (40, '2027-01-02 11:17:04.560729+00', 'changes_requested', 'demo|secops2', 'secops2', 'req-7wk5shrqdg', 1, '3bcf4c21623c58c598bbf9d7badbcae9f25fd722b41a4146584cbc0a8e082e32', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', 'Say what it is for.', '864efaffe2ad4172a2b79f25168b5081aa8f2c4ad8b313d47d876e6636b73410', '7d948815ac237c4298cb34220b1c508a9df6cbb3bfe83e3c93b2186545c7dbce');
INSERT INTO public.events VALUES (41, '2027-01-02 11:17:04.613266+00', 'commented', 'demo|dev1', 'dev1', 'req-7wk5shrqdg', 1, '3bcf4c21623c58c598bbf9d7badbcae9f25fd722b41a4146584cbc0a8e082e32', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', 'It''s for Zoë''s "refunds" — 返金.
A second line.', '7d948815ac237c4298cb34220b1c508a9df6cbb3bfe83e3c93b2186545c7dbce', 'a1e9ebd932020397c7214874e25c5f21beea9d8b3721ecd4a6e97040a1eb7022');
INSERT INTO public.events VALUES (42, '2027-01-02 11:17:04.664002+00', 'revised', 'demo|dev1', 'dev1', 'req-7wk5shrqdg', 2, '7e3a7bd13d0ace9b3a787b32f5e78983f41558000262473bd7bea1e0dacfbcc4', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', 'a1e9ebd932020397c7214874e25c5f21beea9d8b3721ecd4a6e97040a1eb7022', '99f76b734e6fc39dc5aaf78f5f8b346ddab9dbf200693127b6a8fff7eca836a9');
INSERT INTO public.events VALUES (43, '2027-01-02 11:17:05.069517+00', 'published', '', 'Countersign', 'req-7wk5shrqdg', 2, '7e3a7bd13d0ace9b3a787b32f5e78983f41558000262473bd7bea1e0dacfbcc4', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '233af28c07e325fdccfa938a8557663752b92a15', '', '99f76b734e6fc39dc5aaf78f5f8b346ddab9dbf200693127b6a8fff7eca836a9', '8b80b601a50430b7f6def6911660a11a42ade347d840c3c4e5c0849acba6ab75');
INSERT INTO public.events VALUES (44, '2027-01-02 11:17:05.165193+00', 'submitted', 'demo|dev1', 'dev1', 'req-uheetmkgz4', 1, '9d7c1066eaf3a15b7111f6ab7bea9e2e5bf747407f0a052486b50f0523fda61a', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '8b80b601a50430b7f6def6911660a11a42ade347d840c3c4e5c0849acba6ab75', 'bbf444a198568b58922868230b0a789e60af50ae88ec4a5c4fa062696a44c601');
INSERT INTO public.events VALUES (45, '2027-01-02 11:17:05.67372+00', 'published', '', 'Countersign', 'req-uheetmkgz4', 1, '9d7c1066eaf3a15b7111f6ab7bea9e2e5bf747407f0a052486b50f0523fda61a', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '39d59c6d17104a32a9bf4c89ab6fb5c31a921830', '', 'bbf444a198568b58922868230b0a789e60af50ae88ec4a5c4fa062696a44c601', '9114e80f11be239b8487a03f6f15aff3ebf4702e8deb092bc1777d4537112679');
INSERT INTO public.events VALUES (46, '2027-01-02 11:17:05.775926+00', 'cancelled', 'demo|dev1', 'dev1', 'req-uheetmkgz4', 1, '9d7c1066eaf3a15b7111f6ab7bea9e2e5bf747407f0a052486b50f0523fda61a', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '9114e80f11be239b8487a03f6f15aff3ebf4702e8deb092bc1777d4537112679', '94e2c83c0ddbdd73445872ebf492dca4b6ea7c7e868ccae677cb5b63b5d71028');
INSERT INTO public.events VALUES (47, '2027-01-02 11:17:05.871689+00', 'submitted', 'demo|dev1', 'dev1', 'req-jmmkaufnrs', 1, '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '94e2c83c0ddbdd73445872ebf492dca4b6ea7c7e868ccae677cb5b63b5d71028', '3cac849e15c26dee6745f8fe1b358712b00d3c900237fad9bfbb33ca49d214aa');
INSERT INTO public.events VALUES (48, '2027-01-02 11:17:05.960914+00', 'approved', 'demo|secops2', 'secops2', 'req-jmmkaufnrs', 1, '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '3cac849e15c26dee6745f8fe1b358712b00d3c900237fad9bfbb33ca49d214aa', '8b659e9eb353c8d95dd5c24ce5f1d950cf3d8c2d3c1898dcd0be03bec15b4207');
INSERT INTO public.events VALUES (49, '2027-01-02 11:17:05.960914+00', 'fully_approved', '', 'Countersign', 'req-jmmkaufnrs', 1, '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '8b659e9eb353c8d95dd5c24ce5f1d950cf3d8c2d3c1898dcd0be03bec15b4207', '516acae3e7934aa59afa76ede5e9eb16fb0683753ead5332faaccd82c4f2c36f');
INSERT INTO public.events VALUES (50, '2027-01-02 11:17:06.14393+00', 'published', '', 'Countersign', 'req-jmmkaufnrs', 1, '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '972726f02a9f6f1b20f2b8f1d890252a9d56bc09', '', '516acae3e7934aa59afa76ede5e9eb16fb0683753ead5332faaccd82c4f2c36f', 'bad20aa0f3aa0698454d7b97a77e1ed6518da1f13c0fb9bd1f9433abf3ab0112');
INSERT INTO public.events VALUES (69, '2027-01-02 11:17:09.164145+00', 'submitted', 'demo|dev1', 'dev1', 'req-42547lv6rc', 1, '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '4519eca278d7703cd8e36c1d92c528dafef2f6962cf1aca3227e8cc4d909bec3', '6fcb361958bdd8d93b0a1a2582cd61e121b8bc0c070c398b9b0a4837b85b7d49');
INSERT INTO public.events VALUES (70, '2027-01-02 11:17:09.515769+00', 'approved', 'demo|secops2', 'secops2', 'req-42547lv6rc', 1, '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '6fcb361958bdd8d93b0a1a2582cd61e121b8bc0c070c398b9b0a4837b85b7d49', '5f01a6a843d8fd3ba1cdf9737be122205f0c12bdfdfb9bf717e1043a6d02267a');
INSERT INTO public.events VALUES (51, '2027-01-02 11:17:06.248607+00', 'cleared', '', 'Countersign', 'req-jmmkaufnrs', 1, '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '972726f02a9f6f1b20f2b8f1d890252a9d56bc09', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}}', 'bad20aa0f3aa0698454d7b97a77e1ed6518da1f13c0fb9bd1f9433abf3ab0112', '055eabfce344c1591ad8c53b8cc93b25564514f1e00fb94207818d515735695b');
INSERT INTO public.events VALUES (52, '2027-01-02 11:17:06.398077+00', 'merged', '', 'Countersign', 'req-jmmkaufnrs', 1, '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', 'c9f1e1acec5c55d753ef76a9f60bbf7029949dfc', '', '055eabfce344c1591ad8c53b8cc93b25564514f1e00fb94207818d515735695b', 'a1955b489493f2941f6088675416515c68623c6773a3372a237ad7aa0f5f74d5');
INSERT INTO public.events VALUES (53, '2027-01-02 11:17:06.544775+00', 'submitted', 'demo|dev1', 'dev1', 'req-uiwkiacwo5', 1, 'ebf6e99c87e24cbce7239fb3a717281af4fd491392a7a9a272e242cb7af765fe', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', 'a1955b489493f2941f6088675416515c68623c6773a3372a237ad7aa0f5f74d5', 'ec459e74b7f1eef5e4a57194e6402ee198b8b7bb84ea6f9b836c56459abfdbd7');
INSERT INTO public.events VALUES (54, '2027-01-02 11:17:06.784494+00', 'published', '', 'Countersign', 'req-uiwkiacwo5', 1, 'ebf6e99c87e24cbce7239fb3a717281af4fd491392a7a9a272e242cb7af765fe', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '09089ed9e1fee231ade2d20c13fadf4b978c699a', '', 'ec459e74b7f1eef5e4a57194e6402ee198b8b7bb84ea6f9b836c56459abfdbd7', '6a34fd73d04f7de70f6802017838ced386b291e938cf761bb4e609225c9317e3');
INSERT INTO public.events VALUES (55, '2027-01-02 11:17:07.025289+00', 'outside_change', '', 'Countersign', '', 0, '', '', '9df71a90d856f95deac632c38f288638f8436b40', 'Commit 9df71a90 by Outsider changed dev/patched.yaml in infra without going through Countersign.', '6a34fd73d04f7de70f6802017838ced386b291e938cf761bb4e609225c9317e3', '963b06f6d36794567f7fa6f4c9962d5a54c0ce76a0fb37d7efa0d36d4d07e6c2');
INSERT INTO public.events VALUES (56, '2027-01-02 11:17:07.084379+00', 'outdated', '', 'Countersign', 'req-uiwkiacwo5', 1, 'ebf6e99c87e24cbce7239fb3a717281af4fd491392a7a9a272e242cb7af765fe', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', 'dev/patched.yaml changed in the repository after this revision was made.', '963b06f6d36794567f7fa6f4c9962d5a54c0ce76a0fb37d7efa0d36d4d07e6c2', '422e8e5cf9eca71da9bc7a750cfac143da505be390d212c2b7443df7c0eee597');
INSERT INTO public.events VALUES (57, '2027-01-02 11:17:07.217042+00', 'submitted', 'demo|dev1', 'dev1', 'req-37eaajys3u', 1, '67d1c8db0e083834eb8c7903769da456bde75f81348bee6e7ff497075a8a5b44', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '422e8e5cf9eca71da9bc7a750cfac143da505be390d212c2b7443df7c0eee597', '5d5ef40fc44f367f6148a179965dd11bd80a3987f50d8daa5d668dbaf51b91c8');
INSERT INTO public.events VALUES (58, '2027-01-02 11:17:07.494182+00', 'failed', '', 'Countersign', 'req-37eaajys3u', 1, '67d1c8db0e083834eb8c7903769da456bde75f81348bee6e7ff497075a8a5b44', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', 'The repository refused it: not that one (countersign/req-37eaajys3u: pre-receive hook declined).', '5d5ef40fc44f367f6148a179965dd11bd80a3987f50d8daa5d668dbaf51b91c8', '3409ecd3a878827db64b219b4cb3a0ef71f2f9fe445d50218a5ce2b54f76ca09');
INSERT INTO public.events VALUES (59, '2027-01-02 11:17:07.615971+00', 'submitted', 'demo|dev1', 'dev1', 'req-diat7jslpn', 1, '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '3409ecd3a878827db64b219b4cb3a0ef71f2f9fe445d50218a5ce2b54f76ca09', '0e38d95a729b34cee2b4e2fac0ac6940495a0afdc23aa46fbbc96920902ba924');
INSERT INTO public.events VALUES (60, '2027-01-02 11:17:07.731135+00', 'approved', 'demo|secops2', 'secops2', 'req-diat7jslpn', 1, '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '0e38d95a729b34cee2b4e2fac0ac6940495a0afdc23aa46fbbc96920902ba924', 'b39a34167209afee67e9a44d19d62fcb29733a9d31a5734dc774773335ecf906');
INSERT INTO public.events VALUES (61, '2027-01-02 11:17:07.731135+00', 'fully_approved', '', 'Countersign', 'req-diat7jslpn', 1, '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', 'b39a34167209afee67e9a44d19d62fcb29733a9d31a5734dc774773335ecf906', '3d7e8418b2d7d0dc628cf2e8b67a1308f904bef80affa28d2e301dabe91809ab');
INSERT INTO public.events VALUES (62, '2027-01-02 11:17:07.909168+00', 'published', '', 'Countersign', 'req-diat7jslpn', 1, '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '9777d9acbbe98f853a6e2ba92849c3c30dfc4def', '', '3d7e8418b2d7d0dc628cf2e8b67a1308f904bef80affa28d2e301dabe91809ab', '9c9c95bc33418559708bbb29071726b14ec0d8e1c6a74ed850214b5f45ab95a5');
INSERT INTO public.events VALUES (63, '2027-01-02 11:17:08.000328+00', 'cleared', '', 'Countersign', 'req-diat7jslpn', 1, '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '9777d9acbbe98f853a6e2ba92849c3c30dfc4def', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}}', '9c9c95bc33418559708bbb29071726b14ec0d8e1c6a74ed850214b5f45ab95a5', '7edc444f5793c84b4fc4df7cd53efa4aa4880c9fdc79f7c1d13aeb7890df587b');
INSERT INTO public.events VALUES (64, '2027-01-02 11:17:08.225235+00', 'merged', '', 'Countersign', 'req-diat7jslpn', 1, '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', 'c60bc380756015e5c3d7d67ee6259e8916236272', '', '7edc444f5793c84b4fc4df7cd53efa4aa4880c9fdc79f7c1d13aeb7890df587b', 'a5d86067c5a384b4b4be2bcf94c1695616f42df3d8d57f456762e3591e1f3132');
INSERT INTO public.events VALUES (65, '2027-01-02 11:17:08.304396+00', 'submitted', 'demo|dev1', 'dev1', 'req-xsnutuuy7p', 1, 'c2b24a8ee1979bea32bf5e9e4a931410b19c66b2444196072fc23d106a2e87e5', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', 'a5d86067c5a384b4b4be2bcf94c1695616f42df3d8d57f456762e3591e1f3132', 'cb1f3cda97c76bd782261f915826b0db9dc9dc3d9d95843179b52101cdcef7fa');
INSERT INTO public.events VALUES (66, '2027-01-02 11:17:08.49775+00', 'published', '', 'Countersign', 'req-xsnutuuy7p', 1, 'c2b24a8ee1979bea32bf5e9e4a931410b19c66b2444196072fc23d106a2e87e5', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '3c712dece120eaa57beee571dab856887a6a84fa', '', 'cb1f3cda97c76bd782261f915826b0db9dc9dc3d9d95843179b52101cdcef7fa', '7b9ffc9175efbcb667663e21653ccdca379055c3c1337b840199a7fc37e2f254');
INSERT INTO public.events VALUES (67, '2027-01-02 11:17:08.703474+00', 'submitted', 'demo|admin', 'admin', 'req-zodcp5tzig', 1, '2188060c54b6e1071387195f38c508a1776ed09044f1553e87d5f4d8b378ff79', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', 'ticket: OPS-1', '7b9ffc9175efbcb667663e21653ccdca379055c3c1337b840199a7fc37e2f254', 'd860e7ce3240b48b17526d1216f9b398215675236ea2869a445a658bb31f82c2');
INSERT INTO public.events VALUES (68, '2027-01-02 11:17:08.96922+00', 'published', '', 'Countersign', 'req-zodcp5tzig', 1, '2188060c54b6e1071387195f38c508a1776ed09044f1553e87d5f4d8b378ff79', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '9e4c8f4b8fefdc7ea6ac985b6fdcf91f06119428', '', 'd860e7ce3240b48b17526d1216f9b398215675236ea2869a445a658bb31f82c2', '4519eca278d7703cd8e36c1d92c528dafef2f6962cf1aca3227e8cc4d909bec3');
INSERT INTO public.events VALUES (71, '2027-01-02 11:17:09.515769+00', 'fully_approved', '', 'Countersign', 'req-42547lv6rc', 1, '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '5f01a6a843d8fd3ba1cdf9737be122205f0c12bdfdfb9bf717e1043a6d02267a', 'a306a33044ade7c9f58f53a783dc437eb6b1bb2301c8dcb61f5aec2e1a907e05');
INSERT INTO public.events VALUES (72, '2027-01-02 11:17:09.846455+00', 'published', '', 'Countersign', 'req-42547lv6rc', 1, '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'a2cfa3566b570ffac308d2302988b90fe22b4f21', '', 'a306a33044ade7c9f58f53a783dc437eb6b1bb2301c8dcb61f5aec2e1a907e05', 'bc58ee0e7e8a4001b618570674bb304f81c76364056307a4b2b3eac2950c6946');
INSERT INTO public.events VALUES (73, '2027-01-02 11:17:10.036334+00', 'cleared', '', 'Countersign', 'req-42547lv6rc', 1, '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'a2cfa3566b570ffac308d2302988b90fe22b4f21', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:owner"},{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:read"},{"action":"CONNECT","resource":"database payments_dev_checkout_f37352"},{"action":"LOGIN","resource":"server"},{"action":"sqs:DeleteMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ChangeMessageVisibility","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueAttributes","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueUrl","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"}],"removed":[],"added_groups":[{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"admin","resource":"role payments_dev_checkout_f37352:owner","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to do anything with the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:DeleteMessage"],"sentence":"The role payments-dev-checkout would be able to delete messages from the queue payments-dev-checkout (sqs:DeleteMessage)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ChangeMessageVisibility"],"sentence":"The role payments-dev-checkout would be able to delay or release messages in the queue payments-dev-checkout (sqs:ChangeMessageVisibility)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-checkout would be able to send messages to the queue payments-dev-checkout (sqs:SendMessage)."},{"grantee":"the user payments_dev_checkout_f37352:write","service":"PostgreSQL","level":"read","resource":"role payments_dev_checkout_f37352:read","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_f37352:write would be able to read the tables of the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:GetQueueAttributes","sqs:GetQueueUrl"],"sentence":"The role payments-dev-checkout would be able to read the queue payments-dev-checkout (sqs:GetQueueAttributes, sqs:GetQueueUrl)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role payments-dev-checkout would be able to receive messages from the queue payments-dev-checkout (sqs:ReceiveMessage)."},{"grantee":"the user payments_dev_checkout_f37352:read","service":"PostgreSQL","level":"connect","resource":"database payments_dev_checkout_f37352","condition":"","actions":["CONNECT"],"sentence":"The user payments_dev_checkout_f37352:read would be able to reach the database payments_dev_checkout_f37352 (CONNECT)."},{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"connect","resource":"server","condition":"","actions":["LOGIN"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to log in to the server (LOGIN)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-checkout","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/checkout of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-checkout."}],"removed_trust":[],"risks":[],"truncated":false}}}', 'bc58ee0e7e8a4001b618570674bb304f81c76364056307a4b2b3eac2950c6946', '322dcbdfa8ca32110c30b18b57fa76e6c9662cf0869dc19dfef06aed981aeff5');
INSERT INTO public.events VALUES (74, '2027-01-02 11:17:10.707797+00', 'merged', '', 'Countersign', 'req-42547lv6rc', 1, '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'a25cb18c973901a5ef73d666c71f3a5890af366e', '', '322dcbdfa8ca32110c30b18b57fa76e6c9662cf0869dc19dfef06aed981aeff5', 'ff037333363b7425b9e7dd07142a6d148825e9015bc40607bdf00af1faa5f203');
INSERT INTO public.events VALUES (85, '2027-01-02 11:17:12.024069+00', 'cleared', '', 'Countersign', 'req-qlxbq47d25', 1, 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'ae148498c500cabe6bec2cf73a0c2203a6e957a4', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|oncall","name":"oncall","email":"oncall@example.com","teams":["payments"]}],"approvers":[],"decision":{"deny":null,"waived":[],"warn":[],"approvals":[],"automatic":"countersign.emergency","access":{"added":[{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:elsewhere"}],"removed":[],"added_groups":[{"grantee":"the role payments-dev-rescue","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:elsewhere","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-rescue would be able to send messages to the queue elsewhere (sqs:SendMessage)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-rescue","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/rescue of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-rescue."}],"removed_trust":[],"risks":[],"truncated":false}}}', '89e165361b9cbd53162d0c2197837195fc5c6f2d9fe697ec9d7e413aefabacd1', 'c0fbc3a6f9cce0757780b0338342aed61509cbc1194747584eebd96b1ec18e4b');
INSERT INTO public.events VALUES (94, '2027-01-02 11:17:13.672129+00', 'published', '', 'Countersign', 'req-ubjwmmdxn4', 1, '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '815106c908205ac304ed3f9b5272383213baee13', '', '3ac45b63a54975d76b140d76ee170dbf87707ec0318f27c2cc69b74e06eecb71', '76224b4ab6ca554e7131330a6f958aa94ef591a5eb7598e67b21f85c2c58ad6b');
INSERT INTO public.events VALUES (95, '2027-01-02 11:17:13.724691+00', 'approved', 'demo|secops2', 'secops2', 'req-ubjwmmdxn4', 1, '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '76224b4ab6ca554e7131330a6f958aa94ef591a5eb7598e67b21f85c2c58ad6b', 'f5cb0c515a3b497ec720871e6fd74aa8ec24f215991cb5e0118ad743ae2602fe');
INSERT INTO public.events VALUES (96, '2027-01-02 11:17:13.724691+00', 'fully_approved', '', 'Countersign', 'req-ubjwmmdxn4', 1, '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', 'f5cb0c515a3b497ec720871e6fd74aa8ec24f215991cb5e0118ad743ae2602fe', '7f0cd2a9ca9775b6b14c4873b329a33cf33b99ba256505a08aa463f7dcd89fb0');
INSERT INTO public.events VALUES (98, '2027-01-02 11:17:14.09899+00', 'step_merged', '', 'Countersign', 'req-ubjwmmdxn4', 1, '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'ce3e2f62d45ec55271aa568c6be6e7727332aa1d', '', 'd087cad37fc3911854843011c64a1af6f900b6f7d686219efe4a40833f6da352', '73c57092ee5884061a74abeb5e2cb8e2ab1463664225cd78bf96c5e2d62c31cc');
INSERT INTO public.events VALUES (75, '2027-01-02 11:17:10.874431+00', 'submitted', 'demo|dev1', 'dev1', 'req-pqyonylfx7', 1, '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', 'note: For Zoë.
ticket: OPS-2', 'ff037333363b7425b9e7dd07142a6d148825e9015bc40607bdf00af1faa5f203', '66cf9440cd8259096be477b54f3774b8df6a60830d7f541a2fff1f1d399a432a');
INSERT INTO public.events VALUES (76, '2027-01-02 11:17:11.003189+00', 'approved', 'demo|secops2', 'secops2', 'req-pqyonylfx7', 1, '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '66cf9440cd8259096be477b54f3774b8df6a60830d7f541a2fff1f1d399a432a', '1a09f0e688d6dce07f690f91569243c7b7d9e1cec523a63020e87b8ea85dcefc');
INSERT INTO public.events VALUES (77, '2027-01-02 11:17:11.003189+00', 'fully_approved', '', 'Countersign', 'req-pqyonylfx7', 1, '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '1a09f0e688d6dce07f690f91569243c7b7d9e1cec523a63020e87b8ea85dcefc', 'eb99606b5c6924c3da7d3c054204e12e4e11cabb32bf34e74bb3802497e4d6ce');
INSERT INTO public.events VALUES (78, '2027-01-02 11:17:11.155548+00', 'published', '', 'Countersign', 'req-pqyonylfx7', 1, '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'ce5f8469cf872d9257a3080a6b25cba78116ca01', '', 'eb99606b5c6924c3da7d3c054204e12e4e11cabb32bf34e74bb3802497e4d6ce', 'edabb42579c2fc16003a385cda3807f5a6f33c7c6f1138f8a7b8d53205b7100b');
INSERT INTO public.events VALUES (79, '2027-01-02 11:17:11.290596+00', 'cleared', '', 'Countersign', 'req-pqyonylfx7', 1, '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'ce5f8469cf872d9257a3080a6b25cba78116ca01', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[{"rule":"queue.no_dead_letter","message":"Without a dead-letter queue, a message that keeps failing is retried until it expires, and then lost.","field":"dead_letter","fix":"Turn on the dead-letter queue.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}}', 'edabb42579c2fc16003a385cda3807f5a6f33c7c6f1138f8a7b8d53205b7100b', '1ccfe1217cc34e3a57cd56dfb3bf1d83a86a1ec0fc897d55d6de75dc35b92c49');
INSERT INTO public.events VALUES (80, '2027-01-02 11:17:11.526669+00', 'merged', '', 'Countersign', 'req-pqyonylfx7', 1, '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '066e6f133f605ff897bc736270daa1666222cdbd', '', '1ccfe1217cc34e3a57cd56dfb3bf1d83a86a1ec0fc897d55d6de75dc35b92c49', '32f3b06ec68b8d502afb0ad4c30f8bc45c344ab6a8a969498c29ed1d2ae47b7e');
INSERT INTO public.events VALUES (81, '2027-01-02 11:17:11.713991+00', 'submitted', 'demo|oncall', 'oncall', 'req-qlxbq47d25', 1, 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '32f3b06ec68b8d502afb0ad4c30f8bc45c344ab6a8a969498c29ed1d2ae47b7e', '94e8e7c1b4523d7c100ab8377811a3a182e8fd596f488ded2cf3647eff149ed6');
INSERT INTO public.events VALUES (82, '2027-01-02 11:17:11.713991+00', 'emergency_requested', 'demo|oncall', 'oncall', 'req-qlxbq47d25', 1, 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', 'The checkout service needs it.', '94e8e7c1b4523d7c100ab8377811a3a182e8fd596f488ded2cf3647eff149ed6', '5f27fb7f11d0ee849989383d423d882efb8c62d476570d9a74728251e71a899e');
INSERT INTO public.events VALUES (83, '2027-01-02 11:17:11.713991+00', 'fully_approved', '', 'Countersign', 'req-qlxbq47d25', 1, 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', 'Approved automatically by the rule countersign.emergency.', '5f27fb7f11d0ee849989383d423d882efb8c62d476570d9a74728251e71a899e', 'd37b2c9aeed01786d2ff8093337d6cde1c1d1cb5f8c97321a6cfc1c1a327bc70');
INSERT INTO public.events VALUES (86, '2027-01-02 11:17:12.228193+00', 'merged', '', 'Countersign', 'req-qlxbq47d25', 1, 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'a3c6b6ec139f81c463a1090b0973cb59c09f760d', '', 'c0fbc3a6f9cce0757780b0338342aed61509cbc1194747584eebd96b1ec18e4b', '96b8d1cc47d6958e89e16fc79fce06ce04df5d0e0e04ca4e26891d91a3d34d71');
INSERT INTO public.events VALUES (87, '2027-01-02 11:17:12.411724+00', 'submitted', 'demo|dev1', 'dev1', 'req-c6aeo5kyqf', 1, 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '96b8d1cc47d6958e89e16fc79fce06ce04df5d0e0e04ca4e26891d91a3d34d71', '6433926e8641d498dd0cdff7a256b6bcfbd29655e89baff9c56f5535296c14de');
INSERT INTO public.events VALUES (88, '2027-01-02 11:17:12.467877+00', 'approved', 'demo|secops2', 'secops2', 'req-c6aeo5kyqf', 1, 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '6433926e8641d498dd0cdff7a256b6bcfbd29655e89baff9c56f5535296c14de', '4778702d4b737c0e4ec5fd3014d22b679d28b22c49f07961a3ee9888904ea2d4');
INSERT INTO public.events VALUES (89, '2027-01-02 11:17:12.467877+00', 'fully_approved', '', 'Countersign', 'req-c6aeo5kyqf', 1, 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', '4778702d4b737c0e4ec5fd3014d22b679d28b22c49f07961a3ee9888904ea2d4', 'b1b4538e765f22d74b7d64e02be399bf9974950211dc7d6d8bb2d731433d09e5');
INSERT INTO public.events VALUES (90, '2027-01-02 11:17:12.822009+00', 'published', '', 'Countersign', 'req-c6aeo5kyqf', 1, 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '3b4de63d47b9ec3215a7090ca3800160a094bac8', '', 'b1b4538e765f22d74b7d64e02be399bf9974950211dc7d6d8bb2d731433d09e5', '25b7305ed07056e546466b14a5165c13934ae5fe5fb7ae396f81e2d3c72f1491');
INSERT INTO public.events VALUES (91, '2027-01-02 11:17:12.92938+00', 'cleared', '', 'Countersign', 'req-c6aeo5kyqf', 1, 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '3b4de63d47b9ec3215a7090ca3800160a094bac8', '{"reason":"The checkout service needs it.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}}', '25b7305ed07056e546466b14a5165c13934ae5fe5fb7ae396f81e2d3c72f1491', '45fa4800edb197b124ea6a7b4cdb3990b45d49ece056c6f02cadcfb8a917cd31');
INSERT INTO public.events VALUES (93, '2027-01-02 11:17:13.324115+00', 'submitted', 'demo|dev1', 'dev1', 'req-ubjwmmdxn4', 1, '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', '', 'eb196bd264da905497f2dde460b5fed36fe5f09c6d26421ac3fc52af9361ab52', '3ac45b63a54975d76b140d76ee170dbf87707ec0318f27c2cc69b74e06eecb71');
INSERT INTO public.events VALUES (99, '2027-01-02 11:17:14.22944+00', 'submitted', 'demo|dev1', 'dev1', 'req-rer7xqr3sh', 1, '54c25044cbcc40af144bdc1fbc029add4e9ac1cbee94101ed772937d00fa7c50', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', 'note: For Zoë.
ticket: OPS-2
Made through countersign mcp, so an AI assistant may have written it.', '73c57092ee5884061a74abeb5e2cb8e2ab1463664225cd78bf96c5e2d62c31cc', 'f583a078d07e938c539a14c85b81fd4ce7ba33c99ae686764a271ae7ff18acb3');
INSERT INTO public.events VALUES (84, '2027-01-02 11:17:11.964824+00', 'published', '', 'Countersign', 'req-qlxbq47d25', 1, 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', 'ae148498c500cabe6bec2cf73a0c2203a6e957a4', '', 'd37b2c9aeed01786d2ff8093337d6cde1c1d1cb5f8c97321a6cfc1c1a327bc70', '89e165361b9cbd53162d0c2197837195fc5c6f2d9fe697ec9d7e413aefabacd1');
INSERT INTO public.events VALUES (92, '2027-01-02 11:17:13.178869+00', 'merged', '', 'Countersign', 'req-c6aeo5kyqf', 1, 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '9af8351d2a8a62de84936b271cb7600d0e4d4feb', '', '45fa4800edb197b124ea6a7b4cdb3990b45d49ece056c6f02cadcfb8a917cd31', 'eb196bd264da905497f2dde460b5fed36fe5f09c6d26421ac3fc52af9361ab52');
INSERT INTO public.events VALUES (97, '2027-01-02 11:17:13.829535+00', 'cleared', '', 'Countersign', 'req-ubjwmmdxn4', 1, '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '815106c908205ac304ed3f9b5272383213baee13', '{"reason":"No longer needed.","authors":[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}],"approvers":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}],"decision":{"deny":[],"waived":[],"warn":[{"rule":"data-destroyed","message":"This destroys SQS queue payments-dev-doomed in 111122223333/eu-west-1, with all its data.","field":"","fix":"It cannot be undone.","waivable":false,"destroys_data":true}],"approvals":[{"group":"secops","count":1,"stage":1,"channels":["portal","forge"],"reason":"Every change needs an approval from SecOps. The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1},{"text":"The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}}', '7f0cd2a9ca9775b6b14c4873b329a33cf33b99ba256505a08aa463f7dcd89fb0', 'd087cad37fc3911854843011c64a1af6f900b6f7d686219efe4a40833f6da352');
INSERT INTO public.events VALUES (100, '2027-01-02 11:17:14.537715+00', 'published', '', 'Countersign', 'req-rer7xqr3sh', 1, '54c25044cbcc40af144bdc1fbc029add4e9ac1cbee94101ed772937d00fa7c50', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '42928aa1c6f929a9d790d7bb48927a651fa8d4a3', '', 'f583a078d07e938c539a14c85b81fd4ce7ba33c99ae686764a271ae7ff18acb3', 'a58606a0278c788ba54f377b509c2b6c222341d624bff29eea4e664173abb737');
INSERT INTO public.events VALUES (101, '2027-01-02 11:17:14.605766+00', 'approved', 'demo|secops1', 'secops1', 'req-rer7xqr3sh', 1, '54c25044cbcc40af144bdc1fbc029add4e9ac1cbee94101ed772937d00fa7c50', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '', 'Sent in Slack by one (account U0SECOPS1 at T0ACME).', 'a58606a0278c788ba54f377b509c2b6c222341d624bff29eea4e664173abb737', 'cf34d5ca6b5f5fcf907359cfa8f0de38015292c42363b5c13954ff4c8b76189b');
INSERT INTO public.events VALUES (102, '2027-01-02 11:17:14.665769+00', 'access_review_started', 'demo|secops2', 'secops2', '', 0, '', '', '', 'Quarterly (rev-4ns5kcowe5): 11 resources, every resource.', 'cf34d5ca6b5f5fcf907359cfa8f0de38015292c42363b5c13954ff4c8b76189b', 'db74691acdad4e7ac98b9af2f1a8c185e8382bf49fba2f8f44e026bf6118e382');
INSERT INTO public.events VALUES (103, '2027-01-02 11:17:15.111607+00', 'access_kept', 'demo|dev1', 'dev1', '', 0, '', '', '', 'aws-sqs-queue invoices of team payments in dev, in the review rev-4ns5kcowe5.', 'db74691acdad4e7ac98b9af2f1a8c185e8382bf49fba2f8f44e026bf6118e382', 'd7581fdd21897e5b93fc4616ec94f41b65914a4963e688d606c58e8f59a18b8c');
INSERT INTO public.events VALUES (104, '2027-01-02 11:17:15.624689+00', 'approved', 'demo|secops2', 'secops2', 'req-xsnutuuy7p', 1, 'c2b24a8ee1979bea32bf5e9e4a931410b19c66b2444196072fc23d106a2e87e5', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', 'd7581fdd21897e5b93fc4616ec94f41b65914a4963e688d606c58e8f59a18b8c', '8a702f77444008eded4ea4b7d385a56ebdd29028153b7620dc78d7362873378f');
INSERT INTO public.events VALUES (105, '2027-01-02 11:17:15.624689+00', 'fully_approved', '', 'Countersign', 'req-xsnutuuy7p', 1, 'c2b24a8ee1979bea32bf5e9e4a931410b19c66b2444196072fc23d106a2e87e5', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '', '', '8a702f77444008eded4ea4b7d385a56ebdd29028153b7620dc78d7362873378f', 'b2ad0623353236dd6179e0256edfbf26e5f76ee5ba66cc2e02c2038f5a16c20a');


INSERT INTO public.goose_db_version VALUES (1, 0, true, '2027-01-02 11:16:54.243621');
INSERT INTO public.goose_db_version VALUES (2, 1, true, '2027-01-02 11:16:54.298762');
INSERT INTO public.goose_db_version VALUES (3, 2, true, '2027-01-02 11:16:54.678272');
INSERT INTO public.goose_db_version VALUES (4, 3, true, '2027-01-02 11:16:54.706408');
INSERT INTO public.goose_db_version VALUES (5, 4, true, '2027-01-02 11:16:54.727792');
INSERT INTO public.goose_db_version VALUES (6, 5, true, '2027-01-02 11:16:54.734017');
INSERT INTO public.goose_db_version VALUES (7, 6, true, '2027-01-02 11:16:54.768179');
INSERT INTO public.goose_db_version VALUES (8, 7, true, '2027-01-02 11:16:54.792924');
INSERT INTO public.goose_db_version VALUES (9, 8, true, '2027-01-02 11:16:54.794275');
INSERT INTO public.goose_db_version VALUES (10, 9, true, '2027-01-02 11:16:54.80406');
INSERT INTO public.goose_db_version VALUES (11, 10, true, '2027-01-02 11:16:54.810271');
INSERT INTO public.goose_db_version VALUES (12, 12, true, '2027-01-02 11:16:54.811382');
INSERT INTO public.goose_db_version VALUES (13, 13, true, '2027-01-02 11:16:54.820105');
INSERT INTO public.goose_db_version VALUES (14, 14, true, '2027-01-02 11:16:54.837414');
INSERT INTO public.goose_db_version VALUES (15, 15, true, '2027-01-02 11:16:54.869936');
INSERT INTO public.goose_db_version VALUES (16, 16, true, '2027-01-02 11:16:54.876413');
INSERT INTO public.goose_db_version VALUES (17, 17, true, '2027-01-02 11:16:54.891856');
INSERT INTO public.goose_db_version VALUES (18, 18, true, '2027-01-02 11:16:54.894413');
INSERT INTO public.goose_db_version VALUES (19, 19, true, '2027-01-02 11:16:54.895469');
INSERT INTO public.goose_db_version VALUES (20, 20, true, '2027-01-02 11:16:54.901447');
INSERT INTO public.goose_db_version VALUES (21, 21, true, '2027-01-02 11:16:54.91682');
INSERT INTO public.goose_db_version VALUES (22, 22, true, '2027-01-02 11:16:54.917628');
INSERT INTO public.goose_db_version VALUES (23, 23, true, '2027-01-02 11:16:54.92766');
INSERT INTO public.goose_db_version VALUES (24, 24, true, '2027-01-02 11:16:54.928521');
INSERT INTO public.goose_db_version VALUES (25, 25, true, '2027-01-02 11:16:54.9548');
INSERT INTO public.goose_db_version VALUES (26, 27, true, '2027-01-02 11:16:54.964672');
INSERT INTO public.goose_db_version VALUES (27, 28, true, '2027-01-02 11:16:54.993446');
INSERT INTO public.goose_db_version VALUES (28, 30, true, '2027-01-02 11:16:55.045553');


INSERT INTO public.item_records VALUES ('req-zodcp5tzig#2', '{"format":1,"name":"two","template":"settings","version":2,"team":"payments","environment":"dev","inputs":{"name":"two","replicas":1},"files":[{"path":"dev/two.yaml","sha256":"98ee631490d610ecda0ed122606bc601b666be78b0c3bfb37aa72966a7589a9a"}],"identities":[{"key":"kubernetes/dev//ConfigMap//two","label":"Kubernetes ConfigMap two in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"two"}]}');
INSERT INTO public.item_records VALUES ('req-hrlupkoaul', '{"format":1,"name":"orders","template":"terraform-sqs-queue","version":2,"team":"payments","environment":"dev","inputs":{"dead_letter":false,"fifo":false,"name":"orders","retention_seconds":345600,"visibility_timeout_seconds":30},"variables":{"account":"111122223333","aws_provider_version":"6.46.0","partition":"aws","region":"eu-west-1","state_bucket":"example-terraform-state-111122223333"},"files":[{"path":"terraform/dev/sqs-queue-orders/backend.tf","sha256":"101eb9b3977fab32c75fba6c22009736545f5b2056fcccab6a050ea2e295ff03"},{"path":"terraform/dev/sqs-queue-orders/main.tf","sha256":"d411731c645fd510d92b2050e3757860217b539a8ac89c9fb4850aadefd3c4a0"}],"entries":[{"path":"atlantis.yaml","key":["projects"],"value":"name: dev-sqs-queue-orders\ndir: terraform/dev/sqs-queue-orders\n","op":"add","seed":"version: 3\nautomerge: false\nprojects: []\n"}],"identities":[{"key":"aws-sqs-queue/aws/111122223333/eu-west-1/orders","label":"SQS queue orders in 111122223333/eu-west-1","holds_data":true,"address":"arn:aws:sqs:eu-west-1:111122223333:orders"},{"key":"name/dev/aws-sqs-queue//orders","label":"SQS queue orders"}],"outputs":[{"label":"Queue URL","value":"https://sqs.eu-west-1.amazonaws.com/111122223333/orders"},{"label":"Queue ARN","value":"arn:aws:sqs:eu-west-1:111122223333:orders"}],"exports":{"arn":"arn:aws:sqs:eu-west-1:111122223333:orders","url":"https://sqs.eu-west-1.amazonaws.com/111122223333/orders"},"projects":[{"dir":"terraform/dev/sqs-queue-orders","name":"dev-sqs-queue-orders"}],"variants":[{"stages":["retire"],"files":[{"path":"terraform/dev/sqs-queue-orders/main.tf","edits":"@@ 1\n-# Asked to create a queue that exists, SQS hands that queue over. So a queue that exists gets the tag\n-# \"existed\" in the plan, where a postcondition refuses it. For a queue that is already in the state, or is\n-# being imported, ignore_changes drops the tag. It never reaches AWS.\n-data \"aws_sqs_queues\" \"existing\" {\n-  queue_name_prefix = \"orders\"\n-}\n-\n-locals {\n-  existing = [for url in data.aws_sqs_queues.existing.queue_urls : basename(url)]\n-}\n-\n-resource \"aws_sqs_queue\" \"this\" {\n-  name                       = \"orders\"\n-  message_retention_seconds  = 345600\n-  visibility_timeout_seconds = 30\n-  sqs_managed_sse_enabled    = true\n-\n-  tags = contains(local.existing, \"orders\") ? { existed = \"true\" } : null\n-\n-  policy = jsonencode({\n-    Version = \"2012-10-17\"\n-    Statement = [\n-      {\n-        Sid       = \"DenyWithoutTLS\"\n-        Effect    = \"Deny\"\n-        Principal = \"*\"\n-        Action    = \"sqs:*\"\n-        Resource  = \"arn:aws:sqs:eu-west-1:111122223333:orders\"\n-        Condition = { Bool = { \"aws:SecureTransport\" = \"false\" } }\n-      },\n-    ]\n-  })\n+# Terraform lets go of the queue, which stays in AWS with its messages.\n+removed {\n+  from = aws_sqs_queue.this\n@@ 35\n-    prevent_destroy = true\n-    ignore_changes  = [tags[\"existed\"], redrive_policy]\n-\n-    postcondition {\n-      condition     = !can(self.tags[\"existed\"])\n-      error_message = \"The queue orders already exists in AWS. Choose another name, or import it.\"\n-    }\n+    destroy = false\n"}]},{"stages":["retire_and_destroy"],"files":[{"path":"terraform/dev/sqs-queue-orders/main.tf","edits":"@@ 1\n-# Asked to create a queue that exists, SQS hands that queue over. So a queue that exists gets the tag\n-# \"existed\" in the plan, where a postcondition refuses it. For a queue that is already in the state, or is\n-# being imported, ignore_changes drops the tag. It never reaches AWS.\n-data \"aws_sqs_queues\" \"existing\" {\n-  queue_name_prefix = \"orders\"\n-}\n-\n-locals {\n-  existing = [for url in data.aws_sqs_queues.existing.queue_urls : basename(url)]\n-}\n-\n-resource \"aws_sqs_queue\" \"this\" {\n-  name                       = \"orders\"\n-  message_retention_seconds  = 345600\n-  visibility_timeout_seconds = 30\n-  sqs_managed_sse_enabled    = true\n-\n-  tags = contains(local.existing, \"orders\") ? { existed = \"true\" } : null\n-\n-  policy = jsonencode({\n-    Version = \"2012-10-17\"\n-    Statement = [\n-      {\n-        Sid       = \"DenyWithoutTLS\"\n-        Effect    = \"Deny\"\n-        Principal = \"*\"\n-        Action    = \"sqs:*\"\n-        Resource  = \"arn:aws:sqs:eu-west-1:111122223333:orders\"\n-        Condition = { Bool = { \"aws:SecureTransport\" = \"false\" } }\n-      },\n-    ]\n-  })\n-\n-  lifecycle {\n-    prevent_destroy = true\n-    ignore_changes  = [tags[\"existed\"], redrive_policy]\n-\n-    postcondition {\n-      condition     = !can(self.tags[\"existed\"])\n-      error_message = \"The queue orders already exists in AWS. Choose another name, or import it.\"\n-    }\n-  }\n-}\n"}]}]}');
INSERT INTO public.item_records VALUES ('req-nxljsvv54x', '{"format":1,"name":"objected","template":"settings","version":1,"team":"payments","environment":"dev","inputs":{"name":"objected","size":1},"files":[{"path":"dev/objected.yaml","sha256":"29da451c40936143afce8878b97c0c9c8892619871b4c4e07f618d1bb5ee2533"}],"identities":[{"key":"kubernetes/dev//ConfigMap//objected","label":"Kubernetes ConfigMap objected in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"objected"}]}');
INSERT INTO public.item_records VALUES ('req-7wk5shrqdg', '{"format":1,"name":"revised","template":"settings","version":1,"team":"payments","environment":"dev","inputs":{"name":"revised","size":7},"files":[{"path":"dev/revised.yaml","sha256":"a56a9711c406d50e5231ecc14047454a5686bdb909cb6a1bf6249049c51dd258"}],"identities":[{"key":"kubernetes/dev//ConfigMap//revised","label":"Kubernetes ConfigMap revised in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"revised"}]}');
INSERT INTO public.item_records VALUES ('req-uiwkiacwo5', '{"format":1,"name":"patched","template":"settings","version":1,"team":"payments","environment":"dev","inputs":{"name":"patched","size":2},"files":[{"path":"dev/patched.yaml","sha256":"7cf91c52c12cd26e7cfa2f663e035702df4effd7680de86386c4a54436c55fbc"}],"identities":[{"key":"kubernetes/dev//ConfigMap//patched","label":"Kubernetes ConfigMap patched in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"patched"}]}');
INSERT INTO public.item_records VALUES ('req-37eaajys3u', '{"format":1,"name":"refused","template":"settings","version":1,"team":"payments","environment":"dev","inputs":{"name":"refused","size":1},"files":[{"path":"dev/refused.yaml","sha256":"8ac194b0566fb0e545243def4d9b70e50bcd081a46923a17c63faa219f8db786"}],"identities":[{"key":"kubernetes/dev//ConfigMap//refused","label":"Kubernetes ConfigMap refused in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"refused"}]}');
INSERT INTO public.item_records VALUES ('req-xsnutuuy7p', '{"format":1,"name":"queued","template":"settings","version":1,"team":"payments","environment":"dev","inputs":{"name":"queued","size":1},"files":[{"path":"dev/queued.yaml","sha256":"66fab4bbba6cac91648956e8c1bfebb757c266e301a792d67dfac5cee4bd9b76"}],"identities":[{"key":"kubernetes/dev//ConfigMap//queued","label":"Kubernetes ConfigMap queued in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"queued"}]}');
INSERT INTO public.item_records VALUES ('req-zodcp5tzig', '{"format":1,"name":"one","template":"settings","version":2,"team":"payments","environment":"dev","inputs":{"name":"one","replicas":1},"files":[{"path":"dev/one.yaml","sha256":"4a6c1485d2bb37113101b31c57ef568f8d52fc21d17e5c07b6862f84ace64cb0"}],"identities":[{"key":"kubernetes/dev//ConfigMap//one","label":"Kubernetes ConfigMap one in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"one"}]}');
INSERT INTO public.item_records VALUES ('req-zodcp5tzig#1', '{"format":1,"name":"patched","template":"settings","version":2,"team":"payments","environment":"dev","inputs":{"name":"patched","replicas":1},"files":[{"path":"dev/patched.yaml","sha256":"68ad5456fd55cd35a8537df362e2cf4796166c2edd98a4d517b36f56c371e8b4"}],"identities":[{"key":"kubernetes/dev//ConfigMap//patched","label":"Kubernetes ConfigMap patched in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"patched"}]}');
INSERT INTO public.item_records VALUES ('req-ubjwmmdxn4', '{"format":1,"name":"doomed","template":"aws-sqs-queue","version":2,"team":"payments","environment":"dev","overrides":{"cloud_name":"payments-dev-doomed","folders":{"kubernetes":"clusters/dev/teams/payments","kubernetes_root":"clusters/dev"}},"inputs":{"dead_letter":false,"fifo":false,"name":"doomed","retention_seconds":345600,"visibility_timeout_seconds":30},"variables":{"account":"111122223333","partition":"aws","region":"eu-west-1"},"tags":{"cost-centre":"4711"},"files":[{"path":"clusters/dev/teams/payments/aws-sqs-queue-doomed.yaml","sha256":"507a2c7d06ce3e16b6da3c05bbd4f69f58768991f370321c556b58638f5f8d16"}],"entries":[{"path":"clusters/dev/teams/payments/kustomization.yaml","key":["resources"],"value":"aws-sqs-queue-doomed.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"clusters/dev/teams/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true},{"path":"clusters/dev/kustomization.yaml","key":["resources"],"value":"teams","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-sqs-queue/aws/111122223333/eu-west-1/payments-dev-doomed","label":"SQS queue payments-dev-doomed in 111122223333/eu-west-1","holds_data":true,"address":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-doomed"},{"key":"kubernetes/dev/sqs.services.k8s.aws/Queue/payments/doomed","label":"Kubernetes Queue payments/doomed in dev"},{"key":"name/dev/aws-sqs-queue//payments-dev-doomed","label":"SQS queue payments-dev-doomed"}],"outputs":[{"label":"Name in the cloud","value":"payments-dev-doomed"},{"label":"Queue URL","value":"https://sqs.eu-west-1.amazonaws.com/111122223333/payments-dev-doomed"},{"label":"Queue ARN","value":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-doomed"}],"exports":{"arn":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-doomed","url":"https://sqs.eu-west-1.amazonaws.com/111122223333/payments-dev-doomed"},"objects":[{"apiVersion":"sqs.services.k8s.aws/v1alpha1","kind":"Queue","namespace":"payments","name":"doomed"}],"variants":[{"stages":["unprotect","retire_and_destroy"],"files":[{"path":"clusters/dev/teams/payments/aws-sqs-queue-doomed.yaml","edits":"@@ 15\n-    services.k8s.aws/deletion-policy: retain\n+    services.k8s.aws/deletion-policy: delete\n"}]}]}');
INSERT INTO public.item_records VALUES ('req-rer7xqr3sh', '{"format":1,"name":"auditor","template":"aws-iam-role","version":2,"team":"payments","environment":"prod","location":"use1","overrides":{"cloud_name":"payments-prod-auditor","folders":{"kubernetes":"clusters/prod-use1/teams/payments","kubernetes_root":"clusters/prod-use1"}},"inputs":{"max_session_seconds":3600,"name":"auditor","service_account":"auditor","statements":[{"actions":["s3:GetObject"],"effect":"Allow","resources":["arn:aws:s3:::reports/*"]}]},"variables":{"account":"777788889999","oidc_provider":"oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE777788889999","partition":"aws","permissions_boundary":"arn:aws:iam::777788889999:policy/workload-boundary"},"tags":{"cost-centre":"4711"},"files":[{"path":"clusters/prod-use1/teams/payments/aws-iam-role-auditor.yaml","sha256":"9c066c1c3c6fa398816727aa0d3c11886175c07ef6ef58cf2d8288d9f1443496"}],"entries":[{"path":"clusters/prod-use1/teams/payments/kustomization.yaml","key":["resources"],"value":"aws-iam-role-auditor.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"clusters/prod-use1/teams/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true},{"path":"clusters/prod-use1/kustomization.yaml","key":["resources"],"value":"teams","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-iam-role/aws/777788889999/payments-prod-auditor","label":"IAM role payments-prod-auditor in 777788889999","address":"arn:aws:iam::777788889999:role/payments-prod-auditor"},{"key":"kubernetes/prod/iam.services.k8s.aws/Role/payments/auditor","label":"Kubernetes Role payments/auditor in prod"},{"key":"name/prod/aws-iam-role//payments-prod-auditor","label":"IAM role payments-prod-auditor"}],"reaches":[{"resource":"arn:aws:s3:::reports/*","actions":["s3:GetObject"]}],"grantees":["role/auditor","role/payments-prod-auditor"],"outputs":[{"label":"Name in the cloud","value":"payments-prod-auditor"},{"label":"Role ARN","value":"arn:aws:iam::777788889999:role/payments-prod-auditor"},{"label":"Annotation for the service account","value":"eks.amazonaws.com/role-arn: arn:aws:iam::777788889999:role/payments-prod-auditor"}],"exports":{"arn":"arn:aws:iam::777788889999:role/payments-prod-auditor"},"objects":[{"apiVersion":"iam.services.k8s.aws/v1alpha1","kind":"Role","namespace":"payments","name":"auditor"}]}');


INSERT INTO public.links VALUES ('res-6fe074171605d6c85c469a9f', 'e046dd164fc88f290d6c007b80cc9eaa', '', '');
INSERT INTO public.links VALUES ('res-19929f48ddf48c8b495e33c8', 'e046dd164fc88f290d6c007b80cc9eaa', '', '');
INSERT INTO public.links VALUES ('res-19929f48ddf48c8b495e33c8', '7363f37a62f34b2773a55487a1d203db', '', '');
INSERT INTO public.links VALUES ('res-19929f48ddf48c8b495e33c8', 'arn:aws:sqs:eu-west-1:111122223333:invoices', 'arn:aws:sqs:eu-west-1:111122223333:invoices', 'sqs:ReceiveMessage');
INSERT INTO public.links VALUES ('res-54b6ccd6b00086694cc4b117', 'ba043fe7f96b8c448800a74f15226fd7', '', '');
INSERT INTO public.links VALUES ('res-54b6ccd6b00086694cc4b117', 'f659d6f9723d8a101aa2fa296a867363', '', '');
INSERT INTO public.links VALUES ('res-54b6ccd6b00086694cc4b117', '6027db3f273a175e6b8685510512f52e', '', '');
INSERT INTO public.links VALUES ('res-54b6ccd6b00086694cc4b117', 'file:466eaa6e4238f9723e777c05faccd7d7', '', '');
INSERT INTO public.links VALUES ('res-54b6ccd6b00086694cc4b117', 'file:0fa6b7682ae1cc77e0937805a1af28f3', '', '');
INSERT INTO public.links VALUES ('res-355507d914b2f290dba4bd0c', 'db1e29b8b6300454ca4e98ab370485bd', '', '');
INSERT INTO public.links VALUES ('res-355507d914b2f290dba4bd0c', '90506621c13c1fd95b6192beaa3690aa', '', '');
INSERT INTO public.links VALUES ('res-bdb0b7b6c4e12805be4f629e', '80197245bcf734b37aef90b5f08f5343', '', '');
INSERT INTO public.links VALUES ('res-bdb0b7b6c4e12805be4f629e', '6c939194e21d09c428c71a4a742db3a2', '', '');
INSERT INTO public.links VALUES ('res-bdb0b7b6c4e12805be4f629e', 'd465a34aa4929be104632f82d3b926e8', '', '');
INSERT INTO public.links VALUES ('res-bdb0b7b6c4e12805be4f629e', '4a6016e15846d6b98c14468172482c81', '', '');
INSERT INTO public.links VALUES ('res-bdb0b7b6c4e12805be4f629e', 'arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout', 'arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout', 'sqs:ChangeMessageVisibility sqs:DeleteMessage sqs:GetQueueAttributes sqs:GetQueueUrl sqs:ReceiveMessage sqs:SendMessage');
INSERT INTO public.links VALUES ('res-6cb5b833975f958ff8a5b105', '80197245bcf734b37aef90b5f08f5343', '', '');
INSERT INTO public.links VALUES ('res-7099d9594f259b2fd8b22bd4', '80197245bcf734b37aef90b5f08f5343', '', '');
INSERT INTO public.links VALUES ('res-dc51cb53b7d6a5f5161d1369', '6461add9db07d64c3bbf1aab039add62', '', '');
INSERT INTO public.links VALUES ('res-66464ce7ae8217e671744247', '80197245bcf734b37aef90b5f08f5343', '', '');
INSERT INTO public.links VALUES ('res-66464ce7ae8217e671744247', '7a14a16b29b3c35748b47be259d54c71', '', '');
INSERT INTO public.links VALUES ('res-66464ce7ae8217e671744247', '7df07233b6c2813dfa5980621c7fc5f6', '', '');
INSERT INTO public.links VALUES ('res-66464ce7ae8217e671744247', 'arn:aws:sqs:eu-west-1:111122223333:elsewhere', 'arn:aws:sqs:eu-west-1:111122223333:elsewhere', 'sqs:SendMessage');
INSERT INTO public.links VALUES ('res-76eb0c008f637a2d838ecd83', '80197245bcf734b37aef90b5f08f5343', '', '');
INSERT INTO public.links VALUES ('req-rer7xqr3sh', '1bfa1ba8a825224a972a18c348f9d52d', '', '');
INSERT INTO public.links VALUES ('req-rer7xqr3sh', 'e1bf1accf69cf066af2e570409bd853e', '', '');
INSERT INTO public.links VALUES ('req-rer7xqr3sh', 'arn:aws:s3:::reports/', 'arn:aws:s3:::reports/*', 's3:GetObject');


INSERT INTO public.manifests VALUES ('infra', 'e188d553939512597ad4cefee3407dae', 'dev/payments/namespace-payments.yaml', '9aa5bd6fb8c97921bc80b41a54eef68e', '', '');
INSERT INTO public.manifests VALUES ('infra', 'e188d553939512597ad4cefee3407dae', 'dev/payments/namespace-payments.yaml', 'file:e517c09d0f942fe785827a42fea8cb0c', '', '');
INSERT INTO public.manifests VALUES ('infra', '0c84020b854ecaac9082be8eb24f1f68', 'dev/payments/kustomization.yaml', 'file:52a99c7500ae18882398e9d03b6c7fdb', '', '');
INSERT INTO public.manifests VALUES ('infra', '0c84020b854ecaac9082be8eb24f1f68', 'dev/payments/kustomization.yaml', 'file:2f628e93eb2624bb3f7a0e53a7c82165', '', '');
INSERT INTO public.manifests VALUES ('infra', '90506621c13c1fd95b6192beaa3690aa', 'dev/patched.yaml', 'db1e29b8b6300454ca4e98ab370485bd', '', '');
INSERT INTO public.manifests VALUES ('infra', '90506621c13c1fd95b6192beaa3690aa', 'dev/patched.yaml', 'file:23ae6e01efc02f0ec92822106b0c8e57', '', '');
INSERT INTO public.manifests VALUES ('infra', 'a43e6792d41357818d9858d232d17ccc', 'dev/kustomization.yaml', 'file:e2e3843f6b7ce0693c4f6b922d7a7986', '', '');
INSERT INTO public.manifests VALUES ('infra', 'a43e6792d41357818d9858d232d17ccc', 'dev/kustomization.yaml', 'file:0765bdccb6871cd96187d09b7043243f', '', '');
INSERT INTO public.manifests VALUES ('infra', 'cab06e187a963e68019bfc288e118e48', 'clusters/dev/kustomization.yaml', 'file:f7dcac5288b5525cd3455260dbaecdff', '', '');
INSERT INTO public.manifests VALUES ('infra', 'cab06e187a963e68019bfc288e118e48', 'clusters/dev/kustomization.yaml', 'file:0765bdccb6871cd96187d09b7043243f', '', '');
INSERT INTO public.manifests VALUES ('infra', 'c29b0ee2b064f3124a1efd3ab63a1c9c', 'clusters/dev/teams/kustomization.yaml', 'file:42091bf807f18cbb5631522e96cd319b', '', '');
INSERT INTO public.manifests VALUES ('infra', 'c29b0ee2b064f3124a1efd3ab63a1c9c', 'clusters/dev/teams/kustomization.yaml', 'file:de6df47caedf08105b5e2b43343e99a9', '', '');
INSERT INTO public.manifests VALUES ('infra', '9b39dfb1c5ac1c81d54a3b9021242ee0', 'clusters/prod-use1/kustomization.yaml', 'file:f7dcac5288b5525cd3455260dbaecdff', '', '');
INSERT INTO public.manifests VALUES ('infra', '9b39dfb1c5ac1c81d54a3b9021242ee0', 'clusters/prod-use1/kustomization.yaml', 'file:220b82c1ce454bb6f7e36198e34daeb9', '', '');
INSERT INTO public.manifests VALUES ('infra', 'aa35982f91bbc1344c5de834e1e5f4f2', 'clusters/prod-use1/teams/kustomization.yaml', 'file:42091bf807f18cbb5631522e96cd319b', '', '');
INSERT INTO public.manifests VALUES ('infra', 'aa35982f91bbc1344c5de834e1e5f4f2', 'clusters/prod-use1/teams/kustomization.yaml', 'file:de6df47caedf08105b5e2b43343e99a9', '', '');
INSERT INTO public.manifests VALUES ('infra', '1a459e784cda3d7e867e645979f7defe', 'clusters/prod-use1/teams/payments/kustomization.yaml', 'file:1025d6921d3aa19b58e4bd308d27fa01', '', '');
INSERT INTO public.manifests VALUES ('infra', '1a459e784cda3d7e867e645979f7defe', 'clusters/prod-use1/teams/payments/kustomization.yaml', 'file:2f628e93eb2624bb3f7a0e53a7c82165', '', '');
INSERT INTO public.manifests VALUES ('infra', '53262f395ef508677e4862f720a68ff9', 'clusters/prod-use1/teams/payments/namespace-payments.yaml', '9aa5bd6fb8c97921bc80b41a54eef68e', '', '');
INSERT INTO public.manifests VALUES ('infra', '53262f395ef508677e4862f720a68ff9', 'clusters/prod-use1/teams/payments/namespace-payments.yaml', 'file:e517c09d0f942fe785827a42fea8cb0c', '', '');
INSERT INTO public.manifests VALUES ('infra', 'f1f3bc0275ec088bd16ef1cd4ff9094b', 'clusters/dev/teams/payments/kustomization.yaml', 'file:ff1eced2c43d2fa1dd2b9b9e02c4bc7b', '', '');
INSERT INTO public.manifests VALUES ('infra', 'f1f3bc0275ec088bd16ef1cd4ff9094b', 'clusters/dev/teams/payments/kustomization.yaml', 'file:2f628e93eb2624bb3f7a0e53a7c82165', '', '');


INSERT INTO public.objects VALUES ('res-6fe074171605d6c85c469a9f', 'sqs.services.k8s.aws/v1alpha1', 'Queue', 'payments', 'invoices', 'dev', false, 'be1bcb405b4339040d7b834327c884214179c1e1', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-19929f48ddf48c8b495e33c8', 'iam.services.k8s.aws/v1alpha1', 'Role', 'payments', 'reader', 'dev', false, '7eafee015bbf6a31312234981bd840451596158a', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-54b6ccd6b00086694cc4b117', 'sqs.services.k8s.aws/v1alpha1', 'Queue', 'payments', 'retired', 'dev', true, '8082a5aea25c73fec2c13787ba8be7d2e229b4d5', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-355507d914b2f290dba4bd0c', 'v1', 'ConfigMap', '', 'patched', 'dev', false, '9df71a90d856f95deac632c38f288638f8436b40', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-1af975211d37588c6d061609', 'v1', 'ConfigMap', '', 'two', 'dev', false, 'c60bc380756015e5c3d7d67ee6259e8916236272', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-8a5e3a56aa3c40aad5651b24', 'v1', 'ConfigMap', '', 'one', 'dev', false, 'c60bc380756015e5c3d7d67ee6259e8916236272', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-bdb0b7b6c4e12805be4f629e', 'iam.services.k8s.aws/v1alpha1', 'Role', 'payments', 'checkout', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-6cb5b833975f958ff8a5b105', 'sqs.services.k8s.aws/v1alpha1', 'Queue', 'payments', 'checkout', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-6cb5b833975f958ff8a5b105', 'sqs.services.k8s.aws/v1alpha1', 'Queue', 'payments', 'checkout-dlq', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'Database', 'payments', 'checkout', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'Role', 'payments', 'checkout.owner', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'Role', 'payments', 'checkout.read', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'Role', 'payments', 'checkout.write', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'Role', 'payments', 'checkout-user', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'Grant', 'payments', 'checkout.owner', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'Grant', 'payments', 'checkout.write', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'Grant', 'payments', 'checkout.connect', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'DefaultPrivileges', 'payments', 'checkout.read-schemas', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'DefaultPrivileges', 'payments', 'checkout.read-tables', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'DefaultPrivileges', 'payments', 'checkout.write-tables', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-7099d9594f259b2fd8b22bd4', 'postgresql.sql.m.crossplane.io/v1alpha1', 'DefaultPrivileges', 'payments', 'checkout.write-sequences', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-dc51cb53b7d6a5f5161d1369', 'sqs.services.k8s.aws/v1alpha1', 'Queue', 'payments', 'invoices-us', 'prod', false, '066e6f133f605ff897bc736270daa1666222cdbd', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-66464ce7ae8217e671744247', 'iam.services.k8s.aws/v1alpha1', 'Role', 'payments', 'rescue', 'dev', false, 'a3c6b6ec139f81c463a1090b0973cb59c09f760d', true, '', '', '{}', '');
INSERT INTO public.objects VALUES ('res-76eb0c008f637a2d838ecd83', 'sqs.services.k8s.aws/v1alpha1', 'Queue', 'payments', 'doomed', 'dev', false, 'ce3e2f62d45ec55271aa568c6be6e7727332aa1d', true, '', '', '{}', '');


INSERT INTO public.parties VALUES ('req-ejxpp4rhhn', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-kcrrmm2l4w', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-vcsiiducpl', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-auzxaspgxj', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-hrlupkoaul', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-ekb2fiiubd', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-nxljsvv54x', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-7wk5shrqdg', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-7wk5shrqdg', 'awaited', 'secops');
INSERT INTO public.parties VALUES ('req-7wk5shrqdg', 'excused', 'id:demo|dev1');
INSERT INTO public.parties VALUES ('req-7wk5shrqdg', 'excused', 'email:dev1@example.com');
INSERT INTO public.parties VALUES ('req-uheetmkgz4', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-jmmkaufnrs', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-uiwkiacwo5', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-37eaajys3u', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-diat7jslpn', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-xsnutuuy7p', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-zodcp5tzig', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-zodcp5tzig', 'awaited', 'secops');
INSERT INTO public.parties VALUES ('req-zodcp5tzig', 'excused', 'id:demo|admin');
INSERT INTO public.parties VALUES ('req-zodcp5tzig', 'excused', 'email:admin@example.com');
INSERT INTO public.parties VALUES ('req-42547lv6rc', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-pqyonylfx7', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-qlxbq47d25', 'awaited', 'secops');
INSERT INTO public.parties VALUES ('req-qlxbq47d25', 'excused', 'id:demo|oncall');
INSERT INTO public.parties VALUES ('req-qlxbq47d25', 'excused', 'email:oncall@example.com');
INSERT INTO public.parties VALUES ('req-c6aeo5kyqf', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-ubjwmmdxn4', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-ubjwmmdxn4', 'awaited', 'secops');
INSERT INTO public.parties VALUES ('req-ubjwmmdxn4', 'excused', 'id:demo|dev1');
INSERT INTO public.parties VALUES ('req-ubjwmmdxn4', 'excused', 'email:dev1@example.com');
INSERT INTO public.parties VALUES ('req-rer7xqr3sh', 'approver', 'secops');
INSERT INTO public.parties VALUES ('req-rer7xqr3sh', 'awaited', 'secops');
INSERT INTO public.parties VALUES ('req-rer7xqr3sh', 'excused', 'id:demo|dev1');
INSERT INTO public.parties VALUES ('req-rer7xqr3sh', 'excused', 'email:dev1@example.com');
INSERT INTO public.parties VALUES ('req-rer7xqr3sh', 'excused', 'id:demo|secops1');
INSERT INTO public.parties VALUES ('req-rer7xqr3sh', 'excused', 'email:secops1@example.com');


INSERT INTO public.plan_texts VALUES ('req-hrlupkoaul', '352b4cada03456cb0277d193a8602225f85fd82ca7c8901effe5504bc3d34559', '  # aws_sqs_queue.this will be created
+ resource "aws_sqs_queue" "this" {
      + name = "orders"
    }

Plan: 1 to add, 0 to change, 0 to destroy.');


INSERT INTO public.repositories VALUES ('stacks', '1d1b3e440acacf240b3fe53d9760c4ee9c9001d1', 4);
INSERT INTO public.repositories VALUES ('infra', 'ce3e2f62d45ec55271aa568c6be6e7727332aa1d', 4);


INSERT INTO public.request_field_texts VALUES (15, 'ops-1');
INSERT INTO public.request_field_texts VALUES (17, 'for zoë. ops-2');
INSERT INTO public.request_field_texts VALUES (21, 'for zoë. ops-2');


INSERT INTO public.request_items VALUES ('req-ejxpp4rhhn', 'req-ejxpp4rhhn', 1, 'res-6fe074171605d6c85c469a9f', 'infra', 'create', 'aws-sqs-queue', 'invoices', '', 'aws-sqs-queue/invoices', 'invoices');
INSERT INTO public.request_items VALUES ('req-kcrrmm2l4w', 'req-kcrrmm2l4w', 2, 'res-19929f48ddf48c8b495e33c8', 'infra', 'create', 'aws-iam-role', 'reader', '', 'aws-iam-role/reader', 'reader');
INSERT INTO public.request_items VALUES ('req-vcsiiducpl', 'req-vcsiiducpl', 3, 'res-54b6ccd6b00086694cc4b117', 'infra', 'create', 'aws-sqs-queue', 'retired', '', 'aws-sqs-queue/retired', 'retired');
INSERT INTO public.request_items VALUES ('req-auzxaspgxj', 'req-auzxaspgxj', 4, 'res-54b6ccd6b00086694cc4b117', 'infra', 'delete', 'aws-sqs-queue', 'retired', '', 'aws-sqs-queue/retired', 'retired');
INSERT INTO public.request_items VALUES ('req-hrlupkoaul', 'req-hrlupkoaul', 5, 'res-bb5e76444258ea29ac0d4ef8', 'stacks', 'create', 'terraform-sqs-queue', 'orders', '', 'aws-sqs-queue/orders', 'orders');
INSERT INTO public.request_items VALUES ('req-ekb2fiiubd', 'req-ekb2fiiubd', 6, 'res-27cfd558a4559f074389e6ed', 'infra', 'create', 'settings', 'rejected', '', '', 'rejected');
INSERT INTO public.request_items VALUES ('req-nxljsvv54x', 'req-nxljsvv54x', 7, 'res-02136ead8143ded38505d8c2', 'infra', 'create', 'settings', 'objected', '', '', 'objected');
INSERT INTO public.request_items VALUES ('req-7wk5shrqdg', 'req-7wk5shrqdg', 8, 'res-3a75c6f260dbb8a2e187e520', 'infra', 'create', 'settings', 'revised', '', '', 'revised');
INSERT INTO public.request_items VALUES ('req-uheetmkgz4', 'req-uheetmkgz4', 9, 'res-c291cc5197ec0ffa8b6e9edc', 'infra', 'create', 'settings', 'cancelled', '', '', 'cancelled');
INSERT INTO public.request_items VALUES ('req-jmmkaufnrs', 'req-jmmkaufnrs', 10, 'res-355507d914b2f290dba4bd0c', 'infra', 'create', 'settings', 'patched', '', '', 'patched');
INSERT INTO public.request_items VALUES ('req-uiwkiacwo5', 'req-uiwkiacwo5', 11, 'res-355507d914b2f290dba4bd0c', 'infra', 'update', 'settings', 'patched', '', '', 'patched');
INSERT INTO public.request_items VALUES ('req-37eaajys3u', 'req-37eaajys3u', 12, 'res-ba8292c39cdc3e1f2001bf5d', 'infra', 'create', 'settings', 'refused', '', '', 'refused');
INSERT INTO public.request_items VALUES ('req-diat7jslpn', 'req-diat7jslpn', 13, 'res-8a5e3a56aa3c40aad5651b24', 'infra', 'create', 'settings', 'one', '', '', 'one');
INSERT INTO public.request_items VALUES ('req-diat7jslpn#1', 'req-diat7jslpn', 13, 'res-1af975211d37588c6d061609', 'infra', 'create', 'settings', 'two', '', '', 'two');
INSERT INTO public.request_items VALUES ('req-xsnutuuy7p', 'req-xsnutuuy7p', 14, 'res-15bf9086d274dc400b2424cb', 'infra', 'create', 'settings', 'queued', '', '', 'queued');
INSERT INTO public.request_items VALUES ('req-zodcp5tzig', 'req-zodcp5tzig', 15, 'res-8a5e3a56aa3c40aad5651b24', 'infra', 'update', 'settings', 'one', '', '', 'one');
INSERT INTO public.request_items VALUES ('req-zodcp5tzig#1', 'req-zodcp5tzig', 15, 'res-355507d914b2f290dba4bd0c', 'infra', 'update', 'settings', 'patched', '', '', 'patched');
INSERT INTO public.request_items VALUES ('req-zodcp5tzig#2', 'req-zodcp5tzig', 15, 'res-1af975211d37588c6d061609', 'infra', 'update', 'settings', 'two', '', '', 'two');
INSERT INTO public.request_items VALUES ('req-42547lv6rc', 'req-42547lv6rc', 16, 'res-6cb5b833975f958ff8a5b105', 'infra', 'create', 'aws-sqs-queue', 'checkout', '', 'aws-sqs-queue/payments-dev-checkout aws-sqs-queue/payments-dev-checkout-dlq', 'checkout payments-dev-checkout payments-dev-checkout-dlq');
INSERT INTO public.request_items VALUES ('req-42547lv6rc#1', 'req-42547lv6rc', 16, 'res-7099d9594f259b2fd8b22bd4', 'infra', 'create', 'postgres-database', 'checkout', '', 'postgres-database/payments_dev_checkout_f37352 postgres-role/payments_dev_checkout_user_f37352', 'checkout payments_dev_checkout_f37352 payments_dev_checkout_user_f37352');
INSERT INTO public.request_items VALUES ('req-42547lv6rc#2', 'req-42547lv6rc', 16, 'res-bdb0b7b6c4e12805be4f629e', 'infra', 'create', 'aws-iam-role', 'checkout', '', 'aws-iam-role/payments-dev-checkout', 'checkout payments-dev-checkout');
INSERT INTO public.request_items VALUES ('req-pqyonylfx7', 'req-pqyonylfx7', 17, 'res-dc51cb53b7d6a5f5161d1369', 'infra', 'create', 'aws-sqs-queue', 'invoices-us', 'use1', 'aws-sqs-queue/payments-prod-invoices-us', 'invoices-us payments-prod-invoices-us');
INSERT INTO public.request_items VALUES ('req-qlxbq47d25', 'req-qlxbq47d25', 18, 'res-66464ce7ae8217e671744247', 'infra', 'create', 'aws-iam-role', 'rescue', '', 'aws-iam-role/payments-dev-rescue', 'rescue payments-dev-rescue');
INSERT INTO public.request_items VALUES ('req-c6aeo5kyqf', 'req-c6aeo5kyqf', 19, 'res-76eb0c008f637a2d838ecd83', 'infra', 'create', 'aws-sqs-queue', 'doomed', '', 'aws-sqs-queue/payments-dev-doomed', 'doomed payments-dev-doomed');
INSERT INTO public.request_items VALUES ('req-ubjwmmdxn4', 'req-ubjwmmdxn4', 20, 'res-76eb0c008f637a2d838ecd83', 'infra', 'delete', 'aws-sqs-queue', 'doomed', '', 'aws-sqs-queue/payments-dev-doomed', 'doomed payments-dev-doomed');
INSERT INTO public.request_items VALUES ('req-rer7xqr3sh', 'req-rer7xqr3sh', 21, 'res-0d5514d8b42054c737f1c6a0', 'infra', 'create', 'aws-iam-role', 'auditor', 'use1', 'aws-iam-role/payments-prod-auditor', 'auditor payments-prod-auditor');


INSERT INTO public.requests VALUES (1, 'req-ejxpp4rhhn', 'create', 'merged', 'infra', 'res-6fe074171605d6c85c469a9f', 'aws-sqs-queue', 'invoices', 'payments', 'payments', 'dev', 'Create SQS queue invoices', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', 'Merged into main as be1bcb40.', '', false, '', 4, '08c688cbaad3e776c7b3a50740dfafcc8f4215699e3f16b24d31d1ea8e345036', 'cd80126b250cba3f39e21ef9680d6cff9aba4697aeeb5d903e33b5a696fc77b2', '2027-01-02 11:16:55.797852+00', '2027-01-02 11:16:56.919322+00', '2027-01-02 11:16:55.797877+00', '2027-01-02 11:16:56.188663+00', NULL, NULL, 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (4, 'req-auzxaspgxj', 'delete', 'merged', 'infra', 'res-54b6ccd6b00086694cc4b117', 'aws-sqs-queue', 'retired', 'payments', 'payments', 'dev', 'Delete SQS queue retired', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', 1, '{"deny":[],"waived":[],"warn":[{"rule":"data-kept","message":"Its data is kept: SQS queue retired in 111122223333/eu-west-1. It stays in the cloud, and is no longer managed.","field":"","fix":"Its name stays reserved for the team, which can import it again.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', 'Merged into main as 8082a5ae.', '', false, '', 3, NULL, '', '2027-01-02 11:16:59.668402+00', '2027-01-02 11:17:00.380547+00', '2027-01-02 11:16:59.668405+00', '2027-01-02 11:16:59.835662+00', NULL, NULL, 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (2, 'req-kcrrmm2l4w', 'create', 'merged', 'infra', 'res-19929f48ddf48c8b495e33c8', 'aws-iam-role', 'reader', 'payments', 'payments', 'dev', 'Create IAM role reader', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:invoices"}],"removed":[],"added_groups":[{"grantee":"the role reader","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:invoices","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role reader would be able to receive messages from the queue invoices (sqs:ReceiveMessage)."}],"removed_groups":[],"added_trust":[{"role":"reader","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/reader of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role reader."}],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', 'Merged into main as 7eafee01.', '', false, '', 4, NULL, '', '2027-01-02 11:16:57.067781+00', '2027-01-02 11:16:58.332345+00', '2027-01-02 11:16:57.067794+00', '2027-01-02 11:16:57.185226+00', NULL, NULL, 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (3, 'req-vcsiiducpl', 'create', 'merged', 'infra', 'res-54b6ccd6b00086694cc4b117', 'aws-sqs-queue', 'retired', 'payments', 'payments', 'dev', 'Create SQS queue retired', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', 'Merged into main as 28d4f5fc.', '', false, '', 4, NULL, '', '2027-01-02 11:16:58.574004+00', '2027-01-02 11:16:59.476024+00', '2027-01-02 11:16:58.574008+00', '2027-01-02 11:16:58.697231+00', NULL, NULL, 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (7, 'req-nxljsvv54x', 'create', 'changes_requested', 'infra', 'res-02136ead8143ded38505d8c2', 'settings', 'objected', 'payments', 'payments', 'dev', 'Create Settings objected', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, 'e67f785895cbe9720e66177a9a30663864c3ad0b6c4366a8a3fec4849b609e0f', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}]', 0, 'null', '', '', 'secops2 asked for changes.', '', false, '', 2, NULL, '', '2027-01-02 11:17:03.651663+00', '2027-01-02 11:17:04.183672+00', '2027-01-02 11:17:03.651669+00', NULL, NULL, '2027-02-01 11:17:04.183672+00', 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (6, 'req-ekb2fiiubd', 'create', 'rejected', 'infra', 'res-27cfd558a4559f074389e6ed', 'settings', 'rejected', 'payments', 'payments', 'dev', 'Create Settings rejected', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '2be08e96a9a63afd36b298f60cedd51be8937461da4076ffb73b3a4241470abb', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}]', 0, 'null', '', '', 'secops2 rejected it.', '', false, '', 2, NULL, '', '2027-01-02 11:17:02.820948+00', '2027-01-02 11:17:03.32858+00', '2027-01-02 11:17:02.820951+00', NULL, NULL, NULL, 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (5, 'req-hrlupkoaul', 'create', 'applying', 'stacks', 'res-bb5e76444258ea29ac0d4ef8', 'terraform-sqs-queue', 'orders', 'payments', 'payments', 'dev', 'Create SQS queue (Terraform) orders', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"],"account":{"channel":"forge","service":"https://127.0.0.1:38955","id":"3","name":"two"}}]}]', 0, 'null', '', '', '', '', false, '', 5, NULL, '', '2027-01-02 11:17:00.566532+00', '2027-01-02 11:17:02.40144+00', '2027-01-02 11:17:01.663736+00', '2027-01-02 11:17:01.962026+00', NULL, '2027-02-01 11:17:02.40144+00', '{"fingerprint":"65d4df107adc7c309636748a834699ed385420751168895c540fbb120f533ca6","projects":[{"dir":"terraform/dev/sqs-queue-orders","name":"dev-sqs-queue-orders","add":1,"change":0,"destroy":0,"import":0,"forget":0,"fingerprint":"352b4cada03456cb0277d193a8602225f85fd82ca7c8901effe5504bc3d34559"}]}', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (8, 'req-7wk5shrqdg', 'create', 'open', 'infra', 'res-3a75c6f260dbb8a2e187e520', 'settings', 'revised', 'payments', 'payments', 'dev', 'Create Settings revised', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 2, '7e3a7bd13d0ace9b3a787b32f5e78983f41558000262473bd7bea1e0dacfbcc4', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}]', 0, 'null', '', '', '', '', false, '', 3, NULL, '', '2027-01-02 11:17:04.300459+00', '2027-01-02 11:17:04.664002+00', '2027-01-02 11:17:04.664002+00', NULL, '2027-01-03 11:17:04.664002+00', '2027-01-03 11:17:04.664002+00', 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (9, 'req-uheetmkgz4', 'create', 'cancelled', 'infra', 'res-c291cc5197ec0ffa8b6e9edc', 'settings', 'cancelled', 'payments', 'payments', 'dev', 'Create Settings cancelled', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '9d7c1066eaf3a15b7111f6ab7bea9e2e5bf747407f0a052486b50f0523fda61a', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}]', 0, 'null', '', '', 'dev1 cancelled it.', '', false, '', 2, NULL, '', '2027-01-02 11:17:05.16519+00', '2027-01-02 11:17:05.775926+00', '2027-01-02 11:17:05.165193+00', NULL, NULL, NULL, 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (13, 'req-diat7jslpn', 'create', 'merged', 'infra', '', 'settings', '', 'payments', 'payments', 'dev', 'Create 2 resources: one, two', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', 'Merged into main as c60bc380.', '', false, '', 3, NULL, '', '2027-01-02 11:17:07.615968+00', '2027-01-02 11:17:08.225235+00', '2027-01-02 11:17:07.615971+00', '2027-01-02 11:17:07.731135+00', NULL, NULL, 'null', false, '', false, '', 2, '', '');
INSERT INTO public.requests VALUES (19, 'req-c6aeo5kyqf', 'create', 'merged', 'infra', 'res-76eb0c008f637a2d838ecd83', 'aws-sqs-queue', 'doomed', 'payments', 'payments', 'dev', 'Create SQS queue doomed', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', 'Merged into main as 9af8351d.', '', false, '', 4, NULL, '', '2027-01-02 11:17:12.411719+00', '2027-01-02 11:17:13.178869+00', '2027-01-02 11:17:12.411724+00', '2027-01-02 11:17:12.467877+00', NULL, NULL, 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (10, 'req-jmmkaufnrs', 'create', 'merged', 'infra', 'res-355507d914b2f290dba4bd0c', 'settings', 'patched', 'payments', 'payments', 'dev', 'Create Settings patched', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', 'Merged into main as c9f1e1ac.', '', false, '', 3, NULL, '', '2027-01-02 11:17:05.871686+00', '2027-01-02 11:17:06.398077+00', '2027-01-02 11:17:05.871689+00', '2027-01-02 11:17:05.960914+00', NULL, NULL, 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (14, 'req-xsnutuuy7p', 'create', 'approved', 'infra', 'res-15bf9086d274dc400b2424cb', 'settings', 'queued', 'payments', 'payments', 'dev', 'Create Settings queued', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, 'c2b24a8ee1979bea32bf5e9e4a931410b19c66b2444196072fc23d106a2e87e5', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', '', '', false, '', 2, NULL, '', '2027-01-02 11:17:08.304393+00', '2027-01-02 11:17:15.624689+00', '2027-01-02 11:17:08.304396+00', '2027-01-02 11:17:15.624689+00', NULL, '2027-01-09 11:17:15.624689+00', 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (12, 'req-37eaajys3u', 'create', 'failed', 'infra', 'res-ba8292c39cdc3e1f2001bf5d', 'settings', 'refused', 'payments', 'payments', 'dev', 'Create Settings refused', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '67d1c8db0e083834eb8c7903769da456bde75f81348bee6e7ff497075a8a5b44', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}]', 0, 'null', '', '', 'The repository refused it: not that one (countersign/req-37eaajys3u: pre-receive hook declined).', '', false, '', 2, NULL, '', '2027-01-02 11:17:07.217038+00', '2027-01-02 11:17:07.217042+00', '2027-01-02 11:17:07.217042+00', NULL, NULL, '2027-02-01 11:17:07.217042+00', 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (11, 'req-uiwkiacwo5', 'update', 'outdated', 'infra', 'res-355507d914b2f290dba4bd0c', 'settings', 'patched', 'payments', 'payments', 'dev', 'Update Settings patched', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, 'ebf6e99c87e24cbce7239fb3a717281af4fd491392a7a9a272e242cb7af765fe', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}]', 0, 'null', '', '', 'dev/patched.yaml changed in the repository after this revision was made.', '', false, '', 3, NULL, '', '2027-01-02 11:17:06.544772+00', '2027-01-02 11:17:06.544775+00', '2027-01-02 11:17:06.544775+00', NULL, NULL, '2027-02-01 11:17:06.544775+00', 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (15, 'req-zodcp5tzig', 'update', 'open', 'infra', '', 'settings', '', 'payments', 'payments', 'dev', 'Update 3 resources: one, patched, two', '[{"id":"demo|admin","name":"admin","email":"admin@example.com","teams":["payments"]}]', 1, '2188060c54b6e1071387195f38c508a1776ed09044f1553e87d5f4d8b378ff79', 1, '{"deny":[],"waived":[],"warn":[{"rule":"hand-edit","message":"dev/patched.yaml was edited outside Countersign, and this change discards that edit.","field":"","item":2,"fix":"Read what would be lost.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', '021e9dd9c0fd340d83ec77c7dc03bb7aa43ea98573d49c122badbc6d3461b7b9', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}]', 0, 'null', '', 'cam-fqvja5bd4i', '', '', false, '', 1, NULL, '', '2027-01-02 11:17:08.70347+00', '2027-01-02 11:17:08.703474+00', '2027-01-02 11:17:08.703474+00', NULL, NULL, '2027-02-01 11:17:08.703474+00', 'null', false, '', false, '', 3, '', '');
INSERT INTO public.requests VALUES (16, 'req-42547lv6rc', 'create', 'merged', 'infra', '', '', '', 'payments', 'payments', 'dev', 'Create 3 resources: checkout', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:owner"},{"action":"MEMBER","resource":"role payments_dev_checkout_f37352:read"},{"action":"CONNECT","resource":"database payments_dev_checkout_f37352"},{"action":"LOGIN","resource":"server"},{"action":"sqs:DeleteMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ChangeMessageVisibility","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueAttributes","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:GetQueueUrl","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"action":"sqs:ReceiveMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"}],"removed":[],"added_groups":[{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"admin","resource":"role payments_dev_checkout_f37352:owner","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to do anything with the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:DeleteMessage"],"sentence":"The role payments-dev-checkout would be able to delete messages from the queue payments-dev-checkout (sqs:DeleteMessage)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ChangeMessageVisibility"],"sentence":"The role payments-dev-checkout would be able to delay or release messages in the queue payments-dev-checkout (sqs:ChangeMessageVisibility)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-checkout would be able to send messages to the queue payments-dev-checkout (sqs:SendMessage)."},{"grantee":"the user payments_dev_checkout_f37352:write","service":"PostgreSQL","level":"read","resource":"role payments_dev_checkout_f37352:read","condition":"","actions":["MEMBER"],"sentence":"The user payments_dev_checkout_f37352:write would be able to read the tables of the database payments_dev_checkout_f37352 (MEMBER)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:GetQueueAttributes","sqs:GetQueueUrl"],"sentence":"The role payments-dev-checkout would be able to read the queue payments-dev-checkout (sqs:GetQueueAttributes, sqs:GetQueueUrl)."},{"grantee":"the role payments-dev-checkout","service":"Amazon SQS","level":"read","resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","condition":"","actions":["sqs:ReceiveMessage"],"sentence":"The role payments-dev-checkout would be able to receive messages from the queue payments-dev-checkout (sqs:ReceiveMessage)."},{"grantee":"the user payments_dev_checkout_f37352:read","service":"PostgreSQL","level":"connect","resource":"database payments_dev_checkout_f37352","condition":"","actions":["CONNECT"],"sentence":"The user payments_dev_checkout_f37352:read would be able to reach the database payments_dev_checkout_f37352 (CONNECT)."},{"grantee":"the user payments_dev_checkout_user_f37352","service":"PostgreSQL","level":"connect","resource":"server","condition":"","actions":["LOGIN"],"sentence":"The user payments_dev_checkout_user_f37352 would be able to log in to the server (LOGIN)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-checkout","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/checkout of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-checkout."}],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', 'Merged into main as a25cb18c.', '', false, '', 4, NULL, '', '2027-01-02 11:17:09.164142+00', '2027-01-02 11:17:10.707797+00', '2027-01-02 11:17:09.164145+00', '2027-01-02 11:17:09.515769+00', NULL, NULL, 'null', false, '', false, '', 3, '', '');
INSERT INTO public.requests VALUES (18, 'req-qlxbq47d25', 'create', 'merged', 'infra', 'res-66464ce7ae8217e671744247', 'aws-iam-role', 'rescue', 'payments', 'payments', 'dev', 'Create IAM role rescue', '[{"id":"demo|oncall","name":"oncall","email":"oncall@example.com","teams":["payments"]}]', 1, 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', 1, '{"deny":null,"waived":[],"warn":[],"approvals":[],"automatic":"countersign.emergency","access":{"added":[{"action":"sqs:SendMessage","resource":"arn:aws:sqs:eu-west-1:111122223333:elsewhere"}],"removed":[],"added_groups":[{"grantee":"the role payments-dev-rescue","service":"Amazon SQS","level":"write","resource":"arn:aws:sqs:eu-west-1:111122223333:elsewhere","condition":"","actions":["sqs:SendMessage"],"sentence":"The role payments-dev-rescue would be able to send messages to the queue elsewhere (sqs:SendMessage)."}],"removed_groups":[],"added_trust":[{"role":"payments-dev-rescue","principal":"arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","sentence":"The service account payments/rescue of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333 would be able to assume the role payments-dev-rescue."}],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[]', 3, 'null', '', '', 'Merged into main as a3c6b6ec.', '', false, '', 2, NULL, '', '2027-01-02 11:17:11.713988+00', '2027-01-02 11:17:12.228193+00', '2027-01-02 11:17:11.713991+00', '2027-01-02 11:17:11.713991+00', NULL, NULL, 'null', false, '', false, '', 1, '', '{"at":"2027-01-02T11:17:11.655656Z","on_call":["on-call"]}');
INSERT INTO public.requests VALUES (17, 'req-pqyonylfx7', 'create', 'merged', 'infra', 'res-dc51cb53b7d6a5f5161d1369', 'aws-sqs-queue', 'invoices-us', 'payments', 'payments', 'prod', 'Create SQS queue invoices-us', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', 1, '{"deny":[],"waived":[],"warn":[{"rule":"queue.no_dead_letter","message":"Without a dead-letter queue, a message that keeps failing is retried until it expires, and then lost.","field":"dead_letter","fix":"Turn on the dead-letter queue.","waivable":false}],"approvals":[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":1,"stage":1,"reason":"Every change needs an approval from SecOps.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 0, 'null', '', '', 'Merged into main as 066e6f13.', '', false, '', 3, NULL, '', '2027-01-02 11:17:10.874426+00', '2027-01-02 11:17:11.526669+00', '2027-01-02 11:17:10.874431+00', '2027-01-02 11:17:11.003189+00', NULL, NULL, 'null', false, '', false, 'use1', 1, '', '');
INSERT INTO public.requests VALUES (20, 'req-ubjwmmdxn4', 'delete', 'approved', 'infra', 'res-76eb0c008f637a2d838ecd83', 'aws-sqs-queue', 'doomed', 'payments', 'payments', 'dev', 'Delete SQS queue doomed', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', 1, '{"deny":[],"waived":[],"warn":[{"rule":"data-destroyed","message":"This destroys SQS queue payments-dev-doomed in 111122223333/eu-west-1, with all its data.","field":"","fix":"It cannot be undone.","waivable":false,"destroys_data":true}],"approvals":[{"group":"secops","count":1,"stage":1,"channels":["portal","forge"],"reason":"Every change needs an approval from SecOps. The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1},{"text":"The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","count":1}]}],"access":{"added":[],"removed":[],"added_groups":[],"removed_groups":[],"added_trust":[],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":1,"stage":1,"channels":["portal","forge"],"reason":"Every change needs an approval from SecOps. The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","reasons":[{"text":"Every change needs an approval from SecOps.","count":1},{"text":"The change destroys data in dev: SQS queue payments-dev-doomed in 111122223333/eu-west-1.","count":1}],"filled_by":[{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}]}]', 3, 'null', '', '', '', 'Step 1 of 2 has merged. The next starts once an approver confirms that it has been applied.', false, '', 3, NULL, '', '2027-01-02 11:17:13.32411+00', '2027-01-02 11:17:14.09899+00', '2027-01-02 11:17:13.324115+00', '2027-01-02 11:17:13.724691+00', '2027-01-03 11:17:14.09899+00', '2027-01-03 11:17:14.09899+00', 'null', false, '', false, '', 1, '', '');
INSERT INTO public.requests VALUES (21, 'req-rer7xqr3sh', 'create', 'open', 'infra', 'res-0d5514d8b42054c737f1c6a0', 'aws-iam-role', 'auditor', 'payments', 'payments', 'prod', 'Create IAM role auditor', '[{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"]}]', 1, '54c25044cbcc40af144bdc1fbc029add4e9ac1cbee94101ed772937d00fa7c50', 1, '{"deny":[],"waived":[],"warn":[],"approvals":[{"group":"secops","count":2,"stage":1,"reason":"A change to IAM in prod needs two approvals. Every change needs an approval from SecOps.","reasons":[{"text":"A change to IAM in prod needs two approvals.","count":2},{"text":"Every change needs an approval from SecOps.","count":1}]}],"access":{"added":[{"action":"s3:GetObject","resource":"arn:aws:s3:::reports/*"}],"removed":[],"added_groups":[{"grantee":"the role payments-prod-auditor","service":"Amazon S3","level":"read","resource":"arn:aws:s3:::reports/*","condition":"","actions":["s3:GetObject"],"sentence":"The role payments-prod-auditor would be able to read every object in the bucket reports (s3:GetObject)."}],"removed_groups":[],"added_trust":[{"role":"payments-prod-auditor","principal":"arn:aws:iam::777788889999:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE777788889999","sentence":"The service account payments/auditor of oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE777788889999 would be able to assume the role payments-prod-auditor."}],"removed_trust":[],"risks":[],"truncated":false}}', 'dbb65148a9e219e1cf86119d2bca6c3846dac8ea6c4cd2221171030672a6da30', '[{"group":"secops","count":2,"stage":1,"reason":"A change to IAM in prod needs two approvals. Every change needs an approval from SecOps.","reasons":[{"text":"A change to IAM in prod needs two approvals.","count":2},{"text":"Every change needs an approval from SecOps.","count":1}],"filled_by":[{"id":"demo|secops1","name":"secops1","email":"secops1@example.com","teams":["payments"],"groups":["secops"],"account":{"channel":"chat","service":"T0ACME","id":"U0SECOPS1","name":"one"}}]}]', 0, 'null', '', '', '', '', false, '', 2, NULL, '', '2027-01-02 11:17:14.229436+00', '2027-01-02 11:17:14.605766+00', '2027-01-02 11:17:14.22944+00', NULL, '2027-01-03 11:17:14.22944+00', '2027-01-03 11:17:14.22944+00', 'null', false, '', false, 'use1', 1, 'mcp', '');


INSERT INTO public.resource_names VALUES ('c34050f0e143006a422db084bada910b', 'res-6fe074171605d6c85c469a9f');
INSERT INTO public.resource_names VALUES ('68ca50dd3bc909b8b1029a2891674e39', 'res-6fe074171605d6c85c469a9f');
INSERT INTO public.resource_names VALUES ('b90b4e9bf4225b4f12762341e6189133', 'res-6fe074171605d6c85c469a9f');
INSERT INTO public.resource_names VALUES ('59dbc743b79e9aa860666170f854a7bb', 'res-6fe074171605d6c85c469a9f');
INSERT INTO public.resource_names VALUES ('277485db408ca159cf7f8241350b826e', 'res-6fe074171605d6c85c469a9f');
INSERT INTO public.resource_names VALUES ('b1a38cee7b5d25c9e691bea4e5e51c6b', 'res-6fe074171605d6c85c469a9f');
INSERT INTO public.resource_names VALUES ('e4a4c877773397fe5e00ed3943d6be7e', 'res-19929f48ddf48c8b495e33c8');
INSERT INTO public.resource_names VALUES ('5fbe82b925fe40d23e0e2669fc74cffd', 'res-19929f48ddf48c8b495e33c8');
INSERT INTO public.resource_names VALUES ('9c03fa40fe9b687b021a378ba80a2d8f', 'res-19929f48ddf48c8b495e33c8');
INSERT INTO public.resource_names VALUES ('5da5f00d9c40d281eb2fb69b2f02fccb', 'res-19929f48ddf48c8b495e33c8');
INSERT INTO public.resource_names VALUES ('8a31b3318e75d1da879d14d933d84050', 'res-19929f48ddf48c8b495e33c8');
INSERT INTO public.resource_names VALUES ('40ee8c0f216660354236caeec0f89fa0', 'res-19929f48ddf48c8b495e33c8');
INSERT INTO public.resource_names VALUES ('5db46143fb0f7c73538e5af742dfa00c', 'res-54b6ccd6b00086694cc4b117');
INSERT INTO public.resource_names VALUES ('548aafdfb4f0ff096672efdb7bc4ebc7', 'res-54b6ccd6b00086694cc4b117');
INSERT INTO public.resource_names VALUES ('0e90a361cc688b3dd144af81cd7919e4', 'res-54b6ccd6b00086694cc4b117');
INSERT INTO public.resource_names VALUES ('469d10af80986e91cf2157f8843beead', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.resource_names VALUES ('e10644837cff74006495fe9f1ce7d9dc', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.resource_names VALUES ('3835bed36346c50fe349a6f8f610b327', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.resource_names VALUES ('f7941ad59f387b204bb767db5c353bff', 'res-355507d914b2f290dba4bd0c');
INSERT INTO public.resource_names VALUES ('bce9129bf1a6f1bbd1e8b8d583bf3748', 'res-1af975211d37588c6d061609');
INSERT INTO public.resource_names VALUES ('0782795c0387ad1ab94cacf1cff513ff', 'res-1af975211d37588c6d061609');
INSERT INTO public.resource_names VALUES ('03115dac9aab220d713782d5b3e6ed7c', 'res-1af975211d37588c6d061609');
INSERT INTO public.resource_names VALUES ('d944ef60cd460ef0c97c76053251a7af', 'res-1af975211d37588c6d061609');
INSERT INTO public.resource_names VALUES ('49ac3327ea8ac52ddaabc13b85ce1a89', 'res-8a5e3a56aa3c40aad5651b24');
INSERT INTO public.resource_names VALUES ('804d357bb00446a0c77d40378ad585ba', 'res-8a5e3a56aa3c40aad5651b24');
INSERT INTO public.resource_names VALUES ('27a784c1b7af1becba18e14316b4603d', 'res-8a5e3a56aa3c40aad5651b24');
INSERT INTO public.resource_names VALUES ('b8564efc1690d7d9258ec58c9b221428', 'res-8a5e3a56aa3c40aad5651b24');
INSERT INTO public.resource_names VALUES ('f209723bf7fffcef617e23e030d42039', 'res-bdb0b7b6c4e12805be4f629e');
INSERT INTO public.resource_names VALUES ('5668798a9041a52c8fc0020022d90cce', 'res-bdb0b7b6c4e12805be4f629e');
INSERT INTO public.resource_names VALUES ('3bbef1166a373af0aec79d42462edbf8', 'res-bdb0b7b6c4e12805be4f629e');
INSERT INTO public.resource_names VALUES ('38402f06234981da90303d7bf20412f8', 'res-bdb0b7b6c4e12805be4f629e');
INSERT INTO public.resource_names VALUES ('e056f15fae613a2463b1ce3077c90d46', 'res-bdb0b7b6c4e12805be4f629e');
INSERT INTO public.resource_names VALUES ('2d230cf7a4c35d1234372a2f4f2a7cb6', 'res-bdb0b7b6c4e12805be4f629e');
INSERT INTO public.resource_names VALUES ('f35eee1495e9a82b63f2fa351d41021c', 'res-6cb5b833975f958ff8a5b105');
INSERT INTO public.resource_names VALUES ('cb6e800d6ede1fc9f3aab1acba7abd80', 'res-6cb5b833975f958ff8a5b105');
INSERT INTO public.resource_names VALUES ('65a30b7bfbe5dca870c9e118088ed90f', 'res-6cb5b833975f958ff8a5b105');
INSERT INTO public.resource_names VALUES ('baeccdba760789f2da88e16c4d987245', 'res-6cb5b833975f958ff8a5b105');
INSERT INTO public.resource_names VALUES ('306c456f6cbcebc3895eeb1cfe3596d5', 'res-6cb5b833975f958ff8a5b105');
INSERT INTO public.resource_names VALUES ('9d217a64fe551034e47f5e9255f428a3', 'res-6cb5b833975f958ff8a5b105');
INSERT INTO public.resource_names VALUES ('5c4d53dac6fbd102a6fe8352a3a11d45', 'res-6cb5b833975f958ff8a5b105');
INSERT INTO public.resource_names VALUES ('6c939194e21d09c428c71a4a742db3a2', 'res-6cb5b833975f958ff8a5b105');
INSERT INTO public.resource_names VALUES ('074926558d2ea1fbbad15e56bf13472e', 'res-6cb5b833975f958ff8a5b105');
INSERT INTO public.resource_names VALUES ('fee9fecbc7c06dc935feb2dfa840413b', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('0a2196e2622e82ad8483976006de721d', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('7034a8e5cbf863f5f56c54a2cac50711', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('d7a74183341f963fab5aeaaa04b61b41', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('24758125ffe96112471741dbb9813f3c', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('255f863f1f14ee0a9b6ab6e5a2f7ae77', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('b4c681172ed04a6d747275361f3bd2a5', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('c44a5a10e54dd1eff529734a97cd2da9', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('70ad543e36e244ea7c1cac0d1d76d02a', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('7cd520b106f8e782df725970161044ab', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('1212f46aac3733c51aa032c32d9cf6c7', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('866109e337505a3b123492fd23d2fc40', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('aa64b26be1104d22f3f68d157725f1ba', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('70f7a6f6426a4323c0cd8b49775f13f9', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('0294c77a2e2d1cd1fc201c7d90d1f0d8', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('2f49a5650766d59c428ff491584283e2', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('17014e4097ca9227b6433b777b5ef2b5', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('3d6c5063d90f2171e6e91cf5289b5632', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('0e3bee63b3ab3123e96fc279b19a7510', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('31ae019ab546aea1953f344297e6d9c3', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('8a38b624fbb384df867a472cc520744f', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('d11da863186d09b8a615db646d5f555b', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('3c9fd0e8eac20dd5e5a85d2709dc00b9', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('82cb0fb3857ba4785edb7fe19953cd9c', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('47f3d13d76967db7818fe64b1a1fd78b', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('c89594b0749375b1fc087137d7e08faf', 'res-7099d9594f259b2fd8b22bd4');
INSERT INTO public.resource_names VALUES ('6059f4f350560ca3ed3e382ed904637a', 'res-dc51cb53b7d6a5f5161d1369');
INSERT INTO public.resource_names VALUES ('69dde216e69a88f43c14abd1affcaf63', 'res-dc51cb53b7d6a5f5161d1369');
INSERT INTO public.resource_names VALUES ('98947b25d83846ba7fb1b57b602a534d', 'res-dc51cb53b7d6a5f5161d1369');
INSERT INTO public.resource_names VALUES ('d50b358f5fca20d76c20e5e568daf51b', 'res-dc51cb53b7d6a5f5161d1369');
INSERT INTO public.resource_names VALUES ('cbe214f2ec4f96b70a1061b607a59f86', 'res-dc51cb53b7d6a5f5161d1369');
INSERT INTO public.resource_names VALUES ('630d528ef5fb329939ccf48c0badbf06', 'res-dc51cb53b7d6a5f5161d1369');
INSERT INTO public.resource_names VALUES ('98648eb16355117d4343ad5f42695588', 'res-66464ce7ae8217e671744247');
INSERT INTO public.resource_names VALUES ('db9e0c80274410a5bdbb9fb90af4a3be', 'res-66464ce7ae8217e671744247');
INSERT INTO public.resource_names VALUES ('b9273c2c1816594e271044dbeeabea1c', 'res-66464ce7ae8217e671744247');
INSERT INTO public.resource_names VALUES ('5046abe5a3095106721e39ce4be5f4a9', 'res-66464ce7ae8217e671744247');
INSERT INTO public.resource_names VALUES ('3ba241fe02b67bc12991a3da8f8c430c', 'res-66464ce7ae8217e671744247');
INSERT INTO public.resource_names VALUES ('956ee420e04c694e6c4322f73e0837b6', 'res-66464ce7ae8217e671744247');
INSERT INTO public.resource_names VALUES ('27365a086e47820fcc61a902aa686a26', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.resource_names VALUES ('c7c1a66e5ac4f7315940f17cca231025', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.resource_names VALUES ('67191694acaf561bb12c5282dfd59145', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.resource_names VALUES ('c42e6217eadc7226f09a9f299531ea5a', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.resource_names VALUES ('22708303da84b293a4e31d3ca158eb02', 'res-76eb0c008f637a2d838ecd83');
INSERT INTO public.resource_names VALUES ('84ffbab97eeaf688bdd8f31ea0dbefed', 'res-76eb0c008f637a2d838ecd83');


INSERT INTO public.resources VALUES ('res-6fe074171605d6c85c469a9f', 'infra', '.countersign/dev/aws-sqs-queue/49/invoices.record', 'aws-sqs-queue', 2, 'invoices', 'payments', 'dev', false, 'be1bcb405b4339040d7b834327c884214179c1e1', '2027-01-02 11:16:56+00', true, false, NULL, NULL, NULL, 'unknown', '', false, '[]', '{"commit":"be1bcb405b4339040d7b834327c884214179c1e1","at":"2027-01-02T11:16:56Z","former":["1d1b3e440acacf240b3fe53d9760c4ee9c9001d1"]}', '{}', '{"format":1,"name":"invoices","template":"aws-sqs-queue","version":2,"team":"payments","environment":"dev","inputs":{"dead_letter":false,"fifo":false,"name":"invoices","retention_seconds":345600,"visibility_timeout_seconds":30},"variables":{"account":"111122223333","partition":"aws","region":"eu-west-1"},"files":[{"path":"dev/payments/aws-sqs-queue-invoices.yaml","sha256":"697482468799b07cfb84e0bab48776050b3dade2742626c2576acdf3578ece6d"}],"entries":[{"path":"dev/payments/kustomization.yaml","key":["resources"],"value":"aws-sqs-queue-invoices.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"dev/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-sqs-queue/aws/111122223333/eu-west-1/invoices","label":"SQS queue invoices in 111122223333/eu-west-1","holds_data":true,"address":"arn:aws:sqs:eu-west-1:111122223333:invoices"},{"key":"kubernetes/dev/sqs.services.k8s.aws/Queue/payments/invoices","label":"Kubernetes Queue payments/invoices in dev"},{"key":"name/dev/aws-sqs-queue//invoices","label":"SQS queue invoices"}],"outputs":[{"label":"Queue URL","value":"https://sqs.eu-west-1.amazonaws.com/111122223333/invoices"},{"label":"Queue ARN","value":"arn:aws:sqs:eu-west-1:111122223333:invoices"}],"exports":{"arn":"arn:aws:sqs:eu-west-1:111122223333:invoices","url":"https://sqs.eu-west-1.amazonaws.com/111122223333/invoices"},"objects":[{"apiVersion":"sqs.services.k8s.aws/v1alpha1","kind":"Queue","namespace":"payments","name":"invoices"}],"variants":[{"stages":["unprotect","retire_and_destroy"],"files":[{"path":"dev/payments/aws-sqs-queue-invoices.yaml","edits":"@@ 15\n-    services.k8s.aws/deletion-policy: retain\n+    services.k8s.aws/deletion-policy: delete\n"}]}]}', '', '', '', 'aws-sqs-queue/invoices', 'invoices', '', '');
INSERT INTO public.resources VALUES ('res-19929f48ddf48c8b495e33c8', 'infra', '.countersign/dev/aws-iam-role/3d/reader.record', 'aws-iam-role', 2, 'reader', 'payments', 'dev', false, '7eafee015bbf6a31312234981bd840451596158a', '2027-01-02 11:16:57+00', true, false, '2027-01-02 11:16:57+00', '2027-02-01 11:16:57+00', NULL, 'unknown', '', false, '[]', '{"commit":"7eafee015bbf6a31312234981bd840451596158a","at":"2027-01-02T11:16:57Z","former":["be1bcb405b4339040d7b834327c884214179c1e1"]}', '{}', '{"format":1,"name":"reader","template":"aws-iam-role","version":2,"team":"payments","environment":"dev","lifetime":{"ttl":"30d","term":1,"on_expiry":"retain"},"inputs":{"max_session_seconds":3600,"name":"reader","service_account":"reader","statements":[{"actions":["sqs:ReceiveMessage"],"effect":"Allow","resources":["arn:aws:sqs:eu-west-1:111122223333:invoices"]}]},"variables":{"account":"111122223333","oidc_provider":"oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","partition":"aws","permissions_boundary":"arn:aws:iam::111122223333:policy/workload-boundary"},"files":[{"path":"dev/payments/aws-iam-role-reader.yaml","sha256":"d483f0202b43bf28ee51236b97cf52e305453d4b12a0385a17701f83b15ee537"}],"entries":[{"path":"dev/payments/kustomization.yaml","key":["resources"],"value":"aws-iam-role-reader.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"dev/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-iam-role/aws/111122223333/reader","label":"IAM role reader in 111122223333","address":"arn:aws:iam::111122223333:role/reader"},{"key":"kubernetes/dev/iam.services.k8s.aws/Role/payments/reader","label":"Kubernetes Role payments/reader in dev"},{"key":"name/dev/aws-iam-role//reader","label":"IAM role reader"}],"reaches":[{"resource":"arn:aws:sqs:eu-west-1:111122223333:invoices","actions":["sqs:ReceiveMessage"]}],"grantees":["role/reader"],"outputs":[{"label":"Role ARN","value":"arn:aws:iam::111122223333:role/reader"},{"label":"Annotation for the service account","value":"eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/reader"}],"exports":{"arn":"arn:aws:iam::111122223333:role/reader"},"objects":[{"apiVersion":"iam.services.k8s.aws/v1alpha1","kind":"Role","namespace":"payments","name":"reader"}]}', '', '', '', 'aws-iam-role/reader', 'reader', '', '');
INSERT INTO public.resources VALUES ('res-54b6ccd6b00086694cc4b117', 'infra', '.countersign/dev/aws-sqs-queue/5b/retired.record', 'aws-sqs-queue', 2, 'retired', 'payments', 'dev', true, '8082a5aea25c73fec2c13787ba8be7d2e229b4d5', '2027-01-02 11:17:00+00', true, false, NULL, NULL, NULL, 'deleting', '', false, '[{"apiVersion":"sqs.services.k8s.aws/v1alpha1","kind":"Queue","namespace":"payments","name":"retired"}]', '{"commit":"8082a5aea25c73fec2c13787ba8be7d2e229b4d5","at":"2027-01-02T11:17:00Z","former":["7eafee015bbf6a31312234981bd840451596158a","28d4f5fcadd3f4cb077d8942a5cdd7bf608cfb20"],"earlier":["28d4f5fcadd3f4cb077d8942a5cdd7bf608cfb20"]}', '{}', '{"format":1,"name":"retired","template":"aws-sqs-queue","version":2,"team":"payments","environment":"dev","inputs":{"dead_letter":false,"fifo":false,"name":"retired","retention_seconds":345600,"visibility_timeout_seconds":30},"variables":{"account":"111122223333","partition":"aws","region":"eu-west-1"},"files":[{"path":"dev/payments/aws-sqs-queue-retired.yaml","sha256":"a371b64d0823d8acde404506a7f53fd4b9682930df546c4c7eedf9203f8237a0"}],"entries":[{"path":"dev/payments/kustomization.yaml","key":["resources"],"value":"aws-sqs-queue-retired.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"dev/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-sqs-queue/aws/111122223333/eu-west-1/retired","label":"SQS queue retired in 111122223333/eu-west-1","holds_data":true,"address":"arn:aws:sqs:eu-west-1:111122223333:retired"},{"key":"kubernetes/dev/sqs.services.k8s.aws/Queue/payments/retired","label":"Kubernetes Queue payments/retired in dev"},{"key":"name/dev/aws-sqs-queue//retired","label":"SQS queue retired"}],"outputs":[{"label":"Queue URL","value":"https://sqs.eu-west-1.amazonaws.com/111122223333/retired"},{"label":"Queue ARN","value":"arn:aws:sqs:eu-west-1:111122223333:retired"}],"exports":{"arn":"arn:aws:sqs:eu-west-1:111122223333:retired","url":"https://sqs.eu-west-1.amazonaws.com/111122223333/retired"},"objects":[{"apiVersion":"sqs.services.k8s.aws/v1alpha1","kind":"Queue","namespace":"payments","name":"retired"}],"variants":[{"stages":["unprotect","retire_and_destroy"],"files":[{"path":"dev/payments/aws-sqs-queue-retired.yaml","edits":"@@ 15\n-    services.k8s.aws/deletion-policy: retain\n+    services.k8s.aws/deletion-policy: delete\n"}]}]}', '', '', '', 'aws-sqs-queue/retired', 'retired', '', '');
INSERT INTO public.resources VALUES ('res-355507d914b2f290dba4bd0c', 'infra', '.countersign/dev/settings/d7/patched.record', 'settings', 1, 'patched', 'payments', 'dev', false, 'c9f1e1acec5c55d753ef76a9f60bbf7029949dfc', '2027-01-02 11:17:06+00', true, true, NULL, NULL, NULL, 'unknown', '', false, '[]', '{"commit":"9df71a90d856f95deac632c38f288638f8436b40","at":"2027-01-02T11:17:06Z","former":["8082a5aea25c73fec2c13787ba8be7d2e229b4d5","c9f1e1acec5c55d753ef76a9f60bbf7029949dfc"],"earlier":["c9f1e1acec5c55d753ef76a9f60bbf7029949dfc"]}', '{}', '{"format":1,"name":"patched","template":"settings","version":1,"team":"payments","environment":"dev","inputs":{"name":"patched","size":1},"files":[{"path":"dev/patched.yaml","sha256":"3326e594fefb06735255d72e066febb61e045186585ccba603392dba8db032eb"}],"identities":[{"key":"kubernetes/dev//ConfigMap//patched","label":"Kubernetes ConfigMap patched in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"patched"}]}', '', '', '', '', 'patched', '', '');
INSERT INTO public.resources VALUES ('res-1af975211d37588c6d061609', 'infra', '.countersign/dev/settings/3f/two.record', 'settings', 1, 'two', 'payments', 'dev', false, 'c60bc380756015e5c3d7d67ee6259e8916236272', '2027-01-02 11:17:08+00', true, false, NULL, NULL, NULL, 'unknown', '', false, '[]', '{"commit":"c60bc380756015e5c3d7d67ee6259e8916236272","at":"2027-01-02T11:17:08Z","former":["9df71a90d856f95deac632c38f288638f8436b40"]}', '{}', '{"format":1,"name":"two","template":"settings","version":1,"team":"payments","environment":"dev","inputs":{"name":"two","size":1},"files":[{"path":"dev/two.yaml","sha256":"74be888646279a85fe4042d62d95cee7047a659e450caa9cb7b5440a6c23c44d"}],"identities":[{"key":"kubernetes/dev//ConfigMap//two","label":"Kubernetes ConfigMap two in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"two"}]}', '', '', '', '', 'two', '', '');
INSERT INTO public.resources VALUES ('res-8a5e3a56aa3c40aad5651b24', 'infra', '.countersign/dev/settings/76/one.record', 'settings', 1, 'one', 'payments', 'dev', false, 'c60bc380756015e5c3d7d67ee6259e8916236272', '2027-01-02 11:17:08+00', true, false, NULL, NULL, NULL, 'unknown', '', false, '[]', '{"commit":"c60bc380756015e5c3d7d67ee6259e8916236272","at":"2027-01-02T11:17:08Z","former":["9df71a90d856f95deac632c38f288638f8436b40"]}', '{}', '{"format":1,"name":"one","template":"settings","version":1,"team":"payments","environment":"dev","inputs":{"name":"one","size":1},"files":[{"path":"dev/one.yaml","sha256":"46887a179dc77360590353cee418f358d636fe4f39f36b8421f48c5472d9ef8c"}],"identities":[{"key":"kubernetes/dev//ConfigMap//one","label":"Kubernetes ConfigMap one in dev"}],"objects":[{"apiVersion":"v1","kind":"ConfigMap","name":"one"}]}', '', '', '', '', 'one', '', '');
INSERT INTO public.resources VALUES ('res-bdb0b7b6c4e12805be4f629e', 'infra', '.countersign/dev/aws-iam-role/c7/checkout.record', 'aws-iam-role', 2, 'checkout', 'payments', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', '2027-01-02 11:17:10+00', true, false, NULL, NULL, NULL, 'unknown', '', false, '[]', '{"commit":"a25cb18c973901a5ef73d666c71f3a5890af366e","at":"2027-01-02T11:17:10Z","former":["c60bc380756015e5c3d7d67ee6259e8916236272"]}', '{}', '{"format":1,"name":"checkout","template":"aws-iam-role","version":2,"team":"payments","environment":"dev","service":"checkout","overrides":{"cloud_name":"payments-dev-checkout","folders":{"kubernetes":"clusters/dev/teams/payments","kubernetes_root":"clusters/dev"}},"inputs":{"access":[{"level":"write","resource":"checkout"},{"level":"consume","resource":"checkout"}],"max_session_seconds":3600,"name":"checkout","service_account":"checkout"},"variables":{"account":"111122223333","oidc_provider":"oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","partition":"aws","permissions_boundary":"arn:aws:iam::111122223333:policy/workload-boundary"},"tags":{"cost-centre":"4711"},"files":[{"path":"clusters/dev/teams/payments/aws-iam-role-checkout.yaml","sha256":"9b0dee4fcc095a9a6361ce97e50bd1909e9b3c448a6ef4afea2f930834c91632"}],"entries":[{"path":"clusters/dev/teams/payments/kustomization.yaml","key":["resources"],"value":"aws-iam-role-checkout.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"clusters/dev/teams/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true},{"path":"clusters/dev/kustomization.yaml","key":["resources"],"value":"teams","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-iam-role/aws/111122223333/payments-dev-checkout","label":"IAM role payments-dev-checkout in 111122223333","address":"arn:aws:iam::111122223333:role/payments-dev-checkout"},{"key":"kubernetes/dev/iam.services.k8s.aws/Role/payments/checkout","label":"Kubernetes Role payments/checkout in dev"},{"key":"name/dev/aws-iam-role//payments-dev-checkout","label":"IAM role payments-dev-checkout"}],"references":[{"template":"aws-sqs-queue","name":"checkout"}],"reaches":[{"resource":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","actions":["sqs:ChangeMessageVisibility","sqs:DeleteMessage","sqs:GetQueueAttributes","sqs:GetQueueUrl","sqs:ReceiveMessage","sqs:SendMessage"]}],"grantees":["role/checkout","role/payments-dev-checkout"],"outputs":[{"label":"Name in the cloud","value":"payments-dev-checkout"},{"label":"Role ARN","value":"arn:aws:iam::111122223333:role/payments-dev-checkout"},{"label":"Annotation for the service account","value":"eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/payments-dev-checkout"}],"exports":{"arn":"arn:aws:iam::111122223333:role/payments-dev-checkout"},"objects":[{"apiVersion":"iam.services.k8s.aws/v1alpha1","kind":"Role","namespace":"payments","name":"checkout"}]}', '', '', '', 'aws-iam-role/payments-dev-checkout', 'checkout payments-dev-checkout', '', 'checkout');
INSERT INTO public.resources VALUES ('res-6cb5b833975f958ff8a5b105', 'infra', '.countersign/dev/aws-sqs-queue/c7/checkout.record', 'aws-sqs-queue', 2, 'checkout', 'payments', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', '2027-01-02 11:17:10+00', true, false, NULL, NULL, NULL, 'unknown', '', false, '[]', '{"commit":"a25cb18c973901a5ef73d666c71f3a5890af366e","at":"2027-01-02T11:17:10Z","former":["c60bc380756015e5c3d7d67ee6259e8916236272"]}', '{}', '{"format":1,"name":"checkout","template":"aws-sqs-queue","version":2,"team":"payments","environment":"dev","service":"checkout","overrides":{"cloud_name":"payments-dev-checkout","folders":{"kubernetes":"clusters/dev/teams/payments","kubernetes_root":"clusters/dev"}},"inputs":{"dead_letter":true,"fifo":false,"max_receives":5,"name":"checkout","retention_seconds":345600,"visibility_timeout_seconds":30},"variables":{"account":"111122223333","partition":"aws","region":"eu-west-1"},"tags":{"cost-centre":"4711"},"files":[{"path":"clusters/dev/teams/payments/aws-sqs-queue-checkout.yaml","sha256":"43c3d66dd32e116199fb35c83190ebaeff5948c313ba577f4548b440813b8f94"}],"entries":[{"path":"clusters/dev/teams/payments/kustomization.yaml","key":["resources"],"value":"aws-sqs-queue-checkout.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"clusters/dev/teams/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true},{"path":"clusters/dev/kustomization.yaml","key":["resources"],"value":"teams","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-sqs-queue/aws/111122223333/eu-west-1/payments-dev-checkout","label":"SQS queue payments-dev-checkout in 111122223333/eu-west-1","holds_data":true,"address":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"key":"aws-sqs-queue/aws/111122223333/eu-west-1/payments-dev-checkout-dlq","label":"SQS queue payments-dev-checkout-dlq in 111122223333/eu-west-1","holds_data":true,"address":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout-dlq"},{"key":"kubernetes/dev/sqs.services.k8s.aws/Queue/payments/checkout","label":"Kubernetes Queue payments/checkout in dev"},{"key":"kubernetes/dev/sqs.services.k8s.aws/Queue/payments/checkout-dlq","label":"Kubernetes Queue payments/checkout-dlq in dev"},{"key":"name/dev/aws-sqs-queue//payments-dev-checkout","label":"SQS queue payments-dev-checkout"},{"key":"name/dev/aws-sqs-queue//payments-dev-checkout-dlq","label":"SQS queue payments-dev-checkout-dlq"}],"outputs":[{"label":"Name in the cloud","value":"payments-dev-checkout"},{"label":"Queue URL","value":"https://sqs.eu-west-1.amazonaws.com/111122223333/payments-dev-checkout"},{"label":"Queue ARN","value":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout"},{"label":"Dead-letter queue URL","value":"https://sqs.eu-west-1.amazonaws.com/111122223333/payments-dev-checkout-dlq"},{"label":"Dead-letter queue ARN","value":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout-dlq"}],"exports":{"arn":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout","dead_letter_arn":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-checkout-dlq","url":"https://sqs.eu-west-1.amazonaws.com/111122223333/payments-dev-checkout"},"objects":[{"apiVersion":"sqs.services.k8s.aws/v1alpha1","kind":"Queue","namespace":"payments","name":"checkout"},{"apiVersion":"sqs.services.k8s.aws/v1alpha1","kind":"Queue","namespace":"payments","name":"checkout-dlq"}],"variants":[{"stages":["unprotect","retire_and_destroy"],"files":[{"path":"clusters/dev/teams/payments/aws-sqs-queue-checkout.yaml","edits":"@@ 15\n-    services.k8s.aws/deletion-policy: retain\n+    services.k8s.aws/deletion-policy: delete\n@@ 64\n-    services.k8s.aws/deletion-policy: retain\n+    services.k8s.aws/deletion-policy: delete\n"}]}]}', '', '', '', 'aws-sqs-queue/payments-dev-checkout aws-sqs-queue/payments-dev-checkout-dlq', 'checkout payments-dev-checkout payments-dev-checkout-dlq', '', 'checkout');
INSERT INTO public.resources VALUES ('res-7099d9594f259b2fd8b22bd4', 'infra', '.countersign/dev/postgres-database/c7/checkout.record', 'postgres-database', 2, 'checkout', 'payments', 'dev', false, 'a25cb18c973901a5ef73d666c71f3a5890af366e', '2027-01-02 11:17:10+00', true, false, NULL, NULL, NULL, 'unknown', '', false, '[]', '{"commit":"a25cb18c973901a5ef73d666c71f3a5890af366e","at":"2027-01-02T11:17:10Z","former":["c60bc380756015e5c3d7d67ee6259e8916236272"]}', '{}', '{"format":1,"name":"checkout","template":"postgres-database","version":2,"team":"payments","environment":"dev","service":"checkout","overrides":{"unique_names":{"database":"payments_dev_checkout_f37352","user":"payments_dev_checkout_user_f37352"},"cloud_name":"payments_dev_checkout","folders":{"kubernetes":"clusters/dev/teams/payments","kubernetes_root":"clusters/dev"}},"inputs":{"connection_limit":20,"name":"checkout"},"variables":{"postgres_provider":"shared-postgres","postgres_server":""},"files":[{"path":"clusters/dev/teams/payments/postgres-database-checkout.yaml","sha256":"fb6ae0a8c1185f46174e365a977e4d234b24145e2b71b2323806019f40dff233"}],"entries":[{"path":"clusters/dev/teams/payments/kustomization.yaml","key":["resources"],"value":"postgres-database-checkout.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"clusters/dev/teams/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true},{"path":"clusters/dev/kustomization.yaml","key":["resources"],"value":"teams","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"postgres-database/dev%2Fshared-postgres/payments_dev_checkout_f37352","label":"PostgreSQL database payments_dev_checkout_f37352 on dev/shared-postgres","holds_data":true},{"key":"postgres-role/dev%2Fshared-postgres/payments_dev_checkout_user_f37352","label":"PostgreSQL user payments_dev_checkout_user_f37352 on dev/shared-postgres"},{"key":"kubernetes/dev//Secret/payments/checkout-user-postgres","label":"Kubernetes Secret payments/checkout-user-postgres in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/Database/payments/checkout","label":"Kubernetes Database payments/checkout in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/Role/payments/checkout.owner","label":"Kubernetes Role payments/checkout.owner in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/Role/payments/checkout.read","label":"Kubernetes Role payments/checkout.read in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/Role/payments/checkout.write","label":"Kubernetes Role payments/checkout.write in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/Role/payments/checkout-user","label":"Kubernetes Role payments/checkout-user in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/Grant/payments/checkout.owner","label":"Kubernetes Grant payments/checkout.owner in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/Grant/payments/checkout.write","label":"Kubernetes Grant payments/checkout.write in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/Grant/payments/checkout.connect","label":"Kubernetes Grant payments/checkout.connect in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/DefaultPrivileges/payments/checkout.read-schemas","label":"Kubernetes DefaultPrivileges payments/checkout.read-schemas in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/DefaultPrivileges/payments/checkout.read-tables","label":"Kubernetes DefaultPrivileges payments/checkout.read-tables in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/DefaultPrivileges/payments/checkout.write-tables","label":"Kubernetes DefaultPrivileges payments/checkout.write-tables in dev"},{"key":"kubernetes/dev/postgresql.sql.m.crossplane.io/DefaultPrivileges/payments/checkout.write-sequences","label":"Kubernetes DefaultPrivileges payments/checkout.write-sequences in dev"},{"key":"name/dev/postgres-database//payments_dev_checkout_f37352","label":"PostgreSQL database payments_dev_checkout_f37352"},{"key":"name/dev/postgres-role//payments_dev_checkout_f37352:owner","label":"PostgreSQL role payments_dev_checkout_f37352:owner"},{"key":"name/dev/postgres-role//payments_dev_checkout_f37352:read","label":"PostgreSQL role payments_dev_checkout_f37352:read"},{"key":"name/dev/postgres-role//payments_dev_checkout_f37352:write","label":"PostgreSQL role payments_dev_checkout_f37352:write"},{"key":"name/dev/postgres-role//payments_dev_checkout_user_f37352","label":"PostgreSQL role payments_dev_checkout_user_f37352"},{"key":"name/dev/postgres-grant//payments_dev_checkout_f37352:owner%20to%20payments_dev_checkout_user_f37352","label":"The PostgreSQL grant of payments_dev_checkout_f37352:owner to payments_dev_checkout_user_f37352"},{"key":"name/dev/postgres-grant//payments_dev_checkout_f37352:read%20to%20payments_dev_checkout_f37352:write","label":"The PostgreSQL grant of payments_dev_checkout_f37352:read to payments_dev_checkout_f37352:write"},{"key":"name/dev/postgres-grant//CONNECT%20on%20payments_dev_checkout_f37352%20to%20payments_dev_checkout_f37352:read","label":"The PostgreSQL grant of CONNECT on payments_dev_checkout_f37352 to payments_dev_checkout_f37352:read"}],"outputs":[{"label":"Database","value":"payments_dev_checkout_f37352"},{"label":"User name","value":"payments_dev_checkout_user_f37352"},{"label":"Connection Secret","value":"checkout-user-postgres"},{"label":"Secret''s namespace","value":"payments"}],"exports":{"database":"payments_dev_checkout_f37352","secret":"checkout-user-postgres","user":"payments_dev_checkout_user_f37352"},"objects":[{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"Database","namespace":"payments","name":"checkout"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"Role","namespace":"payments","name":"checkout.owner"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"Role","namespace":"payments","name":"checkout.read"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"Role","namespace":"payments","name":"checkout.write"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"Role","namespace":"payments","name":"checkout-user"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"Grant","namespace":"payments","name":"checkout.owner"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"Grant","namespace":"payments","name":"checkout.write"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"Grant","namespace":"payments","name":"checkout.connect"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"DefaultPrivileges","namespace":"payments","name":"checkout.read-schemas"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"DefaultPrivileges","namespace":"payments","name":"checkout.read-tables"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"DefaultPrivileges","namespace":"payments","name":"checkout.write-tables"},{"apiVersion":"postgresql.sql.m.crossplane.io/v1alpha1","kind":"DefaultPrivileges","namespace":"payments","name":"checkout.write-sequences"}],"variants":[{"stages":["unprotect"],"files":[{"path":"clusters/dev/teams/payments/postgres-database-checkout.yaml","edits":"@@ 17\n-    - Observe\n-    - Create\n-    - Update\n-    - LateInitialize\n+    - \"*\"\n@@ 41\n-    - Observe\n-    - Create\n-    - Update\n-    - LateInitialize\n+    - \"*\"\n@@ 66\n-    - Observe\n-    - Create\n-    - Update\n-    - LateInitialize\n+    - \"*\"\n@@ 91\n-    - Observe\n-    - Create\n-    - Update\n-    - LateInitialize\n+    - \"*\"\n"}]},{"stages":["retire"],"files":[{"path":"clusters/dev/teams/payments/postgres-database-checkout.yaml","edits":"@@ 121\n-      login: true\n+      login: false\n"}]},{"stages":["retire_and_destroy"],"files":[{"path":"clusters/dev/teams/payments/postgres-database-checkout.yaml","edits":"@@ 17\n-    - Observe\n-    - Create\n-    - Update\n-    - LateInitialize\n+    - \"*\"\n@@ 41\n-    - Observe\n-    - Create\n-    - Update\n-    - LateInitialize\n+    - \"*\"\n@@ 66\n-    - Observe\n-    - Create\n-    - Update\n-    - LateInitialize\n+    - \"*\"\n@@ 91\n-    - Observe\n-    - Create\n-    - Update\n-    - LateInitialize\n+    - \"*\"\n@@ 121\n-      login: true\n+      login: false\n"}]}]}', '', '', '', 'postgres-database/payments_dev_checkout_f37352 postgres-role/payments_dev_checkout_user_f37352', 'checkout payments_dev_checkout_f37352 payments_dev_checkout_user_f37352', '', 'checkout');
INSERT INTO public.resources VALUES ('res-dc51cb53b7d6a5f5161d1369', 'infra', '.countersign/prod/aws-sqs-queue/91/invoices-us.record', 'aws-sqs-queue', 2, 'invoices-us', 'payments', 'prod', false, '066e6f133f605ff897bc736270daa1666222cdbd', '2027-01-02 11:17:11+00', true, false, NULL, NULL, NULL, 'unknown', '', false, '[]', '{"commit":"066e6f133f605ff897bc736270daa1666222cdbd","at":"2027-01-02T11:17:11Z","former":["a25cb18c973901a5ef73d666c71f3a5890af366e"]}', '{}', '{"format":1,"name":"invoices-us","template":"aws-sqs-queue","version":2,"team":"payments","environment":"prod","location":"use1","overrides":{"cloud_name":"payments-prod-invoices-us","folders":{"kubernetes":"clusters/prod-use1/teams/payments","kubernetes_root":"clusters/prod-use1"}},"inputs":{"dead_letter":false,"fifo":false,"name":"invoices-us","retention_seconds":345600,"visibility_timeout_seconds":30},"variables":{"account":"777788889999","partition":"aws","region":"us-east-1"},"tags":{"cost-centre":"4711"},"files":[{"path":"clusters/prod-use1/teams/payments/aws-sqs-queue-invoices-us.yaml","sha256":"2cf26087538febff40f800588d7465f40a431cf89fae02a96d0cae0fca48b949"}],"entries":[{"path":"clusters/prod-use1/teams/payments/kustomization.yaml","key":["resources"],"value":"aws-sqs-queue-invoices-us.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"clusters/prod-use1/teams/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true},{"path":"clusters/prod-use1/kustomization.yaml","key":["resources"],"value":"teams","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-sqs-queue/aws/777788889999/us-east-1/payments-prod-invoices-us","label":"SQS queue payments-prod-invoices-us in 777788889999/us-east-1","holds_data":true,"address":"arn:aws:sqs:us-east-1:777788889999:payments-prod-invoices-us"},{"key":"kubernetes/prod/sqs.services.k8s.aws/Queue/payments/invoices-us","label":"Kubernetes Queue payments/invoices-us in prod"},{"key":"name/prod/aws-sqs-queue//payments-prod-invoices-us","label":"SQS queue payments-prod-invoices-us"}],"outputs":[{"label":"Name in the cloud","value":"payments-prod-invoices-us"},{"label":"Queue URL","value":"https://sqs.us-east-1.amazonaws.com/777788889999/payments-prod-invoices-us"},{"label":"Queue ARN","value":"arn:aws:sqs:us-east-1:777788889999:payments-prod-invoices-us"}],"exports":{"arn":"arn:aws:sqs:us-east-1:777788889999:payments-prod-invoices-us","url":"https://sqs.us-east-1.amazonaws.com/777788889999/payments-prod-invoices-us"},"objects":[{"apiVersion":"sqs.services.k8s.aws/v1alpha1","kind":"Queue","namespace":"payments","name":"invoices-us"}],"variants":[{"stages":["unprotect","retire_and_destroy"],"files":[{"path":"clusters/prod-use1/teams/payments/aws-sqs-queue-invoices-us.yaml","edits":"@@ 15\n-    services.k8s.aws/deletion-policy: retain\n+    services.k8s.aws/deletion-policy: delete\n"}]}]}', '', '', '', 'aws-sqs-queue/payments-prod-invoices-us', 'invoices-us payments-prod-invoices-us', 'use1', '');
INSERT INTO public.resources VALUES ('res-66464ce7ae8217e671744247', 'infra', '.countersign/dev/aws-iam-role/82/rescue.record', 'aws-iam-role', 2, 'rescue', 'payments', 'dev', false, 'a3c6b6ec139f81c463a1090b0973cb59c09f760d', '2027-01-02 11:17:12+00', true, false, '2027-01-02 11:17:12+00', '2027-01-02 12:17:12+00', NULL, 'unknown', '', false, '[]', '{"commit":"a3c6b6ec139f81c463a1090b0973cb59c09f760d","at":"2027-01-02T11:17:12Z","former":["066e6f133f605ff897bc736270daa1666222cdbd"]}', '{}', '{"format":1,"name":"rescue","template":"aws-iam-role","version":2,"team":"payments","environment":"dev","overrides":{"cloud_name":"payments-dev-rescue","folders":{"kubernetes":"clusters/dev/teams/payments","kubernetes_root":"clusters/dev"}},"lifetime":{"ttl":"1h","term":1,"on_expiry":"retain"},"inputs":{"max_session_seconds":3600,"name":"rescue","service_account":"rescue","statements":[{"actions":["sqs:SendMessage"],"effect":"Allow","resources":["arn:aws:sqs:eu-west-1:111122223333:elsewhere"]}]},"variables":{"account":"111122223333","oidc_provider":"oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE111122223333","partition":"aws","permissions_boundary":"arn:aws:iam::111122223333:policy/workload-boundary"},"tags":{"cost-centre":"4711"},"files":[{"path":"clusters/dev/teams/payments/aws-iam-role-rescue.yaml","sha256":"d22627872031b5d906b2ee640720dc773b85a9dc614b45a7149fa96151f0a3ee"}],"entries":[{"path":"clusters/dev/teams/payments/kustomization.yaml","key":["resources"],"value":"aws-iam-role-rescue.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"clusters/dev/teams/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true},{"path":"clusters/dev/kustomization.yaml","key":["resources"],"value":"teams","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-iam-role/aws/111122223333/payments-dev-rescue","label":"IAM role payments-dev-rescue in 111122223333","address":"arn:aws:iam::111122223333:role/payments-dev-rescue"},{"key":"kubernetes/dev/iam.services.k8s.aws/Role/payments/rescue","label":"Kubernetes Role payments/rescue in dev"},{"key":"name/dev/aws-iam-role//payments-dev-rescue","label":"IAM role payments-dev-rescue"}],"reaches":[{"resource":"arn:aws:sqs:eu-west-1:111122223333:elsewhere","actions":["sqs:SendMessage"]}],"grantees":["role/payments-dev-rescue","role/rescue"],"outputs":[{"label":"Name in the cloud","value":"payments-dev-rescue"},{"label":"Role ARN","value":"arn:aws:iam::111122223333:role/payments-dev-rescue"},{"label":"Annotation for the service account","value":"eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/payments-dev-rescue"}],"exports":{"arn":"arn:aws:iam::111122223333:role/payments-dev-rescue"},"objects":[{"apiVersion":"iam.services.k8s.aws/v1alpha1","kind":"Role","namespace":"payments","name":"rescue"}]}', '', '', '', 'aws-iam-role/payments-dev-rescue', 'rescue payments-dev-rescue', '', '');
INSERT INTO public.resources VALUES ('res-76eb0c008f637a2d838ecd83', 'infra', '.countersign/dev/aws-sqs-queue/75/doomed.record', 'aws-sqs-queue', 2, 'doomed', 'payments', 'dev', false, 'ce3e2f62d45ec55271aa568c6be6e7727332aa1d', '2027-01-02 11:17:13+00', true, false, NULL, NULL, NULL, 'deleting', '', false, '[]', '{"commit":"ce3e2f62d45ec55271aa568c6be6e7727332aa1d","at":"2027-01-02T11:17:13Z","former":["a3c6b6ec139f81c463a1090b0973cb59c09f760d","9af8351d2a8a62de84936b271cb7600d0e4d4feb"],"earlier":["9af8351d2a8a62de84936b271cb7600d0e4d4feb"]}', '{}', '{"format":1,"name":"doomed","template":"aws-sqs-queue","version":2,"team":"payments","environment":"dev","overrides":{"cloud_name":"payments-dev-doomed","folders":{"kubernetes":"clusters/dev/teams/payments","kubernetes_root":"clusters/dev"}},"stage":"retire_and_destroy","inputs":{"dead_letter":false,"fifo":false,"name":"doomed","retention_seconds":345600,"visibility_timeout_seconds":30},"variables":{"account":"111122223333","partition":"aws","region":"eu-west-1"},"tags":{"cost-centre":"4711"},"files":[{"path":"clusters/dev/teams/payments/aws-sqs-queue-doomed.yaml","sha256":"9990d99cc7defff88d971914053c06b4ca2b7ab83cb7f6fccf099367c6f21195"}],"entries":[{"path":"clusters/dev/teams/payments/kustomization.yaml","key":["resources"],"value":"aws-sqs-queue-doomed.yaml","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n"},{"path":"clusters/dev/teams/kustomization.yaml","key":["resources"],"value":"payments","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true},{"path":"clusters/dev/kustomization.yaml","key":["resources"],"value":"teams","op":"add","seed":"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n","keep":true}],"identities":[{"key":"aws-sqs-queue/aws/111122223333/eu-west-1/payments-dev-doomed","label":"SQS queue payments-dev-doomed in 111122223333/eu-west-1","holds_data":true,"address":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-doomed"},{"key":"kubernetes/dev/sqs.services.k8s.aws/Queue/payments/doomed","label":"Kubernetes Queue payments/doomed in dev"},{"key":"name/dev/aws-sqs-queue//payments-dev-doomed","label":"SQS queue payments-dev-doomed"}],"outputs":[{"label":"Name in the cloud","value":"payments-dev-doomed"},{"label":"Queue URL","value":"https://sqs.eu-west-1.amazonaws.com/111122223333/payments-dev-doomed"},{"label":"Queue ARN","value":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-doomed"}],"exports":{"arn":"arn:aws:sqs:eu-west-1:111122223333:payments-dev-doomed","url":"https://sqs.eu-west-1.amazonaws.com/111122223333/payments-dev-doomed"},"objects":[{"apiVersion":"sqs.services.k8s.aws/v1alpha1","kind":"Queue","namespace":"payments","name":"doomed"}],"variants":[{"stages":["unprotect","retire_and_destroy"],"files":[{"path":"clusters/dev/teams/payments/aws-sqs-queue-doomed.yaml","edits":"@@ 15\n-    services.k8s.aws/deletion-policy: retain\n+    services.k8s.aws/deletion-policy: delete\n"}]}]}', '', '', '', 'aws-sqs-queue/payments-dev-doomed', 'doomed payments-dev-doomed', '', '');


INSERT INTO public.reviews VALUES (1, 'req-ejxpp4rhhn', 1, 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:16:56.188663+00');
INSERT INTO public.reviews VALUES (2, 'req-kcrrmm2l4w', 1, '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:16:57.185226+00');
INSERT INTO public.reviews VALUES (3, 'req-vcsiiducpl', 1, '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:16:58.697231+00');
INSERT INTO public.reviews VALUES (4, 'req-auzxaspgxj', 1, '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:16:59.835662+00');
INSERT INTO public.reviews VALUES (5, 'req-hrlupkoaul', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"],"account":{"channel":"forge","service":"https://127.0.0.1:38955","id":"3","name":"two"}}', 'approve', 'Looks right.', '', '2027-01-02 11:17:01.962026+00');
INSERT INTO public.reviews VALUES (6, 'req-ekb2fiiubd', 1, '2be08e96a9a63afd36b298f60cedd51be8937461da4076ffb73b3a4241470abb', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'reject', 'Use the one that exists.', '', '2027-01-02 11:17:03.32858+00');
INSERT INTO public.reviews VALUES (7, 'req-nxljsvv54x', 1, 'e67f785895cbe9720e66177a9a30663864c3ad0b6c4366a8a3fec4849b609e0f', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'request_changes', 'Make it smaller.', '', '2027-01-02 11:17:04.183672+00');
INSERT INTO public.reviews VALUES (8, 'req-7wk5shrqdg', 1, '3bcf4c21623c58c598bbf9d7badbcae9f25fd722b41a4146584cbc0a8e082e32', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'request_changes', 'Say what it is for.', 'superseded', '2027-01-02 11:17:04.560729+00');
INSERT INTO public.reviews VALUES (9, 'req-jmmkaufnrs', 1, '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:17:05.960914+00');
INSERT INTO public.reviews VALUES (10, 'req-diat7jslpn', 1, '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:17:07.731135+00');
INSERT INTO public.reviews VALUES (11, 'req-42547lv6rc', 1, '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:17:09.515769+00');
INSERT INTO public.reviews VALUES (12, 'req-pqyonylfx7', 1, '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:17:11.003189+00');
INSERT INTO public.reviews VALUES (13, 'req-c6aeo5kyqf', 1, 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:17:12.467877+00');
INSERT INTO public.reviews VALUES (14, 'req-ubjwmmdxn4', 1, '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:17:13.724691+00');
INSERT INTO public.reviews VALUES (15, 'req-rer7xqr3sh', 1, '54c25044cbcc40af144bdc1fbc029add4e9ac1cbee94101ed772937d00fa7c50', '{"id":"demo|secops1","name":"secops1","email":"secops1@example.com","teams":["payments"],"groups":["secops"],"account":{"channel":"chat","service":"T0ACME","id":"U0SECOPS1","name":"one"}}', 'approve', '', '', '2027-01-02 11:17:14.605766+00');
INSERT INTO public.reviews VALUES (16, 'req-xsnutuuy7p', 1, 'c2b24a8ee1979bea32bf5e9e4a931410b19c66b2444196072fc23d106a2e87e5', '{"id":"demo|secops2","name":"secops2","email":"secops2@example.com","groups":["secops"]}', 'approve', '', '', '2027-01-02 11:17:15.624689+00');


INSERT INTO public.revisions VALUES ('req-ejxpp4rhhn', 1, 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', 'The checkout service needs it.', '2027-01-02 11:16:55.797877+00', '\x28b52ffd6501fa2a550000000154000d31f7ab7f0517493d87');
INSERT INTO public.revisions VALUES ('req-kcrrmm2l4w', 1, '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', 'The checkout service needs it.', '2027-01-02 11:16:57.067794+00', '\x28b52ffd6503412b650000000250000d368c88f141f50611a02904');
INSERT INTO public.revisions VALUES ('req-vcsiiducpl', 1, '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', 'The checkout service needs it.', '2027-01-02 11:16:58.574008+00', '\x28b52ffd650188264d10001246141780070ec067d5d293e2148820c17697240911e9760c448d8dbfdc8e8b423bc20ece70d8e208155805f724419d48529ff93065464b1f331164d2d277963e6bb0282a9f2d7a128457b3042777a8a106e00180a6a0c123fa871e208200103230940f583ce4fc61c643fcf4d67800634ee43aec78c64404c6c049761f067a2371f3ba853c485e00037c981ea568a45c01abc5866ebd2db651bd10b62feeb89f2160707527743fde671ce883568e9f7e991a86a12bdda21d5ca97038e809b57f2a4005360ecf88d3ea85c9afc3c92b2147b517ffb8e6ba6c327341d3bb4190659ad394a7a99a7b22d46a73708034b9b91f480d38c7d9a3882190e58dcdb9985c10d81586d6db385ccab6954632da739fc174cc9adde7a0dc3eec56d8a0eb11a162e5bc26b12bd901d0a5385b6fb1c4e137cb54a9a7828ea9d5ba92b4aba32966906739a30b9ab0e047c71481bb914e9331842be96a265a34552b2fa78ba61225d67bd1544b67228e91dad982d19826c4dfee822c61df5dd797d1bf1e212bec0b895e33ed6b13d1cbee2b67f8e5fbdae3a401fc0a22f0ddf845134960d46700bba3bd50f7dc25eff6c810e9fb2f5bde32eead4473f7f66b25c308fbef462bfa73658bbf809a8c69c25402f11b5ed0b846aaa06fe752cc6405c64f21173b404a261a0e83794847d8a32343661afd45a884413b9b0cc27f7f31ddba837f499a0926b09a0eec5f120903f97958de');
INSERT INTO public.revisions VALUES ('req-auzxaspgxj', 1, '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', 'No longer needed.', '2027-01-02 11:16:59.668405+00', '\x28b52ffd65011f2ac515006290301d70257a11d1e6db1e2541326901c87b40bafb0fbcfb7a6b6c4a0055e7050f977e5e1f18f140be667aebdb4a6713dfca6e4b688f7058e4ffd0779e7e6c59f01cfce718f1803e2327dc29d779ebb217b961c2569b2facf3b66bfb3a55801933e2da7c81e8dace8c1f1a28239fa47da0effd9478382911fbfd33e35366dc4c49b06c19c06240689070fa334a8da822712a158af37fa4ad762cc379524a911ccab2dc29c3217d2463a5f5de3a715524c9d7b10420aa9931637fde374eead69d7f66fc8180b6a031c30009084024088a020082008c3230850f175934b56dedec85b5b93798fd6b55dec75d09e169dea933ac03b64be006c39cfc7e97cdf7d0da603d95b13fe584d326a6c32a8a850d2195e40ca295fdc388dac454c8f8883544a49af9470427f1e4801d0f593f7f115ccc2bce8946582057cdef599d59a44fadb0c3b5eca1de082873ff7ffd227c5cb121842a22d9e30287a6671351963190538ea632f05202ad1a780740cb06de09a105071e42d166079e195a78e0d229e307723f2c5881b33ced5e841de09fd2835318bf0846b93b80a6986eb613a2c3ae650724b82a7bbca91387a7aea952af2ac1a4a6b4a6ac35438cc820cf722a589ab0c8573052bf1b5850e90d4e8f9dcafc38385c7e6408111baa156f4e891d255aac37b1571369822a27aab245b1a4ef52588db993d41adb20813d33dacc5251c94b6f971781838eaf141cf202739468c6f60399013434da47235d06b35f1465127259faebbd774be4a244a335920b13c1ebc98567e04dca85c74183ca0544f0bd96ab2792c068cf1edc1f4142dd6b7762b7478508de2491922223c8ca68e27e7341ba9265dfae9da23f57763b17509339e11694cbf335ac35539152a5db9ba66742d1f82984178fc534630cafbe1f77111ea6c8b08ce673251a3efc25136318f8a0cba68388852e68ee7525a947a1ab7fd1896af42f03ad01e94a1133');
INSERT INTO public.revisions VALUES ('req-hrlupkoaul', 1, 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 'The checkout service needs it.', '2027-01-02 11:17:00.56655+00', '\x28b52ffd65052b54550000000154000e3228954b158cc365fe');
INSERT INTO public.revisions VALUES ('req-ekb2fiiubd', 1, '2be08e96a9a63afd36b298f60cedd51be8937461da4076ffb73b3a4241470abb', 'The checkout service needs it.', '2027-01-02 11:17:02.820951+00', '\x28b52ffd6507fb084d0000000154000b2ff8f14f68222aa6');
INSERT INTO public.revisions VALUES ('req-nxljsvv54x', 1, 'e67f785895cbe9720e66177a9a30663864c3ad0b6c4366a8a3fec4849b609e0f', 'The checkout service needs it.', '2027-01-02 11:17:03.651669+00', '\x28b52ffd65070309450500a2c61113b0c10cb5fcf6a9e5ab3653e4e696b4687f3501f7de7bef052074ef0d64dd7bef25a48c94ca977065862392a55de7b0ccc0bbc41479f03b77298780581982c2b28a05028e7b6f242030e32018d40191703cd84029e3c414541001f9840ac1011452c02001fc280c27bc124140a7e0c019146d1b0ba9069400b04d9f6889247669420d4fbd43b2cd774814c309df091f8a7f1090f3a8db657ba61eff343202b0e09f7203011b986558');
INSERT INTO public.revisions VALUES ('req-7wk5shrqdg', 1, '3bcf4c21623c58c598bbf9d7badbcae9f25fd722b41a4146584cbc0a8e082e32', 'The checkout service needs it.', '2027-01-02 11:17:04.300464+00', '\x28b52ffd6507de08250700d2840e11b02103c02686ec0f15ce27e116126bbeb5e5bc8de5c6aef437744dbc1bb157ea19907634418367c88102470c256454073dbca844f1366ff3763500080f3ca0d40be2810300cf181c0f84800311b982a9070e9c5118c6eb8114344e31810f6002a60c680f3438a31b9c7b60428e33f0685982838203d21283ee692070020f0a094acb040e7400a625810fbb20a7e584e8cb80a39609809e86a9653bb03597736bfe60a898e1a84020a19ca18b1e20f78109351e80f881123ec900c735407ea041ee11e0090ee807baa82f301825b2d90f0c30f10b9a3f701ad51f880eff4010089e624837');
INSERT INTO public.revisions VALUES ('req-7wk5shrqdg', 2, '7e3a7bd13d0ace9b3a787b32f5e78983f41558000262473bd7bea1e0dacfbcc4', 'Refunds.', '2027-01-02 11:17:04.664002+00', '\x28b52ffd6507de081d070012050f10b0c101e893dddb304bd11cd9f730df5a37e6bc5f54609e5a24410a16e8a4e9a2a0b29ab04a2a3a129add3140a821c526b433876995de7fdeeffd01382040c2883164f8080f39a07a413c0c001c0c8e270838104105534f0f9c01c3783da2a0713e810f50029601ed6183b33738f7e484fc0c3c9a24380807a439069d34d04fe8c125280d3c387800ed99562f3eba20a7cd84681970d42e01501aa6763b44aead2973ab3f18ca198e8e404230439707c87d6842fd00c44f257cd200c707c84f36c88500801ed34fb0d5778451990d7bfb591c260468fe388dea4fe8f00fd480f1220733');
INSERT INTO public.revisions VALUES ('req-uheetmkgz4', 1, '9d7c1066eaf3a15b7111f6ab7bea9e2e5bf747407f0a052486b50f0523fda61a', 'The checkout service needs it.', '2027-01-02 11:17:05.165193+00', '\x28b52ffd6507200905070002850f12a001198093dd0162827a466e1299446840d1421082bca63bec5b32a3999f2fd2af55d6672fc7098db8a6f1276b466dc4ee588a37758a008861600da0063ea0c14ba6fddf00c2102362f918114f2627a262576a4344e9c28bab5888f39120fc0cd3b53cad50a987ea640626ce6e4265251de60548a8c9b866a982c52d3b767614c4cdc01ae3a2c5703e296f5cfa8de95df42d233496ded854506cde943047ed6ed890c5cb2a8e3d99daf9ea48466c96fd8169a2404c8842049a5cb5cc2e0624b104cd1c24201f54626d4e9c4580daa07112404c882299ff8cf24f69e7057fcc2c');
INSERT INTO public.revisions VALUES ('req-jmmkaufnrs', 1, '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', 'The checkout service needs it.', '2027-01-02 11:17:05.871689+00', '\x28b52ffd6507e608bd07001285101490010e2052db94b8a3a8f1a59d5e1182144da20b6a57382720ac7d68ca05299f41b444bafbf22ce2c35aa46aa74ceb23fcdf91a469ea34cc3b0f310082da8502013d2000c2102360f9480f0f2861504f31d0d785eba10410485c41dcc309018a0346644cf53da1a0793a81109000fb80f888c1c40d20cb00e4c304d3ce009d014f838485cbc0ce00b5181055079c01a4a6139d70894b63b27616a675c0970672da988020838d5a12607427b56d60eb0fae33b815090cdd0c474520a131a1cb0f3c5d88fb64825306c20f123e75064506f9211820b830483f3e066a6cd29c043383fdb481d906c91f26386460fa33aafc53da202ef2accd');
INSERT INTO public.revisions VALUES ('req-uiwkiacwo5', 1, 'ebf6e99c87e24cbce7239fb3a717281af4fd491392a7a9a272e242cb7af765fe', 'Tuning.', '2027-01-02 11:17:06.544775+00', '\x28b52ffd6507360dbd080042891916a00169008fc25344a448032a78b2b7cb96bde16940d116082250d2786b862f42ec10bca91b4d322fb9ab64d354ac48eb5f9fc5a277a207da700c8bc5a72eba34e7d24315fd1ca219bb194648c7ef747f529734b35539ddea92c1f4ae1204c200014e91454044a0711716f4ff0c40c28c0230ec0139a6e81352fd15bb7c2d239b5aa92e55fc6c16908209262423e5498338b359e531317f9859b0dcf92608a9e497da6cf28e6fad50bed9cf42e5a4a0af3766267478c5152c7c8564a7e69fa2014744c196d92d85cad28f8f6848ba59746ed14a2260058881aa5c846e3d315ea3fb9f724e4f866346ea4919c9b22a5b0fc290dd3b883d7b248d13238495b507cd7493eec904ccde13aded4fa4f74fcb3f46d203727d681c');
INSERT INTO public.revisions VALUES ('req-37eaajys3u', 1, '67d1c8db0e083834eb8c7903769da456bde75f81348bee6e7ff497075a8a5b44', 'The checkout service needs it.', '2027-01-02 11:17:07.217042+00', '\x28b52ffd65070a09cd070042851013a0810d737f342d898d289190a4e4ca1389a00280120808b945e9baa2cd7e5860fe6911c6178622db96295d794af430f8630e43629eeaab66350e2bbc281da5a3f43c2020c20832a8f201681039a07ec1410d601d0c3e080840b0b18249e80f2c863021c3406f8306e8099268c3d80c7018d9c0f72485e6f904422009d806c4a70dd6d8e0e41313f232f0699360a11ca0b600a204022d506a3ad10995b8b479737808a691c0870b729a4f889e01470d1200ad616ad881ad94732b3e18ca198e8240423543d703e43e36a13e00f133099f7a80e301f2630d729300808ee9c7d8ea73845164b39f0e307941f3c769547f42877f20020447ef07d5');
INSERT INTO public.revisions VALUES ('req-diat7jslpn', 1, '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', 'The checkout service needs it.', '2027-01-02 11:17:07.615971+00', '\x28b52ffd6507331db50e00f24e2b1c80277458276360bb404a93935b003001fb96c80ae1371f9084c8ed010904a220240aa318a3180c4631f8824540000811e027087fefeffdbdbf2f34e4effdbdbf67888c0ee73288e9d083d55a6c12b64ab9148d767352ec243b68b05bdaa5f424e6eef681eaeffdbdbf2704b4f3723810a39db7f3765e486de7edbc9df3b656ec28265e6cc5c13d1235851a764b946c136a5b6037a3848c4a26912a33a5c5d2ddc4629476decedb79ff40390871a0d11230b2e8df0160420098293303603ff709d2858367f00e3d9024b52fd902443ad521724e20c35e88980df449c0366642e0f14e6a0db8c54c65f2a6911a113d7445f7e529b09376dad741650d8f4d3495891a6fd94c62e1557da410d309e68703735769c71030322b1fee698cf9b274eccb4628ae2280206b7e6dfdf59870f2dcb6206cb9b4b3e526057479c220914dfb2e152f49214d8f0da6c4d0ba62610ea09d35bbadd881f4e470c36898139576079c486369070381520f45ab04d009b9709bb85b78036f32858b19d67579ce8d5e256c7241fcf5f32e27999cc3911a2f4100309097c238455bb1538fc50ea77884caa4a5e73145e6a9a90931519e4ca51ec823997d8fde983071107d763489cf4c89fca056ec60fa275362404021681e2dc902151b67fd3c');
INSERT INTO public.revisions VALUES ('req-xsnutuuy7p', 1, 'c2b24a8ee1979bea32bf5e9e4a931410b19c66b2444196072fc23d106a2e87e5', 'The checkout service needs it.', '2027-01-02 11:17:08.304396+00', '\x28b52ffd650725090d0800a245131890a70d80d91a0f8532e5187637d86cf9b4b404b3c899091a47022924820740600d47310c0152db4f9f7653252e35eb394333406b9f3465ffae9b2cd6ea8a64738969fc9f8ecb2e84926c820844a09103a4e8ff000082809401c30740114f525351b125b12ca2cc90099536eac8a903013266dbd882890ab293bdd965469e086cf81e0bc71da42cd309064c2e39f09429d4181b403c4ccb903d0fc42c52e0f27ad04ccca6313ee8e0ecd337c0a59855620c9a7d78bdc219cf43c3edd9132d61a0616bb5cf7af06a929d9b7f8a047466565f0736e0b3d930483e939996d3037d043fc0f441f6f1c949ec0cc97ac08f5a7991fac9dc3c0cc39fd0fc53462397c97567');
INSERT INTO public.revisions VALUES ('req-zodcp5tzig', 1, '2188060c54b6e1071387195f38c508a1776ed09044f1553e87d5f4d8b378ff79', 'Tiers.', '2027-01-02 11:17:08.703474+00', '\x28b52ffd6507be4d452500c2ed7c20404df3bff8870432da2b77c496b419bbd2ae1e056c4a8665a9a6f4459e61785d8d2459ea682804250421202088b98b56a02371783f896dae6dae6dae6dee0065b6b91d3b42f79a39aed7fd98a492cd24e17bc9cc52259e9213afa5fc53fbfca4d8536c8af13f8cb6b9b6b9deda646b72a7d69c7c72c6ee995cfbe8b85f4bef7fbae88b7db5d49e3ad8f12d6e0c217cd99e6dae6dae6dee2fb21d946ed081042e6397f3f2f8c2b0cdb99d688ef71b20043d2814095cc5ffdc4edcc3f8a227a3f8f1dae7785798cbb04c37e7179a61be011de82afe015e3b8110f40b63b15095bae8061d4943c16b27d081ce590903cfbd76e240c8e37f15ff03d0247cf5d8644799c9a79cb786d1fdd764561c5fa373fd6246fd3107db319fce3965d79c37e4257fb1241db6f415194bdc724e071d43e55a7ac5523e654ebf9e3bb71c7b9c247ddaa27b5e8c25e66dc5d1b88a3f3a928520db6017144520e8bd170b0a063a1a48051c14102004dd6798ca451108627c7985a22369248df5d5a28484837cb55fed573bc06f59ba8139c8e2957bce579be46cfcb31ba48b21cb97a6fba75cad49977348213bfacf4dc5a44a8a29f59894cb1d6c6a72333d9545f18bf5d57eb513d28fbe5e731336aa568392198d8cb6a7ccd8a16314aaf63f996329bac4ecbde9f1a97e10724308fa6abfdaafd6158cbf0a8a088108a081121c08800420212010c0c104c130c48845cd006c7025f37ea249963fa441c787183810fe1d6048f28a815707004b3cc0af01971ffd634621885a52632310fa420486818fd09f6224ab0f9cd79f73cd64c25f92f02c9349973085039e6d9abdf36feb273a7313a46011e76ffff228cd55f07b03c660febb3e393184844d98ef1cc4794e737988a8c4274e4c21dd124c5902923c27d4227836996a4991c60f344247eeed6c97f3759a97d9b45da24d5738f71aa545d2216c248a93044fcbcf9c980f93df697a2c2c415058e81bb38012a8a3a28d108f994c120ec6c118e56e4c2c0484b3ccae890d91386d96604e3943ca269f605a3e30039b79667795a1510a1a544d319cbf4a7010ee093d2ad75be0411125a1054c9f68cddf6696c612c0bfaef23ba3d6f3d0f66a7516adb8541bfabdc39a0211f0d0466a5576f567be482cfcbceedbe1eee0cb1326f0e411318a9970ee5d9265d15b5f077073378c73d9fb4d73e1f48bfc250909dc22583b9950790ce5f2ec4b2bd98c65e66bb2fdd528a3b87a9a5332c9aea1d432c36b327e6972f5cf3d199cba26df76e9e974cae273294ec298c773be0bb3ecfae8dc75b73117fa0231a3eede9ce00a7961407f1d0c752b07eb9571728ed9a8384155baef2838242e02e873c3dd64b812fe66b2c982eb049c9595e871404eeaf73117488c30382ab312c9f47c046a10d7f388b84e7e98c3f01688f841b1233921792016141590a9549644297ed3af540c43f26b9944d02e65886464d690d9bcf1ba8a365d0263f37c5f73d91a879c35a69708b2254fd2ee24b8fd54c8dbaedfd9dd2256c6cd0c0493869e475434edc48f205b14bc44fdfda68db8db98ab7f60c0979832ca872d0e42318ccd8971ac30ec23011bb9fe4ace731d06e28e2835c84c78ca8d898983ccf39c8c8ce78b84f540131b24e1f3a43ed11a900e11e482a05b1a4966a80146ea1203');
INSERT INTO public.revisions VALUES ('req-42547lv6rc', 1, '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', 'The checkout service needs it.', '2027-01-02 11:17:09.164145+00', '\x28b52ffda509933d0200540100000b4000f87dcb1e513f030ce7a26a70016d34552eb5b03f1b8d56bae78322b6d18bbad6417eb391c30ca4020000194000ec7dcb1ea1fb1ff959726887d05440e37c87d0f97da236053cbd9e930adae95428dce345aff45a3ebed0ed9e429b517a6d245fe8060241d7b601fd222a74eca3d7307a47c4a10d7a2890d0ec6420d301850000000350001117ddb2074fc843a43926bcae14c754');
INSERT INTO public.revisions VALUES ('req-pqyonylfx7', 1, '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', 'The checkout service needs it.', '2027-01-02 11:17:10.874431+00', '\x28b52ffd650b0e37550000000154000d310b380207a6ad3f56');
INSERT INTO public.revisions VALUES ('req-qlxbq47d25', 1, 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', 'The checkout service needs it.', '2027-01-02 11:17:11.713991+00', '\x28b52ffd6503b2339d1b00129132204087b801d9a5b2568beb5c56ebaf1094f26fac8269b180e98a8acd130cc3706fac8e3e6508df291eb782d78d60ff2c12e9dfb19e7cad39c4b18e63715800c980874ca5bc97dfcb4fbe975937681f69c07b99f05e8ef4efbdfc173449e4924ca3894649a58be228c92c6b74313805a5962549250af32787491ab63859489232a8c4a4c47021662a0517debdc51779dc161b0b59a1efee8fc1193a5b5ce0c983037cad39040139d23ff7c70d2d2e6c2c647706b5041210c1ba41cb069c3ba3bd97dfcbefe53b847186048105a001c30009080041913400610401511021e6d4076ba9ca476355252a8dbe3748c0d32f039c766e10011697376912c2300bbe3aa4cebd4a0a482ae4a4ad15268e811f93a53e6aaa48724e9ae8c422508ba9c43a22b0396ac28752309f411a77f47745a4a81ef06c863b05cd72a88b98df07996d9884e3cb19f18884e77e08253473b0cce02555a221df738ea5c5ee218d392e26dc851969c3177323ecac1808a66b86f3d518cde70c2746e6f83b0ca12e23f337e8463fd6c3d0c50ad218852e24e6bf5b2eab0b17d4740803469003fe7acd3f241831caa4979b52628c60186127a61abc16b3d7420c91eb34a8a7aea6cea47d69cef1f1b75d8d321e532a2166322332a7945f726a08dcc74e5f15b73149450c41d0dbc8fc34ca2ca628658a8f411d7a66176a0861ba3dd1719422a322283e211aa86db77de88ba64197787301c8bfb04fd47025fa22a50a6ca25b39ebc9b011660d05690c1adb0e4ec6e5aa7da1dc1d9cbcdf640a1344f660dc494e772e444684123cf997524f49a29b12e4e7ad7a88d3eea107bdec00f679113595dd4d0f7224a3c74684316ed581b8fb8a5c995b7ce33c88ac50ed786ea87c7ac235317d12ed2de9fbe90e9d3e06d465bae4c3a4db79a10fd433f9ba017bea54c34b0c342bd33c10691c7118e875de8ef524bfaac73930d4dc391511a79f8e3e4bdc4a0289ca9ffb4612379222f1b0486f7527a2d9cccd894330eb47d75dd16650bc6fcb36060949fd6de6ae554499e0b3a487f56897f750e3ed148f8f9aa845da8f167cc2469327f86574917669c2dd6efc981a98a6488c7d30b553102d7b3732f1407d04531518e64ae6ee6ce93c8c14969f99687b7acd48156b26c87b8a9bbdfeaf5143715367b3a3933623da9fad5727664ad4a54a2b872ea20d2c494d5079ee95160d9c81d258aa328a55ae8b40c4460eaa570a02be31941b');
INSERT INTO public.revisions VALUES ('req-c6aeo5kyqf', 1, 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', 'The checkout service needs it.', '2027-01-02 11:17:12.411724+00', '\x28b52ffd6501bf2ebd1900724f2f205087d60180464d282741cb206e4a4e57aa7455bdf8258521d93a28cecc4c98011995d1573eb121e2a31374b3b1e1373eb02db0a79dc3f334716281baa7fdcbc1de1d1e0e761c8a8501a4950b42ab90cbc1b871b7fd34e069bf42acb4d49444298951292d2224c84a1a321814b594d40caa15986112b289b26214eaa45721bc96a00b49c912ad42b26cf88adef3d137192c23429f65a391ef0e0f838c4ffb617f6cdc264b06cb089b9db71ce4811b77cb09087be103eee7ce67d17c0280eea03103000109011441d00000c20c524688f2851f4b51b2f5e1968c415812d60708f544a6695c9fb7b7058fbc64cf0b56f188f90456d93769b4fe667f55ade7be4840188fb908ef521f021e44ea800a43229255302154c6e50216e277f24c88760ad1b070fd78016d0c6df89032530f48d74f417329e5ae999cc4227fd618f49808de281d71e9dd64624c6509e59d63eeb3b89d5836b1e151a68f93c6903ff2f01446b3aa126a8597427e05e13a317da9609e1c3f28f04e551fff6fd21c7dd4951971b52d73c5211d3c072fb51d7463561d8687f1662f46072cccd25fb1f5757d667218dce4a45b12e5211b94dd4ed2d4138ba40396a0e35232a8a5a1f42593f648ed9f866b73aa96f118533ddc9a88e981b80e9ee6213ecea6b9376d532483b16f5ad48187fd0f72ff6f70796807d8840e86d453240ff3691eff1bbea7607869d1898905d33a8d7a323c84bc55c1b18045a3cefd773770af9cd891fbbfdb4fc1aa53e8006c5fe752e7cbd8ecac617a59e5bfaec399e140944b953b0d7ac9a59a16116c5f7a8c3c55c0a410d2444587cb9147faf0a4bb698444f59ebc1d6714c4bad1793f3b611767519d620c8c4b0a917689cbf990460d9753e3e7834b14e583042e49b5d9bcf44bbba6a9524104e496e0028d7bd04af885e90779639d817387912eeb0d31fdc600ed50a0374f33835cf2d526d2cecebe48f4587f62640227d859651bc523a2266a6a9683059dde2dca8d7d9522bac524ddb7db2f668cd5d89c712f6dbbf94e0a089c99637847052375dc5d90f70c3d910ec7d0699549e11a1949c863da7493428dcb2393b39fd72b778d2fa74b15a218b9811ae748498529ef8dcb83366044b6d840609b52881d4621c1fe25c92c24ee812c');
INSERT INTO public.revisions VALUES ('req-ubjwmmdxn4', 1, '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', 'No longer needed.', '2027-01-02 11:17:13.324115+00', '\x28b52ffd65010882dd2600121f59215069f4840bdbdcb7d82f2d22233ba3036998c80c5c8a910c8bff8da7b231332b186ef7e8f95872b8b1c70234e4118a543ff50e410cd513ac5b0547ce7664751807eb16e1e7b86e7b4674013910e5c61e89a919af36b6eaa7fc55c3e71458b73ddff9c4346704557efc1c91da74f1d5133a82b5e9478e009b01919e4e91871da436b8257f9aaedb049f33828e2931314d510c7241b696d61209a15c923db8348fd933303cbc95c085490e4a53588b4d23a5ecc8206c2d26ad35d70bfefa703f42b977a70ae59482102e80610b2116a128ecb008e5a63fd49190c387f6c7c827ec870b1eee5f4a6c24239b6535cc5b0c0315c392b0452aad358b358c6c4b1ee27b4c02178eeb2da597862b890c1a9825ccba55d861dd367da821f2d5e12eb8ad0b7eb7d3b4ef4e15c7d687fb697f8d265cb70b6e2bed385deeb18a18f984d1a1b425e7e7a8ea3b6a4e568c771aea40a48e481d50005247f538952af6e31e556dc99f36088137a0f182c0089000200182a00031044314c688625af60b830a00b0ee1f0a1bae21a7b51754795e0baa4c670842c7da949ec6482e0435259e530d1ab8a683b29b3d4cb1e027064d507b4776f59d9efe0d9a49c9ef0ccb352d5c47b2e88a9ac375dca93125da4b313f8e115563f280552917e7c8791b0e811124a2e130bed37c3afc4e6a349817fafbf7314b0acacbaafb1452aa4715a93fc465b11aa17dbc7a9522e8cbe5aace48ed2025bf20a2cc5f3954e07e32dc64013af1a7d9d0a977a4ab2ffd9557b80c340fc65f7b9cf026201017486303eb474a79e3836c425896161be7476eda8fecaa440ef3475a540856c29ca455dc1df0ee825112742a8051d55ca57bc238a831407e619e94c457250ea06953ec893071a018837b9846883ffa8256295c096df6cacb0bace639aa46140c29e853eb1408d90ee7ec757e4201e8ef6f405a512ebc87a63883d4615fc4ada248381d21e575e284a9016f1e6fe129d3c77b38c81f75b858182755118a2c600af16d569893f91ba72027f787a120a7ea8f7182f2c36bac3b1b7135059e2b07e07aa60f560b97570ddc6580186beec480eb8a39b5afd88a0e76d85cb1b8e4dda0651407dcba762b21fa9f58c41d38228f812583fab42ff4b2b45fd2ee31626ce02f191ebf5483296b88f420543aafa62106f84bb935bffb914cc68e49fc8392950a52527570c130c76e0b157e13cf702a9cf93c51616a090bc6e58b9a00d1cce733ab264346d6e4154e40a01fea742a5c2aa93b63b6a753ee9c4ad11c5e112f1620fef4c66357cce360c76368e0ea17d9e1c14a57ac3561736da59f3338f065a9b9a041679955be8ff8382f3d54a6ea61a61e22718261a9326921295c535df2ed812d8d678a3923ad86683be2f69d98dcd466d763ee9e3289e2280d715ff4bc3e3be10de7a03a614d87c31482b6849bf333cd032767ed4ffe2651f407e39bd2658b79f9bf634d532d21a2b665d00aeaf5c155b097a317c8319e0c9d336ce46cbd43a41f582d7328107b4a1b432639661b09cad05e26674cfeb5d80446f4996033e5f1234dea60e6c3829f70db2237c64b6946dba5df6e7be8c5f430319a30b70b1a6ab2db84084e8c3470e3017e72ac5c90ef1f16e90ea7f00c93a9707a0c2606582dcda450d3c2c7e6f427eb950b4cfa254ae5a08c7d5e0dd5c91130e55e6f3de8f9a5080b53bfa68903ac6498f56a28e70f236b1787f9bdd2a07fe18972e85f86230418659568');
INSERT INTO public.revisions VALUES ('req-rer7xqr3sh', 1, '54c25044cbcc40af144bdc1fbc029add4e9ac1cbee94101ed772937d00fa7c50', 'The checkout service needs it.', '2027-01-02 11:17:14.22944+00', '\x28b52ffd650d5533650000000250000d4a148bf208f9063ecbcae9');


INSERT INTO public.river_job VALUES (118, 'available', 0, 32767, NULL, '2027-01-02 11:17:15.644387+00', NULL, '2000-01-01 00:00:00+00', 1, '{"request": "req-xsnutuuy7p", "version": 2}', NULL, NULL, 'advance', '{}', 'merge', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (33, 'scheduled', 0, 32767, '2027-01-02 11:17:12.565466+00', '2027-01-02 11:17:02.459282+00', NULL, '2000-01-01 00:00:00+00', 1, '{"request": "req-hrlupkoaul", "version": 5}', '{countersign-QLHYYJTQ4BTMY6UCZHFKWJX6OQ,countersign-QLHYYJTQ4BTMY6UCZHFKWJX6OQ,countersign-QLHYYJTQ4BTMY6UCZHFKWJX6OQ,countersign-QLHYYJTQ4BTMY6UCZHFKWJX6OQ,countersign-QLHYYJTQ4BTMY6UCZHFKWJX6OQ,countersign-QLHYYJTQ4BTMY6UCZHFKWJX6OQ,countersign-QLHYYJTQ4BTMY6UCZHFKWJX6OQ}', NULL, 'advance', '{"snoozes": 7}', 'merge', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (81, 'scheduled', 0, 32767, '2027-01-02 11:17:08.829874+00', '2027-01-02 11:17:08.628348+00', NULL, '2000-01-01 00:00:00+00', 1, '{"campaign": "cam-fqvja5bd4i"}', '{countersign-QLHYYJTQ4BTMY6UCZHFKWJX6OQ,countersign-QLHYYJTQ4BTMY6UCZHFKWJX6OQ}', NULL, 'campaign', '{"snoozes": 2}', 'chores', '{}', NULL, NULL);


INSERT INTO public.river_migration VALUES ('main', 1, '2027-01-02 11:16:55.066406+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2027-01-02 11:16:55.083881+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2027-01-02 11:16:55.137096+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2027-01-02 11:16:55.14001+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2027-01-02 11:16:55.158503+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2027-01-02 11:16:55.189231+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2027-01-02 11:16:55.195521+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2027-01-02 11:16:55.207512+00');


INSERT INTO public.river_queue VALUES ('chores', '2027-01-02 11:16:55.528207+00', '{}', NULL, '2027-01-02 11:16:55.528207+00');
INSERT INTO public.river_queue VALUES ('prompt', '2027-01-02 11:16:55.540962+00', '{}', NULL, '2027-01-02 11:16:55.540962+00');
INSERT INTO public.river_queue VALUES ('push', '2027-01-02 11:16:55.555542+00', '{}', NULL, '2027-01-02 11:16:55.555542+00');
INSERT INTO public.river_queue VALUES ('publish', '2027-01-02 11:16:55.557144+00', '{}', NULL, '2027-01-02 11:16:55.557144+00');
INSERT INTO public.river_queue VALUES ('merge', '2027-01-02 11:16:55.557622+00', '{}', NULL, '2027-01-02 11:16:55.557622+00');
INSERT INTO public.river_queue VALUES ('notices', '2027-01-02 11:16:55.558037+00', '{}', NULL, '2027-01-02 11:16:55.558037+00');


INSERT INTO public.session_items VALUES ('e0d8cd248fcd3acacc28a1233ce5c1a305ee49e91bfa3fdf2fcb867afbad6ed7', '0fbff05188146658ce23ccb389318e8b2dc0f4ac8323658e47cb6a4c3dbb04da', '\x4ad494e8faec46a38be3adc3221871a3da1a41a74e92dc7c89423537840eeb5cf86998bc2a796e18d6a279fe9e753514f87d88f829bb', '2027-01-02 19:17:15.154433+00');


INSERT INTO public.sessions VALUES ('0fbff05188146658ce23ccb389318e8b2dc0f4ac8323658e47cb6a4c3dbb04da', '{"id":"demo|dev1","name":"dev1","email":"dev1@example.com","teams":["payments"],"confirmed_at":"2028-01-02T11:16:51.801628929Z"}', '2027-01-02 19:17:15.154433+00', '\x37a52468ee6b502a30ef42f1db59541e5a10cceb4f5d399ea12b9211a73d17a90342');


INSERT INTO public.slack_messages VALUES ('req-rer7xqr3sh', 'C0SECOPS', 0, '1700000000.000100', '', '', NULL);


INSERT INTO public.steps VALUES ('req-rer7xqr3sh', 1, 'active', 'countersign/req-rer7xqr3sh', 'ce3e2f62d45ec55271aa568c6be6e7727332aa1d', '42928aa1c6f929a9d790d7bb48927a651fa8d4a3', '54c25044cbcc40af144bdc1fbc029add4e9ac1cbee94101ed772937d00fa7c50', '["42928aa1c6f929a9d790d7bb48927a651fa8d4a3"]', 0, 'http://portal.test/requests/req-rer7xqr3sh', '54c25044cbcc40af144bdc1fbc029add4e9ac1cbee94101ed772937d00fa7c50', '6b81c793fb0042822dd700e07d6f886f99bf16d1ce149d649311bd60e268fd2d', '42928aa1c6f929a9d790d7bb48927a651fa8d4a3 main', '', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-ejxpp4rhhn', 1, 'done', 'countersign/req-ejxpp4rhhn', '1d1b3e440acacf240b3fe53d9760c4ee9c9001d1', '1efe4cbfac6a60f1aa283202dc9a87dc7fddbe34', 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', '["1efe4cbfac6a60f1aa283202dc9a87dc7fddbe34"]', 0, 'http://portal.test/requests/req-ejxpp4rhhn', 'bdd6183f92aae0c5038b3f32801d49449f5be8cd4f2b3d4644dd259f48b1e45e', 'de8d0a9c63bedaa04a43c7d740bc7f46b814b3750ecb0a987bcf2019abff6c80', '1efe4cbfac6a60f1aa283202dc9a87dc7fddbe34 main', 'be1bcb405b4339040d7b834327c884214179c1e1', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-vcsiiducpl', 1, 'done', 'countersign/req-vcsiiducpl', '7eafee015bbf6a31312234981bd840451596158a', '57b54c1e0979e873b0b4ac1d312a206b4983b391', '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', '["57b54c1e0979e873b0b4ac1d312a206b4983b391"]', 0, 'http://portal.test/requests/req-vcsiiducpl', '4d5668ac776fa1b155236cd0e7ef1e22a80e6e09231f6e137a8e0a6b17e74934', '73ba57947f6e251a99ff8a3be3c2dbc5e4c5280dd8ea0ab28bd87c027664ea45', '57b54c1e0979e873b0b4ac1d312a206b4983b391 main', '28d4f5fcadd3f4cb077d8942a5cdd7bf608cfb20', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-kcrrmm2l4w', 1, 'done', 'countersign/req-kcrrmm2l4w', 'be1bcb405b4339040d7b834327c884214179c1e1', '04fa6038866be900b5c9b288742a2204b723afb9', '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', '["04fa6038866be900b5c9b288742a2204b723afb9"]', 0, 'http://portal.test/requests/req-kcrrmm2l4w', '391f05ec83d3c332dd2b9fd647b41f707fe937f9b0d6ecdf46a9f408610fa26f', '3c4e7be3213bb70531034e54a44c226b949b7ff10ae8a7dfce3414717308a46a', '04fa6038866be900b5c9b288742a2204b723afb9 main', '7eafee015bbf6a31312234981bd840451596158a', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-ubjwmmdxn4', 1, 'done', 'countersign/req-ubjwmmdxn4', '9af8351d2a8a62de84936b271cb7600d0e4d4feb', '815106c908205ac304ed3f9b5272383213baee13', '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', '["815106c908205ac304ed3f9b5272383213baee13"]', 0, 'http://portal.test/requests/req-ubjwmmdxn4', '3ae1a0c9e0d72875a53abcf173f2e81f22e70413d872cc253a05f2c264062965', '6172627e2b19b3f3dff33a1f888665bc6d9924ef61cd68babb80fe4384d1ad6f', '815106c908205ac304ed3f9b5272383213baee13 main', 'ce3e2f62d45ec55271aa568c6be6e7727332aa1d', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-auzxaspgxj', 1, 'done', 'countersign/req-auzxaspgxj', '28d4f5fcadd3f4cb077d8942a5cdd7bf608cfb20', '253dceeed9291ee894d194a007350b7530a997b1', '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', '["253dceeed9291ee894d194a007350b7530a997b1"]', 0, 'http://portal.test/requests/req-auzxaspgxj', '2d85f04d1fdf984de2abf3330fab913c41c8dad5b433ddb84fb788c1113da037', 'e5a07fa76b1f9137af448c93cd9029d17e66323172fd90b606f87cfaabbdffca', '253dceeed9291ee894d194a007350b7530a997b1 main', '8082a5aea25c73fec2c13787ba8be7d2e229b4d5', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-c6aeo5kyqf', 1, 'done', 'countersign/req-c6aeo5kyqf', 'a3c6b6ec139f81c463a1090b0973cb59c09f760d', '3b4de63d47b9ec3215a7090ca3800160a094bac8', 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', '["3b4de63d47b9ec3215a7090ca3800160a094bac8"]', 0, 'http://portal.test/requests/req-c6aeo5kyqf', 'c0b6a4c4b1df8aec5a36c41f3283affcfa593a1b5143b0ef4006faea5d6de237', '8993150bc58b8eb04f00434f3dcc76f4a4c2116e20d9f3dcb869efe78b5f4a85', '3b4de63d47b9ec3215a7090ca3800160a094bac8 main', '9af8351d2a8a62de84936b271cb7600d0e4d4feb', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-ekb2fiiubd', 1, 'done', 'countersign/req-ekb2fiiubd', '8082a5aea25c73fec2c13787ba8be7d2e229b4d5', '5415e45aafb99abf8bb3b30d24b671dd1e4e4022', '2be08e96a9a63afd36b298f60cedd51be8937461da4076ffb73b3a4241470abb', '["5415e45aafb99abf8bb3b30d24b671dd1e4e4022"]', 0, 'http://portal.test/requests/req-ekb2fiiubd', '2be08e96a9a63afd36b298f60cedd51be8937461da4076ffb73b3a4241470abb', 'e172690dd5ad203583696f4a40764b6e572d4d913886369881c74ac05cea3b24', '5415e45aafb99abf8bb3b30d24b671dd1e4e4022 main', '', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-nxljsvv54x', 1, 'active', 'countersign/req-nxljsvv54x', '8082a5aea25c73fec2c13787ba8be7d2e229b4d5', '90e9fdb0f297d8aef54704790a814151968b69ec', 'e67f785895cbe9720e66177a9a30663864c3ad0b6c4366a8a3fec4849b609e0f', '["90e9fdb0f297d8aef54704790a814151968b69ec"]', 0, 'http://portal.test/requests/req-nxljsvv54x', 'e67f785895cbe9720e66177a9a30663864c3ad0b6c4366a8a3fec4849b609e0f', '0d40cadf51687c90c7874a01bf25f89dc4f4a7a840955bc5034d3e4e47d83436', '90e9fdb0f297d8aef54704790a814151968b69ec main', '', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-hrlupkoaul', 1, 'merging', 'countersign/req-hrlupkoaul', '1d1b3e440acacf240b3fe53d9760c4ee9c9001d1', '9bc9b1d38c3e453f8c02d48fad2f8a60b0a85dec', 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', '["9bc9b1d38c3e453f8c02d48fad2f8a60b0a85dec"]', 1, 'https://127.0.0.1:38955/acme/platform/infra/-/merge_requests/1', 'd413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814', 'f2925bf7d11e5792b358e173520258a31dd778ff2f2030f0daaf06212bee1555', '9bc9b1d38c3e453f8c02d48fad2f8a60b0a85dec main', '', '2027-01-02 11:17:02.40144+00', '2027-01-02 11:17:02.40144+00', false, '{"planning":{"at":"2027-01-02T11:17:00.777136Z"},"plan_reply":5,"order":{"comment":7,"at":"2027-01-02T11:17:02.40144Z"},"heard":5,"noticed":5}', 0, '{"binding":{"code":"WOKMJHVTNK","digest":"d413655920bede1c8a0ce759574aeb10b85e694fcd4afad593ec8c436f20e814","plan":"65d4df107adc7c309636748a834699ed385420751168895c540fbb120f533ca6","commits":["9bc9b1d38c3e453f8c02d48fad2f8a60b0a85dec"]},"activity":"1798888631000 [3]","changed_at":"2027-01-02T11:17:02.617726Z","read_at":"2027-01-02T11:17:04.733025Z","handled":{"command:09e808c6:7":5}}');
INSERT INTO public.steps VALUES ('req-7wk5shrqdg', 1, 'active', 'countersign/req-7wk5shrqdg', '8082a5aea25c73fec2c13787ba8be7d2e229b4d5', '233af28c07e325fdccfa938a8557663752b92a15', '7e3a7bd13d0ace9b3a787b32f5e78983f41558000262473bd7bea1e0dacfbcc4', '["4eec0630cd01c9a5469b1cb6c90d653af4a5b172","233af28c07e325fdccfa938a8557663752b92a15"]', 0, 'http://portal.test/requests/req-7wk5shrqdg', '7e3a7bd13d0ace9b3a787b32f5e78983f41558000262473bd7bea1e0dacfbcc4', '64ed9282db39da3363d207b9019eb935581b5823593ab85aba0baf91456b968f', '233af28c07e325fdccfa938a8557663752b92a15 main', '', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-xsnutuuy7p', 1, 'active', 'countersign/req-xsnutuuy7p', 'c60bc380756015e5c3d7d67ee6259e8916236272', '3c712dece120eaa57beee571dab856887a6a84fa', 'c2b24a8ee1979bea32bf5e9e4a931410b19c66b2444196072fc23d106a2e87e5', '["3c712dece120eaa57beee571dab856887a6a84fa"]', 0, 'http://portal.test/requests/req-xsnutuuy7p', 'c2b24a8ee1979bea32bf5e9e4a931410b19c66b2444196072fc23d106a2e87e5', '5f7c3299e55f5b019b56ac0e6a5fd1e83badccad8ec49e492d8c20d37b2b58c1', '3c712dece120eaa57beee571dab856887a6a84fa main', '', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-uiwkiacwo5', 1, 'active', 'countersign/req-uiwkiacwo5', 'c9f1e1acec5c55d753ef76a9f60bbf7029949dfc', '09089ed9e1fee231ade2d20c13fadf4b978c699a', 'ebf6e99c87e24cbce7239fb3a717281af4fd491392a7a9a272e242cb7af765fe', '["09089ed9e1fee231ade2d20c13fadf4b978c699a"]', 0, 'http://portal.test/requests/req-uiwkiacwo5', 'ebf6e99c87e24cbce7239fb3a717281af4fd491392a7a9a272e242cb7af765fe', '29d50a07d17bd414295388af4b859f1613338ba6a9707b923c7327a27b269194', '09089ed9e1fee231ade2d20c13fadf4b978c699a main', '', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-uheetmkgz4', 1, 'done', 'countersign/req-uheetmkgz4', '8082a5aea25c73fec2c13787ba8be7d2e229b4d5', '39d59c6d17104a32a9bf4c89ab6fb5c31a921830', '9d7c1066eaf3a15b7111f6ab7bea9e2e5bf747407f0a052486b50f0523fda61a', '["39d59c6d17104a32a9bf4c89ab6fb5c31a921830"]', 0, 'http://portal.test/requests/req-uheetmkgz4', '9d7c1066eaf3a15b7111f6ab7bea9e2e5bf747407f0a052486b50f0523fda61a', '8ad15095cc8d2307c8e7e07f83c69251d1d20a05b6989ce2bb97f383f9671341', '39d59c6d17104a32a9bf4c89ab6fb5c31a921830 main', '', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-jmmkaufnrs', 1, 'done', 'countersign/req-jmmkaufnrs', '8082a5aea25c73fec2c13787ba8be7d2e229b4d5', '972726f02a9f6f1b20f2b8f1d890252a9d56bc09', '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', '["972726f02a9f6f1b20f2b8f1d890252a9d56bc09"]', 0, 'http://portal.test/requests/req-jmmkaufnrs', '7e85798dd8d05cdde197248723d5bcf619aa63f2e3421005e61b083e5af1baee', '530c695b9a6608d4362bee5ce919cc7bccf78fd40ace7f327083a21d010548e6', '972726f02a9f6f1b20f2b8f1d890252a9d56bc09 main', 'c9f1e1acec5c55d753ef76a9f60bbf7029949dfc', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-37eaajys3u', 1, 'active', 'countersign/req-37eaajys3u', '9df71a90d856f95deac632c38f288638f8436b40', '90f41989f37366494e3b1f2718a4ad8139ca020f', '67d1c8db0e083834eb8c7903769da456bde75f81348bee6e7ff497075a8a5b44', '["90f41989f37366494e3b1f2718a4ad8139ca020f"]', 0, '', '', '', '', '', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-diat7jslpn', 1, 'done', 'countersign/req-diat7jslpn', '9df71a90d856f95deac632c38f288638f8436b40', '9777d9acbbe98f853a6e2ba92849c3c30dfc4def', '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', '["9777d9acbbe98f853a6e2ba92849c3c30dfc4def"]', 0, 'http://portal.test/requests/req-diat7jslpn', '9e5f3a259abe47589e24e8c7dd73dad82ced9aeb547b14a27ba0e64d92ea16c8', '9f51f39e5c1aaad5bd9a06a4307905770fce73f0319012095df2622bcfa1c43c', '9777d9acbbe98f853a6e2ba92849c3c30dfc4def main', 'c60bc380756015e5c3d7d67ee6259e8916236272', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-zodcp5tzig', 1, 'active', 'countersign/req-zodcp5tzig', 'c60bc380756015e5c3d7d67ee6259e8916236272', '9e4c8f4b8fefdc7ea6ac985b6fdcf91f06119428', '2188060c54b6e1071387195f38c508a1776ed09044f1553e87d5f4d8b378ff79', '["9e4c8f4b8fefdc7ea6ac985b6fdcf91f06119428"]', 0, 'http://portal.test/requests/req-zodcp5tzig', '2188060c54b6e1071387195f38c508a1776ed09044f1553e87d5f4d8b378ff79', '712024aba14760f2643745a5b4b419b847bdd2aa8f13fa8211518e1396f00068', '9e4c8f4b8fefdc7ea6ac985b6fdcf91f06119428 main', '', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-42547lv6rc', 1, 'done', 'countersign/req-42547lv6rc', 'c60bc380756015e5c3d7d67ee6259e8916236272', 'a2cfa3566b570ffac308d2302988b90fe22b4f21', '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', '["a2cfa3566b570ffac308d2302988b90fe22b4f21"]', 0, 'http://portal.test/requests/req-42547lv6rc', '6cc7d5dff084d7d2899b94d05ac043b77a2f13f5dd2f8b6a7b94f8152f2773f1', '0327f294379ae07bd44575abb84524138cead145466cea7e7b916f4f63720b23', 'a2cfa3566b570ffac308d2302988b90fe22b4f21 main', 'a25cb18c973901a5ef73d666c71f3a5890af366e', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-pqyonylfx7', 1, 'done', 'countersign/req-pqyonylfx7', 'a25cb18c973901a5ef73d666c71f3a5890af366e', 'ce5f8469cf872d9257a3080a6b25cba78116ca01', '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', '["ce5f8469cf872d9257a3080a6b25cba78116ca01"]', 0, 'http://portal.test/requests/req-pqyonylfx7', '02425b0ea93172a28f0876727245d4f516ce5f2c226a296171aa5489a017c674', '5bd42cbaabb36f203c3a63e016758460cd1199e171b8b795b50a0eec31b99050', 'ce5f8469cf872d9257a3080a6b25cba78116ca01 main', '066e6f133f605ff897bc736270daa1666222cdbd', NULL, NULL, false, '{}', 0, '{}');
INSERT INTO public.steps VALUES ('req-qlxbq47d25', 1, 'done', 'countersign/req-qlxbq47d25', '066e6f133f605ff897bc736270daa1666222cdbd', 'ae148498c500cabe6bec2cf73a0c2203a6e957a4', 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', '["ae148498c500cabe6bec2cf73a0c2203a6e957a4"]', 0, 'http://portal.test/requests/req-qlxbq47d25', 'ef4b858ffb991e60d56f0cdb0e4b0489b7b509429cc883fe978e6d9d7995312e', 'c0e488436afa7f18b5a5a9c645f6ff20254f59bdc1d706c51eb0e890ced807be', 'ae148498c500cabe6bec2cf73a0c2203a6e957a4 main', 'a3c6b6ec139f81c463a1090b0973cb59c09f760d', NULL, NULL, false, '{}', 0, '{}');


SELECT pg_catalog.setval('public.dictionaries_id_seq', 14, true);


SELECT pg_catalog.setval('public.evaluations_id_seq', 35, true);


SELECT pg_catalog.setval('public.goose_db_version_id_seq', 28, true);


SELECT pg_catalog.setval('public.incidents_id_seq', 1, false);


SELECT pg_catalog.setval('public.requests_seq_seq', 21, true);


SELECT pg_catalog.setval('public.reviews_id_seq', 16, true);


SELECT pg_catalog.setval('public.river_job_id_seq', 118, true);


SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);


ALTER TABLE ONLY public.access_items
    ADD CONSTRAINT access_items_pkey PRIMARY KEY (review_id, resource_id);


ALTER TABLE ONLY public.access_reviews
    ADD CONSTRAINT access_reviews_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.account_links
    ADD CONSTRAINT account_links_pkey PRIMARY KEY (person_id, service, account_id);


ALTER TABLE ONLY public.actor_emails
    ADD CONSTRAINT actor_emails_pkey PRIMARY KEY (email, actor_id);


ALTER TABLE ONLY public.alarms
    ADD CONSTRAINT alarms_pkey PRIMARY KEY (resource_id, kind, subject);


ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (subject);


ALTER TABLE ONLY public.applies
    ADD CONSTRAINT applies_pkey PRIMARY KEY (resource_id);


ALTER TABLE ONLY public.baskets
    ADD CONSTRAINT baskets_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.campaign_items
    ADD CONSTRAINT campaign_items_pkey PRIMARY KEY (campaign_id, resource_id);


ALTER TABLE ONLY public.campaigns
    ADD CONSTRAINT campaigns_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (name, request_id);


ALTER TABLE ONLY public.damages
    ADD CONSTRAINT damages_pkey PRIMARY KEY (resource_id);


ALTER TABLE ONLY public.dictionaries
    ADD CONSTRAINT dictionaries_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.evaluations
    ADD CONSTRAINT evaluations_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.event_resources
    ADD CONSTRAINT event_resources_pkey PRIMARY KEY (event_seq);


ALTER TABLE ONLY public.event_texts
    ADD CONSTRAINT event_texts_pkey PRIMARY KEY (seq);


ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (seq);


ALTER TABLE ONLY public.exceptions
    ADD CONSTRAINT exceptions_pkey PRIMARY KEY (resource_id, rule);


ALTER TABLE ONLY public.gate_uses
    ADD CONSTRAINT gate_uses_pkey PRIMARY KEY (repository, template);


ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.item_records
    ADD CONSTRAINT item_records_pkey PRIMARY KEY (item_id);


ALTER TABLE ONLY public.link_codes
    ADD CONSTRAINT link_codes_code_hash_key UNIQUE (code_hash);


ALTER TABLE ONLY public.link_codes
    ADD CONSTRAINT link_codes_pkey PRIMARY KEY (person_id);


ALTER TABLE ONLY public.lookouts
    ADD CONSTRAINT lookouts_pkey PRIMARY KEY (environment);


ALTER TABLE ONLY public.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (resource_id, api_version, kind, namespace, name);


ALTER TABLE ONLY public.parties
    ADD CONSTRAINT parties_pkey PRIMARY KEY (request_id, role, party);


ALTER TABLE ONLY public.plan_texts
    ADD CONSTRAINT plan_texts_pkey PRIMARY KEY (request_id, fingerprint);


ALTER TABLE ONLY public.provider_answers
    ADD CONSTRAINT provider_answers_pkey PRIMARY KEY (person_id);


ALTER TABLE ONLY public.repositories
    ADD CONSTRAINT repositories_pkey PRIMARY KEY (name);


ALTER TABLE ONLY public.request_field_texts
    ADD CONSTRAINT request_field_texts_pkey PRIMARY KEY (request_seq);


ALTER TABLE ONLY public.request_items
    ADD CONSTRAINT request_items_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_id_key UNIQUE (id);


ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_idempotency_key_key UNIQUE (idempotency_key);


ALTER TABLE ONLY public.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (seq);


ALTER TABLE ONLY public.resource_names
    ADD CONSTRAINT resource_names_pkey PRIMARY KEY (name, resource_id);


ALTER TABLE ONLY public.resources
    ADD CONSTRAINT resources_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.restore_marks
    ADD CONSTRAINT restore_marks_pkey PRIMARY KEY (mark);


ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.revision_reads
    ADD CONSTRAINT revision_reads_pkey PRIMARY KEY (request_id, reader_id, revision);


ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (request_id, number);


ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);


ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);


ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);


ALTER TABLE ONLY public.session_items
    ADD CONSTRAINT session_items_pkey PRIMARY KEY (name_hash);


ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (token_hash);


ALTER TABLE ONLY public.slack_clicks
    ADD CONSTRAINT slack_clicks_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.slack_messages
    ADD CONSTRAINT slack_messages_pkey PRIMARY KEY (request_id, channel);


ALTER TABLE ONLY public.slow_remotes
    ADD CONSTRAINT slow_remotes_pkey PRIMARY KEY (repository, process);


ALTER TABLE ONLY public.steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (request_id, number);


ALTER TABLE ONLY public.unreported_restores
    ADD CONSTRAINT unreported_restores_pkey PRIMARY KEY (process);


CREATE INDEX access_items_by_resource ON public.access_items USING btree (resource_id);


CREATE INDEX access_reviews_by_closed ON public.access_reviews USING btree (closed_at);


CREATE UNIQUE INDEX account_links_by_account ON public.account_links USING btree (service, account_id) WHERE (linked_at IS NOT NULL);


CREATE INDEX addresses_by_folded ON public.addresses USING btree (folded);


CREATE INDEX addresses_by_owner ON public.addresses USING btree (owner);


CREATE INDEX alarms_by_time ON public.alarms USING btree (at);


CREATE INDEX applies_by_status ON public.applies USING btree (repository, status);


CREATE INDEX baskets_by_owner ON public.baskets USING btree (owner_id, changed_at);


CREATE INDEX bindings_by_file ON public.bindings USING btree (file);


CREATE INDEX bindings_by_target ON public.bindings USING btree (target);


CREATE INDEX claims_by_request ON public.claims USING btree (request_id);


CREATE INDEX definitions_by_file ON public.definitions USING btree (file);


CREATE INDEX dictionaries_by_subject ON public.dictionaries USING btree (subject, id);


CREATE INDEX evaluations_of_request ON public.evaluations USING btree (request_id, id);


CREATE INDEX events_by_actor ON public.events USING btree (actor_id, seq);


CREATE INDEX events_by_actor_name ON public.events USING btree (lower(actor_name), seq);


CREATE INDEX events_by_commit ON public.events USING btree (commit_sha);


CREATE INDEX events_by_digest ON public.events USING btree (digest);


CREATE INDEX events_by_kind ON public.events USING btree (kind, seq);


CREATE INDEX events_by_policy ON public.events USING btree (policy_revision, seq);


CREATE INDEX events_by_request ON public.events USING btree (request_id, seq);


CREATE INDEX events_by_time ON public.events USING btree (at, seq);


CREATE INDEX links_by_owner ON public.links USING btree (owner);


CREATE INDEX links_by_target ON public.links USING btree (target);


CREATE INDEX manifests_by_file ON public.manifests USING btree (file);


CREATE INDEX manifests_by_name ON public.manifests USING btree (name);


CREATE INDEX objects_by_name ON public.objects USING btree (environment, api_version, kind, name);


CREATE INDEX objects_due ON public.objects USING btree (environment, api_version, kind) WHERE due;


CREATE INDEX objects_reported ON public.objects USING btree (environment) WHERE (NOT due);


CREATE INDEX parties_by_party ON public.parties USING btree (role, party);


CREATE INDEX request_field_texts_by_trigram ON public.request_field_texts USING gin (public.trigrams(field_text)) WITH (fastupdate=off);


CREATE INDEX request_items_by_name ON public.request_items USING btree (name, request_seq, template);


CREATE INDEX request_items_by_request ON public.request_items USING btree (request_id, resource_id);


CREATE INDEX request_items_by_resource ON public.request_items USING btree (resource_id, request_seq);


CREATE INDEX request_items_by_search ON public.request_items USING btree (request_seq, search_text, template, name);


CREATE INDEX request_items_by_template ON public.request_items USING btree (template, request_seq) WHERE (template <> ''::text);


CREATE INDEX request_items_by_trigram ON public.request_items USING gin (public.trigrams(search_text)) WITH (fastupdate=off);


CREATE INDEX requests_by_approval ON public.requests USING btree (approved_at) WHERE (approved_at IS NOT NULL);


CREATE INDEX requests_by_campaign ON public.requests USING btree (campaign_id, seq) WHERE (campaign_id <> ''::text);


CREATE INDEX requests_by_risk ON public.requests USING btree (risk, seq) WHERE (risk > 0);


CREATE INDEX requests_by_state ON public.requests USING btree (state, seq);


CREATE INDEX requests_by_team ON public.requests USING btree (team, seq);


CREATE INDEX requests_due ON public.requests USING btree (due_at) WHERE (due_at IS NOT NULL);


CREATE INDEX resource_names_by_resource ON public.resource_names USING btree (resource_id);


CREATE INDEX resources_by_expiry ON public.resources USING btree (expires_at) WHERE (expires_at IS NOT NULL);


CREATE INDEX resources_by_name ON public.resources USING btree (name, id, removed, search_text, environment, template);


CREATE INDEX resources_by_service ON public.resources USING btree (team, service) WHERE (service <> ''::text);


CREATE INDEX resources_by_status ON public.resources USING btree (status, name, id);


CREATE INDEX resources_by_team ON public.resources USING btree (team, environment, removed, template, id);


CREATE INDEX resources_by_template ON public.resources USING btree (template, removed, name, id, version, search_text);


CREATE INDEX resources_by_trigram ON public.resources USING gin (public.trigrams((((chr(10) || substr(name, 1, 2)) || ' '::text) || search_text))) WITH (gin_pending_list_limit='256');


CREATE INDEX resources_edited ON public.resources USING btree (name, id) WHERE (edited OR (record_edited_in <> ''::text));


CREATE INDEX resources_of_team ON public.resources USING btree (team, removed, name, id, environment, template, search_text);


CREATE INDEX resources_removed ON public.resources USING btree (name, id) WHERE removed;


CREATE INDEX resources_with_other_names ON public.resources USING btree (environment, removed, search_text) WHERE (search_text <> lower(name));


CREATE INDEX reviews_by_request ON public.reviews USING btree (request_id);


CREATE INDEX river_job_args_index ON public.river_job USING gin (args);


CREATE INDEX river_job_kind ON public.river_job USING btree (kind);


CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);


CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);


CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);


CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));


CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);


CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);


CREATE INDEX session_items_by_expiry ON public.session_items USING btree (expires_at);


CREATE INDEX session_items_by_session ON public.session_items USING btree (session_hash);


CREATE INDEX sessions_by_expiry ON public.sessions USING btree (expires_at);


CREATE INDEX steps_by_head ON public.steps USING btree (head);


CREATE INDEX steps_by_landed ON public.steps USING btree (landed);


CREATE INDEX steps_by_state ON public.steps USING btree (state);


ALTER TABLE ONLY public.access_items
    ADD CONSTRAINT access_items_review_id_fkey FOREIGN KEY (review_id) REFERENCES public.access_reviews(id);


ALTER TABLE ONLY public.alarms
    ADD CONSTRAINT alarms_resource_id_fkey FOREIGN KEY (resource_id) REFERENCES public.resources(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.applies
    ADD CONSTRAINT applies_request_id_fkey FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.campaign_items
    ADD CONSTRAINT campaign_items_campaign_id_fkey FOREIGN KEY (campaign_id) REFERENCES public.campaigns(id);


ALTER TABLE ONLY public.claims
    ADD CONSTRAINT claims_request_id_fkey FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.evaluations
    ADD CONSTRAINT evaluations_request_id_fkey1 FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.exceptions
    ADD CONSTRAINT exceptions_resource_id_fkey FOREIGN KEY (resource_id) REFERENCES public.resources(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.gate_uses
    ADD CONSTRAINT gate_uses_request_id_fkey FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.objects
    ADD CONSTRAINT objects_resource_id_fkey FOREIGN KEY (resource_id) REFERENCES public.resources(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.parties
    ADD CONSTRAINT parties_request_id_fkey FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.plan_texts
    ADD CONSTRAINT plan_texts_request_id_fkey FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.request_field_texts
    ADD CONSTRAINT request_field_texts_request_seq_fkey FOREIGN KEY (request_seq) REFERENCES public.requests(seq);


ALTER TABLE ONLY public.request_items
    ADD CONSTRAINT request_items_request_id_fkey FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.resource_names
    ADD CONSTRAINT resource_names_resource_id_fkey FOREIGN KEY (resource_id) REFERENCES public.resources(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_request_id_fkey FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.revision_reads
    ADD CONSTRAINT revision_reads_request_id_fkey FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_request_id_fkey1 FOREIGN KEY (request_id) REFERENCES public.requests(id);


ALTER TABLE ONLY public.session_items
    ADD CONSTRAINT session_items_session_hash_fkey FOREIGN KEY (session_hash) REFERENCES public.sessions(token_hash) ON DELETE CASCADE;


ALTER TABLE ONLY public.steps
    ADD CONSTRAINT steps_request_id_fkey FOREIGN KEY (request_id) REFERENCES public.requests(id);


