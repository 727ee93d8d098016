//! Selecting from lists, ticking boxes and choosing files.

use super::Performer;
use super::finding::{Needs, Tried, Wanted};
use crate::page_state::{Calm, Located};
use crate::tab::{Halt, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::locate::{self, Miss};
use reprise_domain::matching::{Element, Query, Want};
use reprise_language::sentence::{Gesture, Target};
use reprise_language::text::{self, quoted};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct NativeOption {
    label: String,
    value: String,
    disabled: bool,
}

#[derive(Deserialize)]
struct Toggle {
    checked: Option<bool>,
    expanded: bool,
    toggles: bool,
}

impl Performer<'_, '_> {
    pub(super) async fn select(&mut self, option: &str, target: &Target) -> Result<()> {
        let open = self.with_element(Wanted::first(target, Want::List), async |this, list, located| {
            if list.tag == "select" {
                return Ok(this.select_native(option, target, list, located).await?.map(|()| None));
            }
            // A second click on an option may take the choice away again.
            if list.has_chosen(option) {
                return Ok(Ok(None));
            }
            let toggle: Option<Toggle> = this.scene.tab.call(&located.frame, "toggleState", (list.node,)).await?;
            let shows_options =
                matches!(list.role.as_str(), "listbox" | "radiogroup" | "group") && !list.text.is_empty();
            let opened = match toggle.is_some_and(|toggle| toggle.expanded) || shows_options {
                true => Ok(()),
                false => this.click(Gesture::Click, target, list, located).await?,
            };
            Ok(opened.map(|()| Some((list.clone(), located.clone(), shows_options))))
        });
        match open.await? {
            Some((list, located, is_inside)) => self.pick(option, target, (&list, &located), is_inside).await,
            None => Ok(()),
        }
    }

    async fn select_native(
        &mut self,
        option: &str,
        target: &Target,
        list: &Element,
        located: &Located,
    ) -> Result<Tried<()>> {
        if let Err(failure) = self.aim(target, list.node, located, Needs::FIELD).await? {
            return Ok(Err(failure));
        }
        let options: Vec<NativeOption> = self.scene.tab.call(&located.frame, "options", (list.node,)).await?;
        let matching = |fits: &dyn Fn(&NativeOption) -> bool| {
            (0..options.len()).filter(|&at| fits(&options[at])).collect::<Vec<_>>()
        };
        let labelled = matching(&|each| text::same(&each.label, option));
        let found = if labelled.is_empty() { matching(&|each| each.value == option) } else { labelled };
        let failure = |kind, what: &str| Failure::new(kind, format!("{target} {what} {}", quoted(option)));
        let index = match found[..] {
            [] => {
                let nearest = text::nearest(
                    option,
                    options.iter().map(|each| (each.label.clone(), format!("the {} option", quoted(&each.label)))),
                    4,
                );
                return Ok(Err(Failure { nearest, ..failure(FailureKind::Mismatch, "has no option") }));
            }
            [first, ..] if found.iter().any(|&at| options[at].value != options[first].value) => {
                return Ok(Err(failure(FailureKind::Ambiguous, "has several options named")));
            }
            [first, ..] if options[first].disabled => {
                return Ok(Err(failure(FailureKind::NotReady, "has disabled its option")));
            }
            [first, ..] => first,
        };
        self.begin_input();
        match self.scene.tab.call(&located.frame, "choose", (list.node, index)).await? {
            true => Ok(Ok(())),
            false => Err(failure(FailureKind::NoEffect, "did not keep the choice").into()),
        }
    }

    /// Clicks an option of a list that the page draws itself, and of no other list.
    async fn pick(
        &mut self,
        option: &str,
        target: &Target,
        (list, located): (&Element, &Located),
        is_inside: bool,
    ) -> Result<()> {
        let wanted = Target::named(option, None);
        let roles = vec![
            "option",
            "menuitem",
            "menuitemradio",
            "menuitemcheckbox",
            "radio",
            "treeitem",
            "link",
            "button",
            "clickable",
        ];
        let query = Query { roles, ..Query::for_target(&wanted, Want::Any) };
        loop {
            let mut page_state = self.look(query.clone(), Calm::Actable).await?;
            let mut nodes: Vec<u64> = page_state.observations[0].elements.iter().map(|element| element.node).collect();
            nodes = self
                .scene
                .tab
                .call(&located.frame, "optionsOf", (list.node, nodes, is_inside))
                .await
                .map_err(interrupted)?;
            page_state.observations[0].elements.retain(|element| nodes.contains(&element.node));
            let failure = match (&page_state.work.busy, locate::choose(&wanted, Want::Any, &page_state.observations[0]))
            {
                (Some(what), _) => crate::deadline::busy(what),
                (None, Err(Miss::NotFound(_))) => {
                    Failure::new(FailureKind::Mismatch, format!("{target} has no option {}", quoted(option)))
                }
                (None, Err(miss)) => miss.failure(&wanted),
                // In a list of several choices, a click would take the choice away again.
                (None, Ok(found))
                    if found.element.checked == Some(true)
                        && (is_inside || self.toggles(found.element, located).await?) =>
                {
                    return Ok(());
                }
                (None, Ok(found)) => {
                    let opened = std::mem::take(&mut self.sent);
                    match self.click(Gesture::Click, &wanted, found.element, located).await? {
                        Ok(()) => return Ok(()),
                        Err(failure) => {
                            self.sent = opened;
                            failure
                        }
                    }
                }
            };
            if !self.deadline.wait(&mut self.scene.tab, &page_state.work).await? {
                return Err(self.with_nearest(failure, &wanted).await.into());
            }
        }
    }

    /// In a list of one choice, "selected" may mean only that the option is highlighted.
    async fn toggles(&self, option: &Element, located: &Located) -> Result<bool> {
        let toggle: Option<Toggle> = self.scene.tab.call(&located.frame, "toggleState", (option.node,)).await?;
        Ok(toggle.is_some_and(|toggle| toggle.toggles))
    }

    pub(super) async fn set_checked(&mut self, checked: bool, target: &Target) -> Result<()> {
        let toggle = self.with_element(Wanted::first(target, Want::Checkable), async |this, element, located| {
            let clicked = match element.checked == Some(checked) {
                true => Ok(()),
                false => this.click(Gesture::Click, target, element, located).await?,
            };
            Ok(clicked.map(|()| (element.node, located.frame.clone())))
        });
        let (node, frame) = toggle.await?;
        loop {
            // A box that the click removed, as a finished task may be, has done its work.
            let toggle: Option<Toggle> = self.scene.tab.call(&frame, "toggleState", (node,)).await?;
            if toggle.is_none_or(|toggle| toggle.checked == Some(checked)) {
                return Ok(());
            }
            let page_state = self.look(Query::default(), Calm::Actable).await?;
            if !self.deadline.wait(&mut self.scene.tab, &page_state.work).await? {
                let [expected, actual] = if checked { ["checked", "unchecked"] } else { ["unchecked", "checked"] };
                let failure =
                    Failure::new(FailureKind::NoEffect, format!("{target} is still {actual} after it was clicked"));
                return Err(failure.comparing(expected, actual).into());
            }
        }
    }

    pub(super) async fn upload(&mut self, file: &str, target: &Target) -> Result<()> {
        let name = file.rsplit('/').next().unwrap_or(file);
        let kind = mime_guess::from_path(name).first_raw().unwrap_or_default();
        let upload = json!({"name": name, "type": kind, "base64": BASE64_STANDARD.encode(self.asset(file)?)});
        let open = self.with_element(Wanted::first(target, Want::File), async |this, element, located| {
            let opened = match element.role.as_str() {
                "file" if element.disabled => Err(Failure::new(FailureKind::NotReady, format!("{target} is disabled"))),
                "file" => Ok(()),
                _ => {
                    this.scene.tab.call::<()>(&located.frame, "expectChooser", ()).await?;
                    this.click(Gesture::Click, target, element, located).await?
                }
            };
            Ok(opened.map(|()| (element.node, located.frame.clone())))
        });
        let (node, frame) = open.await.map_err(interrupted)?;
        self.begin_input();
        match self.scene.tab.call(&frame, "upload", (node, upload)).await? {
            true => Ok(()),
            false => Err(Failure::new(
                FailureKind::NoEffect,
                format!("{target} opened no file chooser and takes no dropped file"),
            )
            .into()),
        }
    }
}

/// A page that goes away between the two halves of an action has not had the action.
fn interrupted(halt: Halt) -> Halt {
    Failure::from(halt).into()
}
