//! Typing into fields.

use super::WebSurface;
use super::aiming::{aim, blocked};
use super::page::{AfterKey, NO_ELEMENT, Needs, OrObstacle, ReadBack, Typing};
use super::pressing::{chord, strike};
use super::tab::Tab;
use crate::surface::{Chosen, Execution, Halt, PageState, Quiescence, Result, Tried, tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::locate::{self, Miss};
use reprise_domain::matching::{Query, Want, typed};
use reprise_driver::Frame;
use reprise_driver::input::Stroke;
use reprise_language::secret::MASK;
use reprise_language::sentence::Target;
use reprise_language::sentence::keys::Key;
use reprise_language::text::quoted;

/// Longer text is put in at once, as a person would paste it.
const MOST_KEYS: usize = 200;

/// What was typed into a field.
pub struct FilledField {
    target: Target,
    text: String,
    /// The field has lost it once already.
    is_second_try: bool,
}

/// A field that has the focus, with what it holds selected.
struct FocusedField {
    node: u64,
    frame: Frame,
    typing: Typing,
}

pub async fn type_into(
    web: &mut WebSurface<'_>,
    text: &str,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let field = tried!(focus(&web.tab, text, chosen, run).await);
    web.begin_input(run);
    web.tab.session.activity().update(|state| state.network.is_typing = true);
    let filled = FilledField { target: chosen.target.clone(), text: text.to_owned(), is_second_try: false };
    fill(web, field, filled, run).await.map(Ok)
}

/// Types again, once, into the successors of fields that the page has thrown away, so that none is sent empty. Says
/// whether there were any, in which case `page_state` is out of date.
pub async fn refill_lost_fields(
    web: &mut WebSurface<'_>,
    page_state: &PageState,
    run: &mut Execution<'_>,
) -> Result<bool> {
    let Some((frame, lost)) = page_state.lost_fields.first().filter(|_| page_state.work.busy.is_none()) else {
        return Ok(false);
    };
    web.tab.page(frame).forget_filled(lost.node).await?;
    let Some(FilledField { target, text, is_second_try }) = web.filled.remove(&lost.node) else { return Ok(true) };
    loop {
        let page_state = run.look(web, vec![Query::for_target(&target, Want::Editable)], Quiescence::Actable).await?;
        let element = match locate::choose(&target, Want::Editable, &page_state.observations[0]) {
            Ok(found) if found.element.values.iter().all(String::is_empty) => found.element,
            Err(miss @ Miss::Tied(_)) => return Err(miss.failure(&target).into()),
            // The page has kept the text, or has moved on from the field.
            _ => return Ok(true),
        };
        if lost.was_sent {
            let message = format!(
                "the page sent what was typed into {target} and then replaced the field with an empty one. \
                If it has taken the text, check for what it shows before the next action"
            );
            return Err(Failure::new(FailureKind::NoEffect, message).into());
        }
        if is_second_try {
            let message = format!("{target} keeps losing what is typed into it, and would be sent empty");
            return Err(Failure::new(FailureKind::NoEffect, message).into());
        }
        let frame = page_state.frames.get(element.frame()).ok_or(Halt::Gone)?;
        match focus(&web.tab, &text, Chosen { target: &target, element, frame }, run).await? {
            Ok(field) => {
                run.log.note = Some(format!("{target} had lost its text, which was typed again"));
                return fill(web, field, FilledField { target, text, is_second_try: true }, run).await.map(|()| true);
            }
            Err(failure) if !run.deadline.wait(web, &page_state.work).await? => return Err(failure.into()),
            Err(_) => {}
        }
    }
}

async fn focus(tab: &Tab<'_>, text: &str, chosen: Chosen<'_>, run: &Execution<'_>) -> Result<Tried<FocusedField>> {
    let frame = tried!(aim(tab, chosen, Needs::FIELD).await).frame;
    let node = chosen.element.node;
    Ok(match tab.page(&frame).start_typing(node, run.filler.mask.finds(text), text).await? {
        OrObstacle::Ready(typing) => Ok(FocusedField { node, frame, typing }),
        OrObstacle::Blocked(obstacle) => Err(blocked(chosen.target, obstacle)),
    })
}

async fn fill(
    web: &mut WebSurface<'_>,
    field: FocusedField,
    filled: FilledField,
    run: &mut Execution<'_>,
) -> Result<()> {
    let FilledField { target, text, .. } = &filled;
    let FocusedField { node, frame, typing } = &field;
    let text = if typing.multiline {
        text.replace("\r\n", "\n")
    } else {
        text.trim_end_matches(['\r', '\n']).replace(['\r', '\n'], " ")
    };
    match text.as_str() {
        text if typing.picker => web.tab.page(frame).set_picker(*node, text).await?,
        "" if typing.empty => {}
        "" => strike(&web.tab, frame, &chord("Backspace")?).await?,
        text => enter(&web.tab, &field, text, target).await?,
    }
    read_back(web, &field, &text, target, run).await?;
    web.filled.insert(*node, filled);
    Ok(())
}

async fn enter(
    tab: &Tab<'_>,
    FocusedField { frame, typing, .. }: &FocusedField,
    text: &str,
    target: &Target,
) -> Result<()> {
    let page = tab.page(frame);
    let hears_keys = typing.keys;
    // A tab or a line break would act as a key, and WebDriver reads the private-use characters as keys.
    let is_plain = |c: char| !c.is_control() && c < '\u{e000}';
    let can_be_keys = text.chars().all(is_plain) && text.chars().count() <= MOST_KEYS;
    let inserted = !(hears_keys && can_be_keys) && tab.guard(tab.session.insert_text(frame, text)).await?;
    if inserted || !can_be_keys {
        if !inserted {
            page.insert_text(text).await?;
        }
        // A page that listens to keys takes one as its cue to read the field.
        return if hears_keys { strike(tab, frame, &chord("Shift")?).await } else { Ok(()) };
    }
    let mut keys = text.chars().map(Key::typing).peekable();
    // A field that rewrites itself just after each key would lose the keys that came sooner, and a document can keep
    // keys only from its own elements, not from another frame's.
    while let Some(key) = keys.next() {
        strike(tab, frame, &[key]).await?;
        let AfterKey { echoed, focused } = page.after_key().await?;
        if !focused && keys.peek().is_some() {
            page.read_back(NO_ELEMENT).await?;
            return Err(strayed(target).into());
        } else if !echoed && !typing.among_frames {
            break;
        }
    }
    let strokes: Vec<Stroke> = keys.flat_map(|key| [Stroke::Down(key.clone()), Stroke::Up(key)]).collect();
    if strokes.is_empty() { Ok(()) } else { tab.guard(tab.session.keys(frame, &strokes)).await }
}

/// Fails unless the field holds the text, at once or when the page has settled.
async fn read_back(
    web: &mut WebSurface<'_>,
    field: &FocusedField,
    text: &str,
    target: &Target,
    run: &mut Execution<'_>,
) -> Result<()> {
    let mut has_settled = false;
    loop {
        let (value, secret) = match web.tab.page(&field.frame).read_back(field.node).await? {
            Some(ReadBack::Strayed { strayed: true }) => return Err(strayed(target).into()),
            Some(ReadBack::Held { value, secret }) if !typed::was_taken(text, &value) => (value, secret),
            _ => return Ok(()),
        };
        if has_settled {
            // What is left of a secret is no longer something that the mask would know.
            let [typed, value] = [text, &value].map(|text| if secret { MASK.to_owned() } else { quoted(text) });
            let message = match secret {
                true => format!("{target} did not keep all that was typed"),
                false => format!("{target} holds {value} after {typed} was typed"),
            };
            return Err(Failure::new(FailureKind::NoEffect, message).comparing(typed, value).into());
        }
        run.settle(web, Quiescence::Written).await?;
        has_settled = true;
    }
}

fn strayed(target: &Target) -> Failure {
    Failure::new(
        FailureKind::NoEffect,
        format!("the focus left {target} before all had been typed, so the rest was not"),
    )
}
