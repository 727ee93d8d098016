//! What the step loop needs from the thing that a test drives.
//!
//! A [`Surface`] observes, acts, waits for a change and captures evidence. It does not choose elements and does not
//! decide when a step has passed: `steps/` does that, in the same way for every surface. `web/` is the surface of a
//! browser, and `seeding/` wraps any surface to put a defect between it and the application.

mod deadline;
mod execution;
mod halt;
mod page_state;
mod reporter;

pub use deadline::{DEFAULT_TIMEOUT, Deadline, Pace};
pub use execution::{Execution, StepLog, StepMemory, with_nearest};
pub use halt::{Halt, Result, unless_gone};
pub use page_state::{FramePath, Frames, LostField, PageState, Quiescence, Work};
pub use reporter::StepReporter;

use async_trait::async_trait;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::judge::Held;
use reprise_domain::matching::{Element, Observation, Query};
use reprise_domain::results::Evidence;
use reprise_domain::traffic::Exemptions;
use reprise_driver::Cookie;
use reprise_driver::intercept::Responder;
use reprise_language::secret::{Mask, Secret};
use reprise_language::sentence::{Action, Check, Gesture, Insertion, Side, Stretch, Target};
use std::sync::Arc;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

#[async_trait]
pub trait Surface: Send + Sync {
    fn capabilities(&self) -> Capabilities;

    /// Sets the timeout of the step that is under way.
    fn set_timeout(&mut self, timeout: Duration);

    /// Answers all the queries from one moment. Gives `None` while one page is being replaced by the next.
    async fn observe(&mut self, queries: &[Query], quiescence: Quiescence) -> Result<Option<PageState>>;

    /// Waits, for no longer than `limit`, until there is a page to observe again.
    async fn wait_for_page(&mut self, limit: Duration) -> Result<()>;

    /// Waits a moment, or less if the page differs from the one whose work this was.
    async fn wait_for_change(&mut self, work: &Work) -> Result<()>;

    /// Returns the origin of the page, in a way that the page cannot falsify.
    async fn origin(&mut self) -> Result<url::Url>;

    /// Waits out the time that timers were run ahead by. A server must have had it before a step asks it anything.
    async fn give_back_lead(&mut self) -> Result<()>;

    /// Judges a check with all that one look cannot tell: what is concealed, is not drawn or has failed to arrive. What
    /// it finds is added to `page`. Gives `None` if the page has to be observed again first.
    async fn judge_closely(
        &mut self,
        check: &ObservedCheck<'_>,
        page: &mut Observation,
        run: &mut Execution<'_>,
    ) -> Result<Option<Judged>>;

    /// Is told that a check has passed. `is_news` says that the check was false before the last action.
    fn note_passed(&mut self, check: &ObservedCheck<'_>, is_news: bool);

    /// Is called before the first sentence of each step.
    async fn begin_step(&mut self, run: &mut Execution<'_>) -> Result<()>;

    /// Carries out an action that has no target, such as opening an address.
    async fn act(&mut self, action: &Action, run: &mut Execution<'_>) -> Result<()>;

    /// Gives input to an element.
    async fn act_on(&mut self, input: Input<'_>, chosen: Chosen<'_>, run: &mut Execution<'_>) -> Result<Tried<()>>;

    /// Tries to bring something on screen that is not, by hovering and by scrolling through lists. Says whether it came.
    async fn reveal(&mut self, sought: &Sought<'_>, run: &mut Execution<'_>) -> Result<bool>;

    /// Waits for any navigation that the action has set off, so that a failure to load is this step's.
    async fn finish_action(&mut self, run: &mut Execution<'_>) -> Result<()>;

    /// Enters again what the page has thrown away since it was typed. Says whether `page_state` is now out of date.
    async fn restore_lost_input(&mut self, page_state: &PageState, run: &mut Execution<'_>) -> Result<bool>;

    /// Waits for all that the test has set off, and fails if the application did not take one of its writes.
    async fn finish_test(&mut self, exemptions: &Exemptions<'_>) -> Result<()>;

    /// Takes a picture in which every secret is blotted out.
    async fn screenshot(&mut self, mask: &Mask, outlined: Option<Chosen<'_>>) -> Result<Vec<u8>>;

    /// Gives the left, top, width and height that each of one frame's elements has in a screenshot.
    async fn boxes(&mut self, frame: &FramePath, elements: &[&Element]) -> Result<Vec<[i32; 4]>>;

    /// Teaches the mask the secrets in the page's recent addresses, and in those of requests that the evidence has yet to take.
    fn teach_mask(&self, mask: &mut Mask);

    /// Takes a step's masked snapshot and picture. `picture` is one that the step has taken already.
    async fn capture(&mut self, mask: &Mask, failure: Option<FailureKind>, picture: Option<Vec<u8>>) -> Capture;

    /// Gives the requests, console lines and errors since the last call, unmasked. With `is_last`, also the requests
    /// that are still open.
    fn take_evidence(&mut self, is_last: bool) -> Evidence;

    async fn cookies(&mut self) -> Result<Vec<Cookie>>;

    async fn set_cookies(&mut self, cookies: &[Cookie]) -> Result<()>;

    /// Sets what may answer the application's requests in place of its server.
    async fn set_responder(&mut self, responder: Option<Arc<dyn Responder>>) -> Result<()>;

    /// Saves what keeps a role signed in.
    async fn save_session(&mut self) -> Result<Secret>;

    /// Makes the surface usable again after a step that ended in `failure`, with nothing between it and the server. From
    /// then on it is `cancel` that interrupts its calls.
    async fn recover(&mut self, failure: Option<FailureKind>, cancel: CancellationToken) -> Result<()>;
}

/// What not every surface can do.
#[derive(Clone, Copy)]
pub struct Capabilities {
    /// A responder can change the body of a reply.
    pub can_change_replies: bool,
}

/// What can be done to an element.
#[derive(Clone, Copy, Debug)]
pub enum Input<'i> {
    Point(Gesture),
    Type(&'i str),
    /// Focuses it and presses a key or a chord.
    Press(&'i str),
    Insert(&'i Insertion),
    Select(&'i str),
    Deselect(&'i str),
    SetChecked(bool),
    SetExpanded(bool),
    Toggle,
    Close,
    /// Clicks it as the header of a column.
    Sort {
        ascending: bool,
    },
    Scroll(Stretch),
    /// Gives it the test's file with this path.
    Upload(&'i str),
    /// Only waits until it is visible, still and uncovered.
    Reach,
    /// Starts a drag from it.
    Grab,
    /// Ends the drag on it, or on one side of it.
    Drop(Option<Side>),
    /// Drags it so many pixels to the right and down.
    DragBy(i32, i32),
}

/// Something that a step needs and that is not on screen.
pub struct Sought<'s> {
    pub query: &'s Query,
    /// The target of an action, which may show only under the pointer.
    pub target: Option<&'s Target>,
    pub is_in: &'s (dyn Fn(&Observation) -> bool + Sync),
}

/// The element that a step's words have been found to name.
#[derive(Clone, Copy)]
pub struct Chosen<'c> {
    pub target: &'c Target,
    pub element: &'c Element,
    pub frame: &'c FramePath,
}

impl<'c> Chosen<'c> {
    /// The same choice, standing for another element in its frame.
    pub fn with(self, element: &'c Element) -> Self {
        Self { element, ..self }
    }
}

/// A check, with the look at the page that it is being judged on.
pub struct ObservedCheck<'c> {
    pub check: &'c Check,
    pub query: &'c Query,
    pub page_state: &'c PageState,
    /// When the check was recorded, its words were the whole text of an element.
    pub was_whole: bool,
}

/// A step's snapshot and picture.
#[derive(Default)]
pub struct Capture {
    pub snapshot: Option<String>,
    /// The page's own style sheets that the snapshot names and that no earlier one did, by their names.
    pub sheets: std::collections::BTreeMap<String, String>,
    /// There is no snapshot because the page is as it was in the last one.
    pub is_same_page: bool,
    /// The snapshot differs from the last in its content, and not only in what is scrolled, focused or acted on.
    pub has_new_content: bool,
    pub is_truncated: bool,
    pub picture: Option<Vec<u8>>,
    /// The page's version at the end of the capture, if that is known.
    pub version: Option<u64>,
}

impl Capture {
    /// Returns the capture of a further step that has seen the very same page.
    fn same_page_again(&self) -> Self {
        let is_same_page = self.is_same_page || self.snapshot.is_some();
        Self { is_same_page, picture: self.picture.clone(), ..Self::default() }
    }
}

/// The outcome of trying to act. An error says why it cannot be done yet, and means that nothing has reached the page.
pub type Tried<T> = std::result::Result<T, Failure>;

/// Whether a check holds.
pub type Judged = std::result::Result<Held, Failure>;

/// Gives the value of a call that returns `Result<Tried<T>>`, or returns at once with its halt or its "not yet".
macro_rules! tried {
    ($call:expr) => {
        match $call? {
            Ok(done) => done,
            Err(not_yet) => return Ok(Err(not_yet)),
        }
    };
}

pub(crate) use tried;
