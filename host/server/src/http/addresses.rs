//! Who sent a request, and where they sent it, with or without a reverse proxy in between.

use std::net::{IpAddr, Ipv6Addr};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use url::Url;

use crate::Options;
use crate::api_error::ApiError;

/// Who sent a request: an IPv4 address, or an IPv6 network, which is what one household gets.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub IpAddr);

impl Peer {
    pub fn of(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

impl Options {
    pub(super) fn trusts(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|proxy| proxy.to_canonical() == address.to_canonical())
    }

    /// Each proxy appends the address that called it, and a client may write anything before that. So the
    /// list is read from its end, and only for as long as a trusted proxy wrote it.
    pub(super) fn sender(&self, connected_from: IpAddr, headers: &HeaderMap) -> Peer {
        let lines = headers.get_all("x-forwarded-for").iter();
        let mut hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).rev();
        let mut sender = connected_from;
        while self.trusts(sender)
            && let Some(hop) = hops.next().and_then(|hop| str::from_utf8(hop).ok()?.trim().parse().ok())
        {
            sender = hop;
        }
        Peer::of(sender)
    }

    /// The server's address as the client knows it.
    pub(super) fn base_url(&self, headers: &HeaderMap) -> Result<Url, ApiError> {
        let of_host_header = || {
            let host = Authority::try_from(headers.get(header::HOST)?.as_bytes()).ok()?;
            Url::parse(&format!("http://{host}")).ok()
        };
        let url = self.public_url.clone().or_else(of_host_header);
        url.ok_or_else(|| ApiError::bad_request("the request has no Host header"))
    }

    /// The whole URL of one of the server's paths.
    pub(super) fn url_of(&self, path: &str, headers: &HeaderMap) -> Result<String, ApiError> {
        Ok(format!("{}{path}", self.base_url(headers)?.as_str().trim_end_matches('/')))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_trusted_proxy_wrote_names_the_sender() {
        let trusted_proxies = ["10.0.0.1", "10.0.0.2"].map(|it| it.parse().unwrap()).into();
        let options = Options { trusted_proxies, ..Options::new("arena.db") };
        for (connected_from, lines, sender) in [
            ("192.0.2.9", &["192.0.2.1"][..], "192.0.2.9"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("::ffff:10.0.0.1", &["192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.7, 192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.7", "192.0.2.1 , 10.0.0.2"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.7, unknown"], "10.0.0.1"),
            ("10.0.0.1", &["2001:db8::5"], "2001:db8::"),
        ] {
            let header = |line: &&str| ("x-forwarded-for".parse().unwrap(), line.parse().unwrap());
            let found = options.sender(connected_from.parse().unwrap(), &lines.iter().map(header).collect());
            assert_eq!(found.0.to_string(), sender, "{lines:?}");
        }
    }
}
