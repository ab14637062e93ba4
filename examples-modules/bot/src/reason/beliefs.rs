//! Every way to deal the hidden roles, each with its weight.

use ccl_sdk::{Role, Seat, read};

use super::evidence::Evidence;
use super::{Hearing, Identity};
use crate::seats::{BySeat, NOBODY, Seats};

/// No player is told the roles in play, so the bot takes those of the default rules: a second crab
/// from this many seats, the octopus from that many, and always the fish.
const MIN_SEATS_FOR_TWO_CRABS: usize = 10;
const MIN_SEATS_FOR_OCTOPUS: usize = 8;
/// A deal under which the game would be over. Other rules may deal other roles, so it keeps some weight.
const GAME_WOULD_BE_OVER: f64 = 0.01;
/// A deal with less than this share of the mean weight is dropped after a meeting, to save fuel.
const MIN_WEIGHT_SHARE: f64 = 1e-3;

/// Who holds the roles that are not a lobster's.
#[derive(Clone, Copy)]
pub struct Deal {
    pub crabs: Seats,
    pub octopus: Seat,
    pub fish: Seat,
}

/// How likely one seat is to hold each role.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chances {
    pub crab: f64,
    pub octopus: f64,
    pub fish: f64,
}

pub type Outlook = BySeat<Chances>;

pub struct Beliefs {
    deals: Vec<Deal>,
    /// By deal, as of the last meeting.
    weights: Vec<f32>,
    /// By deal, after this many speeches of the meeting in progress.
    latest: Option<(usize, Vec<f32>)>,
}

impl Deal {
    #[inline]
    pub fn killers(self) -> Seats {
        self.crabs | Seats::of(self.octopus)
    }

    fn lets_game_go_on(self, living: Seats) -> bool {
        let crabs = (self.crabs & living).len();
        let lobsters = (living - self.killers()).without(self.fish).len();
        living.has(self.octopus) || (0 < crabs && crabs < lobsters)
    }
}

impl Chances {
    pub fn killer(self) -> f64 {
        self.crab + self.octopus
    }

    pub fn lobster(self) -> f64 {
        1.0 - self.killer() - self.fish
    }
}

impl Beliefs {
    pub fn new(me: Identity) -> Self {
        let seats: Seats = read::players().iter().map(|player| player.seat).collect();
        let strangers = seats - me.team;
        let holders = |role: Role, is_dealt: bool, free: Seats| match me.role == role {
            true => vec![me.seat],
            false if is_dealt && !free.is_empty() => free.iter().collect(),
            false => vec![NOBODY],
        };
        let mut deals = Vec::new();
        for crabs in crab_teams(me, strangers, seats.len()) {
            for octopus in holders(Role::Octopus, seats.len() >= MIN_SEATS_FOR_OCTOPUS, strangers - crabs) {
                let fishes = holders(Role::ParadiseFish, true, (strangers - crabs).without(octopus));
                deals.extend(fishes.into_iter().map(|fish| Deal { crabs, octopus, fish }));
            }
        }
        Self { weights: vec![1.0; deals.len()], deals, latest: None }
    }

    /// Who could hold each role, given the meeting so far.
    pub fn weigh(&mut self, hearing: &Hearing) -> Outlook {
        let speeches = hearing.testimonies.len();
        if self.latest.as_ref().is_none_or(|(weighed, _)| *weighed != speeches) {
            let evidence = Evidence::new(hearing);
            let mut of_evidence = evidence.likelihoods();
            let likelihood = |deal: Deal| of_evidence(deal) * going_on(deal, hearing.case.living);
            self.latest = Some((speeches, self.reweighed(likelihood)));
        }
        self.outlook(self.latest.as_ref().map_or(&self.weights, |(_, weights)| weights))
    }

    /// Keeps what a meeting showed. That the game goes on shows, too, that the exile was not the fish.
    pub fn conclude(&mut self, hearing: &Hearing, exiled: Option<Seat>) -> Outlook {
        self.weigh(hearing);
        if let Some((_, weights)) = self.latest.take() {
            self.weights = weights;
        }
        if let Some(exiled) = exiled {
            let living = hearing.case.living.without(exiled);
            self.weights =
                self.reweighed(|deal| if deal.fish == exiled { 0.0 } else { going_on(deal, living) });
        }
        let kept = self.deals.iter().zip(&self.weights).filter(|&(_, &it)| f64::from(it) >= MIN_WEIGHT_SHARE);
        (self.deals, self.weights) = kept.unzip();
        self.outlook(&self.weights)
    }

    /// The weights times a likelihood, scaled to a mean of 1. Evidence that no deal allows changes nothing.
    fn reweighed(&self, mut likelihood: impl FnMut(Deal) -> f64) -> Vec<f32> {
        let weigh = |(&deal, &weight): (&Deal, &f32)| f64::from(weight) * likelihood(deal);
        let weights: Vec<f64> = self.deals.iter().zip(&self.weights).map(weigh).collect();
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        match mean.is_normal() {
            true => weights.iter().map(|weight| (weight / mean) as f32).collect(),
            false => self.weights.clone(),
        }
    }

    fn outlook(&self, weights: &[f32]) -> Outlook {
        let total: f64 = weights.iter().copied().map(f64::from).sum();
        let mut outlook = Outlook::default();
        for (deal, &weight) in self.deals.iter().zip(weights) {
            let share = f64::from(weight) / total;
            deal.crabs.iter().for_each(|crab| outlook[crab].crab += share);
            outlook[deal.octopus].octopus += share;
            outlook[deal.fish].fish += share;
        }
        outlook
    }
}

fn going_on(deal: Deal, living: Seats) -> f64 {
    if deal.lets_game_go_on(living) { 1.0 } else { GAME_WOULD_BE_OVER }
}

fn crab_teams(me: Identity, strangers: Seats, seats: usize) -> Vec<Seats> {
    if me.role == Role::Crab {
        return vec![me.team];
    }
    if seats < MIN_SEATS_FOR_TWO_CRABS {
        return strangers.iter().map(Seats::of).collect();
    }
    let pairs_from = |first: Seat| {
        strangers.iter().filter(move |&second| second > first).map(move |second| [first, second])
    };
    strangers.iter().flat_map(pairs_from).map(Seats::from_iter).collect()
}
