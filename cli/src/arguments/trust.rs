//! The options of the commands that test the tests.

use super::{Filter, Pending, SelectionArguments};
use clap::{Args, Subcommand};
use std::path::PathBuf;

/// Which tests a report is about.
#[derive(Args, Default)]
pub struct TopicArguments {
    #[command(flatten)]
    pub filter: Filter,
    /// Print it as JSON
    #[arg(long)]
    pub json: bool,
}

/// A report that begins with a run.
#[derive(Args)]
pub struct RunningArguments {
    #[command(flatten)]
    pub choice: SelectionArguments,
    /// The browser, in place of the environment's
    #[arg(long, value_parser = super::browser_name(), env = "REPRISE_BROWSER")]
    pub browser: Option<super::BrowserName>,
    /// How many tests run at once [default: one for each core, and more while cores are idle]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), env = "REPRISE_WORKERS")]
    pub workers: Option<u16>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Checks {
    #[command(flatten)]
    Pending(Pending),
    /// List the changes to what checks expect, and the tickets that are exercised
    History(TopicArguments),
}

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct SensitivityArguments {
    #[command(subcommand)]
    pub command: Option<Misses>,
    #[command(flatten)]
    pub running: RunningArguments,
    /// Write the report as a page that stands alone
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Misses {
    /// Show what each test did with its latest defect, and run nothing
    Show {
        #[command(flatten)]
        about: TopicArguments,
        /// Write the report as a page that stands alone
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
    },
    /// Say what is to be made of a defect that a test missed
    Mark {
        /// A test's id or file
        test: String,
        #[arg(value_parser = ["will-fix", "risk-accepted", "equivalent", "not-exercised", "wrong-layer", "transient"])]
        decision: String,
        /// Why, in at least 10 characters; only will-fix needs none
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct HealthArguments {
    #[command(subcommand)]
    pub command: Option<FlagCommand>,
    #[command(flatten)]
    pub about: TopicArguments,
}

#[derive(Subcommand)]
pub enum FlagCommand {
    /// Flag a test as flaky, whatever its results; it still runs, and its failure still counts
    Quarantine { test: String },
    /// Keep a test out of quarantine, whatever its results
    Release { test: String },
    /// Let a test's results decide again
    Unflag { test: String },
}

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Maintain {
    #[command(subcommand)]
    pub command: Option<UpkeepCommand>,
    #[command(flatten)]
    pub running: RunningArguments,
    /// Judge each test by its latest run, and run nothing
    #[arg(long)]
    pub no_run: bool,
    /// Say which locators would be updated, and change no test
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Subcommand)]
pub enum UpkeepCommand {
    /// Write a test's suggested fixes into it
    Accept { test: String },
    /// Skip a test for good; it stays in its file, and every run says so
    Retire {
        test: String,
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
}

impl TopicArguments {
    pub fn choice(&self) -> SelectionArguments {
        SelectionArguments { filter: self.filter.clone(), ..SelectionArguments::default() }
    }
}
