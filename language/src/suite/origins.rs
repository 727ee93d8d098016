//! Where a secret that a server stores may be typed or sent.

use super::{Environment, Surroundings};
use crate::files::back_ends::DeclaredPassword;
use crate::files::config::{Config, Setting};
use crate::placeholder::{self, Placeholder};
use crate::problem::{Mistake, Problem};
use crate::secret::Mask;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use url::Url;

/// A stored secret's name, with the origins that an admin has allowed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub project: String,
    pub variable: String,
    /// Origins, and patterns in which `*` stands for any part of the host's first label, or for the port.
    pub origins: BTreeSet<String>,
}

impl Binding {
    /// Fails unless the secret may go to the origin of `url`. The error has the command that would allow it.
    pub fn check(&self, url: &Url) -> Result<(), Mistake> {
        let Self { project, variable, origins } = self;
        let Some(origin) = origin_of(url) else {
            return Err(format!("the stored secret {variable} cannot be used here, since no site is open").into());
        };
        if origins.iter().any(|pattern| fits(pattern, &origin)) {
            return Ok(());
        }
        let [quoted, origin, project] = [variable, &origin, project].map(|word| shell_word(word));
        Err(format!(
            "the stored secret {variable} may not go to {origin}. \
             An admin can allow that with: reprise secrets allow {quoted} {origin} --project {project}"
        )
        .into())
    }
}

/// Returns an origin or a pattern as it is stored, given one as a person has typed it.
pub fn parse_origin(text: &str) -> Result<String, Mistake> {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[a-z]+://[a-z0-9*-]+(\.[a-z0-9-]+)*(:(\d+|\*))?$").expect("a constant pattern"));
    let text = text.trim().trim_end_matches('/').to_lowercase();
    let is_narrow = |pattern: &String| match pattern.rsplit_once('*') {
        Some((before, _)) if before.ends_with(':') && !before.contains('*') => true,
        _ => pattern.matches('.').count() >= 2 || pattern.contains(".localhost"),
    };
    let origin = match text.contains('*') {
        true => Some(text).filter(|text| PATTERN.is_match(text)).filter(is_narrow),
        false => Url::parse(&text).ok().and_then(|url| origin_of(&url)),
    };
    origin.ok_or_else(|| {
        "write an origin like https://shop.example.com, or a pattern like https://pr-*.example.com".into()
    })
}

/// Returns the origins that a secret starts with: every place that the environments name, and the address of a model
/// whose key it is.
pub fn first_origins(variable: &str, config: &Config, outside: &dyn Surroundings) -> BTreeSet<String> {
    let models = config.models.default.iter().chain(&config.models.strong);
    let own_models = models.filter(|declared| declared.key.as_ref().is_some_and(|key| key.name == variable));
    let mut urls = Vec::from_iter(own_models.map(|declared| declared.model.url.clone()));
    for declared in config.environments.values() {
        let secrets = declared.secrets.iter().map(|(name, variable)| {
            (name.clone(), outside.variable(&variable.name).unwrap_or_else(|| crate::secret::Secret::new("unset")))
        });
        let environment =
            Environment { variables: declared.variables.clone(), secrets: secrets.collect(), ..Environment::default() };
        let token_url = declared.mail.iter().filter_map(|mail| match &mail.login {
            Some((_, DeclaredPassword::Granted { token_url, .. })) => Some(token_url),
            _ => None,
        });
        let databases = declared.databases.values().map(|database| &database.url);
        let settings = databases.chain(declared.mail.iter().map(|mail| &mail.url)).chain(token_url);
        let addresses = settings.filter_map(|setting| environment.setting(setting, outside, true).ok());
        urls.extend(addresses.filter_map(|address| Url::parse(address.expose().trim()).ok()));
        urls.extend(declared.base_url.iter().chain(&declared.allowed_origins).cloned());
    }
    urls.iter().filter_map(origin_of).collect()
}

/// Returns the bindings of the stored secrets that a template names.
pub fn bindings_in<'b>(template: &str, bindings: &'b BTreeMap<String, Binding>) -> Vec<&'b Binding> {
    let binding = |name: String| match placeholder::parse(&name) {
        Ok(Placeholder::Secret(secret) | Placeholder::Totp(secret)) => bindings.get(secret),
        _ => None,
    };
    placeholder::names(template).into_iter().filter_map(binding).collect()
}

impl Environment {
    /// Checks the setting that gave `url` itself. An address that is a secret as a whole says where it goes.
    pub(super) fn check_address(
        &self,
        setting: &Setting,
        url: &Url,
        outside: &dyn Surroundings,
    ) -> Result<(), Problem> {
        match setting {
            Setting::FromEnv(_) => Ok(()),
            Setting::Text(_) => self.check_destination(setting, url, outside),
        }
    }

    /// Fails if a setting has a stored secret in it that may not go to `url`.
    pub(super) fn check_destination(
        &self,
        setting: &Setting,
        url: &Url,
        outside: &dyn Surroundings,
    ) -> Result<(), Problem> {
        let checked = match setting {
            Setting::FromEnv(variable) => outside.binding(&variable.name).map_or(Ok(()), |binding| binding.check(url)),
            Setting::Text(text) => bindings_in(&text.name, &self.bindings).iter().try_for_each(|own| own.check(url)),
        };
        // A secret may have been put into the very host that is refused.
        let masked = |why: Mistake| Mask::new(self.secrets.values()).text(&why.to_string()).into_owned();
        checked.map_err(|why| setting.named().place.problem("this value cannot be sent", masked(why)))
    }
}

/// Returns where a connection to `url` goes. The query of a PostgreSQL address can name another host and port.
fn origin_of(url: &Url) -> Option<String> {
    let is_postgres = url.scheme().starts_with("postgres");
    let given = |keys: &[&str]| {
        let pairs = url.query_pairs().filter(|(key, _)| is_postgres && keys.contains(&key.as_ref()));
        pairs.last().map(|(_, value)| value.into_owned())
    };
    let host = given(&["host", "hostaddr"]).or(url.host_str().map(str::to_owned))?;
    let port = given(&["port"]).or(url.port().map(|port| port.to_string()));
    let port = port.map(|port| format!(":{port}")).unwrap_or_default();
    Some(format!("{}://{host}{port}", url.scheme()).to_lowercase())
}

fn fits(pattern: &str, origin: &str) -> bool {
    let pattern = regex::escape(pattern).replace(r":\*", r"(:\d+)?").replace(r"\*", "[a-z0-9-]*");
    Regex::new(&format!("^{pattern}$")).is_ok_and(|pattern| pattern.is_match(origin))
}

fn shell_word(text: &str) -> String {
    match text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.:/".contains(c)) {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_goes_only_to_its_origins() {
        for (allowed, address, goes) in [
            ("https://Shop.example.com/", "https://shop.example.com:443/pay", true),
            ("https://shop.example.com", "http://shop.example.com", false),
            ("https://shop.example.com", "https://shop.example.com:8443", false),
            ("https://shop.example.com", "https://shop.example.com.other.test", false),
            ("https://shop.example.com", "https://shop.example.com@other.test", false),
            ("https://pr-*.example.com", "https://pr-42.example.com", true),
            ("https://pr-*.example.com", "https://pr-42.other.example.com", false),
            ("http://localhost:*", "http://localhost:5173", true),
            ("postgres://db:5432", "postgres://ann:pw@db:5432/shop", true),
            ("postgres://db:5432", "postgres://ann:pw@db:5432/shop?host=other.test", false),
            ("https://shop.example.com", "about:blank", false),
        ] {
            let binding = Binding { origins: [parse_origin(allowed).unwrap()].into(), ..Binding::default() };
            assert_eq!(binding.check(&address.parse().unwrap()).is_ok(), goes, "{allowed} {address}");
        }
    }

    #[test]
    fn a_pattern_that_takes_in_anybodys_site_is_refused() {
        for pattern in ["*", "https://*", "https://*.com", "https://*:*", "https://shop.*.com", "shop.example.com"] {
            assert!(parse_origin(pattern).is_err(), "{pattern}");
        }
    }
}
