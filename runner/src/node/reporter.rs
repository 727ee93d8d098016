//! Sends the reports of all a node's attempts in order and in batches, each until it is stored.

use super::{Node, complain_once};
use reprise_proto::v1::attempt_report::Report;
use reprise_proto::v1::{self, AttemptReport};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};
use tonic::Status;

/// How long a step's report waits for others to join its batch. An attempt's end is sent at once, since it frees a
/// slot.
const LINGER: Duration = Duration::from_millis(200);
const BATCH_BYTES: usize = 4 << 20;

impl Node {
    /// Sends reports in batches as they come. Returns only when the server refuses the node or the runner has stopped.
    pub async fn report(&self, mut reported: mpsc::Receiver<AttemptReport>) -> Status {
        while let Some(first) = reported.recv().await {
            let mut reports = Vec::new();
            let mut ended = Vec::new();
            let mut bytes = 0;
            let mut next = Some(first);
            let mut due = Instant::now() + LINGER;
            while let Some(report) = next {
                match &report.report {
                    Some(Report::Step(step)) => {
                        bytes += step.picture.len() + step.snapshot.len() + step.evidence_json.len()
                    }
                    _ => ended.push(report.attempt.as_str().into()),
                }
                let has_failed = matches!(&report.report, Some(Report::Step(step)) if step.trace_json.is_some());
                due = if has_failed { Instant::now() } else { due };
                reports.push(report);
                next = match (bytes < BATCH_BYTES, ended.is_empty()) {
                    (true, true) => timeout_at(due, reported.recv()).await.ok().flatten(),
                    (true, false) => reported.try_recv().ok(),
                    (false, _) => None,
                };
            }
            let batch = v1::Reports { node: Some(self.describe()), reports };
            if let Err(refusal) =
                self.link.persist(complain_once(), async |wire| wire.work().report(batch.clone()).await).await
            {
                return refusal;
            }
            ended.iter().for_each(|attempt| self.leases.release(attempt));
        }
        Status::aborted("the runner has stopped")
    }
}
