//! `reprise autoscale`: as many runner processes on this machine as there is work for.

use crate::arguments::settings::{BadSettings, given};
use crate::arguments::{Autoscale, DriverArgument, NodeArguments, Remote};
use crate::exit::{CommandError, Exit};
use crate::signals::Interrupts;
use reprise_language::files::parse_duration;
use reprise_proto::{Wire, v1, wire_abilities};
use std::collections::VecDeque;
use std::process::Stdio;
use std::time::Duration;
use tokio::process::{Child, Command};
use tokio::time::Instant;

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// A runner process that this command started. It drains once its standard input is closed, so no runner outlives this
/// process, however this process ends.
struct Started {
    name: String,
    child: Child,
}

pub async fn autoscale(arguments: Autoscale, remote: &Remote) -> Result<Exit, CommandError> {
    let mut faults = BadSettings::default();
    let min = arguments.min;
    let max = arguments.max;
    let cooldown = faults.read("COOLDOWN", Some(&arguments.cooldown), parse_duration).unwrap_or_default();
    if min > max {
        faults.add("MIN", "it is above --max");
    }
    let (link, node) = super::runner::check(&arguments.node, remote, faults)?;
    let (browsers, labels) = wire_abilities(&node.runner.abilities);
    let request = v1::FleetRequest { browsers, labels };
    let mut interrupts = Interrupts::listen()?;
    let mut runners = Vec::<Started>::new();
    let mut wishes = VecDeque::new();
    let mut count = 0;
    let follow = async {
        loop {
            let status = link.persist(|_| true, async |wire: Wire| wire.fleet().status(request.clone()).await).await?;
            reap(&mut runners)?;
            wishes.push_back((
                Instant::now(),
                (status.ready + status.running).div_ceil(node.runner.slots.least).clamp(min, max),
            ));
            wishes.retain(|(at, _)| at.elapsed() <= cooldown.max(LOOK_EVERY / 2));
            let wanted = wishes.iter().map(|(_, wish)| *wish).max().unwrap_or(min) as usize;
            let working = runners.iter().filter(|runner| runner.child.stdin.is_some()).count();
            for _ in working..wanted.min(working + max as usize - runners.len()) {
                count += 1;
                runners.push(start(format!("{}-{count}", node.runner.name), &arguments.node, remote)?);
            }
            runners.sort_by_key(|own| {
                status.runners.iter().find(|runner| runner.name == own.name).map(|runner| runner.busy)
            });
            for runner in
                runners.iter_mut().filter(|runner| runner.child.stdin.is_some()).take(working.saturating_sub(wanted))
            {
                tracing::info!("stopping {}", runner.name);
                runner.child.stdin = None;
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    };
    let exit = tokio::select! {
        failed = follow => failed,
        _ = interrupts.next() => Ok(Exit::Success),
    };
    futures::future::join_all(runners.iter_mut().map(|runner| runner.child.wait())).await;
    exit
}

/// Forgets the runners that have exited, so that a killed one is replaced. Fails if one exited because it could not
/// work, since its replacement would do the same.
fn reap(runners: &mut Vec<Started>) -> Result<(), CommandError> {
    let mut refused = None;
    runners.retain_mut(|runner| {
        let Ok(Some(status)) = runner.child.try_wait() else { return true };
        if status.code().is_some_and(|code| code == Exit::Usage as i32 || code == Exit::Unable as i32) {
            refused = Some(runner.name.clone());
        }
        false
    });
    refused.map_or(Ok(()), |name| Err(CommandError::Unable(format!("the runner {name} could not work"))))
}

fn start(name: String, node: &NodeArguments, remote: &Remote) -> Result<Started, CommandError> {
    tracing::info!("starting {name}");
    let variables = [
        ("SERVER", remote.server.clone()),
        ("SERVER_CA", remote.server_ca.clone()),
        ("NAME", Some(name.clone())),
        ("SLOTS", node.slots.clone()),
        ("BROWSERS", Some(node.browsers.join(","))),
        ("LABELS", Some(node.labels.join(","))),
        ("DRIVER", (node.driver == DriverArgument::Webdriver).then(|| "webdriver".to_owned())),
        ("WEBDRIVER_URL", node.webdriver_url.clone()),
        ("SQLITE_FOLDER", node.sqlite_folder.as_ref().map(|folder| folder.display().to_string())),
        ("DRAIN", Some(node.drain.clone())),
        ("BLOCK", Some(node.block.join(","))),
        ("ALLOW_LINK_LOCAL", Some(node.allow_link_local.to_string())),
    ];
    let mut command = Command::new(std::env::current_exe().map_err(CommandError::unable)?);
    for (variable, value) in &variables {
        match given(value.as_ref()) {
            Some(value) => command.env(format!("REPRISE_{variable}"), value),
            None => command.env_remove(format!("REPRISE_{variable}")),
        };
    }
    let child = command.args(["runner", "--until-input-ends"]).stdin(Stdio::piped()).process_group(0).spawn();
    Ok(Started { name, child: child.map_err(CommandError::unable)? })
}
