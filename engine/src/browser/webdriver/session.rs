//! A session's commands as WebDriver commands.

use super::Link;
use crate::browser::activity::Activity;
use crate::browser::gate::Gate;
use crate::browser::intercept::{Interceptor, Rules};
use crate::browser::{Cookie, Error, Frame, Mouse, Result, Session, Stroke, lock, text};
use async_trait::async_trait;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use thirtyfour::common::command::Command;
use url::Url;

/// One user context.
pub struct Context {
    pub id: String,
    pub(super) link: Arc<Link>,
    pub activity: Activity,
    /// Each frame's tab.
    pub tabs: Mutex<HashMap<String, String>>,
    /// Each frame's navigation that has started and has not been said to commit.
    pub uncommitted: Mutex<HashMap<String, Value>>,
    pub interceptor: Interceptor,
    interception: Mutex<Option<Value>>,
    relay: Option<Gate>,
}

impl Context {
    pub(super) fn new(id: &str, link: Arc<Link>, interceptor: Interceptor, relay: Option<Gate>) -> Self {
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

    async fn target(&self, frame: &Frame) -> Result<Value> {
        let mut target = json!({"context": frame.id});
        // Chromedriver never finds the realm of a pop-up's first document by itself.
        if self.activity.read(|state| state.tabs.first().is_some_and(|first| first.id != frame.tab)) {
            let realms = self.link.send("script.getRealms", json!({"context": frame.id, "type": "window"})).await?;
            let own = realms["realms"].as_array().into_iter().flatten().rfind(|realm| realm["sandbox"].is_null());
            target = json!({"realm": own.ok_or(Error::Gone)?["realm"]});
        }
        Ok(target)
    }

    async fn run(&self, frame: &Frame, expression: &str) -> Result<Value> {
        let params = json!({"expression": expression, "target": self.target(frame).await?, "awaitPromise": true});
        let mut answer = self.link.send("script.evaluate", params).await?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(Error::Script(text(&details["text"]).to_owned())),
            None => Ok(answer["result"].take()),
        }
    }

    /// Classic input goes to the frame that was last switched to, so a frame's input is addressed over BiDi.
    async fn perform(&self, frame: &Frame, source: Value) -> Result<()> {
        match frame.is_top() {
            true => self.link.command(Command::PerformActions(json!([source]).into())).await,
            false => self
                .link
                .send("input.performActions", json!({"context": frame.id, "actions": [source]}))
                .await
                .map(drop),
        }
    }

    fn partition(&self) -> Value {
        json!({"type": "storageKey", "userContext": self.id})
    }
}

#[async_trait]
impl Session for Arc<Context> {
    fn activity(&self) -> &Activity {
        &self.activity
    }

    async fn evaluate(&self, frame: &Frame, expression: &str) -> Result<Option<String>> {
        let result = self.run(frame, expression).await?;
        Ok((result["type"] == "string").then(|| text(&result["value"]).to_owned()))
    }

    async fn frame_in(&self, frame: &Frame, element: &str) -> Result<Frame> {
        let window = self.run(frame, &format!("{element}?.contentWindow")).await?;
        let id = window["value"]["context"].as_str().ok_or(Error::Gone)?;
        Ok(Frame { tab: frame.tab.clone(), id: id.to_owned() })
    }

    async fn pass_closed_roots(&self, frame: &Frame, hosts: &str, receiver: &str) -> Result<bool> {
        let hosts = self.run(frame, hosts).await?;
        let hosts = hosts["value"].as_array().into_iter().flatten();
        let roots = hosts.filter_map(|host| host["value"]["shadowRoot"]["sharedId"].as_str());
        let roots = Vec::from_iter(roots.map(|id| json!({"sharedId": id})));
        if roots.is_empty() {
            return Ok(false);
        }
        let call = json!({
            "functionDeclaration": format!("(...roots) => roots.forEach({receiver})"), "arguments": roots,
            "target": self.target(frame).await?, "awaitPromise": false,
        });
        self.link.send("script.callFunction", call).await.map(|_| true)
    }

    async fn navigate(&self, tab: &str, url: Option<&Url>) -> Result<()> {
        let (method, params) = match url {
            Some(url) => ("browsingContext.navigate", json!({"context": tab, "url": url, "wait": "none"})),
            None => ("browsingContext.reload", json!({"context": tab, "wait": "none"})),
        };
        // The answer may come only once the server's has, and the events tell all that it would.
        let link = self.link.clone();
        tokio::spawn(async move { link.send(method, params).await });
        Ok(())
    }

    async fn mouse(&self, frame: &Frame, moves: &[Mouse]) -> Result<()> {
        let action = |mouse: &Mouse| match *mouse {
            Mouse::Move { to, .. } => {
                json!({"type": "pointerMove", "duration": 0, "x": to.in_frame.x as i64, "y": to.in_frame.y as i64})
            }
            Mouse::Down { right, .. } => json!({"type": "pointerDown", "button": if right { 2 } else { 0 }}),
            Mouse::Up { right, .. } => json!({"type": "pointerUp", "button": if right { 2 } else { 0 }}),
        };
        self.perform(
            frame,
            json!({"type": "pointer", "id": "mouse", "actions": moves.iter().map(action).collect::<Value>()}),
        )
        .await
    }

    async fn keys(&self, frame: &Frame, strokes: &[Stroke]) -> Result<()> {
        let action = |stroke: &Stroke| match stroke {
            Stroke::Down(key) => json!({"type": "keyDown", "value": key.webdriver}),
            Stroke::Up(key) => json!({"type": "keyUp", "value": key.webdriver}),
        };
        self.perform(
            frame,
            json!({"type": "key", "id": "keyboard", "actions": strokes.iter().map(action).collect::<Value>()}),
        )
        .await
    }

    async fn insert_text(&self, _: &Frame, _: &str) -> Result<bool> {
        Ok(false)
    }

    async fn answer_dialog(&self, frame: &Frame, accept: bool, text: Option<&str>) -> Result<()> {
        let mut params = json!({"context": frame.id, "accept": accept});
        text.into_iter().for_each(|text| params["userText"] = text.into());
        self.link.send("browsingContext.handleUserPrompt", params).await.map(drop)
    }

    async fn new_tab(&self) -> Result<String> {
        let created = self.link.send("browsingContext.create", json!({"type": "tab", "userContext": self.id})).await?;
        let tab = text(&created["context"]);
        self.activity.until(|state| (state.tab(tab).is_some() || state.lost).then_some(())).await;
        Ok(tab.to_owned())
    }

    async fn show_tab(&self, tab: &str) -> Result<()> {
        self.link.command(Command::SwitchToWindow(tab.to_owned().into())).await
    }

    async fn close_tab(&self, tab: &str) -> Result<()> {
        self.link.send("browsingContext.close", json!({"context": tab})).await.map(drop)
    }

    async fn screenshot(&self, _: &str) -> Result<Vec<u8>> {
        self.link.classic.screenshot_as_png().await.map_err(|error| self.link.classify(&error.to_string()))
    }

    async fn film(&self, _: &str) -> Result<bool> {
        Ok(false)
    }

    async fn cookies(&self) -> Result<Vec<Cookie>> {
        let all = self.link.send("storage.getCookies", json!({"partition": self.partition()})).await?;
        let cookie = |cookie: &Value| {
            let [name, domain, path] = ["name", "domain", "path"].map(|field| text(&cookie[field]).to_owned());
            let value = text(&cookie["value"]["value"]).to_owned();
            let secure = cookie["secure"] == true;
            let http_only = cookie["httpOnly"] == true;
            // A browser refuses `None` on a cookie that is not secure, though it reports one with no setting that way.
            let is_set =
                |name: &&str| name.eq_ignore_ascii_case(text(&cookie["sameSite"])) && (secure || *name != "None");
            let same_site = ["Strict", "Lax", "None"].into_iter().find(is_set).map(str::to_owned);
            Cookie {
                name,
                value,
                domain,
                path,
                secure,
                http_only,
                same_site,
                expires: cookie["expiry"].as_f64().map(|at| at as u64),
            }
        };
        Ok(all["cookies"].as_array().into_iter().flatten().map(cookie).collect())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<()> {
        for Cookie { name, value, domain, path, secure, http_only, same_site, expires } in cookies {
            let value = json!({"type": "string", "value": value});
            let mut cookie = json!({"name": name, "value": value, "domain": domain, "path": path, "secure": secure, "httpOnly": http_only});
            same_site.iter().for_each(|same_site| cookie["sameSite"] = same_site.to_lowercase().into());
            expires.iter().for_each(|expires| cookie["expiry"] = (*expires).into());
            self.link.send("storage.setCookie", json!({"cookie": cookie, "partition": self.partition()})).await?;
        }
        Ok(())
    }

    async fn intercept(&self, rules: Rules) -> Result<()> {
        let wanted = !rules.is_empty();
        let answers_any = !rules.stubs.is_empty() || rules.seed.is_some();
        *lock(&self.interceptor.rules) = rules;
        if self.relay.is_some() {
            // A reply from the cache would not pass the relay.
            let behaviour = json!({"cacheBehavior": if answers_any { "bypass" } else { "default" }});
            return self.link.send("network.setCacheBehavior", behaviour).await.map(drop);
        }
        let current = lock(&self.interception).take();
        let next = match (current, wanted) {
            (None, true) => {
                Some(self.link.send("network.addIntercept", json!({"phases": ["beforeRequestSent"]})).await?)
            }
            (Some(current), false) => self.link.send("network.removeIntercept", current).await.map(|_| None)?,
            (current, _) => current,
        };
        *lock(&self.interception) = next;
        Ok(())
    }

    async fn close(&self) -> Result<()> {
        self.intercept(Rules::default()).await?;
        self.link.send("browser.removeUserContext", json!({"userContext": self.id})).await.map(drop)
    }
}
