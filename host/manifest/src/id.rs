use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use ccl_game::Name;
use serde::{Deserialize, Serialize};

const MAX_PART_CHARS: usize = 48;

/// `publisher/name`. Its few characters are safe in a path, a URL and a terminal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ModuleId(Name);

impl ModuleId {
    /// The publisher of the starter modules.
    pub const BUILT_IN: &str = "ccl";
    /// The publisher of one's own modules.
    pub const LOCAL: &str = "local";

    pub fn publisher(&self) -> &str {
        self.0.split_once('/').map_or("", |(publisher, _)| publisher)
    }

    pub fn name(&self) -> &str {
        self.0.split_once('/').map_or("", |(_, name)| name)
    }

    /// The same name under another publisher.
    pub fn under(&self, publisher: &str) -> Result<Self, String> {
        format!("{publisher}/{}", self.name()).parse()
    }

    /// The same name among one's own modules.
    pub fn as_local(&self) -> Self {
        Self(format!("{}/{}", Self::LOCAL, self.name()).as_str().into())
    }

    pub fn is_local(&self) -> bool {
        self.publisher() == Self::LOCAL
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether the text is this id, or its name alone.
    pub(crate) fn matches(&self, id_or_name: &str) -> bool {
        self.as_str() == id_or_name || self.name() == id_or_name
    }
}

/// Lower-case letters and digits, with `-` or `_` after the first.
pub(crate) fn is_plain_word(part: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    part.len() <= MAX_PART_CHARS
        && part.starts_with(is_plain)
        && part.chars().all(|c| is_plain(c) || c == '-' || c == '_')
}

impl FromStr for ModuleId {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        match id.split_once('/') {
            Some((publisher, name)) if is_plain_word(publisher) && is_plain_word(name) => Ok(Self(id.into())),
            _ => Err(format!(
                "the id {id:?} must be publisher/name, such as \"local/shadow\": each part is up to \
                 {MAX_PART_CHARS} lower-case ASCII letters, digits, `-` and `_`"
            )),
        }
    }
}

impl TryFrom<String> for ModuleId {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        id.parse()
    }
}

impl Deref for ModuleId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ModuleId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
