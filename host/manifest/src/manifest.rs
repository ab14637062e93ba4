use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use ccl_game::event::VISUAL_PREFIX;
use ccl_game::{Name, Permission};
use serde::{Deserialize, Serialize};

use crate::id::is_plain_word;
use crate::{MAX_MANIFEST_BYTES, ManifestError, ModuleId, OPTIONAL_PACKAGES, Schema};

/// A reflex overrides the agent, so it may not do so for long.
const MAX_REFLEX_MS: u32 = 120_000;
/// A type must leave room for its message on a Monitor line.
const MAX_EVENT_TYPE_CHARS: usize = 64;
/// Added to the `api` of an embedded manifest that has `requires`. ccl 0.8.0 would call that key a
/// mistake, but it reads `api` first, and a higher one makes it ask for an update.
const REQUIRES_API_OFFSET: u32 = 100;

/// The Actions that a Behavior asks for, or is allowed.
pub type Grant = BTreeSet<Permission>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub id: ModuleId,
    pub version: semver::Version,
    pub kind: Kind,
    /// The major version of the kind's WIT package, which versions the manifest too.
    pub api: u32,
    /// The WIT packages that it imports beside its world. Embedding the manifest fills them in.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub requires: BTreeSet<String>,
    pub description: String,
    #[serde(default, skip_serializing_if = "Grant::is_empty")]
    pub actions: Grant,
    #[serde(default, skip_serializing_if = "Schema::is_empty")]
    pub inputs: Schema,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub events: BTreeMap<Name, EventDeclaration>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trigger: Option<Binding>,
    /// The author's own notes, such as a licence. ccl carries them, and reads none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub metadata: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Behavior,
    Perception,
    Trigger,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventDeclaration {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default)]
    pub delivery: Delivery,
    #[serde(default)]
    pub urgency: Urgency,
    #[serde(default, skip_serializing_if = "Schema::is_empty")]
    pub payload: Schema,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    #[default]
    MonitorAndEvents,
    EventsOnly,
    InternalOnly,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    #[default]
    Spatial,
    Key,
}

/// The one Behavior that a Trigger may start, and on what terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Binding {
    pub behavior: ModuleId,
    #[serde(default)]
    pub priority: i32,
    #[serde(default)]
    pub cooldown_ms: u32,
    #[serde(default = "default_timeout_ms")]
    pub timeout_ms: u32,
}

const fn default_timeout_ms() -> u32 {
    10_000
}

/// What a module needs of ccl. It is read first, because a later manifest may have fields that this
/// ccl would call mistakes.
#[derive(Deserialize)]
struct Needs {
    kind: Kind,
    api: u32,
    #[serde(default)]
    requires: BTreeSet<String>,
}

impl Needs {
    fn check(self) -> Result<(), ManifestError> {
        let Self { kind, api, requires } = self;
        let api = api_without_offset(api, &requires);
        if api > kind.api() {
            return Err(ManifestError::TooNew { kind, api });
        }
        match requires.into_iter().find(|package| !OPTIONAL_PACKAGES.contains(&package.as_str())) {
            Some(package) => Err(ManifestError::UnknownPackage { kind, package }),
            None => Ok(()),
        }
    }
}

impl Manifest {
    /// From an author's `ccl-module.toml`.
    pub fn from_toml(text: &str) -> Result<Self, ManifestError> {
        check_size(text.len())?;
        if let Ok(needs) = toml::from_str::<Needs>(text) {
            needs.check()?;
        }
        let manifest: Self = toml::from_str(text).map_err(ManifestError::malformed)?;
        manifest.checked()
    }

    pub fn from_json(json: &[u8]) -> Result<Self, ManifestError> {
        check_size(json.len())?;
        if let Ok(needs) = serde_json::from_slice::<Needs>(json) {
            needs.check()?;
        }
        // The error quotes keys from the file. A newline in one must not start a new line of our message.
        let malformed =
            |error: serde_json::Error| ManifestError::malformed(error.to_string().replace('\n', "\\n"));
        let manifest: Self = serde_json::from_slice(json).map_err(malformed)?;
        manifest.checked()
    }

    /// As it is embedded in a module.
    pub fn to_json(&self) -> Result<Vec<u8>, ManifestError> {
        serde_json::to_vec(&self.as_written()).map_err(ManifestError::malformed)
    }

    /// With the `api` that makes an older ccl refuse it, if it requires a package.
    pub fn as_written(&self) -> Self {
        let offset = if self.requires.is_empty() { 0 } else { REQUIRES_API_OFFSET };
        Self { api: self.api + offset, ..self.clone() }
    }

    fn checked(mut self) -> Result<Self, ManifestError> {
        self.api = api_without_offset(self.api, &self.requires);
        self.check_kind().map_err(ManifestError::Malformed)?;
        self.check_names_and_schemas().map_err(ManifestError::Malformed)?;
        Ok(self)
    }

    fn check_kind(&self) -> Result<(), String> {
        let kind = self.kind;
        if self.api != kind.api() {
            return Err(format!("`api` must be {} for a {kind}", kind.api()));
        }
        for (field, is_set, owner) in [
            ("actions", !self.actions.is_empty(), Kind::Behavior),
            ("events", !self.events.is_empty(), Kind::Perception),
            ("trigger", self.trigger.is_some(), Kind::Trigger),
        ] {
            if is_set && kind != owner {
                return Err(format!("only a {owner} may have `{field}`, and this is a {kind}"));
            }
        }
        match (&self.trigger, kind) {
            (None, Kind::Trigger) => Err("a Trigger needs a `[trigger]` table with `behavior`".into()),
            (Some(binding), _) if !(1..=MAX_REFLEX_MS).contains(&binding.timeout_ms) => {
                Err(format!("`trigger.timeout_ms` must be from 1 to {MAX_REFLEX_MS}"))
            }
            _ => Ok(()),
        }
    }

    fn check_names_and_schemas(&self) -> Result<(), String> {
        if let Some(key) = self.metadata.keys().find(|key| !is_plain_word(key)) {
            return Err(format!("the key {key:?} in `metadata` must be a plain word in lower-case ASCII"));
        }
        self.inputs.check("inputs")?;
        for (name, event) in &self.events {
            if !is_visual_event_type(name) {
                return Err(format!(
                    "the event {name:?} must be named like \"visual.body_seen\": `{VISUAL_PREFIX}` and then \
                     lower-case ASCII, up to {MAX_EVENT_TYPE_CHARS} characters in all"
                ));
            }
            event.payload.check(&format!("events.{name:?}.payload"))?;
        }
        Ok(())
    }
}

pub fn api_without_offset(api: u32, requires: &BTreeSet<String>) -> u32 {
    let has_offset = !requires.is_empty() && api > REQUIRES_API_OFFSET;
    if has_offset { api - REQUIRES_API_OFFSET } else { api }
}

fn is_visual_event_type(name: &str) -> bool {
    let Some(words) = name.strip_prefix(VISUAL_PREFIX) else { return false };
    name.len() <= MAX_EVENT_TYPE_CHARS && words.split('.').all(is_plain_word)
}

fn check_size(bytes: usize) -> Result<(), ManifestError> {
    if bytes > MAX_MANIFEST_BYTES { Err(ManifestError::ManifestTooLarge) } else { Ok(()) }
}

impl Kind {
    pub const fn api(self) -> u32 {
        match self {
            Self::Behavior => 3,
            Self::Perception => 2,
            Self::Trigger => 4,
        }
    }

    pub const fn id(self) -> &'static str {
        match self {
            Self::Behavior => "behavior",
            Self::Perception => "perception",
            Self::Trigger => "trigger",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Behavior => "Behavior",
            Self::Perception => "Perception",
            Self::Trigger => "Trigger",
        })
    }
}
