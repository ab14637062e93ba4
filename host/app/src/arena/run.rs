//! A run of headless games.

use std::path::PathBuf;
use std::time::Instant;

use ccl_error::{Error, Result};
use ccl_lab::{Run, Shard, ShardHeader, Standing, Summary, play_many, standings};
use ccl_sandbox::THREAD_STACK_BYTES;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Progress, seeds, threads};
use crate::modules::lineup::Lineup;
use crate::replay;
use crate::workspace::{Context, files, rules};

pub struct RunGames {
    pub first_seed: u64,
    /// Over all shards.
    pub games: u64,
    /// Each seat's modules, with commas, from seat 1. The other seats are bots.
    pub seats: Vec<String>,
    pub jobs: Option<u64>,
    pub rules: Option<PathBuf>,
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
}

pub fn run(context: &Context, request: &RunGames, progress: &dyn Progress) -> Result<RunResult> {
    let all_seeds = seeds(request.first_seed, request.games)?;
    let lineup = Lineup::of_workspace(context)?;
    let seats = request.seats.iter().map(|names| lineup.seat_of(names.split(','))).collect::<Result<_>>()?;
    let table = lineup.table(rules::read(request.rules.as_deref())?, seats)?;
    let run = Run::new(&table, &all_seeds, context.sandbox()?.limits());
    let seeds = run.seeds(request.shard).ok_or_else(|| {
        Error::usage("there are more shards than games").hint("`--games` counts those of all shards.")
    })?;
    let games = seeds.end - seeds.start;

    let recording = |seed| Some(request.record.as_ref()?.join(replay::file_name(&format!("seed-{seed}"))));
    let play = |seed| -> Result<_> {
        let played = match recording(seed) {
            Some(path) => {
                let (played, (), bytes) = lineup.record(&table, seed, || ())?;
                files::write_shared(&path, &bytes)?;
                played
            }
            None => table.play(seed, || ())?.0,
        };
        progress.advance(1);
        Ok(played)
    };
    progress.begin(games);
    let (mut summary, began) = (Summary::default(), Instant::now());
    let jobs = threads(request.jobs, games);
    play_many(seeds.clone(), jobs, THREAD_STACK_BYTES, play, |played| summary.add(played))?;
    Ok(RunResult {
        wall_secs: began.elapsed().as_secs_f64(),
        standings: standings(&run.seats, &summary.games),
        recordings: seeds.map_while(recording).collect(),
        run,
        shard: request.shard,
        summary,
    })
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
        }
        let Self { run, shard, standings, summary, wall_secs, recordings } = self;
        let mut json =
            json!(Fields { header: run.header(*shard), standings, summary, wall_secs: *wall_secs });
        for (index, path) in recordings.iter().enumerate() {
            json["games"][index]["recording"] = path.to_string_lossy().into();
        }
        json.serialize(serializer)
    }
}
