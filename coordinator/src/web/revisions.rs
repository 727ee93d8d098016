//! The page that lists the revisions of a project's main version, and restores one.

use super::{PageFrame, PageResult, Visit, render, show};
use askama::Template;
use reprise_domain::access::Right;
use reprise_domain::change_sets::revisions::Revision;

const PAGE: u32 = 50;

#[derive(Template)]
#[template(path = "revisions.html")]
struct RevisionsPage {
    frame: PageFrame,
    projects: Vec<String>,
    project: String,
    revisions: Vec<Revision>,
    /// The number of the revision that main is at.
    latest: u32,
}

impl RevisionsPage {
    /// Returns the address of the next page, if there are earlier revisions.
    fn earlier(&self) -> Option<String> {
        let oldest = self.revisions.last().filter(|oldest| oldest.number > 1)?.number.to_string();
        Some(show::address("/settings/revisions", &[("project", &self.project), ("before", &oldest)]))
    }
}

pub async fn page(visit: Visit) -> PageResult {
    let (projects, project) = visit.project().await?;
    let project = project.unwrap_or_default();
    let store = &visit.services.projects;
    let [number, seen] = ["revision", "latest"].map(|name| visit.sent(name).parse().unwrap_or(u32::MAX));
    let restore = async {
        store.restore(&visit.caller, &project, number, Some(seen)).await?;
        Ok(format!("Main is as revision {number} left it."))
    };
    let mut frame = visit.frame("settings", "Revisions", visit.act(Right::Write, restore).await);
    visit.warn_of_schedules(&project, &mut frame).await?;
    let latest = store.revisions(&project, u32::MAX, 1).await?.first().map_or(0, |latest| latest.number);
    let revisions = store.revisions(&project, visit.number("before").unwrap_or(u32::MAX), PAGE).await?;
    let page = RevisionsPage { frame, projects, project, revisions, latest };
    render(&page.frame, &page)
}
