//! The pages for todos, pending heals, lessons and the fleet.

use super::{Frame, Page, Visit, render, show};
use crate::marking::Learned;
use crate::store::listings::{Filter, Listing};
use askama::Template;
use reprise_domain::access::Right;
use reprise_domain::results::Todo;
use reprise_domain::scheduling::Demand;
use reprise_domain::workspace::{PendingHeal, Recorded, Workspace};
use reprise_language::ids::{RunId, TestId};
use reprise_language::settings::model::{Model, Usage};
use reprise_proto::v1;

const MOST_ROWS: usize = 200;

#[derive(Template)]
#[template(path = "todos.html")]
struct Todos {
    frame: Frame,
    todos: Vec<Todo>,
}

pub async fn todos(visit: Visit) -> Page {
    let (store, scope) = (&visit.coordinator.store, &visit.caller.token.scope);
    let close = async {
        store
            .close_todo(visit.sent("id").parse().unwrap_or(0), scope, crate::now())
            .await
            .map(|()| "The todo is done.".to_owned())
    };
    let page = Todos {
        frame: visit.frame("todos", "Todos", visit.act(Right::Write, close).await),
        todos: store.open_todos(scope).await?,
    };
    render(&page.frame, &page)
}

#[derive(Template)]
#[template(path = "heals.html")]
struct Heals {
    frame: Frame,
    projects: Vec<String>,
    project: String,
    heals: Vec<PendingHeal>,
    /// The project's latest run that has ended.
    latest: Option<Listing>,
    /// Its tests and recordings are here.
    is_at_hand: bool,
}

pub async fn heals(visit: Visit) -> Page {
    let ((projects, project), coordinator) = (visit.project().await?, &visit.coordinator);
    let (project, test, step) =
        (project.unwrap_or_default(), TestId::from(visit.sent("test")), visit.sent("step").parse().unwrap_or(0));
    let accepts = visit.sent("do") == "accept";
    let decide = move |workspace: &mut Workspace| {
        let done = match accepts {
            true => workspace
                .accept_heal(&test, step)?
                .map(|(step, sentence)| format!("{} now says: {sentence}", step.place)),
            false => workspace
                .reject_heal(&test, step)
                .then(|| "The heal is rejected, and will not be made again.".to_owned()),
        };
        done.ok_or_else(|| "no heal waits for a decision there".to_owned())
    };
    let frame = visit.frame(
        "heals",
        "Pending heals",
        visit.act(Right::Write, coordinator.edit(&visit.caller, &project, decide)).await,
    );
    let heals = coordinator
        .workspace(&project)
        .await?
        .healed()
        .into_iter()
        .flat_map(Recorded::pending_heals)
        .take(MOST_ROWS)
        .collect();
    let scope = visit.caller.narrowed(Some(project.clone()).filter(|name| !name.is_empty()))?;
    let latest = coordinator
        .store
        .listings(&Filter { scope, ..Filter::default() }, 0, 5)
        .await?
        .into_iter()
        .find(|run| run.standing != "running");
    let is_at_hand = coordinator.projects(&visit.caller).await?.contains(&(project.clone(), true));
    let page = Heals { is_at_hand, frame, projects, project, heals, latest };
    render(&page.frame, &page)
}

#[derive(Template)]
#[template(path = "lessons.html")]
struct Lessons {
    frame: Frame,
    projects: Vec<String>,
    project: String,
    lessons: Vec<Learned>,
}

pub async fn lessons(visit: Visit) -> Page {
    let ((projects, project), id) = (visit.project().await?, visit.sent("id").to_owned());
    let project = project.unwrap_or_default();
    let forget = move |workspace: &mut Workspace| workspace.forget(&id).map(|_| "The lesson is forgotten.".to_owned());
    let frame = visit.frame(
        "lessons",
        "Lessons",
        visit.act(Right::Write, visit.coordinator.edit(&visit.caller, &project, forget)).await,
    );
    let page = Lessons { frame, lessons: visit.coordinator.learned(&project).await?, projects, project };
    render(&page.frame, &page)
}

#[derive(Template)]
#[template(path = "fleet.html")]
struct Fleet {
    frame: Frame,
    status: v1::FleetStatus,
    queue: Vec<Queued>,
    /// With their projects.
    models: Vec<(String, Model)>,
    has_redis: bool,
}

impl Fleet {
    fn slots(&self) -> u32 {
        self.status.runners.iter().map(|runner| runner.slots).sum()
    }
}

struct Queued {
    run: RunId,
    pool: String,
    demand: Demand,
    spent: Usage,
}

pub async fn fleet(visit: Visit) -> Page {
    let (coordinator, scope) = (&visit.coordinator, visit.caller.token.scope.clone());
    let queue = coordinator.tell(move |turn| {
        let runs =
            turn.board().runs().iter().zip(turn.board().demand()).filter(|(_, (plan, _))| scope.has(&plan.project));
        Ok(runs
            .take(MOST_ROWS)
            .map(|((id, run), (plan, demand))| Queued {
                run: id.clone(),
                pool: plan.pool.to_string(),
                demand,
                spent: run.spent,
            })
            .collect())
    });
    let (queue, status) =
        tokio::try_join!(queue, coordinator.fleet(visit.caller.clone(), v1::FleetRequest::default()))?;
    let mut models = Vec::new();
    for (project, _) in coordinator.projects(&visit.caller).await?.into_iter().take(20) {
        let declared = coordinator.config(&project).await?.models;
        models.extend(
            declared.default.into_iter().chain(declared.strong).map(|declared| (project.clone(), declared.model)),
        );
    }
    let page = Fleet {
        frame: visit.frame("fleet", "Fleet", None),
        status,
        queue,
        models,
        has_redis: coordinator.redis_url.is_some(),
    };
    render(&page.frame, &page)
}
