//! Notices when an author saves a file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{Project, ProjectError};

/// An editor's save is several steps, and a formatter may follow it.
const QUIET_TIME: Duration = Duration::from_millis(80);
const MAX_WAITS_FOR_QUIET: usize = 25;
/// What a build writes, and what it does not read.
const IGNORED: [&str; 5] = ["node_modules", "target", "scenarios", "Cargo.lock", "package-lock.json"];
const IGNORED_ENDINGS: [&str; 4] = [".wasm", ".cclrec", ".log", "~"];

pub struct Saves {
    folder: PathBuf,
    watcher: RecommendedWatcher,
    saved: Receiver<()>,
}

impl Saves {
    pub fn watch(project: &Project) -> Result<Self, ProjectError> {
        let folder = project.folder.canonicalize().map_err(ProjectError::at(&project.folder))?;
        // Saves during a build make one more build, however many they are.
        let ((sender, saved), root) = (sync_channel(1), folder.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_save = |event: Event| {
                !event.kind.is_access() && event.paths.iter().any(|path| is_source(&root, path))
            };
            // After an error, a save may have been missed.
            if event.map_or(true, is_save) {
                sender.try_send(()).ok();
            }
        })?;
        let mut saves = Self { folder, watcher, saved };
        saves.watcher.watch(&saves.folder, RecursiveMode::NonRecursive)?;
        saves.watch_folders().map(|()| saves)
    }

    /// Whether anything was saved since the last time, or is within `patience`.
    pub fn wait(&mut self, patience: Duration) -> Result<bool, ProjectError> {
        if self.saved.recv_timeout(patience).is_err() {
            return Ok(false);
        }
        (0..MAX_WAITS_FOR_QUIET).find(|_| self.saved.recv_timeout(QUIET_TIME).is_err());
        self.watch_folders().map(|()| true)
    }

    /// One by one, since the dependencies' folders could use up the system's watches.
    fn watch_folders(&mut self) -> Result<(), ProjectError> {
        for entry in fs::read_dir(&self.folder).map_err(ProjectError::at(&self.folder))? {
            let path = entry.map_err(ProjectError::at(&self.folder))?.path();
            // Every target folder has this tag, whatever it is named.
            if path.is_dir() && is_source(&self.folder, &path) && !path.join("CACHEDIR.TAG").exists() {
                self.watcher.watch(&path, RecursiveMode::Recursive)?;
            }
        }
        Ok(())
    }
}

fn is_source(root: &Path, path: &Path) -> bool {
    let mut names =
        path.strip_prefix(root).into_iter().flatten().map(|name| name.to_string_lossy()).peekable();
    names.peek().is_some_and(|first| !IGNORED.contains(&first.as_ref()))
        && names.all(|name| {
            !name.starts_with('.') && !IGNORED_ENDINGS.iter().any(|ending| name.ends_with(ending))
        })
}
