//! Works out the commit, branch and pull request that a run is testing, from the options or else from the CI job.

use crate::arguments::Origin;
use crate::exit::CommandError;
use crate::folder::Folder;
use reprise_language::suite::Context;
use serde_json::Value;

pub fn context(given: &Origin) -> Result<Context, CommandError> {
    let event = variable(&"GITHUB_EVENT_PATH")
        .and_then(|path| serde_json::from_slice::<Value>(&std::fs::read(path).ok()?).ok())
        .unwrap_or_default();
    let mut context = tested(given, &event);
    let pull = &event["pull_request"];
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let Some(request) = given.mr.as_deref().filter(|request| !request.is_empty()) else { return Ok(context) };
    let in_ci = ["GITHUB_REPOSITORY", "CI_MERGE_REQUEST_PROJECT_PATH", "CI_PROJECT_PATH"].iter().find_map(variable);
    match request.trim_start_matches(['#', '!']).parse::<u64>() {
        Ok(number) => context.pr = Some(number.to_string()),
        Err(_) if request != "auto" => {
            return Err(CommandError::Usage("--mr takes `auto` or a request's number".to_owned()));
        }
        Err(_) if in_ci.is_none() => {
            return Err(CommandError::Usage(
                "--mr auto needs a job of GitHub Actions or GitLab CI. Elsewhere, give the request's number".to_owned(),
            ));
        }
        Err(_) => {}
    }
    context.pr = context.pr.or(pull["number"].as_u64().map(|number| number.to_string()));
    // For a pull request, GitHub's own commit and branch are those of a trial merge or of main, so the event's are used
    // instead. The server asks GitHub for whatever the event lacks.
    if context.pr.is_some() && variable(&"GITHUB_SHA").is_some() {
        if is_unset(&given.commit) && variable(&"GITHUB_EVENT_NAME").is_some_and(|name| name == "pull_request_target") {
            return Err(CommandError::Usage(
                "on pull_request_target the job has main's code, so say with --commit what is being tested".to_owned(),
            ));
        } else if is_unset(&given.commit) {
            context.commit = text(&pull["head"]["sha"]);
        }
        context
            .branch
            .take_if(|_| is_unset(&given.branch) && variable(&"GITHUB_HEAD_REF").is_none() && !pull.is_object());
    }
    let repository = Some(given.repository.clone().or(in_ci).unwrap_or_default());
    let pipeline = variable(&"CI_PIPELINE_ID").filter(|_| context.commit == variable(&"CI_COMMIT_SHA"));
    Ok(Context { repository, pipeline, ..context })
}

/// Returns the files that have changed since the branch left its base, committed or not, or `None` if git cannot tell.
pub fn changed_files(folder: &Folder, context: &Context) -> Option<Vec<String>> {
    let git = |args: &[&str]| folder.git(args);
    let names = context.base_branch.as_deref().map_or(vec!["main", "master"], |base| vec![base]);
    let base = names
        .iter()
        .flat_map(|name| [format!("origin/{name}"), (*name).to_owned()])
        .find_map(|name| git(&["merge-base", "--end-of-options", &name, "HEAD"]))?;
    let changed = [
        git(&["diff", "--name-only", "--no-renames", "--no-relative", "-z", base.trim(), "--"])?,
        git(&["ls-files", "--others", "--exclude-standard", "--full-name", "-z", ":/"])?,
    ]
    .concat();
    Some(changed.split_terminator('\0').map(str::to_owned).collect())
}

fn variable(name: &&str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_unset(option: &Option<String>) -> bool {
    option.as_ref().is_none_or(String::is_empty)
}

/// Returns the CI job's branch. A fork's branch is prefixed with its owner, as in `ada:main`, because anyone can give a
/// fork's branch any name.
fn branch(event: &Value) -> Option<String> {
    let head = &event["pull_request"]["head"];
    let base = &event["pull_request"]["base"];
    let in_job = || {
        ["GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_REF_NAME"]
            .iter()
            .find_map(variable)
    };
    let name = head["ref"].as_str().map(str::to_owned).or_else(in_job)?;
    let on_github =
        head["repo"]["owner"]["login"].as_str().filter(|_| head["repo"]["id"] != base["repo"]["id"]).map(str::to_owned);
    let on_gitlab = variable(&"CI_MERGE_REQUEST_SOURCE_PROJECT_ID")
        .filter(|id| variable(&"CI_MERGE_REQUEST_PROJECT_ID").is_some_and(|own| own != *id));
    Some(on_github.or(on_gitlab).map_or(name.clone(), |owner| format!("{owner}:{name}")))
}

fn tested(given: &Origin, event: &Value) -> Context {
    let or_ci = |given: &Option<String>, names: &[&str]| {
        given.clone().filter(|value| !value.is_empty()).or_else(|| names.iter().find_map(variable))
    };
    let github_pr =
        variable(&"GITHUB_REF").and_then(|name| Some(name.strip_prefix("refs/pull/")?.split('/').next()?.to_owned()));
    let system = [("GITHUB_ACTIONS", "github-actions"), ("GITLAB_CI", "gitlab-ci")]
        .into_iter()
        .find(|(name, _)| variable(name).is_some());
    Context {
        commit: or_ci(&given.commit, &["GITHUB_SHA", "CI_COMMIT_SHA"]),
        branch: or_ci(&given.branch, &[]).or_else(|| branch(event)),
        base_branch: or_ci(
            &given.base_branch,
            &["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_DEFAULT_BRANCH"],
        )
        .or_else(|| {
            Some(
                event
                    .pointer("/pull_request/base/ref")
                    .or(event.pointer("/repository/default_branch"))?
                    .as_str()?
                    .to_owned(),
            )
        }),
        pr: or_ci(&given.pr, &["CI_MERGE_REQUEST_IID"]).or(github_pr),
        triggered_by: given.triggered_by.clone().or(system.map(|(_, name)| name.to_owned())),
        deployment: or_ci(&given.deployment, &["CI_ENVIRONMENT_NAME"]),
        ..Context::default()
    }
}
