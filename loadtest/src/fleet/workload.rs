//! The tests that are submitted: ten steps each, which a browser or the simulation can carry out.

use reprise_proto::v1;
use std::time::Duration;

pub const STEPS: usize = 10;
pub const PROJECT: &str = "load";
/// The simulation opens nothing.
pub const NOWHERE: &str = "http://127.0.0.1:9";

#[derive(Clone)]
pub struct SimulatedTest {
    /// Unique across runs.
    pub id: String,
    pub length: Duration,
}

/// What a test is like is in its id, so that the audit needs no list.
pub fn fails(id: &str) -> bool {
    id.ends_with("-fails")
}

pub fn is_locked(id: &str) -> bool {
    id.ends_with("-locked")
}

pub fn submission(key: &str, base_url: &str, tests: &[SimulatedTest]) -> v1::SubmitRequest {
    let config = format!("project: {PROJECT}\nenvironments:\n  load:\n    base_url: {base_url}\n");
    let files = tests.iter().map(|test| (format!("{}.test.yaml", test.id), file(test)));
    let sources = files.chain([("reprise.yaml".to_owned(), config)]).collect();
    v1::SubmitRequest { sources, idempotency_key: key.to_owned(), ..v1::SubmitRequest::default() }
}

fn file(SimulatedTest { id, length }: &SimulatedTest) -> String {
    let milliseconds = length.as_millis();
    let locks = if is_locked(id) { "locks: [stock]\n" } else { "" };
    let mut text = format!("tags: [\"{milliseconds}\"]\n{locks}steps:\n");
    text += &format!("  - I open \"/?test={id}&attempt={{{{unique}}}}&delay={}\"\n", milliseconds / 4);
    (1..=4).for_each(|count| text += &format!("  - I click \"Next\"\n  - I see \"Saved {count}\"\n"));
    format!("{text}  - then: the title is \"{}\"\n    timeout: 2s\n", if fails(id) { "Another" } else { "Counter" })
}
