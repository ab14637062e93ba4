//! Listing and describing the modules of one kind.

use std::collections::BTreeMap;

use ccl_error::Result;
use ccl_game::Name;
use ccl_game::event::Fields;
use ccl_manifest::{
    Binding, Entry, EventDeclaration, Grant, Kind, MAX_MANIFEST_BYTES, ModuleId, Origin, Schema, Unusable,
};
use semver::Version;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::Modules;
use super::description::{Description, MAX_SUMMARY_CHARS};
use crate::text::ShownPath;
use crate::workspace::Context;

#[derive(Debug)]
pub struct ModuleList {
    kind: Kind,
    pub usable: Vec<ListedModule>,
    pub unusable: Vec<Unusable>,
}

#[derive(Debug, Serialize)]
pub struct ListedModule {
    pub id: ModuleId,
    pub version: Version,
    pub origin: Origin,
    pub enabled: bool,
    pub inputs: Schema,
    #[serde(flatten)]
    pub description: Description,
    #[serde(flatten)]
    pub details: KindDetails,
}

/// `actions` and `configured` are none for a module that cannot run.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum KindDetails {
    Behavior { actions: Option<Grant> },
    Perception { events: Vec<Name>, configured: Option<Fields> },
    Trigger { actions: Option<Grant>, configured: Option<Fields>, trigger: Binding },
}

#[derive(Debug, Serialize)]
pub struct ModuleInfo {
    #[serde(flatten)]
    pub module: ListedModule,
    pub kind: Kind,
    pub api: u32,
    pub path: Option<ShownPath>,
    pub unusable: Option<Box<Unusable>>,
    /// Only a Perception has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event_declarations: Option<BTreeMap<Name, EventDeclaration>>,
}

/// The usable modules are named by their kind, as `behaviors`.
impl Serialize for ModuleList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry(&format!("{}s", self.kind.id()), &self.usable)?;
        map.serialize_entry("unusable", &self.unusable)?;
        map.end()
    }
}

pub fn list(context: &Context, kind: Kind) -> Result<ModuleList> {
    Ok(list_of(&Modules::discover(context)?, kind))
}

pub(crate) fn list_of(modules: &Modules, kind: Kind) -> ModuleList {
    let may_be_of_kind = |unusable: &&Unusable| unusable.kind.is_none_or(|its| its == kind);
    let mut unusable: Vec<_> = modules.catalog.unusable().iter().filter(may_be_of_kind).cloned().collect();
    let mut usable = Vec::new();
    for entry in modules.catalog.of_kind(kind) {
        match modules.terms(entry) {
            Ok(_) => usable.push(ListedModule::new(modules, entry, MAX_SUMMARY_CHARS)),
            Err(why) => unusable.push(*why),
        }
    }
    ModuleList { kind, usable, unusable }
}

pub fn info(context: &Context, kind: Kind, name: &str) -> Result<ModuleInfo> {
    info_of(&Modules::discover(context)?, kind, name)
}

pub(crate) fn info_of(modules: &Modules, kind: Kind, name: &str) -> Result<ModuleInfo> {
    let entry = modules.catalog.find(name, Some(kind))?;
    Ok(ModuleInfo {
        module: ListedModule::new(modules, entry, MAX_MANIFEST_BYTES),
        kind,
        api: entry.manifest().api,
        path: entry.file.path().map(ShownPath::from),
        unusable: modules.terms(entry).err(),
        event_declarations: (kind == Kind::Perception).then(|| entry.manifest().events.clone()),
    })
}

impl ListedModule {
    pub(super) fn new(modules: &Modules, entry: &Entry, max_description_chars: usize) -> Self {
        let manifest = entry.manifest();
        let (actions, configured) =
            modules.terms(entry).ok().map(|terms| (terms.grant, terms.inputs)).unzip();
        let details = match (manifest.kind, manifest.trigger.clone()) {
            (_, Some(trigger)) => KindDetails::Trigger { actions, configured, trigger },
            (Kind::Perception, _) => {
                KindDetails::Perception { events: manifest.events.keys().cloned().collect(), configured }
            }
            _ => KindDetails::Behavior { actions },
        };
        Self {
            id: manifest.id.clone(),
            version: manifest.version.clone(),
            origin: entry.origin,
            enabled: modules.is_enabled(entry),
            inputs: manifest.inputs.clone(),
            description: Description::of(entry, max_description_chars),
            details,
        }
    }
}
