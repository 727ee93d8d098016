//! Signatures tell one failure of a step from another, so that accepting one does not accept the others.

use crate::failure::{Failure, FailureKind};
use crate::results::{CheckKind, Trace, path_pattern};
use reprise_language::lessons::digest;
use std::collections::BTreeSet;

/// Returns a digest of the failure's message, its page, the application's own errors before it, and what was there
/// instead. That last part is the value that was read, or else the words of the page's `lines` that have no digit.
/// `generalise` takes out what differs from run to run.
pub fn failure_signature(
    failure: &Failure,
    trace: &Trace,
    lines: &[String],
    generalise: impl Fn(&str) -> String,
) -> String {
    let troubles = trace.calls().filter(|call| call.is_own() && call.is_trouble());
    let troubles = troubles.map(|call| format!("{} {:?}", call.endpoint(), call.status));
    let troubles: BTreeSet<String> = troubles.chain(trace.steps.iter().flat_map(|step| step.errors.clone())).collect();
    let page =
        trace.steps.iter().rev().map(|step| &step.path).find(|path| !path.is_empty()).map(|path| path_pattern(path));
    let own = [Some(failure.kind.as_str().to_owned()), Some(failure.message.clone()), failure.actual.clone(), page];
    let said = generalise(&Vec::from_iter(own.into_iter().flatten().chain(troubles)).join("\n"));
    if failure.kind == FailureKind::Mismatch && trace.steps.last().is_some_and(|step| step.check == CheckKind::Value) {
        return digest(&said);
    }
    let shown = generalise(&lines.join("\n"));
    let words = shown.split_whitespace().filter(|word| !word.contains(char::is_numeric));
    digest(&format!("{said}\n{}", Vec::from_iter(words).join(" ")))
}
