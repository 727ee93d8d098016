//! Renders results as text for the terminal.

use super::{duration, evidence_path, label, model_use, plain, tally, time};
use crate::folder::Folder;
use console::{StyledObject, style};
use reprise_domain::results::{Attempt, Run, RunState, Status, StepResult, TestResult};

/// Renders a run's result: the review, then what it leaves out, such as heals and failed clean-ups, then the counts.
pub fn summary(run: &Run, folder: &Folder) -> String {
    let mut text = run
        .review
        .as_ref()
        .map_or_else(|| "\n".to_owned(), |review| format!("\n{}\n", super::review::text(run, review, folder)));
    for test in &run.tests {
        let steps = test.decisive().into_iter().flat_map(|attempt| &attempt.steps);
        for step in steps.filter(|step| step.clean_up && step.status == Status::Failed) {
            text += &format!(
                "{} {}\n{}\n\n",
                style("Clean-up failed:").yellow().bold(),
                title(test),
                failure(step, folder)
            );
        }
    }
    for (test, step) in run.tests.iter().flat_map(|test| test.healed_steps().map(move |step| (test, step))) {
        text += &format!("{} {}\n{}\n\n", style("Healed:").yellow().bold(), title(test), healed(step, folder));
    }
    for (test, step) in run.tests.iter().flat_map(|test| test.accepted_steps().map(move |step| (test, step))) {
        text +=
            &format!("{} {}\n{}\n\n", style("Accepted failure:").yellow().bold(), title(test), failure(step, folder));
    }
    if run.tests.iter().any(TestResult::is_healed) {
        text += "To put the new words in the tests: reprise heals accept --all\n\n";
    }
    let some = |tests: &[reprise_language::ids::TestId]| {
        plain(&reprise_language::text::some(tests.iter().map(|test| test.as_str())))
    };
    for review in run.review.iter().filter(|review| !review.quarantined.is_empty()) {
        text += &format!(
            "{} {}. Their failures count all the same; see `reprise health`.\n\n",
            style("In quarantine:").yellow().bold(),
            some(&review.quarantined)
        );
    }
    for review in run.review.iter().filter(|review| !review.weak.is_empty()) {
        text += &format!(
            "{} {}. See `reprise strength`.\n\n",
            style("New or changed, with weak checks:").yellow().bold(),
            some(&review.weak)
        );
    }
    text.extend(
        run.reporting_errors
            .iter()
            .map(|error| format!("{} {}\n\n", style("Not reported:").yellow().bold(), plain(error))),
    );
    text.extend(model_use(run).map(|used| format!("{used}\n")));
    let state = match run.state {
        RunState::Finished => format!(" in {}", duration(run.duration_ms())),
        state => format!(" ({})", state.as_str()),
    };
    let counts = if run.passed() { style(tally(run)).green() } else { style(tally(run)).red() };
    let trace = run.trace_id.as_ref().map(|id| style(format!("\nTrace {}", plain(id))).dim().to_string());
    format!("{text}{}{state}. Run {}{}", counts.bold(), run.id, trace.unwrap_or_default())
}

/// Renders a failed step: its place, what was expected and found, and where its screenshot is.
pub fn failure(step: &StepResult, folder: &Folder) -> String {
    let failure = step.failure.clone().unwrap_or_default();
    let details = [
        ("carried out", step.note.clone()),
        ("accepted", step.accepted.clone()),
        ("error", Some(failure.message)),
        ("expected", failure.expected),
        ("actual", failure.actual),
        ("nearest", Some(failure.nearest.join(", ")).filter(|nearest| !nearest.is_empty())),
        ("note", failure.note.clone()),
    ];
    let sentences = failure.sentences.into_iter().map(|sentence| ("try", Some(sentence)));
    let screenshot = ("screenshot", step.picture.as_ref().map(|key| evidence_path(folder, key)));
    block(step, details.into_iter().chain(sentences).chain([screenshot]))
}

pub fn healed(step: &StepResult, folder: &Folder) -> String {
    let heals = step.heals.iter().flat_map(|heal| {
        let now = format!("{} (score {:.2}, margin {:.2}, by {})", heal.to, heal.score, heal.margin, heal.by.as_str());
        [("was", Some(heal.from.clone())), ("now", Some(now))]
    });
    block(step, heals.chain([("screenshot", step.picture.as_ref().map(|key| evidence_path(folder, key)))]))
}

fn block(step: &StepResult, details: impl IntoIterator<Item = (&'static str, Option<String>)>) -> String {
    let head = format!("  step {} at {}: {}", step.number, plain(&step.place.to_string()), plain(&step.text));
    let lines = details
        .into_iter()
        .filter_map(|(name, value)| Some(format!("\n    {:<12} {}", format!("{name}:"), plain(&value?))));
    [head].into_iter().chain(lines).collect()
}

pub fn test_line(test: &TestResult) -> String {
    let detail = match (&test.reason, test.failed_step()) {
        (Some(reason), _) => format!(": {}", plain(reason)),
        (None, Some(step)) => format!(" at step {}", step.number),
        (None, None) if test.is_healed() => style(" with heal").yellow().to_string(),
        (None, None) if test.accepted_steps().next().is_some() => {
            style(" with an accepted failure").yellow().to_string()
        }
        (None, None) if test.is_flaky() => style(" on a rerun").yellow().to_string(),
        (None, None) => String::new(),
    };
    let took = if test.attempts.is_empty() { String::new() } else { format!(" ({})", duration(test.duration_ms())) };
    format!("  {} {}{detail}{}", status(test.status), title(test), style(took).dim())
}

pub fn steps(test: &TestResult, folder: &Folder) -> String {
    let lost = |attempt: &Attempt| {
        plain(&format!("  lost on {}: {}", attempt.runner, attempt.reason.as_deref().unwrap_or_default()))
    };
    let mut lines: Vec<String> = test.lost.iter().map(lost).collect();
    for (attempt, number) in test.attempts.iter().zip(1..) {
        let why = attempt.hypothesis.as_ref().map(|hypothesis| format!(": {}", plain(hypothesis)));
        lines.push(format!(
            "  attempt {number}{}{}",
            if attempt.alone { ", alone" } else { "" },
            why.unwrap_or_default()
        ));
        for step in &attempt.steps {
            let kind = if step.clean_up { "clean-up, " } else { "" };
            let detail = format!("({kind}{}, {})", step.mode.as_str(), duration(step.duration_ms.into()));
            lines.push(format!(
                "  {:>4}. {} {} {}",
                step.number,
                status(step.status),
                plain(&step.text),
                style(detail).dim()
            ));
            let files = step.snapshot.iter().chain(&step.picture).map(|key| evidence_path(folder, key));
            lines.extend(
                step.note
                    .iter()
                    .map(|note| plain(note))
                    .chain(files)
                    .map(|line| format!("{:21}{}", "", style(line).dim())),
            );
        }
    }
    lines.join("\n")
}

pub fn list_line(run: &Run) -> String {
    let started = time(run.started_at).to_zoned_datetime(jiff::tz::TimeZone::system());
    let verdict = run.review.as_ref().filter(|_| run.state == RunState::Finished).map(|review| review.verdict.title());
    let state = verdict.unwrap_or(run.state.as_str());
    format!(
        "{}  {}  {:<10} {state:<15}  {}",
        run.id,
        started.strftime("%Y-%m-%d %H:%M"),
        plain(&run.environment),
        tally(run)
    )
}

fn title(test: &TestResult) -> String {
    match test.about.name == test.id.as_str() {
        true => plain(test.id.as_str()),
        false => format!("{} {}", plain(&test.about.name), style(format!("[{}]", plain(test.id.as_str()))).dim()),
    }
}

fn status(status: Status) -> StyledObject<String> {
    let word = style(format!("{:<12}", label(status)));
    match status {
        Status::Passed => word.green(),
        Status::Failed => word.red(),
        Status::NotVerified | Status::Unverifiable => word.yellow(),
        Status::Skipped | Status::Pending => word.dim(),
    }
}
