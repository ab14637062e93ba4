//! The modules' logs and costs. They are kept apart from what agents read.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::{fs, io};

use ccl_error::Result;
use ccl_game::Name;
use ccl_manifest::ModuleId;
use ccl_runtime::Stats;
use ccl_store::{GameId, Store};
use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use serde::{Deserialize, Serialize};

use crate::errors;

const LOG_FILE: &str = "modules.log";
const OLDER_LOG_FILE: &str = "modules.log.1";
const MAX_LOG_FILE_BYTES: usize = 2 << 20;
pub(crate) const STATS_KEY: &str = "module_stats";

/// A line that a module logged, or a record of its fault or refused output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoggedLine {
    pub game: GameId,
    pub tick: u32,
    pub module: Name,
    /// The module's own level, or `fault` or `refused`.
    pub level: Name,
    pub message: String,
}

pub(crate) struct ModuleLog(FileRotate<AppendCount>);

impl ModuleLog {
    pub fn open(folder: &Path) -> Self {
        let limit = ContentLimit::BytesSurpassed(MAX_LOG_FILE_BYTES);
        Self(FileRotate::new(folder.join(LOG_FILE), AppendCount::new(1), limit, Compression::None, None))
    }

    pub fn append(&mut self, lines: &[LoggedLine]) {
        let text: String = lines.iter().map(|line| serde_json::json!(line).to_string() + "\n").collect();
        if !text.is_empty()
            && let Err(error) = self.0.write_all(text.as_bytes())
        {
            tracing::warn!(%error, "the modules' log cannot be written");
        }
    }
}

/// Reads the modules' log in the account's folder, oldest line first.
pub fn module_log(folder: &Path) -> Result<Vec<LoggedLine>> {
    let mut lines = Vec::new();
    for path in [OLDER_LOG_FILE, LOG_FILE].map(|name| folder.join(name)) {
        match fs::read(&path) {
            // A kill can leave half a line.
            Ok(bytes) => lines
                .extend(bytes.split(|&b| b == b'\n').filter_map(|line| serde_json::from_slice(line).ok())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(errors::io(&path, &error)),
        }
    }
    Ok(lines)
}

/// Each module's costs in the latest game, as its Owner last stored them.
pub fn stored_stats(store: &Store) -> Result<BTreeMap<ModuleId, Stats>> {
    Ok(store.value(STATS_KEY)?.unwrap_or_default())
}
