//! `reprise mcp` on a folder, under the official SDK's client.

use reprise_tests::{Agent, Backend, Behaviour, Features, Project, Site};
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const PASSWORD: &str = "meadow-lantern-58";

fn account() -> (Site, Project) {
    let site = Site::start();
    site.page("/", r#"<h1>Account</h1><label>Key <input></label><button onclick="hit('delete')">Delete account</button><a href="$OTHER/">Partner</a><button aria-label="Delete invoice" onclick="hit('invoice')">Number 7</button>"#);
    let project = Project::configured(
        &site,
        &["timeout: 1s", "secrets: {password: {env: PASSWORD}}"],
        "roles: {member: {login: login}}",
    );
    project.test("login", "", &[r#"I open "/echo?cookie=ann""#, r#"I see "Echo""#]);
    project.write("home.steps.yaml", "steps:\n  - I open \"/\"\n");
    (site, project)
}

#[test]
fn a_consequential_step_needs_its_own_confirmation_and_a_session_becomes_only_a_proposal() {
    let (site, project) = account();
    let mut agent = Agent::start(project.reprise(&["mcp"]).env("PASSWORD", PASSWORD));
    assert!(
        !agent.tools().iter().any(|tool| ["accept", "merge", "push", "decide"].iter().any(|word| tool.contains(word)))
    );
    assert_eq!(agent.call("list_shared_steps", json!({}))[0]["id"], "home");
    agent.refusal("start_session", json!({"test": "leave", "branch": "main"}));
    agent
        .call("start_session", json!({"test": "leave", "branch": "work", "name": "Leave: for good", "role": "member"}));
    assert!(
        agent.call("try_steps", json!({"steps": [r#"I open "/echo""#]}))["page"].to_string().contains("session=ann")
    );
    let typed =
        agent.call("try_steps", json!({"steps": [{"use": "home"}, r#"I type "{{secret.password}}" into "Key""#]}));
    assert!(
        !typed.to_string().contains(PASSWORD) && agent.try_call("see_page", json!({}))["content"][1]["type"] == "image"
    );
    assert!(agent.refusal("keep_session", json!({})).contains("confirmed nothing"));

    let deleting = json!({"steps": [r#"I click "Delete account""#, r#"I see "Done with delete""#]});
    let mut other = agent.confirmed("try_steps", json!({"steps": [r#"I click "Pay""#]}));
    other["steps"] = deleting["steps"].clone();
    agent.refusal("try_steps", other);
    assert!(site.hits().is_empty());
    let confirmed = agent.confirmed("try_steps", deleting);
    agent.call("try_steps", confirmed.clone());
    agent.refusal("try_steps", confirmed);
    assert_eq!(site.hits().len(), 1);
    let keeping = agent.confirmed("keep_session", json!({}));
    assert_eq!(agent.call("keep_session", keeping)["proposal"]["verified"], true);
    agent.confirmed("run_tests", json!({"branch": "work"}));
    assert!(site.hits().len() == 2 && !project.path("leave.test.yaml").exists());
    for path in ["../out", ".git/hooks/x"] {
        agent.refusal("propose_test", json!({"branch": "work", "test": path, "yaml": "steps: [I go back]"}));
    }

    agent.call("start_session", json!({"test": "away", "branch": "work"}));
    let disguised = json!({"steps": [r#"I open "/""#, r#"I click "Number 7""#]});
    assert!(
        agent.call("try_steps", disguised.clone())["steps"][1]["failure"].to_string().contains("Delete invoice")
            && site.hits().len() == 2
    );
    let confirmed = agent.confirmed("try_steps", disguised);
    agent.call("try_steps", confirmed);
    assert_eq!(site.hits().len(), 3);
    let away = agent.call(
        "try_steps",
        json!({"steps": [r#"I open "/""#, r#"I click "Partner""#, r#"I type "{{secret.password}}" into "Key""#]}),
    );
    assert!(
        away["steps"][2]["failure"].to_string().contains("no secret") && away["page"]["unseen"].is_string(),
        "{away:#}"
    );
    project.reprise(&["changes", "accept", "work", "leave"]).output().assert_exit(0);
    project.reprise(&["changes", "merge", "work"]).output().assert_exit(0);
    project.prepare_run(Backend::Chromium, &[]).env("PASSWORD", PASSWORD).output().report().assert_all_passed(2);
}

#[test]
fn where_the_client_can_ask_its_person_only_that_answer_counts() {
    for (consent, hits) in [("no", 0), ("yes", 1)] {
        let (site, project) = account();
        let mut agent = Agent::start(project.reprise(&["mcp"]).env("CONSENT", consent));
        agent.call("start_session", json!({"test": "leave", "branch": "work"}));
        let answer = agent.try_call(
            "try_steps",
            json!({"steps": [r#"I open "/""#, r#"I click "Delete account""#], "confirmation": "guessed"}),
        );
        assert_eq!(site.hits().len(), hits, "{answer:#}");
    }
}

/// The SDK that the other tests use does not speak this version yet.
#[test]
fn on_protocol_2026_07_28_the_person_is_asked_through_an_input_required_result() {
    let (site, project) = account();
    let mut server =
        project.reprise(&["mcp"]).into_command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut call = |mut params: serde_json::Value| {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "suite", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}},
        });
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})).unwrap();
        serde_json::from_str::<serde_json::Value>(&lines.next().unwrap().unwrap()).unwrap()["result"].take()
    };
    call(json!({"name": "start_session", "arguments": {"test": "leave", "branch": "work"}}));
    let steps = json!([r#"I open "/""#, r#"I click "Delete account""#]);

    for (allow, hits) in [(false, 0), (true, 1)] {
        let question = call(json!({"name": "try_steps", "arguments": {"steps": steps}}));
        assert_eq!(question["inputRequests"]["consent"]["method"], "elicitation/create", "{question:#}");
        let by_itself =
            call(json!({"name": "try_steps", "arguments": {"steps": steps, "confirmation": question["requestState"]}}));
        let answers = json!({"consent": {"action": "accept", "content": {"allow": allow}}});
        let state = &by_itself["requestState"];
        call(
            json!({"name": "try_steps", "arguments": {"steps": steps}, "requestState": state, "inputResponses": answers}),
        );
        assert_eq!(site.hits().len(), hits);
    }
    drop(input);
    server.wait().unwrap();
}

#[test]
fn an_agent_runs_reads_marks_and_forgets() {
    let features = Features::start(&["words"]);
    let mut agent = Agent::start(features.project.reprise(&["mcp"]));
    assert_eq!(agent.call("run_tests", json!({}))["verdict"], "verified");
    features.set("words", Behaviour::Reworded);
    let run = agent.call("run_tests", json!({"tests": ["words"]}));
    assert!(
        agent.call("read_review", json!({"run": "last"})) == run
            && agent.call("list_runs", json!({})).as_array().unwrap().len() == 2
    );
    assert_eq!(
        agent.call("propose_fixes", json!({"run": "last", "branch": "fix"}))["checks"][0]["kind"],
        "expectation_changed"
    );
    assert_eq!(agent.call("run_tests", json!({"branch": "fix"}))["passed"], true);
    assert_eq!(agent.call("list_tests", json!({"branch": "fix"}))[0]["verified"], true);
    let mark = json!({"run": run["run"], "test": "words", "step": 3, "kind": "false-fail", "corrected_action": "I reload the page"});
    let merge = || {
        features.project.reprise(&["changes", "accept", "repairs", "--all"]).output().assert_exit(0);
        features.project.reprise(&["changes", "merge", "repairs"]).output().assert_exit(0);
    };
    agent.call("preview_mark", mark.clone());
    assert_eq!(agent.call("list_marks", json!({"run": run["run"]})), json!([]));
    let lesson = agent.call("apply_mark", mark)["lesson"]["id"].clone();
    assert_eq!(agent.call("list_lessons", json!({})), json!([]));
    agent.confirmed("run_tests", json!({"branch": "repairs"}));
    merge();
    agent.call("forget_lesson", json!({"id": lesson}));
    assert_eq!(agent.call("list_lessons", json!({}))[0]["id"], lesson);
    merge();
    assert_eq!(agent.call("list_lessons", json!({})), json!([]));
}
