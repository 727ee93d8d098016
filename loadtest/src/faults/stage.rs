//! One scenario's project and servers.

use super::catalogue::Catalogue;
use super::model;
use super::proxy::Proxy;
use super::review::ReviewJson;
use super::rule::FaultRule;
use super::scenario::{FaultApp, Party, Scenario};
use crate::folder::{self, BenchFolder};
use crate::loopback::Server;
use crate::process::RunningProcess;
use crate::reprise::{BenchProject, Reprise};
use anyhow::{Context, Result, ensure};
use reprise_shop::{DEMO_EMAIL, DEMO_PASSWORD};
use reqwest::Client;
use reqwest::redirect::Policy;
use tokio::net::TcpSocket;

const DJANGO_PASSWORD: &str = "plum-kettle-41";
const LOGIN: &str = "sign-in";

/// What all the scenarios use.
pub struct SharedApps<'a> {
    reprise: &'a Reprise,
    pub catalogue: &'a Catalogue,
    workspace: BenchFolder,
    django_url: Option<String>,
    client: Client,
}

pub struct FaultStage<'a> {
    reprise: &'a Reprise,
    project: BenchProject,
    proxy: Proxy,
    app: Server,
    third_party: Server,
    _closed_port: Option<TcpSocket>,
    _behind: Vec<Server>,
}

impl<'a> SharedApps<'a> {
    pub fn new(
        reprise: &'a Reprise,
        catalogue: &'a Catalogue,
        workspace: BenchFolder,
        django_url: Option<String>,
    ) -> Result<Self> {
        // Django's development server answers late on a connection that is used again.
        let client = Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .redirect(Policy::none())
            .pool_max_idle_per_host(0)
            .build()?;
        Ok(Self { reprise, catalogue, workspace, django_url, client })
    }
}

impl<'a> FaultStage<'a> {
    pub async fn build(shared: &SharedApps<'a>, scenario: &Scenario) -> Result<Self> {
        let mut behind = Vec::new();
        let (upstream, password) = match scenario.app {
            FaultApp::Shop => {
                let shop = Server::start(reprise_shop::app()).await?;
                let url = shop.url();
                behind.push(shop);
                (url, DEMO_PASSWORD)
            }
            FaultApp::Django => {
                (shared.django_url.clone().context("the Django admin is not running")?, DJANGO_PASSWORD)
            }
        };
        let proxy = Proxy::new(shared.client.clone(), upstream);
        let app = Server::start(proxy.router()).await?;
        let third_party = Server::start(proxy.router()).await?;

        let mut settings = format!(
            "project: faults
environments:
  local:
    base_url: {}
    timeout: 500ms
    allow_errors: [/api/metrics]
    variables: {{email: {DEMO_EMAIL}, password: {password}}}
",
            app.url()
        );
        if let Some(script) = &scenario.model {
            let server = Server::start(script.router()).await?;
            settings.push_str(&model::settings(&server.url()));
            behind.push(server);
        }
        let mut tests = scenario.tests();
        if tests.iter().any(|id| shared.catalogue.test(scenario.app, id).is_ok_and(|text| text.contains("role:"))) {
            tests.insert(LOGIN);
            settings.push_str(&format!("roles:\n  member: {{login: {LOGIN}}}\n"));
        }

        let project =
            BenchProject { folder: shared.workspace.join(&scenario.name), base_url: app.url(), tests: tests.len() };
        // The history of an earlier benchmark would be evidence.
        ensure!(!project.folder.exists(), "{} exists; remove it or keep this run elsewhere", project.folder.display());
        folder::write(&project.folder.join("reprise.yaml"), &settings)?;
        for id in tests {
            folder::write(&project.folder.join(format!("{id}.test.yaml")), shared.catalogue.test(scenario.app, id)?)?;
        }
        Ok(Self { reprise: shared.reprise, project, proxy, app, third_party, _closed_port: None, _behind: behind })
    }

    pub fn apply(&self, rules: Vec<FaultRule>) {
        // Another host name makes it another site to the browser.
        self.proxy.set(rules, self.third_party.url().replace("127.0.0.1", "localhost"));
    }

    pub async fn take_down(&mut self, party: Party) -> Result<()> {
        let server = match party {
            Party::App => &mut self.app,
            Party::ThirdParty => &mut self.third_party,
        };
        self._closed_port = Some(server.refuse().await?);
        Ok(())
    }

    /// Runs the tests one at a time, so that those which would clash pass too.
    pub async fn pass(&self) -> Result<()> {
        let mut command = self.reprise.command(&self.project);
        let run = RunningProcess::start(command.args(["--workers", "1", "--no-reruns"]))?.finish().await?;
        self.project.ensure_passed(&run)
    }

    pub fn folder(&self) -> &std::path::Path {
        &self.project.folder
    }

    pub async fn run(&self, arguments: &[&str]) -> Result<ReviewJson> {
        let mut command = self.reprise.command(&self.project);
        let run = RunningProcess::start(command.args(["--workers", "2"]).args(arguments))?.finish().await?;
        ReviewJson::read(&run)
    }
}
