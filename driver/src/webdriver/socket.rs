//! The web socket that carries WebDriver BiDi. It trusts what this machine trusts, as a private grid needs.

use crate::locking::lock;
use crate::protocol::despite_surrogates;
use crate::tls::Trust;
use futures::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use tokio::net::TcpStream;
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_util::either::Either;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

/// An answer, which has an `id`, or an event, which has a `method`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct BidiMessage {
    id: Option<u64>,
    pub result: Value,
    pub error: Option<String>,
    pub message: String,
    pub method: String,
    pub params: Value,
}

/// The commands that await their answers, by their ids. It is `None` once the socket has closed.
type Waiting = Mutex<Option<HashMap<u64, oneshot::Sender<BidiMessage>>>>;

pub struct BidiSocket {
    outgoing: mpsc::Sender<String>,
    waiting: Arc<Waiting>,
    next_id: AtomicU64,
    _carrier: AbortOnDropHandle<()>,
}

impl BidiSocket {
    /// Events are handled in order with the answers, so whoever gets an answer has also seen every event before it.
    pub async fn connect(url: &str, mut on_event: impl FnMut(BidiMessage) + Send + 'static) -> io::Result<Self> {
        let address = Url::parse(url).map_err(io::Error::other)?;
        let host = address.host_str().unwrap_or_default();
        let plain =
            TcpStream::connect((host.trim_matches(['[', ']']), address.port_or_known_default().unwrap_or(80))).await?;
        plain.set_nodelay(true)?;
        let stream = if address.scheme() == "wss" {
            Either::Right(Trust::Machine.connect(host, plain).await?)
        } else {
            Either::Left(plain)
        };
        let config = WebSocketConfig::default().max_frame_size(None);
        let (socket, _) =
            tokio_tungstenite::client_async_with_config(url, stream, Some(config)).await.map_err(io::Error::other)?;
        let (mut output, mut input) = socket.split();
        let (outgoing, mut queued) = mpsc::channel::<String>(64);
        let waiting = Arc::new(Mutex::new(Some(HashMap::new())));
        let answers: Arc<Waiting> = waiting.clone();
        let carrier = tokio::spawn(async move {
            let write = async {
                while let Some(text) = queued.recv().await
                    && output.send(Message::text(text)).await.is_ok()
                {}
            };
            let read = async {
                while let Some(Ok(frame)) = input.next().await {
                    let Message::Text(text) = frame else { continue };
                    match despite_surrogates(&text, |json| serde_json::from_str::<BidiMessage>(json)) {
                        Ok(message) if message.id.is_none() => on_event(message),
                        Ok(answer) => {
                            let waiter = lock(&answers).as_mut().and_then(|waiting| waiting.remove(&answer.id?));
                            // A caller that has given up no longer wants its answer.
                            if let Some(waiter) = waiter {
                                drop(waiter.send(answer));
                            }
                        }
                        Err(error) => tracing::warn!(
                            "a message from the browser could not be read, from its character {}",
                            error.column()
                        ),
                    }
                }
            };
            tokio::select! { () = write => {}, () = read => {} }
            *lock(&answers) = None;
        });
        Ok(Self { outgoing, waiting, next_id: AtomicU64::new(1), _carrier: AbortOnDropHandle::new(carrier) })
    }

    /// Gives `None` if the socket has closed.
    pub async fn send(&self, method: &str, params: Value) -> Option<BidiMessage> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (waiter, answer) = oneshot::channel();
        lock(&self.waiting).as_mut()?.insert(id, waiter);
        self.outgoing.send(json!({"id": id, "method": method, "params": params}).to_string()).await.ok()?;
        answer.await.ok()
    }
}
