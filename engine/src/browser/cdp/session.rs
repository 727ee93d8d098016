//! A session's commands as DevTools commands.

use super::context::Context;
use super::events::exception;
use crate::browser::activity::Activity;
use crate::browser::intercept::Rules;
use crate::browser::{Cookie, Error, Frame, Mouse, Result, Session, Stroke, lock, text};
use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::{join_all, try_join_all};
use serde_json::{Value, json};
use std::sync::Arc;
use url::Url;

const JPEG_QUALITY: u8 = 70;

impl Context {
    /// Gives the result, and the protocol session in which it lives.
    async fn run(&self, frame: &Frame, mut params: Value) -> Result<(Value, String)> {
        params["awaitPromise"] = true.into();
        let session = if frame.is_top() {
            self.session_of(&frame.tab)?
        } else {
            let realm = lock(&self.tables).realms.get(&frame.id).cloned().ok_or(Error::Gone)?;
            params["uniqueContextId"] = realm.unique_id.into();
            realm.session
        };
        let mut answer = self.connection.send(&session, "Runtime.evaluate", params).await?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(Error::Script(exception(details))),
            None => Ok((answer["result"].take(), session)),
        }
    }
}

#[async_trait]
impl Session for Arc<Context> {
    fn activity(&self) -> &Activity {
        &self.activity
    }

    async fn evaluate(&self, frame: &Frame, expression: &str) -> Result<Option<String>> {
        Ok(match self.run(frame, json!({"expression": expression})).await?.0["value"].take() {
            Value::String(text) => Some(text),
            _ => None,
        })
    }

    async fn frame_in(&self, frame: &Frame, element: &str) -> Result<Frame> {
        let (object, session) = self.run(frame, json!({"expression": element})).await?;
        let object = object["objectId"].as_str().ok_or(Error::Gone)?;
        let described = self.connection.send(&session, "DOM.describeNode", json!({"objectId": object})).await?;
        let id = described["node"]["frameId"].as_str().ok_or(Error::Gone)?;
        Ok(Frame { tab: frame.tab.clone(), id: id.to_owned() })
    }

    async fn pass_closed_roots(&self, frame: &Frame, hosts: &str, receiver: &str) -> Result<bool> {
        let deep =
            json!({"serialization": "deep", "maxDepth": 2, "additionalParameters": {"includeShadowTree": "all"}});
        let (hosts, session) = self.run(frame, json!({"expression": hosts, "serializationOptions": deep})).await?;
        let hosts = hosts["deepSerializedValue"]["value"].as_array().into_iter().flatten();
        let roots =
            Vec::from_iter(hosts.filter_map(|host| host["value"]["shadowRoot"]["value"]["backendNodeId"].as_u64()));
        for root in &roots {
            let resolved = self.connection.send(&session, "DOM.resolveNode", json!({"backendNodeId": root})).await?;
            let function = format!("function () {{ {receiver}(this) }}");
            let call = json!({"objectId": resolved["object"]["objectId"], "functionDeclaration": function});
            self.connection.send(&session, "Runtime.callFunctionOn", call).await?;
        }
        Ok(!roots.is_empty())
    }

    async fn navigate(&self, tab: &str, url: Option<&Url>) -> Result<()> {
        // `Page.navigate` answers only once the server has, and the events tell all that it would.
        drop(match url {
            Some(url) => self.send(tab, "Page.navigate", json!({"url": url})),
            None => self.send(tab, "Page.reload", json!({})),
        });
        Ok(())
    }

    async fn mouse(&self, frame: &Frame, moves: &[Mouse]) -> Result<()> {
        let event = |mouse: &Mouse| {
            let button = |right: bool| if right { ("right", 2) } else { ("left", 1) };
            let (kind, at, (button, buttons), count) = match *mouse {
                Mouse::Move { to, held } => ("mouseMoved", to, if held { button(false) } else { ("none", 0) }, 0),
                Mouse::Down { at, right, count } => ("mousePressed", at, button(right), count),
                Mouse::Up { at, right, count } => ("mouseReleased", at, (button(right).0, 0), count),
            };
            let x = at.in_tab.x;
            let y = at.in_tab.y;
            let params =
                json!({"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count});
            self.send(&frame.tab, "Input.dispatchMouseEvent", params)
        };
        // A move alone waits for the next frame; one with a press right behind it does not.
        try_join_all(moves.iter().map(event).collect::<Vec<_>>()).await.map(drop)
    }

    async fn keys(&self, frame: &Frame, strokes: &[Stroke]) -> Result<()> {
        const SHIFT: u8 = 8;
        let mut modifiers = 0;
        let event = |stroke: &Stroke| {
            let (Stroke::Down(key) | Stroke::Up(key)) = stroke;
            let is_down = matches!(stroke, Stroke::Down(_));
            let bit =
                ["Alt", "Control", "Meta", "Shift"].iter().position(|name| key.key == *name).map_or(0, |at| 1 << at);
            modifiers = if is_down { modifiers | bit } else { modifiers & !bit };
            let typed = match key.key.as_str() {
                _ if !is_down || modifiers & !SHIFT != 0 => "",
                "Enter" => "\r",
                single if single.chars().count() == 1 => single,
                _ => "",
            };
            let kind = if !is_down {
                "keyUp"
            } else if typed.is_empty() {
                "rawKeyDown"
            } else {
                "keyDown"
            };
            let params = json!({
                "type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.key_code,
                "text": typed, "modifiers": modifiers,
            });
            self.send(&frame.tab, "Input.dispatchKeyEvent", params)
        };
        try_join_all(strokes.iter().map(event).collect::<Vec<_>>()).await.map(drop)
    }

    async fn insert_text(&self, frame: &Frame, text: &str) -> Result<bool> {
        self.send(&frame.tab, "Input.insertText", json!({"text": text})).await.map(|_| true)
    }

    async fn answer_dialog(&self, frame: &Frame, accept: bool, text: Option<&str>) -> Result<()> {
        let answer = json!({"accept": accept, "promptText": text.unwrap_or_default()});
        self.send(&frame.tab, "Page.handleJavaScriptDialog", answer).await.map(drop)
    }

    async fn new_tab(&self) -> Result<String> {
        let target = json!({"url": "about:blank", "browserContextId": self.id});
        let created = self.connection.send("", "Target.createTarget", target).await?;
        let tab = text(&created["targetId"]);
        self.activity.until(|state| (state.tab(tab).is_some() || state.lost).then_some(())).await;
        // Once this is answered, the blank page's own events are over and cannot be taken for the first step's.
        self.send(tab, "Page.getFrameTree", json!({})).await?;
        Ok(tab.to_owned())
    }

    async fn show_tab(&self, tab: &str) -> Result<()> {
        self.connection.send("", "Target.activateTarget", json!({"targetId": tab})).await.map(drop)
    }

    async fn close_tab(&self, tab: &str) -> Result<()> {
        self.connection.send("", "Target.closeTarget", json!({"targetId": tab})).await.map(drop)
    }

    async fn screenshot(&self, tab: &str) -> Result<Vec<u8>> {
        let format = json!({"format": "jpeg", "quality": JPEG_QUALITY, "optimizeForSpeed": true});
        let taken = self.send(tab, "Page.captureScreenshot", format).await?;
        BASE64_STANDARD.decode(text(&taken["data"])).map_err(|error| Error::Refused(error.to_string()))
    }

    async fn film(&self, tab: &str) -> Result<bool> {
        let format = json!({"format": "jpeg", "quality": JPEG_QUALITY, "maxWidth": 800, "maxHeight": 800});
        self.send(tab, "Page.startScreencast", format).await.map(|_| true)
    }

    async fn cookies(&self) -> Result<Vec<Cookie>> {
        let all = self.connection.send("", "Storage.getCookies", json!({"browserContextId": self.id})).await?;
        let cookie = |cookie: &Value| {
            let [name, value, domain, path] =
                ["name", "value", "domain", "path"].map(|field| text(&cookie[field]).to_owned());
            let secure = cookie["secure"] == true;
            let http_only = cookie["httpOnly"] == true;
            let expires = cookie["expires"].as_f64().filter(|at| *at > 0.0).map(|at| at as u64);
            Cookie {
                name,
                value,
                domain,
                path,
                secure,
                http_only,
                expires,
                same_site: cookie["sameSite"].as_str().map(str::to_owned),
            }
        };
        Ok(all["cookies"].as_array().into_iter().flatten().map(cookie).collect())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<()> {
        let param = |Cookie { name, value, domain, path, secure, http_only, same_site, expires }: &Cookie| {
            let mut param = json!({"name": name, "value": value, "domain": domain, "path": path, "secure": secure, "httpOnly": http_only});
            same_site.iter().for_each(|same_site| param["sameSite"] = same_site.as_str().into());
            expires.iter().for_each(|expires| param["expires"] = (*expires).into());
            param
        };
        let params = json!({"browserContextId": self.id, "cookies": cookies.iter().map(param).collect::<Value>()});
        self.connection.send("", "Storage.setCookies", params).await.map(drop)
    }

    fn can_change_replies(&self) -> bool {
        true
    }

    async fn intercept(&self, rules: Rules) -> Result<()> {
        let (method, stages) =
            if rules.is_empty() { ("Fetch.disable", json!({})) } else { ("Fetch.enable", rules.stages()) };
        *lock(&self.interceptor.rules) = rules;
        let targets = Vec::from_iter(lock(&self.tables).targets.values().cloned());
        let targets = targets.iter().filter(|target| target.kind.has_own_interception());
        let commands = targets.map(|target| self.connection.send(&target.session, method, stages.clone()));
        // A frame or a worker may end at any moment.
        let results = join_all(commands.collect::<Vec<_>>()).await;
        results.into_iter().filter(|result| !matches!(result, Err(Error::Gone))).try_for_each(|result| result.map(drop))
    }

    async fn close(&self) -> Result<()> {
        self.connection.send("", "Target.disposeBrowserContext", json!({"browserContextId": self.id})).await.map(drop)
    }
}
