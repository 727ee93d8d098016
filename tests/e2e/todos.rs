//! Todos: what only a person can fix, once for each need.

use reprise_tests::Behaviour::{Answers, Late, Reworded};
use reprise_tests::Features;
use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
struct Todo {
    id: Value,
    summary: String,
    occurrences: usize,
}

#[test]
fn one_need_is_one_todo_and_a_repeat_is_an_occurrence() {
    let app = Features::start(&["billing"]);
    app.test("invoices", "billing", "");
    app.set("billing", Answers(401));

    app.run(&[]).assert_exit(1).report().only_finding().assert_is("setup", "credentials");
    let first = only_todo(&app);
    app.run(&[]).assert_exit(1);
    let second = only_todo(&app);

    assert_eq!((first.occurrences, second.occurrences), (1, 2));
    assert_eq!(first.id, second.id);
    let id = second.id.as_str().map_or_else(|| second.id.to_string(), str::to_owned);
    app.project.reprise(&["todos", "list"]).output().assert_exit(0).assert_mentions(&second.summary);

    app.project.reprise(&["todos", "done", &id]).output().assert_exit(0);
    assert!(todos(&app).is_empty());
    assert_ne!(app.project.reprise(&["todos", "done", "987654"]).output().code, Some(0));

    app.run(&[]).assert_exit(1);
    assert_eq!(todos(&app).len(), 1, "a need that came back has no todo");
}

#[test]
fn two_needs_are_two_todos() {
    let app = Features::start(&["billing", "search"]);
    app.set("billing", Answers(401));
    app.set("search", Answers(503));

    app.run(&[]).assert_exit(1).report().assert_verdict("needs_attention");

    let todos = todos(&app);
    assert_eq!(todos.len(), 2, "{todos:#?}");
}

#[test]
fn bugs_flaky_tests_and_outdated_tests_are_not_todos() {
    let app = Features::start(&["bug", "flaky", "outdated"]);
    app.set("bug", Answers(500));
    app.once("flaky", Late);
    app.set("outdated", Reworded);

    app.run_with_reruns(&[]).assert_exit(1);

    let todos = todos(&app);
    assert!(todos.is_empty(), "{todos:#?}");
}

#[track_caller]
fn only_todo(app: &Features) -> Todo {
    let mut todos = todos(app);
    assert_eq!(todos.len(), 1, "{todos:#?}");
    todos.remove(0)
}

#[track_caller]
fn todos(app: &Features) -> Vec<Todo> {
    let output = app.project.reprise(&["todos", "list", "--json"]).output();
    serde_json::from_str(&output.assert_exit(0).stdout).unwrap_or_else(|error| panic!("{error}\n{output}"))
}
