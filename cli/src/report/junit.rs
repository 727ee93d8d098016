//! The `--junit` report. Only a pass and a skip are green: a test that proved nothing is a failure or an error.

use super::terminal;
use crate::exit::CommandError;
use crate::folder::Folder;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use reprise_domain::results::{Run, Status, TestResult};
use std::time::Duration;

pub fn document(run: &Run, folder: &Folder) -> Result<String, CommandError> {
    let mut suite = TestSuite::new(if run.project.is_empty() { "reprise" } else { &run.project });
    suite
        .set_time(Duration::from_millis(run.duration_ms()))
        .add_test_cases(run.tests.iter().map(|test| case(test, folder)));
    let mut report = Report::new(run.id.as_str());
    report.set_time(Duration::from_millis(run.duration_ms())).add_test_suite(suite);
    // The library leaves out control characters, but not these two, which XML does not allow either.
    Ok(report.to_string().map_err(CommandError::unable)?.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

fn case(test: &TestResult, folder: &Folder) -> TestCase {
    let mut status = match test.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Skipped => TestCaseStatus::skipped(),
        Status::Failed | Status::NotVerified => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Unverifiable | Status::Pending => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let step_error = || Some(test.failed_step()?.failure.clone()?.message);
    status.set_type(test.status.as_str()).set_message(test.reason.clone().or_else(step_error).unwrap_or_default());
    let describe = |step| console::strip_ansi_codes(&terminal::failure(step, folder)).into_owned();
    if let Some(step) = test.failed_step() {
        status.set_description(describe(step));
    }
    let mut case = TestCase::new(test.about.name.as_str(), status);
    case.set_classname(test.id.as_str()).set_time(Duration::from_millis(test.duration_ms()));
    let heals = test.healed_steps().filter(|_| test.is_healed());
    let heals = heals.map(|step| format!("Passed with heal:\n{}", terminal::healed(step, folder)));
    let accepted = test.accepted_steps().map(|step| {
        format!("Accepted failure ({}):\n{}", step.accepted.as_deref().unwrap_or_default(), describe(step))
    });
    let notes = Vec::from_iter(heals.chain(accepted));
    if !notes.is_empty() {
        case.set_system_out(notes.join("\n"));
    }
    let mut steps = test.attempts.last().into_iter().flat_map(|attempt| &attempt.steps);
    if let Some(step) = steps.find(|step| step.clean_up && step.status == Status::Failed) {
        case.set_system_err(format!("Clean-up failed:\n{}", describe(step)));
    }
    case
}
