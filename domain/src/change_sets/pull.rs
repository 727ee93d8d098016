//! The three-way merge of `reprise tests pull`, between a folder's files, the server's files, and the versions that the
//! folder last had from the server.
//!
//! A file that has changed only in the folder stays as it is. One that has changed on both sides stops the whole pull.

use super::files::Versions;
use super::overview::Overview;
use super::set::{Known, REMOVAL};
use crate::edit_error::EditError;
use crate::recording;
use reprise_language::text::some;
use std::collections::BTreeSet;

/// The file versions that the server offers to a pull.
pub struct Offered {
    /// The version of each file, with the branch's proposals applied.
    pub versions: Versions,
    /// For each file, its version on main, or the version of main that its proposal was made from.
    pub bases: Versions,
    /// The key of the branch's change set.
    pub key: String,
}

/// The changes that a pull is to make to a folder.
#[derive(Debug)]
pub struct PullPlan {
    /// The paths of the files to write or remove, so that they match the server's.
    pub writes: Vec<String>,
    /// What the folder knows about the server once the pull is done.
    pub known: Known,
}

impl Known {
    /// Returns every path that a pull may touch.
    pub fn paths_with(&self, offered: &Offered) -> BTreeSet<String> {
        offered.versions.keys().chain(self.bases.keys()).chain(self.seen.keys()).cloned().collect()
    }

    /// Plans a pull. `ours` holds the version of each of `paths` that is in the folder. With `force`, the folder's
    /// changes are overwritten.
    pub fn pull(
        mut self,
        offered: Offered,
        paths: &BTreeSet<String>,
        ours: &Versions,
        force: bool,
    ) -> Result<PullPlan, EditError> {
        let mut writes = Vec::new();
        let mut clashes = Vec::new();
        for path in paths {
            let own = ours.get(path);
            let new = offered.versions.get(path);
            let base = self.bases.get(path);
            // A file that has been pushed is kept in its change set, so overwriting it here loses nothing.
            let is_pushed = self.seen.get(path).is_some_and(|(_, seen)| seen == own.map_or(REMOVAL, String::as_str));
            if own != new {
                if force || own == base {
                    writes.push(path.clone());
                } else if new == base || recording::test_of(path).is_some() {
                    continue;
                } else if is_pushed {
                    writes.push(path.clone());
                } else {
                    clashes.push(path.as_str());
                }
            }
            if new != offered.bases.get(path) {
                let version = new.map_or(REMOVAL, String::as_str).to_owned();
                self.seen.insert(path.clone(), (offered.key.clone(), version));
            } else if !is_pushed || own == new {
                self.seen.remove(path);
            }
        }
        if !clashes.is_empty() {
            let help = "Push them on a branch of their own first, or pull with --force to lose every change made here";
            return Err(EditError::Outdated(format!(
                "nothing was pulled, since these differ here and have changed on the server: {}. {help}",
                some(clashes.into_iter())
            )));
        }
        Ok(PullPlan { writes, known: Self { bases: offered.bases, ..self } })
    }

    /// Records which proposals now match the folder's files, so that the folder's next push may replace them.
    pub fn note_push(&mut self, ours: &Versions, set: &Overview) {
        for proposal in &set.proposals {
            if ours.get(&proposal.path).map_or(REMOVAL, String::as_str) == proposal.version {
                self.seen.insert(proposal.path.clone(), (set.key.clone(), proposal.version.clone()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plans a pull of one file from main. Each version is one letter, or empty if there is no file. Returns whether
    /// the file is written, or `None` if the pull is refused.
    fn pull(path: &str, [base, ours, theirs]: [&str; 3], is_pushed: bool, force: bool) -> Option<bool> {
        let versions =
            |version: &str| Versions::from_iter((!version.is_empty()).then(|| (path.into(), version.into())));
        let seen = is_pushed.then(|| (path.to_owned(), ("fix".to_owned(), ours.to_owned())));
        let known = Known { bases: versions(base), seen: seen.into_iter().collect() };
        let offered = Offered { versions: versions(theirs), bases: versions(theirs), key: String::new() };
        let paths = known.paths_with(&offered);
        known.pull(offered, &paths, &versions(ours), force).ok().map(|plan| !plan.writes.is_empty())
    }

    #[test]
    fn only_a_change_on_both_sides_stops_a_pull() {
        for (versions, written) in [
            (["a", "a", "a"], Some(false)),
            (["a", "a", "b"], Some(true)),
            (["a", "a", ""], Some(true)),
            (["", "", "b"], Some(true)),
            (["a", "b", "a"], Some(false)),
            (["a", "", "a"], Some(false)),
            (["a", "b", "b"], Some(false)),
            (["a", "b", "c"], None),
            (["a", "b", ""], None),
            (["", "b", "c"], None),
        ] {
            assert_eq!(pull("pay.test.yaml", versions, false, false), written, "{versions:?}");
        }
    }

    #[test]
    fn force_a_push_or_being_a_recording_settles_a_clash() {
        let clash = ["a", "b", "c"];
        assert_eq!(pull("pay.test.yaml", clash, false, true), Some(true));
        assert_eq!(pull("pay.test.yaml", clash, true, false), Some(true));
        assert_eq!(pull(&recording::path(&"pay".into()), clash, false, false), Some(false));
    }
}
