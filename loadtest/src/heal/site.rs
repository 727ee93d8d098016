//! Serves both versions of each page at one address, and hears which controls were acted on.

use super::case::Actions;
use crate::loopback::Server;
use anyhow::Result;
use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct HealSite {
    server: Server,
    shared: Arc<SiteState>,
}

#[derive(Clone, Copy)]
pub enum PageVersion {
    Unchanged,
    Changed,
}

struct SiteState {
    folder: PathBuf,
    version: Mutex<PageVersion>,
    actions: Mutex<Actions>,
}

impl HealSite {
    /// It starts with the unchanged pages.
    pub async fn start(folder: PathBuf) -> Result<Self> {
        let shared =
            Arc::new(SiteState { folder, version: Mutex::new(PageVersion::Unchanged), actions: Mutex::default() });
        let app = Router::new()
            .route("/cases/{number}", get(page).post(hear))
            .route("/", get(|| async { Html("<!doctype html><title>The heal benchmark</title>") }))
            .fallback(image)
            .with_state(Arc::clone(&shared));
        Ok(Self { server: Server::start(app).await?, shared })
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn show(&self, version: PageVersion) {
        *lock(&self.shared.version) = version;
    }

    /// What was acted on since the last call.
    pub fn take_actions(&self) -> Actions {
        std::mem::take(&mut *lock(&self.shared.actions))
    }
}

async fn page(State(shared): State<Arc<SiteState>>, Path(number): Path<u32>) -> Response {
    let version = match *lock(&shared.version) {
        PageVersion::Unchanged => "unchanged",
        PageVersion::Changed => "changed",
    };
    file(shared.folder.join(format!("{version}/{number}.html")), "text/html; charset=utf-8").await
}

async fn hear(State(shared): State<Arc<SiteState>>, Path(number): Path<u32>, body: String) -> StatusCode {
    let Ok(control) = body.parse::<i32>() else { return StatusCode::BAD_REQUEST };
    lock(&shared.actions).entry(number).or_default().insert(control);
    StatusCode::NO_CONTENT
}

async fn image(State(shared): State<Arc<SiteState>>, uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    if !path.ends_with(".svg") || path.contains("..") {
        return StatusCode::NOT_FOUND.into_response();
    }
    file(shared.folder.join(path), "image/svg+xml").await
}

async fn file(path: PathBuf, content_type: &'static str) -> Response {
    let headers = [(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, "no-store")];
    match tokio::fs::read(path).await {
        Ok(bytes) => (headers, bytes).into_response(),
        Err(_) => StatusCode::NOT_FOUND.into_response(),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
