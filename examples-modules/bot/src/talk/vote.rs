//! Whom to exile.

use ccl_sdk::{Role, Seat};

use super::Line;
use crate::inputs::Style;
use crate::mind::Mind;
use crate::reason::{Hearing, Outlook, Stance};
use crate::seats::Seats;

/// What an exile is worth to the lobsters, beside a crab's. The octopus kills crabs too, and blocks
/// their win. The fish's exile loses the game, and a lobster's costs its tasks.
const OCTOPUS_WORTH: f64 = 0.7;
const FISH_COST: f64 = 2.5;
const LOBSTER_COST: f64 = 0.6;
/// A lobster votes when an exile is worth this much, and otherwise skips.
const MIN_WORTH: f64 = 0.21;
/// How much a steady bot adds to that, and a bold one takes off.
const STYLE_WORTH: f64 = 0.04;
/// A split vote exiles nobody, so each vote that is announced for a seat adds this much to its worth.
const PULL: f64 = 0.08;
/// From this worth no later speech is likely to change its mind, so it announces its vote.
const FIRM_WORTH: f64 = 0.35;
/// From this worth it calls the seat the killer, to win the others over.
const PRESSED_WORTH: f64 = 0.0;
/// Below this worth it speaks against an exile.
const MAX_SPARED_WORTH: f64 = -0.3;
/// It votes as it announced, unless later speeches make another choice better by this much.
const BROKEN_WORD_COST: f64 = 0.4;
/// A killer joins a vote from this much heat, which is about one sighting at the scene. Otherwise it
/// skips, which also helps to outvote a charge against its own side.
const MIN_HEAT: f64 = 1.0;
/// How much heat a killer gives up to avoid a sure fish.
const FISH_HEAT: f64 = 9.0;

/// How the player means to vote, as it speaks.
pub struct Intent {
    pub seat: Option<Seat>,
    /// Whether it is sure enough to say so.
    pub is_firm: bool,
    /// Whether it calls the seat the killer outright.
    pub is_pressed: bool,
}

pub fn intent(mind: &Mind, hearing: &Hearing, outlook: &Outlook, charges: &[Line]) -> Intent {
    let still_to_speak = (hearing.others() - hearing.speakers()).len();
    let seen_killer = charges.iter().find_map(|line| match *line {
        Line::SawKill(seat, _) if hearing.others().has(seat) => Some(seat),
        _ => None,
    });
    if mind.me.role == Role::ParadiseFish {
        // It will vote for itself, and keeps that quiet.
        return Intent { seat: None, is_firm: false, is_pressed: false };
    }
    if !is_lobster(mind) && seen_killer.is_some() {
        return Intent { seat: seen_killer, is_firm: true, is_pressed: false };
    }
    let seat = choice(mind, hearing, outlook, None);
    let is_sure = is_lobster(mind) && worth(seat, mind, hearing, outlook) >= FIRM_WORTH;
    let is_late = still_to_speak <= if mind.style == Style::Bold { 3 } else { 1 };
    if is_lobster(mind) {
        let is_pressed = seen_killer.is_none() && worth(seat, mind, hearing, outlook) >= PRESSED_WORTH;
        let is_firm = if seat.is_some() { is_sure || is_late } else { still_to_speak == 0 };
        return Intent { seat, is_firm, is_pressed };
    }
    let accused = charges.iter().find_map(|line| line.accused().filter(|&seat| hearing.others().has(seat)));
    let scapegoat = (hearing.others() - mind.me.team).best(|seat| {
        worth(Some(seat), mind, hearing, outlook) + 0.1 * hearing.findings.reported.odds[seat].min(3.0)
    });
    let named = seat.or(accused).or(scapegoat);
    Intent { seat: named, is_firm: is_late && named == seat, is_pressed: true }
}

/// The seats that others have accused, and that the player does not want exiled.
pub fn spared(mind: &Mind, hearing: &Hearing, outlook: &Outlook, charges: &[Line]) -> Seats {
    let own: Seats = charges.iter().filter_map(|line| line.accused()).collect();
    let accused = (hearing.others() - own)
        .such_that(|seat| !hearing.who_holds(seat, |it| it >= Stance::Suspected).is_empty());
    match mind.me.role {
        Role::ParadiseFish => Seats::NONE,
        Role::Crab | Role::Octopus => accused & mind.me.team,
        _ => accused.such_that(|seat| worth(Some(seat), mind, hearing, outlook) < MAX_SPARED_WORTH),
    }
}

/// `promise` is the vote that it announced, if it did.
pub fn choice(
    mind: &Mind,
    hearing: &Hearing,
    outlook: &Outlook,
    promise: Option<Option<Seat>>,
) -> Option<Seat> {
    if mind.me.role == Role::ParadiseFish {
        return Some(mind.me.seat);
    }
    let worth = |choice: Option<Seat>| worth(choice, mind, hearing, outlook);
    let best =
        (hearing.others() - mind.me.team).best(|seat| worth(Some(seat))).filter(|&it| worth(Some(it)) > 0.0);
    match promise {
        // A killer has no better reason to give than its first.
        Some(promise) if !is_lobster(mind) || worth(best) - worth(promise) < BROKEN_WORD_COST => promise,
        _ => best,
    }
}

fn is_lobster(mind: &Mind) -> bool {
    !matches!(mind.me.role, Role::Crab | Role::Octopus | Role::ParadiseFish)
}

/// What a vote is worth to the player, beside a skip.
fn worth(choice: Option<Seat>, mind: &Mind, hearing: &Hearing, outlook: &Outlook) -> f64 {
    let Some(seat) = choice else { return 0.0 };
    let chances = outlook[seat];
    if !is_lobster(mind) {
        return heat(seat, hearing, mind.me.team) - MIN_HEAT - FISH_HEAT * chances.fish;
    }
    let (least, pull) = match mind.style {
        Style::Steady => (MIN_WORTH + STYLE_WORTH, PULL),
        Style::Bold => (MIN_WORTH - STYLE_WORTH, PULL),
        Style::Social => (MIN_WORTH, PULL * 2.0),
        _ => (MIN_WORTH, PULL),
    };
    let gain = chances.crab + OCTOPUS_WORTH * chances.octopus;
    let loss = FISH_COST * chances.fish + LOBSTER_COST * chances.lobster();
    gain - loss + pull * hearing.votes_for(seat).min(3) as f64 - least
}

/// About how many votes a seat will get, from what was said aloud.
fn heat(seat: Seat, hearing: &Hearing, team: Seats) -> f64 {
    let heat_of = |testimony: &crate::reason::Testimony| {
        let charge = match testimony.stances[seat] {
            _ if testimony.is_wild() => return 0.0,
            Stance::SeenKilling | Stance::SeenKillingOther => 3.0,
            Stance::AtScene | Stance::WithOtherVictim => 1.2,
            Stance::Suspected | Stance::Liar => 0.8,
            Stance::Unmentioned => 0.0,
            _ if team.has(testimony.speaker) => 0.0,
            _ => -0.5,
        };
        charge + f64::from(testimony.vote == Some(seat))
    };
    hearing.testimonies.iter().map(heat_of).sum()
}
