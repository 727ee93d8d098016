//! The files and secrets that a server keeps for a project.

use super::sql::{all, execute, insert, list, values, within};
use super::{Store, Transaction};
use crate::{Error, Result};
use reprise_domain::access::ProjectScope;
use reprise_domain::change_sets::files::ProjectFiles;
use reprise_domain::recording;
use reprise_domain::submission::Submission;
use reprise_domain::workspace::Edit;
use reprise_language::files::project::{FileKind, Sources, kind_of};
use reprise_language::lessons::file;
use sqlx::{Any, Executor};

const SOURCE: &str = "source";
const ASSET: &str = "asset";
pub const RECORDING: &str = "recording";
/// Lessons that were taught on the server. They outlast a push, and hold for runs that send their own files too.
const LESSON: &str = "lesson";
/// The last `reprise.yaml` that a run sent, which tells of a project whose tests are kept elsewhere.
const SEEN: &str = "seen";
pub const REPLACE_FILE: &str = "ON CONFLICT (project, kind, name) DO UPDATE SET content = excluded.content";

type Row = (String, String, Vec<u8>);

impl Store {
    /// The caller's projects that have files here, each with whether it has tests.
    pub async fn projects(&self, scope: &ProjectScope) -> Result<Vec<(String, bool)>> {
        let mut values = Vec::new();
        let sql = format!(
            "SELECT project, COUNT(CASE WHEN kind = 'source' AND name LIKE '%.test.y%' THEN 1 END) FROM files WHERE {} GROUP BY project ORDER BY project",
            within(&mut values, scope)
        );
        Ok(all::<(String, i64)>(&self.pool, &sql, values)
            .await?
            .into_iter()
            .map(|(project, tests)| (project, tests > 0))
            .collect())
    }

    pub async fn replace_files(&self, project: &str, files: Submission) -> Result<()> {
        let sources = files.sources.into_iter().map(|(path, text)| values![project, SOURCE, path, text.into_bytes()]);
        let assets = files.assets.into_iter().map(|(path, bytes)| values![project, ASSET, path, bytes]);
        let recordings =
            files.recordings.into_iter().map(|(test, text)| values![project, RECORDING, &test, text.into_bytes()]);
        let rows = sources.chain(assets).chain(recordings).collect();
        // Under the journal's lock, two pushes cannot mix.
        let (mut transaction, _) = self.lock().await?;
        execute(&mut *transaction, "DELETE FROM files WHERE project = $1 AND kind <> $2", values![project, LESSON])
            .await?;
        insert(&mut transaction, "files", rows, "").await?;
        Ok(transaction.commit().await?)
    }

    pub async fn add_lessons_to(&self, project: &str, sources: &mut Sources) -> Result<()> {
        add_lessons(sources, rows(&self.pool, project, &[LESSON], "%").await?)
    }

    /// Sources with all their lessons, and recordings, by path.
    pub async fn texts(&self, project: &str) -> Result<Sources> {
        by_path(rows(&self.pool, project, &[SOURCE, RECORDING, LESSON], "%").await?)
    }

    /// The stored `reprise.yaml`, or else the last that a run sent.
    pub async fn config(&self, project: &str) -> Result<Option<String>> {
        let mut found = rows(&self.pool, project, &[SOURCE, SEEN], "reprise.y%").await?;
        found.retain(|(_, name, _)| kind_of(name) == Some(FileKind::Config));
        Ok(found.into_iter().min_by_key(|(kind, ..)| kind == SEEN).map(|(.., content)| text(content)))
    }

    pub async fn note_config(&self, project: &str, text: &str) -> Result<()> {
        let sql = format!(
            "INSERT INTO files VALUES ($1, $2, 'reprise.yaml', $3) {REPLACE_FILE} WHERE files.content <> excluded.content"
        );
        execute(&self.pool, &sql, values![project, SEEN, text.as_bytes().to_vec()]).await.map(drop)
    }

    /// By name, still encrypted.
    pub async fn secrets(&self, project: &str) -> Result<Vec<(String, Vec<u8>)>> {
        all(&self.pool, "SELECT name, content FROM secrets WHERE project = $1 ORDER BY name", values![project]).await
    }

    pub async fn set_secret(&self, project: &str, name: &str, sealed: Vec<u8>) -> Result<()> {
        let sql = "INSERT INTO secrets VALUES ($1, $2, $3) ON CONFLICT (project, name) DO UPDATE SET content = $3";
        execute(&self.pool, sql, values![project, name, sealed]).await.map(drop)
    }

    pub async fn delete_secret(&self, project: &str, name: &str) -> Result<()> {
        match execute(&self.pool, "DELETE FROM secrets WHERE project = $1 AND name = $2", values![project, name])
            .await?
        {
            0 => Err(Error::NotFound(format!("the project `{project}` has no secret `{name}`"))),
            _ => Ok(()),
        }
    }
}

/// Everything, with the lessons that were taught here.
pub async fn main(connection: &mut sqlx::AnyConnection, project: &str) -> Result<ProjectFiles> {
    let (assets, texts): (Vec<Row>, _) = rows(connection, project, &[SOURCE, RECORDING, LESSON, ASSET], "%")
        .await?
        .into_iter()
        .partition(|(kind, ..)| kind == ASSET);
    let mut files = ProjectFiles::of_texts(by_path(texts)?);
    files.0.extend(assets.into_iter().map(|(_, path, content)| (path, content)));
    Ok(files)
}

/// With no content, it is removed.
pub async fn put_asset(
    transaction: &mut Transaction,
    project: &str,
    path: &str,
    content: Option<Vec<u8>>,
) -> Result<()> {
    execute(
        &mut **transaction,
        "DELETE FROM files WHERE project = $1 AND kind = $2 AND name = $3",
        values![project, ASSET, path],
    )
    .await?;
    insert(transaction, "files", Vec::from_iter(content.map(|content| values![project, ASSET, path, content])), "")
        .await
}

/// Refuses if the file is no longer as the edit found it.
pub async fn apply(transaction: &mut Transaction, project: &str, Edit { path, before, after }: &Edit) -> Result<()> {
    let name = recording::test_of(path).map_or_else(|| path.clone(), |test| test.to_string());
    let sql = "SELECT kind, name, content FROM files WHERE project = $1 AND name = $2 AND kind IN ($3, $4, $5)";
    let stored: Vec<Row> = all(&mut **transaction, sql, values![project, &name, SOURCE, RECORDING, LESSON]).await?;
    let pushed = stored.iter().find(|(kind, ..)| kind == SOURCE).map(|(.., content)| text(content.clone()));
    if by_path(stored)?.get(path) != before.as_ref() {
        return Err(Error::changed(path));
    }
    let writes = match kind_of(path) {
        Some(FileKind::Lessons(_)) => {
            let (pushed, own) = file::split(after.as_deref(), pushed.as_deref()).map_err(Error::Invalid)?;
            vec![(SOURCE, pushed), (LESSON, own)]
        }
        Some(_) => vec![(SOURCE, after.clone())],
        None => vec![(RECORDING, after.clone())],
    };
    for (kind, text) in writes {
        execute(
            &mut **transaction,
            "DELETE FROM files WHERE project = $1 AND kind = $2 AND name = $3",
            values![project, kind, &name],
        )
        .await?;
        insert(
            transaction,
            "files",
            Vec::from_iter(text.map(|text| values![project, kind, &name, text.into_bytes()])),
            "",
        )
        .await?;
    }
    Ok(())
}

async fn rows(on: impl Executor<'_, Database = Any>, project: &str, kinds: &[&str], names: &str) -> Result<Vec<Row>> {
    let mut values = values![project, names];
    let kinds = list(&mut values, kinds.iter().copied());
    all(
        on,
        &format!("SELECT kind, name, content FROM files WHERE project = $1 AND name LIKE $2 AND kind IN {kinds}"),
        values,
    )
    .await
}

fn by_path(rows: Vec<Row>) -> Result<Sources> {
    let (lessons, others): (Vec<Row>, Vec<Row>) = rows.into_iter().partition(|(kind, ..)| kind == LESSON);
    let file = |(kind, name, content): Row| {
        (if kind == RECORDING { recording::path(&name.into()) } else { name }, text(content))
    };
    let mut files = others.into_iter().map(file).collect();
    add_lessons(&mut files, lessons).map(|()| files)
}

fn add_lessons(sources: &mut Sources, lessons: Vec<Row>) -> Result<()> {
    for (_, path, content) in lessons {
        let joined = file::join(sources.remove(&path), &text(content))
            .map_err(|why| Error::Invalid(format!("{path}: {why}")))?;
        sources.extend(joined.map(|joined| (path, joined)));
    }
    Ok(())
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}
