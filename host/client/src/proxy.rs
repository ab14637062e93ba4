//! The two cases in which reqwest's own use of the system's proxy is not enough.

use hyper::client::conn::http1;
use hyper::header::{HOST, HeaderValue, USER_AGENT};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use reqwest::{NoProxy, Proxy, Request, Response};
use tower_service::Service;
use url::{Position, Url};

type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// The system's proxy for `target`, if it has that scheme.
fn system_proxy(target: &Url, scheme: &str) -> Option<Intercept> {
    if crate::http::is_loopback(target) {
        return None;
    }
    let proxy = Matcher::from_system().intercept(&target.origin().ascii_serialization().parse().ok()?)?;
    (proxy.uri().scheme_str() == Some(scheme)).then_some(proxy)
}

/// The system's `socks5://` proxy, told to look names up itself, as it is by a browser. A network that needs a
/// proxy often cannot look them up.
pub(crate) fn resolving_socks(target: &Url) -> Option<Proxy> {
    let socks = system_proxy(target, "socks5")?;
    let proxy =
        Proxy::all(format!("socks5h://{}", socks.uri().authority()?)).ok()?.no_proxy(NoProxy::from_env());
    Some(match socks.raw_auth() {
        Some((username, password)) => proxy.basic_auth(username, password),
        None => proxy,
    })
}

/// A web proxy on the way to a server with no TLS. reqwest has it forward each request, and most proxies then
/// drop an upgrade to a WebSocket.
pub(crate) struct ForwardingProxy(Intercept);

impl ForwardingProxy {
    pub fn to(target: &Url) -> Option<Self> {
        system_proxy(target, "http").filter(|_| target.scheme() == "http").map(Self)
    }

    pub fn address(&self) -> &str {
        self.0.uri().authority().map_or("", |authority| authority.as_str())
    }

    /// Sends a request with no body through a `CONNECT` tunnel.
    pub async fn tunnel(&self, request: &Request) -> Result<Response, BoxError> {
        let url = request.url();
        let mut tunnel = Tunnel::new(self.0.uri().clone(), HttpConnector::new());
        if let Some(login) = self.0.basic_auth() {
            tunnel = tunnel.with_auth(login.clone());
        }
        // With no port, the tunnel would go to 443.
        let (host, port) =
            (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
        let stream = tunnel.call(format!("http://{host}:{port}").parse()?).await?;
        stream.inner().set_nodelay(true)?;
        let (mut sender, connection) = http1::handshake(stream).await?;
        tokio::spawn(connection.with_upgrades());

        let mut direct = hyper::Request::get(&url[Position::BeforePath..]).body(String::new())?;
        let headers = direct.headers_mut();
        headers.clone_from(request.headers());
        headers.insert(HOST, url[Position::BeforeHost..Position::AfterPort].parse()?);
        headers.insert(USER_AGENT, HeaderValue::from_static(crate::http::USER_AGENT));
        Ok(sender.send_request(direct).await?.map(reqwest::Body::wrap).into())
    }
}
