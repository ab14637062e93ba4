//! Gives a recording's inputs to real modules, and compares what they decide.

use std::collections::BTreeMap;
use std::sync::Arc;

use ccl_error::{Code, Error};
use ccl_game::map::MapError;
use ccl_game::{EventType, Map, Seat, Setup, State};
use ccl_runtime::{Call, Loaded, Options, Runtime};
use serde_json::Value;

use crate::wall_time::WallTime;
use crate::{Begin, Decided, Entry, Header, Install, RecordedEpoch};

/// What must be the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compare {
    /// Every call's output and fuel too.
    Everything,
    /// For a recording whose start-ups also counted the fuel for making the instance.
    AllButStartFuel,
    /// Another build may sleep and spend as it likes.
    Decisions,
}

pub struct Replay {
    compare: Compare,
    seats: BTreeMap<Seat, ReplayedSeat>,
    /// The seats share one, since it is slow to make.
    map: Option<Arc<Map>>,
}

#[derive(Debug)]
pub struct Difference {
    pub seat: Seat,
    /// None before the seat's first frame.
    pub state: Option<State>,
    pub recorded: RecordedEpoch,
    pub replayed: RecordedEpoch,
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("its map cannot be used: {0}")]
    Map(#[from] MapError),
    #[error("it holds a checkpoint that this ccl cannot read: {0}")]
    Checkpoint(#[from] serde_json::Error),
    #[error("it tells of seat {0} before that seat has begun")]
    NotBegun(Seat),
}

struct ReplayedSeat {
    runtime: Runtime,
    limits: Value,
    wall_time: WallTime,
}

impl Compare {
    /// All that the recorded builds must repeat.
    pub fn all_of(header: &Header) -> Self {
        if header.ccl == "0.8.0" { Self::AllButStartFuel } else { Self::Everything }
    }
}

impl Replay {
    pub fn new(compare: Compare) -> Self {
        Self { compare, seats: BTreeMap::new(), map: None }
    }

    /// `load` is given the recorded limits, and says whether its module is the recorded build.
    pub fn follow<E: From<ReplayError>>(
        &mut self,
        entry: Entry,
        load: impl FnOnce(Install, &Value) -> Result<(Loaded, bool), E>,
    ) -> Result<Option<Difference>, E> {
        match entry {
            Entry::Begin(seat, begin) => self.begin(seat, *begin)?,
            Entry::Install(seat, install) => {
                let (replayed, id) = (self.seat(seat)?, install.manifest.id.clone());
                let (loaded, is_recorded_build) = load(*install, &replayed.limits)?;
                let module = replayed.wall_time.wrap(loaded.module, id, is_recorded_build);
                replayed.runtime.install(Loaded { module, ..loaded });
            }
            Entry::Remove(seat, id) => self.seat(seat)?.runtime.remove(&id),
            Entry::Policy(seat, policy) => self.seat(seat)?.runtime.set_policy(policy),
            Entry::Restore(seat, restore) => {
                let checkpoint = serde_json::from_value(restore.checkpoint).map_err(ReplayError::from)?;
                self.seat(seat)?.runtime.restore(checkpoint, restore.earlier_events);
            }
            Entry::Epoch(seat, recorded) => return Ok(self.epoch(seat, *recorded)?),
            Entry::World(_) => {}
        }
        Ok(None)
    }

    fn begin(&mut self, seat: Seat, begin: Begin) -> Result<(), ReplayError> {
        let map = match self.map.take().filter(|map| *map.plan() == begin.map) {
            Some(map) => map,
            None => Arc::new(Map::new(begin.map)?),
        };
        let setup = Setup { map: self.map.insert(map).clone(), ranges: begin.ranges, names: begin.names };
        let runtime = Runtime::new(setup, Options { trace: true, ..begin.options }, begin.policy);
        self.seats
            .insert(seat, ReplayedSeat { runtime, limits: begin.limits, wall_time: WallTime::default() });
        Ok(())
    }

    fn epoch(&mut self, seat: Seat, recorded: RecordedEpoch) -> Result<Option<Difference>, ReplayError> {
        let compare = self.compare;
        let ReplayedSeat { runtime, wall_time, .. } = self.seat(seat)?;
        wall_time.set_calls(if recorded.is_late { &recorded.calls } else { &[] });
        let epoch = runtime.handle(recorded.input.clone());
        let decided = Decided::from(&epoch);
        let is_same = match compare {
            Compare::Everything | Compare::AllButStartFuel => {
                let parts = |call| repeatable_parts(call, compare);
                decided == recorded.decided
                    && epoch.calls.iter().map(parts).eq(recorded.calls.iter().map(parts))
            }
            Compare::Decisions => without_places(&decided) == without_places(&recorded.decided),
        };
        Ok((!is_same).then(|| {
            let (input, stack) = (recorded.input.clone(), runtime.stack());
            let (calls, logs, is_late) = (epoch.calls, epoch.logs, epoch.ran_late);
            let replayed = RecordedEpoch { input, decided, calls, logs, stack, is_late, ..recorded.clone() };
            Difference { seat, state: runtime.state().cloned(), recorded, replayed }
        }))
    }

    fn seat(&mut self, seat: Seat) -> Result<&mut ReplayedSeat, ReplayError> {
        self.seats.get_mut(&seat).ok_or(ReplayError::NotBegun(seat))
    }
}

fn repeatable_parts(call: &Call, compare: Compare) -> impl PartialEq {
    let has_same_fuel = compare == Compare::Everything || !call.is_start;
    (&call.module, &call.result, has_same_fuel.then_some(call.cost.fuel))
}

/// The same fault on another line of the source is the same fault.
fn without_places(decided: &Decided) -> Decided {
    let mut decided = decided.clone();
    for fault in decided.events.iter_mut().filter(|event| event.kind == EventType::ModuleFault) {
        fault.fields.shift_remove("at");
    }
    decided
}

/// The error for a recording that can be read, and not run.
pub fn unusable(cause: impl std::fmt::Display) -> Error {
    let hint = "Use the version of ccl that made it. `ccl replay FILE` still shows it.";
    Error::new(Code::RecordingUnusable, format!("the recording cannot be run again: {cause}"), hint)
}

impl From<ReplayError> for Error {
    fn from(error: ReplayError) -> Self {
        unusable(error)
    }
}
