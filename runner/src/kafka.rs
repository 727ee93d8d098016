//! Reads the Kafka records that offer attempts. The nodes of a pool are one consumer group.

use futures::FutureExt;
use rdkafka::ClientConfig;
use rdkafka::consumer::{Consumer, StreamConsumer};
use rdkafka::error::KafkaResult;
use rdkafka::message::{Headers, Message, OwnedMessage};
use reprise_proto::v1::poll_request::Partitions;
use reprise_proto::{Record, trace};
use std::collections::BTreeMap;
use std::sync::Arc;
use tokio::sync::watch;

const SETTINGS: [(&str, &str); 8] = [
    ("enable.auto.offset.store", "false"),
    ("auto.offset.reset", "earliest"),
    ("partition.assignment.strategy", "cooperative-sticky"),
    ("session.timeout.ms", "10000"),
    ("heartbeat.interval.ms", "1000"),
    // Fetches are kept short, because a newly assigned partition has to wait for the fetch in flight.
    ("fetch.wait.max.ms", "200"),
    ("reconnect.backoff.max.ms", "2000"),
    ("log_level", "0"),
];
const MOST_RECORDS: usize = 500;

pub struct Consumers {
    /// The librdkafka settings, which are empty if the server does not use Kafka.
    settings: BTreeMap<String, String>,
    /// The consumer of each topic, or `None` for a topic that this node cannot read.
    by_topic: watch::Sender<BTreeMap<String, Option<Arc<StreamConsumer>>>>,
}

#[derive(Default)]
pub struct Batch {
    /// The ids of the offered attempts, each with the trace context of its record.
    pub attempts: BTreeMap<String, Option<String>>,
    offsets: BTreeMap<(String, i32), i64>,
}

impl Consumers {
    pub fn new(settings: BTreeMap<String, String>) -> Self {
        Self { settings, by_topic: watch::Sender::default() }
    }

    /// Subscribes to those of the topics that this node is not yet reading.
    pub fn read(&self, topics: &[String]) {
        for topic in topics.iter().filter(|topic| !self.by_topic.borrow().contains_key(*topic)) {
            let unread = |error: &_| tracing::warn!("{topic} cannot be read, so its work is polled for: {error}");
            let consumer = self.subscribe(topic).inspect_err(unread).ok().map(Arc::new);
            self.by_topic.send_modify(|all| drop(all.insert(topic.clone(), consumer)));
        }
    }

    fn subscribe(&self, topic: &str) -> KafkaResult<StreamConsumer> {
        let own = SETTINGS.into_iter().chain([("group.id", topic)]).map(|(key, value)| (key.into(), value.into()));
        let consumer: StreamConsumer =
            self.settings.clone().into_iter().chain(own).collect::<ClientConfig>().create()?;
        consumer.subscribe(&[topic]).map(|()| consumer)
    }

    pub fn partitions(&self) -> BTreeMap<String, Partitions> {
        let assigned = |(topic, consumer): (&String, &Option<Arc<StreamConsumer>>)| {
            let numbers =
                consumer.as_ref()?.assignment().ok()?.elements().iter().map(|each| each.partition()).collect();
            Some((topic.clone(), Partitions { numbers }))
        };
        self.by_topic.borrow().iter().filter_map(assigned).collect()
    }

    /// Waits for a record, and returns it in a batch with any others that have already arrived.
    pub async fn next(&self) -> Batch {
        let mut topics = self.by_topic.subscribe();
        loop {
            let consumers: Vec<_> = topics.borrow_and_update().values().flatten().cloned().collect();
            let mut records = futures::stream::select_all(consumers.iter().map(|consumer| consumer.stream()));
            let mut batch = Batch::default();
            tokio::select! {
                _ = topics.changed() => continue,
                // An error is ignored. It means that a broker is down, and librdkafka goes on trying to reach it.
                Some(record) = futures::StreamExt::next(&mut records) => record.iter().for_each(|record| batch.add(&record.detach())),
            }
            let waiting = std::iter::from_fn(|| futures::StreamExt::next(&mut records).now_or_never().flatten());
            waiting.take(MOST_RECORDS).flatten().for_each(|record| batch.add(&record.detach()));
            return batch;
        }
    }

    pub fn store_offsets(&self, batch: Batch) {
        for ((topic, partition), offset) in batch.offsets {
            if let Some(Some(consumer)) = self.by_topic.borrow().get(&topic) {
                // If the partition has gone to another node, that one reads the record again and loses its claim.
                let _ = consumer.store_offset(&topic, partition, offset);
            }
        }
    }
}

impl Drop for Consumers {
    /// Drops the consumers on another thread. Leaving a consumer group blocks, for a long time if the broker is down,
    /// and must not keep the process from ending.
    fn drop(&mut self) {
        let consumers = self.by_topic.send_replace(BTreeMap::new());
        if !consumers.is_empty() {
            std::thread::spawn(move || drop(consumers));
        }
    }
}

impl Batch {
    fn add(&mut self, message: &OwnedMessage) {
        self.offsets.insert((message.topic().to_owned(), message.partition()), message.offset());
        let Ok(Record { attempt }) = serde_json::from_slice(message.payload().unwrap_or_default()) else {
            return tracing::warn!("record {} of {} is malformed, and is skipped", message.offset(), message.topic());
        };
        let context = message.headers().and_then(|headers| headers.iter().find(|header| header.key == trace::HEADER));
        let context = context.and_then(|header| trace::well_formed(str::from_utf8(header.value?).ok()?));
        self.attempts.entry(attempt.to_string()).or_insert(context);
    }
}
