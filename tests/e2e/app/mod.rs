//! The web app.

mod guards;
mod repairs;
mod replay;
mod stories;

use reprise_tests::{Project, Site};

/// Two failing tests, each with a plan: `save` cannot tell two buttons apart, and `total` expects an old sum.
fn subject() -> (Site, Project) {
    let site = Site::start();
    site.page(
        "/save/",
        r#"<section><h2>Draft</h2><button id="draft" onclick="hit('draft')">Save</button></section>
           <section><h2>Order</h2><button id="order" onclick="hit('order')">Save</button></section>"#,
    );
    site.page("/total/", "<h1>Cart</h1><dl><dt>Total</dt><dd>13</dd></dl>");
    let plans = "plans:\n  saving: {tags: [saving]}\n  totals: {tags: [totals]}\n";
    let project = Project::configured(&site, &["timeout: 1s"], plans);
    project.test("save", "tags: [saving]", &[r#"I open "/save/""#, r#"I click "Save""#, r#"I see "Done with order""#]);
    project.test("total", "tags: [totals]", &[r#"I open "/total/""#, r#"the "Total" shows "12" # with delivery"#]);
    (site, project)
}
