//! Turns a recording's lines into entries, by applying each patch to what came before it.

use std::collections::BTreeMap;
use std::io;

use ccl_game::{Event, Seat};
use ccl_manifest::ModuleId;
use ccl_runtime::{Frame, Input, Policy};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::line::{EpochLine, Line, Patch, View};
use crate::{Begin, Decided, Install, RecordedEpoch, Restore, patch};

/// Far more than any game has.
const MAX_SEATS: usize = 64;

#[derive(Default)]
pub struct Decoder {
    seats: BTreeMap<Seat, SeatValues>,
    pub(crate) overview: Value,
}

#[derive(Debug)]
pub enum Entry {
    Begin(Seat, Box<Begin>),
    Install(Seat, Box<Install>),
    Remove(Seat, ModuleId),
    Policy(Seat, Policy),
    Restore(Seat, Restore),
    Epoch(Seat, Box<RecordedEpoch>),
    /// A tick of the whole game, with its story. [`crate::Reader::overview`] has the rest.
    World(Vec<Event>),
}

/// What one seat's patches have built so far.
#[derive(Default)]
struct SeatValues {
    view: Value,
    tasks: Value,
    stack: Value,
    last_calls: Vec<Value>,
}

impl Entry {
    pub fn seat(&self) -> Option<Seat> {
        match self {
            Self::Begin(seat, _) | Self::Install(seat, _) | Self::Remove(seat, _) => Some(*seat),
            Self::Policy(seat, _) | Self::Restore(seat, _) | Self::Epoch(seat, _) => Some(*seat),
            Self::World(_) => None,
        }
    }
}

impl Decoder {
    /// Follows a game under way. Give it each blob of the game's Recorders, in order.
    pub fn follow(&mut self, blob: &[u8]) -> io::Result<Vec<Entry>> {
        let lines = serde_json::Deserializer::from_slice(blob).into_iter();
        lines
            .filter_map(|line| line.map_err(io::Error::other).and_then(|line| self.decode(line)).transpose())
            .collect()
    }

    /// None for the last line.
    pub(crate) fn decode(&mut self, line: Line) -> io::Result<Option<Entry>> {
        Ok(Some(match line {
            Line::Begin(_, _) if self.seats.len() > MAX_SEATS => {
                return Err(io::Error::other("too many seats"));
            }
            Line::Begin(seat, begin) => {
                self.seats.insert(seat, SeatValues::default());
                Entry::Begin(seat, begin)
            }
            Line::Install(seat, install) => {
                self.seat(seat)?.last_calls.push(Value::Null);
                Entry::Install(seat, install)
            }
            Line::Remove(seat, id) => Entry::Remove(seat, id),
            Line::Policy(seat, policy) => Entry::Policy(seat, policy),
            Line::Restore(seat, restore) => Entry::Restore(seat, restore),
            Line::Epoch(seat, line) => Entry::Epoch(seat, Box::new(self.seat(seat)?.epoch(*line)?)),
            Line::World(line) => {
                apply(&mut self.overview, line.overview)?;
                Entry::World(line.story)
            }
            Line::End {} => return Ok(None),
        }))
    }

    fn seat(&mut self, seat: Seat) -> io::Result<&mut SeatValues> {
        self.seats.get_mut(&seat).ok_or_else(|| io::Error::other(format!("seat {seat} has not begun")))
    }
}

impl SeatValues {
    fn epoch(&mut self, line: EpochLine) -> io::Result<RecordedEpoch> {
        let input = match line.command {
            Some(command) => Input::Command(command),
            None => {
                let View { now_ms, mut state } = patched(&mut self.view, line.view)?;
                state.tasks = patched(&mut self.tasks, line.tasks)?;
                let (events, refusals, catch_up) = (line.events, line.server_refusals, line.catch_up);
                Input::Frame(Box::new(Frame { now_ms, state, events, refusals, catch_up }))
            }
        };
        let calls = line.calls.into_iter().map(|(install, patch)| {
            let last = self.last_calls.get_mut(install);
            patched(last.ok_or_else(|| io::Error::other("a call names no module"))?, patch)
        });
        let (actions, events, refusals, answer) = (line.actions, line.derived, line.refusals, line.answer);
        Ok(RecordedEpoch {
            input,
            decided: Decided { actions, events, refusals, answer },
            calls: calls.collect::<io::Result<_>>()?,
            agent_actions: line.agent_actions,
            agent_messages: line.agent_messages,
            logs: line.logs,
            stack: patched(&mut self.stack, line.stack)?,
            is_late: line.late,
        })
    }
}

fn apply(value: &mut Value, patch: Option<Patch>) -> io::Result<()> {
    let Some(patch) = patch else { return Ok(()) };
    let applied = patch::apply(value, serde_json::from_str(patch.get()).map_err(io::Error::other)?);
    applied.ok_or_else(|| io::Error::other("a change does not fit what came before it"))
}

fn patched<T: DeserializeOwned>(value: &mut Value, patch: Option<Patch>) -> io::Result<T> {
    apply(value, patch)?;
    T::deserialize(&*value).map_err(io::Error::other)
}
