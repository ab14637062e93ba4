//! A new project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ccl_manifest::{Kind, ModuleId, sha256_hex};
use include_dir::{Dir, include_dir};
use toml_edit::DocumentMut;

use crate::embedded::{self, files_of};
use crate::{Example, MANIFEST_FILE, ProjectError, Toolchain};

/// Cargo reads every `Cargo.toml` in a repository that it installs from, so a template has another name.
const TEMPLATE_SUFFIX: &str = "in";
const MAX_NAME_CHARS: usize = 48;
/// Of the digest that stands for the letters which an id cannot hold.
const NAME_DIGEST_CHARS: usize = 6;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
static JS_TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk-js-shim/templates");

/// A project's files before they are written, by their paths in it.
pub(crate) type Draft = BTreeMap<PathBuf, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    TypeScript,
    JavaScript,
}

/// What a new project starts as.
pub enum Basis {
    Template(Kind, Language),
    Example(Box<Example>),
}

pub struct Created {
    pub id: ModuleId,
    pub kind: Kind,
    /// The main source file.
    pub source: PathBuf,
}

/// Creates a project. With no `id`, the module is named after the folder.
pub fn create(folder: &Path, basis: &Basis, id: Option<ModuleId>) -> Result<Created, ProjectError> {
    let (kind, language) = match basis {
        Basis::Template(kind, language) => (*kind, *language),
        Basis::Example(example) => (example.kind(), example.language()),
    };
    let (toolchain, source) = match language {
        Language::Rust => (Toolchain::Rust, "lib.rs"),
        Language::TypeScript => (Toolchain::Node, "index.ts"),
        Language::JavaScript => (Toolchain::Node, "index.js"),
    };
    fs::create_dir_all(folder).map_err(ProjectError::at(folder))?;
    let mut found = fs::read_dir(folder).map_err(ProjectError::at(folder))?;
    if found.any(|file| !file.is_ok_and(|file| file.file_name() == ".git" || file.file_name() == ".DS_Store"))
    {
        return Err(ProjectError::NotEmpty(folder.to_owned()));
    }
    let whole_path = folder.canonicalize().map_err(ProjectError::at(folder))?;
    let id =
        id.unwrap_or_else(|| id_from(&whole_path.file_name().unwrap_or_default().to_string_lossy(), kind));
    let mut draft = match basis {
        Basis::Template(..) => template(kind.id(), language, &id),
        Basis::Example(example) => example.draft(&id),
    };
    edit_toml(&mut draft, MANIFEST_FILE, |manifest| manifest["id"] = toml_edit::value(id.as_str()));
    for (path, text) in draft {
        embedded::write(&folder.join(path), text.as_bytes())?;
    }
    embedded::refresh_sdk(folder, toolchain)?;
    Ok(Created { id, kind, source: folder.join("src").join(source) })
}

/// A kind's three templates do the same, so they share a manifest and scenarios.
fn template(kind: &str, language: Language, id: &ModuleId) -> Draft {
    let variant = if language == Language::JavaScript { "js" } else { "ts" };
    let mut draft = filled(&JS_TEMPLATES, &format!("{kind}/{variant}"), "", id);
    if language == Language::Rust {
        draft.retain(|path, _| path == Path::new(MANIFEST_FILE));
        draft.extend(template_part(&format!("rust/{kind}"), "src", id));
    }
    draft.extend(template_part(&format!("scenarios/{kind}"), "scenarios", id));
    draft.extend(build_files(language, id));
    draft
}

/// What every project in a language has, beside its code and its manifest.
pub(crate) fn build_files(language: Language, id: &ModuleId) -> Draft {
    match language {
        Language::Rust => template_part("rust/shared", "", id),
        Language::TypeScript | Language::JavaScript => filled(&JS_TEMPLATES, "shared", "", id),
    }
}

pub(crate) fn template_part(folder: &str, to: &str, id: &ModuleId) -> Draft {
    filled(&TEMPLATES, folder, to, id)
}

/// The files of one folder of templates, put under `to`, with the module's name filled in.
fn filled(templates: &Dir<'static>, folder: &str, to: &str, id: &ModuleId) -> Draft {
    let fill = |(mut path, contents): (PathBuf, &[u8])| {
        if path.extension().is_some_and(|extension| extension == TEMPLATE_SUFFIX) {
            path.set_extension("");
        }
        (path, String::from_utf8_lossy(contents).replace("{{name}}", id.name()))
    };
    files_of(templates.get_dir(folder).expect("it is tested"), to).into_iter().map(fill).collect()
}

/// Keeps the file's comments and layout.
pub(crate) fn edit_toml(draft: &mut Draft, path: &str, edit: impl FnOnce(&mut DocumentMut)) {
    let text = draft.get_mut(Path::new(path)).expect("every project has it");
    let mut document = text.parse().expect("it is tested");
    edit(&mut document);
    *text = document.to_string();
}

/// As much of a folder's name as an id can hold. If letters are lost, a digest of the name keeps it apart
/// from the others that lose theirs.
fn id_from(folder: &str, kind: Kind) -> ModuleId {
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_ascii_lowercase();
    let kept = joined.trim_start_matches(['-', '_']);
    let mut name = if kept.is_empty() { format!("my-{}", kind.id()) } else { kept.to_owned() };
    if kept.is_empty() || !folder.is_ascii() || name.len() > MAX_NAME_CHARS {
        name.truncate(MAX_NAME_CHARS - NAME_DIGEST_CHARS - 1);
        name = format!("{name}-{}", &sha256_hex(folder.as_bytes())[..NAME_DIGEST_CHARS]);
    }
    format!("{}/{name}", ModuleId::LOCAL).parse().expect("only what an id can hold is left")
}

#[test]
fn any_folder_gives_an_id_of_its_own() {
    let name = |folder: &str| id_from(folder, Kind::Trigger).name().to_owned();
    assert_eq!(["shadow_2", "My Bot", "_.-a"].map(name), ["shadow_2", "my-bot", "a"]);
    assert!(name("龙虾").starts_with("my-trigger-") && name("My 龙虾 Bot").starts_with("my-bot-"));

    let long = "x".repeat(60);
    let alike = ["追踪甲", "逃跑", "追踪2", "逃跑2", "🦞", "🦀", "!", "?", &long, &long[1..]];
    assert_eq!(std::collections::BTreeSet::from(alike.map(name)).len(), alike.len());
}
