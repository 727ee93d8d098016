//! One look at a tab: the same queries put to its top document and to each visible frame.

use crate::browser::Frame;
use crate::tab::{Halt, Result, SCRIPT, Tab, unless_gone};
use reprise_domain::page::{Observation, Position, Query};
use serde::Deserialize;
use std::collections::HashMap;

const DEEPEST_FRAME: usize = 8;

/// How much of the page's own work must be over before a step goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calm {
    /// The page has loaded, and the last action's writes and short timers are over.
    Written,
    /// And, for a short while, its reads.
    Actable,
    /// And its reads, however slow.
    Fetched,
    /// And every timer, request and animation that will soon end.
    Settled,
    /// Nothing is left that could change the page before the step's time is up.
    Idle,
}

#[derive(Debug, Default)]
pub struct Sight {
    /// One for each query.
    pub observations: Vec<Observation>,
    pub frames: HashMap<Position, Located>,
    pub work: Work,
    /// The page has changed since its last snapshot.
    pub changed: bool,
}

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
}

impl Tab<'_> {
    /// `None` while the tab is between two documents.
    pub async fn look(&mut self, queries: &[Query], calm: Calm) -> Result<Option<Sight>> {
        unless_gone(self.follow_closing().await)?;
        let arrivals = |tab: &Self| {
            tab.state(|state| state.tab(&tab.id).filter(|_| !state.is_navigating(&tab.top())).map(|tab| tab.arrivals))
        };
        let Some(before) = arrivals(self) else { return Ok(None) };
        let sight = unless_gone(self.look_through_frames(queries, calm).await)?;
        Ok(sight.filter(|_| arrivals(self) == Some(before)))
    }

    async fn look_through_frames(&self, queries: &[Query], calm: Calm) -> Result<Sight> {
        let mut sight = Sight::default();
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
                sight.miss_a_frame(calm);
                continue;
            };
            if let Some(url) = self.state(|state| state.loading_code(frame)) {
                answer.state.fetching = true;
                answer.state.busy = answer.state.busy.or((calm != Calm::Written).then_some(url));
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
            sight.add(&position, answer, calm);
            sight.frames.insert(position, located);
        }
        self.state(|state| {
            if state.is_submitting(&self.id) {
                sight.work = Work {
                    busy: Some("a form to be answered".into()),
                    fetching: true,
                    writing: true,
                    ..sight.work.clone()
                };
            }
            sight.work.fetching |= !state.downloading.is_empty();
            for observation in &mut sight.observations {
                observation.http_status = state.tab(&self.id).and_then(|tab| tab.http_status);
                observation.downloads.clone_from(&state.downloads);
            }
        });
        Ok(sight)
    }

    pub async fn frame_in(&self, frame: &Frame, handle: u64) -> Result<Frame> {
        self.guard(self.session.frame_in(frame, &format!("{SCRIPT}?.elementOf({handle})"))).await
    }
}

impl Sight {
    fn add(&mut self, position: &[u32], answer: Answer, calm: Calm) {
        if position.is_empty() {
            (self.observations, self.work, self.changed) = (answer.observations, answer.state, answer.changed);
            return;
        }
        for (all, inner) in self.observations.iter_mut().zip(answer.observations) {
            all.absorb(position, inner);
        }
        let (work, inner) = (&mut self.work, answer.state);
        // A slow advertisement should not hold up a check that something else has already met.
        if calm != Calm::Written || !inner.loading {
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
