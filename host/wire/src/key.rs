use std::fmt;

use serde::Deserialize;

const HIDDEN: &str = "[key hidden]";

/// An account's key. It cannot be printed or serialized by accident.
#[derive(Clone, PartialEq, Eq, Deserialize)]
pub struct Key(String);

impl Key {
    /// Drops the white space that a file or a paste leaves around a key.
    pub fn new(key: &str) -> Self {
        Self(key.trim().to_owned())
    }

    /// The key's text. Use it only for the credentials file and for requests.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Replaces the key in `text`. A server or a proxy may quote the request, and so the key, in its
    /// answer.
    pub fn hide_in(&self, text: &str) -> String {
        if self.0.is_empty() { text.to_owned() } else { text.replace(&self.0, HIDDEN) }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}
