//! Reads `reprise.yaml`, which declares a project's environments, roles and plans.

use super::fields::{Named, Reader, parse_age, parse_duration};
use super::model_config::{self, DeclaredModels};
use super::yaml::{self, YamlNode, YamlValue};
use crate::problem::{Mistake, Place, Problem};
use crate::settings::model::HealLimits;
use crate::settings::{BrowserSettings, ReviewSettings, parse_label};
use indexmap::IndexMap;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use url::Url;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub project: Option<String>,
    pub environments: IndexMap<String, DeclaredEnvironment>,
    pub roles: IndexMap<String, Role>,
    pub plans: IndexMap<String, TestPlan>,
    pub models: DeclaredModels,
    pub heal: HealLimits,
    pub review: ReviewSettings,
    pub bars: crate::settings::SensitivityBars,
    /// The minutes of a person's time that one heal or one quarantine is assumed to save.
    pub minutes_saved: Option<u32>,
    /// How long the project's own folder keeps evidence.
    pub keep_evidence: Option<Duration>,
}

#[derive(Clone, Debug)]
pub struct Role {
    pub login: Named,
    /// Each test runs the login test's steps itself, and borrows no session.
    pub signs_in_for_each_test: bool,
}

#[derive(Clone, Debug, Default)]
pub struct DeclaredEnvironment {
    /// The file of the certificate authority to trust.
    pub authority: Option<Named>,
    pub skips_verification: bool,
    pub base_url: Option<Url>,
    pub ready_url: Option<Named>,
    pub variables: BTreeMap<String, String>,
    /// The environment variable that holds each secret, keyed by the secret's name.
    pub secrets: BTreeMap<String, Named>,
    pub browser: BrowserSettings,
    pub headers: Vec<(String, Setting)>,
    pub basic_auth: Option<(Setting, Setting)>,
    pub timeout: Option<Duration>,
    pub allowed_origins: Vec<Url>,
    pub allow_errors: Vec<String>,
    pub labels: BTreeSet<String>,
    pub traceparent: bool,
    pub databases: BTreeMap<String, super::back_ends::DeclaredDatabase>,
    pub mail: Option<super::back_ends::DeclaredMailbox>,
}

/// A value written in the file, where it may hold placeholders, or taken from an environment variable.
#[derive(Clone, Debug)]
pub enum Setting {
    Text(Named),
    FromEnv(Named),
}

#[derive(Clone, Debug, Default)]
pub struct TestPlan {
    pub purpose: Option<String>,
    pub tags: Vec<String>,
    pub exclude_tags: Vec<String>,
    pub tests: Vec<Named>,
}

impl Setting {
    pub fn named(&self) -> &Named {
        let (Self::Text(named) | Self::FromEnv(named)) = self;
        named
    }
}

impl Config {
    /// Returns the placeholders that other environments define and this one does not.
    pub fn lacking_in(&self, environment: &str) -> Vec<String> {
        let placeholders = |declared: &DeclaredEnvironment| {
            let secrets = declared.secrets.keys().map(|name| format!("secret.{name}"));
            BTreeSet::from_iter(declared.variables.keys().cloned().chain(secrets))
        };
        let all = BTreeSet::from_iter(self.environments.values().flat_map(placeholders));
        all.difference(&self.environments.get(environment).map(placeholders).unwrap_or_default()).cloned().collect()
    }

    /// Returns the names of all the environment variables that `reprise.yaml` refers to.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        let own = self.environments.values().flat_map(|environment| {
            let settings = environment
                .headers
                .iter()
                .map(|(_, value)| value)
                .chain(environment.basic_auth.iter().flat_map(|(a, b)| [a, b]))
                .chain(environment.databases.values().map(|database| &database.url))
                .chain(environment.mail.iter().flat_map(|mail| mail.settings()));
            let named =
                settings.filter_map(|setting| if let Setting::FromEnv(named) = setting { Some(named) } else { None });
            environment.secrets.values().chain(named)
        });
        let keys = self.models.default.iter().chain(&self.models.strong).filter_map(|declared| declared.key.as_ref());
        own.chain(keys).map(|named| named.name.as_str())
    }
}

pub fn read(file: &str, source: &str, problems: &mut Vec<Problem>) -> Option<Config> {
    let root = yaml::parse(file, source, problems)?;
    let reader = &mut Reader { problems };
    let fields = reader.fields(
        &root,
        file,
        &["project", "environments", "roles", "plans", "model", "heal", "review", "trust", "keep_evidence"],
    );
    let trust = fields
        .get("trust")
        .map(|node| reader.fields(node, "`trust`", &["sensitivity", "minutes_saved"]))
        .unwrap_or_default();
    let minutes = |text: &str| text.parse().map_err(|_| "give a whole number of minutes".into());
    let section = |name: &str| fields.get(name).copied();
    Some(Config {
        project: section("project").and_then(|node| reader.prose(node, "`project`")),
        environments: each(reader, section("environments"), "`environments`", |r, node| Some(environment(r, node))),
        models: section("model").map(|node| model_config::models(reader, node)).unwrap_or_default(),
        heal: section("heal").map(|node| model_config::heal_limits(reader, node)).unwrap_or_default(),
        review: section("review").map(|node| review(reader, node)).unwrap_or_default(),
        bars: trust.get("sensitivity").map(|node| bars(reader, node)).unwrap_or_default(),
        minutes_saved: reader.parsed(trust.get("minutes_saved"), "`minutes_saved`", minutes),
        keep_evidence: reader.parsed(fields.get("keep_evidence"), "`keep_evidence`", parse_age),
        roles: each(reader, section("roles"), "`roles`", role),
        plans: each(reader, section("plans"), "`plans`", |reader, node| Some(plan(reader, node))),
    })
}

/// Checks an application's address, as `base_url` or `--base-url` gives it.
pub fn parse_base_url(text: &str) -> Result<Url, Mistake> {
    match Url::parse(text) {
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            Err("move the user name and password to `basic_auth`".into())
        }
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err("give a whole address that starts with http:// or https://".into()),
    }
}

fn each<T, C: FromIterator<(String, T)>>(
    reader: &mut Reader,
    node: Option<&YamlNode>,
    what: &str,
    read: impl Fn(&mut Reader, &YamlNode) -> Option<T>,
) -> C {
    let entries = node.map(|node| reader.entries(node, what)).unwrap_or_default();
    entries.into_iter().filter_map(|(name, entry)| Some((name, read(reader, entry.node)?))).collect()
}

fn environment(reader: &mut Reader, node: &YamlNode) -> DeclaredEnvironment {
    let known = [
        "base_url",
        "ready_url",
        "variables",
        "secrets",
        "browser",
        "headers",
        "basic_auth",
        "timeout",
        "allowed_origins",
        "allow_errors",
        "labels",
        "traceparent",
        "databases",
        "mail",
        "tls",
    ];
    let fields = reader.fields(node, "an environment", &known);
    let field = |name: &str| fields.get(name).copied();
    let headers: Vec<(String, Setting)> = each(reader, field("headers"), "`headers`", setting);
    headers.iter().for_each(|(name, value)| check_header(reader, name, &value.named().place));
    let origins = field("allowed_origins").map(super::fields::items).unwrap_or_default();
    let labels = field("labels").map(super::fields::items).unwrap_or_default();
    let tls = field("tls").map(|node| reader.fields(node, "`tls`", &["ca", "verify"])).unwrap_or_default();
    DeclaredEnvironment {
        authority: tls.get("ca").and_then(|node| reader.named(node, "`ca`")),
        skips_verification: reader.flag(tls.get("verify"), "`verify`") == Some(false),
        labels: labels.iter().filter_map(|node| reader.parsed(Some(&node), "a label", parse_label)).collect(),
        traceparent: reader.flag(fields.get("traceparent"), "`traceparent`").unwrap_or_default(),
        allowed_origins: origins
            .iter()
            .filter_map(|node| reader.parsed(Some(&node), "an origin", parse_base_url))
            .collect(),
        allow_errors: reader.addresses(fields.get("allow_errors")),
        base_url: reader.parsed(fields.get("base_url"), "`base_url`", parse_base_url),
        ready_url: field("ready_url").and_then(|node| reader.named(node, "`ready_url`")),
        variables: each(reader, field("variables"), "`variables`", |reader, node| reader.prose(node, "a variable")),
        secrets: each(reader, field("secrets"), "`secrets`", |reader, node| Some(secret(reader, node))),
        browser: field("browser").map(|node| super::browser::browser(reader, node)).unwrap_or_default(),
        headers,
        databases: each(reader, field("databases"), "`databases`", super::back_ends::database),
        mail: field("mail").and_then(|node| super::back_ends::mailbox(reader, node)),
        basic_auth: field("basic_auth").and_then(|node| basic_auth(reader, node)),
        timeout: reader.parsed(fields.get("timeout"), "`timeout`", parse_duration),
    }
}

/// Reads a secret's `{env: NAME}`. A malformed secret is reported and returned with an empty name: it still counts as
/// declared, so that each of its uses is not reported as well.
pub(super) fn secret(reader: &mut Reader, node: &YamlNode) -> Named {
    let variable = match &node.value {
        YamlValue::Map(_) => {
            let fields = reader.fields(node, "a secret", &["env"]);
            required(reader, fields.get("env"), &node.place, "env").and_then(|node| reader.named(node, "`env`"))
        }
        _ => {
            let help = "write `{env: NAME}` and set that environment variable";
            reader.report(&node.place, "a secret's value does not belong in this file", help);
            None
        }
    };
    variable.unwrap_or_else(|| Named { name: String::new(), place: node.place.clone() })
}

pub(super) fn check_header(reader: &mut Reader, name: &str, place: &Place) {
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) {
        reader.report(place, format!("`{name}` is not a header name"), "use letters, digits and `-`");
    }
}

pub(super) fn setting(reader: &mut Reader, node: &YamlNode) -> Option<Setting> {
    match &node.value {
        YamlValue::Map(_) => Some(Setting::FromEnv(secret(reader, node))),
        _ => Some(Setting::Text(Named { name: reader.prose(node, "the value")?, place: node.place.clone() })),
    }
}

fn basic_auth(reader: &mut Reader, node: &YamlNode) -> Option<(Setting, Setting)> {
    let fields = reader.fields(node, "`basic_auth`", &["username", "user", "password"]);
    let user = required(reader, fields.get("username").or(fields.get("user")), &node.place, "username");
    let password = required(reader, fields.get("password"), &node.place, "password");
    Some((setting(reader, user?)?, setting(reader, password?)?))
}

pub(super) fn required<'n>(
    reader: &mut Reader,
    node: Option<&&'n YamlNode>,
    place: &Place,
    key: &str,
) -> Option<&'n YamlNode> {
    if node.is_none() {
        reader.report(place, format!("`{key}` is missing"), format!("add `{key}: …`"));
    }
    node.copied()
}

fn role(reader: &mut Reader, node: &YamlNode) -> Option<Role> {
    let fields = reader.fields(node, "a role", &["login", "sign_in"]);
    let login = required(reader, fields.get("login"), &node.place, "login")?;
    let each = fields
        .get("sign_in")
        .and_then(|node| reader.choice(node, "`sign_in`", &[("once", false), ("each_test", true)]));
    Some(Role { login: reader.named(login, "`login`")?, signs_in_for_each_test: each.unwrap_or(false) })
}

fn plan(reader: &mut Reader, node: &YamlNode) -> TestPlan {
    let fields = reader.fields(node, "a plan", &["tags", "exclude_tags", "tests", "purpose"]);
    TestPlan {
        purpose: fields.get("purpose").and_then(|node| reader.prose(node, "`purpose`")),
        tags: reader.words(fields.get("tags"), "a tag"),
        exclude_tags: reader.words(fields.get("exclude_tags"), "a tag"),
        tests: reader.names(fields.get("tests"), "a test"),
    }
}

fn review(reader: &mut Reader, node: &YamlNode) -> ReviewSettings {
    let fields = reader.fields(node, "`review`", &["deadline", "gate_regressions"]);
    let usual = ReviewSettings::default();
    ReviewSettings {
        deadline: reader.parsed(fields.get("deadline"), "`deadline`", parse_duration).unwrap_or(usual.deadline),
        gate_regressions: reader
            .flag(fields.get("gate_regressions"), "`gate_regressions`")
            .unwrap_or(usual.gate_regressions),
    }
}

fn bars(reader: &mut Reader, node: &YamlNode) -> crate::settings::SensitivityBars {
    let names = std::array::from_fn::<_, 4, _>(|index| crate::test::Priority::ALL[index].as_str());
    let fields = reader.fields(node, "`sensitivity`", &names);
    let mut bars = crate::settings::SensitivityBars::default();
    let percent = |text: &str| {
        let number = text.strip_suffix('%').and_then(|number| number.trim().parse().ok());
        number.filter(|number| *number <= 100).ok_or_else(|| "give a share from 0% to 100%".into())
    };
    for (name, bar) in names.iter().zip(&mut bars.0) {
        *bar = reader.parsed(fields.get(*name), "a bar", percent).unwrap_or(*bar);
    }
    bars
}
