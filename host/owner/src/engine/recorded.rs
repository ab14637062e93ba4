//! A Runtime whose every input goes into the game's recording.

use std::fs;
use std::io::BufWriter;
use std::path::Path;

use ccl_error::Result;
use ccl_game::{Event, Seat, Setup};
use ccl_manifest::{EventDeclaration, ModuleId};
use ccl_recording::{EXTENSION, Header, Reader, Recorder, Writer};
use ccl_runtime::{Checkpoint, Epoch, Input, Options, Policy, Runtime};
use ccl_store::{Game, GameId, Store};
use tempfile::NamedTempFile;

use super::orders::Orders;
use crate::errors;
use crate::{LoadedModule, LoadedModules};

pub(super) struct Recorded {
    runtime: Runtime,
    recorder: Recorder,
    modules: Vec<LoadedModule>,
    policy: Policy,
}

impl Recorded {
    pub fn new(seat: Seat, setup: Setup, seed: u64, equipment: LoadedModules) -> Self {
        let (options, policy) =
            (Options { seed, trace: true, ..equipment.options }, equipment.policy.clone());
        let recorder = Recorder::new(seat, &setup, &options, &policy, &equipment.limits);
        let runtime = Runtime::new(setup, options, policy.clone());
        let mut recorded = Self { runtime, recorder, modules: Vec::new(), policy };
        recorded.equip(equipment);
        recorded
    }

    pub fn get(&self) -> &Runtime {
        &self.runtime
    }

    /// A module that has not changed runs on undisturbed.
    pub fn equip(&mut self, LoadedModules { modules, policy, .. }: LoadedModules) {
        for old in self.modules.iter().map(id).filter(|old| !modules.iter().any(|new| id(new) == *old)) {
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
        self.recorder.epoch(&epoch, &self.runtime);
        epoch
    }

    pub fn take_recording(&mut self) -> Vec<u8> {
        self.recorder.take()
    }

    /// For a Perception's event.
    pub fn declaration_of(&self, event: &Event) -> Option<&EventDeclaration> {
        let module = self.modules.iter().find(|module| Some(id(module).as_str()) == event.text("module"))?;
        module.loaded.module.manifest().events.get(event.kind.as_str())
    }
}

fn id(module: &LoadedModule) -> &ModuleId {
    &module.loaded.module.manifest().id
}

/// Joins what each of the game's Owners committed into one file.
pub(crate) fn write_recording(store: &Store, game: GameId, folder: &Path) -> Result<()> {
    let Game { server_id, started_ms, .. } = store.game(game)?;
    let (header, parts) = (Header::live(server_id), store.log(game)?);
    let path = recording_file(folder, game);
    let write = || {
        fs::create_dir_all(folder)?;
        // A database that was set aside had games of these numbers too.
        let earlier = fs::File::open(&path).ok().and_then(|file| Reader::new(file).ok());
        if earlier.is_some_and(|earlier| earlier.header.game_id != header.game_id) {
            fs::rename(&path, folder.join(format!("game-{game}-before-{started_ms}.{EXTENSION}")))?;
        }
        let mut writer = Writer::new(BufWriter::new(NamedTempFile::new_in(folder)?), &header)?;
        parts.iter().try_for_each(|part| writer.append(part))?;
        writer.finish()?.into_inner()?.persist(&path)?;
        Ok(())
    };
    write().map_err(|error| errors::io(&path, &error))
}

pub fn recording_file(folder: &Path, game: GameId) -> std::path::PathBuf {
    folder.join(format!("game-{game}.{EXTENSION}"))
}
