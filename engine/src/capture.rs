//! A step's snapshot and picture, with secrets kept out of both.

use crate::browser::Frame;
use crate::sight::Calm;
use crate::tab::{Result, Tab, unless_gone};
use base64::prelude::{BASE64_STANDARD, Engine};
use reprise_domain::secret::Mask;
use serde::Deserialize;
use std::time::Duration;

/// How long a picture may lag behind the page before a screenshot is taken instead.
const TO_PAINT: Duration = Duration::from_millis(100);
const DEEPEST_FRAME: usize = 4;

/// `Snapshot` in `page/src/snapshot.ts`.
#[derive(Debug, Default, Deserialize)]
pub struct Snapshot {
    html: Option<String>,
    frames: Vec<u64>,
    pub truncated: bool,
    pub age: f64,
}

impl Snapshot {
    pub async fn take(tab: &Tab<'_>, always: bool) -> Result<Self> {
        tab.call(&tab.top(), "snapshot", (always,)).await
    }

    pub fn is_new(&self) -> bool {
        self.html.is_some()
    }

    /// The masked page with its frames inside it; `None` if it has not changed.
    pub async fn into_html(self, tab: &Tab<'_>, mask: &Mask) -> Result<Option<String>> {
        self.assemble(tab, &tab.top(), mask, 0).await
    }

    async fn assemble(self, tab: &Tab<'_>, frame: &Frame, mask: &Mask, depth: usize) -> Result<Option<String>> {
        let Some(html) = self.html else { return Ok(None) };
        let mut html = mask.text(&html).into_owned();
        for handle in self.frames.into_iter().filter(|_| depth < DEEPEST_FRAME) {
            let Some(inner) = unless_gone(tab.frame_in(frame, handle).await)? else { continue };
            if tab.state(|state| state.is_navigating(&inner)) {
                continue;
            }
            let Some(snapshot) = unless_gone(tab.call::<Self>(&inner, "snapshot", (true,)).await)? else { continue };
            let content = Box::pin(snapshot.assemble(tab, &inner, mask, depth + 1)).await?.unwrap_or_default();
            let content = format!("srcdoc=\"{}\"", content.replace('&', "&amp;").replace('"', "&quot;"));
            html = html.replacen(&format!("data-reprise-frame=\"{handle}\""), &content, 1);
        }
        Ok(Some(html))
    }
}

/// A screenshot in which every text that holds a secret is blotted out.
pub async fn screenshot(tab: &mut Tab<'_>, mask: &Mask) -> Result<Vec<u8>> {
    let mut blotted = Vec::new();
    if !mask.is_empty() {
        let sight = tab.look(&[], Calm::Written).await?.ok_or(crate::tab::Halt::Gone)?;
        for located in sight.frames.into_values() {
            let texts: Vec<(u64, String)> = tab.call(&located.frame, "texts", ()).await?;
            let secret: Vec<u64> =
                texts.iter().filter(|(_, text)| mask.finds(text)).map(|(handle, _)| *handle).collect();
            if !secret.is_empty() {
                tab.call::<()>(&located.frame, "blot", (secret,)).await?;
                blotted.push(located.frame);
            }
        }
    }
    let picture = tab.guard(tab.session.screenshot(&tab.id)).await;
    for frame in blotted {
        tab.call::<()>(&frame, "blot", ([0; 0],)).await?;
    }
    picture
}

/// A picture of every step, from the frames that the browser draws anyway.
#[derive(Default)]
pub struct Film {
    /// The tab being filmed, and whether its back end can film.
    filming: Option<(String, bool)>,
    last: Option<Vec<u8>>,
}

impl Film {
    pub async fn follow(&mut self, tab: &Tab<'_>) -> Result<bool> {
        if self.filming.as_ref().is_none_or(|(id, _)| *id != tab.id) {
            self.filming = Some((tab.id.clone(), tab.guard(tab.session.film(&tab.id)).await?));
        }
        Ok(self.filming.as_ref().is_some_and(|(_, can)| *can))
    }

    /// `changed_at` is when the page was last seen to change, if it did so in this step.
    pub async fn picture(
        &mut self,
        tab: &mut Tab<'_>,
        mask: &Mask,
        changed_at: Option<f64>,
        has_secret: bool,
    ) -> Result<Vec<u8>> {
        let Some(changed_at) = changed_at.or(self.last.is_none().then_some(0.0)) else {
            return Ok(self.last.clone().unwrap_or_default());
        };
        self.last = None;
        let mut drawn = None;
        if !has_secret && self.follow(tab).await? {
            let fresh =
                |picture: &crate::browser::activity::Picture| picture.tab == tab.id && picture.drawn_at >= changed_at;
            let picture = tab.until(TO_PAINT, |state| state.picture.clone().filter(fresh)).await?;
            drawn = picture.and_then(|picture| BASE64_STANDARD.decode(&*picture.base64).ok());
        }
        let picture = match drawn {
            Some(picture) => picture,
            None => screenshot(tab, mask).await?,
        };
        Ok(self.last.insert(picture).clone())
    }
}
