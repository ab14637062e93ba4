use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::arena::compare::{Compare, Side, compare};
use ccl_app::modules::Inputs;
use ccl_error::Result;
use clap::value_parser;

use super::progress::{GamesBar, conclude};
use super::table::PairArgs;
use super::verdict;
use crate::output::Printed;

const USUAL_GAMES: u64 = 4000;
const MAX_GAMES: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// One side's modules, by id, file, project folder or `agent:NAME`, with commas
    a: String,
    /// The other side's
    b: String,
    /// The budget: the most games to play, two for each seed [default: 4000; with `--precision`, 1000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..=MAX_GAMES))]
    games: Option<u64>,
    /// Go on past a verdict, until the interval is at most this many points wide
    #[arg(long, value_name = "POINTS", value_parser = parse_precision)]
    precision: Option<f64>,
    /// How sure a verdict must be
    #[arg(long, value_name = "LEVEL", default_value_t = 0.95, value_parser = parse_confidence)]
    confidence: f64,
    #[command(flatten)]
    pairs: PairArgs,
    /// Write each game's recording into this folder, named by its seed and side
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// One input of A's modules, such as `secs=3600`; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set_a: Vec<String>,
    /// The same for B
    #[arg(long, value_name = "KEY=VALUE")]
    set_b: Vec<String>,
    /// The inputs of A's modules, as a JSON object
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
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        let a = Inputs { json: self.input_a, file: self.input_file_a, pairs: self.set_a };
        let b = Inputs { json: self.input_b, file: self.input_file_b, pairs: self.set_b };
        let request = Compare {
            sides: [Side { modules: self.a, inputs: a }, Side { modules: self.b, inputs: b }],
            max_games: self.games.unwrap_or(if self.precision.is_some() { MAX_GAMES } else { USUAL_GAMES }),
            precision: self.precision.map(|points| points / 100.0),
            confidence: self.confidence,
            pairs: self.pairs.into(),
            record: self.record,
        };
        let result = compare(context, &request, &GamesBar::new(wants_json))?;
        Ok(conclude(Printed::json(&result), Some(verdict::describe(&result)), &result.completion))
    }
}

fn parse_confidence(text: &str) -> Result<f64, &'static str> {
    let level = text.parse().ok().filter(|level| (0.5..1.0).contains(level));
    level.ok_or("give a number from 0.5 to just under 1, such as 0.99")
}

fn parse_precision(text: &str) -> Result<f64, &'static str> {
    let points = text.parse().ok().filter(|points| (0.1..=200.0).contains(points));
    points.ok_or("give points of win rate, from 0.1 to 200, such as 10")
}
