//! Marks, lessons and examples as the commands that list them show them.

use super::example::Example;
use super::{MarkKind, MarkOutcome, Receipt};
use reprise_language::ids::{RunId, TestId};
use reprise_language::lessons::Lesson;
use serde::Serialize;

/// A mark that was made on a run.
#[derive(Serialize)]
pub struct MarkRecord {
    #[serde(flatten)]
    pub receipt: Receipt,
    /// A later mark on the same step has taken its place.
    pub replaced: bool,
}

/// A lesson, with how it has fared.
#[derive(Serialize)]
pub struct LearnedLesson {
    pub test: TestId,
    #[serde(flatten)]
    pub lesson: Lesson,
    pub effect: String,
    /// How many runs have passed by it.
    pub passes: i64,
    /// How many marks have confirmed it.
    pub confirmations: i64,
    pub superseded_by: Option<String>,
}

/// A marked step, judged again by today's rules.
#[derive(Serialize)]
pub struct JudgedExample {
    pub mark: String,
    pub run: RunId,
    pub test: TestId,
    pub step: u32,
    pub label: MarkKind,
    pub outcome: MarkOutcome,
    /// It is `None` if no rule can be asked without a browser.
    pub agrees: Option<bool>,
    /// Whether the rules agreed when the mark was made.
    pub agreed_then: Option<bool>,
    pub rules_say: Option<String>,
}

/// How today's rules do on an example, beside how they did when it was marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Right,
    StillWrong,
    NewlyWrong,
    NotJudged,
}

impl JudgedExample {
    pub fn new(receipt: Receipt, example: &Example) -> Self {
        let Receipt { id, run, test, step, outcome, .. } = receipt;
        let (agrees, rules_say) = example.judge().unzip();
        Self {
            mark: id,
            run,
            test,
            step,
            label: example.label,
            outcome,
            agrees,
            agreed_then: example.agreed_then,
            rules_say,
        }
    }

    pub fn agreement(&self) -> Agreement {
        match (self.agrees, self.agreed_then) {
            (Some(true), _) => Agreement::Right,
            (Some(false), Some(true)) => Agreement::NewlyWrong,
            (Some(false), _) => Agreement::StillWrong,
            (None, _) => Agreement::NotJudged,
        }
    }
}
