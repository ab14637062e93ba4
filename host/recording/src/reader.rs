use std::io::{self, BufRead, BufReader, Read};

use flate2::read::MultiGzDecoder;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::line::{FORMAT, VERSION};
use crate::{Decoder, Entry, Header};

/// Far more than any epoch holds, and little enough that a small file cannot unpack without end.
const MAX_LINE_BYTES: u64 = 32 << 20;

/// Gives a recording's entries in order, as far as they go.
pub struct Reader<R> {
    pub header: Header,
    lines: BufReader<MultiGzDecoder<R>>,
    lines_read: u64,
    decoder: Decoder,
    ending: Option<Ending>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Complete,
    Truncated,
    Damaged { line: u64, cause: String },
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("it is not a recording, or ends before its first line")]
    NotARecording,
    #[error("it has format version {0}, and this ccl reads up to {VERSION}")]
    TooNew(u64),
}

impl<R: Read> Reader<R> {
    pub fn new(file: R) -> Result<Self, OpenError> {
        let mut lines = BufReader::new(MultiGzDecoder::new(file));
        let first: Value = read_line(&mut lines).map_err(|_| OpenError::NotARecording)?;
        match first["version"].as_u64().filter(|_| first["format"] == FORMAT) {
            Some(version) if version > VERSION => Err(OpenError::TooNew(version)),
            Some(_) => {
                let header = serde_json::from_value(first).map_err(|_| OpenError::NotARecording)?;
                Ok(Self { header, lines, lines_read: 1, decoder: Decoder::default(), ending: None })
            }
            None => Err(OpenError::NotARecording),
        }
    }

    /// None while there may be more entries.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// Of the latest [`Entry::World`].
    pub fn overview(&self) -> &Value {
        &self.decoder.overview
    }

    fn read(&mut self) -> io::Result<Option<Entry>> {
        self.lines_read += 1;
        match self.decoder.decode(read_line(&mut self.lines)?)? {
            // The checksum comes after the last line.
            None => self.lines.fill_buf().map(|_| None),
            entry => Ok(entry),
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        if self.ending.is_none() {
            self.ending = Some(match self.read() {
                Ok(Some(entry)) => return Some(entry),
                Ok(None) => Ending::Complete,
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ending::Truncated,
                Err(error) => Ending::Damaged { line: self.lines_read, cause: error.to_string() },
            });
        }
        None
    }
}

fn read_line<T: DeserializeOwned>(lines: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    match lines.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 {
        _ if line.ends_with(b"\n") => serde_json::from_slice(&line).map_err(io::Error::other),
        MAX_LINE_BYTES => Err(io::Error::other("the line is too long")),
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}
