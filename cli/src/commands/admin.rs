//! `reprise tokens`, `reprise secrets` and `reprise fleet`, which need a server.

use crate::arguments::{Remote, Secrets, Tokens};
use crate::connection::Connection;
use crate::exit::{Exit, Failure};
use crate::folder::Folder;
use crate::report::{plain, time, to_stderr, to_stdout};
use crate::settings::given;
use reprise_language::secret::Secret;
use reprise_language::text::count;
use reprise_proto::v1;
use serde_json::{Value, json};
use std::io::{IsTerminal, Read};

pub async fn tokens(command: Tokens, remote: &Remote) -> Result<Exit, Failure> {
    let server = Connection::to_server(remote, &Folder::find(&[])?)?;
    match command {
        Tokens::Create { name, role, mut projects } => {
            projects.extend(given(remote.project.as_ref()).map(str::to_owned));
            let token = v1::Token { name, role, projects, ..v1::Token::default() };
            to_stdout(&server.call(async |wire| wire.tokens().create(token.clone()).await).await?.token);
        }
        Tokens::Revoke { token } => {
            server.call(async |wire| wire.tokens().revoke(v1::TokenRef { id: token.clone() }).await).await?;
            to_stdout(&plain(&format!("The token {token} is revoked.")));
        }
        Tokens::List { json } => {
            let tokens = server.call(async |wire| wire.tokens().list(v1::Empty {}).await).await?.tokens;
            let value = |token: &v1::Token| {
                json!({
                    "id": token.id, "name": token.name, "role": token.role, "projects": token.projects,
                    "created_at": time(token.created_at).to_string(), "revoked_at": token.revoked_at.map(|at| time(at).to_string()),
                })
            };
            let line = |token: &v1::Token| {
                let projects =
                    if token.projects.is_empty() { "all projects".to_owned() } else { token.projects.join(", ") };
                let revoked = if token.revoked_at.is_some() { " (revoked)" } else { "" };
                plain(&format!("{:<10}  {:<20} {:<9}  {projects}{revoked}", token.id, token.name, token.role))
            };
            to_stdout(&match json {
                true => format!("{:#}", tokens.iter().map(value).collect::<Value>()),
                false => tokens.iter().map(line).collect::<Vec<_>>().join("\n"),
            });
        }
    }
    Ok(Exit::Success)
}

pub async fn secrets(command: Secrets, remote: &Remote) -> Result<Exit, Failure> {
    let folder = Folder::find(&[])?;
    let server = Connection::to_server(remote, &folder)?;
    let project = project(&server, &folder)?;
    let named = |name: &str| v1::SecretRef { project: project.clone(), name: name.to_owned() };
    match command {
        Secrets::Set { name } => {
            let request = v1::SetSecretRequest { secret: Some(named(&name)), value: read_secret(&name)? };
            server.call(async |wire| wire.projects().set_secret(request.clone()).await).await?;
            to_stdout(&plain(&format!("{name} is stored for {project}.")));
        }
        Secrets::Delete { name } => {
            server.call(async |wire| wire.projects().delete_secret(named(&name)).await).await?;
            to_stdout(&plain(&format!("{name} is deleted.")));
        }
        Secrets::List => {
            let kept = server
                .call(async |wire| wire.projects().list_secrets(v1::ProjectRef { project: project.clone() }).await)
                .await?;
            kept.names.iter().for_each(|name| to_stdout(&plain(name)));
        }
    }
    Ok(Exit::Success)
}

/// Less the line end that `echo` or an editor adds.
fn read_secret(name: &str) -> Result<String, Failure> {
    let (mut value, unreadable) = (String::new(), |error| Failure::Usage(format!("the value cannot be read: {error}")));
    if std::io::stdin().is_terminal() {
        to_stderr(&plain(&format!("The value of {name} (it is not shown):")));
        return console::Term::stderr().read_secure_line().map_err(unreadable);
    }
    std::io::stdin().take(Secret::MAX_BYTES as u64 + 3).read_to_string(&mut value).map_err(unreadable)?;
    Ok(value.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
}

pub async fn fleet(as_json: bool, remote: &Remote) -> Result<Exit, Failure> {
    let server = Connection::to_server(remote, &Folder::find(&[])?)?;
    let v1::FleetStatus { ready, running, open_runs, runners } =
        server.call(async |wire| wire.fleet().status(v1::FleetRequest::default()).await).await?;
    if as_json {
        let runner = |v1::fleet_status::Runner { name, slots, busy, browsers, labels }| json!({"name": name, "slots": slots, "busy": busy, "browsers": browsers, "labels": labels});
        let runners: Value = runners.into_iter().map(runner).collect();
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
        let offers = [runner.browsers, runner.labels].concat().join(", ");
        to_stdout(&plain(&format!("  {:<24} {} of {} slots busy; {offers}", runner.name, runner.busy, runner.slots)));
    }
    Ok(Exit::Success)
}

pub fn project(server: &Connection, folder: &Folder) -> Result<String, Failure> {
    let own = || folder.is_project().then(|| folder.name());
    server
        .project
        .clone()
        .or_else(own)
        .ok_or_else(|| Failure::Usage("there is no project here: name one with --project".to_owned()))
}
