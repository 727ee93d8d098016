//! Starts a server's coordinator on the database, evidence store, Redis and Kafka that it is given. Every one of them
//! is tried before any fault is reported.

use crate::coordinator::Coordinator;
use crate::db::Database;
use crate::evidence::EvidenceStore;
use crate::names::random_name;
use crate::scheduler::{Host, Kafka, Metrics, exclusive};
use crate::services::{Foundation, assemble};
use crate::vault::{self, Vault};
use data_encoding::HEXLOWER;
use reprise_domain::scheduling::Pool;
use reprise_language::secret::Secret;
use reprise_model::{EgressPolicy, Models};
use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use url::Url;

const TO_ANSWER: Duration = Duration::from_secs(10);

/// The settings of a server. Where an outside service such as `database` is `None`, the built-in one is used.
pub struct ServerSettings {
    pub data: PathBuf,
    pub database: Option<Url>,
    /// The settings for librdkafka, if the server uses Kafka.
    pub kafka: Option<BTreeMap<String, String>>,
    pub partitions: i32,
    pub redis: Option<Url>,
    pub evidence: Option<Url>,
    pub secret_key: Option<Secret>,
    pub admin_token: Option<Secret>,
    pub lease: Duration,
    pub keep_evidence: Option<Duration>,
    pub egress_policy: EgressPolicy,
    pub public_url: Option<Url>,
}

/// Why a server cannot start. The message names the variable or the file to mend, and quotes no password.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadSetting(String);

impl BadSetting {
    fn of(what: impl std::fmt::Display, why: impl std::fmt::Display) -> Self {
        Self(format!("{what}: {why}"))
    }
}

impl From<crate::Error> for BadSetting {
    fn from(error: crate::Error) -> Self {
        Self(error.to_string())
    }
}

/// A server's settings and outside services, once each of those services has answered.
pub struct Reached {
    settings: ServerSettings,
    db: Database,
    evidence: EvidenceStore,
    redis: Option<redis::Client>,
}

impl ServerSettings {
    /// Connects to the database, the evidence store, Redis and Kafka, and returns the faults of all that fail.
    pub async fn reach(self) -> Result<Reached, Vec<BadSetting>> {
        let kafka =
            async { futures::future::OptionFuture::from(self.kafka.clone().map(Kafka::check)).await.transpose() };
        let reached = tokio::join!(
            part(if self.database.is_some() { "REPRISE_DATABASE_URL" } else { "REPRISE_DATA" }, self.db()),
            part(if self.evidence.is_some() { "REPRISE_EVIDENCE_URL" } else { "REPRISE_DATA" }, self.evidence()),
            part("REPRISE_REDIS_URL", self.redis()),
            part("REPRISE_KAFKA_BROKERS", kafka),
        );
        match reached {
            (Ok(db), Ok(evidence), Ok(redis), Ok(_)) => Ok(Reached { settings: self, db, evidence, redis }),
            (db, evidence, redis, kafka) => {
                Err([db.err(), evidence.err(), redis.err(), kafka.err()].into_iter().flatten().collect())
            }
        }
    }

    async fn db(&self) -> crate::error::Result<Database> {
        match &self.database {
            Some(url) => Database::postgres(url.as_str()).await,
            None => {
                std::fs::create_dir_all(&self.data)?;
                let _alone = exclusive(&self.data)?;
                Database::of_server(&self.data.join("server.db")).await
            }
        }
    }

    async fn evidence(&self) -> crate::error::Result<EvidenceStore> {
        let evidence = match &self.evidence {
            Some(url) => url
                .to_file_path()
                .ok()
                .filter(|_| url.scheme() == "file")
                .map_or_else(|| EvidenceStore::in_s3(url), |path| EvidenceStore::in_folder(&path)),
            None => EvidenceStore::in_folder(&self.data),
        }?;
        evidence.check().await.map(|()| evidence)
    }

    async fn redis(&self) -> redis::RedisResult<Option<redis::Client>> {
        let Some(url) = &self.redis else { return Ok(None) };
        let client = redis::Client::open(url.as_str())?;
        redis::cmd("PING").exec_async(&mut client.get_multiplexed_async_connection().await?).await?;
        Ok(Some(client))
    }
}

async fn part<T, E: std::fmt::Display>(
    variable: &str,
    reach: impl Future<Output = Result<T, E>>,
) -> Result<T, BadSetting> {
    match tokio::time::timeout(TO_ANSWER * 3, reach).await {
        Ok(reached) => reached.map_err(|error| BadSetting::of(variable, error)),
        Err(_) => Err(BadSetting::of(variable, "it does not answer")),
    }
}

impl Reached {
    pub async fn start(self) -> Result<Coordinator, BadSetting> {
        let Self { settings, db, evidence, redis } = self;
        let fleet = db.agree("fleet", random_name(8)).await?;
        let vault = open_vault(&settings, &db, &fleet).await?;
        let metrics = Metrics::default();
        let mut kafka = None;
        if let Some(config) = settings.kafka {
            let unusable = |why| BadSetting::of("REPRISE_KAFKA_BROKERS", why);
            let client = Kafka::new(config, settings.partitions, fleet.clone(), metrics.unpublished.clone())
                .map_err(unusable)?;
            client.open(&Pool::default()).await.map_err(unusable)?;
            kafka = Some(client.into());
        }
        let redis_url = settings.redis.map(|url| Secret::new(url.as_str()));
        let models = Models::new(settings.egress_policy.clone(), redis_url.as_ref().map(Secret::expose));
        let services = assemble(Foundation {
            db,
            evidence,
            vault,
            host: Host::Server { lease: settings.lease, kafka },
            checkout: None,
            models: models.map_err(|error| BadSetting(error.to_string()))?,
            metrics,
            redis_url,
            egress_policy: settings.egress_policy,
            public_url: settings.public_url,
        });
        services.secrets.bind_migrated(&services.projects).await.map_err(|error| BadSetting(error.to_string()))?;
        tokio::spawn(services.retention.clone().keep_clearing(settings.keep_evidence));
        tokio::spawn(services.delivery.clone().keep_sending());
        tokio::spawn(services.schedules.clone().keep_starting());
        if let Some(client) = redis {
            tokio::spawn(services.scheduler.clone().exchange_nudges(client, fleet));
        }
        Ok(Coordinator(services))
    }
}

/// Opens the vault with the server's secret key. A key that does not match the database is refused here, at the start,
/// instead of later by each run.
async fn open_vault(settings: &ServerSettings, db: &Database, fleet: &str) -> Result<Vault, BadSetting> {
    let file = settings.data.join("secret.key");
    let unusable = |error: std::io::Error| BadSetting::of(file.display(), error);
    let (key, is_new) = match (&settings.secret_key, &settings.admin_token) {
        (Some(key), _) => (key.clone(), false),
        _ if file.exists() => (Secret::new(std::fs::read_to_string(&file).map_err(unusable)?), false),
        // Deriving the key from the admin token lets coordinators that share a database and that token agree on a key
        // with no further setting.
        (None, Some(token)) if settings.database.is_some() => (vault::stretch(token, fleet), true),
        _ => (vault::random_secret(), true),
    };
    let vault = Vault::new(&key);
    let proof = db.agree("key", HEXLOWER.encode(&vault.seal("key", Vec::new()))).await?;
    if vault.open("key", HEXLOWER.decode(proof.as_bytes()).unwrap_or_default()).is_err() {
        let why = "this database's secrets are encrypted with another key. Set the variable as the first coordinator has it, \
                   or to what is in secret.key in that one's data folder";
        return Err(BadSetting::of("REPRISE_SECRET_KEY", why));
    }
    if is_new {
        write_private(&file, key.expose()).map_err(unusable)?;
    }
    Ok(vault)
}

fn write_private(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut file = std::fs::File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?;
    writeln!(file, "{text}")?;
    file.sync_all()
}
