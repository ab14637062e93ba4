//! What one speech is worth, as likelihood ratios.
//!
//! What a speaker says of others is scaled to a mean of 1, so that it neither clears nor damns the
//! speaker unless it agrees or clashes with other evidence.

use ccl_sdk::Seat;

use super::{Stance, Testimony};
use crate::seats::{BySeat, Seats};

/// Short of an eyewitness, one speaker makes a seat at most this much likelier to have killed.
pub const MAX_SPEAKER_ODDS: f64 = 5.5;
/// And a second eyewitness, who may only be repeating the first, this much.
const MAX_ECHO_ODDS: f64 = 1.5;

/// That a seat made the reported kill, by a lobster's stance on it. Each is about how much more often
/// the bot takes that stance on the killer than on another seat, in games among bots.
const AWAY_ODDS: f64 = 0.1;
const CLEARED_ODDS: f64 = 0.15;
const COMPANY_ODDS: f64 = 0.3;
const AT_SCENE_ODDS: f64 = 10.0;
const SEEN_KILLING_ODDS: f64 = 300.0;
/// That a seat is a killer at all. An opinion counts for little, since it repeats what all have heard.
const CLEARED_ROLE_ODDS: f64 = 0.85;
const COMPANY_ROLE_ODDS: f64 = 0.65;
const SUSPECTED_ROLE_ODDS: f64 = 1.15;
const WITH_OTHER_VICTIM_ROLE_ODDS: f64 = 2.5;
const SEEN_KILLING_OTHER_ROLE_ODDS: f64 = 6.0;

/// How likely each kind of player is to speak in a certain manner.
#[derive(Clone, Copy)]
pub struct Manner {
    pub lobster: f64,
    /// The killer of the reported victim.
    pub culprit: f64,
    /// Any other crab or octopus.
    pub killer: f64,
    pub fish: f64,
}

const PLAIN: Manner = Manner { lobster: 1.0, culprit: 1.0, killer: 1.0, fish: 1.0 };
/// A lobster seldom has seen anyone at the scene, and the others gain by saying that they have.
const CHARGE: Manner = Manner { lobster: 1.0, culprit: 1.25, killer: 1.2, fish: 1.2 };
/// Clearing the accused, or putting oneself at the body, is how the fish draws the vote.
const INVITATION: Manner = Manner { lobster: 1.0, culprit: 1.0, killer: 1.0, fish: 1.4 };
/// Killers avoid what can be refuted and the fish courts it, so a blatant lie must not earn an exile.
const BLATANT: Manner = Manner { lobster: 0.1, culprit: 1.0, killer: 1.0, fish: 2.0 };
/// A true eyewitness reports at once. A killer who reports its own victim does much the same.
const TIMELY_WITNESS: Manner = Manner { lobster: 1.0, culprit: 3.3, killer: 0.6, fish: 1.2 };
/// The reporter was surely at the body, so anyone can accuse it with no fear of an alibi.
const AGAINST_FINDER: Manner = Manner { lobster: 0.18, culprit: 1.3, killer: 1.0, fish: 1.6 };
/// A lobster seldom happens on a second kill, and a killer can tell that story in every meeting.
const REPEAT_WITNESS: Manner = Manner { lobster: 0.15, culprit: 2.2, killer: 0.8, fish: 1.8 };
const FALSE_REPORT: Manner = Manner { lobster: 0.1, culprit: 4.0, killer: 1.0, fish: 2.0 };
const LATE_WITNESS: Manner = Manner { lobster: 0.12, culprit: 1.0, killer: 1.0, fish: 1.5 };
/// Only the fish gains by a confession that nobody asked for.
const CONFESSION: Manner = Manner { lobster: 1.0, culprit: 1.0, killer: 0.5, fish: 2.0 };

/// How likely a lobster is to make this speech, by each seat that is a killer.
pub fn doubts(testimony: &Testimony, suspects: Seats) -> BySeat<f64> {
    match testimony.is_wild() || testimony.is_refuted {
        true => BySeat::all(1.0),
        false => scaled(suspects.without(testimony.speaker), |seat| odds_of(testimony.stances[seat]).1),
    }
}

/// The manner of a speech, and how likely a lobster is to make it, by who made the reported kill.
pub fn account(
    testimony: &Testimony,
    earlier: &[Testimony],
    reporter: Seat,
    suspects: Seats,
) -> (Manner, BySeat<f64>) {
    let speaker = testimony.speaker;
    let only = |culprit: Seat| BySeat::from_fn(|seat| if seat == culprit { 1.0 } else { 0.02 });
    let accusers: Seats =
        earlier.iter().filter(|it| it.eyewitness_of() == Some(speaker)).map(|it| it.speaker).collect();
    let is_reporter_witness = earlier.iter().any(|it| it.speaker == reporter && it.eyewitness_of().is_some());
    let told = scaled(suspects.without(speaker), |seat| odds_of(testimony.stances[seat]).0);
    match testimony.eyewitness_of() {
        Some(_) if testimony.is_refuted && speaker == reporter => (FALSE_REPORT, BySeat::all(1.0)),
        _ if testimony.is_wild() || testimony.is_refuted => (BLATANT, BySeat::all(1.0)),
        _ if testimony.confesses && accusers.is_empty() => (CONFESSION, only(speaker)),
        _ if testimony.confesses => (PLAIN, only(speaker)),
        // Anyone who is accused may answer in kind, so naming the accuser shows no knowledge.
        Some(accused) if accusers.has(accused) => (PLAIN, only(accused)),
        Some(_) if testimony.was_witness_before => (REPEAT_WITNESS, told),
        Some(_) if speaker == reporter => (TIMELY_WITNESS, told),
        // A reporter who tells of the kill admits to having been there for it.
        Some(accused) if accused == reporter && is_reporter_witness => (TIMELY_WITNESS, told),
        Some(accused) if accused == reporter => (AGAINST_FINDER, told),
        // A second witness tells no more than one who echoes the first.
        Some(accused) if earlier.iter().any(|it| it.eyewitness_of() == Some(accused)) => {
            (PLAIN, BySeat::from_fn(|seat| told[seat].min(MAX_ECHO_ODDS)))
        }
        Some(_) => (LATE_WITNESS, told),
        None => {
            let is_charge = !testimony.seats(|stance| stance == Stance::AtScene).is_empty();
            let capped = BySeat::from_fn(|seat| told[seat].min(MAX_SPEAKER_ODDS));
            let accused = earlier.iter().map(|it| it.seats(|stance| stance >= Stance::AtScene));
            let cleared = testimony.seats(|stance| stance == Stance::Cleared);
            let is_defence = accused.into_iter().any(|accused| !(accused & cleared).is_empty());
            match (is_charge, is_defence || testimony.admits_scene) {
                (true, _) => (CHARGE, capped),
                (false, true) => (INVITATION, capped),
                (false, false) => (PLAIN, capped),
            }
        }
    }
}

/// The odds of each of these seats, scaled to a mean of 1.
fn scaled(others: Seats, odds: impl Fn(Seat) -> f64) -> BySeat<f64> {
    let mean = others.iter().map(&odds).sum::<f64>() / others.len() as f64;
    BySeat::from_fn(|seat| if others.has(seat) { odds(seat) / mean } else { 1.0 })
}

/// What a lobster's stance says of a seat: that it made the reported kill, and that it is a killer.
fn odds_of(stance: Stance) -> (f64, f64) {
    match stance {
        Stance::Unmentioned | Stance::Liar => (1.0, 1.0),
        Stance::Away => (AWAY_ODDS, 1.0),
        Stance::Cleared => (CLEARED_ODDS, CLEARED_ROLE_ODDS),
        Stance::Company => (COMPANY_ODDS, COMPANY_ROLE_ODDS),
        Stance::Suspected => (1.0, SUSPECTED_ROLE_ODDS),
        Stance::WithOtherVictim => (1.0, WITH_OTHER_VICTIM_ROLE_ODDS),
        Stance::AtScene => (AT_SCENE_ODDS, 1.0),
        Stance::SeenKillingOther => (1.0, SEEN_KILLING_OTHER_ROLE_ODDS),
        Stance::SeenKilling => (SEEN_KILLING_ODDS, 1.0),
    }
}
