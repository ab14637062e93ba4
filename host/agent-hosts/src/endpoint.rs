use std::time::Duration;

use ccl_client::Redirects;
use ccl_wire::Key;
use serde_json::Value;
use url::Url;

/// A URL that takes JSON and a bearer token. A failure never quotes its answer, which may quote the token.
pub(crate) struct Endpoint {
    url: Url,
    token: Key,
}

impl Endpoint {
    pub fn unless_empty(url: &str, token: &str) -> Result<Option<Self>, &'static str> {
        match Url::parse(url) {
            _ if url.is_empty() => Ok(None),
            Ok(url) if !url.username().is_empty() || url.password().is_some() => Err("must hold no password"),
            Ok(url) if matches!(url.scheme(), "http" | "https") => {
                Ok(Some(Self { url, token: Key::new(token) }))
            }
            _ => Err("must begin with http:// or https://"),
        }
    }

    pub async fn post(&self, body: &Value, timeout: Duration) -> Result<reqwest::Response, String> {
        let client =
            ccl_client::http_client(&self.url, Redirects::Refuse).map_err(|error| error.to_string())?;
        let mut request = client.post(self.url.clone()).json(body).timeout(timeout);
        if !self.token.expose().is_empty() {
            request = request.bearer_auth(self.token.expose());
        }
        match request.send().await.map_err(ccl_client::root_cause)? {
            response if response.status().is_success() => Ok(response),
            response => Err(format!("it answered {}", response.status())),
        }
    }
}
