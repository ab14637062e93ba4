use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use ccl_arena::Winner;
use ccl_game::Role;
use ccl_lab::{Run, Shard, Standing, Summary, play_many, standings};
use ccl_sandbox::THREAD_STACK_BYTES;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::json;

use super::report::standings_table;
use crate::commands::costs;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lineup::{Lineup, read_rules, seeds};
use crate::output::Printed;
use crate::text::{clock, counted, grouped, quoted, table};
use crate::{files, recordings};

/// More games than this are summed up, and not listed.
const MAX_GAMES_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The first game's seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The next seat's modules, by id, file or project folder, with commas; the other seats are bots
    #[arg(long, value_name = "MODULES")]
    seat: Vec<String>,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1024))]
    jobs: Option<u64>,
    /// A rules file, in place of the default rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Write each game's recording into this folder, named by its seed
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Play only the I-th of N parts of the games, counting from 1, and print JSON for `arena report`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

#[derive(Serialize)]
struct Output<'run> {
    #[serde(flatten)]
    header: ccl_lab::ShardHeader<'run>,
    standings: &'run [Standing],
    #[serde(flatten)]
    summary: &'run Summary,
    wall_secs: f64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let seeds = seeds(self.seed, self.games)?;
        let lineup = Lineup::of_workspace(context)?;
        let kits = self.seat.iter().map(|names| lineup.kit_of(names.split(','))).collect::<Result<_>>()?;
        let table = lineup.table(read_rules(self.rules.as_deref())?, kits)?;
        let run = Run::new(&table, &seeds, context.sandbox()?.limits());
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let seeds = run.seeds(shard).ok_or_else(|| {
            CliError::usage("there are more shards than games").hint("`--games` counts those of all shards.")
        })?;
        let games = seeds.end - seeds.start;

        let (jobs, progress) = (threads(self.jobs, games), progress_bar(games));
        let (mut summary, began) = (Summary::default(), Instant::now());
        let recording =
            |seed| Some(self.record.as_ref()?.join(recordings::file_name(&format!("seed-{seed}"))));
        let play = |seed| -> Result<_> {
            let played = match recording(seed) {
                Some(path) => {
                    let (played, (), bytes) = lineup.record(&table, seed, || ())?;
                    files::write_shared(&path, &bytes).map(|()| played)?
                }
                None => table.play(seed, || ())?.0,
            };
            progress.inc(1);
            Ok(played)
        };
        let result = play_many(seeds, jobs, THREAD_STACK_BYTES, play, |played| summary.add(played));
        progress.finish_and_clear();
        result?;
        let wall_secs = began.elapsed().as_secs_f64();
        let standings = &standings(&run.seats, &summary.games);
        let mut json = json!(Output { header: run.header(shard), standings, summary: &summary, wall_secs });
        let mut text = describe(&summary, standings, wall_secs);
        for (index, game) in summary.games.iter().enumerate() {
            let Some(path) = recording(game.seed) else { break };
            json["games"][index]["recording"] = path.to_string_lossy().into();
            if index == 0 {
                text += &format!("Each game is recorded. For the first: ccl replay {}", quoted(&path));
            }
        }
        // A forgotten `--json` would cost a shard all of its games.
        Ok(if self.shard.is_some() { Printed::json(json) } else { Printed::json(json).or_text(text) })
    }
}

pub fn threads(jobs: Option<u64>, most_useful: u64) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    jobs.unwrap_or(cores as u64).min(most_useful) as usize
}

pub fn progress_bar(games: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left");
    ProgressBar::new(games).with_style(style.expect("the template is fixed"))
}

fn describe(summary: &Summary, standings: &[Standing], wall_secs: f64) -> String {
    let games = summary.games.len();
    let percent = |part: f64, whole: f64| format!("{:.1}%", 100.0 * part / whole);
    let mut text = format!(
        "{} of {} on average, in {wall_secs:.2} s: {} times real time.\n\n",
        counted(games, "game"),
        clock(summary.sim_secs / games as f64),
        grouped((summary.sim_secs / wall_secs) as u64),
    );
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
    text + "\n" + &costs::table_and_faults(&summary.modules, summary.faults, &summary.fault_details)
}

fn winner_name(winner: Winner) -> &'static str {
    Role::from_id(winner.id()).map_or(winner.id(), Role::english_name)
}
