//! Reading what people save, and writing so that a kill leaves the old file or the new.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use ccl_error::{AtPath, Code, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Far more than any config, rules, inputs or persona need.
const MAX_TEXT_BYTES: u64 = 1 << 20;

/// In place of a file's name.
pub const STDIN: &str = "-";

pub fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, MAX_TEXT_BYTES)
}

pub fn read_text_up_to(path: &Path, max_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let mut read =
        |source: &mut dyn Read| source.take(max_bytes + 1).read_to_end(&mut bytes).map(|size| size as u64);
    let size = if path != Path::new(STDIN) {
        // A pipe's size is known only once it has been read.
        File::open(path).and_then(|mut file| match file.metadata()?.len() {
            size if size > max_bytes => Ok(size),
            _ => read(&mut file),
        })
    } else if io::stdin().is_terminal() {
        // An agent would wait here until its turn had passed.
        return Err(Error::usage("nothing is piped into stdin").hint("Pipe the text in, or name a file."));
    } else {
        read(&mut io::stdin())
    };
    if size.at(path)? > max_bytes {
        let message = format!("{} is larger than {} MiB", path.display(), max_bytes >> 20);
        return Err(Error::new(
            Code::FileTooLarge,
            message,
            "Check that it is the right file, or shorten it.",
        ));
    }
    // Goes by the byte-order mark, so the UTF-16 that PowerShell writes is read too.
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.replace("\r\n", "\n")),
        _ => Err(Error::new(Code::FileNotUtf8, "it is not UTF-8 text", "Save the file as UTF-8.")
            .about(path.display())),
    }
}

pub fn read_text_if_there(path: &Path) -> Result<Option<String>> {
    if path.exists() { read_text(path).map(Some) } else { Ok(None) }
}

/// For its owner alone.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), create_private_folder)?;
    replace(path, bytes, &tempfile::Builder::new())
}

/// For what a user asked for and may pass on, so it gets the usual permissions.
pub fn write_shared(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).at(path)?;
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    replace(path, bytes, builder)
}

fn replace(path: &Path, bytes: &[u8], temporary: &tempfile::Builder) -> Result<()> {
    // A rename would put a file in place of a pipe or a device.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes).at(path);
    }
    // A link stays a link.
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new("."));
    let replace = || {
        let mut file = temporary.tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(|error| error.error)
    };
    replace().map(drop).at(path)
}

/// Whichever parts of the path it makes, only their owner can read.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path).at(path)
}

/// Waits for its turn at `path`, which it has until the file returned is dropped.
pub fn lock(path: &Path) -> Result<File> {
    path.parent().map_or(Ok(()), create_private_folder)?;
    let file = File::options().create(true).truncate(false).write(true).open(path);
    file.and_then(|file| file.lock().map(|()| file)).at(path)
}

/// Reads a JSON object that [`write_versioned`] wrote, if there is one.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, version: u64) -> Result<Option<T>> {
    let Some(text) = read_text_if_there(path)? else { return Ok(None) };
    // Only the place: serde's own message can quote the file, which may hold a key.
    let damaged = |error: serde_json::Error| {
        let message =
            format!("{} is damaged at line {}, column {}", path.display(), error.line(), error.column());
        Error::new(Code::FileDamaged, message, "Repair the file, or move it away to start afresh.")
    };
    let stored = serde_json::from_str::<Value>(&text).map_err(damaged)?["version"].as_u64();
    check_version(path, stored.unwrap_or(version), version)?;
    serde_json::from_str(&text).map(Some).map_err(damaged)
}

pub fn write_versioned(path: &Path, version: u64, contents: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u64,
        #[serde(flatten)]
        contents: T,
    }
    let json = serde_json::to_string_pretty(&Versioned { version, contents });
    write(path, (json.at(path)? + "\n").as_bytes())
}

pub fn check_version(path: &Path, stored: u64, newest: u64) -> Result<()> {
    if stored <= newest {
        return Ok(());
    }
    let message =
        format!("{} has format version {stored}, and this ccl reads up to {newest}", path.display());
    Err(Error::new(Code::FormatTooNew, message, "Update ccl. The file has not been changed."))
}

/// In order, less the hidden ones that editors and macOS leave. A folder that does not exist has none.
pub fn with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(folder).and_then(|files| files.map(|file| Ok(file?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.at(folder)?;
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
    paths.retain(|path| path.extension().is_some_and(|it| it == extension) && !is_hidden(path));
    paths.sort();
    Ok(paths)
}
