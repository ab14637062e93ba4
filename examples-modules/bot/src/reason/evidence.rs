//! How likely a meeting's evidence is, under one deal of the roles.
//!
//! Every number here is a likelihood ratio: how much likelier something is to be seen or said in one
//! case than in general.

use ccl_sdk::Seat;

use super::beliefs::Deal;
use super::credence::{MAX_SPEAKER_ODDS, account, doubts};
use super::findings::Death;
use super::{Hearing, Stance, Testimony};
use crate::seats::{BySeat, Seats};

/// Beside a crab: the octopus has only to outlive the others, so it kills less.
const OCTOPUS_KILLS: f64 = 0.35;
/// Beside a crab: the warrior and the pistol are few, and strike only on evidence, so mostly at a killer.
const LOBSTER_KILLS_KILLER: f64 = 0.08;
const LOBSTER_KILLS_OTHER: f64 = 0.018;
/// What the usual rules forbid. Other rules may deal other roles, so no deal is ever ruled out.
const UNEXPLAINED: f64 = 1e-4;
/// A killer who lives makes no kill in about this share of the rounds.
const KILLER_IDLE: f64 = 0.5;
/// A killer who reports its own victim, beside anyone else's finding the body.
const SELF_REPORT: f64 = 0.6;
/// The fish likes to be seen by a body, and so is there more often than a lobster.
const FISH_AT_SCENE: f64 = 1.6;
/// It is called a liar more often too, since killers take care not to be.
const FISH_CALLED_LIAR: f64 = 1.5;
/// The share of a liar's words that are true when the truth does it no harm.
const LIAR_CANDOUR: f64 = 0.4;
/// A crab accuses a teammate seldom, and clears one gladly.
const ACCUSES_TEAMMATE: f64 = 0.25;
const CLEARS_TEAMMATE: f64 = 1.4;
/// Two lobsters of whom one calls the other a liar, or puts an eyewitness far away.
const HONEST_CLASH: f64 = 0.4;

/// What one speech adds to a deal that makes its speaker no lobster, beside one that does.
#[derive(Clone, Copy)]
struct Lie {
    /// By who made the reported kill: if the speaker is on that seat's side, a rival killer, or the fish.
    as_ally: BySeat<f64>,
    as_rival: BySeat<f64>,
    as_fish: BySeat<f64>,
    /// By each seat that is a killer: if it is the speaker's teammate, or is not.
    of_teammate: BySeat<f64>,
    of_stranger: BySeat<f64>,
}

/// A death other than the reported one.
struct Unreported {
    victim: Seat,
    /// That each seat killed it, and their sum.
    odds: BySeat<f64>,
    total_odds: f64,
}

impl Unreported {
    fn new(death: &Death, players: Seats) -> Self {
        let odds = own_odds(death);
        Self { victim: death.victim, odds, total_odds: players.iter().map(|seat| odds[seat]).sum() }
    }
}

pub struct Evidence {
    victim: Seat,
    /// Who may have made the reported kill.
    suspects: Seats,
    /// The likeliest two of them. Only these are tried as a lobster who killed, to save fuel.
    prime_suspects: Seats,
    players: Seats,
    /// By seat, if every speaker were a lobster: that it made the reported kill, and that it is a killer.
    did_it: BySeat<f64>,
    is_killer: BySeat<f64>,
    /// By seat: that it is the fish, from what was seen and said of it.
    is_fish: BySeat<f64>,
    /// Those whose speech counts for anything.
    speakers: Seats,
    lies: Box<BySeat<Lie>>,
    /// Pairs of speakers who can hardly both be lobsters.
    clashes: Vec<Seats>,
    unreported: Vec<Unreported>,
    /// That one killer made two of the round's kills.
    second_kill: f64,
}

impl Evidence {
    pub fn new(hearing: &Hearing) -> Self {
        let (case, findings) = (&hearing.case, &hearing.findings);
        let ones = BySeat::all(1.0);
        let truthful =
            Lie { as_ally: ones, as_rival: ones, as_fish: ones, of_teammate: ones, of_stranger: ones };
        let mut evidence = Self {
            victim: case.victim,
            suspects: case.players().without(case.victim),
            prime_suspects: Seats::NONE,
            players: case.players(),
            did_it: own_odds(&findings.reported),
            is_killer: findings.spared,
            is_fish: BySeat::from_fn(|seat| fish_odds(seat, hearing)),
            speakers: Seats::NONE,
            lies: Box::new(BySeat::all(truthful)),
            clashes: clashes(hearing),
            unreported: findings
                .unreported
                .iter()
                .map(|death| Unreported::new(death, case.players()))
                .collect(),
            second_kill: if findings.has_time_for_two_kills { 0.5 } else { UNEXPLAINED },
        };
        evidence.did_it[case.reporter] *= SELF_REPORT;
        for (turn, testimony) in hearing.testimonies.iter().enumerate() {
            evidence.add(testimony, &hearing.testimonies[..turn], case.reporter);
        }
        for _ in 0..2 {
            let next = (evidence.suspects - evidence.prime_suspects).best(|seat| evidence.did_it[seat]);
            evidence.prime_suspects = evidence.prime_suspects | Seats::from_iter(next);
        }
        evidence
    }

    /// Gives the likelihood of each deal. Most of the work depends only on the killers, and deals with
    /// the same killers come in a row, so that part is kept from one to the next.
    pub fn likelihoods(&self) -> impl FnMut(Deal) -> f64 {
        let mut last_killers = None;
        let mut by_culprit = Vec::new();
        move |deal| {
            if last_killers.replace((deal.crabs, deal.octopus)) != Some((deal.crabs, deal.octopus)) {
                let of_roles = self.likelihood_of_killers(deal);
                let culprits = (deal.killers() | self.prime_suspects) & self.suspects;
                by_culprit.clear();
                by_culprit.extend(culprits.iter().map(|it| (it, of_roles * self.likelihood_if_by(it, deal))));
            }
            self.likelihood_with_fish(deal, &by_culprit)
        }
    }

    fn likelihood_of_killers(&self, deal: Deal) -> f64 {
        let mut likelihood = 1.0;
        for killer in (deal.killers() & self.players).iter() {
            likelihood *= self.is_killer[killer] * KILLER_IDLE;
            for liar in (deal.killers() & self.speakers).iter() {
                let lie = &self.lies[liar];
                let is_teammate = deal.crabs.has(liar) && deal.crabs.has(killer);
                likelihood *= if is_teammate { lie.of_teammate[killer] } else { lie.of_stranger[killer] };
            }
        }
        likelihood
    }

    fn likelihood_if_by(&self, culprit: Seat, deal: Deal) -> f64 {
        let mut likelihood = self.did_it[culprit] * kill_rate(culprit, self.victim, deal);
        for liar in (deal.killers() & self.speakers).iter() {
            let lie = &self.lies[liar];
            let is_ally = liar == culprit || (deal.crabs.has(liar) && deal.crabs.has(culprit));
            likelihood *= if is_ally { lie.as_ally[culprit] } else { lie.as_rival[culprit] };
        }
        for death in &self.unreported {
            let mut by_anyone = death.total_odds * lobster_kill_rate(death.victim, deal);
            for killer in deal.killers().iter() {
                let again = if killer == culprit { self.second_kill } else { 1.0 };
                by_anyone += death.odds[killer] * kill_rate(killer, death.victim, deal) * again;
            }
            likelihood *= by_anyone;
        }
        likelihood
    }

    fn likelihood_with_fish(&self, deal: Deal, by_culprit: &[(Seat, f64)]) -> f64 {
        let lie = &self.lies[deal.fish];
        let mut likelihood = 0.0;
        for &(culprit, if_by) in by_culprit {
            likelihood += if_by * if culprit == deal.fish { UNEXPLAINED } else { lie.as_fish[culprit] };
        }
        for killer in deal.killers().iter() {
            likelihood *= lie.of_stranger[killer];
        }
        let liars = deal.killers() | Seats::of(deal.fish);
        for &pair in &self.clashes {
            if (pair & liars).is_empty() {
                likelihood *= HONEST_CLASH;
            }
        }
        likelihood * self.is_fish[deal.fish]
    }

    fn add(&mut self, testimony: &Testimony, earlier: &[Testimony], reporter: Seat) {
        let speaker = testimony.speaker;
        let (manner, told) = account(testimony, earlier, reporter, self.suspects);
        let doubts = doubts(testimony, self.suspects);
        let lie = &mut self.lies[speaker];
        for seat in self.players.iter() {
            let honest = manner.lobster * told[seat];
            let candid = LIAR_CANDOUR * told[seat].min(MAX_SPEAKER_ODDS) + (1.0 - LIAR_CANDOUR);
            self.did_it[seat] *= honest;
            lie.as_ally[seat] = if seat == speaker { manner.culprit } else { manner.killer } / honest;
            lie.as_rival[seat] = manner.killer * candid / honest;
            lie.as_fish[seat] = manner.fish * candid / honest;
            self.is_killer[seat] *= doubts[seat];
            lie.of_stranger[seat] = 1.0 / doubts[seat];
            lie.of_teammate[seat] = match testimony.stances[seat] {
                _ if testimony.is_wild() => 1.0,
                Stance::Unmentioned => 1.0,
                stance if stance >= Stance::Suspected => ACCUSES_TEAMMATE,
                _ => CLEARS_TEAMMATE,
            } / doubts[seat];
        }
        self.speakers = self.speakers | Seats::of(speaker);
    }
}

fn fish_odds(seat: Seat, hearing: &Hearing) -> f64 {
    let is_held = |stance: Stance| !hearing.who_holds(seat, |held| held == stance).is_empty();
    let is_at_scene = hearing.findings.reported.odds[seat] >= MAX_SPEAKER_ODDS || is_held(Stance::AtScene);
    let at_scene = if is_at_scene { FISH_AT_SCENE } else { 1.0 };
    at_scene * if is_held(Stance::Liar) { FISH_CALLED_LIAR } else { 1.0 }
}

fn own_odds(death: &Death) -> BySeat<f64> {
    match death.seen_killer {
        Some(killer) => BySeat::from_fn(|seat| f64::from(seat == killer)),
        None => death.odds,
    }
}

/// How readily one seat kills another, beside a crab.
#[inline]
fn kill_rate(killer: Seat, victim: Seat, deal: Deal) -> f64 {
    if deal.crabs.has(killer) {
        if deal.crabs.has(victim) { UNEXPLAINED } else { 1.0 }
    } else if killer == deal.octopus {
        OCTOPUS_KILLS
    } else {
        lobster_kill_rate(victim, deal)
    }
}

#[inline]
fn lobster_kill_rate(victim: Seat, deal: Deal) -> f64 {
    if deal.killers().has(victim) { LOBSTER_KILLS_KILLER } else { LOBSTER_KILLS_OTHER }
}

fn clashes(hearing: &Hearing) -> Vec<Seats> {
    let mut clashes = Vec::new();
    let witnesses = hearing.eyewitnesses();
    for testimony in hearing.testimonies.iter().filter(|it| !it.is_wild()) {
        let absent =
            testimony.seats(|stance| stance == Stance::Away) & witnesses.without(hearing.case.reporter);
        for seat in (testimony.seats(|stance| stance == Stance::Liar) | absent).iter() {
            let pair = Seats::of(testimony.speaker) | Seats::of(seat);
            if !clashes.contains(&pair) {
                clashes.push(pair);
            }
        }
    }
    clashes
}
