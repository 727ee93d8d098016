//! The repairs of a step, each of which holds from the next run on.

use super::{LONGEST_NOTE, MarkedStep};
use crate::edit_error::EditError;
use crate::workspace::Workspace;
use reprise_language::lessons::{Lesson, LessonKind, Pointer};
use reprise_language::sentence::{self, Action, Sentence};

pub enum Repair {
    Edit(String),
    /// Pins a target to an element. The number is the target's index in the sentence, from 0.
    Pin(usize, Pointer),
    Locate(usize, String),
    /// Rules an element out. The list has all of the page's controls, among which its namesakes are found.
    RuleOut(Pointer, Vec<Pointer>),
    /// Waits for the page to come to rest, and then for `until`, such as `"Loading" is gone`.
    Wait {
        seconds: u32,
        until: Option<String>,
    },
    /// Accepts the step's failure, with a note that says why.
    Accept(String),
}

impl Repair {
    /// Makes the repair in the workspace, and returns a description of what it did.
    pub fn apply(self, subject: &MarkedStep, workspace: &mut Workspace) -> Result<String, EditError> {
        let bare = subject.lesson("");
        let lesson = match self {
            Self::Edit(sentence) if sentence.trim() == subject.seen.as_ref().unwrap_or(&subject.step.text) => {
                return Err("the step says that already".into());
            }
            Self::Edit(sentence) => return subject.reword(&sentence, "", workspace, &mut None),
            Self::Pin(target, _) | Self::Locate(target, _) if target >= Self::targets(&subject.step.text) => {
                return Err("this step acts on no such element; edit its sentence instead".into());
            }
            Self::Pin(target, element) => Lesson { kind: LessonKind::Pin, element: Some(element), target, ..bare },
            Self::Locate(target, locator) => {
                Lesson { kind: LessonKind::Pin, locator: Some(locator.trim().to_owned()), target, ..bare }
            }
            Self::RuleOut(element, mut namesakes) => {
                namesakes.retain(|other| other.is_namesake_of(&element));
                Lesson { kind: LessonKind::RuleOut, element: Some(element), namesakes, ..bare }
            }
            Self::Wait { seconds, until } => Lesson {
                kind: LessonKind::Wait,
                seconds: Some(seconds),
                first: until.map(waiting).transpose()?,
                ..bare
            },
            Self::Accept(note) => {
                let failure =
                    subject.step.failure.as_ref().and_then(|failure| failure.signature.as_deref().map(str::to_owned));
                let failure = failure.ok_or("only a failure to find or to confirm something can be accepted")?;
                if !(1..=LONGEST_NOTE).contains(&note.trim().chars().count()) {
                    return Err(format!("say why the failure is accepted, in up to {LONGEST_NOTE} characters").into());
                }
                Lesson { kind: LessonKind::Accepted, failure: Some(failure), ..subject.lesson(&note) }
            }
        };
        let is_replaced = |old: &Lesson| {
            matches!(old.kind, LessonKind::Pin | LessonKind::Wait)
                && (old.kind, old.target) == (lesson.kind, lesson.target)
        };
        let replaced = subject.forget(is_replaced, workspace)?;
        Ok(format!("{}.{replaced}", subject.teach(lesson, workspace)?.effect()))
    }

    /// Returns the number of elements that a sentence acts on.
    pub fn targets(text: &str) -> usize {
        sentence::parse(text).map_or(0, |mut sentence| sentence.targets().len())
    }
}

fn waiting(until: String) -> Result<String, EditError> {
    let is_a_wait = |text: &String| matches!(sentence::parse(text), Ok(Sentence::Act(Action::WaitUntil(_))));
    let until = until.trim();
    let spellings = [
        format!("I wait until {until}"),
        until.to_owned(),
        format!("I wait until {} is visible", sentence::quote(until)),
    ];
    spellings.into_iter().find(is_a_wait).ok_or_else(|| r#"write what to wait for like `"Loading" is gone`"#.into())
}
