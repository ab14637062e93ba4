use std::time::Duration;

use reqwest::redirect::Policy;
use url::{Host, Url};

use crate::error::{Error, root_cause};

pub const USER_AGENT: &str = concat!("ccl/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const READ_TIMEOUT: Duration = Duration::from_secs(60);
/// Below the arena's own limit, so that no request starts on a connection that is being closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirects {
    Follow,
    /// For requests that carry a key.
    Refuse,
}

/// The HTTP client for requests to `target`, with the system's proxies and trust store. Loopback
/// is reached directly.
pub fn http_client(target: &Url, redirects: Redirects) -> Result<reqwest::Client, Error> {
    patient_http_client(target, redirects, READ_TIMEOUT)
}

/// The same, for a server that may stay silent for `read_timeout`.
pub fn patient_http_client(
    target: &Url,
    redirects: Redirects,
    read_timeout: Duration,
) -> Result<reqwest::Client, Error> {
    // This fails only when the program has already chosen a provider, and that one is then used.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds everywhere")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let mut builder = reqwest::Client::builder()
        .user_agent(USER_AGENT)
        // A WebSocket is an upgrade of HTTP/1.1.
        .http1_only()
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(read_timeout)
        .pool_idle_timeout(IDLE_TIMEOUT);
    if redirects == Redirects::Refuse {
        builder = builder.redirect(Policy::none());
    }
    if let Some(socks) = crate::proxy::resolving_socks(target) {
        builder = builder.proxy(socks);
    }
    if is_loopback(target) {
        builder = builder.no_proxy();
        if target.scheme() == "http" && redirects == Redirects::Refuse {
            // Offline play must neither wait for a trust store nor need one.
            builder = builder.tls_certs_only([]);
        }
    }
    builder.build().map_err(|error| Error::HttpSetup(root_cause(error)))
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}
