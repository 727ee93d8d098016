//! Typing into fields and pressing keys.

use super::Performer;
use super::finding::{Answer, Needs, Obstacle, Wanted};
use crate::browser::{Frame, Stroke};
use crate::sight::Calm;
use crate::tab::Result;
use reprise_domain::page::{Want, typed};
use reprise_domain::result::{Failure, FailureKind};
use reprise_domain::secret::MASK;
use reprise_domain::sentence::Target;
use reprise_domain::sentence::keys::{self, Key};
use reprise_domain::text::quoted;
use serde::Deserialize;

/// Longer text is put in at once, as a person would paste it.
const MOST_KEYS: usize = 200;
const FIELD: Needs = Needs { enabled: true, field: true, guard: false };

/// `Typing` in `page/src/fields.ts`, which documents the fields.
#[derive(Deserialize)]
struct Typing {
    keys: bool,
    picker: bool,
    multiline: bool,
    empty: bool,
}

#[derive(Deserialize)]
struct ReadBack {
    value: String,
    secret: bool,
}

impl Performer<'_, '_> {
    pub(super) async fn type_into(&mut self, text: &str, target: &Target) -> Result<()> {
        let is_secret = self.mask.finds(text);
        let prepare = self.with_element(Wanted::first(target, Want::Editable), async |this, element, located| {
            if let Err(failure) = this.aim(target, element.node, located, FIELD).await? {
                return Ok(Err(failure));
            }
            let arguments = (element.node, is_secret, text.chars().count());
            Ok(match this.scene.tab.call(&located.frame, "startTyping", arguments).await? {
                Answer::<Typing>::Ready(typing) => Ok((element.node, located.frame.clone(), typing)),
                Answer::Blocked(obstacle) => Err(obstacle.failure(target)),
            })
        });
        let (node, frame, typing) = prepare.await?;
        let text = if typing.multiline {
            text.replace("\r\n", "\n")
        } else {
            text.trim_end_matches(['\r', '\n']).replace(['\r', '\n'], " ")
        };
        self.traces.sent = true;
        match text.as_str() {
            text if typing.picker => self.scene.tab.call(&frame, "setPicker", (node, text)).await?,
            "" if typing.empty => {}
            "" => self.strike(&frame, &chord("Backspace")?).await?,
            text => self.enter(&frame, text, typing.keys).await?,
        }
        self.read_back(&frame, node, &text, target).await
    }

    async fn enter(&self, frame: &Frame, text: &str, hears_keys: bool) -> Result<()> {
        let tab = &self.scene.tab;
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
        let mut keys = text.chars().map(Key::typing);
        // A field that rewrites itself just after each key would lose the keys that came sooner.
        for key in keys.by_ref() {
            self.strike(frame, &[key]).await?;
            if !tab.call::<bool>(frame, "afterEcho", ()).await? {
                break;
            }
        }
        let strokes: Vec<Stroke> = keys.flat_map(|key| [Stroke::Down(key.clone()), Stroke::Up(key)]).collect();
        if strokes.is_empty() { Ok(()) } else { tab.guard(tab.session.keys(frame, &strokes)).await }
    }

    async fn read_back(&mut self, frame: &Frame, node: u64, text: &str, target: &Target) -> Result<()> {
        let mut has_settled = false;
        loop {
            let held: Option<ReadBack> = self.scene.tab.call(frame, "readBack", (node,)).await?;
            let Some(ReadBack { value, secret }) = held.filter(|held| !typed::was_taken(text, &held.value)) else {
                return Ok(());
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

    pub(super) async fn press(&mut self, keys: &str, target: Option<&Target>) -> Result<()> {
        let keys = chord(keys)?;
        let frame = match target {
            Some(target) => {
                let focus = self.with_element(Wanted::first(target, Want::Any), async |this, element, located| {
                    if let Err(failure) = this.aim(target, element.node, located, FIELD).await? {
                        return Ok(Err(failure));
                    }
                    let refusal: Option<Obstacle> =
                        this.scene.tab.call(&located.frame, "focus", (element.node,)).await?;
                    Ok(refusal.map_or_else(|| Ok(located.frame.clone()), |obstacle| Err(obstacle.failure(target))))
                });
                focus.await?
            }
            None => self.focused_frame().await?,
        };
        self.traces.sent = true;
        self.strike(&frame, &keys).await?;
        self.scene.tab.call(&frame, "afterQueuedTasks", ()).await
    }

    async fn focused_frame(&mut self) -> Result<Frame> {
        self.settle(Calm::Actable).await?;
        let tab = &self.scene.tab;
        let mut frame = tab.top();
        while let Some(handle) = tab.call::<Option<u64>>(&frame, "beginKeys", ()).await? {
            frame = tab.frame_in(&frame, handle).await?;
        }
        Ok(frame)
    }

    /// Presses the keys in order and releases them in reverse.
    async fn strike(&self, frame: &Frame, keys: &[Key]) -> Result<()> {
        let strokes: Vec<Stroke> =
            keys.iter().cloned().map(Stroke::Down).chain(keys.iter().rev().cloned().map(Stroke::Up)).collect();
        let tab = &self.scene.tab;
        tab.guard(tab.session.keys(frame, &strokes)).await
    }
}

fn chord(text: &str) -> Result<Vec<Key>> {
    Ok(keys::chord(text).map_err(|why| Failure::new(FailureKind::Step, why))?)
}
