//! The pages that list a project's change sets and review one of them.

use super::{PageFrame, PageResult, Visit, go_to, redirect, render, show};
use crate::change_sets::Branch;
use crate::error::{Error, Result};
use askama::Template;
use reprise_domain::access::Right;
use reprise_domain::change_sets::overview::{ChangeSetSummary, Overview, ProposalState};
use reprise_domain::change_sets::set::{ChangeSetState, Decision};
use reprise_language::suite::{Selection, SuiteOptions};

#[derive(Template)]
#[template(path = "changes.html")]
struct ChangeSetsPage {
    frame: PageFrame,
    projects: Vec<String>,
    project: String,
    sets: Vec<ChangeSetSummary>,
}

#[derive(Template)]
#[template(path = "change_set.html")]
struct ChangeSetPage {
    frame: PageFrame,
    project: String,
    set: Overview,
}

impl ChangeSetsPage {
    /// Returns the link to a change set. One that has ended is linked by its id, because its key can be used again.
    fn address(&self, set: &ChangeSetSummary) -> String {
        show::address(
            "/changes",
            &[
                ("project", &self.project),
                ("branch", if set.state == ChangeSetState::Open { &set.key } else { &set.id }),
            ],
        )
    }
}

impl ChangeSetPage {
    fn count(&self, stage: ProposalState) -> usize {
        self.set.proposals.iter().filter(|proposal| proposal.state == stage).count()
    }
}

pub async fn page(visit: Visit) -> PageResult {
    let (projects, project) = visit.project().await?;
    let services = &visit.services;
    let project = project.unwrap_or_default();
    if visit.asked("branch").is_empty() {
        let page = ChangeSetsPage {
            frame: visit.frame("changes", "Change sets", None),
            sets: services.change_sets.list(&project).await?,
            projects,
            project,
        };
        return render(&page.frame, &page);
    }
    let branch = services.change_sets.branch(&visit.caller, &project, visit.asked("branch")).await?;
    let notice = visit.act(Right::Write, act(&visit, &branch)).await;
    if let Some(elsewhere) = redirect(&notice) {
        return elsewhere;
    }
    let set = services.change_sets.overview(&branch).await?.for_role(visit.caller.token.role);
    let mut frame = visit.frame("changes", format!("Change set {}", set.key), notice);
    if visit.sent("do") == "merge" {
        visit.warn_of_schedules(&project, &mut frame).await?;
    }
    let page = ChangeSetPage { frame, project, set };
    render(&page.frame, &page)
}

async fn act(visit: &Visit, branch: &Branch) -> Result<String> {
    let services = &visit.services;
    let path = visit.sent("path");
    let (decision, done) = match visit.sent("do") {
        "merge" => {
            return services
                .change_sets
                .end(branch, ChangeSetState::Merged, Some(visit.sent("version")))
                .await
                .map(|_| "What was accepted is now on main.".to_owned());
        }
        "close" => {
            return services
                .change_sets
                .end(branch, ChangeSetState::Closed, Some(visit.sent("version")))
                .await
                .map(|_| "The change set is closed, and main is as it was.".to_owned());
        }
        "verify" => {
            let paths = Vec::from_iter(
                services
                    .change_sets
                    .overview(branch)
                    .await?
                    .proposals
                    .iter()
                    .flat_map(|proposal| proposal.tests.keys())
                    .map(ToString::to_string),
            );
            let base_url =
                visit.filled("base_url").as_deref().map(reprise_language::files::config::parse_base_url).transpose()?;
            let mut options = SuiteOptions {
                selection: Selection { paths, ..Selection::default() },
                base_url,
                ..SuiteOptions::default()
            };
            options.context.branch = Some(branch.name.clone());
            let run = services.runs.start(&visit.caller, &branch.project, options, None).await?;
            return Ok(go_to(&format!("/runs/{run}")));
        }
        "accept" => (Decision::Accept, "is accepted. It reaches main with the merge"),
        "reject" => (Decision::Reject, "is rejected"),
        "keep" => (Decision::Keep, "is now compared with main as it is, and waits for a decision again"),
        _ => return Err(Error::Invalid("the form asks for nothing".to_owned())),
    };
    services.change_sets.decide(branch, decision, &[(path, Some(visit.sent("version")))]).await?;
    Ok(format!("{path} {done}."))
}
