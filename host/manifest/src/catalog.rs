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
    /// The first module with an id keeps it.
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
        let listing = fs::read_dir(folder).and_then(|files| files.map(|file| Ok(file?.path())).collect());
        let mut paths: Vec<PathBuf> = match listing {
            Ok(paths) => paths,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            Err(error) => return self.unusable.push(Unusable::unread(folder, &error.into())),
        };
        // macOS leaves a hidden `._x.wasm` beside each file that it copies.
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
        paths.retain(|path| {
            !is_hidden(path) && path.extension().is_some_and(|e| e.eq_ignore_ascii_case("wasm"))
        });
        paths.sort();
        for path in paths {
            match ModuleFile::open(&path) {
                Ok(file) if file.manifest.id.publisher() == ModuleId::LOCAL => {
                    self.add(Entry::trusted(file, Origin::Local));
                }
                Ok(file) => {
                    let reason = "a module in this folder needs an id that begins with `local/`".to_owned();
                    let hint =
                        "Give your own module a `local/` id. Add another's with `ccl hub install FILE`.";
                    self.unusable.push(Unusable::of(&file, Code::IdNotLocal, reason, hint));
                }
                Err(error) => self.unusable.push(Unusable::unread(&path, &error)),
            }
        }
    }

    pub fn get(&self, id: &ModuleId) -> Option<&Entry> {
        self.entries.get(id)
    }

    /// By id.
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
        let is_named = |id: &ModuleId| id.as_str() == name || id.name() == name;
        let (fitting, others): (Vec<_>, Vec<_>) =
            (self.entries().filter(|entry| is_named(&entry.manifest().id)))
                .partition(|entry| kind.is_none_or(|kind| kind == entry.manifest().kind));
        let broken = self.unusable.iter().find(|unusable| match &unusable.id {
            Some(id) => is_named(id),
            None => unusable
                .path
                .as_deref()
                .and_then(Path::file_stem)
                .is_some_and(|stem| stem == name.strip_prefix("local/").unwrap_or(name)),
        });
        let name = name.to_owned();
        Err(match (&fitting[..], broken, others.first().zip(kind)) {
            ([entry], ..) => return Ok(entry),
            ([], Some(why), _) => LookupError::Unusable { name, why: Box::new(why.clone()) },
            ([], None, Some((other, wanted))) => LookupError::WrongKind {
                id: other.manifest().id.clone(),
                actual: other.manifest().kind,
                wanted,
            },
            ([], None, None) => LookupError::NotFound(name),
            _ => LookupError::Ambiguous {
                name,
                ids: fitting.iter().map(|entry| entry.manifest().id.to_string()).collect(),
            },
        })
    }
}

impl Unusable {
    pub fn of(file: &ModuleFile, code: Code, reason: String, hint: &str) -> Self {
        let (id, kind) = (Some(file.manifest.id.clone()), Some(file.manifest.kind));
        Self { id, kind, path: file.path().map(Path::to_owned), code, reason, hint: hint.to_owned() }
    }

    pub fn unread(path: &Path, error: &ManifestError) -> Self {
        let kind = if let ManifestError::TooNew { kind, .. } = error { Some(*kind) } else { None };
        let (code, reason, hint) = (error.code(), error.to_string(), error.hint().to_owned());
        Self { id: None, kind, path: Some(path.to_owned()), code, reason, hint }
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
