//! Serves pictures and snapshots. A snapshot is the tested page's own markup, so it is served in a sandbox that lets it
//! run no script and make no request.

use super::{PageResult, Visit};
use crate::evidence;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use regex::Regex;
use reprise_domain::job::picture_type;
use std::sync::LazyLock;

const INERT: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; \
                     form-action 'none'; frame-ancestors 'self'";
const MOST_LINES: usize = 400;

pub async fn evidence(Path(key): Path<String>, visit: Visit) -> PageResult {
    let key = format!("evidence/{key}");
    let services = &visit.services;
    let run = evidence::run_of(&key);
    services.results.check_scope(&run, &visit.caller.token.scope).await?;
    let bytes = services.evidence.get(&key).await?;
    let headers = |kind| {
        [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, INERT),
            (header::CACHE_CONTROL, "private, max-age=20"),
        ]
    };
    if !key.ends_with(".html") {
        return Ok((headers(picture_type(&bytes)), bytes).into_response());
    }
    // Disable `<link>` elements, since a content security policy does not stop one that only asks to preconnect.
    let snapshot = String::from_utf8_lossy(&bytes).replace("<link ", "<meta ");
    Ok((headers("text/html; charset=utf-8"), services.evidence.with_sheets(&run, &snapshot, |_| true).await)
        .into_response())
}

/// Returns the lines of text in a snapshot. A regular expression is enough to find the tags, because a snapshot escapes
/// `<` and `"` wherever they are text.
pub fn text_of(snapshot: &[u8]) -> Vec<String> {
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?s)<style[ >].*?</style>|<(?:"[^"]*"|[^">])*>"#).expect("a constant pattern"));
    let snapshot = String::from_utf8_lossy(snapshot);
    let texts = MARKUP.split(&snapshot).map(str::trim).filter(|text| !text.is_empty());
    texts.take(MOST_LINES).map(|text| text.replace("&lt;", "<").replace("&quot;", "\"").replace("&amp;", "&")).collect()
}
