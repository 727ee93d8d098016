//! A session's commands as DevTools commands.

use super::connection::BROWSER;
use super::context::BrowserContext;
use super::context::enable_fetch;
use super::events::exception;
use super::messages::*;
use crate::activity::Activity;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::input::{Mouse, Stroke};
use crate::intercept::InterceptRules;
use crate::locking::lock;
use crate::session::{Cookie, Session};
use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::FutureExt;
use futures::future::{join_all, try_join_all};
use serde_json::Value;
use std::sync::Arc;
use url::Url;

const JPEG_QUALITY: u8 = 70;

impl BrowserContext {
    /// Gives the expression's value, and the protocol session in which that lives.
    async fn run(
        &self,
        frame: &Frame,
        expression: &str,
        serialization_options: Option<SerializationOptions>,
    ) -> Result<(RemoteObject, String)> {
        let (session, unique_context_id) = if frame.is_top() {
            (self.session_of(&frame.tab)?, None)
        } else {
            let realm = lock(&self.tables).realms.get(&frame.id).cloned().ok_or(Error::Gone)?;
            (realm.session, Some(realm.unique_id))
        };
        let evaluate = Evaluate {
            expression: expression.to_owned(),
            await_promise: true,
            unique_context_id,
            serialization_options,
        };
        let evaluated = self.connection.send(&session, evaluate).await?;
        match evaluated.exception_details {
            Some(details) => Err(Error::Script(exception(&details))),
            None => Ok((evaluated.result, session)),
        }
    }
}

#[async_trait]
impl Session for Arc<BrowserContext> {
    fn activity(&self) -> &Activity {
        &self.activity
    }

    async fn evaluate(&self, frame: &Frame, expression: &str) -> Result<Option<String>> {
        Ok(match self.run(frame, expression, None).await?.0.value {
            Value::String(text) => Some(text),
            _ => None,
        })
    }

    async fn frame_in(&self, frame: &Frame, element: &str) -> Result<Frame> {
        let (object, session) = self.run(frame, element, None).await?;
        let described =
            self.connection.send(&session, DescribeNode { object_id: object.object_id.ok_or(Error::Gone)? }).await?;
        Ok(Frame { tab: frame.tab.clone(), id: described.node.frame_id.ok_or(Error::Gone)? })
    }

    async fn pass_closed_roots(&self, frame: &Frame, hosts: &str, receiver: &str) -> Result<bool> {
        let additional_parameters = ShadowTreeOptions { include_shadow_tree: "all".to_owned() };
        let deep = SerializationOptions { serialization: "deep".to_owned(), max_depth: 2, additional_parameters };
        let (hosts, session) = self.run(frame, hosts, Some(deep)).await?;
        let hosts = hosts.deep_serialized_value.value.unwrap_or_default().into_iter();
        let roots = Vec::from_iter(hosts.filter_map(|host| host.value?.shadow_root?.value?.backend_node_id));
        for &backend_node_id in &roots {
            let resolved = self.connection.send(&session, ResolveNode { backend_node_id }).await?;
            let object_id = resolved.object.object_id.ok_or(Error::Gone)?;
            let function_declaration = format!("function () {{ {receiver}(this) }}");
            self.connection.send(&session, CallFunctionOn { object_id, function_declaration }).await?;
        }
        Ok(!roots.is_empty())
    }

    async fn navigate(&self, tab: &str, url: Option<&Url>) -> Result<()> {
        // `Page.navigate` answers only once the server has, and the events tell all that it would.
        match url {
            Some(url) => drop(self.send(tab, Navigate { url: url.to_string() })),
            None => drop(self.send(tab, Reload {})),
        }
        Ok(())
    }

    async fn mouse(&self, frame: &Frame, moves: &[Mouse]) -> Result<()> {
        // All are sent at once, since a move alone waits for the next frame and one with a press behind it does not.
        let modifiers = *lock(&self.modifiers);
        let answers = Vec::from_iter(moves.iter().map(|mouse| self.send(&frame.tab, mouse_event(*mouse, modifiers))));
        try_join_all(answers).await.map(drop)
    }

    async fn keys(&self, frame: &Frame, strokes: &[Stroke]) -> Result<()> {
        let answers = Vec::from_iter(
            strokes.iter().map(|stroke| self.send(&frame.tab, key_event(stroke, &mut lock(&self.modifiers)))),
        );
        try_join_all(answers).await.map(drop)
    }

    async fn insert_text(&self, frame: &Frame, text: &str) -> Result<bool> {
        self.send(&frame.tab, InsertText { text: text.to_owned() }).await.map(|_| true)
    }

    async fn answer_dialog(&self, frame: &Frame, accept: bool, text: Option<&str>) -> Result<()> {
        // The dialog may have kept a key from being released.
        *lock(&self.modifiers) = 0;
        self.send(&frame.tab, HandleDialog { accept, prompt_text: text.unwrap_or_default().to_owned() }).await.map(drop)
    }

    async fn new_tab(&self) -> Result<String> {
        let create = CreateTarget { url: "about:blank", browser_context_id: self.id.clone() };
        let tab = self.connection.send(BROWSER, create).await?.target_id;
        self.activity.until(|state| (state.tab(&tab).is_some() || state.lost).then_some(())).await;
        // Once this is answered, the blank page's own events are over and cannot be taken for the first step's.
        self.send(&tab, GetFrameTree {}).await?;
        Ok(tab)
    }

    async fn show_tab(&self, tab: &str) -> Result<()> {
        self.connection.send(BROWSER, ActivateTarget { target_id: tab.to_owned() }).await.map(drop)
    }

    async fn close_tab(&self, tab: &str) -> Result<()> {
        self.connection.send(BROWSER, CloseTarget { target_id: tab.to_owned() }).await.map(drop)
    }

    async fn screenshot(&self, tab: &str) -> Result<Vec<u8>> {
        let taken = self
            .send(tab, CaptureScreenshot { format: "jpeg", quality: JPEG_QUALITY, optimize_for_speed: true })
            .await?;
        BASE64_STANDARD.decode(taken.data).map_err(|error| Error::Refused(error.to_string()))
    }

    async fn film(&self, tab: &str) -> Result<bool> {
        self.send(tab, StartScreencast { format: "jpeg", quality: JPEG_QUALITY, max_width: 800, max_height: 800 })
            .await
            .map(|_| true)
    }

    async fn cookies(&self) -> Result<Vec<Cookie>> {
        let all = self.connection.send(BROWSER, GetCookies { browser_context_id: self.id.clone() }).await?;
        let cookie = |CdpCookie { name, value, domain, path, secure, http_only, same_site, expires }| {
            let expires = expires.filter(|at| *at > 0.0).map(|at| at as u64);
            Cookie { name, value, domain, path, secure, http_only, same_site, expires }
        };
        Ok(all.cookies.into_iter().map(cookie).collect())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<()> {
        let cookie = |Cookie { name, value, domain, path, secure, http_only, same_site, expires }| CdpCookie {
            name,
            value,
            domain,
            path,
            secure,
            http_only,
            same_site,
            expires: expires.map(|at| at as f64),
        };
        let cookies = cookies.iter().cloned().map(cookie).collect();
        self.connection.send(BROWSER, SetCookies { browser_context_id: self.id.clone(), cookies }).await.map(drop)
    }

    async fn set_offline(&self, offline: bool) -> Result<()> {
        let sessions = Vec::from_iter(lock(&self.tables).targets.keys().cloned());
        let answers = sessions.iter().map(|session| self.connection.send(session, EmulateNetwork::offline(offline)));
        // A dedicated worker refuses the command, and follows its page.
        join_all(answers).await.into_iter().find(Result::is_ok).ok_or(Error::Gone)?.map(drop)
    }

    async fn request_body(&self, _: &str) -> Option<String> {
        None
    }

    fn is_on_this_machine(&self) -> bool {
        true
    }

    fn can_change_replies(&self) -> bool {
        true
    }

    async fn intercept(&self, rules: InterceptRules) -> Result<()> {
        *lock(&self.interceptor.rules) = rules.clone();
        let targets = Vec::from_iter(lock(&self.tables).targets.values().cloned());
        let targets = targets.iter().filter(|target| target.kind.has_own_interception());
        let answers = Vec::from_iter(targets.map(|target| match enable_fetch(&rules, &lock(&self.residue)) {
            None => self.connection.send(&target.session, DisableFetch {}).left_future(),
            Some(enable) => self.connection.send(&target.session, enable).right_future(),
        }));
        // A frame or a worker may end at any moment.
        let results = join_all(answers).await;
        results.into_iter().filter(|result| !matches!(result, Err(Error::Gone))).try_for_each(|result| result.map(drop))
    }

    async fn freeze(&self) -> Result<bool> {
        super::reset::freeze(self).await
    }

    async fn reset(&self) -> Result<bool> {
        super::reset::reset(self).await
    }

    async fn close(&self) -> Result<()> {
        self.connection.send(BROWSER, DisposeBrowserContext { browser_context_id: self.id.clone() }).await.map(drop)
    }
}

pub fn mouse_event(mouse: Mouse, modifiers: u8) -> DispatchMouseEvent {
    let button = |right: bool| if right { ("right", 2) } else { ("left", 1) };
    let (kind, at, (button, buttons), click_count) = match mouse {
        Mouse::Move { to, held } => ("mouseMoved", to, if held { button(false) } else { ("none", 0) }, 0),
        Mouse::Down { at, right, count } => ("mousePressed", at, button(right), count),
        Mouse::Up { at, right, count } => ("mouseReleased", at, (button(right).0, 0), count),
    };
    DispatchMouseEvent { r#type: kind, x: at.in_tab.x, y: at.in_tab.y, button, buttons, click_count, modifiers }
}

/// `modifiers` has a bit for each modifier key that is down, and is brought up to date.
fn key_event(stroke: &Stroke, modifiers: &mut u8) -> DispatchKeyEvent {
    const SHIFT: u8 = 8;
    let (Stroke::Down(key) | Stroke::Up(key)) = stroke;
    let is_down = matches!(stroke, Stroke::Down(_));
    let bit = ["Alt", "Control", "Meta", "Shift"].iter().position(|name| key.key == *name).map_or(0, |at| 1 << at);
    *modifiers = if is_down { *modifiers | bit } else { *modifiers & !bit };
    let text = match key.key.as_str() {
        _ if !is_down || *modifiers & !SHIFT != 0 => "",
        "Enter" => "\r",
        single if single.chars().count() == 1 => single,
        _ => "",
    };
    let kind = match (is_down, text) {
        (false, _) => "keyUp",
        (true, "") => "rawKeyDown",
        (true, _) => "keyDown",
    };
    DispatchKeyEvent {
        r#type: kind,
        key: key.key.clone(),
        code: key.code.to_string(),
        windows_virtual_key_code: key.key_code.into(),
        text: text.to_owned(),
        modifiers: *modifiers,
    }
}
