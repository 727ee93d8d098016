//! A live run's events, kept in order for anyone who watches.

use futures::Stream;
use reprise_domain::result::RunEvent;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Feed(watch::Sender<Vec<RunEvent>>);

impl Feed {
    pub fn push(&self, event: RunEvent) {
        self.0.send_modify(|events| events.push(event));
    }

    /// Every event from the first. It ends when the run has let go of its feed.
    pub fn watch(&self) -> impl Stream<Item = RunEvent> + use<> {
        futures::stream::unfold((self.0.subscribe(), 0), async |(mut events, next)| {
            let event = events.wait_for(|events| events.len() > next).await.ok()?[next].clone();
            Some((event, (events, next + 1)))
        })
    }
}
