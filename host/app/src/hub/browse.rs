//! Searching the indexes, which fetches no module.

use ccl_error::Result;
use ccl_hub::{Ignored, Loadout, Offer, PublicKey, Release};
use ccl_manifest::{Binding, Grant, Kind, MAX_MANIFEST_BYTES, Manifest, ModuleId};
use semver::Version;
use serde::Serialize;
use serde_json::{Value, json};

use super::{read_loadout, shown};
use crate::modules::description::{MAX_SUMMARY_CHARS, NOTICE, publishers_words};
use crate::workspace::Context;

const MAX_IGNORED_SHOWN: usize = 10;

#[derive(Debug, Serialize)]
pub struct SearchResults {
    notice: &'static str,
    pub modules: Vec<OfferedModule>,
    pub total: usize,
    /// Sources and records that could not be used.
    pub ignored: Vec<Ignored>,
    pub ignored_total: usize,
}

#[derive(Debug, Serialize)]
pub struct OfferedModule {
    pub id: ModuleId,
    pub version: Version,
    /// None for a kind that this ccl does not know.
    pub kind: Option<Kind>,
    pub publisher: String,
    pub publisher_description: String,
    pub source: String,
    pub compatible: bool,
    pub installed_version: Option<Version>,
}

#[derive(Debug, Serialize)]
pub struct OfferInfo {
    #[serde(flatten)]
    pub module: OfferedModule,
    notice: &'static str,
    pub publisher_key: Option<PublicKey>,
    /// None if no release is compatible.
    #[serde(flatten)]
    pub abilities: Option<Abilities>,
    pub releases: Vec<ListedRelease>,
}

#[derive(Debug, Serialize)]
pub struct Abilities {
    pub may: String,
    pub actions: Grant,
    pub trigger: Option<Binding>,
    pub publisher_inputs: Value,
    pub publisher_events: Value,
}

#[derive(Debug, Serialize)]
pub struct ListedRelease {
    pub version: Version,
    pub api: u32,
    pub compatible: bool,
    pub sha256: Option<String>,
}

/// The first `limit` modules that have all of the words.
pub fn search(context: &Context, words: &str, limit: usize) -> Result<SearchResults> {
    let (hub, loadout) = (super::open(context)?, read_loadout(context)?);
    let found = hub.search(words);
    let modules =
        found.iter().take(limit).map(|offer| OfferedModule::new(offer, &loadout, MAX_SUMMARY_CHARS));
    Ok(SearchResults {
        notice: NOTICE,
        modules: modules.collect(),
        total: found.len(),
        ignored: hub.ignored().iter().take(MAX_IGNORED_SHOWN).cloned().collect(),
        ignored_total: hub.ignored().len(),
    })
}

pub fn info(context: &Context, name: &str) -> Result<OfferInfo> {
    let hub = super::open(context)?;
    let offer = hub.find(name)?;
    let release = offer.preferred();
    Ok(OfferInfo {
        module: OfferedModule::new(offer, &read_loadout(context)?, MAX_MANIFEST_BYTES),
        notice: NOTICE,
        publisher_key: offer.publisher_key()?,
        abilities: release.is_compatible().then(|| release.manifest()).transpose()?.map(Abilities::of),
        releases: offer.releases.iter().map(ListedRelease::of).collect(),
    })
}

impl OfferedModule {
    fn new(offer: &Offer, loadout: &Loadout, max_description_chars: usize) -> Self {
        let (id, release) = (offer.id(), offer.preferred());
        let (heading, current) = (&release.heading, loadout.current(id));
        let kind = serde_json::from_value::<Kind>(json!(heading.kind)).ok();
        let installed_version = match id.publisher() {
            // Every starter is installed from the start, except the Triggers.
            ModuleId::BUILT_IN => {
                (current.is_some() || kind != Some(Kind::Trigger)).then_some(&heading.version)
            }
            _ => current.map(|installed| &installed.version),
        };
        Self {
            id: id.clone(),
            version: heading.version.clone(),
            kind,
            publisher: id.publisher().to_owned(),
            publisher_description: publishers_words(&heading.description, max_description_chars),
            source: offer.source(),
            compatible: release.is_compatible(),
            installed_version: installed_version.cloned(),
        }
    }
}

impl Abilities {
    fn of(manifest: Manifest) -> Self {
        let behavior = manifest.trigger.as_ref().map(|binding| &binding.behavior);
        Self {
            may: shown::may(manifest.kind, &manifest.actions, behavior),
            publisher_inputs: escaped(json!(manifest.inputs)),
            publisher_events: escaped(json!(manifest.events)),
            actions: manifest.actions,
            trigger: manifest.trigger,
        }
    }
}

impl ListedRelease {
    fn of(release: &Release) -> Self {
        Self {
            version: release.heading.version.clone(),
            api: release.heading.api,
            compatible: release.is_compatible(),
            sha256: release.sha256().ok(),
        }
    }
}

/// With every key and string made harmless.
fn escaped(value: Value) -> Value {
    let words = |text: &str| publishers_words(text, MAX_MANIFEST_BYTES);
    match value {
        Value::String(text) => words(&text).into(),
        Value::Array(items) => items.into_iter().map(escaped).collect(),
        Value::Object(fields) => fields.into_iter().map(|(name, it)| (words(&name), escaped(it))).collect(),
        other => other,
    }
}
