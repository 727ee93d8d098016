//! Takes runs, splits them into attempts, hands those to runners and stores what comes back.
//! It never drives a browser.

mod dispatch;
mod evidence;
mod feed;
mod live;
mod owner;
mod runs_service;
mod store;
mod verdict;
mod work_service;

use dispatch::Dispatcher;
use reprise_proto::MAX_MESSAGE_BYTES;
use reprise_proto::v1::runs_server::RunsServer;
use reprise_proto::v1::work_server::WorkServer;
use std::path::Path;
use std::sync::Arc;
use tonic::service::Routes;

#[derive(Clone)]
pub struct Coordinator(Arc<Dispatcher>);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    #[error("the history could not be used: {0}")]
    Database(#[from] sqlx::Error),
    #[error("the history holds something that this Reprise cannot read: {0}")]
    Unreadable(String),
    #[error("the evidence could not be stored or read: {0}")]
    Evidence(#[from] object_store::Error),
    #[error("the data folder could not be used: {0}")]
    Folder(#[from] std::io::Error),
}

type Result<T> = std::result::Result<T, Error>;

impl Coordinator {
    /// Opens the history and evidence in a folder that other processes may be using too.
    pub async fn embedded(folder: &Path) -> Result<Self> {
        let owner = owner::Owner::register(folder)?;
        let store = {
            let _alone = owner::exclusive(folder)?;
            store::Store::open(&folder.join("history.db")).await?
        };
        let dispatcher = Dispatcher::new(store, evidence::Evidence::in_folder(folder)?, owner);
        dispatcher.settle_orphans().await?;
        let dispatcher = Arc::new(dispatcher);
        let watched = Arc::downgrade(&dispatcher);
        tokio::spawn(async move {
            while let Some(dispatcher) = watched.upgrade() {
                dispatcher.release_overdue(now()).await;
                drop(dispatcher);
                tokio::time::sleep(std::time::Duration::from_secs(1)).await;
            }
        });
        Ok(Self(dispatcher))
    }

    /// The gRPC services.
    pub fn routes(&self) -> Routes {
        Routes::new(RunsServer::new(self.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
            .add_service(WorkServer::new(self.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
    }

    /// Makes everything that was stored durable.
    pub async fn close(&self) {
        self.0.store.close().await;
    }
}

impl From<Error> for tonic::Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(why) => Self::invalid_argument(why),
            Error::NotFound(why) => Self::not_found(why),
            other => Self::internal(other.to_string()),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn random_name(length: usize) -> String {
    std::iter::repeat_with(|| fastrand::digit(36)).take(length).collect()
}
