//! How long the web app's pages take, with many runs stored and on a very large run.

use crate::fleet::client;
use crate::fleet::stage::{FleetStage, Layout};
use crate::fleet::workload::{NOWHERE, SimulatedTest, submission};
use crate::reprise::Reprise;
use crate::web::WebSession;
use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use std::time::Duration;
use tokio::time::Instant;

const REQUESTS: usize = 10;

#[derive(clap::Args)]
pub struct PagesOptions {
    /// How many runs of two tests are stored first
    #[arg(long, default_value_t = 10_000)]
    runs: usize,
    /// How many tests each of the last two runs has. One in ten fails in the second
    #[arg(long, default_value_t = 5_000)]
    tests: usize,
    /// Use SQLite and files, and none of the services
    #[arg(long)]
    embedded: bool,
}

pub async fn run(reprise: &Reprise, options: PagesOptions) -> Result<()> {
    let layout = Layout { nodes: vec![1; 2], slots: 100, embedded: options.embedded, ..Layout::default() };
    let stage = FleetStage::start(reprise, layout, None).await?;
    let large = tokio::time::timeout(Duration::from_secs(1200), fill(&stage, &options)).await??;
    let web = WebSession::sign_in(stage.url(), &stage.token).await?;
    let lists = ["/", &format!("/?page={}", options.runs / 40), "/?standing=broken", "/?q=no-such-branch"];
    let others = ["/todos", "/heals", "/lessons", "/fleet", "/settings"];
    let of_the_run = ["", "/tests", "/tests?q=t49", "/timeline", "/chat", "/replay?test=t0-fails", "/replay?test=t1"];
    let paths = lists.iter().chain(&others).map(|path| (path.to_string(), path.to_string()));
    let paths = paths.chain(of_the_run.map(|path| (format!("/runs/RUN{path}"), format!("/runs/{large}{path}"))));
    println!("| Page | Median | Slowest | Size |\n|---|---|---|---|");
    for (name, path) in paths {
        let mut times = Vec::new();
        let mut size = 0;
        for _ in 0..REQUESTS {
            let began = Instant::now();
            size = web.get(&path).await?;
            times.push(began.elapsed().as_millis());
        }
        times.sort_unstable();
        println!("| `{name}` | {} ms | {} ms | {} kB |", times[REQUESTS / 2], times[REQUESTS - 1], size.div_ceil(1000));
    }
    Ok(())
}

/// Everything is really run, by simulated runners. Gives the last run's id.
async fn fill(stage: &FleetStage<'_>, options: &PagesOptions) -> Result<String> {
    let finish = async |count: usize, fails: &dyn Fn(usize) -> bool| {
        let id = |number| format!("t{number}{}", if fails(number) { "-fails" } else { "" });
        let tests: Vec<SimulatedTest> =
            (0..count).map(|number| SimulatedTest { id: id(number), length: Duration::ZERO }).collect();
        let run = client::submit(&stage.link, &submission("", NOWHERE, &tests)).await?;
        anyhow::Ok(client::watch(&stage.link, run, 0).await?.run)
    };
    let small = stream::iter(0..options.runs).map(async |run| finish(2, &|test| run % 20 + test == 0).await.map(drop));
    small.buffer_unordered(64).try_collect::<()>().await?;
    finish(options.tests, &|_| false).await?;
    finish(options.tests, &|test| test % 10 == 0).await
}
