//! A role's cookies and storage: saved when its login test passes, and put back before each test of the role.

use super::WebSurface;
use super::moving::load;
use super::page::OriginStorage;
use crate::surface::{DEFAULT_TIMEOUT, Deadline, Halt, Quiescence, Result, Surface};
use reprise_domain::matching::Query;
use reprise_driver::Cookie;
use reprise_driver::intercept::{InterceptRules, Stub};
use reprise_language::secret::Secret;
use serde::{Deserialize, Serialize};
use url::Url;

/// The path at which storage is put back.
pub const EMPTY_PAGE: &str = "/.reprise";

const MOST_ORIGINS: usize = 20;

#[derive(Default, Serialize, Deserialize)]
struct SavedSession {
    cookies: Vec<Cookie>,
    /// That of the origin on which the login ended.
    storage: Option<OriginStorage>,
    /// That of the other origins which it went through.
    #[serde(default)]
    elsewhere: Vec<OriginStorage>,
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
    SavedSession { cookies, ..SavedSession::default() }.write()
}

pub async fn save(web: &mut WebSurface<'_>) -> Result<Secret> {
    Deadline::new(DEFAULT_TIMEOUT).settle(web, &[], Quiescence::Fetched).await?;
    let storage = web.tab.page(&web.tab.top()).save_storage().await?;
    let cookies = web.cookies().await?;
    let own = web
        .observe(&[Query::default()], Quiescence::Written)
        .await?
        .and_then(|page_state| page_state.observations.into_iter().next());
    let mut others = web.tab.state(|state| state.origins.clone());
    others.remove(&own.ok_or(Halt::Gone)?.origin);
    let mut elsewhere = Vec::new();
    if !others.is_empty() {
        // The test's clean-up still needs its own tab as it is.
        let home = web.tab.id.clone();
        let spare = web.tab.guard(web.tab.session.new_tab()).await?;
        web.tab.enter(&spare).await?;
        for origin in others.iter().take(MOST_ORIGINS) {
            open_empty_page(web, origin).await?;
            elsewhere.extend(web.tab.page(&web.tab.top()).save_storage().await?);
        }
        web.tab.enter(&home).await?;
        web.tab.guard(web.tab.session.close_tab(&spare)).await?;
        web.apply_rules().await?;
        web.take_evidence(false);
    }
    Ok(SavedSession { cookies, storage, elsewhere }.write())
}

/// It leaves interception switched off.
pub async fn restore(web: &mut WebSurface<'_>, saved: &Secret) -> Result<()> {
    let SavedSession { cookies, storage, elsewhere } = SavedSession::read(saved);
    if !cookies.is_empty() {
        web.set_cookies(&cookies).await?;
    }
    if storage.is_none() && elsewhere.is_empty() {
        return Ok(());
    }
    for storage in elsewhere.into_iter().chain(storage) {
        open_empty_page(web, &storage.origin).await?;
        web.tab.page(&web.tab.top()).restore_storage(storage).await?;
    }
    web.tab.guard(web.tab.session.intercept(InterceptRules::default())).await?;
    web.take_evidence(false);
    Ok(())
}

/// Storage can be reached only from its own origin, so an empty page is served there without asking the server.
async fn open_empty_page(web: &mut WebSurface<'_>, origin: &str) -> Result<()> {
    let url = Url::parse(&format!("{origin}{EMPTY_PAGE}")).map_err(|_| Halt::Gone)?;
    let stubs =
        [EMPTY_PAGE, "/favicon.ico"].map(|path| Stub { address: path.to_owned(), status: 200, page: true }).into();
    web.tab.guard(web.tab.session.intercept(InterceptRules { stubs, ..web.rules.clone() })).await?;
    let mut deadline = Deadline::new(DEFAULT_TIMEOUT);
    load(&web.tab, &deadline, Some(&url)).await?;
    deadline.settle(web, &[], Quiescence::Written).await.map(drop)
}
