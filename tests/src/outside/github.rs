//! GitHub's REST API, for one private repository.

use axum::response::Response;
use data_encoding::HEXLOWER;
use serde_json::{Value, json};

use super::call::{Call, Refusal, is_web_address, reply};
use super::repository::{Comment, MERGE_COMMIT, OWNER, Posted, Pull, Repository, User, sign};
use super::stand_in::{Protocol, StandIn, Trouble, reset_time};

const ACTIONS: User = User { id: 41_898_282, name: "github-actions[bot]" };
const MAX_FILES: usize = 3000;

pub type GitHub = StandIn<Api>;

#[derive(Default)]
pub struct Api {
    repository: Repository,
}

impl GitHub {
    pub const TOKEN: &'static str = "github-stand-in-token";
    /// Behaves as a workflow's `GITHUB_TOKEN`: it writes as a bot and may not ask who it is.
    pub const ACTIONS_TOKEN: &'static str = "github-stand-in-actions-token";
    pub const REPOSITORY: &'static str = "acme/shop";

    /// The headers and the body of the webhook delivery that says the request was merged.
    pub fn merged_event(&self, number: u32, secret: &str) -> (Vec<(String, String)>, String) {
        let mut pull = pull_json(&self.opened(number));
        pull["state"] = json!("closed");
        pull["merged"] = json!(true);
        pull["merge_commit_sha"] = json!(MERGE_COMMIT);
        let repository = json!({ "full_name": Self::REPOSITORY, "default_branch": "main" });
        let body =
            json!({ "action": "closed", "number": number, "pull_request": pull, "repository": repository }).to_string();
        let headers = [
            ("Content-Type", "application/json".to_owned()),
            ("X-GitHub-Event", "pull_request".to_owned()),
            ("X-GitHub-Delivery", format!("00000000-0000-4000-8000-{number:012}")),
            ("X-Hub-Signature-256", format!("sha256={}", HEXLOWER.encode(&sign(secret.as_bytes(), &body)))),
        ];
        (headers.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(), body)
    }
}

impl Protocol for Api {
    fn answer(&mut self, call: &Call) -> Result<Response, Refusal> {
        let user = admit(call)?;
        if call.method == "GET" && call.uri.path() == "/user" {
            let denied = json!({ "message": "Resource not accessible by integration" });
            return Ok(if user == ACTIONS { reply(403, &[], denied) } else { reply(200, &[], user_json(user)) });
        }
        if call.method == "GET" && call.uri.path() == format!("/repos/{}", GitHub::REPOSITORY) {
            return Ok(reply(200, &[], json!({ "full_name": GitHub::REPOSITORY })));
        }
        let root = format!("/repos/{}/", GitHub::REPOSITORY);
        let path: Vec<&str> = call.uri.path().strip_prefix(root.as_str()).ok_or_else(not_found)?.split('/').collect();
        let repository = &mut self.repository;
        match (call.method.as_str(), path.as_slice()) {
            ("GET", ["pulls", number]) => {
                Ok(reply(200, &[], pull_json(&repository.pull(number).ok_or_else(not_found)?)))
            }
            ("GET", ["pulls", number, "files"]) => {
                let files = repository.pull(number).ok_or_else(not_found)?.files;
                let files = files.iter().take(MAX_FILES).map(|file| json!({ "filename": file, "status": "modified" }));
                Ok(paged(call, files.collect()))
            }
            ("GET", ["issues", number, "comments"]) => {
                let pull = repository.pull(number).ok_or_else(not_found)?;
                Ok(paged(call, repository.comments_on(pull.number).map(comment_json).collect()))
            }
            ("POST", ["issues", number, "comments"]) => {
                let pull = repository.pull(number).ok_or_else(not_found)?;
                Ok(reply(201, &[], comment_json(repository.comment(pull.number, user, comment_body(call)?))))
            }
            ("PATCH", ["issues", "comments", id]) => {
                let comment = repository.find_comment(id).ok_or_else(not_found)?;
                // GitHub lets a token with write access do this, but it is never what Reprise means to do.
                if comment.author != user {
                    return Err(refuse(403, "The comment is another user's"));
                }
                comment.body = comment_body(call)?.to_owned();
                Ok(reply(200, &[], comment_json(comment)))
            }
            ("POST", ["statuses", sha]) => post_status(repository, sha, call),
            _ => Err(not_found()),
        }
    }

    /// Reads meet the primary limit and writes the secondary one, which give their waits in different headers.
    fn fail(trouble: Trouble, call: &Call) -> Response {
        match trouble {
            Trouble::Limited(seconds) if call.method == "GET" => {
                let headers = [("x-ratelimit-remaining", "0".to_owned()), ("x-ratelimit-reset", reset_time(seconds))];
                reply(403, &headers, json!({ "message": "API rate limit exceeded" }))
            }
            Trouble::Limited(seconds) => {
                let body = json!({ "message": "You have exceeded a secondary rate limit" });
                reply(403, &[("retry-after", seconds.to_string())], body)
            }
            Trouble::Outage => reply(502, &[], json!({ "message": "Server Error" })),
        }
    }
}

impl AsMut<Repository> for Api {
    fn as_mut(&mut self) -> &mut Repository {
        &mut self.repository
    }
}

fn admit(call: &Call) -> Result<User, Refusal> {
    if call.header("user-agent").is_empty() {
        return Err(refuse(403, "A User-Agent header is required"));
    }
    if !["", "2022-11-28", "2026-03-10"].contains(&call.header("x-github-api-version")) {
        return Err(refuse(400, "The API version is not supported"));
    }
    if call.method != "GET" && !call.body.is_object() {
        return Err(refuse(400, "Problems parsing JSON"));
    }
    match call.header("authorization").split_once(' ') {
        Some(("Bearer" | "token", token)) if token == GitHub::TOKEN => Ok(OWNER),
        Some(("Bearer" | "token", token)) if token == GitHub::ACTIONS_TOKEN => Ok(ACTIONS),
        None if call.uri.path() != "/user" => Err(not_found()),
        _ => Err(refuse(401, "Bad credentials")),
    }
}

fn post_status(repository: &mut Repository, sha: &str, call: &Call) -> Result<Response, Refusal> {
    let state = call.text("state");
    let description = call.text("description");
    let url = call.text("target_url");
    let name = call.body["context"].as_str().unwrap_or("default");
    let earlier = repository.statuses_of(sha).filter(|posted| posted.name.eq_ignore_ascii_case(name)).count();
    require(repository.has_commit(sha), "sha names no commit")?;
    require(["error", "failure", "pending", "success"].contains(&state), "state is not included in the list")?;
    require(description.chars().count() <= 140, "description is too long (maximum is 140 characters)")?;
    require(description.chars().all(|letter| letter.len_utf8() < 4), "description doesn't accept 4-byte Unicode")?;
    require(url.is_empty() || is_web_address(url), "target_url must use http(s) scheme")?;
    require(earlier < 1000, "this commit and context have 1000 statuses")?;
    let posted = Posted { state: state.into(), name: name.into(), description: description.into(), url: url.into() };
    repository.statuses.push((sha.to_owned(), posted));
    Ok(reply(201, &[], json!({ "id": repository.statuses.len(), "state": state, "context": name })))
}

fn comment_body(call: &Call) -> Result<&str, Refusal> {
    let body = call.text("body");
    require(!body.trim().is_empty(), "body cannot be blank")?;
    require(body.chars().count() <= 65_536, "body is too long (maximum is 65536 characters)")?;
    Ok(body)
}

fn paged(call: &Call, items: Vec<Value>) -> Response {
    let page = call.page(items, 30);
    let is_whole = page.next.is_none() && call.query("page").is_empty();
    let headers = if is_whole { Vec::new() } else { vec![("link", page.links)] };
    reply(200, &headers, page.items)
}

fn pull_json(pull: &Pull) -> Value {
    let description = (!pull.description.is_empty()).then_some(&pull.description);
    json!({
        "number": pull.number, "state": "open", "merged": false, "title": pull.title, "body": description,
        "head": { "ref": pull.branch, "sha": pull.head }, "base": { "ref": pull.base },
        "changed_files": pull.files.len(),
        "html_url": format!("https://github.example/{}/pull/{}", GitHub::REPOSITORY, pull.number),
    })
}

fn comment_json(comment: &Comment) -> Value {
    json!({ "id": comment.id, "body": comment.body, "user": user_json(comment.author) })
}

fn user_json(user: User) -> Value {
    let kind = if user == ACTIONS { "Bot" } else { "User" };
    json!({ "id": user.id, "login": user.name, "type": kind })
}

fn require(holds: bool, reason: &str) -> Result<(), Refusal> {
    let body = json!({ "message": "Validation Failed", "errors": [{ "code": "custom", "message": reason }] });
    if holds { Ok(()) } else { Err(Refusal { status: 422, body, reason: reason.to_owned() }) }
}

fn not_found() -> Refusal {
    refuse(404, "Not Found")
}

fn refuse(status: u16, message: &str) -> Refusal {
    Refusal { status, body: json!({ "message": message }), reason: message.to_owned() }
}
