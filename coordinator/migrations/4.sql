-- Each change that a person has made to a project's main version, numbered from 1.
CREATE TABLE revisions (
    project TEXT NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    author TEXT NOT NULL,
    -- 'push', 'merge', 'edit' or 'restore'.
    kind TEXT NOT NULL,
    PRIMARY KEY (project, number)
);

-- The files that a revision changed, as they were before it.
CREATE TABLE replaced_files (
    project TEXT NOT NULL,
    revision BIGINT NOT NULL,
    path TEXT NOT NULL,
    existed BIGINT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (project, revision, path)
);
CREATE INDEX replaced_files_by_path ON replaced_files (project, path, revision);

-- JSON: where the secret may be typed or sent. NULL until it has been given its first origins.
ALTER TABLE secrets ADD COLUMN origins TEXT;
-- A server gives an existing secret its origins as it starts, from what main has then.
INSERT INTO settings SELECT 'secrets lack origins', '' WHERE EXISTS (SELECT 1 FROM secrets);

-- JSON: a schedule that could not start. Its row's `run_id` names no run.
ALTER TABLE outbox ADD COLUMN schedule TEXT;

-- The web app's forms that have been acted on, so that one that is sent again does nothing more.
CREATE TABLE sent_forms (
    digest TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    -- What came of it. NULL while it is being acted on.
    outcome TEXT
);

-- The editions of tests whose latest run on a branch with proposals has failed.
CREATE TABLE failed_verifications (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    test_id TEXT NOT NULL,
    edition TEXT NOT NULL,
    run_id TEXT NOT NULL,
    PRIMARY KEY (project, name, test_id, edition)
);
