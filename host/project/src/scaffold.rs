//! A new project.

use std::fs;
use std::path::{Path, PathBuf};

use ccl_manifest::{Kind, ModuleId};
use include_dir::{Dir, include_dir};

use crate::embedded::{self, Files, files_of};
use crate::{ProjectError, Toolchain};

/// Cargo reads every `Cargo.toml` in a repository that it installs from, so a template has another name.
const TEMPLATE_SUFFIX: &str = "in";
const MAX_NAME_CHARS: usize = 48;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
static JS_TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk-js-shim/templates");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    TypeScript,
    JavaScript,
}

/// Creates a project. Returns the module's id, and its main source file.
pub fn create(folder: &Path, kind: Kind, language: Language) -> Result<(String, PathBuf), ProjectError> {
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
    let name = name_from(&whole_path.file_name().unwrap_or_default().to_string_lossy(), kind);
    for (mut path, contents) in template(kind.id(), language) {
        if path.extension().is_some_and(|extension| extension == TEMPLATE_SUFFIX) {
            path.set_extension("");
        }
        let text = String::from_utf8_lossy(contents).replace("{{name}}", &name);
        embedded::write(&folder.join(path), text.as_bytes())?;
    }
    embedded::refresh_sdk(folder, toolchain)?;
    Ok((format!("{}/{name}", ModuleId::LOCAL), folder.join("src").join(source)))
}

/// A kind's three templates do the same, so they share a manifest and scenarios.
fn template(kind: &str, language: Language) -> Files {
    let part = |all: &Dir<'static>, path: &str, to| files_of(all.get_dir(path).expect("it is tested"), to);
    let mut files = part(&TEMPLATES, &format!("scenarios/{kind}"), "scenarios");
    let variant = if language == Language::JavaScript { "js" } else { "ts" };
    let mut js_files = part(&JS_TEMPLATES, &format!("{kind}/{variant}"), "");
    if language == Language::Rust {
        js_files.retain(|(path, _)| path == Path::new(crate::MANIFEST_FILE));
        files.extend(part(&TEMPLATES, "rust/shared", ""));
        files.extend(part(&TEMPLATES, &format!("rust/{kind}"), "src"));
    } else {
        files.extend(part(&JS_TEMPLATES, "shared", ""));
    }
    [files, js_files].concat()
}

/// As much of a folder's name as an id can hold.
fn name_from(folder: &str, kind: Kind) -> String {
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_ascii_lowercase();
    match name.trim_start_matches(['-', '_']) {
        "" => format!("my-{}", kind.id()),
        name => name.chars().take(MAX_NAME_CHARS).collect(),
    }
}

#[test]
fn any_folder_gives_a_valid_id() {
    let long = "x".repeat(60);
    let cases = [("shadow_2", "shadow_2"), ("My 龙虾 Bot", "my-bot"), ("龙虾", "my-trigger"), ("_.-a", "a")];
    for (folder, name) in cases.into_iter().chain([(long.as_str(), &long[..48])]) {
        assert_eq!(name_from(folder, Kind::Trigger), name);
        assert!(format!("local/{name}").parse::<ModuleId>().is_ok());
    }
}
