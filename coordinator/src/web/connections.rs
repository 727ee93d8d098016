//! A project's connections and schedules.

use super::{Frame, Page, Visit, render, show};
use crate::outside::Shown;
use crate::schedules::Schedule;
use askama::Template;
use reprise_domain::access::Right;
use reprise_domain::notifications::connection::ConnectionKind;
use reprise_language::files::config::Config;

/// A name, its label, an example, and whether it is a secret, which is never written back into the page.
type Field = (&'static str, &'static str, &'static str, bool);

#[derive(Template)]
#[template(path = "connections.html")]
struct Connections<'v> {
    frame: Frame,
    visit: &'v Visit,
    projects: Vec<String>,
    project: String,
    config: Config,
    connections: Vec<Shown>,
    schedules: Vec<Schedule>,
    is_admin: bool,
}

impl Connections<'_> {
    fn kept(&self, kind: &str, name: &str) -> &str {
        if self.visit.sent("kind") == kind { self.visit.kept(&self.frame, name) } else { "" }
    }

    fn fields(kind: &ConnectionKind) -> Vec<Field> {
        let provider = |server: Field| {
            let merges = [
                ("secret", "Webhook secret, for maintenance after a merge", "", true),
                ("plan", "Plan to maintain, if not every test", "", false),
            ];
            [&[("repository", "Repository", "acme/shop", false), ("token", "Token", "", true), server][..], &merges]
                .concat()
        };
        match kind {
            ConnectionKind::GitHub => provider((
                "url",
                "API address, on GitHub Enterprise Server",
                "https://github.example.com/api/v3",
                false,
            )),
            ConnectionKind::GitLab => {
                provider(("url", "Address, if not GitLab.com", "https://gitlab.example.com", false))
            }
            ConnectionKind::Slack | ConnectionKind::Teams => vec![("url", "Webhook address", "", true)],
            ConnectionKind::Email => vec![
                ("url", "SMTP address", "smtps://user:password@mail.example.com", true),
                ("from", "From", "reprise@example.com", false),
                ("to", "To, with commas", "", false),
            ],
            ConnectionKind::Webhook => vec![("url", "Address", "", true), ("secret", "Signing secret", "", true)],
        }
    }
}

pub async fn page(visit: Visit) -> Page {
    let ((projects, project), coordinator) = (visit.project().await?, &visit.coordinator);
    coordinator.needs_a_server()?;
    let (project, name) = (coordinator.project_for(&visit.caller, project).await?, visit.sent("name"));
    let work = async {
        let done = match visit.sent("do") {
            "schedule" => {
                coordinator.add_schedule(&project, name, |field| visit.sent(field)).await.map(|_| "is scheduled")
            }
            "unschedule" => coordinator.store.remove_schedule(&project, name).await.map(|()| "is removed"),
            "remove" => coordinator.store.remove_connection(&project, name).await.map(|()| "is removed"),
            "test" => coordinator.test_connection(&project, name).await.map(|()| "answers as it should"),
            _ => coordinator.connect(&project, name, |field| visit.sent(field)).await.map(|()| "is connected"),
        };
        done.map(|done| format!("{name} {done}."))
    };
    let notice =
        visit.act(if visit.sent("do").ends_with("schedule") { Right::Write } else { Right::Administer }, work).await;
    let page = Connections {
        frame: visit.frame("settings", "Connections and schedules", notice),
        config: coordinator.config(&project).await?,
        connections: coordinator.shown_connections(&project).await?,
        schedules: coordinator.store.schedules(&project).await?,
        is_admin: visit.may(Right::Administer).is_ok(),
        visit: &visit,
        projects,
        project,
    };
    render(&page.frame, &page)
}
