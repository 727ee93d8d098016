//! An HTTP server on a free loopback port, for tests that are not asynchronous themselves.

use std::sync::Arc;

use axum::Router;
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;

/// Serves until it is dropped.
pub struct Server {
    port: u16,
    runtime: Runtime,
}

/// A port that speaks TLS for a server.
pub struct TlsFront {
    pub port: u16,
    /// Self-signed, as PEM.
    pub certificate: String,
}

impl Server {
    pub fn start(router: Router) -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a runtime starts");
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).expect("a loopback port is free");
        let port = listener.local_addr().expect("a listener has an address").port();
        runtime.spawn(async move { axum::serve(listener, router).await });
        Self { port, runtime }
    }

    pub fn behind_tls(&self) -> TlsFront {
        self.tls_front(self.port, "127.0.0.1", Greeting::None)
    }

    /// Stands in front of a PostgreSQL server as a hosted one's proxy does: it takes only TLS, and only for the name
    /// `localhost`.
    pub fn hosting_postgres(&self, plain_port: u16) -> TlsFront {
        self.tls_front(plain_port, "localhost", Greeting::Postgres)
    }

    fn tls_front(&self, plain_port: u16, name: &str, greeting: Greeting) -> TlsFront {
        let made = rcgen::generate_simple_self_signed([name.to_owned()]).expect("a certificate can be made");
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .and_then(|builder| {
                builder.with_no_client_auth().with_single_cert(vec![made.cert.der().clone()], key.into())
            })
            .expect("the certificate is usable");
        let acceptor = TlsAcceptor::from(Arc::new(config));
        let listener = self.runtime.block_on(TcpListener::bind("127.0.0.1:0")).expect("a loopback port is free");
        let port = listener.local_addr().expect("a listener has an address").port();
        self.runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, acceptor.clone(), plain_port, greeting));
            }
        });
        TlsFront { port, certificate: made.cert.pem() }
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }
}

/// What a client says in the clear before its handshake.
#[derive(Clone, Copy, PartialEq)]
enum Greeting {
    None,
    /// Eight bytes that ask for TLS, which the server grants with an `S`.
    Postgres,
}

async fn relay(mut client: TcpStream, acceptor: TlsAcceptor, plain_port: u16, greeting: Greeting) -> io::Result<()> {
    if greeting == Greeting::Postgres {
        client.read_u64().await?;
        client.write_all(b"S").await?;
    }
    let mut client = acceptor.accept(client).await?;
    if greeting == Greeting::Postgres && client.get_ref().1.server_name() != Some("localhost") {
        return Ok(());
    }
    let mut server = TcpStream::connect(("127.0.0.1", plain_port)).await?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}
