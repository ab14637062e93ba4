//! How a killer or the fish bends the truth.
//!
//! A killer cannot know where its listeners were, so it names only rooms that it was in, and accuses
//! only seats that it saw near the scene. No sighting or walking time can refute that.

use ccl_sdk::{Role, Seat, read};

use super::Line;
use super::account::Account;
use crate::inputs::Level;
use crate::mind::Mind;
use crate::reason::{Hearing, Outlook, Stance};
use crate::seats::Seats;

/// From these odds a bystander was near enough to the kill to be blamed for it.
const MIN_FRAME_ODDS: f64 = 1.0;
/// An exiled fish wins, so a seat that is this likely to be the fish is never framed.
const MAX_FRAMED_FISH_CHANCE: f64 = 0.3;
/// How often a crab clears a teammate. Listeners would see through one that always did.
const COVER_CHANCE: f64 = 0.7;
/// How often the fish, having reported a body, claims to have seen the kill.
const FISH_INVENTS_CHANCE: f64 = 0.7;
/// How often the fish puts itself at the scene.
const BAIT_CHANCE: f64 = 0.8;
/// A seat that was in view this shortly before the report was near enough to have made the kill.
const PRESENT_SECS: f64 = 5.0;

/// Changes a true account into the one that the player gives, and returns its thought on that.
pub fn bend(
    account: &mut Account,
    mind: &Mind,
    hearing: &Hearing,
    outlook: &Outlook,
) -> Option<&'static str> {
    if mind.me.role == Role::ParadiseFish {
        return court_exile(account, mind, hearing);
    }
    let team = mind.me.team;
    let eyewitnesses = hearing.who_holds(mind.me.seat, |stance| stance == Stance::SeenKilling);
    account.charges.retain(|line| line.accused().is_some_and(|seat| !team.has(seat)));
    account.defence = account.defence.map(|_| Line::Denial);
    let is_ours = hearing.findings.reported.seen_killer.is_some_and(|killer| team.has(killer));
    if is_ours {
        // Each alibi for a stranger leaves one fewer to be blamed.
        account.alibis.retain(|line| line.excused().is_some_and(|seat| team.has(seat)));
        if eyewitnesses.is_empty() && account.found.is_none() {
            account.place = room_away_from_scene(mind, hearing).or(account.place);
        }
    }
    if mind.level == Level::Easy {
        return None;
    }
    if let Some(witness) = (eyewitnesses - team).iter().next().filter(|_| is_ours) {
        account.charges = vec![Line::SawKill(witness, hearing.case.victim)];
        return Some("They saw me. It is their word against mine.");
    }
    if let Some(slanderer) = (eyewitnesses - team).iter().next() {
        account.charges = vec![Line::Lying(slanderer)];
        return None;
    }
    frame(account, mind, hearing, outlook).or_else(|| cover(account, mind, hearing))
}

/// Blames a bystander who has no alibi.
fn frame(account: &mut Account, mind: &Mind, hearing: &Hearing, outlook: &Outlook) -> Option<&'static str> {
    let odds = &hearing.findings.reported.odds;
    let lately_seen =
        mind.memory.seen_since(hearing.others() - mind.me.team, hearing.alibi_from_secs(&mind.memory));
    let bystanders = lately_seen.such_that(|seat| {
        odds[seat] >= MIN_FRAME_ODDS
            && !hearing.has_alibi(seat)
            && outlook[seat].fish <= MAX_FRAMED_FISH_CHANCE
    });
    let present = mind.memory.seen_since(bystanders, hearing.case.secs - PRESENT_SECS);
    let saw_rival = hearing.findings.reported.seen_killer.is_some_and(|killer| !mind.me.team.has(killer));
    let scapegoat = present.best(|seat| odds[seat]).filter(|_| !saw_rival);
    // Listeners believe such a story only once.
    let is_credible = !mind.past_witnesses.has(mind.me.seat);
    if let Some(seat) = scapegoat.filter(|_| account.found.is_some() && is_credible) {
        account.charges = vec![Line::SawKill(seat, hearing.case.victim)];
        account.place = hearing.case.room.map(Line::Place);
        return Some("They were close by, so I accuse them first.");
    }
    let bystander = bystanders.best(|seat| odds[seat]).filter(|_| account.charges.is_empty())?;
    account.charges = vec![Line::NearBody(bystander)];
    account.alibis.retain(|line| line.excused() != Some(bystander));
    Some("They were close enough for this to stick.")
}

/// Speaks for a teammate whom nobody has put at the scene.
fn cover(account: &mut Account, mind: &Mind, hearing: &Hearing) -> Option<&'static str> {
    let excused: Seats = account.alibis.iter().filter_map(|line| line.excused()).collect();
    let is_unplaced = |seat: Seat| hearing.who_holds(seat, |stance| stance >= Stance::AtScene).is_empty();
    let teammate = ((mind.me.team & hearing.others()) - excused).such_that(is_unplaced).iter().next()?;
    if read::random() >= COVER_CHANCE {
        return None;
    }
    account.alibis.insert(0, Line::Cleared(teammate));
    Some("My teammate needs an alibi.")
}

/// A room that the player was in lately, other than the body's.
fn room_away_from_scene(mind: &Mind, hearing: &Hearing) -> Option<Line> {
    let from_secs = hearing.alibi_from_secs(&mind.memory);
    let is_safe = |&&(room, secs): &&(&str, f64)| secs > from_secs && Some(room) != hearing.case.room;
    mind.memory.rooms.iter().rfind(is_safe).map(|&(room, _)| Line::Place(room))
}

/// The fish accuses nobody, and puts itself at the scene. Speaking for the accused would give it away.
fn court_exile(account: &mut Account, mind: &Mind, hearing: &Hearing) -> Option<&'static str> {
    account.charges.clear();
    if mind.level == Level::Easy {
        return None;
    }
    let cleared = account.alibis.first().and_then(|line| line.excused());
    if let Some(seat) = cleared.filter(|_| account.found.is_some() && read::random() < FISH_INVENTS_CHANCE) {
        *account =
            Account { charges: vec![Line::SawKill(seat, hearing.case.victim)], ..std::mem::take(account) };
        account.alibis.clear();
        return Some("This story will fall apart, and they will blame me.");
    }
    account.defence = (read::random() < BAIT_CHANCE).then_some(Line::Bait);
    account.defence.map(|_| "If I was near the body, they will come for me.")
}
