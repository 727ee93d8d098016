//! What each test's checks were when it was last seen, and how they have changed.

use crate::clock::now;
use crate::db::{Database, ROWS, all, execute, insert, list, pairs, to_json, values};
use crate::error::{Error, Result};
use crate::vault;
use reprise_domain::quality::history::{self, CheckChange, CheckChangeKind};
use reprise_domain::quality::outline::Outline;
use reprise_domain::recording::Recording;
use reprise_domain::workspace::Workspace;
use reprise_language::files::config::Config;
use reprise_language::ids::TestId;
use reprise_language::problem::Problem;
use sqlx::AnyConnection;
use std::collections::{BTreeMap, BTreeSet};

const MOST_CHANGES: u32 = 5000;

pub type Outlines = BTreeMap<TestId, Outline>;

/// The tests that a run or an edit has just shown to the coordinator, to be compared with their stored outlines.
pub struct SeenTests<'s> {
    pub project: &'s str,
    /// The branch that the tests are on, or an empty string for main.
    pub line: &'s str,
    pub outlines: &'s Outlines,
    /// The ids of all the project's tests, including those that are not in `outlines`.
    pub known: &'s BTreeSet<TestId>,
    pub by: &'s str,
    pub at: i64,
}

/// The outlines to write, with `None` for a test that is gone, and the changes that they make.
type Difference<'s> = (Vec<(TestId, Option<&'s Outline>)>, Vec<CheckChange>);

pub struct CheckLog {
    db: Database,
}

impl CheckLog {
    pub fn new(db: Database) -> Self {
        Self { db }
    }

    /// Returns the outlines of the main branch's tests.
    pub async fn outlines(&self, project: &str) -> Result<Outlines> {
        pairs(&self.db.pool, "SELECT test_id, outline FROM outlines WHERE project = $1 AND line = ''", values![project])
            .await
    }

    /// Records the current outlines of all the tests on the main branch.
    pub async fn note_main(&self, project: &str, outlines: &Outlines, by: &str) -> Result<()> {
        let known = outlines.keys().cloned().collect();
        self.note_outlines(SeenTests { project, line: "", outlines, known: &known, by, at: now() }).await
    }

    pub async fn note_outlines(&self, seen: SeenTests<'_>) -> Result<()> {
        let (writes, changes) = seen.compare(&mut *self.db.connection().await?).await?;
        if changes.is_empty() {
            return seen.write(&mut *self.db.connection().await?, writes).await;
        }
        // Compare again under the lock, so that two callers who see the same edit record it only once.
        let mut transaction = self.db.lock().await?;
        let (writes, changes) = seen.compare(&mut transaction).await?;
        seen.write(&mut transaction, writes).await?;
        add_changes(&mut transaction, seen.project, changes).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn note_heals(&self, project: &str, heals: Vec<CheckChange>) -> Result<()> {
        add_changes(&mut *self.db.connection().await?, project, heals).await
    }

    /// Returns the changes to checks that were made after `since`, newest first.
    pub async fn changes_since(&self, project: &str, since: i64) -> Result<Vec<CheckChange>> {
        let sql = "SELECT change FROM check_changes WHERE project = $1 AND at > $2 ORDER BY at DESC, id LIMIT $3";
        all(&self.db.pool, sql, values![project, since, MOST_CHANGES]).await
    }
}

/// Reads a project's settings and the outlines of its tests. Any mistake in its files is an error.
pub fn read_outlines(workspace: &Workspace) -> Result<(Config, Outlines)> {
    let (project, problems) = workspace.read();
    if !problems.is_empty() {
        return Err(Error::Invalid(Vec::from_iter(problems.iter().map(Problem::to_string)).join("\n")));
    }
    let recording = |id: &TestId| Recording::read(workspace.files().get(&reprise_domain::recording::path(id))?).ok();
    let outlines = project.tests.iter().map(|(id, test)| (id.clone(), Outline::of(test, recording(id).as_ref())));
    Ok((project.config.clone().unwrap_or_default(), outlines.collect()))
}

impl<'s> SeenTests<'s> {
    /// Compares the tests with their stored outlines. A test that is first seen on a branch is compared with its
    /// outline on main, and an entirely new test does not count as a change.
    async fn compare(&self, connection: &mut AnyConnection) -> Result<Difference<'s>> {
        let mut stored = Outlines::new();
        for ids in Vec::from_iter(self.outlines.keys()).chunks(ROWS) {
            let mut values = values![self.project, self.line];
            let ids = list(&mut values, ids.iter().copied());
            let sql = format!(
                "SELECT test_id, outline FROM outlines WHERE project = $1 AND line IN ('', $2) AND test_id IN {ids} ORDER BY line"
            );
            stored.extend(all::<(TestId, Outline)>(&mut *connection, &sql, values).await?);
        }
        let differing = self.outlines.iter().filter(|(id, outline)| stored.get(*id) != Some(outline));
        let mut writes: Vec<_> = differing.map(|(id, outline)| (id.clone(), Some(outline))).collect();
        // Look for removed tests only if some of these tests were seen before. Otherwise the files are another part of
        // the project, and say nothing about the rest of it.
        if self.line.is_empty() && !stored.is_empty() {
            let ids = all::<TestId>(
                &mut *connection,
                "SELECT test_id FROM outlines WHERE project = $1 AND line = ''",
                values![self.project],
            )
            .await?;
            writes.extend(ids.into_iter().map(|id| (id, None)).filter(|(id, _)| !self.known.contains(id)));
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
                Some(outline) => rows.push(values![self.project, self.line, &id, to_json(outline)?]),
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
        Ok(values![project, vault::hash(&serde_json::to_vec(&lasting)?), change.at, to_json(change)?])
    };
    insert(connection, "check_changes", changes.iter().map(row).collect::<Result<_>>()?, "ON CONFLICT DO NOTHING").await
}
