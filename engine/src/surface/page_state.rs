//! What one look at a surface gives.

use reprise_domain::matching::{Observation, Position};
use reprise_driver::Frame;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use ts_rs::TS;

/// How much of the page's own work must be over before a step goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Quiescence {
    /// The page has loaded, and the last action's writes and short timers are over.
    Written,
    /// As `Written`, and also any action's timers and young reads, which may yet lead to a write. It is for a test's end.
    Finished,
    /// As `Written`, and also the last action's reads, for a short while.
    Actable,
    /// As `Actable`, however slow those reads are.
    Fetched,
    /// As `Fetched`, and also every timer, request and animation that will soon end.
    Settled,
    /// Nothing is left that could change the page before the step's time is up.
    Idle,
}

#[derive(Debug, Default)]
pub struct PageState {
    /// There is one for each query.
    pub observations: Vec<Observation>,
    pub frames: Frames,
    pub work: Work,
    /// How many navigations the tab has been through.
    pub navigations: u64,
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

#[derive(Clone, Copy, Debug, Deserialize, TS)]
pub struct LostField {
    pub node: u64,
    /// The page has sent its text in a request, and so may have finished with it.
    pub was_sent: bool,
}

pub type Frames = HashMap<Position, FramePath>;

/// A frame, and the way to it.
#[derive(Clone, Debug)]
pub struct FramePath {
    pub frame: Frame,
    /// Each enclosing frame with its handle for the next one, outermost first.
    pub hosts: Vec<(Frame, u64)>,
}

/// What a page is in the middle of.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Work {
    /// It grows whenever the page changes.
    pub version: u64,
    /// What keeps the page from the quiescence that was asked for, as words for an error message.
    pub busy: Option<String>,
    /// The page is loading or fetching, so a step's time does not run out yet.
    pub fetching: bool,
    /// The last action's writes are unanswered, so nothing on the page can be believed yet.
    pub writing: bool,
    pub loading: bool,
    /// The page has begun to go to another.
    pub leaving: bool,
    /// How far its clocks can jump to run its next timer now, if that is what it is busy with or all that it has left.
    pub jump_ms: Option<u64>,
    /// How far its clocks are ahead of real time.
    pub lead_ms: u64,
    /// Even if it is idle, it may be changed by something whose end cannot be known, such as another tab.
    pub may_change_unseen: bool,
    /// How many writes the page has sent.
    pub writes: u64,
}

impl Work {
    /// The same, with a redirect to wait for.
    pub fn awaiting_a_redirect(&self) -> Self {
        Self { busy: Some("a redirect".to_owned()), fetching: true, ..self.clone() }
    }

    pub fn is_only_timers(&self) -> bool {
        !self.fetching && !self.writing && !self.loading && !self.leaving
    }
}
