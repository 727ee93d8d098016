//! Asks GitHub or GitLab about a run's pull request. Every call has a short timeout, so that it cannot hold the run up.

use super::http::{SendError, SendOutcome};
use super::provider::{Provider, PullRequest};
use super::{Connections, SavedConnection};
use crate::error::Result;
use crate::outbox::StatusTarget;
use reprise_domain::affected::Undecidable;
use reprise_domain::results::Run;
use reprise_language::suite::Context;
use std::sync::Arc;
use std::time::Duration;

const FOR_A_REQUEST: Duration = Duration::from_secs(5);
const FOR_ITS_FILES: Duration = Duration::from_secs(30);

pub struct PullRequests {
    /// The server's connections, or `None` in an embedded coordinator, which has no connections.
    pub connections: Option<Arc<Connections>>,
}

/// The connection to a run's repository, or why there is none.
enum Repository<'c> {
    Connected(&'c Connections, Box<SavedConnection>),
    Unknown { why: String },
}

impl PullRequests {
    /// Finds where a run's status goes, and fills in what its context lacks of its pull request.
    pub async fn status_target(&self, project: &str, context: &mut Context) -> Result<StatusTarget> {
        let nowhere = |why: &str| StatusTarget::Nowhere { why: format!("no status is reported, since {why}") };
        let (connections, connection) = match self.repository(project, context).await? {
            Repository::Connected(connections, connection) => (connections, connection),
            Repository::Unknown { why } => return Ok(nowhere(&why)),
        };
        if let Some(number) = context.pr.as_ref().filter(|_| context.commit.is_none() || context.branch.is_none())
            && let Ok(request) = read_request(connections, &connection, number).await
        {
            context.commit = context.commit.take().or(request.head);
            context.branch = context.branch.take().or(request.branch);
            context.base_branch = context.base_branch.take().or(request.base);
        }
        Ok(match context.commit {
            Some(_) => StatusTarget::Connection { id: connection.id },
            None => nowhere("the run's commit is not known: give --commit"),
        })
    }

    pub async fn changed_files(
        &self,
        project: &str,
        context: &Context,
    ) -> Result<std::result::Result<Vec<String>, Undecidable>> {
        let Some(number) = context.pr.as_ref().filter(|_| context.repository.is_some()) else {
            return Ok(Err(Undecidable("neither git nor a pull request says what has changed".to_owned())));
        };
        let (connections, connection) = match self.repository(project, context).await? {
            Repository::Connected(connections, connection) => (connections, connection),
            Repository::Unknown { why } => return Ok(Err(Undecidable(why))),
        };
        let ask = async { Provider::new(&connection.settings, &connections.egress_policy)?.files(number).await };
        let unknown =
            |trouble| Undecidable(format!("the changed files are not known from {}", connection.describe(&trouble)));
        Ok(within(FOR_ITS_FILES, ask).await.map_err(unknown))
    }

    /// Returns the title and the description of a run's pull request.
    pub async fn words(&self, run: &Run) -> Option<(String, String)> {
        let number = run.context.pr.as_ref()?;
        let Ok(Repository::Connected(connections, connection)) = self.repository(&run.project, &run.context).await
        else {
            return None;
        };
        let request = read_request(connections, &connection, number).await.ok()?;
        Some((request.title, request.description))
    }

    async fn repository(&self, project: &str, context: &Context) -> Result<Repository<'_>> {
        let unknown = |why: &str| Ok(Repository::Unknown { why: why.to_owned() });
        let Some(name) = &context.repository else { return unknown("no repository is named") };
        let Some(connections) = &self.connections else {
            return unknown("only a server has connections to GitHub and GitLab");
        };
        let mut fitting = connections.of_project(project).await?;
        fitting.retain(|SavedConnection { settings, .. }| {
            settings.kind.is_provider() && (name.is_empty() || settings.repository.eq_ignore_ascii_case(name))
        });
        match fitting.pop() {
            Some(only) if fitting.is_empty() => Ok(Repository::Connected(connections, only.into())),
            Some(_) => unknown("the project has several repositories: name one with --repository"),
            None => {
                let name = if name.is_empty() { "a repository" } else { name };
                unknown(&format!("the project has no connection to {name}: add one under Settings"))
            }
        }
    }
}

async fn read_request(
    connections: &Connections,
    connection: &SavedConnection,
    number: &str,
) -> SendOutcome<PullRequest> {
    let ask = async { Provider::new(&connection.settings, &connections.egress_policy)?.request(number).await };
    within(FOR_A_REQUEST, ask).await
}

async fn within<T>(limit: Duration, call: impl Future<Output = SendOutcome<T>>) -> SendOutcome<T> {
    tokio::time::timeout(limit, call).await.unwrap_or_else(|_| Err(SendError::lasting("it does not answer")))
}
