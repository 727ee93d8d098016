//! Times each command, page and tool on a project, and on one with ten times the tests.

use crate::folder::BenchFolder;
use crate::loopback::Server;
use crate::reprise::Reprise;
use crate::scale::{self, Stopwatch};
use crate::timings::Timings;
use anyhow::Result;
use axum::Router;
use axum::routing::get;
use std::num::NonZeroU32;

#[derive(clap::Args)]
pub struct ScaleOptions {
    /// How many tests the smaller project has
    #[arg(long, default_value_t = 300)]
    tests: usize,
    /// How often each project is made and timed
    #[arg(long, default_value = "3")]
    rounds: NonZeroU32,
}

pub async fn run(reprise: &Reprise, ScaleOptions { tests, rounds }: ScaleOptions) -> Result<()> {
    let application = Server::start(Router::new().route("/items/{number}", get("an item"))).await?;
    let mut rows: Vec<(&str, [Timings; 2])> = Vec::new();
    for _ in 0..rounds.get() {
        for (column, tests) in [tests, 10 * tests].into_iter().enumerate() {
            let folder = BenchFolder::new(None)?;
            let mut stopwatch = Stopwatch::new(reprise);
            scale::time_everything(&mut stopwatch, &folder, &application.url(), tests).await?;
            rows.resize_with(stopwatch.laps.len(), Default::default);
            for (row, (name, time)) in rows.iter_mut().zip(stopwatch.laps) {
                row.0 = name;
                row.1[column].push(time);
            }
        }
    }
    println!("| Work | {tests} tests | {} tests | Growth |\n|---|--:|--:|--:|", 10 * tests);
    for (name, timings) in rows {
        let [small, large] = timings.map(|timings| timings.median());
        let growth = large.div_duration_f64(small);
        println!("| {name} | {} ms | {} ms | {growth:.1}× |", small.as_millis(), large.as_millis());
    }
    Ok(())
}
