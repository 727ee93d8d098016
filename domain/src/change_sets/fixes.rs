//! Drafting new words for the steps that a run found outdated.

use super::files::ProjectFiles;
use super::overview::{Overview, check_changes};
use crate::edit_error::EditError;
use crate::quality::history::CheckChange;
use crate::results::{Cause, Run, Status};
use crate::workspace::{Edit, Workspace};
use reprise_language::ids::TestId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fixes {
    /// The drafts that were made: each one's test, and a message with the step's new sentence.
    pub drafted: Vec<(TestId, String)>,
    /// The fixes that could not be drafted: each one's test, and the reason.
    pub left: Vec<(TestId, String)>,
    /// The changes that the drafts make to checks.
    pub checks: Vec<CheckChange>,
    pub edits: Vec<Edit>,
    /// The change set in which the drafts have been proposed, if any.
    pub change_set: Option<Overview>,
}

impl Fixes {
    /// Drafts fixes for a run's heals and outdated steps. A failure with any other cause gets no draft, since a draft
    /// would hide it.
    pub fn of(run: &Run, mut workspace: Workspace) -> Result<Self, EditError> {
        let review =
            run.review.as_ref().filter(|_| !run.context.seeded).ok_or("the run has no review to draft from")?;
        let before = ProjectFiles::of_texts(workspace.files().clone());
        let mut fixes = Self::default();
        for test in &run.tests {
            let mut drafts = Vec::from_iter(test.healed_steps().map(|step| {
                match workspace.accept_heal(&test.id, step.number as usize)? {
                    Some((old, new)) => Ok(format!("{} now says: {new}", old.place)),
                    None => Err(EditError::Outdated(format!(
                        "the heal of step {} no longer waits in these files",
                        step.number
                    ))),
                }
            }));
            if let Some((step, diagnosis)) =
                test.failed_step().zip(review.diagnosis(&test.id)).filter(|_| test.status == Status::Failed)
            {
                drafts.push(match (&diagnosis.instead, diagnosis.cause) {
                    (Some(new), Some(Cause::OutdatedTest)) => {
                        workspace.reword_step(&test.id, step.number as usize, &step.text, new)
                    }
                    (_, Some(Cause::OutdatedTest)) => Err(format!(
                        "no new sentence alone would mend it: {}",
                        diagnosis.suggestion.as_ref().unwrap_or(&diagnosis.summary)
                    )
                    .into()),
                    _ => Err(format!("it is not known to be outdated: {}", diagnosis.summary).into()),
                });
            }
            for draft in drafts {
                match draft {
                    Ok(said) => fixes.drafted.push((test.id.clone(), said)),
                    Err(why) => fixes.left.push((test.id.clone(), why.to_string())),
                }
            }
        }
        let edits = workspace.edits();
        let checks = check_changes(
            before,
            ProjectFiles::of_texts(workspace.files().clone()),
            &Vec::from_iter(edits.iter().map(|edit| edit.path.as_str())),
        );
        Ok(Self { edits, checks, ..fixes })
    }
}
