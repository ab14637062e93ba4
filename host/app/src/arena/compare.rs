//! Finding out whether B wins more often than A, on paired games.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ccl_error::Result;
use ccl_game::Role;
use ccl_lab::{
    Comparison, Pairing, PlayedGame, Record, Score, SeatFault, SeatModules, Tally, Verdict, play_many,
};
use ccl_sandbox::THREAD_STACK_BYTES;
use serde::Serialize;

use super::record_folder::RecordFolder;
use super::{Progress, TableOptions, seeds, threads};
use crate::modules::Inputs;
use crate::modules::lineup::Lineup;
use crate::text::counted;
use crate::workspace::Context;

/// More would keep the threads busier, and waste more games after the verdict.
const PAIRS_PER_THREAD_IN_A_ROUND: usize = 8;
const SIDES: [&str; 2] = ["a", "b"];

pub struct Compare {
    /// A, then B.
    pub sides: [Side; 2],
    /// Two for each seed.
    pub max_games: u64,
    pub first_seed: u64,
    pub confidence: f64,
    /// In place of the one that each seed deals.
    pub role: Option<Role>,
    pub jobs: Option<u64>,
    pub table: TableOptions,
    /// The folder for each game's recording.
    pub record: Option<PathBuf>,
}

pub struct Side {
    /// With commas.
    pub modules: String,
    pub inputs: Inputs,
}

#[derive(Serialize)]
pub struct CompareResult {
    #[serde(flatten)]
    pub overall: Lead<NamedRecord>,
    pub verdict: Verdict,
    pub confidence: f64,
    pub seed: u64,
    /// Pairs whose two games were the same to the last Action.
    pub identical_pairs: u64,
    pub roles: BTreeMap<Role, Lead<Record>>,
    /// As they were typed.
    pub opponents: Vec<String>,
    pub random_map: bool,
    pub warnings: Vec<String>,
}

/// By how much B leads A.
#[derive(Serialize)]
pub struct Lead<R> {
    pub games: u64,
    pub pairs: Score,
    /// B's win rate less A's.
    pub difference: f64,
    pub interval: [f64; 2],
    pub a: R,
    pub b: R,
}

#[derive(Serialize)]
pub struct NamedRecord {
    #[serde(flatten)]
    pub record: Record,
    /// As it was typed.
    pub name: String,
    pub fault_details: Vec<SeatFault>,
}

pub fn compare(context: &Context, request: &Compare, progress: &dyn Progress) -> Result<CompareResult> {
    let seeds = seeds(request.first_seed, request.max_games / 2)?;
    let lineup = Lineup::of_workspace(context)?;
    let [a, b] = &request.sides;
    let sides = [assemble(&lineup, "a", a)?, assemble(&lineup, "b", b)?];
    let pairing = Pairing { series: request.table.series(&lineup, Vec::new())?, sides, role: request.role };
    let folder = request.record.as_deref().map(RecordFolder::new);

    let play_pair = |seed| -> Result<([PlayedGame; 2], [Vec<u8>; 2])> {
        let [a, b] = pairing.tables(seed).map(|table| match request.record {
            Some(_) => lineup.record(&table, seed, || ()),
            None => Ok((table.play(seed, || ())?.0, (), Vec::new())),
        });
        let ((a, (), recording_a), (b, (), recording_b)) = (a?, b?);
        progress.advance(2);
        Ok(([a, b], [recording_a, recording_b]))
    };
    let mut warnings = lineup.warnings();
    warnings.iter().for_each(|warning| progress.warn(warning));
    progress.begin(request.max_games);
    let mut comparison = Comparison::default();
    let jobs = threads(request.jobs, request.max_games / 2);
    let round = jobs * PAIRS_PER_THREAD_IN_A_ROUND;
    'rounds: for first in seeds.clone().step_by(round) {
        let (mut pairs, end) = (Vec::new(), first.saturating_add(round as u64).min(seeds.end));
        play_many(first..end, jobs, THREAD_STACK_BYTES, play_pair, |pair| pairs.push(pair))?;
        // Judged pair by pair, so that neither the stop nor the recordings depend on the number of jobs.
        for (pair, recordings) in pairs {
            if let Some(folder) = &folder {
                for (side, recording) in SIDES.into_iter().zip(recordings) {
                    folder.write(&format!("seed-{}-{side}", pair[0].seed), &recording)?;
                }
            }
            comparison.add(&pair);
            if comparison.overall.score.verdict(request.confidence) != Verdict::Undecided {
                break 'rounds;
            }
        }
    }
    for warning in
        [fault_warning(&comparison), folder.and_then(RecordFolder::into_warning)].into_iter().flatten()
    {
        progress.warn(&warning);
        warnings.push(warning);
    }
    Ok(CompareResult::new(request, comparison, warnings))
}

fn assemble(lineup: &Lineup, letter: &str, side: &Side) -> Result<SeatModules> {
    let seat = lineup.seat_with_inputs(&side.modules, &side.inputs, &format!("--set-{letter}"));
    seat.map_err(|error| error.about(letter.to_uppercase()))
}

fn fault_warning(comparison: &Comparison) -> Option<String> {
    let faults = counted(comparison.opponent_faults, "fault");
    let warning =
        format!("The opponents had {faults}. `ccl arena run` with the same `--opponents` lists them.");
    (comparison.opponent_faults > 0).then_some(warning)
}

impl CompareResult {
    fn new(request: &Compare, comparison: Comparison, warnings: Vec<String>) -> Self {
        let Comparison { overall, roles, identical_pairs, fault_details: [faults_a, faults_b], .. } =
            comparison;
        let (Tally { score, sides: [a, b] }, confidence) = (overall, request.confidence);
        let named = |record, side: &Side, fault_details| NamedRecord {
            record,
            name: side.modules.clone(),
            fault_details,
        };
        let sides = [named(a, &request.sides[0], faults_a), named(b, &request.sides[1], faults_b)];
        let roles =
            roles.into_iter().map(|(role, tally)| (role, Lead::new(tally.score, tally.sides, confidence)));
        Self {
            overall: Lead::new(score, sides, confidence),
            verdict: score.verdict(confidence),
            confidence,
            seed: request.first_seed,
            identical_pairs,
            roles: roles.collect(),
            opponents: request.table.opponents.clone(),
            random_map: request.table.random_map,
            warnings,
        }
    }
}

impl<R> Lead<R> {
    fn new(score: Score, [a, b]: [R; 2], confidence: f64) -> Self {
        let (difference, interval) = (score.difference(), score.interval(confidence));
        Self { games: 2 * score.pairs(), pairs: score, difference, interval, a, b }
    }
}
