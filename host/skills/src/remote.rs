//! A bundle on a web server.

use std::collections::BTreeSet;

use ccl_error::Result;
use ccl_files::{InnerPath, UNSAFE_PATH, disk};
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::bundle::{self, Bundle, Files, MAX_BUNDLE_BYTES, MAX_FILES};
use crate::{BUNDLE_HASH_MISMATCH, BUNDLE_INVALID};

const MAX_MANIFEST_BYTES: u64 = 1 << 20;
const MAX_VERSION_CHARS: usize = 64;

/// A bundle's `skill.json`. Its hash mode and sort are not read, since a hash made in any other way does
/// not match.
#[derive(Deserialize)]
struct Manifest {
    bundle_name: String,
    bundle_version: Value,
    bundle_hash: String,
    files: Vec<ListedFile>,
}

#[derive(Deserialize)]
struct ListedFile {
    path: String,
    public_url: String,
}

/// Gets the body at a URL, of up to so many bytes.
pub type Download<'a> = dyn Fn(&Url, u64) -> Result<Vec<u8>> + 'a;

/// A bundle as its manifest describes it, before its files are downloaded.
pub struct RemoteBundle {
    pub name: String,
    pub version: String,
    pub hash: String,
    files: Vec<(InnerPath, Url)>,
}

impl RemoteBundle {
    pub fn fetch(url: &Url, download: &Download) -> Result<Self> {
        let json = download(url, MAX_MANIFEST_BYTES)?;
        // The rest of a URL may hold a secret.
        let shown = format!("{}{}", url.origin().ascii_serialization(), url.path());
        Self::parse(&json, url).map_err(|error| error.about(shown))
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &Url)> {
        self.files.iter().map(|(path, url)| (path.as_str(), url))
    }

    pub fn parse(json: &[u8], url: &Url) -> Result<Self> {
        let manifest: Manifest = disk::parse(json, &BUNDLE_INVALID)?;
        let name = manifest.bundle_name;
        // A hidden name could be a host's own, such as `.git`.
        if InnerPath::new(&name)?.names().count() > 1 || name.starts_with('.') {
            return Err(
                UNSAFE_PATH.because(format!("the bundle's name, {name:?}, is not a plain folder name"))
            );
        }
        if !(1..=MAX_FILES).contains(&manifest.files.len()) {
            return Err(BUNDLE_INVALID.because(format!("a bundle has from 1 to {MAX_FILES} files")));
        }
        let locate = |file: &ListedFile| {
            let no_url = || BUNDLE_INVALID.because(format!("{:?} has no http(s) URL", file.path));
            let url = url
                .join(&file.public_url)
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https"))
                .ok_or_else(no_url);
            Ok((InnerPath::new(&file.path)?, url?))
        };
        let files = manifest.files.iter().map(locate).collect::<Result<_>>()?;
        refuse_clashes(&manifest.files)?;
        let (hash, version) = (manifest.bundle_hash.to_ascii_lowercase(), manifest.bundle_version);
        let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
        let version = version.chars().take(MAX_VERSION_CHARS).collect();
        Ok(Self { name, version, hash: hash.strip_prefix("sha256:").unwrap_or(&hash).to_owned(), files })
    }

    pub fn download(&self, download: &Download) -> Result<Bundle> {
        let (mut files, mut bytes_left) = (Files::new(), MAX_BUNDLE_BYTES);
        for (path, url) in &self.files {
            let bytes = download(url, bytes_left)?;
            bytes_left -= bytes.len() as u64;
            files.insert(path.clone(), bytes.into());
        }
        let hash = bundle::hash(&files);
        if hash != self.hash {
            let message = format!("the files' hash is {hash}, and the manifest says {:?}", self.hash);
            return Err(BUNDLE_HASH_MISMATCH.because(message));
        }
        Ok(Bundle { name: self.name.clone(), version: self.version.clone(), hash, files })
    }
}

/// Two files may not land in one place, even where the disk ignores case.
fn refuse_clashes(files: &[ListedFile]) -> Result<()> {
    let paths: BTreeSet<_> = files.iter().map(|file| file.path.to_lowercase()).collect();
    let is_in_a_file = |path: &String| path.match_indices('/').any(|(end, _)| paths.contains(&path[..end]));
    if paths.len() < files.len() || paths.iter().any(is_in_a_file) {
        return Err(BUNDLE_INVALID.because("two of its files would land in the same place"));
    }
    Ok(())
}
