use ccl_manifest::{Kind, Manifest};
use serde_json::json;

use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lineup::Lineup;
use crate::output::Printed;
use crate::text::{bytes, plain};

#[derive(clap::Args)]
pub struct Args {
    /// A .wasm file, a module's id, or a project's folder, which is built first
    #[arg(value_name = "FILE")]
    module: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let entry = Lineup::of_workspace(context)?.find(&self.module)?;
        let module = context
            .sandbox()?
            .load(&entry.file)
            .map_err(|error| CliError::from(error).about(&self.module))?;
        let manifest = entry.manifest();
        let Manifest { id, version, kind, api, description, .. } = manifest;
        let inputs: Vec<_> = manifest.inputs.properties().map(|(name, _)| name.as_str()).collect();
        let facts = [
            ("it says", format!("\"{description}\"")),
            ("it may", may_do(manifest)),
            ("inputs", listed(&inputs)),
            ("imports", listed(&module.imports)),
            ("size", bytes(module.file_bytes as u64)),
            ("sha256", module.sha256.clone()),
        ];
        let facts: String = facts.map(|(name, fact)| format!("  {name:<8} {}\n", plain(&fact))).concat();
        let text = format!(
            "{id} {version} is a {kind} (API {api}), and it links.\n{facts}\
             Like every module, it has no files, network or environment."
        );
        let json = json!({
            "ok": true,
            "manifest": manifest,
            "may": may_do(manifest),
            "imports": module.imports,
            "size_bytes": module.file_bytes,
            "sha256": module.sha256,
            "cached": module.was_cached,
        });
        Ok(Printed::json(json).or_text(text))
    }
}

fn may_do(manifest: &Manifest) -> String {
    match (&manifest.trigger, manifest.kind) {
        (Some(binding), _) => format!(
            "start {} as a reflex, for up to {} ms, once you enable it",
            binding.behavior, binding.timeout_ms
        ),
        (None, Kind::Perception) => {
            format!("emit these events: {}", listed(&Vec::from_iter(manifest.events.keys())))
        }
        _ => format!(
            "ask for these Actions: {}",
            listed(&Vec::from_iter(manifest.actions.iter().map(|it| it.id())))
        ),
    }
}

fn listed(items: &[impl ToString]) -> String {
    let items: Vec<_> = items.iter().map(ToString::to_string).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}
