//! Gives the environment's headers to the handshakes of the application's web sockets.
//!
//! Chromium lets no handshake be intercepted, and its extra headers would go to every origin. So a session that has
//! headers sends its sockets, and nothing else, through this SOCKS proxy on loopback.

use super::gate::{self, Gate};
use super::intercept::Rules;
use super::{Error, Result, lock};
use base64::prelude::{BASE64_STANDARD, Engine};
use rcgen::PublicKeyData;
use reprise_model::Fence;
use sha2::{Digest, Sha256};
use std::io;
use std::sync::{Arc, LazyLock, Mutex};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use url::{Origin, Url};

const LONGEST_HEAD: usize = 256 << 10;

/// What the relay shows the browser for a `wss:` socket. Its key is made in this process and never leaves it.
static IDENTITY: LazyLock<Option<(TlsAcceptor, String)>> = LazyLock::new(|| {
    let made = rcgen::generate_simple_self_signed(["reprise.invalid".to_owned()]).ok()?;
    let pin = BASE64_STANDARD.encode(Sha256::digest(made.signing_key.subject_public_key_info()));
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let builder = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()));
    let config = builder
        .with_safe_default_protocol_versions()
        .ok()?
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.into()], key.into());
    Some((TlsAcceptor::from(Arc::new(config.ok()?)), pin))
});

/// The switch that makes Chromium trust the relay's key, and no other that it would not trust anyway.
pub fn trust_switch() -> Option<String> {
    IDENTITY.as_ref().map(|(_, pin)| format!("--ignore-certificate-errors-spki-list={pin}"))
}

pub struct Relay {
    sockets: Gate,
    /// Where all other traffic goes, if not straight to its server.
    rest: Option<Gate>,
}

impl Relay {
    /// It goes by `rules` as they are at each handshake.
    pub async fn open(fence: &Fence, rules: Arc<Mutex<Rules>>) -> Result<Self> {
        let own_fence = fence.clone();
        let sockets = Gate::serve(fence, move |browser| relay(browser, own_fence.clone(), rules.clone())).await?;
        // A session with a proxy of its own no longer uses the machine's, which a gate does.
        let rest = if fence.is_open() && !gate::has_machine_proxy() { None } else { Some(Gate::plain(fence).await?) };
        Ok(Self { sockets, rest })
    }

    /// The proxy for `http:` and `https:`, as Chromium writes one.
    pub fn for_requests(&self) -> String {
        self.rest.as_ref().map_or_else(|| "direct://".to_owned(), |gate| format!("socks5://127.0.0.1:{}", gate.port))
    }

    pub fn for_sockets(&self) -> String {
        format!("127.0.0.1:{}", self.sockets.port)
    }
}

async fn relay(mut browser: TcpStream, fence: Fence, rules: Arc<Mutex<Rules>>) -> io::Result<()> {
    let (host, port, mut server) = gate::accept(&mut browser, &fence).await?;
    let rules = lock(&rules).clone();
    let scheme = match &rules.origin {
        Some(Origin::Tuple(scheme, own, own_port))
            if own.to_string().trim_matches(['[', ']']) == host && *own_port == port =>
        {
            scheme
        }
        _ => return tokio::io::copy_bidirectional(&mut browser, &mut server).await.map(drop),
    };
    if scheme == "http" {
        return hand_shake(browser, server, &rules).await;
    }
    let (acceptor, _) = IDENTITY.as_ref().ok_or_else(|| io::Error::other(Error::Lost))?;
    let server = crate::tls::connect(&host, server).await?;
    hand_shake(acceptor.accept(browser).await?, server, &rules).await
}

/// Passes the handshake on with its headers changed, and then everything as it is.
async fn hand_shake(
    mut browser: impl AsyncRead + AsyncWrite + Unpin,
    mut server: impl AsyncRead + AsyncWrite + Unpin,
    rules: &Rules,
) -> io::Result<()> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if head.len() > LONGEST_HEAD || browser.read_buf(&mut head).await? == 0 || head[0] != b'G' {
            return Err(io::ErrorKind::InvalidData.into());
        }
    }
    let mut slots = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut slots);
    request.parse(&head).map_err(io::Error::other)?;
    let path = request.path.unwrap_or("/");
    let origin = rules.origin.as_ref().map(Origin::ascii_serialization).unwrap_or_default();
    let sent = request.headers.iter();
    let sent: Vec<_> =
        sent.map(|header| (header.name.to_owned(), String::from_utf8_lossy(header.value).into())).collect();
    let headers = rules.headers_for(&Url::parse(&origin).map_err(io::Error::other)?, sent.clone()).unwrap_or(sent);
    let lines: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    server.write_all(format!("GET {path} HTTP/1.1\r\n{lines}\r\n").as_bytes()).await?;
    server.flush().await?;
    tokio::io::copy_bidirectional(&mut browser, &mut server).await.map(drop)
}
