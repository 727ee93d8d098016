//! A team's day with one project, through the command line, MCP, a server and its web app. The tests only send
//! requests, so that no browser's time hides Reprise's own.

mod stopwatch;

pub use stopwatch::Stopwatch;

use crate::folder::{self, BenchFolder};
use anyhow::Result;
use serde_json::json;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
enum Edition {
    Passing,
    /// Each test needs the one before it.
    Chained,
    /// Every test has been edited, and one in ten fails.
    Edited,
}

pub async fn time_everything(watch: &mut Stopwatch<'_>, folder: &BenchFolder, url: &str, tests: usize) -> Result<()> {
    let write = |name: &str, edition| write_project(&folder.join(name), url, tests, edition);

    write("chain", Edition::Chained)?;
    watch.enter(folder.join("chain"));
    watch.command("`check`, a chain of `needs`", "check").await?;
    watch.command("`run`, a chain of `needs`", "run --workers 2").await?;

    write("local", Edition::Passing)?;
    watch.enter(folder.join("local"));
    time_local_work(watch, || write("local", Edition::Edited)).await?;

    write("team", Edition::Passing)?;
    watch.enter(folder.join("team"));
    let _server = watch.serve(&folder.join("data")).await?;
    time_team_work(watch, || write("team", Edition::Edited)).await?;

    watch.enter(folder.join("chain"));
    watch.command("`tests push --main`, a chain", "tests push --main").await?;
    folder::write(&folder.join("chain/first.steps.yaml"), "steps:\n  - I send a GET request to \"/items/1\"\n")?;
    watch.command("`tests push --branch`, a chain", "tests push --branch SHOP-2").await
}

async fn time_local_work(watch: &mut Stopwatch<'_>, edit: impl Fn() -> Result<()>) -> Result<()> {
    watch.command("`check`", "check").await?;
    watch.command("`run`", "run --workers 2").await?;
    edit()?;
    watch.red_command("`run --junit`, a tenth failing", "run --workers 2 --junit report.xml").await?;
    watch.red_command("`review`", "review").await?;
    watch.command("`diagnose`", "diagnose last part0/t0").await?;
    watch.command("`runs show`", "runs show").await?;
    watch.command("`trace`", "trace").await?;
    watch.command("`health`", "health").await?;
    watch.red_command("`strength`", "strength").await?;
    watch.red_command("`trust`", "trust").await?;
    watch.command("`checks history`", "checks history").await?;
    watch.red_command("`propose-fixes`", "propose-fixes").await?;
    watch.command("`runs prune`", "runs prune").await?;
    watch.tool("MCP `list_tests`", "list_tests", json!({})).await?;
    watch.tool("MCP `read_review`", "read_review", json!({"run": "last"})).await
}

async fn time_team_work(watch: &mut Stopwatch<'_>, edit: impl Fn() -> Result<()>) -> Result<()> {
    watch.command("`tests push --main`", "tests push --main").await?;
    watch.command("`tests list`", "tests list").await?;
    watch.command("`tests pull`", "tests pull").await?;
    edit()?;
    watch.command("`tests push --branch`", "tests push --branch SHOP-1").await?;
    watch.red_command("`run --stored --branch`", "run --stored --branch SHOP-1").await?;
    watch.command("`changes show`", "changes show SHOP-1").await?;
    watch.tool("MCP `read_change_set`", "read_change_set", json!({"branch": "SHOP-1"})).await?;
    watch.page("web: the change set", "/changes?project=team&branch=SHOP-1").await?;
    watch.page("web: the review", "/runs/last").await?;
    watch.page("web: the run's tests", "/runs/last/tests").await?;
    watch.page("web: the timeline", "/runs/last/timeline").await?;
    watch.page("web: Trust", "/trust?project=team").await?;
    watch.page("web: Settings", "/settings?project=team").await?;
    watch.command("`changes accept --all`", "changes accept SHOP-1 --all").await?;
    watch.command("`changes merge`", "changes merge SHOP-1").await
}

fn write_project(root: &Path, url: &str, tests: usize, edition: Edition) -> Result<()> {
    folder::write(&root.join("reprise.yaml"), &format!("environments:\n  local:\n    base_url: {url}\n"))?;
    folder::write(&root.join("first.steps.yaml"), "steps:\n  - I send a GET request to \"/items/0\"\n")?;
    let id = |number: usize| format!("part{}/t{number}", number / 50);
    for number in 0..tests {
        let (head, path) = match edition {
            Edition::Chained if number > 0 => (format!("needs: [{}]\n", id(number - 1)), "items"),
            Edition::Edited => ("tags: [edited]\n".to_owned(), if number % 10 == 0 { "gone" } else { "items" }),
            _ => (String::new(), "items"),
        };
        let steps = format!(
            "  - use: first\n  - I send a GET request to \"/{path}/{number}\"\n  - the response status is 200\n"
        );
        folder::write(&root.join(format!("{}.test.yaml", id(number))), &format!("{head}steps:\n{steps}"))?;
    }
    Ok(())
}
