//! The page that lists runs, with their trend and the plans that can be started.

use super::show::{self, Paging};
use super::{PageFrame, PageResult, Visit, go_to, redirect, render};
use crate::error::Error;
use crate::projects::ProjectEntry;
use crate::results::{ListFilter, Listing, RunPage};
use askama::Template;
use axum::response::{IntoResponse, Redirect};
use reprise_domain::access::Right;
use reprise_domain::results::Status;
use reprise_language::problem::suggest;
use std::collections::BTreeSet;

const PAGE: u32 = 40;
const TREND: u32 = 60;
/// The most projects whose plans are shown at once. Another project has to be chosen before its plans are shown.
const MOST_PROJECTS: usize = 4;

#[derive(Template)]
#[template(path = "runs.html")]
struct RunsPage<'v> {
    frame: PageFrame,
    visit: &'v Visit,
    projects: BTreeSet<String>,
    environments: BTreeSet<String>,
    starters: Vec<Starter>,
    /// The other projects that can be run, once they have been chosen.
    others: Vec<String>,
    runs: Vec<Listing>,
    paging: Paging,
    trend: Trend,
    is_filtered: bool,
}

struct Starter {
    project: String,
    plans: Vec<String>,
    environments: Vec<String>,
}

/// The chart of the latest runs that had a verdict, oldest first. The bars' heights are percentages.
#[derive(Default)]
struct Trend {
    bars: Vec<TrendBar>,
    verified: usize,
    median_ms: u64,
}

struct TrendBar {
    run: Listing,
    passed: usize,
    length: u64,
}

pub async fn list(visit: Visit) -> PageResult {
    let services = &visit.services;
    let start = async {
        let run = services.runs.start(&visit.caller, visit.sent("project"), visit.options(), None).await?;
        Ok(go_to(&format!("/runs/{run}")))
    };
    let notice = visit.act(Right::Write, start).await;
    if let Some(elsewhere) = redirect(&notice) {
        return elsewhere;
    }
    let query = ["project", "environment", "standing", "q"].map(|name| (name, visit.asked(name)));
    let [project, environment, standing, words] = query.map(|(_, value)| value.to_owned());
    let filter = ListFilter {
        scope: visit.caller.narrowed(Some(project.clone()).filter(|name| !name.is_empty()))?,
        environment,
        standing,
        words,
    };
    let page = visit.number("page").unwrap_or(1).clamp(1, 1_000_000);
    let mut runs = services.listings.page(&filter, (page - 1) * PAGE, PAGE + 1).await?;
    let (mut projects, environments): (BTreeSet<String>, _) =
        services.listings.places(&visit.caller.token.scope).await?.into_iter().unzip();
    let mut at_hand = services.projects.store.list(&visit.caller.token.scope).await?;
    projects.extend(at_hand.iter().map(|entry| entry.name.clone()));
    if !project.is_empty() && !projects.contains(&project) {
        return Err(
            Error::NotFound(format!("there is no project `{project}`: {}", suggest(&project, &projects))).into()
        );
    }
    at_hand.retain(|entry| entry.has_tests && (project.is_empty() || entry.name == project));
    let others = at_hand.iter().skip(MOST_PROJECTS).map(|entry| entry.name.clone()).collect();
    let mut starters = Vec::new();
    for ProjectEntry { name: project, .. } in at_hand.into_iter().take(MOST_PROJECTS) {
        let config = services.projects.config(&project).await?;
        starters.push(Starter {
            project,
            plans: config.plans.into_keys().collect(),
            environments: config.environments.into_keys().collect(),
        });
    }
    let page = RunsPage {
        frame: visit.frame("runs", "Runs", notice),
        paging: Paging::of(&mut runs, (page, PAGE), "/", &query),
        trend: Trend::of(services.listings.page(&filter, 0, TREND).await?),
        is_filtered: query.iter().any(|(_, value)| !value.is_empty()),
        visit: &visit,
        projects,
        environments,
        starters,
        others,
        runs,
    };
    render(&page.frame, &page)
}

impl Trend {
    fn of(mut runs: Vec<Listing>) -> Self {
        runs.retain(|run| !matches!(run.standing.as_str(), "running" | "cancelled"));
        let mut lengths: Vec<u64> = runs.iter().map(|run| run.duration_ms).collect();
        lengths.sort_unstable();
        let longest = lengths.last().map_or(1, |longest| *longest.max(&1));
        let verified = runs.iter().filter(|run| run.standing == "verified").count();
        let bar = |run: Listing| {
            let count = |status| run.counts.get(&status).copied().unwrap_or(0);
            let ran = run.counts.values().sum::<usize>() - count(Status::Skipped);
            // Cap an imperfect run's bar at 92%, so that even one failure in thousands is visible.
            let passed = if count(Status::Passed) == ran { 100 } else { (count(Status::Passed) * 100 / ran).min(92) };
            TrendBar { passed, length: (run.duration_ms * 100 / longest).max(2), run }
        };
        Self {
            median_ms: lengths.get(lengths.len() / 2).copied().unwrap_or(0),
            verified,
            bars: runs.into_iter().rev().map(bar).collect(),
        }
    }
}

/// Redirects `/runs/last` to the latest run's own address, so that a form on its page is never sent to a later run.
pub async fn last(uri: axum::http::Uri, visit: Visit) -> PageResult {
    let newest = RunPage { scope: visit.caller.token.scope.clone(), after: None, size: 1 };
    let run = visit.services.results.latest_runs(newest).await?.pop();
    let run = run.ok_or_else(|| Error::NotFound("nothing has run yet".to_owned()))?;
    let address = uri.path_and_query().map_or("", |address| address.as_str());
    Ok(Redirect::to(&address.replacen("last", run.id.as_str(), 1)).into_response())
}
