//! The application that real browsers test under load. It notes each click that reaches it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::extract::{Query, State};
use axum::response::Html;
use axum::routing::get;
use serde::Deserialize;

use super::{Act, now};

const PAGE: &str = r#"<!doctype html><title>Counter</title><button>Next</button><p></p><script>
let count = 0;
document.querySelector('button').onclick = async () => {
  await fetch(location.href, {method: 'POST'});
  document.querySelector('p').textContent = `Saved ${++count}`;
};
</script>"#;

pub type Acts = Arc<Mutex<Vec<Act>>>;

#[derive(Deserialize)]
struct Click {
    test: String,
    attempt: String,
    delay: u64,
}

pub fn app(acts: Acts) -> Router {
    Router::new().route("/", get(Html(PAGE)).post(click)).with_state(acts)
}

async fn click(State(acts): State<Acts>, Query(Click { test, attempt, delay }): Query<Click>) {
    acts.lock().unwrap_or_else(PoisonError::into_inner).push(Act { at: now(), test, attempt });
    tokio::time::sleep(Duration::from_millis(delay)).await;
}
