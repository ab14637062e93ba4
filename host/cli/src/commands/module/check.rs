use ccl_app::Context;
use ccl_app::authoring::check::check;
use ccl_app::text::{bytes, listed, plain};
use ccl_error::Result;
use ccl_manifest::Manifest;

use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// A .wasm file, a module's id, or a project's folder, which is built first
    #[arg(value_name = "FILE")]
    module: String,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let module = check(context, &self.module)?;
        let manifest = &module.manifest;
        let Manifest { id, version, kind, api, description, .. } = manifest;
        let inputs: Vec<_> = manifest.inputs.properties().map(|(name, _)| name.as_str()).collect();
        let facts = [
            ("it says", format!("\"{description}\"")),
            ("it may", module.may.clone()),
            ("inputs", listed(&inputs)),
            ("imports", listed(&module.imports)),
            ("size", bytes(module.size_bytes as u64)),
            ("sha256", module.sha256.clone()),
        ];
        let facts: String = facts.map(|(name, fact)| format!("  {name:<8} {}\n", plain(&fact))).concat();
        let text = format!(
            "{id} {version} is a {kind} (API {api}), and it links.\n{facts}\
             Like every module, it has no files, network or environment."
        );
        Ok(Printed::json(module).or_text(text))
    }
}
