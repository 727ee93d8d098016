//! Waits for an environment's `ready_url`, so that tests can start together with the application.

use reprise_domain::suite::Environment;
use reprise_model::http_client;
use std::collections::HashMap;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};
use url::Url;

const PATIENCE: Duration = Duration::from_secs(60);
/// How long an answer, good or bad, stands before the address is asked again.
const REMEMBERED: Duration = Duration::from_secs(30);

type Answer = (Instant, Result<(), String>);

#[derive(Default)]
pub struct Ready {
    answers: Mutex<HashMap<Url, Answer>>,
}

impl Ready {
    pub async fn wait(&self, environment: &Environment) -> Result<(), String> {
        let Some(url) = &environment.ready_url else { return Ok(()) };
        let mut answers = self.answers.lock().await;
        if let Some((_, answer)) = answers.get(url).filter(|(at, _)| at.elapsed() < REMEMBERED) {
            return answer.clone();
        }
        let deadline = Instant::now() + PATIENCE;
        let mut answer = ask(url, environment).await;
        while answer.is_err() && Instant::now() < deadline {
            sleep(Duration::from_millis(200)).await;
            answer = ask(url, environment).await;
        }
        let answer = answer.map_err(|why| format!("the application was not ready after 60 s: `ready_url` {why}"));
        answers.insert(url.clone(), (Instant::now(), answer.clone()));
        answer
    }
}

async fn ask(url: &Url, environment: &Environment) -> Result<(), String> {
    let client = http_client(url).redirect(reqwest::redirect::Policy::none()).timeout(Duration::from_secs(5));
    let mut request = client.build().map_err(|error| error.to_string())?.get(url.clone());
    if environment.base_url.as_ref().is_some_and(|base| base.origin() == url.origin()) {
        for (name, value) in &environment.headers {
            request = request.header(name, value.expose());
        }
    }
    match request.send().await.map_err(|_| "did not answer")?.status().as_u16() {
        200..400 => Ok(()),
        status => Err(format!("answered {status}")),
    }
}
