//! Serves pictures and snapshots. A snapshot is the tested page's own markup, so it is served in a sandbox that lets it
//! run no script and load nothing from elsewhere. It keeps the app's origin, so that the replay can scroll it.

use super::{PageResult, Visit};
use crate::error::Error;
use crate::evidence;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use regex::Regex;
use reprise_domain::job::picture_type;
use reprise_domain::styles;
use std::sync::LazyLock;

const INERT: &str = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; \
                     font-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";
const MOST_LINES: usize = 400;

pub async fn evidence(Path(key): Path<String>, visit: Visit) -> PageResult {
    let key = format!("evidence/{key}");
    let services = &visit.services;
    let run = evidence::run_of(&key);
    services.results.check_scope(&run, &visit.caller.token.scope).await?;
    let bytes = services.evidence.get(&key).await?;
    let headers = |kind: &str| {
        [
            (header::CONTENT_TYPE, kind.to_owned()),
            (header::CONTENT_SECURITY_POLICY, INERT.to_owned()),
            (header::CACHE_CONTROL, "private, max-age=20".to_owned()),
        ]
    };
    if key.ends_with(".txt") {
        let (kind, content) = image_or_font(&bytes).ok_or_else(|| Error::Unreadable(format!("the file {key}")))?;
        return Ok((headers(kind), content).into_response());
    } else if !key.ends_with(".html") {
        return Ok((headers(picture_type(&bytes)), bytes).into_response());
    }
    // Disable `<link>` elements, since a content security policy does not stop one that only asks to preconnect.
    let snapshot = String::from_utf8_lossy(&bytes).replace("<link ", "<meta ");
    let snapshot = services.evidence.with_sheets(&run, &snapshot, |_| true).await;
    let path_of = |address: &str| format!("/{}", evidence::sheet_key(&run, &format!("{}{address}", styles::FILE)));
    Ok((headers("text/html; charset=utf-8"), styles::relocate_files(&snapshot, path_of)).into_response())
}

/// Reads the type and the content out of a `data:` address.
fn image_or_font(address: &[u8]) -> Option<(&str, Vec<u8>)> {
    let (kind, content) = str::from_utf8(address).ok()?.strip_prefix("data:")?.split_once(";base64,")?;
    let is_expected = kind.starts_with("image/") || kind.starts_with("font/");
    Some((kind, data_encoding::BASE64.decode(content.as_bytes()).ok()?)).filter(|_| is_expected)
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
