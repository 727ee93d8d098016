//! One look at a tab: the same queries put to its top document and to each visible frame.

use crate::browser::Frame;
use crate::tab::{Halt, Result, SCRIPT, Tab, unless_gone};
use reprise_domain::matching::{Observation, Position, Query};
use serde::Deserialize;
use std::collections::HashMap;

const DEEPEST_FRAME: usize = 8;

/// How much of the page's own work must be over before a step goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calm {
    /// The page has loaded, and the last action's writes and short timers are over.
    Written,
    /// And, as the test ends, any action's timers and young reads, which may yet lead to a write.
    Finished,
    /// The same as `Written` and, for a short while, the last action's reads.
    Actable,
    /// And its reads, however slow.
    Fetched,
    /// And every timer, request and animation that will soon end.
    Settled,
    /// Nothing is left that could change the page before the step's time is up.
    Idle,
}

#[derive(Debug, Default)]
pub struct PageState {
    /// One for each query.
    pub observations: Vec<Observation>,
    pub frames: Frames,
    pub work: Work,
    /// The page has changed since its last snapshot.
    pub changed: bool,
    /// The frames whose lists may have more rows than they draw, if a query is about the whole page.
    pub with_lists: Vec<Frame>,
    /// The frames that may have closed shadow roots which their script does not know of.
    pub with_possible_hosts: Vec<Frame>,
    /// The fields that have been replaced or emptied since they were typed into.
    pub lost_fields: Vec<(Frame, LostField)>,
    /// The last action has scheduled what may be a redirect.
    pub may_redirect: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct LostField {
    pub node: u64,
    /// The page has sent its text in a request, and so may have finished with it.
    pub was_sent: bool,
}

pub type Frames = HashMap<Position, Located>;

/// A clipboard's content, by media type.
pub type Clipboard = HashMap<String, String>;

/// A frame, and the way to it: each enclosing frame with its handle for the next, outermost first.
#[derive(Clone, Debug)]
pub struct Located {
    pub frame: Frame,
    pub hosts: Vec<(Frame, u64)>,
}

/// `State` in `page/src/calm.ts`, which documents the fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Work {
    pub version: u64,
    pub busy: Option<String>,
    pub fetching: bool,
    pub writing: bool,
    pub loading: bool,
    pub leaving: bool,
    pub writes: u64,
}

#[derive(Deserialize)]
struct Answer {
    observations: Vec<Observation>,
    frames: Vec<(u64, u32)>,
    state: Work,
    changed: bool,
    has_lists: bool,
    has_possible_hosts: bool,
    lost_fields: Vec<LostField>,
    may_redirect: bool,
    copied: Option<Clipboard>,
}

impl Tab<'_> {
    /// `None` while the tab is between two documents.
    pub async fn look(&mut self, queries: &[Query], calm: Calm) -> Result<Option<PageState>> {
        unless_gone(self.follow_closing().await)?;
        let arrivals = |tab: &Self| {
            tab.state(|state| state.tab(&tab.id).filter(|_| !state.is_navigating(&tab.top())).map(|tab| tab.arrivals))
        };
        let Some(before) = arrivals(self) else { return Ok(None) };
        let page_state = unless_gone(self.look_through_frames(queries, calm).await)?;
        Ok(page_state.filter(|_| arrivals(self) == Some(before)))
    }

    async fn look_through_frames(&mut self, queries: &[Query], calm: Calm) -> Result<PageState> {
        let mut page_state = PageState::default();
        let mut queue = vec![(Position::new(), Located { frame: self.top(), hosts: Vec::new() })];
        while let Some((position, located)) = queue.pop() {
            let frame = &located.frame;
            let arguments = (queries, calm as u8, self.timeout.as_millis() as u64);
            let answer = match self.state(|state| state.is_navigating(frame)) {
                true => None,
                false => unless_gone(self.call::<Answer>(frame, "observe", arguments).await)?,
            };
            let Some(mut answer) = answer else {
                if frame.is_top() {
                    return Err(Halt::Gone);
                }
                page_state.miss_a_frame(calm);
                continue;
            };
            if let Some(url) = self.state(|state| state.loading_code(frame)) {
                answer.state.fetching = true;
                answer.state.busy = answer.state.busy.or(calm.heeds_loading().then_some(url));
            }
            if calm == Calm::Finished {
                answer.state.busy = answer.state.busy.or_else(|| self.state(|state| state.loading_chunk(frame)));
            }
            if calm == Calm::Settled {
                answer.state.busy = answer.state.busy.or_else(|| self.state(|state| state.loading_part(&frame.tab)));
            }
            if let Some(copied) = answer.copied.take() {
                self.clipboard = copied;
            }
            for (handle, index) in std::mem::take(&mut answer.frames) {
                let inner = match position.len() < DEEPEST_FRAME {
                    true => unless_gone(self.frame_in(frame, handle).await)?,
                    false => None,
                };
                let hosts = [&located.hosts[..], &[(frame.clone(), handle)]].concat();
                match inner {
                    Some(frame) => queue.push(([&position[..], &[index]].concat(), Located { frame, hosts })),
                    None => answer.observations.iter_mut().for_each(|observation| observation.partial = true),
                }
            }
            page_state.add(&position, frame, answer, calm);
            page_state.frames.insert(position, located);
        }
        for Located { frame, .. } in page_state.frames.values().filter(|_| !self.clipboard.is_empty()) {
            unless_gone(self.call::<()>(frame, "setClipboard", (&self.clipboard,)).await)?;
        }
        self.state(|state| {
            if state.is_submitting(&self.id) {
                page_state.work = Work {
                    busy: Some("a form to be answered".into()),
                    fetching: true,
                    writing: true,
                    ..page_state.work.clone()
                };
            }
            page_state.work.fetching |= !state.downloading.is_empty();
            for observation in &mut page_state.observations {
                observation.http_status = state.tab(&self.id).and_then(|tab| tab.http_status);
                observation.downloads.clone_from(&state.downloads);
            }
        });
        Ok(page_state)
    }

    /// Shows a frame's script the closed shadow roots that came with its HTML. Says whether there were any.
    pub async fn reveal_closed_roots(&self, frame: &Frame) -> Result<bool> {
        let hosts = format!("{SCRIPT}?.possibleHosts()");
        let receiver = format!("{SCRIPT}.adoptShadowRoot");
        self.guard(self.session.pass_closed_roots(frame, &hosts, &receiver)).await
    }

    pub async fn frame_in(&self, frame: &Frame, handle: u64) -> Result<Frame> {
        self.guard(self.session.frame_in(frame, &format!("{SCRIPT}?.elementOf({handle})"))).await
    }
}

impl Calm {
    /// Whether it waits for scripts, style sheets and frames that are on their way.
    fn heeds_loading(self) -> bool {
        !matches!(self, Self::Written | Self::Finished)
    }
}

impl Work {
    /// The same page, with something to wait for that only the engine knows of.
    pub fn awaiting(&self, what: &str) -> Self {
        Self { busy: Some(what.to_owned()), fetching: true, ..self.clone() }
    }
}

impl PageState {
    fn add(&mut self, position: &[u32], frame: &Frame, answer: Answer, calm: Calm) {
        self.with_lists.extend(answer.has_lists.then(|| frame.clone()));
        self.with_possible_hosts.extend(answer.has_possible_hosts.then(|| frame.clone()));
        self.lost_fields.extend(answer.lost_fields.iter().map(|field| (frame.clone(), *field)));
        self.may_redirect |= answer.may_redirect;
        if position.is_empty() {
            self.observations = answer.observations;
            self.work = answer.state;
            self.changed = answer.changed;
            return;
        }
        for (all, inner) in self.observations.iter_mut().zip(answer.observations) {
            all.absorb(position, inner);
        }
        let work = &mut self.work;
        let inner = answer.state;
        // A slow advertisement should not hold up a check that something else has already met.
        if calm.heeds_loading() || !inner.loading {
            work.busy = work.busy.take().or(inner.busy);
        }
        work.fetching |= inner.fetching;
        work.writing |= inner.writing || inner.leaving;
        work.writes += inner.writes;
    }

    fn miss_a_frame(&mut self, calm: Calm) {
        self.observations.iter_mut().for_each(|observation| observation.partial = true);
        self.work.fetching = true;
        if matches!(calm, Calm::Fetched | Calm::Settled | Calm::Idle) {
            self.work.busy.get_or_insert_with(|| "a frame to load".into());
        }
    }
}
