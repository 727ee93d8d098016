//! What a run is testing: from the options, or else from the CI job that it is in.

use crate::arguments::Origin;
use reprise_domain::result::Context;

pub fn context(given: &Origin) -> Context {
    let variable = |name: &&str| std::env::var(name).ok().filter(|value| !value.is_empty());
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
        branch: or_ci(
            &given.branch,
            &["GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_REF_NAME"],
        ),
        base_branch: or_ci(
            &given.base_branch,
            &["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_DEFAULT_BRANCH"],
        ),
        pr: or_ci(&given.pr, &["CI_MERGE_REQUEST_IID"]).or(github_pr),
        triggered_by: given.triggered_by.clone().or(system.map(|(_, name)| name.to_owned())),
        deployment: or_ci(&given.deployment, &["CI_ENVIRONMENT_NAME"]),
        ..Context::default()
    }
}
