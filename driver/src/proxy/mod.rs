//! A SOCKS5 proxy on loopback that a runner's browsers must go through. Unlike a rule about a request's address, it
//! sees where a name leads, and holds for redirects, workers and sockets too.

pub mod relay;

use crate::error::{Error, Result};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::Matcher;
use reprise_model::EgressPolicy;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::task::AbortOnDropHandle;
use tower::ServiceExt;

pub struct EgressProxy {
    pub port: u16,
    /// The hosts that need no egress proxy.
    pub bypassed: &'static [&'static str],
    _serving: AbortOnDropHandle<()>,
}

impl EgressProxy {
    /// One that passes on whatever the egress policy allows, as it is.
    pub async fn plain(egress_policy: &EgressPolicy) -> Result<Self> {
        let own_egress_policy = egress_policy.clone();
        Self::serve(egress_policy, move |browser| relay(browser, own_egress_policy.clone())).await
    }

    pub async fn serve<F>(
        egress_policy: &EgressPolicy,
        handle: impl Fn(TcpStream) -> F + Send + 'static,
    ) -> Result<Self>
    where
        F: Future<Output = io::Result<()>> + Send + 'static,
    {
        let failed = |error| Error::Launch(format!("could not start the browser's proxy: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
        let port = listener.local_addr().map_err(failed)?.port();
        let blocks_loopback =
            egress_policy.blocks(Ipv4Addr::LOCALHOST.into()) || egress_policy.blocks(Ipv6Addr::LOCALHOST.into());
        let serving = tokio::spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((browser, _)) => drop(tokio::spawn(handle(browser))),
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        });
        let bypassed: &[&str] = if blocks_loopback { &[] } else { &["localhost", "127.0.0.1", "[::1]"] };
        Ok(Self { port, bypassed, _serving: AbortOnDropHandle::new(serving) })
    }
}

async fn relay(mut browser: TcpStream, egress_policy: EgressPolicy) -> io::Result<()> {
    let (host, port) = read_destination(&mut browser).await?;
    let connected = connect(&host, port, &egress_policy).await;
    reply(&mut browser, connected.as_ref().err()).await?;
    let mut server = connected?;
    tokio::io::copy_bidirectional(&mut browser, &mut server).await.map(drop)
}

/// Whether the environment names a proxy.
pub fn has_machine_proxy() -> bool {
    let elsewhere = ["http://elsewhere.invalid", "https://elsewhere.invalid"];
    elsewhere.iter().filter_map(|address| address.parse().ok()).any(|uri| Matcher::from_env().intercept(&uri).is_some())
}

/// RFC 1928, with no authentication and only CONNECT. Gives the host and the port that the browser asks for.
pub async fn read_destination(browser: &mut TcpStream) -> io::Result<(String, u16)> {
    browser.set_nodelay(true)?;
    let [_version, methods] = read(browser).await?;
    browser.read_exact(&mut vec![0; methods.into()]).await?;
    browser.write_all(&[5, 0]).await?;
    let host = match read(browser).await? {
        [5, 1, _, 1] => IpAddr::from(read::<4>(browser).await?).to_string(),
        [5, 1, _, 4] => IpAddr::from(read::<16>(browser).await?).to_string(),
        [5, 1, _, 3] => {
            let mut name = vec![0; browser.read_u8().await?.into()];
            browser.read_exact(&mut name).await?;
            String::from_utf8(name).map_err(io::Error::other)?
        }
        _ => return Err(io::ErrorKind::Unsupported.into()),
    };
    Ok((host, browser.read_u16().await?))
}

/// Tells the browser that it is connected, or why not.
pub async fn reply(browser: &mut TcpStream, failure: Option<&io::Error>) -> io::Result<()> {
    let code = match failure {
        None => 0,
        Some(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            tracing::warn!("a browser was refused: {}", error.to_string().escape_debug());
            2
        }
        Some(error) if error.kind() == io::ErrorKind::ConnectionRefused => 5,
        Some(_) => 4,
    };
    browser.write_all(&[5, code, 0, 1, 0, 0, 0, 0, 0, 0]).await
}

pub async fn connect(host: &str, port: u16, egress_policy: &EgressPolicy) -> io::Result<TcpStream> {
    let server = connect_as_a_browser(host, port, egress_policy).await?;
    server.set_nodelay(true)?;
    Ok(server)
}

/// Goes through the machine's own proxy where the browser would have.
async fn connect_as_a_browser(host: &str, port: u16, egress_policy: &EgressPolicy) -> io::Result<TcpStream> {
    let found = egress_policy.look_up(host, port).await;
    let needs_no_proxy = match &found {
        Ok(addresses) => addresses.iter().all(|address| address.ip().is_loopback()),
        Err(error) => error.kind() == io::ErrorKind::PermissionDenied,
    };
    let target = format!("{}://{host}:{port}", if port == 80 { "http" } else { "https" }).parse().ok();
    let proxy = target.as_ref().filter(|_| !needs_no_proxy).and_then(|target| Matcher::from_env().intercept(target));
    let Some((proxy, target)) = proxy.zip(target) else { return TcpStream::connect(&*found?).await };
    let mut tunnel = Tunnel::new(proxy.uri().clone(), HttpConnector::new());
    if let Some(credentials) = proxy.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    Ok(tunnel.oneshot(target).await.map_err(io::Error::other)?.into_inner())
}

async fn read<const N: usize>(stream: &mut TcpStream) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes).await?;
    Ok(bytes)
}
