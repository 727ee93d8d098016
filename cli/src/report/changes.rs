//! Renders a change set as text for the terminal.

use super::{plain, to_stdout};
use crate::exit::{CommandError, Exit};
use console::style;
use reprise_domain::change_sets::overview::{Overview, ProposalState};
use reprise_domain::quality::history::{CheckChange, CheckChangeKind};

pub fn print(set: &Overview, as_json: bool, with_diffs: bool) -> Result<Exit, CommandError> {
    to_stdout(&if as_json {
        serde_json::to_string_pretty(set).map_err(CommandError::unable)?
    } else {
        text(set, with_diffs)
    });
    Ok(Exit::Success)
}

pub fn text(set: &Overview, with_diffs: bool) -> String {
    if set.proposals.is_empty() {
        return "Nothing differs from main.".to_owned();
    }
    let mut lines = vec![style(plain(&format!("Change set {} is {}", set.key, set.state.as_str()))).bold().to_string()];
    if with_diffs && set.ended_at.is_none() {
        lines[0] += &format!(", at version {}", plain(&set.version));
    }
    for proposal in &set.proposals {
        let version = if with_diffs { format!("@{}", proposal.version) } else { String::new() };
        lines.push(plain(&format!(
            "  {:<9} {}{version} ({} by {})",
            proposal.state.as_str(),
            proposal.path,
            proposal.change.as_str(),
            proposal.author.by
        )));
        let conflict =
            proposal.conflict.then(|| style("conflict: main has a newer revision".to_owned()).red().to_string());
        let verification = (proposal.state != ProposalState::Rejected)
            .then(|| style(plain(&proposal.verification())).dim().to_string());
        let diff = proposal.diff.iter().filter(|_| with_diffs).map(|line| match line.chars().next() {
            Some('+') => style(plain(line)).green().to_string(),
            Some('-') => style(plain(line)).red().to_string(),
            _ => plain(line),
        });
        lines.extend(
            conflict
                .into_iter()
                .chain(verification)
                .chain(checks(&proposal.checks))
                .chain(diff)
                .map(|line| format!("{:12}{line}", "")),
        );
    }
    lines.join("\n")
}

pub fn checks(changes: &[CheckChange]) -> impl Iterator<Item = String> {
    changes.iter().filter(|change| change.kind != CheckChangeKind::Added).map(|change| {
        let head = if change.weakened { style("weakens a check").red() } else { style("changes a check").yellow() };
        format!("{head} {}", plain(&format!("in {}: {}", change.test, change.describe())))
    })
}
