//! A server's housekeeping: old journals, and evidence past its time.

use crate::{Coordinator, Result, now};
use std::collections::BTreeSet;
use std::time::Duration;

const LONGEST_PAUSE: Duration = Duration::from_secs(3600);

impl Coordinator {
    pub(crate) async fn keep_house(self, keep: Option<Duration>) {
        loop {
            if let Err(error) = self.clear_out(keep).await {
                tracing::warn!("old evidence and journals stay for now: {error}");
            }
            tokio::time::sleep(keep.map_or(LONGEST_PAUSE, |keep| keep.clamp(Duration::from_secs(1), LONGEST_PAUSE)))
                .await;
        }
    }

    async fn clear_out(&self, keep: Option<Duration>) -> Result<()> {
        self.store.tidy(now()).await?;
        let Some(before) = keep.map(|keep| now() - keep.as_millis() as i64) else { return Ok(()) };
        loop {
            let expired = self.store.expired_attempts(before).await?;
            if expired.is_empty() {
                return Ok(());
            }
            for (id, stored) in self.store.attempts(&Vec::from_iter(&expired)).await? {
                let steps = stored.attempt.steps;
                let keys: BTreeSet<String> =
                    steps.iter().flat_map(|step| [step.picture.clone(), step.snapshot.clone()]).flatten().collect();
                // The files go first, so that a failure leaves none that nothing points to.
                for key in keys {
                    self.evidence.delete(&key).await?;
                }
                if self.store.is_last_with_evidence(&id).await? {
                    self.evidence.delete_sheets(&id.run()).await?;
                }
                self.store.prune(&id, steps).await?;
            }
        }
    }
}
