//! Queries, on a real PostgreSQL and on SQLite.

use super::{assert_fails, browserless};
use reprise_tests::team::{output, services};
use reprise_tests::{Project, Server};
use std::process::Command;

const TABLE: &str = "CREATE TABLE orders (id INTEGER, owner TEXT, total NUMERIC(6, 2), note TEXT); \
                     INSERT INTO orders VALUES (1, 'ann', 12.5, NULL), (2, 'O''Neil', 7, 'gift');";

/// `hidden_write` reads like a query, and changes the table.
fn queries_are_bound_and_read_only(project: &Project, url: &str, hidden_write: &str) {
    let databases = "{shop: {url: {env: DB}}, open: {url: {env: DB}, writes: true}}";
    project.write("reprise.yaml", &format!("environments:\n  local:\n    timeout: 300ms\n    databases: {databases}\n    variables: {{who: \"O'Neil\", id: '2', trick: \"x' OR '1'='1\"}}\n"));
    let query = |sql: &str| format!(r#"I query the "shop" database with "{sql}""#);
    let by_owner = query("SELECT * FROM orders WHERE owner = {{who}} AND id = {{id}}");
    project.test(
        "read",
        "",
        &[&by_owner, "the query returns 1 row", r#"the column "total" is 7"#, r#"the column "note" is "gift""#],
    );
    project.test("trick", "", &[&query("SELECT * FROM orders WHERE owner = '{{trick}}'"), "the query returns 0 rows"]);
    project.test("number", "", &[&query("SELECT * FROM orders WHERE id * 5 > {{id}}"), "the query returns 2 rows"]);
    project.test("no-column", "", &[&by_owner, r#"the column "colour" is "red""#]);
    project.test("unread", "", &[&by_owner]);
    project.test("hidden", "", &[&query(hidden_write), "the query returns 1 row"]);
    project.test(
        "write",
        "",
        &[
            r#"I query the "open" database with "INSERT INTO orders VALUES (0, '{{unique}}', 1, NULL)""#,
            "the query changes 1 row",
            &query("SELECT COUNT(*) AS n FROM orders"),
            r#"the column "n" is 3"#,
        ],
    );
    let run = browserless(project).env("DB", url).output();
    let report = run.assert_exit(1).assert_mentions("rows not checked").report();
    report
        .assert_status("read", "passed")
        .assert_status("trick", "passed")
        .assert_status("number", "passed")
        .assert_status("write", "passed")
        .assert_status("unread", "not_verified");
    assert_fails(&report, "no-column", "colour");
    assert_ne!(report.test("hidden").status, "passed");
    project.test("hidden", "", &[&query("DELETE FROM orders"), "the query changes 3 rows"]);
    browserless(project).env("DB", url).output().assert_exit(2).assert_mentions("is read-only");
}

#[test]
fn on_postgresql() {
    let shared = services()["REPRISE_DATABASE_URL"].clone();
    let name = format!("orders_{}", std::process::id());
    let url = format!("{}/{name}", shared.rsplit_once('/').unwrap().0);
    let function = "CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM orders; SELECT 1' LANGUAGE sql;";
    output(Command::new("psql").args([&shared, "--command", &format!("CREATE DATABASE {name}")]));
    output(Command::new("psql").args([&url, "--command", &format!("{TABLE} {function}")]));
    queries_are_bound_and_read_only(&Project::empty(), &url, "SELECT wipe()");
    assert_eq!(output(Command::new("psql").args([&url, "-Atc", "SELECT COUNT(*) FROM orders"])).trim(), "3");
}

#[test]
fn a_hosted_postgresql_is_reached_by_its_name_and_only_with_a_trusted_certificate() {
    let plain = services()["REPRISE_DATABASE_URL"].parse::<axum::http::Uri>().unwrap().port_u16().unwrap();
    let server = Server::start(axum::Router::new());
    let front = server.hosting_postgres(plain);
    let project = Project::empty();
    project.write("own.pem", &front.certificate);
    project.write("another.pem", &server.hosting_postgres(plain).certificate);
    project.test("read", "", &[r#"I query the "shop" database with "SELECT 1 AS n""#, r#"the column "n" is 1"#]);

    for (query, tls, is_trusted) in [
        ("sslmode=require", "{}", true),
        ("sslmode=verify-full&sslrootcert=own.pem", "{}", true),
        ("sslmode=require&sslrootcert=another.pem", "{}", false),
        ("sslmode=require&channel_binding=require", "{}", false),
        ("sslmode=require&channel_binding=require", "{ca: own.pem}", true),
    ] {
        let settings = "environments:\n  local:\n    databases: {shop: {url: {env: DB}}}";
        project.write("reprise.yaml", &format!("{settings}\n    tls: {tls}\n"));
        let url = format!("postgres://reprise@localhost:{}/reprise?{query}", front.port);
        let report = browserless(&project).env("DB", &url).output().report();
        let test = report.test("read");
        let outcome = (test.status == "passed", test.summary().contains("certificate"));
        assert_eq!(outcome, (is_trusted, !is_trusted), "{query} with {tls}: {}", test.summary());
    }
}

#[test]
fn on_sqlite() {
    let project = Project::empty();
    let load = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
    output(Command::new("python3").args(["-c", load]).arg(project.path("shop.db")).arg(TABLE));
    queries_are_bound_and_read_only(&project, "sqlite:shop.db", "SELECT load_extension('x')");
}
