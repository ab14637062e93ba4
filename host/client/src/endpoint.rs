//! One server's routes: requests, the reply envelope, and the upgrade to a WebSocket.

use std::fmt::Display;
use std::time::Duration;

use ccl_error::Code;
use ccl_wire::Key;
use reqwest::{Method, RequestBuilder, Response, StatusCode, header};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::{client::generate_key, derive_accept_key};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use url::Url;

use crate::error::root_cause;
use crate::proxy::ForwardingProxy;
use crate::{Error, Redirects, http_client};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_REPLY_BYTES: usize = 4 << 20;
const MAX_MESSAGE_CHARS: usize = 300;
const MAX_CODE_BYTES: usize = 64;
const SOCKET_BUFFER_BYTES: usize = 16 << 10;

pub(crate) type Socket = WebSocketStream<reqwest::Upgraded>;

#[derive(Clone, Debug)]
pub(crate) struct Endpoint {
    pub base: Url,
    pub key: Option<Key>,
    http: reqwest::Client,
}

impl Endpoint {
    pub fn new(url: &str, key: Option<Key>) -> Result<Self, Error> {
        let mut base = Url::parse(url).map_err(|error| Error::BadUrl(error.to_string()))?;
        if !matches!(base.scheme(), "http" | "https") {
            return Err(Error::BadUrl("it must begin with http:// or https://".into()));
        }
        base.set_query(None);
        base.set_fragment(None);
        let path = base.path().trim_end_matches('/').trim_end_matches(ccl_wire::PREFIX).to_owned();
        base.set_path(&path);
        Ok(Self { http: http_client(&base, Redirects::Refuse)?, base, key })
    }

    pub fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let url = format!("{}{}{route}", self.base.as_str().trim_end_matches('/'), ccl_wire::PREFIX);
        let request = self.http.request(method, url).timeout(REQUEST_TIMEOUT);
        match &self.key {
            Some(key) => request.bearer_auth(key.expose()),
            None => request,
        }
    }

    pub async fn get<T: DeserializeOwned>(&self, route: &str, query: &[(&str, &str)]) -> Result<T, Error> {
        self.send(self.request(Method::GET, route).query(query)).await
    }

    pub async fn post<T: DeserializeOwned>(&self, route: &str, body: Value) -> Result<T, Error> {
        self.send(self.request(Method::POST, route).json(&body)).await
    }

    pub async fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Error> {
        let response = request.send().await.map_err(|error| self.unreachable(root_cause(error)))?;
        ccl_wire::from_value(self.open_envelope(response).await?).map_err(|error| self.bad_reply(error))
    }

    pub async fn stream(&self, query: &[(&str, &str)]) -> Result<Socket, Error> {
        let nonce = generate_key();
        let request = self
            .request(Method::GET, "/game/stream")
            .query(&[("api_key", self.key.as_ref().map(Key::expose))])
            .query(query)
            .header(header::CONNECTION, "Upgrade")
            .header(header::UPGRADE, "websocket")
            .header(header::SEC_WEBSOCKET_VERSION, "13")
            .header(header::SEC_WEBSOCKET_KEY, &nonce);
        let response = self.send_upgrade(request).await?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            self.open_envelope(response).await?;
            return Err(self.bad_reply("the stream is not a WebSocket"));
        }
        let accept = response.headers().get(header::SEC_WEBSOCKET_ACCEPT);
        if accept.is_none_or(|accept| *accept != derive_accept_key(nonce.as_bytes())) {
            return Err(self.bad_reply("the WebSocket handshake is wrong"));
        }
        let upgraded = response.upgrade().await.map_err(|error| self.unreachable(root_cause(error)))?;
        let config = WebSocketConfig::default()
            .read_buffer_size(SOCKET_BUFFER_BYTES)
            .max_frame_size(Some(MAX_REPLY_BYTES))
            .max_message_size(Some(MAX_REPLY_BYTES));
        Ok(WebSocketStream::from_raw_socket(upgraded, Role::Client, Some(config)).await)
    }

    async fn send_upgrade(&self, request: RequestBuilder) -> Result<Response, Error> {
        let unreachable = |error| self.unreachable(root_cause(error));
        let request = request.build().map_err(unreachable)?;
        let Some(proxy) = ForwardingProxy::to(&self.base) else {
            return self.http.execute(request).await.map_err(unreachable);
        };
        let tunnelled = tokio::time::timeout(REQUEST_TIMEOUT, proxy.tunnel(&request)).await;
        let cause = match tunnelled.unwrap_or_else(|elapsed| Err(elapsed.into())) {
            Ok(response) => return Ok(response),
            Err(cause) => self.quote(&cause.to_string()),
        };
        // Some proxies allow no tunnel to this port, and do pass an upgrade on.
        let forwarded = self.http.execute(request).await.map_err(unreachable)?;
        // The server says this of a request that has lost its upgrade on the way.
        if forwarded.status() == StatusCode::BAD_REQUEST {
            return Err(Error::NoTunnel { proxy: proxy.address().into(), server: self.origin(), cause });
        }
        Ok(forwarded)
    }

    async fn open_envelope(&self, mut response: Response) -> Result<Value, Error> {
        let status = response.status();
        if status.is_redirection() {
            return Err(self.bad_reply("it redirects, and a key is never sent on"));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.unreachable(root_cause(error)))? {
            if body.len() + chunk.len() > MAX_REPLY_BYTES {
                return Err(self.bad_reply(format!("its reply is over {MAX_REPLY_BYTES} bytes")));
            }
            body.extend_from_slice(&chunk);
        }
        let mut reply = match ccl_wire::parse(&String::from_utf8_lossy(&body)) {
            Ok(reply @ Value::Object(_)) => reply,
            _ if status.is_success() => return Err(self.bad_reply("its reply is not a JSON object")),
            _ => Value::Null,
        };
        if status.is_success() && reply["success"] != false {
            return Ok(reply.get_mut("data").map(Value::take).unwrap_or(reply));
        }
        Err(self.refusal(status, &reply["error"]))
    }

    fn refusal(&self, status: StatusCode, error: &Value) -> Error {
        let is_code = |code: &&str| {
            (1..=MAX_CODE_BYTES).contains(&code.len())
                && code.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
        };
        let code = error["code"].as_str().filter(is_code).map(Code::from).unwrap_or(match status {
            StatusCode::UNAUTHORIZED => Code::Unauthorized,
            StatusCode::TOO_MANY_REQUESTS => Code::RateLimited,
            _ => Code::ServerRefused,
        });
        let message = match error["message"].as_str().or(error.as_str()) {
            Some(message) => self.quote(message),
            None => format!("{} answered {status}", self.origin()),
        };
        Error::Refused { status: status.as_u16(), code, message }
    }

    /// For the error of a route that every lobby has. If the route is missing, the address is wrong.
    pub fn blame_address(&self, error: Error) -> Error {
        match error {
            Error::Refused {
                status: status @ (300..400 | 404 | 405 | 501),
                code: Code::ServerRefused | Code::NotFound | Code::WrongMethod,
                ..
            } => Error::NotALobby { server: self.origin() + self.base.path().trim_end_matches('/'), status },
            other => other,
        }
    }

    pub fn unreachable(&self, cause: impl Display) -> Error {
        Error::Unreachable { server: self.origin(), cause: self.quote(&cause.to_string()) }
    }

    pub fn bad_reply(&self, cause: impl Display) -> Error {
        Error::BadReply { server: self.origin(), cause: self.quote(&cause.to_string()) }
    }

    /// Outside text, made fit for an error or a log: short, on one line, and without the key.
    pub fn quote(&self, text: &str) -> String {
        let text = self.key.as_ref().map_or_else(|| text.to_owned(), |key| key.hide_in(text));
        text.chars().take(MAX_MESSAGE_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
    }

    fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }
}
