use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::arena::league::{League, league};
use ccl_app::arena::run::RunResult;
use ccl_app::text::counted;
use ccl_error::Result;
use clap::value_parser;

use super::progress::{GamesBar, conclude};
use super::report::standings_table;
use super::table::{BatchArgs, MapArg};
use crate::costs;
use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// The entrants: each is modules or `agent:NAME` with commas, a folder of modules or projects, or a Hub index
    #[arg(value_name = "MODULES", required = true)]
    entrants: Vec<String>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1200, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// Draw the standings as a page, with sample replays in a folder beside it
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// A rules file, in place of the default rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    map: MapArg,
    #[command(flatten)]
    batch: BatchArgs,
}

impl Args {
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        let wants_json = wants_json || self.batch.is_shard();
        let request = League {
            entrants: self.entrants,
            rules: self.rules,
            random_map: self.map.is_random(),
            batch: self.batch.batch(self.games),
            page: self.html,
        };
        let result = league(context, &request, &GamesBar::new(wants_json))?;
        Ok(conclude(
            Printed::large_json(&result),
            (!wants_json).then(|| describe(&result)),
            &result.completion,
        ))
    }
}

fn describe(RunResult { summary, standings, page, .. }: &RunResult) -> String {
    let mut text = format!(
        "{}. A rating is the points of win rate above the average of the same roles, with 95% confidence.\n\n{}",
        counted(summary.games.len(), "game"),
        standings_table(standings),
    );
    if summary.faults > 0 {
        text +=
            &format!("\n{}:\n{}", counted(summary.faults, "fault"), costs::faults(&summary.fault_details));
    }
    text.extend(page.iter().map(|page| format!("\nThe page is {page}")));
    text
}
