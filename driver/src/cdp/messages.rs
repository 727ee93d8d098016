//! The part of the Chrome DevTools protocol that Reprise uses. The protocol's own documentation describes each field.

use crate::protocol::{commands, events, objects};
use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;

commands! {
    CreateBrowserContext = "Target.createBrowserContext" {}
        optional { proxy_server: String, proxy_bypass_list: &'static str } -> CreatedContext;
    DisposeBrowserContext = "Target.disposeBrowserContext" { browser_context_id: String };
    CreateTarget = "Target.createTarget" { url: &'static str, browser_context_id: String } -> CreatedTarget;
    ActivateTarget = "Target.activateTarget" { target_id: String };
    CloseTarget = "Target.closeTarget" { target_id: String };
    SetAutoAttach = "Target.setAutoAttach" {
        auto_attach: bool, wait_for_debugger_on_start: bool, flatten: bool, filter: [TargetFilter; 3],
    };
    SetDownloadBehavior = "Browser.setDownloadBehavior" {
        behavior: &'static str, browser_context_id: String, download_path: PathBuf, events_enabled: bool,
    };

    SetPermission = "Browser.setPermission" {
        permission: PermissionDescriptor, setting: &'static str, browser_context_id: String,
    };

    EnableRuntime = "Runtime.enable" {};
    RunIfWaitingForDebugger = "Runtime.runIfWaitingForDebugger" {};
    Evaluate = "Runtime.evaluate" { expression: String, await_promise: bool }
        optional { unique_context_id: String, serialization_options: SerializationOptions } -> Evaluated;
    CallFunctionOn = "Runtime.callFunctionOn" { object_id: String, function_declaration: String };
    DescribeNode = "DOM.describeNode" { object_id: String } -> DescribedNode;
    ResolveNode = "DOM.resolveNode" { backend_node_id: u64 } -> ResolvedNode;

    EnablePage = "Page.enable" {};
    AddScriptToNewDocuments = "Page.addScriptToEvaluateOnNewDocument" { source: &'static str };
    Navigate = "Page.navigate" { url: String };
    Reload = "Page.reload" {};
    GetHistory = "Page.getNavigationHistory" {} -> History;
    ResetHistory = "Page.resetNavigationHistory" {};
    GetFrameTree = "Page.getFrameTree" {};
    HandleDialog = "Page.handleJavaScriptDialog" { accept: bool, prompt_text: String };
    CaptureScreenshot = "Page.captureScreenshot" { format: &'static str, quality: u8, optimize_for_speed: bool }
        -> Screenshot;
    StartScreencast = "Page.startScreencast" { format: &'static str, quality: u8, max_width: u32, max_height: u32 };
    StopScreencast = "Page.stopScreencast" {};
    AcknowledgeScreencastFrame = "Page.screencastFrameAck" { session_id: i64 };

    DisableScripts = "Emulation.setScriptExecutionDisabled" { value: bool };
    EmulateFocus = "Emulation.setFocusEmulationEnabled" { enabled: bool };
    EmulateTouch = "Emulation.setTouchEmulationEnabled" { enabled: bool };
    OverrideDeviceMetrics = "Emulation.setDeviceMetricsOverride" {
        width: u32, height: u32, device_scale_factor: f64, mobile: bool,
    };
    OverrideGeolocation = "Emulation.setGeolocationOverride" { latitude: f64, longitude: f64, accuracy: f64 };
    EmulateMedia = "Emulation.setEmulatedMedia" { features: [MediaFeature; 1] };
    OverrideTimezone = "Emulation.setTimezoneOverride" { timezone_id: String };
    OverrideLocale = "Emulation.setLocaleOverride" { locale: String };
    OverrideUserAgent = "Emulation.setUserAgentOverride" { user_agent: String, accept_language: String };

    DispatchMouseEvent = "Input.dispatchMouseEvent" {
        r#type: &'static str, x: f64, y: f64, button: &'static str, buttons: u8, click_count: u8, modifiers: u8,
    };
    DispatchKeyEvent = "Input.dispatchKeyEvent" {
        r#type: &'static str, key: String, code: String, windows_virtual_key_code: u32, text: String, modifiers: u8,
    };
    InsertText = "Input.insertText" { text: String };

    GetCookies = "Storage.getCookies" { browser_context_id: String } -> CookieList;
    ClearCookies = "Storage.clearCookies" { browser_context_id: String };
    ClearOrigin = "Storage.clearDataForOrigin" { origin: String, storage_types: &'static str };
    SetCookies = "Storage.setCookies" { browser_context_id: String, cookies: Vec<CdpCookie> };

    EnableNetwork = "Network.enable" { max_total_buffer_size: u32, max_resource_buffer_size: u32, max_post_data_size: u32 };
    EmulateNetwork = "Network.emulateNetworkConditions" {
        offline: bool, latency: u32, download_throughput: i32, upload_throughput: i32,
    };
    EnableFetch = "Fetch.enable" { patterns: Vec<RequestPattern> };
    DisableFetch = "Fetch.disable" {};
    ContinuePausedRequest = "Fetch.continueRequest" { request_id: String } optional { headers: Vec<HeaderEntry> };
    FulfillRequest = "Fetch.fulfillRequest" {
        request_id: String, response_code: u16, response_headers: Vec<HeaderEntry>, body: String,
    } optional { response_phrase: &'static str };
    GetResponseBody = "Fetch.getResponseBody" { request_id: String } -> ResponseBody;
}

events! {
    CdpEvent {
        Attached(Attachment) = "Target.attachedToTarget",
        Detached(Attachment) = "Target.detachedFromTarget",
        Crashed(IgnoredAny) = "Inspector.targetCrashed",
        Restarted(IgnoredAny) = "Inspector.targetReloadedAfterCrash",
        DownloadBegan(Download) = "Browser.downloadWillBegin",
        DownloadProgressed(Download) = "Browser.downloadProgress",
        RealmCreated(CreatedRealm) = "Runtime.executionContextCreated",
        ConsoleCalled(ConsoleCall) = "Runtime.consoleAPICalled",
        ExceptionThrown(ThrownException) = "Runtime.exceptionThrown",
        NavigationRequested(FrameEvent) = "Page.frameRequestedNavigation",
        NavigationStarted(FrameEvent) = "Page.frameStartedNavigating",
        Navigated(NavigatedFrame) = "Page.frameNavigated",
        NavigatedWithinDocument(FrameEvent) = "Page.navigatedWithinDocument",
        StoppedLoading(FrameEvent) = "Page.frameStoppedLoading",
        FrameDetached(FrameEvent) = "Page.frameDetached",
        DialogOpened(OpenedDialog) = "Page.javascriptDialogOpening",
        DialogClosed(IgnoredAny) = "Page.javascriptDialogClosed",
        ScreencastFrame(ScreencastFrame) = "Page.screencastFrame",
        RequestSent(SentRequest) = "Network.requestWillBeSent",
        ResponseReceived(ReceivedResponse) = "Network.responseReceived",
        LoadingEnded(EndedLoading) = "Network.loadingFinished" | "Network.loadingFailed",
        RequestPaused(PausedRequest) = "Fetch.requestPaused",
    }
}

objects! {
    CreatedContext { browser_context_id: String }
    PermissionDescriptor { name: String }
    MediaFeature { name: String, value: String }
    CreatedTarget { target_id: String }
    TargetFilter { r#type: String }
    Attachment { session_id: String, target_info: TargetInfo }
    TargetInfo { target_id: String, r#type: String, browser_context_id: String, opener_id: Option<String> }
    Download { guid: String, frame_id: String, suggested_filename: String, state: String, file_path: Option<PathBuf> }

    CreatedRealm { context: ExecutionContext }
    ExecutionContext { unique_id: String, origin: String, aux_data: ExecutionContextData }
    ExecutionContextData { is_default: bool, frame_id: Option<String> }
    SerializationOptions { serialization: String, max_depth: u32, additional_parameters: ShadowTreeOptions }
    ShadowTreeOptions { include_shadow_tree: String }
    Evaluated { result: RemoteObject, exception_details: Option<ExceptionDetails> }
    RemoteObject {
        value: Value, subtype: String, description: Option<String>, object_id: Option<String>,
        preview: Option<ObjectPreview>, deep_serialized_value: Serialized<Vec<Serialized<DomNode>>>,
    }
    ObjectPreview { properties: Vec<PropertyPreview> }
    PropertyPreview { name: String, value: String }
    ThrownException { exception_details: ExceptionDetails }
    ExceptionDetails { text: String, exception: Option<RemoteObject> }
    ConsoleCall { r#type: String, args: Vec<RemoteObject> }
    DescribedNode { node: DomNode }
    ResolvedNode { object: RemoteObject }
    DomNode { frame_id: Option<String>, backend_node_id: Option<u64>, shadow_root: Option<Box<Serialized<DomNode>>> }

    FrameEvent { frame_id: Option<String>, url: String, disposition: String, reason: String }
    NavigatedFrame { frame: FrameInfo }
    History { entries: Vec<Value> }
    FrameInfo { id: String }
    OpenedDialog { frame_id: Option<String>, r#type: String, message: String, default_prompt: String }
    Screenshot { data: String }
    ScreencastFrame { session_id: i64, data: String, metadata: ScreencastMetadata }
    ScreencastMetadata { timestamp: f64 }

    CookieList { cookies: Vec<CdpCookie> }
    HeaderEntry { name: String, value: String }
    CdpRequest { method: String, url: String, headers: BTreeMap<String, String>, post_data: String, has_post_data: bool }
    CdpResponse { status: u16, url: String, headers: BTreeMap<String, String> }
    SentRequest {
        request_id: String, loader_id: String, frame_id: Option<String>, r#type: String, request: CdpRequest,
        redirect_response: Option<CdpResponse>,
    }
    ReceivedResponse { request_id: String, r#type: String, response: CdpResponse }
    EndedLoading { request_id: String, error_text: Option<String> }
    PausedRequest {
        request_id: String, network_id: String, frame_id: String, resource_type: String, request: CdpRequest,
        response_status_code: Option<u16>,
        response_error_reason: Option<String>, response_headers: Vec<HeaderEntry>,
    }
    ResponseBody { body: String }
}

/// A value in a deep serialization.
#[derive(Clone, Default, Serialize, serde::Deserialize)]
pub struct Serialized<T> {
    pub value: Option<T>,
}

#[derive(Clone, Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CdpCookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    pub secure: bool,
    pub http_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    /// It is negative for a cookie that ends with its session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<f64>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum RequestPattern {
    Requests { url_pattern: String },
    OfType { resource_type: &'static str, request_stage: &'static str },
}

impl EmulateNetwork {
    pub fn offline(offline: bool) -> Self {
        Self { offline, latency: 0, download_throughput: -1, upload_throughput: -1 }
    }
}

impl SetAutoAttach {
    /// Attaches to each new target of these types, and pauses it until it has been set up.
    pub fn to(types: [&str; 3]) -> Self {
        let filter = types.map(|name| TargetFilter { r#type: name.to_owned() });
        Self { auto_attach: true, wait_for_debugger_on_start: true, flatten: true, filter }
    }
}
