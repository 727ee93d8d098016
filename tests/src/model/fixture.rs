//! A site, a scripted model and a project that uses both.

use serde_json::json;

use super::{KEY, Provider, ScriptedModel};
use crate::{Backend, Hit, Invocation, Output, Project, Site};

const ENVIRONMENT: &[&str] =
    &["variables: {customer: Lovelace, product: Blue mug}", "secrets: {password: {env: FIXTURE_PASSWORD}}"];

/// So high that only a test which sets a limit meets one.
const RATES: &str = "    requests_per_minute: 60000\n    tokens_per_minute: 100000000\n";

pub struct Fixture {
    pub site: Site,
    pub model: ScriptedModel,
    pub project: Project,
}

impl Fixture {
    /// The tiers' models are named `default-model` and `strong-model`.
    pub fn start(provider: Provider) -> Self {
        let site = Site::start();
        let model = ScriptedModel::start(provider);
        let mut config = String::from("model:\n");
        for tier in ["default", "strong"] {
            config.push_str(&format!("  {tier}:\n    provider: {}\n    name: {tier}-model\n", provider.name()));
            config.push_str(&format!("    url: {}\n    price: {{input: 3, output: 15}}\n", model.url()));
            if provider != Provider::Compatible {
                config.push_str("    key: {env: FIXTURE_KEY}\n");
            }
        }
        let project = Project::configured(&site, ENVIRONMENT, &format!("{config}  limits:\n{RATES}"));
        Self { site, model, project }
    }

    /// Adds a line to `local`, `default`, `strong` or `limits` in `reprise.yaml`.
    pub fn set(&self, section: &str, line: &str) {
        let heading = format!("  {section}:\n");
        self.project.replace("reprise.yaml", &heading, &format!("{heading}    {line}\n"));
    }

    pub fn remove_model(&self) {
        let config = self.project.read("reprise.yaml");
        let (rest, _) = config.split_once("\nmodel:\n").expect("a model is configured");
        self.project.write("reprise.yaml", &format!("{rest}\n"));
    }

    /// A test that opens a page of its own and goes on with the sentences, of which the first is therefore step 2.
    pub fn test(&self, id: &str, page: &str, sentences: &[&str]) {
        self.page(id, page);
        let mut text = format!("steps:\n  - I open \"/{id}/\"\n");
        for sentence in sentences {
            text.push_str(&format!("  - and: {}\n    timeout: 300ms\n", json!(sentence)));
        }
        self.project.write(&format!("{id}.test.yaml"), &text);
    }

    pub fn page(&self, id: &str, html: &str) {
        self.site.page(&format!("/{id}/"), html);
    }

    /// What the test's page has sent, in every run so far.
    pub fn hits(&self, id: &str) -> Vec<String> {
        self.site.hits().iter().filter(|hit| hit.folder.trim_start_matches('/') == id).map(Hit::line).collect()
    }

    pub fn prepare_run(&self, args: &[&str]) -> Invocation {
        let run = self.project.prepare_run(Backend::Chromium, args);
        run.env("FIXTURE_KEY", KEY).env("FIXTURE_PASSWORD", "Linnet3306")
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.prepare_run(args).output()
    }
}
