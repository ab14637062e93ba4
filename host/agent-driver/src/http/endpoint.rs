//! Posting JSON, with retries that respect `Retry-After`.

use std::io;
use std::time::{Duration, SystemTime};

use ccl_client::{Redirects, http_client};
use futures_util::TryStreamExt;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Response};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::{Instant, sleep_until};
use tokio_util::io::StreamReader;
use url::Url;

use crate::secret::Secrets;
use crate::{AgentConfig, Fallible};

const MAX_REPLY_BYTES: u64 = 10 << 20;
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
    /// The earliest time for the next request. It is kept between turns, so that an interruption does not
    /// cut a server's `Retry-After` short.
    not_before: Instant,
}

pub(crate) enum RequestError {
    Transient { cause: String, retry_after: Option<Duration> },
    Permanent(String),
}

impl Endpoint {
    pub fn new(config: &AgentConfig, secrets: &Secrets) -> Fallible<Self> {
        let url =
            Url::parse(config.endpoint.expose()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url =
            url.ok_or("it needs an `endpoint`: the whole URL, which begins with http:// or https://")?;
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
        let client = http_client(&url, Redirects::Refuse).map_err(|error| error.to_string())?;
        Ok(Self { secrets: secrets.clone(), client, url, headers, not_before: Instant::now() })
    }

    /// Posts the body, with retries. `read` is given each successful response, and may ask for another try.
    pub async fn post<T>(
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

/// The response's body, cut one byte past the limit so that the caller can tell that it is too long.
pub(super) fn body_of(response: Response) -> impl AsyncRead + Unpin {
    let chunks = response.bytes_stream().map_err(|error| io::Error::other(unreachable(error)));
    StreamReader::new(chunks).take(MAX_REPLY_BYTES + 1)
}

pub(super) async fn text_of(response: Response) -> Result<String, RequestError> {
    let mut bytes = Vec::new();
    body_of(response).read_to_end(&mut bytes).await.map_err(RequestError::transient)?;
    if bytes.len() as u64 > MAX_REPLY_BYTES {
        return Err(RequestError::Permanent(format!("its reply is over {} MiB", MAX_REPLY_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn unreachable(error: reqwest::Error) -> String {
    format!("its server cannot be reached: {}", ccl_client::root_cause(error))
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
    fn retry_after_is_seconds_or_a_date() {
        let soon = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3000));
        assert!((2000..=3000).contains(&parse_retry_after(&soon).unwrap().as_secs()));
        assert_eq!(parse_retry_after("1.5"), Some(Duration::from_millis(1500)));
        assert_eq!(["-1", "NaN", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"].map(parse_retry_after), [None; 4]);
    }
}
