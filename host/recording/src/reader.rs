use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use ccl_game::{Event, Seat};
use ccl_manifest::ModuleId;
use ccl_runtime::{Frame, Input, Policy};
use flate2::read::MultiGzDecoder;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::line::{EpochLine, FORMAT, Line, Patch, VERSION, View};
use crate::{Begin, Decided, Header, Install, RecordedEpoch, Restore, patch};

/// Far more than any epoch holds, and little enough that a small file cannot unpack without end.
const MAX_LINE_BYTES: u64 = 32 << 20;
/// Far more than any game has.
const MAX_SEATS: usize = 64;

/// Gives a recording's entries in order, as far as they go.
pub struct Reader<R> {
    pub header: Header,
    lines: BufReader<MultiGzDecoder<R>>,
    lines_read: u64,
    seats: BTreeMap<Seat, SeatValues>,
    overview: Value,
    ending: Option<Ending>,
}

#[derive(Debug)]
pub enum Entry {
    Begin(Seat, Box<Begin>),
    Install(Seat, Box<Install>),
    Remove(Seat, ModuleId),
    Policy(Seat, Policy),
    Restore(Seat, Restore),
    Epoch(Seat, Box<RecordedEpoch>),
    /// A tick of the whole game, with its story. [`Reader::overview`] has the rest.
    World(Vec<Event>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Complete,
    Truncated,
    Damaged { line: u64, cause: String },
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("it is not a recording, or ends before its first line")]
    NotARecording,
    #[error("it has format version {0}, and this ccl reads up to {VERSION}")]
    TooNew(u64),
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

impl<R: Read> Reader<R> {
    pub fn new(file: R) -> Result<Self, OpenError> {
        let mut lines = BufReader::new(MultiGzDecoder::new(file));
        let first: Value = read_line(&mut lines).map_err(|_| OpenError::NotARecording)?;
        match first["version"].as_u64().filter(|_| first["format"] == FORMAT) {
            Some(version) if version > VERSION => Err(OpenError::TooNew(version)),
            Some(_) => {
                let header = serde_json::from_value(first).map_err(|_| OpenError::NotARecording)?;
                let (seats, overview, ending) = Default::default();
                Ok(Self { header, lines, lines_read: 1, seats, overview, ending })
            }
            None => Err(OpenError::NotARecording),
        }
    }

    /// None while there may be more entries.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// Of the latest [`Entry::World`].
    pub fn overview(&self) -> &Value {
        &self.overview
    }

    fn read(&mut self) -> io::Result<Option<Entry>> {
        self.lines_read += 1;
        Ok(Some(match read_line(&mut self.lines)? {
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
            // The checksum comes after the last line.
            Line::End {} => return self.lines.fill_buf().map(|_| None),
        }))
    }

    fn seat(&mut self, seat: Seat) -> io::Result<&mut SeatValues> {
        self.seats.get_mut(&seat).ok_or_else(|| io::Error::other(format!("seat {seat} has not begun")))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        if self.ending.is_none() {
            self.ending = Some(match self.read() {
                Ok(Some(entry)) => return Some(entry),
                Ok(None) => Ending::Complete,
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ending::Truncated,
                Err(error) => Ending::Damaged { line: self.lines_read, cause: error.to_string() },
            });
        }
        None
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

fn read_line<T: DeserializeOwned>(lines: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    match lines.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 {
        _ if line.ends_with(b"\n") => serde_json::from_slice(&line).map_err(io::Error::other),
        MAX_LINE_BYTES => Err(io::Error::other("the line is too long")),
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}
