//! The calls that Reprise makes to GitHub's and GitLab's REST APIs.

use super::http::{self, SendError, SendOutcome, ServiceReply};
use reprise_domain::notifications::connection::{Connection, ConnectionKind};
use reprise_domain::notifications::status::CommitState;
use reprise_language::suite::Context;
use reprise_language::text::{plain, shorten};
use reprise_model::EgressPolicy;
use reqwest::{Client, Method};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::time::Duration;
use url::Url;

const PAGE: usize = 100;
/// The last page of a pull request's files that GitHub will list.
const MOST_FILE_PAGES: usize = 30;
const MOST_COMMENT_PAGES: usize = 100;
/// The pause that GitHub asks for between two writes.
const BETWEEN_WRITES: Duration = Duration::from_secs(1);

pub struct Provider<'c> {
    connection: &'c Connection,
    client: Client,
    api: Url,
}

/// A pull or merge request.
pub struct PullRequest {
    pub title: String,
    pub description: String,
    pub branch: Option<String>,
    pub base: Option<String>,
    pub head: Option<String>,
    /// On GitLab, the id and the commit of the request's latest pipeline, if that is in this project.
    pipeline: Option<(u64, String)>,
    /// The number of changed files, or `None` if the provider has given up counting them.
    files: Option<usize>,
}

impl<'c> Provider<'c> {
    pub fn new(connection: &'c Connection, egress_policy: &EgressPolicy) -> SendOutcome<Self> {
        http::client(connection, egress_policy).map(|(client, api)| Self { connection, client, api })
    }

    pub async fn check(&self) -> SendOutcome<()> {
        self.call(Method::GET, self.within(&[]), None).await.map(drop)
    }

    pub async fn request(&self, number: &str) -> SendOutcome<PullRequest> {
        let body =
            self.call(Method::GET, self.within(&[self.either("pulls", "merge_requests"), number]), None).await?.body;
        let text = |github: &str, gitlab: &str| {
            body.pointer(self.either(github, gitlab)).and_then(Value::as_str).map(str::to_owned)
        };
        let is_fork = body["head"]["repo"]["id"] != body["base"]["repo"]["id"]
            || body["source_project_id"] != body["target_project_id"];
        let fork = is_fork.then(|| {
            text("/head/repo/owner/login", "/source_project_id")
                .unwrap_or_else(|| body["source_project_id"].to_string())
        });
        let latest = &body["head_pipeline"];
        Ok(PullRequest {
            title: text("/title", "/title").unwrap_or_default(),
            description: text("/body", "/description").unwrap_or_default(),
            branch: text("/head/ref", "/source_branch")
                .map(|branch| fork.map_or(branch.clone(), |fork| format!("{fork}:{branch}"))),
            pipeline: latest["id"]
                .as_u64()
                .zip(latest["sha"].as_str().map(str::to_owned))
                .filter(|_| latest["project_id"] == body["project_id"]),
            base: text("/base/ref", "/target_branch"),
            head: text("/head/sha", "/sha"),
            files: body["changed_files"]
                .as_u64()
                .map(|count| count as usize)
                .or_else(|| body["changes_count"].as_str()?.parse().ok()),
        })
    }

    /// Returns the paths that a pull request changes, including both the old and the new path of a moved file.
    pub async fn files(&self, number: &str) -> SendOutcome<Vec<String>> {
        let cut_short = || SendError::lasting("its list of changed files is cut short");
        let count =
            self.request(number).await?.files.filter(|count| *count <= PAGE * MOST_FILE_PAGES).ok_or_else(cut_short)?;
        let files = self
            .all(
                self.within(&[self.either("pulls", "merge_requests"), number, self.either("files", "diffs")]),
                MOST_FILE_PAGES,
            )
            .await?;
        let names = files
            .iter()
            .flat_map(|file| ["filename", "previous_filename", "new_path", "old_path"].map(|name| file[name].as_str()));
        if files.len() < count {
            Err(cut_short())
        } else {
            Ok(Vec::from_iter(BTreeSet::from_iter(names.flatten().map(str::to_owned))))
        }
    }

    /// Sets the status of a commit. `pipelines` are the GitLab pipelines in which the commit's runs were started.
    pub async fn set_status(
        &self,
        context: &Context,
        pipelines: BTreeSet<u64>,
        name: &str,
        state: CommitState,
        description: &str,
        link: Option<String>,
    ) -> SendOutcome<()> {
        let (state, description) = match state {
            CommitState::Success => ("success", description),
            // GitLab does not let a pending status be rewritten, so its text must stay true while it is pending.
            CommitState::Pending => {
                ("pending", self.either(description, "Waiting for the tests, or for a review of proposed ones"))
            }
            // GitLab counts a status as a job of the pipeline, so a failed one would overrule the gate.
            CommitState::Excused => (self.either("failure", "skipped"), description),
            CommitState::Failure => (self.either("failure", "failed"), description),
        };
        // GitHub refuses four-byte characters. The limit is lowered by three because `shorten` may add that many
        // characters.
        let description =
            shorten(&plain(description).replace(|c: char| c.len_utf8() > 3, ""), self.either(140, 255) - 3);
        let mut body = json!({"state": state, "description": description, self.either("context", "name"): name});
        link.into_iter().for_each(|link| body["target_url"] = json!(link));
        if self.connection.kind == ConnectionKind::GitHub {
            return self.post_status(context, body, None).await;
        }
        let mut is_posted = false;
        for pipeline in pipelines {
            // GitLab answers 404 for a child pipeline or a fork's pipeline, so those are skipped.
            match self.post_status(context, body.clone(), Some(("pipeline_id", json!(pipeline)))).await {
                Err(trouble) if trouble.status == 404 => {}
                posted => is_posted = posted.map(|()| true)?,
            }
        }
        let request = match &context.pr {
            _ if is_posted => return Ok(()),
            Some(number) => {
                self.request(number).await?.pipeline.filter(|(_, commit)| Some(commit) == context.commit.as_ref())
            }
            None => None,
        };
        // Prefer the request's pipeline to a branch. Given only a branch, GitLab may create a pipeline for this one
        // status, which could be mistaken for the request's own.
        let branch =
            context.branch.as_ref().filter(|branch| !branch.contains(':')).map(|branch| ("ref", json!(branch)));
        self.post_status(context, body, request.map(|(id, _)| ("pipeline_id", json!(id))).or(branch)).await
    }

    async fn post_status(&self, context: &Context, mut body: Value, place: Option<(&str, Value)>) -> SendOutcome<()> {
        place.into_iter().for_each(|(field, value)| body[field] = value);
        let is_pending = body["state"] == "pending";
        match self
            .call(Method::POST, self.within(&["statuses", context.commit.as_deref().unwrap_or_default()]), Some(body))
            .await
        {
            Err(trouble) if trouble.status == 400 && is_pending && trouble.why.contains("Cannot transition status") => {
                Ok(())
            }
            posted => posted.map(drop),
        }
    }

    /// Rewrites the token's own comment that starts with `marker`, or adds one.
    pub async fn comment(&self, number: &str, marker: &str, text: &str) -> SendOutcome<()> {
        // A GitHub App's token may not ask who it is, so its comments are recognised by their author being a bot.
        let me = match self.call(Method::GET, self.address(&["user"]), None).await {
            Err(trouble)
                if trouble.status == 403 && !trouble.is_temporary && self.connection.kind == ConnectionKind::GitHub =>
            {
                None
            }
            me => Some(me?.body["id"].clone()),
        };
        let list = [self.either("issues", "merge_requests"), number, self.either("comments", "notes")];
        let is_own = |comment: &&Value| {
            let author = &comment[self.either("user", "author")];
            comment["body"].as_str().is_some_and(|body| body.starts_with(marker))
                && me.as_ref().map_or(author["type"] == "Bot", |me| author["id"] == *me)
        };
        let comments = self.all(self.within(&list), MOST_COMMENT_PAGES).await?;
        let body = format!("{marker}\n{text}");
        let (method, url) = match comments
            .iter()
            .find(is_own)
            .map(|own| (own["id"].to_string(), own["body"].as_str().unwrap_or_default()))
        {
            Some((_, old)) if old.trim() == body.trim() => return Ok(()),
            Some((id, _)) => self.either(
                (Method::PATCH, self.within(&["issues", "comments", &id])),
                (Method::PUT, self.within(&[&list[..], &[&id]].concat())),
            ),
            None => (Method::POST, self.within(&list)),
        };
        tokio::time::sleep(self.either(BETWEEN_WRITES, Duration::ZERO)).await;
        self.call(method, url, Some(json!({"body": body}))).await.map(drop)
    }

    async fn all(&self, mut url: Url, most_pages: usize) -> SendOutcome<Vec<Value>> {
        let mut all = Vec::new();
        for page in 1..=most_pages {
            url.set_query(Some(&format!("per_page={PAGE}&page={page}")));
            let ServiceReply { body: Value::Array(items), has_next_page } =
                self.call(Method::GET, url.clone(), None).await?
            else {
                return Err(SendError::lasting("it answered with no list. Is its address that of the API?"));
            };
            all.extend(items);
            if !has_next_page {
                break;
            }
        }
        Ok(all)
    }

    async fn call(&self, method: Method, url: Url, body: Option<Value>) -> SendOutcome<ServiceReply> {
        let mut request = self
            .client
            .request(method, url)
            .bearer_auth(self.connection.token.as_ref().map_or("", |token| token.expose()));
        if self.connection.kind == ConnectionKind::GitHub {
            request =
                request.header("accept", "application/vnd.github+json").header("x-github-api-version", "2022-11-28");
        }
        let answer =
            http::call(self.connection.kind, body.iter().fold(request, |request, body| request.json(body))).await?;
        if answer.body.is_null() {
            Err(SendError::lasting("it answered with no JSON. Is its address that of the API?"))
        } else {
            Ok(answer)
        }
    }

    fn within(&self, path: &[&str]) -> Url {
        let repository = self.connection.repository.as_str();
        self.address(
            &[
                &self.either(
                    Vec::from_iter(["repos"].into_iter().chain(repository.split('/'))),
                    vec!["projects", repository],
                ),
                path,
            ]
            .concat(),
        )
    }

    /// Returns the API's URL for a path. Each segment is escaped, including any `/` in it.
    fn address(&self, path: &[&str]) -> Url {
        let mut url = self.api.clone();
        let has_version = self.api.path().trim_end_matches('/').ends_with("/api/v4");
        let version = ["api", "v4"].iter().filter(|_| self.connection.kind == ConnectionKind::GitLab && !has_version);
        if let Ok(mut own) = url.path_segments_mut() {
            own.pop_if_empty().extend(version).extend(path);
        }
        url
    }

    fn either<T>(&self, github: T, gitlab: T) -> T {
        if self.connection.kind == ConnectionKind::GitHub { github } else { gitlab }
    }
}
