//! Carrying out one sentence.

mod checks;
mod choosing;
mod examining;
mod finding;
mod healing;
mod moving;
mod pins;
mod pointing;
mod pressing;
mod sweeping;
mod typing;

pub use healing::{Healing, words_for};
pub use moving::load;

use crate::browser::intercept::{Rules, Stub};
use crate::capture::Snapshot;
use crate::deadline::Deadline;
use crate::filling::Filler;
use crate::page_state::{Calm, PageState};
use crate::tab::{Halt, Result, Tab};
use checks::Purpose;
use reprise_domain::agent::subject::StepSubject;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::Job;
use reprise_domain::matching::{Observation, Query};
use reprise_domain::recording::RecordedStep;
use reprise_domain::results::{CheckEvidence, Choice, Heal, HealEvidence, LearnedInput};
use reprise_language::lessons::Guidance;
use reprise_language::secret::Secret;
use reprise_language::sentence::{Action, Check, Sentence, Target};
use reprise_language::settings::model::Usage;
use reprise_language::test::Step;
use std::collections::{BTreeMap, HashMap};

/// What lasts from one step to the next.
pub struct Scene<'a> {
    pub tab: Tab<'a>,
    pub rules: Rules,
    /// No element is clicked if any of its names says that it may pay, delete or send.
    pub is_wary: bool,
    pub remembered: BTreeMap<String, Secret>,
    /// For each coming check, by its step's index, the page before the action that it follows.
    before: HashMap<usize, Observation>,
    /// The targets that have named something on a page, in an action or a check.
    matched: Vec<Target>,
    /// What has been typed into each field, by its handle.
    filled: HashMap<u64, typing::Filled>,
}

/// What a step leaves behind, whether or not it passes.
#[derive(Default)]
pub struct Traces {
    /// Input has reached the page, so the step can be neither repeated nor skipped.
    pub sent: bool,
    pub url: String,
    pub choices: Vec<Choice>,
    pub checks: Vec<CheckEvidence>,
    pub snapshot: Option<Snapshot>,
    pub heals: Vec<Heal>,
    /// What each heal, or refusal of one, was decided on.
    pub heal_evidence: Vec<HealEvidence>,
    pub given: Vec<LearnedInput>,
    /// The healed element, outlined, before it was acted on.
    pub picture: Option<Vec<u8>>,
    pub note: Option<String>,
    pub usage: Usage,
}

pub struct Performer<'s, 'a> {
    pub job: &'a Job,
    pub guidance: Option<&'a Guidance>,
    /// The sentence is a model's or a lesson's, and not the step's own.
    pub is_planned: bool,
    /// For a sentence of a model's plan, what the step's own sentence names.
    pub subject: Option<StepSubject>,
    /// All the attempt's steps.
    pub steps: &'s [&'a Step],
    pub scene: &'s mut Scene<'a>,
    pub filler: &'s Filler,
    pub healing: Healing<'s>,
    /// This sentence's input has reached the page.
    pub sent: bool,
    /// What it adds to the recording, with the page's own text.
    pub learned: RecordedStep,
    /// Where its choices start among the step's.
    pub first_choice: usize,
    pub deadline: Deadline,
    pub index: usize,
    /// What is recorded for this step, with its placeholders filled.
    pub entry: Option<RecordedStep>,
    /// The step's elements are to be described for the recording.
    pub records: bool,
    /// The checks that come straight after, by their steps' indexes.
    pub checks: Vec<(usize, Check)>,
    /// The next action answers a dialog.
    pub expects_dialog: bool,
    pub new_snapshot: bool,
    pub traces: &'s mut Traces,
}

impl<'a> Scene<'a> {
    pub fn new(tab: Tab<'a>, rules: Rules, remembered: BTreeMap<String, Secret>) -> Self {
        Self {
            tab,
            rules,
            remembered,
            is_wary: false,
            before: HashMap::new(),
            matched: Vec::new(),
            filled: HashMap::new(),
        }
    }

    /// Makes the session usable for clean-up, whatever state the test left it in.
    pub async fn recover(&mut self, is_stuck: bool) -> Result<()> {
        let session = self.tab.session;
        let recover = async {
            if let Some(dialog) = self.tab.state(|state| state.dialog.clone()) {
                moving::answer(&self.tab, &dialog, false, None).await?;
            }
            if is_stuck || self.tab.state(|state| state.tabs.is_empty()) {
                let fresh = session.new_tab().await?;
                let _ = session.close_tab(&self.tab.id).await;
                self.tab.enter(&fresh).await?;
            }
            // Clean-up has to reach the real server.
            if !std::mem::take(&mut self.rules.stubs).is_empty() | self.rules.seed.take().is_some() {
                session.intercept(self.rules.clone()).await?;
            }
            Ok(())
        };
        tokio::time::timeout(crate::deadline::DEFAULT_TIMEOUT * 2, recover).await.unwrap_or(Err(Halt::Gone))
    }
}

impl Performer<'_, '_> {
    pub async fn perform(mut self, sentence: &Sentence) -> Result<RecordedStep> {
        let outcome = self.carry_out(sentence).await;
        self.traces.sent |= self.sent;
        outcome.map(|()| self.learned)
    }

    async fn carry_out(&mut self, sentence: &Sentence) -> Result<()> {
        let action = match sentence {
            Sentence::Free { .. } | Sentence::Direct(_) => {
                return Err(Failure::new(FailureKind::Step, "this sentence cannot be carried out on a page").into());
            }
            Sentence::Check(check) => return self.check(check, Purpose::Confirm).await,
            Sentence::Act(Action::WaitUntil(check)) => return self.check(check, Purpose::Wait).await,
            Sentence::Act(action) => action,
        };
        self.scene.before.clear();
        // An action often ends the very document that it was sent to.
        let outcome = match self.act(action).await {
            Err(Halt::Gone) if self.sent => self.arrive().await,
            Ok(()) => self.arrive().await,
            failed => failed,
        };
        match outcome {
            Err(Halt::Dialog(_)) if self.sent && self.expects_dialog => Ok(()),
            outcome => outcome,
        }
    }

    async fn act(&mut self, action: &Action) -> Result<()> {
        match action {
            Action::Open(address) => self.open(Some(address)).await,
            Action::OpenLink(_) => {
                Err(Failure::new(FailureKind::Step, "only a test's own step can open an email's link").into())
            }
            Action::Reload => self.open(None).await,
            Action::Back => self.travel(-1).await,
            Action::Forward => self.travel(1).await,
            Action::SwitchTab => self.switch_tab().await,
            Action::CloseTab => self.close_tab().await,
            Action::AnswerDialog { accept, text } => self.answer_dialog(*accept, text.as_deref()).await,
            Action::Point(gesture, target) => self.point(*gesture, target).await,
            Action::Drag(from, to) => self.drag(from, to).await,
            Action::Type(text, target) => self.type_into(text, target).await,
            Action::Press(chord, target) => self.press(chord, target.as_ref()).await,
            Action::Select(option, target) => self.select(option, target).await,
            Action::SetChecked(checked, target) => self.set_checked(*checked, target).await,
            Action::Upload(file, target) => self.upload(file, target).await,
            Action::Remember(target, name) => self.remember(target, name).await,
            Action::RunScript(file) => self.run_script(file).await,
            Action::Stub { address, status } => self.stub(address, *status).await,
            Action::WaitUntil(check) => self.check(check, Purpose::Wait).await,
        }
    }

    /// Called just before input goes to the page. The requests that follow are this step's. Gives what `sent` was.
    fn begin_input(&mut self) -> bool {
        self.scene.tab.session.activity().update(|state| state.network.begin_step(self.index));
        std::mem::replace(&mut self.sent, true)
    }

    /// Looks at the page with `query` first, and notes in the same look what the coming checks see before the action.
    async fn look(&mut self, query: Query, calm: Calm) -> Result<PageState> {
        self.look_at(vec![query], calm).await
    }

    async fn look_at(&mut self, own: Vec<Query>, calm: Calm) -> Result<PageState> {
        let count = own.len();
        let coming = self.checks.iter().filter(|_| !self.sent);
        let queries: Vec<Query> = own.into_iter().chain(coming.map(|(_, check)| Query::for_check(check))).collect();
        let mut page_state = self.deadline.look(&mut self.scene.tab, &queries, calm).await?;
        if page_state.observations.len() != queries.len() {
            return Err(Failure::new(FailureKind::Step, "the page's own scripts keep it from being read").into());
        }
        self.scene
            .before
            .extend(self.checks.iter().map(|(index, _)| *index).zip(page_state.observations.drain(count..)));
        self.traces.url.clone_from(&page_state.observations[0].url);
        Ok(page_state)
    }

    /// Waits for the last action's work to end, before an action that has no target.
    async fn settle(&mut self, calm: Calm) -> Result<PageState> {
        loop {
            let page_state = self.look(Query::default(), calm).await?;
            let Some(what) = &page_state.work.busy else { return Ok(page_state) };
            if !self.deadline.wait(&mut self.scene.tab, &page_state.work).await? {
                return Err(crate::deadline::busy(what).into());
            }
        }
    }

    fn asset(&self, file: &str) -> Result<&[u8]> {
        let missing = || Failure::new(FailureKind::Step, format!("`{file}` did not come with the test"));
        Ok(self.job.assets.get(file).ok_or_else(missing)?)
    }

    async fn run_script(&mut self, file: &str) -> Result<()> {
        self.settle(Calm::Actable).await?;
        let source = String::from_utf8_lossy(self.asset(file)?).into_owned();
        let script =
            format!("{}.call('beginAction',[]);(async()=>{{{source}\n}})().then(()=>{{}},String)", crate::tab::SCRIPT);
        self.begin_input();
        let tab = &self.scene.tab;
        if let Some(thrown) = tab.guard(tab.session.evaluate(&tab.top(), &script)).await? {
            return Err(crate::browser::Error::Script(thrown).into());
        }
        tab.call(&tab.top(), "afterQueuedTasks", ()).await
    }

    async fn stub(&mut self, address: &str, status: u16) -> Result<()> {
        self.settle(Calm::Written).await?;
        self.scene.rules.stubs.push(Stub { address: address.to_owned(), status, page: false });
        let tab = &self.scene.tab;
        tab.guard(tab.session.intercept(self.scene.rules.clone())).await
    }
}
