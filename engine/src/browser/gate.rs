//! A SOCKS5 proxy on loopback that a runner's browsers must go through. Unlike a rule about a request's address, it
//! sees where a name leads, and holds for redirects, workers and sockets too.

use super::{Error, Result};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::Matcher;
use reprise_model::Fence;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::task::AbortOnDropHandle;
use tower::ServiceExt;

pub struct Gate {
    pub port: u16,
    /// The hosts that need no gate.
    pub bypassed: &'static [&'static str],
    _serving: AbortOnDropHandle<()>,
}

impl Gate {
    /// `None` if the fence blocks nothing.
    pub async fn open(fence: &Fence) -> Result<Option<Self>> {
        if fence.is_open() {
            return Ok(None);
        }
        let failed = |error| Error::Launch(format!("could not start the browser's proxy: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
        let port = listener.local_addr().map_err(failed)?.port();
        let blocks_loopback = fence.blocks(Ipv4Addr::LOCALHOST.into()) || fence.blocks(Ipv6Addr::LOCALHOST.into());
        let fence = fence.clone();
        let serving = tokio::spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((browser, _)) => drop(tokio::spawn(relay(browser, fence.clone()))),
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        });
        let bypassed: &[&str] = if blocks_loopback { &[] } else { &["localhost", "127.0.0.1", "[::1]"] };
        Ok(Some(Self { port, bypassed, _serving: AbortOnDropHandle::new(serving) }))
    }
}

/// RFC 1928, with no authentication and only CONNECT.
async fn relay(mut browser: TcpStream, fence: Fence) -> io::Result<()> {
    browser.set_nodelay(true)?;
    let [_version, methods] = read(&mut browser).await?;
    browser.read_exact(&mut vec![0; methods.into()]).await?;
    browser.write_all(&[5, 0]).await?;
    let host = match read(&mut browser).await? {
        [5, 1, _, 1] => IpAddr::from(read::<4>(&mut browser).await?).to_string(),
        [5, 1, _, 4] => IpAddr::from(read::<16>(&mut browser).await?).to_string(),
        [5, 1, _, 3] => {
            let mut name = vec![0; browser.read_u8().await?.into()];
            browser.read_exact(&mut name).await?;
            String::from_utf8(name).map_err(io::Error::other)?
        }
        _ => return Err(io::ErrorKind::Unsupported.into()),
    };
    let connected = connect(&host, browser.read_u16().await?, &fence).await;
    let reply = match &connected {
        Ok(_) => 0,
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            tracing::warn!("a browser was refused: {}", error.to_string().escape_debug());
            2
        }
        Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => 5,
        Err(_) => 4,
    };
    browser.write_all(&[5, reply, 0, 1, 0, 0, 0, 0, 0, 0]).await?;
    let mut server = connected?;
    server.set_nodelay(true)?;
    tokio::io::copy_bidirectional(&mut browser, &mut server).await.map(drop)
}

/// Goes through the machine's own proxy where the browser would have.
async fn connect(host: &str, port: u16, fence: &Fence) -> io::Result<TcpStream> {
    let found = fence.look_up(host, port).await;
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
