//! An IMAP folder, opened read-only so that no message is marked as seen.

use super::error::BackEndError;
use super::inbox::RawMessage;
use futures::TryStreamExt;
use reprise_language::limits::FETCHED_BYTES;
use reprise_language::problem::Mistake;
use reprise_language::suite::Mailbox;
use reprise_model::EgressPolicy;
use tokio::net::TcpStream;
use tokio_rustls::client::TlsStream;
use tokio_util::either::Either;

pub struct Imap {
    session: async_imap::Session<Either<TcpStream, TlsStream<TcpStream>>>,
    /// The least id that a new message can have.
    next: u32,
}

impl Imap {
    pub async fn open(Mailbox { url, login }: &Mailbox, egress_policy: &EgressPolicy) -> Result<Self, BackEndError> {
        let host = url.host_str().unwrap_or_default();
        let has_tls = url.scheme() == "imaps";
        let plain = egress_policy.connect(host, url.port().unwrap_or(if has_tls { 993 } else { 143 })).await?;
        let stream =
            if has_tls { Either::Right(reprise_driver::tls::connect(host, plain).await?) } else { Either::Left(plain) };
        let mut client = async_imap::Client::new(stream);
        client.read_response().await?.ok_or(BackEndError::Closed)?;
        let (user, password) = login.as_ref().ok_or_else(|| Mistake::from("it needs `username` and `password`"))?;
        let mut session = client.login(user.expose(), password.expose()).await.map_err(|(error, _)| error)?;
        let folder = percent_encoding::percent_decode_str(url.path().trim_matches('/')).decode_utf8_lossy();
        let opened = session.examine(if folder.is_empty() { "INBOX" } else { &folder }).await?;
        Ok(Self { session, next: opened.uid_next.ok_or(BackEndError::NoNextId)? })
    }

    /// Oldest first. One that is over the limit is read as far as that.
    pub async fn news(&mut self) -> Result<Vec<RawMessage>, BackEndError> {
        self.session.noop().await?;
        // `n:*` also gives the last old message.
        let found = self.session.uid_search(format!("UID {}:*", self.next)).await?;
        let mut ids = Vec::from_iter(found.into_iter().filter(|id| *id >= self.next));
        let mut new = Vec::new();
        ids.sort_unstable();
        for id in ids {
            let fetched = self.session.uid_fetch(id.to_string(), format!("BODY.PEEK[]<0.{FETCHED_BYTES}>")).await?;
            let fetched: Vec<_> = fetched.try_collect().await?;
            new.extend(fetched.iter().find_map(|message| Some((message.body()?.to_vec(), Vec::new()))));
            self.next = id + 1;
        }
        Ok(new)
    }
}
