//! The pages of one run: its review, its tests, and its attempts on a timeline.

use super::show::{self, Paging};
use super::{PageFrame, PageResult, Visit, go_to, redirect, render};
use crate::clock::now;
use crate::error::Result;
use crate::results::{AttemptSpan, SincePrevious};
use crate::scheduler::RunActivity;
use askama::Template;
use axum::extract::Path;
use reprise_domain::access::Right;
use reprise_domain::change_sets::fixes::Fixes;
use reprise_domain::results::{Finding, Run, RunState, Section, Status, StepResult, TestResult};
use reprise_language::ids::{RunId, TestId};
use std::collections::BTreeMap;

const FINDINGS: u32 = 30;
const TESTS: u32 = 100;
/// How many items of a long list are shown.
pub const SOME: usize = 50;

/// The header that each of a run's pages starts with.
pub struct RunHeader {
    pub run: Run,
    pub counts: BTreeMap<Status, usize>,
    pub tab: &'static str,
}

impl RunHeader {
    pub async fn read(visit: &Visit, run: &str, tab: &'static str) -> Result<Self> {
        let services = &visit.services;
        let id = RunId::from(run);
        services.results.check_scope(&id, &visit.caller.token.scope).await?;
        Ok(Self {
            run: services.results.head_with_errors(&id).await?,
            counts: services.listings.counts(&id).await?,
            tab,
        })
    }

    pub fn is_open(&self) -> bool {
        self.run.state == RunState::Running
    }

    pub fn total(&self) -> usize {
        self.counts.values().sum()
    }

    pub fn waiting(&self) -> usize {
        self.counts.get(&Status::Pending).copied().unwrap_or(0)
    }

    pub fn facts(&self) -> Vec<(&'static str, &str)> {
        let run = &self.run;
        let context = &self.run.context;
        let always = [
            ("Project", run.project.as_str()),
            ("Environment", &run.environment),
            ("Address", &run.base_url),
            ("Browser", run.browser.as_str()),
        ];
        let sometimes = [
            ("Plan", &context.plan),
            ("Branch", &context.branch),
            ("Commit", &context.commit),
            ("Pull request", &context.pr),
            ("Affected tests", &context.affected),
            ("Started by", &context.triggered_by),
            ("Trace", &run.trace_id),
        ];
        let all =
            always.into_iter().chain(sometimes.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?))));
        all.filter(|(_, value)| !value.is_empty()).collect()
    }

    /// Returns the address of a report on the tests of the run's project.
    pub fn report(&self, topic: &str) -> String {
        show::address("/trust", &[("project", &self.run.project), ("report", topic)])
    }

    pub(super) fn frame(&self, visit: &Visit, notice: Option<(bool, String)>) -> PageFrame {
        let title = format!("{}: run {}", show::label(self.run.standing()), self.run.id);
        PageFrame { project: self.run.project.clone(), ..visit.frame("runs", title, notice) }
    }
}

#[derive(Template)]
#[template(path = "review.html")]
struct ReviewPage {
    frame: PageFrame,
    head: RunHeader,
    /// A description of what the run is doing, or `None` once it has ended.
    now: Option<String>,
    sections: Vec<(Section, Vec<ShownFinding>)>,
    paging: Paging,
    reruns: Vec<AttemptSpan>,
    running: Vec<AttemptSpan>,
    since: Option<SincePrevious>,
    /// The tests that passed only with a heal or an accepted failure or, while the run is open, have failed so far.
    noted: Vec<TestResult>,
}

struct ShownFinding {
    finding: Finding,
    step: Option<StepResult>,
    address: String,
}

pub async fn review(Path(id): Path<String>, visit: Visit) -> PageResult {
    let services = &visit.services;
    let act = async {
        let Run { id: run, project, .. } = RunHeader::read(&visit, &id, "").await?.run;
        if visit.sent("do") == "fix" {
            let Fixes { change_set, left, .. } =
                services.change_sets.propose_fixes(&visit.caller, services.results.run(&run).await?, None).await?;
            if let Some(set) = change_set {
                return Ok(go_to(&show::address("/changes", &[("project", &project), ("branch", &set.key)])));
            }
            return Ok(left
                .iter()
                .fold("Nothing could be drafted.".to_owned(), |text, (test, why)| format!("{text}\n{test}: {why}")));
        }
        services.scheduler.cancel(run).await.map(|()| "The run is being cancelled.".to_owned())
    };
    let notice = visit.act(Right::Write, act).await;
    let head = RunHeader::read(&visit, &id, "review").await?;
    if let Some(elsewhere) = redirect(&notice) {
        return elsewhere;
    }
    let run = &head.run;
    let page = visit.number("page").unwrap_or(1).max(1);
    let all = run.review.iter().flat_map(|review| &review.findings);
    let mut findings: Vec<Finding> =
        all.skip((page as usize - 1) * FINDINGS as usize).take(FINDINGS as usize + 1).cloned().collect();
    let paging = Paging::of(&mut findings, (page, FINDINGS), &format!("/runs/{}", run.id), &[]);
    let noted = match head.is_open() {
        true => services.listings.test_ids(&run.id, Status::Failed.as_str(), "", 0, SOME as u32).await?,
        false => services.listings.noted_tests(&run.id).await?,
    };
    let wanted: Vec<&TestId> = findings.iter().map(|finding| &finding.diagnosis.test).chain(&noted).collect();
    let tests = services.results.whole_tests(&run.id, &wanted).await?;
    let mut sections = BTreeMap::<_, Vec<_>>::new();
    for finding in findings {
        let step = tests.get(&finding.diagnosis.test).and_then(|test| finding.shown_step(test)).cloned();
        let place =
            finding.shown_at.map(|(attempt, step)| format!("&attempt={attempt}&step={step}")).unwrap_or_default();
        let address = format!("{}{place}", show::replay(&run.id, &finding.diagnosis.test));
        sections.entry(finding.section).or_default().push(ShownFinding { finding, step, address });
    }
    let spans = services.listings.spans(&run.id, true).await?;
    let (running, reruns): (Vec<_>, Vec<_>) = spans.into_iter().partition(|span| span.hypothesis.is_none());
    // A sensitivity run's failures are intended.
    let since = if run.context.seeded { None } else { services.listings.since_previous(run).await? };
    let page = ReviewPage {
        frame: head.frame(&visit, notice),
        now: if head.is_open() { Some(doing(&visit, &head).await?) } else { None },
        noted: noted.iter().filter_map(|id| tests.get(id).cloned()).collect(),
        sections: sections.into_iter().collect(),
        head,
        paging,
        reruns,
        running,
        since,
    };
    render(&page.frame, &page)
}

async fn doing(visit: &Visit, head: &RunHeader) -> Result<String> {
    Ok(match visit.services.scheduler.activity(head.run.id.clone()).await? {
        RunActivity::Ended => "The review has been recorded.".to_owned(),
        RunActivity::Stopping => "Stopping. Clean-up steps get 10 s.".to_owned(),
        RunActivity::BeingReviewed => "Reviewing: reading each failure's evidence, and deciding on reruns.".to_owned(),
        RunActivity::WaitingForRunner(pool) => format!("Waiting for a runner with {pool}."),
        RunActivity::WaitingForSlot => "Waiting for a free slot, a lock or a turn alone.".to_owned(),
        RunActivity::Running { round: 0, attempts } => {
            format!("Running the tests: {} under way.", show::count(attempts, "attempt"))
        }
        RunActivity::Running { round, attempts } => {
            format!(
                "The review is running tests again, in round {round}: {} under way.",
                show::count(attempts, "attempt")
            )
        }
    })
}

#[derive(Template)]
#[template(path = "tests.html")]
struct TestsPage<'v> {
    frame: PageFrame,
    visit: &'v Visit,
    head: RunHeader,
    tests: Vec<TestResult>,
    paging: Paging,
}

pub async fn tests(Path(id): Path<String>, visit: Visit) -> PageResult {
    let head = RunHeader::read(&visit, &id, "tests").await?;
    let page = visit.number("page").unwrap_or(1).clamp(1, 1_000_000);
    let query = ["status", "q"].map(|name| (name, visit.asked(name)));
    let mut ids =
        visit.services.listings.test_ids(&head.run.id, query[0].1, query[1].1, (page - 1) * TESTS, TESTS + 1).await?;
    let paging = Paging::of(&mut ids, (page, TESTS), &format!("/runs/{}/tests", head.run.id), &query);
    let mut found = visit.services.results.whole_tests(&head.run.id, &Vec::from_iter(&ids)).await?;
    let tests = ids.iter().filter_map(|id| found.remove(id)).collect();
    let page = TestsPage { frame: head.frame(&visit, None), visit: &visit, head, tests, paging };
    render(&page.frame, &page)
}

#[derive(Template)]
#[template(path = "timeline.html")]
struct TimelinePage {
    frame: PageFrame,
    head: RunHeader,
    runners: Vec<Lanes>,
    length_ms: u64,
}

/// One runner's attempts, with those that overlap in different lanes.
#[derive(Default)]
struct Lanes {
    name: String,
    /// The time at which each lane is free again.
    ends: Vec<i64>,
    bars: Vec<TimelineBar>,
}

/// One attempt's bar on the timeline. `left` and `width` are percentages of the run's length.
struct TimelineBar {
    span: AttemptSpan,
    /// Its number among its test's attempts that have a result, counted from 1.
    number: usize,
    lane: usize,
    left: f64,
    width: f64,
    length_ms: u64,
}

impl TimelineBar {
    fn word(&self) -> &'static str {
        match self.span.status {
            _ if self.span.is_lost => "lost",
            Status::Pending => "running",
            status => status.as_str(),
        }
    }
}

pub async fn timeline(Path(id): Path<String>, visit: Visit) -> PageResult {
    let head = RunHeader::read(&visit, &id, "timeline").await?;
    let start = head.run.started_at;
    let end = head.run.finished_at.unwrap_or_else(now);
    let share = |milliseconds: i64| milliseconds as f64 * 100.0 / (end - start).max(1) as f64;
    let mut runners = BTreeMap::<String, Lanes>::new();
    let mut counts = BTreeMap::<TestId, usize>::new();
    for span in visit.services.listings.spans(&head.run.id, false).await? {
        let count = counts.entry(span.test.clone()).or_default();
        *count += usize::from(!span.is_lost);
        let own = runners.entry(span.runner.clone()).or_default();
        let ended = span.finished_at.unwrap_or(end);
        let lane = own.ends.iter().position(|free| *free <= span.started_at).unwrap_or(own.ends.len());
        own.ends.resize(own.ends.len().max(lane + 1), 0);
        own.ends[lane] = ended;
        let length = (ended - span.started_at).max(0);
        own.bars.push(TimelineBar {
            number: *count,
            lane,
            left: share(span.started_at - start),
            width: share(length).max(0.15),
            length_ms: length.unsigned_abs(),
            span,
        });
    }
    let runners = runners
        .into_iter()
        .map(|(name, lanes)| Lanes { name: if name.is_empty() { "local".to_owned() } else { name }, ..lanes })
        .collect();
    let page =
        TimelinePage { frame: head.frame(&visit, None), head, runners, length_ms: (end - start).max(0).unsigned_abs() };
    render(&page.frame, &page)
}
