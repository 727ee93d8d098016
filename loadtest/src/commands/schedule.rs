//! How well a fleet packs tests of very different lengths, and how soon a small run starts behind a large one.

use crate::fleet::client;
use crate::fleet::stage::{FleetStage, Layout};
use crate::fleet::workload::{NOWHERE, SimulatedTest, submission};
use crate::reprise::Reprise;
use anyhow::{Context, Result, ensure};
use reprise_proto::{Wire, v1};
use std::time::Duration;

const SLOW: u32 = 3;
const NODES: [u32; 8] = [SLOW, 1, 1, 1, 1, 1, 1, 1];
const SLOTS: u32 = 4;
const SHORTEST: Duration = Duration::from_millis(80);

pub async fn run(reprise: &Reprise) -> Result<()> {
    let layout = Layout { nodes: NODES.into(), slots: SLOTS, partitions: 3, ..Layout::default() };
    let stage = FleetStage::start(reprise, layout, None).await?;
    println!(
        "| Tests | Work ÷ capacity | Longest on the slow node | With no history | With history | Ratio |\n|---|---|---|---|---|---|"
    );
    let measure = async {
        for count in [200, 520] {
            pack(&stage, count).await?;
        }
        overtake(&stage).await
    };
    tokio::time::timeout(Duration::from_secs(600), measure).await.context("the runs did not end in time")?
}

/// The lengths are spread evenly over the logarithm, from 1 to 100, in no order.
async fn pack(stage: &FleetStage<'_>, count: u32) -> Result<()> {
    let mut lengths: Vec<Duration> =
        (0..count).map(|index| SHORTEST.mul_f64(100f64.powf(f64::from(index) / f64::from(count - 1)))).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut lengths);
    let capacity: f64 = NODES.iter().map(|slowness| f64::from(SLOTS) / f64::from(*slowness)).sum();
    let spread = lengths.iter().sum::<Duration>().div_f64(capacity);
    let longest = SHORTEST * 100 * SLOW;
    let tests: Vec<SimulatedTest> = lengths
        .into_iter()
        .enumerate()
        .map(|(index, length)| SimulatedTest { id: format!("of{count}-{index}"), length })
        .collect();
    let mut times = Vec::new();
    for _ in 0..2 {
        let began = tokio::time::Instant::now();
        let run = finish(stage, &tests).await?;
        times.push(began.elapsed());
        ensure!(run.verdict() == v1::Verdict::Verified, "run {} is {:?}", run.id, run.verdict());
    }
    let ratio = times[1].div_duration_f64(spread.max(longest));
    println!("| {count} | {spread:.1?} | {longest:.1?} | {:.1?} | {:.1?} | {ratio:.2} |", times[0], times[1]);
    Ok(())
}

async fn overtake(stage: &FleetStage<'_>) -> Result<()> {
    let test = |name: &str, index: u64| SimulatedTest {
        id: format!("{name}-{index}"),
        length: Duration::from_millis(1000 + index * 37 % 2000),
    };
    let [large, small] = [("large", 5000), ("small", 5)]
        .map(|(name, count)| (0..count).map(|index| test(name, index)).collect::<Vec<_>>());
    let large = client::submit(&stage.link, &submission("", NOWHERE, &large)).await?;
    tokio::time::sleep(Duration::from_secs(5)).await;
    let small = finish(stage, &small).await?;
    stage
        .link
        .persist(|_| false, async |wire: Wire| wire.runs().cancel(v1::RunRef { run: large.clone() }).await)
        .await?;
    let attempts = |run: v1::Run| run.tests.into_iter().flat_map(|test| test.attempts).collect::<Vec<_>>();
    let small = attempts(small);
    let large = attempts(client::get(&stage.link, &large).await?);
    let ready = small[0].ready_at;
    let starts = || small.iter().map(|attempt| attempt.started_at);
    let first = starts().min().unwrap_or(ready);
    let last = starts().max().unwrap_or(ready);
    // An attempt that ends frees a slot at once, but one that was offered before `ready` may start after it.
    let freed = large
        .iter()
        .filter_map(|attempt| attempt.finished_at)
        .filter(|at| *at >= ready)
        .min()
        .context("no slot came free")?;
    let ahead = large.iter().filter(|attempt| (freed..last).contains(&attempt.started_at)).count();
    println!(
        "\nBehind 5,000 tests, a run of 5 found a slot free after {} ms. Its first test started after {} ms and its last after {} ms; \
         {ahead} of the large run's started in between.",
        freed - ready,
        first - ready,
        last - ready
    );
    Ok(())
}

async fn finish(stage: &FleetStage<'_>, tests: &[SimulatedTest]) -> Result<v1::Run> {
    let run = client::submit(&stage.link, &submission("", NOWHERE, tests)).await?;
    client::get(&stage.link, &client::watch(&stage.link, run, 0).await?.run).await
}
