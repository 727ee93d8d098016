//! The scorecard, and the reports behind its tiles.

use super::{Frame, Page, Visit, render, show};
use crate::trust::{Asked, SuiteHistory, Upkeep};
use crate::{Error, Result};
use askama::Template;
use axum::response::{IntoResponse, Redirect};
use reprise_domain::access::Right;
use reprise_domain::quality::Topic;
use reprise_domain::quality::scorecard::Tile;
use reprise_domain::quality::sensitivity::TriageDecision;
use reprise_domain::quality::view::{Offer, ReportItem, ReportView};
use reprise_language::ids::RunId;
use reprise_language::suite::{Options, Selection};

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
struct Trust<'v> {
    frame: Frame,
    visit: &'v Visit,
    projects: Vec<String>,
    project: String,
    plans: Vec<String>,
    topic: Topic,
    tiles: Vec<Tile>,
    sheet: ReportView,
    /// Why there is nothing to show.
    lack: Option<String>,
    /// Its tests are here, so they can be run from here.
    is_at_hand: bool,
}

impl Trust<'_> {
    fn to(&self, report: &str) -> String {
        show::address("/trust", &[("project", &self.project), ("plan", self.visit.asked("plan")), ("report", report)])
    }

    fn evidence(item: &ReportItem) -> Option<String> {
        let run = item.run.as_ref()?;
        Some(item.test.as_ref().map_or_else(|| format!("/runs/{run}"), |test| show::replay(run, test)))
    }

    /// What was typed into this test's form, if that was refused.
    fn kept(&self, item: &ReportItem, name: &str) -> &str {
        let is_own = item.test.as_ref().is_some_and(|test| test.as_str() == self.visit.sent("test"));
        if is_own { self.visit.kept(&self.frame, name) } else { "" }
    }
}

pub async fn page(visit: Visit) -> Page {
    let ((projects, project), coordinator) = (visit.project().await?, &visit.coordinator);
    let (project, topic) = (project.unwrap_or_default(), Topic::from_word(visit.asked("report")).unwrap_or_default());
    let mut started = None;
    let notice = visit.act(Right::Write, act(&visit, &project, &mut started)).await;
    if let Some(run) = started {
        return Ok(Redirect::to(&format!("/runs/{run}")).into_response());
    }
    let made = async {
        let mut suite_history = suite_history(&visit, &project).await?;
        match topic {
            Topic::Scorecard => Ok((coordinator.scorecard(&mut suite_history).await?.tiles, ReportView::default())),
            _ => Ok((Vec::new(), coordinator.trust_report(&mut suite_history, topic, None).await?.1)),
        }
    };
    let ((tiles, sheet), lack) = match made.await {
        Err(Error::Invalid(why) | Error::NotFound(why)) => (Default::default(), Some(why)),
        made => (made?, None),
    };
    let plans = coordinator.config(&project).await?.plans.into_keys().collect();
    let is_at_hand = coordinator.projects(&visit.caller).await?.contains(&(project.clone(), true));
    let page = Trust {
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
        .coordinator
        .suite_history(
            &visit.caller,
            Asked { project: Some(project.to_owned()), selection: selection(visit), ..Asked::default() },
        )
        .await
}

async fn act(visit: &Visit, project: &str, started: &mut Option<RunId>) -> Result<String> {
    let (coordinator, test, suite_history) =
        (&visit.coordinator, visit.sent("test").to_owned(), suite_history(visit, project).await?);
    let upkeep = match visit.sent("do") {
        run @ ("seed" | "maintain") => {
            let mut options = Options { selection: selection(visit), ..Options::default() };
            (options.context.seeded, options.context.maintains) = (run == "seed", run == "maintain");
            *started = Some(coordinator.start(&visit.caller, project, options).await?);
            return Ok(String::new());
        }
        "triage" => {
            return coordinator
                .triage(&suite_history, &test, visit.sent("decision"), visit.sent("reason"))
                .await
                .map(|_| format!("The miss of {test} is marked."));
        }
        "quarantine" => {
            return coordinator
                .flag(&suite_history, &test, Some(true))
                .await
                .map(|()| format!("{test} is in quarantine."));
        }
        "release" => {
            return coordinator.flag(&suite_history, &test, Some(false)).await.map(|()| format!("{test} is released."));
        }
        "unflag" => {
            return coordinator
                .flag(&suite_history, &test, None)
                .await
                .map(|()| format!("The results of {test} decide again."));
        }
        "accept" => Upkeep::Accept(test),
        "retire" => Upkeep::Retire { test, reason: visit.sent("reason").to_owned() },
        _ => return Err(Error::Invalid("the form asks for nothing".to_owned())),
    };
    Ok(coordinator.maintain(&suite_history, upkeep).await?.done.join("\n"))
}
