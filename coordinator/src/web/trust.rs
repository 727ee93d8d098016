//! The Trust page: the scorecard, and the reports behind its tiles.

use super::{PageFrame, PageResult, Visit, go_to, redirect, render, show};
use crate::error::{Error, Result};
use crate::quality::{SuiteHistory, SuiteQuery, Upkeep};
use askama::Template;
use reprise_domain::access::Right;
use reprise_domain::quality::Topic;
use reprise_domain::quality::report::QualityReport;
use reprise_domain::quality::scorecard::Tile;
use reprise_domain::quality::sensitivity::TriageDecision;
use reprise_domain::quality::view::{Offer, ReportItem, ReportView};
use reprise_language::suite::{Selection, SuiteOptions};

const MOST_ITEMS: usize = 300;

const TABS: [(&str, Topic); 7] = [
    ("Scorecard", Topic::Scorecard),
    ("Strength", Topic::Strength),
    ("Sensitivity", Topic::Sensitivity),
    ("Gaps", Topic::Gaps),
    ("Check history", Topic::History),
    ("Test health", Topic::Health),
    ("Suite health", Topic::Maintenance),
];

#[derive(Template)]
#[template(path = "trust.html")]
struct TrustPage<'v> {
    frame: PageFrame,
    visit: &'v Visit,
    projects: Vec<String>,
    project: String,
    plans: Vec<String>,
    topic: Topic,
    tiles: Vec<Tile>,
    sheet: ReportView,
    /// The reason why there is no report to show, if there is none.
    lack: Option<String>,
    /// Whether the coordinator has the project's tests, so that this page can start a run of them.
    is_at_hand: bool,
}

impl TrustPage<'_> {
    fn to(&self, report: &str) -> String {
        show::address("/trust", &[("project", &self.project), ("plan", self.visit.asked("plan")), ("report", report)])
    }

    fn evidence(item: &ReportItem) -> Option<String> {
        let run = item.run.as_ref()?;
        Some(item.test.as_ref().map_or_else(|| format!("/runs/{run}"), |test| show::replay(run, test)))
    }

    /// Returns what was typed into a field of this test's form, if that form was refused.
    fn kept(&self, item: &ReportItem, name: &str) -> &str {
        let is_own = item.test.as_ref().is_some_and(|test| test.as_str() == self.visit.sent("test"));
        if is_own { self.visit.kept(&self.frame, name) } else { "" }
    }
}

pub async fn page(visit: Visit) -> PageResult {
    let (projects, project) = visit.project().await?;
    let services = &visit.services;
    let project = project.unwrap_or_default();
    let topic = Topic::from_word(visit.asked("report")).unwrap_or_default();
    let notice = visit.act(Right::Write, act(&visit, &project)).await;
    if let Some(elsewhere) = redirect(&notice) {
        return elsewhere;
    }
    let made = async {
        Ok(match services.quality.report(suite_history(&visit, &project).await?, topic, None).await? {
            QualityReport::Scorecard(scorecard) => (scorecard.tiles, ReportView::default()),
            other => (Vec::new(), other.as_report().sheet()),
        })
    };
    let ((tiles, sheet), lack) = match made.await {
        Err(Error::Invalid(why) | Error::NotFound(why)) => (Default::default(), Some(why)),
        made => (made?, None),
    };
    let plans = services.projects.config(&project).await?.plans.into_keys().collect();
    let is_at_hand = services.projects.has_tests(&project).await?;
    let page = TrustPage {
        frame: visit.frame("trust", "Trust", notice),
        visit: &visit,
        projects,
        project,
        plans,
        topic,
        tiles,
        sheet,
        lack,
        is_at_hand,
    };
    render(&page.frame, &page)
}

fn selection(visit: &Visit) -> Selection {
    Selection { plan: Some(visit.asked("plan").to_owned()).filter(|plan| !plan.is_empty()), ..Selection::default() }
}

async fn suite_history(visit: &Visit, project: &str) -> Result<SuiteHistory> {
    visit
        .services
        .quality
        .suite(
            &visit.caller,
            SuiteQuery { project: project.to_owned(), selection: selection(visit), ..SuiteQuery::default() },
        )
        .await
}

async fn act(visit: &Visit, project: &str) -> Result<String> {
    let services = &visit.services;
    let test = visit.sent("test").to_owned();
    let suite_history = suite_history(visit, project).await?;
    let upkeep = match visit.sent("do") {
        run @ ("seed" | "maintain") => {
            let mut options = SuiteOptions { selection: selection(visit), ..SuiteOptions::default() };
            options.context.seeded = run == "seed";
            options.context.maintains = run == "maintain";
            return Ok(go_to(&format!("/runs/{}", services.runs.start(&visit.caller, project, options, None).await?)));
        }
        "triage" => {
            return services
                .quality
                .triage(&suite_history, &test, visit.sent("decision").parse()?, visit.sent("reason"))
                .await
                .map(|_| format!("The miss of {test} is marked."));
        }
        "quarantine" => {
            return services
                .quality
                .flag(&suite_history, &test, Some(true))
                .await
                .map(|()| format!("{test} is in quarantine."));
        }
        "release" => {
            return services
                .quality
                .flag(&suite_history, &test, Some(false))
                .await
                .map(|()| format!("{test} is released."));
        }
        "unflag" => {
            return services
                .quality
                .flag(&suite_history, &test, None)
                .await
                .map(|()| format!("The results of {test} decide again."));
        }
        "accept" => Upkeep::Accept(test),
        "retire" => Upkeep::Retire { test, reason: visit.sent("reason").to_owned() },
        _ => return Err(Error::Invalid("the form asks for nothing".to_owned())),
    };
    Ok(services.quality.maintain(&suite_history, upkeep).await?.done.join("\n"))
}
