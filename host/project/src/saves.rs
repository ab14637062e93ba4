//! Notices when an author saves a file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{Project, ProjectError};

/// How long the files must stay unchanged before a build. An editor's save is several steps, and a
/// formatter may follow it.
const DEBOUNCE_TIME: Duration = Duration::from_millis(80);
const MAX_DEBOUNCE_WAITS: usize = 25;
/// What a build writes, and what it does not read.
const IGNORED: [&str; 5] = ["node_modules", "target", "scenarios", "Cargo.lock", "package-lock.json"];
const IGNORED_ENDINGS: [&str; 4] = [".wasm", ".cclrec", ".log", "~"];

pub struct SaveWatcher {
    folder: PathBuf,
    watcher: RecommendedWatcher,
    saved: Receiver<()>,
}

impl SaveWatcher {
    pub fn watch(project: &Project) -> Result<Self, ProjectError> {
        let folder = project.folder.canonicalize().map_err(ProjectError::at(&project.folder))?;
        // Saves during a build make one more build, however many they are.
        let (sender, saved) = sync_channel(1);
        let root = folder.clone();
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

    /// Waits up to `timeout` for a save, and returns whether there has been one since the last call.
    pub fn wait(&mut self, timeout: Duration) -> Result<bool, ProjectError> {
        if self.saved.recv_timeout(timeout).is_err() {
            return Ok(false);
        }
        for _ in 0..MAX_DEBOUNCE_WAITS {
            if self.saved.recv_timeout(DEBOUNCE_TIME).is_err() {
                break;
            }
        }
        self.watch_folders().map(|()| true)
    }

    /// Watches each source folder separately, since the dependencies' folders could use up the system's
    /// watches.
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
