//! Waits for an environment's `ready_url`, so that tests can start together with the application.

use crate::trust;
use reprise_domain::job::Job;
use reprise_driver::tls::refusal_in;
use reprise_language::suite::Environment;
use reprise_model::EgressPolicy;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(60);
/// How long an answer, good or bad, stands before the address is asked again.
const REMEMBERED: Duration = Duration::from_secs(30);

/// Why tests cannot start.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NotReady {
    #[error("`ready_url` cannot be asked: {0}")]
    Unaskable(String),
    #[error("the application was not ready after 60 s: `ready_url` did not answer")]
    Silent,
    #[error("the application was not ready after 60 s: `ready_url` answered {0}")]
    Answered(u16),
}

/// When an address was last asked, and what came of it.
type LastAnswer = (Instant, Result<(), NotReady>);

pub struct Readiness {
    egress_policy: EgressPolicy,
    answers: Mutex<HashMap<Url, Arc<Mutex<Option<LastAnswer>>>>>,
}

impl Readiness {
    pub fn new(egress_policy: EgressPolicy) -> Self {
        Self { egress_policy, answers: Mutex::default() }
    }

    pub async fn wait(&self, job: &Job) -> Result<(), NotReady> {
        let environment = &job.environment;
        let Some(url) = &environment.ready_url else { return Ok(()) };
        // Each address has its own lock, so that one application's outage holds up no other's tests.
        let known = self.answers.lock().await.entry(url.clone()).or_default().clone();
        let mut known = known.lock().await;
        if let Some((_, answer)) = known.as_ref().filter(|(at, _)| at.elapsed() < REMEMBERED) {
            return answer.clone();
        }
        let client = trust::client(&self.egress_policy, &trust::trust_of(job), url)
            .map_err(|why| NotReady::Unaskable(why.to_string()))?;
        let client =
            client.timeout(Duration::from_secs(5)).build().map_err(|error| NotReady::Unaskable(error.to_string()))?;
        let deadline = Instant::now() + TIMEOUT;
        let mut answer = ask(&client, url, environment).await;
        while matches!(answer, Err(NotReady::Silent | NotReady::Answered(_))) && Instant::now() < deadline {
            sleep(Duration::from_millis(200)).await;
            answer = ask(&client, url, environment).await;
        }
        *known = Some((Instant::now(), answer.clone()));
        answer
    }
}

async fn ask(client: &reqwest::Client, url: &Url, environment: &Environment) -> Result<(), NotReady> {
    let mut request = client.get(url.clone());
    if environment.base_url.as_ref().is_some_and(|base| base.origin() == url.origin()) {
        for (name, value) in &environment.headers {
            request = request.header(name, value.expose());
        }
    }
    match request
        .send()
        .await
        .map_err(|error| {
            refusal_in(&error).map_or(NotReady::Silent, |refusal| NotReady::Unaskable(refusal.to_string()))
        })?
        .status()
        .as_u16()
    {
        200..400 => Ok(()),
        status => Err(NotReady::Answered(status)),
    }
}
