use serde_json::{Map, json};
use toml_edit::{DocumentMut, Item};

use crate::config::{self, Layers};
use crate::context::Context;
use crate::error::Result;
use crate::files;
use crate::output::Printed;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the workspace's path
    Workspace,
    /// Show each setting, with where its value comes from
    Show,
    /// Save a setting in the workspace's config.toml
    Set {
        /// As `config show` names it, such as `arena.speed`
        key: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        match self {
            Self::Workspace => Ok(Printed::json(json!({"path": context.workspace.root()}))),
            Self::Show => show(context),
            Self::Set { key, value } => set(context, &key, &value),
        }
    }
}

fn show(context: &Context) -> Result<Printed> {
    let layers = context.config_layers()?;
    let settings: Map<_, _> = (layers.origins().into_iter())
        .map(|(key, value, origin)| {
            (key.clone(), json!({"value": config::shown(&key, value), "origin": origin}))
        })
        .collect();
    Ok(Printed::json(json!({"path": context.workspace.config_file(), "settings": settings})))
}

/// Keeps the file's comments and order.
fn set(context: &Context, key: &str, text: &str) -> Result<Printed> {
    let file = context.workspace.config_file();
    let _turn = files::lock(&context.workspace.state().join("config.lock"))?;
    let invalid = |cause: &dyn std::fmt::Display| config::invalid(&file.display().to_string(), cause);
    let old = files::read_text_if_there(&file)?.unwrap_or_else(|| "version = 1\n".into());
    let mut document = (old.parse::<DocumentMut>())
        .map_err(|error| invalid(&config::unquoted(&old, error.span(), error.message())))?;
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
    Ok(Printed::json(json!({"key": key, "value": config::shown(key, &value), "path": file})))
}
