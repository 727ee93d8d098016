//! The command line.

mod fleet;
mod help;
mod marks;
pub mod settings;
mod team;
mod trust;

pub use fleet::*;
pub use marks::*;
pub use team::*;
pub use trust::*;

use clap::builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use reprise_language::files::config::parse_base_url;
use reprise_language::settings::BrowserName;
use reprise_language::settings::model::Tier;
use reprise_language::suite::Shard;
use std::path::PathBuf;
use url::Url;

/// Browser tests in plain language
#[derive(Parser)]
#[command(name = "reprise", version, help_template = help::template(&TopCommand::augment_subcommands(clap::Command::default())))]
pub struct Arguments {
    #[command(subcommand)]
    pub command: TopCommand,
    #[command(flatten)]
    pub remote: Remote,
}

#[derive(Subcommand)]
pub enum TopCommand {
    /// Run tests in a browser
    Run(Box<RunArguments>),
    /// Report every mistake in the project's files, with no browser
    Check(SelectionArguments),
    /// Start a project with one test
    Init(Init),
    /// Say what is missing on this machine, and how to install it
    Doctor,
    /// Read, follow and cancel runs
    #[command(subcommand)]
    Runs(RunsCommand),
    /// Print a run's review
    Review {
        /// A run's id, or `last`
        #[arg(default_value = "last")]
        run: String,
        /// Print it as Markdown
        #[arg(long)]
        markdown: bool,
    },
    /// Explain why one test of a run did not pass
    Diagnose {
        /// A run's id, or `last`
        run: String,
        /// A test's id or file
        test: String,
    },
    /// List what changed from one run to another
    Compare { from: String, to: String },
    /// What only a person can fix
    #[command(subcommand)]
    Todos(TodosCommand),
    /// Review the heals that passing tests have kept
    ///
    /// An accepted heal's new words are written into its step, and a rejected heal is never made again.
    #[command(subcommand)]
    Heals(Pending<HealChoice>),
    /// Review the checks that a model made of free-form sentences, and see how checks have changed
    #[command(subcommand)]
    Checks(Checks),
    /// Show how far a plan's results can be trusted
    Trust {
        #[command(flatten)]
        about: TopicArguments,
        /// List what no test uses or checks, and what the tests rest on
        #[arg(long)]
        gaps: bool,
    },
    /// Find the checks that would let a wrong answer through, from stored evidence
    Strength(TopicArguments),
    /// Run each test with one seeded defect, and count what is caught
    Sensitivity(Box<SensitivityArguments>),
    /// Show flaky tests and repeated errors
    Health(HealthArguments),
    /// Find the tests that no longer match the application, and update their locators
    Maintain(Box<Maintain>),
    /// Open the web app on this project
    Ui(Ui),
    /// What repairs and marks have taught Reprise
    #[command(subcommand, alias = "learned")]
    Lessons(Lessons),
    /// Hold today's rules against the examples that marks have left
    Eval {
        /// Print the examples as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print where a run's time went
    Trace {
        /// A run's id, or `last`
        #[arg(default_value = "last")]
        run: String,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Serve a team, in one process or as one coordinator of a fleet
    Serve(Box<Serve>),
    /// Take attempts from a server and run them in browsers on this machine
    Runner(Runner),
    /// Keep as many runners on this machine as a server has work for
    Autoscale(Autoscale),
    /// Show a server's runners and how much work there is
    Fleet {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Make and revoke a server's tokens
    #[command(subcommand)]
    Tokens(Tokens),
    /// Keep a project's secrets on a server
    #[command(subcommand)]
    Secrets(SecretsCommand),
    /// Keep a project's tests on a server
    #[command(subcommand)]
    Tests(TestsCommand),
    /// Review proposed changes to tests, and merge them
    #[command(subcommand)]
    Changes(Changes),
    /// Draft new words for the steps that a run found outdated
    ProposeFixes(ProposeFixes),
    /// Tie a server's project to GitHub, GitLab, Slack, Teams, email or a webhook
    #[command(subcommand)]
    Connections(ConnectionsCommand),
    /// Start a server's runs by the clock
    #[command(subcommand)]
    Schedules(SchedulesCommand),
    /// Serve a coding agent over standard input and output
    Mcp(Mcp),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone, Default)]
pub struct Filter {
    /// Test files, folders or ids [default: every test]
    pub paths: Vec<PathBuf>,
    /// Only the tests of this plan in reprise.yaml
    #[arg(long, value_name = "NAME", env = "REPRISE_PLAN")]
    pub plan: Option<String>,
    /// Only tests with this tag; may be repeated
    #[arg(long, value_delimiter = ',', env = "REPRISE_TAG")]
    pub tag: Vec<String>,
    /// Leave out tests with this tag; may be repeated
    #[arg(long, value_name = "TAG", value_delimiter = ',', env = "REPRISE_EXCLUDE_TAG")]
    pub exclude_tag: Vec<String>,
}

/// Which tests, against what.
#[derive(Args, Default)]
pub struct SelectionArguments {
    #[command(flatten)]
    pub filter: Filter,
    /// Only part I of N
    #[arg(long, value_name = "I/N", env = "REPRISE_SHARD")]
    pub shard: Option<Shard>,
    /// The environment in reprise.yaml [default: the first]
    #[arg(long, value_name = "NAME", env = "REPRISE_ENV")]
    pub env: Option<String>,
    /// The application's address, in place of the environment's
    #[arg(long, value_name = "URL", value_parser = parse_base_url, env = "REPRISE_BASE_URL", hide_env_values = true)]
    pub base_url: Option<Url>,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub choice: SelectionArguments,
    /// Only the tests that the changed files may affect, and those tagged critical
    #[arg(long, env = "REPRISE_AFFECTED", value_parser = FalseyValueParser::new())]
    pub affected: bool,
    /// Run main's tests with the proposals of --branch, in place of this folder's files
    #[arg(long, env = "REPRISE_STORED", value_parser = FalseyValueParser::new())]
    pub stored: bool,
    /// The browser, in place of the environment's
    #[arg(long, value_parser = browser_name(), env = "REPRISE_BROWSER")]
    pub browser: Option<BrowserName>,
    /// How many tests run at once [default: one for each core, and more while cores are idle]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), env = "REPRISE_WORKERS")]
    pub workers: Option<u16>,
    /// Which steps keep a picture
    #[arg(long, value_enum, default_value_t = Pictures::Failures, env = "REPRISE_EVIDENCE")]
    pub evidence: Pictures,
    /// Which of the models in reprise.yaml to use
    #[arg(long, value_parser = tier(), default_value = "default", env = "REPRISE_MODEL")]
    pub model: Tier,
    /// Exit 1 if a test passed only with a heal
    #[arg(long, env = "REPRISE_FAIL_ON_HEAL", value_parser = FalseyValueParser::new())]
    pub fail_on_heal: bool,
    /// Exit 1 if a test passed only on a rerun
    #[arg(long, env = "REPRISE_FAIL_ON_FLAKY", value_parser = FalseyValueParser::new())]
    pub fail_on_flaky: bool,
    /// Exit 0 if an earlier commit already failed in just the same way
    #[arg(long, env = "REPRISE_GATE_REGRESSIONS", value_parser = FalseyValueParser::new())]
    pub gate_regressions: bool,
    /// Review the first attempts without running any test again
    #[arg(long, env = "REPRISE_NO_RERUNS", value_parser = FalseyValueParser::new())]
    pub no_reruns: bool,
    /// Show the browser's windows
    #[arg(long, env = "REPRISE_HEADED", value_parser = FalseyValueParser::new())]
    pub headed: bool,
    /// How to drive the browser; `auto` is CDP for Chromium and WebDriver for Firefox
    #[arg(long, value_enum, default_value_t = DriverArgument::Auto, env = "REPRISE_DRIVER")]
    pub driver: DriverArgument,
    /// Take browsers from this WebDriver server or grid
    #[arg(long, value_name = "URL", env = "REPRISE_WEBDRIVER_URL", hide_env_values = true)]
    pub webdriver_url: Option<Url>,
    /// Capabilities of that grid's own, as a JSON object
    #[arg(long, value_name = "JSON", env = "REPRISE_WEBDRIVER_CAPABILITIES", hide_env_values = true)]
    pub webdriver_capabilities: Option<String>,
    /// On a server, only runners with this label; may be repeated
    #[arg(long, value_delimiter = ',', value_parser = reprise_language::settings::parse_label, env = "REPRISE_LABEL")]
    pub label: Vec<String>,
    /// Stop waiting after this long, with exit 4; on a server the run goes on
    #[arg(long, value_name = "DURATION", value_parser = reprise_language::files::parse_duration, env = "REPRISE_TIMEOUT")]
    pub timeout: Option<std::time::Duration>,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub origin: Origin,
}

#[derive(Args, Default)]
#[command(next_help_heading = "What is being tested (filled in on GitHub Actions and GitLab CI)")]
pub struct Origin {
    /// The application's commit
    #[arg(long, value_name = "SHA", env = "REPRISE_COMMIT")]
    pub commit: Option<String>,
    /// Its branch, which also picks the proposals and recordings of stored tests
    #[arg(long, value_name = "NAME", env = "REPRISE_BRANCH")]
    pub branch: Option<String>,
    /// The branch to compare with [default: main or master]
    #[arg(long, value_name = "NAME", env = "REPRISE_BASE_BRANCH")]
    pub base_branch: Option<String>,
    /// Its pull or merge request
    #[arg(long, value_name = "NUMBER", env = "REPRISE_PR")]
    pub pr: Option<String>,
    /// Have the server report a status and a comment: `auto` in a CI job, or the request's number
    #[arg(long, value_name = "auto|NUMBER", env = "REPRISE_MR")]
    pub mr: Option<String>,
    /// The repository to report to, such as acme/shop [default: the CI job's, or the project's only one]
    #[arg(long, value_name = "PATH", requires = "mr", env = "REPRISE_REPOSITORY")]
    pub repository: Option<String>,
    /// Who or what started the run
    #[arg(long, value_name = "NAME", env = "REPRISE_TRIGGERED_BY")]
    pub triggered_by: Option<String>,
    /// The deployment's name or version
    #[arg(long, value_name = "NAME", env = "REPRISE_DEPLOYMENT")]
    pub deployment: Option<String>,
}

#[derive(Subcommand)]
pub enum TodosCommand {
    /// List the open todos
    List {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Close a todo; if its need comes back, a new one is opened
    Done { id: i64 },
}

#[derive(Args)]
pub struct Reports {
    /// Print the result as JSON, and all else on standard error
    #[arg(long)]
    pub json: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE", env = "REPRISE_JUNIT")]
    pub junit: Option<PathBuf>,
    /// Write a self-contained HTML report
    #[arg(long, value_name = "FILE", env = "REPRISE_HTML")]
    pub html: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Pictures {
    Failures,
    All,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum DriverArgument {
    Auto,
    Webdriver,
}

#[derive(Args)]
pub struct Init {
    /// The folder of the new project
    #[arg(default_value = ".")]
    pub folder: PathBuf,
    /// The application's address
    #[arg(long, value_name = "URL", value_parser = parse_base_url, default_value = "http://127.0.0.1:8000")]
    pub base_url: Url,
}

#[derive(Subcommand)]
pub enum RunsCommand {
    /// List the latest runs
    List {
        #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1000))]
        limit: u32,
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a run, one of its tests, or one step's evidence
    Show(Show),
    /// Follow a run from its start, and exit as `reprise run` would
    Watch(WatchArguments),
    /// Say that a step's result was wrong, or that its bug is real
    Mark(MarkArguments),
    /// List a run's marks, and what each changed
    Marks {
        /// A run's id, or `last`
        #[arg(default_value = "last")]
        run: String,
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Cancel a run
    Cancel {
        /// A run's id, or `last`
        run: String,
    },
    /// Remove this folder's old pictures and snapshots, apart from those of each test's last pass
    Prune {
        /// What counts as old, such as 12h or 30d [default: `keep_evidence` in reprise.yaml, or else everything]
        #[arg(long, value_name = "AGE", value_parser = reprise_language::files::parse_age)]
        older_than: Option<std::time::Duration>,
    },
    /// Bring all of a run's pictures and snapshots from the server into .reprise/evidence
    Fetch {
        /// A run's id, or `last`
        #[arg(default_value = "last")]
        run: String,
    },
}

#[derive(Args)]
pub struct Show {
    /// A run's id, or `last`
    #[arg(default_value = "last")]
    pub run: String,
    /// Show every step of this test
    #[arg(long, value_name = "ID")]
    pub test: Option<String>,
    /// Print this step's evidence as JSON
    #[arg(long, value_name = "N", requires = "test")]
    pub step: Option<u32>,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Subcommand)]
pub enum Pending<Choice: Args = Which> {
    /// List those that wait for a decision
    List {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Agree with them, in this folder's files
    Accept(Choice),
    /// Discard them
    Reject(Choice),
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("whose").required(true))]
pub struct Which {
    /// A test's id or file
    #[arg(group = "whose")]
    pub test: Option<String>,
    /// Only this step of the test
    #[arg(long, value_name = "N", requires = "test")]
    pub step: Option<usize>,
    /// Those of every test
    #[arg(long, group = "whose")]
    pub all: bool,
}

#[derive(Args)]
pub struct HealChoice {
    #[command(flatten)]
    pub which: Which,
    /// Only the heal with this version, which `heals list` prints
    #[arg(long, value_name = "VERSION")]
    pub seen: Option<String>,
}

fn tier() -> impl TypedValueParser<Value = Tier> {
    PossibleValuesParser::new(Tier::ALL.iter().map(|tier| tier.as_str()))
        .map(|name| Tier::from_word(&name).unwrap_or_default())
}

fn browser_name() -> impl TypedValueParser<Value = BrowserName> {
    PossibleValuesParser::new(BrowserName::ALL.iter().map(|name| name.as_str()))
        .map(|name| BrowserName::from_word(&name).unwrap_or_default())
}
