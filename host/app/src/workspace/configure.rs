//! Showing and changing the configuration.

use std::collections::BTreeMap;

use ccl_error::Result;
use serde::Serialize;
use toml::Value;
use toml_edit::{DocumentMut, Item};

use super::config::{self, Layers};
use super::{Context, files};
use crate::text::ShownPath;

/// Where a file or a folder is.
#[derive(Debug, Serialize)]
pub struct Location {
    pub path: ShownPath,
}

#[derive(Debug, Serialize)]
pub struct ShownConfig {
    pub path: ShownPath,
    /// By dotted key.
    pub settings: BTreeMap<String, Setting>,
}

#[derive(Debug, Serialize)]
pub struct Setting {
    pub value: Value,
    /// `default`, the file, a variable or a flag.
    pub origin: String,
}

#[derive(Debug, Serialize)]
pub struct SavedSetting {
    pub key: String,
    pub value: Value,
    pub path: ShownPath,
}

pub fn workspace(context: &Context) -> Location {
    Location { path: context.workspace.root().into() }
}

pub fn show(context: &Context) -> Result<ShownConfig> {
    let layers = context.config_layers()?;
    let settings = layers.origins().into_iter().map(|(key, value, origin)| {
        let value = config::without_secrets(&key, value);
        (key, Setting { value, origin: origin.to_owned() })
    });
    Ok(ShownConfig { path: context.workspace.config_file().into(), settings: settings.collect() })
}

/// Keeps the file's comments and order.
pub fn set(context: &Context, key: &str, text: &str) -> Result<SavedSetting> {
    let file = context.workspace.config_file();
    let _turn = files::lock(&context.workspace.state().join("config.lock"))?;
    let invalid = |cause: &dyn std::fmt::Display| config::invalid(&file.display().to_string(), cause);
    let old = files::read_text_if_there(&file)?.unwrap_or_else(|| "version = 1\n".into());
    let mut document = (old.parse::<DocumentMut>())
        .map_err(|error| invalid(&config::syntax_error(&old, error.span(), error.message())))?;
    let mut item = document.as_item_mut();
    for part in key.split('.') {
        if item.is_none() {
            *item = toml_edit::table();
        }
        item = item.get_mut(part).ok_or_else(|| invalid(&format!("there is no setting `{key}`")))?;
    }
    let value = config::parse_value(key, text);
    let mut new: toml_edit::Value = value.to_string().parse().map_err(|error| invalid(&error))?;
    if let Some(old) = item.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(new);
    let text = document.to_string();
    Layers::of_file(&file, &text).map_err(|error| error.hint("Nothing was saved. Run `ccl config show`."))?;
    files::write(&file, text.as_bytes())?;
    Ok(SavedSetting { key: key.to_owned(), value: config::without_secrets(key, &value), path: file.into() })
}
