//! The pages for todos, pending heals, lessons and the fleet.

use super::show::Paging;
use super::{PageFrame, PageResult, Visit, render, show};
use crate::projects::ProjectEntry;
use crate::results::{ListFilter, Listing};
use crate::scheduler::{FleetStatus, QueuedRun};
use askama::Template;
use reprise_domain::access::Right;
use reprise_domain::corrections::records::LearnedLesson;
use reprise_domain::edit_error::EditError;
use reprise_domain::results::Todo;
use reprise_domain::scheduling::Abilities;
use reprise_domain::workspace::{PendingHeal, Recorded, Workspace};
use reprise_language::ids::TestId;
use reprise_language::settings::model::Model;

const MOST_ROWS: usize = 200;

#[derive(Template)]
#[template(path = "todos.html")]
struct TodosPage {
    frame: PageFrame,
    todos: Vec<Todo>,
}

pub async fn todos(visit: Visit) -> PageResult {
    let todos = &visit.services.todos;
    let scope = &visit.caller.token.scope;
    let close = async {
        todos.close(visit.sent("id").parse().unwrap_or(0), scope).await.map(|()| "The todo is done.".to_owned())
    };
    let page = TodosPage {
        frame: visit.frame("todos", "Todos", visit.act(Right::Write, close).await),
        todos: todos.open(scope).await?,
    };
    render(&page.frame, &page)
}

#[derive(Template)]
#[template(path = "heals.html")]
struct HealsPage {
    frame: PageFrame,
    projects: Vec<String>,
    project: String,
    heals: Vec<PendingHeal>,
    paging: Paging,
    /// The project's latest run that has ended.
    latest: Option<Listing>,
    /// Whether the coordinator has the project's tests and recordings.
    is_at_hand: bool,
}

pub async fn heals(visit: Visit) -> PageResult {
    let (projects, project) = visit.project().await?;
    let services = &visit.services;
    let project = project.unwrap_or_default();
    let test = TestId::from(visit.sent("test"));
    let step = visit.sent("step").parse().unwrap_or(0);
    let accepts = visit.sent("do") == "accept";
    let seen = visit.sent("version").to_owned();
    let decide = move |workspace: &mut Workspace| {
        workspace.check_heal(&test, step, &seen)?;
        let done = match accepts {
            true => workspace
                .accept_heal(&test, step)?
                .map(|(step, sentence)| format!("{} now says: {sentence}", step.place)),
            false => workspace
                .reject_heal(&test, step)
                .then(|| "The heal is rejected, and will not be made again.".to_owned()),
        };
        done.ok_or_else(|| EditError::NotFound("no heal waits for a decision there".to_owned()))
    };
    let frame = visit.frame(
        "heals",
        "Pending heals",
        visit.act(Right::Write, services.projects.edit(&visit.caller, &project, decide)).await,
    );
    let pending = services.projects.workspace(&project).await?.healed().into_iter().flat_map(Recorded::pending_heals);
    let (heals, paging) = Paging::cut(pending, visit.number("page"), "/heals", &[("project", &project)]);
    let scope = visit.caller.narrowed(Some(project.clone()).filter(|name| !name.is_empty()))?;
    let latest = services
        .listings
        .page(&ListFilter { scope, ..ListFilter::default() }, 0, 5)
        .await?
        .into_iter()
        .find(|run| run.standing != "running");
    let is_at_hand = services.projects.has_tests(&project).await?;
    let page = HealsPage { is_at_hand, frame, projects, project, heals, paging, latest };
    render(&page.frame, &page)
}

#[derive(Template)]
#[template(path = "lessons.html")]
struct LessonsPage {
    frame: PageFrame,
    projects: Vec<String>,
    project: String,
    lessons: Vec<LearnedLesson>,
}

pub async fn lessons(visit: Visit) -> PageResult {
    let (projects, project) = visit.project().await?;
    let id = visit.sent("id").to_owned();
    let project = project.unwrap_or_default();
    let forget = move |workspace: &mut Workspace| workspace.forget(&id).map(|_| "The lesson is forgotten.".to_owned());
    let frame = visit.frame(
        "lessons",
        "Lessons",
        visit.act(Right::Write, visit.services.projects.edit(&visit.caller, &project, forget)).await,
    );
    let page = LessonsPage { frame, lessons: visit.services.corrections.lessons(&project).await?, projects, project };
    render(&page.frame, &page)
}

#[derive(Template)]
#[template(path = "fleet.html")]
struct FleetPage {
    frame: PageFrame,
    status: FleetStatus,
    queue: Vec<QueuedRun>,
    /// The configured models, each with the name of its project.
    models: Vec<(String, Model)>,
    has_redis: bool,
}

impl FleetPage {
    fn slots(&self) -> u32 {
        self.status.runners.iter().map(|runner| runner.profile.slots).sum()
    }
}

pub async fn fleet(visit: Visit) -> PageResult {
    let services = &visit.services;
    let scope = visit.caller.token.scope.clone();
    let (queue, status) = tokio::try_join!(
        services.scheduler.queue(scope.clone(), MOST_ROWS),
        services.scheduler.fleet(scope, Abilities::default())
    )?;
    let mut models = Vec::new();
    for ProjectEntry { name: project, .. } in
        services.projects.store.list(&visit.caller.token.scope).await?.into_iter().take(20)
    {
        let declared = services.projects.config(&project).await?.models;
        models.extend(
            declared.default.into_iter().chain(declared.strong).map(|declared| (project.clone(), declared.model)),
        );
    }
    let page = FleetPage {
        frame: visit.frame("fleet", "Fleet", None),
        status,
        queue,
        models,
        has_redis: services.redis_url.is_some(),
    };
    render(&page.frame, &page)
}
