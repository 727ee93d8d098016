//! A role's cookies and storage: saved when its login test passes, and put back before each test of the role.

use crate::browser::Cookie;
use crate::browser::intercept::{Rules, Stub};
use crate::deadline::{DEFAULT_TIMEOUT, Deadline};
use crate::page_state::Calm;
use crate::tab::{Halt, Result, Tab};
use reprise_language::secret::Secret;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

/// The path at which storage is put back.
pub const EMPTY_PAGE: &str = "/.reprise";

#[derive(Default, Serialize, Deserialize)]
struct SignedIn {
    cookies: Vec<Cookie>,
    /// `Stored` in `page/src/storage.ts`.
    storage: Option<Value>,
}

pub async fn save(tab: &mut Tab<'_>) -> Result<Secret> {
    Deadline::new(DEFAULT_TIMEOUT, false).calm(tab, &[], Calm::Fetched).await?;
    let storage = tab.call(&tab.top(), "saveStorage", ()).await?;
    let cookies = tab.guard(tab.session.cookies()).await?;
    Ok(Secret::new(serde_json::to_string(&SignedIn { cookies, storage }).unwrap_or_default()))
}

pub fn cookies(saved: &Secret) -> Vec<Cookie> {
    serde_json::from_str::<SignedIn>(saved.expose()).unwrap_or_default().cookies
}

pub fn of_cookies(cookies: Vec<Cookie>) -> Secret {
    Secret::new(serde_json::to_string(&SignedIn { cookies, storage: None }).unwrap_or_default())
}

/// Leaves interception switched off.
pub async fn restore(tab: &mut Tab<'_>, saved: &Secret) -> Result<()> {
    let SignedIn { cookies, storage } = serde_json::from_str(saved.expose()).unwrap_or_default();
    if !cookies.is_empty() {
        tab.guard(tab.session.set_cookies(&cookies)).await?;
    }
    let Some(storage) = storage else { return Ok(()) };
    // Storage can be written only from its own origin, so an empty page is served there without asking the server.
    let address = format!("{}{EMPTY_PAGE}", storage["origin"].as_str().unwrap_or_default());
    let url = Url::parse(&address).map_err(|_| Halt::Gone)?;
    let rules = Rules { stubs: vec![Stub { address: "*".to_owned(), status: 200, page: true }], ..Rules::default() };
    tab.guard(tab.session.intercept(rules)).await?;
    let mut deadline = Deadline::new(DEFAULT_TIMEOUT, false);
    crate::steps::load(tab, &deadline, Some(&url)).await?;
    deadline.calm(tab, &[], Calm::Written).await?;
    tab.call::<()>(&tab.top(), "restoreStorage", (storage,)).await?;
    tab.guard(tab.session.intercept(Rules::default())).await?;
    tab.session.activity().update(|state| state.take_evidence(false));
    Ok(())
}
