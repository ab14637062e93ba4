//! A run of headless games.

use std::path::PathBuf;
use std::time::Instant;

use ccl_error::{Error, Result};
use ccl_game::Role;
use ccl_lab::{Run, SeatModules, Shard, ShardHeader, Standing, Summary, play_many, standings};
use ccl_sandbox::THREAD_STACK_BYTES;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::record_folder::RecordFolder;
use super::{Progress, TableOptions, seeds, threads};
use crate::modules::Inputs;
use crate::modules::lineup::{AUTOPLAY, Lineup};
use crate::workspace::Context;

pub struct RunGames {
    pub first_seed: u64,
    /// Over all shards.
    pub games: u64,
    /// Each seat's modules, with commas, from seat 1.
    pub seats: Vec<String>,
    /// For seat 1, as is `role`.
    pub inputs: Inputs,
    pub role: Option<Role>,
    pub table: TableOptions,
    pub jobs: Option<u64>,
    /// The folder for each game's recording.
    pub record: Option<PathBuf>,
    pub shard: Shard,
}

/// Its JSON is a shard, which [`super::report`] reads.
pub struct RunResult {
    run: Run,
    shard: Shard,
    pub standings: Vec<Standing>,
    pub summary: Summary,
    pub wall_secs: f64,
    /// One for each game, or none.
    pub recordings: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

pub fn run(context: &Context, request: &RunGames, progress: &dyn Progress) -> Result<RunResult> {
    let all_seeds = seeds(request.first_seed, request.games)?;
    let lineup = Lineup::of_workspace(context)?;
    let mut series = request.table.series(&lineup, listed_seats(&lineup, request)?)?;
    series.base.deal.roles.extend(request.role.map(|role| (1, role)));
    let run = Run::new(&series, &all_seeds, context.sandbox()?.limits());
    let seeds = run.seeds(request.shard).ok_or_else(|| {
        Error::usage("there are more shards than games").hint("`--games` counts those of all shards.")
    })?;
    let games = seeds.end - seeds.start;

    let folder = request.record.as_deref().map(RecordFolder::new);
    let name = |seed| format!("seed-{seed}");
    let play = |seed| -> Result<_> {
        let table = series.table(seed);
        let played = match &folder {
            Some(folder) => {
                let (played, (), recording) = lineup.record(&table, seed, || ())?;
                folder.write(&name(seed), &recording)?;
                played
            }
            None => table.play(seed, || ())?.0,
        };
        progress.advance(1);
        Ok(played)
    };
    let mut warnings = lineup.warnings();
    warnings.iter().for_each(|warning| progress.warn(warning));
    progress.begin(games);
    let (mut summary, began) = (Summary::default(), Instant::now());
    let jobs = threads(request.jobs, games);
    play_many(seeds.clone(), jobs, THREAD_STACK_BYTES, play, |played| {
        let opponents = series.drawn_opponents(played.seed);
        summary.add(played, opponents);
    })?;
    let wall_secs = began.elapsed().as_secs_f64();
    let recordings = seeds.map_while(|seed| Some(folder.as_ref()?.file(&name(seed)))).collect();
    warnings.extend(folder.and_then(RecordFolder::into_warning).inspect(|warning| progress.warn(warning)));
    let standings = standings(&run, &summary.games);
    Ok(RunResult { run, shard: request.shard, standings, summary, wall_secs, recordings, warnings })
}

/// With no seat listed, a role or inputs are for a bot in seat 1.
fn listed_seats(lineup: &Lineup, request: &RunGames) -> Result<Vec<SeatModules>> {
    let Inputs { json, file, pairs } = &request.inputs;
    let has_inputs = json.is_some() || file.is_some() || !pairs.is_empty();
    let (first, rest) = match request.seats.split_first() {
        Some((first, rest)) => (first.as_str(), rest),
        None if has_inputs || request.role.is_some() => (AUTOPLAY, &[][..]),
        None => return Ok(Vec::new()),
    };
    let first = lineup.seat_with_inputs(first, &request.inputs, "--set");
    [first].into_iter().chain(rest.iter().map(|names| lineup.seat_of(names.split(',')))).collect()
}

impl Serialize for RunResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'run> {
            #[serde(flatten)]
            header: ShardHeader<'run>,
            standings: &'run [Standing],
            #[serde(flatten)]
            summary: &'run Summary,
            wall_secs: f64,
            warnings: &'run [String],
        }
        let Self { run, shard, standings, summary, wall_secs, recordings, warnings } = self;
        let mut json =
            json!(Fields { header: run.header(*shard), standings, summary, wall_secs: *wall_secs, warnings });
        for (index, path) in recordings.iter().enumerate() {
            json["games"][index]["recording"] = path.to_string_lossy().into();
        }
        json.serialize(serializer)
    }
}
