//! The emails that have come since an attempt began. Each is taken once.

use super::POLL;
use super::error::{BackEndError, unusable};
use super::imap::Imap;
use super::mailpit::Mailpit;
use mail_parser::decoders::html::html_to_text;
use mail_parser::{Address, MessageParser};
use regex::Regex;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::fetched::mail::Mail;
use reprise_driver::tls::Trust;
use reprise_language::suite::Mailbox;
use reprise_language::text::{self, quoted};
use reprise_model::EgressPolicy;
use std::sync::LazyLock;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

const WHAT: &str = "the mailbox";

pub struct Inbox {
    server: MailServer,
    /// Oldest first.
    untaken: Vec<Mail>,
}

enum MailServer {
    Mailpit(Box<Mailpit>),
    Imap(Box<Imap>),
}

/// A message as it was sent, with any recipients that only its server knows.
pub type RawMessage = (Vec<u8>, Vec<String>);

impl Inbox {
    pub async fn open(mailbox: &Mailbox, egress_policy: &EgressPolicy, trust: &Trust) -> Result<Self, Failure> {
        let server = match mailbox.url.scheme().starts_with("http") {
            true => Mailpit::open(mailbox, egress_policy, trust).await.map(Box::new).map(MailServer::Mailpit),
            false => Imap::open(mailbox, egress_policy, trust).await.map(|imap| MailServer::Imap(Box::new(imap))),
        };
        Ok(Self { server: server.map_err(|why| unusable(WHAT, why))?, untaken: Vec::new() })
    }

    pub async fn wait(&mut self, to: &str, subject: Option<&str>, limit: Duration) -> Result<Mail, Failure> {
        let deadline = Instant::now() + limit;
        let to = to.trim();
        let is_for = |mail: &Mail| mail.to.iter().any(|address| address.eq_ignore_ascii_case(to));
        loop {
            let news = async {
                match &mut self.server {
                    MailServer::Mailpit(mailpit) => mailpit.news(to).await,
                    MailServer::Imap(imap) => imap.news().await,
                }
            };
            let news = timeout(super::LONGEST, news).await.unwrap_or(Err(BackEndError::Silent));
            self.untaken.extend(news.map_err(|why| unusable(WHAT, why))?.into_iter().filter_map(read));
            let fits = |mail: &Mail| is_for(mail) && subject.is_none_or(|subject| text::same(&mail.subject, subject));
            if let Some(at) = self.untaken.iter().position(fits) {
                return Ok(self.untaken.remove(at));
            } else if Instant::now() >= deadline {
                let about = subject.map(|subject| format!(" with the subject {}", quoted(subject))).unwrap_or_default();
                let nearest =
                    self.untaken.iter().filter(|mail| is_for(mail)).map(|mail| quoted(&mail.subject)).take(3).collect();
                let message = format!(
                    "no new email to {}{about} came in {}",
                    quoted(to),
                    text::duration(limit.as_millis() as u64)
                );
                return Err(Failure { nearest, ..Failure::new(FailureKind::Mismatch, message) });
            }
            sleep(POLL).await;
        }
    }
}

fn read((bytes, mut to): RawMessage) -> Option<Mail> {
    static ANCHOR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?is)<a\s(?:[^>]*?\s)?href\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))[^>]*>(.*?)</a>"#)
            .expect("a constant pattern")
    });
    let message = MessageParser::default().parse(&bytes)?;
    let addresses = |list: Option<&Address>| {
        Vec::from_iter(list.into_iter().flat_map(Address::iter).filter_map(|each| Some(each.address()?.to_owned())))
    };
    to.extend([message.to(), message.cc(), message.bcc()].into_iter().flat_map(addresses));
    to.extend(message.header_raw("Delivered-To").map(|address| address.trim().to_owned()));
    let html = message
        .html_part(0)
        .filter(|part| part.is_text_html())
        .and_then(|part| part.text_contents())
        .unwrap_or_default();
    let link = |found: regex::Captures| {
        let (_, [address, words]) = found.extract();
        (html_to_text(words).trim().to_owned(), html_to_text(address).trim().to_owned())
    };
    Some(Mail {
        from: addresses(message.from()).join(", "),
        subject: message.subject().unwrap_or_default().to_owned(),
        text: message.body_text(0).unwrap_or_default().into_owned(),
        links: ANCHOR.captures_iter(html).map(link).collect(),
        to,
    })
}
