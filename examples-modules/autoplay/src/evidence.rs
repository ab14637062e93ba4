//! What the player's own memory says about a death.

use ccl_sdk::{Point, Seat, read};

use crate::claim::{Claim, Kind};
use crate::memory::{Encounter, Memory};

/// Seen near the place within this long of the death, someone may have been coming or going.
const NEAR_BODY_MS: u32 = 8_000;
/// How near, on foot, in vision radii.
const NEAR_BODY_RADII: f64 = 2.0;
/// Who was with the victim longer before the report than this says little.
const WITH_VICTIM_MS: u32 = 25_000;
/// Two who leave the view this close together in time have left together.
const TOGETHER_MS: u32 = 2_500;
/// When the time of death is unknown, company for this long before the report is an alibi.
const ALIBI_MS: u32 = 10_000;

/// The reported body.
pub struct Case {
    pub victim: Seat,
    pub reporter: Seat,
    pub at: Point,
    pub reported_ms: u32,
}

/// Claims about the `others` who live, strongest first.
pub fn gather(memory: &Memory, case: &Case, others: &[Seat]) -> Vec<Claim> {
    let inquest = Inquest::new(memory, case);
    let found: Vec<_> = others.iter().filter_map(|&seat| Some(inquest.finding(seat)?.about(seat))).collect();
    let by_strength = [Kind::Killed, Kind::NearBody, Kind::WithVictim, Kind::Innocent];
    by_strength
        .iter()
        .flat_map(|&kind| found.iter().copied().filter(move |claim| claim.kind == kind))
        .collect()
}

/// Whether the player was so far from the body that nobody can have seen them near it.
pub fn was_far_away(memory: &Memory, case: &Case) -> bool {
    let reach = read::ranges().vision_radius * NEAR_BODY_RADII;
    read::walking_distance(memory.at, case.at).is_some_and(|walk| walk > reach * 2.0)
}

struct Inquest<'a> {
    memory: &'a Memory,
    case: &'a Case,
    /// The victim was last seen alive, or the round's first cooldown ended.
    earliest_ms: u32,
    /// The time of death, if the player heard it.
    heard_ms: Option<u32>,
}

impl<'a> Inquest<'a> {
    fn new(memory: &'a Memory, case: &'a Case) -> Self {
        let first_kill_ms = memory.round_began_ms + (read::ranges().kill_cooldown_secs * 1000.0) as u32;
        let earliest_ms = memory.last_encounter(case.victim).map_or(0, |seen| seen.to_ms).max(first_kill_ms);
        let fits = |&&(time_ms, from): &&(u32, Point)| {
            time_ms >= earliest_ms && from.is_within(read::ranges().audio_radius, case.at)
        };
        Self {
            memory,
            case,
            earliest_ms,
            heard_ms: memory.noises.iter().find(fits).map(|&(time_ms, _)| time_ms),
        }
    }

    fn finding(&self, seat: Seat) -> Option<Kind> {
        let mut encounters = self.memory.encounters.iter().filter(|seen| seen.seat == seat);
        if self.memory.kills.iter().any(|&(killer, _)| killer == seat) {
            Some(Kind::Killed)
        } else if self.memory.killer_of(self.case.victim).is_some() {
            None
        } else if encounters.clone().any(|seen| self.is_alibi(seen)) {
            Some(Kind::Innocent)
        } else if encounters.clone().any(|seen| self.is_near_body(seen)) {
            Some(Kind::NearBody)
        } else {
            encounters.any(|seen| self.is_with_victim(seen)).then_some(Kind::WithVictim)
        }
    }

    fn is_alibi(&self, seen: &Encounter) -> bool {
        match self.heard_ms {
            Some(death_ms) => seen.from_ms + TOGETHER_MS <= death_ms && death_ms <= seen.to_ms,
            None => {
                self.case.reported_ms <= seen.to_ms + TOGETHER_MS
                    && (seen.from_ms <= self.earliest_ms || seen.to_ms - seen.from_ms >= ALIBI_MS)
            }
        }
    }

    /// The reporter is near the body of course, so that counts only at a known time of death.
    fn is_near_body(&self, seen: &Encounter) -> bool {
        let is_timely = match self.heard_ms {
            Some(death_ms) => seen.from_ms <= death_ms + NEAR_BODY_MS && death_ms <= seen.to_ms + TOGETHER_MS,
            None => seen.to_ms >= self.earliest_ms && self.case.reported_ms <= seen.to_ms + NEAR_BODY_MS,
        };
        let reach = read::ranges().vision_radius * NEAR_BODY_RADII;
        is_timely
            && (seen.seat != self.case.reporter || self.heard_ms.is_some())
            && read::walking_distance(seen.at, self.case.at).is_some_and(|walk| walk <= reach)
    }

    fn is_with_victim(&self, seen: &Encounter) -> bool {
        self.memory.last_encounter(self.case.victim).is_some_and(|victim| {
            self.case.reported_ms <= victim.to_ms + WITH_VICTIM_MS
                && self.earliest_ms <= victim.to_ms + TOGETHER_MS
                && seen.to_ms.abs_diff(victim.to_ms) <= TOGETHER_MS
                && seen.at.is_within(read::ranges().vision_radius, victim.at)
        })
    }
}
