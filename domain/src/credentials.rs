//! Recognises credentials that nobody declared, by the names that they go under.

use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// A parameter's name, after `?`, `&`, `#` or `;` as HTML, JSON and percent-encoding write those, and its `=`.
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    let opening = r"^|[?&#;]|\\u0026|%(?:25)*(?:3[Ff]|26|23)";
    Regex::new(&format!(r"(?:{opening})([A-Za-z][A-Za-z0-9_.-]{{1,40}})(=|\\u003[Dd]|%(?:25)*3[Dd])"))
        .expect("a constant pattern")
});
static ENCODED_AMPERSAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("%(?:25)*(?:26|23)").expect("a constant pattern"));
/// A JSON Web Token, or the password in an address.
static SELF_EVIDENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,})|://[A-Za-z0-9._%-]+:([A-Za-z0-9._~%!$*+=-]+)@")
        .expect("a constant pattern")
});

/// Whether a field, a column or a header with this name holds something that grants access.
pub fn is_credential(name: &str) -> bool {
    let name = squeezed(name);
    let endings = [
        "token",
        "secret",
        "password",
        "passwordhash",
        "apikey",
        "accesskey",
        "privatekey",
        "secretkey",
        "sessionid",
        "sessionkey",
    ];
    endings.iter().any(|ending| name.trim_end_matches('s').ends_with(ending))
        || ["setcookie", "authorization", "jwt", "session", "access", "refresh"].contains(&name.as_str())
}

fn squeezed(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

/// Where a text has credentials inside addresses, such as the `q81zz7` of `/back?code=q81zz7`.
pub fn in_addresses(text: &str) -> Vec<Range<usize>> {
    let parameters = PARAMETER.captures_iter(text).filter_map(|found| {
        let start = found.get(0)?.end();
        let rest = &text[start..];
        let is_end = |c: char| c.is_whitespace() || "&#?\"'<>\\)]},;".contains(c);
        let mut value = &rest[..rest.find(is_end).unwrap_or(rest.len())];
        // An address inside another has its own separators encoded.
        if found[2].starts_with('%') {
            value = ENCODED_AMPERSAND.split(value).next()?;
        }
        is_credential_parameter(&found[1], value).then_some(start..start + value.len())
    });
    let others = SELF_EVIDENT.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.range()));
    parameters.chain(others).collect()
}

/// `code=FR` and `key=name` are ordinary, so a name with other uses counts only with a value that looks made up.
fn is_credential_parameter(name: &str, value: &str) -> bool {
    const ENDINGS: [&str; 8] = ["code", "key", "signature", "ticket", "credential", "nonce", "verifier", "assertion"];
    const NAMES: [&str; 13] = [
        "sig",
        "auth",
        "otp",
        "pin",
        "pwd",
        "pass",
        "passwd",
        "sid",
        "hmac",
        "state",
        "sessid",
        "phpsessid",
        "samlresponse",
    ];
    const PLAIN_CODES: [&str; 7] = ["zip", "post", "postal", "country", "error", "status", "bar"];
    let name = squeezed(name.rsplit('.').next().unwrap_or(name));
    let is_plain = name.strip_suffix("code").is_some_and(|kind| PLAIN_CODES.contains(&kind));
    let has_other_uses = ENDINGS.iter().any(|ending| name.ends_with(ending)) || NAMES.contains(&name.as_str());
    let is_literal = value.len() >= 4 && !value.starts_with(['[', '{', '$']);
    let is_word = ["true", "false", "null", "none"].contains(&value);
    is_literal && !is_word && (is_credential(&name) || (has_other_uses && !is_plain && looks_made_up(value)))
}

/// Whether a value is unlikely to be a word that the page has for other reasons.
pub fn looks_made_up(value: &str) -> bool {
    let has_inner_capitals = value.chars().skip(1).filter(|c| c.is_uppercase()).count() >= 2;
    let is_mixed = value.contains(char::is_numeric) || (has_inner_capitals && value.contains(char::is_lowercase));
    value.len() >= 20 || (value.len() >= 6 && is_mixed)
}

#[cfg(test)]
mod tests {
    #[test]
    fn credentials_are_found_in_addresses_however_those_are_written() {
        for (text, expected) in [
            ("/back?code=q81zz7&next=/home", &["q81zz7"][..]),
            ("/back#access_token=plain&token_type=Bearer", &["plain"]),
            (r#"<a href="/a?x=1&amp;api_key=k3y-9">"#, &["k3y-9"]),
            (r#"{"url":"https:\/\/s3.test\/f?x=1\u0026X-Amz-Signature=0a1b2c3d"}"#, &["0a1b2c3d"]),
            ("/login?next=%2Freset%3Ftoken%3Dabcd12%26lang%3Den", &["abcd12"]),
            ("access_token=abcd&scope=repo", &["abcd"]),
            ("/cart;jsessionid=A1B2C3?x=1", &["A1B2C3"]),
            ("postgres://ann:s3cret@db.test/shop", &["s3cret"]),
            (
                "at /v/eyJhbGciOiJub25l.eyJzdWIiOiIxIn0.c2lnbmF0dXJl now",
                &["eyJhbGciOiJub25l.eyJzdWIiOiIxIn0.c2lnbmF0dXJl"],
            ),
            ("/list?code=FR&key=name&state=closed&zipcode=750011&page=123456", &[]),
            ("/a?token=[secret]&token={{token}}&refresh=true", &[]),
        ] {
            let found: Vec<&str> = super::in_addresses(text).into_iter().map(|span| &text[span]).collect();
            assert_eq!(found, expected, "{text}");
        }
    }
}
