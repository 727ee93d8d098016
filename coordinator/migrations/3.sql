-- The first released schema. It runs on SQLite and on PostgreSQL.

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    environment TEXT NOT NULL,
    base_url TEXT NOT NULL,
    browser TEXT NOT NULL,
    -- The process that the run belongs to.
    owner TEXT NOT NULL,
    state TEXT NOT NULL,
    error TEXT,
    commit_id TEXT,
    -- JSON, both.
    context TEXT NOT NULL,
    review TEXT,
    started_at BIGINT NOT NULL,
    finished_at BIGINT,
    trace_id TEXT,
    idempotency_key TEXT,
    -- Of the request, less its secrets.
    digest TEXT,
    -- A sensitivity run.
    seeded BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX runs_by_commit ON runs (commit_id);
CREATE INDEX runs_by_state ON runs (state);
CREATE UNIQUE INDEX runs_by_key ON runs (project, idempotency_key);
CREATE INDEX runs_by_project ON runs (project, started_at);
CREATE INDEX runs_with_defects ON runs (project, started_at) WHERE seeded = 1;

CREATE TABLE tests (
    run_id TEXT NOT NULL REFERENCES runs (id),
    test_id TEXT NOT NULL,
    -- JSON: name, file, domain, priority, tags and tickets.
    about TEXT NOT NULL,
    -- JSON: its login test, what it needs, and whether it may be run again.
    links TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    PRIMARY KEY (run_id, test_id)
);

CREATE TABLE attempts (
    id TEXT PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs (id),
    test_id TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    hypothesis TEXT,
    alone BIGINT NOT NULL,
    -- JSON: what the review needs of its evidence.
    trace TEXT NOT NULL DEFAULT '{}',
    started_at BIGINT NOT NULL,
    finished_at BIGINT,
    node TEXT NOT NULL DEFAULT '',
    runner TEXT NOT NULL DEFAULT '',
    way TEXT NOT NULL DEFAULT 'direct',
    ready_at BIGINT,
    lost BIGINT NOT NULL DEFAULT 0,
    -- Retention has removed its evidence.
    pruned BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX attempts_by_run ON attempts (run_id, started_at);
CREATE INDEX attempts_with_evidence ON attempts (started_at) WHERE pruned = 0;
CREATE INDEX attempts_by_test ON attempts (run_id, test_id);

CREATE TABLE steps (
    attempt_id TEXT NOT NULL REFERENCES attempts (id),
    number BIGINT NOT NULL,
    -- JSON, both.
    result TEXT NOT NULL,
    evidence TEXT NOT NULL,
    PRIMARY KEY (attempt_id, number)
);

-- How long each test took when it last passed, for starting the longest first.
CREATE TABLE durations (
    project TEXT NOT NULL,
    test_id TEXT NOT NULL,
    milliseconds BIGINT NOT NULL,
    PRIMARY KEY (project, test_id)
);

-- Each test's final passes and failures.
CREATE TABLE results (
    -- The project, the environment and the browser.
    setting TEXT NOT NULL,
    test_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    run_id TEXT NOT NULL REFERENCES runs (id),
    attempt_id TEXT REFERENCES attempts (id),
    commit_id TEXT,
    branch TEXT,
    -- The cause and the step; NULL for a pass.
    failure TEXT,
    -- It passed on a rerun.
    flaky BIGINT NOT NULL DEFAULT 0,
    -- That of the step that failed.
    message TEXT,
    -- Its branch, or empty for the main one.
    line TEXT NOT NULL DEFAULT ''
);
CREATE INDEX results_by_test ON results (setting, test_id, at);
CREATE INDEX results_by_branch ON results (setting, branch);
CREATE INDEX results_by_attempt ON results (attempt_id);

CREATE TABLE todos (
    id INTEGER PRIMARY KEY,
    environment TEXT NOT NULL,
    need TEXT NOT NULL,
    summary TEXT NOT NULL,
    occurrences BIGINT NOT NULL,
    last_run TEXT NOT NULL REFERENCES runs (id),
    done_at BIGINT,
    project TEXT NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX todos_open ON todos (project, environment, need) WHERE done_at IS NULL;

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

-- What each test's checks were when it was last seen.
CREATE TABLE outlines (
    project TEXT NOT NULL,
    line TEXT NOT NULL,
    test_id TEXT NOT NULL,
    -- JSON.
    outline TEXT NOT NULL,
    PRIMARY KEY (project, line, test_id)
);

CREATE TABLE check_changes (
    project TEXT NOT NULL,
    -- A digest, by which a heal that many runs report is kept once.
    id TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- JSON.
    change TEXT NOT NULL,
    PRIMARY KEY (project, id)
);

-- The latest run of each version of a test.
CREATE TABLE versions (
    project TEXT NOT NULL,
    test_id TEXT NOT NULL,
    digest TEXT NOT NULL,
    setting TEXT NOT NULL,
    run_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    status TEXT NOT NULL,
    -- The latest attempt in which no step failed.
    whole TEXT,
    -- JSON: the strength of its checks, and what it touched.
    survey TEXT,
    surveyed_at BIGINT NOT NULL,
    PRIMARY KEY (project, test_id, digest)
);

-- A quarantine or a release that a person has set.
CREATE TABLE flags (
    project TEXT NOT NULL,
    test_id TEXT NOT NULL,
    -- JSON.
    flag TEXT NOT NULL,
    PRIMARY KEY (project, test_id)
);

-- What people have said of defects that were missed.
CREATE TABLE triages (
    project TEXT NOT NULL,
    test_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- JSON.
    triage TEXT NOT NULL
);
CREATE INDEX triages_by_project ON triages (project);

CREATE TABLE change_sets (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    -- A ticket's key, or a branch's name.
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    opened_at BIGINT NOT NULL,
    ended_at BIGINT,
    -- JSON: how it stood as it ended.
    overview TEXT
);
CREATE UNIQUE INDEX change_sets_open ON change_sets (project, name) WHERE state = 'open';
CREATE INDEX change_sets_by_name ON change_sets (project, name, opened_at);

CREATE TABLE proposals (
    change_set TEXT NOT NULL REFERENCES change_sets (id),
    path TEXT NOT NULL,
    -- JSON: its versions, its author and its decision.
    facts TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (change_set, path)
);

-- A branch can have these without a change set.
CREATE TABLE branch_recordings (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (project, name, path)
);

-- The editions of tests that have passed on a branch with proposals.
CREATE TABLE passes (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    test_id TEXT NOT NULL,
    edition TEXT NOT NULL,
    run_id TEXT NOT NULL,
    PRIMARY KEY (project, name, test_id, edition)
);

CREATE TABLE connections (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    -- In lower case. Empty for one that only notifies.
    repository TEXT NOT NULL,
    only_failures BIGINT NOT NULL,
    -- Encrypted JSON.
    settings BYTEA NOT NULL,
    -- Until then a coordinator is sending on it, or its service has to be left alone.
    free_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX connections_by_name ON connections (project, name);

-- What each connection is to be told of each run. The message itself is made as it is sent.
CREATE TABLE outbox (
    -- Empty if the run asked for a status and no connection fits.
    connection_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    project TEXT NOT NULL,
    -- For a status: its branch, and the key of that one's change set.
    branch TEXT NOT NULL,
    name TEXT NOT NULL,
    -- Since when it has been waiting; NULL once it is sent or given up.
    due_at BIGINT,
    -- It grows with each cause to send again, so that one that comes during a delivery is not lost.
    generation BIGINT NOT NULL,
    tries BIGINT NOT NULL,
    error TEXT,
    PRIMARY KEY (run_id, connection_id)
);
CREATE INDEX outbox_due ON outbox (connection_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX outbox_by_name ON outbox (project, name);
CREATE INDEX outbox_by_connection ON outbox (connection_id, run_id);

CREATE TABLE schedules (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    -- JSON.
    schedule TEXT NOT NULL,
    PRIMARY KEY (project, name)
);
