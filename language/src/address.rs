//! Matches URLs against the address patterns that a test gives in a stub or under `allow_errors`.

use url::{Position, Url};

/// Returns whether a pattern such as `/api/*/items` or `https://api.example.test/*` matches `url`. The pattern must
/// match the whole path, and the query too if the pattern has one. `*` stands for any text.
pub fn fits(pattern: &str, url: &Url) -> bool {
    let has_origin = pattern.contains("://");
    let from = if has_origin { Position::BeforeScheme } else { Position::BeforePath };
    let to = if pattern.contains('?') { Position::AfterQuery } else { Position::AfterPath };
    // A pattern may start with a host and leave the scheme out.
    let is_from_the_host = !has_origin
        && !pattern.starts_with('*')
        && glob(pattern.trim_end_matches('/'), url[Position::BeforeHost..to].trim_end_matches('/'));
    let pattern =
        if pattern.starts_with(['/', '*']) || has_origin { pattern.to_owned() } else { format!("*/{pattern}") };
    is_from_the_host || glob(pattern.trim_end_matches('/'), url[from..to].trim_end_matches('/'))
}

fn glob(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pattern_fits_its_own_address_only() {
        for (pattern, url, expected) in [
            ("/api/x", "http://a.test/api/x?page=2", true),
            ("/api/x", "http://b.test/api/x/", true),
            ("a.test:81/api/x", "http://a.test:81/api/x", true),
            ("a.test/api/x", "http://b.test/api/x", false),
            ("/api/x", "http://a.test/api/xy", false),
            ("/api/x", "http://a.test/api/x/1", false),
            ("/api/*/items", "http://a.test/api/7/items", true),
            ("/api/x?page=1", "http://a.test/api/x?page=2", false),
            ("http://a.test/*", "http://b.test/x", false),
        ] {
            assert_eq!(super::fits(pattern, &url.parse().unwrap()), expected, "{pattern} on {url}");
        }
    }
}
