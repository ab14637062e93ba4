//! The modules that a player has, and those that cannot be used, with the reason.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ccl_error::Code;
use serde::Serialize;

use crate::{Grant, Kind, Manifest, ManifestError, ModuleFile, ModuleId};

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    entries: BTreeMap<ModuleId, Entry>,
    unusable: Vec<Unusable>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub file: ModuleFile,
    pub origin: Origin,
    /// What the Runtime enforces, whatever the manifest asks for.
    pub grant: Grant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    BuiltIn,
    Installed,
    Local,
}

#[derive(Clone, Debug, Serialize)]
pub struct Unusable {
    /// The id and kind are unknown when the manifest cannot be read.
    pub id: Option<ModuleId>,
    pub kind: Option<Kind>,
    #[serde(serialize_with = "lossy_path")]
    pub path: Option<PathBuf>,
    pub code: Code,
    pub reason: String,
    pub hint: String,
}

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("there is no module {0:?}")]
    NotFound(String),
    #[error("{name:?} could be any of {}", .ids.join(", "))]
    Ambiguous { name: String, ids: Vec<String> },
    #[error("{name:?} cannot be used: {}", .why.reason)]
    Unusable { name: String, why: Box<Unusable> },
    #[error("{id} is a {actual}, not a {wanted}")]
    WrongKind { id: ModuleId, actual: Kind, wanted: Kind },
}

impl Entry {
    /// For a module whose declared Actions count as granted.
    pub fn trusted(file: ModuleFile, origin: Origin) -> Self {
        Self { grant: file.manifest.actions.clone(), file, origin }
    }

    pub fn manifest(&self) -> &Manifest {
        &self.file.manifest
    }
}

impl Catalog {
    /// Adds a module. If another already has its id, this one is listed as unusable.
    pub fn add(&mut self, entry: Entry) {
        let id = entry.manifest().id.clone();
        let Some(first) = self.entries.get(&id) else {
            self.entries.insert(id, entry);
            return;
        };
        let holder = first.file.path().map_or("a built-in module".into(), Path::to_string_lossy);
        let reason = format!("{holder} already has the id {id}");
        let hint = "Remove one of the two, or give it another id.";
        self.unusable.push(Unusable::of(&entry.file, Code::DuplicateId, reason, hint));
    }

    /// Puts a module in place of any with its id.
    pub fn replace(&mut self, entry: Entry) {
        self.entries.insert(entry.manifest().id.clone(), entry);
    }

    pub fn add_unusable(&mut self, unusable: Unusable) {
        self.unusable.push(unusable);
    }

    /// Adds a player's own `*.wasm` files. A folder that does not exist has none.
    pub fn add_local(&mut self, folder: &Path) {
        let paths = match wasm_files_in(folder) {
            Ok(paths) => paths,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            Err(error) => return self.unusable.push(Unusable::unread(folder, &error.into())),
        };
        for path in paths {
            match ModuleFile::open(&path) {
                Ok(file) if file.manifest.id.publisher() == ModuleId::LOCAL => {
                    self.add(Entry::trusted(file, Origin::Local));
                }
                Ok(file) => {
                    let reason = "a module in this folder needs an id that begins with `local/`".to_owned();
                    let hint = "Install your own with `ccl module build DIR --install`, and another's with `ccl hub install FILE`.";
                    self.unusable.push(Unusable::of(&file, Code::IdNotLocal, reason, hint));
                }
                Err(error) => self.unusable.push(Unusable::unread(&path, &error)),
            }
        }
    }

    pub fn get(&self, id: &ModuleId) -> Option<&Entry> {
        self.entries.get(id)
    }

    /// In the order of their ids.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Entry> {
        self.entries().filter(move |entry| entry.manifest().kind == kind)
    }

    pub fn unusable(&self) -> &[Unusable] {
        &self.unusable
    }

    /// Finds a module by its id, or by a bare name that only one module of the kind has.
    pub fn find(&self, name: &str, kind: Option<Kind>) -> Result<&Entry, LookupError> {
        let named: Vec<_> = self.entries().filter(|entry| entry.manifest().id.matches(name)).collect();
        let is_wanted = |entry: &&Entry| kind.is_none_or(|kind| kind == entry.manifest().kind);
        let candidates: Vec<_> = named.iter().copied().filter(is_wanted).collect();
        if let [entry] = candidates[..] {
            return Ok(entry);
        }

        let name = name.to_owned();
        if !candidates.is_empty() {
            let ids = candidates.iter().map(|entry| entry.manifest().id.to_string()).collect();
            return Err(LookupError::Ambiguous { name, ids });
        }
        if let Some(why) = self.unusable.iter().find(|unusable| unusable.matches(&name)) {
            return Err(LookupError::Unusable { name, why: Box::new(why.clone()) });
        }
        if let (Some(other), Some(wanted)) = (named.first(), kind) {
            let manifest = other.manifest();
            return Err(LookupError::WrongKind { id: manifest.id.clone(), actual: manifest.kind, wanted });
        }
        Err(LookupError::NotFound(name))
    }
}

/// The folder's `*.wasm` files, sorted.
fn wasm_files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for file in fs::read_dir(folder)? {
        let file = file?;
        let path = file.path();
        // macOS leaves a hidden `._x.wasm` beside each file that it copies.
        let is_hidden = file.file_name().as_encoded_bytes().starts_with(b".");
        let is_wasm = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wasm"));
        if is_wasm && !is_hidden {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

impl Unusable {
    /// For a module whose manifest was read.
    pub fn of(file: &ModuleFile, code: Code, reason: String, hint: &str) -> Self {
        Self {
            id: Some(file.manifest.id.clone()),
            kind: Some(file.manifest.kind),
            path: file.path().map(Path::to_owned),
            code,
            reason,
            hint: hint.to_owned(),
        }
    }

    /// For a file whose manifest could not be read.
    pub fn unread(path: &Path, error: &ManifestError) -> Self {
        Self {
            id: None,
            kind: error.kind(),
            path: Some(path.to_owned()),
            code: error.code(),
            reason: error.to_string(),
            hint: error.hint().to_owned(),
        }
    }

    /// Whether a user who gives this name means this module. One with no id goes by its file's name.
    fn matches(&self, name: &str) -> bool {
        if let Some(id) = &self.id {
            return id.matches(name);
        }
        let bare_name = name.strip_prefix("local/").unwrap_or(name);
        let file_stem = self.path.as_deref().and_then(Path::file_stem);
        file_stem.is_some_and(|stem| stem == bare_name)
    }
}

/// A file's name need not be Unicode, and one such must not spoil the whole list.
fn lossy_path<S: serde::Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(serializer)
}

impl From<LookupError> for ccl_error::Error {
    fn from(error: LookupError) -> Self {
        let (code, hint) = match &error {
            LookupError::NotFound(_) => (
                Code::ModuleNotFound,
                "Run `ccl behavior list`, `ccl perception list` or `ccl trigger list`.".into(),
            ),
            LookupError::Ambiguous { .. } => (Code::AmbiguousModule, "Give the whole id.".into()),
            LookupError::Unusable { why, .. } => (why.code.clone(), why.hint.clone()),
            LookupError::WrongKind { wanted, .. } => {
                (Code::WrongKind, format!("Run `ccl {} list`.", wanted.id()))
            }
        };
        Self::new(code, error, hint)
    }
}
