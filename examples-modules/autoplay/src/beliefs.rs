//! How much the player suspects each seat.

use ccl_sdk::Seat;

use crate::claim::{Claim, Kind};

/// The suspicion of a seat that is known to be an enemy.
pub const CERTAIN: f64 = 8.0;
/// What is left of a suspicion after a meeting.
const KEPT_SHARE: f64 = 0.6;
/// What another's word is worth beside one's own eyes.
const HEARSAY_SHARE: f64 = 0.9;
/// The accused would accuse their accuser whether guilty or not.
const RETORT_SHARE: f64 = 0.3;
/// Who puts themselves at the scene may be the fish, so it takes other evidence too.
const BAIT_SHARE: f64 = 0.35;
/// Only the fish wants to be voted out, so a confession earns no vote.
const CONFESSION: f64 = -1.0;

#[derive(Clone, Copy, Default)]
struct Opinion {
    /// What it makes of all that it saw and heard.
    own: f64,
    /// What the others have heard in this meeting, and so where their votes will go.
    public: f64,
    is_enemy: bool,
}

#[derive(Default)]
pub struct Beliefs {
    /// By seat.
    opinions: Vec<Opinion>,
    /// Each speaker and claim of this meeting.
    heard: Vec<(Seat, Claim)>,
}

impl Beliefs {
    pub fn suspicion(&self, seat: Seat) -> f64 {
        let opinion = self.opinion(seat);
        opinion.own + if opinion.is_enemy { CERTAIN } else { 0.0 }
    }

    pub fn public_suspicion(&self, seat: Seat) -> f64 {
        self.opinion(seat).public
    }

    /// Whoever has made the gravest charge against `seat` in this meeting, and the charge.
    pub fn accuser_of(&self, seat: Seat) -> Option<(Seat, Kind)> {
        let charges = self.heard.iter().filter(|(by, claim)| claim.about == seat && *by != seat);
        let gravest = charges.max_by(|(_, a), (_, b)| a.kind.weight().total_cmp(&b.kind.weight()));
        gravest.filter(|(_, claim)| claim.kind != Kind::Innocent).map(|&(by, claim)| (by, claim.kind))
    }

    pub fn saw_kill(&mut self, killer: Seat) {
        self.opinion_mut(killer).is_enemy = true;
    }

    /// Takes in its own evidence. A kill was already counted when it was seen.
    pub fn witness(&mut self, claim: Claim) {
        if claim.kind != Kind::Killed {
            self.opinion_mut(claim.about).own += claim.kind.weight();
        }
    }

    /// Takes in a claim made aloud. `listener` is the player's own seat.
    pub fn hear(&mut self, listener: Seat, speaker: Seat, claim: Claim) {
        let Claim { about, kind } = claim;
        if self.heard.contains(&(speaker, claim)) {
            return;
        }
        let is_retort = self
            .heard
            .iter()
            .any(|&(by, earlier)| by == about && earlier.about == speaker && earlier.kind != Kind::Innocent);
        self.heard.push((speaker, claim));
        let weight = match kind {
            Kind::Killed if about == speaker => CONFESSION,
            Kind::Innocent if about == speaker => 0.0,
            _ if about == speaker => kind.weight() * BAIT_SHARE,
            _ if is_retort => kind.weight() * RETORT_SHARE,
            _ => kind.weight() * HEARSAY_SHARE,
        };
        self.opinion_mut(about).public += weight;
        if speaker == listener {
            return;
        }
        // It knows better than to believe these, so they tell on the speaker.
        if about == listener && kind == Kind::Killed && !self.opinion(listener).is_enemy {
            self.opinion_mut(speaker).own += Kind::Killed.weight();
        } else if kind == Kind::Innocent && self.opinion(about).is_enemy {
            self.opinion_mut(speaker).own += Kind::Lying.weight();
        } else {
            let credit = if about == speaker { 1.0 } else { self.credit(speaker) };
            self.opinion_mut(about).own += weight * credit;
        }
    }

    pub fn fade(&mut self) {
        self.heard.clear();
        for opinion in &mut self.opinions {
            (opinion.own, opinion.public) = (opinion.own * KEPT_SHARE, opinion.public * KEPT_SHARE);
        }
    }

    /// From 1 for a speaker under no suspicion, towards 0 for a known enemy.
    fn credit(&self, speaker: Seat) -> f64 {
        (1.0 - self.suspicion(speaker) / Kind::Killed.weight()).clamp(0.0, 1.0)
    }

    fn opinion(&self, seat: Seat) -> Opinion {
        self.opinions.get(seat as usize).copied().unwrap_or_default()
    }

    fn opinion_mut(&mut self, seat: Seat) -> &mut Opinion {
        self.opinions.resize(self.opinions.len().max(seat as usize + 1), Opinion::default());
        &mut self.opinions[seat as usize]
    }
}

/// The seat with the highest score, if that reaches `least`. A tie goes to the lowest seat, so that
/// bots who heard the same agree.
pub fn highest(
    seats: impl DoubleEndedIterator<Item = Seat>,
    least: f64,
    score: impl Fn(Seat) -> f64,
) -> Option<Seat> {
    seats.rev().max_by(|&a, &b| score(a).total_cmp(&score(b))).filter(|&seat| score(seat) >= least)
}
