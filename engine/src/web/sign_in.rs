//! A role's cookies and storage: saved when its login test passes, and put back before each test of the role.

use super::WebSurface;
use super::moving::load;
use super::page::OriginStorage;
use crate::surface::{DEFAULT_TIMEOUT, Deadline, Halt, Quiescence, Result, Surface};
use reprise_driver::Cookie;
use reprise_driver::intercept::{InterceptRules, Stub};
use reprise_language::secret::Secret;
use serde::{Deserialize, Serialize};
use url::Url;

/// The path at which storage is put back.
pub const EMPTY_PAGE: &str = "/.reprise";

#[derive(Default, Serialize, Deserialize)]
struct SavedSession {
    cookies: Vec<Cookie>,
    storage: Option<OriginStorage>,
}

impl SavedSession {
    fn read(saved: &Secret) -> Self {
        serde_json::from_str(saved.expose()).unwrap_or_default()
    }

    fn write(&self) -> Secret {
        Secret::new(serde_json::to_string(self).unwrap_or_default())
    }
}

/// The cookies of a saved session, for a test that starts no browser.
pub fn cookies_in_session(saved: &Secret) -> Vec<Cookie> {
    SavedSession::read(saved).cookies
}

/// The session of a login test that started no browser.
pub fn session_of_cookies(cookies: Vec<Cookie>) -> Secret {
    SavedSession { cookies, storage: None }.write()
}

pub async fn save(web: &mut WebSurface<'_>) -> Result<Secret> {
    Deadline::new(DEFAULT_TIMEOUT).settle(web, &[], Quiescence::Fetched).await?;
    let storage = web.tab.page(&web.tab.top()).save_storage().await?;
    Ok(SavedSession { cookies: web.cookies().await?, storage }.write())
}

/// It leaves interception switched off.
pub async fn restore(web: &mut WebSurface<'_>, saved: &Secret) -> Result<()> {
    let SavedSession { cookies, storage } = SavedSession::read(saved);
    if !cookies.is_empty() {
        web.set_cookies(&cookies).await?;
    }
    let Some(storage) = storage else { return Ok(()) };
    // Storage can be written only from its own origin, so an empty page is served there without asking the server.
    let url = Url::parse(&format!("{}{EMPTY_PAGE}", storage.origin)).map_err(|_| Halt::Gone)?;
    let stubs = vec![Stub { address: "*".to_owned(), status: 200, page: true }];
    web.tab.guard(web.tab.session.intercept(InterceptRules { stubs, ..InterceptRules::default() })).await?;
    let mut deadline = Deadline::new(DEFAULT_TIMEOUT);
    load(&web.tab, &deadline, Some(&url)).await?;
    deadline.settle(web, &[], Quiescence::Written).await?;
    web.tab.page(&web.tab.top()).restore_storage(storage).await?;
    web.tab.guard(web.tab.session.intercept(InterceptRules::default())).await?;
    web.take_evidence(false);
    Ok(())
}
