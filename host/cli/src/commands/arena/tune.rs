use ccl_app::Context;
use ccl_app::arena::compare::Side;
use ccl_app::arena::tune::{MIN_GAMES, Tune, TuneResult, tune};
use ccl_app::text::{command_line, counted, input_pairs, plain, table};
use ccl_error::Result;
use ccl_lab::tuning::{Trial, Tuning};
use clap::value_parser;

use super::progress::{GamesBar, conclude};
use super::table::PairArgs;
use super::verdict::points;
use crate::args::InputArgs;
use crate::output::Printed;

#[derive(clap::Args)]
pub struct Args {
    /// The module, by id, file or project folder; others for its seat may follow, with commas
    module: String,
    /// An input to search, as KEY, KEY=LOW..HIGH or KEY=A,B,C; may be repeated [default: all that have bounds]
    #[arg(long, value_name = "KEY=LOW..HIGH")]
    param: Vec<String>,
    /// The budget: the most games to play, the confirmation included
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = value_parser!(u64).range(MIN_GAMES..=1_000_000))]
    games: u64,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    pairs: PairArgs,
}

impl Args {
    pub fn run(self, context: &Context, wants_json: bool) -> Result<Printed> {
        let side = Side { modules: self.module, inputs: self.inputs.into() };
        let request = Tune { side, parameters: self.param, max_games: self.games, pairs: self.pairs.into() };
        let result = tune(context, &request, &GamesBar::new(wants_json))?;
        Ok(conclude(Printed::json(&result), Some(describe(&result)), &result.completion))
    }
}

fn describe(TuneResult { tuning, .. }: &TuneResult) -> String {
    let pairs = input_pairs(&tuning.inputs);
    let best = plain(&command_line(pairs.iter().flat_map(|pair| ["--set", pair])));
    let effort = format!(
        "{} and {}",
        counted(tuning.trials as usize, "trial"),
        counted(tuning.games as usize, "game")
    );
    let Some(confirmation) = &tuning.confirmation else {
        return format!("Not confirmed, after {effort}. The best so far: {best}");
    };
    let gain =
        format!("On seeds that the search never saw, the gain over the defaults is {}.", lead(confirmation));
    if !tuning.improved {
        return format!(
            "Nothing was found to help, after {effort}. Keep the defaults.\nThe search's best was: {best}\n{gain}\n\
             A smaller gain needs more `--games`, fewer inputs, or `--role` and `--team`."
        );
    }
    format!("Better inputs were found, after {effort}: {best}\n{gain}\n\n{}", importance_table(tuning))
}

fn importance_table(tuning: &Tuning) -> String {
    let rows = tuning.importance.iter().map(|it| {
        let default = tuning
            .parameters
            .iter()
            .find(|parameter| parameter.name == it.input)
            .map(|it| it.default.to_string());
        let matters = if it.matters { "yes" } else { "not shown" };
        let worth = it.test.as_ref().map_or("it is the default".into(), lead);
        [&it.input, &default.unwrap_or_default(), &tuning.inputs[&it.input].to_string(), matters, &worth]
            .map(plain)
    });
    table(["input", ">default", ">best", "matters", "what its best value is worth"], rows)
}

fn lead(trial: &Trial) -> String {
    format!("{} points ({})", points(trial.difference), trial.interval.map(points).join(" to "))
}
