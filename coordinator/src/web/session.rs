//! Who may see the app, and from where: the Host check, the checks against forged forms, and signing in.

use super::{App, ErrorResponse, LONGEST_FORM, PageFrame, PageResult, Visit, render, resend};
use crate::auth::{Caller, SESSION_SECONDS};
use crate::error::Error;
use crate::vault;
use askama::Template;
use aws_lc_rs::constant_time::verify_slices_are_equal;
use axum::Form;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use reprise_domain::access::Right;
use reprise_language::secret::Secret;
use std::collections::HashMap;
use url::{Host, Url};

const COOKIE: &str = "reprise_session";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; \
                      form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// The settings that say how the web app is reached.
pub struct WebSettings {
    /// The app's public URLs. IP addresses and `localhost` are always accepted too, since no other site can pose as
    /// them.
    urls: Vec<Url>,
    has_tls: bool,
    /// For a local web app, where nobody signs in, the token that every request must bring.
    local_token: Option<Secret>,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn {
    frame: PageFrame,
}

impl WebSettings {
    pub fn new(urls: Vec<Url>, has_tls: bool) -> Self {
        Self { urls, has_tls, local_token: None }
    }

    pub fn local(token: Secret) -> Self {
        Self { local_token: Some(token), ..Self::new(Vec::new(), false) }
    }

    fn cookie(&self, value: &str, seconds: i64) -> String {
        let is_secure = self.has_tls || self.urls.iter().any(|url| url.scheme() == "https");
        format!(
            "{COOKIE}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{}",
            if is_secure { "; Secure" } else { "" }
        )
    }
}

/// Refuses a request for an unknown host name, which stops DNS rebinding, and a form that another site has sent. It
/// also adds the security headers to every response.
pub(super) async fn guard(State(app): State<App>, request: Request, next: Next) -> Response {
    let host =
        request.uri().authority().map_or_else(|| text(request.headers(), "host"), |authority| authority.as_str());
    let is_known = Url::parse(&format!("http://{host}")).is_ok_and(|url| {
        !matches!(url.host(), Some(Host::Domain(name)) if name != "localhost")
            || app.site.urls.iter().any(|known| known.host() == url.host())
    });
    let origin = text(request.headers(), "origin");
    let site = text(request.headers(), "sec-fetch-site");
    let is_own = |origin: &str| {
        origin.split_once("://").is_some_and(|(_, own)| own == host)
            || app.site.urls.iter().any(|url| url.origin().ascii_serialization() == origin)
    };
    let is_forged = !request.method().is_safe()
        && (!matches!(site, "" | "same-origin" | "none") || !(origin.is_empty() || is_own(origin)));
    let mut response = match (is_known, is_forged) {
        (false, _) => (
            StatusCode::FORBIDDEN,
            "This server is not known by that name. Start it with --public-url, or use its address.\n",
        )
            .into_response(),
        (_, true) => ErrorResponse(Error::Forbidden("the form came from another site".to_owned())).into_response(),
        _ => next.run(request).await,
    };
    for (name, value) in [
        ("content-security-policy", POLICY),
        ("x-content-type-options", "nosniff"),
        ("x-dns-prefetch-control", "off"),
        ("referrer-policy", "same-origin"),
        ("cross-origin-opener-policy", "same-origin"),
        ("cross-origin-resource-policy", "same-origin"),
        ("cache-control", "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Keeps the machine's other users out of a local web app. Its address has a token, which is exchanged for a cookie.
pub(super) async fn require_local_token(State(app): State<App>, request: Request, next: Next) -> Response {
    let Some(token) = app.site.local_token.as_ref().map(Secret::expose) else { return next.run(request).await };
    let is_right = |sent: &str| verify_slices_are_equal(sent.as_bytes(), token.as_bytes()).is_ok();
    // A host's cookies go to all its ports, so each app has a cookie of its own.
    let port = text(request.headers(), "host").rsplit_once(':').and_then(|(_, port)| port.parse::<u16>().ok());
    let name = format!("reprise_ui_{}", port.unwrap_or(80));
    let mut query = fields(request.uri().query().unwrap_or_default().as_bytes());
    if query.remove("token").is_some_and(|sent| is_right(&sent)) {
        let rest = Vec::from_iter(query.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        let address =
            super::show::address(&format!("/{}", request.uri().path().trim_start_matches(['/', '\\'])), &rest);
        let cookie = format!("{name}={token}; Path=/; HttpOnly; SameSite=Lax");
        return ([(header::SET_COOKIE, cookie)], Redirect::to(&address)).into_response();
    } else if is_right(cookie(request.headers(), &name)) {
        return next.run(request).await;
    }
    (StatusCode::UNAUTHORIZED, "Open the address that `reprise ui` has printed, with its token.\n").into_response()
}

/// Requires a signed-in visitor, checks a form's CSRF token, and makes the request's `Visit`.
pub(super) async fn admit(State(app): State<App>, request: Request, next: Next) -> PageResult {
    let (mut parts, body) = request.into_parts();
    let mut form = HashMap::new();
    let is_form = parts.method == Method::POST;
    if is_form {
        let body = axum::body::to_bytes(body, LONGEST_FORM).await;
        form = fields(&body.map_err(|_| Error::Invalid("the form is over 4 MiB".to_owned()))?);
    }
    let auth = &app.services.auth;
    let mut new_cookie = None;
    let (caller, session) = match (&app.site.local_token, form.remove(resend::TOKEN)) {
        (Some(token), _) => (Some(Caller::inside()), token.expose().to_owned()),
        (None, Some(token)) => match identify(&app, &token).await {
            Ok(caller) => {
                let session = auth.begin_session(&caller).await?.expose().to_owned();
                new_cookie = Some([(header::SET_COOKIE, app.site.cookie(&session, SESSION_SECONDS))]);
                (Some(caller), session)
            }
            Err(refusal) => return resend::after_signing_in(&form, Some(refusal.to_string())),
        },
        (None, None) => {
            let session = cookie(&parts.headers, COOKIE);
            (auth.resume_session(session).await?, session.to_owned())
        }
    };
    let can_be_kept = !form.is_empty() && !resend::has_a_secret(&form) && parts.uri.path() != "/sign-out";
    let Some(caller) = caller else {
        if can_be_kept {
            return resend::after_signing_in(&form, None);
        }
        let back =
            parts.uri.path_and_query().filter(|back| back.path() != "/sign-out").map_or("/", |back| back.as_str());
        return Ok(Redirect::to(&super::show::address("/sign-in", &[("next", back)])).into_response());
    };
    let csrf = vault::hash(format!("csrf\n{session}").as_bytes());
    let is_own = form.get("csrf").is_some_and(|sent| verify_slices_are_equal(sent.as_bytes(), csrf.as_bytes()).is_ok());
    if is_form && !is_own && new_cookie.is_none() {
        let why = "the form is out of date: go back, reload the page and send it again";
        return if can_be_kept {
            resend::in_a_new_session(&form, csrf)
        } else {
            Err(Error::Forbidden(why.into()).into())
        };
    }
    let query = fields(parts.uri.query().unwrap_or_default().as_bytes());
    parts.extensions.insert(Visit { services: app.services, caller, csrf, query, form });
    let page = next.run(Request::from_parts(parts, Body::empty()));
    // A form's work goes on if the browser drops the request, as it does on a double click.
    let page = match is_form {
        true => tokio::spawn(page).await.map_err(|error| Error::Unreadable(error.to_string()))?,
        false => page.await,
    };
    Ok((new_cookie, page).into_response())
}

async fn identify(app: &App, token: &str) -> crate::error::Result<Caller> {
    app.services.auth.identify(token).await?.needs(Right::Read)
}

fn fields(bytes: &[u8]) -> HashMap<String, String> {
    url::form_urlencoded::parse(bytes).into_owned().collect()
}

pub(super) async fn sign_in_page(State(app): State<App>) -> PageResult {
    if app.services.scheduler.host().is_server() { page(None) } else { Ok(Redirect::to("/").into_response()) }
}

fn page(refusal: Option<Error>) -> PageResult {
    let frame = PageFrame {
        title: "Sign in".to_owned(),
        notice: refusal.map(|error| (false, error.to_string())),
        ..PageFrame::default()
    };
    let page = SignIn { frame };
    render(&page.frame, &page)
}

pub(super) async fn sign_in(
    State(app): State<App>,
    axum::extract::Query(query): axum::extract::Query<HashMap<String, String>>,
    Form(form): Form<HashMap<String, String>>,
) -> PageResult {
    let session = match identify(&app, form.get("token").map_or("", String::as_str)).await {
        Ok(caller) => app.services.auth.begin_session(&caller).await?,
        Err(error) => return page(Some(error)),
    };
    let is_here = |next: &&String| {
        next.starts_with('/') && !next[1..].starts_with(['/', '\\']) && next.bytes().all(|byte| byte.is_ascii_graphic())
    };
    let next = query.get("next").filter(is_here).map_or("/", String::as_str);
    Ok(([(header::SET_COOKIE, app.site.cookie(session.expose(), SESSION_SECONDS))], Redirect::to(next)).into_response())
}

pub(super) async fn sign_out(State(app): State<App>, headers: HeaderMap) -> PageResult {
    app.services.auth.end_session(cookie(&headers, COOKIE)).await?;
    Ok(([(header::SET_COOKIE, app.site.cookie("", 0))], Redirect::to("/sign-in")).into_response())
}

fn cookie<'h>(headers: &'h HeaderMap, name: &str) -> &'h str {
    let mut cookies =
        headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok()).flat_map(|line| line.split(';'));
    cookies.find_map(|cookie| cookie.trim().strip_prefix(name)?.strip_prefix('=')).unwrap_or_default()
}

fn text<'h>(headers: &'h HeaderMap, name: &str) -> &'h str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}
