//! The egress policy: the addresses that a server or a runner does not let its tests connect to.

use ipnet::IpNet;
use reprise_language::problem::Mistake;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use url::{Host, Url};

/// A set of blocked address ranges. The default blocks nothing, which is right only for a person's own tests on their
/// own machine.
#[derive(Clone, Debug, Default)]
pub struct EgressPolicy(Arc<[IpNet]>);

/// The link-local ranges, where clouds serve a machine's credentials, and the other addresses that clouds use for that.
const LINK_LOCAL: [&str; 5] =
    ["169.254.0.0/16", "fe80::/10", "fd00:ec2::/32", "fd20:ce::254/128", "100.100.100.200/32"];

impl EgressPolicy {
    pub fn new(blocks_link_local: bool, more: &[IpNet]) -> Self {
        let usual = LINK_LOCAL.iter().filter(|_| blocks_link_local).filter_map(|range| range.parse().ok());
        Self(usual.chain(more.iter().copied()).collect())
    }

    pub fn is_open(&self) -> bool {
        self.0.is_empty()
    }

    pub fn blocks(&self, address: IpAddr) -> bool {
        let meant = match address.to_canonical() {
            IpAddr::V4(any) if any.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(any) if any.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
            // NAT64 leads to the IPv4 address in the last four bytes.
            IpAddr::V6(v6) if v6.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
                Ipv4Addr::from(v6.to_bits() as u32).into()
            }
            other => other,
        };
        self.0.iter().any(|range| range.contains(&meant) || range.contains(&address))
    }

    /// Resolves a host, and fails if any of its addresses is blocked. Connect to the returned addresses, since a second
    /// look-up could give others.
    pub async fn look_up(&self, host: &str, port: u16) -> io::Result<Vec<SocketAddr>> {
        // Browsers treat `*.localhost` as loopback without a DNS look-up, so do the same.
        let name = if host.ends_with(".localhost") { "localhost" } else { host.trim_matches(['[', ']']) };
        let addresses: Vec<SocketAddr> = tokio::net::lookup_host((name, port)).await?.collect();
        match addresses.iter().any(|address| self.blocks(address.ip())) {
            true => Err(io::Error::new(io::ErrorKind::PermissionDenied, refusal(host))),
            false => Ok(addresses),
        }
    }

    pub async fn connect(&self, host: &str, port: u16) -> io::Result<tokio::net::TcpStream> {
        tokio::net::TcpStream::connect(&*self.look_up(host, port).await?).await
    }

    /// Returns an HTTP client builder for `url` that applies the policy to every name it resolves. The client follows
    /// no redirects, which could bypass the policy or carry a key to another host.
    pub fn client(&self, url: &Url) -> Result<reqwest::ClientBuilder, Mistake> {
        let literal = match url.host() {
            Some(Host::Ipv4(address)) => Some(address.into()),
            Some(Host::Ipv6(address)) => Some(address.into()),
            _ => None,
        };
        if literal.is_some_and(|address| self.blocks(address)) {
            return Err(refusal(url.host_str().unwrap_or_default()).into());
        }
        let client = crate::http_client(url).redirect(reqwest::redirect::Policy::none());
        Ok(if self.is_open() { client } else { client.dns_resolver(Arc::new(self.clone())) })
    }
}

impl Resolve for EgressPolicy {
    fn resolve(&self, name: Name) -> Resolving {
        let egress_policy = self.clone();
        Box::pin(async move { Ok(Box::new(egress_policy.look_up(name.as_str(), 0).await?.into_iter()) as Addrs) })
    }
}

fn refusal(host: &str) -> String {
    format!("{host} is an address that this machine keeps its tests from")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This test only builds clients, and opens no socket.
    #[test]
    fn link_local_addresses_are_blocked_however_they_are_written() {
        let egress_policy = EgressPolicy::new(true, &[]);
        assert_eq!(egress_policy.0.len(), LINK_LOCAL.len());
        for (host, is_blocked) in [
            ("169.254.7.7", true),
            ("2851997447", true),
            ("0xa9.0xfe.7.7", true),
            ("[::ffff:169.254.7.7]", true),
            ("[64:ff9b::a9fe:707]", true),
            ("[fe80::7]", true),
            ("169.255.0.1", false),
            ("10.0.0.7", false),
            ("127.0.0.1", false),
        ] {
            assert_eq!(
                egress_policy.client(&format!("http://{host}/").parse().unwrap()).is_err(),
                is_blocked,
                "{host}"
            );
        }
    }

    #[tokio::test]
    async fn a_name_is_blocked_by_where_it_leads() {
        let egress_policy = EgressPolicy::new(false, &["127.0.0.0/8".parse().unwrap()]);
        for host in ["localhost", "shop.localhost", "0.0.0.0"] {
            assert_eq!(
                egress_policy.look_up(host, 80).await.unwrap_err().kind(),
                io::ErrorKind::PermissionDenied,
                "{host}"
            );
        }
    }
}
