//! Choosing from lists, native or drawn by the page, and reading their options.

use super::WebSurface;
use super::aiming::aim;
use super::page::{NativeOption, Needs, WidgetPart};
use super::pointing::click;
use super::pressing::{chord, strike};
use super::toggling::await_effect;
use super::typing::type_search;
use crate::surface::{Chosen, Execution, Frames, Halt, Quiescence, Result, Tried, tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::locate::{self, Miss};
use reprise_domain::matching::{Element, Look, Observation, Query, Want};
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{Gesture, Offer, Target};
use reprise_language::text::{self, quoted};

/// A list that can be searched is scrolled by at most this many windows first.
const WINDOWS_BEFORE_SEARCHING: usize = 6;

/// What has been tried to make a list show an option.
#[derive(Clone, Copy, PartialEq)]
enum Hunt {
    Looking,
    /// The list is given time to open and to load.
    Waiting,
    /// It has been scrolled by this many windows.
    Scrolling(usize),
    /// The option's text has been typed, if the list has a field for that.
    Exhausted,
}

pub async fn select(
    web: &mut WebSurface<'_>,
    option: &str,
    list: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    if list.element.tag == "select" {
        return select_native(web, option, true, list, run).await;
    }
    // A second click on an option may take the choice away again.
    if list.element.has_chosen(option) {
        return Ok(Ok(()));
    }
    tried!(open(web, list, run).await);
    pick(web, option, true, list, run).await.map(Ok)
}

pub async fn deselect(
    web: &mut WebSurface<'_>,
    option: &str,
    list: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let Chosen { target, element, frame } = list;
    let has = |values: &[String]| {
        values
            .iter()
            .take(1)
            .flat_map(|value| value.split(", ").chain([value.as_str()]))
            .any(|choice| text::same(choice, option))
    };
    if !has(&element.values) {
        let actual = quoted(locate::shown(element));
        let failure =
            Failure::new(FailureKind::Mismatch, format!("{target} holds {actual}, and not {}", quoted(option)));
        return Ok(Err(failure.comparing(quoted(option), actual)));
    }
    if element.tag == "select" {
        return select_native(web, option, false, list, run).await;
    }
    if let Some(node) = web.tab.page(&frame.frame).part_of(element.node, WidgetPart::Remover, option).await? {
        tried!(click(web, Gesture::Click, list.with(&Element { node, ..Element::default() }), run).await);
    } else {
        tried!(open(web, list, run).await);
        pick(web, option, false, list, run).await?;
    }
    let failure = Failure::new(FailureKind::NoEffect, format!("{target} still holds {}", quoted(option)));
    while web.tab.page(&frame.frame).values(element.node).await?.is_some_and(|values| has(&values)) {
        await_effect(web, &failure, run).await?;
    }
    Ok(Ok(()))
}

/// Says whether the list had to be opened.
async fn open(web: &mut WebSurface<'_>, list: Chosen<'_>, run: &mut Execution<'_>) -> Result<Tried<bool>> {
    if web.tab.page(&list.frame.frame).begin_opening(list.element.node).await? {
        return Ok(Ok(false));
    }
    Ok(click(web, Gesture::Click, list, run).await?.map(|()| true))
}

async fn select_native(
    web: &mut WebSurface<'_>,
    option: &str,
    selected: bool,
    list: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let frame = tried!(aim(&web.tab, list, Needs::FIELD).await).frame;
    let options = web.tab.page(&frame).options(list.element.node).await?;
    let index = match index_of(option, &options, list.target) {
        Ok(index) => index,
        Err(failure) => return Ok(Err(failure)),
    };
    web.begin_input(run);
    if web.tab.page(&frame).choose(list.element.node, index, selected).await? {
        return Ok(Ok(()));
    }
    Err(Failure::new(FailureKind::NoEffect, format!("{} did not keep the choice {}", list.target, quoted(option)))
        .into())
}

/// Finds a native list's option by its label, or else by its value.
fn index_of(option: &str, options: &[NativeOption], list: &Target) -> Tried<usize> {
    let matching =
        |fits: &dyn Fn(&NativeOption) -> bool| Vec::from_iter((0..options.len()).filter(|&at| fits(&options[at])));
    let labelled = matching(&|each| text::same(&each.label, option));
    let found = if labelled.is_empty() { matching(&|each| each.value == option) } else { labelled };
    let failure = |kind, what: &str| Failure::new(kind, format!("{list} {what} {}", quoted(option)));
    match found[..] {
        [] => {
            let names = options.iter().map(|each| (each.label.clone(), format!("the {} option", quoted(&each.label))));
            Err(Failure { nearest: text::nearest(option, names, 4), ..failure(FailureKind::Mismatch, "has no option") })
        }
        [first, ..] if found.iter().any(|&at| options[at].value != options[first].value) => {
            Err(failure(FailureKind::Ambiguous, "has several options named"))
        }
        [first, ..] if options[first].disabled => Err(failure(FailureKind::NotReady, "has disabled its option")),
        [first, ..] => Ok(first),
    }
}

/// In a list of one choice, "selected" may mean only that the option is highlighted.
async fn toggles(web: &WebSurface<'_>, list: Chosen<'_>, option: &Element) -> Result<bool> {
    Ok(web.tab.page(&list.frame.frame).toggle_state(option.node).await?.is_some_and(|state| state.toggles))
}

fn options_query(list: Chosen<'_>, words: &str) -> Query {
    Query {
        look: Look::Options,
        list: Some(list.element.node),
        words: words.to_owned(),
        placed: true,
        ..Query::default()
    }
}

/// Clicks an option of an open list that the page draws itself, and of no other list. `selected` is what it is to become.
async fn pick(
    web: &mut WebSurface<'_>,
    option: &str,
    selected: bool,
    list: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<()> {
    let wanted = Target::named(option, None);
    let mut hunt = Hunt::Looking;
    loop {
        let quiescence = if hunt == Hunt::Waiting { Quiescence::Settled } else { Quiescence::Actable };
        let page_state = run.look(web, vec![options_query(list, option)], quiescence).await?;
        let failure = match (&page_state.work.busy, locate::choose(&wanted, Want::Any, &page_state.observations[0])) {
            (Some(_), Ok(_)) if hunt == Hunt::Waiting => {
                hunt = Hunt::Looking;
                continue;
            }
            (Some(what), _) => Failure::timed_out(what),
            (None, Err(Miss::NotFound(_))) if hunt != Hunt::Exhausted => {
                hunt = hunt_on(web, hunt, option, list, run).await.map_err(Halt::into_failure)?;
                continue;
            }
            (None, Err(Miss::NotFound(_))) => {
                Failure::new(FailureKind::Mismatch, format!("{} has no option {}", list.target, quoted(option)))
            }
            (None, Err(miss)) => miss.failure(&wanted),
            // In a list of several choices, a click would take the choice away again.
            (None, Ok(found))
                if selected && found.element.checked == Some(true) && toggles(web, list, found.element).await? =>
            {
                return Ok(());
            }
            (None, Ok(found)) => {
                // Having opened the list is not having chosen from it.
                let has_opened = std::mem::take(&mut run.has_sent_input);
                let chosen = Chosen { target: &wanted, element: found.element, frame: list.frame };
                let clicked = click(web, Gesture::Click, chosen, run).await;
                let has_picked = run.has_sent_input;
                run.has_sent_input |= has_opened;
                match clicked {
                    Ok(Ok(())) => return Ok(()),
                    Ok(Err(failure)) => failure,
                    Err(halt) if has_picked => return Err(halt),
                    Err(halt) => return Err(halt.into_failure()),
                }
            }
        };
        if !run.deadline.wait(web, &page_state.work).await? {
            let offered = run
                .look(web, vec![options_query(list, "")], Quiescence::Written)
                .await?
                .observations
                .remove(0)
                .elements;
            let names =
                offered.iter().map(|each| (each.name().to_owned(), format!("the {} option", quoted(each.name()))));
            return Err(Failure { nearest: text::nearest(option, names, 4), ..failure }.into());
        }
    }
}

/// Takes the next step towards an option that the list does not show. Scrolling comes before searching, since a search
/// may make up an option from whatever is typed.
async fn hunt_on(
    web: &mut WebSurface<'_>,
    hunt: Hunt,
    option: &str,
    list: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Hunt> {
    let page = web.tab.page(&list.frame.frame);
    let node = list.element.node;
    let windows = match hunt {
        Hunt::Looking => return Ok(Hunt::Waiting),
        Hunt::Scrolling(windows) => windows,
        Hunt::Waiting | Hunt::Exhausted => {
            page.scroll_options(node, true).await?;
            return Ok(Hunt::Scrolling(0));
        }
    };
    let field = page.search_field_of(node).await?;
    let may_scroll = (field.is_none() || windows < WINDOWS_BEFORE_SEARCHING) && !run.deadline.left().is_zero();
    if may_scroll && page.scroll_options(node, false).await? {
        return Ok(Hunt::Scrolling(windows + 1));
    }
    if let Some(field) = field {
        type_search(web, option, field, list, run).await?;
    }
    run.deadline.restart();
    Ok(Hunt::Exhausted)
}

/// Gives the list that a check is about its options. A closed list is opened, scrolled through and closed again.
pub async fn add_options(
    web: &mut WebSurface<'_>,
    target: &Target,
    offer: Offer,
    page: &mut Observation,
    frames: &Frames,
    run: &mut Execution<'_>,
) -> Result<()> {
    let Ok(element) = locate::choose(target, Want::List, page).map(|found| found.element.clone()) else {
        return Ok(());
    };
    let frame = frames.get(element.frame()).ok_or(Halt::Gone)?;
    let list = Chosen { target, element: &element, frame };
    let options = if element.tag == "select" {
        let options = web.tab.page(&frame.frame).options(element.node).await?;
        // An option with no value may be the list's prompt, and a disabled one cannot be chosen. Both count against a denial.
        let counts = |option: &NativeOption| offer == Offer::Excludes || !(option.value.is_empty() || option.disabled);
        options.into_iter().filter(counts).map(|option| option.label).collect()
    } else if element.role == AriaRole::Button && element.expanded.is_none() && element.values.is_empty() {
        // A check must not press a plain button to see whether it is a list.
        Vec::new()
    } else {
        let Ok(was_closed) = open(web, list, run).await? else { return Ok(()) };
        if offer == Offer::Excludes && web.tab.page(&frame.frame).search_field_of(element.node).await?.is_some() {
            let message = format!(
                "{target} can be searched, so it may have options that it does not show. Type into it, and check that you do not see the option"
            );
            return Err(Failure::new(FailureKind::Step, message).into());
        }
        let options = read_options(web, list, run).await?;
        if was_closed && web.tab.page(&frame.frame).is_open(element.node).await? {
            strike(&web.tab, &frame.frame, &chord("Escape")?).await?;
            run.settle(web, Quiescence::Settled).await?;
        }
        options
    };
    page.elements.iter_mut().filter(|own| own.at == element.at).for_each(|own| own.options.clone_from(&options));
    Ok(())
}

async fn read_options(web: &mut WebSurface<'_>, list: Chosen<'_>, run: &mut Execution<'_>) -> Result<Vec<String>> {
    let frame = &list.frame.frame;
    run.settle(web, Quiescence::Settled).await?;
    web.tab.page(frame).scroll_options(list.element.node, true).await?;
    let mut options: Vec<String> = Vec::new();
    loop {
        let mut shown = run
            .deadline
            .settle(web, &[options_query(list, "")], Quiescence::Fetched)
            .await?
            .observations
            .remove(0)
            .elements;
        shown.sort_by_key(|option| option.edges.map(|[left, top, ..]| (top, left)));
        let shown = Vec::from_iter(shown.into_iter().map(|option| option.text));
        let overlap = (0..=shown.len()).rev().find(|&count| options.ends_with(&shown[..count])).unwrap_or(0);
        options.extend_from_slice(&shown[overlap..]);
        if !web.tab.page(frame).scroll_options(list.element.node, false).await? {
            return Ok(options);
        }
        if run.deadline.left().is_zero() {
            return Err(Failure::timed_out("the end of the list's options").into());
        }
    }
}
