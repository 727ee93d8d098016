//! The SQL for change sets, their proposals, and the recordings and passes that a branch's runs leave. Change sets and
//! proposals are written only under the database's lock.

use crate::clock::now;
use crate::db::{Database, all, execute, first, insert, pairs, rows, to_json, values};
use crate::error::Result;
use crate::names::random_name;
use crate::outbox;
use reprise_domain::change_sets::files::ProjectFiles;
use reprise_domain::change_sets::overview::{ChangeSetSummary, Overview, RunsByEdition, Verifications};
use reprise_domain::change_sets::set::{ChangeSet, ChangeSetState, Proposal};
use reprise_domain::recording;
use reprise_domain::results::Run;
use reprise_language::ids::{RunId, TestId};
use sqlx::AnyConnection;
use std::collections::BTreeMap;

const REPLACE_RECORDING: &str = "ON CONFLICT (project, name, path) DO UPDATE SET content = excluded.content";
const MOST_LISTED: u32 = 200;

struct SetRow {
    id: String,
    name: String,
    state: ChangeSetState,
    opened_at: i64,
    ended_at: Option<i64>,
}

struct ProposalRow {
    path: String,
    facts: Proposal,
    content: Vec<u8>,
}

struct PassRow {
    test_id: TestId,
    edition: String,
    run_id: RunId,
}

rows!(SetRow { id, name, state, opened_at, ended_at });
rows!(ProposalRow { path, facts, content });
rows!(PassRow { test_id, edition, run_id });

/// The content of new recordings made on branches, keyed by project, change set key and test.
pub type BranchRecordings = BTreeMap<(String, String, TestId), String>;

/// Returns the branch's open change set. If there is none, the result has an empty id and holds only the branch's
/// recordings.
pub async fn open(connection: &mut AnyConnection, project: &str, key: &str) -> Result<ChangeSet> {
    let sql = "SELECT id FROM change_sets WHERE project = $1 AND name = $2 AND state = 'open'";
    let id: String = first(&mut *connection, sql, values![project, key]).await?.unwrap_or_default();
    let sql = "SELECT path, facts, content FROM proposals WHERE change_set = $1";
    let rows: Vec<ProposalRow> = all(&mut *connection, sql, values![&id]).await?;
    let proposals = rows.into_iter().map(|row| (row.path, Proposal { content: row.content, ..row.facts })).collect();
    let sql = "SELECT path, content FROM branch_recordings WHERE project = $1 AND name = $2";
    let recordings = ProjectFiles(pairs(connection, sql, values![project, key]).await?);
    Ok(ChangeSet { id, key: key.to_owned(), state: ChangeSetState::Open, ended_at: None, proposals, recordings })
}

/// Writes the parts of `set` that differ from `before`. A change set is created along with its first proposal.
pub async fn write(
    connection: &mut AnyConnection,
    project: &str,
    before: &ChangeSet,
    set: &mut ChangeSet,
) -> Result<()> {
    if set.id.is_empty() && !set.proposals.is_empty() {
        set.id = random_name(10);
        let sql = "INSERT INTO change_sets VALUES ($1, $2, $3, 'open', $4, NULL, NULL)";
        execute(&mut *connection, sql, values![&set.id, project, &set.key, now()]).await?;
    }
    for path in before.proposals.keys().filter(|path| !set.proposals.contains_key(*path)) {
        let sql = "DELETE FROM proposals WHERE change_set = $1 AND path = $2";
        execute(&mut *connection, sql, values![&set.id, path]).await?;
    }

    let changed = set.proposals.iter().filter(|(path, proposal)| before.proposals.get(*path) != Some(proposal));
    let rows = changed.map(|(path, proposal)| Ok(values![&set.id, path, to_json(proposal)?, proposal.content.clone()]));
    let conflict = "ON CONFLICT (change_set, path) DO UPDATE SET facts = excluded.facts, content = excluded.content";
    insert(connection, "proposals", rows.collect::<Result<_>>()?, conflict).await?;

    let changed = set.recordings.0.iter().filter(|(path, content)| before.recordings.0.get(*path) != Some(content));
    let rows = changed.map(|(path, content)| values![project, &set.key, path, content.clone()]).collect();
    insert(connection, "branch_recordings", rows, REPLACE_RECORDING).await?;

    if before.proposals == set.proposals { Ok(()) } else { outbox::restate(connection, project, &set.key).await }
}

/// Ends a change set. Its proposals stay, so that nothing that was typed is lost.
pub async fn end(connection: &mut AnyConnection, project: &str, overview: &Overview) -> Result<()> {
    let sql = "UPDATE change_sets SET state = $1, overview = $2, ended_at = $3 WHERE id = $4";
    execute(
        &mut *connection,
        sql,
        values![overview.state.as_str(), to_json(overview)?, overview.ended_at, &overview.id],
    )
    .await?;
    for table in ["branch_recordings", "passes", "failed_verifications"] {
        let sql = format!("DELETE FROM {table} WHERE project = $1 AND name = $2");
        execute(&mut *connection, &sql, values![project, &overview.key]).await?;
    }
    outbox::restate(connection, project, &overview.key).await
}

/// Returns the passes and failures of tests on the branch whose evidence is still kept.
pub async fn verifications(connection: &mut AnyConnection, project: &str, key: &str) -> Result<Verifications> {
    let passes = runs_in(connection, "passes", project, key).await?;
    Ok(Verifications { passes, failures: runs_in(connection, "failed_verifications", project, key).await? })
}

async fn runs_in(connection: &mut AnyConnection, table: &str, project: &str, key: &str) -> Result<RunsByEdition> {
    let sql = format!(
        "SELECT test_id, edition, run_id FROM {table} own WHERE project = $1 AND name = $2 AND EXISTS ( \
         SELECT 1 FROM attempts WHERE attempts.run_id = own.run_id AND attempts.test_id = own.test_id AND pruned = 0)"
    );
    let rows: Vec<PassRow> = all(connection, &sql, values![project, key]).await?;
    Ok(rows.into_iter().map(|row| ((row.test_id, row.edition), row.run_id)).collect())
}

/// Notes which editions of its tests a run of a branch has passed, which verifies their proposals, and which it has failed.
pub async fn add_verifications(db: &Database, run: &Run, [passed, failed]: [Vec<(&TestId, &String)>; 2]) -> Result<()> {
    if passed.is_empty() && failed.is_empty() {
        return Ok(());
    }
    let row = |(test, edition): (&TestId, &String)| values![&run.project, run.context.key(), test, edition, &run.id];
    let conflict = "ON CONFLICT (project, name, test_id, edition) DO UPDATE SET run_id = excluded.run_id";
    let connection = &mut *db.connection().await?;
    insert(connection, "passes", passed.into_iter().map(row).collect(), conflict).await?;
    insert(connection, "failed_verifications", failed.into_iter().map(row).collect(), conflict).await?;
    let sql = "DELETE FROM failed_verifications WHERE project = $1 AND name = $2 AND (test_id, edition) IN ( \
               SELECT test_id, edition FROM passes WHERE project = $1 AND name = $2 AND run_id = $3)";
    execute(connection, sql, values![&run.project, run.context.key(), &run.id]).await.map(drop)
}

pub async fn keep_branch_recordings(connection: &mut AnyConnection, recordings: BranchRecordings) -> Result<()> {
    let rows = recordings
        .into_iter()
        .map(|((project, key, test), content)| values![project, key, recording::path(&test), content.into_bytes()]);
    insert(connection, "branch_recordings", rows.collect(), REPLACE_RECORDING).await
}

pub async fn summaries(db: &Database, project: &str) -> Result<Vec<ChangeSetSummary>> {
    let sql = "SELECT id, name, state, opened_at, ended_at FROM change_sets WHERE project = $1 \
               ORDER BY state <> 'open', opened_at DESC LIMIT $2";
    let mut summaries = Vec::new();
    for row in all::<SetRow>(&db.pool, sql, values![project, MOST_LISTED]).await? {
        let opened_at = row.opened_at;
        let set = without_contents(db, row).await?;
        summaries.push(ChangeSetSummary {
            proposals: set.proposals.len(),
            awaiting: set.awaiting(),
            id: set.id,
            key: set.key,
            state: set.state,
            opened_at,
        });
    }
    Ok(summaries)
}

pub async fn latest(db: &Database, project: &str, key: &str) -> Result<Option<ChangeSet>> {
    let sql = "SELECT id, name, state, opened_at, ended_at FROM change_sets WHERE project = $1 AND name = $2 \
               ORDER BY state <> 'open', opened_at DESC LIMIT 1";
    match first(&db.pool, sql, values![project, key]).await? {
        Some(row) => without_contents(db, row).await.map(Some),
        None => Ok(None),
    }
}

/// Returns a change set as it stood when it ended. `which` is its id, or the key of which it is the latest.
pub async fn ended(db: &Database, project: &str, which: &str) -> Result<Option<Overview>> {
    let sql = "SELECT overview FROM change_sets WHERE project = $1 AND $2 IN (id, name) AND state <> 'open' \
               ORDER BY opened_at DESC LIMIT 1";
    first(&db.pool, sql, values![project, which]).await
}

async fn without_contents(db: &Database, SetRow { id, name, state, ended_at, .. }: SetRow) -> Result<ChangeSet> {
    let proposals = pairs(&db.pool, "SELECT path, facts FROM proposals WHERE change_set = $1", values![&id]).await?;
    Ok(ChangeSet { id, key: name, state, ended_at, proposals, recordings: ProjectFiles::default() })
}
