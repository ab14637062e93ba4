//! Downloads, each with a limit on its size and on its time.

use std::time::Duration;

use ccl_client::{Redirects, http_client};
use ccl_error::{Error, Result};
use ccl_files::disk::too_large;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::{Client, RequestBuilder, Response};
use url::Url;

use crate::Login;
use crate::error::{DOWNLOAD_FAILED, DOWNLOAD_TIMEOUT, IO_ERROR, root_cause};

#[derive(Clone)]
pub struct Fetcher {
    /// The limit for the whole of one download, however slowly its bytes come.
    pub time_limit: Duration,
    /// For pushes to an OCI registry, and pulls from a private one.
    pub login: Option<Login>,
}

impl Fetcher {
    pub const fn anonymous(time_limit: Duration) -> Self {
        Self { time_limit, login: None }
    }

    pub fn get(&self, url: &Url, max_bytes: u64) -> Result<Vec<u8>> {
        let download = async { body(send(client(url)?.get(url.clone())).await?, max_bytes).await };
        self.run(download).map_err(|error| error.about(shown(url)))
    }

    pub(crate) fn run<T>(&self, transfer: impl Future<Output = Result<T>>) -> Result<T> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| IO_ERROR.because(error))?;
        let result = runtime.block_on(async { tokio::time::timeout(self.time_limit, transfer).await });
        // A name lookup cannot be cancelled, and is not worth waiting for.
        runtime.shutdown_background();
        let too_slow = || format!("it took more than {} s", self.time_limit.as_secs_f64());
        result.unwrap_or_else(|_| Err(DOWNLOAD_TIMEOUT.because(too_slow())))
    }
}

pub fn client(url: &Url) -> Result<Client> {
    http_client(url, Redirects::Follow).map_err(|error| DOWNLOAD_FAILED.because(error))
}

pub async fn send(request: RequestBuilder) -> Result<Response> {
    request.send().await.map_err(failed)
}

pub async fn body(mut response: Response, max_bytes: u64) -> Result<Vec<u8>> {
    if !response.status().is_success() {
        return Err(DOWNLOAD_FAILED.because(format!("the server answered {}", response.status())));
    }
    if response.content_length().is_some_and(|announced| announced > max_bytes) {
        return Err(too_large(max_bytes));
    }
    let progress = progress(response.content_length());
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        if (bytes.len() + chunk.len()) as u64 > max_bytes {
            return Err(too_large(max_bytes));
        }
        bytes.extend_from_slice(&chunk);
        progress.inc(chunk.len() as u64);
    }
    Ok(bytes)
}

/// A progress bar. It is drawn on stderr, and only if that is a terminal.
fn progress(total_bytes: Option<u64>) -> ProgressBar {
    let (bar, template) = match total_bytes {
        Some(total) => (ProgressBar::new(total), "downloading {wide_bar} {bytes}/{total_bytes}"),
        None => (ProgressBar::no_length(), "downloading {spinner} {bytes}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

fn failed(error: reqwest::Error) -> Error {
    let problem = if error.is_timeout() { DOWNLOAD_TIMEOUT } else { DOWNLOAD_FAILED };
    problem.because(root_cause(&error.without_url()))
}

/// The URL without the parts that may hold a secret.
pub fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

pub fn web_url(text: &str) -> std::result::Result<Url, String> {
    Url::parse(text)
        .ok()
        .filter(is_web)
        .ok_or_else(|| "it must be a URL that begins with http:// or https://".into())
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}
