//! An email as a test reads it: its text, its links and its one-time code.

use crate::failure::{Failure, FailureKind};
use regex::Regex;
use reprise_language::sentence::MailLink;
use reprise_language::text::{self, quoted};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::LazyLock;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mail {
    pub from: String,
    /// The recipients, including those in Cc and Bcc.
    pub to: Vec<String>,
    pub subject: String,
    pub text: String,
    /// Each link's words, which may be empty, and its address.
    pub links: Vec<(String, String)>,
}

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"https?://[^\s<>"]*[^\s<>".,;:!?)\]']"#).expect("a constant pattern"));

impl Mail {
    /// Returns the address of the link that `which` names. It is an error if two links match, since the wrong one may
    /// unsubscribe or delete.
    pub fn link(&self, which: &MailLink) -> Result<String, Failure> {
        let written = ADDRESS.find_iter(&self.text).map(|found| ("", found.as_str()));
        let all = self.links.iter().map(|(words, address)| (words.as_str(), address.as_str())).chain(written);
        let all: Vec<_> = all.filter(|(_, address)| address.starts_with("http")).collect();
        let fits = |(words, address): &&(&str, &str)| match which {
            MailLink::Only => true,
            MailLink::Named(name) => text::same(words, name),
            MailLink::Containing(part) => address.contains(part) || text::contains(words, part),
        };
        let found: BTreeSet<&str> = all.iter().filter(fits).map(|(_, address)| *address).collect();
        let name = |(words, address): &(&str, &str)| quoted(if words.is_empty() { address } else { words });
        let nearest = all.iter().take(5).map(name).collect();
        only(found, "link", r#"name one, as in `the "Confirm" link in the email`"#)
            .map_err(|failure| Failure { nearest, ..failure })
    }

    /// Returns the one-time code that stands near a word such as "code", or else the only thing that looks like a code.
    pub fn code(&self) -> Result<String, Failure> {
        static CODE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?:^|[\s:(])([0-9]{3}[ -][0-9]{3}|[0-9A-Z]{3,5}-[0-9A-Z]{3,5}|[0-9A-Z]{4,10})\b")
                .expect("a constant pattern")
        });
        let words = format!("{}\n{}", self.subject, ADDRESS.replace_all(&self.text, " "));
        let candidates = CODE.captures_iter(&words).filter_map(|found| found.get(1));
        let candidates: Vec<_> =
            candidates.filter(|found| found.as_str().contains(|c: char| c.is_ascii_digit())).collect();
        let is_a_name = |word: &str| ["code", "otp", "pin", "passcode"].iter().any(|name| text::contains(word, name));
        let is_announced = |found: &&regex::Match| {
            let sentence = words[..found.start()].rsplit(['.', '!', '©']).next().unwrap_or_default();
            let after = words[found.end()..]
                .strip_prefix(" is ")
                .and_then(|rest| rest.split(['.', '\n']).next())
                .unwrap_or_default();
            sentence.split_whitespace().rev().take(4).chain(after.split_whitespace().take(5)).any(is_a_name)
        };
        let announced: BTreeSet<&str> = candidates.iter().filter(is_announced).map(regex::Match::as_str).collect();
        let is_year = |code: &&str| code.parse().is_ok_and(|year: u32| code.len() == 4 && (1990..2100).contains(&year));
        let others = candidates.iter().map(regex::Match::as_str).filter(|code| !is_year(code)).collect();
        only(if announced.is_empty() { others } else { announced }, "code", "it cannot be told which is meant")
    }
}

fn only(found: BTreeSet<&str>, what: &str, help: &str) -> Result<String, Failure> {
    match Vec::from_iter(found)[..] {
        [only] => Ok(only.to_owned()),
        [] => Err(Failure::new(FailureKind::NotFound, format!("the email has no such {what}"))),
        ref all => Err(Failure::new(FailureKind::Ambiguous, format!("the email has {} {what}s: {help}", all.len()))),
    }
}
