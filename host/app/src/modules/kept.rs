//! The builds of modules that the workspace keeps, so that its recordings can be run again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::PathBuf;

use ccl_error::{AtPath, Code, Error, Result};
use ccl_manifest::ModuleFile;
use ccl_recording::{EXTENSION, Entry, Install, OpenError, Reader};
use ccl_sandbox::Compiled;

use super::{Modules, open_file, starters};
use crate::workspace::accounts::Account;
use crate::workspace::{Context, files};

/// For every module that a recording may name. The starters too, since an update replaces them.
pub fn keep(context: &Context, module: &Compiled) -> Result<()> {
    let path = |sha256: &str| kept_file(context, sha256);
    if path(&module.sha256).metadata().is_ok_and(|file| file.len() == module.file_bytes as u64) {
        return Ok(());
    }
    let contents = module.file.contents()?;
    files::write(&path(&contents.sha256), &contents.bytes)
}

/// The very build that was recorded: one that was kept, or else one that the player has now.
pub fn find(context: &Context, install: &Install) -> Result<ModuleFile> {
    let Install { manifest, sha256, .. } = install;
    let is_recorded_build = |file: &ModuleFile| {
        file.manifest.id == manifest.id && file.contents().is_ok_and(|contents| contents.sha256 == *sha256)
    };
    if let Some(kept) = open_file(&kept_file(context, sha256)).ok().filter(is_recorded_build) {
        return Ok(kept);
    }
    let catalog = Modules::discover(context)?.catalog;
    let mut files = catalog.entries().cloned().chain(starters()).map(|entry| entry.file);
    files.find(is_recorded_build).ok_or_else(|| {
        let message =
            format!("this workspace does not have the build of {} that was recorded ({sha256})", manifest.id);
        let hint = "Use the workspace that made the recording, or give a build of that module with `--with`.";
        Error::new(Code::RecordedModuleMissing, message, hint)
    })
}

/// Deletes the kept modules that no recording in the workspace names, and says how many.
pub fn prune(context: &Context) -> Result<usize> {
    let mut folders = vec![context.workspace.recordings()];
    for account in Account::all(&context.workspace)? {
        // A game's recording has no file until its end, and a waiting Owner has its modules already.
        if account.owner()?.is_some()
            || account.store()?.latest_game()?.is_some_and(|it| it.ended_ms.is_none())
        {
            return Ok(0);
        }
        folders.push(account.recordings());
    }
    let mut named = BTreeSet::new();
    let recordings: Result<Vec<_>> =
        folders.iter().map(|folder| files::with_extension(folder, EXTENSION)).collect();
    for path in recordings?.concat() {
        match Reader::new(File::open(&path).at(&path)?) {
            Ok(reader) => named.extend(reader.filter_map(|entry| match entry {
                Entry::Install(_, install) => Some(kept_file(context, &install.sha256)),
                _ => None,
            })),
            Err(OpenError::TooNew(_)) => return Ok(0),
            Err(OpenError::NotARecording) => {}
        }
    }
    let mut unnamed = files::with_extension(&modules_folder(context), "wasm")?;
    unnamed.retain(|path| !named.contains(path));
    unnamed.iter().try_for_each(|path| fs::remove_file(path).at(path))?;
    Ok(unnamed.len())
}

/// The digest may come from anyone's recording, and must not lead out of the folder.
fn kept_file(context: &Context, sha256: &str) -> PathBuf {
    let name: String = sha256.chars().filter(char::is_ascii_hexdigit).collect();
    modules_folder(context).join(format!("{name}.wasm"))
}

fn modules_folder(context: &Context) -> PathBuf {
    context.workspace.recordings().join("modules")
}
