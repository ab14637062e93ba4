//! Searching a module's inputs for those that win most.

use std::ops::{ControlFlow, Range};

use ccl_error::{Code, Error, Result};
use ccl_game::event::Fields;
use ccl_lab::tuning::{Domain, Parameter, Tuning};
use ccl_lab::{Pairing, SeatModules};
use ccl_manifest::Manifest;
use serde::Serialize;
use serde_json::Value;

use super::compare::{PairOptions, Side};
use super::games::Games;
use super::{Completion, Progress, seeds};
use crate::modules::Inputs;
use crate::modules::lineup::Lineup;
use crate::text::{counted, input_pairs, listed};
use crate::workspace::Context;

/// Fewer cannot give each trial a game.
pub const MIN_GAMES: u64 = 100;

pub struct Tune {
    /// The first of its modules is tuned. Its inputs stand in for the defaults.
    pub side: Side,
    /// Each is `KEY`, `KEY=LOW..HIGH` or `KEY=A,B,C`. With none, every input that the schema bounds is tuned.
    pub parameters: Vec<String>,
    pub max_games: u64,
    pub pairs: PairOptions,
}

#[derive(Serialize)]
pub struct TuneResult {
    /// As it was typed.
    pub name: String,
    pub seed: u64,
    #[serde(flatten)]
    pub tuning: Tuning,
    #[serde(flatten)]
    pub completion: Completion,
}

enum Stop {
    Interrupted,
    Failed(Error),
}

pub fn tune(context: &Context, request: &Tune, progress: &dyn Progress) -> Result<TuneResult> {
    seeds(request.pairs.first_seed, request.max_games)?;
    let lineup = Lineup::with_agents(context)?;
    let defaults = request.seat(&lineup, &Fields::new())?;
    let parameters = request.parameters(&defaults)?;
    // A value that the schema refuses is told before any game.
    for Parameter { name, domain, .. } in &parameters {
        for value in domain.extremes() {
            let seat = request.seat(&lineup, &Fields::from_iter([(name.clone(), value)]));
            seat.map_err(|error| error.hint("Give `--param` only values that the input's schema allows."))?;
        }
    }
    let mut pairing = request.pairs.pairing(&lineup, [defaults.clone(), defaults])?;
    let games = Games::begin(context, &lineup, request.pairs.play, progress, request.max_games)?;
    let mut faults = 0;
    let mut play = |inputs: &Fields, seeds: Range<u64>| {
        pairing.sides[1] = request.seat(&lineup, inputs).map_err(Stop::Failed)?;
        let wins = play_b(&games, &pairing, seeds, &mut faults).map_err(Stop::Failed)?;
        if games.is_cut_short() { Err(Stop::Interrupted) } else { Ok(wins) }
    };
    let mut tuning = Tuning::new(parameters, request.max_games, request.pairs.first_seed);
    if let Err(Stop::Failed(error)) = tuning.run(&mut play) {
        return Err(error);
    }
    if faults > 0 {
        games.warn(format!("It had {}. `ccl module test` shows where.", counted(faults, "fault")));
    }
    Ok(TuneResult {
        name: request.side.modules.clone(),
        seed: request.pairs.first_seed,
        tuning,
        completion: games.end()?,
    })
}

/// Which of the seeds B wins.
fn play_b(games: &Games, pairing: &Pairing, seeds: Range<u64>, faults: &mut usize) -> Result<Vec<bool>> {
    let (mut wins, count) = (Vec::new(), seeds.end - seeds.start);
    let play = |seed| Ok((games.play(&pairing.tables(seed)?[1], seed, None)?.0, pairing.seat(seed)));
    games.each(seeds, play, |(game, seat)| {
        wins.push(game.is_won_by(seat));
        *faults += game.played.faults.iter().filter(|fault| fault.seat == seat).count();
        Ok(ControlFlow::Continue(()))
    })?;
    // Trials are compared seed by seed, so none can do without a game that an endpoint has failed.
    if (wins.len() as u64) < count {
        games.cut_short();
    }
    Ok(wins)
}

impl Tune {
    fn seat(&self, lineup: &Lineup, tuned: &Fields) -> Result<SeatModules> {
        let given = &self.side.inputs;
        let inputs = Inputs { pairs: [given.pairs.clone(), input_pairs(tuned)].concat(), ..given.clone() };
        lineup.seat_with_inputs(&self.side.modules, &inputs, "--set")
    }

    fn parameters(&self, defaults: &SeatModules) -> Result<Vec<Parameter>> {
        let manifest = defaults.modules[0].0.module.manifest();
        let chosen = defaults.chosen_inputs.get(&manifest.id).cloned().unwrap_or_default();
        let parameter = |(name, domain): (String, Domain)| {
            let default = chosen.get(&name).or(schema_of(manifest, &name).and_then(|it| it.get("default")));
            Parameter { default: default.cloned().unwrap_or_default(), name, domain }
        };
        let mut domains = Vec::<(String, Domain)>::new();
        for text in &self.parameters {
            let (name, domain) = parse_parameter(text, manifest)?;
            if domains.iter().any(|(earlier, _)| *earlier == name) {
                return Err(Error::usage(format!("`--param` names {name:?} twice")));
            }
            domains.push((name, domain));
        }
        if self.parameters.is_empty() {
            let open = manifest.inputs.properties().filter(|(name, _)| !chosen.contains_key(*name));
            domains
                .extend(open.filter_map(|(name, schema)| Some((name.clone(), Domain::of_schema(schema)?))));
        }
        if domains.is_empty() {
            let message = format!(
                "{} has no input that its schema bounds or enumerates, and that is not set",
                manifest.id
            );
            let hint = "Give an input `minimum` and `maximum`, or `enum`, in ccl-module.toml, or use `--param KEY=LOW..HIGH`.";
            return Err(Error::new(Code::NothingToTune, message, hint));
        }
        Ok(domains.into_iter().map(parameter).collect())
    }
}

fn schema_of<'manifest>(manifest: &'manifest Manifest, name: &str) -> Option<&'manifest Value> {
    manifest.inputs.properties().find(|(known, _)| *known == name).map(|(_, schema)| schema)
}

fn parse_parameter(text: &str, manifest: &Manifest) -> Result<(String, Domain)> {
    let (name, values) = text.split_once('=').map_or((text, None), |(name, values)| (name, Some(values)));
    let name = name.trim();
    let schema = schema_of(manifest, name).ok_or_else(|| {
        let known = listed(&Vec::from_iter(manifest.inputs.properties().map(|(name, _)| name)));
        let message = format!("{} has no input {name:?}; its inputs are: {known}", manifest.id);
        Error::new(Code::InputInvalid, message, "Give `--param` one of those.")
    })?;
    let choice = |text: &str| match schema["type"].as_str() {
        Some("string") => text.into(),
        _ => serde_json::from_str(text).unwrap_or_else(|_| Value::from(text)),
    };
    let domain = match values.map(|values| (values, values.split_once(".."))) {
        None => Domain::of_schema(schema),
        Some((_, Some((low, high)))) => {
            let ends = low.trim().parse().ok().zip(high.trim().parse().ok());
            ends.and_then(|(low, high)| Domain::range(low, high, schema["type"] == "integer"))
        }
        Some((values, None)) => Domain::choices(values.split(',').map(|text| choice(text.trim())).collect()),
    };
    let hint = "Write `KEY=LOW..HIGH` with LOW below HIGH, or `KEY=A,B,C`.";
    let domain = domain
        .ok_or_else(|| Error::usage(format!("`--param {text}` gives no two values to try")).hint(hint))?;
    Ok((name.to_owned(), domain))
}
