//! Publishing offers to Kafka, a topic for each pool.

use crate::{Coordinator, vault};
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

/// A record is of no use once its offer has gone to another node.
const PRODUCER: [(&str, &str); 5] = [
    ("enable.idempotence", "true"),
    ("linger.ms", "1"),
    ("message.timeout.ms", "3000"),
    ("reconnect.backoff.max.ms", "2000"),
    ("log_level", "0"),
];
const TO_ANSWER: Duration = Duration::from_secs(10);

pub struct Kafka {
    /// What runners are told, too.
    pub settings: BTreeMap<String, String>,
    partitions: i32,
    /// Keeps apart the fleets that share a cluster.
    fleet: String,
    producer: FutureProducer,
    /// `None` while a topic is being made.
    topics: Mutex<HashMap<Pool, Option<String>>>,
}

/// Keeps the library's last complaint, which says more than a time-out does.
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
    /// Whether a broker answers to these settings.
    pub async fn check(settings: BTreeMap<String, String>) -> Result<(), String> {
        use rdkafka::producer::Producer;
        let complaint = Complaint::default();
        let producer: FutureProducer<Complaint> =
            config(&settings, &PRODUCER).create_with_context(complaint.clone()).map_err(describe)?;
        let asked =
            tokio::task::spawn_blocking(move || producer.client().fetch_metadata(None, TO_ANSWER / 2).map(drop)).await;
        let answer = asked.map_err(|error| error.to_string())?.map_err(describe);
        answer.map_err(|why| complaint.0.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or(why))
    }

    pub fn new(settings: BTreeMap<String, String>, partitions: i32, fleet: String) -> Result<Self, String> {
        let producer = config(&settings, &PRODUCER).create().map_err(describe)?;
        Ok(Self { settings, partitions, fleet, producer, topics: Mutex::default() })
    }

    /// Makes the pool's topic, unless it is there.
    pub async fn open(&self, pool: &Pool) -> Result<(), String> {
        let labels = if pool.labels.is_empty() {
            String::new()
        } else {
            format!("-{}", &vault::hash(pool.to_string().as_bytes())[..10])
        };
        let name = format!("reprise-{}-{}{labels}", self.fleet, pool.browser.as_str());
        let admin: AdminClient<_> = config(&self.settings, &[("log_level", "0")]).create().map_err(describe)?;
        // As many replicas as the cluster makes by default.
        let topic = NewTopic::new(&name, self.partitions, TopicReplication::Fixed(-1)).set("retention.ms", "3600000");
        let made = admin.create_topics([&topic], &AdminOptions::new().request_timeout(Some(TO_ANSWER))).await;
        tokio::task::spawn_blocking(move || drop(admin));
        match made.map_err(describe)?.pop() {
            Some(Err((_, code))) if code != RDKafkaErrorCode::TopicAlreadyExists => {
                Err(format!("the topic {name} could not be made: {code}"))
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
}

impl Coordinator {
    /// `None` without Kafka, and until the topic is there.
    pub(crate) fn topic(&self, pool: &Pool) -> Option<String> {
        let kafka = self.kafka.as_ref()?;
        let mut topics = kafka.topics();
        if let Some(known) = topics.get(pool) {
            return known.clone();
        }
        topics.insert(pool.clone(), None);
        let (kafka, pool) = (kafka.clone(), pool.clone());
        tokio::spawn(async move {
            if let Err(why) = kafka.open(&pool).await {
                tracing::warn!("Kafka: {why}");
                tokio::time::sleep(TO_ANSWER).await;
                kafka.topics().remove(&pool);
            }
        });
        None
    }

    /// A record that does not arrive costs its attempt a moment, and nothing else.
    pub(crate) fn publish(&self, topic: String, partition: i32, attempt: AttemptId, traceparent: &str) {
        let (Some(kafka), coordinator) = (self.kafka.clone(), self.clone()) else { return };
        let span = tracing::info_span!(parent: None, "publish", otel.kind = "producer", messaging.system = "kafka", topic, attempt = attempt.as_str());
        let span = trace::under(traceparent, span);
        let context = trace::of(&span).unwrap_or_else(|| traceparent.to_owned());
        let send = async move {
            let value = serde_json::to_vec(&Record { attempt }).unwrap_or_default();
            let headers = OwnedHeaders::new().insert(Header { key: trace::HEADER, value: Some(&context) });
            let record = FutureRecord::<(), _>::to(&topic).partition(partition).payload(&value).headers(headers);
            if kafka.producer.send(record, Duration::ZERO).await.is_err() {
                coordinator.metrics.unpublished.inc();
            }
        };
        tokio::spawn(send.instrument(span));
    }
}

fn config(settings: &BTreeMap<String, String>, more: &[(&str, &str)]) -> ClientConfig {
    settings.clone().into_iter().chain(more.iter().map(|&(key, value)| (key.into(), value.into()))).collect()
}

fn describe(error: KafkaError) -> String {
    match error {
        // The library's own text would quote the value, which may be a password.
        KafkaError::ClientConfig(_, why, key, _) => format!("{key}: {why}"),
        other => other.to_string(),
    }
}
