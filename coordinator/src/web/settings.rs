//! The settings pages: a project's environments, plans, shared steps and secrets, and the editor for one file.

use super::show::Paging;
use super::{PageFrame, PageResult, Visit, render, show};
use crate::error::{Error, Result};
use crate::vault;
use askama::Template;
use axum::response::{IntoResponse, Redirect};
use reprise_domain::access::Right;
use reprise_domain::edit_error::EditError;
use reprise_domain::workspace::Workspace;
use reprise_language::files::config::Config;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::suite::origins::Binding;
use serde_json::json;
use std::collections::BTreeMap;

#[derive(Template)]
#[template(path = "settings.html")]
struct SettingsPage<'v> {
    frame: PageFrame,
    visit: &'v Visit,
    projects: Vec<String>,
    project: String,
    /// The project's settings, or `None` on a server with no project yet.
    config: Option<Config>,
    /// The path of `reprise.yaml`, or `None` if the project's files are kept elsewhere.
    config_path: Option<String>,
    shared: Vec<String>,
    tests: Vec<String>,
    paging: Paging,
    /// Where each stored secret may go.
    bindings: BTreeMap<String, Binding>,
    /// Each secret's variable that `reprise.yaml` names or the server stores, with whether it has a value.
    secrets: BTreeMap<String, bool>,
    is_server: bool,
    is_admin: bool,
}

impl SettingsPage<'_> {
    fn file(&self, path: &str) -> String {
        show::address("/settings/file", &[("project", &self.project), ("path", path)])
    }

    fn kept(&self, name: &str) -> &str {
        self.visit.kept(&self.frame, name)
    }
}

pub async fn project(visit: Visit) -> PageResult {
    let (projects, chosen) = visit.project().await?;
    let services = &visit.services;
    let project = chosen.clone().unwrap_or_default();
    let right = if matches!(visit.sent("do"), "environment" | "plan") { Right::Write } else { Right::Administer };
    if visit.sent("do") == "delete_secret"
        && let Some(question) =
            visit.ask_first(&format!("Delete {}? Its value cannot be brought back.", visit.sent("name")))
    {
        return question;
    }
    let notice = visit.act(right, change(&visit, &project)).await;
    if visit.sent("do") == "project" && matches!(notice, Some((true, _))) {
        return Ok(Redirect::to(&show::address("/settings", &[("project", visit.sent("project"))])).into_response());
    }
    let config = services.projects.config(&project).await?;
    let workspace = services.projects.workspace(&project).await?;
    let paths = |is_wanted: fn(FileKind) -> bool| {
        workspace.files().keys().filter(move |path| kind_of(path).is_some_and(is_wanted)).cloned()
    };
    let bindings = services.secrets.bindings(&project).await?;
    let stored = bindings.keys().map(|name| (name.clone(), true));
    let mut secrets: BTreeMap<String, bool> =
        config.variables().map(|name| (name.to_owned(), false)).chain(stored).collect();
    for (name, is_set) in secrets.iter_mut().filter(|_| !visit.is_server()) {
        *is_set = services.projects.store.variable(&project, name, None).await?.is_some();
    }
    let has_files = !visit.is_server() || paths(|kind| !matches!(kind, FileKind::Lessons(_))).next().is_some();
    let tests = paths(|kind| matches!(kind, FileKind::Test(_)));
    let (tests, paging) = Paging::cut(tests, visit.number("page"), "/settings", &[("project", &project)]);
    let mut frame = visit.frame("settings", "Settings", notice);
    visit.warn_of_schedules(&project, &mut frame).await?;
    let page = SettingsPage {
        frame,
        tests,
        paging,
        bindings,
        config: chosen.map(|_| config),
        config_path: has_files.then(|| workspace.config_path().to_owned()),
        shared: paths(|kind| matches!(kind, FileKind::Shared(_))).collect(),
        is_server: visit.is_server(),
        is_admin: visit.may(Right::Administer).is_ok(),
        visit: &visit,
        projects,
        project,
        secrets,
    };
    render(&page.frame, &page)
}

async fn change(visit: &Visit, project: &str) -> Result<String> {
    let services = &visit.services;
    let field = |name: &str| visit.filled(name).ok_or_else(|| Error::Invalid("fill in its name".to_owned()));
    let add = async |section: &'static str, name: String, fields: Vec<(&'static str, serde_json::Value)>| {
        services
            .projects
            .edit(&visit.caller, project, move |workspace| {
                workspace.configure(section, &name, &fields).map(|()| format!("{name} is added."))
            })
            .await
    };
    match visit.sent("do") {
        "environment" => {
            let name = field("environment")?;
            let added = add("environments", name.clone(), vec![("base_url", json!(visit.sent("base_url")))]).await?;
            Ok(match services.projects.config(project).await?.lacking_in(&name).join(", ") {
                lacking if lacking.is_empty() => added,
                lacking => {
                    format!("{added} It lacks {lacking}, which other environments have. Add those in reprise.yaml.")
                }
            })
        }
        "plan" => {
            let tags: Vec<&str> = visit.sent("tags").split(',').map(str::trim).filter(|tag| !tag.is_empty()).collect();
            add("plans", field("plan")?, Vec::from_iter((!tags.is_empty()).then(|| ("tags", json!(tags))))).await
        }
        _ if !visit.is_server() => Err(Error::Invalid("only a server keeps projects and secrets".to_owned())),
        "secret" => {
            let value = visit.form.get("value").cloned().unwrap_or_default();
            services
                .secrets
                .set(project, &field("secret")?, value, &services.projects.config(project).await?)
                .await
                .map(|()| format!("{} is stored.", visit.sent("secret")))
        }
        "allow" => {
            services.secrets.allow(project, visit.sent("name"), visit.sent("origin")).await?;
            Ok(format!("The secret {} may go to {}.", visit.sent("name"), visit.sent("origin")))
        }
        "disallow" => {
            services.secrets.disallow(project, visit.sent("name"), visit.sent("origin")).await?;
            Ok(format!("The secret {} no longer has the origin {}.", visit.sent("name"), visit.sent("origin")))
        }
        "delete_secret" => services
            .secrets
            .delete(project, visit.sent("name"))
            .await
            .map(|()| format!("{} is deleted.", visit.sent("name"))),
        _ => {
            let name = field("project")?;
            visit.caller.check_project(&name)?;
            let text = format!("project: {}\n", json!(name));
            let create = |workspace: &mut Workspace| match workspace.files().contains_key(workspace.config_path()) {
                true => Err("there is a project of that name".into()),
                false => workspace.write("reprise.yaml", Some(text)).map(|()| String::new()),
            };
            services.projects.edit(&visit.caller, &name, create).await
        }
    }
}

#[derive(Template)]
#[template(path = "file.html")]
struct FilePage<'v> {
    frame: PageFrame,
    project: String,
    path: &'v str,
    text: String,
    /// A hash of the file as it was when it was opened, so that someone else's edit is not overwritten.
    version: String,
    exists: bool,
}

pub async fn file(visit: Visit) -> PageResult {
    let project = visit.project().await?.1.unwrap_or_default();
    let path = visit.asked("path");
    kind_of(path).ok_or_else(|| {
        Error::Invalid("a test's path ends with .test.yaml, and that of shared steps with .steps.yaml".to_owned())
    })?;
    if kind_of(path) == Some(FileKind::Config) {
        // Even reading `reprise.yaml` needs the right to write, since it may hold a password or a header's value.
        visit.may(Right::Write)?;
    }
    let version = |text: Option<&String>| text.map(|text| vault::hash(text.as_bytes())).unwrap_or_default();
    // A browser sends every line's end as CR LF.
    let typed = visit.form.get("text").map(|text| text.replace("\r\n", "\n"));
    let own = path.to_owned();
    let opened = visit.sent("version").to_owned();
    let text = typed.clone().filter(|_| visit.sent("do") != "delete");
    let save = move |workspace: &mut Workspace| {
        let old = workspace.files().get(&own);
        if version(old) != opened {
            return Err(EditError::Outdated(format!(
                "{own} has changed since it was opened. Copy what you typed, and open it again"
            )));
        }
        let done = format!("{own} is {}.", if text.is_some() { "saved" } else { "deleted" });
        let has_crlf = old.is_some_and(|old| old.contains("\r\n"));
        workspace.write(&own, text.map(|text| if has_crlf { text.replace('\n', "\r\n") } else { text })).map(|()| done)
    };
    let notice = visit.act(Right::Write, visit.services.projects.edit(&visit.caller, &project, save)).await;
    let stored = visit.services.projects.workspace(&project).await?.files().get(path).cloned();
    let exists = stored.is_some();
    let is_refused = matches!(notice, Some((false, _)));
    let version = if is_refused { visit.sent("version").to_owned() } else { version(stored.as_ref()) };
    let text = typed.filter(|_| is_refused).or(stored).unwrap_or_else(|| "steps:\n  - I open \"/\"\n".to_owned());
    let mut frame = visit.frame("settings", path, notice);
    visit.warn_of_schedules(&project, &mut frame).await?;
    let page = FilePage { frame, project, path, text, version, exists };
    render(&page.frame, &page)
}
