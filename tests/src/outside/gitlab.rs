//! GitLab's REST API, for one private project in a subgroup.

use axum::response::Response;
use data_encoding::BASE64;
use serde_json::{Value, json};

use super::call::{Call, Refusal, is_web_address, reply};
use super::repository::{Comment, MERGE_COMMIT, OWNER, Posted, Pull, Repository, User, sign};
use super::stand_in::{Protocol, StandIn, Trouble, reset_time, unix_time};

const PROJECT_ID: u32 = 42;
const MAX_FILES: usize = 1000;

pub type GitLab = StandIn<Api>;

#[derive(Default)]
pub struct Api {
    repository: Repository,
    conflict: bool,
    /// The states that each has been given.
    pipelines: std::collections::BTreeMap<u64, Vec<String>>,
}

impl GitLab {
    pub const TOKEN: &'static str = "gitlab-stand-in-token";
    pub const REPOSITORY: &'static str = "acme/web/shop";

    pub fn add_pipeline(&self, id: u64) {
        self.with(|api| api.pipelines.insert(id, Vec::new()));
    }

    pub fn state_in_pipeline(&self, id: u64) -> Option<String> {
        self.with(|api| api.pipelines[&id].last().cloned())
    }

    /// The next valid status meets another update of the same commit.
    pub fn conflict_once(&self) {
        self.with(|api| api.conflict = true);
    }

    /// The headers and the body of the webhook delivery that says the request was merged. A secret that begins
    /// with `whsec_` is a signing token, and any other is sent as it is.
    pub fn merged_event(&self, number: u32, secret: &str) -> (Vec<(String, String)>, String) {
        let pull = self.opened(number);
        let attributes = json!({
            "iid": number, "action": "merge", "state": "merged", "title": pull.title, "description": pull.description,
            "source_branch": pull.branch, "target_branch": pull.base,
            "last_commit": { "id": pull.head }, "merge_commit_sha": MERGE_COMMIT,
        });
        let project = json!({ "id": PROJECT_ID, "path_with_namespace": Self::REPOSITORY, "default_branch": "main" });
        let body =
            json!({ "object_kind": "merge_request", "project": project, "object_attributes": attributes }).to_string();
        let id = format!("00000000-0000-4000-8000-{number:012}");
        let time = unix_time();
        let proof = match secret.strip_prefix("whsec_") {
            Some(key) => {
                let key = BASE64.decode(key.as_bytes()).expect("a signing token is Base64");
                ("webhook-signature", format!("v1,{}", BASE64.encode(&sign(&key, &format!("{id}.{time}.{body}")))))
            }
            None => ("X-Gitlab-Token", secret.to_owned()),
        };
        let headers = [
            ("Content-Type", "application/json".to_owned()),
            ("X-Gitlab-Event", "Merge Request Hook".to_owned()),
            ("webhook-id", id),
            ("webhook-timestamp", time.to_string()),
            proof,
        ];
        (headers.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(), body)
    }
}

impl Protocol for Api {
    fn answer(&mut self, call: &Call) -> Result<Response, Refusal> {
        let token = call.header("authorization").strip_prefix("Bearer ").unwrap_or(call.header("private-token"));
        if token != GitLab::TOKEN {
            return Err(refuse(401, "401 Unauthorized"));
        }
        if call.method != "GET" && !call.is_json() {
            return Err(refuse(400, "the body is not a JSON object sent as application/json"));
        }
        let path: Vec<&str> = call.uri.path().strip_prefix("/api/v4/").ok_or_else(not_found)?.split('/').collect();
        match (call.method.as_str(), path.as_slice()) {
            ("GET", ["user"]) => Ok(reply(200, &[], user_json(OWNER))),
            (_, ["projects", project, ..]) if !is_project(project) => Err(refuse(404, "404 Project Not Found")),
            ("GET", ["projects", _]) => {
                Ok(reply(200, &[], json!({ "id": PROJECT_ID, "path_with_namespace": GitLab::REPOSITORY })))
            }
            ("POST", ["projects", _, "statuses", sha]) => self.post_status(sha, call),
            (_, ["projects", _, "merge_requests", number, rest @ ..]) => {
                let pull = self.repository.pull(number).ok_or_else(not_found)?;
                self.merge_request(&pull, rest, call)
            }
            _ => Err(not_found()),
        }
    }

    fn fail(trouble: Trouble, _: &Call) -> Response {
        match trouble {
            Trouble::Limited(seconds) => {
                let headers = [
                    ("retry-after", seconds.to_string()),
                    ("ratelimit-remaining", "0".to_owned()),
                    ("ratelimit-reset", reset_time(seconds)),
                ];
                reply(429, &headers, json!("Retry later"))
            }
            Trouble::Outage => reply(502, &[], json!("GitLab is not responding")),
        }
    }
}

impl Api {
    fn merge_request(&mut self, pull: &Pull, path: &[&str], call: &Call) -> Result<Response, Refusal> {
        match (call.method.as_str(), path) {
            ("GET", []) => Ok(reply(200, &[], pull_json(pull))),
            ("GET", ["diffs"]) => {
                let diffs = pull.files.iter().take(MAX_FILES).map(|file| json!({ "old_path": file, "new_path": file }));
                Ok(paged(call, diffs.collect()))
            }
            ("GET", ["notes"]) => {
                let mut notes: Vec<Value> = self.repository.comments_on(pull.number).map(note_json).collect();
                require(["", "asc", "desc"].contains(&call.query("sort")), "sort", "does not have a valid value")?;
                if call.query("sort") != "asc" {
                    notes.reverse();
                }
                Ok(paged(call, notes))
            }
            ("POST", ["notes"]) => {
                Ok(reply(201, &[], note_json(self.repository.comment(pull.number, OWNER, note_body(call)?))))
            }
            ("PUT", ["notes", id]) => {
                let note = self.repository.find_comment(id).filter(|note| note.number == pull.number);
                let note = note.ok_or_else(not_found)?;
                if note.author != OWNER {
                    return Err(refuse(403, "403 Forbidden"));
                }
                note.body = note_body(call)?.to_owned();
                Ok(reply(200, &[], note_json(note)))
            }
            _ => Err(not_found()),
        }
    }

    fn post_status(&mut self, sha: &str, call: &Call) -> Result<Response, Refusal> {
        let state = call.text("state");
        let description = call.text("description");
        let url = call.text("target_url");
        let name = call.body["name"].as_str().or(call.body["context"].as_str()).unwrap_or("default");
        let states = ["pending", "running", "success", "failed", "canceled", "skipped"];
        require(states.contains(&state), "state", "does not have a valid value")?;
        for field in ["ref", "description", "target_url"] {
            require(call.text(field).chars().count() <= 255, field, "is too long (maximum is 255 characters)")?;
        }
        require(url.is_empty() || is_web_address(url), "target_url", "must be an http or https address")?;
        if !self.repository.has_commit(sha) {
            return Err(refuse(404, "404 Commit Not Found"));
        }

        // A correct client meets the next three answers, so they are not kept as refusals.
        if std::mem::take(&mut self.conflict) {
            return Ok(reply(409, &[], json!({ "message": "Another update to this commit status is in progress" })));
        }
        let latest = self.repository.statuses_of(sha).filter(|posted| posted.name == name).last();
        let Some(pipeline) =
            call.body["pipeline_id"].as_u64().map_or(Some(None), |id| self.pipelines.get_mut(&id).map(Some))
        else {
            return Ok(reply(404, &[], json!({ "message": "404 Pipeline for pipeline_id, sha and ref Not Found" })));
        };
        let from = pipeline
            .as_ref()
            .map_or(latest.map(|posted| &posted.state), |states| states.last())
            .cloned()
            .unwrap_or_default();
        let forbidden = match (from.as_str(), state) {
            ("pending" | "running", "pending") => Some("enqueue"),
            ("running", "running") => Some("run"),
            ("running", "skipped") => Some("skip"),
            _ => None,
        };
        if let Some(event) = forbidden {
            let message = format!("Cannot transition status via :{event} from :{from}");
            return Ok(reply(400, &[], json!({ "message": message })));
        }

        pipeline.into_iter().for_each(|states| states.push(state.to_owned()));
        let posted =
            Posted { state: state.into(), name: name.into(), description: description.into(), url: url.into() };
        self.repository.statuses.push((sha.to_owned(), posted));
        Ok(reply(201, &[], json!({ "id": self.repository.statuses.len(), "sha": sha, "status": state, "name": name })))
    }
}

impl AsMut<Repository> for Api {
    fn as_mut(&mut self) -> &mut Repository {
        &mut self.repository
    }
}

fn is_project(segment: &str) -> bool {
    segment.eq_ignore_ascii_case(&GitLab::REPOSITORY.replace('/', "%2F")) || segment.parse::<u32>() == Ok(PROJECT_ID)
}

fn note_body(call: &Call) -> Result<&str, Refusal> {
    let body = call.text("body");
    require(!body.trim().is_empty(), "note", "can't be blank")?;
    require(body.chars().count() <= 1_000_000, "note", "is too long (maximum is 1000000 characters)")?;
    Ok(body)
}

/// Sends no `x-total`, which GitLab.com may leave out too.
fn paged(call: &Call, items: Vec<Value>) -> Response {
    let page = call.page(items, 20);
    let next = page.next.map(|number| number.to_string()).unwrap_or_default();
    reply(200, &[("link", page.links), ("x-next-page", next)], page.items)
}

fn pull_json(pull: &Pull) -> Value {
    let description = (!pull.description.is_empty()).then_some(&pull.description);
    let changes = if pull.files.len() > MAX_FILES { format!("{MAX_FILES}+") } else { pull.files.len().to_string() };
    json!({
        "iid": pull.number, "project_id": PROJECT_ID, "state": "opened", "title": pull.title,
        "description": description, "source_branch": pull.branch, "target_branch": pull.base, "sha": pull.head,
        "changes_count": changes,
        "web_url": format!("https://gitlab.example/{}/-/merge_requests/{}", GitLab::REPOSITORY, pull.number),
    })
}

fn note_json(note: &Comment) -> Value {
    json!({ "id": note.id, "body": note.body, "author": user_json(note.author), "system": false })
}

fn user_json(user: User) -> Value {
    json!({ "id": user.id, "username": user.name })
}

/// Here `message` is an object, where other errors have a string.
fn require(holds: bool, field: &str, fault: &str) -> Result<(), Refusal> {
    let body = json!({ "message": { field: [fault] } });
    if holds { Ok(()) } else { Err(Refusal { status: 400, body, reason: format!("{field} {fault}") }) }
}

fn not_found() -> Refusal {
    refuse(404, "404 Not found")
}

fn refuse(status: u16, message: &str) -> Refusal {
    Refusal { status, body: json!({ "message": message }), reason: message.to_owned() }
}
