//! Reading a recording, and running its modules again.

mod limits;
pub mod outline;
pub mod rerun;
pub mod review;
pub mod timeline;

use std::fs::File;
use std::path::{Path, PathBuf};

use ccl_error::{AtPath, Code, Error, Result};
use ccl_game::Seat;
use ccl_recording::{EXTENSION, OpenError, Reader};
use serde::Serialize;

use self::outline::Outline;
use self::rerun::{Rerun, StandIn};
use crate::text::ShownPath;
use crate::workspace::{Context, files};

pub struct Replay {
    pub file: PathBuf,
    /// Only this seat. A timeline with none is the compared seat's, or the first seat's.
    pub seat: Option<Seat>,
    pub task: ReplayTask,
    /// Where to write a page that shows the game.
    pub page: Option<PathBuf>,
}

/// What to do beyond reading the outline.
pub enum ReplayTask {
    Nothing,
    Timeline,
    /// Runs the recorded modules again.
    Verify,
    /// Runs another module in place of a recorded one.
    Substitute {
        module: String,
        in_place_of: Option<String>,
    },
}

#[derive(Serialize)]
pub struct Replayed {
    #[serde(flatten)]
    pub outline: Outline,
    #[serde(flatten)]
    pub rerun: Option<Rerun>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeline: Option<Vec<timeline::Line>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<ShownPath>,
}

pub fn replay(context: &Context, Replay { file, seat, task, page }: Replay) -> Result<Replayed> {
    let outline = Outline::read(open(&file)?, seat);
    if let Some(seat) = seat.filter(|seat| !outline.seats.contains_key(seat)) {
        let hint = "Leave out `--seat`. A live game's recording has only your own.";
        return Err(Error::new(Code::SeatNotFound, format!("the recording has no seat {seat}"), hint));
    }
    let (mut rerun, mut timeline) = (None, None);
    match task {
        ReplayTask::Nothing => {}
        ReplayTask::Timeline => timeline = Some(timeline::of(open(&file)?, outline.main_seat())),
        ReplayTask::Verify => rerun = Some(rerun::run(context, open(&file)?, &outline, None)?),
        ReplayTask::Substitute { module, in_place_of } => {
            let stand_in = StandIn::new(context, &module, in_place_of, &outline)?;
            rerun = Some(rerun::run(context, open(&file)?, &outline, Some(stand_in))?);
        }
    }
    if let Some(page) = &page {
        write_page(&file, page)?;
    }
    Ok(Replayed { outline, rerun, timeline, page: page.map(ShownPath) })
}

pub(crate) fn write_page(recording: &Path, page: &Path) -> Result<()> {
    if page.canonicalize().is_ok_and(|page| recording.canonicalize().is_ok_and(|file| file == page)) {
        return Err(Error::usage("`--html` names the recording itself, which it would replace"));
    }
    let entries = ccl_page::reel_of(open(recording)?);
    if entries.is_empty() {
        return Err(nothing_recorded());
    }
    files::write_shared(page, ccl_page::replay_page(&entries).as_bytes())
}

pub(crate) fn file_name(name: &str) -> String {
    format!("{name}.{EXTENSION}")
}

pub(crate) fn open(path: &Path) -> Result<Reader<File>> {
    let file = File::open(path).at(path)?;
    Reader::new(file).map_err(|error| {
        let (code, hint) = match error {
            OpenError::NotARecording => (Code::NotARecording, "Give a .cclrec file. `ccl demo` makes one."),
            OpenError::TooNew(_) => (Code::FormatTooNew, "Update ccl."),
        };
        Error::new(code, error, hint).about(path.display())
    })
}

fn nothing_recorded() -> Error {
    let hint = "Give a recording that holds some of a game.";
    Error::new(Code::NothingRecorded, "the recording ends before its game begins", hint)
}
