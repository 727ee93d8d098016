//! `reprise tokens`, `reprise secrets` and `reprise fleet`, which need a server.

use crate::arguments::settings::given;
use crate::arguments::{Remote, SecretsCommand, Tokens};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::report::{self, plain, time, to_stderr, to_stdout};
use reprise_domain::access::TokenRole;
use reprise_language::secret::Secret;
use reprise_language::settings::BrowserName;
use reprise_language::text::count;
use reprise_proto::{Convert, v1};
use serde::Serialize;
use serde_json::json;
use std::io::{IsTerminal, Read};

#[derive(Serialize)]
struct ListedToken {
    id: String,
    name: String,
    role: TokenRole,
    projects: Vec<String>,
    created_at: Option<String>,
    revoked_at: Option<String>,
}

impl ListedToken {
    fn describe(&self) -> String {
        let projects = if self.projects.is_empty() { "all projects".to_owned() } else { self.projects.join(", ") };
        let revoked = if self.revoked_at.is_some() { " (revoked)" } else { "" };
        plain(&format!("{:<10}  {:<20} {:<9}  {projects}{revoked}", self.id, self.name, self.role.as_str()))
    }
}

#[derive(Serialize)]
struct ListedRunner {
    name: String,
    slots: u32,
    busy: u32,
    browsers: Vec<BrowserName>,
    labels: Vec<String>,
}

pub async fn tokens(command: Tokens, remote: &Remote) -> Result<Exit, CommandError> {
    let server = Client::to_server(remote, &Folder::find(&[])?)?;
    match command {
        Tokens::Create { name, role, mut projects } => {
            projects.extend(given(remote.project.as_ref()).map(str::to_owned));
            let token =
                v1::Token { name, role: role.parse::<TokenRole>()?.to_wire(), projects, ..v1::Token::default() };
            to_stdout(&server.call(async |wire| wire.tokens().create(token.clone()).await).await?.token);
        }
        Tokens::Revoke { token, force } => {
            server.call(async |wire| wire.tokens().revoke(v1::TokenRef { id: token.clone(), force }).await).await?;
            to_stdout(&plain(&format!("The token {token} is revoked.")));
        }
        Tokens::List { json } => {
            let tokens = server.call(async |wire| wire.tokens().list(v1::Empty {}).await).await?.tokens;
            let mut listed = Vec::new();
            for v1::Token { id, name, role, projects, created_at, revoked_at } in tokens {
                let [created_at, revoked_at] =
                    [Some(created_at), revoked_at].map(|at| at.map(|at| time(at).to_string()));
                listed.push(ListedToken {
                    id,
                    name,
                    role: TokenRole::from_wire(role)?,
                    projects,
                    created_at,
                    revoked_at,
                });
            }
            report::list(&listed, json, "", ListedToken::describe);
        }
    }
    Ok(Exit::Success)
}

pub async fn secrets(command: SecretsCommand, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    let server = Client::to_server(remote, &folder)?;
    let project = project(&server, &folder)?;
    let named = |name: &str| v1::SecretRef { project: project.clone(), name: name.to_owned() };
    match command {
        SecretsCommand::Set { name } => {
            let request = v1::SetSecretRequest { secret: Some(named(&name)), value: read_secret(&name)? };
            server.call(async |wire| wire.projects().set_secret(request.clone()).await).await?;
            to_stdout(&plain(&format!("{name} is stored for {project}.")));
        }
        SecretsCommand::Delete { name } => {
            report::confirm(&format!("Delete the secret {name}? Its value cannot be brought back."))?;
            server.call(async |wire| wire.projects().delete_secret(named(&name)).await).await?;
            to_stdout(&plain(&format!("{name} is deleted.")));
            super::connections::warn_of_blocked_schedules(&server, &project).await;
        }
        SecretsCommand::Allow { name, origin } => {
            let request = v1::SecretOrigin { secret: Some(named(&name)), origin };
            server.call(async |wire| wire.projects().allow_origin(request.clone()).await).await?;
            to_stdout(&plain(&format!("{name} may go to {}.", request.origin)));
        }
        SecretsCommand::Disallow { name, origin } => {
            let request = v1::SecretOrigin { secret: Some(named(&name)), origin };
            server.call(async |wire| wire.projects().disallow_origin(request.clone()).await).await?;
            to_stdout(&plain(&format!("{} is taken from the origins of {name}.", request.origin)));
            super::connections::warn_of_blocked_schedules(&server, &project).await;
        }
        SecretsCommand::List { origins } => {
            let kept = server
                .call(async |wire| wire.projects().list_secrets(v1::ProjectRef { project: project.clone() }).await)
                .await?;
            for name in &kept.names {
                to_stdout(&plain(name));
                let own = kept.origins.iter().filter(|allowed| origins && allowed.secret == Some(named(name)));
                own.for_each(|allowed| to_stdout(&format!("  {}", plain(&allowed.origin))));
            }
        }
    }
    Ok(Exit::Success)
}

/// Reads a secret's value from standard input, without the line ending that `echo` or an editor adds.
fn read_secret(name: &str) -> Result<String, CommandError> {
    let mut value = String::new();
    let unreadable = |error| CommandError::Usage(format!("the value cannot be read: {error}"));
    if std::io::stdin().is_terminal() {
        to_stderr(&plain(&format!("The value of {name} (it is not shown):")));
        return console::Term::stderr().read_secure_line().map_err(unreadable);
    }
    std::io::stdin().take(Secret::MAX_BYTES as u64 + 3).read_to_string(&mut value).map_err(unreadable)?;
    Ok(value.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
}

pub async fn fleet(as_json: bool, remote: &Remote) -> Result<Exit, CommandError> {
    let server = Client::to_server(remote, &Folder::find(&[])?)?;
    let v1::FleetStatus { ready, running, open_runs, runners } =
        server.call(async |wire| wire.fleet().status(v1::FleetRequest::default()).await).await?;
    let listed = |v1::fleet_status::Runner { name, slots, busy, browsers, labels }| {
        Convert::from_wire(browsers).map(|browsers| ListedRunner { name, slots, busy, browsers, labels })
    };
    let runners = runners.into_iter().map(listed).collect::<Result<Vec<_>, _>>()?;
    if as_json {
        to_stdout(&format!(
            "{:#}",
            json!({"ready": ready, "running": running, "open_runs": open_runs, "runners": runners})
        ));
        return Ok(Exit::Success);
    }
    to_stdout(&format!(
        "{}: {ready} attempts ready, {running} running. {}.",
        count(open_runs as usize, "open run"),
        count(runners.len(), "runner")
    ));
    for runner in runners {
        let offers = Vec::from_iter(
            runner.browsers.iter().map(|name| name.as_str()).chain(runner.labels.iter().map(String::as_str)),
        )
        .join(", ");
        to_stdout(&plain(&format!("  {:<24} {} of {} slots busy; {offers}", runner.name, runner.busy, runner.slots)));
    }
    Ok(Exit::Success)
}

pub fn project(server: &Client, folder: &Folder) -> Result<String, CommandError> {
    let own = || folder.is_project().then(|| folder.name());
    server
        .project
        .clone()
        .or_else(own)
        .ok_or_else(|| CommandError::Usage("there is no project here: name one with --project".to_owned()))
}
