//! Recognises credentials that nobody declared, by the names that they go under.

use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// Matches the name of a URL parameter and its `=`. The name follows `?`, `&`, `#` or `;`, which may be escaped as in
/// HTML, JSON or percent-encoding.
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    let opening = r"^|[?&#;]|\\u0026|%(?:25)*(?:3[Ff]|26|23)";
    Regex::new(&format!(
        r"(?:{opening})((?:[A-Za-z_]|%5[Bb])(?:[A-Za-z0-9_.\[\]-]|%5[BbDd]){{1,60}})(=|\\u003[Dd]|%(?:25)*3[Dd])"
    ))
    .expect("a constant pattern")
});
static ENCODED_AMPERSAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("%(?:25)*(?:26|23)").expect("a constant pattern"));
/// Matches the key of a record, such as `SHOP-1234`, which is not a credential.
static RECORD_KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^[A-Z]{2,10}-[0-9]{1,7}$").expect("a constant pattern"));

/// Matches credentials that need no name to be recognised: a JSON Web Token, or the password in a URL.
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

/// Returns the byte ranges of the credentials in any URLs in `text`, such as the `q81zz7` of `/back?code=q81zz7`.
pub fn in_addresses(text: &str) -> Vec<Range<usize>> {
    let parameters = PARAMETER.captures_iter(text).filter_map(|found| {
        let start = found.get(0)?.end();
        let rest = &text[start..];
        let is_end = |c: char| c.is_whitespace() || "&#?\"'<>\\)]},;".contains(c);
        let mut value = &rest[..rest.find(is_end).unwrap_or(rest.len())];
        // A URL nested in another has its separators percent-encoded, so the value ends at an encoded `&` or `#`.
        if found[2].starts_with('%') {
            value = ENCODED_AMPERSAND.split(value).next()?;
        }
        is_credential_parameter(&found[1], value).then_some(start..start + value.len())
    });
    let others = SELF_EVIDENT.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.range()));
    parameters.chain(others).collect()
}

/// Returns whether a URL parameter holds a credential. `code=FR` and `key=name` are ordinary, so a name that has other
/// uses counts only if its value looks randomly generated.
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
    const WORDS: [&str; 8] = ["token", "secret", "password", "jwt", "csrf", "xsrf", "apikey", "key"];
    let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy().to_lowercase();
    let name = name.trim_end_matches(']').rsplit(['.', '[']).next().unwrap_or_default();
    let has_a_telling_word = name.split(['_', '-']).any(|word| WORDS.contains(&word));
    let name = squeezed(name);
    let is_plain = name.strip_suffix("code").is_some_and(|kind| PLAIN_CODES.contains(&kind));
    let has_other_uses =
        has_a_telling_word || ENDINGS.iter().any(|ending| name.ends_with(ending)) || NAMES.contains(&name.as_str());
    let is_literal = value.len() >= 4 && !value.starts_with(['[', '{', '$']);
    let is_word = ["true", "false", "null", "none"].contains(&value);
    let is_passcode = ["otp", "pin"].contains(&name.as_str()) && value.chars().all(|c| c.is_ascii_digit());
    let is_record = name.ends_with("key") && RECORD_KEY.is_match(value);
    let may_be_one = has_other_uses && !is_plain && !is_record && looks_made_up(value);
    is_literal && !is_word && (is_credential(&name) || is_passcode || may_be_one)
}

/// Returns whether a value looks randomly generated, and so is unlikely to be on the page for another reason.
pub fn looks_made_up(value: &str) -> bool {
    let has_inner_capitals = value.chars().skip(1).filter(|c| c.is_uppercase()).count() >= 2;
    let is_mixed = value.contains(char::is_numeric) || (has_inner_capitals && value.contains(char::is_lowercase));
    let is_one_long_word = value.len() >= 16 && value.chars().all(|c| c.is_ascii_alphanumeric());
    value.len() >= 20 || is_one_long_word || (value.len() >= 6 && is_mixed)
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
            ("/a?_token=abcd&user%5Btoken%5D=efgh&auth[api_key]=ijkl", &["abcd", "efgh", "ijkl"]),
            ("/a?token_hash=q81zz7&api_key_v2=k3y-99&otp=98761", &["q81zz7", "k3y-99", "98761"]),
            ("/browse?key=SHOP-1234&sort_key=created", &[]),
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
