//! A server's one port, for gRPC and HTTP, with or without TLS.

use crate::arguments::Serve;
use crate::arguments::settings::{BadSettings, given};
use crate::exit::CommandError;
use crate::report::{to_stderr, warning};
use futures::StreamExt;
use reprise_language::problem::Mistake;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tonic::service::Routes;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;

const TO_SHAKE_HANDS: Duration = Duration::from_secs(10);
const HANDSHAKES: usize = 1024;

pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
}

impl Listener {
    pub async fn bind(arguments: &Serve, faults: &mut BadSettings) -> Option<Self> {
        let chain = faults.file("TLS_CERT", arguments.tls_cert.as_ref());
        let key = faults.file("TLS_KEY", arguments.tls_key.as_ref());
        if given(arguments.tls_cert.as_ref()).is_some() != given(arguments.tls_key.as_ref()).is_some() {
            faults.add("TLS_CERT", "TLS needs both this and REPRISE_TLS_KEY");
        }
        let tls = chain
            .zip(key)
            .and_then(|(chain, key)| acceptor(&chain, &key).map_err(|why| faults.add("TLS_CERT", why)).ok());
        let bound =
            TcpListener::bind(arguments.listen.trim()).await.and_then(|socket| Ok((socket.local_addr()?, socket)));
        let unusable = |error| faults.add("LISTEN", format!("cannot listen on `{}`: {error}", arguments.listen));
        bound.map_err(unusable).ok().map(|(address, socket)| Self { socket, address, tls })
    }

    pub async fn plain(address: SocketAddr) -> std::io::Result<Self> {
        let socket = TcpListener::bind(address).await?;
        Ok(Self { address: socket.local_addr()?, socket, tls: None })
    }

    pub fn url(&self) -> String {
        format!("{}://{}", if self.tls.is_some() { "https" } else { "http" }, self.address)
    }

    /// Serves the routes, and returns only if serving fails.
    pub async fn serve(self, routes: Routes) -> CommandError {
        let incoming = TcpIncoming::from(self.socket).with_nodelay(Some(true));
        // A failed accept, as when file descriptors run out, is temporary and must not end the server.
        let incoming = incoming.filter_map(async |accepted| {
            if accepted.is_err() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            accepted.ok()
        });
        let server = Server::builder()
            .accept_http1(true)
            .http2_keepalive_interval(Some(Duration::from_secs(30)))
            .add_routes(routes);
        let served = match self.tls {
            Some(tls) => {
                let shake = move |stream| tokio::time::timeout(TO_SHAKE_HANDS, tls.accept(stream));
                let secured = incoming
                    .map(shake)
                    .buffer_unordered(HANDSHAKES)
                    .filter_map(async |shaken| shaken.ok().filter(Result::is_ok));
                server.serve_with_incoming(secured).await
            }
            None => {
                if !self.address.ip().is_loopback() {
                    to_stderr(&warning("without --tls-cert, tokens and secrets cross the network unencrypted"));
                }
                server.serve_with_incoming(incoming.map(Ok::<_, std::io::Error>)).await
            }
        };
        served.map_or_else(CommandError::unable, |()| CommandError::unable("the port was closed"))
    }
}

fn acceptor(chain: &str, key: &str) -> Result<TlsAcceptor, Mistake> {
    let chain = CertificateDer::pem_slice_iter(chain.as_bytes())
        .collect::<Result<Vec<_>, _>>()
        .ok()
        .filter(|chain| !chain.is_empty());
    let chain = chain.ok_or("it holds no PEM certificate")?;
    let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).map_err(|_| "REPRISE_TLS_KEY holds no PEM private key")?;
    let versions =
        ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into()).with_safe_default_protocol_versions();
    let config = versions.and_then(|config| config.with_no_client_auth().with_single_cert(chain, key));
    let mut config = config.map_err(|error| format!("it cannot be used with REPRISE_TLS_KEY: {error}"))?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}
