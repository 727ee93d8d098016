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
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::time::Duration;

/// How long a picture may lag behind the page before a screenshot is taken instead.
const TO_PAINT: Duration = Duration::from_millis(100);
/// How long a picture waits for animations, in the middle of which a dialog is only half there.
const TO_ANIMATE_MS: u64 = 400;
const DEEPEST_FRAME: usize = 4;
const MOST_ADDRESSES: usize = 8;

#[derive(Default)]
pub struct Camera {
    /// Every step is to have a picture, and not only one that fails or heals.
    all_pictures: bool,
    /// The tab of the last snapshot that had HTML.
    seen_tab: String,
    /// The last few addresses at which the page was seen. It may have left them before the step ends.
    seen_addresses: VecDeque<String>,
    /// The page's version at the last look, if that found it unchanged since its last snapshot.
    unchanged_at: Option<u64>,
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

    pub fn note_look(&mut self, page_state: Option<&PageState>) {
        self.unchanged_at = page_state.filter(|state| !state.changed).map(|state| state.work.version);
        if let Some(page) = page_state.and_then(|state| state.observations.first()) {
            self.note_address(&page.url);
        }
    }

    fn note_address(&mut self, address: &str) {
        if !self.seen_addresses.iter().any(|seen| seen == address) {
            self.seen_addresses.truncate(MOST_ADDRESSES - 1);
            self.seen_addresses.push_front(address.to_owned());
        }
    }

    /// Has the mask learn the credentials in the addresses of the page and of its requests.
    pub fn teach_mask(&self, tab: &Tab<'_>, mask: &mut Mask) {
        self.seen_addresses.iter().for_each(|address| mask.learn_from(address));
        tab.state(|state| state.addresses().for_each(|address| mask.learn_from(address)));
    }

    /// Returns the mask for a capture. The page may have come to an address with a secret in it since the step began.
    pub fn taught(&self, tab: &Tab<'_>, mask: &Mask) -> Mask {
        let mut mask = mask.clone();
        self.teach_mask(tab, &mut mask);
        mask
    }

    pub fn note_change(&mut self) {
        self.unchanged_at = None;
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
        let wants_a_picture = self.all_pictures && failure.is_none() && taken.is_none();
        let snapshot = if responds { self.snapshot(tab, failure.is_some(), wants_a_picture).await.ok() } else { None };
        let is_same_page = snapshot.as_ref().is_some_and(|snapshot| snapshot.html.is_none());
        let snapshot = snapshot.unwrap_or_default();
        let Snapshot { truncated: is_truncated, has_new_content, version, .. } = snapshot;
        // Frames and pictures take further calls, during which the page goes on.
        let version = Some(version).filter(|_| snapshot.frames.is_empty() && !wants_a_picture);
        let changed_at = jiff::Timestamp::now().as_duration().as_secs_f64() - snapshot.age / 1000.0;
        let mask = &self.taught(tab, mask);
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
            (None, None) if wants_a_picture => self.picture(tab, mask, changed_at, has_secret || is_missing).await.ok(),
            (None, taken) => taken,
        };
        let version = version.filter(|_| !is_missing && sheets.is_empty());
        Capture { sheets, snapshot: html, is_same_page, has_new_content, is_truncated, picture, version }
    }

    /// Asks the page for a snapshot, unless the last look has shown that the last one still holds.
    async fn snapshot(&mut self, tab: &Tab<'_>, has_failed: bool, is_for_a_picture: bool) -> Result<Snapshot> {
        let has_seen = self.seen_tab == tab.id;
        if let Some(version) = self.unchanged_at.take().filter(|_| has_seen && !has_failed) {
            return Ok(Snapshot { version, ..Snapshot::default() });
        }
        let top = tab.top();
        if is_for_a_picture {
            tab.page(&top).after_animations(TO_ANIMATE_MS).await?;
        }
        let snapshot = tab.page(&top).snapshot(!has_seen).await?;
        self.seen_tab.clone_from(&tab.id);
        self.note_address(&snapshot.url);
        Ok(snapshot)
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
