//! Typing into fields.

use super::Performer;
use super::finding::{Answer, Needs, Tried, Wanted};
use super::pressing::chord;
use crate::browser::{Frame, Stroke};
use crate::page_state::{Calm, Located, PageState};
use crate::tab::{Halt, Result};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::locate::{self, Miss};
use reprise_domain::matching::{Query, Want, typed};
use reprise_language::secret::MASK;
use reprise_language::sentence::Target;
use reprise_language::sentence::keys::Key;
use reprise_language::text::quoted;
use serde::Deserialize;

/// Longer text is put in at once, as a person would paste it.
const MOST_KEYS: usize = 200;

/// `Typing` in `page/src/fields.ts`, which documents the fields.
#[derive(Deserialize)]
struct Typing {
    keys: bool,
    picker: bool,
    multiline: bool,
    empty: bool,
    among_frames: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ReadBack {
    Held {
        value: String,
        secret: bool,
    },
    /// Keys were kept from the element that the focus had gone to.
    Strayed {
        strayed: bool,
    },
}

#[derive(Deserialize)]
struct AfterKey {
    echoed: bool,
    focused: bool,
}

/// What was typed into a field.
pub(super) struct Filled {
    target: Target,
    text: String,
    /// It has been lost once already.
    is_second_try: bool,
}

/// A field that has the focus, with what it holds selected.
struct Ready {
    node: u64,
    frame: Frame,
    typing: Typing,
}

impl Performer<'_, '_> {
    pub(super) async fn type_into(&mut self, text: &str, target: &Target) -> Result<()> {
        let prepare = self.with_element(Wanted::first(target, Want::Editable), async |this, element, located| {
            this.focus_field(text, target, element.node, located).await
        });
        let ready = prepare.await?;
        self.begin_input();
        self.scene.tab.session.activity().update(|state| state.network.is_typing = true);
        self.fill(ready, Filled { target: target.clone(), text: text.to_owned(), is_second_try: false }).await
    }

    /// Types again, once, into the successors of fields that the page has thrown away, so that none is sent empty. Says
    /// whether there were any, in which case `page_state` is out of date.
    pub(super) async fn refill_lost_fields(&mut self, page_state: &PageState) -> Result<bool> {
        let Some((frame, lost)) = page_state.lost_fields.first().filter(|_| page_state.work.busy.is_none()) else {
            return Ok(false);
        };
        self.scene.tab.call::<()>(frame, "forgetFilled", (lost.node,)).await?;
        let Some(Filled { target, text, is_second_try }) = self.scene.filled.remove(&lost.node) else {
            return Ok(true);
        };
        loop {
            let page_state = self.look(Query::for_target(&target, Want::Editable), Calm::Actable).await?;
            let field = match locate::choose(&target, Want::Editable, &page_state.observations[0]) {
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
            let located = page_state.frames.get(field.frame()).ok_or(Halt::Gone)?;
            match self.focus_field(&text, &target, field.node, located).await? {
                Ok(ready) => {
                    self.traces.note = Some(format!("{target} had lost its text, which was typed again"));
                    return self.fill(ready, Filled { target, text, is_second_try: true }).await.map(|()| true);
                }
                Err(failure) if !self.deadline.wait(&mut self.scene.tab, &page_state.work).await? => {
                    return Err(failure.into());
                }
                Err(_) => {}
            }
        }
    }

    async fn focus_field(&self, text: &str, target: &Target, node: u64, located: &Located) -> Result<Tried<Ready>> {
        if let Err(failure) = self.aim(target, node, located, Needs::FIELD).await? {
            return Ok(Err(failure));
        }
        let arguments = (node, self.filler.mask.finds(text), text);
        Ok(match self.scene.tab.call(&located.frame, "startTyping", arguments).await? {
            Answer::Ready(typing) => Ok(Ready { node, frame: located.frame.clone(), typing }),
            Answer::Blocked(obstacle) => Err(obstacle.failure(target)),
        })
    }

    async fn fill(&mut self, Ready { node, frame, typing }: Ready, filled: Filled) -> Result<()> {
        let Filled { target, text, .. } = &filled;
        let text = if typing.multiline {
            text.replace("\r\n", "\n")
        } else {
            text.trim_end_matches(['\r', '\n']).replace(['\r', '\n'], " ")
        };
        match text.as_str() {
            text if typing.picker => self.scene.tab.call(&frame, "setPicker", (node, text)).await?,
            "" if typing.empty => {}
            "" => self.strike(&frame, &chord("Backspace")?).await?,
            text => self.enter(&frame, text, target, &typing).await?,
        }
        self.read_back(&frame, node, &text, target).await?;
        self.scene.filled.insert(node, filled);
        Ok(())
    }

    async fn enter(&self, frame: &Frame, text: &str, target: &Target, typing: &Typing) -> Result<()> {
        let tab = &self.scene.tab;
        let hears_keys = typing.keys;
        // A tab or a line break would act as a key, and WebDriver reads the private-use characters as keys.
        let is_plain = |c: char| !c.is_control() && c < '\u{e000}';
        let can_be_keys = text.chars().all(is_plain) && text.chars().count() <= MOST_KEYS;
        let inserted = !(hears_keys && can_be_keys) && tab.guard(tab.session.insert_text(frame, text)).await?;
        if inserted || !can_be_keys {
            if !inserted {
                tab.call::<bool>(frame, "insertText", (text,)).await?;
            }
            // A page that listens to keys takes one as its cue to read the field.
            return if hears_keys { self.strike(frame, &chord("Shift")?).await } else { Ok(()) };
        }
        let mut keys = text.chars().map(Key::typing).peekable();
        // A field that rewrites itself just after each key would lose the keys that came sooner, and a document can keep
        // keys only from its own elements, not from another frame's.
        while let Some(key) = keys.next() {
            self.strike(frame, &[key]).await?;
            let AfterKey { echoed, focused } = tab.call(frame, "afterKey", ()).await?;
            if !focused && keys.peek().is_some() {
                tab.call::<Option<ReadBack>>(frame, "readBack", (0,)).await?;
                return Err(strayed(target).into());
            } else if !echoed && !typing.among_frames {
                break;
            }
        }
        let strokes: Vec<Stroke> = keys.flat_map(|key| [Stroke::Down(key.clone()), Stroke::Up(key)]).collect();
        if strokes.is_empty() { Ok(()) } else { tab.guard(tab.session.keys(frame, &strokes)).await }
    }

    async fn read_back(&mut self, frame: &Frame, node: u64, text: &str, target: &Target) -> Result<()> {
        let mut has_settled = false;
        loop {
            let (value, secret) = match self.scene.tab.call(frame, "readBack", (node,)).await? {
                Some(ReadBack::Strayed { strayed: true }) => return Err(strayed(target).into()),
                Some(ReadBack::Held { value, secret }) if !typed::was_taken(text, &value) => (value, secret),
                _ => return Ok(()),
            };
            if std::mem::replace(&mut has_settled, true) {
                // What is left of a secret is no longer something that the mask would know.
                let [typed, value] = [text, &value].map(|text| if secret { MASK.to_owned() } else { quoted(text) });
                let message = match secret {
                    true => format!("{target} did not keep all that was typed"),
                    false => format!("{target} holds {value} after {typed} was typed"),
                };
                return Err(Failure::new(FailureKind::NoEffect, message).comparing(typed, value).into());
            }
            self.settle(Calm::Written).await?;
        }
    }
}

fn strayed(target: &Target) -> Failure {
    Failure::new(
        FailureKind::NoEffect,
        format!("the focus left {target} before all had been typed, so the rest was not"),
    )
}
