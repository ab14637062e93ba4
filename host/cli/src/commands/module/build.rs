use std::path::PathBuf;

use ccl_manifest::{Kind, Manifest};
use serde_json::json;

use crate::building::{self, Built};
use crate::context::Context;
use crate::error::Result;
use crate::output::Printed;
use crate::text::bytes;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Also put it among your own modules, and into a game under way
    #[arg(long)]
    install: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let Built { file, path, messages } = building::build(context, &self.folder)?;
        let (manifest, contents) = (&file.manifest, file.contents()?);
        let size = bytes(contents.bytes.len() as u64);
        let mut text = format!("{messages}Built {} ({size}): {}\n", manifest.id, path.display());
        let mut json = json!({
            "id": manifest.id,
            "path": path.to_string_lossy(),
            "size_bytes": contents.bytes.len(),
            "sha256": contents.sha256,
            "messages": messages,
        });
        if self.install {
            let installed = building::install(context, &file)?;
            text += &format!("{}\n{}", installed.news(), how_to_play(manifest));
            json["installed"] = json!(installed);
        }
        Ok(Printed::json(json).or_text(text))
    }
}

pub fn how_to_play(manifest: &Manifest) -> String {
    let id = &manifest.id;
    match manifest.kind {
        Kind::Behavior => format!("In a game, start it with `ccl behavior start {id} --layer long`."),
        Kind::Perception => "A Perception runs in every game, unless you disable it.".into(),
        Kind::Trigger => format!("A Trigger is off until you run `ccl trigger enable {id}`."),
    }
}
