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
/// It doubles with each try, unless the server names a time.
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// No game lasts longer.
const MAX_WAIT: Duration = Duration::from_secs(3600);

pub(crate) struct Endpoint {
    pub secrets: Secrets,
    client: Client,
    url: Url,
    headers: HeaderMap,
    /// It outlasts a turn, so that an interruption does not cut a server's `Retry-After` short.
    not_before: Instant,
}

pub(crate) enum Trouble {
    Passing { cause: String, retry_after: Option<Duration> },
    Lasting(String),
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

    /// `read` is given each response that is a success, and may find that it needs another try.
    pub async fn post<T>(
        &mut self,
        body: &Value,
        read: impl AsyncFn(Response) -> Result<T, Trouble>,
    ) -> Fallible<T> {
        let mut tries = 0;
        loop {
            sleep_until(self.not_before).await;
            let (cause, retry_after) = match async { read(self.send(body).await?).await }.await {
                Ok(reply) => return Ok(reply),
                Err(Trouble::Lasting(cause)) => return Err(cause),
                Err(Trouble::Passing { cause, retry_after }) => (cause, retry_after),
            };
            let wait = retry_after.unwrap_or(FIRST_BACKOFF * (1 << tries)).min(MAX_WAIT);
            (self.not_before, tries) = (Instant::now() + wait, tries + 1);
            if tries == MAX_TRIES {
                return Err(cause);
            }
            tracing::info!(?wait, "the agent's server will be asked again");
        }
    }

    async fn send(&self, body: &Value) -> Result<Response, Trouble> {
        let request = self.client.post(self.url.clone()).json(body).headers(self.headers.clone());
        let response = request.send().await.map_err(|error| Trouble::passing(unreachable(error)))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let retry_after = response.headers().get(RETRY_AFTER).and_then(|it| wait_of(it.to_str().ok()?));
        let text = text_of(response).await.unwrap_or_default();
        let json: Value = serde_json::from_str(&text).unwrap_or_default();
        let words = json["error"]["message"].as_str().or(json["message"].as_str()).unwrap_or(text.trim());
        let cause = format!("its server answered {status}: {words}");
        Err(match status.as_u16() {
            408 | 429 | 500.. => Trouble::Passing { cause, retry_after },
            _ => Trouble::Lasting(cause),
        })
    }
}

impl Trouble {
    pub fn passing(cause: impl ToString) -> Self {
        Self::Passing { cause: cause.to_string(), retry_after: None }
    }
}

/// It ends one byte past the limit.
pub(super) fn body_of(response: Response) -> impl AsyncRead + Unpin {
    let chunks = response.bytes_stream().map_err(|error| io::Error::other(unreachable(error)));
    StreamReader::new(chunks).take(MAX_REPLY_BYTES + 1)
}

pub(super) async fn text_of(response: Response) -> Result<String, Trouble> {
    let mut bytes = Vec::new();
    body_of(response).read_to_end(&mut bytes).await.map_err(Trouble::passing)?;
    if bytes.len() as u64 > MAX_REPLY_BYTES {
        return Err(Trouble::Lasting(format!("its reply is over {} MiB", MAX_REPLY_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn unreachable(error: reqwest::Error) -> String {
    format!("its server cannot be reached: {}", ccl_client::root_cause(error))
}

/// Seconds, or a date.
fn wait_of(retry_after: &str) -> Option<Duration> {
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
        assert!((2000..=3000).contains(&wait_of(&soon).unwrap().as_secs()));
        assert_eq!(wait_of("1.5"), Some(Duration::from_millis(1500)));
        assert_eq!(["-1", "NaN", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"].map(wait_of), [None; 4]);
    }
}
