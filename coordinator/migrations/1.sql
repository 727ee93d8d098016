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
    started_at BIGINT NOT NULL,
    finished_at BIGINT
);
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX runs_by_state ON runs (state);

CREATE TABLE tests (
    run_id TEXT NOT NULL REFERENCES runs (id),
    test_id TEXT NOT NULL,
    -- JSON: name, file, domain, priority, tags and tickets.
    about TEXT NOT NULL,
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
    started_at BIGINT NOT NULL,
    finished_at BIGINT
);
CREATE INDEX attempts_by_run ON attempts (run_id, started_at);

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
