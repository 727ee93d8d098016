//! The style sheets that a run's snapshots link to, fetched once on each machine so that they can be shown with no
//! application to ask. Reading them out of the page would cost every attempt their whole length.

use crate::trust;
use regex::Regex;
use reprise_domain::job::Job;
use reprise_domain::styles;
use reprise_language::ids::RunId;
use reprise_model::EgressPolicy;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(2);
const LONGEST: usize = 4 << 20;
const MOST_SHEETS: usize = 40;
const DEEPEST_IMPORT: usize = 3;
/// How many sheets are remembered as sent.
const REMEMBERED: usize = 2000;

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"@import\s*(?:url\(\s*)?["']?([^"')\s]+)["']?\s*\)?[^;]*;"#).expect("a constant pattern")
});

/// The style sheets of an attempt's snapshots.
#[derive(Default)]
pub struct AttemptSheets {
    /// The addresses of those that are linked.
    linked: BTreeSet<String>,
    /// The text of the pages' own, by their names.
    own: BTreeMap<String, String>,
}

impl AttemptSheets {
    pub fn add(&mut self, snapshot: &str, own: BTreeMap<String, String>) {
        self.linked.extend(styles::wanted(snapshot).into_iter().filter(|name| !styles::is_own(name)));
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
        AttemptSheets { linked, mut own }: AttemptSheets,
    ) -> BTreeMap<String, String> {
        own.retain(|name, _| self.is_new(job, name));
        let new = Vec::from_iter(linked.into_iter().filter(|address| self.is_new(job, address)).take(MOST_SHEETS));
        let fetch = async |address: String| {
            let css = tokio::time::timeout(TIMEOUT, self.fetch(job, address.parse().ok()?, 0)).await.ok()??;
            Some((address, css))
        };
        futures::future::join_all(new.into_iter().map(fetch)).await.into_iter().flatten().chain(own).collect()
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

    /// With what it imports in front of it.
    async fn fetch(&self, job: &Job, url: Url, depth: usize) -> Option<String> {
        let mut request =
            trust::client(&self.egress_policy, &trust::trust_of(job), &url).ok()?.build().ok()?.get(url.clone());
        if job.environment.base_url.as_ref().is_some_and(|base| base.origin() == url.origin()) {
            request = job
                .environment
                .headers
                .iter()
                .fold(request, |request, (name, value)| request.header(name, value.expose()));
        }
        let mut response = request.send().await.ok()?;
        let mut bytes = Vec::new();
        let header = |name| response.headers().get(name)?.to_str().ok();
        if let Some(next) = header("location").filter(|_| depth < DEEPEST_IMPORT).and_then(|next| url.join(next).ok()) {
            return Box::pin(self.fetch(job, next, depth + 1)).await;
        }
        header("content-type").filter(|kind| kind.starts_with("text/css") && response.status().is_success())?;
        while let Some(chunk) = response.chunk().await.ok()?.filter(|_| bytes.len() < LONGEST) {
            bytes.extend(chunk);
        }
        let css = String::from_utf8_lossy(&bytes);
        let mut whole = String::new();
        let imports = IMPORT.captures_iter(&css).filter_map(|import| url.join(&import[1]).ok());
        for import in imports.take(if depth < DEEPEST_IMPORT { MOST_SHEETS } else { 0 }).collect::<Vec<_>>() {
            whole.extend(Box::pin(self.fetch(job, import, depth + 1)).await.filter(|_| whole.len() < LONGEST));
        }
        whole.push_str(IMPORT.replace_all(&css, "").trim_start_matches('\u{feff}'));
        Some(whole)
    }
}
