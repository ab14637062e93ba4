//! What the player's own memory says about the deaths of a round.

use ccl_sdk::{Seat, read};

use super::inquest::{Inquest, earliest_secs};
use super::{Case, Identity};
use crate::memory::Memory;
use crate::seats::{BySeat, NOBODY};

/// A killer who is alone with someone for this long has usually struck.
const TEMPTATION_SECS: f64 = 2.0;
/// A killer may have been waiting out a cooldown, or wary of someone out of the player's view.
const MIN_SPARED_ODDS: f64 = 0.3;

/// What the player makes of one death.
pub struct Death {
    pub victim: Seat,
    /// Who killed, if the player saw it.
    pub seen_killer: Option<Seat>,
    /// By sightings alone: how much likelier they are if this seat killed.
    pub odds: BySeat<f64>,
}

pub struct Findings {
    pub inquest: Inquest,
    pub reported: Death,
    pub unreported: Vec<Death>,
    /// How much less likely each seat is to be a killer, for having spared the player.
    pub spared: BySeat<f64>,
    /// Whether the round lasted long enough for one player to kill twice.
    pub has_time_for_two_kills: bool,
}

impl Findings {
    pub fn new(case: &Case, me: Identity, memory: &Memory) -> Self {
        let inquest = Inquest::of_body(case, memory);
        let mut noises = memory.noises.clone();
        let explained = noises.iter().position(|noise| inquest.moments.first() == Some(&noise.secs));
        explained.map(|index| noises.remove(index));
        let others = case.players().without(me.seat);
        let death = |victim: Seat, inquest: &Inquest, reporter: Seat| Death {
            victim,
            seen_killer: memory.kill_of(victim).map(|kill| kill.killer),
            odds: BySeat::from_fn(|seat| match others.without(victim).has(seat) {
                true => inquest.odds(&memory.others[seat], seat == reporter),
                false => 0.0,
            }),
        };
        let unreported = case.unreported().iter().map(|victim| {
            let last_secs = memory.others[victim].last().map_or(0.0, |last| last.secs);
            let is_unseen = memory.kill_of(victim).is_none();
            let noise = noises.iter().position(|noise| is_unseen && noise.secs >= last_secs);
            let inquest = Inquest::of_unreported(victim, case, memory, noise.map(|it| noises.remove(it)));
            death(victim, &inquest, NOBODY)
        });
        Self {
            unreported: unreported.collect(),
            reported: death(case.victim, &inquest, case.reporter),
            spared: BySeat::from_fn(|seat| {
                0.5_f64.powf(memory.spared_secs[seat] / TEMPTATION_SECS).max(MIN_SPARED_ODDS)
            }),
            has_time_for_two_kills: case.secs - earliest_secs(case, memory)
                >= read::ranges().kill_cooldown_secs,
            inquest,
        }
    }

    /// Whether a seat can have been near enough to see the reported kill.
    pub fn could_have_seen(&self, seat: Seat, memory: &Memory) -> bool {
        // Half as far again allows for the gaps between glimpses.
        self.inquest.allows(&memory.others[seat], read::ranges().vision_radius * 1.5)
    }
}
