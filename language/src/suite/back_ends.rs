//! Resolves the databases and the mailbox that the chosen tests use. Unused ones need not be set up on this machine.

use super::{Environment, Surroundings};
use crate::files::back_ends::DeclaredPassword;
use crate::files::config::{self, Setting};
use crate::problem::{Problem, suggest};
use crate::secret::Secret;
use crate::sentence::{Direct, Sentence};
use crate::settings::TlsSettings;
use crate::test::Test;
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestDatabase {
    pub location: Location,
    pub writes: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Location {
    Postgres(Secret),
    /// The path of an SQLite file, which may be relative to the project root.
    Sqlite(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mailbox {
    /// The address of a Mailpit server if it starts with `http`, and otherwise of an IMAP server.
    pub url: Url,
    pub login: Option<(Secret, MailPassword)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum MailPassword {
    Plain(Secret),
    /// An OAuth access token.
    Token {
        token: Secret,
    },
    Granted(OAuth),
}

/// How to get an access token: by a refresh token if there is one, and otherwise by the client's own credentials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OAuth {
    pub token_url: Url,
    /// The fields of the token request, such as `client_id`.
    pub fields: Vec<(String, Secret)>,
}

/// Returns the project's files that hold the environment's certificate authorities. A database's `sslrootcert` is among
/// them if it is such a file, so that it reaches a runner.
pub(super) fn certificates(environment: &Environment, outside: &dyn Surroundings) -> Vec<String> {
    let of_databases = environment.databases.values().filter_map(|database| {
        let Location::Postgres(address) = &database.location else { return None };
        let file =
            Url::parse(address.expose()).ok()?.query_pairs().find(|(key, _)| key == "sslrootcert")?.1.into_owned();
        crate::files::project::join("", &file).filter(|path| !file.starts_with('/') && outside.asset(path).is_ok())
    });
    let own = if let TlsSettings::Authority(file) = &environment.tls { Some(file.clone()) } else { None };
    own.into_iter().chain(of_databases).collect()
}

/// Adds to `environment` the databases and the mailbox that the tests use. Also writes into each query the name of the
/// database that it goes to.
pub(super) fn resolve(
    tests: &mut [Test],
    environment: &mut Environment,
    declared: &config::DeclaredEnvironment,
    outside: &dyn Surroundings,
    problems: &mut Vec<Problem>,
) {
    let tests = tests.iter_mut().filter(|test| test.skip.is_none());
    for step in tests.flat_map(|test| test.steps.iter_mut().chain(&mut test.after)) {
        let lacking = |what: &str, help: String| step.place.problem(format!("the environment has no {what}"), help);
        let resolved = match &mut step.sentence {
            Sentence::Direct(Direct::Query { database, statement }) => {
                let only = declared.databases.keys().next().filter(|_| declared.databases.len() == 1);
                match database.as_ref().or(only).and_then(|name| declared.databases.get_key_value(name)) {
                    Some((name, own)) if statement.is_write && !own.writes => Err(step.place.problem(
                        format!("this statement writes, and the database `{name}` is read-only"),
                        "if tests may change it, add `writes: true` to it in reprise.yaml",
                    )),
                    Some((name, own)) => add_database(database.insert(name.clone()), own, environment, outside),
                    None if declared.databases.is_empty() => {
                        Err(lacking("database", "add `databases: {main: {url: {env: DATABASE_URL}}}` to it".into()))
                    }
                    None => Err(step.place.problem(
                        r#"name a database of the environment, as in `I query the "main" database with …`"#,
                        suggest(database.as_deref().unwrap_or_default(), declared.databases.keys()),
                    )),
                }
            }
            Sentence::Direct(Direct::AwaitMail { .. }) if environment.mailbox.is_none() => match &declared.mail {
                Some(own) => add_mailbox(own, environment, outside),
                None => Err(lacking("mailbox", "add `mail: {mailpit: http://127.0.0.1:8025}` to it".into())),
            },
            _ => Ok(()),
        };
        problems.extend(resolved.err());
    }
}

fn add_database(
    name: &str,
    declared: &crate::files::back_ends::DeclaredDatabase,
    environment: &mut Environment,
    outside: &dyn Surroundings,
) -> Result<(), Problem> {
    if environment.databases.contains_key(name) {
        return Ok(());
    }
    let text = read(&declared.url, environment, outside, true)?;
    let location = match (Url::parse(&text), text.strip_prefix("sqlite:")) {
        (_, Some(path)) => Location::Sqlite(path.strip_prefix("//").unwrap_or(path).to_owned()),
        (Ok(url), _) if matches!(url.scheme(), "postgres" | "postgresql") => {
            environment.check_address(&declared.url, &url, outside)?;
            let password =
                url.password().map(|password| percent_encoding::percent_decode_str(password).decode_utf8_lossy());
            let in_query = url.query_pairs().find(|(key, _)| key == "password").map(|(_, value)| value);
            environment.hidden.extend(password.into_iter().chain(in_query).map(Secret::new));
            Location::Postgres(Secret::new(text))
        }
        _ => {
            let help = "write `postgres://user:password@host/name` or `sqlite:path/to/file`";
            return Err(declared.url.named().place.problem("this is not a database's address", help));
        }
    };
    environment.databases.insert(name.to_owned(), TestDatabase { location, writes: declared.writes });
    Ok(())
}

fn add_mailbox(
    declared: &crate::files::back_ends::DeclaredMailbox,
    environment: &mut Environment,
    outside: &dyn Surroundings,
) -> Result<(), Problem> {
    let schemes = if declared.is_imap { ["imaps", "imap"] } else { ["http", "https"] };
    let url = Url::parse(&read(&declared.url, environment, outside, false)?).ok();
    let url = url
        .filter(|url| schemes.contains(&url.scheme()) && url.has_host() && url.password().is_none())
        .ok_or_else(|| {
            let help = format!("start it with {}://, and give any password under `password`", schemes.join(":// or "));
            declared.url.named().place.problem("this is not a mailbox's address", help)
        })?;
    environment.check_address(&declared.url, &url, outside)?;
    let part = |setting, sent_to: &Url| {
        environment.check_destination(setting, sent_to, outside)?;
        read(setting, environment, outside, false).map(Secret::new)
    };
    let mut hidden = Vec::new();
    let mut private = |setting, sent_to: &Url| part(setting, sent_to).inspect(|secret| hidden.push(secret.clone()));
    let login = match &declared.login {
        None => None,
        Some((user, DeclaredPassword::Plain(password))) => {
            Some((part(user, &url)?, MailPassword::Plain(private(password, &url)?)))
        }
        Some((user, DeclaredPassword::Token(token))) => {
            Some((part(user, &url)?, MailPassword::Token { token: private(token, &url)? }))
        }
        Some((user, DeclaredPassword::Granted { token_url, fields })) => {
            let is_private = |url: &Url| {
                url.scheme() == "https" || matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
            };
            let endpoint = Url::parse(&read(token_url, environment, outside, false)?).ok().filter(is_private);
            let endpoint = endpoint.ok_or_else(|| {
                token_url.named().place.problem("this is not a token endpoint's address", "start it with https://")
            })?;
            environment.check_address(token_url, &endpoint, outside)?;
            let mut values = Vec::new();
            for (name, setting) in fields {
                let value = if matches!(name.as_str(), "client_id" | "scope") {
                    part(setting, &endpoint)?
                } else {
                    private(setting, &endpoint)?
                };
                values.push((name.clone(), value));
            }
            Some((part(user, &url)?, MailPassword::Granted(OAuth { token_url: endpoint, fields: values })))
        }
    };
    environment.hidden.extend(hidden);
    environment.mailbox = Some(Mailbox { url, login });
    Ok(())
}

fn read(
    setting: &Setting,
    environment: &Environment,
    outside: &dyn Surroundings,
    is_address: bool,
) -> Result<String, Problem> {
    let value = environment.setting(setting, outside, is_address);
    value
        .map(|value| value.expose().trim().to_owned())
        .map_err(|help| setting.named().place.problem("this value is not there", help))
}
