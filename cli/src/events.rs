//! Streams a run's events, each once and in order, however often the connection to the server is lost.

use crate::connection::Client;
use crate::exit::CommandError;
use reprise_domain::results::RunEvent;
use reprise_proto::{Convert, v1};
use std::time::{Duration, Instant};
use tonic::{Status, Streaming};

/// How long to wait for an unreachable server. It is longer than for other commands, because a run outlives its
/// coordinators.
const TIMEOUT: Duration = Duration::from_secs(600);

pub struct Events<'c> {
    connection: &'c Client,
    request: v1::WatchRequest,
    stream: Option<Streaming<v1::RunEvent>>,
    away_since: Option<Instant>,
}

impl<'c> Events<'c> {
    pub fn new(connection: &'c Client, run: &v1::RunRef, skip_steps: bool) -> Self {
        Self {
            connection,
            request: v1::WatchRequest { run: run.run.clone(), cursor: 0, skip_steps },
            stream: None,
            away_since: None,
        }
    }

    /// Returns the next event, or a warning when the server first becomes unreachable. No event is missed if the future
    /// is dropped.
    pub async fn next(&mut self) -> Result<RunEvent, CommandError> {
        loop {
            let trouble = match self.read().await {
                Ok(event) => {
                    self.request.cursor = event.cursor;
                    // Skip an event of an unknown kind, which a newer server may send.
                    if let Some(event) = event.event {
                        return Ok(RunEvent::from_wire(event)?);
                    }
                    continue;
                }
                Err(trouble) => trouble,
            };
            self.stream = None;
            let is_news = self.away_since.is_none();
            if !self.connection.link.is_passing(&trouble)
                || self.away_since.get_or_insert_with(Instant::now).elapsed() > TIMEOUT
            {
                return Err(self.connection.failure(trouble));
            }
            tokio::time::sleep(Duration::from_millis(300)).await;
            if is_news {
                return Ok(RunEvent::Warning("the server is away; the run goes on, and so does the wait".to_owned()));
            }
        }
    }

    async fn read(&mut self) -> Result<v1::RunEvent, Status> {
        let stream = match &mut self.stream {
            Some(stream) => stream,
            None => {
                let watch = async |wire: reprise_proto::Wire| wire.runs().watch(self.request.clone()).await;
                let stream = self.connection.link.persist(|_| false, watch).await?;
                self.away_since = None;
                self.stream.insert(stream)
            }
        };
        stream.message().await?.ok_or_else(|| Status::unavailable("the run ended without a result"))
    }
}
