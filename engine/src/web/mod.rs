//! The surface of a browser. The driver gives the input, and the page script in `engine/page/` does the observing.

mod aiming;
mod camera;
mod choosing;
mod ending;
mod examining;
mod facts;
mod looking;
mod moving;
mod page;
mod pointing;
mod pressing;
mod revealing;
mod segments;
mod sign_in;
mod sliding;
mod sweeping;
mod tab;
mod toggling;
mod typing;
mod uploading;

pub use page::PAGE_SCRIPT;
pub use sign_in::{cookies_in_session, session_of_cookies};

use crate::surface::{
    Capabilities, Capture, Chosen, DEFAULT_TIMEOUT, Execution, FramePath, Halt, Input, Judged, ObservedCheck,
    PageState, Quiescence, Result, Sought, Surface, Tried, Work, unless_gone,
};
use async_trait::async_trait;
use camera::Camera;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::Job;
use reprise_domain::matching::{Element, Observation, Query};
use reprise_domain::results::Evidence;
use reprise_domain::traffic::Exemptions;
use reprise_driver::input::Point;
use reprise_driver::intercept::{InterceptRules, Responder, Stub};
use reprise_driver::{Cookie, Session};
use reprise_language::roles::AriaRole;
use reprise_language::secret::{Mask, Secret};
use reprise_language::sentence::{Action, Check, Sentence, Verb};
use reprise_language::test::Step;
use reprise_language::text;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tab::Tab;
use tokio_util::sync::CancellationToken;
use url::Url;

pub struct WebSurface<'s> {
    tab: Tab<'s>,
    rules: InterceptRules,
    camera: Camera,
    /// What has been typed into each field, by its handle.
    filled: HashMap<u64, typing::FilledField>,
    /// Where the drag that is under way began.
    grabbed: Option<aiming::Aimed>,
    /// The index of the first action since the last check, or since a page was last opened.
    first_unchecked_action: usize,
    is_rerun: bool,
}

/// The rules for requests that an attempt starts with.
pub fn first_rules(job: &Job) -> InterceptRules {
    let mut steps = job.test.steps.iter().chain(&job.test.after);
    let has_stubs = steps.any(|step| matches!(step.sentence, Sentence::Act(Action::Stub { .. })));
    let checks_requests = |step: &Step| matches!(&step.sentence, Sentence::Check(check) if matches!(check.claim(), Check::Request { .. }));
    InterceptRules {
        origin: job.environment.base_url.as_ref().map(Url::origin),
        headers: job.environment.headers.clone(),
        trust: crate::trust::trust_of(job),
        keeps_bodies: job.test.steps.is_empty() || job.test.steps.iter().chain(&job.test.after).any(checks_requests),
        expects_more: has_stubs || job.defect.is_some(),
        ..InterceptRules::default()
    }
}

impl<'s> WebSurface<'s> {
    /// Makes a new session ready for the job's first step, signed in if the job has a role.
    pub async fn open(session: &'s dyn Session, job: &Job, cancel: CancellationToken) -> Result<Self> {
        let tab = Tab::new(session, cancel);
        let mut web = Self {
            tab,
            rules: first_rules(job),
            camera: Camera::new(job.all_pictures),
            filled: HashMap::new(),
            grabbed: None,
            first_unchecked_action: 0,
            is_rerun: job.is_rerun,
        };
        if let Some(saved) = &job.inherited.session {
            sign_in::restore(&mut web, saved).await?;
        }
        if web.rules.keeps_bodies {
            session.activity().update(|state| state.network.log = Some(Default::default()));
        }
        web.camera.follow(&web.tab).await?;
        if !web.rules.is_empty() {
            web.apply_rules().await?;
        }
        Ok(web)
    }

    /// Must be called just before input goes to the page. The requests that follow are this step's.
    fn begin_input(&mut self, run: &mut Execution) {
        self.tab.session.activity().update(|state| {
            state.network.begin_step(run.index);
            state.answers_leaving = run.expects_dialog;
        });
        let before = run.steps[..run.index].last().map(|step| &step.sentence);
        if before.is_none_or(|before| before.is_check() || before.verb() == Verb::Open) {
            self.first_unchecked_action = run.index;
        }
        self.camera.note_change();
        run.has_sent_input = true;
    }

    async fn apply_rules(&self) -> Result<()> {
        self.tab.guard(self.tab.session.intercept(self.rules.clone())).await
    }

    async fn set_offline(&self, offline: bool) -> Result<()> {
        self.tab.session.activity().update(|state| state.network.is_offline = offline);
        self.tab.guard(self.tab.session.set_offline(offline)).await
    }

    async fn run_script(&mut self, file: &str, run: &mut Execution<'_>) -> Result<()> {
        run.settle(self, Quiescence::Actable).await?;
        let source = String::from_utf8_lossy(run.asset(file)?);
        self.begin_input(run);
        let top = self.tab.top();
        self.tab.page(&top).run_as_action(&source).await?;
        self.tab.page(&top).after_queued_tasks().await
    }
}

#[async_trait]
impl Surface for WebSurface<'_> {
    fn capabilities(&self) -> Capabilities {
        Capabilities { can_change_replies: self.tab.session.can_change_replies() }
    }

    fn set_timeout(&mut self, timeout: Duration) {
        self.tab.timeout = timeout;
    }

    async fn observe(&mut self, queries: &[Query], quiescence: Quiescence) -> Result<Option<PageState>> {
        let mut page_state = looking::look(&mut self.tab, queries, quiescence).await?;
        for (query, page) in
            queries.iter().zip(page_state.iter_mut().flat_map(|page_state| &mut page_state.observations))
        {
            if let Some(fact) = &query.fact {
                facts::add(self, fact, page).await?;
            }
        }
        self.camera.note_look(page_state.as_ref());
        Ok(page_state)
    }

    async fn wait_for_page(&mut self, limit: Duration) -> Result<()> {
        looking::wait_for_document(&self.tab, limit).await
    }

    async fn wait_for_change(&mut self, work: &Work) -> Result<()> {
        self.tab.may_have_lead |= work.jump_ms.is_some();
        looking::wait_for_change(&self.tab, work).await
    }

    async fn origin(&mut self) -> Result<url::Url> {
        self.tab.origin_read_at = Some(self.tab.state(|state| self.tab.navigations(state)));
        looking::origin(&self.tab, None).await
    }

    async fn give_back_lead(&mut self) -> Result<()> {
        looking::give_back_lead(&mut self.tab).await
    }

    async fn judge_closely(
        &mut self,
        check: &ObservedCheck<'_>,
        page: &mut Observation,
        run: &mut Execution<'_>,
    ) -> Result<Option<Judged>> {
        examining::judge_closely(self, check, page, run).await
    }

    fn note_passed(&mut self, ObservedCheck { check, page_state, .. }: &ObservedCheck<'_>, is_news: bool) {
        // The check shows that the page has reacted. If the page also emptied a field, it has used the text and not lost it.
        for (_, lost) in page_state.lost_fields.iter().filter(|_| is_news) {
            self.filled.remove(&lost.node);
        }
        // Each download is counted once, so a second check needs a second download.
        if let Check::Download(name) = check {
            self.tab.session.activity().update(|state| {
                state.downloads.iter().position(|file| text::same(file, name)).map(|at| state.downloads.remove(at))
            });
        }
    }

    async fn begin_step(&mut self, _: &mut Execution<'_>) -> Result<()> {
        Ok(())
    }

    async fn act(&mut self, action: &Action, run: &mut Execution<'_>) -> Result<()> {
        match action {
            Action::Open(address) => moving::open(self, Some(address), run).await,
            Action::Reload => moving::open(self, None, run).await,
            Action::Back => moving::travel(self, -1, run).await,
            Action::Forward => moving::travel(self, 1, run).await,
            Action::SwitchTab => moving::switch_tab(self, run).await,
            Action::CloseTab => moving::close_tab(self, run).await,
            Action::AnswerDialog { accept, text } => moving::answer_dialog(self, *accept, text.as_deref(), run).await,
            Action::Press(keys, None) => pressing::press(self, keys, run).await,
            Action::Insert(insertion, None) => typing::insert_at_focus(self, insertion, run).await,
            Action::Scroll(stretch, None) => {
                run.settle(self, Quiescence::Actable).await?;
                pointing::scroll(self, *stretch, &self.tab.top(), page::NO_ELEMENT, run).await
            }
            Action::SetCookie { name, value } => facts::set_cookie(self, name, value, run).await,
            Action::SetOffline(offline) => {
                run.settle(self, Quiescence::Fetched).await?;
                self.begin_input(run);
                self.set_offline(*offline).await
            }
            Action::RunScript(file) => self.run_script(file, run).await,
            Action::Stub { address, status } => {
                run.settle(self, Quiescence::Written).await?;
                self.rules.stubs.push(Stub { address: address.clone(), status: *status, page: false });
                self.apply_rules().await
            }
            Action::OpenLink(_) => {
                Err(Failure::new(FailureKind::Step, "only a test's own step can open an email's link").into())
            }
            // `steps/` finds the targets of these, and gives them to `act_on`.
            Action::Point(..)
            | Action::Type(..)
            | Action::Select(..)
            | Action::SetChecked(..)
            | Action::Press(_, Some(_))
            | Action::Upload(..)
            | Action::Insert(_, Some(_))
            | Action::Deselect(..)
            | Action::SetExpanded(..)
            | Action::Toggle(_)
            | Action::Close(_)
            | Action::Sort { .. }
            | Action::Scroll(_, Some(_))
            | Action::Drag(..)
            | Action::DragBeside(..)
            | Action::DragBy(..)
            | Action::Remember(..)
            | Action::WaitUntil(_) => {
                Err(Failure::new(FailureKind::Step, "this sentence cannot be carried out without its target").into())
            }
        }
    }

    async fn act_on(&mut self, input: Input<'_>, chosen: Chosen<'_>, run: &mut Execution<'_>) -> Result<Tried<()>> {
        looking::check_secrets_for(&self.tab, chosen.frame, run).await?;
        match input {
            Input::Point(gesture) => pointing::point(self, gesture, chosen, run).await,
            Input::Type(text) if chosen.element.segmented => segments::type_into(self, text, chosen, run).await,
            Input::Type(text) if chosen.element.role == AriaRole::Slider && !chosen.element.editable => {
                sliding::slide(self, text, chosen, run).await
            }
            Input::Type(text) if chosen.element.is_closed_list() => choosing::select(self, text, chosen, run).await,
            Input::Insert(insertion) => typing::insert(self, insertion, chosen, run).await,
            Input::Deselect(option) => choosing::deselect(self, option, chosen, run).await,
            Input::SetExpanded(expanded) => toggling::set_expanded(self, expanded, chosen, run).await,
            Input::Toggle => toggling::toggle(self, chosen, run).await,
            Input::Sort { ascending } => {
                let order = if ascending { "ascending" } else { "descending" };
                pointing::click_part(self, page::WidgetPart::Sorter, order, chosen, run).await
            }
            Input::Close => toggling::close(self, chosen, run).await,
            Input::Scroll(stretch) => {
                pointing::scroll(self, stretch, &chosen.frame.frame, chosen.element.node, run).await.map(Ok)
            }
            Input::DragBy(across, down) => {
                pointing::drag_by(self, Point { x: across.into(), y: down.into() }, chosen, run).await
            }
            Input::Type(text) => typing::type_into(self, text, chosen, run).await,
            Input::Press(keys) => pressing::press_in(self, keys, chosen, run).await,
            Input::Select(option) => choosing::select(self, option, chosen, run).await,
            Input::SetChecked(checked) => toggling::set_checked(self, checked, chosen, run).await,
            Input::Upload(file) => uploading::upload(self, file, chosen, run).await,
            Input::Reach => Ok(aiming::aim(&self.tab, chosen, page::Needs::default()).await?.map(drop)),
            Input::Grab => pointing::grab(self, chosen, run).await,
            Input::Drop(side) => pointing::drop_on(self, side, chosen).await.map(Ok),
        }
    }

    async fn reveal(&mut self, sought: &Sought<'_>, run: &mut Execution<'_>) -> Result<bool> {
        revealing::reveal(self, sought, run).await
    }

    async fn finish_action(&mut self, run: &mut Execution<'_>) -> Result<()> {
        moving::arrive(self, run).await
    }

    async fn restore_lost_input(&mut self, page_state: &PageState, run: &mut Execution<'_>) -> Result<bool> {
        typing::refill_lost_fields(self, page_state, run).await
    }

    async fn finish_test(&mut self, exemptions: &Exemptions<'_>) -> Result<()> {
        ending::see_writes_through(self, exemptions).await
    }

    async fn screenshot(&mut self, mask: &Mask, outlined: Option<Chosen<'_>>) -> Result<Vec<u8>> {
        let mask = &self.camera.taught(&self.tab, mask);
        let Some(Chosen { element, frame, .. }) = outlined else {
            return camera::screenshot(&mut self.tab, mask).await;
        };
        self.tab.page(&frame.frame).outline(element.node).await?;
        let picture = camera::screenshot(&mut self.tab, mask).await;
        unless_gone(self.tab.page(&frame.frame).outline(page::NO_ELEMENT).await)?;
        picture
    }

    async fn boxes(&mut self, frame: &FramePath, elements: &[&Element]) -> Result<Vec<[i32; 4]>> {
        let nodes = Vec::from_iter(elements.iter().map(|element| element.node));
        let mut boxes = self.tab.page(&frame.frame).boxes(&nodes).await?;
        for (host, handle) in &frame.hosts {
            let [left, top, ..] = self.tab.page(host).boxes(&[*handle]).await?.pop().ok_or(Halt::Gone)?;
            for place in &mut boxes {
                place[0] += left;
                place[1] += top;
            }
        }
        Ok(boxes)
    }

    fn teach_mask(&self, mask: &mut Mask) {
        self.camera.teach_mask(&self.tab, mask);
    }

    async fn capture(&mut self, mask: &Mask, failure: Option<FailureKind>, picture: Option<Vec<u8>>) -> Capture {
        self.camera.capture(&mut self.tab, mask, failure, picture).await
    }

    fn take_evidence(&mut self, is_last: bool) -> Evidence {
        self.tab.session.activity().update(|state| state.take_evidence(is_last))
    }

    async fn cookies(&mut self) -> Result<Vec<Cookie>> {
        self.tab.guard(self.tab.session.cookies()).await
    }

    async fn set_cookies(&mut self, cookies: &[Cookie]) -> Result<()> {
        self.tab.guard(self.tab.session.set_cookies(cookies)).await
    }

    async fn set_responder(&mut self, responder: Option<Arc<dyn Responder>>) -> Result<()> {
        self.rules.responder = responder;
        self.apply_rules().await
    }

    async fn save_session(&mut self) -> Result<Secret> {
        sign_in::save(self).await
    }

    async fn recover(&mut self, failure: Option<FailureKind>, cancel: CancellationToken) -> Result<()> {
        self.tab.cancel = cancel;
        let session = self.tab.session;
        let recover = async {
            if let Some(dialog) = self.tab.state(|state| state.dialog.clone()) {
                moving::answer(&self.tab, &dialog, false, None).await?;
            }
            if matches!(failure, Some(FailureKind::Hang | FailureKind::Busy))
                || self.tab.state(|state| state.tabs.is_empty())
            {
                let fresh = session.new_tab().await?;
                let _ = session.close_tab(&self.tab.id).await;
                self.tab.enter(&fresh).await?;
            }
            if self.tab.state(|state| state.network.is_offline) {
                self.set_offline(false).await?;
            }
            if self.rules.answers_any() {
                self.rules.stubs.clear();
                self.rules.responder = None;
                session.intercept(self.rules.clone()).await?;
            }
            Ok(())
        };
        tokio::time::timeout(DEFAULT_TIMEOUT * 2, recover).await.unwrap_or(Err(Halt::Gone))
    }
}
