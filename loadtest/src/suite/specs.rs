//! The tests as Playwright Test specs, one file a flow.

use super::{BenchStep, BenchTest, UNIQUE};
use crate::folder;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

const IMPORTS: &str = "import { expect, test } from \"../fixtures\";\n";

pub fn write_playwright_specs(tests: &[BenchTest], to: &Path) -> Result<()> {
    let mut files: BTreeMap<&str, String> = BTreeMap::new();
    for test in tests {
        files.entry(test.flow).or_insert_with(|| IMPORTS.to_owned()).push_str(&spec(test));
    }
    for (flow, file) in files {
        folder::write(&to.join(format!("{flow}.spec.ts")), &file)?;
    }
    Ok(())
}

fn spec(test: &BenchTest) -> String {
    let statements: Vec<String> = test.steps.iter().map(|step| format!("  await {};", call(step))).collect();
    let body = statements.join("\n");
    let fixtures = if body.contains("${unique}") { "page, unique" } else { "page" };
    format!("\ntest({:?}, async ({{ {fixtures} }}) => {{\n{body}\n}});\n", test.id())
}

fn call(step: &BenchStep) -> String {
    match step {
        BenchStep::Open(path) => format!("page.goto({path:?})"),
        BenchStep::ClickLink(name) => format!("page.{}.click()", by_role("link", name)),
        BenchStep::ClickButton(name) => format!("page.{}.click()", by_role("button", name)),
        BenchStep::ClickInRow { button, row } => {
            format!(r#"page.getByRole("row", {{ name: {row:?} }}).{}.click()"#, by_role("button", button))
        }
        BenchStep::Type { field, value } => format!("page.getByLabel({field:?}).fill({})", typed(value)),
        BenchStep::Select { field, option } => format!("page.getByLabel({field:?}).selectOption({option:?})"),
        BenchStep::See(text) => format!("expect(page.getByText({text:?})).toBeVisible()"),
        BenchStep::DoNotSee(text) => format!("expect(page.getByText({text:?})).toBeHidden()"),
        BenchStep::SeeHeading(name) => format!("expect(page.{}).toBeVisible()", by_role("heading", name)),
        BenchStep::SeeLink(name) => format!("expect(page.{}).toBeVisible()", by_role("link", name)),
        BenchStep::UrlContains(text) => format!("expect(page).toHaveURL((url) => url.href.includes({text:?}))"),
        // A `dd` has no accessible name, so no role or label locator reaches it.
        BenchStep::TermShows { term, value } => {
            format!("expect(page.locator('dt:text-is({term:?}) + dd')).toHaveText({value:?})")
        }
        BenchStep::CartCount(count) => format!(r#"expect(page.getByLabel("Items in cart")).toHaveText("{count}")"#),
    }
}

fn by_role(role: &str, name: &str) -> String {
    format!("getByRole({role:?}, {{ name: {name:?}, exact: true }})")
}

fn typed(value: &str) -> String {
    if value.contains(UNIQUE) { format!("`{}`", value.replace(UNIQUE, "${unique}")) } else { format!("{value:?}") }
}
