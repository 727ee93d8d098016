//! `reprise checks`.

use crate::arguments::Pending;
use crate::exit::{Exit, Failure};
use crate::folder::Folder;
use crate::recorded;
use crate::report::{plain, to_stdout};
use reprise_domain::recording::RecordedStep;
use serde_json::{Value, json};

pub fn checks(command: Pending) -> Result<Exit, Failure> {
    let folder = Folder::find(&[])?;
    let (which, accepts) = match &command {
        Pending::List { json } => return list(&folder, *json),
        Pending::Accept(which) => (which, true),
        Pending::Reject(which) => (which, false),
    };
    // A check that needed no acceptance can still be wrong.
    let is_singled_out = |entry: &RecordedStep| !accepts && which.step.is_some() && !entry.plan.is_empty();
    let (mut decided, (mut workspace, tests)) = (0, recorded::read(&folder, Some(which))?);
    for mut recorded in tests {
        let (id, before) = (recorded.test.id.clone(), decided);
        for (number, _, entry) in
            recorded.steps(which.step).filter(|(.., entry)| entry.unaccepted || is_singled_out(entry))
        {
            entry.unaccepted = false;
            entry.plan.retain(|_| accepts);
            decided += 1;
            to_stdout(&format!(
                "{} step {number} of {}",
                if accepts { "Accepted" } else { "Rejected" },
                plain(id.as_str())
            ));
        }
        if decided > before {
            workspace.save(&recorded);
        }
    }
    recorded::save(&folder, &workspace)?;
    if decided == 0 && !which.all {
        Err(Failure::Usage("no check waits for a decision there".to_owned()))
    } else {
        Ok(Exit::Success)
    }
}

fn list(folder: &Folder, as_json: bool) -> Result<Exit, Failure> {
    let (mut rows, mut text) = (Vec::new(), String::new());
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
