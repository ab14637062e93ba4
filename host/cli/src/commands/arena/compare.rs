use std::path::PathBuf;

use ccl_app::Context;
use ccl_app::arena::compare::{Compare, Side, compare};
use ccl_app::modules::Inputs;
use ccl_error::Result;
use ccl_game::Role;
use clap::value_parser;

use super::table::{TableArgs, role_parser};
use super::verdict;
use crate::output::{GamesBar, Printed};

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
    #[arg(long, value_parser = role_parser())]
    role: Option<Role>,
    /// How many games to play at once; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1024))]
    jobs: Option<u64>,
    #[command(flatten)]
    table: TableArgs,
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
            max_games: self.games,
            first_seed: self.seed,
            confidence: self.confidence,
            role: self.role,
            jobs: self.jobs,
            table: self.table.into(),
            record: self.record,
        };
        let result = compare(context, &request, &GamesBar::new(wants_json))?;
        Ok(Printed::json(&result).or_text(verdict::describe(&result)))
    }
}

fn parse_confidence(text: &str) -> Result<f64, &'static str> {
    let level = text.parse().ok().filter(|level| (0.5..1.0).contains(level));
    level.ok_or("give a number from 0.5 to just under 1, such as 0.99")
}
