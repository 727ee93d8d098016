//! A surface with a defect between it and the application.

use super::ActiveDefect;
use super::traffic::SeededTraffic;
use crate::surface::{
    Capabilities, Capture, Chosen, Deadline, Execution, FramePath, Input, Judged, ObservedCheck, PageState, Quiescence,
    Result, Sought, Surface, Tried, Work, unless_gone,
};
use async_trait::async_trait;
use reprise_domain::defects::{Fault, value_read_by};
use reprise_domain::failure::FailureKind;
use reprise_domain::matching::{Element, Observation, Query};
use reprise_domain::results::Evidence;
use reprise_domain::traffic::Exemptions;
use reprise_driver::Cookie;
use reprise_driver::intercept::Responder;
use reprise_language::secret::{Mask, Secret};
use reprise_language::sentence::{Action, Gesture, Sentence};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// It is pressed in place of a dead control's key, and does nothing by itself.
const HARMLESS_KEY: &str = "Shift";

pub struct SeededSurface<S> {
    inner: S,
    defect: Arc<ActiveDefect>,
    /// What stands between the page and its server, from the defect's step until the first action after it has struck.
    traffic: Option<Arc<SeededTraffic>>,
}

impl<S: Surface> SeededSurface<S> {
    pub fn new(inner: S, defect: Arc<ActiveDefect>) -> Self {
        Self { inner, defect, traffic: None }
    }

    /// Without a `value` to change, a defect that was to change one answers with a server error.
    async fn arm(&mut self, value: Option<&str>) -> Result<()> {
        let traffic = Arc::new(SeededTraffic::new(self.defect.clone(), value));
        self.defect.has_fallen_back.store(!traffic.changes_replies(), Ordering::Relaxed);
        self.traffic = Some(traffic.clone());
        self.inner.set_responder(Some(traffic)).await
    }

    /// Whether the sentence acts on a control that is to be dead, which then counts as having struck.
    fn kills_control(&self, run: &Execution) -> bool {
        let is_dead = !run.is_planned() && self.defect.fault_at(run.index) == Some(&Fault::DeadControl);
        if is_dead {
            self.defect.strike();
        }
        is_dead
    }
}

#[async_trait]
impl<S: Surface> Surface for SeededSurface<S> {
    async fn begin_step(&mut self, run: &mut Execution<'_>) -> Result<()> {
        self.inner.begin_step(run).await?;
        match self.defect.fault_at(run.index) {
            Some(Fault::DeadControl) => return Ok(()),
            Some(Fault::ChangedValue { check: Some(check), .. }) if self.capabilities().can_change_replies => {
                let check = run.filler.sentence(&run.steps[*check as usize - 1].sentence);
                return self.arm(check.ok().as_ref().and_then(value_read_by).as_deref()).await;
            }
            Some(_) => return self.arm(None).await,
            None => {}
        }
        let sentence = &run.step().sentence;
        let Some(traffic) = self.traffic.take_if(|_| self.defect.has_struck() && !sentence.is_check()) else {
            return Ok(());
        };
        self.inner.set_responder(None).await?;
        // A changed value must be gone from the page before anything can save or remember it.
        if traffic.changes_replies() && !matches!(sentence, Sentence::Act(Action::Open(_))) {
            unless_gone(self.inner.act(&Action::Reload, run).await)?;
            self.inner.finish_action(run).await?;
        }
        Ok(())
    }

    async fn act(&mut self, action: &Action, run: &mut Execution<'_>) -> Result<()> {
        if matches!(action, Action::Press(..)) && self.kills_control(run) {
            return self.inner.act(&Action::Press(HARMLESS_KEY.to_owned(), None), run).await;
        }
        self.inner.act(action, run).await?;
        let is_changing = self.traffic.as_ref().is_some_and(|traffic| traffic.changes_replies());
        if !is_changing || run.is_planned() || self.defect.fault_at(run.index).is_none() {
            return Ok(());
        }
        self.inner.finish_action(run).await?;
        let _ = Deadline::new(run.deadline.timeout()).settle(&mut self.inner, &[], Quiescence::Fetched).await;
        if self.defect.has_struck() {
            return Ok(());
        }
        // No reply held the value, so the page is opened again with a server error.
        self.arm(None).await?;
        run.deadline.restart();
        self.inner.act(action, run).await
    }

    async fn act_on(&mut self, input: Input<'_>, chosen: Chosen<'_>, run: &mut Execution<'_>) -> Result<Tried<()>> {
        let input = match input {
            Input::Point(_) | Input::Sort { .. } if self.kills_control(run) => Input::Point(Gesture::Hover),
            Input::Press(_) if self.kills_control(run) => Input::Press(HARMLESS_KEY),
            input => input,
        };
        self.inner.act_on(input, chosen, run).await
    }

    async fn recover(&mut self, failure: Option<FailureKind>, cancel: CancellationToken) -> Result<()> {
        self.traffic = None;
        self.inner.recover(failure, cancel).await
    }

    // The rest is passed on unchanged.

    fn capabilities(&self) -> Capabilities {
        self.inner.capabilities()
    }

    fn set_timeout(&mut self, timeout: Duration) {
        self.inner.set_timeout(timeout)
    }

    async fn observe(&mut self, queries: &[Query], quiescence: Quiescence) -> Result<Option<PageState>> {
        self.inner.observe(queries, quiescence).await
    }

    async fn wait_for_page(&mut self, limit: Duration) -> Result<()> {
        self.inner.wait_for_page(limit).await
    }

    async fn wait_for_change(&mut self, work: &Work) -> Result<()> {
        self.inner.wait_for_change(work).await
    }

    async fn origin(&mut self) -> Result<url::Url> {
        self.inner.origin().await
    }

    async fn give_back_lead(&mut self) -> Result<()> {
        self.inner.give_back_lead().await
    }

    async fn judge_closely(
        &mut self,
        check: &ObservedCheck<'_>,
        page: &mut Observation,
        run: &mut Execution<'_>,
    ) -> Result<Option<Judged>> {
        self.inner.judge_closely(check, page, run).await
    }

    fn note_passed(&mut self, check: &ObservedCheck<'_>, is_news: bool) {
        self.inner.note_passed(check, is_news)
    }

    async fn reveal(&mut self, sought: &Sought<'_>, run: &mut Execution<'_>) -> Result<bool> {
        self.inner.reveal(sought, run).await
    }

    async fn finish_action(&mut self, run: &mut Execution<'_>) -> Result<()> {
        self.inner.finish_action(run).await
    }

    async fn restore_lost_input(&mut self, page_state: &PageState, run: &mut Execution<'_>) -> Result<bool> {
        self.inner.restore_lost_input(page_state, run).await
    }

    async fn finish_test(&mut self, exemptions: &Exemptions<'_>) -> Result<()> {
        self.inner.finish_test(exemptions).await
    }

    async fn screenshot(&mut self, mask: &Mask, outlined: Option<Chosen<'_>>) -> Result<Vec<u8>> {
        self.inner.screenshot(mask, outlined).await
    }

    async fn boxes(&mut self, frame: &FramePath, elements: &[&Element]) -> Result<Vec<[i32; 4]>> {
        self.inner.boxes(frame, elements).await
    }

    fn teach_mask(&self, mask: &mut Mask) {
        self.inner.teach_mask(mask);
    }

    async fn capture(&mut self, mask: &Mask, failure: Option<FailureKind>, picture: Option<Vec<u8>>) -> Capture {
        self.inner.capture(mask, failure, picture).await
    }

    fn take_evidence(&mut self, is_last: bool) -> Evidence {
        self.inner.take_evidence(is_last)
    }

    async fn cookies(&mut self) -> Result<Vec<Cookie>> {
        self.inner.cookies().await
    }

    async fn set_cookies(&mut self, cookies: &[Cookie]) -> Result<()> {
        self.inner.set_cookies(cookies).await
    }

    async fn set_responder(&mut self, responder: Option<Arc<dyn Responder>>) -> Result<()> {
        self.inner.set_responder(responder).await
    }

    async fn save_session(&mut self) -> Result<Secret> {
        self.inner.save_session().await
    }
}
