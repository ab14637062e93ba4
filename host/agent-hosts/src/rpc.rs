//! JSON-RPC 2.0 with one message on each line, as MCP and ACP use it.

use std::io;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

/// The limit is high because an agent may report a whole file in one update.
pub const MAX_LINE_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Request { id: Value, method: String, params: Value },
    Notification { method: String, params: Value },
    Response { id: Value, result: Result<Value, Error> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub code: i64,
    pub message: String,
}

/// Lines of bounded length. Reading is cancel-safe.
pub struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
}

impl Error {
    pub const PARSE: i64 = -32700;
    pub const INVALID_REQUEST: i64 = -32600;
    pub const NO_METHOD: i64 = -32601;
    pub const INVALID_PARAMS: i64 = -32602;

    pub fn new(code: i64, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
    }

    pub fn no_method() -> Self {
        Self::new(Self::NO_METHOD, "Method not found")
    }
}

impl Message {
    pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Self {
        Self::Request { id: id.into(), method: method.into(), params }
    }

    pub fn notification(method: &str, params: Value) -> Self {
        Self::Notification { method: method.into(), params }
    }

    /// Parses one line. Both sides number their own requests, so only `method` tells a request from a
    /// response.
    pub fn parse(line: &str) -> Result<Self, Error> {
        let mut fields: Value = ccl_wire::parse(line).map_err(|error| Error::new(Error::PARSE, error))?;
        let mut take = |name| fields.get_mut(name).map(Value::take);
        let params = take("params").unwrap_or_default();
        match (
            take("id"),
            take("method"),
            take("result"),
            take("error").and_then(|it| serde_json::from_value(it).ok()),
        ) {
            (Some(id), Some(Value::String(method)), ..) => Ok(Self::Request { id, method, params }),
            (None, Some(Value::String(method)), ..) => Ok(Self::Notification { method, params }),
            (Some(id), None, _, Some(error)) => Ok(Self::Response { id, result: Err(error) }),
            (Some(id), None, Some(result), _) => Ok(Self::Response { id, result: Ok(result) }),
            _ => Err(Error::new(Error::INVALID_REQUEST, "Not a JSON-RPC message")),
        }
    }

    pub async fn write(&self, to: &mut (impl AsyncWrite + Unpin)) -> io::Result<()> {
        let mut message = match self {
            Self::Request { id, method, params } => json!({"id": id, "method": method, "params": params}),
            Self::Notification { method, params } => json!({"method": method, "params": params}),
            Self::Response { id, result: Ok(result) } => json!({"id": id, "result": result}),
            Self::Response { id, result: Err(error) } => json!({"id": id, "error": error}),
        };
        message["jsonrpc"] = "2.0".into();
        write_line(to, &message).await
    }
}

/// Writes and flushes one line, which no text in the value can end.
pub async fn write_line(to: &mut (impl AsyncWrite + Unpin), value: &Value) -> io::Result<()> {
    to.write_all((ccl_mailbox::safe_json(value) + "\n").as_bytes()).await?;
    to.flush().await
}

impl<R: AsyncRead + Unpin> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::new(reader), line: Vec::new() }
    }

    /// The next line that is not blank, or none at the end. One over [`MAX_LINE_BYTES`] is an error.
    pub async fn next_line(&mut self) -> io::Result<Option<String>> {
        loop {
            let room = (MAX_LINE_BYTES + 1).saturating_sub(self.line.len());
            (&mut self.reader).take(room as u64).read_until(b'\n', &mut self.line).await?;
            if self.line.len() > MAX_LINE_BYTES {
                let cause = format!("a line is over {MAX_LINE_BYTES} bytes");
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
            let line = std::mem::take(&mut self.line);
            if line.is_empty() {
                return Ok(None);
            }
            if !line.trim_ascii().is_empty() {
                return Ok(Some(String::from_utf8_lossy(line.trim_ascii()).into_owned()));
            }
        }
    }

    /// Reads the next message. The inner error is for a line that is not a message, and reading can go on
    /// after it.
    pub async fn next_message(&mut self) -> io::Result<Option<Result<Message, Error>>> {
        Ok(self.next_line().await?.as_deref().map(Message::parse))
    }
}
