//! `reprise doctor`: says which browsers and drivers are missing on this machine.

use crate::exit::{CommandError, Exit};
use crate::report;
use console::style;
use reprise_engine::programs::{self, Program};
use std::time::Duration;

const PROGRAMS: [(&Program, &str); 5] = [
    (&programs::HEADLESS_CHROMIUM, "needed for `reprise run`"),
    (&programs::CHROMIUM, "only for --headed"),
    (&programs::CHROMEDRIVER, "only for --driver webdriver"),
    (&programs::FIREFOX, "only for --browser firefox"),
    (&programs::GECKODRIVER, "only for --browser firefox"),
];

pub async fn doctor() -> Exit {
    let versions = futures::future::join_all(PROGRAMS.map(|(program, _)| version(program))).await;
    for ((program, purpose), version) in PROGRAMS.iter().zip(&versions) {
        report::to_stdout(&match version {
            Ok(version) => format!("{} {}: {version}", style("ok     ").green(), program.name),
            Err(why) => format!("{} {} ({purpose})\n        {why}", style("missing").red(), program.name),
        });
    }
    if versions[0].is_ok() { Exit::Success } else { Exit::Unable }
}

/// Returns a program's version and path. It runs the program, because one that is installed may still not start, for
/// want of a library or of its snap.
async fn version(program: &Program) -> Result<String, CommandError> {
    let path = program.find().map_err(CommandError::unable)?;
    let asked = tokio::process::Command::new(&path).arg("--version").kill_on_drop(true).output();
    let output = tokio::time::timeout(Duration::from_secs(20), asked).await.ok().and_then(Result::ok);
    let first_line = |bytes: &[u8]| {
        String::from_utf8_lossy(bytes).lines().find(|line| !line.is_empty()).unwrap_or_default().trim().to_owned()
    };
    match output {
        Some(output) if output.status.success() => {
            Ok(format!("{} at {}", first_line(&output.stdout).split(" (").next().unwrap_or_default(), path.display()))
        }
        failed => {
            let why = failed.map_or_else(|| "no answer".to_owned(), |output| first_line(&output.stderr));
            Err(CommandError::unable(format!("{} does not start ({why}). Run: {}", path.display(), program.install)))
        }
    }
}
