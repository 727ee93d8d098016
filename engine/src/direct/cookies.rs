//! The cookies of a test's requests, in the form that its browser keeps them in.

use reprise_driver::Cookie;
use url::Url;

/// The `Cookie` header for an address.
pub fn header(jar: &[Cookie], url: &Url) -> String {
    let host = url.host_str().unwrap_or_default();
    // Browsers count loopback as secure.
    let is_secure = url.scheme() == "https" || ["localhost", "127.0.0.1", "[::1]"].contains(&host);
    let applies = |cookie: &&Cookie| {
        let below = url.path().strip_prefix(cookie.path.trim_end_matches('/'));
        covers(&cookie.domain, host)
            && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            && (is_secure || !cookie.secure)
            && cookie.expires.is_none_or(|at| at > now())
    };
    Vec::from_iter(jar.iter().filter(applies).map(|cookie| format!("{}={}", cookie.name, cookie.value))).join("; ")
}

/// `None` for one that is malformed, or for another site.
pub fn read(set_cookie: &str, url: &Url) -> Option<Cookie> {
    let set = cookie::Cookie::parse(set_cookie).ok()?;
    let host = url.host_str()?;
    let domain = set
        .domain()
        .filter(|_| url.domain().is_some())
        .map_or_else(|| host.to_owned(), |domain| format!(".{}", domain.to_lowercase()));
    let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    let expires = set
        .max_age()
        .map(|age| (now() as i64).saturating_add(age.whole_seconds()))
        .or(set.expires_datetime().map(|at| at.unix_timestamp()));
    covers(&domain, host).then(|| Cookie {
        name: set.name().to_owned(),
        value: set.value().to_owned(),
        path: set.path().or(folder).unwrap_or("/").to_owned(),
        secure: set.secure().unwrap_or_default(),
        http_only: set.http_only().unwrap_or_default(),
        same_site: set.same_site().map(|policy| policy.to_string()),
        expires: expires.map(|at| if at > now() as i64 { at.unsigned_abs() } else { 1 }),
        domain,
    })
}

pub fn store(jar: &mut Vec<Cookie>, new: Cookie) {
    jar.retain(|old| (&old.name, &old.domain, &old.path) != (&new.name, &new.domain, &new.path));
    jar.push(new);
}

/// A leading dot stands for the domain and all below it.
fn covers(domain: &str, host: &str) -> bool {
    host == domain.trim_start_matches('.') || (domain.starts_with('.') && host.ends_with(domain))
}

fn now() -> u64 {
    jiff::Timestamp::now().as_second().unsigned_abs()
}
