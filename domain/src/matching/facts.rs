//! Checks on what the browser knows and the page does not show: cookies, the clipboard, downloads, requests and the console.

use super::Observation;
use super::judge::{Truth, mismatch};
use crate::failure::Failure;
use reprise_language::secret::MASK;
use reprise_language::sentence::{Check, CheckSubject, SentBody, json};
use reprise_language::text::{self, quoted};
use reprise_language::{address, credentials};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::{Url, form_urlencoded};

/// A longer text is judged, but not kept as evidence.
const LONGEST_KEPT: usize = 64 << 10;

/// What a query asks of the browser.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Cookie(String),
    Clipboard,
    /// The text of the last download, or of the last with this name.
    Download(Option<String>),
    /// The names of the downloads that have not ended.
    Downloading,
    ConsoleErrors,
    /// The requests to an address since the last action, or with `since_last_check` in all the actions since that.
    Requests {
        address: String,
        since_last_check: bool,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SentRequest {
    pub method: String,
    pub url: String,
    /// It is `None` if the request had a body that the browser does not give.
    pub body: Option<String>,
}

impl Fact {
    pub fn read_by(check: &Check) -> Option<Self> {
        Some(match check.claim() {
            Check::Compare { subject: CheckSubject::Cookie(name), .. } => Self::Cookie(name.clone()),
            Check::Compare { subject: CheckSubject::Clipboard, .. } => Self::Clipboard,
            Check::Compare { subject: CheckSubject::Download(name), .. } => Self::Download(name.clone()),
            Check::Download(_) if check.is_negative() => Self::Downloading,
            Check::ConsoleError => Self::ConsoleErrors,
            Check::Request { address, .. } => {
                Self::Requests { address: address.clone(), since_last_check: check.is_negative() }
            }
            _ => return None,
        })
    }
}

/// An empty name stands for any file.
pub(super) fn downloaded(name: &str, page: &Observation) -> Truth {
    match page.downloads.iter().chain(&page.facts).find(|file| name.is_empty() || text::same(file, name)) {
        Some(file) => Truth::Holds(format!("the file {} was downloaded", quoted(file))),
        None => {
            let actual = if page.downloads.is_empty() { "no download".to_owned() } else { page.downloads.join(", ") };
            Truth::Refuted(mismatch(format!("no file {} was downloaded", quoted(name)), quoted(name), actual))
        }
    }
}

pub(super) fn console_error(page: &Observation) -> Truth {
    match page.facts.first() {
        Some(error) => Truth::Holds(format!("the console has the error {}", quoted(error))),
        None => Truth::Refuted(mismatch("the console has no error".to_owned(), "an error", "none")),
    }
}

pub(super) fn request(
    method: Option<&str>,
    pattern: &str,
    body: Option<&SentBody>,
    page: &Observation,
) -> Result<Truth, Failure> {
    let wanted =
        format!("{}request to {}", method.map(|method| format!("{method} ")).unwrap_or_default(), quoted(pattern));
    let is_to_it = |sent: &&SentRequest| Url::parse(&sent.url).is_ok_and(|url| address::fits(pattern, &url));
    // A preflight is the browser's own question, and not the page's request.
    let has_method = |sent: &&SentRequest| method.map_or(sent.method != "OPTIONS", |method| sent.method == method);
    let sent = Vec::from_iter(page.requests.iter().filter(is_to_it).filter(has_method));
    let Some(last) = sent.last() else {
        let others =
            Vec::from_iter(page.requests.iter().rev().take(5).map(|sent| format!("{} {}", sent.method, sent.url)));
        let actual = if others.is_empty() { "no request".to_owned() } else { others.join(", ") };
        return Ok(Truth::Refuted(mismatch(
            format!("the last action sent no {wanted}"),
            format!("a {wanted}"),
            actual,
        )));
    };
    let has_body =
        |sent: &&SentRequest| body.is_none_or(|wanted| sent.body.as_deref().is_some_and(|own| has(own, wanted)));
    if sent.iter().any(has_body) {
        return Ok(Truth::Holds(format!("a {wanted} was sent")));
    }
    let expected = match body {
        Some(SentBody::Json(fields)) => fields.render().unwrap_or_default(),
        Some(SentBody::Containing(text)) => quoted(text),
        None => String::new(),
    };
    match last.body.as_deref().filter(|_| sent.iter().all(|sent| sent.body.is_some())) {
        None => Err(mismatch(
            format!("the browser does not give the body of the {wanted}"),
            expected,
            "a body that cannot be read",
        )),
        Some(own) => {
            let actual = text::shorten(&without_credentials(own), 400);
            Ok(Truth::Refuted(mismatch(format!("the body of the {wanted} does not have {expected}"), expected, actual)))
        }
    }
}

fn has(body: &str, wanted: &SentBody) -> bool {
    let as_json = serde_json::from_str::<Value>(body).ok();
    match (wanted, &as_json) {
        (SentBody::Json(fields), Some(sent)) => fields
            .render()
            .ok()
            .and_then(|fields| serde_json::from_str(&fields).ok())
            .is_some_and(|fields| includes(sent, &fields)),
        (SentBody::Json(_), None) => false,
        (SentBody::Containing(words), _) => {
            let decoded = match &as_json {
                Some(sent) => Vec::from_iter(
                    json::leaves(sent).into_iter().filter_map(|(_, leaf)| leaf.as_str().map(str::to_owned)),
                ),
                None => {
                    form_urlencoded::parse(body.as_bytes()).map(|(name, value)| format!("{name}={value}")).collect()
                }
            };
            text::contains(body, words) || decoded.iter().any(|part| text::contains(part, words))
        }
    }
}

/// An object may have more fields than are asked for. An array must have just the items that are.
fn includes(sent: &Value, wanted: &Value) -> bool {
    match (sent, wanted) {
        (Value::Object(sent), Value::Object(wanted)) => {
            wanted.iter().all(|(key, value)| sent.get(key).is_some_and(|own| includes(own, value)))
        }
        (Value::Array(sent), Value::Array(wanted)) => {
            sent.len() == wanted.len() && sent.iter().zip(wanted).all(|(own, value)| includes(own, value))
        }
        (Value::Number(sent), Value::Number(wanted)) if sent.is_f64() || wanted.is_f64() => {
            sent.as_f64() == wanted.as_f64()
        }
        _ => sent == wanted,
    }
}

/// Returns a JSON or form body with the values of its credential fields masked. Of any other body it gives only the size.
fn without_credentials(body: &str) -> String {
    let is_private = |name: &str, value: &str| {
        let last_word =
            name.trim_end_matches(']').rsplit(['_', '-', '.', '[']).next().unwrap_or_default().to_lowercase();
        let is_short_for_one = ["pw", "pwd", "pass", "passwd", "passphrase", "passcode", "pin", "otp", "cvv", "cvc"]
            .contains(&&*last_word);
        is_short_for_one || credentials::is_credential(name.trim_end_matches(']')) || credentials::looks_made_up(value)
    };
    if let Ok(mut sent) = serde_json::from_str::<Value>(body) {
        let is_hidden = |(path, leaf): &(Vec<String>, &Value)| {
            path.iter().any(|name| is_private(name, leaf.as_str().unwrap_or_default()))
        };
        for path in Vec::from_iter(json::leaves(&sent).into_iter().filter(is_hidden).map(|(path, _)| path)) {
            json::find(&mut sent, &path).into_iter().for_each(|value| *value = MASK.into());
        }
        return sent.to_string();
    }
    if body.contains(char::is_whitespace) || !body.contains('=') {
        return format!("({} bytes)", body.len());
    }
    let fields = form_urlencoded::parse(body.as_bytes());
    Vec::from_iter(
        fields.map(|(name, value)| format!("{name}={}", if is_private(&name, &value) { MASK } else { &value })),
    )
    .join("&")
}

/// Masks a text that is one word and looks like a key, since that is what a Copy button so often copies.
pub(super) fn without_keys(copied: &str) -> String {
    let word = copied.trim();
    let is_key = word.len() >= 16 && !word.contains(char::is_whitespace) && !word.contains("://");
    if is_key && credentials::looks_made_up(word) { MASK } else { copied }.to_owned()
}

/// Takes out of a judged observation what must not be kept as evidence: cookies, credentials and long texts.
pub fn redact(check: &Check, page: &mut Observation) {
    let expected = check.clone().expected().cloned();
    let read = Fact::read_by(check);
    for fact in &mut page.facts {
        match read {
            _ if fact.len() > LONGEST_KEPT => MASK.clone_into(fact),
            _ if expected.as_ref() == Some(fact) => {}
            Some(Fact::Cookie(_)) => MASK.clone_into(fact),
            Some(Fact::Clipboard) => *fact = without_keys(fact),
            _ => {}
        }
    }
    for sent in &mut page.requests {
        sent.body = sent.body.as_deref().filter(|body| body.len() <= LONGEST_KEPT).map(without_credentials);
    }
}
