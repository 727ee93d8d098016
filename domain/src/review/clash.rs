//! Finds another test that may have changed the data that a failing test relied on.

use super::Case;
use super::symptoms::Symptoms;
use crate::failure::FailureKind;
use crate::results::{Call, Cause, CauseDetail, Confidence, Diagnosis};

/// The number of the run's latest writes that are considered.
const MOST_WRITES: usize = 200;

pub struct Clash<'c> {
    pub with: &'c Case,
    pub write: &'c Call,
}

/// Finds the write most likely to have caused the failure: one that another test made, while running at the same time,
/// to something that the failing test used.
pub fn suspect<'c>(symptoms: &Symptoms<'c>, diagnosis: &Diagnosis) -> Option<Clash<'c>> {
    let Symptoms { attempt, case, run, trace, failure, .. } = symptoms;
    let is_session = diagnosis.detail == CauseDetail::ExpiredSession;
    let is_about_data = matches!(
        failure.kind,
        FailureKind::Mismatch
            | FailureKind::NotFound
            | FailureKind::NoScope
            | FailureKind::Ambiguous
            | FailureKind::ErrorPage
    );
    let is_open = diagnosis.cause == Some(Cause::TestData)
        || (diagnosis.confidence < Confidence::High
            && matches!(diagnosis.cause, None | Some(Cause::ProductBug | Cause::OutdatedTest)));
    let may_be_clash = is_session || (is_about_data && is_open);
    if !may_be_clash {
        return None;
    }
    let writes = &run.writes[..run.writes.partition_point(|(call, _)| Some(call.at) <= attempt.finished_at)];
    // A write from before this test began counts if its own attempt was still running, and so had not cleaned up. A
    // write that ended the session always counts.
    let was_beside = |(write, other): &&(&Call, &Case)| {
        let mut attempts = other.result.attempts.iter();
        is_session
            || write.at >= attempt.started_at
            || attempts.any(|own| own.started_at <= write.at && own.finished_at > Some(attempt.started_at))
    };
    let used: Vec<&str> = trace.calls().filter(|call| call.is_own()).flat_map(|call| parts(&call.path)).collect();
    let relevance = |call: &Call, other: &Case| match is_session {
        true => {
            let ends_sessions = ["password", "logout", "log-out", "signout", "sign-out", "session"]
                .iter()
                .any(|sign| call.path.contains(sign));
            usize::from(ends_sessions && other.links.login == case.links.login)
        }
        false => {
            parts(&call.path).filter(|part| used.contains(part)).count() * 2
                + usize::from(other.links.login.is_some() && other.links.login == case.links.login)
        }
    };
    let others = writes.iter().rev().take(MOST_WRITES).filter(|(_, other)| other.result.id != case.result.id).rev();
    others
        .filter(was_beside)
        .map(|&(write, with)| (relevance(write, with), Clash { with, write }))
        .filter(|(relevance, _)| *relevance > 0)
        .max_by_key(|(relevance, _)| *relevance)
        .map(|(_, clash)| clash)
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    let is_common =
        |part: &str| matches!(part, "" | "api" | "v1" | "v2" | "add" | "new" | "edit" | "change" | "delete" | "admin");
    path.split('/').filter(move |part| !is_common(part) && !part.contains(char::is_numeric))
}

impl Clash<'_> {
    pub fn describe(&self) -> String {
        format!("`{}` sent {} {}", self.with.result.id, self.write.method, self.write.path)
    }

    /// Returns a name for the lock that would keep the two tests apart.
    pub fn lock(&self) -> &str {
        parts(&self.write.path).next().unwrap_or("data")
    }
}
