//! The page that shows one test of a run a step at a time, with the forms that repair a step and mark it.

use super::{PageFrame, PageResult, Visit, files, render, show};
use crate::corrections::{CorrectedStep, MarkRequest, StepToday};
use crate::error::{Error, Result};
use askama::Template;
use axum::extract::Path;
use reprise_domain::access::Right;
use reprise_domain::corrections::records::MarkRecord;
use reprise_domain::corrections::{Mark, MarkKind, Receipt, Repair};
use reprise_domain::results::{
    Attempt, ChosenBy, Diagnosis, Evidence, Request, Run, RunState, Status, StepResult, TestResult,
};
use reprise_language::ids::RunId;

/// How many steps before a failure are searched for a server error.
const MOST_SEARCHED: usize = 30;
const TABS: [&str; 4] = ["console", "network", "page", "locator"];

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayPage<'r> {
    frame: PageFrame,
    visit: &'r Visit,
    run: &'r Run,
    test: &'r TestResult,
    /// The step that is shown, or `None` if the test has no step yet.
    at: Option<ShownStep<'r>>,
    /// The receipt of a mark that was just made or previewed.
    receipt: Option<Receipt>,
    marks: Vec<MarkRecord>,
    today: StepToday,
}

struct ShownStep<'r> {
    /// The attempt's number, counted from 1.
    number: usize,
    attempt: &'r Attempt,
    step: &'r StepResult,
    evidence: Evidence,
    tab: &'static str,
    /// The lines of the tested page's text, if the `page` tab is open.
    text: Vec<String>,
    /// If the step failed, the latest request before it that got a server error, with the number of its step.
    earlier_error: Option<(u32, Request)>,
}

pub async fn page(Path(id): Path<String>, visit: Visit) -> PageResult {
    let services = &visit.services;
    let id = RunId::from(id);
    services.results.check_scope(&id, &visit.caller.token.scope).await?;
    let test = services.results.named_test(&id, visit.asked("test")).await?;
    let run = services.results.head(&id).await?;
    let at = ShownStep::read(&visit, &test).await?;
    let mut receipt = None;
    let work = async {
        let at = at.as_ref().ok_or_else(|| Error::Invalid("the test has no such step".to_owned()))?;
        if !matches!(visit.sent("do"), "preview" | "mark") {
            let step = at.corrected(&run, &test, visit.filled("says"));
            let done = services.corrections.repair(&visit.caller, step, repair(&visit, at)?).await?;
            return Ok(format!("Saved for the next run. {done}"));
        }
        let kind = MarkKind::from_word(visit.sent("kind"))
            .ok_or_else(|| Error::Invalid("choose what was wrong".to_owned()))?;
        let mark = Mark {
            kind,
            note: visit.sent("note").to_owned(),
            expectation: visit.filled("expectation"),
            action: visit.filled("action"),
        };
        let request = MarkRequest {
            run: id.clone(),
            test: test.id.to_string(),
            step: at.step.number,
            mark,
            is_preview: visit.sent("do") == "preview",
            proposes: false,
            seen: visit.filled("says"),
        };
        let made = receipt.insert(services.corrections.mark(&visit.caller, request).await?);
        Ok(if made.id.is_empty() { "This is a preview. Nothing has changed yet." } else { "The mark stands." }
            .to_owned())
    };
    let frame =
        visit.frame("runs", format!("{}: run {}", test.about.name, run.id), visit.act(Right::Write, work).await);
    let frame = PageFrame { project: run.project.clone(), ..frame };
    let today = match at.as_ref().filter(|_| frame.can_write) {
        // A run can be replayed though its project's files cannot be read now.
        Some(at) => {
            services.corrections.today(&visit.caller, at.corrected(&run, &test, None)).await.unwrap_or_default()
        }
        None => StepToday::default(),
    };
    let mut marks = services.corrections.marks(&run.id).await?;
    marks.retain(|mark| mark.receipt.test == test.id);
    let page = ReplayPage { frame, visit: &visit, run: &run, test: &test, at, receipt, marks, today };
    render(&page.frame, &page)
}

fn repair(visit: &Visit, at: &ShownStep) -> Result<Repair> {
    let invalid = |why: &str| Error::Invalid(why.to_owned());
    let number = |name| visit.sent(name).parse::<usize>().ok();
    let control = number("element").and_then(|index| at.evidence.controls.get(index));
    let element = || control.map(|control| control.pointer.clone()).ok_or_else(|| invalid("choose an element first"));
    let target = number("target").unwrap_or(0);
    Ok(match visit.sent("do") {
        "edit" => Repair::Edit(visit.filled("sentence").ok_or_else(|| invalid("a step needs a sentence"))?),
        "pin" => Repair::Pin(target, element()?),
        "rule_out" => {
            Repair::RuleOut(element()?, at.evidence.controls.iter().map(|control| control.pointer.clone()).collect())
        }
        "locate" => Repair::Locate(target, visit.sent("locator").to_owned()),
        "wait" => Repair::Wait { seconds: visit.sent("seconds").parse().unwrap_or(0), until: visit.filled("until") },
        "accept" => Repair::Accept(visit.sent("why").to_owned()),
        _ => return Err(invalid("that is no repair")),
    })
}

impl<'r> ShownStep<'r> {
    /// Reads the step that the query asks for. The default is the attempt that decided the test's result, at its failed
    /// or healed step, or else at its first step. An attempt that is running is shown at its latest step.
    async fn read(visit: &Visit, test: &'r TestResult) -> Result<Option<Self>> {
        let decisive = test
            .attempts
            .iter()
            .rposition(|attempt| attempt.status == test.status)
            .map_or(test.attempts.len(), |index| index + 1);
        let number = visit.number("attempt").map_or(decisive, |number| number as usize);
        let Some(attempt) = number.checked_sub(1).and_then(|index| test.attempts.get(index)) else { return Ok(None) };
        let asked = attempt.steps.iter().find(|step| Some(step.number) == visit.number("step"));
        let notable = || {
            attempt.failed_step().or(attempt.steps.iter().find(|step| step.failure.is_some() || !step.heals.is_empty()))
        };
        let usual = if attempt.finished_at.is_none() { attempt.steps.last() } else { attempt.steps.first() };
        let Some(step) = asked.or_else(notable).or(usual) else { return Ok(None) };
        let evidence = visit.services.results.evidence(&attempt.id, step.number).await?;
        let tab = TABS.into_iter().find(|tab| *tab == visit.asked("tab")).unwrap_or(if evidence.choices.is_empty() {
            "network"
        } else {
            "locator"
        });
        let text = match step.snapshot.as_ref().filter(|_| tab == "page") {
            Some(key) => files::text_of(&visit.services.evidence.get(key).await.unwrap_or_default()),
            None => Vec::new(),
        };
        let mut earlier_error = None;
        let before =
            attempt.steps.iter().rev().filter(|earlier| step.failure.is_some() && earlier.number < step.number);
        for earlier in before.take(MOST_SEARCHED) {
            let requests = visit.services.results.evidence(&attempt.id, earlier.number).await?.requests;
            if let Some(request) = requests.into_iter().rfind(|request| request.status >= Some(500)) {
                earlier_error = Some((earlier.number, request));
                break;
            }
        }
        Ok(Some(Self { number, attempt, step, evidence, tab, text, earlier_error }))
    }

    fn corrected(&self, run: &'r Run, test: &'r TestResult, seen: Option<String>) -> CorrectedStep<'r> {
        CorrectedStep { run, test, attempt: self.attempt, step: self.step, seen }
    }

    /// If the shown step failed, returns the latest passed step before it that shows the page. An action that shares its
    /// snapshot with the failed step is the last choice, since the two would look the same.
    fn last_good(&self) -> Option<&'r StepResult> {
        self.step.failure.as_ref()?;
        let earlier =
            self.attempt.steps.iter().filter(|step| step.number < self.step.number && step.status == Status::Passed);
        let shown = earlier.filter(|step| step.snapshot.is_some() || step.picture.is_some());
        shown.max_by_key(|step| (step.snapshot.is_none() || step.snapshot != self.step.snapshot, step.number))
    }

    fn size(&self) -> (u32, u32) {
        self.evidence.viewport.unwrap_or((1280, 720))
    }

    fn targets(&self) -> usize {
        Repair::targets(&self.step.text)
    }

    fn kinds(&self) -> &'static [MarkKind] {
        match self.step {
            StepResult { failure: Some(_), .. } => &[MarkKind::FalseFail, MarkKind::ConfirmedBug],
            StepResult { status: Status::Passed, .. } => &[MarkKind::FalsePass],
            _ => &[],
        }
    }
}

impl ReplayPage<'_> {
    fn to(&self, attempt: &usize, step: &u32) -> String {
        format!("{}&attempt={attempt}&step={step}", show::replay(&self.run.id, &self.test.id))
    }

    /// Returns a step's picture, unless its snapshot has been asked for. That is sharper, and its text can be copied.
    fn picture_of<'s>(&self, step: &'s StepResult) -> Option<&'s String> {
        step.picture.as_ref().filter(|_| step.snapshot.is_none() || self.visit.asked("view") != "snapshot")
    }

    fn diagnosis(&self) -> Option<&Diagnosis> {
        self.run.review.as_ref()?.diagnosis(&self.test.id)
    }

    fn is_open(&self) -> bool {
        self.run.state == RunState::Running
    }

    /// Whether the form was sent by one of the space-separated `actions`, so that its panel stays open.
    fn did(&self, actions: &str) -> bool {
        actions.split(' ').any(|action| action == self.visit.sent("do"))
    }

    fn element(&self) -> Option<usize> {
        [self.visit.sent("element"), self.visit.asked("element")].iter().find_map(|number| number.parse().ok())
    }
}

fn chosen_by(by: &ChosenBy) -> &'static str {
    match by {
        ChosenBy::Words => "By the step's words",
        ChosenBy::Recording => "By the words and the recording",
        ChosenBy::Heal => "By a heal",
        ChosenBy::Model => "By a model",
        ChosenBy::Pin => "By a pin",
    }
}

fn meaning(kind: &MarkKind) -> &'static str {
    match kind {
        MarkKind::FalseFail => "False fail: the application was right",
        MarkKind::FalsePass => "False pass: the application was wrong",
        MarkKind::ConfirmedBug => "Confirmed bug: the application is wrong",
    }
}
