//! What it costs to test the tests, and what that finds in a real suite.

use crate::application::{DJANGO, RunningApplication};
use crate::folder::{self, BenchFolder};
use crate::loopback::Server;
use crate::process::{Finished, RunningProcess};
use crate::reprise::{BenchProject, Reprise};
use crate::suite;
use crate::timings::Timings;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const ROUNDS: usize = 3;
const WORKERS: u32 = 2;
/// Each test has five, on two pages of the shop.
const CHECKS: usize = 10_000;
const TEST: &str = r#"steps:
  - I open "/"
  - I see "$12.00" in the row "Blue mug"
  - I see the "Products" heading
  - I click "Linen apron"
  - the title contains "Linen apron"
  - the "Quantity" field has the value "1"
  - I see "Add to cart"
"#;

pub async fn run(reprise: &Reprise) -> Result<()> {
    let workspace = BenchFolder::new(None)?;
    let requests = Arc::new(AtomicUsize::new(0));
    let counter = requests.clone();
    let count = move |request: axum::extract::Request| {
        counter.fetch_add(1, Relaxed);
        std::future::ready(request)
    };
    let shop = Server::start(reprise_shop::app().layer(axum::middleware::map_request(count))).await?;

    let forty = BenchProject { folder: workspace.join("forty"), base_url: shop.url(), tests: 40 };
    suite::write_reprise_project(&suite::generate(forty.tests), &forty.folder)?;
    println!("The shop. {}", sensitivity(reprise, &forty).await?);

    let admin = RunningApplication::start(DJANGO).await?;
    let real = BenchProject { folder: workspace.join("django"), base_url: admin.url(), tests: 19 };
    DJANGO.copy_project(&real.folder)?;
    println!("The Django admin. {}", sensitivity(reprise, &real).await?);
    for report in [&["strength"][..], &["sensitivity", "show"]] {
        println!("{}", ask(reprise, &real, report).await?.stdout);
    }
    admin.stop().await?;

    let large = BenchProject { folder: workspace.join("large"), base_url: shop.url(), tests: CHECKS / 5 };
    suite::write_reprise_project(&[], &large.folder)?;
    (0..large.tests).try_for_each(|number| folder::write(&large.folder.join(format!("{number}.test.yaml")), TEST))?;
    eprintln!("running {} tests, to store their evidence", large.tests);
    reprise.time(&large, &[]).await?;
    let before = requests.load(Relaxed);
    let mut timings = Timings::default();
    for _ in 0..ROUNDS {
        let judged = ask(reprise, &large, &["strength"]).await?;
        ensure!(
            judged.stdout.contains(&format!("{CHECKS} checks judged again")),
            "not every check was judged: {}",
            judged.stderr
        );
        timings.push(judged.wall_time);
    }
    println!("Strength of {CHECKS} checks: {timings}, with {} requests to the shop.", requests.load(Relaxed) - before);
    Ok(())
}

/// The waits are the times of the steps that failed, shared between the workers.
async fn sensitivity(reprise: &Reprise, project: &BenchProject) -> Result<String> {
    reprise.time(project, &[]).await?;
    let [mut normal, mut seeded, mut waits] = [(); 3].map(|()| Timings::default());
    for _ in 0..ROUNDS {
        normal.push(reprise.time(project, &[]).await?);
        let finished = ask(
            reprise,
            project,
            &["sensitivity", "--json", "--base-url", &project.base_url, "--workers", &WORKERS.to_string()],
        )
        .await?;
        let report: Value = serde_json::from_str(&finished.stdout).with_context(|| finished.stderr.clone())?;
        let run: Value = serde_json::from_str(
            &ask(reprise, project, &["runs", "show", report["run"].as_str().unwrap_or_default(), "--json"])
                .await?
                .stdout,
        )?;
        let steps = run["tests"]
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(|test| test["attempts"][0]["steps"].as_array())
            .flatten();
        waits.push(
            Duration::from_millis(
                steps.filter(|step| step["status"] == "failed").filter_map(|step| step["duration_ms"].as_u64()).sum(),
            ) / WORKERS,
        );
        seeded.push(finished.wall_time);
    }
    let ratio = seeded.median().saturating_sub(waits.median()).div_duration_f64(normal.median());
    Ok(format!("A normal run: {normal}. Sensitivity: {seeded}, of which {waits} in waits; the rest is {ratio:.2}×."))
}

async fn ask(reprise: &Reprise, project: &BenchProject, args: &[&str]) -> Result<Finished> {
    RunningProcess::start(reprise.bare_command().args(args).current_dir(&project.folder))?.finish().await
}
