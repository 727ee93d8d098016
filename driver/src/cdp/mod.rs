//! A local Chromium over the DevTools protocol, with a browser context for each session.

mod connection;
mod context;
mod events;
mod interception;
mod messages;
mod reset;
mod residue;
mod session;

use crate::error::{Error, Result};
use crate::intercept::{InterceptRules, Interceptor};
use crate::launch::LaunchOptions;
use crate::locking::lock;
use crate::os::{ProcessGroup, attach_pipes};
use crate::programs;
use crate::proxy::relay::{self, RelayScope};
use crate::proxy::{self, EgressProxy};
use crate::session::{Browser, Session};
use crate::tls::Trust;
use async_trait::async_trait;
use connection::{BROWSER, CdpConnection};
use context::BrowserContext;
use events::EventRouter;
use messages::{CreateBrowserContext, PermissionDescriptor, SetAutoAttach, SetDownloadBehavior, SetPermission};
use reprise_language::settings::BrowserSettings;
use reprise_model::EgressPolicy;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::process::Command;

type OpeningContext = tokio::task::JoinHandle<Result<Arc<BrowserContext>>>;

/// All that must be known of a context before it is made.
#[derive(Clone, PartialEq)]
struct ContextKind {
    settings: BrowserSettings,
    has_headers: bool,
    trust: Trust,
}

pub struct Chromium {
    connection: Arc<CdpConnection>,
    router: Arc<Mutex<EventRouter>>,
    downloads: PathBuf,
    egress_policy: EgressPolicy,
    page_script: &'static str,
    /// A context being opened ahead of need, in the moments when the running tests are waiting.
    spare: Mutex<Option<(ContextKind, OpeningContext)>>,
    group: tokio::sync::Mutex<ProcessGroup>,
}

impl Chromium {
    /// Sharing a process saves its start-up, but its one main thread and one crash are shared too.
    pub const SESSIONS: usize = 4;

    pub async fn start(launch: &LaunchOptions, egress_proxy: Option<&EgressProxy>) -> Result<Self> {
        let headed = launch.headed;
        let program = if headed { programs::CHROMIUM } else { programs::HEADLESS_CHROMIUM }.find()?;
        let mut group = ProcessGroup::new()?;
        let mut command = Command::new(&program);
        command
            .args(programs::chromium_switches(headed, egress_proxy))
            .args(["--remote-debugging-pipe", "--no-startup-window"]);
        command.arg(format!("--user-data-dir={}", group.folder().join("profile").display()));
        let (output, input) = attach_pipes(&mut command).map_err(|error| Error::Launch(error.to_string()))?;
        group.start(command).await?;
        let connection = Arc::<CdpConnection>::default();
        let router = Arc::<Mutex<EventRouter>>::default();
        let serving = connection.clone();
        let routing = router.clone();
        tokio::spawn(async move {
            serving.serve(output, input, |session, event| lock(&routing).route(&serving, session, event)).await;
            lock(&routing).lose_all();
        });
        let attach = connection.send(BROWSER, SetAutoAttach::to(["page", "service_worker", "shared_worker"]));
        let started = tokio::time::timeout(Duration::from_secs(60), attach).await;
        match started {
            Ok(Ok(_)) => Ok(Self {
                connection,
                router,
                egress_policy: launch.egress_policy.clone(),
                page_script: launch.page_script,
                spare: Mutex::default(),
                downloads: group.folder().join("downloads"),
                group: group.into(),
            }),
            Ok(Err(error)) => Err(group.abandon(&program.display().to_string(), &error.to_string()).await),
            Err(_) => Err(group.abandon(&program.display().to_string(), "it did not answer in 60 s").await),
        }
    }

    fn new_context(
        &self,
        ContextKind { settings, has_headers, trust }: ContextKind,
    ) -> impl Future<Output = Result<Arc<BrowserContext>>> + use<> {
        let connection = self.connection.clone();
        let router = self.router.clone();
        let downloads = self.downloads.clone();
        let egress_policy = self.egress_policy.clone();
        let page_script = self.page_script;
        async move {
            let interceptor = Interceptor::default();
            let (create, proxies) = match (has_headers, &trust) {
                (_, Trust::Also(_) | Trust::Any) => {
                    let relay = relay::open(&egress_policy, RelayScope::Application, &trust, &interceptor).await?;
                    let proxy_server = Some(format!("socks5://127.0.0.1:{}", relay.port));
                    (CreateBrowserContext { proxy_server, proxy_bypass_list: Some("<-loopback>") }, vec![relay])
                }
                (true, _) => relay_sockets(&egress_policy, &interceptor).await?,
                (false, _) => (CreateBrowserContext { proxy_server: None, proxy_bypass_list: None }, Vec::new()),
            };
            let id = connection.send(BROWSER, create).await?.browser_context_id;
            let context =
                Arc::new(BrowserContext::new(&id, &settings, page_script, connection.clone(), interceptor, proxies));
            lock(&router).add(&context);
            for name in settings.permissions {
                let permission = PermissionDescriptor { name };
                connection
                    .send(BROWSER, SetPermission { permission, setting: "granted", browser_context_id: id.clone() })
                    .await?;
            }
            let behavior = SetDownloadBehavior {
                behavior: "allowAndName",
                browser_context_id: id,
                download_path: downloads,
                events_enabled: true,
            };
            connection.tell(BROWSER, behavior);
            context.new_tab().await?;
            Ok(context)
        }
    }
}

/// Gives the command for a context that sends its web sockets, and nothing else, through a relay, and its proxies.
async fn relay_sockets(
    egress_policy: &EgressPolicy,
    interceptor: &Interceptor,
) -> Result<(CreateBrowserContext, Vec<EgressProxy>)> {
    let sockets = relay::open(egress_policy, RelayScope::Application, &Trust::Machine, interceptor).await?;
    // A context with a proxy of its own no longer uses the machine's, which an egress proxy does.
    let rest = if egress_policy.is_open() && !proxy::has_machine_proxy() {
        None
    } else {
        Some(EgressProxy::plain(egress_policy).await?)
    };
    let requests = rest
        .as_ref()
        .map_or_else(|| "direct://".to_owned(), |egress_proxy| format!("socks5://127.0.0.1:{}", egress_proxy.port));
    let servers = format!("http={requests};https={requests};socks=socks5://127.0.0.1:{}", sockets.port);
    let create = CreateBrowserContext { proxy_server: Some(servers), proxy_bypass_list: Some("<-loopback>") };
    Ok((create, rest.into_iter().chain([sockets]).collect()))
}

#[async_trait]
impl Browser for Chromium {
    fn is_alive(&self) -> bool {
        self.connection.is_open()
    }

    async fn open(&self, settings: &BrowserSettings, rules: &InterceptRules) -> Result<Box<dyn Session>> {
        let wanted = ContextKind {
            settings: settings.clone(),
            has_headers: !rules.headers.is_empty(),
            trust: rules.trust.clone(),
        };
        let next = (wanted.clone(), tokio::spawn(self.new_context(wanted.clone())));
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
        Ok(Box::new(self.new_context(wanted).await?))
    }

    async fn close(&self) {
        self.group.lock().await.end().await;
    }
}
