use std::borrow::Cow;
use std::collections::BTreeMap;

use ccl_files::InnerPath;
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub const PLAY_SKILL_NAME: &str = "clawclaw";
pub const AUTHOR_SKILL_NAME: &str = "clawclaw-author";
/// The file that an agent reads first.
pub const ENTRY_FILE: &str = "SKILL.md";
pub(super) const MAX_FILES: usize = 256;
pub(super) const MAX_BUNDLE_BYTES: u64 = 16 << 20;

static PLAY_SKILL: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../skill");
static AUTHOR_SKILL: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../skill-author");

/// A bundle's files, sorted by their paths' bytes, which is the order that the hash uses.
pub(super) type Files = BTreeMap<InnerPath, Cow<'static, [u8]>>;

#[derive(Clone, Debug)]
pub struct Bundle {
    pub name: String,
    pub version: String,
    /// SHA-256, as hex.
    pub hash: String,
    pub(super) files: Files,
}

impl Bundle {
    pub fn play_skill() -> Self {
        Self::built_in(PLAY_SKILL_NAME, &PLAY_SKILL)
    }

    pub fn author_skill() -> Self {
        Self::built_in(AUTHOR_SKILL_NAME, &AUTHOR_SKILL)
    }

    fn built_in(name: &str, folder: &'static Dir) -> Self {
        let everything = folder.files().chain(folder.dirs().flat_map(Dir::files));
        let files: Files = everything
            .filter(|file| file.path().extension().is_some_and(|extension| extension == "md"))
            .map(|file| {
                let path = file.path().to_string_lossy().replace('\\', "/");
                (InnerPath::new(&path).expect("the built-in skills are tested"), file.contents().into())
            })
            .collect();
        Self { name: name.into(), version: env!("CARGO_PKG_VERSION").into(), hash: hash(&files), files }
    }

    pub fn file(&self, path: &str) -> Option<&[u8]> {
        self.files.get(&InnerPath::new(path).ok()?).map(|bytes| &**bytes)
    }

    /// Its `skill.json`, for a server that has each file at `files_url` followed by its path.
    pub fn manifest(&self, files_url: &str) -> Value {
        let file = |path: &InnerPath| json!({"path": path.as_str(), "public_url": format!("{files_url}{}", path.as_str())});
        json!({
            "bundle_name": self.name,
            "bundle_version": self.version,
            "bundle_hash": self.hash,
            "bundle_hash_mode": "path_content_sha256_v1",
            "bundle_hash_sort": "path_ascending",
            "files": self.files.keys().map(file).collect::<Value>(),
        })
    }
}

pub(super) fn hash(files: &Files) -> String {
    let parts = files.iter().flat_map(|(path, bytes)| [path.as_str().as_bytes(), b"\0", bytes, b"\0"]);
    hex::encode(parts.fold(Sha256::new(), Sha256::chain_update).finalize())
}
