//! The `Work` service, which runners use.

use crate::dispatch::Channel;
use crate::{Coordinator, Error};
use futures::StreamExt;
use reprise_domain::ids::AttemptId;
use reprise_domain::job::{Outcome, picture_format};
use reprise_domain::result::{RunEvent, StepResult};
use reprise_proto::{Assembler, Reported, v1};
use std::pin::pin;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, Streaming};

/// Steps that arrive within this time share one transaction.
const BATCH: (usize, Duration) = (64, Duration::from_millis(100));

#[tonic::async_trait]
impl v1::work_server::Work for Coordinator {
    type ReportStream = ReceiverStream<Result<v1::Directive, Status>>;

    async fn claim(&self, _: Request<v1::Empty>) -> Result<Response<v1::Job>, Status> {
        Ok(Response::new(self.0.claim().await?.into()))
    }

    async fn report(
        &self,
        request: Request<Streaming<v1::AttemptReport>>,
    ) -> Result<Response<Self::ReportStream>, Status> {
        let mut messages = request.into_inner();
        let first = messages.message().await?.map(|message| Assembler::default().push(message)).transpose()?;
        let Some(Some(Reported::Attempt(attempt))) = first else {
            return Err(Status::invalid_argument("a report starts with its attempt's id"));
        };
        let channel = self.0.channel(&attempt).await?;
        let (directives, answer) = mpsc::channel(1);
        let coordinator = self.clone();
        tokio::spawn(async move {
            let mut steps = Vec::new();
            let tell_of_cancel = async {
                channel.cancel.cancelled().await;
                let _ = directives.send(Ok(v1::Directive { cancel: true })).await;
                std::future::pending().await
            };
            let outcome = tokio::select! {
                outcome = coordinator.receive(&attempt, &channel, messages, &mut steps) => outcome,
                never = tell_of_cancel => never,
            };
            coordinator.0.finish(&attempt, steps, outcome).await;
        });
        Ok(Response::new(ReceiverStream::new(answer)))
    }
}

impl Coordinator {
    /// Stores steps as they come, until the outcome.
    async fn receive(
        &self,
        attempt: &AttemptId,
        channel: &Channel,
        messages: Streaming<v1::AttemptReport>,
        steps: &mut Vec<StepResult>,
    ) -> Result<Outcome, Error> {
        let mut assembler = Assembler::default();
        let mut batches = pin!(tokio_stream::StreamExt::chunks_timeout(messages, BATCH.0, BATCH.1));
        while let Some(batch) = batches.next().await {
            let (mut rows, mut outcome) = (Vec::new(), None);
            for message in batch.into_iter().flatten() {
                match assembler.push(message).map_err(|status| Error::Invalid(status.message().to_owned()))? {
                    Some(Reported::Step { mut result, evidence_json, picture, snapshot, same_page }) => {
                        result.picture =
                            self.0.evidence.put(attempt, result.number, picture_format(&picture), picture).await?;
                        result.snapshot = self.0.evidence.put(attempt, result.number, "html", snapshot).await?;
                        if result.snapshot.is_none() && same_page {
                            result.snapshot = rows
                                .iter()
                                .map(|(step, _)| step)
                                .rev()
                                .chain(steps.iter().rev())
                                .find_map(|step: &StepResult| step.snapshot.clone());
                        }
                        rows.push((*result, evidence_json));
                    }
                    Some(Reported::Outcome(reported)) => outcome = Some(*reported),
                    Some(Reported::Attempt(_)) | None => {}
                }
            }
            self.0.store.add_steps(attempt, &rows).await?;
            for (step, _) in rows {
                channel.feed.push(RunEvent::StepFinished(channel.test.clone(), Box::new(step.clone())));
                steps.push(step);
            }
            if let Some(outcome) = outcome {
                return Ok(outcome);
            }
        }
        Ok(Outcome::unverifiable("its runner went away"))
    }
}
