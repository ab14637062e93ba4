//! What the player can truly say about the round.

use ccl_sdk::Seat;
use ccl_sdk::read::{self, ClaimKind};

use super::Line;
use crate::inputs::Style;
use crate::mind::Mind;
use crate::reason::{Hearing, Outlook, Stance};
use crate::seats::Seats;

/// From these odds a sighting is worth a charge, and up to those an alibi.
const MIN_CHARGE_ODDS: f64 = 2.5;
const MAX_ALIBI_ODDS: f64 = 0.3;
/// Listeners distrust whoever accuses more.
const MAX_CHARGES: usize = 2;
/// A seat that was in view for this share of the possible times of death was company.
const MIN_COMPANY_SHARE: f64 = 0.6;
/// So was one that passed up the chance to kill the player, down to these odds.
const MAX_SPARED_ODDS: f64 = 0.6;
/// Two who were last seen this close together in time were together.
const TOGETHER_SECS: f64 = 4.0;

#[derive(Default)]
pub struct Account {
    /// The report, if the player made it.
    pub found: Option<Line>,
    /// Strongest first.
    pub charges: Vec<Line>,
    /// Its answer to a charge.
    pub defence: Option<Line>,
    pub place: Option<Line>,
    pub alibis: Vec<Line>,
}

impl Account {
    pub fn answer(&self, topic: Option<ClaimKind>, suspect: Option<Seat>) -> Vec<Line> {
        let company = self.alibis.iter().copied().find(|line| matches!(line, Line::Company(_)));
        let direct = match topic {
            Some(ClaimKind::Killed | ClaimKind::Lying) => self.defence.or(Some(Line::Denial)),
            Some(ClaimKind::Role | ClaimKind::Innocent) => Some(Line::Lobster),
            Some(ClaimKind::Suspect | ClaimKind::VotesFor) => {
                Some(suspect.map_or(Line::NoSuspect, Line::Suspect))
            }
            _ => None,
        };
        direct.into_iter().chain(self.place).chain([company.unwrap_or(Line::Alone)]).collect()
    }
}

pub fn truthful(mind: &Mind, hearing: &Hearing) -> Account {
    let (case, me) = (&hearing.case, hearing.me.seat);
    let charges = charges(mind, hearing);
    let accused: Seats = charges.iter().filter_map(|line| line.accused()).collect();
    let is_accused = !hearing.who_holds(me, |stance| stance >= Stance::AtScene).is_empty();
    let is_seen = !hearing.who_holds(me, |stance| stance >= Stance::SeenKillingOther).is_empty();
    let own_kill = mind.memory.kills.iter().rfind(|kill| kill.killer == me);
    // Owning up unasked would tell the killers who is armed, and sound like the fish.
    let defence = match own_kill {
        Some(kill) => is_seen.then_some(Line::Confession(kill.victim)),
        None => is_accused.then_some(Line::Denial),
    };
    let seen_killer = hearing.findings.reported.seen_killer.filter(|&killer| killer != me);
    let unaccused = if seen_killer.is_some() { Seats::NONE } else { hearing.others() - accused };
    let mut alibis: Vec<_> = unaccused.iter().filter_map(|seat| alibi(seat, mind, hearing)).collect();
    if mind.style == Style::Steady {
        alibis.retain(|line| line.excused().is_some_and(|seat| !hearing.has_alibi(seat)));
    }
    let room =
        if seen_killer.is_some() { case.room } else { mind.memory.rooms.last().map(|&(room, _)| room) };
    Account {
        found: (case.reporter == me).then_some(Line::Found(case.victim, case.room)),
        charges,
        defence,
        place: room.map(Line::Place),
        alibis,
    }
}

/// Asks the likeliest killer who has yet to speak, and has no alibi.
pub fn question(hearing: &Hearing, outlook: &Outlook, team: Seats) -> Option<Line> {
    let silent = (hearing.others() - hearing.speakers() - team).without(hearing.case.reporter);
    silent.such_that(|seat| !hearing.has_alibi(seat)).best(|seat| outlook[seat].killer()).map(Line::Ask)
}

fn charges(mind: &Mind, hearing: &Hearing) -> Vec<Line> {
    let (findings, memory, me) = (&hearing.findings, &mind.memory, hearing.me.seat);
    let mut charges: Vec<(f64, Line)> = Vec::new();
    for death in [&findings.reported].into_iter().chain(&findings.unreported) {
        if let Some(killer) = death.seen_killer {
            charges.extend((killer != me).then_some((f64::INFINITY, Line::SawKill(killer, death.victim))));
            continue;
        }
        let victim_secs = memory.others[death.victim].last().map(|last| last.secs);
        for seat in hearing.others().iter().filter(|&seat| death.odds[seat] >= MIN_CHARGE_ODDS) {
            let seen_secs = memory.others[seat].last().map(|last| last.secs);
            let were_together =
                victim_secs.zip(seen_secs).is_some_and(|(a, b)| (a - b).abs() <= TOGETHER_SECS);
            if were_together {
                charges.push((death.odds[seat], Line::WithVictim(seat, death.victim)));
            } else if death.victim == hearing.case.victim {
                charges.push((death.odds[seat], Line::NearBody(seat)));
            }
        }
    }
    // What everyone can hear to be false needs no pointing out.
    let liars = hearing.testimonies.iter().filter(|testimony| testimony.is_refuted && !testimony.is_wild());
    charges.extend(liars.map(|testimony| (f64::MAX, Line::Lying(testimony.speaker))));
    let mut strongest = Vec::new();
    while strongest.len() < MAX_CHARGES {
        let Some(&(_, line)) = charges.iter().max_by(|(a, _), (b, _)| a.total_cmp(b)) else { break };
        charges.retain(|(_, other)| other.accused() != line.accused());
        strongest.push(line);
    }
    strongest
}

fn alibi(seat: Seat, mind: &Mind, hearing: &Hearing) -> Option<Line> {
    let (findings, track) = (&hearing.findings, &mind.memory.others[seat]);
    let odds = findings.reported.odds[seat];
    if odds < 1.0 && findings.spared[seat] <= MAX_SPARED_ODDS {
        return Some(Line::Company(seat));
    }
    if odds > MAX_ALIBI_ODDS {
        return None;
    }
    if findings.inquest.share_in_view(track) >= MIN_COMPANY_SHARE && mind.style == Style::Social {
        return Some(Line::Company(seat));
    }
    let room = track.last().and_then(|last| read::room(read::room_at(last.at)?));
    Some(match room.filter(|room| findings.inquest.is_far_from(room)) {
        Some(room) => Line::Seen(seat, &room.id),
        None => Line::Cleared(seat),
    })
}
