//! Wakes those who watch a run when its journal has grown.

use reprise_language::ids::RunId;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::watch;

#[derive(Default)]
pub struct Followers(Mutex<HashMap<RunId, watch::Sender<()>>>);

impl Followers {
    pub fn follow(&self, run: &RunId) -> watch::Receiver<()> {
        let mut all = self.all();
        // A run whose watchers have all left while it was quiet is forgotten here, before the map has to grow.
        if all.len() == all.capacity() {
            all.retain(|_, news| !news.is_closed());
        }
        all.entry(run.clone()).or_default().subscribe()
    }

    pub(super) fn wake(&self, runs: &BTreeSet<RunId>) {
        let mut all = self.all();
        for run in runs {
            if all.get(run).is_some_and(|news| news.send(()).is_err()) {
                all.remove(run);
            }
        }
    }

    fn all(&self) -> MutexGuard<'_, HashMap<RunId, watch::Sender<()>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
