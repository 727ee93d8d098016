//! A session's commands as WebDriver commands.

use super::WebDriverLink;
use super::messages::*;
use crate::activity::Activity;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::input::{Mouse, Stroke};
use crate::intercept::{InterceptRules, Interceptor};
use crate::locking::lock;
use crate::proxy::EgressProxy;
use crate::session::{Cookie, Session};
use async_trait::async_trait;
use serde_json::json;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use thirtyfour::common::command::Command;
use url::Url;

/// One user context.
pub struct UserContext {
    pub id: String,
    pub(super) link: Arc<WebDriverLink>,
    pub activity: Activity,
    /// Each frame's tab.
    pub tabs: Mutex<HashMap<String, String>>,
    /// Each frame's navigation that has started and has not been said to commit.
    pub uncommitted: Mutex<HashMap<String, Option<String>>>,
    pub interceptor: Interceptor,
    /// The id of the intercept that holds back its requests, if it has one.
    interception: Mutex<Option<String>>,
    relay: Option<EgressProxy>,
}

impl UserContext {
    pub(super) fn new(
        id: &str,
        link: Arc<WebDriverLink>,
        interceptor: Interceptor,
        relay: Option<EgressProxy>,
    ) -> Self {
        let (tabs, uncommitted, interception) = Default::default();
        Self {
            id: id.to_owned(),
            link,
            activity: interceptor.activity.clone(),
            tabs,
            uncommitted,
            interceptor,
            interception,
            relay,
        }
    }

    async fn target(&self, frame: &Frame) -> Result<ScriptTarget> {
        let context = frame.id.clone();
        if self.activity.read(|state| state.tabs.first().is_none_or(|first| first.id == frame.tab)) {
            return Ok(ScriptTarget::Context(context));
        }
        // Chromedriver never finds the realm of a pop-up's first document by itself.
        let realms = self.link.send(GetRealms { context, r#type: "window" }).await?.realms;
        let own = realms.into_iter().rfind(|realm| realm.sandbox.is_none());
        Ok(ScriptTarget::Realm(own.ok_or(Error::Gone)?.realm))
    }

    async fn run(&self, frame: &Frame, expression: &str) -> Result<RemoteValue> {
        let evaluate = EvaluateScript {
            expression: expression.to_owned(),
            target: self.target(frame).await?,
            await_promise: true,
        };
        let evaluated = self.link.send(evaluate).await?;
        match evaluated.exception_details {
            Some(details) => Err(Error::Script(details.text)),
            None => Ok(evaluated.result.unwrap_or(RemoteValue::Other)),
        }
    }

    /// Classic input goes to the frame that was last switched to, so a frame's input is addressed over BiDi.
    async fn perform(&self, frame: &Frame, source: InputSource) -> Result<()> {
        match frame.is_top() {
            true => self.link.command(Command::PerformActions(json!([source]).into())).await,
            false => self.link.send(PerformActions { context: frame.id.clone(), actions: [source] }).await.map(drop),
        }
    }

    fn partition(&self) -> Partition {
        Partition { r#type: "storageKey".to_owned(), user_context: self.id.clone() }
    }
}

#[async_trait]
impl Session for Arc<UserContext> {
    fn activity(&self) -> &Activity {
        &self.activity
    }

    async fn evaluate(&self, frame: &Frame, expression: &str) -> Result<Option<String>> {
        Ok(match self.run(frame, expression).await? {
            RemoteValue::String { value } => Some(value),
            _ => None,
        })
    }

    async fn frame_in(&self, frame: &Frame, element: &str) -> Result<Frame> {
        match self.run(frame, &format!("{element}?.contentWindow")).await? {
            RemoteValue::Window { value } => Ok(Frame { tab: frame.tab.clone(), id: value.context }),
            _ => Err(Error::Gone),
        }
    }

    async fn pass_closed_roots(&self, frame: &Frame, hosts: &str, receiver: &str) -> Result<bool> {
        let RemoteValue::Array { value: Some(hosts) } = self.run(frame, hosts).await? else { return Ok(false) };
        let shadow_root = |host| match host {
            RemoteValue::Node { value } => value?.shadow_root,
            _ => None,
        };
        let roots = Vec::from_iter(hosts.into_iter().filter_map(shadow_root));
        if roots.is_empty() {
            return Ok(false);
        }
        let call = CallFunction {
            function_declaration: format!("(...roots) => roots.forEach({receiver})"),
            arguments: roots,
            target: self.target(frame).await?,
            await_promise: false,
        };
        self.link.send(call).await.map(|_| true)
    }

    async fn navigate(&self, tab: &str, url: Option<&Url>) -> Result<()> {
        let link = self.link.clone();
        let context = tab.to_owned();
        let url = url.map(Url::to_string);
        // The answer may come only once the server's has, and the events tell all that it would.
        tokio::spawn(async move {
            match url {
                Some(url) => link.send(NavigateTab { context, url, wait: "none" }).await,
                None => link.send(ReloadTab { context, wait: "none" }).await,
            }
        });
        Ok(())
    }

    async fn mouse(&self, frame: &Frame, moves: &[Mouse]) -> Result<()> {
        let button = |right: bool| if right { 2 } else { 0 };
        let action = |mouse: &Mouse| match *mouse {
            Mouse::Move { to, .. } => {
                InputAction::PointerMove { duration: 0, x: to.in_frame.x as i64, y: to.in_frame.y as i64 }
            }
            Mouse::Down { right, .. } => InputAction::PointerDown { button: button(right) },
            Mouse::Up { right, .. } => InputAction::PointerUp { button: button(right) },
        };
        self.perform(frame, InputSource::Pointer { id: "mouse", actions: moves.iter().map(action).collect() }).await
    }

    async fn keys(&self, frame: &Frame, strokes: &[Stroke]) -> Result<()> {
        let action = |stroke: &Stroke| match stroke {
            Stroke::Down(key) => InputAction::KeyDown { value: key.webdriver.to_string() },
            Stroke::Up(key) => InputAction::KeyUp { value: key.webdriver.to_string() },
        };
        self.perform(frame, InputSource::Key { id: "keyboard", actions: strokes.iter().map(action).collect() }).await
    }

    async fn insert_text(&self, _: &Frame, _: &str) -> Result<bool> {
        Ok(false)
    }

    async fn answer_dialog(&self, frame: &Frame, accept: bool, text: Option<&str>) -> Result<()> {
        let user_text = text.map(str::to_owned);
        self.link.send(HandleUserPrompt { context: frame.id.clone(), accept, user_text }).await.map(drop)
    }

    async fn new_tab(&self) -> Result<String> {
        let tab = self.link.send(CreateTab { r#type: "tab", user_context: self.id.clone() }).await?.context;
        self.activity.until(|state| (state.tab(&tab).is_some() || state.lost).then_some(())).await;
        Ok(tab)
    }

    async fn show_tab(&self, tab: &str) -> Result<()> {
        self.link.command(Command::SwitchToWindow(tab.to_owned().into())).await
    }

    async fn close_tab(&self, tab: &str) -> Result<()> {
        self.link.send(CloseTab { context: tab.to_owned() }).await.map(drop)
    }

    async fn screenshot(&self, _: &str) -> Result<Vec<u8>> {
        self.link.classic.screenshot_as_png().await.map_err(|error| self.link.classify(&error.to_string()))
    }

    async fn film(&self, _: &str) -> Result<bool> {
        Ok(false)
    }

    async fn cookies(&self) -> Result<Vec<Cookie>> {
        let all = self.link.send(GetStoredCookies { partition: self.partition() }).await?;
        let cookie = |BidiCookie { name, value, domain, path, secure, http_only, same_site, expiry }| {
            let reported = same_site.unwrap_or_default();
            // A browser refuses `None` on a cookie that is not secure, though it reports one with no setting that way.
            let is_set = |policy: &&str| policy.eq_ignore_ascii_case(&reported) && (secure || *policy != "None");
            let same_site = ["Strict", "Lax", "None"].into_iter().find(is_set).map(str::to_owned);
            let expires = expiry.and_then(|at| at.as_f64()).map(|at| at as u64);
            Cookie { name, value: value.value, domain, path, secure, http_only, same_site, expires }
        };
        Ok(all.cookies.into_iter().map(cookie).collect())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<()> {
        for Cookie { name, value, domain, path, secure, http_only, same_site, expires } in cookies.iter().cloned() {
            let value = BytesValue::text(value);
            let same_site = same_site.map(|policy| policy.to_lowercase());
            let cookie =
                BidiCookie { name, value, domain, path, secure, http_only, same_site, expiry: expires.map(Into::into) };
            self.link.send(SetCookie { cookie, partition: self.partition() }).await?;
        }
        Ok(())
    }

    async fn set_offline(&self, offline: bool) -> Result<()> {
        let network_conditions = offline.then(|| NetworkConditions { r#type: "offline".to_owned() });
        self.link.require(SetNetworkConditions { user_contexts: [self.id.clone()], network_conditions }).await
    }

    async fn request_body(&self, id: &str) -> Option<String> {
        let bytes = self.link.send(GetData { request: id.to_owned(), data_type: "request" }).await.ok()?.bytes;
        (bytes.r#type == "string").then_some(bytes.value)
    }

    fn is_on_this_machine(&self) -> bool {
        self.link.is_local
    }

    async fn intercept(&self, rules: InterceptRules) -> Result<()> {
        let is_wanted = !rules.is_empty();
        // A reply from the cache would not pass the relay.
        let cache_behavior = if rules.answers_any() { "bypass" } else { "default" };
        *lock(&self.interceptor.rules) = rules;
        if self.relay.is_some() {
            return self.link.send(SetCacheBehavior { cache_behavior }).await.map(drop);
        }
        let current = lock(&self.interception).take();
        let next = match (current, is_wanted) {
            (None, true) => Some(self.link.send(AddIntercept { phases: ["beforeRequestSent"] }).await?.intercept),
            (Some(intercept), false) => self.link.send(RemoveIntercept { intercept }).await.map(|_| None)?,
            (current, _) => current,
        };
        *lock(&self.interception) = next;
        Ok(())
    }

    async fn close(&self) -> Result<()> {
        self.intercept(InterceptRules::default()).await?;
        self.link.send(RemoveUserContext { user_context: self.id.clone() }).await.map(drop)
    }
}
