//! The style sheets, images and fonts that a run's snapshots link to, fetched once on each machine so that they can be shown with no
//! application to ask. Reading them out of the page would cost every attempt their whole length.

use crate::trust;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::join_all;
use regex::{Captures, Regex};
use reprise_domain::job::Job;
use reprise_domain::styles;
use reprise_language::ids::RunId;
use reprise_language::secret::MASK;
use reprise_model::EgressPolicy;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(2);
const LONGEST: usize = 4 << 20;
const LARGEST_FILE: usize = 512 << 10;
const MOST_SHEETS: usize = 40;
const MOST_FILES: usize = 60;
const DEEPEST_IMPORT: usize = 3;
const MOST_REDIRECTS: usize = 3;
/// How many sheets are remembered as sent.
const REMEMBERED: usize = 2000;

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"@import\s*(?:url\(\s*)?["']?([^"')\s]+)["']?\s*\)?[^;]*;"#).expect("a constant pattern")
});

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r##"url\(\s*["']?([^"')\s#][^"')\s]*)["']?\s*\)"##).expect("a constant pattern"));

/// The style sheets of an attempt's snapshots.
#[derive(Default)]
pub struct AttemptSheets {
    /// The addresses of those that are linked.
    linked: BTreeSet<String>,
    /// The addresses of the images and fonts.
    files: BTreeSet<String>,
    /// The text of the pages' own, by their names.
    own: BTreeMap<String, String>,
}

impl AttemptSheets {
    pub fn add(&mut self, snapshot: &str, own: BTreeMap<String, String>) {
        self.linked.extend(styles::wanted(snapshot).into_iter().filter(|name| !styles::is_own(name)));
        self.files.extend(styles::files(snapshot).into_iter().filter(|address| !address.contains(MASK)));
        self.own.extend(own);
    }
}

pub struct SheetFetcher {
    egress_policy: EgressPolicy,
    sent: Mutex<VecDeque<(RunId, String)>>,
}

impl SheetFetcher {
    pub fn new(egress_policy: EgressPolicy) -> Self {
        Self { egress_policy, sent: Mutex::default() }
    }

    /// Gives those that the run does not have yet, by address or name. One that cannot be had is left out.
    pub async fn gather(
        &self,
        job: &Job,
        AttemptSheets { linked, files, mut own }: AttemptSheets,
    ) -> BTreeMap<String, String> {
        own.retain(|name, _| self.is_new(job, name));
        let new = Vec::from_iter(linked.into_iter().filter(|address| self.is_new(job, address)).take(MOST_SHEETS));
        let fetch = async |address: String| {
            let css = tokio::time::timeout(TIMEOUT, self.fetch(job, address.parse().ok()?, 0)).await.ok()??;
            Some((address, css))
        };
        let names = files.into_iter().map(|address| format!("{}{address}", styles::FILE));
        let new_files = Vec::from_iter(names.filter(|name| self.is_new(job, name)).take(MOST_FILES));
        let fetch_file = async |name: String| {
            let url = name[styles::FILE.len()..].parse().ok()?;
            Some((name, tokio::time::timeout(TIMEOUT, self.fetch_file(job, url)).await.ok()??))
        };
        let (sheets, files) =
            tokio::join!(join_all(new.into_iter().map(fetch)), join_all(new_files.into_iter().map(fetch_file)));
        sheets.into_iter().chain(files).flatten().chain(own).collect()
    }

    /// Says whether the run lacks a sheet, and from now on takes it to have it.
    fn is_new(&self, job: &Job, name: &str) -> bool {
        let mut sent = self.sent.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = !sent.iter().any(|(run, known)| known == name && *run == job.run);
        sent.extend(is_new.then(|| (job.run.clone(), name.to_owned())));
        let excess = sent.len().saturating_sub(REMEMBERED);
        sent.drain(..excess);
        is_new
    }

    /// Follows redirects, and gives the last address with its reply's type and body, unless that is over `limit` bytes.
    async fn get(&self, job: &Job, mut url: Url, limit: usize) -> Option<(Url, String, Vec<u8>)> {
        for _ in 0..=MOST_REDIRECTS {
            let client = trust::client(&self.egress_policy, &trust::trust_of(job), &url).ok()?.build().ok()?;
            let is_own = job.environment.base_url.as_ref().is_some_and(|base| base.origin() == url.origin());
            let headers = job.environment.headers.iter().filter(|_| is_own);
            let request =
                headers.fold(client.get(url.clone()), |request, (name, value)| request.header(name, value.expose()));
            let mut response = request.send().await.ok()?;
            let header = |name| response.headers().get(name)?.to_str().ok();
            if let Some(next) = header("location") {
                url = url.join(next).ok()?;
                continue;
            }
            let kind = header("content-type").unwrap_or_default().split(';').next()?.trim().to_owned();
            let mut bytes = Vec::new();
            while let Some(chunk) = response.chunk().await.ok()?.filter(|_| bytes.len() <= limit) {
                bytes.extend(chunk);
            }
            return (response.status().is_success() && bytes.len() <= limit).then_some((url, kind, bytes));
        }
        None
    }

    /// Gives an image or a font as a `data:` address. Servers give fonts all manner of types, so one is known by its start.
    async fn fetch_file(&self, job: &Job, url: Url) -> Option<String> {
        let (_, kind, bytes) = self.get(job, url, LARGEST_FILE).await?;
        let is_font = [&b"wOF"[..], b"OTTO", b"\0\x01\0\0"].iter().any(|start| bytes.starts_with(start));
        let kind = if is_font { "font/sfnt" } else { Some(kind.as_str()).filter(|kind| kind.starts_with("image/"))? };
        Some(format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
    }

    /// With what it imports in front of it, and its addresses made whole.
    async fn fetch(&self, job: &Job, url: Url, depth: usize) -> Option<String> {
        let (url, _, bytes) = self.get(job, url, LONGEST).await.filter(|(_, kind, _)| kind == "text/css")?;
        let css = String::from_utf8_lossy(&bytes);
        let mut whole = String::new();
        let imports = IMPORT.captures_iter(&css).filter_map(|import| url.join(&import[1]).ok());
        for import in imports.take(if depth < DEEPEST_IMPORT { MOST_SHEETS } else { 0 }).collect::<Vec<_>>() {
            whole.extend(Box::pin(self.fetch(job, import, depth + 1)).await.filter(|_| whole.len() < LONGEST));
        }
        let make_whole = |found: &Captures| match url.join(&found[1]) {
            Ok(whole) if whole.has_host() => format!("url(\"{whole}\")"),
            _ => found[0].to_owned(),
        };
        whole.push_str(ADDRESS.replace_all(&IMPORT.replace_all(&css, ""), make_whole).trim_start_matches('\u{feff}'));
        Some(whole)
    }
}
