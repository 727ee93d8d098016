//! Finds the steps that may pay, delete or send, which an agent must not take without confirmation. A step counts as
//! one of them if its words do not show what it does.

use crate::vocabulary;
use reprise_language::sentence::{Action, Direct, ElementKind, Gesture, Sentence, Target, TargetName};
use reprise_language::test::Step;
use reprise_language::text::quoted;

/// Returns the index of each step from `first` on that needs a confirmation, with the reason.
pub fn consequential(steps: &[Step], first: usize) -> Vec<(usize, String)> {
    let typed_into = |at: usize| {
        steps[..at].iter().rev().find(|step| !step.sentence.is_check()).and_then(|step| match &step.sentence {
            Sentence::Act(Action::Type(_, field)) => Some(field),
            _ => None,
        })
    };
    (first..steps.len())
        .filter_map(|at| Some((at, format!("{}: {}", steps[at].bound, why(&steps[at], typed_into(at))?))))
        .collect()
}

fn why(step: &Step, typed_into: Option<&Target>) -> Option<String> {
    let says =
        |words: &str| vocabulary::has_consequences(words).then(|| format!("{} may pay, delete or send", quoted(words)));
    let unseen = |what: &str| Some(format!("{what}, so what it does cannot be told"));
    let of_target = |target: &Target| match &target.name {
        TargetName::Whole(words) | TargetName::Unquoted(words)
            if !words.contains("{{") && words.contains(char::is_alphabetic) =>
        {
            says(words)
        }
        _ => unseen("it does not name its element in whole words"),
    };
    let of_address = |address: &str| match address.trim().starts_with('/') {
        true => says(&address.replace(['/', '_', '?', '=', '&', '-'], " ")),
        false => Some("it may leave the application".to_owned()),
    };
    match &step.sentence {
        Sentence::Act(
            Action::Point(Gesture::Click | Gesture::DoubleClick | Gesture::ClickWith(_), target)
            | Action::Drag(_, target)
            | Action::DragBeside(_, _, target)
            | Action::Toggle(target)
            | Action::SetExpanded(_, target),
        ) => of_target(target),
        Sentence::Act(Action::Press(key, target)) => {
            let is_search = |field: &Target| {
                ["search", "filter"].iter().any(|word| field.to_string().to_lowercase().contains(word))
            };
            let is_search = target.as_ref().map_or(typed_into.is_some_and(is_search), |own| {
                is_search(own) && own.kind == Some(ElementKind::Field)
            });
            let only_moves = ["tab", "shift+tab", "escape", "esc", "home", "end"].contains(&&*key.to_lowercase())
                || key.starts_with("Arrow")
                || key.starts_with("Page");
            (!is_search && !only_moves).then(|| "a key can submit a form or delete".to_owned())
        }
        Sentence::Act(Action::Open(address)) => of_address(address),
        Sentence::Act(Action::Select(option, _)) => says(option),
        Sentence::Act(Action::AnswerDialog { accept: true, .. }) => {
            Some("it agrees to whatever the dialog asks".to_owned())
        }
        Sentence::Act(Action::Point(Gesture::ClickAt(..), _) | Action::DragBy(..)) => unseen("it goes by a position"),
        Sentence::Act(Action::Deselect(..)) => Some("taking a choice away may delete it".to_owned()),
        Sentence::Act(Action::RunScript(_)) => unseen("it runs a script"),
        Sentence::Act(Action::OpenLink(_)) => unseen("it follows a link in an email"),
        Sentence::Direct(Direct::Send(sending)) if sending.is_write() => {
            Some(format!("it sends a {} request", sending.method))
        }
        Sentence::Direct(Direct::Send(sending)) => of_address(&sending.address),
        Sentence::Direct(Direct::Query { statement, .. }) if statement.is_write => {
            Some("it writes to a database".to_owned())
        }
        Sentence::Free { .. } => unseen("a model works it out"),
        _ => None,
    }
}
