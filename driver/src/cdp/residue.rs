//! What the attempts in a context have left in it, and whether that can be kept from the next attempt.

use super::context::TargetKind;
use super::messages::{CdpResponse, PausedRequest};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A renderer is replaced after this many attempts, in case it leaks memory.
const MOST_ATTEMPTS: u32 = 50;

/// Each stale address is a pattern that the browser tries on every request.
const MOST_STALE: usize = 1000;

/// The kinds of request whose replies only the HTTP cache keeps, so that they can be made to go past it.
const RENEWABLE: [&str; 3] = ["Document", "XHR", "Fetch"];

#[derive(Default)]
pub struct Residue {
    attempts: u32,
    tabs: u32,
    /// The origins in which scripts have run since the last reset.
    origins: BTreeSet<String>,
    /// The addresses whose replies to this attempt may be in the cache, and are not for others.
    cached: HashSet<String>,
    /// The same for earlier attempts.
    stale: HashSet<String>,
    /// The stale entries that open requests are going past, by the ids of those requests.
    renewing: HashMap<String, CacheKey>,
    /// The stale entries that this attempt's own replies have replaced.
    renewed: HashSet<CacheKey>,
    /// It holds something that cannot be cleared.
    is_lasting: bool,
}

/// The cache keeps a frame's document apart from other replies for the same address.
#[derive(PartialEq, Eq, Hash)]
struct CacheKey {
    url: String,
    frame: Option<String>,
}

/// How the browser may remember a reply in a way that a later attempt could notice.
#[derive(Debug, PartialEq)]
enum Memory {
    None,
    /// It is in the cache, until its address is asked for again with `no-cache`.
    Cached,
    Lasting,
}

impl Residue {
    pub fn note_target(&mut self, kind: TargetKind) {
        self.tabs += u32::from(kind == TargetKind::Tab);
        self.is_lasting |= self.tabs > 1 || !matches!(kind, TargetKind::Tab | TargetKind::DedicatedWorker);
    }

    pub fn note_origin(&mut self, origin: &str) {
        self.origins.extend(origin.starts_with("http").then(|| origin.to_owned()));
    }

    pub fn note_reply(&mut self, request_id: &str, resource_type: &str, reply: &CdpResponse) {
        self.renewed.extend(self.renewing.remove(request_id));
        match memory_of(resource_type, reply) {
            Memory::None => {}
            Memory::Cached => self.cached.extend(reply.url.split('#').next().map(str::to_owned)),
            Memory::Lasting => self.is_lasting = true,
        }
    }

    pub fn stale_addresses(&self) -> impl Iterator<Item = &str> {
        self.stale.iter().map(String::as_str)
    }

    /// Notes a request, and says whether it must go past the cache. It must, until this attempt has a reply of its own there.
    pub fn begin_renewal(&mut self, paused: &PausedRequest) -> bool {
        let frame = (paused.resource_type == "Document").then(|| paused.frame_id.clone());
        let key = CacheKey { url: paused.request.url.clone(), frame };
        let is_stale = paused.request.method == "GET" && self.stale.contains(&key.url) && !self.renewed.contains(&key);
        if is_stale {
            self.renewing.insert(paused.network_id.clone(), key);
        }
        is_stale
    }

    pub fn can_be_cleared(&self) -> bool {
        let is_worn = self.attempts >= MOST_ATTEMPTS || self.stale.len() + self.cached.len() > MOST_STALE;
        !self.is_lasting && self.origins.len() <= 1 && !is_worn
    }

    /// Whether all of it belongs to this origin. A request to another cannot be given a header without a preflight.
    pub fn is_all_of(&self, origin: &str) -> bool {
        let is_own = |url: &String| url.strip_prefix(origin).is_some_and(|path| path.starts_with('/'));
        self.origins.iter().all(|other| other == origin) && self.cached.iter().all(is_own)
    }

    /// Notes that the context has been cleared, and says whether it is fit for another attempt.
    pub fn end_attempt(&mut self) -> bool {
        self.origins.clear();
        self.renewing.clear();
        self.renewed.clear();
        self.stale.extend(self.cached.drain());
        self.attempts += 1;
        !self.is_lasting
    }
}

/// What HTTP lets every user share is left in the cache, if it is a script, a style sheet, a font or an image.
fn memory_of(resource_type: &str, CdpResponse { status, url, headers }: &CdpResponse) -> Memory {
    let header = |name: &str| {
        headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_lowercase())
    };
    let control = header("cache-control").unwrap_or_default();
    let says = |directive: &str| control.split([',', '\n']).any(|own| own.trim() == directive);
    let has_credentials =
        header("www-authenticate").is_some() || url.split('/').nth(2).is_some_and(|host| host.contains('@'));
    let sets_a_policy =
        header("accept-ch").is_some() || (url.starts_with("https") && header("strict-transport-security").is_some());
    let is_always_checked = (says("no-cache") || says("max-age=0")) && !control.contains("stale-while-revalidate");
    let may_be_fresh =
        control.contains("max-age") || header("expires").is_some() || matches!(status, 300 | 301 | 308 | 410);
    // A date tells two users' versions of a reply apart only by luck, where an entity tag does so by their content.
    let goes_by_date = header("last-modified").is_some() && !(is_always_checked && header("etag").is_some());
    let is_cached = !says("no-store") && (goes_by_date || (may_be_fresh && !is_always_checked));
    let is_shared =
        matches!(resource_type, "Script" | "Stylesheet" | "Font" | "Image") && !says("private") && *status < 300;
    if !url.starts_with("http") {
        Memory::None
    } else if has_credentials || sets_a_policy {
        Memory::Lasting
    } else if !is_cached || is_shared {
        Memory::None
    } else if RENEWABLE.contains(&resource_type) {
        Memory::Cached
    } else {
        Memory::Lasting
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_remembered_unless_it_is_checked_each_time_or_is_a_shared_file() {
        for (resource_type, status, headers, expected) in [
            ("Document", 200, "", Memory::None),
            ("Fetch", 200, "etag: a", Memory::None),
            ("Fetch", 200, "cache-control: no-cache|etag: a|last-modified: then", Memory::None),
            ("Document", 200, "cache-control: max-age=0, no-store|expires: then", Memory::None),
            ("Script", 200, "cache-control: max-age=600", Memory::None),
            ("Image", 200, "last-modified: then", Memory::None),
            ("Image", 200, "Cache-Control: private, max-age=600", Memory::Lasting),
            ("Fetch", 200, "cache-control: max-age=600", Memory::Cached),
            ("Document", 200, "last-modified: then", Memory::Cached),
            ("Fetch", 200, "cache-control: max-age=0, stale-while-revalidate=60", Memory::Cached),
            ("Document", 301, "", Memory::Cached),
            ("Document", 401, "www-authenticate: Basic", Memory::Lasting),
        ] {
            let pairs = headers.split('|').filter_map(|line| line.split_once(": "));
            let headers = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
            let reply = CdpResponse { status, url: "http://shop.test/".to_owned(), headers };
            assert_eq!(memory_of(resource_type, &reply), expected, "{resource_type} {status} {:?}", reply.headers);
        }
    }
}
