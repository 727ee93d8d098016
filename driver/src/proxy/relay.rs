//! A SOCKS proxy on loopback that applies a session's rules to the traffic that its browser lets nobody intercept.
//!
//! DevTools cannot reach the handshake of a web socket, and its extra headers would go to every origin. BiDi cannot reach
//! the requests of service workers and shared workers. A session has a relay only if it has rules for those, or
//! trusts other certificates than the machine does.

use super::EgressProxy;
use crate::error::Result;
use crate::intercept::{Headers, Interception, Interceptor, StandInReply};
use crate::locking::lock;
use crate::proxy;
use crate::tls::Trust;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::OptionFuture;
use http_body_util::{Either, Full};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1::SendRequest;
use hyper::header::{HeaderMap, HeaderName, HeaderValue};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use rcgen::PublicKeyData;
use reprise_model::EgressPolicy;
use sha2::{Digest, Sha256};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use url::Url;

/// The first byte of a TLS connection.
const TLS_HANDSHAKE: u8 = 0x16;

/// What the relay shows the browser in place of a server's certificate, and the digest of its public key. The key is
/// made in this process and never leaves it. The relay itself checks the server's certificate.
static IDENTITY: LazyLock<Option<(TlsAcceptor, String)>> = LazyLock::new(|| {
    let made = rcgen::generate_simple_self_signed(["reprise.invalid".to_owned()]).ok()?;
    let pin = BASE64_STANDARD.encode(Sha256::digest(made.signing_key.subject_public_key_info()));
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let builder = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()));
    let builder = builder.with_safe_default_protocol_versions().ok()?.with_no_client_auth();
    Some((TlsAcceptor::from(Arc::new(builder.with_single_cert(vec![made.cert.into()], key.into()).ok()?)), pin))
});

/// The switch that makes Chromium trust the relay's key, and no other that it would not trust anyway.
pub fn trust_switch() -> Option<String> {
    IDENTITY.as_ref().map(|(_, pin)| format!("--ignore-certificate-errors-spki-list={pin}"))
}

/// Which connections the relay reads. It passes the others on as they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RelayScope {
    /// Those to the origin that gets the environment's headers.
    Application,
    Everything,
}

/// It goes by the rules as they are at each request, and serves until it is dropped.
pub async fn open(
    egress_policy: &EgressPolicy,
    reach: RelayScope,
    trust: &Trust,
    interceptor: &Interceptor,
) -> Result<EgressProxy> {
    let own_egress_policy = egress_policy.clone();
    let interceptor = interceptor.clone();
    let trust = trust.clone();
    EgressProxy::serve(egress_policy, move |browser| {
        relay(browser, own_egress_policy.clone(), reach, trust.clone(), interceptor.clone())
    })
    .await
}

async fn relay(
    mut browser: TcpStream,
    egress_policy: EgressPolicy,
    reach: RelayScope,
    trust: Trust,
    interceptor: Interceptor,
) -> io::Result<()> {
    let (host, port) = proxy::read_destination(&mut browser).await?;
    let connected = proxy::connect(&host, port, &egress_policy).await;
    // A stub may stand in for a server that is not there.
    let may_be_stubbed = reach == RelayScope::Everything && !lock(&interceptor.rules).stubs.is_empty();
    proxy::reply(&mut browser, connected.as_ref().err().filter(|_| !may_be_stubbed)).await?;
    let server = if may_be_stubbed { connected.ok() } else { Some(connected?) };
    let mut first = [0];
    browser.peek(&mut first).await?;
    let is_tls = first[0] == TLS_HANDSHAKE;
    let bracketed = if host.contains(':') { format!("[{host}]") } else { host.clone() };
    let origin = format!("{}://{bracketed}:{port}", if is_tls { "https" } else { "http" });
    let origin = Url::parse(&origin).map_err(io::Error::other)?.origin();
    let is_read = reach == RelayScope::Everything
        || (is_tls && trust != Trust::Machine)
        || lock(&interceptor.rules).origin.as_ref() == Some(&origin);
    if !is_read || !(is_tls || first[0].is_ascii_uppercase()) {
        let mut server = server.ok_or(io::ErrorKind::NotConnected)?;
        return tokio::io::copy_bidirectional(&mut browser, &mut server).await.map(drop);
    }
    let origin = origin.ascii_serialization();
    if !is_tls {
        return carry(browser, server, &origin, &interceptor).await.map_err(io::Error::other);
    }
    let (acceptor, _) = IDENTITY.as_ref().ok_or(io::ErrorKind::Unsupported)?;
    let server = OptionFuture::from(server.map(|plain| trust.connect(&host, plain))).await.transpose()?;
    carry(acceptor.accept(browser).await?, server, &origin, &interceptor).await.map_err(io::Error::other)
}

/// Carries one connection's requests until either side closes it.
async fn carry(
    browser: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    server: Option<impl AsyncRead + AsyncWrite + Send + Unpin + 'static>,
    origin: &str,
    interceptor: &Interceptor,
) -> hyper::Result<()> {
    let mut client = hyper::client::conn::http1::Builder::new();
    let opening = server.map(|server| client.title_case_headers(true).handshake(TokioIo::new(server)));
    let (sender, to_server) = OptionFuture::from(opening).await.transpose()?.unzip();
    let sender = tokio::sync::Mutex::new(sender);
    let is_socket = AtomicBool::new(false);
    let service = hyper::service::service_fn(|request: Request<Incoming>| {
        is_socket.store(request.headers().contains_key("upgrade"), Ordering::Relaxed);
        answer(request, &sender, origin, interceptor)
    });
    let mut server = hyper::server::conn::http1::Builder::new();
    let to_browser = server.auto_date_header(false).serve_connection(TokioIo::new(browser), service).with_upgrades();
    let mut to_browser = std::pin::pin!(to_browser);
    let to_server = OptionFuture::from(to_server.map(|connection| tokio::spawn(connection.with_upgrades())));
    tokio::select! {
        ended = &mut to_browser => return ended,
        Some(_) = to_server => {}
    }
    if !is_socket.load(Ordering::Relaxed) {
        to_browser.as_mut().graceful_shutdown();
    }
    to_browser.await
}

async fn answer(
    mut request: Request<Incoming>,
    sender: &tokio::sync::Mutex<Option<SendRequest<Incoming>>>,
    origin: &str,
    interceptor: &Interceptor,
) -> io::Result<Response<Either<Incoming, Full<Bytes>>>> {
    let sent = request.headers().iter();
    let sent = sent.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned()));
    match interceptor.rule_on(request.method().as_str(), &format!("{origin}{}", request.uri()), sent.collect()) {
        Interception::Answer(StandInReply { status, headers, body }) => {
            let mut response = Response::new(Either::Right(Full::from(body)));
            *response.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
            *response.headers_mut() = header_map(headers);
            return Ok(response);
        }
        Interception::Send(Some(headers)) => *request.headers_mut() = header_map(headers),
        Interception::Send(None) => {}
    }
    let browser = hyper::upgrade::on(&mut request);
    let mut sender = sender.lock().await;
    let sender = sender.as_mut().ok_or(io::ErrorKind::NotConnected)?;
    sender.ready().await.map_err(io::Error::other)?;
    let mut response = sender.send_request(request).await.map_err(io::Error::other)?;
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        let server = hyper::upgrade::on(&mut response);
        tokio::spawn(async move {
            let (browser, server) = tokio::try_join!(browser, server).map_err(io::Error::other)?;
            tokio::io::copy_bidirectional(&mut TokioIo::new(browser), &mut TokioIo::new(server)).await
        });
    }
    Ok(response.map(Either::Left))
}

fn header_map(headers: Headers) -> HeaderMap {
    let parse =
        |(name, value): (String, String)| Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?));
    headers.into_iter().filter_map(parse).collect()
}
