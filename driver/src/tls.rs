//! TLS towards a server, trusting what this machine trusts and what an environment adds to that.

use crate::locking::lock;
use rustls_platform_verifier::Verifier;
use std::collections::HashMap;
use std::io;
use std::sync::{Arc, LazyLock, Mutex};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{self, CertificateError, ClientConfig, DigitallySignedStruct, SignatureScheme};

const MOST_CONFIGS: usize = 32;

/// Which certificates a server may have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Trust {
    #[default]
    Machine,
    /// Also those of the authorities in this PEM text.
    Also(Vec<u8>),
    Any,
}

impl Trust {
    /// Reading the machine's authorities takes longer than a short test does, so the result is kept.
    pub fn config(&self) -> io::Result<Arc<ClientConfig>> {
        static CONFIGS: LazyLock<Mutex<HashMap<Trust, Arc<ClientConfig>>>> = LazyLock::new(Mutex::default);
        let mut configs = lock(&CONFIGS);
        if let Some(config) = configs.get(self) {
            return Ok(config.clone());
        }
        let provider = Arc::new(aws_lc_rs::default_provider());
        let own = self.authorities()?;
        let usual = Verifier::new_with_extra_roots(own.clone(), provider.clone()).map_err(io::Error::other)?;
        let verifier = Arc::new(NamingVerifier { usual, own, accepts_any: *self == Self::Any });
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?;
        let config = Arc::new(builder.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth());
        if configs.len() >= MOST_CONFIGS {
            configs.clear();
        }
        configs.insert(self.clone(), config.clone());
        Ok(config)
    }

    fn authorities(&self) -> io::Result<Vec<CertificateDer<'static>>> {
        let Self::Also(pem) = self else { return Ok(Vec::new()) };
        let read = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>();
        read.ok()
            .filter(|all| !all.is_empty())
            .ok_or_else(|| io::Error::other("the file of `tls.ca` holds no PEM certificate"))
    }

    pub async fn connect(&self, host: &str, plain: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        let name = host.trim_matches(['[', ']']).to_owned().try_into().map_err(io::Error::other)?;
        TlsConnector::from(self.config()?).connect(name, plain).await.map_err(|error| match refusal_in(&error) {
            Some(refusal) => io::Error::other(refusal.clone()),
            None => error,
        })
    }
}

/// Why a server's certificate was refused, with its subject and issuer.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct RefusedCertificate(String);

/// Returns the refusal of a certificate, if that is the cause of an error.
pub fn refusal_in<'e>(error: &'e (dyn std::error::Error + 'static)) -> Option<&'e RefusedCertificate> {
    match (error.downcast_ref::<io::Error>(), error.downcast_ref::<rustls::Error>()) {
        (Some(wrapper), _) => refusal_in(wrapper.get_ref()?),
        (_, Some(rustls::Error::InvalidCertificate(CertificateError::Other(other)))) => other.0.downcast_ref(),
        _ => error.downcast_ref().or_else(|| refusal_in(error.source()?)),
    }
}

/// Verifies as the machine does, and says in a refusal which certificate it was.
#[derive(Debug)]
struct NamingVerifier {
    usual: Verifier,
    own: Vec<CertificateDer<'static>>,
    accepts_any: bool,
}

impl ServerCertVerifier for NamingVerifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let parsed = x509_parser::parse_x509_certificate(own).ok().map(|(_, parsed)| parsed);
        let verified = match parsed.as_ref() {
            _ if self.accepts_any => Ok(ServerCertVerified::assertion()),
            // A self-signed certificate is usually marked as an authority's, which no server's may otherwise be.
            Some(parsed) if self.own.contains(own) && parsed.validity().is_valid() => {
                rustls::client::verify_server_name(&ParsedCertificate::try_from(own)?, name)
                    .map(|()| ServerCertVerified::assertion())
            }
            _ => self.usual.verify_server_cert(own, chain, name, ocsp, now),
        };
        verified.map_err(|error| {
            let Some(parsed) = parsed else { return error };
            let why = match error {
                _ if !parsed.validity().is_valid() => {
                    format!("is valid only from {} to {}", parsed.validity().not_before, parsed.validity().not_after)
                }
                rustls::Error::InvalidCertificate(
                    CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
                ) => "is for another name".to_owned(),
                _ => "is not trusted. Put its authority in the environment's `tls: {ca: FILE}`".to_owned(),
            };
            let message = format!(
                "the certificate of {} (subject \"{}\", issuer \"{}\") {why}",
                name.to_str(),
                parsed.subject(),
                parsed.issuer()
            );
            CertificateError::Other(rustls::OtherError(Arc::new(RefusedCertificate(message)))).into()
        })
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls12_signature(message, own, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls13_signature(message, own, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}
