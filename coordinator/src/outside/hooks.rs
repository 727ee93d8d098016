//! Webhooks from GitHub and GitLab: a merge into the default branch starts suite maintenance.

use super::channels::signature;
use crate::access::Caller;
use crate::{Coordinator, Error, Result, now};
use aws_lc_rs::constant_time::verify_slices_are_equal;
use aws_lc_rs::hmac;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::HeaderMap;
use axum::{Json, Router};
use data_encoding::HEXLOWER;
use reprise_domain::notifications::connection::{Connection, ConnectionKind};
use reprise_language::suite::{Context, Options, Selection};
use serde_json::{Value, json};

const LONGEST_EVENT: usize = 2 << 20;
const OLDEST_SECONDS: i64 = 300;

impl Coordinator {
    /// They carry no token. Their signatures speak for them.
    pub(crate) fn hook_routes(&self) -> Router {
        Router::new()
            .route("/hooks/{id}", axum::routing::post(receive))
            .layer(DefaultBodyLimit::max(LONGEST_EVENT))
            .with_state(self.clone())
    }
}

async fn receive(
    State(coordinator): State<Coordinator>,
    Path(id): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Json<Value>> {
    let unsigned = || Error::Unknown("the webhook is not signed with its connection's secret");
    let stored = coordinator.store.connection_by_id(&id).await?.ok_or_else(unsigned)?;
    let (project, connection) = (stored.project.clone(), coordinator.open_connection(stored)?);
    is_signed(&connection, &headers, &body).then_some(()).ok_or_else(unsigned)?;
    let event: Value = serde_json::from_slice(&body)
        .map_err(|_| Error::Invalid("set the webhook's content type to application/json".to_owned()))?;
    let Some((number, commit)) = merge(&connection, &event) else { return Ok(Json(json!({"run": null}))) };
    let selection = Selection { plan: Some(connection.plan).filter(|plan| !plan.is_empty()), ..Selection::default() };
    let options =
        Options { selection, context: Context { commit, maintains: true, ..Context::default() }, ..Options::default() };
    let (caller, key) = (
        Caller::named(&format!("the merge of {} #{number}", connection.repository)),
        (format!("merge {id} {number}"), String::new()),
    );
    Ok(Json(json!({"run": coordinator.start_once(&caller, &project, options, Some(key)).await?})))
}

fn is_signed(connection: &Connection, headers: &HeaderMap, body: &[u8]) -> bool {
    let Some(secret) = connection.secret.as_ref().map(|secret| secret.expose()) else { return false };
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let same = |sent: &str, expected: &str| verify_slices_are_equal(sent.as_bytes(), expected.as_bytes()).is_ok();
    match connection.kind {
        ConnectionKind::GitHub => {
            let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), body);
            same(header("x-hub-signature-256"), &format!("sha256={}", HEXLOWER.encode(tag.as_ref())))
        }
        ConnectionKind::GitLab if secret.starts_with("whsec_") && connection.signing_key().is_some() => {
            let (time, expected) = (
                header("webhook-timestamp"),
                signature(connection, header("webhook-id"), header("webhook-timestamp"), body),
            );
            time.parse::<u32>().is_ok_and(|time| (now() / 1000 - i64::from(time)).abs() <= OLDEST_SECONDS)
                && header("webhook-signature").split(' ').any(|sent| same(sent, &expected))
        }
        ConnectionKind::GitLab => same(header("x-gitlab-token"), secret),
        _ => false,
    }
}

/// The request's number and the commit that it has made, if that is what the event tells of.
fn merge(connection: &Connection, event: &Value) -> Option<(u64, Option<String>)> {
    let (request, is_merged, number, base, repository, path) = match connection.kind {
        ConnectionKind::GitHub => {
            let pull = &event["pull_request"];
            (
                pull,
                event["action"] == "closed" && pull["merged"] == true,
                "number",
                &pull["base"]["ref"],
                &event["repository"],
                "full_name",
            )
        }
        _ => {
            let own = &event["object_attributes"];
            (
                own,
                event["object_kind"] == "merge_request" && own["action"] == "merge",
                "iid",
                &own["target_branch"],
                &event["project"],
                "path_with_namespace",
            )
        }
    };
    let counts = is_merged
        && *base == repository["default_branch"]
        && repository[path].as_str()?.eq_ignore_ascii_case(&connection.repository);
    Some((request[number].as_u64().filter(|_| counts)?, request["merge_commit_sha"].as_str().map(str::to_owned)))
}
