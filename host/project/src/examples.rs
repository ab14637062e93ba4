//! The starters and the TypeScript examples, as projects that stand alone.

use ccl_manifest::{Kind, Manifest, ModuleId};
use toml_edit::DocumentMut;

use crate::scaffold::{self, Draft};
use crate::{Language, MANIFEST_FILE, ProjectError};

/// Each file's example, its path there, and its text.
const SOURCES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
/// The library that some starters share. It is no module by itself.
const BOT: &str = "bot";
const CARGO_FILE: &str = "Cargo.toml";
const FIRST_VERSION: &str = "0.1.0";

/// A module whose source the binary carries.
pub struct Example {
    name: &'static str,
    manifest_text: &'static str,
    manifest: Manifest,
}

impl Example {
    pub fn all() -> impl Iterator<Item = Self> {
        SOURCES.iter().filter(|(_, path, _)| *path == MANIFEST_FILE).map(|&(name, _, manifest_text)| {
            let manifest = Manifest::from_toml(manifest_text).expect("the examples are tested");
            Self { name, manifest_text, manifest }
        })
    }

    /// By its id, or by its name alone.
    pub fn find(name: &str) -> Result<Self, ProjectError> {
        Self::all().find(|example| example.name == name || example.manifest.id.as_str() == name).ok_or_else(
            || {
                let names = |language| {
                    let examples = Self::all().filter(|example| example.language() == language);
                    examples.map(|example| example.name).collect::<Vec<_>>().join(", ")
                };
                let (rust, typescript) = (names(Language::Rust), names(Language::TypeScript));
                ProjectError::NoSuchExample { name: name.to_owned(), rust, typescript }
            },
        )
    }

    pub(crate) fn kind(&self) -> Kind {
        self.manifest.kind
    }

    pub(crate) fn language(&self) -> Language {
        if files_of(self.name).any(|(path, _)| path == CARGO_FILE) {
            Language::Rust
        } else {
            Language::TypeScript
        }
    }

    /// Its own code, with the build files of a new project in place of those that need the checkout.
    pub(crate) fn draft(&self, id: &ModuleId) -> Draft {
        let mut draft = scaffold::build_files(self.language(), id);
        let code = files_of(self.name).filter(|(path, _)| path.starts_with("src/"));
        draft.extend(code.map(|(path, text)| (path.into(), text.into())));
        draft.insert(MANIFEST_FILE.into(), self.manifest_text.into());
        scaffold::edit_toml(&mut draft, MANIFEST_FILE, |manifest| {
            manifest["version"] = toml_edit::value(FIRST_VERSION);
        });
        if self.needs_bot() {
            add_bot(&mut draft, id);
        }
        draft
    }

    fn needs_bot(&self) -> bool {
        let cargo = files_of(self.name).find(|(path, _)| *path == CARGO_FILE);
        let cargo = cargo.and_then(|(_, text)| text.parse::<DocumentMut>().ok());
        cargo.is_some_and(|cargo| cargo.get("dependencies").and_then(|all| all.get(BOT)).is_some())
    }
}

fn files_of(example: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    SOURCES.iter().filter(move |(name, ..)| *name == example).map(|&(_, path, text)| (path, text))
}

/// The bot's own tests are left out, since they need a crate of the host.
fn add_bot(draft: &mut Draft, id: &ModuleId) {
    let code = files_of(BOT).filter(|(path, _)| path.starts_with("src/") && !path.starts_with("src/tests"));
    for (path, text) in code {
        let text = text.replace("\r\n", "\n").replace("#[cfg(test)]\nmod tests;\n", "");
        draft.insert(format!("{BOT}/{path}").into(), text);
    }
    draft.extend(scaffold::template_part("rust/bot", BOT, id));
    scaffold::edit_toml(draft, CARGO_FILE, |cargo| {
        cargo["dependencies"][BOT]["path"] = toml_edit::value(BOT)
    });
}
