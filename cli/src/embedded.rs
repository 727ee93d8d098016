//! A coordinator inside this process, reached through its gRPC services with no open port.

use crate::exit::Failure;
use crate::folder::Folder;
use futures::StreamExt;
use hyper_util::rt::TokioIo;
use reprise_coordinator::Coordinator;
use reprise_domain::result::Run;
use reprise_proto::v1::evidence_ref::What;
use reprise_proto::v1::runs_client::RunsClient;
use reprise_proto::{MAX_MESSAGE_BYTES, v1};
use std::{fs, io};
use tonic::transport::{Channel, Endpoint, Server};

pub struct Embedded {
    pub channel: Channel,
    coordinator: Coordinator,
}

impl Embedded {
    pub async fn start(folder: &Folder) -> Result<Self, Failure> {
        let data = folder.data();
        let unusable = |error: &dyn std::fmt::Display| Failure::Unable(format!("{}: {error}", data.display()));
        fs::create_dir_all(&data)
            .and_then(|()| fs::write(data.join(".gitignore"), "*\n"))
            .map_err(|error| unusable(&error))?;
        let coordinator = Coordinator::embedded(&data).await.map_err(|error| unusable(&error))?;
        let (near, far) = tokio::io::duplex(1 << 18);
        let connections = futures::stream::iter([Ok::<_, io::Error>(far)]).chain(futures::stream::pending());
        tokio::spawn(
            Server::builder()
                .max_concurrent_streams(1024)
                .add_routes(coordinator.routes())
                .serve_with_incoming(connections),
        );
        let mut near = Some(TokioIo::new(near));
        let connector = tower::service_fn(move |_| {
            std::future::ready(near.take().ok_or_else(|| io::Error::other("the coordinator has stopped")))
        });
        let channel = Endpoint::from_static("http://embedded")
            .connect_with_connector(connector)
            .await
            .map_err(Failure::unable)?;
        Ok(Self { channel, coordinator })
    }

    /// For commands that only read, which leave no data folder where there was none.
    pub async fn existing(folder: &Folder) -> Result<Self, Failure> {
        if !folder.data().is_dir() {
            return Err(Failure::Usage(format!("nothing has run in {} yet", folder.root.display())));
        }
        Self::start(folder).await
    }

    pub fn runs(&self) -> RunsClient<Channel> {
        RunsClient::new(self.channel.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    /// A run by its id, or `last`.
    pub async fn run(&self, id: &str) -> Result<Run, Failure> {
        let run = match id {
            "last" => {
                let latest = self.runs().list(v1::ListRequest { limit: 1 }).await?.into_inner().runs.pop();
                latest.ok_or_else(|| Failure::Usage("nothing has run yet".to_owned()))?.id
            }
            id => id.to_owned(),
        };
        Ok(self.runs().get(v1::RunRef { run }).await?.into_inner().try_into()?)
    }

    pub async fn evidence(&self, what: What) -> Result<Vec<u8>, Failure> {
        let mut chunks = self.runs().fetch_evidence(v1::EvidenceRef { what: Some(what) }).await?.into_inner();
        let mut bytes = Vec::new();
        while let Some(mut chunk) = chunks.message().await? {
            bytes.append(&mut chunk.data);
        }
        Ok(bytes)
    }

    pub async fn close(self) {
        self.coordinator.close().await;
    }
}
