//! The DevTools protocol over a pipe. A pipe opens no port, and Chromium exits when it closes.

use crate::browser::{Error, Result, lock, text};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;
use tokio::sync::{Notify, oneshot};

#[derive(Default)]
pub struct Connection {
    shared: Mutex<Shared>,
    wrote: Notify,
}

#[derive(Default)]
struct Shared {
    next_id: u64,
    outgoing: Vec<u8>,
    waiting: HashMap<u64, (String, oneshot::Sender<Result<Value>>)>,
    closed: bool,
}

impl Connection {
    /// Carries messages until the browser goes. Events are handled in order with the answers,
    /// so whoever gets an answer has also seen every event before it.
    pub async fn serve(
        self: Arc<Self>,
        mut output: pipe::Sender,
        input: pipe::Receiver,
        mut on_event: impl FnMut(&Value),
    ) {
        let write = async {
            loop {
                self.wrote.notified().await;
                let outgoing = std::mem::take(&mut lock(&self.shared).outgoing);
                if output.write_all(&outgoing).await.is_err() {
                    return;
                }
            }
        };
        let read = async {
            let mut input = BufReader::with_capacity(1 << 16, input);
            let mut bytes = Vec::new();
            while input.read_until(0, &mut bytes).await.is_ok() && bytes.pop() == Some(0) {
                match parse(&bytes) {
                    Some(message) if message.get("id").is_some() => self.answer(message),
                    Some(event) => on_event(&event),
                    None => {}
                }
                bytes.clear();
            }
        };
        tokio::select! { () = write => {}, () = read => {} }
        let mut shared = lock(&self.shared);
        shared.closed = true;
        shared.waiting.clear();
    }

    fn answer(&self, mut message: Value) {
        let Some((_, waiter)) = message["id"].as_u64().and_then(|id| lock(&self.shared).waiting.remove(&id)) else {
            return;
        };
        let _ = waiter.send(match text(&message["error"]["message"]) {
            "" => Ok(message["result"].take()),
            why if is_about_something_gone(why) => Err(Error::Gone),
            why => Err(Error::Refused(why.to_owned())),
        });
    }

    /// The command is on its way at once, so several can be sent before the first is awaited.
    /// An empty `session` means the browser itself.
    pub fn send(&self, session: &str, method: &str, params: Value) -> impl Future<Output = Result<Value>> + use<> {
        let (waiter, answer) = oneshot::channel();
        let mut shared = lock(&self.shared);
        shared.next_id += 1;
        let id = shared.next_id;
        let mut message = json!({"id": id, "method": method});
        message["params"] = params;
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        if !shared.closed && serde_json::to_writer(&mut shared.outgoing, &message).is_ok() {
            shared.outgoing.push(0);
            shared.waiting.insert(id, (session.to_owned(), waiter));
            self.wrote.notify_one();
        }
        async { answer.await.unwrap_or(Err(Error::Lost)) }
    }

    /// Sends a command whose answer does not matter.
    pub fn tell(&self, session: &str, method: &str, params: Value) {
        drop(self.send(session, method, params));
    }

    /// A closed tab never answers.
    pub fn forget(&self, session: &str) {
        for (_, (_, waiter)) in lock(&self.shared).waiting.extract_if(|_, (of, _)| of == session) {
            let _ = waiter.send(Err(Error::Gone));
        }
    }

    pub fn is_open(&self) -> bool {
        !lock(&self.shared).closed
    }
}

/// A page can log half of a surrogate pair, which JSON allows and Rust does not.
fn parse(bytes: &[u8]) -> Option<Value> {
    let without_surrogates = || serde_json::from_str(&String::from_utf8_lossy(bytes).replace("\\ud", "\\uf"));
    serde_json::from_slice(bytes).or_else(|_| without_surrogates()).ok()
}

fn is_about_something_gone(why: &str) -> bool {
    let signs = [
        "context",
        "ContextId",
        "navigated or closed",
        "not found",
        "not find",
        "No target",
        "Not attached",
        "was collected",
        "closed",
    ];
    signs.iter().any(|sign| why.contains(sign))
}
