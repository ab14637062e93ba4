//! `list` and `info`, which the three kinds share.

use ccl_manifest::{Entry, Kind, MAX_MANIFEST_BYTES, Unusable};
use serde_json::{Value, json};

use super::hub::shown::{MAX_SUMMARY_CHARS, add_description};
use crate::context::Context;
use crate::error::Result;
use crate::modules::Modules;
use crate::output::Printed;

#[derive(clap::Args)]
pub struct Named {
    /// The module's id, or its name alone if no other has it
    pub id: String,
}

pub fn list(context: &Context, kind: Kind) -> Result<Printed> {
    let modules = Modules::discover(context)?;
    let mut usable = Vec::new();
    let is_ours = |unusable: &&Unusable| unusable.kind.is_none_or(|its| its == kind);
    let mut unusable: Vec<_> = modules.catalog.unusable().iter().filter(is_ours).cloned().collect();
    for entry in modules.catalog.of_kind(kind) {
        match modules.terms(entry) {
            Ok(_) => usable.push(describe(&modules, entry)),
            Err(why) => unusable.push(*why),
        }
    }
    Ok(Printed::json(json!({format!("{}s", kind.id()): usable, "unusable": unusable})))
}

pub fn info(context: &Context, kind: Kind, name: &str) -> Result<Printed> {
    let modules = Modules::discover(context)?;
    let entry = modules.catalog.find(name, Some(kind))?;
    let mut info = describe_within(&modules, entry, MAX_MANIFEST_BYTES);
    info["kind"] = json!(kind);
    info["api"] = json!(entry.manifest().api);
    info["path"] = json!(entry.file.path().map(|path| path.to_string_lossy()));
    info["unusable"] = json!(modules.terms(entry).err());
    if kind == Kind::Perception {
        info["event_declarations"] = json!(entry.manifest().events);
    }
    Ok(Printed::json(info))
}

pub fn describe(modules: &Modules, entry: &Entry) -> Value {
    describe_within(modules, entry, MAX_SUMMARY_CHARS)
}

fn describe_within(modules: &Modules, entry: &Entry, most_chars: usize) -> Value {
    let (manifest, terms) = (entry.manifest(), modules.terms(entry).ok());
    let mut described = json!({
        "id": manifest.id,
        "version": manifest.version,
        "origin": entry.origin,
        "enabled": modules.is_enabled(entry),
        "inputs": manifest.inputs,
    });
    add_description(&mut described, entry, most_chars);
    if manifest.kind == Kind::Perception {
        described["events"] = json!(Vec::from_iter(manifest.events.keys()));
    } else {
        described["actions"] = json!(terms.as_ref().map(|terms| &terms.grant));
    }
    if manifest.kind != Kind::Behavior {
        described["configured"] = json!(terms.map(|terms| terms.inputs));
    }
    if let Some(binding) = &manifest.trigger {
        described["trigger"] = json!(binding);
    }
    described
}
