//! The environment that a run uses, with its secrets looked up.

use super::origins::Binding;
use super::{Refusal, SuiteOptions, Surroundings};
use crate::files::Named;
use crate::files::config::{self, Config, Setting};
use crate::placeholder::Values;
use crate::problem::{Mistake, Place, Problem, suggest};
use crate::secret::Secret;
use crate::settings::model::{HealLimits, Model, Tier};
use crate::settings::{BrowserSettings, TlsSettings};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use url::Url;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Environment {
    pub name: String,
    pub base_url: Option<Url>,
    pub ready_url: Option<Url>,
    pub variables: BTreeMap<String, String>,
    pub secrets: BTreeMap<String, Secret>,
    /// Where those of the secrets that a server stores may go, by the secrets' names.
    #[serde(default)]
    pub bindings: BTreeMap<String, Binding>,
    pub browser: BrowserSettings,
    /// Extra request headers, which are sent to the origin of `base_url` and to no other.
    pub headers: Vec<(String, Secret)>,
    /// Credentials that are masked though no placeholder names them.
    pub hidden: Vec<Secret>,
    pub timeout: Option<Duration>,
    /// The origins that a model may visit, besides that of `base_url`.
    pub allowed_origins: Vec<Url>,
    /// The addresses whose server errors do not count against a test.
    #[serde(default)]
    pub allow_errors: Vec<String>,
    pub heal: HealLimits,
    /// The labels that a server's runner must have to be given this environment's attempts.
    pub labels: BTreeSet<String>,
    /// Whether to send a `traceparent` header, which tells the application the trace that a request belongs to.
    pub traceparent: bool,
    #[serde(default)]
    pub databases: BTreeMap<String, super::TestDatabase>,
    #[serde(default)]
    pub mailbox: Option<super::Mailbox>,
    #[serde(default)]
    pub tls: TlsSettings,
}

impl Environment {
    /// Resolves an address that a step gives. A path goes under `base_url`, keeping any folder that the base has.
    pub fn address(&self, text: &str) -> Result<Url, Mistake> {
        let text = text.trim();
        if let Ok(url) = Url::parse(text) {
            let is_web = matches!(url.scheme(), "http" | "https");
            return is_web
                .then_some(url)
                .ok_or_else(|| "only paths and http:// or https:// addresses can be opened".into());
        }
        let base = self.base_url.as_ref().ok_or("a path needs `base_url` in reprise.yaml, or --base-url")?;
        let prefix = base.path().trim_end_matches('/');
        let has_prefix =
            text.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']));
        let path = if has_prefix && text.starts_with('/') {
            text.to_owned()
        } else {
            format!("{prefix}/{}", text.trim_start_matches('/'))
        };
        Url::parse(&format!("{}{path}", base.origin().ascii_serialization())).map_err(|error| error.to_string().into())
    }

    pub fn allows(&self, address: &str) -> bool {
        Url::parse(address).is_ok_and(|url| {
            self.base_url.iter().chain(&self.allowed_origins).any(|allowed| allowed.origin() == url.origin())
        })
    }

    /// Returns whether a request goes to the application rather than to a third party. The application's API may be on
    /// another port or a sibling host.
    pub fn is_own(&self, url: &Url) -> bool {
        let site = |url: &Url| {
            url.domain()
                .and_then(|domain| Some(domain.split_once('.')?.1.to_owned()))
                .filter(|parent| parent.contains('.'))
        };
        let is_sibling = |base: &Url| {
            url.host() == base.host()
                || site(url).is_some_and(|parent| {
                    Some(&parent) == site(base).as_ref() || Some(parent.as_str()) == base.domain()
                })
        };
        self.base_url.as_ref().is_none_or(is_sibling) || self.allows(url.as_str())
    }

    /// Resolves a setting from `reprise.yaml` to its value. If the value is missing, the error says how to supply it.
    pub(super) fn setting(
        &self,
        setting: &Setting,
        outside: &dyn Surroundings,
        is_address: bool,
    ) -> Result<Secret, Mistake> {
        let values = Values { variables: self.variables.clone(), secrets: self.secrets.clone(), unique: String::new() };
        let fill = if is_address { Values::fill_address } else { Values::fill };
        match setting {
            Setting::FromEnv(Named { name, .. }) => outside
                .variable(name)
                .filter(|value| !value.expose().is_empty())
                .ok_or_else(|| outside.how_to_set(name))
                .map_err(Into::into),
            Setting::Text(text) => fill(&values, &text.name, &jiff::ZonedDateTime::default()).map(Secret::new),
        }
    }

    /// Returns the application's address as a key. Runs with the same key share their locks.
    pub fn key(&self) -> String {
        self.base_url.as_ref().map_or_else(String::new, |url| url.as_str().trim_end_matches('/').to_owned())
    }
}

pub(super) fn resolve(
    config: &Config,
    options: &SuiteOptions,
    outside: &dyn Surroundings,
    refusal: &mut Refusal,
) -> Option<(Environment, config::DeclaredEnvironment)> {
    let chosen = match &options.environment {
        Some(name) => config.environments.get_key_value(name),
        None => config.environments.first(),
    };
    if let (Some(name), None) = (&options.environment, chosen) {
        refusal.usage.push(format!("unknown environment `{name}`: {}", suggest(name, config.environments.keys())));
        return None;
    }
    let (name, declared) =
        chosen.map_or_else(|| ("default".into(), Default::default()), |(name, e)| (name.clone(), e.clone()));
    let problems = &mut refusal.problems;
    let look_up = |variable: &str| outside.variable(variable).filter(|value| !value.expose().is_empty());
    let mut environment = Environment {
        name,
        base_url: options.base_url.clone().or(declared.base_url.clone()),
        variables: declared.variables.clone(),
        browser: BrowserSettings { name: options.browser.unwrap_or(declared.browser.name), ..declared.browser.clone() },
        timeout: declared.timeout,
        allowed_origins: declared.allowed_origins.clone(),
        allow_errors: declared.allow_errors.clone(),
        heal: config.heal,
        labels: &declared.labels | &options.labels,
        traceparent: declared.traceparent,
        ..Environment::default()
    };
    for (name, variable) in &declared.secrets {
        environment.bindings.extend(outside.binding(&variable.name).map(|binding| (name.clone(), binding)));
        match look_up(&variable.name) {
            Some(value) if value.expose().len() > Secret::MAX_BYTES => {
                problems.push(variable.place.problem(format!("the secret `{name}` is over the limit of 16 KiB"), ""));
            }
            None if options.every_secret && !variable.name.is_empty() => {
                problems.push(unset_secret(name, variable, outside))
            }
            value => environment.secrets.extend(value.map(|value| (name.clone(), value))),
        }
    }
    environment.tls = match &declared.authority {
        _ if declared.skips_verification => TlsSettings::Unverified,
        Some(file) => super::usage::authority(file, outside)
            .map_err(|problem| problems.push(problem))
            .map_or(TlsSettings::Usual, TlsSettings::Authority),
        None => TlsSettings::Usual,
    };
    if let Some(ready) = &declared.ready_url {
        let invalid = |help| problems.push(ready.place.problem("`ready_url` cannot be used", help));
        environment.ready_url = environment.address(&ready.name).map_err(invalid).ok();
    }
    let mut read = |setting: &Setting| {
        let mut base_url = environment.base_url.iter();
        problems.extend(base_url.find_map(|url| environment.check_destination(setting, url, outside).err()));
        let value = environment.setting(setting, outside, false).and_then(single_line);
        let value = value.map_err(|help| problems.push(unusable(&setting.named().place, help.to_string()))).ok()?;
        if matches!(setting, Setting::FromEnv(_)) {
            environment.hidden.push(value.clone());
        }
        Some(value)
    };
    let mut headers: Vec<_> =
        declared.headers.iter().filter_map(|(name, value)| Some((name.clone(), read(value)?))).collect();
    if let Some((user, password)) = &declared.basic_auth
        && let (Some(user), Some(password)) = (read(user), read(password))
    {
        let pair = data_encoding::BASE64.encode(format!("{}:{}", user.expose(), password.expose()).as_bytes());
        headers.push(("Authorization".to_owned(), Secret::new(format!("Basic {pair}"))));
        environment.hidden.push(Secret::new(pair));
    }
    environment.headers = headers;
    Some((environment, declared))
}

/// Returns a tier's model with its key, or the reason why there is none. The strong tier falls back on the default.
pub(super) fn model(config: &Config, tier: Tier, outside: &dyn Surroundings) -> Result<Model, Mistake> {
    let declared = match tier {
        Tier::None => return Err("the model is switched off".into()),
        Tier::Strong => config.models.strong.as_ref().or(config.models.default.as_ref()),
        Tier::Default => config.models.default.as_ref(),
    };
    let declared = declared.ok_or("no `model` is set in reprise.yaml")?;
    let look_up = |variable: &Named| {
        outside.binding(&variable.name).map_or(Ok(()), |binding| binding.check(&declared.model.url))?;
        let key = outside.variable(&variable.name).filter(|key| !key.expose().is_empty());
        key.ok_or_else(|| Mistake::from(format!("the model's key is not in {}", variable.name)))
    };
    Ok(Model { key: declared.key.as_ref().map(look_up).transpose()?, ..declared.model.clone() })
}

pub(super) fn unset_secret(name: &str, variable: &Named, outside: &dyn Surroundings) -> Problem {
    variable.place.problem(format!("the secret `{name}` is not set"), outside.how_to_set(&variable.name))
}

fn unusable(place: &Place, help: String) -> Problem {
    place.problem("this value cannot be sent", help)
}

fn single_line(value: Secret) -> Result<Secret, Mistake> {
    let text = value.expose().trim();
    match text.contains(char::is_control) {
        true => Err("a header's value must be one line".into()),
        false => Ok(Secret::new(text)),
    }
}
