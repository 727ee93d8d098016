//! W3C trace context, which carries a run's trace from one process to the next.

use opentelemetry::propagation::TextMapPropagator;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use std::collections::HashMap;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

pub const HEADER: &str = "traceparent";

/// Puts a span that has not been entered under the one that `traceparent` names.
pub fn under(traceparent: &str, span: Span) -> Span {
    // Setting the parent fails only if no trace is being exported, so the error is ignored.
    let _ = span.set_parent(read(traceparent));
    span
}

/// Returns the `traceparent` that names a span, or `None` if no trace is being exported.
pub fn of(span: &Span) -> Option<String> {
    write(&span.context())
}

pub fn well_formed(traceparent: &str) -> Option<String> {
    write(&read(traceparent))
}

/// Returns a random `traceparent`, for a run whose trace is not exported but may still be passed to the application.
pub fn invented() -> String {
    format!("00-{:032x}-{:016x}-01", fastrand::u128(1..), fastrand::u64(1..))
}

pub fn id(traceparent: &str) -> Option<String> {
    traceparent.split('-').nth(1).map(str::to_owned)
}

fn read(traceparent: &str) -> opentelemetry::Context {
    let carrier = HashMap::from([(HEADER.to_owned(), traceparent.to_owned())]);
    TraceContextPropagator::new().extract_with_context(&opentelemetry::Context::new(), &carrier)
}

fn write(context: &opentelemetry::Context) -> Option<String> {
    let mut carrier = HashMap::new();
    TraceContextPropagator::new().inject_context(context, &mut carrier);
    carrier.remove(HEADER)
}
