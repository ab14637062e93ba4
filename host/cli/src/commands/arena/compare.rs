use std::path::PathBuf;

use ccl_game::Role;
use ccl_lab::{Comparison, Kit, Pairing, Played, Verdict, play_many};
use ccl_sandbox::THREAD_STACK_BYTES;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;

use super::run::{progress_bar, threads};
use super::verdict::Findings;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::inputs::InputArgs;
use crate::lineup::{Lineup, read_rules, seeds};
use crate::output::Printed;
use crate::{files, recordings};

/// More would keep the threads busier, and waste more games after the verdict.
const PAIRS_PER_THREAD_IN_A_ROUND: usize = 8;
const SIDES: [&str; 2] = ["a", "b"];

#[derive(clap::Args)]
pub struct Args {
    /// One side's modules, by id, file or project folder, with commas
    a: String,
    /// The other side's
    b: String,
    /// The budget: the most games to play, two for each seed
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = value_parser!(u64).range(2..=1_000_000))]
    games: u64,
    /// The first pair's seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How sure a verdict must be
    #[arg(long, value_name = "LEVEL", default_value_t = 0.95, value_parser = parse_confidence)]
    confidence: f64,
    /// Play only this role, in place of the one that each seed deals
    #[arg(long, value_parser = PossibleValuesParser::new(Role::ALL.map(Role::id)).map(known_role))]
    role: Option<Role>,
    /// How many games to play at once; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1024))]
    jobs: Option<u64>,
    /// A rules file, in place of the default rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Write each game's recording into this folder, named by its seed and side
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// One input of A's first module, such as `secs=3600`; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set_a: Vec<String>,
    /// The same for B
    #[arg(long, value_name = "KEY=VALUE")]
    set_b: Vec<String>,
    /// The inputs of A's first module, as a JSON object
    #[arg(long, value_name = "JSON")]
    input_a: Option<String>,
    /// The same for B
    #[arg(long, value_name = "JSON")]
    input_b: Option<String>,
    /// A file that holds A's JSON
    #[arg(long, value_name = "FILE", conflicts_with = "input_a")]
    input_file_a: Option<PathBuf>,
    /// The same for B
    #[arg(long, value_name = "FILE", conflicts_with = "input_b")]
    input_file_b: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let seeds = seeds(self.seed, self.games / 2)?;
        let lineup = Lineup::of_workspace(context)?;
        let inputs_a = InputArgs { input: self.input_a, input_file: self.input_file_a, set: self.set_a };
        let inputs_b = InputArgs { input: self.input_b, input_file: self.input_file_b, set: self.set_b };
        let kits = [kit(&lineup, "a", &self.a, &inputs_a)?, kit(&lineup, "b", &self.b, &inputs_b)?];
        let table = lineup.table(read_rules(self.rules.as_deref())?, Vec::new())?;
        let pairing = Pairing { table, kits, role: self.role };

        let (jobs, progress) = (threads(self.jobs, self.games / 2), progress_bar(self.games));
        let play_pair = |seed| -> Result<([Played; 2], [Vec<u8>; 2])> {
            let [a, b] = pairing.tables(seed).map(|table| match self.record {
                Some(_) => lineup.record(&table, seed, || ()),
                None => Ok((table.play(seed, || ())?.0, (), Vec::new())),
            });
            let ((a, (), tape_a), (b, (), tape_b)) = (a?, b?);
            progress.inc(2);
            Ok(([a, b], [tape_a, tape_b]))
        };
        let mut comparison = Comparison::default();
        let round = jobs * PAIRS_PER_THREAD_IN_A_ROUND;
        'rounds: for first in seeds.clone().step_by(round) {
            let (mut pairs, end) = (Vec::new(), first.saturating_add(round as u64).min(seeds.end));
            play_many(first..end, jobs, THREAD_STACK_BYTES, play_pair, |pair| pairs.push(pair))?;
            // Judged pair by pair, so that neither the stop nor the recordings depend on `--jobs`.
            for (pair, tapes) in pairs {
                if let Some(folder) = &self.record {
                    for (side, tape) in SIDES.into_iter().zip(tapes) {
                        let name = recordings::file_name(&format!("seed-{}-{side}", pair[0].seed));
                        files::write_shared(&folder.join(name), &tape)?;
                    }
                }
                comparison.add(&pair);
                if comparison.overall.score.verdict(self.confidence) != Verdict::Undecided {
                    break 'rounds;
                }
            }
        }
        progress.finish_and_clear();
        let findings =
            Findings { names: [self.a, self.b], seed: self.seed, confidence: self.confidence, comparison };
        Ok(Printed::json(findings.json()).or_text(findings.text()))
    }
}

fn kit(lineup: &Lineup, side: &str, names: &str, inputs: &InputArgs) -> Result<Kit> {
    let assemble = || {
        let mut listed = lineup.find_all(names.split(','))?;
        let (first, given) = &mut listed[0];
        *given = inputs.read(first.manifest())?;
        lineup.kit(listed)
    };
    assemble().map_err(|error| {
        let how = format!("Give the first module's inputs with `--set-{side} key=value`.");
        let error = error.about(side.to_uppercase());
        match error.code.as_str() {
            "INPUT_INVALID" => CliError { hint: format!("{how} {}", error.hint), ..error },
            "JSON_INVALID" => error.hint(how),
            _ => error,
        }
    })
}

fn parse_confidence(text: &str) -> std::result::Result<f64, &'static str> {
    let level = text.parse().ok().filter(|level| (0.5..1.0).contains(level));
    level.ok_or("give a number from 0.5 to just under 1, such as 0.99")
}

fn known_role(id: String) -> Role {
    Role::from_id(&id).expect("the parser takes only the roles' ids")
}
