//! TLS towards a server, trusting what this machine trusts.

use rustls_platform_verifier::ConfigVerifierExt;
use std::io;
use std::sync::Arc;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::ClientConfig;

pub async fn connect(host: &str, plain: TcpStream) -> io::Result<TlsStream<TcpStream>> {
    let config = ClientConfig::with_platform_verifier().map_err(io::Error::other)?;
    let name = host.trim_matches(['[', ']']).to_owned().try_into().map_err(io::Error::other)?;
    TlsConnector::from(Arc::new(config)).connect(name, plain).await
}
