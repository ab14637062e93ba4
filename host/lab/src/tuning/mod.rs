//! Searching a module's inputs for those that win most.
//!
//! A search picks its winner partly by luck, so only games on seeds that it never saw may say that the
//! winner is better. The steps are: trials that a tree-structured Parzen estimator proposes, a race of
//! the best trials, the confirmation, and a test of each input.

mod space;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::ops::Range;

use ccl_game::event::Fields;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::Serialize;
use serde_json::Value;

pub use self::space::Domain;
use self::space::Sampler;
use crate::{Score, Verdict};

pub const CONFIDENCE: f64 = 0.95;
/// Shares of the budget, in percent. What the confirmation leaves is for the tests of the inputs.
const TRIALS_SHARE: u64 = 35;
const RACE_SHARE: u64 = 20;
const CONFIRMATION_SHARE: u64 = 35;
const MIN_TRIALS: u64 = 8;
const MAX_TRIALS: u64 = 200;
/// Halved three times, to one.
const RACERS: usize = 8;
const RACE_ROUNDS: u64 = 3;
/// Enough to keep the threads busy between two looks at a score.
const PAIRS_IN_A_STEP: u64 = 32;

/// Plays each seed with these inputs in place of the defaults, and says which games were won.
pub type Play<'a, E> = dyn FnMut(&Fields, Range<u64>) -> Result<Vec<bool>, E> + 'a;

#[derive(Clone, Debug, Serialize)]
pub struct Parameter {
    pub name: String,
    #[serde(flatten)]
    pub domain: Domain,
    pub default: Value,
}

/// It holds what has been found so far, whenever it stops.
#[derive(Debug, Serialize)]
pub struct Tuning {
    /// The search's best, whether or not it was confirmed.
    pub inputs: Fields,
    pub improved: bool,
    /// A is the defaults, and B is `inputs`.
    pub confirmation: Option<Trial>,
    /// Empty unless `inputs` are better. The largest effect is first.
    pub importance: Vec<Importance>,
    pub parameters: Vec<Parameter>,
    pub trials: u64,
    pub games: u64,
    #[serde(skip)]
    budget: u64,
    /// The first that no game has had.
    #[serde(skip)]
    next_seed: u64,
}

/// A comparison on seeds of its own.
#[derive(Debug, Serialize)]
pub struct Trial {
    pub verdict: Verdict,
    pub seed: u64,
    pub games: u64,
    /// B's win rate less A's.
    pub difference: f64,
    pub interval: [f64; 2],
}

/// What is lost when one input goes back to its default.
#[derive(Debug, Serialize)]
pub struct Importance {
    pub input: String,
    pub matters: bool,
    /// None if the best value is the default. A has the default, and B the best value.
    #[serde(flatten)]
    pub test: Option<Trial>,
}

impl Tuning {
    /// It plays at most `budget` games, on seeds from `first_seed` up.
    pub fn new(parameters: Vec<Parameter>, budget: u64, first_seed: u64) -> Self {
        let (inputs, improved, confirmation, importance, trials, games) = Default::default();
        Self {
            inputs,
            improved,
            confirmation,
            importance,
            parameters,
            trials,
            games,
            budget,
            next_seed: first_seed,
        }
    }

    pub fn run<E>(&mut self, play: &mut Play<E>) -> Result<(), E> {
        let ranked = self.search(play)?;
        self.race(ranked, play)?;
        let confirmation = self.compare(&Fields::new(), self.share(CONFIRMATION_SHARE), play)?;
        self.improved = confirmation.verdict == Verdict::B;
        self.confirmation = Some(confirmation);
        if self.improved { self.test_each_input(play) } else { Ok(()) }
    }

    /// Every trial plays the same seeds. Gives the distinct trials, best first.
    fn search<E>(&mut self, play: &mut Play<E>) -> Result<Vec<(Fields, usize)>, E> {
        let games = self.share(TRIALS_SHARE);
        let trials = games.isqrt().clamp(MIN_TRIALS, MAX_TRIALS);
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(self.next_seed);
        let seeds = self.take_seeds(games / trials);
        let mut samplers = Vec::from_iter(self.parameters.iter().map(|it| Sampler::new(&it.domain)));
        // The first half cover each input's domain evenly, as a Latin hypercube.
        let spread = trials as usize / 2;
        let mut strata = vec![Vec::from_iter(0..spread); samplers.len()];
        strata.iter_mut().for_each(|order| order.shuffle(rng));
        let mut ranked = Vec::<(Fields, usize)>::new();
        for trial in 0..trials as usize {
            let samples = samplers.iter_mut().zip(&strata).map(|(sampler, order)| match order.get(trial) {
                Some(&stratum) => sampler.at((stratum as f64 + rng.random::<f64>()) / spread as f64),
                None => sampler.ask(rng),
            });
            let samples = Vec::from_iter(samples);
            let values = self.parameters.iter().zip(&samples);
            let inputs =
                Fields::from_iter(values.map(|(it, &sample)| (it.name.clone(), it.domain.value(sample))));
            let wins = match ranked.iter().find(|(tried, _)| *tried == inputs) {
                Some(&(_, wins)) => wins,
                None => {
                    let wins = self.wins(&inputs, &seeds, play)?;
                    ranked.push((inputs, wins));
                    wins
                }
            };
            samplers.iter_mut().zip(samples).for_each(|(sampler, sample)| sampler.tell(sample, wins));
            self.trials += 1;
            self.keep_best(&mut ranked);
        }
        Ok(ranked)
    }

    /// Repeated trials cost nothing, so the race also gets what they left of the search's share.
    fn race<E>(&mut self, mut racers: Vec<(Fields, usize)>, play: &mut Play<E>) -> Result<(), E> {
        let games_in_a_round = (self.share(TRIALS_SHARE + RACE_SHARE) - self.games) / RACE_ROUNDS;
        racers.truncate(RACERS);
        while racers.len() > 1 {
            let seeds = self.take_seeds(games_in_a_round / racers.len() as u64);
            for (inputs, wins) in &mut racers {
                *wins += self.wins(inputs, &seeds, play)?;
            }
            self.keep_best(&mut racers);
            racers.truncate(racers.len().div_ceil(2));
        }
        Ok(())
    }

    fn test_each_input<E>(&mut self, play: &mut Play<E>) -> Result<(), E> {
        let is_changed = |it: &Parameter| !is_same(&self.inputs[&it.name], &it.default);
        let (changed, unchanged): (Vec<_>, Vec<_>) = self.parameters.iter().cloned().partition(is_changed);
        for (index, Parameter { name, .. }) in changed.iter().enumerate() {
            let mut without = self.inputs.clone();
            without.remove(name);
            let games = (self.budget - self.games) / (changed.len() - index) as u64;
            let test = self.compare(&without, games, play)?;
            // The gain is confirmed, so a lone change needs no second proof.
            let matters = test.verdict == Verdict::B || changed.len() == 1;
            self.importance.push(Importance { input: name.clone(), matters, test: Some(test) });
        }
        let effect = |it: &Importance| it.test.as_ref().map_or(0.0, |test| test.difference);
        self.importance.sort_by(|one, other| effect(other).total_cmp(&effect(one)));
        self.importance.extend(unchanged.into_iter().map(|it| Importance {
            input: it.name,
            matters: false,
            test: None,
        }));
        Ok(())
    }

    /// Compares `other`, as A, with the best inputs, until there is a verdict.
    fn compare<E>(&mut self, other: &Fields, max_games: u64, play: &mut Play<E>) -> Result<Trial, E> {
        let (seed, mut score) = (self.next_seed, Score::default());
        while score.pairs() < max_games / 2 && score.verdict(CONFIDENCE) == Verdict::Undecided {
            let seeds = self.take_seeds(PAIRS_IN_A_STEP.min(max_games / 2 - score.pairs()));
            let (a, b) = (play(other, seeds.clone())?, play(&self.inputs, seeds)?);
            self.games += 2 * a.len() as u64;
            a.into_iter().zip(b).for_each(|(a_won, b_won)| score.add(a_won, b_won));
        }
        let (verdict, interval) = (score.verdict(CONFIDENCE), score.interval(CONFIDENCE));
        Ok(Trial { verdict, seed, games: 2 * score.pairs(), difference: score.difference(), interval })
    }

    fn wins<E>(&mut self, inputs: &Fields, seeds: &Range<u64>, play: &mut Play<E>) -> Result<usize, E> {
        let results = play(inputs, seeds.clone())?;
        self.games += results.len() as u64;
        Ok(results.into_iter().filter(|&won| won).count())
    }

    fn keep_best(&mut self, ranked: &mut [(Fields, usize)]) {
        ranked.sort_by_key(|&(_, wins)| Reverse(wins));
        self.inputs.clone_from(&ranked[0].0);
    }

    fn take_seeds(&mut self, count: u64) -> Range<u64> {
        self.next_seed += count;
        self.next_seed - count..self.next_seed
    }

    fn share(&self, percent: u64) -> u64 {
        self.budget * percent / 100
    }
}

/// 2 and 2.0 are the same input.
fn is_same(a: &Value, b: &Value) -> bool {
    a == b || a.as_f64().is_some_and(|a| Some(a) == b.as_f64())
}
