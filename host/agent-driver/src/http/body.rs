//! Reading a response's body, whole or as server-sent events, up to a limit.

use std::io;

use futures_util::{Stream, TryStreamExt, stream};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;
use sse_stream::SseByteStream;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio_util::io::{ReaderStream, StreamReader};

use super::endpoint::{RequestError, unreachable};

const MAX_REPLY_BYTES: u64 = 10 << 20;

pub(super) fn is_event_stream(response: &Response) -> bool {
    let kind = response.headers().get(CONTENT_TYPE);
    kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"))
}

/// Each `data` line of the events. Some servers leave out the blank line that ends an event.
pub(super) fn data_lines(response: Response) -> impl Stream<Item = Result<String, RequestError>> + Unpin {
    let bytes = ReaderStream::new(bounded(response).chain(&b"\n\n"[..]));
    let events = SseByteStream::new(bytes).map_err(RequestError::transient);
    let lines = events.map_ok(|event| {
        let data = event.data.unwrap_or_default();
        let lines = data.lines().map(str::trim).filter(|line| !line.is_empty());
        stream::iter(lines.map(|line| Ok(line.to_owned())).collect::<Vec<_>>())
    });
    lines.try_flatten()
}

pub(super) async fn text_of(response: Response) -> Result<String, RequestError> {
    let mut bytes = Vec::new();
    bounded(response).read_to_end(&mut bytes).await.map_err(RequestError::transient)?;
    if bytes.len() as u64 > MAX_REPLY_BYTES {
        return Err(RequestError::Permanent(format!("its reply is over {} MiB", MAX_REPLY_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) fn parse_json(text: &str) -> Result<Value, RequestError> {
    ccl_wire::parse(text).map_err(|_| RequestError::transient("its reply is not whole JSON"))
}

/// The body, cut one byte past the limit so that the caller can tell that it is too long.
fn bounded(response: Response) -> impl AsyncRead + Unpin {
    let chunks = response.bytes_stream().map_err(|error| io::Error::other(unreachable(error)));
    StreamReader::new(chunks).take(MAX_REPLY_BYTES + 1)
}
