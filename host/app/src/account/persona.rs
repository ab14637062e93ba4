//! The persona and the memory: two text files that the agent reads before it plays.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use ccl_error::{AtPath, Code, Error, Result};
use serde::Serialize;

use super::in_use;
use crate::text::ShownPath;
use crate::workspace::configure::Location;
use crate::workspace::{Context, files};

const PRESETS: [(&str, &str); 10] = [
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
    ("侦探", "你用中文发言。你靠时间和地点推理：先报自己的行踪，再问别人的，只凭证据投票。"),
    ("队长", "你用中文发言。你喜欢带节奏：先总结场上的信息，再明确归票，请大家跟你一起投。"),
    ("段子手", "你用中文发言。你爱开玩笑、玩谐音梗，把真正的怀疑藏在玩笑里。"),
    ("老实人", "你用中文发言。你话很少，每次一两句，只说亲眼看到的，有十足把握才指认别人。"),
    ("杠精", "你用中文发言。没有第二个人作证的话你一概不信，谁前后矛盾，你就当场指出来。"),
];

/// A file's text, or why it cannot be read.
#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    #[serde(rename = "content")]
    Text(String),
    Error(Error),
}

#[derive(Debug, Serialize)]
pub struct PersonaList {
    pub personas: Vec<ListedPersona>,
    /// Where the user's own go.
    pub folder: ShownPath,
}

#[derive(Debug, Serialize)]
pub struct ListedPersona {
    pub name: String,
    #[serde(flatten)]
    pub content: Content,
}

/// A persona or the memory.
#[derive(Debug, Serialize)]
pub struct Notes {
    pub path: ShownPath,
    #[serde(flatten)]
    pub content: Content,
}

#[derive(Debug, Serialize)]
pub struct AdoptedPersona {
    pub path: ShownPath,
    pub content: String,
    /// Where the one before went, if it had been edited.
    pub backup: Option<ShownPath>,
}

impl From<Result<String>> for Content {
    fn from(text: Result<String>) -> Self {
        text.map_or_else(Self::Error, Self::Text)
    }
}

pub fn list(context: &Context) -> Result<PersonaList> {
    let personas =
        available(context)?.into_iter().map(|(name, text)| ListedPersona { name, content: text.into() });
    Ok(PersonaList { personas: personas.collect(), folder: context.workspace.personas().into() })
}

pub fn path(context: &Context) -> Result<Location> {
    Ok(Location { path: in_use(context)?.persona_file().into() })
}

pub fn memory_path(context: &Context) -> Result<Location> {
    Ok(Location { path: in_use(context)?.memory_file().into() })
}

pub fn load(context: &Context) -> Result<Notes> {
    match read(&in_use(context)?.persona_file()) {
        Notes { content: Content::Error(error), .. } => Err(error),
        notes => Ok(notes),
    }
}

pub(crate) fn read(file: &Path) -> Notes {
    let text = files::read_text_if_there(file).map(|text| text.unwrap_or_default().trim().to_owned());
    Notes { path: file.into(), content: text.into() }
}

/// Makes a listed persona the account's.
pub fn adopt(context: &Context, name: &str) -> Result<AdoptedPersona> {
    let file = &in_use(context)?.persona_file();
    let personas = available(context)?;
    let missing = || {
        Error::new(Code::PersonaNotFound, format!("there is no persona {name:?}"), "Run `ccl persona list`.")
    };
    let text = personas.get(name).ok_or_else(missing)?.clone()?;
    let is_listed = |old: &str| personas.values().flatten().any(|text| text == old.trim());
    let mut backup = None;
    if file.exists() && !files::read_text(file).is_ok_and(|old| is_listed(&old)) {
        backup = (1..).map(|number| file.with_extension(format!("{number}.md"))).find(|path| !path.exists());
    }
    if let Some(backup) = &backup {
        fs::copy(file, backup).at(backup)?;
    }
    files::write(file, format!("{text}\n").as_bytes())?;
    Ok(AdoptedPersona { path: file.into(), content: text, backup: backup.map(ShownPath) })
}

/// The presets, and the `*.md` files of the user's own folder.
fn available(context: &Context) -> Result<BTreeMap<String, Result<String>>> {
    let mut personas = BTreeMap::from(PRESETS.map(|(name, text)| (name.to_owned(), Ok(text.to_owned()))));
    let folder = context.workspace.personas();
    if folder.exists() {
        for entry in fs::read_dir(&folder).at(&folder)? {
            let path = entry.at(&folder)?.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")) && !name.starts_with('.') {
                personas.insert(name.into(), files::read_text(&path).map(|text| text.trim().to_owned()));
            }
        }
    }
    Ok(personas)
}
