//! The tests as Reprise files.

use std::path::Path;

use anyhow::Result;

use super::{Step, Test};
use crate::folder;

const SETTINGS: &str = "project: benchmark\nenvironments:\n  local:\n    base_url: http://127.0.0.1:8000\n";

pub fn write_reprise_project(tests: &[Test], to: &Path) -> Result<()> {
    folder::write(&to.join("reprise.yaml"), SETTINGS)?;
    for test in tests {
        let steps: Vec<String> = test.steps.iter().map(sentence).collect();
        let file = format!("steps:\n  - {}\n", steps.join("\n  - "));
        folder::write(&to.join(format!("{}.test.yaml", test.id())), &file)?;
    }
    Ok(())
}

fn sentence(step: &Step) -> String {
    match step {
        Step::Open(path) => format!("I open {path:?}"),
        Step::ClickLink(name) => format!("I click the {name:?} link"),
        Step::ClickButton(name) => format!("I click the {name:?} button"),
        Step::ClickInRow { button, row } => format!("I click the {button:?} button in the row {row:?}"),
        Step::Type { field, value } => format!("I type {value:?} into the {field:?} field"),
        Step::Select { field, option } => format!("I select {option:?} from {field:?}"),
        Step::See(text) => format!("I see {text:?}"),
        Step::DoNotSee(text) => format!("I do not see {text:?}"),
        Step::SeeHeading(name) => format!("I see the {name:?} heading"),
        Step::SeeLink(name) => format!("I see the {name:?} link"),
        Step::UrlContains(text) => format!("the URL contains {text:?}"),
        Step::TermShows { term, value } => format!("the {term:?} shows {value:?}"),
        Step::CartCount(count) => format!(r#"the "Items in cart" shows "{count}""#),
    }
}
