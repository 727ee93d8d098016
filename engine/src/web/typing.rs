//! Typing into fields.

use super::WebSurface;
use super::aiming::{aim, blocked};
use super::page::{AfterKey, Caret, NO_ELEMENT, Needs, OrObstacle, ReadBack, Typing};
use super::pointing::click;
use super::pressing::{chord, focused_frame, strike};
use super::tab::Tab;
use crate::surface::{Chosen, Execution, Halt, PageState, Quiescence, Result, Tried, tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::locate::{self, Miss};
use reprise_domain::matching::{Element, Query, Want, typed};
use reprise_driver::Frame;
use reprise_driver::input::Stroke;
use reprise_language::secret::MASK;
use reprise_language::sentence::keys::Key;
use reprise_language::sentence::{ElementKind, Gesture, Insertion, Target, TargetName};
use reprise_language::text::{self, quoted};

/// Longer text is put in at once, as a person would paste it.
const MOST_KEYS: usize = 200;

/// What was typed into a field.
pub struct FilledField {
    target: Target,
    text: String,
    /// The field has lost it once already.
    is_second_try: bool,
}

/// A field that has the focus, with its caret in place.
struct FocusedField {
    node: u64,
    frame: Frame,
    typing: Typing,
    caret: Caret,
}

pub async fn type_into(
    web: &mut WebSurface<'_>,
    text: &str,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let field = tried!(focus(&web.tab, text, Caret::OverAll, chosen, run).await);
    web.begin_input(run);
    web.tab.session.activity().update(|state| state.network.is_typing = true);
    let filled = FilledField { target: chosen.target.clone(), text: text.to_owned(), is_second_try: false };
    fill(web, field, filled, run).await.map(Ok)
}

/// Adds text at the end of a field, or pastes it on any element.
pub async fn insert(
    web: &mut WebSurface<'_>,
    insertion: &Insertion,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let Chosen { target, element, frame } = chosen;
    let field = if element.editable {
        let first_segment =
            web.tab.page(&frame.frame).segments(element.node).await?.first().map(|segment| segment.node);

        let element = Element { node: first_segment.unwrap_or(element.node), ..element.clone() };
        Some(tried!(focus(&web.tab, text_of(insertion), Caret::AtEnd, chosen.with(&element), run).await))
    } else {
        tried!(click(web, Gesture::Click, chosen, run).await);
        None
    };
    add_text(web, insertion, &frame.frame, field, target, run).await.map(Ok)
}

/// Types or pastes wherever the focus is.
pub async fn insert_at_focus(web: &mut WebSurface<'_>, insertion: &Insertion, run: &mut Execution<'_>) -> Result<()> {
    run.settle(web, Quiescence::Actable).await?;
    let frame = focused_frame(&web.tab, run).await?;
    let target = Target {
        name: TargetName::Unquoted("focused".to_owned()),
        kind: Some(ElementKind::Field),
        ..Target::default()
    };
    let field = match web.tab.page(&frame).focused_field().await? {
        Some(node) => Some(start(&web.tab, text_of(insertion), Caret::Unmoved, (&frame, node), &target, run).await??),
        None if run.filler.mask.finds(text_of(insertion)) => {
            return Err(
                Failure::new(FailureKind::NotReady, "no field has the focus, so the secret was not typed").into()
            );
        }
        None => None,
    };
    add_text(web, insertion, &frame, field, &target, run).await
}

/// Types an option's text into the field that searches its list.
pub async fn type_search(
    web: &mut WebSurface<'_>,
    text: &str,
    node: u64,
    list: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<()> {
    let frame = &list.frame.frame;
    let field = start(&web.tab, text, Caret::OverAll, (frame, node), list.target, run).await??;
    web.begin_input(run);
    web.tab.session.activity().update(|state| state.network.is_typing = true);
    enter(&web.tab, &field, text, list.target).await?;
    web.tab.page(frame).read_back(NO_ELEMENT).await?;
    web.tab.page(frame).forget_filled(node).await
}

fn text_of(insertion: &Insertion) -> &str {
    match insertion {
        Insertion::Typed(text) | Insertion::Pasted(Some(text)) => text,
        Insertion::Pasted(None) => "",
    }
}

async fn add_text(
    web: &mut WebSurface<'_>,
    insertion: &Insertion,
    frame: &Frame,
    field: Option<FocusedField>,
    target: &Target,
    run: &mut Execution<'_>,
) -> Result<()> {
    web.begin_input(run);
    let page = web.tab.page(frame);
    match (insertion, &field) {
        (Insertion::Pasted(text), _) => {
            let was_taken = page.paste(text.as_deref()).await?;
            page.read_back(NO_ELEMENT).await?;
            if !was_taken {
                return Err(Failure::new(
                    FailureKind::NoEffect,
                    "nothing was pasted: the clipboard is empty, or nothing took it",
                )
                .into());
            }
        }
        (Insertion::Typed(text), Some(field)) => {
            enter(&web.tab, field, text, target).await?;
            read_back(web, field, text, target, run).await?;
        }
        (Insertion::Typed(text), None) => {
            for key in text.chars().map(Key::typing) {
                strike(&web.tab, frame, &[key]).await?;
                page.after_queued_tasks().await?;
            }
        }
    }
    // Only text that replaced a whole value could be typed again.
    web.tab.page(frame).forget_filled(field.map_or(NO_ELEMENT, |field| field.node)).await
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
        match focus(&web.tab, &text, Caret::OverAll, Chosen { target: &target, element, frame }, run).await? {
            Ok(field) => {
                run.log.note = Some(format!("{target} had lost its text, which was typed again"));
                return fill(web, field, FilledField { target, text, is_second_try: true }, run).await.map(|()| true);
            }
            Err(failure) if !run.deadline.wait(web, &page_state.work).await? => return Err(failure.into()),
            Err(_) => {}
        }
    }
}

async fn focus(
    tab: &Tab<'_>,
    text: &str,
    caret: Caret,
    chosen: Chosen<'_>,
    run: &Execution<'_>,
) -> Result<Tried<FocusedField>> {
    let frame = tried!(aim(tab, chosen, Needs::FIELD).await).frame;
    start(tab, text, caret, (&frame, chosen.element.node), chosen.target, run).await
}

async fn start(
    tab: &Tab<'_>,
    text: &str,
    caret: Caret,
    (frame, node): (&Frame, u64),
    target: &Target,
    run: &Execution<'_>,
) -> Result<Tried<FocusedField>> {
    let typing = match tab.page(frame).start_typing(node, run.filler.mask.finds(text), text, caret).await? {
        OrObstacle::Ready(typing) => typing,
        OrObstacle::Blocked(obstacle) => return Ok(Err(blocked(target, obstacle))),
    };
    // An editor keeps its own selection, and some native fields, such as a number's, let no script place the caret.
    let keys = match caret {
        Caret::OverAll if typing.editor => Some(if cfg!(target_os = "macos") { "Meta+A" } else { "Control+A" }),
        Caret::AtEnd if typing.editor => Some(if cfg!(target_os = "macos") { "Meta+ArrowDown" } else { "Control+End" }),
        Caret::AtEnd if !typing.multiline && !typing.value.is_empty() => Some("End"),
        _ => None,
    };
    if let Some(keys) = keys {
        strike(tab, frame, &chord(keys)?).await?;
    }
    Ok(Ok(FocusedField { node, frame: frame.clone(), typing, caret }))
}

async fn fill(
    web: &mut WebSurface<'_>,
    field: FocusedField,
    filled: FilledField,
    run: &mut Execution<'_>,
) -> Result<()> {
    let FilledField { target, text, .. } = &filled;
    let FocusedField { node, frame, typing, .. } = &field;
    let text = if typing.multiline {
        text.replace("\r\n", "\n")
    } else {
        text.trim_end_matches(['\r', '\n']).replace(['\r', '\n'], " ")
    };
    match text.as_str() {
        text if typing.picker => web.tab.page(frame).set_picker(*node, text).await?,
        "" if typing.value.is_empty() => {}
        "" => strike(&web.tab, frame, &chord("Backspace")?).await?,
        text => {
            enter(&web.tab, &field, text, target).await?;
            if typing.keys && web.tab.page(frame).select_if_garbled().await? {
                enter_at_once(&web.tab, &field, text).await?;
            }
        }
    }
    read_back(web, &field, &text, target, run).await?;
    web.filled.insert(*node, filled);
    Ok(())
}

async fn enter(tab: &Tab<'_>, field: &FocusedField, text: &str, target: &Target) -> Result<()> {
    let FocusedField { frame, typing, .. } = field;
    let page = tab.page(frame);
    // An editor would close brackets and indent lines that came as keys.
    if typing.editor {
        return page.paste_unrecorded(text).await;
    }
    // A tab or a line break would act as a key, and WebDriver reads the private-use characters as keys.
    let is_plain = |c: char| !c.is_control() && c < '\u{e000}';
    if !text.chars().all(is_plain) || text.chars().count() > MOST_KEYS {
        return enter_at_once(tab, field, text).await;
    }
    if !typing.keys && tab.guard(tab.session.insert_text(frame, text)).await? {
        return Ok(());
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

async fn enter_at_once(tab: &Tab<'_>, FocusedField { frame, typing, .. }: &FocusedField, text: &str) -> Result<()> {
    if !tab.guard(tab.session.insert_text(frame, text)).await? {
        tab.page(frame).insert_text(text).await?;
    }
    // A page that listens to keys takes one as its cue to read the field.
    if typing.keys { strike(tab, frame, &chord("Shift")?).await } else { Ok(()) }
}

/// Fails unless the field holds the text, at once or when the page has settled.
async fn read_back(
    web: &mut WebSurface<'_>,
    field: &FocusedField,
    text: &str,
    target: &Target,
    run: &mut Execution<'_>,
) -> Result<()> {
    let was_taken = |value: &str| match field.caret {
        Caret::OverAll => typed::was_taken(text, value),
        Caret::AtEnd => typed::was_taken(&format!("{}{text}", field.typing.value), value),
        Caret::Unmoved => typed::was_taken(text, value) || text::fold(value).contains(&text::fold(text)),
    };
    let mut has_settled = false;
    loop {
        let (value, secret) = match web.tab.page(&field.frame).read_back(field.node).await? {
            Some(ReadBack::Strayed { strayed: true }) => return Err(strayed(target).into()),
            Some(ReadBack::Held { value, secret }) if !was_taken(&value) => (value, secret),
            Some(ReadBack::Consumed { consumed: true }) => {
                return web.tab.page(&field.frame).forget_filled(field.node).await;
            }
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
