//! One request. No redirect is followed, so a sign-in page cannot answer in the API's place.

use super::error::{root_cause, too_large};
use super::{BackEndClient, cookies};
use crate::trust;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::fetched::{HttpReply, HttpRequest};
use reprise_domain::results::{Evidence, Request, RequestKind};
use reprise_language::credentials::is_credential;
use reprise_language::limits::FETCHED_BYTES;
use reprise_language::problem::Mistake;
use reprise_language::secret::MASK;
use reprise_language::sentence::{Body, Sending};
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use std::collections::HashMap;
use std::time::Duration;
use tokio::time::Instant;
use url::{Origin, Url};

pub type Clients = HashMap<Origin, reqwest::Client>;

impl BackEndClient<'_> {
    pub(super) async fn send(
        &mut self,
        sending: &Sending,
        limit: Duration,
        stand_in: Option<HttpReply>,
        evidence: &mut Evidence,
    ) -> Result<HttpReply, Failure> {
        let url = self.job.environment.address(&sending.address).map_err(unsendable)?;
        let request = self.request(sending, &url).map_err(unsendable)?.timeout(limit);
        let started = Instant::now();
        let started_at = jiff::Timestamp::now().as_millisecond();
        let reply = match stand_in {
            Some(reply) => Ok(Some(reply)),
            None => exchange(request).await,
        };
        let error = reply.as_ref().err().filter(|error| !error.is_timeout()).map(root_cause);
        evidence.url = url.to_string();
        evidence.sent = Some(Box::new(as_evidence(sending)));
        evidence.requests.push(Request {
            method: sending.method.clone(),
            url: url.to_string(),
            kind: RequestKind::Fetch,
            status: reply.as_ref().ok().and_then(|reply| Some(reply.as_ref()?.status)),
            error: error.clone(),
            stubbed: false,
            started_at,
            duration_ms: started.elapsed().as_millis() as u32,
        });
        let reply = match (reply, error) {
            (Ok(reply), _) => reply.ok_or_else(|| too_large("the response"))?,
            (_, Some(why)) => return Err(Failure::new(FailureKind::Navigation, format!("the request failed: {why}"))),
            (_, None) => return Err(Failure::timed_out("the server to answer")),
        };
        let set = reply.headers.iter().filter(|(name, _)| name == "set-cookie");
        self.new_cookies = set.filter_map(|(_, value)| cookies::read(value, &url)).collect();
        self.new_cookies.iter().for_each(|cookie| cookies::store(&mut self.cookies, cookie.clone()));
        Ok(reply)
    }

    /// Says what is wrong with the certificate of a page that could not be loaded, if anything is.
    pub async fn fault_in_certificate(&self, address: &str) -> Option<String> {
        trust::fault_in_certificate(&self.launch.egress_policy, &trust::trust_of(self.job), address).await
    }

    /// The step's own headers replace the environment's and the cookies.
    fn request(&mut self, sending: &Sending, url: &Url) -> Result<reqwest::RequestBuilder, Mistake> {
        let client = match self.clients.get(&url.origin()) {
            Some(client) => client.clone(),
            None => trust::client(&self.launch.egress_policy, &trust::trust_of(self.job), url)?
                .user_agent("Reprise")
                .build()
                .map_err(|error| root_cause(&error))?,
        };
        self.clients.insert(url.origin(), client.clone());
        let environment = &self.job.environment;
        let body = sending.body.as_ref().map(Body::encode).transpose()?;
        let is_own = environment.base_url.as_ref().is_some_and(|base| base.origin() == url.origin());
        let cookie = cookies::header(&self.cookies, url);
        let usual = [
            (header::CONTENT_TYPE.as_str(), body.as_ref().map_or("", |(_, kind)| kind)),
            (header::COOKIE.as_str(), &cookie),
        ];
        let shared = environment.headers.iter().filter(|_| is_own).map(|(name, value)| (name.as_str(), value.expose()));
        let own = sending.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut headers = HeaderMap::new();
        for (name, value) in usual.into_iter().filter(|(_, value)| !value.is_empty()).chain(shared).chain(own) {
            let pair = HeaderName::try_from(name).ok().zip(HeaderValue::from_bytes(value.as_bytes()).ok());
            let (name, value) = pair.ok_or_else(|| format!("the header `{name}` must be one line"))?;
            headers.insert(name, value);
        }
        let request =
            client.request(sending.method.parse().map_err(|_| "that is no method")?, url.clone()).headers(headers);
        Ok(match body {
            Some((text, _)) => request.body(text),
            None => request,
        })
    }
}

/// Leaves out a long body, and the value of any header that may be a credential, whether or not it was declared one.
fn as_evidence(Sending { method, headers, body, .. }: &Sending) -> HttpRequest {
    let shown =
        |(name, value): &(String, String)| (name.clone(), if is_credential(name) { MASK } else { value }.to_owned());
    let body = body.as_ref().and_then(|body| body.encode().ok()).map(|(text, _)| text);
    let body = body.filter(|text| text.len() <= super::KEPT_BYTES).unwrap_or_default();
    HttpRequest { method: method.clone(), headers: headers.iter().map(shown).collect(), body }
}

/// `None` if the reply is too large.
async fn exchange(request: reqwest::RequestBuilder) -> reqwest::Result<Option<HttpReply>> {
    let response = request.send().await?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let headers = response.headers().iter().map(|(name, value)| (name.to_string(), text(value.as_bytes()))).collect();
    let status = response.status().as_u16();
    Ok(body(response).await?.map(|body| HttpReply { status, headers, body: text(&body) }))
}

/// `None` if it is too large.
pub async fn body(mut response: reqwest::Response) -> reqwest::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        bytes.extend(chunk);
        if bytes.len() > FETCHED_BYTES {
            return Ok(None);
        }
    }
    Ok(Some(bytes))
}

fn unsendable(why: impl std::fmt::Display) -> Failure {
    Failure::new(FailureKind::Step, format!("the request cannot be sent: {why}"))
}
