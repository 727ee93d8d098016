//! A project's tests beside their recordings, for the commands that review what a recording holds.

use crate::arguments::Which;
use crate::exit::Failure;
use crate::folder::Folder;
use reprise_coordinator::Checkout;
use reprise_domain::workspace::{Recorded, Workspace};
use reprise_language::problem::suggest;
use reprise_language::suite::Refusal;

/// The project, and every test that `which` names. It needs no environment, so no secret has to be set.
pub fn read(folder: &Folder, which: Option<&Which>) -> Result<(Workspace, Vec<Recorded>), Failure> {
    if !folder.is_project() {
        let why = "this folder holds no tests: for those that a server keeps, run `reprise tests pull` first";
        return Err(Failure::Usage(why.to_owned()));
    }
    let workspace = Workspace::new(folder.texts().map_err(Failure::Usage)?);
    let (project, problems) = workspace.read();
    if !problems.is_empty() {
        return Err(Failure::refused(&Refusal { problems, usage: Vec::new() }, workspace.files()));
    }
    let mut tests = Vec::from_iter(project.tests.into_values());
    if let Some(name) = which.and_then(|which| which.test.as_ref()) {
        let help = suggest(name, tests.iter().map(|test| test.id.as_str()));
        tests.retain(|test| test.id.as_str() == name || test.about.file == *name);
        if tests.is_empty() {
            return Err(Failure::Usage(format!("there is no test `{name}`: {help}")));
        }
    }
    let recorded = tests.into_iter().map(|test| workspace.recorded(test)).collect();
    Ok((workspace, recorded))
}

pub fn save(folder: &Folder, workspace: &Workspace) -> Result<(), Failure> {
    folder.apply(&workspace.edits()).map_err(Failure::Unable)
}
