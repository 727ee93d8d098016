//! One thing that the proxy does to some requests.

use axum::http::{Method, Uri};
use regex::Regex;
use serde::Deserialize;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FaultRule {
    /// A method and a path, which may end in a query or in `*`. With none, the rule is for every request.
    at: Option<String>,
    /// Only the first such request is touched.
    pub once: bool,
    pub delay_ms: u64,
    /// The request's session is refused from now on, and a new one is not.
    pub ends_session: bool,
    /// The proxy answers by itself, and the application never sees the request.
    pub status: Option<u16>,
    pub body: Option<String>,
    pub location: Option<String>,
    pub replace_sent: Option<Replacement>,
    replace: Option<Replacement>,
    /// HTML for the end of the page, in which `THIRD_PARTY` stands for another site's origin.
    inject: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replacement {
    from: Pattern,
    to: String,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl FaultRule {
    pub fn matches(&self, method: &Method, uri: &Uri) -> bool {
        let Some(at) = &self.at else { return true };
        let path = format!("{method} {}", uri.path());
        match at.strip_suffix('*') {
            Some(start) => path.starts_with(start),
            None => *at == path || *at == format!("{method} {uri}"),
        }
    }

    pub fn rewrite(&self, mut text: String, third_party: &str) -> String {
        if let Some(replacement) = &self.replace {
            text = replacement.apply(&text);
        }
        if let Some(html) = &self.inject {
            text = text.replace("</body>", &format!("{}</body>", html.replace("THIRD_PARTY", third_party)));
        }
        text
    }
}

impl Replacement {
    pub fn apply(&self, text: &str) -> String {
        self.from.0.replace_all(text, self.to.as_str()).into_owned()
    }
}

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Self)
    }
}
