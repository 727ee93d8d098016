//! A client's connection to a server, with its token, its TLS, and failover to the next coordinator.

use crate::MAX_MESSAGE_BYTES;
use crate::v1::{
    changes_client, connections_client, fleet_client, marks_client, projects_client, runs_client, tokens_client,
    trust_client, work_client,
};
use reprise_language::problem::Mistake;
use reprise_language::secret::Secret;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Code, Request, Response, Status};
use url::Url;

#[derive(Clone)]
pub struct Link {
    wires: Arc<[Wire]>,
    current: Arc<AtomicUsize>,
    /// Whether a failed call may be a temporary outage, and so is worth retrying.
    is_remote: bool,
}

/// The connection to one coordinator, from which the client of each gRPC service is made.
#[derive(Clone)]
pub struct Wire(Signed);

type Signed = InterceptedService<Channel, Bearer>;

#[derive(Clone)]
pub struct Bearer(Option<AsciiMetadataValue>);

impl Link {
    pub fn within_process(channel: Channel) -> Self {
        let wire = Wire(InterceptedService::new(channel, Bearer(None)));
        Self { wires: [wire].into(), current: Arc::default(), is_remote: false }
    }

    /// Makes the link for the runner inside a server. It retries like a remote link, so that this runner waits out an
    /// outage of the database as the others do.
    pub fn to_own_server(channel: Channel) -> Self {
        Self { is_remote: true, ..Self::within_process(channel) }
    }

    /// Makes a link that connects on first use. `authority` is a PEM certificate to trust besides the system's.
    pub fn remote(servers: &[Url], token: Option<&Secret>, authority: Option<&[u8]>) -> Result<Self, Mistake> {
        let header = token.map(|token| format!("Bearer {}", token.expose().trim()).parse::<AsciiMetadataValue>());
        let mut header = header.transpose().map_err(|_| "the token has characters that no token has")?;
        header.iter_mut().for_each(|header| header.set_sensitive(true));
        let wire = |url: &Url| {
            let mut endpoint = Endpoint::from_shared(url.origin().ascii_serialization())?
                .connect_timeout(Duration::from_secs(5))
                .http2_keep_alive_interval(Duration::from_secs(5))
                .keep_alive_timeout(Duration::from_secs(10));
            if url.scheme() == "https" {
                let tls =
                    ClientTlsConfig::new().with_native_roots().ca_certificates(authority.map(Certificate::from_pem));
                endpoint = endpoint.tls_config(tls)?;
            }
            Ok(Wire(InterceptedService::new(endpoint.connect_lazy(), Bearer(header.clone()))))
        };
        let wires = servers.iter().map(wire).collect::<Result<_, tonic::transport::Error>>();
        Ok(Self { wires: wires.map_err(|error| root_cause(&error))?, current: Arc::default(), is_remote: true })
    }

    pub fn is_remote(&self) -> bool {
        self.is_remote
    }

    /// Makes a call, and retries it on the next coordinator for as long as its failures seem temporary. The call must
    /// be safe to repeat. `keep_trying` is given each such failure, and returns false to give up.
    pub async fn persist<T, F: Future<Output = Result<Response<T>, Status>>>(
        &self,
        mut keep_trying: impl FnMut(&Status) -> bool,
        mut call: impl FnMut(Wire) -> F,
    ) -> Result<T, Status> {
        let mut pause = Duration::from_millis(20);
        loop {
            let index = self.current.load(Ordering::Relaxed);
            match call(self.wires[index].clone()).await {
                Ok(response) => return Ok(response.into_inner()),
                Err(status) if self.is_passing(&status) => {
                    let next = (index + 1) % self.wires.len();
                    let _ = self.current.compare_exchange(index, next, Ordering::Relaxed, Ordering::Relaxed);
                    let why =
                        std::error::Error::source(&status).map_or_else(|| status.message().to_owned(), root_cause);
                    let status = Status::unavailable(why);
                    if !keep_trying(&status) {
                        return Err(status);
                    }
                }
                Err(status) => return Err(status),
            }
            tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
            pause = (pause * 2).min(Duration::from_secs(1));
        }
    }

    /// Returns whether a failed call may be a temporary outage, and so is worth retrying.
    pub fn is_passing(&self, status: &Status) -> bool {
        let codes = [Code::Unavailable, Code::Unknown, Code::Internal, Code::Cancelled, Code::DeadlineExceeded];
        self.is_remote && codes.contains(&status.code())
    }
}

macro_rules! clients {
    ($($method:ident: $module:ident::$client:ident,)*) => {
        impl Wire {
            $(pub fn $method(self) -> $module::$client<Signed> {
                $module::$client::new(self.0).max_decoding_message_size(MAX_MESSAGE_BYTES)
            })*
        }
    };
}

clients! {
    runs: runs_client::RunsClient,
    projects: projects_client::ProjectsClient,
    marks: marks_client::MarksClient,
    trust: trust_client::TrustClient,
    changes: changes_client::ChangesClient,
    connections: connections_client::ConnectionsClient,
    tokens: tokens_client::TokensClient,
    fleet: fleet_client::FleetClient,
    work: work_client::WorkClient,
}

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request.metadata_mut().insert("authorization", header.clone());
        }
        Ok(request)
    }
}

pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
