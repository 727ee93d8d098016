//! Which certificates an attempt accepts, in its browser and in its own requests.

use reprise_domain::job::Job;
use reprise_driver::tls::{self, Trust};
use reprise_language::problem::Mistake;
use reprise_language::settings::TlsSettings;
use reprise_model::EgressPolicy;
use std::time::Duration;
use url::Url;

const TO_PROBE: Duration = Duration::from_secs(3);

pub fn trust_of(job: &Job) -> Trust {
    match &job.environment.tls {
        TlsSettings::Usual => Trust::Machine,
        TlsSettings::Authority(file) => Trust::Also(job.assets.get(file).cloned().unwrap_or_default()),
        TlsSettings::Unverified => Trust::Any,
    }
}

/// Returns a builder for a client that may reach `url`.
pub fn client(egress_policy: &EgressPolicy, trust: &Trust, url: &Url) -> Result<reqwest::ClientBuilder, Mistake> {
    let builder = egress_policy.client(url)?;
    if url.scheme() != "https" {
        return Ok(builder);
    }
    Ok(builder.tls_backend_preconfigured((*trust.config().map_err(|error| error.to_string())?).clone()))
}

/// A browser gives only a code for a certificate that it refuses, so the server is asked again for its certificate.
pub async fn fault_in_certificate(egress_policy: &EgressPolicy, trust: &Trust, address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| url.scheme() == "https")?;
    let host = url.host_str()?;
    let probe = async {
        trust.connect(host, egress_policy.connect(host, url.port_or_known_default()?).await.ok()?).await.err()
    };
    let error = tokio::time::timeout(TO_PROBE, probe).await.ok()??;
    tls::refusal_in(&error).map(ToString::to_string)
}
