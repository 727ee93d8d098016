//! `reprise runs mark`, `reprise runs marks`, `reprise lessons` and `reprise eval`.

use crate::arguments::{Lessons, Mark, Remote};
use crate::connection::Connection;
use crate::exit::{Exit, Failure};
use crate::folder::Folder;
use crate::report::{list, plain, time, to_stderr, to_stdout};
use reprise_domain::corrections::Receipt;
use reprise_language::text::count;
use reprise_proto::v1;
use serde_json::Value;

/// Exits 0 if the mark stands, and 1 whatever else happens.
pub async fn mark(arguments: Mark, remote: &Remote) -> Result<Exit, Failure> {
    if arguments.history {
        return history(&arguments.run, arguments.json, remote).await;
    }
    send(arguments, remote).await.or_else(|failure| {
        to_stderr(&failure.to_string());
        Ok(Exit::TestsFailed)
    })
}

async fn send(arguments: Mark, remote: &Remote) -> Result<Exit, Failure> {
    let connection = Connection::existing(remote, &Folder::find(&[])?).await?;
    let given = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let request = v1::MarkRequest {
        run: connection.reference(&arguments.run).await?.run,
        test: arguments.test.unwrap_or_default(),
        step: arguments.step.unwrap_or_default(),
        kind: arguments.kind.unwrap_or_default(),
        note: arguments.note.unwrap_or_default(),
        expectation: given(arguments.corrected_expectation),
        action: given(arguments.corrected_action),
        preview: arguments.preview,
        propose: false,
    };
    let receipt: Value = connection.read(async |wire| wire.marks().mark(request.clone()).await).await?;
    connection.close().await;
    to_stdout(&if arguments.json { format!("{receipt:#}") } else { describe(&receipt)? });
    Ok(Exit::Success)
}

pub async fn history(run: &str, as_json: bool, remote: &Remote) -> Result<Exit, Failure> {
    let connection = Connection::existing(remote, &Folder::find(&[])?).await?;
    let run = connection.reference(run).await?;
    let marks = connection.read(async |wire| wire.marks().history(run.clone()).await).await?;
    list(&marks, as_json, "The run has no marks.", |mark| describe(mark).map(|text| text + "\n"))
}

fn describe(value: &Value) -> Result<String, Failure> {
    let receipt: Receipt = serde_json::from_value(value.clone()).map_err(Failure::unable)?;
    let Receipt { id, test, step, text, mark, by, at, outcome, summary, .. } = &receipt;
    let head = match id.as_str() {
        "" => "Preview, with nothing changed".to_owned(),
        id => format!(
            "Mark {id}, by {by} at {:.0}{}",
            time(*at),
            if value["replaced"] == true { ", since replaced" } else { "" }
        ),
    };
    let details =
        [("note", mark.note.clone()), (outcome.as_str(), summary.clone()), ("checked", receipt.checked.join("; "))];
    let replaces = receipt.replaces.as_ref().map(|earlier| format!("{earlier}, whose fix stays")).unwrap_or_default();
    let lesson = receipt.lesson.as_ref().map(|lesson| lesson.id.clone()).unwrap_or_default();
    let details = details.into_iter().chain([
        ("lesson", lesson),
        ("confirms", receipt.confirms.join(", ")),
        ("replaces", replaces),
    ]);
    let mut lines = vec![head, format!("  {} on {test}, step {step}: {text}", mark.kind.as_str())];
    lines.extend(
        details
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| format!("  {:<12} {value}", format!("{}:", name.replace('_', " ")))),
    );
    for change in &receipt.changes {
        lines.extend(
            [format!("  {}", change.path)]
                .into_iter()
                .chain(change.diff.iter().take(20).map(|line| format!("    {line}"))),
        );
    }
    Ok(lines.iter().map(|line| plain(line)).collect::<Vec<_>>().join("\n"))
}

pub async fn lessons(command: Lessons, remote: &Remote) -> Result<Exit, Failure> {
    let folder = Folder::find(&[])?;
    let connection = Connection::open(remote, &folder).await?;
    let project = super::admin::project(&connection, &folder)?;
    match command {
        Lessons::Forget { id } => {
            connection
                .call(async |wire| {
                    wire.marks()
                        .forget(v1::LessonRef { project: project.clone(), id: id.clone(), propose: false })
                        .await
                })
                .await?;
            to_stdout(&plain(&format!("The lesson {id} is forgotten.")));
            Ok(Exit::Success)
        }
        Lessons::List { json } => {
            let all = connection
                .read(async |wire| wire.marks().list_lessons(v1::ProjectRef { project: project.clone() }).await)
                .await?;
            list(&all, json, "Nothing has been learned yet.", |lesson| {
                let (text, counted) = (
                    |name: &str| plain(lesson[name].as_str().unwrap_or_default()),
                    |name: &str, noun| count(lesson[name].as_u64().unwrap_or(0) as usize, noun),
                );
                let superseded = lesson["superseded_by"]
                    .as_str()
                    .map(|later| format!(" It is superseded by {}.", plain(later)))
                    .unwrap_or_default();
                let note = Some(text("note"))
                    .filter(|note| !note.is_empty())
                    .map(|note| format!(": {note}"))
                    .unwrap_or_default();
                let [id, kind, test, step, effect, by] = ["id", "kind", "test", "step", "effect", "by"].map(text);
                let (runs, marks) = (counted("passes", "run"), counted("confirmations", "mark"));
                Ok(format!(
                    "{id}  {kind} for {test}: {step}\n  {effect}.{superseded}\n  By {by}{note}\n  Confirmed by {runs} and {marks}."
                ))
            })
        }
    }
}

/// Most marks are made because the rules were wrong, so only a judgement that has got worse is a failure.
pub async fn eval(as_json: bool, remote: &Remote) -> Result<Exit, Failure> {
    let mut examples = Value::Array(Vec::new());
    if let Some(connection) = Connection::if_any(remote, &Folder::find(&[])?).await? {
        let filter = v1::ProjectFilter { project: connection.project.clone() };
        examples = connection.read(async |wire| wire.marks().evaluate(filter.clone()).await).await?;
    }
    let standing = |example: &Value| match (example["agrees"].as_bool(), example["agreed_then"].as_bool()) {
        (Some(true), _) => "right",
        (Some(false), Some(true)) => "newly wrong",
        (Some(false), _) => "still wrong",
        (None, _) => "not judged",
    };
    list(&examples, as_json, "There is no example yet. Each `reprise runs mark` leaves one.", |example| {
        let [test, label, mark] = ["test", "label", "mark"].map(|name| example[name].as_str().unwrap_or_default());
        let said = example["rules_say"].as_str().unwrap_or("no rule can be asked about it with no browser");
        Ok(plain(&format!(
            "  {:<12} {test}, step {}, marked {label} ({mark}): {said}",
            standing(example),
            example["step"]
        )))
    })?;
    let of = |word| examples.as_array().into_iter().flatten().filter(|example| standing(example) == word).count();
    if !as_json && examples[0].is_object() {
        to_stdout(&format!(
            "\nToday's rules: {}.",
            ["right", "still wrong", "newly wrong", "not judged"].map(|word| format!("{} {word}", of(word))).join(", ")
        ));
    }
    Ok(if of("newly wrong") == 0 { Exit::Success } else { Exit::TestsFailed })
}
