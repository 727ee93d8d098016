//! Answers the requests and replies that DevTools has paused.

use super::context::BrowserContext;
use super::messages::{ContinuePausedRequest, FulfillRequest, GetResponseBody, HeaderEntry, PausedRequest};
use crate::intercept::{Headers, Interception};
use crate::locking::lock;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::sync::Arc;

pub fn rule_on(context: &BrowserContext, session: &str, paused: PausedRequest) {
    let is_stale = lock(&context.residue).begin_renewal(&paused);
    let PausedRequest { request_id, request, .. } = paused;
    let entries = |headers: Headers| headers.into_iter().map(|(name, value)| HeaderEntry { name, value }).collect();
    let own_headers = Headers::from_iter(request.headers);
    match context.interceptor.rule_on(&request.method, &request.url, own_headers.clone()) {
        Interception::Send(mut headers) => {
            if is_stale {
                let headers = headers.get_or_insert(own_headers);
                headers.retain(|(name, _)| !name.eq_ignore_ascii_case("pragma"));
                headers.push(("Pragma".to_owned(), "no-cache".to_owned()));
            }
            context.connection.tell(session, ContinuePausedRequest { request_id, headers: headers.map(entries) });
        }
        Interception::Answer(reply) => {
            let fulfil = FulfillRequest {
                request_id,
                response_code: reply.status,
                response_phrase: Some("Stubbed"),
                response_headers: entries(reply.headers),
                body: BASE64_STANDARD.encode(reply.body),
            };
            context.connection.tell(session, fulfil);
        }
    }
}

/// Lets the rules' responder change the body of a reply.
pub async fn change_reply(context: Arc<BrowserContext>, session: String, paused: PausedRequest) {
    let PausedRequest { request_id, response_status_code, mut response_headers, .. } = paused;
    let responder = lock(&context.interceptor.rules).responder.clone();
    let is_named = |header: &HeaderEntry, name: &str| header.name.eq_ignore_ascii_case(name);
    // A stream of events has no end to wait for.
    let is_whole = |header: &HeaderEntry| {
        is_named(header, "content-type") && ["html", "json"].iter().any(|kind| header.value.contains(kind))
    };
    let changed = async {
        let responder = responder.filter(|_| response_headers.iter().any(is_whole))?;
        let read = context.connection.send(&session, GetResponseBody { request_id: request_id.clone() }).await.ok()?;
        responder.change_reply(&String::from_utf8(BASE64_STANDARD.decode(read.body).ok()?).ok()?)
    };
    let Some((body, response_code)) = changed.await.zip(response_status_code) else {
        return context.connection.tell(&session, ContinuePausedRequest { request_id, headers: None });
    };
    response_headers.retain(|header| !is_named(header, "content-encoding") && !is_named(header, "content-length"));
    let body = BASE64_STANDARD.encode(body);
    context
        .connection
        .tell(&session, FulfillRequest { request_id, response_code, response_phrase: None, response_headers, body });
}
