//! An IMAP folder, opened read-only so that no message is marked as seen.

use super::error::BackEndError;
use super::inbox::RawMessage;
use futures::TryStreamExt;
use reprise_driver::tls::Trust;
use reprise_language::limits::FETCHED_BYTES;
use reprise_language::problem::Mistake;
use reprise_language::suite::{MailPassword, Mailbox, OAuth};
use reprise_model::EgressPolicy;
use tokio::net::TcpStream;
use tokio_rustls::client::TlsStream;
use tokio_util::either::Either;
use url::{Url, form_urlencoded};

type Stream = Either<TcpStream, TlsStream<TcpStream>>;

pub struct Imap {
    session: async_imap::Session<Stream>,
    /// The least id that a new message can have.
    next: u32,
}

impl Imap {
    pub async fn open(
        Mailbox { url, login }: &Mailbox,
        egress_policy: &EgressPolicy,
        trust: &Trust,
    ) -> Result<Self, BackEndError> {
        let (user, password) = login.as_ref().ok_or_else(|| Mistake::from("it needs `username` and `password`"))?;
        let client = connect(url, egress_policy, trust).await?;
        let bearer = |token: &str| XOAuth2(format!("user={}\x01auth=Bearer {token}\x01\x01", user.expose()));
        let session = match password {
            MailPassword::Plain(password) => client.login(user.expose(), password.expose()).await,
            MailPassword::Token { token } => client.authenticate("XOAUTH2", bearer(token.expose())).await,
            MailPassword::Granted(grant) => {
                client.authenticate("XOAUTH2", bearer(&access_token(grant, egress_policy, trust).await?)).await
            }
        };
        let mut session = session.map_err(|(error, _)| error)?;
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

/// An `imap://` connection turns to TLS if the server offers that. On this machine itself, where nobody can listen in, it
/// stays plain if the certificate is refused.
async fn connect(
    url: &Url,
    egress_policy: &EgressPolicy,
    trust: &Trust,
) -> Result<async_imap::Client<Stream>, BackEndError> {
    let host = url.host_str().unwrap_or_default();
    let has_tls = url.scheme() == "imaps";
    let greeted = async || {
        let plain = egress_policy.connect(host, url.port().unwrap_or(if has_tls { 993 } else { 143 })).await?;
        let is_local = plain.peer_addr()?.ip().is_loopback();
        let mut client = async_imap::Client::new(if has_tls {
            Either::Right(trust.connect(host, plain).await?)
        } else {
            Either::Left(plain)
        });
        client.read_response().await?.ok_or(BackEndError::Closed)?;
        Ok::<_, BackEndError>((client, is_local))
    };
    let (mut client, is_local) = greeted().await?;
    if has_tls || client.run_command_and_check_ok("STARTTLS", None).await.is_err() {
        return Ok(client);
    }
    let Either::Left(plain) = client.into_inner() else { return Err(BackEndError::Closed) };
    match trust.connect(host, plain).await {
        Ok(secure) => Ok(async_imap::Client::new(Either::Right(secure))),
        Err(_) if is_local && *trust == Trust::Machine => Ok(greeted().await?.0),
        Err(error) => Err(error.into()),
    }
}

/// The one answer of XOAUTH2. A server that refuses it sends its reason as a challenge, and expects an empty line.
struct XOAuth2(String);

impl async_imap::Authenticator for XOAuth2 {
    type Response = String;

    fn process(&mut self, _: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

async fn access_token(
    OAuth { token_url, fields }: &OAuth,
    egress_policy: &EgressPolicy,
    trust: &Trust,
) -> Result<String, BackEndError> {
    let grant =
        if fields.iter().any(|(name, _)| name == "refresh_token") { "refresh_token" } else { "client_credentials" };
    let fields = fields.iter().map(|(name, value)| (name.as_str(), value.expose())).chain([("grant_type", grant)]);
    let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    let request = crate::trust::client(egress_policy, trust, token_url)?.build()?.post(token_url.clone());
    let response = request.header("content-type", "application/x-www-form-urlencoded").body(form).send().await?;
    let status = response.status();
    let answer: serde_json::Value =
        serde_json::from_slice(&super::http::body(response).await?.unwrap_or_default()).unwrap_or_default();
    let refusal = || {
        BackEndError::NoToken(format!("{status} {}", answer["error"].as_str().unwrap_or_default()).trim().to_owned())
    };
    answer["access_token"].as_str().map(str::to_owned).ok_or_else(refusal)
}
