//! Carrying out one sentence on any surface: finding its elements, healing them, and waiting for its check to hold.

mod checks;
mod finding;
mod healing;
pub mod model;
mod pins;
mod search;

pub use finding::Finder;
pub use healing::{HealAllowance, words_for};

use crate::surface::{Execution, Halt, Input, Result, Surface};
use checks::CheckPurpose;
use finding::ElementUse;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::Want;
use reprise_domain::matching::locate::shown;
use reprise_domain::recording::RecordedStep;
use reprise_language::secret::Secret;
use reprise_language::sentence::{Action, Sentence};
use search::Wanted;

/// Carries out a sentence whose placeholders are filled. Gives what it adds to the recording, with the page's own text.
pub async fn carry_out(
    sentence: &Sentence,
    mut finder: Finder<'_>,
    surface: &mut dyn Surface,
    run: &mut Execution<'_>,
) -> Result<RecordedStep> {
    let (check, purpose) = match sentence {
        Sentence::Free { .. } | Sentence::Direct(_) => {
            return Err(Failure::new(FailureKind::Step, "this sentence cannot be carried out on a page").into());
        }
        Sentence::Check(check) => (check, CheckPurpose::Confirm),
        Sentence::Act(Action::WaitUntil(check)) => (check, CheckPurpose::Wait),
        Sentence::Act(action) => {
            let acted = act_and_arrive(action, &mut finder, surface, run).await;
            run.log.has_sent_input |= run.has_sent_input;
            return acted.map(|()| finder.learned);
        }
    };
    let was_whole = finder.recorded.is_some_and(|recorded| recorded.whole);
    let held = checks::check(check, purpose, was_whole, surface, run).await?;
    Ok(RecordedStep { whole: held.whole, ..RecordedStep::default() })
}

async fn act_and_arrive(
    action: &Action,
    finder: &mut Finder<'_>,
    surface: &mut dyn Surface,
    run: &mut Execution<'_>,
) -> Result<()> {
    run.memory.before.clear();
    let arrived = match act(action, finder, surface, run).await {
        Ok(()) => surface.finish_action(run).await,
        // An action often ends the very document that it was sent to.
        Err(Halt::Gone) if run.has_sent_input => surface.finish_action(run).await,
        failed => failed,
    };
    match arrived {
        Err(Halt::Dialog(_)) if run.has_sent_input && run.expects_dialog => {
            run.log.has_opened_a_dialog = true;
            Ok(())
        }
        arrived => arrived,
    }
}

async fn act(
    action: &Action,
    finder: &mut Finder<'_>,
    surface: &mut dyn Surface,
    run: &mut Execution<'_>,
) -> Result<()> {
    let inputs = match action {
        Action::Point(gesture, target) => vec![(Wanted::first(target, Want::Any), Input::Point(*gesture))],
        Action::Type(text, target) => vec![(Wanted::first(target, Want::Editable), Input::Type(text))],
        Action::Press(keys, Some(target)) => vec![(Wanted::first(target, Want::Any), Input::Press(keys))],
        Action::Select(option, target) => vec![(Wanted::first(target, Want::List), Input::Select(option))],
        Action::SetChecked(checked, target) => {
            vec![(Wanted::first(target, Want::Checkable), Input::SetChecked(*checked))]
        }
        Action::Upload(file, target) => vec![(Wanted::first(target, Want::File), Input::Upload(file))],
        Action::Drag(from, to) => {
            let source = Wanted::first(from, Want::Any);
            let destination = Wanted { target: to, want: Want::Any, slot: 1 };
            // Both must be there before the button goes down, and finding one may scroll the other.
            vec![(source, Input::Reach), (destination, Input::Reach), (source, Input::Grab), (destination, Input::Drop)]
        }
        Action::Remember(target, name) => {
            let element = finder.find(Wanted::first(target, Want::Labelled), ElementUse::Read, surface, run).await?;
            run.memory.remembered.insert(name.clone(), Secret::new(shown(&element).trim()));
            return Ok(());
        }
        with_no_target => return surface.act(with_no_target, run).await,
    };
    for (wanted, input) in inputs {
        finder.find(wanted, ElementUse::Give(input), surface, run).await?;
    }
    Ok(())
}
