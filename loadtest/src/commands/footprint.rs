//! What Reprise costs apart from the tests: its start-up time, and its memory as a suite grows.

use crate::folder::{self, BenchFolder};
use crate::loopback::Server;
use crate::reprise::{BenchProject, Reprise};
use crate::timings::Timings;
use crate::{resources, suite};
use anyhow::Result;

const TRIVIAL_TEST: &str = "steps:\n  - I open \"/\"\n  - I see the \"Products\" heading\n";
const TRIVIAL_RUNS: usize = 10;
const SUITE_SIZES: [usize; 2] = [40, 400];

pub async fn run(reprise: &Reprise) -> Result<()> {
    let workspace = BenchFolder::new(None)?;
    let shop = Server::start(reprise_shop::app()).await?;

    let trivial = BenchProject { folder: workspace.join("trivial"), base_url: shop.url(), tests: 1 };
    let timings = time_trivial_test(reprise, &trivial).await?;
    let mut rows = vec![format!("| One trivial test, median of {TRIVIAL_RUNS} (min–max) | {timings} |")];

    for tests in SUITE_SIZES {
        let project = BenchProject { folder: workspace.join(&format!("suite-{tests}")), base_url: shop.url(), tests };
        let megabytes = peak_memory(reprise, &project).await? as f64 / 1e6;
        rows.push(format!("| Peak memory of the `reprise` process, {tests} tests | {megabytes:.1} MB |"));
    }

    println!("| Measure | Result |\n|---|---|\n{}", rows.join("\n"));
    Ok(())
}

async fn time_trivial_test(reprise: &Reprise, project: &BenchProject) -> Result<Timings> {
    eprintln!("timing one trivial test");
    suite::write_reprise_project(&[], &project.folder)?;
    folder::write(&project.folder.join("home.test.yaml"), TRIVIAL_TEST)?;
    // The first run also writes the recording and creates the history, so it is not timed.
    reprise.time(project, &[]).await?;
    let mut timings = Timings::default();
    for _ in 0..TRIVIAL_RUNS {
        timings.push(reprise.time(project, &[]).await?);
    }
    Ok(timings)
}

async fn peak_memory(reprise: &Reprise, project: &BenchProject) -> Result<u64> {
    eprintln!("watching memory over {} tests", project.tests);
    suite::write_reprise_project(&suite::generate(project.tests), &project.folder)?;
    let running = reprise.start(project, &[])?;
    let (finished, bytes) = resources::peak_during(running.id(), running.finish()).await?;
    project.ensure_passed(&finished?)?;
    Ok(bytes)
}
