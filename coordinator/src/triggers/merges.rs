//! Webhooks from GitHub and GitLab: a merge into the default branch starts suite maintenance.

use crate::auth::Caller;
use crate::clock::now;
use crate::error::{Error, Result};
use crate::integrations::{Connections, SavedConnection, signature};
use crate::runs::{IdempotencyKey, Runs};
use aws_lc_rs::constant_time::verify_slices_are_equal;
use aws_lc_rs::hmac;
use axum::http::HeaderMap;
use data_encoding::HEXLOWER;
use reprise_domain::notifications::connection::{Connection, ConnectionKind};
use reprise_language::ids::RunId;
use reprise_language::suite::{Context, Selection, SuiteOptions};
use serde_json::Value;
use std::sync::Arc;

/// The greatest age of a signed timestamp that is accepted. An older webhook may be a replay.
const OLDEST_SECONDS: i64 = 300;

pub struct MergeHooks {
    pub connections: Arc<Connections>,
    pub runs: Arc<Runs>,
}

struct Merge {
    /// The number of the pull request.
    number: u64,
    commit: Option<String>,
}

impl MergeHooks {
    /// Handles a webhook, which needs a valid signature instead of a token. If it reports a merge into the default
    /// branch, starts a maintenance run and returns its id.
    pub async fn receive(&self, connection_id: &str, headers: &HeaderMap, body: &[u8]) -> Result<Option<RunId>> {
        let connection = self.connections.by_id(connection_id).await?;
        let SavedConnection { project, settings, .. } = connection
            .filter(|connection| is_signed(&connection.settings, headers, body))
            .ok_or(Error::Unauthenticated("the webhook is not signed with its connection's secret"))?;
        let event: Value = serde_json::from_slice(body)
            .map_err(|_| Error::Invalid("set the webhook's content type to application/json".to_owned()))?;
        let Some(Merge { number, commit }) = merge(&settings, &event) else { return Ok(None) };

        let selection = Selection { plan: Some(settings.plan).filter(|plan| !plan.is_empty()), ..Selection::default() };
        let context = Context { commit, maintains: true, ..Context::default() };
        let caller = Caller::named(&format!("the merge of {} #{number}", settings.repository));
        let key = IdempotencyKey { key: format!("merge {connection_id} {number}"), digest: String::new() };
        self.runs
            .start(&caller, &project, SuiteOptions { selection, context, ..SuiteOptions::default() }, Some(key))
            .await
            .map(Some)
    }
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
            let time = header("webhook-timestamp");
            let expected = signature(connection, header("webhook-id"), header("webhook-timestamp"), body);
            time.parse::<u32>().is_ok_and(|time| (now() / 1000 - i64::from(time)).abs() <= OLDEST_SECONDS)
                && header("webhook-signature").split(' ').any(|sent| same(sent, &expected))
        }
        ConnectionKind::GitLab => same(header("x-gitlab-token"), secret),
        _ => false,
    }
}

/// Returns the merge that the event reports, if that is into the default branch of the connection's repository.
fn merge(connection: &Connection, event: &Value) -> Option<Merge> {
    let is_own = |name: &Value| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(&connection.repository));
    let (request, number) = if connection.kind == ConnectionKind::GitHub {
        let pull = &event["pull_request"];
        let repository = &event["repository"];
        let is_merged = event["action"] == "closed" && pull["merged"] == true;
        let counts =
            is_merged && pull["base"]["ref"] == repository["default_branch"] && is_own(&repository["full_name"]);
        counts.then_some((pull, &pull["number"]))?
    } else {
        let request = &event["object_attributes"];
        let project = &event["project"];
        let is_merged = event["object_kind"] == "merge_request" && request["action"] == "merge";
        let counts = is_merged
            && request["target_branch"] == project["default_branch"]
            && is_own(&project["path_with_namespace"]);
        counts.then_some((request, &request["iid"]))?
    };
    Some(Merge { number: number.as_u64()?, commit: request["merge_commit_sha"].as_str().map(str::to_owned) })
}
