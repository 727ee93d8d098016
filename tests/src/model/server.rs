//! Answers each call from the script for its sentence, and keeps what it was sent.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::Value;

use super::reply::with_reference;
use super::{Fault, Provider, Reply};
use crate::Server;

pub struct ScriptedModel {
    shared: Arc<Shared>,
    server: Server,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub at: Instant,
    pub body: Value,
    pub system: String,
    /// The user's message, parsed.
    pub prompt: Value,
    /// In Base64.
    pub pictures: Vec<String>,
    /// It came before the wait that a rate limit had asked for was over.
    pub too_early: bool,
    /// The calls that were unanswered when it came, itself included.
    pub in_flight: usize,
}

struct Shared {
    provider: Provider,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    scripts: HashMap<String, Script>,
    calls: Vec<Call>,
    in_flight: usize,
}

#[derive(Default)]
struct Script {
    replies: VecDeque<Reply>,
    paused_until: Option<Instant>,
}

/// Counts a call until it is answered or its client hangs up.
struct InFlight<'a>(&'a Shared);

impl ScriptedModel {
    pub fn start(provider: Provider) -> Self {
        let shared = Arc::new(Shared { provider, ledger: Mutex::default() });
        let router: Router = Router::new().route(provider.path(), post(answer)).with_state(Arc::clone(&shared));
        Self { shared, server: Server::start(router) }
    }

    pub fn url(&self) -> String {
        format!("{}/v1", self.server.url())
    }

    /// Calls about the sentence get these replies in turn, and then the last one for ever.
    pub fn script(&self, sentence: &str, replies: &[Reply]) {
        let script = Script { replies: replies.iter().cloned().collect(), paused_until: None };
        self.shared.ledger().scripts.insert(sentence.to_owned(), script);
    }

    pub fn calls_about(&self, sentence: &str) -> Vec<Call> {
        self.shared.ledger().calls.iter().filter(|call| call.prompt["sentence"] == sentence).cloned().collect()
    }

    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.shared.ledger().calls)
    }
}

async fn answer(State(shared): State<Arc<Shared>>, headers: HeaderMap, Json(body): Json<Value>) -> Response {
    let provider = shared.provider;
    let (call, mut reply, _in_flight) = shared.receive(body);
    if !provider.admits(&headers) {
        return provider.error(Fault::BadKey);
    }
    let completion = |text: &str, finished: bool| provider.completion(&call.body["model"], text, finished);
    loop {
        match reply {
            Reply::Json(value) => {
                let text = with_reference(value, &call.prompt).to_string();
                return Json(completion(&text, true)).into_response();
            }
            Reply::Text(text) => return Json(completion(text, true)).into_response(),
            Reply::CutOff(text) => return Json(completion(text, false)).into_response(),
            Reply::BrokenBody => {
                let mut text = completion("", true).to_string();
                text.truncate(text.len() / 2);
                return ([(header::CONTENT_TYPE, "application/json")], text).into_response();
            }
            Reply::Fault(fault) => return provider.error(fault),
            Reply::Hang => return std::future::pending::<Response>().await,
            Reply::Late(delay, then) => {
                tokio::time::sleep(delay).await;
                reply = *then;
            }
        }
    }
}

impl Shared {
    fn receive(&self, body: Value) -> (Call, Reply, InFlight<'_>) {
        let (system, user) = self.provider.texts(&body);
        let prompt: Value = serde_json::from_str(&user).unwrap_or_default();
        let pictures = self.provider.pictures(&body);

        let mut ledger = self.ledger();
        let script = ledger.scripts.entry(prompt["sentence"].as_str().unwrap_or_default().to_owned()).or_default();
        let too_early = script.paused_until.is_some_and(|end| Instant::now() < end);
        let reply = script.advance();
        if matches!(reply, Reply::Fault(Fault::RateLimited)) {
            script.paused_until = Some(Instant::now() + self.provider.pause());
        }
        ledger.in_flight += 1;
        let call = Call { at: Instant::now(), body, system, prompt, pictures, too_early, in_flight: ledger.in_flight };
        ledger.calls.push(call.clone());
        (call, reply, InFlight(self))
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("no call panicked")
    }
}

impl Script {
    fn advance(&mut self) -> Reply {
        let reply = if self.replies.len() > 1 { self.replies.pop_front() } else { self.replies.front().cloned() };
        reply.unwrap_or_else(|| Reply::cannot("the sentence has no script"))
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.0.ledger().in_flight -= 1;
    }
}
