//! The options of servers and runners. Most are taken as text and checked together, so that one start reports every mistake.

use super::{DriverArgument, Reports};
use clap::builder::FalseyValueParser;
use clap::{Args, Subcommand};
use std::path::PathBuf;

/// The token is taken from REPRISE_TOKEN only, since any user can read a command line.
#[derive(Args, Clone)]
#[command(next_help_heading = "On a server (REPRISE_TOKEN signs in)")]
pub struct Remote {
    /// The server's address; with several, separated by commas, each stands in for the others
    #[arg(long, global = true, value_name = "URL", env = "REPRISE_SERVER", hide_env_values = true)]
    pub server: Option<String>,
    /// A PEM certificate to trust, besides the system's
    #[arg(long, global = true, value_name = "FILE", env = "REPRISE_SERVER_CA")]
    pub server_ca: Option<String>,
    /// The project [default: its name in reprise.yaml, or else its folder's]
    #[arg(long, global = true, value_name = "NAME", env = "REPRISE_PROJECT")]
    pub project: Option<String>,
}

#[derive(Args)]
pub struct Serve {
    /// The address for gRPC and HTTP
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7357", env = "REPRISE_LISTEN")]
    pub listen: String,
    /// The folder for the secret key, and for the database and the evidence if they have no URL
    #[arg(long, value_name = "DIR", default_value = ".reprise/server", env = "REPRISE_DATA")]
    pub data: PathBuf,
    /// Where people open the web app, if that is not by address, such as https://reprise.example.com
    #[arg(long, value_name = "LIST", value_delimiter = ',', env = "REPRISE_PUBLIC_URL")]
    pub public_url: Vec<String>,
    /// The server's PEM certificate chain
    #[arg(long, value_name = "FILE", env = "REPRISE_TLS_CERT")]
    pub tls_cert: Option<String>,
    /// Its PEM private key
    #[arg(long, value_name = "FILE", env = "REPRISE_TLS_KEY")]
    pub tls_key: Option<String>,
    /// How long a runner may be silent before its attempts are queued again
    #[arg(long, value_name = "DURATION", default_value = "20s", env = "REPRISE_LEASE")]
    pub lease: String,
    /// Remove evidence older than this, such as 30d, but for each test's last pass [default: keep it all]
    #[arg(long, value_name = "DURATION", env = "REPRISE_KEEP_EVIDENCE")]
    pub keep_evidence: Option<String>,
    /// postgres://…
    #[arg(long, value_name = "URL", env = "REPRISE_DATABASE_URL", hide_env_values = true)]
    pub database_url: Option<String>,
    /// redis://… or rediss://…
    #[arg(long, value_name = "URL", env = "REPRISE_REDIS_URL", hide_env_values = true)]
    pub redis_url: Option<String>,
    /// s3://bucket/prefix, with the AWS_… variables, or file:///folder
    #[arg(long, value_name = "URL", env = "REPRISE_EVIDENCE_URL", hide_env_values = true)]
    pub evidence_url: Option<String>,
    #[command(flatten)]
    pub kafka: KafkaArguments,
    #[command(flatten, next_help_heading = "The runner inside")]
    pub node: NodeArguments,
}

#[derive(Args)]
#[command(next_help_heading = "Kafka (the SASL password is taken from REPRISE_KAFKA_PASSWORD)")]
pub struct KafkaArguments {
    /// host:port, separated by commas
    #[arg(long, value_name = "LIST", env = "REPRISE_KAFKA_BROKERS")]
    pub kafka_brokers: Option<String>,
    /// plaintext, ssl, sasl_plaintext or sasl_ssl [default: with TLS if there is a user name or a certificate]
    #[arg(long, value_name = "PROTOCOL", env = "REPRISE_KAFKA_SECURITY")]
    pub kafka_security: Option<String>,
    /// plain, scram-sha-256 or scram-sha-512
    #[arg(long, value_name = "NAME", default_value = "plain", env = "REPRISE_KAFKA_MECHANISM")]
    pub kafka_mechanism: String,
    /// The SASL user
    #[arg(long, value_name = "NAME", env = "REPRISE_KAFKA_USERNAME")]
    pub kafka_username: Option<String>,
    /// The PEM certificate that signed the brokers'
    #[arg(long, value_name = "FILE", env = "REPRISE_KAFKA_CA")]
    pub kafka_ca: Option<String>,
    /// A PEM client certificate
    #[arg(long, value_name = "FILE", env = "REPRISE_KAFKA_CERT")]
    pub kafka_cert: Option<String>,
    /// Its PEM private key
    #[arg(long, value_name = "FILE", env = "REPRISE_KAFKA_KEY")]
    pub kafka_key: Option<String>,
    /// For each topic that is made
    #[arg(long, value_name = "N", default_value = "24", env = "REPRISE_KAFKA_PARTITIONS")]
    pub kafka_partitions: String,
}

#[derive(Args)]
pub struct NodeArguments {
    /// How many attempts run at once [default: one for each core, up to 8]
    #[arg(long, value_name = "N", env = "REPRISE_SLOTS")]
    pub slots: Option<String>,
    /// Its name in results [default: the machine's, and the process's id]
    #[arg(long, value_name = "NAME", env = "REPRISE_NAME")]
    pub name: Option<String>,
    /// The browsers that it offers [default: those that are installed]
    #[arg(long, value_name = "LIST", value_delimiter = ',', env = "REPRISE_BROWSERS")]
    pub browsers: Vec<String>,
    /// What else it offers, for the runs that ask for it
    #[arg(long, alias = "label", value_name = "LIST", value_delimiter = ',', env = "REPRISE_LABELS")]
    pub labels: Vec<String>,
    /// How to drive the browser; `auto` is CDP for Chromium and WebDriver for Firefox
    #[arg(long, value_enum, default_value_t = DriverArgument::Auto, env = "REPRISE_DRIVER")]
    pub driver: DriverArgument,
    /// Take browsers from this WebDriver server or grid
    #[arg(long, value_name = "URL", env = "REPRISE_WEBDRIVER_URL", hide_env_values = true)]
    pub webdriver_url: Option<String>,
    /// Capabilities of that grid's own, as a JSON object
    #[arg(long, value_name = "JSON", env = "REPRISE_WEBDRIVER_CAPABILITIES", hide_env_values = true)]
    pub webdriver_capabilities: Option<String>,
    /// After SIGTERM, how long attempts may go on before they are handed back
    #[arg(long, value_name = "DURATION", default_value = "2m", env = "REPRISE_DRAIN")]
    pub drain: String,
    /// More addresses or ranges to keep tests from, such as 10.0.0.0/8
    #[arg(long, value_name = "LIST", value_delimiter = ',', env = "REPRISE_BLOCK")]
    pub block: Vec<String>,
    /// Let tests reach link-local addresses, where a cloud serves this machine's credentials
    #[arg(long, env = "REPRISE_ALLOW_LINK_LOCAL", value_parser = FalseyValueParser::new())]
    pub allow_link_local: bool,
    /// The folder whose SQLite files tests may query [default: none]
    #[arg(long, value_name = "DIR", env = "REPRISE_SQLITE_FOLDER")]
    pub sqlite_folder: Option<std::path::PathBuf>,
}

#[derive(Args)]
pub struct Runner {
    #[command(flatten)]
    pub node: NodeArguments,
    /// Drain once standard input is closed
    #[arg(long, hide = true)]
    pub until_input_ends: bool,
}

#[derive(Args)]
pub struct Autoscale {
    /// The fewest runners
    #[arg(long, value_name = "N", default_value_t = 0, env = "REPRISE_MIN")]
    pub min: u32,
    /// The most
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000), env = "REPRISE_MAX")]
    pub max: u32,
    /// How long a runner must have been needless before it is stopped
    #[arg(long, value_name = "DURATION", default_value = "10s", env = "REPRISE_COOLDOWN")]
    pub cooldown: String,
    #[command(flatten, next_help_heading = "Each runner")]
    pub node: NodeArguments,
}

#[derive(Args)]
pub struct WatchArguments {
    /// A run's id, or `last`
    #[arg(default_value = "last")]
    pub run: String,
    /// Stop waiting after this long, with exit 4
    #[arg(long, value_name = "DURATION", value_parser = reprise_language::files::parse_duration, env = "REPRISE_TIMEOUT")]
    pub timeout: Option<std::time::Duration>,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Subcommand)]
pub enum Tokens {
    /// Make a token and print it, this once
    Create {
        name: String,
        #[arg(long, default_value = "member", value_parser = ["admin", "member", "read-only", "runner"])]
        role: String,
        /// The projects that it is for, besides that of --project [default: all]
        #[arg(long, value_name = "LIST", value_delimiter = ',')]
        projects: Vec<String>,
    },
    /// List the tokens
    List {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// End a token for good
    Revoke {
        /// Its id or its name
        token: String,
        /// Even if it is the last admin token
        #[arg(long)]
        force: bool,
    },
}

#[derive(Subcommand)]
pub enum SecretsCommand {
    /// Store the value of an environment variable that reprise.yaml names, from standard input
    Set { name: String },
    /// List the names of the stored secrets
    List {
        /// With the origins that each may be typed or sent to
        #[arg(long)]
        origins: bool,
    },
    /// Let a stored secret be typed or sent to an origin
    Allow {
        name: String,
        /// Such as https://shop.example.com, or a pattern such as 'https://pr-*.example.com'
        origin: String,
    },
    /// Take an origin away from a stored secret
    Disallow { name: String, origin: String },
    /// Remove a stored secret
    Delete { name: String },
}
