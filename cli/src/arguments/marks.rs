//! The options of marks, lessons and the web app.

use clap::{Args, Subcommand};

#[derive(Args)]
pub struct MarkArguments {
    /// A run's id, or `last`
    pub run: String,
    /// A test's id or file [default: the run's only test]
    #[arg(long, value_name = "ID")]
    pub test: Option<String>,
    #[arg(long, value_name = "N", required_unless_present = "history")]
    pub step: Option<u32>,
    #[arg(long, value_parser = ["false-fail", "false-pass", "confirmed-bug"], required_unless_present = "history")]
    pub kind: Option<String>,
    /// Why
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// The check that the step should make, or only the text that it should expect
    #[arg(long, alias = "expectation", value_name = "TEXT")]
    pub corrected_expectation: Option<String>,
    /// The action that the step should take, or that a check needs before it
    #[arg(long, alias = "action", value_name = "SENTENCE")]
    pub corrected_action: Option<String>,
    /// Say what the mark would change, and change nothing
    #[arg(long)]
    pub preview: bool,
    /// List the run's marks, as `reprise runs marks` does
    #[arg(long, conflicts_with_all = ["kind", "preview"])]
    pub history: bool,
    /// Print the receipt as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Lessons {
    /// List what repairs and marks have taught, with its confirmations
    List {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Undo a lesson
    Forget { id: String },
}

#[derive(Args)]
pub struct Ui {
    /// A loopback address; with port 0, any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7358", env = "REPRISE_LISTEN")]
    pub listen: std::net::SocketAddr,
    /// How many tests run at once [default: one for each core, and more while cores are idle]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), env = "REPRISE_WORKERS")]
    pub workers: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long, env = "REPRISE_NO_OPEN", value_parser = clap::builder::FalseyValueParser::new())]
    pub no_open: bool,
}
