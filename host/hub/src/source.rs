//! Where an index is, and how to read the files beside it.

use std::fmt;
use std::path::{Path, PathBuf};

use ccl_error::{AtPath, Result};
use ccl_files::{InnerPath, UNSAFE_PATH, disk};
use url::Url;

use crate::fetch::{self, Fetcher};

pub const INDEX_FILE: &str = "index.json";
/// What the starter index is called in a loadout and in results.
pub const BUILT_IN_SOURCE: &str = "built_in";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Folder(PathBuf),
    Web(Url),
}

impl Source {
    /// Parses a folder or a URL, or that of its `index.json`. A relative path starts at `base`.
    pub fn new(text: &str, base: &Path) -> std::result::Result<Self, String> {
        let text = match text.strip_suffix(INDEX_FILE) {
            Some(folder) if folder.ends_with(['/', '\\']) => folder,
            _ => text,
        };
        if !text.contains("://") {
            return Ok(Self::Folder(base.join(text)));
        }
        let url = Url::parse(text).map_err(|error| format!("a source is not a URL: {error}"))?;
        match (url.scheme(), url.to_file_path()) {
            ("file", Ok(folder)) => Ok(Self::Folder(folder)),
            _ if fetch::is_web(&url) => Ok(Self::Web(url)),
            (scheme, _) => Err(format!("a source must be a folder or an http(s) URL, not {scheme}://")),
        }
    }

    pub(crate) fn read(&self, path: &str, fetcher: &Fetcher, max_bytes: u64) -> Result<Vec<u8>> {
        let path = InnerPath::new(path)?;
        match self {
            Self::Folder(folder) => {
                let file = path.inside(folder);
                if !file.canonicalize().at(&file)?.starts_with(folder.canonicalize().at(folder)?) {
                    let message = format!("{} is a link that leaves the index's folder", file.display());
                    return Err(UNSAFE_PATH.because(message));
                }
                disk::read(&file, max_bytes)
            }
            Self::Web(folder) => {
                let mut url = folder.clone();
                url.path_segments_mut().expect("a web URL has a path").pop_if_empty().extend(path.names());
                fetcher.get(&url, max_bytes)
            }
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(formatter),
            Self::Web(url) => fetch::shown(url).fmt(formatter),
        }
    }
}
