//! One meeting, as the player has heard it so far.

use ccl_sdk::{Seat, read};

use super::findings::Findings;
use super::inquest::{Inquest, earliest_secs, moments};
use super::{Case, Identity, Stance, Testimony};
use crate::language::Language;
use crate::memory::Memory;
use crate::seats::Seats;

/// "I was in the lab" may mean this long before the first kill, and still be an honest answer.
const ALIBI_LEAD_SECS: f64 = 15.0;
/// Who was never within this many vision radii of the body, on foot, cannot be mistaken for near it.
const NEAR_RADII: f64 = 3.0;
/// Everyone starts a round together, and has parted after this long.
const PARTED_SECS: f64 = 6.0;

pub struct Hearing {
    pub case: Case,
    pub me: Identity,
    pub findings: Findings,
    /// Of the other speakers, in their order.
    pub testimonies: Vec<Testimony>,
    /// The language of the last question to the player.
    pub asked_in: Option<Language>,
}

impl Hearing {
    pub fn open(case: Case, me: Identity, memory: &Memory) -> Self {
        Self { findings: Findings::new(&case, me, memory), case, me, testimonies: Vec::new(), asked_in: None }
    }

    pub fn hear(&mut self, speaker: Seat, text: &str, memory: &Memory, past_witnesses: Seats) {
        if !self.case.living.has(speaker) || self.speakers().has(speaker) {
            return;
        }
        let claims = read::read_claims(text, speaker);
        let mut testimony = Testimony::new(speaker, &claims, &self.case, &self.findings.inquest);
        testimony.is_refuted |= self.contradicts_memory(&testimony, memory);
        testimony.was_witness_before = past_witnesses.has(speaker);
        if testimony.questions.iter().any(|&(seat, _)| seat == self.me.seat) {
            self.asked_in = Language::of(text);
        }
        self.testimonies.push(testimony);
    }

    pub fn speakers(&self) -> Seats {
        self.testimonies.iter().map(|testimony| testimony.speaker).collect()
    }

    /// The speakers who claim to have seen the reported kill.
    pub fn eyewitnesses(&self) -> Seats {
        self.testimonies.iter().filter(|it| it.eyewitness_of().is_some()).map(|it| it.speaker).collect()
    }

    /// The living, less the player.
    pub fn others(&self) -> Seats {
        self.case.living.without(self.me.seat)
    }

    /// The speakers whose stance on a seat is as asked.
    pub fn who_holds(&self, seat: Seat, holds: impl Fn(Stance) -> bool) -> Seats {
        self.testimonies.iter().filter(|it| holds(it.stances[seat])).map(|it| it.speaker).collect()
    }

    /// Whether some speaker has given the seat an alibi.
    pub fn has_alibi(&self, seat: Seat) -> bool {
        !self.who_holds(seat, |stance| (Stance::Away..=Stance::Company).contains(&stance)).is_empty()
    }

    /// How many of the others have said that they will vote for a seat.
    pub fn votes_for(&self, seat: Seat) -> usize {
        self.testimonies
            .iter()
            .filter(|it| it.vote == Some(seat) && it.speaker != seat && !it.is_wild())
            .count()
    }

    /// The earliest time that an alibi may speak of.
    pub fn alibi_from_secs(&self, memory: &Memory) -> f64 {
        earliest_secs(&self.case, memory) - ALIBI_LEAD_SECS
    }

    fn contradicts_memory(&self, testimony: &Testimony, memory: &Memory) -> bool {
        let (speaker, me) = (testimony.speaker, self.me.seat);
        let is_false_witness = testimony.eyewitness_of().is_some_and(|accused| {
            let seen_killer = self.findings.reported.seen_killer;
            seen_killer.map_or(accused == me, |killer| killer != accused)
                || !self.findings.could_have_seen(speaker, memory)
        });
        let has_tracks = memory.others[speaker].last().is_some();
        let is_false_of_me = match testimony.stances[me] {
            Stance::AtScene => {
                let was_with_victim =
                    memory.others[self.case.victim].since(self.alibi_from_secs(memory)).next();
                let reach = NEAR_RADII * read::ranges().vision_radius;
                was_with_victim.is_none() && !self.findings.inquest.allows(&memory.own, reach)
            }
            Stance::Company => {
                has_tracks
                    && memory.seen_since(Seats::of(speaker), memory.began_secs + PARTED_SECS).is_empty()
            }
            Stance::SeenKillingOther => memory.kills.iter().all(|kill| kill.killer != me),
            _ => false,
        };
        let is_misplaced = |&(seat, room): &(Seat, &read::Room)| !self.could_be_in(seat, room, memory);
        is_false_witness || is_false_of_me || testimony.placings.iter().any(is_misplaced)
    }

    fn could_be_in(&self, seat: Seat, room: &read::Room, memory: &Memory) -> bool {
        let track = if seat == self.me.seat { &memory.own } else { &memory.others[seat] };
        let radius = room.outline.iter().map(|corner| corner.distance(room.centre)).fold(0.0, f64::max);
        let mut times = moments(self.alibi_from_secs(memory), self.case.secs);
        // The latest times come first, and one of them usually settles it.
        times.insert(0, self.case.secs);
        Inquest::at(room.centre, times).allows(track, radius + read::ranges().speed)
    }
}
