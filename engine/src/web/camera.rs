//! A step's snapshot and picture, with secrets kept out of both.

use super::looking::look;
use super::page::Snapshot;
use super::tab::Tab;
use crate::surface::{Capture, Halt, PageState, Quiescence, Result, unless_gone};
use base64::prelude::{BASE64_STANDARD, Engine};
use reprise_domain::failure::FailureKind;
use reprise_domain::styles;
use reprise_driver::Frame;
use reprise_driver::activity::FilmFrame;
use reprise_language::secret::{MASK, Mask};
use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

/// How long a picture may lag behind the page before a screenshot is taken instead.
const TO_PAINT: Duration = Duration::from_millis(100);
const DEEPEST_FRAME: usize = 4;

#[derive(Default)]
pub struct Camera {
    /// Every step is to have a picture, and not only one that fails or heals.
    all_pictures: bool,
    /// The tab of the last snapshot that had HTML.
    seen_tab: String,
    /// The snapshot that the step's action has brought back, which saves a call to the page.
    kept: Snapshot,
    /// As far as is known, the page has not changed since its last snapshot.
    is_up_to_date: bool,
    /// The last snapshot that was reported held a secret.
    showed_a_secret: bool,
    /// The tab being filmed, and whether its back end can film.
    filming: Option<(String, bool)>,
    last_picture: Option<Vec<u8>>,
    /// The names of the page's own sheets that have been read out of it.
    known_sheets: HashSet<String>,
}

impl Camera {
    pub fn new(all_pictures: bool) -> Self {
        Self { all_pictures, ..Self::default() }
    }

    /// Whether the last snapshot is of this tab.
    pub fn has_seen(&self, tab: &Tab<'_>) -> bool {
        self.seen_tab == tab.id
    }

    /// Keeps a snapshot for the step's report. One that has no HTML says that the one before it still holds.
    pub fn keep(&mut self, tab: &Tab<'_>, snapshot: Snapshot) {
        self.kept.age = snapshot.age;
        if snapshot.html.is_some() {
            self.seen_tab.clone_from(&tab.id);
            self.kept = snapshot;
        }
        self.is_up_to_date = true;
    }

    pub fn note_look(&mut self, page_state: Option<&PageState>) {
        self.is_up_to_date = page_state.is_some_and(|page_state| !page_state.changed);
    }

    pub fn note_change(&mut self) {
        self.is_up_to_date = false;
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
        mask: &Mask,
        failure: Option<FailureKind>,
        taken: Option<Vec<u8>>,
    ) -> Capture {
        let responds = !matches!(failure, Some(FailureKind::Hang | FailureKind::Browser | FailureKind::Cancelled))
            && !tab.is_navigating();
        self.is_up_to_date &= failure.is_none() && self.has_seen(tab);
        if !self.is_up_to_date
            && responds
            && let Ok(snapshot) = tab.page(&tab.top()).snapshot(!self.has_seen(tab)).await
        {
            self.keep(tab, snapshot);
        }
        let snapshot = std::mem::take(&mut self.kept);
        let is_same_page = std::mem::take(&mut self.is_up_to_date) && snapshot.html.is_none();
        let is_truncated = snapshot.truncated;
        let changed_at = jiff::Timestamp::now().as_duration().as_secs_f64() - snapshot.age / 1000.0;
        let mut sheets = BTreeMap::new();
        let html = self.assemble(snapshot, (tab, &tab.top()), mask, &mut sheets, 0).await.ok().flatten();
        // A film frame may be from just before the secret went.
        let mut has_secret = self.showed_a_secret;
        if let Some(html) = &html {
            self.showed_a_secret = html.contains(MASK);
            self.last_picture = None;
            has_secret |= self.showed_a_secret;
        }
        let is_missing = html.is_none() && !is_same_page;
        if is_missing {
            self.seen_tab.clear();
        }
        let picture = match (failure, taken) {
            _ if !responds => None,
            (Some(_), _) => screenshot(tab, mask).await.ok(),
            (None, None) if self.all_pictures => {
                self.picture(tab, mask, changed_at, has_secret || is_missing).await.ok()
            }
            (None, taken) => taken,
        };
        let missing = [
            (is_truncated, "the snapshot past 4 MiB"),
            (is_missing, "the snapshot"),
            (picture.is_none() && (failure.is_some() || self.all_pictures), "the picture"),
        ];
        let missing =
            missing.into_iter().filter(|(is_missing, _)| *is_missing).map(|(_, what)| what.to_owned()).collect();
        Capture { sheets, snapshot: html, is_same_page, picture, missing }
    }

    /// A frame that the browser has drawn since `changed_at`, unless the page has not changed or may show a secret.
    async fn picture(
        &mut self,
        tab: &mut Tab<'_>,
        mask: &Mask,
        changed_at: f64,
        may_show_a_secret: bool,
    ) -> Result<Vec<u8>> {
        if self.last_picture.is_none() && !may_show_a_secret && self.follow(tab).await? {
            let is_fresh = |picture: &FilmFrame| picture.tab == tab.id && picture.drawn_at >= changed_at;
            let drawn = tab.until(TO_PAINT, |state| state.picture.clone().filter(is_fresh)).await?;
            self.last_picture = drawn.and_then(|picture| BASE64_STANDARD.decode(&*picture.base64).ok());
        }
        match &self.last_picture {
            Some(picture) => Ok(picture.clone()),
            None => Ok(self.last_picture.insert(screenshot(tab, mask).await?).clone()),
        }
    }

    /// Gives the snapshot's masked HTML, with that of its frames inside it. The page's own sheets that are new go to `sheets`.
    async fn assemble(
        &mut self,
        snapshot: Snapshot,
        (tab, frame): (&Tab<'_>, &Frame),
        mask: &Mask,
        sheets: &mut BTreeMap<String, String>,
        depth: usize,
    ) -> Result<Option<String>> {
        let Some(html) = snapshot.html else { return Ok(None) };
        let mut html = mask.text(&html).into_owned();
        if html.contains(MASK) {
            html = styles::without_canvases(&html);
        }
        for name in styles::wanted(&html).into_iter().filter(|name| styles::is_own(name)) {
            if !self.known_sheets.contains(&name)
                && let Some(css) = unless_gone(tab.page(frame).shared_sheet(&name).await)?.flatten()
            {
                self.known_sheets.insert(name.clone());
                sheets.insert(name, css);
            }
        }
        for handle in snapshot.frames.into_iter().filter(|_| depth < DEEPEST_FRAME) {
            let Some(inner) = unless_gone(tab.page(frame).frame_in(handle).await)? else { continue };
            if tab.state(|state| state.is_navigating(&inner)) {
                continue;
            }
            let Some(snapshot) = unless_gone(tab.page(&inner).snapshot(true).await)? else { continue };
            let content =
                Box::pin(self.assemble(snapshot, (tab, &inner), mask, sheets, depth + 1)).await?.unwrap_or_default();
            let content = format!("srcdoc=\"{}\"", content.replace('&', "&amp;").replace('"', "&quot;"));
            html = html.replacen(&format!("data-reprise-frame=\"{handle}\""), &content, 1);
        }
        Ok(Some(html))
    }
}

/// A screenshot in which every text that holds a secret is blotted out.
pub async fn screenshot(tab: &mut Tab<'_>, mask: &Mask) -> Result<Vec<u8>> {
    let mut blotted = Vec::new();
    let page_state = look(tab, &[], Quiescence::Written).await?.ok_or(Halt::Gone)?;
    for path in page_state.frames.into_values() {
        let texts = tab.page(&path.frame).texts().await?;
        let secret = Vec::from_iter(texts.iter().filter(|(_, text)| mask.hides_any_of(text)).map(|(node, _)| *node));
        if !secret.is_empty() {
            tab.page(&path.frame).blot(&secret).await?;
            blotted.push(path.frame);
        }
    }
    let picture = tab.guard(tab.session.screenshot(&tab.id)).await;
    for frame in blotted {
        tab.page(&frame).blot(&[]).await?;
    }
    picture
}
