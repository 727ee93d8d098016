//! Sends the steps' reports in order, each with its snapshot and picture.
//!
//! Just after `I open "/"`, a single-page application is still blank. So an action's report is held, and its page is
//! captured when the next step has found what it looks for.

use super::{Capture, Surface};
use crate::sheets::AttemptSheets;
use reprise_domain::job::StepReport;
use reprise_domain::review::PageDigest;
use reprise_language::secret::Mask;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::Instant;

/// People watch a run as it goes, so a report that has been held for this long is sent with the next look at the page.
const LONGEST_HOLD: Duration = Duration::from_secs(10);
/// If sending a report takes longer than this, as it does when the coordinator is away, the page is looked at again.
const BRIEF_DELAY: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct StepReporter {
    /// Where the reports go. An agent's session has none, since it answers with the results itself.
    pub sender: Option<mpsc::Sender<StepReport>>,
    /// Every step is to have a picture.
    all_pictures: bool,
    held: Option<(StepReport, Instant)>,
    /// The style sheets of all the snapshots so far.
    pub sheets: AttemptSheets,
    /// What the review reads of each snapshot, by its step's index, until the attempt's trace takes it.
    pub digests: Vec<(usize, PageDigest)>,
}

impl StepReporter {
    pub fn new(all_pictures: bool) -> Self {
        Self { all_pictures, ..Self::default() }
    }

    pub async fn send(&self, report: StepReport) {
        if let Some(sender) = &self.sender {
            // With no one left to hear, the attempt still goes on to its clean-up.
            let _ = sender.send(report).await;
        }
    }

    pub fn can_hold(&self) -> bool {
        self.sender.is_some() && self.held.is_none()
    }

    /// Keeps back a report whose page has not been captured. The next step must release it.
    pub fn hold(&mut self, report: StepReport) {
        self.held = Some((report, Instant::now()));
    }

    pub fn is_overdue(&self) -> bool {
        self.held.as_ref().is_some_and(|(_, since)| since.elapsed() >= LONGEST_HOLD)
    }

    /// Captures the page for the held report, and sends that. Returns whether the page may have changed meanwhile from
    /// its version `seen`.
    pub async fn release(&mut self, surface: &mut dyn Surface, mask: &Mask, seen: Option<u64>) -> bool {
        let Some((mut report, _)) = self.held.take() else { return false };
        let capture = surface.capture(mask, None, report.picture.take()).await;
        let (captured_at, was_as_seen) = (Instant::now(), seen.is_some() && capture.version == seen);
        self.attach(&mut report, capture);
        self.send(report).await;
        !was_as_seen || captured_at.elapsed() > BRIEF_DELAY
    }

    /// Adds a capture to a step's report. If the step before is still held, the two share it.
    pub async fn complete(&mut self, report: &mut StepReport, mut capture: Capture) {
        if let Some((mut earlier, _)) = self.held.take() {
            let picture = earlier.picture.take().or_else(|| capture.picture.clone().filter(|_| self.all_pictures));
            let same_again = capture.same_page_again();
            self.attach(&mut earlier, Capture { picture, ..std::mem::replace(&mut capture, same_again) });
            self.send(earlier).await;
        }
        self.attach(report, capture);
    }

    fn attach(&mut self, report: &mut StepReport, capture: Capture) {
        let Capture { snapshot, sheets, is_same_page, has_new_content, is_truncated, picture, .. } = capture;
        let gaps = [
            (is_truncated, "the snapshot past 4 MiB"),
            (snapshot.is_none() && !is_same_page, "the snapshot"),
            (picture.is_none() && (self.all_pictures || report.result.failure.is_some()), "the picture"),
        ];
        report.evidence.missing.extend(gaps.into_iter().filter(|(is_gap, _)| *is_gap).map(|(_, what)| what.to_owned()));
        if let Some(snapshot) = &snapshot {
            self.sheets.add(snapshot, sheets);
            let index = report.result.number as usize - 1;
            self.digests.extend(has_new_content.then(|| (index, PageDigest::of(snapshot))));
        }
        report.snapshot = snapshot;
        report.same_page = is_same_page;
        report.picture = picture;
    }
}
