//! Recordings of games, live and headless. `docs/recordings.md` gives the format.
//!
//! Internal to ccl. It opens no file.
//!
//! # Recording a live seat
//!
//! Make a [`Recorder`] for each new Runtime, whose `Options::trace` must be on, and tell it of
//! everything that the Runtime is told, in the same order:
//!
//! ```text
//! let mut recorder = Recorder::new(seat, &setup, &options, &policy, &limits);
//! recorder.install(&loaded, &sha256);              runtime.install(loaded);
//! recorder.restore(&checkpoint, &earlier_events);  runtime.restore(checkpoint, earlier_events);
//! recorder.input(&input);                          let epoch = runtime.handle(input);
//! recorder.epoch(&epoch, &runtime);
//! let blob = recorder.take();                      // commit it with the epoch
//! ```
//!
//! Each blob builds on those before it from the same Recorder, so only the last ones may be lost.
//! The blobs of all of a game's Recorders, in order, become a file by [`Writer`]:
//!
//! ```text
//! let mut writer = Writer::new(file, &Header::live(game_id))?;
//! for blob in blobs { writer.append(&blob)?; }
//! writer.finish()?;
//! ```
//!
//! A replay needs the modules themselves, which `ccl_app::modules::kept` keeps.

mod decoder;
mod diff;
mod epoch;
mod field_diff;
mod line;
mod patch;
mod reader;
mod recorder;
mod replay;
mod wall_time;
mod writer;

pub use decoder::{Decoder, Entry};
pub use epoch::{Decided, RecordedEpoch};
pub use line::{AgentMessage, Begin, Header, Install, Restore};
pub use reader::{Ending, OpenError, Reader};
pub use recorder::{Recorder, WorldRecorder};
pub use replay::{Compare, Difference, Replay, ReplayError, unusable};
pub use writer::Writer;

/// Of a recording's file.
pub const EXTENSION: &str = "cclrec";
