//! A server's or a runner's log, and the export of traces that the standard `OTEL_…` variables ask for.

use crate::exit::CommandError;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::SdkTracerProvider;
use std::time::Duration;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;

/// How long the process waits at exit to flush its spans, which is all that a hanging collector can cost.
const TO_FLUSH: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Telemetry(Option<SdkTracerProvider>);

impl Telemetry {
    /// Sets up logging and tracing. Only Reprise's own spans and log lines pass, since a library's could hold a secret.
    pub fn start(service: &'static str, logs: bool) -> Result<Self, CommandError> {
        let provider = is_wanted().then(|| provider(service)).transpose()?;
        let is_own = |is_span| filter_fn(move |what| what.target().starts_with("reprise") && what.is_span() == is_span);
        let traces = provider.as_ref().map(|provider| {
            let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("reprise"));
            layer.with_location(false).with_threads(false).with_tracked_inactivity(false).with_filter(is_own(true))
        });
        let log = logs.then(|| {
            tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false).with_filter(is_own(false))
        });
        if traces.is_some() || logs {
            tracing_subscriber::registry().with(traces).with(log).try_init().map_err(CommandError::unable)?;
        }
        Ok(Self(provider))
    }

    pub async fn flush(self) {
        if let Some(provider) = self.0 {
            let _ = tokio::task::spawn_blocking(move || provider.shutdown_with_timeout(TO_FLUSH)).await;
        }
    }
}

fn is_wanted() -> bool {
    let has_endpoint = ["OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"]
        .iter()
        .any(|name| !variable(name).is_empty());
    let exporter = variable("OTEL_TRACES_EXPORTER");
    variable("OTEL_SDK_DISABLED") != "true" && (exporter.contains("otlp") || (exporter.is_empty() && has_endpoint))
}

/// Builds the exporter of traces. It sends spans from a thread of its own, and drops them when its queue is full.
fn provider(service: &'static str) -> Result<SdkTracerProvider, CommandError> {
    let exporter = opentelemetry_otlp::SpanExporter::builder().build();
    let exporter =
        exporter.map_err(|error| CommandError::Usage(format!("the OTEL_… variables cannot be used: {error}")))?;
    let is_named =
        !variable("OTEL_SERVICE_NAME").is_empty() || variable("OTEL_RESOURCE_ATTRIBUTES").contains("service.name");
    let resource = if is_named { Resource::builder() } else { Resource::builder().with_service_name(service) };
    Ok(SdkTracerProvider::builder().with_batch_exporter(exporter).with_resource(resource.build()).build())
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default().trim().to_lowercase()
}
