//! The coordinator that a command talks to: a server, or one inside this process.

use crate::arguments::Remote;
use crate::arguments::settings::{BadSettings, given};
use crate::exit::CommandError;
use crate::folder::{Folder, write_atomically};
use futures::StreamExt;
use hyper_util::rt::TokioIo;
use reprise_coordinator::Coordinator;
use reprise_domain::change_sets::overview::Overview;
use reprise_domain::results::{Run, StepResult};
use reprise_proto::v1::evidence_ref::What;
use reprise_proto::{Convert, Link, Wire, v1};
use std::collections::BTreeSet;
use std::io;
use std::time::{Duration, Instant};
use tonic::transport::{Channel, Endpoint, Server};
use tonic::{Response, Status};

/// How long a server may be unreachable before a command gives up on it.
const TIMEOUT: Duration = Duration::from_secs(8);

pub struct Client {
    pub link: Link,
    /// On a server, the project that the command is about, if any is named.
    pub project: Option<String>,
    embedded: Option<Coordinator>,
}

impl Client {
    pub async fn open(remote: &Remote, folder: &Folder) -> Result<Self, CommandError> {
        if remote.is_set() {
            return Self::to_server(remote, folder);
        }
        let coordinator = embed(folder).await?;
        Ok(Self { link: Link::within_process(pipe(&coordinator).await?), project: None, embedded: Some(coordinator) })
    }

    pub fn to_server(remote: &Remote, folder: &Folder) -> Result<Self, CommandError> {
        let mut faults = BadSettings::default();
        let link = remote.link(&mut faults);
        let project = given(remote.project.as_ref()).map(str::to_owned);
        Ok(Self { link: faults.or(link)?, project: project.or_else(|| folder.project_name()), embedded: None })
    }

    /// Connects only if there is a server or a data folder. Commands that only read use this, so that they create no
    /// data folder where there was none.
    pub async fn if_any(remote: &Remote, folder: &Folder) -> Result<Option<Self>, CommandError> {
        match remote.is_set() || folder.data().is_dir() {
            true => Self::open(remote, folder).await.map(Some),
            false => Ok(None),
        }
    }

    /// Connects like `if_any`, but fails if there is neither a server nor a data folder.
    pub async fn existing(remote: &Remote, folder: &Folder) -> Result<Self, CommandError> {
        Self::if_any(remote, folder)
            .await?
            .ok_or_else(|| CommandError::Usage(format!("nothing has run in {} yet", folder.root.display())))
    }

    pub async fn call<T, F: Future<Output = Result<Response<T>, Status>>>(
        &self,
        call: impl FnMut(Wire) -> F,
    ) -> Result<T, CommandError> {
        let mut since = None;
        let answer = self.link.persist(|_| since.get_or_insert_with(Instant::now).elapsed() < TIMEOUT, call).await;
        answer.map_err(|status| self.failure(status))
    }

    /// Makes the call, and converts its answer to the domain's type.
    pub async fn read<T: Convert<W>, W, F: Future<Output = Result<Response<W>, Status>>>(
        &self,
        call: impl FnMut(Wire) -> F,
    ) -> Result<T, CommandError> {
        Ok(T::from_wire(self.call(call).await?)?)
    }

    /// Returns a reference to the project that the command is about.
    pub fn project_ref(&self) -> v1::ProjectRef {
        v1::ProjectRef { project: self.project.clone().unwrap_or_default() }
    }

    pub fn failure(&self, status: Status) -> CommandError {
        match self.link.is_passing(&status) {
            true => CommandError::Unable(format!("the server does not answer: {}", status.message())),
            false => status.into(),
        }
    }

    /// Returns a reference to one of the project's branches. An empty `branch` means main.
    pub fn branch(&self, branch: &str) -> v1::BranchRef {
        v1::BranchRef { project: self.project.clone().unwrap_or_default(), branch: branch.to_owned(), version: None }
    }

    /// Fetches the files that the coordinator keeps, with the branch's proposals applied.
    pub async fn pull(&self, branch: &str, only_sources: bool) -> Result<v1::PulledFiles, CommandError> {
        let request = v1::PullRequest { branch: Some(self.branch(branch)), only_sources };
        self.call(async |wire| wire.changes().pull(request.clone()).await).await
    }

    /// Fetches the branch's open change set, or `None` if it has none.
    pub async fn change_set(&self, branch: &str) -> Result<Option<Overview>, CommandError> {
        match self.read::<Overview, _, _>(async |wire| wire.changes().get(self.branch(branch)).await).await {
            Err(CommandError::Usage(_)) => Ok(None),
            found => Ok(Some(found?).filter(|set| set.ended_at.is_none())),
        }
    }

    pub async fn list(&self, page_size: u32) -> Result<Vec<Run>, CommandError> {
        let request = v1::ListRequest { page_size, project: self.project.clone(), ..v1::ListRequest::default() };
        let page = self.call(async |wire| wire.runs().list(request.clone()).await).await?;
        Ok(Convert::from_wire(page.runs)?)
    }

    /// Turns a run's id, or the word `last`, into a reference to that run.
    pub async fn reference(&self, id: &str) -> Result<v1::RunRef, CommandError> {
        let run = match id {
            "last" => self
                .list(1)
                .await?
                .pop()
                .ok_or_else(|| CommandError::Usage("nothing has run yet".to_owned()))?
                .id
                .to_string(),
            id => id.to_owned(),
        };
        Ok(v1::RunRef { run })
    }

    pub async fn run(&self, id: &str) -> Result<Run, CommandError> {
        let reference = self.reference(id).await?;
        self.read(async |wire| wire.runs().get(reference.clone()).await).await
    }

    pub async fn cancel(&self, run: &v1::RunRef) -> Result<(), CommandError> {
        self.call(async |wire| wire.runs().cancel(run.clone()).await).await.map(drop)
    }

    pub async fn evidence(&self, what: What) -> Result<Vec<u8>, CommandError> {
        let request = v1::EvidenceRef { what: Some(what) };
        self.call(async |wire| {
            let mut chunks = wire.runs().fetch_evidence(request.clone()).await?.into_inner();
            let mut bytes = Vec::new();
            while let Some(mut chunk) = chunks.message().await? {
                bytes.append(&mut chunk.data);
            }
            Ok(Response::new(bytes))
        })
        .await
    }

    /// Downloads the pictures and snapshots of the wanted steps from a server into the data folder, where reports point
    /// to them. Returns how many such files there are.
    pub async fn download(
        &self,
        run: &Run,
        folder: &Folder,
        is_wanted: impl Fn(&StepResult) -> bool,
    ) -> Result<usize, CommandError> {
        let steps =
            run.tests.iter().flat_map(|test| test.attempts.iter().chain(&test.lost)).flat_map(|attempt| &attempt.steps);
        let keys: BTreeSet<&String> =
            steps.filter(|step| is_wanted(step)).flat_map(|step| step.picture.iter().chain(&step.snapshot)).collect();
        for key in keys.iter().filter(|_| self.embedded.is_none()) {
            let path = folder.data().join(key);
            if !key.starts_with("evidence/") || key.contains("..") {
                return Err(CommandError::unable("the server has named a file outside the evidence folder"));
            } else if !path.exists() {
                let bytes = self.evidence(What::Key((*key).clone())).await?;
                let written =
                    crate::folder::make_ignored(&folder.data()).and_then(|()| write_atomically(&path, &bytes));
                written.map_err(|error| CommandError::Unable(format!("{}: {error}", path.display())))?;
            }
        }
        Ok(keys.len())
    }

    /// Removes the folder's evidence that is older than `keep`, and returns how many attempts had some. A server's is
    /// left to the server.
    pub async fn prune_evidence(&self, keep: Duration) -> Result<usize, CommandError> {
        let Some(coordinator) = &self.embedded else { return Ok(0) };
        coordinator.prune_evidence(keep).await.map_err(CommandError::unable)
    }

    pub async fn close(self) {
        if let Some(coordinator) = self.embedded {
            coordinator.close().await;
        }
    }
}

/// Starts a coordinator inside this process, on the history in the project's data folder.
pub async fn embed(folder: &Folder) -> Result<Coordinator, CommandError> {
    let data = folder.data();
    let unusable = |error: &dyn std::fmt::Display| CommandError::Unable(format!("{}: {error}", data.display()));
    crate::folder::make_ignored(&data).map_err(|error| unusable(&error))?;
    Coordinator::embedded(&data, Box::new(folder.clone())).await.map_err(|error| unusable(&error))
}

/// Returns a channel to the coordinator's gRPC services over an in-memory pipe, so that no port is opened.
pub async fn pipe(coordinator: &Coordinator) -> Result<Channel, CommandError> {
    let (near, far) = tokio::io::duplex(1 << 18);
    let connections = futures::stream::iter([Ok::<_, io::Error>(far)]).chain(futures::stream::pending());
    tokio::spawn(Server::builder().add_routes(coordinator.trusting_routes()).serve_with_incoming(connections));
    let mut near = Some(TokioIo::new(near));
    let connector = tower::service_fn(move |_| {
        std::future::ready(near.take().ok_or_else(|| io::Error::other("the coordinator has stopped")))
    });
    Endpoint::from_static("http://embedded").connect_with_connector(connector).await.map_err(CommandError::unable)
}
