-- The journal says who holds which lock, and whose turn it is to be alone.
DROP TABLE locks;
DROP TABLE turns;
DROP INDEX attempts_running;

-- One row. Whoever has locked it may add to the journal.
CREATE TABLE clock (
    -- The id of the journal's last entry.
    head BIGINT NOT NULL,
    -- When a coordinator last held it, and since when one has without a gap.
    ticked_at BIGINT NOT NULL,
    up_since BIGINT NOT NULL
);
INSERT INTO clock VALUES (0, 0, 0);

-- Every change to an open run, numbered with no gaps. A run's entries go a day after it has ended.
CREATE TABLE journal (
    id BIGINT PRIMARY KEY,
    run_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- JSON.
    change TEXT NOT NULL
);
CREATE INDEX journal_by_run ON journal (run_id, id);

-- What an open run's jobs are made of, encrypted.
CREATE TABLE inputs (
    run_id TEXT NOT NULL,
    name TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (run_id, name)
);

ALTER TABLE runs ADD COLUMN trace_id TEXT;
ALTER TABLE runs ADD COLUMN idempotency_key TEXT;
-- Of the request, less its secrets.
ALTER TABLE runs ADD COLUMN digest TEXT;
CREATE UNIQUE INDEX runs_by_key ON runs (project, idempotency_key);
CREATE INDEX runs_by_project ON runs (project, started_at);

ALTER TABLE attempts ADD COLUMN node TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN runner TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN way TEXT NOT NULL DEFAULT 'direct';
ALTER TABLE attempts ADD COLUMN ready_at BIGINT;
ALTER TABLE attempts ADD COLUMN lost BIGINT NOT NULL DEFAULT 0;
-- Retention has removed its evidence.
ALTER TABLE attempts ADD COLUMN pruned BIGINT NOT NULL DEFAULT 0;
CREATE INDEX attempts_with_evidence ON attempts (started_at) WHERE pruned = 0;
CREATE INDEX results_by_attempt ON results (attempt_id);

ALTER TABLE todos ADD COLUMN project TEXT NOT NULL DEFAULT '';
UPDATE todos SET project = (SELECT project FROM runs WHERE runs.id = last_run);
DROP INDEX todos_open;
CREATE UNIQUE INDEX todos_open ON todos (project, environment, need) WHERE done_at IS NULL;

CREATE TABLE nodes (
    id TEXT PRIMARY KEY,
    -- JSON: its name, slots, abilities, projects and lease.
    about TEXT NOT NULL,
    seen_at BIGINT NOT NULL
);

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- SHA-256.
    hash TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    -- JSON.
    projects TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);

-- A project's stored files.
CREATE TABLE files (
    project TEXT NOT NULL,
    -- 'source', 'asset' or 'recording'; 'lesson' for those taught on the server; 'seen' for the last reprise.yaml that a run sent.
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (project, kind, name)
);

CREATE TABLE secrets (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    -- Encrypted.
    content BYTEA NOT NULL,
    PRIMARY KEY (project, name)
);

-- What all coordinators must agree on.
CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    content TEXT NOT NULL
);

-- What a list of runs shows and is filtered by, apart from the runs' large rows.
CREATE TABLE listings (
    run_id TEXT PRIMARY KEY REFERENCES runs (id),
    project TEXT NOT NULL,
    environment TEXT NOT NULL,
    -- Its verdict, or 'running' or 'cancelled'.
    standing TEXT NOT NULL,
    -- Its id, plan, branch, commit and headline in lower case, to be searched.
    words TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    -- JSON.
    summary TEXT NOT NULL
);
CREATE INDEX listings_by_time ON listings (started_at);
CREATE INDEX attempts_by_test ON attempts (run_id, test_id);

CREATE TABLE marks (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    run_id TEXT NOT NULL REFERENCES runs (id),
    test_id TEXT NOT NULL,
    step BIGINT NOT NULL,
    at BIGINT NOT NULL,
    -- A later mark on the step has taken its place.
    replaced BIGINT NOT NULL DEFAULT 0,
    -- JSON, both.
    receipt TEXT NOT NULL,
    example TEXT NOT NULL
);
CREATE INDEX marks_by_run ON marks (run_id);

-- One for each run that passed by a lesson, and for each mark that confirmed one.
CREATE TABLE confirmations (
    project TEXT NOT NULL,
    lesson TEXT NOT NULL,
    run_id TEXT NOT NULL,
    -- Empty for a run's own.
    mark TEXT NOT NULL
);
CREATE INDEX confirmations_by_run ON confirmations (run_id);

CREATE TABLE chat (
    run_id TEXT NOT NULL REFERENCES runs (id),
    at BIGINT NOT NULL,
    -- JSON: who asked what, and the answer.
    exchange TEXT NOT NULL
);
CREATE INDEX chat_by_run ON chat (run_id);

-- Who is signed in to the web app.
CREATE TABLE sessions (
    -- SHA-256 of the cookie.
    hash TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
