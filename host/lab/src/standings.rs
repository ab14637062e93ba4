//! Ratings, and win rates by role, of whatever played in a run's seats.

use std::collections::{BTreeMap, BTreeSet};

use ccl_arena::GameResult;
use ccl_game::{Role, Seat};
use serde::Serialize;
use skillratings::Outcomes;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin};

use crate::run::sha256;
use crate::{Entrant, GameLine, LeagueStanding, Run, league};

/// Of the digest that tells two builds with one name apart.
const SUFFIX_CHARACTERS: usize = 8;

/// Seats with the very same modules share one.
#[derive(Debug, Default, Serialize)]
pub struct Standing {
    pub name: String,
    /// Those that it had in any game.
    pub seats: BTreeSet<Seat>,
    pub rating: f64,
    pub uncertainty: f64,
    #[serde(flatten)]
    pub overall: Results,
    pub roles: BTreeMap<Role, Results>,
}

/// A game counts once for each seat.
#[derive(Debug, Default, Serialize)]
pub struct Results {
    pub games: u64,
    pub wins: u64,
    pub win_rate: f64,
    pub faulted_games: u64,
}

/// Best first.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Standings {
    Run(Vec<Standing>),
    League(Vec<LeagueStanding>),
}

impl Standings {
    /// The games must come by seed.
    pub fn new(run: &Run, games: &[GameLine]) -> Self {
        if run.league {
            Self::League(league::standings(run, games))
        } else {
            Self::Run(standings(run, games))
        }
    }
}

/// The games' order matters to the ratings, so they must come by seed.
fn standings(run: &Run, games: &[GameLine]) -> Vec<Standing> {
    let entrants = Vec::from_iter(run.seats.iter().chain(&run.opponents).cloned());
    let first_alike = |entrant| entrants.iter().take_while(|other| *other != entrant).count();
    let rows = Vec::from_iter(entrants.iter().map(first_alike));
    let (seat_rows, opponent_rows) = rows.split_at(run.seats.len());
    let mut table = BTreeMap::<usize, (Standing, WengLinRating)>::new();
    // The sides differ in size and in chances, and one entrant often sits on all of them. So each
    // seat plays against its role, whose own rating comes to say how hard the role is.
    let mut difficulties = BTreeMap::<Role, WengLinRating>::new();
    for game in games {
        let outcome = GameResult { winner: game.winner, reason: game.reason.clone(), tick: game.ticks };
        let rows = seat_rows.iter().chain(game.opponents.iter().map(|&drawn| &opponent_rows[drawn]));
        for ((seat, &role), &row) in (1..).zip(&game.roles).zip(rows) {
            let (has_won, has_faulted) = (outcome.is_won_by(role), game.faulted_seats.contains(&seat));
            let (standing, rating) = table.entry(row).or_default();
            standing.seats.insert(seat);
            standing.overall.add(has_won, has_faulted);
            standing.roles.entry(role).or_default().add(has_won, has_faulted);
            let difficulty = difficulties.entry(role).or_default();
            let result = if has_won { Outcomes::WIN } else { Outcomes::LOSS };
            (*rating, *difficulty) = weng_lin(rating, difficulty, &result, &WengLinConfig::new());
        }
    }
    // The last digits depend on the platform's `exp`.
    let rounded = |number: f64| (number * 100.0).round() / 100.0;
    let rate = |(row, (standing, WengLinRating { rating, uncertainty }))| Standing {
        name: distinct_name(&entrants[row], &entrants),
        rating: rounded(rating),
        uncertainty: rounded(uncertainty),
        ..standing
    };
    let mut standings: Vec<_> = table.into_iter().map(rate).collect();
    standings.sort_by(|one, other| other.rating.total_cmp(&one.rating));
    standings
}

pub(crate) fn distinct_name(entrant: &Entrant, all: &[Entrant]) -> String {
    if all.iter().any(|other| other.name == entrant.name && other != entrant) {
        format!("{}#{}", entrant.name, &sha256(&entrant.modules)[..SUFFIX_CHARACTERS])
    } else {
        entrant.name.clone()
    }
}

impl Results {
    pub(crate) fn add(&mut self, has_won: bool, has_faulted: bool) {
        self.games += 1;
        self.wins += u64::from(has_won);
        self.faulted_games += u64::from(has_faulted);
        self.win_rate = self.wins as f64 / self.games as f64;
    }
}

#[test]
fn skill_ranks_above_luck_in_the_deal() {
    use ccl_arena::Winner;

    // Lobsters win four games in five against `lucky`, and three in five against `skilled`. But
    // `lucky` is a lobster nine times in ten, and so has the higher win rate.
    let game = |seed: u64| {
        let is_skilled_a_crab = !seed.is_multiple_of(10);
        let mut roles = vec![Role::ShrimpGeneric, Role::CrabGeneric];
        roles.rotate_left(usize::from(!is_skilled_a_crab));
        let crabs_win = seed / 10 % 5 < if is_skilled_a_crab { 2 } else { 1 };
        let winner = if crabs_win { Winner::Crab } else { Winner::Lobster };
        let (reason, ticks, digest, faulted_seats, opponents) = Default::default();
        GameLine { seed, winner, reason, ticks, digest, roles, faulted_seats, opponents, recording: None }
    };
    let mut games: Vec<_> = (0..5_000).map(game).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut games);
    let seats = ["lucky", "skilled"].map(|name| Entrant { name: name.into(), ..Entrant::default() });
    let run = Run { seats: seats.into(), ..Run::default() };
    let [first, second] = &standings(&run, &games)[..] else { panic!("two entrants have two rows") };
    assert_eq!((first.name.as_str(), &first.seats), ("skilled", &[2].into()));
    assert_eq!((first.overall.win_rate, second.overall.win_rate), (0.44, 0.56));
    assert_eq!((first.roles[&Role::CrabGeneric].games, first.roles[&Role::CrabGeneric].wins), (4_500, 1_800));
}
