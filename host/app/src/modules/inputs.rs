//! A module's inputs, as a user gives them.

use std::path::PathBuf;

use ccl_error::{Code, Error, Result};
use ccl_game::event::Fields;
use ccl_manifest::Manifest;
use serde::Deserialize;
use serde_json::Value;

use crate::workspace::files;

/// Windows shells mangle JSON, so there are three ways to give them. A tool's arguments can only be JSON.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Value")]
pub struct Inputs {
    /// The text of a JSON object.
    pub json: Option<String>,
    /// A file that holds it.
    pub file: Option<PathBuf>,
    /// Single inputs, as `KEY=VALUE`, which go over those.
    pub pairs: Vec<String>,
}

impl From<Value> for Inputs {
    fn from(value: Value) -> Self {
        let json = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Self { json: Some(json), ..Self::default() }
    }
}

impl Inputs {
    /// As given, with no defaults, and not yet checked.
    pub(crate) fn read(&self, manifest: &Manifest) -> Result<Fields> {
        let from_file = self.file.as_deref().map(files::read_text).transpose()?;
        let json = from_file.as_deref().or(self.json.as_deref()).unwrap_or("{}");
        let mut inputs: Fields = serde_json::from_str(json).map_err(|error| {
            let hint =
                "Give a JSON object. If the shell mangles quotes, use `--set key=value` or `--input-file`.";
            Error::new(Code::JsonInvalid, format!("the inputs are not a JSON object: {error}"), hint)
        })?;
        for pair in &self.pairs {
            let (key, text) = (pair.split_once('='))
                .ok_or_else(|| Error::usage(format!("`--set` takes KEY=VALUE, not {pair:?}")))?;
            // A Chinese input method leaves a wide space, which nobody can see or means.
            let [key, text] =
                [key, text].map(|it| it.trim_matches(|c: char| c.is_whitespace() && !c.is_ascii()));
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
pub fn complete_inputs(manifest: &Manifest, inputs: Fields) -> Result<Fields> {
    manifest.inputs.complete(inputs).map_err(|cause| unfit_inputs(manifest, &cause))
}

pub fn unfit_inputs(manifest: &Manifest, cause: &str) -> Error {
    let hint = format!("`ccl {} info {}` shows the inputs that it takes.", manifest.kind.id(), manifest.id);
    Error::new(Code::InputInvalid, format!("the inputs do not fit {}: {cause}", manifest.id), hint)
}
