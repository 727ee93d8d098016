//! A signed-in visitor of a server's web app.

use anyhow::{Context, Result, ensure};
use reqwest::Client;
use reqwest::header::{CONTENT_TYPE, COOKIE, HeaderMap, SET_COOKIE};
use reqwest::redirect::Policy;

pub struct WebSession {
    url: String,
    client: Client,
}

impl WebSession {
    pub async fn sign_in(url: String, token: &str) -> Result<Self> {
        let stranger = Client::builder().no_proxy().redirect(Policy::none()).build()?;
        let form = stranger.post(format!("{url}/sign-in")).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        let signed_in = form.body(format!("token={token}")).send().await?;
        let cookie = signed_in.headers().get(SET_COOKIE).context("the token was refused")?;
        let headers = HeaderMap::from_iter([(COOKIE, cookie.clone())]);
        Ok(Self { url, client: Client::builder().no_proxy().default_headers(headers).build()? })
    }

    /// Fetches a page, and gives its size in bytes.
    pub async fn get(&self, path: &str) -> Result<usize> {
        let answer = self.client.get(format!("{}{path}", self.url)).send().await?;
        let is_right = answer.status().is_success() && answer.url().path() != "/sign-in";
        ensure!(is_right, "{path} answered {} at {}", answer.status(), answer.url());
        Ok(answer.bytes().await?.len())
    }
}
