//! One attempt: its steps in order, its clean-up, and the recording at the end.
//!
//! There is one step loop. A direct step goes to the back-end client, and any other to the surface. An attempt whose
//! steps are all direct has no surface.

mod aftermath;
mod agent;
pub mod conversation;
mod destination;
mod direct;
mod guided;
mod on_screen;
mod progress;

pub use progress::AttemptParts;

use crate::direct::BackEndClient;
use crate::sheets::AttemptSheets;
use crate::surface::{Halt, Surface};
use crate::web::{cookies_in_session, session_of_cookies};
use on_screen::ScreenStep;
use progress::AttemptProgress;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::{AttemptOutcome, Handoff, StepReport};
use reprise_domain::results::Status;
use reprise_language::secret::{Mask, Secret};
use std::ops::Range;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;
use tracing::field::Empty;

/// How long clean-up may take once a run is cancelled.
const TO_CLEAN_UP: Duration = Duration::from_secs(10);

pub struct RunningAttempt<'a> {
    progress: AttemptProgress<'a>,
    surface: Option<Box<dyn Surface + 'a>>,
}

impl<'a> RunningAttempt<'a> {
    pub fn new(
        parts: AttemptParts<'a>,
        mut back_end_client: BackEndClient<'a>,
        surface: Option<Box<dyn Surface + 'a>>,
    ) -> Self {
        if let Some(saved) = parts.job.inherited.session.as_ref().filter(|_| surface.is_none()) {
            back_end_client.cookies = cookies_in_session(saved);
        }
        Self { progress: AttemptProgress::new(parts, back_end_client), surface }
    }

    /// Runs the steps and then the clean-up. Also gives the style sheets of its snapshots, and the mask that they need.
    pub async fn run(mut self, reports: mpsc::Sender<StepReport>) -> (AttemptOutcome, AttemptSheets, Mask) {
        let job = self.progress.job;
        self.progress.reporter.sender = Some(reports);
        let mut failure = self.run_steps(0..job.test.steps.len()).await;
        let mut carry = Handoff { remembered: self.progress.memory.remembered.clone(), session: None };
        if job.keeps_session && failure.is_none() {
            match self.save_session().await {
                Ok(saved) => carry.session = Some(saved),
                Err(halt) => {
                    let message = format!("the session could not be saved: {}", Failure::from(halt).message);
                    failure = Some(Failure::new(FailureKind::Browser, message));
                }
            }
        }
        // Nothing that the clean-up confirms or doubts counts.
        let (status, reason) = self.progress.conclude(failure.as_ref());
        self.clean_up(failure.map(|failure| failure.kind)).await;
        let recording = self.surface.and_then(|_| self.progress.recording(status));
        let recording = recording.filter(|new| Some(new) != job.recording.as_ref());
        let outcome = AttemptOutcome {
            status,
            reason,
            recording,
            carry,
            trace: self.progress.trace,
            ..AttemptOutcome::unverifiable("")
        };
        (outcome, self.progress.reporter.sheets, self.progress.filler.mask)
    }

    /// Runs the steps up to the first that fails, and reports the rest as skipped.
    async fn run_steps(&mut self, range: Range<usize>) -> Option<Failure> {
        let mut failure = None;
        for index in range.clone() {
            let report = match failure {
                None => self.run_step(index, range.end).await,
                Some(_) => {
                    Some(StepReport { result: self.progress.result(index, Status::Skipped), ..StepReport::default() })
                }
            };
            let Some(report) = report else { continue };
            failure = failure.or_else(|| report.result.failure.clone().filter(|_| report.result.accepted.is_none()));
            self.progress.reporter.send(report).await;
        }
        failure
    }

    /// `end` is the index past the last step of the test, or of its clean-up. Returns `None` if the step has passed and
    /// the reporter holds its report.
    async fn run_step(&mut self, index: usize, end: usize) -> Option<StepReport> {
        let step = self.progress.steps[index];
        let text = self.progress.filler.mask.text(&step.text).into_owned();
        let span = tracing::info_span!("step", number = index + 1, text, status = Empty, otel.status_code = Empty);
        let work = async {
            match &mut self.surface {
                Some(surface) if step.sentence.direct().is_none() => {
                    ScreenStep::new(&mut self.progress, surface.as_mut(), index, end).run().await
                }
                Some(surface) => Some(direct::run_beside(surface.as_mut(), &mut self.progress, index).await),
                None => Some(direct::run_alone(&mut self.progress, index).await),
            }
        };
        let report = Box::pin(work).instrument(span.clone()).await;
        let result = report.as_ref().map(|report| &report.result);
        span.record("status", result.map_or(Status::Passed, |result| result.status).as_str());
        span.record("otel.status_code", result.and_then(|result| result.failure.as_ref()).map(|_| "error"));
        report
    }

    async fn save_session(&mut self) -> Result<Secret, Halt> {
        match &mut self.surface {
            Some(surface) => surface.save_session().await,
            None => Ok(session_of_cookies(self.progress.back_end_client.cookies.clone())),
        }
    }

    /// A cancelled run still cleans up, for a while.
    async fn clean_up(&mut self, failure: Option<FailureKind>) {
        let steps = self.progress.job.test.steps.len()..self.progress.steps.len();
        if steps.is_empty() {
            return;
        }
        let out_of_time = CancellationToken::new();
        let run_cancelled = std::mem::replace(&mut self.progress.cancel, out_of_time.clone());
        let work = async {
            if let Some(surface) = &mut self.surface {
                // If this fails, the first clean-up step says why.
                let _ = surface.recover(failure, out_of_time.clone()).await;
            }
            self.run_steps(steps).await;
        };
        let give_up = async {
            run_cancelled.cancelled().await;
            tokio::time::sleep(TO_CLEAN_UP).await;
            out_of_time.cancel();
            std::future::pending().await
        };
        tokio::select! { () = work => {}, () = give_up => {} }
    }
}
