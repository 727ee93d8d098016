//! Serves pictures and snapshots. A snapshot is the tested page's own markup, so it is served in a sandbox that lets it
//! run no script and make no request.

use super::{PageResult, Visit};
use crate::evidence;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use regex::Regex;
use reprise_domain::job::picture_type;
use reprise_domain::styles;
use std::collections::HashMap;
use std::sync::LazyLock;

const INERT: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; \
                     form-action 'none'; frame-ancestors 'self'";
const MOST_SHEETS: usize = 100;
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
    let snapshot = String::from_utf8_lossy(&bytes);
    let read = async |address: String| {
        let css = services.evidence.get(&evidence::sheet_key(&run, &address)).await.ok()?;
        Some((address, String::from_utf8_lossy(&css).into_owned()))
    };
    let wanted: Vec<_> = styles::wanted(&snapshot).into_iter().take(MOST_SHEETS).map(read).collect();
    let sheets: HashMap<String, String> = futures::future::join_all(wanted).await.into_iter().flatten().collect();
    Ok((
        headers("text/html; charset=utf-8"),
        styles::fill(&snapshot, |address| sheets.get(address).map(String::as_str)),
    )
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
