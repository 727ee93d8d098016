//! The options of stored tests, change sets, connections, schedules and the server for coding agents.

use clap::{ArgGroup, Args, Subcommand};
use reprise_domain::notifications::connection::ConnectionKind;
use reprise_language::files::config::parse_base_url;

#[derive(Subcommand)]
pub enum TestsCommand {
    /// Propose this folder's changes on a branch, or store it as main
    #[command(group = ArgGroup::new("where").required(true))]
    Push {
        /// Propose what differs from main, for review
        #[arg(long, value_name = "NAME", group = "where")]
        branch: Option<String>,
        /// Replace main's files with this folder's, with no review
        #[arg(long, group = "where")]
        main: bool,
        /// Undo the changes to main that this folder has not seen
        #[arg(long, conflicts_with = "branch")]
        force: bool,
        /// Print the change set as JSON
        #[arg(long, conflicts_with = "main")]
        json: bool,
    },
    /// Bring the server's files into this folder
    Pull {
        /// With this branch's proposals
        #[arg(long, value_name = "NAME")]
        branch: Option<String>,
        /// Overwrite a file that has changed both here and there
        #[arg(long)]
        force: bool,
    },
    /// List main's revisions, newest first
    Revisions {
        /// Only those before this one
        #[arg(long, value_name = "NUMBER")]
        before: Option<u32>,
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Make main as a revision left it, in a new revision
    Restore {
        /// Its number, from `reprise tests revisions`
        revision: u32,
        /// The newest revision that you have seen. Nothing is restored if main has a newer one
        #[arg(long, value_name = "NUMBER")]
        latest: Option<u32>,
    },
    /// List the tests that are kept
    List {
        /// With this branch's proposals
        #[arg(long, value_name = "NAME")]
        branch: Option<String>,
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Subcommand)]
pub enum Changes {
    /// List the change sets
    List {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show each proposal with its diff, and what it does to checks
    Show(Set),
    /// Accept proposals; main changes only with the merge
    Accept(Proposals),
    /// Reject proposals, which the branch's runs then leave out
    Reject(Proposals),
    /// Settle a conflict with main for the proposal, which must then be accepted again
    Keep(Proposals),
    /// Apply what has been accepted, and drop the rest
    Merge(Ending),
    /// End a change set, and apply nothing
    Close(Ending),
}

#[derive(Args)]
pub struct Set {
    /// A branch, or its ticket's key
    pub branch: String,
    /// Print the change set as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Ending {
    #[command(flatten)]
    pub set: Set,
    /// Only if the change set still has this version, which `changes show` prints
    #[arg(long, value_name = "VERSION")]
    pub seen: Option<String>,
}

#[derive(Args)]
pub struct Proposals {
    #[command(flatten)]
    pub set: Set,
    /// Files or test ids; with `@VERSION` from `changes show`, only if that is still what is proposed
    #[arg(required_unless_present = "all")]
    pub paths: Vec<String>,
    /// All that await it
    #[arg(long, conflicts_with = "paths")]
    pub all: bool,
}

#[derive(Args)]
pub struct ProposeFixes {
    /// A run's id, or `last`
    #[arg(default_value = "last")]
    pub run: String,
    /// Propose them in this branch's change set [default: for stored tests the run's, and otherwise print a diff]
    #[arg(long, value_name = "NAME")]
    pub branch: Option<String>,
    /// Write them into this folder's files
    #[arg(long, conflicts_with = "branch")]
    pub write: bool,
    /// Print them as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum ConnectionsCommand {
    /// Add one, or replace the one of that name
    Add(Box<NewConnection>),
    /// List them, with what waits and what has gone wrong
    List {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Send a message, or read the repository, now
    Test { name: String },
    /// Remove one, and drop what waits for it
    Remove { name: String },
}

/// Its secrets are taken from variables, since any user can read a command line.
#[derive(Args)]
#[command(
    after_help = "Set CONNECTION_URL (a webhook, an SMTP server, or a provider that you host), CONNECTION_TOKEN (a provider's) \
                        and CONNECTION_SECRET (what webhooks are signed with)."
)]
pub struct NewConnection {
    #[arg(value_parser = Vec::from_iter(ConnectionKind::ALL.iter().map(|kind| kind.as_str())))]
    pub kind: String,
    /// What to call it [default: its kind]
    #[arg(long)]
    pub name: Option<String>,
    /// For GitHub and GitLab, such as acme/shop
    #[arg(long, value_name = "PATH")]
    pub repository: Option<String>,
    /// The plan that is maintained after a merge [default: every test]
    #[arg(long, value_name = "NAME")]
    pub plan: Option<String>,
    /// An email's sender
    #[arg(long, value_name = "ADDRESS")]
    pub from: Option<String>,
    /// Its recipients, with commas
    #[arg(long, value_name = "LIST")]
    pub to: Option<String>,
    /// Notify only when a run is not verified
    #[arg(long)]
    pub only_failures: bool,
}

#[derive(Subcommand)]
pub enum SchedulesCommand {
    /// Add one, or replace the one of that name
    Add {
        name: String,
        /// Five fields, such as "0 6 * * MON-FRI"
        cron: String,
        /// An IANA name, such as Europe/Paris
        #[arg(long, default_value = "UTC")]
        zone: String,
        /// The plan in reprise.yaml [default: every test]
        #[arg(long, value_name = "NAME")]
        plan: Option<String>,
        /// The environment [default: the first]
        #[arg(long, value_name = "NAME")]
        env: Option<String>,
    },
    /// List them, with their next times
    List {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove one
    Remove { name: String },
}

/// Where an agent's browser goes is for the person who starts it to say.
#[derive(Args)]
pub struct Mcp {
    /// The environment in reprise.yaml [default: the first]
    #[arg(long, value_name = "NAME", env = "REPRISE_ENV")]
    pub env: Option<String>,
    /// The application's address, in place of the environment's
    #[arg(long, value_name = "URL", value_parser = parse_base_url, env = "REPRISE_BASE_URL", hide_env_values = true)]
    pub base_url: Option<url::Url>,
    /// Print the skill file for coding agents, and exit
    #[arg(long)]
    pub skill: bool,
}
