//! What a run learns from the provider of its pull request. None of it holds a run up for long.

use super::http::{Tried, Trouble};
use super::provider::Provider;
use crate::store::connections::Stored;
use crate::{Coordinator, Result};
use reprise_domain::notifications::connection::Connection;
use reprise_domain::results::Run;
use reprise_language::suite::Context;
use std::time::Duration;

type Found<T> = std::result::Result<T, String>;

const FOR_A_REQUEST: Duration = Duration::from_secs(5);
const FOR_ITS_FILES: Duration = Duration::from_secs(30);

impl Coordinator {
    /// The connection that a status goes to. What the context lacks of its pull request is filled in.
    pub(crate) async fn status_target(&self, project: &str, context: &mut Context) -> Result<Found<String>> {
        let found = self.provider_of(project, context).await?;
        if let (Ok((_, connection)), Some(number), true) =
            (&found, &context.pr, context.commit.is_none() || context.branch.is_none())
        {
            let asked =
                within(FOR_A_REQUEST, async { Provider::new(connection, &self.egress_policy)?.request(number).await })
                    .await;
            if let Ok(request) = asked {
                (context.commit, context.branch) =
                    (context.commit.take().or(request.head), context.branch.take().or(request.branch));
                context.base_branch = context.base_branch.take().or(request.base);
            }
        }
        let no_commit = || "no status is reported, since the run's commit is not known: give --commit".to_owned();
        Ok(found
            .map_err(|why| format!("no status is reported, since {why}"))
            .and_then(|(stored, _)| context.commit.as_ref().map(|_| stored.id).ok_or_else(no_commit)))
    }

    pub(crate) async fn files_of_request(&self, project: &str, context: &Context) -> Result<Found<Vec<String>>> {
        let Some(number) = context.pr.as_ref().filter(|_| context.repository.is_some()) else {
            return Ok(Err("neither git nor a pull request says what has changed".to_owned()));
        };
        Ok(match self.provider_of(project, context).await? {
            Ok((stored, connection)) => {
                let files = within(FOR_ITS_FILES, async {
                    Provider::new(&connection, &self.egress_policy)?.files(number).await
                })
                .await;
                files.map_err(|trouble| {
                    format!(
                        "the changed files are not known from {}",
                        super::describe(&stored.name, &connection, &trouble)
                    )
                })
            }
            Err(why) => Err(why),
        })
    }

    /// Its title and its description.
    pub(crate) async fn words_of_request(&self, run: &Run) -> Option<(String, String)> {
        let (number, (_, connection)) =
            (run.context.pr.as_ref()?, self.provider_of(&run.project, &run.context).await.ok()?.ok()?);
        let request =
            within(FOR_A_REQUEST, async { Provider::new(&connection, &self.egress_policy)?.request(number).await })
                .await
                .ok()?;
        Some((request.title, request.description))
    }

    async fn provider_of(&self, project: &str, context: &Context) -> Result<Found<(Stored, Connection)>> {
        let (mut all, Some(repository)) = (self.connections(project).await?, &context.repository) else {
            return Ok(Err("no repository is named".to_owned()));
        };
        all.retain(|(_, connection)| {
            connection.kind.is_provider()
                && (repository.is_empty() || connection.repository.eq_ignore_ascii_case(repository))
        });
        Ok(match (all.pop(), all.is_empty()) {
            (Some(only), true) => Ok(only),
            (Some(_), false) => Err("the project has several repositories: name one with --repository".to_owned()),
            (None, _) if !self.is_server() => Err("only a server has connections to GitHub and GitLab".to_owned()),
            (None, _) => Err(format!(
                "the project has no connection to {}: add one under Settings",
                if repository.is_empty() { "a repository" } else { repository }
            )),
        })
    }
}

async fn within<T>(limit: Duration, call: impl Future<Output = Tried<T>>) -> Tried<T> {
    tokio::time::timeout(limit, call).await.unwrap_or_else(|_| Err(Trouble::lasting("it does not answer")))
}
