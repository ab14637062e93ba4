//! A Runtime whose every input goes into the game's recording.

use std::fs;
use std::io::BufWriter;
use std::path::Path;

use ccl_error::Result;
use ccl_game::{Event, Request, Seat, Setup};
use ccl_manifest::{EventDeclaration, ModuleId};
use ccl_recording::{EXTENSION, Header, Reader, Recorder, Writer};
use ccl_runtime::{Checkpoint, Epoch, Input, Options, Policy, Runtime};
use ccl_store::{Game, GameId, Store};
use tempfile::NamedTempFile;

use super::orders::Orders;
use crate::errors;
use crate::{LoadedModule, LoadedModules};

pub(super) struct RecordedRuntime {
    runtime: Runtime,
    recorder: Recorder,
    modules: Vec<LoadedModule>,
    policy: Policy,
}

impl RecordedRuntime {
    pub fn new(seat: Seat, setup: Setup, seed: u64, loaded: LoadedModules) -> Self {
        let options = Options { seed, trace: true, ..loaded.options };
        let policy = loaded.policy.clone();
        let recorder = Recorder::new(seat, &setup, &options, &policy, &loaded.limits);
        let runtime = Runtime::new(setup, options, policy.clone());
        let mut recorded = Self { runtime, recorder, modules: Vec::new(), policy };
        recorded.set_modules(loaded);
        recorded
    }

    pub fn get(&self) -> &Runtime {
        &self.runtime
    }

    /// Replaces the modules and the policy. A module that has not changed keeps running.
    pub fn set_modules(&mut self, LoadedModules { modules, policy, .. }: LoadedModules) {
        let is_kept = |old: &ModuleId| modules.iter().any(|new| id(new) == old);
        for old in self.modules.iter().map(id).filter(|old| !is_kept(old)) {
            self.recorder.remove(old);
            self.runtime.remove(old);
        }
        for new in modules.iter().filter(|new| !self.modules.iter().any(|old| old.is_same(new))) {
            self.recorder.install(&new.loaded, &new.sha256);
            self.runtime.install(new.loaded.clone());
        }
        if policy != self.policy {
            self.recorder.set_policy(&policy);
            self.runtime.set_policy(policy.clone());
        }
        (self.modules, self.policy) = (modules, policy);
    }

    pub fn restore(&mut self, checkpoint: Checkpoint, earlier_events: Vec<Event>) -> Vec<Event> {
        self.recorder.restore(&checkpoint, &earlier_events);
        self.runtime.restore(checkpoint, earlier_events)
    }

    pub fn step(&mut self, input: Input, orders: &mut Orders) -> Epoch {
        self.recorder.input(&input);
        orders.input = Some(input);
        let epoch = self.runtime.step(orders).unwrap_or_default();
        if !epoch.actions.is_empty() {
            // On few cores, the thread that sends them would wait until this one had recorded the epoch.
            std::thread::yield_now();
        }
        self.recorder.epoch(&epoch, &self.runtime);
        epoch
    }

    pub fn record_agent_action(&mut self, request: &Request) {
        self.recorder.agent_action(request);
    }

    pub fn take_recording(&mut self) -> Vec<u8> {
        self.recorder.take()
    }

    /// The manifest's declaration of an event, if a Perception made it.
    pub fn declaration_of(&self, event: &Event) -> Option<&EventDeclaration> {
        let module = self.modules.iter().find(|module| Some(id(module).as_str()) == event.text("module"))?;
        module.loaded.module.manifest().events.get(event.kind.as_str())
    }
}

fn id(module: &LoadedModule) -> &ModuleId {
    &module.loaded.module.manifest().id
}

/// Writes a game's recording, by joining the chunks that each of its Owners committed.
pub(crate) fn write_recording(store: &Store, game: GameId, folder: &Path) -> Result<()> {
    let Game { server_id, started_ms, .. } = store.game(game)?;
    let (header, chunks) = (Header::live(server_id), store.log(game)?);
    let path = recording_file(folder, game);
    let write = || {
        fs::create_dir_all(folder)?;
        // A database that was moved aside used the same game numbers, so its recording is kept under
        // another name.
        let earlier = fs::File::open(&path).ok().and_then(|file| Reader::new(file).ok());
        if earlier.is_some_and(|earlier| earlier.header.game_id != header.game_id) {
            fs::rename(&path, folder.join(format!("game-{game}-before-{started_ms}.{EXTENSION}")))?;
        }
        let mut writer = Writer::new(BufWriter::new(NamedTempFile::new_in(folder)?), &header)?;
        chunks.iter().try_for_each(|chunk| writer.append(chunk))?;
        let file = writer.finish()?.into_inner()?;
        // The database's copy is about to be deleted.
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    write().map_err(|error| errors::io(&path, &error))
}

pub fn recording_file(folder: &Path, game: GameId) -> std::path::PathBuf {
    folder.join(format!("game-{game}.{EXTENSION}"))
}
