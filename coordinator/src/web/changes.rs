//! Change sets: the list, and the review of one.

use super::{Frame, Page, Visit, render, show};
use crate::store::changes::Listed;
use crate::{Error, Result};
use askama::Template;
use axum::response::{IntoResponse, Redirect};
use reprise_domain::access::Right;
use reprise_domain::change_sets::overview::{Overview, Stage};
use reprise_domain::change_sets::set::ChangeSetState;
use reprise_language::ids::RunId;
use reprise_language::suite::{Options, Selection};

#[derive(Template)]
#[template(path = "changes.html")]
struct List {
    frame: Frame,
    projects: Vec<String>,
    project: String,
    sets: Vec<Listed>,
}

#[derive(Template)]
#[template(path = "change_set.html")]
struct Review {
    frame: Frame,
    project: String,
    set: Overview,
}

impl List {
    /// A key is used again once its change set has ended.
    fn address(&self, set: &Listed) -> String {
        show::address(
            "/changes",
            &[
                ("project", &self.project),
                ("branch", if set.state == ChangeSetState::Open { &set.key } else { &set.id }),
            ],
        )
    }
}

impl Review {
    fn count(&self, stage: Stage) -> usize {
        self.set.proposals.iter().filter(|proposal| proposal.state == stage).count()
    }
}

pub async fn page(visit: Visit) -> Page {
    let ((projects, project), coordinator) = (visit.project().await?, &visit.coordinator);
    let project = project.unwrap_or_default();
    if visit.asked("branch").is_empty() {
        let page = List {
            frame: visit.frame("changes", "Change sets", None),
            sets: coordinator.store.change_sets(&project).await?,
            projects,
            project,
        };
        return render(&page.frame, &page);
    }
    let (branch, mut started) =
        (coordinator.branch(&visit.caller, project.clone(), visit.asked("branch").to_owned()).await?, None);
    let notice = visit.act(Right::Write, act(&visit, &branch, &mut started)).await;
    if let Some(run) = started {
        return Ok(Redirect::to(&format!("/runs/{run}")).into_response());
    }
    let set = coordinator.overview(&branch).await?.for_role(visit.caller.token.role);
    let page = Review { frame: visit.frame("changes", format!("Change set {}", set.key), notice), project, set };
    render(&page.frame, &page)
}

async fn act(visit: &Visit, branch: &crate::changes::Branch<'_>, started: &mut Option<RunId>) -> Result<String> {
    let (coordinator, path) = (&visit.coordinator, visit.sent("path"));
    let done = match visit.sent("do") {
        "merge" => {
            return coordinator
                .end_set(branch, ChangeSetState::Merged)
                .await
                .map(|_| "What was accepted is now on main.".to_owned());
        }
        "close" => {
            return coordinator
                .end_set(branch, ChangeSetState::Closed)
                .await
                .map(|_| "The change set is closed, and main is as it was.".to_owned());
        }
        "verify" => {
            let paths = Vec::from_iter(
                coordinator
                    .overview(branch)
                    .await?
                    .proposals
                    .iter()
                    .flat_map(|proposal| proposal.tests.keys())
                    .map(ToString::to_string),
            );
            let base_url = visit
                .filled("base_url")
                .as_deref()
                .map(reprise_language::files::config::parse_base_url)
                .transpose()
                .map_err(Error::Invalid)?;
            let mut options =
                Options { selection: Selection { paths, ..Selection::default() }, base_url, ..Options::default() };
            options.context.branch = Some(branch.name.clone());
            *started = Some(coordinator.start(&visit.caller, &branch.project, options).await?);
            return Ok(String::new());
        }
        "accept" => "is accepted. It reaches main with the merge",
        "reject" => "is rejected",
        _ => "is now compared with main as it is, and waits for a decision again",
    };
    coordinator
        .decide(branch, visit.sent("do"), &[(path, Some(visit.sent("version")))])
        .await
        .map(|_| format!("{path} {done}."))
}
