//! A run of headless games.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use ccl_error::{AtPath, Error, Result};
use ccl_game::Role;
use ccl_lab::{FinishedGame, Run, SeatModules, Series, Shard, ShardHeader, Standings, Summary};
use serde::Serialize;

use super::games::Games;
use super::record_folder::RecordFolder;
use super::{Completion, PlayOptions, Progress, TableOptions, seeds};
use crate::modules::Inputs;
use crate::modules::lineup::{AUTOPLAY, Lineup};
use crate::text::ShownPath;
use crate::workspace::Context;

pub struct RunGames {
    /// Each seat's modules, with commas, from seat 1.
    pub seats: Vec<String>,
    /// For seat 1, as is `role`.
    pub inputs: Inputs,
    pub role: Option<Role>,
    pub table: TableOptions,
    pub batch: Batch,
}

/// Which games a run or a league plays, and what it keeps of them.
pub struct Batch {
    pub first_seed: u64,
    /// Over all shards.
    pub games: u64,
    pub shard: Shard,
    /// The folder for each game's recording.
    pub record: Option<PathBuf>,
    /// The file for a JSON line on each seat of each game.
    pub facts: Option<PathBuf>,
    pub play: PlayOptions,
}

/// Its JSON is a shard, which [`super::report`] reads.
#[derive(Serialize)]
pub struct RunResult {
    #[serde(flatten)]
    pub header: ShardHeader,
    pub standings: Standings,
    #[serde(flatten)]
    pub summary: Summary,
    pub wall_secs: f64,
    #[serde(flatten)]
    pub completion: Completion,
    /// A league's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<ShownPath>,
}

struct FactsFile<'path> {
    path: &'path Path,
    file: BufWriter<File>,
}

pub fn run(context: &Context, request: &RunGames, progress: &dyn Progress) -> Result<RunResult> {
    let lineup = Lineup::with_agents(context)?;
    let mut series = request.table.series(&lineup, listed_seats(&lineup, request)?)?;
    series.base.deal.roles.extend(request.role.map(|role| (1, role)));
    play_batch(context, &lineup, &series, &request.batch, progress)
}

pub(super) fn play_batch(
    context: &Context,
    lineup: &Lineup,
    series: &Series,
    batch: &Batch,
    progress: &dyn Progress,
) -> Result<RunResult> {
    let run = Run::new(series, &seeds(batch.first_seed, batch.games)?, context.sandbox()?.limits());
    let seeds = run.seeds(batch.shard).ok_or_else(|| {
        Error::usage("there are more shards than games").hint("`--games` counts those of all shards.")
    })?;
    let folder = batch.record.as_deref().map(RecordFolder::new);
    let mut facts = batch.facts.as_deref().map(FactsFile::create).transpose()?;
    let games = Games::begin(context, lineup, batch.play, progress, seeds.end - seeds.start)?;

    let play = |seed| {
        let name = format!("seed-{seed}");
        let file = folder.as_ref().map(|folder| folder.file(&name));
        let (game, recording) = games.play(&series.table(seed)?, seed, file.as_deref())?;
        if let Some((folder, recording)) = folder.as_ref().zip(recording) {
            folder.write(&name, &recording)?;
        }
        Ok((game, file))
    };
    let (mut summary, began) = (Summary::default(), Instant::now());
    games.each(seeds, play, |(game, file)| {
        games.count(&game);
        let opponents = series.drawn_opponents(game.played.seed);
        if let Some(facts) = &mut facts {
            facts.add(&game, &run, &opponents)?;
        }
        summary.add(game.played, opponents).recording = file.map(|file| file.to_string_lossy().into());
        Ok(ControlFlow::Continue(()))
    })?;
    let wall_secs = began.elapsed().as_secs_f64();
    facts.map_or(Ok(()), FactsFile::finish)?;
    if let Some(warning) = folder.and_then(RecordFolder::into_warning) {
        games.warn(warning);
    }
    Ok(RunResult {
        standings: Standings::new(&run, &summary.games),
        header: run.header(batch.shard),
        summary,
        wall_secs,
        completion: games.end()?,
        page: None,
    })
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

impl<'path> FactsFile<'path> {
    fn create(path: &'path Path) -> Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all).at(path)?;
        Ok(Self { path, file: BufWriter::new(File::create(path).at(path)?) })
    }

    fn add(&mut self, game: &FinishedGame, run: &Run, opponents: &[usize]) -> Result<()> {
        for (seat, entrant) in (1..).zip(run.entrants(opponents)) {
            serde_json::to_writer(&mut self.file, &game.line(seat, &entrant.name)).at(self.path)?;
            self.file.write_all(b"\n").at(self.path)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        self.file.flush().at(self.path)
    }
}
