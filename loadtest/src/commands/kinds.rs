//! Reprise against Playwright Test on kinds of page that are hard on one or the other: very large ones, and ones that
//! wait for timers and animations. `playwright/kinds` has the same tests.

use crate::folder::{self, BenchFolder};
use crate::loopback::Server;
use crate::playwright::Playwright;
use crate::reprise::{BenchProject, Reprise};
use crate::timings::Timings;
use anyhow::Result;
use axum::Router;
use axum::response::Html;
use axum::routing::{get, post};
use std::collections::BTreeMap;

const ROUNDS: usize = 5;
const ONE_WORKER: &[&str] = &["--workers", "1"];
const PICK: &str = r#"<button onclick="out.textContent = 'Picked #'">Pick</button>"#;

struct Kind {
    name: &'static str,
    page: String,
    steps: &'static [&'static str],
}

pub async fn run(reprise: &Reprise) -> Result<()> {
    let kinds = kinds();
    let workspace = BenchFolder::new(None)?;
    let playwright = Playwright::prepare("kinds", &workspace.join("playwright"), reprise.browser()).await?;
    let mut router = Router::new().route("/save", post("saved"));
    for Kind { name, page, steps } in &kinds {
        router = router.route(&format!("/{name}"), get(Html(format!("<!doctype html><p id=out></p>{page}"))));
        let steps = String::from_iter(steps.iter().map(|step| format!("  - {step}\n")));
        folder::write(
            &workspace.join(&format!("reprise/{name}.test.yaml")),
            &format!("steps:\n  - I open \"/{name}\"\n{steps}"),
        )?;
    }
    folder::write(&workspace.join("reprise/reprise.yaml"), "project: kinds\n")?;
    let server = Server::start(router).await?;
    let project = BenchProject { folder: workspace.join("reprise"), base_url: server.url(), tests: kinds.len() };

    reprise.time(&project, ONE_WORKER).await?;
    let mut timings = BTreeMap::<String, (Timings, Timings)>::new();
    for _ in 0..ROUNDS {
        for (name, time) in reprise.time_each(&project, ONE_WORKER).await? {
            timings.entry(name).or_default().0.push(time);
        }
        for (name, time) in playwright.time_each(&project, ONE_WORKER).await? {
            timings.entry(name).or_default().1.push(time);
        }
    }
    println!("Each test's own time on 1 worker: the median of {ROUNDS} (min–max).\n");
    println!("| Page | Reprise | Playwright Test | Ratio of medians |\n|---|---|---|---|");
    let mut product = 1.0;
    for (name, (ours, theirs)) in &timings {
        let ratio = theirs.median().div_duration_f64(ours.median());
        println!("| `{name}` | {ours} | {theirs} | {ratio:.2}× |");
        product *= ratio;
    }
    println!("\nThe geometric mean is {:.2}×.", product.powf(1.0 / timings.len() as f64));
    Ok(())
}

/// Repeats an item, with its number in place of each `#`.
fn many(count: usize, item: &str) -> String {
    (0..count).map(|number| item.replace('#', &number.to_string())).collect()
}

fn kinds() -> Vec<Kind> {
    let entries = many(4000, "<div><h4>Entry #</h4><p>Some <b>words</b> <a href=/e/#>More</a></p></div>");
    let count = "window.count = (window.count ?? 0) + 1";
    vec![
        Kind {
            name: "20000-elements",
            page: format!(
                r#"<label>Name <input></label><button onclick="out.textContent = 'Count ' + ({count})">Add</button>{entries}"#
            ),
            steps: &[
                r#"I type "Ann" into "Name""#,
                r#"I click the "Add" button"#,
                r#"I see "Count 1""#,
                r#"I click the "Add" button"#,
                r#"I see "Count 2""#,
                r#"I do not see "Count 1""#,
            ],
        },
        Kind {
            name: "5000-rows",
            page: format!("<table>{}</table>", many(5000, &format!("<tr><td>Crate #<td>Oslo<td>{PICK}"))),
            steps: &[r#"I click "Pick" in the row "Crate 4321""#, r#"I see "Picked 4321""#],
        },
        Kind {
            name: "3000-cards",
            page: many(3000, &format!("<div class=card><b>Product #</b> <span>9.50</span> {PICK}</div>")),
            steps: &[r#"I click "Pick" in the row "Product 2993""#, r#"I see "Picked 2993""#],
        },
        Kind {
            name: "300-fields",
            page: many(
                300,
                r#"<p><label for=f#>Answer #</label> <input id=f# oninput="out.textContent = 'Noted ' + value">"#,
            ),
            steps: &[
                r#"I type "tea" into "Answer 7""#,
                r#"I type "rice" into "Answer 150""#,
                r#"I type "salt" into "Answer 299""#,
                r#"I see "Noted salt""#,
            ],
        },
        Kind {
            name: "debounced-field",
            page: r#"<label>Note <textarea onkeyup="clearTimeout(window.timer);
                timer = setTimeout(() => (out.textContent = 'Length ' + value.length), 100)"></textarea></label>"#
                .to_owned(),
            steps: &[
                r#"I type "Twelve crates of tea, two of coffee, and a barrel of herring for the harbour master" into "Note""#,
                r#"I see "Length 83""#,
            ],
        },
        Kind {
            name: "saves-with-timers",
            page: format!(
                r#"<button onclick="fetch('/save', {{method: 'POST'}}).then(() => {{
                out.textContent = 'Saved ' + ({count}); setTimeout(() => (document.title = count), 1000) }})">Save</button>"#
            ),
            steps: &[
                r#"I click "Save""#,
                r#"I see "Saved 1""#,
                r#"I click "Save""#,
                r#"I see "Saved 2""#,
                r#"I click "Save""#,
                r#"I see "Saved 3""#,
            ],
        },
        Kind {
            name: "sliding-panel",
            page: r#"<style>aside { position: fixed; right: 0; translate: 100%; visibility: hidden; transition: 400ms }
                .open { translate: 0; visibility: visible }</style>
                <button onclick="panel.className = 'open'">Filters</button>
                <aside id=panel><h2>Narrow down</h2><button onclick="panel.className = ''">Apply</button></aside>"#
                .to_owned(),
            steps: &[
                r#"I click "Filters""#,
                r#"I click "Apply""#,
                r#"I wait until "Narrow down" is gone"#,
                r#"I see "Filters""#,
            ],
        },
    ]
}
