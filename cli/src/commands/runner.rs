//! `reprise runner`: takes attempts from a server and runs them in browsers on this machine.

use crate::arguments::settings::{BadSettings, NodeSettings, secret};
use crate::arguments::{Remote, Runner};
use crate::exit::{CommandError, Exit};
use crate::signals::Interrupts;
use reprise_proto::Link;
use reprise_runner::{Browsers, Stop};

pub async fn runner(arguments: Runner, remote: &Remote) -> Result<Exit, CommandError> {
    let (link, node) = check(&arguments.node, remote, BadSettings::default())?;
    let stop = Stop::default();
    if arguments.until_input_ends {
        let drain = stop.drain.clone();
        std::thread::spawn(move || (std::io::copy(&mut std::io::stdin(), &mut std::io::sink()), drain.cancel()));
    }
    work(link, node, stop, Interrupts::listen()?).await
}

pub fn check(
    node: &crate::arguments::NodeArguments,
    remote: &Remote,
    mut faults: BadSettings,
) -> Result<(Link, NodeSettings), CommandError> {
    let link = remote.link(&mut faults);
    let node = node.check(1, &mut faults);
    if secret("REPRISE_TOKEN").is_none() {
        faults.add("TOKEN", "a runner needs one: make it with `reprise tokens create NAME --role runner`");
    }
    Ok((faults.or(link)?, node))
}

/// Runs a node until it is stopped. The first signal drains the node, and a second signal or the end of the drain time
/// hands back the attempts that are left.
pub async fn work(
    link: Link,
    node: NodeSettings,
    stop: Stop,
    mut interrupts: Interrupts,
) -> Result<Exit, CommandError> {
    let NodeSettings { runner, launch, drain } = node;
    let wind_down = async {
        stop.drain.run_until_cancelled(interrupts.next()).await;
        if !drain.is_zero() {
            tracing::info!("taking no more work; what is in hand has {drain:?} to end");
        }
        stop.drain.cancel();
        let _ = tokio::time::timeout(drain, interrupts.next()).await;
        stop.hand_back.cancel();
        std::future::pending().await
    };
    tokio::select! {
        worked = reprise_runner::run(link, runner, stop.clone(), |models| Browsers::new(launch, models)) => worked?,
        never = wind_down => never,
    }
    Ok(Exit::Success)
}
