//! Posting JSON, with retries that respect `Retry-After`.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ccl_client::{Redirects, http_client, patient_http_client};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tokio::time::{Instant, sleep_until, timeout};
use url::Url;

use super::body::text_of;
use crate::replies::SeatReplies;
use crate::secret::Secrets;
use crate::transcript::{Usage, texts_in};
use crate::turn_loop::tokens_in;
use crate::{AgentConfig, Fallible};

/// The fields of a request that `extra_body` may not replace, because the turn depends on them.
const RESERVED_FIELDS: [&str; 6] = ["messages", "tools", "stream", "query", "message", "conversation_id"];
const MAX_TRIES: u32 = 4;
/// The first pause between tries. It doubles with each try, unless the server names a time.
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// The longest pause between tries. No game lasts longer.
const MAX_WAIT: Duration = Duration::from_secs(3600);

pub(crate) struct Endpoint {
    pub secrets: Secrets,
    client: Client,
    url: Url,
    headers: HeaderMap,
    extra_body: Map<String, Value>,
    /// The earliest time for the next request. It is kept between turns, so that an interruption does not
    /// cut a server's `Retry-After` short.
    not_before: Instant,
    /// At a headless table: the kept replies, and the time that one request may take with all its tries.
    headless: Option<(Arc<SeatReplies>, Duration)>,
}

/// What a format makes of a response. A headless table keeps it as JSON, so its fields are a stored format.
pub(crate) trait Reply: Serialize + DeserializeOwned {
    /// As the server counted it.
    fn usage(&self) -> Option<Usage>;
}

pub(crate) enum RequestError {
    Transient { cause: String, retry_after: Option<Duration> },
    Permanent(String),
}

impl Endpoint {
    pub fn new(config: &AgentConfig, secrets: &Secrets, replies: Option<Arc<SeatReplies>>) -> Fallible<Self> {
        let url =
            Url::parse(config.endpoint.expose()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or("it needs an `endpoint`: a URL that begins with http:// or https://")?;
        let url = with_route(url, &config.format);
        let extra_body = config.extra_body.clone();
        if let Some(field) = RESERVED_FIELDS.into_iter().find(|&field| extra_body.contains_key(field)) {
            return Err(format!("`extra_body` cannot set `{field}`, which ccl sends"));
        }
        let key = Some(config.api_key.expose().trim()).filter(|key| !key.is_empty());
        let bearer = key.map(|key| (AUTHORIZATION.as_str(), format!("Bearer {key}")));
        let mut headers = HeaderMap::new();
        let others =
            config.headers.iter().map(|(name, value)| (name.as_str(), value.expose().trim().to_owned()));
        for (name, value) in bearer.into_iter().chain(others) {
            let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
            let (name, mut value) = header.ok_or("its key or a header has a character that HTTP forbids")?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        let headless = replies.map(|replies| (replies, config.turn_timeout()));
        // A server that has many games' requests in its queue is silent for long.
        let client = match &headless {
            Some((_, limit)) => patient_http_client(&url, Redirects::Refuse, *limit),
            None => http_client(&url, Redirects::Refuse),
        };
        let client = client.map_err(|error| error.to_string())?;
        Ok(Self {
            secrets: secrets.clone(),
            client,
            url,
            headers,
            extra_body,
            not_before: Instant::now(),
            headless,
        })
    }

    /// Posts the body, with retries. `read` is given each successful response, and may ask for another try.
    pub async fn post<T: Reply>(
        &mut self,
        mut body: Value,
        read: impl AsyncFn(Response) -> Result<T, RequestError>,
    ) -> Fallible<T> {
        for (field, value) in &self.extra_body {
            body[field] = value.clone();
        }
        let Some((replies, limit)) = self.headless.clone() else { return self.retry(&body, read).await };
        // The id of a conversation is the server's choice, and the earlier requests stand for it.
        let mut request = body.clone();
        request["conversation_id"] = Value::Null;
        let (input_tokens, secrets) = (tokens_in(&body), self.secrets.clone());
        let request = json!([self.url.origin().ascii_serialization(), self.url.path(), request]);
        let send = async {
            let late = |_| Err(format!("it took over {} s, which is its `timeout`", limit.as_secs()));
            let reply = timeout(limit, self.retry(&body, read)).await.unwrap_or_else(late);
            let reply = reply.map_err(|cause| secrets.hide(&cause))?;
            let mut json = json!(reply);
            texts_in(&mut json).into_iter().for_each(|text| *text = secrets.hide(text));
            let estimate = || Usage { input_tokens, output_tokens: tokens_in(&json), estimated: true };
            let usage = reply.usage().unwrap_or_else(estimate);
            Ok((json, usage))
        };
        let reply = replies.answer(&request, input_tokens, send).await?;
        serde_json::from_value(reply).map_err(|error| format!("a kept reply is damaged: {error}"))
    }

    async fn retry<T>(
        &mut self,
        body: &Value,
        read: impl AsyncFn(Response) -> Result<T, RequestError>,
    ) -> Fallible<T> {
        let mut tries = 0;
        loop {
            sleep_until(self.not_before).await;
            let (cause, retry_after) = match async { read(self.send(body).await?).await }.await {
                Ok(reply) => return Ok(reply),
                Err(RequestError::Permanent(cause)) => return Err(cause),
                Err(RequestError::Transient { cause, retry_after }) => (cause, retry_after),
            };
            let wait = retry_after.unwrap_or(FIRST_BACKOFF * (1 << tries)).min(MAX_WAIT);
            (self.not_before, tries) = (Instant::now() + wait, tries + 1);
            if tries == MAX_TRIES {
                return Err(cause);
            }
            tracing::info!(?wait, "the agent's server will be asked again");
        }
    }

    async fn send(&self, body: &Value) -> Result<Response, RequestError> {
        let request = self.client.post(self.url.clone()).json(body).headers(self.headers.clone());
        let response = request.send().await.map_err(|error| RequestError::transient(unreachable(error)))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let retry_after =
            response.headers().get(RETRY_AFTER).and_then(|it| parse_retry_after(it.to_str().ok()?));
        let text = text_of(response).await.unwrap_or_default();
        let json: Value = serde_json::from_str(&text).unwrap_or_default();
        let words = json["error"]["message"].as_str().or(json["message"].as_str()).unwrap_or(text.trim());
        let cause = format!("its server answered {status}: {words}");
        Err(match status.as_u16() {
            408 | 429 | 500.. => RequestError::Transient { cause, retry_after },
            _ => RequestError::Permanent(cause),
        })
    }
}

impl RequestError {
    pub fn transient(cause: impl ToString) -> Self {
        Self::Transient { cause: cause.to_string(), retry_after: None }
    }
}

pub(super) fn unreachable(error: reqwest::Error) -> String {
    format!("its server cannot be reached: {}", ccl_client::root_cause(error))
}

/// Adds the format's route to a base URL, such as one that ends in `/v1`, `/v4` or `/v1beta/openai/`.
fn with_route(mut url: Url, format: &str) -> Url {
    let route = match format {
        "nanoclaw" => return url,
        "dify" => "chat-messages",
        _ => "chat/completions",
    };
    let base = url.path().trim_end_matches('/').to_owned();
    let last_segment = base.trim_end_matches("/openai").rsplit('/').next().unwrap_or_default();
    if matches!(last_segment.as_bytes(), [b'v', b'0'..=b'9', ..]) {
        url.set_path(&format!("{base}/{route}"));
    }
    url
}

/// Reads a `Retry-After` header, which holds seconds or a date.
fn parse_retry_after(retry_after: &str) -> Option<Duration> {
    match retry_after.trim().parse() {
        Ok(secs) => Duration::try_from_secs_f64(secs).ok(),
        Err(_) => httpdate::parse_http_date(retry_after).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_url_gets_its_route_and_any_other_is_kept() {
        for (format, given, used) in [
            ("", "/v1", "/v1/chat/completions"),
            ("openai", "/api/paas/v4/?key=k", "/api/paas/v4/chat/completions?key=k"),
            ("", "/v1beta/openai/", "/v1beta/openai/chat/completions"),
            ("dify", "/v1", "/v1/chat-messages"),
            ("nanoclaw", "/v1", "/v1"),
            ("", "/v1/chat/completions", "/v1/chat/completions"),
            ("", "/vllm", "/vllm"),
            ("", "/", "/"),
        ] {
            let url = |path| Url::parse(&format!("http://127.0.0.1{path}")).unwrap();
            assert_eq!(with_route(url(given), format), url(used));
        }
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let soon = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3000));
        assert!((2000..=3000).contains(&parse_retry_after(&soon).unwrap().as_secs()));
        assert_eq!(parse_retry_after("1.5"), Some(Duration::from_millis(1500)));
        assert_eq!(["-1", "NaN", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"].map(parse_retry_after), [None; 4]);
    }
}
