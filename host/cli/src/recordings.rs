//! The workspace's recordings, and the modules that they need in order to be run again.

use std::path::PathBuf;

use ccl_manifest::ModuleFile;
use ccl_recording::{EXTENSION, Install};
use ccl_sandbox::Compiled;

use crate::context::Context;
use crate::error::{CliError, Result};
use crate::{files, lineup, modules};

pub fn folder(context: &Context) -> PathBuf {
    context.workspace.state().join("recordings")
}

pub fn file_name(name: &str) -> String {
    format!("{name}.{EXTENSION}")
}

/// Each file there is named by its SHA-256.
pub fn modules_folder(context: &Context) -> PathBuf {
    folder(context).join("modules")
}

/// For every module that a recording may name. The starters too, since an update replaces them.
pub fn keep_module(context: &Context, module: &Compiled) -> Result<()> {
    let path = |sha256| modules_folder(context).join(format!("{sha256}.wasm"));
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
    let name: String = sha256.chars().filter(char::is_ascii_hexdigit).collect();
    if let Some(kept) = lineup::open(&modules_folder(context).join(format!("{name}.wasm"))).ok().filter(is_it)
    {
        return Ok(kept);
    }
    let catalog = modules::Modules::discover(context)?.catalog;
    catalog.entries().cloned().chain(modules::starters()).map(|entry| entry.file).find(is_it).ok_or_else(
        || {
            CliError::new(
                "RECORDED_MODULE_MISSING",
                format!(
                    "this workspace does not have the build of {} that was recorded ({name})",
                    manifest.id
                ),
                "Use the workspace that made the recording, or give a build of that module with `--with`.",
            )
        },
    )
}
