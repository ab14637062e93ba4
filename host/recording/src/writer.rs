use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use crate::Header;
use crate::line::{Line, push_line};

/// Higher levels take much longer, for a file that is little smaller.
const COMPRESSION: Compression = Compression::new(3);

/// Makes a recording's file. One that is dropped without [`Self::finish`] reads as cut short.
pub struct Writer<W: Write>(GzEncoder<W>);

impl<W: Write> Writer<W> {
    pub fn new(file: W, header: &Header) -> io::Result<Self> {
        let mut writer = Self(GzEncoder::new(file, COMPRESSION));
        writer.write(header).map(|()| writer)
    }

    /// Takes what a [`crate::Recorder`] or [`crate::WorldRecorder`] gave.
    pub fn append(&mut self, lines: &[u8]) -> io::Result<()> {
        self.0.write_all(lines)
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.write(&Line::End {})?;
        self.0.finish()
    }

    fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        let mut bytes = Vec::new();
        push_line(&mut bytes, line);
        self.append(&bytes)
    }
}
