//! Finding out whether B wins more often than A, and by how much, on paired games.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::PathBuf;

use ccl_error::Result;
use ccl_game::Role;
use ccl_game::event::Fields;
use ccl_lab::{Comparison, Pairing, Record, Score, SeatFault, SeatModules, Tally, Verdict};
use serde::Serialize;

use super::games::Games;
use super::record_folder::RecordFolder;
use super::{Completion, PlayOptions, Progress, TableOptions, seeds};
use crate::modules::Inputs;
use crate::modules::lineup::Lineup;
use crate::text::counted;
use crate::workspace::Context;

const SIDES: [&str; 2] = ["a", "b"];

pub struct Compare {
    /// A, then B.
    pub sides: [Side; 2],
    /// Two for each seed.
    pub max_games: u64,
    pub confidence: f64,
    /// Goes on past a verdict, until the interval is no wider than this, from 0 to 2.
    pub precision: Option<f64>,
    pub pairs: PairOptions,
    /// The folder for each game's recording.
    pub record: Option<PathBuf>,
}

/// How the two games of a seed are set up. Comparing, explaining and tuning share them.
#[derive(Default)]
pub struct PairOptions {
    pub first_seed: u64,
    /// In place of the one that each seed deals.
    pub role: Option<Role>,
    /// The side has every seat of its faction.
    pub team: bool,
    pub table: TableOptions,
    pub play: PlayOptions,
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
    pub team: bool,
    /// None unless a precision was asked for.
    pub precision_reached: Option<bool>,
    #[serde(flatten)]
    pub completion: Completion,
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
    /// Those of its inputs that the other side has with another value.
    pub differing_inputs: Fields,
    pub fault_details: Vec<SeatFault>,
}

pub fn compare(context: &Context, request: &Compare, progress: &dyn Progress) -> Result<CompareResult> {
    let seeds = seeds(request.pairs.first_seed, request.max_games / 2)?;
    let lineup = Lineup::with_agents(context)?;
    let [a, b] = &request.sides;
    let pairing = request.pairs.pairing(&lineup, [assemble(&lineup, "a", a)?, assemble(&lineup, "b", b)?])?;
    let folder = request.record.as_deref().map(RecordFolder::new);
    let games = Games::begin(context, &lineup, request.pairs.play, progress, request.max_games)?;

    let name = |seed, side: usize| format!("seed-{seed}-{}", SIDES[side]);
    let play_pair = |seed| {
        let tables = pairing.tables(seed)?;
        let play = |side: usize| {
            let file = folder.as_ref().map(|folder| folder.file(&name(seed, side)));
            games.play(&tables[side], seed, file.as_deref())
        };
        Ok([play(0)?, play(1)?])
    };
    let mut comparison = Comparison::default();
    // Judged pair by pair, so that neither the stop nor the recordings depend on the number of jobs.
    games.each(seeds, play_pair, |pair| {
        for (side, (game, recording)) in pair.iter().enumerate() {
            games.count(game);
            if let Some((folder, recording)) = folder.as_ref().zip(recording.as_ref()) {
                folder.write(&name(game.played.seed, side), recording)?;
            }
        }
        comparison.add(&pairing, pair.each_ref().map(|(game, _)| &game.played));
        Ok(if request.is_settled(comparison.overall.score) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    })?;
    let warnings = [fault_warning(&comparison), folder.and_then(RecordFolder::into_warning)];
    warnings.into_iter().flatten().for_each(|warning| games.warn(warning));
    Ok(CompareResult::new(request, &pairing, comparison, games.end()?))
}

impl Compare {
    fn is_settled(&self, score: Score) -> bool {
        match self.precision {
            Some(precision) => {
                let [low, high] = score.interval(self.confidence);
                high - low <= precision
            }
            None => score.verdict(self.confidence) != Verdict::Undecided,
        }
    }
}

impl PairOptions {
    pub(super) fn pairing(&self, lineup: &Lineup, sides: [SeatModules; 2]) -> Result<Pairing> {
        Ok(Pairing {
            series: self.table.series(lineup, Vec::new())?,
            sides,
            role: self.role,
            team: self.team,
        })
    }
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

/// For each side, the inputs that either side chose and that differ, with the default where it chose none.
fn differing_inputs(sides: &[SeatModules; 2]) -> [Fields; 2] {
    let chosen = sides.iter().flat_map(|side| &side.chosen_inputs);
    let keys = BTreeSet::from_iter(chosen.flat_map(|(id, inputs)| inputs.keys().map(move |key| (id, key))));
    let mut differing = [Fields::new(), Fields::new()];
    for (id, key) in keys {
        let values = sides.each_ref().map(|side| {
            let manifest =
                side.modules.iter().map(|(loaded, _)| loaded.module.manifest()).find(|it| it.id == *id)?;
            let default = manifest
                .inputs
                .properties()
                .find(|(name, _)| *name == key)
                .and_then(|it| it.1.get("default"));
            side.chosen_inputs.get(id).and_then(|inputs| inputs.get(key)).or(default).cloned()
        });
        if values[0] != values[1] {
            for (inputs, value) in differing.iter_mut().zip(values) {
                inputs.extend(value.map(|value| (key.clone(), value)));
            }
        }
    }
    differing
}

impl CompareResult {
    fn new(request: &Compare, pairing: &Pairing, comparison: Comparison, completion: Completion) -> Self {
        let Comparison { overall, roles, identical_pairs, fault_details: [faults_a, faults_b], .. } =
            comparison;
        let (Tally { score, sides: [a, b] }, confidence) = (overall, request.confidence);
        let [inputs_a, inputs_b] = differing_inputs(&pairing.sides);
        let [name_a, name_b] = request.sides.each_ref().map(|side| side.modules.clone());
        let sides = [
            NamedRecord { record: a, name: name_a, differing_inputs: inputs_a, fault_details: faults_a },
            NamedRecord { record: b, name: name_b, differing_inputs: inputs_b, fault_details: faults_b },
        ];
        let roles =
            roles.into_iter().map(|(role, tally)| (role, Lead::new(tally.score, tally.sides, confidence)));
        Self {
            overall: Lead::new(score, sides, confidence),
            verdict: score.verdict(confidence),
            confidence,
            seed: request.pairs.first_seed,
            identical_pairs,
            roles: roles.collect(),
            opponents: request.pairs.table.opponents.clone(),
            random_map: request.pairs.table.random_map,
            team: request.pairs.team,
            precision_reached: request.precision.map(|_| request.is_settled(score)),
            completion,
        }
    }
}

impl<R> Lead<R> {
    fn new(score: Score, [a, b]: [R; 2], confidence: f64) -> Self {
        let (difference, interval) = (score.difference(), score.interval(confidence));
        Self { games: 2 * score.pairs(), pairs: score, difference, interval, a, b }
    }
}
