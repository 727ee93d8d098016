//! The DevTools protocol over a pipe. A pipe opens no port, and Chromium exits when it closes.

use super::messages::CdpEvent;
use crate::error::{Error, Result};
use crate::locking::lock;
use crate::os::pipe;
use crate::protocol::{Command, despite_surrogates};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::HashMap;
use std::sync::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Notify, oneshot};

/// The session of commands that are for the browser itself.
pub const BROWSER: &str = "";

#[derive(Default)]
pub struct CdpConnection {
    pending: Mutex<PendingCommands>,
    /// Signalled when there is something in `outgoing`.
    wrote: Notify,
}

#[derive(Default)]
struct PendingCommands {
    next_id: u64,
    outgoing: Vec<u8>,
    /// Each command that has not been answered, with its session.
    waiting: HashMap<u64, (String, oneshot::Sender<Result<String>>)>,
    closed: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct OutgoingMessage<'m, C> {
    id: u64,
    method: &'static str,
    params: &'m C,
    #[serde(skip_serializing_if = "str::is_empty")]
    session_id: &'m str,
}

/// An answer, which has an `id`, or an event, which has a `method`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct IncomingMessage<'m> {
    id: Option<u64>,
    #[serde(borrow)]
    result: Option<&'m RawValue>,
    error: Option<CommandRefusal>,
    method: &'m str,
    #[serde(borrow)]
    params: Option<&'m RawValue>,
    session_id: &'m str,
}

#[derive(Deserialize)]
struct CommandRefusal {
    message: String,
}

impl CdpConnection {
    /// Carries messages until the browser goes. Events are handled in order with the answers,
    /// so whoever gets an answer has also seen every event before it.
    pub async fn serve(
        &self,
        mut output: pipe::Sender,
        input: pipe::Receiver,
        mut on_event: impl FnMut(&str, CdpEvent),
    ) {
        let write = async {
            loop {
                self.wrote.notified().await;
                let outgoing = std::mem::take(&mut lock(&self.pending).outgoing);
                if output.write_all(&outgoing).await.is_err() {
                    return;
                }
            }
        };
        let read = async {
            let mut input = BufReader::with_capacity(1 << 16, input);
            let mut bytes = Vec::new();
            while input.read_until(0, &mut bytes).await.is_ok() && bytes.pop() == Some(0) {
                if let Err(error) = self.receive(&String::from_utf8_lossy(&bytes), &mut on_event) {
                    tracing::warn!("a message from Chromium could not be read, from its character {}", error.column());
                }
                bytes.clear();
            }
        };
        tokio::select! { () = write => {}, () = read => {} }
        let mut pending = lock(&self.pending);
        pending.closed = true;
        pending.waiting.clear();
    }

    fn receive(&self, json: &str, on_event: &mut impl FnMut(&str, CdpEvent)) -> serde_json::Result<()> {
        let message: IncomingMessage = serde_json::from_str(json)?;
        if let Some(id) = message.id {
            self.answer(id, message);
            return Ok(());
        }
        let read = |json: &str| CdpEvent::read(message.method, &mut serde_json::Deserializer::from_str(json));
        if let Some(event) = despite_surrogates(message.params.map_or("{}", RawValue::get), read)? {
            on_event(message.session_id, event);
        }
        Ok(())
    }

    fn answer(&self, id: u64, message: IncomingMessage) {
        let Some((_, waiter)) = lock(&self.pending).waiting.remove(&id) else { return };
        let _ = waiter.send(match message.error {
            None => Ok(message.result.map_or("{}", RawValue::get).to_owned()),
            Some(refusal) if is_about_something_gone(&refusal.message) => Err(Error::Gone),
            Some(refusal) => Err(Error::Refused(refusal.message)),
        });
    }

    /// The command is on its way at once, so several can be sent before the first is awaited.
    pub fn send<C: Command>(&self, session: &str, command: C) -> impl Future<Output = Result<C::Reply>> + use<C> {
        let (waiter, answer) = oneshot::channel();
        let mut pending = lock(&self.pending);
        pending.next_id += 1;
        let id = pending.next_id;
        let message = OutgoingMessage { id, method: C::METHOD, params: &command, session_id: session };
        if !pending.closed && serde_json::to_writer(&mut pending.outgoing, &message).is_ok() {
            pending.outgoing.push(0);
            pending.waiting.insert(id, (session.to_owned(), waiter));
            self.wrote.notify_one();
        }
        async {
            let json = answer.await.unwrap_or(Err(Error::Lost))?;
            despite_surrogates(&json, |json| serde_json::from_str(json)).map_err(|_| Error::Unreadable(C::METHOD))
        }
    }

    /// Sends a command whose answer does not matter.
    pub fn tell(&self, session: &str, command: impl Command) {
        drop(self.send(session, command));
    }

    /// A closed tab never answers.
    pub fn forget(&self, session: &str) {
        for (_, (_, waiter)) in lock(&self.pending).waiting.extract_if(|_, (of, _)| of == session) {
            let _ = waiter.send(Err(Error::Gone));
        }
    }

    pub fn is_open(&self) -> bool {
        !lock(&self.pending).closed
    }
}

/// Chromium gives one code for nearly all refusals, so only its words tell this one from the others.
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
