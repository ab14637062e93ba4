//! What a recording holds, read without running anything.

use std::collections::BTreeMap;
use std::io::Read;

use ccl_game::{Event, Name, Seat};
use ccl_lab::SeatFault;
use ccl_manifest::{Kind, ModuleId};
use ccl_recording::{Ending, Entry, Moment, Reader};
use ccl_runtime::Input;
use serde::Serialize;

use crate::commands::costs;
use crate::text::{clock, counted, grouped, plain, table};

const MAX_FAULT_DETAILS: usize = 100;
const MAX_FAULTS_SHOWN: usize = 10;

#[derive(Serialize)]
pub struct Outline {
    format_version: u64,
    pub ccl_version: String,
    game_id: Option<String>,
    seed: Option<u64>,
    #[serde(skip)]
    pub ending: Ending,
    /// It is cut short or damaged.
    truncated: bool,
    #[serde(skip)]
    tick_ms: u32,
    ticks: u32,
    pub epochs: u64,
    winner: Option<String>,
    reason: Option<String>,
    pub seats: BTreeMap<Seat, SeatOutline>,
    faults: Vec<SeatFault>,
}

#[derive(Default, Serialize)]
pub struct SeatOutline {
    role: Name,
    commands: u64,
    /// How many times a new Owner took the game over.
    restarts: u64,
    pub modules: BTreeMap<ModuleId, ModuleOutline>,
}

#[derive(Serialize)]
pub struct ModuleOutline {
    pub kind: Kind,
    /// The SHA-256 of each.
    builds: Vec<String>,
    pub calls: u64,
    fuel: u64,
    actions: u64,
    refused: u64,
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
            Entry::Epoch(seat, moment) => self.add_epoch(seat, &moment),
            Entry::World(story) => self.add_events(&story),
            Entry::Remove(..) | Entry::Policy(..) | Entry::Restore(..) => {}
        }
    }

    fn add_epoch(&mut self, seat: Seat, moment: &Moment) {
        self.epochs += 1;
        let outline = self.seats.entry(seat).or_default();
        let mut count = |id: &str, add: &dyn Fn(&mut ModuleOutline)| {
            outline.modules.iter_mut().filter(|(known, _)| known.as_str() == id).for_each(|(_, it)| add(it));
        };
        for call in &moment.calls {
            count(&call.module, &|module| {
                module.calls += u64::from(!call.is_start);
                module.fuel = module.fuel.saturating_add(call.cost.fuel);
            });
        }
        let senders = moment.decided.actions.iter().filter_map(|action| action.from.as_ref());
        senders.for_each(|(_, id)| count(id, &|module| module.actions += 1));
        moment.decided.refusals.iter().for_each(|it| count(&it.module, &|module| module.refused += 1));
        let seed = self.seed.unwrap_or_default();
        for fault in moment.decided.events.iter().filter_map(|event| SeatFault::of(event, seed, seat)) {
            count(&fault.module, &|module| module.faults += 1);
            self.faults.extend((self.faults.len() < MAX_FAULT_DETAILS).then_some(fault));
        }
        match &moment.input {
            Input::Command(_) => outline.commands += 1,
            Input::Frame(frame) => {
                outline.role = frame.state.you.role.clone();
                self.ticks = self.ticks.max(frame.state.tick);
                self.add_events(&frame.events);
            }
        }
    }

    fn add_events(&mut self, events: &[Event]) {
        if let Some(over) = events.iter().find(|event| event.kind == "game_over") {
            [self.winner, self.reason] = ["winner", "reason"].map(|key| over.text(key).map(str::to_owned));
            self.ticks = self.ticks.max(over.tick);
        }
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

    pub fn describe(&self) -> String {
        let game = match (&self.game_id, self.seed) {
            (_, Some(seed)) => format!("A headless game with seed {seed}"),
            (id, None) => format!("The live game {}", plain(id.as_deref().unwrap_or_default())),
        };
        let outcome = match (&self.winner, &self.reason) {
            (Some(winner), Some(reason)) => format!("Winner: {} ({}).", plain(winner), plain(reason)),
            _ => "It does not reach the game's end.".into(),
        };
        let mut text = format!(
            "{game}, recorded by ccl {}, up to {}.\n{outcome}\n",
            plain(&self.ccl_version),
            self.end()
        );
        for (seat, outline) in self.seats.iter().filter(|(_, outline)| outline.restarts > 0) {
            text += &format!(
                "Seat {seat} was taken over by a new Owner {}.\n",
                counted(outline.restarts as usize, "time")
            );
        }
        let rows = self.seats.iter().flat_map(|(seat, outline)| {
            let ran = outline.modules.iter().filter(|(_, module)| module.calls + module.faults > 0);
            ran.enumerate().map(move |(index, (id, it))| {
                let [seat, role] = [seat.to_string(), plain(&outline.role)]
                    .map(|cell| if index == 0 { cell } else { String::new() });
                let [calls, fuel, actions, refused, faults] =
                    [it.calls, it.fuel, it.actions, it.refused, it.faults].map(grouped);
                [seat, role, id.to_string(), calls, fuel, actions, refused, faults]
            })
        });
        text += &format!(
            "\n{}\n",
            table([">seat", "role", "module", ">calls", ">fuel", ">actions", ">refused", ">faults"], rows)
        );
        text.extend(self.faults.iter().take(MAX_FAULTS_SHOWN).map(|fault| {
            format!(
                "  {}, seat {}, {}: {}\n",
                self.time(fault.tick),
                fault.seat,
                plain(&fault.module),
                costs::fault(fault)
            )
        }));
        text
    }
}
