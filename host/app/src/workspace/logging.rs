//! `tracing`, to a file of bounded size. Never to stderr, which adapters mix into the Owner's lines.

use std::path::Path;
use std::sync::Mutex;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::config::LogLevel;

/// There are two files: this much, and the same before it.
const MAX_FILE_BYTES: usize = 1 << 20;

pub fn start(path: &Path, level: LogLevel) {
    let level = match level {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
        LogLevel::Debug => Level::DEBUG,
    };
    let limit = ContentLimit::BytesSurpassed(MAX_FILE_BYTES);
    let file = FileRotate::new(path, AppendCount::new(1), limit, Compression::None, None);
    // Only our own crates: a library may log a URL, and the stream's carries the key.
    let ours = Targets::new().with_target("ccl", level);
    let lines = tracing_subscriber::fmt::layer().with_writer(Mutex::new(file)).log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(ours).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}
