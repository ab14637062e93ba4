//! A module's inputs on the command line. Windows shells mangle JSON, so there are three ways.

use std::path::PathBuf;

use ccl_game::event::Fields;
use ccl_manifest::Manifest;
use serde_json::Value;

use crate::error::{CliError, Result};
use crate::files;

#[derive(clap::Args, Debug, Default)]
pub struct InputArgs {
    /// The inputs, as a JSON object
    #[arg(long, value_name = "JSON")]
    pub input: Option<String>,
    /// A file that holds that JSON
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    pub input_file: Option<PathBuf>,
    /// One input, such as `seat=3` or `room=lab`; may be repeated
    #[arg(long, value_name = "KEY=VALUE", allow_hyphen_values = true)]
    pub set: Vec<String>,
}

impl InputArgs {
    /// As given, with no defaults, and not yet checked.
    pub fn read(&self, manifest: &Manifest) -> Result<Fields> {
        let from_file = self.input_file.as_deref().map(files::read_text).transpose()?;
        let json = from_file.as_deref().or(self.input.as_deref()).unwrap_or("{}");
        let mut inputs: Fields = serde_json::from_str(json).map_err(|error| {
            let hint =
                "Give a JSON object. If the shell mangles quotes, use `--set key=value` or `--input-file`.";
            CliError::new("JSON_INVALID", format!("the inputs are not a JSON object: {error}"), hint)
        })?;
        for pair in &self.set {
            let (key, text) = (pair.split_once('='))
                .ok_or_else(|| CliError::usage(format!("`--set` takes KEY=VALUE, not {pair:?}")))?;
            let schema =
                manifest.inputs.properties().find(|(name, _)| *name == key).map(|(_, schema)| schema);
            inputs.insert(key.to_owned(), parse(text, schema.unwrap_or(&Value::Null)));
        }
        Ok(inputs)
    }
}

/// The schema says whether `7` is text, and that `lab,bridge` is a list.
fn parse(text: &str, schema: &Value) -> Value {
    match schema["type"].as_str() {
        Some("string") => text.into(),
        Some("array") if !text.starts_with('[') => text
            .split(',')
            .filter(|item| !item.is_empty())
            .map(|item| parse(item.trim(), &schema["items"]))
            .collect(),
        _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    }
}

/// Checks inputs against a manifest, and fills in its defaults.
pub fn complete(manifest: &Manifest, inputs: Fields) -> Result<Fields> {
    manifest.inputs.complete(inputs).map_err(|cause| {
        let hint =
            format!("`ccl {} info {}` shows the inputs that it takes.", manifest.kind.id(), manifest.id);
        CliError::new("INPUT_INVALID", format!("the inputs do not fit {}: {cause}", manifest.id), hint)
    })
}
