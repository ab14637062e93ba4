use std::path::{Path, PathBuf};

use ccl_error::Result;

use crate::UNSAFE_PATH;

const MAX_PATH_BYTES: usize = 200;

/// An untrusted relative path that has been checked to stay inside its folder on every system.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InnerPath(String);

impl InnerPath {
    pub fn new(path: &str) -> Result<Self> {
        if path.len() <= MAX_PATH_BYTES && path.split('/').all(is_plain_name) {
            return Ok(Self(path.to_owned()));
        }
        Err(UNSAFE_PATH.because(format!(
            "a path must stay inside its folder, as plain names with `/` between them, up to \
             {MAX_PATH_BYTES} bytes in all, and this does not: {path:?}"
        )))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.split('/')
    }

    pub fn inside(&self, folder: &Path) -> PathBuf {
        self.names().fold(folder.to_owned(), |path, name| path.join(name))
    }
}

/// Windows drops a last dot or space, and opens a device for some names whatever follows them.
fn is_plain_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_device = ["con", "prn", "aux", "nul"].contains(&stem.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric));
    !(name.is_empty()
        || is_device
        || name.ends_with(['.', ' '])
        || name.contains(|c: char| c.is_control() || r#"\:*?"<>|"#.contains(c)))
}
