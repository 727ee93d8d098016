//! A local Chromium over the DevTools protocol, with a fresh browser context for each session.

mod connection;
mod context;
mod events;
mod interception;
mod session;

use super::gate::{self, Gate};
use super::intercept::{Interceptor, Rules};
use super::process::Group;
use super::relay::{self, Reach};
use super::{Browser, Error, Launch, Result, Session, lock, programs, text};
use async_trait::async_trait;
use command_fds::{CommandFdExt, FdMapping};
use connection::Connection;
use context::Context;
use events::Router;
use reprise_language::settings::BrowserSettings;
use reprise_model::EgressPolicy;
use serde_json::json;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::net::unix::pipe;
use tokio::process::Command;

type Opening = tokio::task::JoinHandle<Result<Arc<Context>>>;

pub struct Chromium {
    connection: Arc<Connection>,
    router: Arc<Mutex<Router>>,
    downloads: PathBuf,
    egress_policy: EgressPolicy,
    /// A context being opened ahead of need, in the moments when the running tests are waiting.
    spare: Mutex<Option<((BrowserSettings, bool), Opening)>>,
    group: tokio::sync::Mutex<Group>,
}

impl Chromium {
    /// Sharing a process saves its start-up, but its one main thread and one crash are shared too.
    pub const SESSIONS: usize = 4;

    pub async fn start(launch: &Launch, gate: Option<&Gate>) -> Result<Self> {
        let headed = launch.headed;
        let program =
            if headed { programs::CHROMIUM } else { programs::HEADLESS_CHROMIUM }.find().map_err(Error::Launch)?;
        let mut group = Group::new()?;
        let mut command = Command::new(&program);
        command
            .args(programs::chromium_switches(headed, gate))
            .args(["--remote-debugging-pipe", "--no-startup-window"]);
        command.arg(format!("--user-data-dir={}", group.folder().join("profile").display()));
        let (output, input) = attach_pipes(&mut command).map_err(|error| Error::Launch(error.to_string()))?;
        group.start(command).await?;
        let connection = Arc::<Connection>::default();
        let router = Arc::<Mutex<Router>>::default();
        let serving = connection.clone();
        let routing = router.clone();
        tokio::spawn(async move {
            serving.clone().serve(output, input, |event| lock(&routing).route(&serving, event)).await;
            lock(&routing).lose_all();
        });
        let kinds = json!([{"type": "page"}, {"type": "service_worker"}, {"type": "shared_worker"}]);
        let attach = json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": kinds});
        let started =
            tokio::time::timeout(Duration::from_secs(60), connection.send("", "Target.setAutoAttach", attach)).await;
        match started {
            Ok(Ok(_)) => Ok(Self {
                connection,
                router,
                egress_policy: launch.egress_policy.clone(),
                spare: Mutex::default(),
                downloads: group.folder().join("downloads"),
                group: group.into(),
            }),
            Ok(Err(error)) => Err(group.abandon(&program.display().to_string(), &error.to_string()).await),
            Err(_) => Err(group.abandon(&program.display().to_string(), "it did not answer in 60 s").await),
        }
    }
}

impl Chromium {
    fn new_context(
        &self,
        settings: &BrowserSettings,
        has_headers: bool,
    ) -> impl Future<Output = Result<Arc<Context>>> + use<> {
        let connection = self.connection.clone();
        let router = self.router.clone();
        let settings = settings.clone();
        let downloads = self.downloads.clone();
        let egress_policy = self.egress_policy.clone();
        async move {
            let interceptor = Interceptor::default();
            let (proxies, gates) =
                if has_headers { relay_sockets(&egress_policy, &interceptor).await? } else { (json!({}), Vec::new()) };
            let created = connection.send("", "Target.createBrowserContext", proxies).await?;
            let id = text(&created["browserContextId"]);
            let context = Arc::new(Context::new(id, &settings, connection.clone(), interceptor, gates));
            lock(&router).add(&context);
            let downloads = json!({
                "behavior": "allowAndName", "browserContextId": context.id, "downloadPath": downloads, "eventsEnabled": true,
            });
            connection.tell("", "Browser.setDownloadBehavior", downloads);
            context.new_tab().await?;
            Ok(context)
        }
    }
}

/// Gives the proxy settings that send a context's web sockets, and nothing else, through a relay, and the proxies.
async fn relay_sockets(
    egress_policy: &EgressPolicy,
    interceptor: &Interceptor,
) -> Result<(serde_json::Value, Vec<Gate>)> {
    let sockets = relay::open(egress_policy, Reach::Application, interceptor).await?;
    // A context with a proxy of its own no longer uses the machine's, which a gate does.
    let rest = if egress_policy.is_open() && !gate::has_machine_proxy() {
        None
    } else {
        Some(Gate::plain(egress_policy).await?)
    };
    let requests =
        rest.as_ref().map_or_else(|| "direct://".to_owned(), |gate| format!("socks5://127.0.0.1:{}", gate.port));
    let servers = format!("http={requests};https={requests};socks=socks5://127.0.0.1:{}", sockets.port);
    Ok((json!({"proxyServer": servers, "proxyBypassList": "<-loopback>"}), rest.into_iter().chain([sockets]).collect()))
}

/// Chromium reads commands from descriptor 3 and answers on 4.
fn attach_pipes(command: &mut Command) -> std::io::Result<(pipe::Sender, pipe::Receiver)> {
    let (commands, output) = std::io::pipe()?;
    let (input, answers) = std::io::pipe()?;
    let mappings = vec![
        FdMapping { parent_fd: commands.into(), child_fd: 3 },
        FdMapping { parent_fd: answers.into(), child_fd: 4 },
    ];
    command.fd_mappings(mappings).map_err(std::io::Error::other)?;
    Ok((pipe::Sender::from_owned_fd(output.into())?, pipe::Receiver::from_owned_fd(input.into())?))
}

#[async_trait]
impl Browser for Chromium {
    fn is_alive(&self) -> bool {
        self.connection.is_open()
    }

    async fn open(&self, settings: &BrowserSettings, rules: &Rules) -> Result<Box<dyn Session>> {
        let has_headers = !rules.headers.is_empty();
        let wanted = (settings.clone(), has_headers);
        let next = (wanted.clone(), tokio::spawn(self.new_context(settings, has_headers)));
        let spare = lock(&self.spare).replace(next);
        if let Some((made_for, opening)) = spare
            && let Ok(Ok(context)) = opening.await
        {
            let is_sound = context.activity.read(|state| !state.lost && state.tabs.iter().any(|tab| !tab.crashed));
            if is_sound && made_for == wanted {
                return Ok(Box::new(context));
            }
            context.close().await?;
        }
        Ok(Box::new(self.new_context(settings, has_headers).await?))
    }

    async fn close(&self) {
        self.group.lock().await.end().await;
    }
}
