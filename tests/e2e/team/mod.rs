//! A team's day: change sets, statuses, notifications, schedules and coding agents.

mod agents;
mod change_sets;
mod fixes;
mod forms;
mod main_line;
mod notifications;
mod providers;
mod stored_secrets;
mod story;

use reprise_tests::team::Team;
use reprise_tests::{Invocation, Output, Project, Site};

const HEAD: &str = "1111111111111111111111111111111111111111";

/// A member of a team, in their own checkout.
struct Desk<'t> {
    team: &'t Team,
    project: Project,
}

impl<'t> Desk<'t> {
    /// Each test asks for the page of its own name, needs no browser, and passes until that page says otherwise.
    fn with_tests(team: &'t Team, site: &Site, ids: &[&str]) -> Self {
        let project = Project::new(site);
        for id in ids {
            site.page(&format!("/{id}"), "<p>all is well");
            project.test(
                id,
                "",
                &[&format!(r#"I send a GET request to "/{id}""#), r#"the response body contains "all is well""#],
            );
        }
        let desk = Self { team, project };
        desk.ok(&["tests", "push", "--main"]);
        desk
    }

    fn pulled(team: &'t Team) -> Self {
        let desk = Self { team, project: Project::empty() };
        desk.ok(&["tests", "pull"]);
        desk
    }

    fn reprise(&self, args: &[&str]) -> Invocation {
        self.team.sign_in(self.project.reprise(args))
    }

    #[track_caller]
    fn ok(&self, args: &[&str]) -> Output {
        let output = self.reprise(args).output();
        output.assert_exit(0);
        output
    }

    /// `secrets` are the connection's address, token and signing secret, as far as it has them.
    fn connect(&self, args: &[&str], secrets: &[&str]) -> Output {
        let variables = ["CONNECTION_URL", "CONNECTION_TOKEN", "CONNECTION_SECRET"].into_iter().zip(secrets);
        let output = variables
            .fold(self.reprise(&["connections", "add"]).args(args), |add, (name, value)| add.env(name, value))
            .output();
        output.assert_exit(0);
        output
    }

    /// A run in a job of GitHub Actions for pull request 7, whose own commit is a trial merge.
    fn in_actions(&self, branch: &str, args: &[&str]) -> Output {
        self.project
            .write(".event.json", &format!(r#"{{"pull_request": {{"number": 7, "head": {{"sha": "{HEAD}"}}}}}}"#));
        let job = [
            ("GITHUB_REPOSITORY", "acme/shop"),
            ("GITHUB_REF", "refs/pull/7/merge"),
            ("GITHUB_HEAD_REF", branch),
            ("GITHUB_BASE_REF", "main"),
            ("GITHUB_SHA", &"f".repeat(40)),
        ];
        let run = self
            .reprise(&["run", "--stored", "--mr", "auto", "--json"])
            .args(args)
            .env("GITHUB_EVENT_PATH", self.project.path(".event.json"));
        job.into_iter().fold(run, |run, (name, value)| run.env(name, value)).output()
    }
}
