mod report;
mod scenarios;
mod trial;

use std::path::Path;

use ccl_game::event::Fields;
use ccl_manifest::Entry;
use clap::value_parser;

use self::trial::Trial;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::inputs::{self, InputArgs};
use crate::lineup::{Lineup, read_rules};
use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// A project's folder, which is built first, or a .wasm file or an id
    #[arg(value_name = "DIR|FILE", default_value = ".")]
    module: String,
    /// The first game's seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many whole games to play; 0 runs the scenarios alone
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(..=10_000))]
    games: u64,
    #[command(flatten)]
    inputs: InputArgs,
    /// Other modules for its seat, with commas, such as the Perception that it listens to
    #[arg(long, value_name = "MODULES", value_delimiter = ',')]
    with: Vec<String>,
}

/// The modules of seat 1.
struct Tested {
    entry: Entry,
    inputs: Fields,
    companions: Vec<(Entry, Fields)>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let seeds = crate::lineup::seeds(self.seed, self.games)?;
        let lineup = Lineup::of_workspace(context)?;
        let entry = lineup.find(&self.module)?;
        let inputs = self.inputs.read(entry.manifest())?;
        let tested = Tested { entry, inputs, companions: lineup.find_all(&self.with)? };
        let scenarios = scenarios::read(Path::new(&self.module), &lineup, &tested)?;
        if scenarios.is_empty() && seeds.is_empty() {
            return Err(CliError::usage("with `--games 0` and no scenarios, there is nothing to test"));
        }

        let mut trial = Trial::new(context, &lineup, tested.entry.manifest());
        if !seeds.is_empty() {
            let table = lineup.table(read_rules(None)?, vec![lineup.kit(tested.listed(None)?)?])?;
            seeds.into_iter().try_for_each(|seed| trial.play_game(&table, seed))?;
        }
        scenarios.iter().try_for_each(|scenario| trial.play_scenario(scenario))?;
        Ok(report::of(&trial))
    }
}

impl Tested {
    /// A scenario's own inputs come before those on the command line.
    fn listed(&self, inputs: Option<&Fields>) -> Result<Vec<(Entry, Fields)>> {
        let inputs = inputs.unwrap_or(&self.inputs);
        let hint = "Give its inputs with `--set KEY=VALUE`, or in a scenario as `inputs = { KEY = VALUE }`.";
        inputs::complete(self.entry.manifest(), inputs.clone()).map_err(|error| error.hint(hint))?;
        let first = (self.entry.clone(), inputs.clone());
        Ok([first].into_iter().chain(self.companions.iter().cloned()).collect())
    }
}
