//! A league's ratings.
//!
//! An entrant's rating is how much more often it won than the average of the roles that it had, in
//! points. Seats of one game win and lose together, so the interval takes each game as one observation.

use std::collections::BTreeMap;

use ccl_arena::GameResult;
use ccl_game::Role;
use serde::Serialize;

use crate::standings::distinct_name;
use crate::{GameLine, Results, Run};

/// For an interval of 95%.
const STANDARD_ERRORS: f64 = 1.96;

#[derive(Debug, Serialize)]
pub struct LeagueStanding {
    pub name: String,
    /// Its place among the run's `opponents`.
    pub entrant: usize,
    #[serde(flatten)]
    pub overall: Rating,
    pub roles: BTreeMap<Role, Rating>,
}

#[derive(Debug, Serialize)]
pub struct Rating {
    pub rating: f64,
    pub interval: [f64; 2],
    #[serde(flatten)]
    pub results: Results,
}

/// One seat of one game.
struct Sitting {
    entrant: usize,
    role: Role,
    has_won: bool,
    has_faulted: bool,
}

/// Sums over games of `excess`, the wins above the average, and of `seats`, how many it had.
#[derive(Default)]
struct Sums {
    results: Results,
    games: f64,
    excess: f64,
    excess_squared: f64,
    excess_times_seats: f64,
    seats_squared: f64,
}

pub(crate) fn standings(run: &Run, games: &[GameLine]) -> Vec<LeagueStanding> {
    let mut averages = BTreeMap::<Role, Results>::new();
    for sitting in games.iter().flat_map(sittings) {
        averages.entry(sitting.role).or_default().add(sitting.has_won, false);
    }
    // By entrant, and by role or none for all roles.
    let mut sums = BTreeMap::<(usize, Option<Role>), Sums>::new();
    for game in games {
        let mut in_game = BTreeMap::<_, (f64, f64)>::new();
        for Sitting { entrant, role, has_won, has_faulted } in sittings(game) {
            for key in [(entrant, None), (entrant, Some(role))] {
                sums.entry(key).or_default().results.add(has_won, has_faulted);
                let (excess, seats) = in_game.entry(key).or_default();
                *excess += f64::from(has_won) - averages[&role].win_rate;
                *seats += 1.0;
            }
        }
        in_game
            .into_iter()
            .for_each(|(key, (excess, seats))| sums.entry(key).or_default().add_game(excess, seats));
    }
    let mut standings = Vec::<LeagueStanding>::new();
    for ((entrant, role), sums) in sums {
        // An entrant's overall sums come just before those of its roles.
        if let Some((role, standing)) = role.zip(standings.last_mut()) {
            standing.roles.insert(role, sums.rating());
        } else {
            let name = distinct_name(&run.opponents[entrant], &run.opponents);
            standings.push(LeagueStanding { name, entrant, overall: sums.rating(), roles: BTreeMap::new() });
        }
    }
    standings.sort_by(|one, other| other.overall.rating.total_cmp(&one.overall.rating));
    standings
}

fn sittings(game: &GameLine) -> impl Iterator<Item = Sitting> {
    let outcome = GameResult { winner: game.winner, reason: game.reason.clone(), tick: game.ticks };
    (1..).zip(&game.roles).zip(&game.opponents).map(move |((seat, &role), &entrant)| Sitting {
        entrant,
        role,
        has_won: outcome.is_won_by(role),
        has_faulted: game.faulted_seats.contains(&seat),
    })
}

impl Sums {
    fn add_game(&mut self, excess: f64, seats: f64) {
        self.games += 1.0;
        self.excess += excess;
        self.excess_squared += excess * excess;
        self.excess_times_seats += excess * seats;
        self.seats_squared += seats * seats;
    }

    fn rating(self) -> Rating {
        let seats = self.results.games as f64;
        let mean = self.excess / seats;
        let residuals =
            self.excess_squared - 2.0 * mean * self.excess_times_seats + mean * mean * self.seats_squared;
        // One more game, as far off as a game can be, keeps a few games that went alike from looking certain.
        let unseen_game = self.seats_squared / self.games;
        let margin = STANDARD_ERRORS * (residuals.max(0.0) + unseen_game).sqrt() / seats;
        let points = |share: f64| (share.clamp(-1.0, 1.0) * 10_000.0).round() / 100.0;
        Rating {
            rating: points(mean),
            interval: [mean - margin, mean + margin].map(points),
            results: self.results,
        }
    }
}

#[cfg(test)]
mod tests {
    use ccl_arena::Winner;

    use super::*;
    use crate::Entrant;

    /// Each lobster adds its entrant's skill to the lobsters' chance, and each crab takes three times that away.
    fn league(skills: [f64; 3], games: u64, rng: &mut fastrand::Rng) -> Vec<LeagueStanding> {
        let game = |seed: u64| {
            let mut roles = [vec![Role::ShrimpGeneric; 6], vec![Role::CrabGeneric; 2]].concat();
            rng.shuffle(&mut roles);
            let opponents = Vec::from_iter((0..8).map(|seat| (seat + seed as usize) % 3));
            let weight = |role: &Role| if *role == Role::CrabGeneric { -3.0 } else { 1.0 };
            let edge: f64 =
                roles.iter().zip(&opponents).map(|(role, &entrant)| weight(role) * skills[entrant]).sum();
            let winner = if rng.f64() < 0.5 + edge { Winner::Lobster } else { Winner::Crab };
            let (reason, ticks, digest, faulted_seats) = Default::default();
            GameLine { seed, winner, reason, ticks, digest, roles, faulted_seats, opponents, recording: None }
        };
        let opponents = ["a", "b", "c"].map(|name| Entrant { name: name.into(), ..Entrant::default() });
        standings(
            &Run { opponents: opponents.into(), ..Run::default() },
            &Vec::from_iter((0..games).map(game)),
        )
    }

    #[test]
    fn entrants_of_known_skill_are_ranked_in_order_with_intervals_apart() {
        let standings = league([0.0, -0.05, 0.05], 3000, &mut fastrand::Rng::with_seed(1));
        assert_eq!(Vec::from_iter(standings.iter().map(|it| it.name.as_str())), ["c", "a", "b"]);
        assert!(standings.windows(2).all(|pair| pair[0].overall.interval[0] > pair[1].overall.interval[1]));
        assert!(
            standings[0].roles[&Role::CrabGeneric].rating > standings[0].roles[&Role::ShrimpGeneric].rating
        );
    }

    #[test]
    fn the_interval_of_an_average_entrant_holds_zero_at_least_nineteen_times_in_twenty() {
        let rng = &mut fastrand::Rng::with_seed(2);
        let standings = Vec::from_iter((0..200).flat_map(|_| league([0.0; 3], 90, rng)));
        let misses =
            standings.iter().filter(|it| it.overall.interval[0] > 0.0 || it.overall.interval[1] < 0.0);
        assert!(misses.count() * 20 <= standings.len());
    }
}
