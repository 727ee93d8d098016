//! Carrying out one sentence on any surface: finding its elements, healing them, and waiting for its check to hold.

mod advice;
mod checks;
mod finding;
mod healing;
pub mod model;
mod pins;
mod search;

pub use finding::Finder;
pub use healing::{HealAllowance, words_for};

use crate::surface::{Execution, Halt, Input, Quiescence, Result, Surface};
use checks::CheckPurpose;
use finding::ElementUse;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::judge::judge;
use reprise_domain::matching::locate::shown;
use reprise_domain::matching::{Query, Want};
use reprise_domain::recording::RecordedStep;
use reprise_language::secret::Secret;
use reprise_language::sentence::{Action, Check, Insertion, Sentence, Side, Target};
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
        Action::Insert(insertion, Some(target)) => {
            // A page may take a paste anywhere.
            let want = if matches!(insertion, Insertion::Typed(_)) { Want::Editable } else { Want::Any };
            vec![(Wanted::first(target, want), Input::Insert(insertion))]
        }
        Action::Deselect(option, target) => vec![(Wanted::first(target, Want::List), Input::Deselect(option))],
        Action::SetExpanded(expanded, target) => {
            vec![(Wanted::first(target, Want::Expandable), Input::SetExpanded(*expanded))]
        }
        Action::Toggle(target) => vec![(Wanted::first(target, Want::Toggled), Input::Toggle)],
        Action::Close(target) => vec![(Wanted::first(target, Want::Any), Input::Close)],
        Action::Scroll(stretch, Some(target)) => vec![(Wanted::first(target, Want::Any), Input::Scroll(*stretch))],
        Action::Sort { header, ascending: None } => {
            vec![(Wanted::first(header, Want::Any), Input::Sort { ascending: true })]
        }
        Action::Sort { header, ascending: Some(ascending) } => {
            return sort(header, *ascending, finder, surface, run).await;
        }
        Action::Drag(from, to) => drag(from, None, to),
        Action::DragBeside(from, side, to) => drag(from, Some(*side), to),
        Action::DragBy(target, across, down) => vec![(Wanted::first(target, Want::Any), Input::DragBy(*across, *down))],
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

fn drag<'t>(from: &'t Target, side: Option<Side>, to: &'t Target) -> Vec<(Wanted<'t>, Input<'t>)> {
    let source = Wanted::first(from, Want::Any);
    let destination = Wanted { target: to, want: Want::Any, slot: 1 };
    // Both must be there before the button goes down, and finding one may scroll the other.
    vec![(source, Input::Reach), (destination, Input::Reach), (source, Input::Grab), (destination, Input::Drop(side))]
}

/// Clicks a header until its column is in order. A header goes through at most three states: up, down and neither. It is
/// clicked at least once, since rows that happen to be in order may be only one page of many.
async fn sort(
    header: &Target,
    ascending: bool,
    finder: &mut Finder<'_>,
    surface: &mut dyn Surface,
    run: &mut Execution<'_>,
) -> Result<()> {
    let column = header.words().unwrap_or_default().to_owned();
    let check = Check::Sorted { column, scopes: header.scopes.clone(), ascending };
    let mut clicks = 0;
    loop {
        finder
            .find(Wanted::first(header, Want::Any), ElementUse::Give(Input::Sort { ascending }), surface, run)
            .await?;
        clicks += 1;
        surface.finish_action(run).await?;
        run.deadline.restart();
        let page_state = run.deadline.settle(surface, &[Query::for_check(&check)], Quiescence::Settled).await?;
        match page_state.observations.first().map(|page| judge(&check, page, false)).ok_or(Halt::Gone)? {
            Ok(_) => return Ok(()),
            Err(failure) if clicks == 3 => return Err(Failure { kind: FailureKind::NoEffect, ..failure }.into()),
            Err(_) => {}
        }
    }
}
