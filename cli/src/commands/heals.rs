//! `reprise heals`.

use crate::arguments::Remote;
use crate::arguments::{Pending, Which};
use crate::connection::Connection;
use crate::exit::{Exit, Failure};
use crate::folder::{Folder, write_atomically};
use crate::recorded::Recorded;
use crate::report::{evidence_path, plain, to_stderr, to_stdout, warning};
use reprise_domain::files::edit::replace_sentence;
use reprise_domain::recording::Entry;
use reprise_domain::sentence::reword;
use reprise_domain::suite::Step;
use serde_json::{Value, json};

pub async fn heals(command: Pending, remote: &Remote) -> Result<Exit, Failure> {
    let folder = Folder::find(&[])?;
    match command {
        Pending::List { json } => list(&folder, json, remote).await,
        Pending::Accept(which) => accept(&folder, &which),
        Pending::Reject(which) => reject(&folder, &which),
    }
}

async fn list(folder: &Folder, as_json: bool, remote: &Remote) -> Result<Exit, Failure> {
    let last = match Connection::existing(remote, folder).await {
        Ok(connection) => connection.run("last").await.unwrap_or_default(),
        Err(_) => Default::default(),
    };
    let (mut rows, mut text) = (Vec::new(), String::new());
    for mut recorded in Recorded::read(folder, None)? {
        let id = recorded.test.id.clone();
        for (number, step, entry) in recorded.steps(None) {
            let mut ran = last.tests.iter().filter(|test| test.id == id).flat_map(|test| test.healed_steps());
            let picture = ran
                .find(|ran| ran.number as usize == number)
                .and_then(|ran| ran.picture.as_ref())
                .map(|key| evidence_path(folder, key));
            for (owner, heal) in
                entry.plan.iter().chain([&*entry]).flat_map(|owner| owner.heals.iter().map(move |heal| (owner, heal)))
            {
                let (from, to) = (
                    owner.elements.get(heal.element).map(|old| old.describe()).unwrap_or_default(),
                    heal.to.describe(),
                );
                let reworded = heal.words.as_ref().and_then(|words| reword(&owner.step, heal.element, words));
                let lines = [
                    Some(format!("{id}, step {number} at {}: {}", step.place, step.text)),
                    Some(format!(
                        "  {from} is now {to} (score {:.2}, margin {:.2}, by {})",
                        heal.score,
                        heal.margin,
                        heal.by.as_str()
                    )),
                    reworded.as_ref().map(|reworded| format!("  would say:  {reworded}")),
                    picture.as_ref().map(|picture| format!("  screenshot: {picture}")),
                ];
                text.extend(lines.iter().flatten().map(|line| format!("{}\n", plain(line))));
                rows.push(json!({
                    "test": id, "step": number, "place": step.place.to_string(), "text": step.text, "would_say": reworded,
                    "from": from, "to": to, "score": heal.score, "margin": heal.margin, "by": heal.by, "screenshot": picture,
                }));
            }
        }
    }
    to_stdout(&match (as_json, rows.is_empty()) {
        (true, _) => format!("{:#}", Value::from(rows)),
        (false, true) => "No heal waits for a decision.".to_owned(),
        (false, false) => text.trim_end().to_owned(),
    });
    Ok(Exit::Success)
}

fn reject(folder: &Folder, which: &Which) -> Result<Exit, Failure> {
    let mut decided = 0;
    for mut recorded in Recorded::read(folder, Some(which))? {
        let (id, before) = (recorded.test.id.clone(), decided);
        for (number, _, entry) in recorded.steps(which.step).filter(|(.., entry)| entry.is_healed()) {
            entry.reject_heals();
            decided += 1;
            to_stdout(&format!("Rejected step {number} of {}", plain(id.as_str())));
        }
        if decided > before {
            recorded.save(folder)?;
        }
    }
    conclude(which, decided, 0)
}

/// A shared step is one line in its file and an entry in every test that uses it, so all tests are read.
fn accept(folder: &Folder, which: &Which) -> Result<Exit, Failure> {
    let mut chosen = Vec::new();
    for mut recorded in Recorded::read(folder, Some(which))? {
        let id = recorded.test.id.clone();
        chosen.extend(
            recorded.steps(which.step).filter(|(.., entry)| entry.is_healed()).map(|(number, ..)| (id.clone(), number)),
        );
    }
    let (mut decided, mut refused) = (0, 0);
    for (id, number) in chosen {
        // An edit moves what follows it on its line, and may have settled this heal already.
        let mut all = Recorded::read(folder, None)?;
        let mut own =
            all.iter_mut().filter(|recorded| recorded.test.id == id).flat_map(|recorded| recorded.steps(Some(number)));
        let Some((step, accepted)) =
            own.find(|(.., entry)| entry.is_healed()).map(|(_, step, entry)| (step.clone(), entry.accepted(step)))
        else {
            continue;
        };
        drop(own);
        match accepted.map(|accepted| rewrite(folder, &step, &accepted).map(|()| accepted)) {
            Ok(accepted) => {
                let accepted = accepted?;
                decided += 1;
                to_stdout(&plain(&format!("{}: {}", step.place, accepted.step)));
                for recorded in &mut all {
                    update(folder, recorded, &step, &accepted, (recorded.test.id == id).then_some(number))?;
                }
            }
            Err(why) => {
                refused += 1;
                to_stderr(&warning(&format!("step {number} of {id} at {} was left as it is: {why}", step.place)));
            }
        }
    }
    conclude(which, decided, refused)
}

fn rewrite(folder: &Folder, step: &Step, accepted: &Entry) -> Result<(), Failure> {
    if accepted.step == step.text {
        return Ok(());
    }
    let failed = |why: &dyn std::fmt::Display| Failure::Unable(format!("{} could not be edited: {why}", step.place));
    let path = folder.root.join(&step.place.file).canonicalize().map_err(|error| failed(&error))?;
    let source = std::fs::read_to_string(&path).map_err(|error| failed(&error))?;
    let edited = replace_sentence(&source, &step.place, &step.text, &accepted.step)
        .ok_or_else(|| failed(&"change the step by hand"))?;
    write_atomically(&path, edited.as_bytes()).map_err(|error| failed(&error))
}

/// Brings up to date a test's entries for the step that was reworded. Those that had not healed alike are recorded again.
fn update(
    folder: &Folder,
    recorded: &mut Recorded,
    reworded: &Step,
    accepted: &Entry,
    own: Option<usize>,
) -> Result<(), Failure> {
    let is_edited = accepted.step != reworded.text;
    let mut changes = Vec::new();
    for (number, step, entry) in recorded
        .steps(None)
        .filter(|(number, step, _)| step.place == reworded.place && (is_edited || own == Some(*number)))
    {
        changes.push((number - 1, entry.accepted(step).ok().filter(|own| own.step == accepted.step)));
    }
    if changes.is_empty() {
        return Ok(());
    }
    changes.into_iter().for_each(|(index, entry)| recorded.entries[index] = entry);
    recorded.save(folder)
}

fn conclude(which: &Which, decided: usize, refused: usize) -> Result<Exit, Failure> {
    match (decided, refused) {
        (0, 0) if !which.all => Err(Failure::Usage("no heal waits for a decision there".to_owned())),
        (_, 0) => Ok(Exit::Success),
        _ => Ok(Exit::TestsFailed),
    }
}
