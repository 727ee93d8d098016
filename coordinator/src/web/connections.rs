//! The page for a project's connections and schedules.

use super::{PageFrame, PageResult, Visit, render, show};
use crate::error::{Error, Result};
use askama::Template;
use reprise_domain::access::Right;
use reprise_domain::notifications::connection::{ConnectionForm, ConnectionKind, ConnectionStatus};
use reprise_domain::schedule::Schedule;
use reprise_language::files::config::Config;

#[derive(Template)]
#[template(path = "connections.html")]
struct ConnectionsPage<'v> {
    frame: PageFrame,
    visit: &'v Visit,
    projects: Vec<String>,
    project: String,
    config: Config,
    connections: Vec<ConnectionStatus>,
    schedules: Vec<Schedule>,
    is_admin: bool,
}

impl ConnectionsPage<'_> {
    fn kept(&self, kind: &str, name: &str) -> &str {
        if self.visit.sent("kind") == kind { self.visit.kept(&self.frame, name) } else { "" }
    }

    /// Returns the name that was typed into a refused form, or else one that no connection has, such as `webhook-2`.
    fn name_for(&self, kind: &str) -> String {
        let numbered = (2..).map(|number| format!("{kind}-{number}"));
        let is_free = |name: &String| self.connections.iter().all(|connection| connection.name != *name);
        match self.kept(kind, "name") {
            "" => [kind.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default(),
            typed => typed.to_owned(),
        }
    }
}

pub async fn page(visit: Visit) -> PageResult {
    let (projects, project) = visit.project().await?;
    let services = &visit.services;
    if !visit.is_server() {
        return Err(Error::Invalid("only a server has connections and schedules".to_owned()).into());
    }
    let project = services.projects.store.resolve(&visit.caller, &project.unwrap_or_default()).await?;
    let name = visit.sent("name");
    if matches!(visit.sent("do"), "unschedule" | "remove")
        && let Some(question) = visit.ask_first(&format!("Remove {name}?"))
    {
        return question;
    }
    let work = async {
        let is_taken = match visit.sent("do") {
            "schedule" => services.schedules.list(&project).await?.iter().any(|known| known.name == name),
            "connect" => services.connections.list(&project).await?.iter().any(|known| known.name == name),
            _ => false,
        };
        if is_taken && visit.sent("replace").is_empty() {
            return Err(Error::Exists(format!(
                "there is a `{name}` already. Give another name, or choose to replace it"
            )));
        }
        let done = match visit.sent("do") {
            "schedule" => services.schedules.add(schedule(&visit, &project)).await.map(|_| "is scheduled"),
            "unschedule" => services.schedules.remove(&project, name).await.map(|()| "is removed"),
            "remove" => services.connections.remove(&project, name).await.map(|()| "is removed"),
            "test" => services.connections.test(&project, name).await.map(|()| "answers as it should"),
            _ => services.connections.add(&project, name, connection(&visit)?).await.map(|_| "is connected"),
        };
        done.map(|done| format!("{name} {done}."))
    };
    let notice =
        visit.act(if visit.sent("do").ends_with("schedule") { Right::Write } else { Right::Administer }, work).await;
    let page = ConnectionsPage {
        frame: visit.frame("settings", "Connections and schedules", notice),
        config: services.projects.config(&project).await?,
        connections: services.connections.list(&project).await?,
        schedules: services.schedules.list(&project).await?,
        is_admin: visit.may(Right::Administer).is_ok(),
        visit: &visit,
        projects,
        project,
    };
    render(&page.frame, &page)
}

fn schedule(visit: &Visit, project: &str) -> Schedule {
    Schedule {
        project: project.to_owned(),
        name: visit.sent("name").to_owned(),
        cron: visit.sent("cron").to_owned(),
        zone: visit.sent("zone").to_owned(),
        plan: visit.filled("plan"),
        environment: visit.filled("environment"),
        ..Schedule::default()
    }
}

fn connection(visit: &Visit) -> Result<ConnectionForm> {
    let text = |name| visit.sent(name).to_owned();
    Ok(ConnectionForm {
        kind: visit.sent("kind").parse()?,
        url: text("url"),
        token: text("token"),
        secret: text("secret"),
        repository: text("repository"),
        plan: text("plan"),
        from: text("from"),
        to: vec![text("to")],
        only_failures: !visit.sent("only_failures").is_empty(),
    })
}
