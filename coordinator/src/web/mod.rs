//! The web app. Its pages are rendered on the server, work with no script, and load nothing from anywhere else.

mod changes;
mod chat;
mod connections;
mod files;
mod lists;
mod replay;
mod resend;
mod revisions;
mod run;
mod runs;
mod session;
mod settings;
mod show;
mod tokens;
mod trust;

pub use session::WebSettings;

use crate::auth::Caller;
use crate::error::Error;
use crate::names::random_name;
use crate::services::Services;
use crate::vault;
use askama::Template;
use axum::Router;
use axum::extract::{DefaultBodyLimit, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use reprise_domain::access::Right;
use reprise_domain::schedule::Schedule;
use reprise_language::problem::suggest;
use reprise_language::suite::{Selection, SuiteOptions};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// The limit on a form's size, which allows for a file of 1 MiB with every byte percent-encoded.
const LONGEST_FORM: usize = 4 << 20;

/// Starts the outcome of a form that leads to another page. No message starts with a new line.
const GO_TO: &str = "\n";

#[derive(Clone)]
struct App {
    services: Arc<Services>,
    site: Arc<WebSettings>,
}

/// One request by someone who is signed in. If it is a POST, its form has passed the checks against forgery.
#[derive(Clone)]
struct Visit {
    services: Arc<Services>,
    caller: Caller,
    csrf: String,
    query: HashMap<String, String>,
    form: HashMap<String, String>,
}

/// What every page has around its own content.
#[derive(Default)]
struct PageFrame {
    title: String,
    section: &'static str,
    csrf: String,
    /// A random word that the page's forms carry, by which one that is sent again is known.
    once: String,
    /// The project that has been chosen, which the links to other sections keep.
    project: String,
    /// On a server, the name and the role of the signed-in visitor's token.
    user: Option<String>,
    can_write: bool,
    /// The outcome of a submitted form: whether it succeeded, and the message to show.
    notice: Option<(bool, String)>,
    warnings: Vec<String>,
}

impl PageFrame {
    fn link(&self, path: &str) -> String {
        show::address(path, &[("project", &self.project)])
    }
}

type PageResult = Result<Response, ErrorResponse>;

/// An error that is shown as an HTML page.
struct ErrorResponse(Error);

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    frame: PageFrame,
    message: String,
}

pub fn routes(services: &Arc<Services>, site: WebSettings) -> Router {
    let app = App { services: services.clone(), site: Arc::new(site) };
    let asset = |kind: &'static str, text: &'static str| get(([(header::CONTENT_TYPE, kind)], text));
    Router::new()
        .route("/", get(runs::list).post(runs::list))
        .route("/runs/last", get(runs::last))
        .route("/runs/last/{tab}", get(runs::last))
        .route("/runs/{run}", get(run::review).post(run::review))
        .route("/runs/{run}/tests", get(run::tests))
        .route("/runs/{run}/timeline", get(run::timeline))
        .route("/runs/{run}/chat", get(chat::page).post(chat::page))
        .route("/runs/{run}/replay", get(replay::page).post(replay::page))
        .route("/evidence/{*key}", get(files::evidence))
        .route("/todos", get(lists::todos).post(lists::todos))
        .route("/heals", get(lists::heals).post(lists::heals))
        .route("/lessons", get(lists::lessons).post(lists::lessons))
        .route("/trust", get(trust::page).post(trust::page))
        .route("/changes", get(changes::page).post(changes::page))
        .route("/settings/connections", get(connections::page).post(connections::page))
        .route("/fleet", get(lists::fleet))
        .route("/settings", get(settings::project).post(settings::project))
        .route("/settings/file", get(settings::file).post(settings::file))
        .route("/settings/revisions", get(revisions::page).post(revisions::page))
        .route("/settings/tokens", get(tokens::page).post(tokens::page))
        .route("/sign-out", post(session::sign_out))
        .route_layer(from_fn_with_state(app.clone(), session::admit))
        .route("/sign-in", get(session::sign_in_page).post(session::sign_in))
        .route("/app.css", asset("text/css; charset=utf-8", include_str!("../../assets/app.css")))
        .route("/app.js", asset("text/javascript; charset=utf-8", include_str!("../../assets/app.js")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("../../assets/icon.svg")))
        .route("/{*anything}", get(async || ErrorResponse(Error::NotFound("there is no such page".to_owned()))))
        .route_layer(from_fn_with_state(app.clone(), session::require_local_token))
        .route_layer(from_fn_with_state(app.clone(), session::guard))
        .layer(DefaultBodyLimit::max(LONGEST_FORM))
        .with_state(app)
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = ErrorResponse;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ErrorResponse> {
        parts.extensions.remove().ok_or(ErrorResponse(Error::Unauthenticated("sign in first")))
    }
}

impl Visit {
    /// Returns the value of a query parameter, or an empty string if it is absent.
    fn asked(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    fn number(&self, name: &str) -> Option<u32> {
        self.asked(name).parse().ok()
    }

    /// Returns the trimmed value of a submitted form field, or an empty string if it is absent.
    fn sent(&self, name: &str) -> &str {
        self.form.get(name).map_or("", |value| value.trim())
    }

    /// Returns what was typed into a field if its form was refused, so that the page can fill it in again.
    fn kept(&self, frame: &PageFrame, name: &str) -> &str {
        if matches!(frame.notice, Some((false, _))) { self.sent(name) } else { "" }
    }

    fn filled(&self, name: &str) -> Option<String> {
        Some(self.sent(name).to_owned()).filter(|value| !value.is_empty())
    }

    /// Returns the options for a run that the submitted form starts.
    fn options(&self) -> SuiteOptions {
        SuiteOptions {
            selection: Selection { plan: self.filled("plan"), ..Selection::default() },
            environment: self.filled("environment"),
            ..SuiteOptions::default()
        }
    }

    fn is_server(&self) -> bool {
        self.services.scheduler.host().is_server()
    }

    fn may(&self, right: Right) -> crate::error::Result<()> {
        self.caller.clone().needs(right).map(drop)
    }

    /// Returns the caller's projects and the chosen one, which is the one that the query names or else the first.
    async fn project(&self) -> crate::error::Result<(Vec<String>, Option<String>)> {
        let all: Vec<String> = self
            .services
            .projects
            .store
            .list(&self.caller.token.scope)
            .await?
            .into_iter()
            .map(|entry| entry.name)
            .collect();
        let asked = self.asked("project");
        if asked.is_empty() || !self.is_server() {
            return Ok((all.clone(), all.into_iter().next()));
        }
        self.caller.check_project(asked)?;
        match all.iter().any(|name| name == asked) {
            true => Ok((all, Some(asked.to_owned()))),
            false => Err(Error::NotFound(format!("there is no project `{asked}`: {}", suggest(asked, &all)))),
        }
    }

    /// Does `work` if a form was sent, and returns the notice to show. A refusal is shown on the form's own page, so
    /// that nothing typed is lost. A form that is sent again gets its first notice, and `work` is not done.
    async fn act(
        &self,
        right: Right,
        work: impl Future<Output = crate::error::Result<String>>,
    ) -> Option<(bool, String)> {
        if self.form.is_empty() {
            return None;
        }
        let forms = &self.services.sent_forms;
        let once = async {
            self.may(right)?;
            let Some(digest) = self.digest() else { return work.await };
            if let Some(earlier) = forms.claim(&digest).await? {
                return Ok(earlier);
            }
            let outcome = work.await;
            // The work is done whether or not that can be noted.
            let _ = forms.settle(&digest, outcome.as_ref().ok().cloned()).await;
            outcome
        };
        Some(match once.await {
            Ok(done) => (true, done),
            Err(error) => (false, error.to_string()),
        })
    }

    /// Returns a digest of the form that was sent, unless it may be sent any number of times.
    fn digest(&self) -> Option<String> {
        // The session's own token keeps a stored digest from being tried against guesses at a secret in the form.
        let sent = serde_json::json!([self.csrf, BTreeMap::from_iter(&self.form), BTreeMap::from_iter(&self.query)]);
        (self.filled("once").is_some() && self.sent("do") != "preview")
            .then(|| vault::hash(sent.to_string().as_bytes()))
    }

    /// Adds a warning for each of the project's schedules that cannot start, if the form has changed something.
    async fn warn_of_schedules(&self, project: &str, frame: &mut PageFrame) -> crate::error::Result<()> {
        if matches!(frame.notice, Some((true, _))) && self.is_server() {
            frame.warnings.extend(self.services.schedules.list(project).await?.iter().filter_map(Schedule::warning));
        }
        Ok(())
    }

    fn frame(&self, section: &'static str, title: impl Into<String>, notice: Option<(bool, String)>) -> PageFrame {
        let token = &self.caller.token;
        let user = self.is_server().then(|| format!("{} ({})", token.name, token.role.as_str()));
        PageFrame {
            title: title.into(),
            section,
            csrf: self.csrf.clone(),
            once: random_name(16),
            project: self.asked("project").to_owned(),
            warnings: Vec::new(),
            user,
            can_write: token.role.has(Right::Write),
            notice,
        }
    }
}

/// Returns a redirect if a form's work has given an address of this app in place of a message.
fn redirect(notice: &Option<(bool, String)>) -> Option<PageResult> {
    let (_, address) = notice.as_ref().filter(|(is_done, text)| *is_done && text.starts_with(GO_TO))?;
    Some(Ok(Redirect::to(&address[GO_TO.len()..]).into_response()))
}

fn go_to(address: &str) -> String {
    format!("{GO_TO}{address}")
}

fn render(frame: &PageFrame, page: &impl Template) -> PageResult {
    let status =
        if matches!(frame.notice, Some((false, _))) { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
    Ok((status, Html(page.render().map_err(|error| Error::Unreadable(error.to_string()))?)).into_response())
}

impl<E: Into<Error>> From<E> for ErrorResponse {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for ErrorResponse {
    fn into_response(self) -> Response {
        let message = self.0.to_string();
        let status = self.0.into_response().status();
        let frame =
            PageFrame { title: status.canonical_reason().unwrap_or_default().to_owned(), ..PageFrame::default() };
        (status, Html(ErrorPage { frame, message }.render().unwrap_or_default())).into_response()
    }
}
