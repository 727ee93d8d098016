//! Carrying out the steps that need no browser: requests, queries and mail.

mod cookies;
mod database;
mod error;
mod http;
mod imap;
mod inbox;
mod mailpit;

use crate::filling::Filler;
use crate::launch::Launch;
use crate::seeding::SeededFetches;
use crate::surface::DEFAULT_TIMEOUT;
use crate::trust;
use error::{BackEndError, unusable};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::fetched::{ClaimEvidence, Gathered, HttpReply, Reading, judge_claim};
use reprise_domain::job::{Job, StepReport};
use reprise_domain::results::{Evidence, Status, StepResult};
use reprise_driver::Cookie;
use reprise_language::credentials::is_credential;
use reprise_language::problem::Mistake;
use reprise_language::secret::Secret;
use reprise_language::sentence::{Claim, Direct, FetchSource, Field, MailLink, Relation, Sentence};
use reprise_language::suite::{Location, TestDatabase};
use reprise_language::test::Step;
use std::collections::BTreeMap;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;
use url::Url;

/// How long a request, a query or an email may take, unless its step says.
const LONGEST: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(200);
const MOST_MASKED: usize = 50;
const KEPT_BYTES: usize = 64 << 10;

pub struct BackEndClient<'a> {
    job: &'a Job,
    launch: &'a Launch,
    /// The browser's, if the test has one.
    pub cookies: Vec<Cookie>,
    /// Those that the last reply set or removed.
    pub new_cookies: Vec<Cookie>,
    seeded: SeededFetches,
    clients: http::Clients,
    inbox: Option<inbox::Inbox>,
    gathered: Gathered,
    /// The last query if it only read, with the number of actions before it, and the claims that have held of its rows.
    last_query: Option<(Direct, u32, Vec<Claim>)>,
    /// What each request or query last gave, if it only read, with the number of actions before it.
    readings: Vec<(Direct, u32, Gathered)>,
    actions: u32,
    before: Gathered,
    is_status_checked: bool,
    masked: Vec<String>,
}

/// What a step shares with the rest of its attempt.
pub struct StepContext<'s> {
    pub filler: &'s mut Filler,
    pub remembered: &'s mut BTreeMap<String, Secret>,
    pub cancel: &'s CancellationToken,
}

impl<'a> BackEndClient<'a> {
    /// Notes what is in the mailbox already, so that no old email can pass for a new one.
    pub async fn start(job: &'a Job, launch: &'a Launch, seeded: SeededFetches) -> Result<Self, Failure> {
        let mut steps = job.test.steps.iter().chain(&job.test.after);
        let awaits_mail = steps.any(|step| matches!(step.sentence.direct(), Some(Direct::AwaitMail { .. })));
        let inbox = match job.environment.mailbox.as_ref().filter(|_| awaits_mail) {
            Some(mailbox) => {
                let opened = timeout(
                    LONGEST,
                    Box::pin(inbox::Inbox::open(mailbox, &launch.egress_policy, &trust::trust_of(job))),
                )
                .await;
                Some(opened.map_err(|_| unusable("the mailbox", BackEndError::Silent))??)
            }
            None => None,
        };
        Ok(Self {
            job,
            launch,
            inbox,
            seeded,
            cookies: Vec::new(),
            new_cookies: Vec::new(),
            clients: http::Clients::new(),
            gathered: Gathered::default(),
            last_query: None,
            readings: Vec::new(),
            actions: 0,
            before: Gathered::default(),
            is_status_checked: false,
            masked: Vec::new(),
        })
    }

    /// The browser has done something that may change what a request or a query gives.
    pub fn note_action(&mut self) {
        self.actions += 1;
    }

    pub fn link(&self, which: &MailLink) -> Result<String, Failure> {
        self.seeded
            .unchanged()
            .into_iter()
            .chain([&self.gathered])
            .find_map(|gathered| gathered.mail.as_ref())
            .ok_or_else(|| Failure::new(FailureKind::Step, "no email has come"))?
            .link(which)
    }

    /// `following` are the steps after it. The report is masked.
    pub async fn step(
        &mut self,
        step: &Step,
        following: &[&Step],
        mut result: StepResult,
        mut shared: StepContext<'_>,
    ) -> StepReport {
        let mut evidence = Evidence::default();
        let started = Instant::now();
        let cancel = shared.cancel;
        let page = shared.filler.destination().cloned();
        let work = Box::pin(self.perform(step, following, result.number as usize - 1, &mut shared, &mut evidence));
        let outcome = cancel.run_until_cancelled(work).await;
        let outcome = outcome.unwrap_or_else(|| Err(Failure::cancelled()));
        shared.filler.send_to(page);
        let mask = &mut shared.filler.mask;
        for credential in
            evidence.fetched.as_deref().into_iter().chain(self.seeded.unchanged()).flat_map(Gathered::credentials)
        {
            if self.masked.len() < MOST_MASKED
                && credential.len() <= Secret::MAX_BYTES
                && !self.masked.contains(&credential)
            {
                mask.add(&Secret::new(&credential));
                self.masked.push(credential);
            } else if !self.masked.contains(&credential) {
                evidence.missing = vec!["what was fetched, which holds too many credentials to mask".to_owned()];
            }
        }
        evidence.fetched.take_if(|_| !evidence.missing.is_empty());
        match outcome.map_err(|failure| mask.value(failure).unwrap_or_default()) {
            Ok(note) => result.note = note,
            Err(failure) if step.optional && failure.kind.is_absence() => {
                result.status = Status::Skipped;
                result.note = Some(failure.message);
            }
            Err(failure) => (result.status, result.failure) = (Status::Failed, Some(failure)),
        }
        let mut evidence = mask
            .value(evidence)
            .unwrap_or_else(|| Evidence { missing: vec!["all of it".to_owned()], ..Evidence::default() });
        if let Some((fetched, was_cut)) = evidence.fetched.take().map(|fetched| fetched.cut()) {
            evidence.fetched = Some(Box::new(fetched));
            evidence.missing.extend(was_cut.then(|| "what was fetched past 64 KiB or 50 rows".to_owned()));
        }
        result.duration_ms = started.elapsed().as_millis() as u32;
        StepReport { result, evidence, ..StepReport::default() }
    }

    /// Gives the step's note.
    async fn perform(
        &mut self,
        step: &Step,
        following: &[&Step],
        index: usize,
        StepContext { filler, remembered, .. }: &mut StepContext<'_>,
        evidence: &mut Evidence,
    ) -> Result<Option<String>, Failure> {
        if filler.has_bound_secrets() {
            filler.prepare("", remembered)?;
            let destination = self.destination(step, filler)?;
            filler.send_to(destination);
        }
        filler.prepare(&step.templates(), remembered)?;
        let Sentence::Direct(direct) = filler.sentence(&step.sentence)? else {
            return Err(Failure::new(FailureKind::Step, "this step needs a browser"));
        };
        let timeout = step.timeout.or(self.job.environment.timeout).unwrap_or(DEFAULT_TIMEOUT);
        let source = match &direct {
            Direct::Claim(claim) if self.seeded.grants(claim) => return Ok(None),
            Direct::Claim(claim) => {
                let timeout = if step.optional && step.timeout.is_none() { Duration::ZERO } else { timeout };
                return self.judge(claim, timeout, evidence).await.map(|()| None);
            }
            Direct::Remember(field, name) => {
                let value = Secret::new(self.seeded.to_remember(field.source(), self.value(field)?));
                if is_credential(name) && value.expose().len() >= 8 {
                    filler.mask.add(&value);
                }
                remembered.insert(name.clone(), value);
                return Ok(None);
            }
            fetching => fetching.gives(),
        };
        let limit = step.timeout.unwrap_or(timeout.max(LONGEST));
        let mut fetched = self.fetch(&direct, limit, self.seeded.stand_in(index), evidence).await?;
        let readers = following.iter().take_while(|later| later.sentence.direct().and_then(Direct::gives) != source);
        let readers: Vec<&Sentence> =
            readers.map(|later| &later.sentence).filter(|later| later.reads() == source).collect();
        let claim = |sentence: &&Sentence| match filler.sentence(sentence).unwrap_or_else(|_| (*sentence).clone()) {
            Sentence::Direct(Direct::Claim(claim)) => Some(claim),
            _ => None,
        };
        let is_seeded = self.seeded.apply(index, &direct, &mut fetched, || readers.iter().filter_map(claim).collect());
        let is_unread = readers.is_empty() && fetched.rows.as_ref().is_some_and(|rows| !rows.columns.is_empty());
        evidence.fetched = Some(Box::new(fetched.clone()));
        self.keep(direct, fetched, !is_seeded);
        Ok(is_unread.then(|| "rows not checked".to_owned()))
    }

    /// Returns where the step's text goes, or `None` if it stays on this machine.
    fn destination(&self, step: &Step, filler: &mut Filler) -> Result<Option<Url>, Failure> {
        let environment = &self.job.environment;
        Ok(match step.sentence.direct() {
            Some(Direct::Send(sending)) => Some(filler.resolve(&sending.address, environment)?),
            Some(Direct::Query { database: Some(name), .. }) => match environment.databases.get(name) {
                Some(TestDatabase { location: Location::Postgres(address), .. }) => address.expose().parse().ok(),
                _ => None,
            },
            Some(Direct::AwaitMail { .. }) => environment.mailbox.as_ref().map(|mailbox| mailbox.url.clone()),
            _ => None,
        })
    }

    async fn fetch(
        &mut self,
        direct: &Direct,
        limit: Duration,
        stand_in: Option<HttpReply>,
        evidence: &mut Evidence,
    ) -> Result<Gathered, Failure> {
        Ok(match (direct, &mut self.inbox) {
            (Direct::Send(sending), _) => {
                Gathered { reply: Some(self.send(sending, limit, stand_in, evidence).await?), ..Gathered::default() }
            }
            (Direct::Query { database, statement }, _) => {
                let database = database.as_ref().and_then(|name| self.job.environment.databases.get(name));
                let database = database
                    .ok_or_else(|| unusable("the database", Mistake::from("the environment does not have it")))?;
                Gathered {
                    rows: Some(database::query(database, statement, self.launch, self.job, limit).await?),
                    ..Gathered::default()
                }
            }
            (Direct::AwaitMail { to, subject }, Some(inbox)) => {
                Gathered { mail: Some(inbox.wait(to, subject.as_deref(), limit).await?), ..Gathered::default() }
            }
            _ => return Err(unusable("the mailbox", Mistake::from("the environment has none"))),
        })
    }

    fn keep(&mut self, direct: Direct, fetched: Gathered, may_repeat: bool) {
        let only_reads = match &direct {
            Direct::Send(sending) => !sending.is_write(),
            Direct::Query { statement, .. } => !statement.is_write,
            _ => false,
        };
        let earlier = self.readings.iter().position(|(known, ..)| *known == direct).map(|at| self.readings.remove(at));
        let before =
            earlier.filter(|(_, actions, _)| *actions < self.actions).map(|(.., before)| before).unwrap_or_default();
        match direct.gives() {
            Some(FetchSource::Reply) => {
                self.before.reply = before.reply;
                self.is_status_checked = false;
                self.gathered.reply.clone_from(&fetched.reply);
            }
            Some(FetchSource::Rows) => {
                self.before.rows = before.rows;
                self.last_query = (only_reads && may_repeat).then(|| (direct.clone(), self.actions, Vec::new()));
                self.gathered.rows.clone_from(&fetched.rows);
            }
            _ => return self.gathered.mail = fetched.mail,
        }
        match only_reads {
            true => self.readings.push((direct, self.actions, fetched)),
            false => self.note_action(),
        }
    }

    /// A write may reach the database after its request was answered, so a query that only reads is made again: after any
    /// action, and until this claim holds together with those before it.
    async fn judge(&mut self, claim: &Claim, timeout: Duration, evidence: &mut Evidence) -> Result<(), Failure> {
        let deadline = Instant::now() + timeout;
        let source = claim.field.source();
        let status = self.gathered.reply.as_ref().map_or(0, |reply| reply.status);
        if claim.relation.is_negative()
            && source == FetchSource::Reply
            && claim.field != Field::Status
            && status >= 300
            && !self.is_status_checked
        {
            let message = format!(
                "the response has status {status}, so what is missing from it proves nothing. If that is meant, check the status first"
            );
            return Err(Failure::new(FailureKind::ErrorPage, message));
        } else if claim.relation == Relation::Exists(false) {
            self.gathered.could_have(&claim.field)?;
        }
        let mut live = self.last_query.clone().filter(|_| source == FetchSource::Rows);
        if let Some((query, actions, held)) = live.as_mut().filter(|(_, actions, _)| *actions < self.actions) {
            self.before.rows = self.gathered.rows.take();
            *actions = self.actions;
            *held = Vec::new();
            self.query_again(query, evidence).await?;
        }
        let judged = loop {
            let mut all = [claim].into_iter().chain(live.iter().flat_map(|(.., held)| held));
            match (all.try_for_each(|claim| judge_claim(claim, &self.gathered.read(&claim.field)?)), &live) {
                (Err(failure), Some((query, ..)))
                    if failure.kind == FailureKind::Mismatch && Instant::now() < deadline =>
                {
                    sleep(POLL).await;
                    self.query_again(query, evidence).await?;
                }
                (judged, _) => break judged,
            }
        };
        if let Some((query, actions, held)) = live {
            self.last_query =
                Some((query, actions, held.into_iter().chain(judged.is_ok().then(|| claim.clone())).collect()));
        }
        let fits = |reading: &Reading| serde_json::to_string(reading).is_ok_and(|json| json.len() <= KEPT_BYTES);
        let [before, after] =
            [&self.before, &self.gathered].map(|gathered| gathered.read(&claim.field).ok().filter(fits));
        evidence.claim = Some(Box::new(ClaimEvidence { claim: claim.clone(), before, after }));
        self.is_status_checked |= claim.field == Field::Status && judged.is_ok();
        judged
    }

    async fn query_again(&mut self, query: &Direct, evidence: &mut Evidence) -> Result<(), Failure> {
        self.gathered.rows = self.fetch(query, LONGEST, None, evidence).await?.rows;
        evidence.fetched = Some(Box::new(Gathered { rows: self.gathered.rows.clone(), ..Gathered::default() }));
        Ok(())
    }

    fn value(&self, field: &Field) -> Result<String, Failure> {
        match self
            .seeded
            .unchanged()
            .filter(|unchanged| unchanged.source() == Some(field.source()))
            .unwrap_or(&self.gathered)
            .read(field)?
        {
            Reading::Found(serde_json::Value::String(text)) if !text.is_empty() => Ok(text),
            Reading::Found(value) if !value.is_null() && !value.is_string() => Ok(value.to_string()),
            _ => Err(Failure::new(
                FailureKind::Mismatch,
                format!("{field} is missing or empty, so there is nothing to remember"),
            )),
        }
    }
}
