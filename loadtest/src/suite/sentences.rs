//! The tests as Reprise files.

use super::{BenchStep, BenchTest};
use crate::folder;
use anyhow::Result;
use std::path::Path;

const SETTINGS: &str = "project: benchmark\nenvironments:\n  local:\n    base_url: http://127.0.0.1:8000\n";

pub fn write_reprise_project(tests: &[BenchTest], to: &Path) -> Result<()> {
    folder::write(&to.join("reprise.yaml"), SETTINGS)?;
    for test in tests {
        let steps: Vec<String> = test.steps.iter().map(sentence).collect();
        let file = format!("steps:\n  - {}\n", steps.join("\n  - "));
        folder::write(&to.join(format!("{}.test.yaml", test.id())), &file)?;
    }
    Ok(())
}

fn sentence(step: &BenchStep) -> String {
    match step {
        BenchStep::Open(path) => format!("I open {path:?}"),
        BenchStep::ClickLink(name) => format!("I click the {name:?} link"),
        BenchStep::ClickButton(name) => format!("I click the {name:?} button"),
        BenchStep::ClickInRow { button, row } => format!("I click the {button:?} button in the row {row:?}"),
        BenchStep::Type { field, value } => format!("I type {value:?} into the {field:?} field"),
        BenchStep::Select { field, option } => format!("I select {option:?} from {field:?}"),
        BenchStep::See(text) => format!("I see {text:?}"),
        BenchStep::DoNotSee(text) => format!("I do not see {text:?}"),
        BenchStep::SeeHeading(name) => format!("I see the {name:?} heading"),
        BenchStep::SeeLink(name) => format!("I see the {name:?} link"),
        BenchStep::UrlContains(text) => format!("the URL contains {text:?}"),
        BenchStep::TermShows { term, value } => format!("the {term:?} shows {value:?}"),
        BenchStep::CartCount(count) => format!(r#"the "Items in cart" shows "{count}""#),
    }
}
