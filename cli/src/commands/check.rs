//! `reprise check`: reports the mistakes in a project's files, with no browser.

use crate::arguments::SelectionArguments;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::report;
use reprise_language::suite::SuiteOptions;
use reprise_language::text::count;

pub fn check(choice: &SelectionArguments) -> Result<Exit, CommandError> {
    let folder = Folder::find(&choice.filter.paths)?;
    let options = folder.options(choice);
    let (suite, submission) =
        folder.gather(SuiteOptions { every_secret: options.selection == Default::default(), ..options }, &[])?;
    let (_, warnings) = submission.read_recordings().unwrap_or_default();
    warnings.iter().for_each(|warning| report::to_stderr(&report::warning(warning)));
    let steps = suite.tests.iter().map(|test| test.steps.len() + test.after.len()).sum();
    report::to_stdout(&format!("No mistakes in {} ({}).", count(suite.tests.len(), "test"), count(steps, "step")));
    Ok(Exit::Success)
}
