//! The revisions of a project's main version, and what a push to main would undo.

use super::files::{self, ProjectFiles, Versions};
use super::set::REMOVAL;
use crate::recording;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::worded;
use serde::Serialize;
use std::collections::BTreeSet;

worded! {
    RevisionKind {
        #[default]
        Edit = "edit",
        Push = "push",
        Merge = "merge",
        Restore = "restore",
    }
}

/// One change that a person has made to main.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Revision {
    pub number: u32,
    pub at: i64,
    pub author: String,
    pub kind: RevisionKind,
    /// The files that it added, changed or removed.
    pub paths: Vec<String>,
}

impl Revision {
    pub fn some_paths(&self) -> String {
        reprise_language::text::some(self.paths.iter().map(String::as_str))
    }
}

/// What a folder has seen of the server's files.
#[derive(Default)]
pub struct SeenFiles {
    /// The versions of main at its last pull or push.
    pub bases: Versions,
    /// The versions that it has pushed or pulled as proposals, which may have been merged since.
    pub proposed: Versions,
}

impl SeenFiles {
    /// Describes each change to `main` that the folder has not seen, and that main would lose by becoming `pushed`.
    /// Recordings are left out, since runs rewrite them.
    pub fn undone(&self, main: &ProjectFiles, pushed: &ProjectFiles) -> Vec<String> {
        let is_unseen = |path: &&str| {
            let version = main.version(path);
            let proposed = self.proposed.get(*path).map(String::as_str);
            version != pushed.version(path)
                && version.as_ref() != self.bases.get(*path)
                && proposed != Some(version.as_deref().unwrap_or(REMOVAL))
        };
        let paths = main.differences(pushed).filter(|path| recording::test_of(path).is_none());
        paths.filter(is_unseen).map(|path| describe_loss(path, main, pushed)).collect()
    }
}

fn describe_loss(path: &str, main: &ProjectFiles, pushed: &ProjectFiles) -> String {
    match (main.0.get(path), pushed.0.get(path)) {
        (None, _) => format!("{path} has been removed, and would come back"),
        (_, None) => format!("{path} would be removed"),
        (Some(old), Some(new)) => {
            let kept = settings_in(path, new);
            let lost = Vec::from_iter(settings_in(path, old).into_iter().filter(|setting| !kept.contains(setting)));
            let lost = if lost.is_empty() { "its changes".to_owned() } else { lost.join(" and ") };
            format!("{path} would lose {lost}")
        }
    }
}

/// Names the environments and plans in a file, if it is `reprise.yaml`.
fn settings_in(path: &str, content: &[u8]) -> BTreeSet<String> {
    let is_config = kind_of(path) == Some(FileKind::Config);
    let read = || reprise_language::files::config::read(path, &files::text(content), &mut Vec::new());
    let config = is_config.then(read).flatten().unwrap_or_default();
    let environments = config.environments.keys().map(|name| format!("the environment `{name}`"));
    environments.chain(config.plans.keys().map(|name| format!("the plan `{name}`"))).collect()
}
