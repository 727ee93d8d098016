//! Benchmarks of the `reprise` binary. Results go to standard output as Markdown, progress to standard error.

mod agent;
mod application;
mod commands;
mod comparison;
mod faults;
mod fixtures;
mod fleet;
mod folder;
mod heal;
mod loopback;
mod playwright;
mod process;
mod reprise;
mod resources;
mod scale;
mod suite;
mod timings;
mod web;

use anyhow::{Result, bail};
use clap::Parser;
use commands::Benchmark;
use reprise::Reprise;
use std::path::PathBuf;

/// Benchmarks Reprise against applications that it starts on this machine.
#[derive(Parser)]
#[command(name = "reprise-loadtest", version)]
struct BenchArguments {
    /// The binary to measure [default: `reprise` beside this program]
    #[arg(long, global = true, value_name = "PATH")]
    reprise: Option<PathBuf>,

    #[command(subcommand)]
    benchmark: Benchmark,
}

#[tokio::main]
async fn main() -> Result<()> {
    let arguments = BenchArguments::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build; use --release for figures worth keeping");
    }
    let reprise = Reprise::locate(arguments.reprise)?;
    // Dropping the benchmark stops its processes and removes its temporary folders.
    tokio::select! {
        result = arguments.benchmark.run(&reprise) => result,
        _ = tokio::signal::ctrl_c() => bail!("interrupted"),
    }
}
