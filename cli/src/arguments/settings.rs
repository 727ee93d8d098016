//! Checks the options of a server or a runner, and reports all their mistakes together.

use super::{DriverArgument, KafkaArguments, NodeArguments, Remote};
use crate::exit::CommandError;
use ipnet::IpNet;
use reprise_domain::scheduling::Abilities;
use reprise_engine::programs;
use reprise_language::files::parse_duration;
use reprise_language::problem::Mistake;
use reprise_language::secret::Secret;
use reprise_language::settings::{BrowserName, parse_label};
use reprise_model::EgressPolicy;
use reprise_proto::Link;
use reprise_runner::{Driver, Launch, Slots};
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::time::Duration;
use url::Url;

/// The faults found in the settings. Each mistake names its variable, and none quotes a URL, which may hold a password.
#[derive(Default)]
pub struct BadSettings {
    mistakes: Vec<String>,
    /// The faults of settings that are well formed but do not work, such as a database that does not answer.
    pub failures: Vec<String>,
}

pub struct NodeSettings {
    pub runner: reprise_runner::Settings,
    pub launch: Launch,
    pub drain: Duration,
}

impl BadSettings {
    pub fn add(&mut self, variable: &str, why: impl std::fmt::Display) {
        self.mistakes.push(format!("REPRISE_{variable}: {why}"));
    }

    /// Parses a setting and records any mistake. An empty value counts as not being set.
    pub fn read<T>(
        &mut self,
        variable: &str,
        text: Option<&String>,
        parse: impl FnOnce(&str) -> Result<T, Mistake>,
    ) -> Option<T> {
        parse(given(text)?).map_err(|why| self.add(variable, why)).ok()
    }

    pub fn url(&mut self, variable: &str, text: Option<&String>, schemes: &[&str]) -> Option<Url> {
        self.read(variable, text, |text| parse_url(text, schemes))
    }

    pub fn file(&mut self, variable: &str, path: Option<&String>) -> Option<String> {
        self.read(variable, path, |path| {
            std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}")).map_err(Into::into)
        })
    }

    pub fn number(&mut self, variable: &str, text: Option<&String>, range: RangeInclusive<u32>) -> Option<u32> {
        let help = || format!("give a number from {} to {}", range.start(), range.end());
        self.read(variable, text, |text| {
            text.parse().ok().filter(|number| range.contains(number)).ok_or_else(help).map_err(Into::into)
        })
    }

    /// Returns the value if no fault was recorded, and otherwise an error that lists them all.
    pub fn or<T>(self, value: Option<T>) -> Result<T, CommandError> {
        let lines: Vec<&String> = self.mistakes.iter().chain(&self.failures).collect();
        let text = match &lines[..] {
            [] => return value.ok_or_else(|| CommandError::unable("the settings cannot be used")),
            [only] => only.to_string(),
            all => all
                .iter()
                .fold(format!("{} settings cannot be used", all.len()), |text, line| format!("{text}\n  {line}")),
        };
        Err(if self.mistakes.is_empty() { CommandError::Unable(text) } else { CommandError::Usage(text) })
    }
}

pub fn given(text: Option<&String>) -> Option<&str> {
    text.map(|text| text.trim()).filter(|text| !text.is_empty())
}

pub fn secret(variable: &str) -> Option<Secret> {
    given(std::env::var(variable).ok().as_ref()).map(Secret::new)
}

fn parse_url(text: &str, schemes: &[&str]) -> Result<Url, Mistake> {
    let help = || format!("give a URL that starts with {}://", schemes.join(":// or "));
    Url::parse(text).ok().filter(|url| schemes.contains(&url.scheme())).ok_or_else(help).map_err(Into::into)
}

/// The slots of a run on this machine.
pub fn local_slots(workers: Option<u16>) -> Slots {
    workers.map_or_else(Slots::measured, |count| Slots::exactly(count.into()))
}

pub fn machine_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

pub type Capabilities = serde_json::Map<String, serde_json::Value>;

/// The text may hold a grid's key, so an error does not quote it.
pub fn capabilities(text: &str) -> Result<Capabilities, Mistake> {
    serde_json::from_str(text).map_err(|_| r#"write a JSON object, such as {"se:name": "shop"}"#.into())
}

pub fn driver(grid: Option<Url>, capabilities: Capabilities, protocol: DriverArgument) -> Driver {
    match (grid, protocol) {
        (Some(url), _) => Driver::Grid { url, capabilities },
        (None, DriverArgument::Webdriver) => Driver::WebDriver,
        (None, DriverArgument::Auto) => Driver::Fastest,
    }
}

impl Remote {
    pub fn is_set(&self) -> bool {
        given(self.server.as_ref()).is_some()
    }

    pub fn link(&self, faults: &mut BadSettings) -> Option<Link> {
        let list =
            |text: &str| text.split(',').map(|url| parse_url(url, &["http", "https"])).collect::<Result<Vec<_>, _>>();
        let servers = faults.read("SERVER", self.server.as_ref(), list);
        let authority = faults.file("SERVER_CA", self.server_ca.as_ref());
        if !self.is_set() {
            faults.add("SERVER", "this command needs a server: set the variable, or give --server URL");
        }
        let link = Link::remote(&servers?, secret("REPRISE_TOKEN").as_ref(), authority.as_ref().map(String::as_bytes));
        link.map_err(|why| faults.add("SERVER", why)).ok()
    }
}

impl NodeArguments {
    /// Checks a runner's options. `least` is the fewest slots allowed, and a missing browser is a fault only if there
    /// are slots.
    pub fn check(&self, least: u32, faults: &mut BadSettings) -> NodeSettings {
        let slots = faults.number("SLOTS", self.slots.as_ref(), least..=1000).unwrap_or(Slots::measured().least);
        let own = faults
            .read("WEBDRIVER_CAPABILITIES", self.webdriver_capabilities.as_ref(), capabilities)
            .unwrap_or_default();
        let driver =
            driver(faults.url("WEBDRIVER_URL", self.webdriver_url.as_ref(), &["http", "https"]), own, self.driver);
        let browser = |name: &str| {
            BrowserName::from_word(&name.to_lowercase())
                .ok_or(format!("`{name}` is not chromium or firefox"))
                .map_err(Into::into)
        };
        let range = |text: &str| {
            text.parse()
                .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
                .map_err(|_| format!("`{text}` is not an address or a range"))
                .map_err(Into::into)
        };
        let mut abilities = Abilities {
            browsers: self.browsers.iter().filter_map(|name| faults.read("BROWSERS", Some(name), browser)).collect(),
            labels: self.labels.iter().filter_map(|label| faults.read("LABELS", Some(label), parse_label)).collect(),
        };
        if abilities.browsers.is_empty() {
            let all = BrowserName::ALL.iter().copied();
            abilities.browsers = all.filter(|name| programs::find_for(*name, &driver).is_ok()).collect();
        }
        let wanted = abilities.browsers.iter().copied().chain(abilities.browsers.is_empty().then(BrowserName::default));
        faults.failures.extend(
            wanted.filter(|_| slots > 0).filter_map(|name| Some(programs::find_for(name, &driver).err()?.to_string())),
        );
        let blocked: Vec<IpNet> =
            self.block.iter().filter_map(|text| faults.read("BLOCK", Some(text), range)).collect();
        let egress_policy = EgressPolicy::new(!self.allow_link_local, &blocked);
        let name = given(self.name.as_ref())
            .map_or_else(|| format!("{}-{}", machine_name(), std::process::id()), str::to_owned);
        let drain =
            |text: &str| if text.trim_end_matches('s') == "0" { Ok(Duration::ZERO) } else { parse_duration(text) };
        NodeSettings {
            drain: faults.read("DRAIN", Some(&self.drain), drain).unwrap_or_default(),
            launch: Launch {
                driver,
                headed: false,
                egress_policy: egress_policy.clone(),
                files: reprise_engine::Files::Within(self.sqlite_folder.clone()),
            },
            runner: reprise_runner::Settings { name, slots: Slots::exactly(slots), abilities, egress_policy },
        }
    }
}

impl KafkaArguments {
    /// Checks the Kafka options and returns them as librdkafka's settings. The certificate files' contents are
    /// included, so that runners need no copies of them.
    pub fn check(&self, faults: &mut BadSettings) -> Option<BTreeMap<String, String>> {
        let one_of = |choices: &'static [&str]| {
            move |text: &str| {
                Some(text.to_lowercase())
                    .filter(|word| choices.contains(&&**word))
                    .ok_or(format!("give one of {}", choices.join(", ")))
                    .map_err(Into::into)
            }
        };
        let brokers = |text: &str| {
            match text.contains(['@', ' ']) && !text.contains(", ") {
                true => Err("give host:port, separated by commas".to_owned()),
                false => Ok(text.replace(' ', "")),
            }
            .map_err(Into::into)
        };
        let before = faults.mistakes.len();
        let user = given(self.kafka_username.as_ref());
        let password = secret("REPRISE_KAFKA_PASSWORD");
        let [ca, cert, key] =
            [("KAFKA_CA", &self.kafka_ca), ("KAFKA_CERT", &self.kafka_cert), ("KAFKA_KEY", &self.kafka_key)]
                .map(|(variable, path)| faults.file(variable, path.as_ref()));
        let usual = if user.is_some() {
            "sasl_ssl"
        } else if ca.is_some() || cert.is_some() {
            "ssl"
        } else {
            "plaintext"
        };
        let security = faults.read(
            "KAFKA_SECURITY",
            self.kafka_security.as_ref(),
            one_of(&["plaintext", "ssl", "sasl_plaintext", "sasl_ssl"]),
        );
        let security = security.unwrap_or_else(|| usual.to_owned());
        let mechanism = faults.read(
            "KAFKA_MECHANISM",
            Some(&self.kafka_mechanism),
            one_of(&["plain", "scram-sha-256", "scram-sha-512"]),
        );
        if security.starts_with("sasl") != user.is_some() || user.is_some() != password.is_some() {
            faults.add(
                "KAFKA_USERNAME",
                "SASL needs both this and REPRISE_KAFKA_PASSWORD, and a protocol that starts with sasl_",
            );
        }
        let all = [
            ("bootstrap.servers", Some(faults.read("KAFKA_BROKERS", self.kafka_brokers.as_ref(), brokers)?)),
            ("security.protocol", Some(security)),
            ("sasl.mechanism", mechanism.filter(|_| user.is_some()).map(|name| name.to_uppercase())),
            ("sasl.username", user.map(str::to_owned)),
            ("sasl.password", password.map(|password| password.expose().to_owned())),
            ("ssl.ca.pem", ca),
            ("ssl.certificate.pem", cert),
            ("ssl.key.pem", key),
        ];
        (faults.mistakes.len() == before)
            .then(|| all.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect())
    }
}
