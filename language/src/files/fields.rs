//! Reads YAML nodes as typed values. Each mistake is recorded and reading continues, so one pass finds them all.

use super::yaml::{YamlNode, YamlValue, single_quoted};
use crate::problem::{Mistake, Place, Problem, suggest};
use indexmap::IndexMap;
use std::time::Duration;

pub struct Reader<'p> {
    pub problems: &'p mut Vec<Problem>,
}

/// A map's entries in file order.
pub type Entries<'n> = IndexMap<String, MapEntry<'n>>;

#[derive(Clone, Copy)]
pub struct MapEntry<'n> {
    pub key: &'n Place,
    pub node: &'n YamlNode,
}

/// A name that refers to something else, with where it was written.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub place: Place,
}

impl Reader<'_> {
    pub fn report(&mut self, place: &Place, message: impl Into<String>, help: impl Into<String>) {
        self.problems.push(place.problem(message, help));
    }

    /// Reads a map whose keys the user chooses. Applies `<<` merges and reports duplicate keys.
    pub fn entries<'n>(&mut self, node: &'n YamlNode, what: &str) -> Entries<'n> {
        let pairs = match &node.value {
            YamlValue::Map(pairs) => pairs.as_slice(),
            YamlValue::Empty => &[],
            _ => {
                self.report(&node.place, format!("{what} must be a map"), "write `key: value`, with the space");
                &[]
            }
        };
        let mut entries = Entries::new();
        let mut merged = Entries::new();
        for (key, node) in pairs {
            let Some(name) = self.text(key, "a key") else { continue };
            if name == "<<" {
                for source in items(node).iter().rev() {
                    merged.extend(self.entries(source, "what `<<` merges"));
                }
            } else if let Some(first) = entries.insert(name.clone(), MapEntry { key: &key.place, node }) {
                let help = format!("it is first given on line {}; keep one", first.key.line);
                self.report(&key.place, format!("`{name}` is given twice"), help);
            }
        }
        merged.extend(entries);
        merged
    }

    /// Reads a map whose keys must be among `known`, and reports any other key.
    pub fn fields<'n>(&mut self, node: &'n YamlNode, what: &str, known: &[&str]) -> IndexMap<String, &'n YamlNode> {
        let mut fields = IndexMap::new();
        for (name, entry) in self.entries(node, what) {
            if known.contains(&name.as_str()) {
                fields.insert(name, entry.node);
            } else {
                self.report(entry.key, format!("unknown key `{name}` in {what}"), suggest(&name, known));
            }
        }
        fields
    }

    pub fn text(&mut self, node: &YamlNode, what: &str) -> Option<String> {
        match &node.value {
            YamlValue::Text { text, .. } => return Some(text.clone()),
            YamlValue::Empty => {
                self.report(&node.place, format!("{what} is empty"), "give it a value, or \"\" for none")
            }
            _ => self.report(&node.place, format!("{what} must be text"), "quote text that starts with `{` or `[`"),
        }
        None
    }

    /// Reads text in which ` #` may be meant literally, as in `Order #12`. Reports a mistake if YAML seems to have
    /// taken part of the text for a comment.
    pub fn prose(&mut self, node: &YamlNode, what: &str) -> Option<String> {
        if let YamlValue::Text { text, comment: Some(comment), .. } = &node.value
            && is_cut(text, comment)
        {
            let whole = single_quoted(&format!("{text}{comment}"));
            let help = format!("put it in single quotes: {whole} (a comment needs a space after its `#`)");
            self.report(&node.place, format!("YAML cuts {what} at ` #`"), help);
            return None;
        }
        self.text(node, what)
    }

    pub fn named(&mut self, node: &YamlNode, what: &str) -> Option<Named> {
        Some(Named { name: self.text(node, what)?.trim().to_owned(), place: node.place.clone() })
    }

    /// Reads a list of names. One name, or several with commas between them, may be written without brackets.
    pub fn names(&mut self, node: Option<&&YamlNode>, what: &str) -> Vec<Named> {
        let Some(node) = node else { return Vec::new() };
        let named = items(node).iter().filter_map(|item| self.named(item, what));
        if matches!(node.value, YamlValue::List(_)) {
            return named.collect();
        }
        let split = |Named { name, place }| {
            name.split(',').map(|name| Named { name: name.trim().to_owned(), place: place.clone() }).collect::<Vec<_>>()
        };
        named.flat_map(split).filter(|named| !named.name.is_empty()).collect()
    }

    pub fn words(&mut self, node: Option<&&YamlNode>, what: &str) -> Vec<String> {
        self.names(node, what).into_iter().map(|named| named.name).collect()
    }

    /// Reads the paths or whole addresses under `allow_errors`.
    pub fn addresses(&mut self, node: Option<&&YamlNode>) -> Vec<String> {
        let mut addresses = self.names(node, "an address in `allow_errors`");
        let is_usable = |text: &str| {
            (text.starts_with(['/', '*']) || text.contains("://")) && !text.contains(' ') && !text.contains("{{")
        };
        for Named { name, place } in addresses.extract_if(.., |address| !is_usable(&address.name)) {
            let help = "give a path such as \"/api/log\" or a whole address, with no method and with `*` for any part";
            self.report(&place, format!("an address in `allow_errors` cannot be `{name}`"), help);
        }
        addresses.into_iter().map(|address| address.name).collect()
    }

    pub fn choice<T: Copy>(&mut self, node: &YamlNode, what: &str, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text(node, what)?;
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        if found.is_none() {
            let help = suggest(&text, choices.iter().map(|(name, _)| name));
            self.report(&node.place, format!("{what} cannot be `{text}`"), help);
        }
        found.map(|(_, value)| *value)
    }

    pub fn flag(&mut self, node: Option<&&YamlNode>, what: &str) -> Option<bool> {
        self.choice(node?, what, &[("true", true), ("false", false)])
    }

    /// Reads text and converts it with `parse`. If that fails, its error becomes the help of the reported problem.
    pub fn parsed<T>(
        &mut self,
        node: Option<&&YamlNode>,
        what: &str,
        parse: impl FnOnce(&str) -> Result<T, Mistake>,
    ) -> Option<T> {
        let node = node?;
        let text = self.text(node, what)?;
        parse(text.trim()).map_err(|help| self.report(&node.place, format!("{what} cannot be `{text}`"), help)).ok()
    }
}

/// Returns the items of a list. An empty node has none, and any other node counts as a list of one.
pub fn items(node: &YamlNode) -> &[YamlNode] {
    match &node.value {
        YamlValue::List(items) => items,
        YamlValue::Empty => &[],
        _ => std::slice::from_ref(node),
    }
}

/// Parses a duration such as `500ms`, `20s` or `2m`.
pub fn parse_duration(text: &str) -> Result<Duration, Mistake> {
    let duration = text.to_lowercase().parse::<jiff::SignedDuration>().ok().and_then(|signed| signed.try_into().ok());
    duration
        .filter(|duration| (Duration::from_millis(1)..=Duration::from_secs(24 * 3600)).contains(duration))
        .ok_or_else(|| "give a number and a unit, such as 500ms, 20s or 2m (24h at most)".into())
}

fn is_cut(text: &str, comment: &str) -> bool {
    let after_hash = comment.trim_start().chars().nth(1);
    let joined = after_hash.is_some_and(|c| !c.is_whitespace() && c != '#');
    let closed = text.ends_with(['"', '”']) && !after_hash.is_some_and(|c| c.is_numeric());
    crate::sentence::has_open_quote(text) || (joined && !closed)
}

/// Reads how long something is kept, such as `30d`.
pub fn parse_age(text: &str) -> Result<Duration, Mistake> {
    let span = text
        .to_lowercase()
        .parse::<jiff::Span>()
        .and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()));
    let age = span.ok().and_then(|age| Duration::try_from(age).ok()).filter(|age| !age.is_zero());
    age.ok_or_else(|| "give a number and a unit, such as 12h, 30d or 8w".into())
}
