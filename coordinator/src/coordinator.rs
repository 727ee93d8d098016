//! The handle with which the `reprise` command starts, serves and closes a coordinator.

use crate::api;
use crate::db::Database;
use crate::error::Result;
use crate::evidence::EvidenceStore;
use crate::projects::Checkout;
use crate::scheduler::{Host, Metrics, Owner, exclusive};
use crate::services::{Foundation, Services, assemble};
use crate::vault::{self, Vault};
use crate::web::{self, WebSettings};
use reprise_language::secret::Secret;
use reprise_model::Models;
use std::path::Path;
use std::sync::Arc;
use tonic::service::Routes;

#[derive(Clone)]
pub struct Coordinator(pub(crate) Arc<Services>);

impl Coordinator {
    /// Opens the history and evidence in a data folder that other processes may be using too, and closes the runs of
    /// any such process that has died.
    pub async fn embedded(data: &Path, checkout: Box<dyn Checkout>) -> Result<Self> {
        let owner = Owner::register(data)?;
        let db = {
            let _alone = exclusive(data)?;
            Database::of_project(&data.join("history.db")).await?
        };
        let services = assemble(Foundation {
            db,
            evidence: EvidenceStore::in_folder(data)?,
            // The key exists only in this process, so its runs' stored secrets are unreadable once it ends.
            vault: Vault::new(&vault::random_secret()),
            host: Host::Embedded(owner),
            checkout: Some(checkout),
            models: Models::default(),
            metrics: Metrics::default(),
            redis_url: None,
            egress_policy: Default::default(),
            public_url: None,
        });
        services.scheduler.close_orphans().await?;
        Ok(Self(services))
    }

    /// Reads all of the history in a data folder, and fails if it is damaged or cannot be written.
    pub async fn check_history(&self) -> Result<()> {
        self.0.db.check_file().await?;
        self.0.db.agree("checked", String::new()).await.map(drop)
    }

    /// Stores `given` as an admin token, unless it is already known. If none is given and no token exists yet, creates
    /// an admin token and returns its text.
    pub async fn first_token(&self, given: Option<&Secret>) -> Result<Option<Secret>> {
        self.0.auth.first_token(given).await
    }

    /// Returns the gRPC services for callers inside this process, who need no token.
    pub fn trusting_routes(&self) -> Routes {
        api::trusting_routes(&self.0)
    }

    /// Returns the routes of the web app alone, which `reprise ui` serves for a local project, and the token
    /// without which they answer nothing.
    pub fn ui_routes(&self) -> (Routes, Secret) {
        let token = vault::random_secret();
        (web::routes(&self.0, WebSettings::local(token.clone())).into(), token)
    }

    /// Returns all the routes that a server offers to the network.
    pub fn routes(&self, site: WebSettings) -> Routes {
        api::public_routes(&self.0, web::routes(&self.0, site))
    }

    /// Removes the evidence that is older than `keep`, apart from each test's last pass. Returns how many attempts had some.
    pub async fn prune_evidence(&self, keep: std::time::Duration) -> Result<usize> {
        self.0.retention.prune_evidence(keep).await
    }

    /// Clears old journals and closes the database, which makes everything that was stored durable.
    pub async fn close(&self) {
        let _ = self.0.retention.clear_journals().await;
        self.0.db.close().await;
    }
}
