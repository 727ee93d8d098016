//! An attempt's placeholders: their values on the way to the page, and the mask and placeholders on the way back.

use jiff::ZonedDateTime;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::Job;
use reprise_language::credentials::is_credential;
use reprise_language::placeholder::{self, Placeholder, Values};
use reprise_language::secret::{Mask, Secret};
use reprise_language::sentence::{Action, Direct, Sentence};
use reprise_language::suite::Environment;
use reprise_language::suite::origins::{Binding, bindings_in};
use std::collections::BTreeMap;
use url::Url;

/// A shorter secret may be in a remembered value by chance.
const SHORTEST_TRACED: usize = 6;

pub struct Filler {
    pub mask: Mask,
    /// Of the secrets that a server stores, these have only those that may go to the `destination`.
    values: Values,
    secrets: BTreeMap<String, Secret>,
    bindings: BTreeMap<String, Binding>,
    /// Where the text that is filled in now is going, if it leaves this process.
    destination: Option<Url>,
    /// The placeholders filled so far, with their values.
    filled: BTreeMap<String, String>,
    /// `{{today}}` is the browser's today.
    zone: jiff::tz::TimeZone,
    now: ZonedDateTime,
}

impl Filler {
    pub fn new(job: &Job) -> Self {
        let environment = &job.environment;
        // A letter first, so that it also serves where a name may not start with a digit.
        let unique: String = std::iter::once(fastrand::lowercase())
            .chain(std::iter::repeat_with(|| fastrand::digit(36)).take(7))
            .collect();
        let zone = environment.browser.timezone.as_ref().and_then(|name| jiff::tz::TimeZone::get(name).ok());
        let key = job.model.as_ref().and_then(|model| model.key.as_ref());
        let tokens =
            job.inherited.remembered.iter().filter(|(name, value)| is_credential(name) && value.expose().len() >= 8);
        let tokens = tokens.map(|(_, value)| value);
        Self {
            mask: Mask::new(environment.secrets.values().chain(&environment.hidden).chain(key).chain(tokens)),
            filled: BTreeMap::from([("unique".to_owned(), unique.clone())]),
            values: Values { variables: environment.variables.clone(), secrets: environment.secrets.clone(), unique },
            secrets: environment.secrets.clone(),
            bindings: environment.bindings.clone(),
            destination: None,
            zone: zone.unwrap_or_else(jiff::tz::TimeZone::system),
            now: ZonedDateTime::default(),
        }
    }

    /// Whether the attempt has a secret that may go only to certain origins.
    pub fn has_bound_secrets(&self) -> bool {
        !self.bindings.is_empty()
    }

    pub fn destination(&self) -> Option<&Url> {
        self.destination.as_ref()
    }

    /// Says where text is going from now on. A stored secret that may not go there is not filled into anything.
    pub fn send_to(&mut self, destination: Option<Url>) {
        let may_go = |name: &String| {
            self.bindings.get(name).zip(destination.as_ref()).is_none_or(|(binding, url)| binding.check(url).is_ok())
        };
        self.values.secrets = self.secrets.clone();
        self.values.secrets.retain(|name, _| may_go(name));
        self.destination = destination;
    }

    /// Returns where an address leads once it is filled in, so that it can be made the destination.
    pub fn resolve(&mut self, address: &str, environment: &Environment) -> Result<Url, Failure> {
        self.send_to(None);
        let address = self.values.fill_address(address, &self.now).map_err(unusable)?;
        environment.address(&address).map_err(unusable)
    }

    /// Fails if `text` has a stored secret that may not go to `url`.
    pub fn check_for(&self, text: &str, url: &Url) -> Result<(), Failure> {
        self.bindings_in(text).into_iter().try_for_each(|binding| binding.check(url)).map_err(unusable)
    }

    pub fn has_a_bound_secret_in(&self, text: &str) -> bool {
        !self.bindings_in(text).is_empty()
    }

    /// Returns the bindings of the stored secrets that `text` has, by their names or inside a remembered value.
    fn bindings_in(&self, text: &str) -> Vec<&Binding> {
        let names = placeholder::names(text);
        let is_remembered = |name: &String| {
            let mut values = names.iter().filter_map(|name| self.values.variables.get(name));
            let secret = self.secrets.get(name).map(Secret::expose).filter(|secret| secret.len() >= SHORTEST_TRACED);
            secret.is_some_and(|secret| values.any(|value| value.contains(secret)))
        };
        let remembered = self.bindings.iter().filter(|(name, _)| is_remembered(name)).map(|(_, binding)| binding);
        bindings_in(text, &self.bindings).into_iter().chain(remembered).collect()
    }

    /// Fixes the values of the placeholders in `text` for the action that is about to be carried out.
    pub fn prepare(&mut self, text: &str, remembered: &BTreeMap<String, Secret>) -> Result<(), Failure> {
        self.now = jiff::Timestamp::now().to_zoned_datetime(self.zone.clone());
        self.values.variables.extend(remembered.iter().map(|(name, value)| (name.clone(), value.expose().to_owned())));
        self.destination.iter().try_for_each(|url| self.check_for(text, url))?;
        for name in placeholder::names(text) {
            let value = self.values.value(&name, &self.now).map_err(unusable)?;
            if matches!(placeholder::parse(&name), Ok(Placeholder::Totp(_))) {
                self.mask.add(&Secret::new(&value));
            }
            self.filled.insert(name, value);
        }
        Ok(())
    }

    pub fn sentence(&self, sentence: &Sentence) -> Result<Sentence, Failure> {
        let is_address = matches!(sentence, Sentence::Act(Action::Open(_) | Action::Stub { .. }));
        let fill = if is_address { Values::fill_address } else { Values::fill };
        let mut filled = sentence.try_map_text(|text| fill(&self.values, text, &self.now)).map_err(unusable)?;
        if let (Sentence::Direct(Direct::Send(written)), Sentence::Direct(Direct::Send(sending))) =
            (sentence, &mut filled)
        {
            sending.address = self.values.fill_address(&written.address, &self.now).map_err(unusable)?;
        }
        Ok(filled)
    }

    /// Text from a recording, as it would be on the page now.
    pub fn refill(&self, text: &str) -> String {
        self.values.fill(text, &self.now).unwrap_or_else(|_| text.to_owned())
    }

    /// Text from the page as a template, fit for a recording.
    pub fn generalise(&self, text: &str) -> String {
        let values: Vec<(String, String)> = self.filled.clone().into_iter().collect();
        self.mask.text(&placeholder::generalise(&text.replace("{{", "\\{{"), &values)).into_owned()
    }

    /// A sentence with the values in its quotes turned into their placeholders.
    pub fn generalise_quoted(&self, sentence: &str) -> String {
        let quoted = sentence.split('"').zip([false, true].into_iter().cycle());
        quoted
            .map(|(part, is_quoted)| if is_quoted { self.generalise(part) } else { part.to_owned() })
            .collect::<Vec<_>>()
            .join("\"")
    }

    /// The placeholders that a model may use though its sentence does not name them.
    pub fn public_names(&self) -> Vec<String> {
        self.filled.iter().filter(|(_, value)| !self.mask.finds(value)).map(|(name, _)| name.clone()).collect()
    }

    /// The values that a model may be told for the placeholders in `text`.
    pub fn public_values(&self, text: &str) -> BTreeMap<String, String> {
        let value =
            |name: String| Some((self.filled.get(&name).filter(|value| !self.mask.finds(value))?.clone(), name));
        placeholder::names(text).into_iter().filter_map(value).map(|(value, name)| (name, value)).collect()
    }
}

fn unusable(why: impl std::fmt::Display) -> Failure {
    Failure::new(FailureKind::Step, why.to_string())
}
