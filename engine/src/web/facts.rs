//! What the browser knows and the page does not show: cookies, the clipboard, downloads, requests and the console.

use super::WebSurface;
use crate::surface::{Execution, Quiescence, Result, Surface};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::Observation;
use reprise_domain::matching::facts::{Fact, SentRequest};
use reprise_driver::Cookie;
use reprise_language::address;
use reprise_language::text::{self, quoted};
use url::Url;

const LARGEST_DOWNLOAD: u64 = 16 << 20;

pub async fn add(web: &WebSurface<'_>, fact: &Fact, page: &mut Observation) -> Result<()> {
    let tab = &web.tab;
    page.facts = match fact {
        Fact::Cookie(name) => {
            let url = Url::parse(&page.url).ok();
            let (host, path) = url.as_ref().map_or(("", ""), |url| (url.host_str().unwrap_or_default(), url.path()));
            let is_it = |cookie: &Cookie| {
                cookie.name == *name
                    && format!(".{host}").ends_with(&format!(".{}", cookie.domain.trim_start_matches('.')))
            };
            let named = Vec::from_iter(tab.guard(tab.session.cookies()).await?.into_iter().filter(is_it));
            // Of several with one name, those that this page gets are meant.
            let (own, others): (Vec<_>, _) = named.into_iter().partition(|cookie| path.starts_with(&cookie.path));
            if own.is_empty() { others } else { own }.into_iter().map(|cookie| cookie.value).collect()
        }
        Fact::Clipboard => Vec::from_iter(tab.clipboard.get("text/plain").cloned()),
        Fact::Download(name) => Vec::from_iter(read_download(web, name.as_deref()).await?),
        Fact::Downloading => tab.state(|state| state.downloading.values().cloned().collect()),
        Fact::ConsoleErrors => tab.state(|state| state.console_errors.clone()),
        Fact::Requests { address, since_last_check } => {
            add_requests(web, address, *since_last_check, page).await;
            Vec::new()
        }
    };
    Ok(())
}

/// Only the requests to the address keep their bodies. The last few others help to explain a failure.
async fn add_requests(web: &WebSurface<'_>, pattern: &str, since_last_check: bool, page: &mut Observation) {
    let (logged, is_whole) = web.tab.state(|state| {
        state.network.logged_since(if since_last_check { web.first_unchecked_action } else { state.network.step() })
    });
    page.partial |= !is_whole;
    let recent = logged.len().saturating_sub(5);
    for (at, logged) in logged.into_iter().enumerate() {
        let request = logged.request;
        if Url::parse(&request.url).is_ok_and(|url| address::fits(pattern, &url)) {
            let body = match request.body {
                None => web.tab.session.request_body(&logged.id).await,
                body => body,
            };
            page.requests.push(SentRequest { body, ..request });
        } else if at >= recent {
            page.requests.push(SentRequest { body: None, ..request });
        }
    }
}

/// Gives nothing while a download is under way, since that will be the last.
async fn read_download(web: &WebSurface<'_>, name: Option<&str>) -> Result<Option<String>> {
    let saved = web.tab.state(|state| {
        let last = state.saved.iter().rfind(|(own, _)| name.is_none_or(|name| text::same(own, name)));
        last.filter(|_| state.downloading.is_empty()).cloned()
    });
    let Some((name, path)) = saved else { return Ok(None) };
    let unreadable =
        |why: &str| Failure::new(FailureKind::Step, format!("the download {} cannot be read: {why}", quoted(&name)));
    if !web.tab.session.is_on_this_machine() {
        return Err(unreadable("it is on the grid's machine").into());
    }
    if tokio::fs::metadata(&path).await.is_ok_and(|file| file.len() > LARGEST_DOWNLOAD) {
        return Err(unreadable("it is over the limit of 16 MiB").into());
    }
    Ok(Some(tokio::fs::read_to_string(path).await.map_err(|error| unreadable(&error.to_string()))?))
}

pub async fn set_cookie(web: &mut WebSurface<'_>, name: &str, value: &str, run: &mut Execution<'_>) -> Result<()> {
    run.settle(web, Quiescence::Written).await?;
    let page = Url::parse(&run.log.url).ok().filter(Url::has_host).or_else(|| run.job.environment.base_url.clone());
    let host = page.as_ref().and_then(Url::host_str);
    let host = host.ok_or_else(|| Failure::new(FailureKind::Step, "a cookie needs an open page, or `base_url`"))?;
    let cookie = Cookie {
        name: name.to_owned(),
        value: value.to_owned(),
        domain: host.to_owned(),
        path: "/".to_owned(),
        // A secret that is bound to an https origin must not also go out in the clear.
        secure: run.filler.has_a_bound_secret_in(run.text)
            && page.as_ref().is_some_and(|page| page.scheme() == "https"),
        http_only: false,
        same_site: None,
        expires: None,
    };
    let refused =
        |_| Failure::new(FailureKind::Step, format!("the browser refused the cookie {}", quoted(name))).into();
    web.set_cookies(&[cookie]).await.map_err(refused)
}
