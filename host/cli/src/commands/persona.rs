//! `persona` and `memory`: two text files that the agent reads before it plays.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use clap::Subcommand;
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{CliError, Result};
use crate::output::Printed;
use crate::{files, lobby};

const PRESETS: [(&str, &str); 5] = [
    (
        "analyst",
        "You reason from times and places. You say who was where, ask for the same, and vote on evidence.",
    ),
    (
        "captain",
        "You take charge. You sum up what is known, propose one plan, and ask the others to follow it.",
    ),
    (
        "joker",
        "You keep things light. You tease and pun, and slip your real suspicions in between the jokes.",
    ),
    (
        "quiet",
        "You speak in one or two short sentences, only of what you saw, and accuse only when you are sure.",
    ),
    (
        "skeptic",
        "You trust no claim until a second player confirms it, and you point out every contradiction.",
    ),
];

#[derive(Subcommand)]
pub enum Persona {
    /// List the personas that `persona use` takes
    List,
    /// Print the path of the account's persona, which you may edit
    Path,
    /// Print the account's persona
    Load,
    /// Make one of the listed personas the account's; an edited one is backed up
    Use {
        /// As `persona list` shows it
        name: String,
    },
}

#[derive(Subcommand)]
pub enum Memory {
    /// Print the path of the file where the agent keeps notes between games
    Path,
}

impl Persona {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let file = || Ok::<_, CliError>(lobby::account(context)?.persona_file());
        Ok(Printed::json(match self {
            Self::List => {
                let listed = available(context)?.into_iter().map(|(name, text)| match text {
                    Ok(text) => json!({"name": name, "content": text}),
                    Err(error) => json!({"name": name, "error": error}),
                });
                json!({"personas": listed.collect::<Value>(), "folder": context.workspace.personas()})
            }
            Self::Path => json!({ "path": file()? }),
            Self::Load => read(&file()?)?,
            Self::Use { name } => adopt(context, &name, &file()?)?,
        }))
    }
}

impl Memory {
    pub fn run(self, context: &Context) -> Result<Printed> {
        Ok(Printed::json(json!({ "path": lobby::account(context)?.memory_file() })))
    }
}

/// A persona or the memory.
pub fn read(file: &Path) -> Result<Value> {
    Ok(json!({"path": file, "content": files::read_text_if_there(file)?.unwrap_or_default().trim()}))
}

/// The presets, and the `*.md` files of the user's own folder.
fn available(context: &Context) -> Result<BTreeMap<String, Result<String>>> {
    let mut personas = BTreeMap::from(PRESETS.map(|(name, text)| (name.to_owned(), Ok(text.to_owned()))));
    let folder = context.workspace.personas();
    if folder.exists() {
        for entry in fs::read_dir(&folder).map_err(|error| CliError::io(&folder, &error))? {
            let path = entry.map_err(|error| CliError::io(&folder, &error))?.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")) && !name.starts_with('.') {
                personas.insert(name.into(), files::read_text(&path).map(|text| text.trim().to_owned()));
            }
        }
    }
    Ok(personas)
}

fn adopt(context: &Context, name: &str, file: &Path) -> Result<Value> {
    let personas = available(context)?;
    let missing = || {
        CliError::new("PERSONA_NOT_FOUND", format!("there is no persona {name:?}"), "Run `ccl persona list`.")
    };
    let text = personas.get(name).ok_or_else(missing)?.clone()?;
    let is_listed = |old: &str| personas.values().flatten().any(|text| text == old.trim());
    let mut backup = None;
    if file.exists() && !files::read_text(file).is_ok_and(|old| is_listed(&old)) {
        backup = (1..).map(|number| file.with_extension(format!("{number}.md"))).find(|path| !path.exists());
    }
    if let Some(backup) = &backup {
        fs::copy(file, backup).map_err(|error| CliError::io(backup, &error))?;
    }
    files::write(file, format!("{text}\n").as_bytes())?;
    Ok(json!({"path": file, "content": text, "backup": backup}))
}
