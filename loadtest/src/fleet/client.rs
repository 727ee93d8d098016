//! One client of the fleet: it submits a run and watches it to its end, through any outage.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use anyhow::Result;
use reprise_proto::v1::run_event::Event;
use reprise_proto::{Link, Wire, v1};

/// What the client was told.
pub struct Told {
    pub run: String,
    /// When the submission was due, whether or not the fleet kept up.
    pub due_at: i64,
    /// How often it heard that each attempt had ended.
    pub endings: HashMap<String, usize>,
    /// Of the run as its last event gave it.
    pub fingerprint: u64,
}

pub async fn submit(link: &Link, request: &v1::SubmitRequest) -> Result<String> {
    Ok(link.persist(|_| true, async |wire: Wire| wire.runs().submit(request.clone()).await).await?.run)
}

pub async fn watch(link: &Link, run: String, due_at: i64) -> Result<Told> {
    let mut request = v1::WatchRequest { run: run.clone(), cursor: 0, skip_steps: true };
    let mut endings = HashMap::new();
    loop {
        let mut events = link.persist(|_| true, async |wire: Wire| wire.runs().watch(request.clone()).await).await?;
        while let Ok(Some(v1::RunEvent { cursor, event })) = events.message().await {
            request.cursor = cursor;
            match event {
                Some(Event::TestFinished(test)) => {
                    test.attempts.into_iter().for_each(|ended| *endings.entry(ended.id).or_default() += 1)
                }
                Some(Event::Finished(whole)) => {
                    return Ok(Told { run, due_at, endings, fingerprint: fingerprint(&whole) });
                }
                _ => {}
            }
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

pub async fn get(link: &Link, run: &str) -> Result<v1::Run> {
    Ok(link.persist(|_| true, async |wire: Wire| wire.runs().get(v1::RunRef { run: run.to_owned() }).await).await?)
}

pub fn fingerprint(run: &v1::Run) -> u64 {
    let mut hasher = DefaultHasher::new();
    prost::Message::encode_to_vec(run).hash(&mut hasher);
    hasher.finish()
}
