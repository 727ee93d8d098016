//! Change sets, their proposals, and what a branch's runs leave. A change set is written only under the journal's lock.

use super::sql::{all, execute, first, insert, values};
use super::{Store, parsed, word};
use crate::{Result, now, random_name};
use reprise_domain::change_sets::files::ProjectFiles;
use reprise_domain::change_sets::overview::{Overview, Passes};
use reprise_domain::change_sets::set::{ChangeSet, ChangeSetState, Proposal};
use reprise_language::ids::{RunId, TestId};
use serde::Serialize;
use sqlx::AnyConnection;

pub const REPLACE_RECORDING: &str = "ON CONFLICT (project, name, path) DO UPDATE SET content = excluded.content";
const MOST_LISTED: u32 = 200;

#[derive(Serialize)]
pub struct Listed {
    pub id: String,
    pub key: String,
    pub state: ChangeSetState,
    pub opened_at: i64,
    pub proposals: usize,
    pub awaiting: usize,
}

/// The branch's open change set. If it has none, one with no id yet, which has only the branch's recordings.
pub async fn open(connection: &mut AnyConnection, project: &str, key: &str) -> Result<ChangeSet> {
    let sql = "SELECT id FROM change_sets WHERE project = $1 AND name = $2 AND state = 'open'";
    let (id,) = first::<(String,)>(&mut *connection, sql, values![project, key]).await?.unwrap_or_default();
    let rows: Vec<(String, String, Vec<u8>)> =
        all(&mut *connection, "SELECT path, facts, content FROM proposals WHERE change_set = $1", values![&id]).await?;
    let proposals = rows
        .into_iter()
        .map(|(path, facts, content)| Ok((path, Proposal { content, ..serde_json::from_str(&facts)? })))
        .collect::<Result<_>>()?;
    let recordings = all(
        connection,
        "SELECT path, content FROM branch_recordings WHERE project = $1 AND name = $2",
        values![project, key],
    )
    .await?;
    Ok(ChangeSet {
        id,
        key: key.to_owned(),
        state: ChangeSetState::Open,
        ended_at: None,
        proposals,
        recordings: ProjectFiles(recordings.into_iter().collect()),
    })
}

/// Writes what differs from `before`. A change set begins with its first proposal.
pub async fn write(
    connection: &mut AnyConnection,
    project: &str,
    before: &ChangeSet,
    set: &mut ChangeSet,
) -> Result<()> {
    if set.id.is_empty() && !set.proposals.is_empty() {
        set.id = random_name(10);
        execute(
            &mut *connection,
            "INSERT INTO change_sets VALUES ($1, $2, $3, 'open', $4, NULL, NULL)",
            values![&set.id, project, &set.key, now()],
        )
        .await?;
    }
    for path in before.proposals.keys().filter(|path| !set.proposals.contains_key(*path)) {
        execute(&mut *connection, "DELETE FROM proposals WHERE change_set = $1 AND path = $2", values![&set.id, path])
            .await?;
    }
    let changed = set.proposals.iter().filter(|(path, proposal)| before.proposals.get(*path) != Some(proposal));
    let rows = changed
        .map(|(path, proposal)| Ok(values![&set.id, path, serde_json::to_string(proposal)?, proposal.content.clone()]))
        .collect::<Result<_>>()?;
    insert(
        connection,
        "proposals",
        rows,
        "ON CONFLICT (change_set, path) DO UPDATE SET facts = excluded.facts, content = excluded.content",
    )
    .await?;
    let changed = set.recordings.0.iter().filter(|(path, content)| before.recordings.0.get(*path) != Some(content));
    insert(
        connection,
        "branch_recordings",
        changed.map(|(path, content)| values![project, &set.key, path, content.clone()]).collect(),
        REPLACE_RECORDING,
    )
    .await?;
    if before.proposals == set.proposals { Ok(()) } else { super::outbox::restate(connection, project, &set.key).await }
}

/// Its proposals stay, so that nothing that was typed is lost.
pub async fn end(connection: &mut AnyConnection, project: &str, overview: &Overview) -> Result<()> {
    let values = values![overview.state.as_str(), serde_json::to_string(overview)?, &overview.id, overview.ended_at];
    execute(&mut *connection, "UPDATE change_sets SET state = $1, overview = $2, ended_at = $4 WHERE id = $3", values)
        .await?;
    for table in ["branch_recordings", "passes"] {
        execute(
            &mut *connection,
            &format!("DELETE FROM {table} WHERE project = $1 AND name = $2"),
            values![project, &overview.key],
        )
        .await?;
    }
    super::outbox::restate(connection, project, &overview.key).await
}

/// Those whose evidence is still kept.
pub async fn passes(connection: &mut AnyConnection, project: &str, key: &str) -> Result<Passes> {
    let sql = "SELECT test_id, edition, run_id FROM passes WHERE project = $1 AND name = $2 AND EXISTS ( \
               SELECT 1 FROM attempts WHERE attempts.run_id = passes.run_id AND attempts.test_id = passes.test_id AND pruned = 0)";
    let rows: Vec<(String, String, String)> = all(connection, sql, values![project, key]).await?;
    Ok(rows.into_iter().map(|(test, edition, run)| ((test.into(), edition), run.into())).collect())
}

impl Store {
    /// The open ones first, and then the newest.
    pub async fn change_sets(&self, project: &str) -> Result<Vec<Listed>> {
        let sql = "SELECT id, name, state, opened_at FROM change_sets WHERE project = $1 ORDER BY state <> 'open', opened_at DESC LIMIT $2";
        let mut listed = Vec::new();
        for (id, key, state, opened_at) in
            all::<(String, String, String, i64)>(&self.pool, sql, values![project, MOST_LISTED]).await?
        {
            let set = self.bare_set(id, key, &state).await?;
            listed.push(Listed {
                proposals: set.proposals.len(),
                awaiting: set.awaiting(),
                id: set.id,
                key: set.key,
                state: set.state,
                opened_at,
            });
        }
        Ok(listed)
    }

    /// The latest with that key, whatever its state, and without its contents.
    pub async fn latest_set(&self, project: &str, key: &str) -> Result<Option<ChangeSet>> {
        let sql = "SELECT id, state, ended_at FROM change_sets WHERE project = $1 AND name = $2 ORDER BY state <> 'open', opened_at DESC LIMIT 1";
        match first::<(String, String, Option<i64>)>(&self.pool, sql, values![project, key]).await? {
            Some((id, state, ended_at)) => {
                Ok(Some(ChangeSet { ended_at, ..self.bare_set(id, key.to_owned(), &state).await? }))
            }
            None => Ok(None),
        }
    }

    async fn bare_set(&self, id: String, key: String, state: &str) -> Result<ChangeSet> {
        let proposals =
            parsed(all(&self.pool, "SELECT path, facts FROM proposals WHERE change_set = $1", values![&id]).await?)?;
        Ok(ChangeSet {
            state: word("state", state, ChangeSetState::from_word)?,
            recordings: ProjectFiles::default(),
            ended_at: None,
            id,
            key,
            proposals,
        })
    }

    /// By its id, or the latest with that key.
    pub async fn ended_set(&self, project: &str, which: &str) -> Result<Option<Overview>> {
        let sql = "SELECT overview FROM change_sets WHERE project = $1 AND $2 IN (id, name) AND state <> 'open' ORDER BY opened_at DESC LIMIT 1";
        Ok(first::<(String,)>(&self.pool, sql, values![project, which])
            .await?
            .map(|(json,)| serde_json::from_str(&json))
            .transpose()?)
    }

    pub async fn add_passes(
        &self,
        project: &str,
        key: &str,
        run: &RunId,
        editions: Vec<(&TestId, &String)>,
    ) -> Result<()> {
        let rows = editions.into_iter().map(|(test, edition)| values![project, key, test, edition, run]).collect();
        insert(
            &mut *self.connection().await?,
            "passes",
            rows,
            "ON CONFLICT (project, name, test_id, edition) DO UPDATE SET run_id = excluded.run_id",
        )
        .await
    }
}
