//! The projects whose files a server keeps in its database.

use super::secrets::Secrets;
use super::store::{HOW_TO_STORE, NewRecordings, ProjectEntry, ProjectStore};
use crate::auth::Caller;
use crate::db::{Database, Transaction, all, execute, insert, list, rows, values, within};
use crate::error::{Error, Result};
use crate::names::{check_name, check_path};
use reprise_domain::access::ProjectScope;
use reprise_domain::change_sets::files::{ProjectFiles, text};
use reprise_domain::recording;
use reprise_domain::submission::Submission;
use reprise_domain::workspace::Edit;
use reprise_language::files::project::{FileKind, Sources, kind_of};
use reprise_language::ids::TestId;
use reprise_language::lessons::file;
use reprise_language::secret::Secret;
use reprise_language::suite::SuiteOptions;
use sqlx::{Any, AnyConnection, Executor};
use std::sync::Arc;
use url::Url;

// The following constants are the values of the column `kind` in the table `files`.
const SOURCE: &str = "source";
const ASSET: &str = "asset";
const RECORDING: &str = "recording";
/// The kind for lessons that were taught on the server. They outlast a push, and also apply to runs that send their own
/// files.
const LESSON: &str = "lesson";
/// The kind for the last `reprise.yaml` that a run sent.
const SEEN: &str = "seen";

const REPLACE: &str = "ON CONFLICT (project, kind, name) DO UPDATE SET content = excluded.content";

pub struct DatabaseStore {
    pub db: Database,
    pub secrets: Arc<Secrets>,
}

struct FileRow {
    kind: String,
    /// The file's path or, for a recording, its test's id.
    name: String,
    content: Vec<u8>,
}

rows!(FileRow { kind, name, content });
rows!(ProjectEntry { name, has_tests });

#[tonic::async_trait]
impl ProjectStore for DatabaseStore {
    fn is_folder(&self) -> bool {
        false
    }

    async fn list(&self, scope: &ProjectScope) -> Result<Vec<ProjectEntry>> {
        let mut values = Vec::new();
        let sql = format!(
            "SELECT project AS name, COUNT(CASE WHEN kind = 'source' AND files.name LIKE '%.test.y%' THEN 1 END) AS has_tests \
             FROM files WHERE {} GROUP BY project ORDER BY project",
            within(&mut values, scope)
        );
        all(&self.db.pool, &sql, values).await
    }

    async fn resolve(&self, caller: &Caller, name: &str) -> Result<String> {
        if !name.is_empty() {
            check_name("project", name)?;
            caller.check_project(name)?;
            return Ok(name.to_owned());
        }
        let names = Vec::from_iter(self.list(&caller.token.scope).await?.into_iter().map(|project| project.name));
        match &names[..] {
            [] => Err(Error::NotFound("the server has no project yet".to_owned())),
            [only] => Ok(only.clone()),
            _ => Err(Error::Invalid(format!("name a project with --project: {}", names.join(", ")))),
        }
    }

    async fn claim(&self, caller: &Caller, submission: &mut Submission) -> Result<String> {
        let project = match submission.project() {
            Some(project) => project,
            None if submission.sources.is_empty() => only_one_with_tests(self.list(&caller.token.scope).await?)?,
            None => "default".to_owned(),
        };
        caller.check_project(&project)?;
        submission.options.project = Some(project.clone());
        Ok(project)
    }

    async fn config(&self, project: &str) -> Result<Option<String>> {
        let mut found = read(&self.db.pool, project, &[SOURCE, SEEN], "reprise.y%").await?;
        found.retain(|row| kind_of(&row.name) == Some(FileKind::Config));
        Ok(found.iter().min_by_key(|row| row.kind == SEEN).map(|row| text(&row.content)))
    }

    async fn texts(&self, project: &str) -> Result<Sources> {
        by_path(read(&self.db.pool, project, &[SOURCE, RECORDING, LESSON], "%").await?)
    }

    async fn main(&self, connection: &mut AnyConnection, project: &str) -> Result<ProjectFiles> {
        let rows = read(connection, project, &[SOURCE, RECORDING, LESSON, ASSET], "%").await?;
        let (assets, texts): (Vec<FileRow>, _) = rows.into_iter().partition(|row| row.kind == ASSET);
        let mut files = ProjectFiles::of_texts(by_path(texts)?);
        files.0.extend(assets.into_iter().map(|row| (row.name, row.content)));
        Ok(files)
    }

    async fn apply(&self, transaction: &mut Transaction, project: &str, edits: &[Edit]) -> Result<()> {
        check_name("project", project)?;
        for edit in edits {
            check_path(&edit.path)?;
            apply(transaction, project, edit).await?;
        }
        Ok(())
    }

    async fn keep_recordings(&self, transaction: &mut Transaction, recordings: NewRecordings) -> Result<()> {
        let row = |((project, test), content): ((String, TestId), String)| {
            values![project, RECORDING, &test, content.into_bytes()]
        };
        insert(transaction, "files", recordings.into_iter().map(row).collect(), REPLACE).await
    }

    async fn variable(&self, project: &str, name: &str, sent_to: Option<&Url>) -> Result<Option<Secret>> {
        if let Some((binding, url)) = self.secrets.bindings(project).await?.get(name).zip(sent_to) {
            binding.check(url)?;
        }
        Ok(self.secrets.open(project).await?.remove(name))
    }

    fn submission(&self, project: &str, files: ProjectFiles, options: SuiteOptions) -> Result<Submission> {
        let stored = Submission::from(files);
        if stored.sources.keys().all(|path| matches!(kind_of(path), Some(FileKind::Lessons(_)))) {
            return Err(Error::NotFound(format!(
                "the server keeps no tests for the project `{project}`: {HOW_TO_STORE}"
            )));
        }
        Ok(Submission { options, ..stored })
    }

    async fn add_kept(&self, project: &str, submission: &mut Submission) -> Result<()> {
        let mut bindings = self.secrets.bindings(project).await?;
        for (name, value) in self.secrets.open(project).await? {
            if submission.variables.get(&name).is_none_or(|given| given.expose().is_empty()) {
                submission.bindings.insert(name.clone(), bindings.remove(&name).unwrap_or_default());
                submission.variables.insert(name, value);
            }
        }
        add_lessons(&mut submission.sources, read(&self.db.pool, project, &[LESSON], "%").await?)
    }

    async fn note_config(&self, project: &str, text: &str) -> Result<()> {
        let sql = format!(
            "INSERT INTO files VALUES ($1, $2, 'reprise.yaml', $3) {REPLACE} WHERE files.content <> excluded.content"
        );
        execute(&self.db.pool, &sql, values![project, SEEN, text.as_bytes().to_vec()]).await.map(drop)
    }
}

/// Replaces all of a project's files, except the lessons that were taught on the server.
pub(super) async fn replace_files(transaction: &mut Transaction, project: &str, files: Submission) -> Result<()> {
    let sources = files.sources.into_iter().map(|(path, text)| values![project, SOURCE, path, text.into_bytes()]);
    let assets = files.assets.into_iter().map(|(path, bytes)| values![project, ASSET, path, bytes]);
    let recordings =
        files.recordings.into_iter().map(|(test, text)| values![project, RECORDING, &test, text.into_bytes()]);
    let rows = sources.chain(assets).chain(recordings).collect();
    execute(&mut **transaction, "DELETE FROM files WHERE project = $1 AND kind <> $2", values![project, LESSON])
        .await?;
    insert(transaction, "files", rows, "").await
}

/// Writes a file that steps upload or run, or removes it if `content` is `None`.
pub(super) async fn put_asset(
    transaction: &mut Transaction,
    project: &str,
    path: &str,
    content: Option<Vec<u8>>,
) -> Result<()> {
    put(transaction, project, ASSET, path, content).await
}

async fn put(
    transaction: &mut Transaction,
    project: &str,
    kind: &str,
    name: &str,
    content: Option<Vec<u8>>,
) -> Result<()> {
    match content {
        Some(content) => insert(transaction, "files", vec![values![project, kind, name, content]], REPLACE).await,
        None => {
            let sql = "DELETE FROM files WHERE project = $1 AND kind = $2 AND name = $3";
            execute(&mut **transaction, sql, values![project, kind, name]).await.map(drop)
        }
    }
}

async fn apply(transaction: &mut Transaction, project: &str, Edit { path, before, after }: &Edit) -> Result<()> {
    let name = recording::test_of(path).map_or_else(|| path.clone(), |test| test.to_string());
    let sql = "SELECT kind, name, content FROM files WHERE project = $1 AND name = $2 AND kind IN ($3, $4, $5)";
    let stored: Vec<FileRow> = all(&mut **transaction, sql, values![project, &name, SOURCE, RECORDING, LESSON]).await?;
    let pushed = stored.iter().find(|row| row.kind == SOURCE).map(|row| text(&row.content));
    if by_path(stored)?.get(path) != before.as_ref() {
        return Err(Error::changed(path));
    }
    let writes = match kind_of(path) {
        Some(FileKind::Lessons(_)) => {
            let (pushed, own) = file::split(after.as_deref(), pushed.as_deref())?;
            vec![(SOURCE, pushed), (LESSON, own)]
        }
        Some(_) => vec![(SOURCE, after.clone())],
        None => vec![(RECORDING, after.clone())],
    };
    for (kind, text) in writes {
        put(transaction, project, kind, &name, text.map(String::into_bytes)).await?;
    }
    Ok(())
}

/// Reads a project's files of the given kinds whose names match `names`, which is a pattern for `LIKE`.
async fn read(
    on: impl Executor<'_, Database = Any>,
    project: &str,
    kinds: &[&str],
    names: &str,
) -> Result<Vec<FileRow>> {
    let mut values = values![project, names];
    let kinds = list(&mut values, kinds.iter().copied());
    let sql = format!("SELECT kind, name, content FROM files WHERE project = $1 AND name LIKE $2 AND kind IN {kinds}");
    all(on, &sql, values).await
}

fn by_path(rows: Vec<FileRow>) -> Result<Sources> {
    let (lessons, others): (Vec<FileRow>, Vec<FileRow>) = rows.into_iter().partition(|row| row.kind == LESSON);
    let file = |FileRow { kind, name, content }| {
        let path = if kind == RECORDING { recording::path(&name.into()) } else { name };
        (path, text(&content))
    };
    let mut files = others.into_iter().map(file).collect();
    add_lessons(&mut files, lessons)?;
    Ok(files)
}

fn add_lessons(sources: &mut Sources, lessons: Vec<FileRow>) -> Result<()> {
    for FileRow { name: path, content, .. } in lessons {
        let joined = file::join(sources.remove(&path), &text(&content));
        let joined = joined.map_err(|why| Error::Invalid(format!("{path}: {why}")))?;
        sources.extend(joined.map(|joined| (path, joined)));
    }
    Ok(())
}

fn only_one_with_tests(projects: Vec<ProjectEntry>) -> Result<String> {
    let names = Vec::from_iter(projects.into_iter().filter(|project| project.has_tests).map(|project| project.name));
    match &names[..] {
        [] => Err(Error::NotFound(format!("no test is here, and the server keeps none: {HOW_TO_STORE}"))),
        [only] => Ok(only.clone()),
        _ => Err(Error::Invalid(format!("no test is here, so name a project with --project: {}", names.join(", ")))),
    }
}
