//! The gRPC service `Work`, with which runners take attempts and report their results.

use super::{Api, RpcResult, caller, respond};
use crate::names::check_name;
use crate::scheduler::{KnownNode, NodePoll, NodeProfile, NodeReports, PollAnswer};
use reprise_domain::access::Right;
use reprise_language::ids::AttemptId;
use reprise_proto::{Convert, Reported, VERSION, abilities, v1};
use std::collections::BTreeSet;
use tonic::{Request, Response, Status};

const MOST_SLOTS: u32 = 10_000;
const LONGEST_LEASE_MS: u32 = 3_600_000;

#[tonic::async_trait]
impl v1::work_server::Work for Api {
    async fn join(&self, request: Request<v1::Node>) -> RpcResult<v1::Welcome> {
        let node = node(&request, Some(request.get_ref()))?;
        tracing::info!(
            "the runner {} has joined with {}",
            node.about.name,
            reprise_language::text::count(node.about.slots as usize, "slot")
        );
        let host = self.0.scheduler.host();
        Ok(Response::new(v1::Welcome {
            lease_ms: host.lease().as_millis() as u32,
            kafka: host.kafka().map(|kafka| kafka.settings.clone()).unwrap_or_default(),
            redis_url: self.0.redis_url.as_ref().map(|url| url.expose().to_owned()),
        }))
    }

    async fn poll(&self, request: Request<v1::PollRequest>) -> RpcResult<v1::Orders> {
        let node = node(&request, request.get_ref().node.as_ref())?;
        let v1::PollRequest { holding, stopping, partitions, .. } = request.into_inner();
        let partitions = partitions.into_iter().map(|(topic, partitions)| (topic, partitions.numbers)).collect();
        let poll = NodePoll { node, holding: ids(holding), stopping: ids(stopping), partitions };
        let PollAnswer { grants, cancel, revoke, topics, runners } = self.0.scheduler.poll(poll).await?;
        let jobs = self.0.dispatcher.jobs(grants).await?.into_iter().map(Into::into).collect();
        Ok(Response::new(v1::Orders { jobs, cancel: cancel.to_wire(), revoke: revoke.to_wire(), topics, runners }))
    }

    async fn claim(&self, request: Request<v1::ClaimRequest>) -> RpcResult<v1::Orders> {
        let node = node(&request, request.get_ref().node.as_ref())?;
        let grants = self.0.scheduler.claim(node, Vec::from_iter(ids(request.into_inner().attempts))).await?;
        let jobs = self.0.dispatcher.jobs(grants).await?.into_iter().map(Into::into).collect();
        Ok(Response::new(v1::Orders { jobs, ..v1::Orders::default() }))
    }

    async fn report(&self, request: Request<v1::Reports>) -> RpcResult<v1::Empty> {
        let node = node(&request, request.get_ref().node.as_ref())?;
        let mut reports = NodeReports::new();
        for v1::AttemptReport { attempt, report } in request.into_inner().reports {
            reports.entry(attempt.into()).or_default().push(Reported::try_from(report)?);
        }
        respond(self.0.dispatcher.report(node.id, reports).await?)
    }

    async fn leave(&self, request: Request<v1::PollRequest>) -> RpcResult<v1::Empty> {
        let node = node(&request, request.get_ref().node.as_ref())?;
        tracing::info!("the runner {} has left", node.about.name);
        respond(self.0.scheduler.leave(node.id, ids(request.into_inner().holding)).await?)
    }
}

fn node<T>(request: &Request<T>, node: Option<&v1::Node>) -> Result<KnownNode, Status> {
    let token = caller(request, Right::Work)?.token;
    let node = node.ok_or_else(|| Status::invalid_argument("say which node is calling"))?;
    if node.version != VERSION {
        return Err(Status::failed_precondition(format!(
            "the server is Reprise {VERSION}, and its runners must be too"
        )));
    }
    check_name("runner's id", &node.id)?;
    check_name("runner's name", &node.name)?;
    let about = NodeProfile {
        name: node.name.clone(),
        slots: node.slots.min(MOST_SLOTS),
        abilities: abilities(node.browsers.clone(), &node.labels)?,
        scope: token.scope,
        lease_ms: node.lease_ms.min(LONGEST_LEASE_MS).into(),
    };
    // The node's id includes its token's id, so that no node can impersonate one that has another token.
    Ok(KnownNode { id: format!("{}/{}", token.id, node.id).into(), about })
}

fn ids(texts: Vec<String>) -> BTreeSet<AttemptId> {
    texts.into_iter().map(Into::into).collect()
}
