//! The part of WebDriver BiDi that Reprise uses. The W3C specification describes each field.

use crate::protocol::{commands, events, objects};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

commands! {
    Subscribe = "session.subscribe" { events: &'static [&'static str] };
    CreateUserContext = "browser.createUserContext" {}
        optional { proxy: ProxyConfiguration, accept_insecure_certs: bool } -> CreatedUserContext;
    RemoveUserContext = "browser.removeUserContext" { user_context: String };
    AllowDownloads = "browser.setDownloadBehavior" { user_contexts: [String; 1], download_behavior: DownloadBehavior };

    CreateTab = "browsingContext.create" { r#type: &'static str, user_context: String } -> ContextId;
    CloseTab = "browsingContext.close" { context: String };
    NavigateTab = "browsingContext.navigate" { context: String, url: String, wait: &'static str };
    ReloadTab = "browsingContext.reload" { context: String, wait: &'static str };
    HandleUserPrompt = "browsingContext.handleUserPrompt" { context: String, accept: bool } optional { user_text: String };
    SetViewport = "browsingContext.setViewport" { user_contexts: [String; 1], viewport: Viewport, device_pixel_ratio: f64 };

    SetLocale = "emulation.setLocaleOverride" { user_contexts: [String; 1], locale: String };
    SetTimezone = "emulation.setTimezoneOverride" { user_contexts: [String; 1], timezone: String };
    SetUserAgent = "emulation.setUserAgentOverride" { user_contexts: [String; 1], user_agent: String };
    SetTouch = "emulation.setTouchOverride" { user_contexts: [String; 1], max_touch_points: u8 };

    SetGeolocation = "emulation.setGeolocationOverride" { user_contexts: [String; 1], coordinates: Coordinates };
    SetPermission = "permissions.setPermission" {
        descriptor: PermissionDescriptor, state: &'static str, origin: String, user_context: String,
    };
    SetNetworkConditions = "emulation.setNetworkConditions" {
        user_contexts: [String; 1], network_conditions: Option<NetworkConditions>,
    };

    AddPreloadScript = "script.addPreloadScript" { function_declaration: String };
    GetRealms = "script.getRealms" { context: String, r#type: &'static str } -> RealmList;
    EvaluateScript = "script.evaluate" { expression: String, target: ScriptTarget, await_promise: bool } -> ScriptResult;
    CallFunction = "script.callFunction" {
        function_declaration: String, arguments: Vec<SharedReference>, target: ScriptTarget, await_promise: bool,
    };
    PerformActions = "input.performActions" { context: String, actions: [InputSource; 1] };

    GetStoredCookies = "storage.getCookies" { partition: Partition } -> StoredCookies;
    SetCookie = "storage.setCookie" { cookie: BidiCookie, partition: Partition };

    SetCacheBehavior = "network.setCacheBehavior" { cache_behavior: &'static str };
    AddDataCollector = "network.addDataCollector" {
        user_contexts: [String; 1], data_types: [&'static str; 1], max_encoded_data_size: u32,
    };
    GetData = "network.getData" { request: String, data_type: &'static str } -> CollectedData;
    AddIntercept = "network.addIntercept" { phases: [&'static str; 1] } -> AddedIntercept;
    RemoveIntercept = "network.removeIntercept" { intercept: String };
    ContinueRequest = "network.continueRequest" { request: String } optional { headers: Vec<BidiHeader> };
    ProvideResponse = "network.provideResponse" {
        request: String, status_code: u16, reason_phrase: &'static str, headers: Vec<BidiHeader>, body: BytesValue,
    };
}

events! {
    BidiEvent {
        ContextCreated(ContextInfo) = "browsingContext.contextCreated",
        ContextDestroyed(IgnoredAny) = "browsingContext.contextDestroyed",
        NavigationStarted(NavigationInfo) = "browsingContext.navigationStarted",
        NavigationCommitted(NavigationInfo) = "browsingContext.navigationCommitted",
        DomContentLoaded(NavigationInfo) = "browsingContext.domContentLoaded",
        Moved(IgnoredAny) = "browsingContext.fragmentNavigated" | "browsingContext.historyUpdated",
        NavigationStopped(IgnoredAny) = "browsingContext.navigationFailed" | "browsingContext.navigationAborted",
        DownloadBegan(DownloadInfo) = "browsingContext.downloadWillBegin",
        DownloadEnded(DownloadInfo) = "browsingContext.downloadEnd",
        PromptOpened(UserPrompt) = "browsingContext.userPromptOpened",
        PromptClosed(IgnoredAny) = "browsingContext.userPromptClosed",
        Logged(LogEntry) = "log.entryAdded",
        RequestSent(NetworkEvent) = "network.beforeRequestSent",
        ResponseStarted(NetworkEvent) = "network.responseStarted",
        ResponseCompleted(NetworkEvent) = "network.responseCompleted",
        RequestFailed(NetworkEvent) = "network.fetchError",
    }
}

objects! {
    CreatedUserContext { user_context: String }
    DownloadBehavior { r#type: String, destination_folder: PathBuf }
    Viewport { width: u32, height: u32 }
    ContextId { context: String }
    /// The browsing context that any event is from. A log entry names it under `source`.
    EventOrigin { context: Option<String>, source: Option<Box<EventOrigin>> }
    ContextInfo { user_context: Option<String>, parent: Option<String>, original_opener: Option<String> }
    NavigationInfo { navigation: Option<String>, url: String }
    DownloadInfo {
        download: Option<String>, navigation: Option<String>, url: String, suggested_filename: String, status: String,
        filepath: Option<PathBuf>,
    }
    UserPrompt { r#type: String, message: String, default_value: Option<String> }
    LogEntry { r#type: String, level: String, method: Option<String>, text: Option<String> }

    RealmList { realms: Vec<RealmInfo> }
    RealmInfo { realm: String, sandbox: Option<String> }
    ScriptException { text: String }
    SharedReference { shared_id: String }
    NodeProperties { shadow_root: Option<SharedReference> }

    Partition { r#type: String, user_context: String }
    StoredCookies { cookies: Vec<BidiCookie> }
    BytesValue { r#type: String, value: String }
    BidiHeader { name: String, value: BytesValue }
    Coordinates { latitude: f64, longitude: f64 }
    PermissionDescriptor { name: String }
    CollectedData { bytes: BytesValue }
    NetworkConditions { r#type: String }
    AddedIntercept { intercept: String }
    NetworkEvent {
        is_blocked: bool, navigation: Option<String>, request: RequestData, response: ResponseData, error_text: String,
    }
    RequestData {
        request: String, method: String, url: String, headers: Vec<BidiHeader>, body_size: Option<i64>,
        destination: Option<String>, initiator_type: Option<String>,
    }
    ResponseData { status: i64 }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProxyConfiguration {
    pub proxy_type: &'static str,
    pub socks_proxy: String,
    pub socks_version: u8,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub no_proxy: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ScriptTarget {
    Context(String),
    Realm(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScriptResult {
    pub result: Option<RemoteValue>,
    pub exception_details: Option<ScriptException>,
}

/// A script's value, of the types that Reprise asks for.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum RemoteValue {
    String {
        value: String,
    },
    Window {
        value: ContextId,
    },
    Array {
        value: Option<Vec<RemoteValue>>,
    },
    Node {
        value: Option<NodeProperties>,
    },
    #[serde(other)]
    Other,
}

/// Classic WebDriver takes actions in the same form.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum InputSource {
    Pointer { id: &'static str, actions: Vec<InputAction> },
    Key { id: &'static str, actions: Vec<InputAction> },
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum InputAction {
    PointerMove { duration: u32, x: i64, y: i64 },
    PointerDown { button: u8 },
    PointerUp { button: u8 },
    KeyDown { value: String },
    KeyUp { value: String },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BidiCookie {
    pub name: String,
    pub value: BytesValue,
    pub domain: String,
    pub path: String,
    pub secure: bool,
    pub http_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    /// Chromedriver gives a fraction here, and Firefox takes only a whole number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expiry: Option<serde_json::Number>,
}

impl BytesValue {
    pub fn text(value: impl Into<String>) -> Self {
        Self { r#type: "string".to_owned(), value: value.into() }
    }
}
