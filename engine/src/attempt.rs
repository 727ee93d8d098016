//! One attempt: its steps in order, what each leaves as evidence, and the recording at the end.

use crate::browser::Session;
use crate::browser::intercept::Rules;
use crate::capture::{self, Film, Snapshot};
use crate::patience::{DEFAULT_TIMEOUT, Patience};
use crate::sight::Calm;
use crate::sign_in;
use crate::steps::{Performer, Scene, Traces};
use crate::tab::{self, Tab};
use jiff::ZonedDateTime;
use reprise_domain::job::{Carry, Job, Outcome, StepReport};
use reprise_domain::placeholder::{self, Placeholder, Values};
use reprise_domain::recording::{self, Entry, Fingerprint, Recording};
use reprise_domain::result::{Evidence, Failure, FailureKind, Mode, Status, StepResult};
use reprise_domain::secret::{MASK, Mask, Secret};
use reprise_domain::sentence::{Action, Check, Sentence};
use reprise_domain::suite::Step;
use std::collections::BTreeMap;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

pub const CANCELLED: &str = "the run was cancelled";
/// How long clean-up may take once a run is cancelled.
const TO_CLEAN_UP: Duration = Duration::from_secs(10);

pub async fn run(
    job: &Job,
    session: &dyn Session,
    reports: mpsc::Sender<StepReport>,
    cancel: CancellationToken,
) -> Outcome {
    let mut attempt = Attempt::new(job, Tab::new(session, cancel.clone()), reports);
    if let Err(halt) = attempt.prepare().await {
        return Outcome::unverifiable(format!(
            "the browser could not be set up: {}",
            attempt.mask.text(&Failure::from(halt).message)
        ));
    }
    let mut failure = attempt.run_steps(0..job.test.steps.len()).await;
    let mut carry = Carry { remembered: attempt.scene.remembered.clone(), session: None };
    if job.keeps_session && failure.is_none() {
        match sign_in::save(&mut attempt.scene.tab).await {
            Ok(saved) => carry.session = Some(saved),
            Err(halt) => {
                failure = Some(Failure::new(
                    FailureKind::Browser,
                    format!("the session could not be saved: {}", Failure::from(halt).message),
                ))
            }
        }
    }
    let confirmed = attempt.confirmed;
    attempt.clean_up(failure.as_ref(), &cancel).await;
    let (status, reason) = match failure {
        Some(Failure { kind: FailureKind::Browser | FailureKind::Cancelled, message, .. }) => {
            (Status::Unverifiable, Some(attempt.mask.text(&message).into_owned()))
        }
        Some(_) => (Status::Failed, None),
        None if confirmed => (Status::Passed, None),
        None => (Status::NotVerified, Some("no check was confirmed: add a step such as `I see \"…\"`".to_owned())),
    };
    let recording =
        (status == Status::Passed).then(|| attempt.recording()).filter(|new| Some(new) != job.recording.as_ref());
    Outcome { status, reason, no_browser: false, recording, carry }
}

struct Attempt<'a> {
    job: &'a Job,
    /// The steps and then the clean-up, with what is recorded for each.
    steps: Vec<&'a Step>,
    entries: Vec<Option<Entry>>,
    scene: Scene<'a>,
    values: Values,
    /// The placeholders filled so far, with their values.
    filled: BTreeMap<String, String>,
    mask: Mask,
    film: Film,
    /// The tab of the last snapshot, and whether that snapshot held a secret.
    snapshot_of: (String, bool),
    confirmed: bool,
    reports: mpsc::Sender<StepReport>,
}

impl<'a> Attempt<'a> {
    fn new(job: &'a Job, tab: Tab<'a>, reports: mpsc::Sender<StepReport>) -> Self {
        let environment = &job.environment;
        let steps: Vec<&Step> = job.test.steps.iter().chain(&job.test.after).collect();
        let entries = job
            .recording
            .as_ref()
            .map_or_else(|| vec![None; steps.len()], |recording| recording.align(steps.iter().copied()));
        // A letter first, so that it also serves where a name may not start with a digit.
        let unique: String = std::iter::once(fastrand::lowercase())
            .chain(std::iter::repeat_with(|| fastrand::digit(36)).take(7))
            .collect();
        let rules = Rules {
            origin: environment.base_url.as_ref().map(url::Url::origin),
            headers: environment.headers.clone(),
            stubs: Vec::new(),
        };
        Self {
            scene: Scene::new(tab, rules, job.inherited.remembered.clone()),
            filled: BTreeMap::from([("unique".to_owned(), unique.clone())]),
            values: Values { variables: environment.variables.clone(), secrets: environment.secrets.clone(), unique },
            mask: Mask::new(environment.secrets.values().chain(&environment.hidden)),
            film: Film::default(),
            snapshot_of: (String::new(), false),
            confirmed: false,
            job,
            steps,
            entries,
            reports,
        }
    }

    async fn prepare(&mut self) -> tab::Result<()> {
        let tab = &mut self.scene.tab;
        if let Some(saved) = &self.job.inherited.session {
            sign_in::restore(tab, saved).await?;
        }
        if self.job.all_pictures {
            self.film.follow(tab).await?;
        }
        if !self.scene.rules.is_empty() {
            tab.guard(tab.session.intercept(self.scene.rules.clone())).await?;
        }
        Ok(())
    }

    /// Runs the steps up to the first that fails, and reports the rest as skipped.
    async fn run_steps(&mut self, range: std::ops::Range<usize>) -> Option<Failure> {
        let mut failure = None;
        for index in range.clone() {
            let report = match failure {
                None => self.run_step(index, range.end).await,
                Some(_) => StepReport { result: self.result(index, Status::Skipped), ..StepReport::default() },
            };
            failure = failure.or_else(|| report.result.failure.clone());
            // With no one left to hear, the attempt still goes on to its clean-up.
            let _ = self.reports.send(report).await;
        }
        failure
    }

    async fn clean_up(&mut self, failure: Option<&Failure>, cancel: &CancellationToken) {
        if self.job.test.after.is_empty() {
            return;
        }
        let grace = CancellationToken::new();
        self.scene.tab.cancel = grace.clone();
        let work = async {
            // If this fails, the first clean-up step says why.
            let _ = self
                .scene
                .recover(failure.is_some_and(|failure| matches!(failure.kind, FailureKind::Hang | FailureKind::Busy)))
                .await;
            self.run_steps(self.job.test.steps.len()..self.steps.len()).await;
        };
        let give_up = async {
            cancel.cancelled().await;
            tokio::time::sleep(TO_CLEAN_UP).await;
            grace.cancel();
            std::future::pending().await
        };
        tokio::select! { () = work => {}, () = give_up => {} }
    }

    async fn run_step(&mut self, index: usize, end: usize) -> StepReport {
        let (step, started) = (self.steps[index], Instant::now());
        let timeout = step.timeout.or(self.job.environment.timeout).unwrap_or(DEFAULT_TIMEOUT);
        self.scene.tab.timeout = timeout;
        let mut traces = Traces::default();
        let mut result = self.result(index, Status::Passed);
        match self.perform(index, end, &mut traces).await {
            Ok(()) => {
                self.confirmed |= matches!(step.sentence, Sentence::Check(_)) && !step.optional;
                match self.entries[index] {
                    Some(_) => result.mode = Mode::Replay,
                    None => self.entries[index] = Some(self.entry(step, &mut traces)),
                }
            }
            Err(failure) if step.optional && !traces.sent && failure.kind.is_absence() => {
                (result.status, result.note) = (Status::Skipped, Some(self.mask.text(&failure.message).into_owned()));
            }
            Err(failure) => {
                (result.status, result.failure) = (Status::Failed, Some(self.mask.value(failure).unwrap_or_default()))
            }
        }
        result.duration_ms = started.elapsed().as_millis() as u32;
        self.capture(result, traces, index + 1 == end).await
    }

    async fn perform(&mut self, index: usize, end: usize, traces: &mut Traces) -> Result<(), Failure> {
        let (step, now) = (self.steps[index], self.now());
        self.values
            .variables
            .extend(self.scene.remembered.iter().map(|(name, value)| (name.clone(), value.expose().to_owned())));
        let unusable = |why: String| Failure::new(FailureKind::Step, why);
        for name in placeholder::names(&step.bound) {
            let value = self.values.value(&name, &now).map_err(unusable)?;
            if matches!(placeholder::parse(&name), Ok(Placeholder::Totp(_))) {
                self.mask.add(&Secret::new(&value));
            }
            self.filled.insert(name, value);
        }
        let sentence = self.fill(step, &now).map_err(unusable)?;
        let is_check = |at: &usize| matches!(self.steps[*at].sentence, Sentence::Check(_));
        let following: Vec<usize> = (index + 1..end).take_while(is_check).collect();
        let next_action = self.steps[..end].get(index + 1 + following.len()).map(|step| &step.sentence);
        let filled_check = |at: usize| match self.fill(self.steps[at], &now) {
            Ok(Sentence::Check(check)) => Some((at, check)),
            _ => None,
        };
        let checks: Vec<(usize, Check)> = following.into_iter().filter_map(filled_check).collect();
        let refill = |text: &str| self.values.fill(text, &now).unwrap_or_else(|_| text.to_owned());
        let entry = self.entries[index].clone().map(|entry| Entry {
            elements: entry.elements.iter().map(|element| element.map_text(&refill)).collect(),
            ..entry
        });
        let performer = Performer {
            job: self.job,
            mask: &self.mask,
            patience: Patience::new(self.scene.tab.timeout, step.optional && step.timeout.is_none()),
            records: entry.is_none() && !step.optional,
            expects_dialog: matches!(next_action, Some(Sentence::Act(Action::AnswerDialog { .. }))),
            new_snapshot: self.snapshot_of.0 != self.scene.tab.id,
            scene: &mut self.scene,
            index,
            entry,
            checks,
            traces,
        };
        performer.perform(&sentence).await?;
        // The last action's writes must land before the browser is taken away.
        if index + 1 == end && matches!(sentence, Sentence::Act(_)) {
            Patience::new(self.scene.tab.timeout, false).calm(&mut self.scene.tab, &[], Calm::Written).await?;
            traces.snapshot = None;
        }
        Ok(())
    }

    fn fill(&self, step: &Step, now: &ZonedDateTime) -> Result<Sentence, String> {
        match &step.sentence {
            Sentence::Act(Action::Open(_) | Action::Stub { .. }) => {
                step.sentence.try_map_text(|text| self.values.fill_address(text, now))
            }
            sentence => sentence.try_map_text(|text| self.values.fill(text, now)),
        }
    }

    /// `{{today}}` is the browser's today.
    fn now(&self) -> ZonedDateTime {
        let zone = self.job.environment.browser.timezone.as_ref().and_then(|name| jiff::tz::TimeZone::get(name).ok());
        jiff::Timestamp::now().to_zoned_datetime(zone.unwrap_or_else(jiff::tz::TimeZone::system))
    }

    fn result(&self, index: usize, status: Status) -> StepResult {
        let (step, clean_up) = (self.steps[index], index >= self.job.test.steps.len());
        StepResult {
            number: index as u32 + 1,
            text: step.text.clone(),
            place: step.place.clone(),
            clean_up,
            status,
            ..StepResult::default()
        }
    }

    fn entry(&self, step: &Step, traces: &mut Traces) -> Entry {
        let values: Vec<(String, String)> = self.filled.clone().into_iter().collect();
        let general = |element: &Fingerprint| {
            element.map_text(&|text| self.mask.text(&placeholder::generalise(text, &values)).into_owned())
        };
        Entry {
            whole: traces.whole && !step.optional,
            elements: traces.elements.iter().map(general).collect(),
            ..Entry::of(step)
        }
    }

    /// A step that has not passed yet is recorded bare if it is optional, and otherwise left for a later run.
    fn recording(&self) -> Recording {
        let entry =
            |(step, entry): (&&Step, &Option<Entry>)| entry.clone().or_else(|| step.optional.then(|| Entry::of(step)));
        Recording {
            version: recording::VERSION,
            steps: self.steps.iter().zip(&self.entries).filter_map(entry).collect(),
        }
    }

    async fn capture(&mut self, result: StepResult, traces: Traces, is_last: bool) -> StepReport {
        let failed = result.failure.as_ref().map(|failure| failure.kind);
        let responds = !matches!(failed, Some(FailureKind::Hang | FailureKind::Browser | FailureKind::Cancelled));
        let tab = &mut self.scene.tab;
        let responds = responds && !tab.state(|state| state.is_navigating(&tab.top()));
        let mut missing = Vec::new();
        let taken = match traces
            .snapshot
            .filter(|taken| failed.is_none() && (taken.is_new() || self.snapshot_of.0 == tab.id))
        {
            Some(snapshot) => Some(snapshot),
            None if responds => Snapshot::take(tab, self.snapshot_of.0 != tab.id).await.ok(),
            None => None,
        };
        let changed_at =
            jiff::Timestamp::now().as_duration().as_secs_f64() - taken.as_ref().map_or(0.0, |taken| taken.age / 1000.0);
        missing
            .extend(taken.as_ref().filter(|snapshot| snapshot.truncated).map(|_| "the snapshot past 4 MiB".to_owned()));
        let snapshot = match taken {
            Some(taken) => taken.into_html(tab, &self.mask).await.ok(),
            None => None,
        };
        missing.extend(snapshot.is_none().then(|| "the snapshot".to_owned()));
        let same_page = snapshot == Some(None);
        let snapshot = snapshot.flatten();
        let had_secret = self.snapshot_of.1;
        if let Some(html) = &snapshot {
            self.snapshot_of = (tab.id.clone(), html.contains(MASK));
        }
        let picture = match (failed, self.job.all_pictures) {
            _ if !responds => None,
            (Some(_), _) => capture::screenshot(tab, &self.mask).await.ok(),
            (None, true) => self
                .film
                .picture(tab, &self.mask, snapshot.as_ref().map(|_| changed_at), had_secret || self.snapshot_of.1)
                .await
                .ok(),
            (None, false) => None,
        };
        missing.extend(
            (picture.is_none() && (failed.is_some() || self.job.all_pictures)).then(|| "the picture".to_owned()),
        );
        let mut evidence = tab.session.activity().update(|state| state.take_evidence(is_last || failed.is_some()));
        (evidence.url, evidence.choices, evidence.check) = (traces.url, traces.choices, traces.check);
        evidence.missing.append(&mut missing);
        let evidence = self
            .mask
            .value(evidence)
            .unwrap_or_else(|| Evidence { missing: vec!["all of it".to_owned()], ..Evidence::default() });
        StepReport { result, evidence, snapshot, same_page, picture }
    }
}
