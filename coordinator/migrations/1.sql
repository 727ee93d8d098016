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
    finished_at BIGINT
);
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX runs_by_commit ON runs (commit_id);
CREATE INDEX runs_by_state ON runs (state);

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
    finished_at BIGINT
);
CREATE INDEX attempts_by_run ON attempts (run_id, started_at);
CREATE INDEX attempts_running ON attempts (run_id) WHERE status = 'pending';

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

CREATE TABLE locks (
    project TEXT NOT NULL,
    base_url TEXT NOT NULL,
    name TEXT NOT NULL,
    attempt_id TEXT NOT NULL REFERENCES attempts (id),
    PRIMARY KEY (project, base_url, name)
);

-- The runs that are waiting to have an environment to themselves. The oldest bars all others from it.
CREATE TABLE turns (
    run_id TEXT PRIMARY KEY REFERENCES runs (id),
    project TEXT NOT NULL,
    base_url TEXT NOT NULL,
    since BIGINT NOT NULL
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
    failure TEXT
);
CREATE INDEX results_by_test ON results (setting, test_id, at);
CREATE INDEX results_by_branch ON results (setting, branch);

CREATE TABLE todos (
    id INTEGER PRIMARY KEY,
    environment TEXT NOT NULL,
    need TEXT NOT NULL,
    summary TEXT NOT NULL,
    occurrences BIGINT NOT NULL,
    last_run TEXT NOT NULL REFERENCES runs (id),
    done_at BIGINT
);
CREATE UNIQUE INDEX todos_open ON todos (environment, need) WHERE done_at IS NULL;
