//! `reprise runs mark`, `reprise runs marks`, `reprise lessons` and `reprise eval`.

use crate::arguments::{Lessons, MarkArguments, Remote};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::report::{list, plain, time, to_stderr, to_stdout};
use reprise_domain::corrections::records::{Agreement, JudgedExample, LearnedLesson, MarkRecord};
use reprise_domain::corrections::{MarkKind, Receipt};
use reprise_language::text::count;
use reprise_proto::{Convert, v1};

/// Runs `reprise runs mark`. It exits 0 if the mark is accepted, and 1 on any failure.
pub async fn mark(arguments: MarkArguments, remote: &Remote) -> Result<Exit, CommandError> {
    if arguments.history {
        return history(&arguments.run, arguments.json, remote).await;
    }
    send(arguments, remote).await.or_else(|failure| {
        to_stderr(&failure.to_string());
        Ok(Exit::TestsFailed)
    })
}

async fn send(arguments: MarkArguments, remote: &Remote) -> Result<Exit, CommandError> {
    let connection = Client::existing(remote, &Folder::find(&[])?).await?;
    let given = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let request = v1::MarkRequest {
        run: connection.reference(&arguments.run).await?.run,
        test: arguments.test.unwrap_or_default(),
        step: arguments.step.unwrap_or_default(),
        kind: arguments.kind.unwrap_or_default().parse::<MarkKind>()?.to_wire(),
        note: arguments.note.unwrap_or_default(),
        expectation: given(arguments.corrected_expectation),
        action: given(arguments.corrected_action),
        preview: arguments.preview,
        propose: false,
    };
    let receipt: Receipt = connection.read(async |wire| wire.marks().mark(request.clone()).await).await?;
    connection.close().await;
    to_stdout(&if arguments.json { format!("{:#}", serde_json::json!(receipt)) } else { describe(&receipt, false) });
    Ok(Exit::Success)
}

pub async fn history(run: &str, as_json: bool, remote: &Remote) -> Result<Exit, CommandError> {
    let connection = Client::existing(remote, &Folder::find(&[])?).await?;
    let run = connection.reference(run).await?;
    let marks: Vec<MarkRecord> = connection.read(async |wire| wire.marks().history(run.clone()).await).await?;
    Ok(list(&marks, as_json, "The run has no marks.", |mark| describe(&mark.receipt, mark.replaced) + "\n"))
}

fn describe(receipt: &Receipt, is_replaced: bool) -> String {
    let Receipt { id, test, step, text, mark, by, at, summary, .. } = receipt;
    let outcome = receipt.outcome_in_words();
    let head = match id.as_str() {
        "" => "Preview, with nothing changed".to_owned(),
        id => format!("Mark {id}, by {by} at {:.0}{}", time(*at), if is_replaced { ", since replaced" } else { "" }),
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
    lines.iter().map(|line| plain(line)).collect::<Vec<_>>().join("\n")
}

pub async fn lessons(command: Lessons, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    let connection = Client::open(remote, &folder).await?;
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
            let all: Vec<_> = connection
                .read(async |wire| wire.marks().list_lessons(v1::ProjectRef { project: project.clone() }).await)
                .await?;
            Ok(list(&all, json, "Nothing has been learned yet.", describe_lesson))
        }
    }
}

fn describe_lesson(
    LearnedLesson { test, lesson, effect, passes, confirmations, superseded_by, has_lapsed }: &LearnedLesson,
) -> String {
    let superseded = superseded_by.as_ref().map(|later| format!(" It is superseded by {later}.")).unwrap_or_default();
    let lapsed = if *has_lapsed { " It has lapsed, since its test no longer has that step." } else { "" };
    let note = if lesson.note.is_empty() { String::new() } else { format!(": {}", lesson.note) };
    let lines = [
        format!("{}  {} for {test}: {}", lesson.id, lesson.kind.as_str(), lesson.step),
        format!("{effect}.{superseded}{lapsed}"),
        format!("By {}{note}", lesson.by),
        format!("Confirmed by {} and {}.", count(*passes as usize, "run"), count(*confirmations as usize, "mark")),
    ];
    lines.map(|line| plain(&line)).join("\n  ")
}

/// Runs `reprise eval`. Most marks are made because the rules were wrong, so it fails only if the rules now misjudge an
/// example that they once judged correctly.
pub async fn eval(as_json: bool, remote: &Remote) -> Result<Exit, CommandError> {
    let mut examples: Vec<JudgedExample> = Vec::new();
    if let Some(connection) = Client::if_any(remote, &Folder::find(&[])?).await? {
        let filter = v1::ProjectFilter { project: connection.project.clone() };
        examples = connection.read(async |wire| wire.marks().evaluate(filter.clone()).await).await?;
    }
    list(&examples, as_json, "There is no example yet. Each `reprise runs mark` leaves one.", |example| {
        let JudgedExample { test, step, label, mark, .. } = example;
        let said = example.rules_say.as_deref().unwrap_or("no rule can be asked about it with no browser");
        plain(&format!(
            "  {:<12} {test}, step {step}, marked {} ({mark}): {said}",
            in_words(example.agreement()),
            label.as_str()
        ))
    });
    let with = |agreement| examples.iter().filter(|example| example.agreement() == agreement).count();
    if !as_json && !examples.is_empty() {
        let all = [Agreement::Right, Agreement::StillWrong, Agreement::NewlyWrong, Agreement::NotJudged];
        to_stdout(&format!(
            "\nToday's rules: {}.",
            all.map(|each| format!("{} {}", with(each), in_words(each))).join(", ")
        ));
    }
    Ok(if with(Agreement::NewlyWrong) == 0 { Exit::Success } else { Exit::TestsFailed })
}

fn in_words(agreement: Agreement) -> &'static str {
    match agreement {
        Agreement::Right => "right",
        Agreement::StillWrong => "still wrong",
        Agreement::NewlyWrong => "newly wrong",
        Agreement::NotJudged => "not judged",
    }
}
