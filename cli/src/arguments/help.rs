//! The list of commands in `reprise --help`, grouped by what a person is doing.

use clap::Command;
use std::fmt::Write;

/// Each heading with its commands. The daily ones come first.
const GROUPS: [(&str, &[&str]); 7] = [
    ("Write and run tests", &["run", "check", "ui", "init", "doctor"]),
    ("Understand a run", &["review", "diagnose", "runs", "compare", "trace", "todos"]),
    ("Decide what Reprise has proposed or learned", &["heals", "checks", "propose-fixes", "lessons", "eval"]),
    ("Judge the tests themselves", &["trust", "strength", "sensitivity", "health", "maintain"]),
    ("Work as a team", &["tests", "changes", "secrets", "connections", "schedules"]),
    ("Operate a server", &["serve", "runner", "autoscale", "fleet", "tokens"]),
    ("Connect other tools", &["mcp", "completions"]),
];

/// Builds a help template with one list of commands for each group, since clap has only one heading for them all.
pub fn template(reprise: &Command) -> String {
    let styles = reprise.get_styles();
    let header = styles.get_header();
    let literal = styles.get_literal();
    let width = reprise.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);

    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{heading}:{header:#}");
        for command in names.iter().filter_map(|name| reprise.find_subcommand(name)) {
            let name = command.get_name();
            let about = command.get_about().cloned().unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:width$}{literal:#}  {about}");
        }
    }
    let _ = write!(template, "\n{header}Options:{header:#}\n{{options}}\n\n");
    template + "On a server, REPRISE_TOKEN signs in. `reprise help <COMMAND>` explains one command.\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arguments::Arguments;
    use clap::CommandFactory;

    #[test]
    fn every_command_is_in_exactly_one_group() {
        let reprise = Arguments::command();
        let mut commands: Vec<&str> = reprise.get_subcommands().map(Command::get_name).collect();
        let mut grouped = GROUPS.map(|(_, names)| names).concat();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}
