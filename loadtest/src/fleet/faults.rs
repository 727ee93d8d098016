//! What is done to the fleet while it works.

use super::now;
use super::stage::FleetStage;
use anyhow::{Context, Result, ensure};
use rdkafka::consumer::{Consumer, StreamConsumer};
use rdkafka::producer::{FutureProducer, FutureRecord};
use rdkafka::{ClientConfig, Message};
use rustix::process::{Pid, Signal, kill_process};
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout_at};

/// Between one fault's end and the next.
const CALM: Duration = Duration::from_secs(3);
const MEDDLING: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum FleetFault {
    KillRunner,
    KillCoordinator,
    /// Past its lease, and then woken
    FreezeRunner,
    /// Each is sent again to every partition, among malformed ones
    BadRecords,
    RestartRedis,
    RestartKafka,
    RestartPostgres,
    RestartS3,
    /// For longer than a lease
    KillAllCoordinators,
}

pub struct Done {
    pub fault: FleetFault,
    pub from: i64,
    pub to: i64,
}

/// One after another. A fault that finds no work in hand would show nothing, so that is an error.
pub async fn inflict(stage: &mut FleetStage<'_>, faults: &[FleetFault]) -> Result<Vec<Done>> {
    let mut done = Vec::new();
    for &fault in faults {
        sleep(CALM).await;
        let victim = busiest_runner(stage).await.with_context(|| format!("no work was left for {fault:?}"))?;
        let from = now();
        eprintln!("fault: {fault:?}");
        let past_a_lease = stage.layout.lease + Duration::from_secs(5);
        match fault {
            FleetFault::KillRunner => {
                stage.runners[victim].kill().await?;
                stage.runners[victim] = stage.runner(victim)?;
            }
            FleetFault::FreezeRunner => {
                let pid = stage.runners[victim]
                    .id()
                    .and_then(|id| Pid::from_raw(id as i32))
                    .context("the runner has ended")?;
                kill_process(pid, Signal::STOP)?;
                sleep(past_a_lease).await;
                kill_process(pid, Signal::CONT)?;
            }
            FleetFault::KillCoordinator => kill_coordinators(stage, 1, CALM).await?,
            FleetFault::KillAllCoordinators => kill_coordinators(stage, stage.coordinators.len(), past_a_lease).await?,
            FleetFault::BadRecords => meddle(stage).await?,
            FleetFault::RestartRedis => stage.restart_service("redis").await?,
            FleetFault::RestartKafka => stage.restart_service("kafka").await?,
            FleetFault::RestartPostgres => stage.restart_service("postgres").await?,
            FleetFault::RestartS3 => stage.restart_service("s3").await?,
        }
        done.push(Done { fault, from, to: now() });
    }
    Ok(done)
}

async fn busiest_runner(stage: &FleetStage<'_>) -> Option<usize> {
    for _ in 0..100 {
        let runners = stage.status().await.map(|status| status.runners).unwrap_or_default();
        if let Some(runner) = runners.iter().filter(|runner| runner.busy > 0).max_by_key(|runner| runner.busy) {
            return runner.name.strip_prefix("node-")?.parse().ok();
        }
        sleep(Duration::from_millis(100)).await;
    }
    None
}

async fn kill_coordinators(stage: &mut FleetStage<'_>, count: usize, pause: Duration) -> Result<()> {
    for coordinator in &mut stage.coordinators[..count] {
        coordinator.kill().await?;
    }
    sleep(pause).await;
    for index in 0..count {
        stage.coordinators[index] = stage.coordinator(index)?;
    }
    Ok(())
}

/// Repeats the records of the past and, while their offers are still open, those that come meanwhile.
async fn meddle(stage: &FleetStage<'_>) -> Result<()> {
    let topic = format!("reprise-{}-chromium", stage.query("SELECT content FROM settings WHERE name = 'fleet'").await?);
    let mut config = ClientConfig::new();
    config.set("bootstrap.servers", &stage.variables["REPRISE_KAFKA_BROKERS"]);
    let producer: FutureProducer = config.clone().set("linger.ms", "0").create()?;
    let consumer: StreamConsumer =
        config.set("group.id", format!("{topic}-meddler")).set("auto.offset.reset", "earliest").create()?;
    consumer.subscribe(&[&topic])?;
    let mut sent = Vec::new();
    let mut send = |value: &[u8]| {
        let record = |partition| FutureRecord::to(&topic).key("meddled").partition(partition as i32).payload(value);
        sent.extend((0..stage.layout.partitions).filter_map(|partition| producer.send_result(record(partition)).ok()));
    };
    let malformed: [&[u8]; 6] =
        [b"", b"\xff\x00\xfe", b"{\"attempt\": 7}", b"{\"attempt\": \"no.such\\u0000\"}", b"[", &[b'x'; 200_000]];
    malformed.into_iter().for_each(&mut send);
    let deadline = Instant::now() + MEDDLING;
    let mut repeated = 0;
    while let Ok(record) = timeout_at(deadline, consumer.recv()).await {
        if let Some(value) = record.as_ref().ok().filter(|record| record.key().is_none()).and_then(Message::payload) {
            send(value);
            repeated += 1;
        }
    }
    let delivered =
        futures::future::join_all(sent).await.iter().filter(|delivery| matches!(delivery, Ok(Ok(_)))).count();
    eprintln!("  {repeated} records repeated; {delivered} bad ones delivered in all");
    ensure!(repeated > 0 && delivered > 0, "no record was there to repeat");
    Ok(())
}
