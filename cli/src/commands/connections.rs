//! `reprise connections` and `reprise schedules`.

use crate::arguments::{ConnectionsCommand, NewConnection, Remote, SchedulesCommand};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::report::{self, plain, time, to_stdout};
use reprise_domain::notifications::connection::{ConnectionKind, ConnectionStatus};
use reprise_domain::schedule::Schedule;
use reprise_proto::Wire;
use reprise_proto::{Convert, v1};

pub async fn connections(command: ConnectionsCommand, remote: &Remote) -> Result<Exit, CommandError> {
    let server = Client::to_server(remote, &Folder::find(&[])?)?;
    let said = match command {
        ConnectionsCommand::List { json } => {
            let all: Vec<_> = server.read(async |wire| wire.connections().list(server.project_ref()).await).await?;
            return Ok(report::list(&all, json, "There is no connection.", describe_connection));
        }
        ConnectionsCommand::Add(new) => {
            let NewConnection { kind, name, repository, plan, from, to, only_failures } = *new;
            // Secrets come from the environment, which keeps them out of the shell's history.
            let [url, token, secret] = ["URL", "TOKEN", "SECRET"]
                .map(|field| std::env::var(format!("CONNECTION_{field}")).unwrap_or_default());
            let request = v1::NewConnection {
                kind: kind.parse::<ConnectionKind>()?.to_wire(),
                r#ref: Some(named(&server, &name.unwrap_or(kind))),
                url,
                token,
                secret,
                repository: repository.unwrap_or_default(),
                plan: plan.unwrap_or_default(),
                from: from.unwrap_or_default(),
                to: Vec::from_iter(to),
                only_failures,
            };
            describe_connection(&server.read(async |wire| wire.connections().add(request.clone()).await).await?)
        }
        ConnectionsCommand::Test { name } => {
            server.call(async |wire| wire.connections().test(named(&server, &name)).await).await?;
            plain(&format!("{name} answers as it should."))
        }
        ConnectionsCommand::Remove { name } => {
            server.call(async |wire| wire.connections().remove(named(&server, &name)).await).await?;
            plain(&format!("{name} is removed."))
        }
    };
    to_stdout(&said);
    Ok(Exit::Success)
}

pub async fn schedules(command: SchedulesCommand, remote: &Remote) -> Result<Exit, CommandError> {
    let server = Client::to_server(remote, &Folder::find(&[])?)?;
    let said = match command {
        SchedulesCommand::List { json } => {
            let all: Vec<_> =
                server.read(async |wire| wire.connections().list_schedules(server.project_ref()).await).await?;
            return Ok(report::list(&all, json, "There is no schedule.", describe_schedule));
        }
        SchedulesCommand::Add { name, cron, zone, plan, env } => {
            let request =
                v1::NewSchedule { r#ref: Some(named(&server, &name)), cron, zone: Some(zone), plan, environment: env };
            describe_schedule(&server.read(async |wire| wire.connections().add_schedule(request.clone()).await).await?)
        }
        SchedulesCommand::Remove { name } => {
            report::confirm(&format!("Remove the schedule {name}?"))?;
            server.call(async |wire| wire.connections().remove_schedule(named(&server, &name)).await).await?;
            plain(&format!("{name} is removed."))
        }
    };
    to_stdout(&said);
    Ok(Exit::Success)
}

/// Prints a warning for each of the project's schedules that could not start now. The change that comes before this has
/// been made, so a failure to ask is no error.
pub async fn warn_of_blocked_schedules(server: &Client, project: &str) {
    let list =
        async |wire: Wire| wire.connections().list_schedules(v1::ProjectRef { project: project.to_owned() }).await;
    let schedules: Vec<Schedule> = server.read(list).await.unwrap_or_default();
    schedules.iter().filter_map(Schedule::warning).for_each(|warning| report::to_stderr(&report::warning(&warning)));
}

fn named(server: &Client, name: &str) -> v1::SetupRef {
    v1::SetupRef { project: server.project_ref().project, name: name.to_owned() }
}

fn describe_connection(ConnectionStatus { name, kind, target, hook, waiting, error, .. }: &ConnectionStatus) -> String {
    let waiting = if *waiting > 0 { format!("; {waiting} waiting") } else { String::new() };
    with_details(
        &format!("{name:<16} {:<8} {target}{waiting}", kind.as_str()),
        &[("webhook", hook.as_deref()), ("error", error.as_deref())],
    )
}

fn describe_schedule(schedule: &Schedule) -> String {
    let Schedule { name, cron, zone, due_at, .. } = schedule;
    let details = [
        ("plan", schedule.plan.as_deref()),
        ("environment", schedule.environment.as_deref()),
        ("last run", schedule.last_run.as_ref().map(|run| run.as_str())),
        ("did not start", schedule.error.as_deref()),
        ("cannot start", schedule.obstacle.as_deref()),
    ];
    with_details(&format!("{name:<16} {cron} in {zone}, next at {}", time(*due_at)), &details)
}

fn with_details(head: &str, details: &[(&str, Option<&str>)]) -> String {
    let lines = details.iter().filter_map(|(label, text)| Some(format!("\n  {label}: {}", plain((*text)?))));
    [plain(head)].into_iter().chain(lines).collect()
}
