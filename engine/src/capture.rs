//! A step's snapshot and picture, with secrets kept out of both.

use crate::browser::Frame;
use crate::browser::activity::Picture;
use crate::page_state::Calm;
use crate::steps::Traces;
use crate::tab::{Result, Tab, unless_gone};
use base64::prelude::{BASE64_STANDARD, Engine};
use reprise_domain::failure::FailureKind;
use reprise_domain::job::StepReport;
use reprise_domain::results::{Evidence, StepResult};
use reprise_language::secret::{MASK, Mask};
use serde::Deserialize;
use std::time::Duration;

/// How long a picture may lag behind the page before a screenshot is taken instead.
const TO_PAINT: Duration = Duration::from_millis(100);
const DEEPEST_FRAME: usize = 4;

/// Gathers each step's evidence.
pub struct Camera {
    all_pictures: bool,
    /// The tab of the last snapshot, and whether that snapshot held a secret.
    last_snapshot: (String, bool),
    /// The tab being filmed, and whether its back end can film.
    filming: Option<(String, bool)>,
    last_picture: Option<Vec<u8>>,
}

impl Camera {
    pub fn new(all_pictures: bool) -> Self {
        Self { all_pictures, last_snapshot: Default::default(), filming: None, last_picture: None }
    }

    /// Whether the last snapshot is of this tab.
    pub fn has_seen(&self, tab: &Tab<'_>) -> bool {
        self.last_snapshot.0 == tab.id
    }

    /// Films the tab if every step is to have a picture. Says whether it is being filmed.
    pub async fn follow(&mut self, tab: &Tab<'_>) -> Result<bool> {
        if self.all_pictures && self.filming.as_ref().is_none_or(|(id, _)| *id != tab.id) {
            self.filming = Some((tab.id.clone(), tab.guard(tab.session.film(&tab.id)).await?));
        }
        Ok(self.filming.as_ref().is_some_and(|(_, can)| *can))
    }

    pub async fn capture(
        &mut self,
        tab: &mut Tab<'_>,
        mask: &mut Mask,
        mut result: StepResult,
        traces: Traces,
        is_last: bool,
    ) -> StepReport {
        mask.learn_from(&traces.url);
        tab.state(|state| state.addresses().for_each(|address| mask.learn_from(address)));
        let mask = &*mask;
        let failed = result.failure.as_ref().map(|failure| failure.kind);
        result.failure = result.failure.map(|failure| mask.value(failure).unwrap_or_default());
        let responds = !matches!(failed, Some(FailureKind::Hang | FailureKind::Browser | FailureKind::Cancelled))
            && !tab.state(|state| state.is_navigating(&tab.top()));
        let taken =
            match traces.snapshot.filter(|taken| failed.is_none() && (taken.html.is_some() || self.has_seen(tab))) {
                None if responds => Snapshot::take(tab, !self.has_seen(tab)).await.ok(),
                taken => taken,
            };
        let (age, truncated) = taken.as_ref().map_or((0.0, false), |taken| (taken.age, taken.truncated));
        let changed_at = jiff::Timestamp::now().as_duration().as_secs_f64() - age / 1000.0;
        let snapshot = match taken {
            Some(taken) => taken.into_html(tab, mask).await.ok(),
            None => None,
        };
        let mut has_secret = self.last_snapshot.1;
        if let Some(Some(html)) = &snapshot {
            self.last_snapshot = (tab.id.clone(), html.contains(MASK));
            self.last_picture = None;
            has_secret |= self.last_snapshot.1;
        }
        let picture = match (failed, traces.picture) {
            _ if !responds => None,
            (Some(_), _) => screenshot(tab, mask).await.ok(),
            (None, None) if self.all_pictures => self.picture(tab, mask, changed_at, has_secret).await.ok(),
            (None, of_a_heal) => of_a_heal,
        };
        let mut evidence = tab.session.activity().update(|state| state.take_evidence(is_last || failed.is_some()));
        evidence.url = traces.url;
        evidence.choices = traces.choices;
        evidence.checks = traces.checks;
        evidence.heals = traces.heal_evidence;
        let missing = [
            (truncated, "the snapshot past 4 MiB"),
            (snapshot.is_none(), "the snapshot"),
            (picture.is_none() && (failed.is_some() || self.all_pictures), "the picture"),
        ];
        evidence
            .missing
            .extend(missing.iter().filter(|(is_missing, _)| *is_missing).map(|(_, what)| (*what).to_owned()));
        let evidence = mask
            .value(evidence)
            .unwrap_or_else(|| Evidence { missing: vec!["all of it".to_owned()], ..Evidence::default() });
        StepReport {
            result,
            evidence,
            same_page: snapshot == Some(None),
            snapshot: snapshot.flatten(),
            picture,
            trace: None,
        }
    }

    /// A frame that the browser has drawn since `changed_at`, unless the page has not changed or shows a secret.
    async fn picture(&mut self, tab: &mut Tab<'_>, mask: &Mask, changed_at: f64, has_secret: bool) -> Result<Vec<u8>> {
        if self.last_picture.is_none() && !has_secret && self.follow(tab).await? {
            let is_fresh = |picture: &Picture| picture.tab == tab.id && picture.drawn_at >= changed_at;
            let drawn = tab.until(TO_PAINT, |state| state.picture.clone().filter(is_fresh)).await?;
            self.last_picture = drawn.and_then(|picture| BASE64_STANDARD.decode(&*picture.base64).ok());
        }
        match &self.last_picture {
            Some(picture) => Ok(picture.clone()),
            None => Ok(self.last_picture.insert(screenshot(tab, mask).await?).clone()),
        }
    }
}

/// `Snapshot` in `page/src/snapshot.ts`.
#[derive(Debug, Default, Deserialize)]
pub struct Snapshot {
    html: Option<String>,
    frames: Vec<u64>,
    truncated: bool,
    age: f64,
}

impl Snapshot {
    async fn take(tab: &Tab<'_>, always: bool) -> Result<Self> {
        tab.call(&tab.top(), "snapshot", (always,)).await
    }

    /// The masked page with its frames inside it; `None` if it has not changed.
    async fn into_html(self, tab: &Tab<'_>, mask: &Mask) -> Result<Option<String>> {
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
    let page_state = tab.look(&[], Calm::Written).await?.ok_or(crate::tab::Halt::Gone)?;
    for located in page_state.frames.into_values() {
        let texts: Vec<(u64, String)> = tab.call(&located.frame, "texts", ()).await?;
        let secret: Vec<u64> =
            texts.iter().filter(|(_, text)| mask.hides_any_of(text)).map(|(handle, _)| *handle).collect();
        if !secret.is_empty() {
            tab.call::<()>(&located.frame, "blot", (secret,)).await?;
            blotted.push(located.frame);
        }
    }
    let picture = tab.guard(tab.session.screenshot(&tab.id)).await;
    for frame in blotted {
        tab.call::<()>(&frame, "blot", ([0; 0],)).await?;
    }
    picture
}
