use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::arena::run::{RunGames, RunResult, run};
use ccl_app::text::{clock, counted, grouped, quoted, table};
use ccl_arena::Winner;
use ccl_error::Result;
use ccl_game::Role;
use clap::value_parser;

use super::progress::{GamesBar, conclude};
use super::report::standings_table;
use super::table::{BatchArgs, TableArgs, role_parser};
use crate::costs;
use crate::output::Printed;
use ccl_app::modules::Inputs;

/// More games than this are summed up, and not listed.
const MAX_GAMES_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The next seat's modules, by id, file, project folder or `agent:NAME`, with commas; the other seats are bots
    #[arg(long, value_name = "MODULES")]
    seat: Vec<String>,
    /// Give seat 1 this role, in place of the one that each seed deals
    #[arg(long, value_parser = role_parser())]
    role: Option<Role>,
    /// One input of seat 1's modules, such as `secs=3600`; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The inputs of seat 1's modules, as a JSON object
    #[arg(long, value_name = "JSON")]
    input: Option<String>,
    /// A file that holds that JSON
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    input_file: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    batch: BatchArgs,
}

impl Args {
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        let wants_json = wants_json || self.batch.is_shard();
        let request = RunGames {
            seats: self.seat,
            inputs: Inputs { json: self.input, file: self.input_file, pairs: self.set },
            role: self.role,
            table: self.table.into(),
            batch: self.batch.batch(self.games),
        };
        let result = run(context, &request, &GamesBar::new(wants_json))?;
        Ok(conclude(
            Printed::large_json(&result),
            (!wants_json).then(|| describe(&result)),
            &result.completion,
        ))
    }
}

fn describe(RunResult { summary, standings, wall_secs, completion, .. }: &RunResult) -> String {
    let games = summary.games.len();
    let percent = |part: f64, whole: f64| format!("{:.1}%", 100.0 * part / whole);
    let mean_length = clock(summary.sim_secs / games.max(1) as f64);
    let mut text = format!("{} of {mean_length} on average, in {wall_secs:.2} s", counted(games, "game"));
    if completion.remembered_games == 0 {
        text += &format!(": {} times real time", grouped((summary.sim_secs / wall_secs) as u64));
    }
    text += ".\n\n";
    if games <= MAX_GAMES_LISTED {
        let rows = summary.games.iter().map(|game| {
            let (seed, ticks) = (game.seed.to_string(), game.ticks.to_string());
            [seed, winner_name(game.winner).into(), game.reason.to_string(), ticks, game.digest.clone()]
        });
        text += &table([">seed", "winner", "reason", ">ticks", "digest"], rows);
    } else {
        let rows = Winner::ALL.map(|winner| {
            let wins = summary.wins.get(&winner).copied().unwrap_or(0);
            [winner_name(winner).into(), grouped(wins), percent(wins as f64, games as f64)]
        });
        text += &table(["winner", ">games", ">share"], rows);
    }
    let votes = summary.votes;
    if votes.by_lobsters > 0 {
        text += &format!(
            "\nOf the lobsters' {}, {} hit a crab. By chance, {} would.\n",
            counted(votes.by_lobsters as usize, "vote"),
            percent(votes.at_crabs as f64, votes.by_lobsters as f64),
            percent(votes.at_crabs_by_chance, votes.by_lobsters as f64),
        );
    }
    if games > 1 {
        text += &format!("\n{}", standings_table(standings));
    }
    text +=
        &format!("\n{}", costs::table_and_faults(&summary.modules, summary.faults, &summary.fault_details));
    if let Some(first) = summary.games.first().and_then(|game| game.recording.as_ref()) {
        text += &format!("Each game is recorded. For the first: ccl replay {}", quoted(first.as_ref()));
    }
    text
}

fn winner_name(winner: Winner) -> &'static str {
    Role::from_id(winner.id()).map_or(winner.id(), Role::english_name)
}
