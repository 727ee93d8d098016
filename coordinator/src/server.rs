//! Starting a server's coordinator on the parts that it is given. Every part is tried before any fault is reported.

use crate::evidence::Evidence;
use crate::kafka::Kafka;
use crate::store::Store;
use crate::vault::{self, Vault};
use crate::{Coordinator, Parts, owner, random_name};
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

/// A part that is `None` is the embedded one.
pub struct Settings {
    pub data: PathBuf,
    pub database: Option<Url>,
    /// librdkafka's settings.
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

/// The parts, once each has answered.
pub struct Reached {
    settings: Settings,
    store: Store,
    evidence: Evidence,
    redis: Option<redis::Client>,
}

impl Settings {
    /// Each fault names its variable, and quotes no password.
    pub async fn reach(self) -> Result<Reached, Vec<String>> {
        let kafka =
            async { futures::future::OptionFuture::from(self.kafka.clone().map(Kafka::check)).await.transpose() };
        let reached = tokio::join!(
            part(if self.database.is_some() { "REPRISE_DATABASE_URL" } else { "REPRISE_DATA" }, self.store()),
            part(if self.evidence.is_some() { "REPRISE_EVIDENCE_URL" } else { "REPRISE_DATA" }, self.evidence()),
            part("REPRISE_REDIS_URL", self.redis()),
            part("REPRISE_KAFKA_BROKERS", kafka),
        );
        match reached {
            (Ok(store), Ok(evidence), Ok(redis), Ok(_)) => Ok(Reached { settings: self, store, evidence, redis }),
            (store, evidence, redis, kafka) => {
                Err([store.err(), evidence.err(), redis.err(), kafka.err()].into_iter().flatten().collect())
            }
        }
    }

    async fn store(&self) -> crate::Result<Store> {
        match &self.database {
            Some(url) => Store::postgres(url.as_str()).await,
            None => {
                std::fs::create_dir_all(&self.data)?;
                let _alone = owner::exclusive(&self.data)?;
                Store::of_server(&self.data.join("server.db")).await
            }
        }
    }

    async fn evidence(&self) -> crate::Result<Evidence> {
        let evidence = match &self.evidence {
            Some(url) => url
                .to_file_path()
                .ok()
                .filter(|_| url.scheme() == "file")
                .map_or_else(|| Evidence::in_s3(url), |path| Evidence::in_folder(&path)),
            None => Evidence::in_folder(&self.data),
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

async fn part<T, E: std::fmt::Display>(variable: &str, reach: impl Future<Output = Result<T, E>>) -> Result<T, String> {
    match tokio::time::timeout(TO_ANSWER * 3, reach).await {
        Ok(reached) => reached.map_err(|error| format!("{variable}: {error}")),
        Err(_) => Err(format!("{variable}: it does not answer")),
    }
}

impl Reached {
    pub async fn start(self) -> Result<Coordinator, String> {
        let Self { settings, store, evidence, redis } = self;
        let fleet = store.agree("fleet", random_name(8)).await.map_err(|error| error.to_string())?;
        let vault = open_vault(&settings, &store, &fleet).await?;
        let kafka = settings.kafka.map(|kafka| Kafka::new(kafka, settings.partitions, fleet.clone())).transpose();
        let kafka = kafka.map_err(|why| format!("REPRISE_KAFKA_BROKERS: {why}"))?;
        if let Some(kafka) = &kafka {
            kafka.open(&Pool::default()).await.map_err(|why| format!("REPRISE_KAFKA_BROKERS: {why}"))?;
        }
        let redis_url = settings.redis.map(|url| Secret::new(url.as_str()));
        let models = Models::new(settings.egress_policy.clone(), redis_url.as_ref().map(Secret::expose))
            .map_err(|error| error.to_string())?;
        let coordinator = Coordinator::assemble(store, evidence, vault, |parts| Parts {
            kafka: kafka.map(Into::into),
            lease: settings.lease,
            redis_url,
            models,
            egress_policy: settings.egress_policy,
            public_url: settings.public_url,
            ..parts
        });
        tokio::spawn(coordinator.clone().keep_house(settings.keep_evidence));
        tokio::spawn(coordinator.clone().empty_the_outbox());
        tokio::spawn(coordinator.clone().keep_schedules());
        if let Some(client) = redis {
            tokio::spawn(coordinator.clone().exchange_nudges(client, fleet));
        }
        Ok(coordinator)
    }
}

/// A key that is not the database's is refused here, and not later by each run.
async fn open_vault(settings: &Settings, store: &Store, fleet: &str) -> Result<Vault, String> {
    let file = settings.data.join("secret.key");
    let unusable = |error: std::io::Error| format!("{}: {error}", file.display());
    let (key, is_new) = match (&settings.secret_key, &settings.admin_token) {
        (Some(key), _) => (key.clone(), false),
        _ if file.exists() => (Secret::new(std::fs::read_to_string(&file).map_err(unusable)?), false),
        // Coordinators that share a database and a first token then need nothing more to agree.
        (None, Some(token)) if settings.database.is_some() => (vault::stretch(token, fleet), true),
        _ => (vault::random_secret(), true),
    };
    let vault = Vault::new(&key);
    let proof =
        store.agree("key", HEXLOWER.encode(&vault.seal("key", Vec::new()))).await.map_err(|error| error.to_string())?;
    if vault.open("key", HEXLOWER.decode(proof.as_bytes()).unwrap_or_default()).is_err() {
        return Err("REPRISE_SECRET_KEY: this database's secrets are encrypted with another key. Set the variable as the first \
                    coordinator has it, or to what is in secret.key in that one's data folder"
            .to_owned());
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
