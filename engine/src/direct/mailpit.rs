//! Mailpit's API. What is new is told by its own clock and ids, never by this machine's clock.

use super::error::BackEndError;
use super::http::body;
use super::inbox::RawMessage;
use reprise_driver::tls::Trust;
use reprise_language::problem::Mistake;
use reprise_language::suite::{MailPassword, Mailbox};
use reprise_model::EgressPolicy;
use serde::Deserialize;
use std::collections::HashSet;

const PAGE: usize = 100;

pub struct Mailpit {
    client: reqwest::Client,
    mailbox: Mailbox,
    /// When the newest of the old messages came.
    since: jiff::Timestamp,
    taken: HashSet<String>,
}

#[derive(Deserialize)]
struct MessageList {
    messages: Vec<MessageSummary>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct MessageSummary {
    #[serde(rename = "ID")]
    id: String,
    created: String,
    to: Option<Vec<Recipient>>,
    cc: Option<Vec<Recipient>>,
    bcc: Option<Vec<Recipient>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Recipient {
    address: String,
}

impl Mailpit {
    pub async fn open(mailbox: &Mailbox, egress_policy: &EgressPolicy, trust: &Trust) -> Result<Self, BackEndError> {
        let client = crate::trust::client(egress_policy, trust, &mailbox.url)?.build()?;
        let mut mailpit = Self { client, mailbox: mailbox.clone(), since: jiff::Timestamp::MIN, taken: HashSet::new() };
        for old in mailpit.page(0).await? {
            mailpit.since = mailpit.since.max(old.at()?);
            mailpit.taken.insert(old.id);
        }
        Ok(mailpit)
    }

    /// Those to the address, oldest first.
    pub async fn news(&mut self, to: &str) -> Result<Vec<RawMessage>, BackEndError> {
        let mut new = Vec::new();
        for start in (0..).step_by(PAGE) {
            let page = self.page(start).await?;
            let is_last = page.len() < PAGE || page[PAGE - 1].at()? <= self.since;
            for summary in page {
                let all = [&summary.to, &summary.cc, &summary.bcc].into_iter().flatten().flatten();
                let recipients: Vec<String> = all.map(|recipient| recipient.address.clone()).collect();
                let is_wanted =
                    summary.at()? >= self.since && recipients.iter().any(|address| address.eq_ignore_ascii_case(to));
                if is_wanted && self.taken.insert(summary.id.clone()) {
                    new.insert(0, (self.get(&["message", &summary.id, "raw"], None).await?, recipients));
                }
            }
            if is_last {
                break;
            }
        }
        Ok(new)
    }

    /// Newest first.
    async fn page(&self, start: usize) -> Result<Vec<MessageSummary>, BackEndError> {
        let bytes = self.get(&["messages"], Some(&format!("start={start}&limit={PAGE}"))).await?;
        Ok(serde_json::from_slice::<MessageList>(&bytes).map_err(|_| BackEndError::NotMailpit)?.messages)
    }

    async fn get(&self, path: &[&str], query: Option<&str>) -> Result<Vec<u8>, BackEndError> {
        let mut url = self.mailbox.url.clone();
        url.path_segments_mut()
            .map_err(|()| Mistake::from("its address has no path"))?
            .pop_if_empty()
            .extend(["api", "v1"])
            .extend(path);
        url.set_query(query);
        let request = match &self.mailbox.login {
            Some((user, MailPassword::Plain(password))) => {
                self.client.get(url).basic_auth(user.expose(), Some(password.expose()))
            }
            _ => self.client.get(url),
        };
        let response = request.send().await?;
        if !response.status().is_success() {
            return Err(BackEndError::Status(response.status()));
        }
        body(response).await?.ok_or(BackEndError::EmailTooLarge)
    }
}

impl MessageSummary {
    fn at(&self) -> Result<jiff::Timestamp, BackEndError> {
        self.created.parse().map_err(|_| BackEndError::NotMailpit)
    }
}
