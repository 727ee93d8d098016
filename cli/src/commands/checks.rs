//! `reprise checks`: lists, accepts and rejects the checks that a model made of free-form sentences.

use crate::arguments::Pending;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::recorded;
use crate::report::{plain, to_stdout};
use serde_json::{Value, json};

pub fn checks(command: Pending) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    let (which, accepts) = match &command {
        Pending::List { json } => return list(&folder, *json),
        Pending::Accept(which) => (which, true),
        Pending::Reject(which) => (which, false),
    };
    let (mut workspace, tests) = recorded::read(&folder, Some(which))?;
    let done = if accepts { "Accepted" } else { "Rejected" };
    let mut decided = 0;
    for mut recorded in tests {
        for number in recorded.decide_checks(which.step, accepts) {
            workspace.save(&recorded);
            decided += 1;
            to_stdout(&format!("{done} step {number} of {}", plain(recorded.test.id.as_str())));
        }
    }
    recorded::save(&folder, &workspace)?;
    if decided == 0 && !which.all {
        Err(CommandError::Usage("no check waits for a decision there".to_owned()))
    } else {
        Ok(Exit::Success)
    }
}

fn list(folder: &Folder, as_json: bool) -> Result<Exit, CommandError> {
    let mut rows = Vec::new();
    let mut text = String::new();
    for mut recorded in recorded::read(folder, None)?.1 {
        let id = recorded.test.id.clone();
        for (number, step, entry) in recorded.steps(None).filter(|(.., entry)| entry.unaccepted) {
            let checks: Vec<&str> = entry.plan.iter().map(|planned| planned.step.as_str()).collect();
            text += &format!("{}\n", plain(&format!("{id}, step {number} at {}: {}", step.place, step.text)));
            text.extend(checks.iter().map(|check| format!("  checked as: {}\n", plain(check))));
            rows.push(json!({"test": id, "step": number, "place": step.place.to_string(), "text": step.text, "checks": checks}));
        }
    }
    to_stdout(&match (as_json, rows.is_empty()) {
        (true, _) => format!("{:#}", Value::from(rows)),
        (false, true) => "No check waits for a decision.".to_owned(),
        (false, false) => text.trim_end().to_owned(),
    });
    Ok(Exit::Success)
}
