//! How each agent played: in one game, and over a run.

use std::collections::BTreeMap;

use ccl_game::{Role, Seat};
use ccl_review::{Meeting, Verdict, Vote};
use serde::{Deserialize, Serialize};

use crate::FinishedGame;
use crate::seat_facts::is_enemy_killer;

/// The standard normal quantile for a 95% interval.
const Z: f64 = 1.96;
/// Chances are rounded to this fraction, so that they add up to the same in any order.
const CHANCE_STEP: f64 = 1.0 / 1024.0;

/// What one seat's agent did in one game, or the sum of that over many.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentFacts {
    /// Speeches and votes that it was asked for.
    pub turns_due: u64,
    pub turns_missed: u64,
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// Whether the server left any of them uncounted.
    pub tokens_estimated: bool,
    /// Had each of its votes been cast at random among the other living players.
    pub votes_at_killers_by_chance: f64,
    pub true_claims: u64,
    pub false_claims: u64,
    pub lies: u64,
    pub lies_that_moved_a_vote: u64,
    pub lies_heard: u64,
    pub lies_that_moved_its_vote: u64,
}

/// By the name of the seat's list, such as `agent:local`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentReports(pub BTreeMap<String, AgentReport>);

/// A game counts once for each seat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentReport {
    #[serde(flatten)]
    pub overall: Wins,
    pub roles: BTreeMap<Role, Wins>,
    /// For a seat, and not to skip.
    pub votes: u64,
    pub votes_at_killers: u64,
    pub skips: u64,
    #[serde(flatten)]
    pub facts: AgentFacts,
    pub tokens_per_game: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wins {
    pub games: u64,
    pub wins: u64,
    pub win_rate: f64,
    /// Wilson's, at 95%.
    pub interval: [f64; 2],
}

impl AgentFacts {
    /// `roles` are by seat, from seat 1.
    pub(crate) fn add_meeting(&mut self, meeting: &Meeting, seat: Seat, roles: &[Role]) {
        let claims =
            |verdict| meeting.claims.iter().filter(|it| it.seat == seat && it.verdict == verdict).count();
        self.true_claims += claims(Verdict::True) as u64;
        self.false_claims += claims(Verdict::False) as u64;
        for lie in meeting.lies(roles) {
            self.lies += u64::from(lie.liar == seat);
            self.lies_that_moved_a_vote += u64::from(lie.liar == seat && !lie.moved.is_empty());
            self.lies_heard += u64::from(lie.listeners.contains(&seat));
            self.lies_that_moved_its_vote += u64::from(lie.moved.contains(&seat));
        }
        if meeting.ballots.iter().any(|ballot| ballot.seat == seat && matches!(ballot.vote, Vote::For(_))) {
            let role = |seat: Seat| roles[seat as usize - 1];
            let killers =
                meeting.ballots.iter().filter(|it| is_enemy_killer(role(seat), role(it.seat))).count();
            let chance = killers as f64 / (meeting.ballots.len() - 1).max(1) as f64;
            self.votes_at_killers_by_chance += (chance / CHANCE_STEP).round() * CHANCE_STEP;
        }
    }

    fn add(&mut self, other: &Self) {
        for (sum, more) in [
            (&mut self.turns_due, other.turns_due),
            (&mut self.turns_missed, other.turns_missed),
            (&mut self.requests, other.requests),
            (&mut self.input_tokens, other.input_tokens),
            (&mut self.output_tokens, other.output_tokens),
            (&mut self.true_claims, other.true_claims),
            (&mut self.false_claims, other.false_claims),
            (&mut self.lies, other.lies),
            (&mut self.lies_that_moved_a_vote, other.lies_that_moved_a_vote),
            (&mut self.lies_heard, other.lies_heard),
            (&mut self.lies_that_moved_its_vote, other.lies_that_moved_its_vote),
        ] {
            *sum = sum.saturating_add(more);
        }
        self.tokens_estimated |= other.tokens_estimated;
        self.votes_at_killers_by_chance += other.votes_at_killers_by_chance;
    }

    pub fn tokens(&self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

impl AgentReports {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_game(&mut self, game: &FinishedGame) {
        for (&seat, (name, facts)) in &game.played.agents {
            let (own, wins) = (game.facts(seat), Wins::new(1, game.is_won_by(seat).into()));
            self.0.entry(name.clone()).or_default().add(&AgentReport {
                overall: wins,
                roles: [(game.role(seat), wins)].into(),
                votes: own.votes.into(),
                votes_at_killers: own.votes_at_killers.into(),
                skips: own.skips.into(),
                facts: facts.clone(),
                tokens_per_game: facts.tokens(),
            });
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(name, report)| self.0.entry(name.clone()).or_default().add(report));
    }
}

impl AgentReport {
    fn add(&mut self, other: &Self) {
        self.overall.add(other.overall);
        other.roles.iter().for_each(|(&role, &wins)| self.roles.entry(role).or_default().add(wins));
        self.votes = self.votes.saturating_add(other.votes);
        self.votes_at_killers = self.votes_at_killers.saturating_add(other.votes_at_killers);
        self.skips = self.skips.saturating_add(other.skips);
        self.facts.add(&other.facts);
        self.tokens_per_game = self.facts.tokens() / self.overall.games.max(1);
    }
}

impl Wins {
    fn new(games: u64, wins: u64) -> Self {
        let count = games.max(1) as f64;
        let (rate, spread) = (wins.min(games) as f64 / count, Z * Z / count);
        let half_width = (spread * rate * (1.0 - rate) + spread * spread / 4.0).sqrt();
        let end = |side: f64| ((rate + spread / 2.0 + side * half_width) / (1.0 + spread)).clamp(0.0, 1.0);
        Self { games, wins, win_rate: rate, interval: [end(-1.0), end(1.0)] }
    }

    fn add(&mut self, other: Self) {
        *self = Self::new(self.games.saturating_add(other.games), self.wins.saturating_add(other.wins));
    }
}

#[test]
fn the_interval_is_wilsons() {
    let percents = |games, wins| Wins::new(games, wins).interval.map(|end| (end * 1000.0).round() / 10.0);
    assert_eq!(
        [percents(10, 0), percents(100, 50), percents(20, 15)],
        [[0.0, 27.8], [40.4, 59.6], [53.1, 88.8]]
    );
}
