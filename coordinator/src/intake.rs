//! The files in a runner's reports. They are stored before the steps that point to them.

use crate::{Coordinator, Result, evidence};
use futures::{StreamExt, TryStreamExt, stream};
use reprise_domain::job::picture_format;
use reprise_domain::results::Evidence;
use reprise_language::ids::{AttemptId, NodeId};
use reprise_proto::Reported;
use std::collections::BTreeMap;
use std::sync::PoisonError;
use std::time::Duration;
use tokio::time::Instant;

const AT_ONCE: usize = 8;
/// For this long, runners are made to wait for a store that fails. After it, results matter more than their pictures.
const TIMEOUT: Duration = Duration::from_secs(60);

pub type Reports = BTreeMap<AttemptId, Vec<Reported>>;

impl Coordinator {
    /// Takes the files out of the reports and leaves their keys. Gives `false` if they had to be dropped.
    pub(crate) async fn store_files(&self, node: &NodeId, reports: &mut Reports) -> Result<bool> {
        let mut files: Vec<(AttemptId, String, Vec<u8>)> = Vec::new();
        for (attempt, reports) in reports.iter_mut() {
            files.extend(
                reports
                    .iter_mut()
                    .flat_map(|report| take_files(attempt, report))
                    .map(|(key, bytes)| (attempt.clone(), key, bytes)),
            );
        }
        if files.is_empty() {
            return Ok(true);
        }
        let held = self.store.held_by(node, &Vec::from_iter(reports.keys())).await?;
        files.retain(|(attempt, ..)| held.contains(attempt));
        let put = async |(_, key, bytes): (AttemptId, String, Vec<u8>)| self.evidence.put(&key, bytes).await;
        let stored = stream::iter(files).map(put).buffer_unordered(AT_ONCE).try_collect::<()>().await;
        let mut failing_since = self.evidence_failing_since.lock().unwrap_or_else(PoisonError::into_inner);
        let Err(error) = stored else {
            *failing_since = None;
            return Ok(true);
        };
        let since = failing_since.get_or_insert_with(|| (tracing::warn!("{error}"), Instant::now()).1);
        if since.elapsed() < TIMEOUT {
            return Err(error);
        }
        reports.values_mut().flatten().try_for_each(go_without_files).map(|()| false)
    }
}

fn take_files(attempt: &AttemptId, report: &mut Reported) -> Vec<(String, Vec<u8>)> {
    match report {
        Reported::Step(step) => {
            let file = |extension: &str, bytes: Vec<u8>| {
                (!bytes.is_empty()).then(|| (evidence::key(attempt, step.result.number, extension), bytes))
            };
            let picture = file(picture_format(&step.picture), std::mem::take(&mut step.picture));
            let snapshot = file("html", std::mem::take(&mut step.snapshot));
            let earlier = step.snapshot_of.map(|number| evidence::key(attempt, number, "html"));
            step.result.picture = picture.as_ref().map(|(key, _)| key.clone());
            step.result.snapshot = snapshot.as_ref().map(|(key, _)| key.clone()).or(earlier);
            picture.into_iter().chain(snapshot).collect()
        }
        Reported::Outcome(outcome) => {
            let sheets = std::mem::take(&mut outcome.sheets).into_iter();
            sheets.map(|(address, css)| (evidence::sheet_key(&attempt.run(), &address), css.into_bytes())).collect()
        }
        Reported::Loss(_) => Vec::new(),
    }
}

fn go_without_files(report: &mut Reported) -> Result<()> {
    if let Reported::Step(step) = report {
        let mut evidence: Evidence = serde_json::from_str(&step.evidence_json)?;
        evidence.missing.push("the snapshot and any picture, which the evidence store did not take".to_owned());
        (step.evidence_json, step.result.picture, step.result.snapshot) =
            (serde_json::to_string(&evidence)?, None, None);
    }
    Ok(())
}
