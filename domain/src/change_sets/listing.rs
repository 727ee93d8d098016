//! The tests of main or of a branch, as `reprise tests list` shows them.

use super::files::ProjectFiles;
use super::overview::{Overview, ProposalState};
use reprise_language::ids::TestId;
use reprise_language::test::{About, Priority, Test};
use serde::Serialize;

#[derive(Serialize)]
pub struct ListedTest {
    pub id: TestId,
    pub name: String,
    pub file: String,
    pub priority: Priority,
    pub tags: Vec<String>,
    pub skip: Option<String>,
    /// The state of the proposal for the test's file, or `main` if there is none.
    pub state: &'static str,
    pub verified: Option<bool>,
}

pub fn list_tests(files: &ProjectFiles, set: Option<&Overview>) -> Vec<ListedTest> {
    let list = |test: Test| {
        let About { name, file, priority, tags, .. } = test.about;
        let mut proposals = set.iter().flat_map(|set| &set.proposals);
        let proposal = proposals.find(|proposal| proposal.path == file && proposal.state != ProposalState::Rejected);
        let state = proposal.map_or("main", |proposal| proposal.state.as_str());
        let verified = proposal.map(|proposal| proposal.verified);
        ListedTest { id: test.id, name, file, priority, tags, skip: test.skip, state, verified }
    };
    files.read().0.tests.into_values().map(list).collect()
}
