//! Parses and fills `{{placeholders}}`. Text is filled in one pass, so a value is never read as a placeholder or a
//! sentence.

use crate::problem::Mistake;
use crate::secret::Secret;
use crate::text;
use hmac::{Hmac, Mac};
use jiff::{Span, ZonedDateTime};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::BTreeMap;
use std::convert::Infallible;

#[derive(Debug)]
pub enum Placeholder<'a> {
    Variable(&'a str),
    Secret(&'a str),
    Totp(&'a str),
    Today { offset: Span, format: String },
    Unique,
}

/// Everything that an attempt's placeholders can stand for.
#[derive(Clone, Debug, Default)]
pub struct Values {
    /// The environment's variables, overlaid with what has been remembered.
    pub variables: BTreeMap<String, String>,
    pub secrets: BTreeMap<String, Secret>,
    pub unique: String,
}

impl Values {
    pub fn fill(&self, template: &str, now: &ZonedDateTime) -> Result<String, Mistake> {
        substitute(template, false, |name, _| self.value(name, now))
    }

    /// Fills the placeholders of a URL. A value is escaped for the part of the URL that it is in, unless it starts the
    /// URL.
    pub fn fill_address(&self, template: &str, now: &ZonedDateTime) -> Result<String, Mistake> {
        const PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'?').add(b'#').add(b'%').add(b'\\');
        const QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
        substitute(template, false, |name, before| {
            let value = self.value(name, now)?;
            Ok(match before {
                "" => value,
                _ if before.contains('?') || is_in_login(before) => utf8_percent_encode(&value, QUERY).to_string(),
                _ => utf8_percent_encode(&value, PATH).to_string(),
            })
        })
    }

    pub fn value(&self, name: &str, now: &ZonedDateTime) -> Result<String, Mistake> {
        let secret = |name: &str| self.secrets.get(name).ok_or_else(|| format!("the secret `{name}` is not set"));
        match parse(name)? {
            Placeholder::Unique => Ok(self.unique.clone()),
            Placeholder::Variable(name) => {
                self.variables.get(name).cloned().ok_or_else(|| format!("nothing was remembered as `{name}`").into())
            }
            Placeholder::Secret(name) => Ok(secret(name)?.expose().to_owned()),
            Placeholder::Totp(name) => totp(secret(name)?, now.timestamp().as_second().unsigned_abs())
                .ok_or_else(|| format!("the secret `{name}` is not a Base32 key").into()),
            Placeholder::Today { offset, format } => {
                let day = now.date().checked_add(offset).map_err(|error| error.to_string())?;
                jiff::fmt::strtime::format(format, day).map_err(|error| error.to_string().into())
            }
        }
    }
}

/// Returns whether the start of a PostgreSQL URL ends in its password, as `postgres://ann:` does.
fn is_in_login(address: &str) -> bool {
    address.starts_with("postgres") && address.matches(':').count() == 2 && !address.contains('@')
}

/// Parses the text between `{{` and `}}`.
pub fn parse(name: &str) -> Result<Placeholder<'_>, Mistake> {
    if let Some(rest) = name.strip_prefix("today").map(str::trim_start)
        && (rest.is_empty()
            || rest.starts_with(['+', '-', ':']) && !rest[1..].starts_with(char::is_alphabetic)
            || rest.starts_with(':'))
    {
        let (offset, format) = rest.split_once(':').unwrap_or((rest, "%Y-%m-%d"));
        return Ok(Placeholder::Today { offset: day_offset(offset)?, format: date_format(format)? });
    }
    Ok(match name.split_once('.') {
        Some(("secret", name)) => Placeholder::Secret(name),
        Some(("totp", name)) => Placeholder::Totp(name),
        _ if name == "unique" => Placeholder::Unique,
        _ => Placeholder::Variable(name),
    })
}

/// Returns the text between each `{{` and `}}` of a template.
pub fn names(template: &str) -> Vec<String> {
    let mut names = Vec::new();
    let Ok(_) = substitute::<Infallible>(template, true, |name, _| {
        names.push(name.to_owned());
        Ok(String::new())
    });
    names
}

/// Splits a template into the pieces of text around its placeholders, and the placeholders with their braces.
pub fn split(template: &str) -> (Vec<String>, Vec<String>) {
    let mut around = Vec::new();
    let mut holes = Vec::new();
    let mut done = 0;
    let Ok(text) = substitute::<Infallible>(template, false, |name, before| {
        around.push(before[std::mem::replace(&mut done, before.len())..].to_owned());
        holes.push(format!("{{{{{name}}}}}"));
        Ok(String::new())
    });
    around.push(text[done..].to_owned());
    (around, holes)
}

/// Replaces each placeholder that names a `with` argument by that argument. The result is still a template.
pub fn bind(template: &str, arguments: &BTreeMap<String, String>) -> String {
    let Ok(bound) = substitute::<Infallible>(template, true, |name, _| {
        Ok(arguments.get(name).cloned().unwrap_or_else(|| format!("{{{{{name}}}}}")))
    });
    bound
}

/// Turns values seen on a page back into their placeholders. Each of `values` is a placeholder's name and its value.
pub fn generalise(text: &str, values: &[(String, String)]) -> String {
    let mut values: Vec<_> = values.iter().filter(|(_, value)| !value.trim().is_empty()).collect();
    values.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
    let mut general = String::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let found = values.iter().find(|(name, value)| {
            let here = text.get(at..at + value.len()).is_some_and(|found| found.eq_ignore_ascii_case(value));
            here && (name == "unique" || text::occurrences(text, &text[at..at + value.len()]).any(|start| start == at))
        });
        match found {
            Some((name, _)) => general.push_str(&format!("{{{{{name}}}}}")),
            None => general.push(c),
        }
        at += found.map_or(c.len_utf8(), |(_, value)| value.len());
    }
    general
}

/// Replaces each placeholder with the result of `value`, which is given the placeholder's name and the output so far.
/// `\{{` is a literal `{{`.
fn substitute<E>(
    template: &str,
    keep_escapes: bool,
    mut value: impl FnMut(&str, &str) -> Result<String, E>,
) -> Result<String, E> {
    let mut output = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once("{{") {
        if let Some(unescaped) = before.strip_suffix('\\') {
            output += if keep_escapes { before } else { unescaped };
            output += "{{";
            rest = after;
            continue;
        }
        // In JSON such as `{{{id}}: 1}` the placeholder is the innermost pair of braces.
        let braces = after.len() - after.trim_start_matches('{').len();
        let Some((name, after)) = after[braces..].split_once("}}") else { break };
        output += before;
        output += &"{".repeat(braces);
        output += &value(name.trim(), &output)?;
        rest = after;
    }
    Ok(output + rest)
}

/// Returns whether a `{{` is never closed, which is more likely a typing mistake than intended text.
pub fn is_unclosed(template: &str) -> bool {
    template.rsplit_once("{{").is_some_and(|(before, after)| !before.ends_with('\\') && !after.contains("}}"))
}

fn day_offset(text: &str) -> Result<Span, Mistake> {
    let text = text.replace(' ', "");
    let Some(unit) = text.chars().last() else { return Ok(Span::new()) };
    let number = text[..text.len() - unit.len_utf8()].parse::<i64>().ok();
    let span = number.and_then(|number| match unit {
        'd' => Span::new().try_days(number).ok(),
        'w' => Span::new().try_weeks(number).ok(),
        'm' => Span::new().try_months(number).ok(),
        'y' => Span::new().try_years(number).ok(),
        _ => None,
    });
    span.ok_or_else(|| format!("`{text}` is not an offset such as +3d, -1w, +2m or +1y").into())
}

/// Converts a date format such as `DD/MM/YYYY` to strftime. A strftime format is checked and returned unchanged.
fn date_format(format: &str) -> Result<String, Mistake> {
    let wrong = || format!("`{format}` is not a date format such as DD/MM/YYYY or %d %B %Y");
    if format.contains('%') {
        let valid = jiff::fmt::strtime::format(format, jiff::civil::date(2000, 1, 1)).is_ok();
        return valid.then(|| format.to_owned()).ok_or_else(wrong).map_err(Into::into);
    }
    let letters: Vec<char> = format.trim().chars().collect();
    let field = |run: &[char]| match (run.iter().collect::<String>(), run[0].is_ascii_alphabetic()) {
        (literal, false) => Ok(literal),
        (field, true) => {
            let fields = [("yyyy", "%Y"), ("yy", "%y"), ("mmmm", "%B"), ("mmm", "%b"), ("mm", "%m"), ("m", "%-m")];
            let days = [("dddd", "%A"), ("ddd", "%a"), ("dd", "%d"), ("d", "%-d")];
            let found = fields.iter().chain(&days).find(|(name, _)| name.eq_ignore_ascii_case(&field));
            found.map(|(_, code)| (*code).to_owned()).ok_or_else(wrong)
        }
    };
    letters.chunk_by(|a, b| a == b).map(|letters| Ok(field(letters)?)).collect()
}

/// Computes the six-digit RFC 6238 code (HMAC-SHA-1 over 30-second periods). Returns `None` if the key is not Base32.
fn totp(key: &Secret, unix_seconds: u64) -> Option<String> {
    let key = key.expose().to_uppercase().replace([' ', '-', '=', '\n'], "");
    let mut base32 = data_encoding::BASE32_NOPAD.specification();
    base32.check_trailing_bits = false;
    let key = base32.encoding().ok()?.decode(key.as_bytes()).ok()?;
    let mut mac = Hmac::<sha1::Sha1>::new_from_slice(&key).ok()?;
    mac.update(&(unix_seconds / 30).to_be_bytes());
    let digest = mac.finalize().into_bytes();
    let at = usize::from(digest[19] & 0xf);
    let number = u32::from_be_bytes(digest[at..at + 4].try_into().ok()?) & 0x7fff_ffff;
    Some(format!("{:06}", number % 1_000_000))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values() -> (Values, ZonedDateTime) {
        let variables =
            [("name", "a&b {{unique}}"), ("path", "/x?y=1")].map(|(k, v)| (k.to_owned(), v.to_owned())).into();
        let secrets = [("otp".to_owned(), Secret::new("gezd gnbv gy3t qojq gezd gnbv gy3t qojq"))].into();
        (Values { variables, secrets, unique: "k3x".into() }, "2005-03-18T01:58:29[UTC]".parse().unwrap())
    }

    #[test]
    fn fills_each_kind_once() {
        let (values, now) = values();
        for (template, expected) in [
            ("{{ name }}", "a&b {{unique}}"),
            ("u{{unique}}", "uk3x"),
            (r"\{{unique}}", "{{unique}}"),
            ("{{today}} {{today+14d}} {{today-1m}}", "2005-03-18 2005-04-01 2005-02-18"),
            ("{{today+3d:DD/MM/YYYY}} {{today:%B %-d}}", "21/03/2005 March 18"),
            ("{{totp.otp}}", "081804"),
        ] {
            assert_eq!(values.fill(template, &now).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn a_value_cannot_change_the_shape_of_an_address() {
        let (values, now) = values();
        assert_eq!(values.fill_address("/s?q={{path}}", &now).unwrap(), "/s?q=%2Fx%3Fy%3D1");
        assert_eq!(values.fill_address("/p{{path}}", &now).unwrap(), "/p/x%3Fy=1");
        assert_eq!(values.fill_address("{{path}}", &now).unwrap(), "/x?y=1");
    }

    #[test]
    fn values_turn_back_into_placeholders() {
        let values = [("unique", "k3x"), ("n", "1")].map(|(k, v)| (k.to_owned(), v.to_owned()));
        assert_eq!(generalise("userK3X has 1 of 11", &values), "user{{unique}} has {{n}} of 11");
    }
}
