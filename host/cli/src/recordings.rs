//! The workspace's recordings, and the modules that they need in order to be run again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::PathBuf;

use ccl_manifest::ModuleFile;
use ccl_recording::{EXTENSION, Entry, Install, OpenError, Reader};
use ccl_sandbox::Compiled;

use crate::account::Account;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::{files, lineup, modules};

pub fn folder(context: &Context) -> PathBuf {
    context.workspace.state().join("recordings")
}

pub fn file_name(name: &str) -> String {
    format!("{name}.{EXTENSION}")
}

/// For every module that a recording may name. The starters too, since an update replaces them.
pub fn keep_module(context: &Context, module: &Compiled) -> Result<()> {
    let path = |sha256: &str| kept_file(context, sha256);
    if path(&module.sha256).metadata().is_ok_and(|file| file.len() == module.file_bytes as u64) {
        return Ok(());
    }
    let contents = module.file.contents()?;
    files::write(&path(&contents.sha256), &contents.bytes)
}

/// The very build that was recorded: one that was kept, or else one that the player has now.
pub fn find_module(context: &Context, install: &Install) -> Result<ModuleFile> {
    let Install { manifest, sha256, .. } = install;
    let is_it = |file: &ModuleFile| {
        file.manifest.id == manifest.id && file.contents().is_ok_and(|contents| contents.sha256 == *sha256)
    };
    if let Some(kept) = lineup::open(&kept_file(context, sha256)).ok().filter(is_it) {
        return Ok(kept);
    }
    let catalog = modules::Modules::discover(context)?.catalog;
    catalog.entries().cloned().chain(modules::starters()).map(|entry| entry.file).find(is_it).ok_or_else(
        || {
            CliError::new(
                "RECORDED_MODULE_MISSING",
                format!(
                    "this workspace does not have the build of {} that was recorded ({sha256})",
                    manifest.id
                ),
                "Use the workspace that made the recording, or give a build of that module with `--with`.",
            )
        },
    )
}

/// Deletes the kept modules that no recording in the workspace names, and says how many.
pub fn prune_modules(context: &Context) -> Result<usize> {
    let mut folders = vec![folder(context)];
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
    for path in folders
        .iter()
        .map(|folder| files::with_extension(folder, EXTENSION))
        .collect::<Result<Vec<_>>>()?
        .concat()
    {
        match Reader::new(File::open(&path).map_err(|error| CliError::io(&path, &error))?) {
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
    unnamed.iter().try_for_each(|path| fs::remove_file(path).map_err(|error| CliError::io(path, &error)))?;
    Ok(unnamed.len())
}

/// The digest may come from anyone's recording, and must not lead out of the folder.
fn kept_file(context: &Context, sha256: &str) -> PathBuf {
    let name: String = sha256.chars().filter(char::is_ascii_hexdigit).collect();
    modules_folder(context).join(format!("{name}.wasm"))
}

fn modules_folder(context: &Context) -> PathBuf {
    folder(context).join("modules")
}
