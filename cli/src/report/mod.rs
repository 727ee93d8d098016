//! Everything that Reprise shows. Text from tests and pages is escaped for wherever it goes.

pub mod changes;
mod html;
pub mod json;
mod junit;
pub mod progress;
pub mod review;
pub mod sheet;
pub mod terminal;

pub use reprise_language::text::{duration, plain};

use crate::arguments::Reports;
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::{Folder, write_atomically};
use reprise_domain::results::{Run, Status};
use serde::Serialize;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;

/// Creates empty report files, to find out before the run that a report cannot be written. This also empties an earlier
/// run's report, which CI must never take for this one's.
pub fn prepare_files(reports: &Reports) -> Result<(), CommandError> {
    reports.junit.iter().chain(&reports.html).try_for_each(|path| prepare_file(path))
}

pub fn prepare_file(path: &Path) -> Result<(), CommandError> {
    write(path, "").map_err(|error| CommandError::Usage(unwritable(path, &error)))
}

pub fn save(path: &Path, content: &str) -> Result<(), CommandError> {
    write(path, content).map_err(|error| CommandError::Unable(unwritable(path, &error)))
}

pub async fn publish(run: &Run, reports: &Reports, connection: &Client, folder: &Folder) -> Result<(), CommandError> {
    bring_shown(run, connection, folder).await;
    if reports.json {
        console::set_colors_enabled(console::colors_enabled_stderr());
        to_stderr(&terminal::summary(run, folder));
        to_stdout(&json::document(run, folder));
    } else {
        to_stdout(&terminal::summary(run, folder));
    }
    let junit = reports.junit.iter().try_for_each(|path| save(path, &junit::document(run, folder)?));
    if let Some(path) = &reports.html {
        save(path, &html::document(run, connection).await?)?;
    }
    junit
}

/// Downloads from a server the files that reports point to. A failure is only a warning, since the result matters more.
pub async fn bring_shown(run: &Run, connection: &Client, folder: &Folder) {
    if let Err(CommandError::Unable(why) | CommandError::Usage(why)) =
        connection.download(run, folder, |step| step.failure.is_some() || !step.heals.is_empty()).await
    {
        to_stderr(&warning(&format!("the screenshots stay on the server: {why}")));
    }
}

/// Writes a file whole or not at all. A device or a pipe, such as `/dev/stdout`, cannot be replaced and is written to.
fn write(path: &Path, content: &str) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => fs::write(path, content),
        _ => write_atomically(&path.canonicalize().unwrap_or_else(|_| path.to_owned()), content.as_bytes()),
    }
}

fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("{} cannot be written: {error}", path.display())
}

/// Why some output has been lost, if any has.
static LOST_OUTPUT: OnceLock<String> = OnceLock::new();

/// Prints a line. A failure is kept for [`check_output`], so that the command can still finish its work.
pub fn to_stdout(text: &str) {
    // A closed pipe, as in `reprise runs list | head -1`, is no error.
    if let Err(error) = writeln!(io::stdout(), "{text}")
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        LOST_OUTPUT.get_or_init(|| format!("the output cannot be written: {error}"));
    }
}

/// Fails if anything that was printed has been lost.
pub fn check_output() -> Result<(), CommandError> {
    LOST_OUTPUT.get().map_or(Ok(()), |why| Err(CommandError::unable(why)))
}

/// Asks a question if there is a person at the terminal to answer it, and fails unless the answer is yes.
pub fn confirm(question: &str) -> Result<(), CommandError> {
    if !io::stdin().is_terminal() {
        return Ok(());
    }
    to_stderr(&format!("{} [y/N]", plain(question)));
    let answer = io::stdin().lines().next().transpose().map_err(CommandError::unable)?.unwrap_or_default();
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(CommandError::Usage("nothing was done".to_owned())),
    }
}

/// Prints the items as JSON, or else each as `describe` words it.
pub fn list<T: Serialize>(items: &[T], as_json: bool, if_empty: &str, describe: impl Fn(&T) -> String) -> Exit {
    to_stdout(&if as_json {
        format!("{:#}", serde_json::json!(items))
    } else if items.is_empty() {
        if_empty.to_owned()
    } else {
        Vec::from_iter(items.iter().map(describe)).join("\n").trim_end().to_owned()
    });
    Exit::Success
}

pub fn to_stderr(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn warning(text: &str) -> String {
    format!("{}: {}", console::style("warning").yellow().for_stderr(), plain(text))
}

pub fn time(milliseconds: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default()
}

pub fn label(status: Status) -> String {
    status.as_str().replace('_', " ")
}

/// Counts the run's tests by their status, as in `3 passed, 1 failed`.
pub fn tally(run: &Run) -> String {
    let counted = Status::ALL.iter().map(|&status| (run.count(status), status)).filter(|(count, _)| *count > 0);
    let healed = run.tests.iter().filter(|test| test.is_healed()).count();
    let part = |(count, status)| match status {
        Status::Passed if healed > 0 => format!("{count} passed ({healed} with heal)"),
        _ => format!("{count} {}", label(status)),
    };
    counted.map(part).collect::<Vec<_>>().join(", ")
}

pub fn model_use(run: &Run) -> Option<String> {
    let usage = Some(run.usage()).filter(|usage| usage.calls > 0)?;
    let cost = usage.cost.map_or_else(|| "no `price` is set".to_owned(), |cost| format!("about ${cost:.4}"));
    Some(format!(
        "Model: {}, {} tokens, {cost}",
        reprise_language::text::count(usage.calls as usize, "call"),
        usage.tokens
    ))
}

/// Returns the path of a piece of evidence, relative to the current folder if it is under that folder.
pub fn evidence_path(folder: &Folder, key: &str) -> String {
    let path = folder.data().join(key);
    let current = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(current).unwrap_or(&path).display().to_string()
}
