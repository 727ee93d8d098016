//! Converts change sets, connections and schedules to and from their API messages.

use super::{Convert, lists, messages};
use crate::v1;
use reprise_domain::change_sets::fixes::Fixes;
use reprise_domain::change_sets::overview::{ChangeSetSummary, Overview, ProposalView};
use reprise_domain::change_sets::revisions::Revision;
use reprise_domain::change_sets::set::{Author, ProposalDecision};
use reprise_domain::notifications::connection::ConnectionStatus;
use reprise_domain::schedule::Schedule;
use reprise_language::ids::{RunId, TestId};
use tonic::Status;

messages! {
    Overview = ChangeSet { id, key, version, state, ended_by, ended_at, proposals }
    ProposalView = Proposal {
        path, change, version, state, author, decision, verified, tests, failures, conflict, weakens, checks, diff,
    }
    Author = Author { by, at, branch, note }
    ProposalDecision = ProposalDecision { accepted, recordings, by, at }
    ChangeSetSummary = ChangeSetSummary { id, key, state, opened_at, proposals, awaiting }
    Fixes = Fixes { drafted, left, checks, edits, change_set }
    ConnectionStatus = Connection { name, kind, target, only_failures, hook, waiting, error }
    Schedule = Schedule { project, name, cron, zone, plan, environment, due_at, last_run, error, obstacle }
    Revision = Revision { number, at, author, kind, paths }
}

lists! {
    ChangeSetSummary = ChangeSetList.change_sets,
    ConnectionStatus = ConnectionList.connections,
    Schedule = ScheduleList.schedules,
    Revision = RevisionList.revisions,
}

/// The value of a protobuf map cannot be absent, so `None` is sent as an empty string.
impl Convert<String> for Option<RunId> {
    fn to_wire(self) -> String {
        self.unwrap_or_default().to_string()
    }

    fn from_wire(id: String) -> Result<Self, Status> {
        Ok((!id.is_empty()).then(|| id.into()))
    }
}

impl Convert<v1::TestNote> for (TestId, String) {
    fn to_wire(self) -> v1::TestNote {
        v1::TestNote { test: self.0.to_string(), text: self.1 }
    }

    fn from_wire(note: v1::TestNote) -> Result<Self, Status> {
        Ok((note.test.into(), note.text))
    }
}
