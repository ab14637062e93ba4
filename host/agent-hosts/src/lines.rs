//! Streams with one JSON value on each line, as MCP, ACP and an Owner's outputs use them.

use std::io;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

/// The limit is high because an agent may report a whole file in one update.
pub const MAX_LINE_BYTES: usize = 8 << 20;

/// Lines of bounded length. Reading is cancel-safe.
pub struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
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
}
