//! The `Work` service, which runners use.

use super::{Answer, caller};
use crate::intake::Reports;
use crate::jobs::Grant;
use crate::scheduler::{Node, Orders, Poll};
use crate::store::nodes::About;
use crate::{Coordinator, Error, submit};
use futures::{StreamExt, stream};
use reprise_domain::access::Right;
use reprise_domain::scheduling::Loss;
use reprise_language::ids::AttemptId;
use reprise_proto::{Reported, VERSION, abilities, v1};
use std::collections::BTreeSet;
use tokio::sync::oneshot;
use tonic::{Request, Response, Status};

/// How many jobs are put together at once for one call.
const AT_ONCE: usize = 8;
const MOST_SLOTS: u32 = 10_000;
const LONGEST_LEASE_MS: u32 = 3_600_000;

#[tonic::async_trait]
impl v1::work_server::Work for Coordinator {
    async fn join(&self, request: Request<v1::Node>) -> Answer<v1::Welcome> {
        let node = node(&request, Some(request.get_ref()))?;
        tracing::info!("the runner {} has joined with {} slots", node.about.name, node.about.slots);
        Ok(Response::new(v1::Welcome {
            lease_ms: self.lease.as_millis() as u32,
            kafka: self.kafka.as_ref().map(|kafka| kafka.settings.clone()).unwrap_or_default(),
            redis_url: self.redis_url.as_ref().map(|url| url.expose().to_owned()),
        }))
    }

    async fn poll(&self, request: Request<v1::PollRequest>) -> Answer<v1::Orders> {
        let node = node(&request, request.get_ref().node.as_ref())?;
        let v1::PollRequest { holding, stopping, partitions, .. } = request.into_inner();
        let partitions = partitions.into_iter().map(|(topic, partitions)| (topic, partitions.numbers)).collect();
        let (poll, (reply, answer)) =
            (Poll { node, holding: ids(holding), stopping: ids(stopping), partitions }, oneshot::channel());
        self.tell(|turn| turn.wait(poll, reply)).await?;
        let Orders { grants, cancel, revoke, topics, runners } = answer.await.map_err(|_| self.trouble())?;
        let [cancel, revoke] = [cancel, revoke].map(|ids| ids.iter().map(AttemptId::to_string).collect());
        Ok(Response::new(v1::Orders { jobs: self.jobs(grants).await?, cancel, revoke, topics, runners }))
    }

    async fn claim(&self, request: Request<v1::ClaimRequest>) -> Answer<v1::Orders> {
        let node = node(&request, request.get_ref().node.as_ref())?;
        let attempts = Vec::from_iter(ids(request.into_inner().attempts));
        let grants = self.tell(move |turn| Ok(turn.claim(&node, &attempts))).await?;
        Ok(Response::new(v1::Orders { jobs: self.jobs(grants).await?, ..v1::Orders::default() }))
    }

    async fn report(&self, request: Request<v1::Reports>) -> Answer<v1::Empty> {
        let node = node(&request, request.get_ref().node.as_ref())?;
        let mut reports = Reports::new();
        for v1::AttemptReport { attempt, report } in request.into_inner().reports {
            reports.entry(attempt.into()).or_default().push(Reported::try_from(report)?);
        }
        let has_files = self.store_files(&node.id, &mut reports).await?;
        self.tell(move |turn| {
            reports.into_iter().try_for_each(|(attempt, reports)| turn.report(&node.id, &attempt, reports, has_files))
        })
        .await?;
        Ok(Response::new(v1::Empty {}))
    }

    async fn leave(&self, request: Request<v1::PollRequest>) -> Answer<v1::Empty> {
        let (node, holding) = (node(&request, request.get_ref().node.as_ref())?, ids(request.into_inner().holding));
        tracing::info!("the runner {} has left", node.about.name);
        self.ask(move |turn| Box::pin(async move { turn.leave(&node.id, &holding).await })).await?;
        Ok(Response::new(v1::Empty {}))
    }
}

impl Coordinator {
    /// An attempt whose job cannot be put together is queued again, or if it never could be, stops its run.
    async fn jobs(&self, grants: Vec<Grant>) -> crate::Result<Vec<v1::Job>> {
        let build = async |grant: Grant| (grant.attempt.clone(), self.job(grant).await);
        let mut jobs = Vec::new();
        for (attempt, job) in stream::iter(grants).map(build).buffered(AT_ONCE).collect::<Vec<_>>().await {
            match job {
                Ok(job) => jobs.push(job.into()),
                Err(Error::Database(_)) if self.is_server() => {
                    self.tell(move |turn| turn.lose(&attempt, Loss::Undelivered)).await?
                }
                Err(error) => {
                    self.tell(move |turn| turn.give_up(&attempt, error.to_string(), "its job could not be read"))
                        .await?
                }
            }
        }
        Ok(jobs)
    }
}

fn node<T>(request: &Request<T>, node: Option<&v1::Node>) -> Result<Node, Status> {
    let token = caller(request, Right::Work)?.token;
    let node = node.ok_or_else(|| Status::invalid_argument("say which node is calling"))?;
    if node.version != VERSION {
        return Err(Status::failed_precondition(format!(
            "the server is Reprise {VERSION}, and its runners must be too"
        )));
    }
    submit::check_name("runner's id", &node.id).and(submit::check_name("runner's name", &node.name))?;
    let about = About {
        name: node.name.clone(),
        slots: node.slots.min(MOST_SLOTS),
        abilities: abilities(&node.browsers, &node.labels)?,
        scope: token.scope,
        lease_ms: node.lease_ms.min(LONGEST_LEASE_MS).into(),
    };
    // With its token's id in it, no node can speak for one that has another token.
    Ok(Node { id: format!("{}/{}", token.id, node.id).into(), about })
}

fn ids(texts: Vec<String>) -> BTreeSet<AttemptId> {
    texts.into_iter().map(Into::into).collect()
}
