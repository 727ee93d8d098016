//! A coding agent: `reprise mcp` under the client of the official TypeScript SDK.

use crate::Invocation;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Agent {
    client: Child,
    answers: BufReader<ChildStdout>,
}

impl Agent {
    pub fn start(mcp: Invocation) -> Self {
        let mcp = mcp.into_command();
        let mut node = Command::new("node");
        node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("mcp/client.js"))
            .arg(mcp.get_program())
            .args(mcp.get_args());
        for (name, value) in mcp.get_envs() {
            match value {
                Some(value) => node.env(name, value),
                None => node.env_remove(name),
            };
        }
        let folder = mcp.get_current_dir().expect("a command has a folder");
        let mut client =
            node.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("node starts");
        Self { answers: BufReader::new(client.stdout.take().expect("its output is piped")), client }
    }

    pub fn tools(&mut self) -> Vec<String> {
        self.ask(json!({}))["tools"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|tool| Some(tool["name"].as_str()?.to_owned()))
            .collect()
    }

    /// The tool's whole result.
    pub fn try_call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask(json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.try_call(tool, arguments);
        assert_ne!(result["isError"], true, "{tool}: {result:#}");
        serde_json::from_str(result["content"][0]["text"].as_str().expect("a text comes first"))
            .expect("the text is JSON")
    }

    #[track_caller]
    pub fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.try_call(tool, arguments);
        assert_eq!(result["isError"], true, "{tool}: {result:#}");
        result["content"][0]["text"].as_str().unwrap_or_default().to_owned()
    }

    /// Makes a call that must ask for a confirmation, and gives its arguments with that added.
    #[track_caller]
    pub fn confirmed(&mut self, tool: &str, mut arguments: Value) -> Value {
        let refusal: Value =
            serde_json::from_str(&self.refusal(tool, arguments.clone())).expect("it asks for a confirmation");
        arguments["confirmation"] = refusal["confirmation"].clone();
        arguments
    }

    fn ask(&mut self, call: Value) -> Value {
        writeln!(self.client.stdin.as_mut().expect("its input is piped"), "{call}")
            .expect("the client is there: run infra/install test");
        let mut line = String::new();
        self.answers.read_line(&mut line).expect("the client answers");
        serde_json::from_str(&line).expect("the client answers with JSON")
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        crate::process::stop(&mut self.client);
    }
}
