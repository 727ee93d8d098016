//! Delivering what waits. One coordinator at a time holds a connection, which keeps its letters in order and at its service's pace.

use super::http::{Tried, Trouble};
use super::provider::Provider;
use super::{channels, describe};
use crate::store::outbox::Letter;
use crate::{Coordinator, Error, Result, now, vault};
use reprise_domain::notifications::connection::{Connection, ConnectionKind};
use reprise_domain::notifications::message::{self, Message};
use reprise_domain::notifications::status::{CommitState, CommitStatus};
use reprise_domain::results::{Run, RunState};
use reprise_language::text::markdown;
use serde_json::json;
use std::time::Duration;
use tokio::time::sleep;

const LOOK: Duration = Duration::from_millis(250);
/// How long a connection stays held by a coordinator that has died.
const HOLD_MS: i64 = 6000;
const RENEW: Duration = Duration::from_secs(2);
const LONGEST_BACK_OFF_MS: i64 = 300_000;
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const GIVE_UP_MS: i64 = 3 * 24 * 3600 * 1000;
/// How many of a commit's runs a comment tells of.
const MOST_RUNS: usize = 5;

impl Coordinator {
    pub(crate) async fn empty_the_outbox(self) {
        loop {
            for (id, free_at) in self.store.due_connections().await.unwrap_or_default() {
                let until = now() + HOLD_MS;
                if self.store.hold(&id, free_at, until).await.unwrap_or(false) {
                    tokio::spawn(self.clone().serve_connection(id, until));
                }
            }
            sleep(LOOK).await;
        }
    }

    /// If the database is away, the hold lapses and the letter is tried again.
    async fn serve_connection(self, id: String, mut until: i64) -> Result<()> {
        let mut delivery = Box::pin(self.deliver_next(&id));
        loop {
            let (next, is_done) = match tokio::time::timeout(RENEW, &mut delivery).await {
                Ok(pause) => (now() + pause?, true),
                Err(_) => (now() + HOLD_MS, false),
            };
            if !self.store.hold(&id, until, next).await? || is_done {
                return Ok(());
            }
            until = next;
        }
    }

    /// Gives how many milliseconds the service is then to be left alone.
    async fn deliver_next(&self, id: &str) -> Result<i64> {
        let (Some(letter), Some(stored)) = (self.store.next_letter(id).await?, self.store.connection_by_id(id).await?)
        else {
            return Ok(0);
        };
        let (name, connection) = (stored.name.clone(), self.open_connection(stored)?);
        let pace = if matches!(connection.kind, ConnectionKind::Slack | ConnectionKind::GitHub | ConnectionKind::Teams)
        {
            1000
        } else {
            0
        };
        let trouble = match self.deliver(id, &connection, &letter).await {
            Ok(Ok(())) => return self.store.settle_letter(id, &letter, None, true).await.map(|()| pace),
            Ok(Err(trouble)) => trouble,
            Err(error @ Error::Database(_)) => return Err(error),
            Err(error) => Trouble::lasting(error),
        };
        let (is_over, error) =
            (!trouble.passes || now() - letter.due_at > GIVE_UP_MS, describe(&name, &connection, &trouble));
        self.store
            .settle_letter(
                id,
                &letter,
                Some(if is_over { error } else { format!("{error}. It is being tried again") }),
                is_over,
            )
            .await?;
        let back_off = if is_over { 0 } else { (1000 << letter.tries.min(16)).min(LONGEST_BACK_OFF_MS) };
        Ok((trouble.wait.unwrap_or_default().min(LONGEST_WAIT).as_millis() as i64).max(back_off).max(pace))
    }

    async fn deliver(&self, id: &str, connection: &Connection, letter: &Letter) -> Result<Tried<()>> {
        if connection.kind.is_provider() {
            return self.report(id, connection, &self.store.head(&letter.run).await?).await;
        }
        let (run, link) = (self.store.run(&letter.run).await?, self.link(&letter.run));
        let event = json!({"type": "run.finished", "timestamp": jiff::Timestamp::from_millisecond(run.finished_at.unwrap_or_default()).unwrap_or_default().to_string(), "data": message::document(&run, link.clone())});
        let delivery = vault::hash(format!("{id} {}", run.id).as_bytes());
        Ok(channels::send(connection, &self.egress_policy, &delivery[..32], &Message::of(&run, link), event).await)
    }

    /// The status of the run's commit as it stands now, and the comment on its pull request.
    async fn report(&self, id: &str, connection: &Connection, own: &Run) -> Result<Tried<()>> {
        let ((ids, is_overtaken), mut runs) = (self.store.runs_of_commit(id, own).await?, Vec::new());
        for run in &ids {
            let head = self.store.head(run).await?;
            runs.push(Run { tests: self.store.all_tests(run).await?, ..head });
        }
        let set = self.store.latest_set(&own.project, own.context.key()).await?;
        let Some(status) = CommitStatus::of(&runs, set.as_ref()) else { return Ok(Ok(())) };
        let (name, marker) = (
            format!("reprise/{:.200}", own.project),
            format!("<!-- reprise {} -->", &vault::hash(own.project.as_bytes())[..12]),
        );
        let others = status.runs.iter().filter(|run| run.id != status.run.id && run.state != RunState::Running);
        let reviews = [&status.run]
            .into_iter()
            .chain(others)
            .take(MOST_RUNS)
            .map(|run| Message::of(run, self.link(&run.id)).markdown());
        let waiting =
            (status.state == CommitState::Pending).then(|| format!("Pending: {}\n", markdown(&status.description)));
        let comment = Vec::from_iter(waiting.into_iter().chain(reviews)).join("\n");
        let send = async {
            let provider = Provider::new(connection, &self.egress_policy)?;
            let pipelines = runs.iter().filter_map(|run| run.context.pipeline.as_ref()?.parse().ok()).collect();
            let posted = match provider
                .set_status(
                    &own.context,
                    pipelines,
                    &name,
                    status.state,
                    &status.description,
                    self.link(&status.run.id),
                )
                .await
            {
                Err(trouble) if trouble.passes => return Err(trouble),
                posted => posted,
            };
            match own.context.pr.as_ref().filter(|_| !is_overtaken && status.run.state != RunState::Running) {
                Some(number) => provider.comment(number, &marker, &comment).await.and(posted),
                None => posted,
            }
        };
        Ok(send.await)
    }
}
