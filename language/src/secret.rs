//! Secrets, and the mask that keeps them out of everything that is stored or shown.

use crate::credentials;
use data_encoding::{BASE64_NOPAD, BASE64URL_NOPAD, HEXLOWER};
use regex::{Regex, RegexBuilder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::borrow::Cow;
use std::fmt::{self, Write};
use std::sync::Arc;

/// Text that cannot be printed by accident.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    pub const MAX_BYTES: usize = 16 << 10;

    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

pub const MASK: &str = "[secret]";

/// Finds secrets in any letter case and in any mix of URL, JSON and HTML escapes, and as Base64 or hex. It also
/// finds the credentials in any address, which need no declaring.
#[derive(Clone, Debug, Default)]
pub struct Mask {
    /// Each secret's length and pattern, longest first, so that a secret which contains another is hidden whole.
    patterns: Vec<(usize, Arc<Regex>)>,
    /// Credentials from the addresses that the browser has used, which a page may go on to show or log by themselves.
    learned: Vec<String>,
}

impl Mask {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a Secret>) -> Self {
        let mut mask = Self::default();
        secrets.into_iter().for_each(|secret| mask.add(secret));
        mask
    }

    pub fn add(&mut self, secret: &Secret) {
        let text = secret.expose().trim();
        if text.is_empty() {
            return;
        }
        let mut forms = vec![text.chars().map(any_escape).collect::<String>()];
        // A message puts text on one line, and may cut it between two of a secret's words.
        let words = Vec::from_iter(text.split_whitespace().map(regex::escape));
        if let [first, rest @ ..] = &words[..]
            && !rest.is_empty()
        {
            forms.extend([words.join(" "), format!(r"{first}(?: \S+){{0,{}}} …", rest.len().min(100) - 1)]);
        }
        forms.extend(whole_encodings(secret.expose()).iter().map(|form| form.chars().map(url_escape).collect()));
        let regex = RegexBuilder::new(&forms.join("|")).case_insensitive(true).size_limit(1 << 30).build();
        // If the pattern cannot be compiled, hide all text, since that is the safe way to fail.
        let regex = regex.or_else(|_| Regex::new("(?s).+")).expect("a constant pattern");
        self.patterns.push((text.len(), Arc::new(regex)));
        self.patterns.sort_by_key(|(length, _)| std::cmp::Reverse(*length));
    }

    /// Remembers the credentials in this address, so that they are hidden wherever else they turn up.
    pub fn learn_from(&mut self, address: &str) {
        const MOST_LEARNED: usize = 200;
        for value in credentials::in_addresses(address).into_iter().map(|span| &address[span]) {
            let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
            // Short values are not learned, since a short number may also be a price or an id.
            let is_distinct = credentials::looks_made_up(value) && value.len() >= 8;
            for form in [value, &decoded].into_iter().filter(|_| is_distinct) {
                if self.learned.len() < MOST_LEARNED && !self.learned.iter().any(|known| known == form) {
                    self.learned.push(form.to_owned());
                }
            }
        }
    }

    /// Whether the text holds a secret that was declared or handed out as one.
    pub fn finds(&self, text: &str) -> bool {
        self.patterns.iter().any(|(_, regex)| regex.is_match(text))
    }

    /// Whether masking would change the text.
    pub fn hides_any_of(&self, text: &str) -> bool {
        matches!(self.text(text), Cow::Owned(_))
    }

    pub fn text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let declared = self.patterns.iter().flat_map(|(_, regex)| regex.find_iter(text)).map(|found| found.range());
        let learned =
            self.learned.iter().flat_map(|value| text.match_indices(value)).map(|(at, found)| at..at + found.len());
        let mut spans: Vec<_> = declared.chain(learned).chain(credentials::in_addresses(text)).collect();
        if spans.is_empty() {
            return Cow::Borrowed(text);
        }
        spans.sort_by_key(|span| span.start);
        let mut masked = String::new();
        let mut done = 0;
        for span in spans {
            if span.start >= done {
                masked.push_str(&text[done..span.start]);
                masked.push_str(MASK);
            }
            done = done.max(span.end);
        }
        Cow::Owned(masked + &text[done..])
    }

    /// Masks every string in a value. Returns `None` if the masked value can no longer be deserialised, which happens
    /// when a secret is also one of the type's fixed words.
    pub fn value<T: Serialize + DeserializeOwned>(&self, value: T) -> Option<T> {
        map_strings(&value, &|text| self.text(text).into_owned())
    }
}

/// Rewrites every string in a value. Returns `None` if the result is no longer a value of its type.
///
/// A change may spoil one of Reprise's own enum words, as masking the secret `step` would. Only then are the strings
/// under `ENUM_KEYS` left alone, since an application's JSON may hold anything under those keys.
pub fn map_strings<T: Serialize + DeserializeOwned>(value: &T, change: &dyn Fn(&str) -> String) -> Option<T> {
    const ENUM_KEYS: &[&str] = &[
        "source",
        "kind",
        "detail",
        "state",
        "by",
        "confidence",
        "concealed",
        "subject",
        "comparison",
        "offer",
        "side",
    ];
    fn walk(value: &mut Value, spared: &[&str], change: &dyn Fn(&str) -> String) {
        let is_word = |value: &Value| {
            value.as_str().is_some_and(|text| text.bytes().all(|c| c.is_ascii_lowercase() || c == b'_'))
        };
        match value {
            Value::String(text) => *text = change(text),
            Value::Array(items) => items.iter_mut().for_each(|item| walk(item, spared, change)),
            Value::Object(fields) => fields
                .iter_mut()
                .filter(|(key, value)| !(spared.contains(&key.as_str()) && is_word(value)))
                .for_each(|(_, value)| walk(value, spared, change)),
            _ => {}
        }
    }
    [&[], ENUM_KEYS].into_iter().find_map(|spared| {
        let mut tree = serde_json::to_value(value).ok()?;
        walk(&mut tree, spared, change);
        serde_json::from_value(tree).ok()
    })
}

fn url_escape(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.to_string();
    }
    let percent: String = c.to_string().bytes().map(|byte| format!("%(?:25)*{byte:02x}")).collect();
    format!(r"(?:\\*{}|{percent})", regex::escape(&c.to_string()))
}

fn any_escape(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.to_string();
    }
    let code = u32::from(c);
    let mut forms = format!(r"(?:{}|\\*&(?:amp;)*(?:#0*{code}|#x0*{code:x}|[a-z]{{2,8}});|", url_escape(c));
    for unit in c.encode_utf16(&mut [0; 2]) {
        let _ = write!(forms, r"(?:\\+|%5c|%)u{unit:04x}");
    }
    let _ = write!(forms, r"|\\+x{code:02x}|%{code:02x}|(?:%5c)+{}", url_escape(c));
    match c {
        // A page collapses white space and a form sends `+` for it, so any run of those matches a space in the secret.
        c if c.is_whitespace() => forms + r"|\s|\+|%2b|\\+[nrt])*",
        _ => forms + ")",
    }
}

/// Returns the hex and Base64 forms of a secret. Base64 depends on where in a longer text the secret starts, so there
/// is a form for each of the three alignments, in both alphabets.
fn whole_encodings(text: &str) -> Vec<String> {
    let mut forms = vec![HEXLOWER.encode(text.as_bytes())];
    for encoding in [BASE64_NOPAD, BASE64URL_NOPAD] {
        forms.push(encoding.encode(text.as_bytes()));
        for offset in 0..3 {
            let encoded = encoding.encode(&[&vec![0; offset], text.as_bytes()].concat());
            let start = (offset * 4).div_ceil(3);
            let end = (offset + text.len()) * 4 / 3;
            forms.extend(encoded.get(start..end).map(str::to_owned));
        }
    }
    forms.retain(|form| form.len() >= 6);
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_that_a_message_has_cut_short_is_still_hidden() {
        let mask = Mask::new([&Secret::new("correct horse\nbattery staple")]);
        for limit in 1..40 {
            let said = crate::text::shorten("is correct horse\nbattery staple", limit);
            assert!(!mask.text(&said).contains("correct"), "{said}");
        }
    }

    #[test]
    fn a_secret_is_masked_under_any_key_and_spoils_no_enum() {
        #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
        struct Tagged {
            kind: crate::sentence::Verb,
            body: Value,
        }
        let tagged = |text: &str| Tagged {
            kind: crate::sentence::Verb::Reload,
            body: serde_json::json!({"detail": format!("bad token {text}")}),
        };
        assert_eq!(Mask::new([&Secret::new("reload")]).value(tagged("reload")), Some(tagged(MASK)));
        let masked = Mask::new([&Secret::new("hunter")]).value(serde_json::json!({"state": "hunter"}));
        assert_eq!(masked, Some(serde_json::json!({"state": MASK})));
    }
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::prelude::*;

    proptest! {
           #![proptest_config(crate::seeded(48))]
           #[test]
           fn no_encoding_of_a_secret_survives(secret in "[a-z]{3}[ -~é€😀]{3,12}[0-9]") {
               let mask = Mask::new([&Secret::new(&secret)]);
               let url = utf8_percent_encode(&secret, NON_ALPHANUMERIC).to_string();
               let json = serde_json::to_string(&secret).unwrap();
               let json = &json[1..json.len() - 1];
               for form in [
                   secret.to_uppercase(),
                   url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
                   utf8_percent_encode(&url, NON_ALPHANUMERIC).to_string(),
                   utf8_percent_encode(json, NON_ALPHANUMERIC).to_string(),
                   secret.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&#39;"),
                   BASE64_NOPAD.encode(secret.as_bytes()),
                   json.replace('&', "&amp;").replace('"', "&quot;"),
    json.to_owned(),
                   url,
               ] {
                   let text = format!("«{form}»");
                   prop_assert_eq!(mask.text(&text), "«[secret]»", "{}", form);
               }
               let inside_base64 = BASE64_NOPAD.encode(format!("user:{secret}!").as_bytes());
               prop_assert!(mask.finds(&inside_base64));
           }
       }

    #[test]
    fn overlapping_secrets_are_hidden_whole() {
        let mask = Mask::new([&Secret::new("kettle"), &Secret::new("plum-kettle-41")]);
        assert_eq!(mask.text("a plum-kettle-41 b kettle"), "a [secret] b [secret]");
    }
}
