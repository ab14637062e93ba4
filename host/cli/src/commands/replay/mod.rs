mod outline;
mod rerun;

use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::replay::outline::Outline;
use ccl_app::replay::timeline::Line;
use ccl_app::replay::{Replay, ReplayTask, Replayed, replay};
use ccl_app::text::{plain, table};
use ccl_error::Result;
use ccl_game::Seat;
use ccl_recording::Ending;

use crate::output::Printed;

const MAX_DETAIL_CHARS: usize = 400;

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
    /// The recorded module that `--with` replaces [default: the one with its id, else one of its kind that ran]
    #[arg(long, value_name = "ID", requires = "with")]
    in_place_of: Option<String>,
    /// List one seat's commands, events, Actions, refusals, logs and faults
    #[arg(long, conflicts_with_all = ["verify", "with"])]
    timeline: bool,
    /// Write a page that shows the game: one file, which needs no network
    #[arg(long, value_name = "OUT", conflicts_with = "seat")]
    html: Option<PathBuf>,
    /// Only this seat [default: all, and for `--timeline` the compared seat or the first]
    #[arg(long, value_name = "N")]
    seat: Option<Seat>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let task = match self.with {
            Some(module) => ReplayTask::Substitute { module, in_place_of: self.in_place_of },
            None if self.verify => ReplayTask::Verify,
            None if self.timeline => ReplayTask::Timeline,
            None => ReplayTask::Nothing,
        };
        let replayed = replay(context, Replay { file: self.file, seat: self.seat, task, page: self.html })?;
        let is_damaged = matches!(replayed.outline.ending, Ending::Damaged { .. });
        let is_verified = !is_damaged && replayed.rerun.as_ref().is_some_and(|rerun| rerun.identical);
        let warnings = replayed.rerun.as_ref().map_or(&[][..], |rerun| &rerun.warnings);
        let printed = Printed::json(&replayed).or_text(describe(&replayed)).with_warnings(warnings);
        Ok(printed.succeeding_if(is_verified || !self.verify))
    }
}

fn describe(Replayed { outline, rerun, timeline, page }: &Replayed) -> String {
    let mut text = match (rerun, timeline) {
        (Some(rerun), _) => rerun::describe(rerun, outline),
        (None, Some(lines)) => timeline_table(lines, outline),
        (None, None) => outline::describe(outline),
    };
    if let Some(page) = page {
        text = format!("{}\n\nThe page is {page}", text.trim_end());
    }
    let note = match &outline.ending {
        Ending::Complete => String::new(),
        Ending::Truncated => format!("The recording is cut short: it ends at {}.", outline.end()),
        Ending::Damaged { line, cause } => {
            format!("The recording is damaged after {}, at line {line}: {}", outline.end(), plain(cause))
        }
    };
    format!("{}\n\n{note}", text.trim_end())
}

fn timeline_table(lines: &[Line], outline: &Outline) -> String {
    let row = |line: &Line| {
        [outline.clock(line.tick), line.tick.to_string(), line.what.into(), shortened(&line.detail)]
    };
    table([">time", ">tick", "what", "detail"], lines.iter().map(row))
}

fn shortened(detail: &str) -> String {
    let cut = if detail.chars().nth(MAX_DETAIL_CHARS).is_some() { "…" } else { "" };
    plain(&detail.chars().take(MAX_DETAIL_CHARS).collect::<String>()) + cut
}
