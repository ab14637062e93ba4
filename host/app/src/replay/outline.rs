//! What a recording holds, read without running anything.

use std::collections::BTreeMap;
use std::io::Read;

use ccl_game::{Event, EventType, Name, Seat};
use ccl_lab::SeatFault;
use ccl_manifest::{Kind, ModuleId};
use ccl_recording::{Ending, Entry, Reader, RecordedEpoch};
use ccl_runtime::Input;
use serde::Serialize;

use crate::text::clock;

const MAX_FAULT_DETAILS: usize = 100;

#[derive(Serialize)]
pub struct Outline {
    pub format_version: u64,
    pub ccl_version: String,
    pub game_id: Option<String>,
    pub seed: Option<u64>,
    /// The seat that a compared game was played for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<Seat>,
    #[serde(skip)]
    pub ending: Ending,
    /// It is cut short or damaged.
    pub truncated: bool,
    #[serde(skip)]
    pub tick_ms: u32,
    pub ticks: u32,
    pub epochs: u64,
    pub winner: Option<String>,
    pub reason: Option<String>,
    pub seats: BTreeMap<Seat, SeatOutline>,
    pub faults: Vec<SeatFault>,
}

#[derive(Default, Serialize)]
pub struct SeatOutline {
    pub role: Name,
    pub commands: u64,
    /// How many times a new Owner took the game over.
    pub restarts: u64,
    pub modules: BTreeMap<ModuleId, ModuleOutline>,
}

#[derive(Serialize)]
pub struct ModuleOutline {
    pub kind: Kind,
    /// The SHA-256 of each.
    pub builds: Vec<String>,
    pub calls: u64,
    pub fuel: u64,
    pub actions: u64,
    pub refused: u64,
    pub faults: u64,
}

impl Outline {
    pub fn read(mut reader: Reader<impl Read>, only: Option<Seat>) -> Self {
        let header = reader.header.clone();
        let (tick_ms, ticks, epochs, winner, reason, seats, faults) = Default::default();
        let mut outline = Self {
            format_version: header.version,
            ccl_version: header.ccl,
            game_id: header.game_id,
            seed: header.seed,
            focus: header.focus,
            ending: Ending::Complete,
            truncated: false,
            tick_ms,
            ticks,
            epochs,
            winner,
            reason,
            seats,
            faults,
        };
        let is_wanted = |entry: &Entry| only.zip(entry.seat()).is_none_or(|(only, seat)| only == seat);
        reader.by_ref().filter(is_wanted).for_each(|entry| outline.add(entry));
        outline.ending = reader.ending().cloned().unwrap_or(Ending::Truncated);
        outline.truncated = outline.ending != Ending::Complete;
        outline
    }

    fn add(&mut self, entry: Entry) {
        match entry {
            Entry::Begin(seat, begin) => {
                self.tick_ms = begin.ranges.tick_ms;
                self.seats.entry(seat).and_modify(|seat| seat.restarts += 1).or_default();
            }
            Entry::Install(seat, install) => {
                let (builds, calls, fuel, actions, refused, faults) = Default::default();
                let new = ModuleOutline {
                    kind: install.manifest.kind,
                    builds,
                    calls,
                    fuel,
                    actions,
                    refused,
                    faults,
                };
                let module =
                    self.seats.entry(seat).or_default().modules.entry(install.manifest.id).or_insert(new);
                if !module.builds.contains(&install.sha256) {
                    module.builds.push(install.sha256);
                }
            }
            Entry::Epoch(seat, epoch) => self.add_epoch(seat, &epoch),
            Entry::World(story) => self.add_events(&story),
            Entry::Remove(..) | Entry::Policy(..) | Entry::Restore(..) => {}
        }
    }

    fn add_epoch(&mut self, seat: Seat, epoch: &RecordedEpoch) {
        self.epochs += 1;
        let outline = self.seats.entry(seat).or_default();
        let mut count = |id: &str, add: &dyn Fn(&mut ModuleOutline)| {
            outline.modules.iter_mut().filter(|(known, _)| known.as_str() == id).for_each(|(_, it)| add(it));
        };
        for call in &epoch.calls {
            count(&call.module, &|module| {
                module.calls += u64::from(!call.is_start);
                module.fuel = module.fuel.saturating_add(call.cost.fuel);
            });
        }
        let senders = epoch.decided.actions.iter().filter_map(|action| action.from.as_ref());
        senders.for_each(|(_, id)| count(id, &|module| module.actions += 1));
        epoch.decided.refusals.iter().for_each(|it| count(&it.module, &|module| module.refused += 1));
        let seed = self.seed.unwrap_or_default();
        for fault in epoch.decided.events.iter().filter_map(|event| SeatFault::of(event, seed, seat)) {
            count(&fault.module, &|module| module.faults += 1);
            self.faults.extend((self.faults.len() < MAX_FAULT_DETAILS).then_some(fault));
        }
        match &epoch.input {
            Input::Command(_) => outline.commands += 1,
            Input::Frame(frame) => {
                outline.role = frame.state.you.role.clone();
                self.ticks = self.ticks.max(frame.state.tick);
                self.add_events(&frame.events);
            }
        }
    }

    fn add_events(&mut self, events: &[Event]) {
        if let Some(over) = events.iter().find(|event| event.kind == EventType::GameOver) {
            [self.winner, self.reason] = ["winner", "reason"].map(|key| over.text(key).map(str::to_owned));
            self.ticks = self.ticks.max(over.tick);
        }
    }

    /// The seat that a timeline is of.
    pub fn main_seat(&self) -> Option<Seat> {
        self.focus.filter(|seat| self.seats.contains_key(seat)).or(self.seats.keys().next().copied())
    }

    /// A tick as people are told it.
    pub fn time(&self, tick: u32) -> String {
        format!("{} (tick {tick})", self.clock(tick))
    }

    pub fn clock(&self, tick: u32) -> String {
        clock(f64::from(tick) * f64::from(self.tick_ms) / 1000.0)
    }

    pub fn end(&self) -> String {
        self.time(self.ticks)
    }
}
