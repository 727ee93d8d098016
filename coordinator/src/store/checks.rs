//! What each test's checks were when it was last seen, and how they have changed.

use super::sql::{ROWS, all, execute, insert, list, values};
use super::{Store, parsed};
use crate::{Result, vault};
use reprise_domain::quality::history::{self, CheckChange, CheckChangeKind};
use reprise_domain::quality::outline::Outline;
use reprise_language::ids::TestId;
use sqlx::AnyConnection;
use std::collections::{BTreeMap, BTreeSet};

const MOST_CHANGES: u32 = 5000;

type Outlines = BTreeMap<TestId, Outline>;

/// Tests as someone has just shown them.
pub struct Sighting<'s> {
    pub project: &'s str,
    /// Their branch, or empty for the main one.
    pub line: &'s str,
    pub outlines: &'s Outlines,
    /// These and all other tests of their project.
    pub known: &'s BTreeSet<TestId>,
    pub by: &'s str,
    pub at: i64,
}

/// The outlines to write, with `None` for a test that is gone, and the changes that they make.
type Difference<'s> = (Vec<(TestId, Option<&'s Outline>)>, Vec<CheckChange>);

impl Store {
    /// Those of the main branch.
    pub async fn outlines(&self, project: &str) -> Result<Outlines> {
        parsed(
            all(&self.pool, "SELECT test_id, outline FROM outlines WHERE project = $1 AND line = ''", values![project])
                .await?,
        )
    }

    pub async fn note_outlines(&self, sighting: Sighting<'_>) -> Result<()> {
        let (writes, changes) = sighting.compare(&mut *self.pool.acquire().await?).await?;
        if changes.is_empty() {
            return sighting.write(&mut *self.pool.acquire().await?, writes).await;
        }
        // Under the lock, two who see the same edit record it once.
        let (mut transaction, _) = self.lock().await?;
        let (writes, changes) = sighting.compare(&mut transaction).await?;
        sighting.write(&mut transaction, writes).await?;
        add_changes(&mut transaction, sighting.project, changes).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn note_heals(&self, project: &str, heals: Vec<CheckChange>) -> Result<()> {
        add_changes(&mut *self.pool.acquire().await?, project, heals).await
    }

    /// Newest first.
    pub async fn check_changes(&self, project: &str) -> Result<Vec<CheckChange>> {
        let sql = "SELECT change FROM check_changes WHERE project = $1 ORDER BY at DESC, id LIMIT $2";
        all::<(String,)>(&self.pool, sql, values![project, MOST_CHANGES])
            .await?
            .iter()
            .map(|(json,)| Ok(serde_json::from_str(json)?))
            .collect()
    }
}

impl<'s> Sighting<'s> {
    /// A test that is new on a branch is compared with the main one's. One that is new altogether has changed nothing.
    async fn compare(&self, connection: &mut AnyConnection) -> Result<Difference<'s>> {
        let mut stored = Outlines::new();
        for ids in Vec::from_iter(self.outlines.keys()).chunks(ROWS) {
            let mut values = values![self.project, self.line];
            let ids = list(&mut values, ids.iter().copied());
            let sql = format!(
                "SELECT test_id, outline FROM outlines WHERE project = $1 AND line IN ('', $2) AND test_id IN {ids} ORDER BY line"
            );
            stored.extend(parsed::<TestId, Outline, Vec<_>>(all(&mut *connection, &sql, values).await?)?);
        }
        let differing = self.outlines.iter().filter(|(id, outline)| stored.get(*id) != Some(outline));
        let mut writes: Vec<_> = differing.map(|(id, outline)| (id.clone(), Some(outline))).collect();
        // Files that share no test with those seen before are another part of the project, and say nothing of the rest.
        if self.line.is_empty() && !stored.is_empty() {
            let ids = all::<(String,)>(
                &mut *connection,
                "SELECT test_id FROM outlines WHERE project = $1 AND line = ''",
                values![self.project],
            )
            .await?;
            writes.extend(
                ids.into_iter().map(|(id,)| (TestId::from(id), None)).filter(|(id, _)| !self.known.contains(id)),
            );
        }
        let unread = Outline::default();
        let changes = writes.iter().filter(|(id, new)| new.is_none() || stored.contains_key(id));
        let changes =
            changes.flat_map(|(id, new)| history::changes(id, stored.get(id).unwrap_or(&unread), *new)).map(|change| {
                let by =
                    if change.kind == CheckChangeKind::ReadAnew { "a model's reading of the step" } else { self.by };
                CheckChange {
                    by: if self.line.is_empty() { by.to_owned() } else { format!("{by}, on the branch {}", self.line) },
                    at: self.at,
                    ..change
                }
            });
        let changes = changes.collect();
        Ok((writes, changes))
    }

    async fn write(&self, connection: &mut AnyConnection, writes: Vec<(TestId, Option<&Outline>)>) -> Result<()> {
        let mut rows = Vec::new();
        for (id, outline) in writes {
            let sql = "DELETE FROM outlines WHERE project = $1 AND line = '' AND test_id = $2";
            match outline {
                Some(outline) => rows.push(values![self.project, self.line, &id, serde_json::to_string(outline)?]),
                None => drop(execute(&mut *connection, sql, values![self.project, &id]).await?),
            }
        }
        insert(
            connection,
            "outlines",
            rows,
            "ON CONFLICT (project, line, test_id) DO UPDATE SET outline = excluded.outline",
        )
        .await
    }
}

async fn add_changes(connection: &mut AnyConnection, project: &str, changes: Vec<CheckChange>) -> Result<()> {
    let row = |change: &CheckChange| {
        let lasting =
            CheckChange { at: if change.kind == CheckChangeKind::Healed { 0 } else { change.at }, ..change.clone() };
        Ok(values![project, vault::hash(&serde_json::to_vec(&lasting)?), change.at, serde_json::to_string(change)?])
    };
    insert(connection, "check_changes", changes.iter().map(row).collect::<Result<_>>()?, "ON CONFLICT DO NOTHING").await
}
