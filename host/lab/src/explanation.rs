//! Where a module's games are lost, beside the stock bot in the same seat of the same games.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ccl_arena::Reason;
use ccl_game::{Role, Seat};
use serde::Serialize;

use crate::{Death, FinishedGame};

const MAX_EXAMPLES: usize = 3;

/// Why a seat did not win. A game has the first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// One of its modules faulted.
    Fault,
    Killed,
    Exiled,
    /// As the warrior, it killed a lobster.
    Backfired,
    /// It lived, and the emergency ran out.
    Emergency,
    VotedForFish,
    /// Others voted the fish out.
    FishExiled,
    /// It voted for a killer, who stayed.
    Outvoted,
    /// The rest say only how the game ended, while it lived.
    Outnumbered,
    TasksCompleted,
    CrabsEliminated,
    OctopusSurvived,
    TimeLimit,
}

/// What the games so far add up to.
#[derive(Debug, Default)]
pub struct Explanation {
    roles: BTreeMap<Role, RoleTotals>,
}

#[derive(Debug, Default)]
struct RoleTotals {
    own: Totals,
    bot: Totals,
    losses: BTreeMap<(Cause, Option<Role>), Loss>,
}

#[derive(Debug, Default)]
struct Totals {
    games: u64,
    wins: u64,
    secs_alive: f64,
    tasks: u64,
    repairs: u64,
    kills: u64,
    kills_seen: u64,
    votes: u64,
    votes_at_killers: u64,
    skips: u64,
}

#[derive(Debug, Serialize)]
pub struct RoleExplanation {
    #[serde(flatten)]
    pub own: Measures,
    pub bot: Measures,
    /// The most frequent first.
    pub losses: Vec<Loss>,
}

/// Times and counts are means for a game.
#[derive(Debug, Serialize)]
pub struct Measures {
    pub games: u64,
    pub wins: u64,
    pub win_rate: f64,
    /// The share of its votes that hit a killer of another side. None if it only skipped.
    pub vote_accuracy: Option<f64>,
    pub skips: f64,
    pub secs_alive: f64,
    pub tasks: f64,
    pub repairs: f64,
    pub kills: f64,
    pub kills_seen: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Loss {
    pub cause: Cause,
    /// The killer's role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Role>,
    pub games: u64,
    /// How many the bot lost in the same way.
    pub bot_games: u64,
    /// Of the games in which it was killed, those with nobody else in view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alone: Option<u64>,
    pub seeds: Vec<u64>,
    /// One for each of `seeds`.
    pub examples: Vec<Example>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Example {
    pub seed: u64,
    pub seat: Seat,
    /// When the cause struck.
    pub tick: u32,
    /// Those that the bot won show best what to change, so they are preferred.
    pub bot_won: bool,
    /// What opens it. The caller fills it in.
    pub command: String,
}

impl Cause {
    /// With its tick. None for a game that the seat won.
    pub fn of(game: &FinishedGame, seat: Seat) -> Option<(Self, u32)> {
        if game.is_won_by(seat) {
            return None;
        }
        if let Some(fault) = game.played.faults.iter().find(|fault| fault.seat == seat) {
            return Some((Self::Fault, fault.tick));
        }
        let (facts, outcome) = (game.facts(seat), &game.played.outcome);
        if let Some((death, tick)) = facts.death.zip(facts.death_tick) {
            let cause = match death {
                Death::Killed => Self::Killed,
                Death::Exiled => Self::Exiled,
                Death::Backfired => Self::Backfired,
            };
            return Some((cause, tick));
        }
        let ended_by = |reason: Reason| outcome.reason == reason.id();
        let cause = match facts.outvoted_tick {
            _ if ended_by(Reason::EmergencyExpired) => Self::Emergency,
            _ if facts.voted_out_the_fish => Self::VotedForFish,
            _ if ended_by(Reason::FishExiled) => Self::FishExiled,
            _ if ended_by(Reason::TasksCompleted) => Self::TasksCompleted,
            _ if ended_by(Reason::CrabsEliminated) => Self::CrabsEliminated,
            Some(tick) => return Some((Self::Outvoted, tick)),
            None if ended_by(Reason::CrabsOutnumber) => Self::Outnumbered,
            None if ended_by(Reason::OctopusSurvived) => Self::OctopusSurvived,
            None => Self::TimeLimit,
        };
        Some((cause, outcome.tick))
    }
}

impl Explanation {
    /// Takes one seed's two games, which differ in who has `seat`.
    pub fn add(&mut self, seat: Seat, own: &FinishedGame, bot: &FinishedGame) {
        let totals = self.roles.entry(own.role(seat)).or_default();
        totals.own.add(own, seat);
        totals.bot.add(bot, seat);
        if let Some((cause, _)) = Cause::of(bot, seat) {
            totals.loss(cause, bot, seat).bot_games += 1;
        }
        let Some((cause, tick)) = Cause::of(own, seat) else { return };
        let loss = totals.loss(cause, own, seat);
        loss.games += 1;
        if let Some(alone) = &mut loss.alone {
            *alone += u64::from(own.facts(seat).died_alone == Some(true));
        }
        let (seed, bot_won) = (own.played.seed, bot.is_won_by(seat));
        loss.examples.push(Example { seed, seat, tick, bot_won, command: String::new() });
        loss.examples.sort_by_key(|example| !example.bot_won);
        loss.examples.truncate(MAX_EXAMPLES);
        loss.seeds = loss.examples.iter().map(|example| example.seed).collect();
    }

    pub fn by_role(self) -> BTreeMap<Role, RoleExplanation> {
        let explain = |RoleTotals { own, bot, losses }| {
            let mut losses = Vec::from_iter(losses.into_values().filter(|loss| loss.games > 0));
            losses.sort_by_key(|loss| Reverse(loss.games));
            RoleExplanation { own: own.measures(), bot: bot.measures(), losses }
        };
        self.roles.into_iter().map(|(role, totals)| (role, explain(totals))).collect()
    }
}

impl RoleTotals {
    fn loss(&mut self, cause: Cause, game: &FinishedGame, seat: Seat) -> &mut Loss {
        let by = game.facts(seat).killer_role.filter(|_| cause == Cause::Killed);
        self.losses.entry((cause, by)).or_insert_with(|| Loss {
            cause,
            by,
            games: 0,
            bot_games: 0,
            alone: by.map(|_| 0),
            seeds: Vec::new(),
            examples: Vec::new(),
        })
    }
}

impl Totals {
    fn add(&mut self, game: &FinishedGame, seat: Seat) {
        let facts = game.facts(seat);
        self.games += 1;
        self.wins += u64::from(game.is_won_by(seat));
        self.secs_alive += game.secs_alive(seat);
        self.tasks += u64::from(facts.tasks);
        self.repairs += u64::from(facts.repairs);
        self.kills += u64::from(facts.kills);
        self.kills_seen += u64::from(facts.kills_seen);
        self.votes += u64::from(facts.votes);
        self.votes_at_killers += u64::from(facts.votes_at_killers);
        self.skips += u64::from(facts.skips);
    }

    fn measures(&self) -> Measures {
        let ratio = |part: f64, whole: u64| (part / whole as f64 * 1000.0).round() / 1000.0;
        let mean = |total: u64| ratio(total as f64, self.games);
        Measures {
            games: self.games,
            wins: self.wins,
            win_rate: mean(self.wins),
            vote_accuracy: (self.votes > 0).then(|| ratio(self.votes_at_killers as f64, self.votes)),
            skips: mean(self.skips),
            secs_alive: ratio(self.secs_alive, self.games),
            tasks: mean(self.tasks),
            repairs: mean(self.repairs),
            kills: mean(self.kills),
            kills_seen: mean(self.kills_seen),
        }
    }
}
