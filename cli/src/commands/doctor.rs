//! `reprise doctor`: says which browsers and drivers are missing on this machine, and whether the history is sound.

use crate::connection::embed;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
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
    let has_sound_history = match Folder::find(&[]) {
        Ok(folder) if folder.data().is_dir() => report_history(&folder).await,
        _ => true,
    };
    if versions[0].is_ok() && has_sound_history { Exit::Success } else { Exit::Unable }
}

/// Prints the state of the project's history, and returns whether it is sound.
async fn report_history(folder: &Folder) -> bool {
    let check = async {
        let coordinator = embed(folder).await?;
        let checked = coordinator.check_history().await;
        coordinator.close().await;
        Ok::<_, CommandError>(checked?)
    };
    let checked = check.await;
    report::to_stdout(&match &checked {
        Ok(()) => format!("{} the history in {}", style("ok     ").green(), folder.data().display()),
        Err(error) => format!("{} the history\n        {}", style("broken ").red(), error.message()),
    });
    checked.is_ok()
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
