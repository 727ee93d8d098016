//! Publishes offers of attempts to Kafka, with one topic for each pool of runners.

use crate::vault;
use prometheus_client::metrics::counter::Counter;
use rdkafka::ClientConfig;
use rdkafka::admin::{AdminClient, AdminOptions, NewTopic, TopicReplication};
use rdkafka::client::ClientContext;
use rdkafka::error::{KafkaError, RDKafkaErrorCode};
use rdkafka::message::{Header, OwnedHeaders};
use rdkafka::producer::{FutureProducer, FutureRecord};
use reprise_domain::scheduling::Pool;
use reprise_language::ids::AttemptId;
use reprise_proto::{Record, trace};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tracing::Instrument;

/// The producer's settings. The timeout is short because a record is useless once its offer has gone to another node.
const PRODUCER: [(&str, &str); 5] = [
    ("enable.idempotence", "true"),
    ("linger.ms", "1"),
    ("message.timeout.ms", "3000"),
    ("reconnect.backoff.max.ms", "2000"),
    ("log_level", "0"),
];
const TO_ANSWER: Duration = Duration::from_secs(10);

pub struct Kafka {
    /// The librdkafka settings, which runners are also given when they join.
    pub settings: BTreeMap<String, String>,
    partitions: i32,
    /// The fleet's id. It is part of each topic's name, which keeps apart the fleets that share a cluster.
    fleet: String,
    producer: FutureProducer,
    /// Counts the records that Kafka did not take.
    unpublished: Counter,
    /// The name of each pool's topic, or `None` while that topic is being created.
    topics: Mutex<HashMap<Pool, Option<String>>>,
}

/// Why Kafka cannot be used, in words that quote no password.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct KafkaFault(String);

/// Keeps the last error that librdkafka reported, which says more than a timeout does.
#[derive(Clone, Default)]
struct Complaint(Arc<Mutex<Option<String>>>);

impl ClientContext for Complaint {
    fn error(&self, error: KafkaError, reason: &str) {
        if error.rdkafka_error_code() != Some(RDKafkaErrorCode::AllBrokersDown) {
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(reason.to_owned());
        }
    }
}

impl Kafka {
    /// Checks that a broker answers with these settings.
    pub async fn check(settings: BTreeMap<String, String>) -> Result<(), KafkaFault> {
        use rdkafka::producer::Producer;
        let complaint = Complaint::default();
        let producer: FutureProducer<Complaint> =
            config(&settings, &PRODUCER).create_with_context(complaint.clone()).map_err(describe)?;
        let asked =
            tokio::task::spawn_blocking(move || producer.client().fetch_metadata(None, TO_ANSWER / 2).map(drop)).await;
        let answer = asked.map_err(|error| KafkaFault(error.to_string()))?.map_err(describe);
        answer.map_err(|why| complaint.0.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(why, KafkaFault))
    }

    pub fn new(
        settings: BTreeMap<String, String>,
        partitions: i32,
        fleet: String,
        unpublished: Counter,
    ) -> Result<Self, KafkaFault> {
        let producer = config(&settings, &PRODUCER).create().map_err(describe)?;
        Ok(Self { settings, partitions, fleet, producer, unpublished, topics: Mutex::default() })
    }

    /// Creates the pool's topic, unless it already exists.
    pub async fn open(&self, pool: &Pool) -> Result<(), KafkaFault> {
        let labels = if pool.labels.is_empty() {
            String::new()
        } else {
            format!("-{}", &vault::hash(pool.to_string().as_bytes())[..10])
        };
        let name = format!("reprise-{}-{}{labels}", self.fleet, pool.browser.as_str());
        let admin: AdminClient<_> = config(&self.settings, &[("log_level", "0")]).create().map_err(describe)?;
        // A replication factor of -1 asks for the cluster's default.
        let topic = NewTopic::new(&name, self.partitions, TopicReplication::Fixed(-1)).set("retention.ms", "3600000");
        let made = admin.create_topics([&topic], &AdminOptions::new().request_timeout(Some(TO_ANSWER))).await;
        tokio::task::spawn_blocking(move || drop(admin));
        match made.map_err(describe)?.pop() {
            Some(Err((_, code))) if code != RDKafkaErrorCode::TopicAlreadyExists => {
                Err(KafkaFault(format!("the topic {name} could not be made: {code}")))
            }
            _ => {
                self.topics().insert(pool.clone(), Some(name));
                Ok(())
            }
        }
    }

    fn topics(&self) -> MutexGuard<'_, HashMap<Pool, Option<String>>> {
        self.topics.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the name of the pool's topic. Until the topic exists, returns `None` and creates it in the background.
    pub fn topic(self: &Arc<Self>, pool: &Pool) -> Option<String> {
        let mut topics = self.topics();
        if let Some(known) = topics.get(pool) {
            return known.clone();
        }
        topics.insert(pool.clone(), None);
        let kafka = self.clone();
        let pool = pool.clone();
        tokio::spawn(async move {
            if let Err(why) = kafka.open(&pool).await {
                tracing::warn!("Kafka: {why}");
                tokio::time::sleep(TO_ANSWER).await;
                kafka.topics().remove(&pool);
            }
        });
        None
    }

    /// Publishes an offer in the background. If the record is lost, the attempt only starts a moment later.
    pub fn publish(self: Arc<Self>, topic: String, partition: i32, attempt: AttemptId, traceparent: &str) {
        let span = tracing::info_span!(parent: None, "publish", otel.kind = "producer", messaging.system = "kafka", topic, attempt = attempt.as_str());
        let span = trace::under(traceparent, span);
        let context = trace::of(&span).unwrap_or_else(|| traceparent.to_owned());
        let send = async move {
            let value = serde_json::to_vec(&Record { attempt }).unwrap_or_default();
            let headers = OwnedHeaders::new().insert(Header { key: trace::HEADER, value: Some(&context) });
            let record = FutureRecord::<(), _>::to(&topic).partition(partition).payload(&value).headers(headers);
            if self.producer.send(record, Duration::ZERO).await.is_err() {
                self.unpublished.inc();
            }
        };
        tokio::spawn(send.instrument(span));
    }
}

fn config(settings: &BTreeMap<String, String>, more: &[(&str, &str)]) -> ClientConfig {
    settings.clone().into_iter().chain(more.iter().map(|&(key, value)| (key.into(), value.into()))).collect()
}

fn describe(error: KafkaError) -> KafkaFault {
    KafkaFault(match error {
        // The library's own text would quote the value, which may be a password.
        KafkaError::ClientConfig(_, why, key, _) => format!("{key}: {why}"),
        other => other.to_string(),
    })
}
