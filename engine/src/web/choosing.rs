//! Selecting from lists, ticking boxes and choosing files.

use super::WebSurface;
use super::aiming::aim;
use super::page::{NativeOption, Needs, Upload};
use super::pointing::click;
use crate::surface::{Chosen, Execution, Halt, Quiescence, Result, Tried, tried, with_nearest};
use base64::prelude::{BASE64_STANDARD, Engine};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::locate::{self, Miss};
use reprise_domain::matching::{Element, Query, Want};
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{Gesture, Target};
use reprise_language::text::{self, quoted};

/// The roles that an option of a list that the page draws itself may have.
const OPTION_ROLES: &[AriaRole] = &[
    AriaRole::Option,
    AriaRole::MenuItem,
    AriaRole::MenuItemRadio,
    AriaRole::MenuItemCheckbox,
    AriaRole::Radio,
    AriaRole::TreeItem,
    AriaRole::Link,
    AriaRole::Button,
    AriaRole::Clickable,
];

pub async fn select(
    web: &mut WebSurface<'_>,
    option: &str,
    list: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let element = list.element;
    if element.tag == "select" {
        return select_native(web, option, list, run).await;
    }
    // A second click on an option may take the choice away again.
    if element.has_chosen(option) {
        return Ok(Ok(()));
    }
    let is_open = web.tab.page(&list.frame.frame).toggle_state(element.node).await?.is_some_and(|state| state.expanded);
    let holds_options =
        matches!(element.role, AriaRole::ListBox | AriaRole::RadioGroup | AriaRole::Group) && !element.text.is_empty();
    if !is_open && !holds_options {
        tried!(click(web, Gesture::Click, list, run).await);
    }
    pick(web, option, list, holds_options, run).await.map(Ok)
}

async fn select_native(
    web: &mut WebSurface<'_>,
    option: &str,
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
    if web.tab.page(&frame).choose(list.element.node, index).await? {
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

/// Clicks an option of a list that the page draws itself, and of no other list.
async fn pick(
    web: &mut WebSurface<'_>,
    option: &str,
    list: Chosen<'_>,
    holds_options: bool,
    run: &mut Execution<'_>,
) -> Result<()> {
    let wanted = Target::named(option, None);
    let query = Query { roles: OPTION_ROLES.to_vec(), ..Query::for_target(&wanted, Want::Any) };
    loop {
        let mut page_state = run.look(web, vec![query.clone()], Quiescence::Actable).await?;
        let page = &mut page_state.observations[0];
        let candidates = Vec::from_iter(page.elements.iter().map(|element| element.node));
        let own = web
            .tab
            .page(&list.frame.frame)
            .options_of(list.element.node, &candidates, holds_options)
            .await
            .map_err(Halt::into_failure)?;
        page.elements.retain(|element| own.contains(&element.node));
        let failure = match (&page_state.work.busy, locate::choose(&wanted, Want::Any, page)) {
            (Some(what), _) => Failure::timed_out(what),
            (None, Err(Miss::NotFound(_))) => {
                Failure::new(FailureKind::Mismatch, format!("{} has no option {}", list.target, quoted(option)))
            }
            (None, Err(miss)) => miss.failure(&wanted),
            // In a list of several choices, a click would take the choice away again.
            (None, Ok(found))
                if found.element.checked == Some(true)
                    && (holds_options || toggles(web, list, found.element).await?) =>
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
            return Err(with_nearest(web, failure, &wanted).await.into());
        }
    }
}

/// In a list of one choice, "selected" may mean only that the option is highlighted.
async fn toggles(web: &WebSurface<'_>, list: Chosen<'_>, option: &Element) -> Result<bool> {
    Ok(web.tab.page(&list.frame.frame).toggle_state(option.node).await?.is_some_and(|state| state.toggles))
}

pub async fn set_checked(
    web: &mut WebSurface<'_>,
    checked: bool,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    if chosen.element.checked != Some(checked) {
        tried!(click(web, Gesture::Click, chosen, run).await);
    }
    loop {
        // A box that the click removed, as a finished task may be, has done its work.
        let state = web.tab.page(&chosen.frame.frame).toggle_state(chosen.element.node).await?;
        if state.is_none_or(|state| state.checked == Some(checked)) {
            return Ok(Ok(()));
        }
        let work = run.look(web, vec![Query::default()], Quiescence::Actable).await?.work;
        if !run.deadline.wait(web, &work).await? {
            let [expected, actual] = if checked { ["checked", "unchecked"] } else { ["unchecked", "checked"] };
            let failure = Failure::new(
                FailureKind::NoEffect,
                format!("{} is still {actual} after it was clicked", chosen.target),
            );
            return Err(failure.comparing(expected, actual).into());
        }
    }
}

pub async fn upload(
    web: &mut WebSurface<'_>,
    file: &str,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let Chosen { target, element, frame } = chosen;
    let name = file.rsplit('/').next().unwrap_or(file).to_owned();
    let media_type = mime_guess::from_path(&name).first_raw().unwrap_or_default().to_owned();
    let upload = Upload { name, media_type, base64: BASE64_STANDARD.encode(run.asset(file)?) };
    if element.role != AriaRole::File {
        web.tab.page(&frame.frame).expect_chooser().await?;
        let clicked = click(web, Gesture::Click, chosen, run).await;
        tried!(clicked.map_err(|halt| if run.has_sent_input { halt.into_failure() } else { halt }));
    } else if element.disabled {
        return Ok(Err(Failure::new(FailureKind::NotReady, format!("{target} is disabled"))));
    }
    web.begin_input(run);
    if web.tab.page(&frame.frame).upload(element.node, upload).await? {
        return Ok(Ok(()));
    }
    Err(Failure::new(FailureKind::NoEffect, format!("{target} opened no file chooser and takes no dropped file"))
        .into())
}
