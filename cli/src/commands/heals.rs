//! `reprise heals`: lists, accepts and rejects pending heals.

use crate::arguments::{HealChoice, Pending, Remote};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::recorded;
use crate::report::{evidence_path, plain, to_stderr, to_stdout, warning};
use reprise_domain::workspace::{PendingHeal, Recorded};
use serde_json::{Value, json};

pub async fn heals(command: Pending<HealChoice>, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    match command {
        Pending::List { json } => list(&folder, json, remote).await,
        Pending::Accept(which) => decide(&folder, which, true),
        Pending::Reject(which) => decide(&folder, which, false),
    }
}

async fn list(folder: &Folder, as_json: bool, remote: &Remote) -> Result<Exit, CommandError> {
    let last = match Client::existing(remote, folder).await {
        Ok(connection) => connection.run("last").await.unwrap_or_default(),
        Err(_) => Default::default(),
    };
    let mut rows = Vec::new();
    let mut text = String::new();
    for heal in recorded::read(folder, None)?.1.into_iter().flat_map(Recorded::pending_heals) {
        let PendingHeal { test, step, place, from, to, score, margin, by, .. } = &heal;
        let mut ran = last.tests.iter().filter(|ran| ran.id == *test).flat_map(|ran| ran.healed_steps());
        let picture = ran
            .find(|ran| ran.number as usize == *step)
            .and_then(|ran| ran.picture.as_ref())
            .map(|key| evidence_path(folder, key));
        let lines = [
            Some(format!("{test}, step {step} at {place}: {}", heal.text)),
            Some(format!("  {from} is now {to} (score {score:.2}, margin {margin:.2}, by {})", by.as_str())),
            heal.would_say.as_ref().map(|reworded| format!("  would say:  {reworded}")),
            Some(format!("  version:    {}", heal.version())),
            picture.as_ref().map(|picture| format!("  screenshot: {picture}")),
        ];
        text.extend(lines.iter().flatten().map(|line| format!("{}\n", plain(line))));
        let mut row = json!(heal);
        row["screenshot"] = json!(picture);
        row["version"] = json!(heal.version());
        rows.push(row);
    }
    to_stdout(&match (as_json, rows.is_empty()) {
        (true, _) => format!("{:#}", Value::from(rows)),
        (false, true) => "No heal waits for a decision.".to_owned(),
        (false, false) => text.trim_end().to_owned(),
    });
    Ok(Exit::Success)
}

fn decide(folder: &Folder, HealChoice { which, seen }: HealChoice, accepts: bool) -> Result<Exit, CommandError> {
    let (mut workspace, tests) = recorded::read(folder, Some(&which))?;
    let mut chosen: Vec<PendingHeal> = tests.into_iter().flat_map(Recorded::pending_heals).collect();
    chosen.retain(|heal| which.step.is_none_or(|step| step == heal.step));
    if let Some(seen) = seen {
        chosen.retain(|heal| heal.version() == seen);
        if chosen.is_empty() {
            return Err(CommandError::Usage("that heal has changed, or been decided, since it was listed".to_owned()));
        }
    }
    chosen.dedup_by(|a, b| (&a.test, a.step) == (&b.test, b.step));
    let mut said = Vec::new();
    let mut refused = 0;
    for PendingHeal { test, step, place, .. } in &chosen {
        let decided = match accepts {
            true => workspace
                .accept_heal(test, *step)
                .map(|accepted| accepted.map(|(old, new)| format!("{}: {new}", old.place))),
            false => Ok(workspace.reject_heal(test, *step).then(|| format!("Rejected step {step} of {test}"))),
        };
        match decided {
            Ok(line) => said.extend(line),
            Err(why) => {
                refused += 1;
                to_stderr(&warning(&format!("step {step} of {test} at {place} was left as it is: {why}")));
            }
        }
    }
    recorded::save(folder, &workspace)?;
    said.iter().for_each(|line| to_stdout(&plain(line)));
    match refused {
        _ if chosen.is_empty() && !which.all => {
            Err(CommandError::Usage("no heal waits for a decision there".to_owned()))
        }
        0 => Ok(Exit::Success),
        _ => Ok(Exit::TestsFailed),
    }
}
