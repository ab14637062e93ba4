mod outline;
mod rerun;
mod timeline;

use std::fs::File;
use std::path::{Path, PathBuf};

use ccl_game::Seat;
use ccl_recording::{Ending, OpenError, Reader};
use serde_json::json;

use self::outline::Outline;
use self::rerun::StandIn;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::output::Printed;
use crate::text::plain;

#[derive(clap::Args)]
pub struct Args {
    /// A recording, from a live game, `ccl demo` or `ccl arena run --record`
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Run the recorded modules on the recorded frames, and check that they do exactly the same
    #[arg(long)]
    verify: bool,
    /// Run another build in place of a recorded one, and show its first different decision
    #[arg(long, value_name = "MODULE")]
    with: Option<String>,
    /// The recorded module that `--with` replaces [default: the one with its id, else the busiest of its kind]
    #[arg(long, value_name = "ID", requires = "with")]
    in_place_of: Option<String>,
    /// List one seat's commands, events, Actions, refusals, logs and faults
    #[arg(long, conflicts_with_all = ["verify", "with"])]
    timeline: bool,
    /// Write a page that shows the game: one file, which needs no network
    #[arg(long, value_name = "OUT", conflicts_with = "seat")]
    html: Option<PathBuf>,
    /// Only this seat [default: all, and the first for `--timeline`]
    #[arg(long, value_name = "N")]
    seat: Option<Seat>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let outline = Outline::read(open(&self.file)?, self.seat);
        if let Some(seat) = self.seat.filter(|seat| !outline.seats.contains_key(seat)) {
            let hint = "Leave out `--seat`. A live game's recording has only your own.";
            return Err(CliError::new("SEAT_NOT_FOUND", format!("the recording has no seat {seat}"), hint));
        }
        let mut json = json!(outline);
        let mut succeeded = true;
        let mut text = if self.verify || self.with.is_some() {
            let stand_in = self.with.map(|name| StandIn::new(context, &name, self.in_place_of, &outline));
            let verdict = rerun::run(context, open(&self.file)?, &outline, stand_in.transpose()?)?;
            let is_damaged = matches!(outline.ending, Ending::Damaged { .. });
            succeeded = !self.verify || (verdict.difference.is_none() && !is_damaged);
            json["identical"] = verdict.difference.is_none().into();
            json["difference"] = verdict.difference.into();
            json["replaced"] = json!(verdict.replaced);
            verdict.text
        } else if self.timeline {
            let lines = timeline::of(open(&self.file)?, outline.seats.keys().next().copied());
            json["timeline"] = json!(lines);
            timeline::describe(&lines, &outline)
        } else {
            outline.describe()
        };

        if let Some(page) = &self.html {
            if page.canonicalize().is_ok_and(|page| self.file.canonicalize().is_ok_and(|file| file == page)) {
                return Err(CliError::usage("`--html` names the recording itself, which it would replace"));
            }
            super::watch::write_page(open(&self.file)?, page)?;
            json["page"] = page.to_string_lossy().into();
            text = format!("{}\n\nThe page is {}", text.trim_end(), page.display());
        }
        let note = match &outline.ending {
            Ending::Complete => String::new(),
            Ending::Truncated => format!("The recording is cut short: it ends at {}.", outline.end()),
            Ending::Damaged { line, cause } => {
                format!("The recording is damaged after {}, at line {line}: {}", outline.end(), plain(cause))
            }
        };
        Ok(Printed::json(json).or_text(format!("{}\n\n{note}", text.trim_end())).succeeding_if(succeeded))
    }
}

pub(super) fn open(path: &Path) -> Result<Reader<File>> {
    let file = File::open(path).map_err(|error| CliError::io(path, &error))?;
    Reader::new(file).map_err(|error| {
        let (code, hint) = match error {
            OpenError::NotARecording => ("NOT_A_RECORDING", "Give a .cclrec file. `ccl demo` makes one."),
            OpenError::TooNew(_) => ("FORMAT_TOO_NEW", "Update ccl."),
        };
        CliError::new(code, error, hint).about(path.display())
    })
}
