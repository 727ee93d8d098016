//! One call to an outside service, and whether it is worth making again.

use jiff::Timestamp;
use reprise_domain::notifications::connection::{Connection, ConnectionKind};
use reprise_model::EgressPolicy;
use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use std::time::Duration;
use url::Url;

pub const TIMEOUT: Duration = Duration::from_secs(20);
/// The limit on the size of a reply, in bytes. It is high because a page of diffs can be large.
const LONGEST_ANSWER: usize = 32 << 20;
/// How long GitHub says to wait after a secondary rate limit whose reply names no time.
const UNNAMED_WAIT: Duration = Duration::from_secs(60);

#[derive(Debug, Default)]
pub struct SendError {
    pub why: String,
    pub status: u16,
    /// Whether the failure is temporary, so that the call is worth retrying.
    pub is_temporary: bool,
    /// How long the service has asked its caller to wait before the next call.
    pub wait: Option<Duration>,
}

pub type SendOutcome<T> = Result<T, SendError>;

pub struct ServiceReply {
    pub body: Value,
    pub has_next_page: bool,
}

impl SendError {
    /// Makes a permanent error, after which the call is not retried.
    pub fn lasting(why: impl ToString) -> Self {
        Self { why: why.to_string(), ..Self::default() }
    }
}

pub fn client(connection: &Connection, egress_policy: &EgressPolicy) -> SendOutcome<(Client, Url)> {
    let url = connection.address().ok_or_else(|| SendError::lasting("it has no address"))?;
    let client = egress_policy
        .client(&url)
        .map_err(SendError::lasting)?
        .user_agent(concat!("reprise/", env!("CARGO_PKG_VERSION")))
        .timeout(TIMEOUT);
    Ok((client.build().map_err(SendError::lasting)?, url))
}

pub async fn call(kind: ConnectionKind, request: RequestBuilder) -> SendOutcome<ServiceReply> {
    // The error leaves out the URL, because a webhook's address is its secret.
    let unreached = |error: reqwest::Error| SendError {
        is_temporary: true,
        ..SendError::lasting(format!("it cannot be reached: {}", reprise_proto::root_cause(&error.without_url())))
    };
    let mut response = request.send().await.map_err(unreached)?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreached)?.filter(|_| bytes.len() <= LONGEST_ANSWER) {
        bytes.extend(chunk);
    }
    let status = response.status().as_u16();
    let headers = response.headers();
    let body = serde_json::from_slice::<Value>(&bytes).unwrap_or_default();
    if response.status().is_success() {
        return Ok(ServiceReply {
            body,
            has_next_page: header(headers, "link").contains(r#"rel="next""#)
                || !header(headers, "x-next-page").is_empty(),
        });
    }
    let said = [&body["message"], &body["error"]].into_iter().find(|said| !said.is_null());
    let said = said.map_or_else(
        || String::from_utf8_lossy(&bytes[..bytes.len().min(2000)]).into_owned(),
        |said| said.as_str().map_or_else(|| said.to_string(), str::to_owned),
    );
    let wait = asked_wait(headers).filter(|_| matches!(status, 403 | 429 | 503));
    let wait = wait.or((kind == ConnectionKind::GitHub
        && matches!(status, 403 | 429)
        && said.to_lowercase().contains("rate limit"))
    .then_some(UNNAMED_WAIT));
    let hint = match (kind, status) {
        (_, 300..400) => ". It has moved, and no redirect is followed: connect it again at its new address",
        (ConnectionKind::GitLab, 403) => ". A status needs the right to merge into its branch",
        _ => "",
    };
    // A webhook is retried after any status but 410, with which its receiver says that it wants no more.
    let is_temporary = wait.is_some()
        || matches!(status, 408 | 409 | 429 | 500..)
        || (kind == ConnectionKind::Webhook && status != 410);
    Err(SendError { why: format!("it answered {status}: {said}{hint}"), is_temporary, status, wait })
}

fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let until = |time: Timestamp| Duration::try_from(time.duration_since(Timestamp::now())).unwrap_or_default();
    let reset = |prefix: &str| {
        let second = header(headers, &format!("{prefix}ratelimit-reset"))
            .parse()
            .ok()
            .filter(|_| header(headers, &format!("{prefix}ratelimit-remaining")) == "0")?;
        Timestamp::from_second(second).ok().map(until)
    };
    let after = header(headers, "retry-after");
    let date = || jiff::fmt::rfc2822::parse(after).ok().map(|time| until(time.timestamp()));
    after.parse().ok().map(Duration::from_secs).or_else(date).or_else(|| reset("x-")).or_else(|| reset(""))
}

fn header<'h>(headers: &'h HeaderMap, name: &str) -> &'h str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().trim()
}
