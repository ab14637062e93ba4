//! What the player's own memory says about a death.

use ccl_sdk::{Point, Seat, read};

use crate::claim::{Claim, Kind};
use crate::memory::{Encounter, Memory};

/// Seen near the place this long before the report, someone may have been leaving it.
const NEAR_BODY_MS: u32 = 12_000;
/// How near, on foot, in vision radii.
const NEAR_BODY_RADII: f64 = 2.0;
/// Who was with the victim longer ago than this says little.
const WITH_VICTIM_MS: u32 = 25_000;
/// Two who leave the view this close together in time have left together.
const TOGETHER_MS: u32 = 2_500;
/// Company for this long before the report is an alibi.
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
    let seen_to_kill = |seat: &&Seat| memory.kills.iter().any(|(killer, _)| killer == *seat);
    let mut claims: Vec<_> =
        others.iter().filter(seen_to_kill).map(|&seat| Kind::Killed.about(seat)).collect();
    if memory.killer_of(case.victim).is_some() {
        return claims;
    }
    // Nobody can kill in the first cooldown of a round, when everyone is still together.
    let first_kill_ms = memory.round_began_ms + (read::ranges().kill_cooldown_secs * 1000.0) as u32;
    let victim = memory.last_encounter(case.victim);
    let earliest_death_ms = victim.map_or(0, |victim| victim.to_ms).max(first_kill_ms);
    let is_fresh = |seen: &Encounter, span_ms: u32| case.reported_ms.saturating_sub(seen.to_ms) <= span_ms;

    let has_alibi = |seen: &Encounter| {
        is_fresh(seen, TOGETHER_MS)
            && (seen.from_ms <= earliest_death_ms || seen.to_ms - seen.from_ms >= ALIBI_MS)
    };
    let was_near_body = |seen: &Encounter| {
        let reach = read::ranges().vision_radius * NEAR_BODY_RADII;
        seen.seat != case.reporter
            && seen.to_ms >= earliest_death_ms
            && is_fresh(seen, NEAR_BODY_MS)
            && read::walking_distance(seen.at, case.at).is_some_and(|walk| walk <= reach)
    };
    let was_with_victim = |seen: &Encounter| {
        victim.is_some_and(|victim| {
            is_fresh(victim, WITH_VICTIM_MS)
                && victim.to_ms + TOGETHER_MS >= first_kill_ms
                && seen.to_ms.abs_diff(victim.to_ms) <= TOGETHER_MS
                && seen.at.is_within(read::ranges().vision_radius, victim.at)
        })
    };
    let unaccused = others.iter().filter(|seat| !seen_to_kill(seat));
    let seen: Vec<_> = unaccused.filter_map(|&seat| memory.last_encounter(seat)).collect();
    let judge = |seen: &Encounter| match () {
        () if has_alibi(seen) => Some(Kind::Innocent),
        () if was_near_body(seen) => Some(Kind::NearBody),
        () => was_with_victim(seen).then_some(Kind::WithVictim),
    };
    let judged: Vec<_> = seen.into_iter().filter_map(|seen| Some(judge(seen)?.about(seen.seat))).collect();
    for kind in [Kind::NearBody, Kind::WithVictim, Kind::Innocent] {
        claims.extend(judged.iter().filter(|claim| claim.kind == kind));
    }
    claims
}
