//! A project's tests beside their recordings, for the commands that review what a recording holds.

use crate::arguments::Which;
use crate::exit::CommandError;
use crate::folder::Folder;
use reprise_coordinator::Checkout;
use reprise_domain::workspace::{Recorded, Workspace};
use reprise_language::suite::Refusal;
use reprise_language::test::find_named;

/// Returns the project, and the test that `which` names or else every test. It needs no environment, so no secret has
/// to be set.
pub fn read(folder: &Folder, which: Option<&Which>) -> Result<(Workspace, Vec<Recorded>), CommandError> {
    if !folder.is_project() {
        let why = "this folder holds no tests: for those that a server keeps, run `reprise tests pull` first";
        return Err(CommandError::Usage(why.to_owned()));
    }
    let workspace = Workspace::new(folder.texts()?);
    let (project, problems) = workspace.read();
    if !problems.is_empty() {
        return Err(CommandError::refused(&Refusal { problems, usage: Vec::new() }, workspace.files()));
    }
    let mut tests = Vec::from_iter(project.tests.into_values());
    if let Some(name) = which.and_then(|which| which.test.as_ref()) {
        let named = find_named(name, &tests, |test| (&test.id, &test.about));
        tests = vec![named.map_err(|lack| CommandError::Usage(format!("there is {lack}")))?.clone()];
    }
    let recorded = tests.into_iter().map(|test| workspace.recorded(test)).collect();
    Ok((workspace, recorded))
}

pub fn save(folder: &Folder, workspace: &Workspace) -> Result<(), CommandError> {
    folder.apply(&workspace.edits()).map_err(Into::into)
}
