//! Runs work that takes long enough to hold up other calls, such as reading a large project.

use crate::error::{Error, Result};
use std::sync::Arc;
use tokio::sync::Semaphore;

/// Each piece of work may hold a whole project in memory, so only this many run at once.
const AT_ONCE: usize = 2;

#[derive(Clone)]
pub enum Workers {
    /// Does the work in place, which suits a local command because it has no other caller to hold up.
    Inline,
    Threads(Arc<Semaphore>),
}

impl Workers {
    pub fn threads() -> Self {
        Self::Threads(Semaphore::new(AT_ONCE).into())
    }

    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let Self::Threads(permits) = self else { return work() };
        let _permit = permits.acquire().await;
        let done = tokio::task::spawn_blocking(work).await;
        done.map_err(|error| Error::Invalid(format!("it could not be read: {error}")))?
    }
}
