//! The tests as Playwright Test specs, one file a flow.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::{Step, Test, UNIQUE};
use crate::folder;

const IMPORTS: &str = "import { expect, test } from \"../fixtures\";\n";

pub fn write_playwright_specs(tests: &[Test], to: &Path) -> Result<()> {
    let mut files: BTreeMap<&str, String> = BTreeMap::new();
    for test in tests {
        files.entry(test.flow).or_insert_with(|| IMPORTS.to_owned()).push_str(&spec(test));
    }
    for (flow, file) in files {
        folder::write(&to.join(format!("{flow}.spec.ts")), &file)?;
    }
    Ok(())
}

fn spec(test: &Test) -> String {
    let statements: Vec<String> = test.steps.iter().map(|step| format!("  await {};", call(step))).collect();
    let body = statements.join("\n");
    let fixtures = if body.contains("${unique}") { "page, unique" } else { "page" };
    format!("\ntest({:?}, async ({{ {fixtures} }}) => {{\n{body}\n}});\n", test.id())
}

fn call(step: &Step) -> String {
    match step {
        Step::Open(path) => format!("page.goto({path:?})"),
        Step::ClickLink(name) => format!("page.{}.click()", by_role("link", name)),
        Step::ClickButton(name) => format!("page.{}.click()", by_role("button", name)),
        Step::ClickInRow { button, row } => {
            format!(r#"page.getByRole("row", {{ name: {row:?} }}).{}.click()"#, by_role("button", button))
        }
        Step::Type { field, value } => format!("page.getByLabel({field:?}).fill({})", typed(value)),
        Step::Select { field, option } => format!("page.getByLabel({field:?}).selectOption({option:?})"),
        Step::See(text) => format!("expect(page.getByText({text:?})).toBeVisible()"),
        Step::DoNotSee(text) => format!("expect(page.getByText({text:?})).toBeHidden()"),
        Step::SeeHeading(name) => format!("expect(page.{}).toBeVisible()", by_role("heading", name)),
        Step::SeeLink(name) => format!("expect(page.{}).toBeVisible()", by_role("link", name)),
        Step::UrlContains(text) => format!("expect(page).toHaveURL((url) => url.href.includes({text:?}))"),
        // A `dd` has no accessible name, so no role or label locator reaches it.
        Step::TermShows { term, value } => {
            format!("expect(page.locator('dt:text-is({term:?}) + dd')).toHaveText({value:?})")
        }
        Step::CartCount(count) => format!(r#"expect(page.getByLabel("Items in cart")).toHaveText("{count}")"#),
    }
}

fn by_role(role: &str, name: &str) -> String {
    format!("getByRole({role:?}, {{ name: {name:?}, exact: true }})")
}

fn typed(value: &str) -> String {
    if value.contains(UNIQUE) { format!("`{}`", value.replace(UNIQUE, "${unique}")) } else { format!("{value:?}") }
}
