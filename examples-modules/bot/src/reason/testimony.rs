//! One speech, reduced to one stance on each seat. Saying a thing in five ways thus counts once.

use ccl_sdk::Seat;
use ccl_sdk::read::{self, Claim, ClaimKind};

use super::Case;
use super::inquest::Inquest;
use crate::seats::{BySeat, Seats};

/// An honest player seldom has something against more seats than this, or saw more than that near a body.
const MAX_ACCUSED: usize = 3;
const MAX_PLACED_AT_SCENE: usize = 2;

/// What a speaker holds of a seat. A later one outranks an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    #[default]
    Unmentioned,
    /// Seen in a room far from the body.
    Away,
    Cleared,
    /// With the speaker.
    Company,
    /// Suspected or voted for, with no sighting given.
    Suspected,
    Liar,
    /// With someone else who died in this round.
    WithOtherVictim,
    /// Near the body, in its room, or with the victim.
    AtScene,
    /// Seen to kill someone else who died in this round.
    SeenKillingOther,
    SeenKilling,
}

#[derive(Clone, Default)]
pub struct Testimony {
    pub speaker: Seat,
    pub stances: BySeat<Stance>,
    /// Whom it says that it will vote for.
    pub vote: Option<Seat>,
    /// Whether it says that it made the reported kill.
    pub confesses: bool,
    /// Whether it puts the speaker near the body, though another reported it.
    pub admits_scene: bool,
    /// Whether the case, the speech itself or the listener's own sightings show it to be false.
    pub is_refuted: bool,
    /// Whether the speaker claimed to have seen the kill in an earlier meeting.
    pub was_witness_before: bool,
    /// Each seat that it puts in a room.
    pub placings: Vec<(Seat, &'static read::Room)>,
    /// Each seat that it asks something, with the topic.
    pub questions: Vec<(Seat, Option<ClaimKind>)>,
}

impl Testimony {
    pub fn new(speaker: Seat, claims: &[Claim], case: &Case, inquest: &Inquest) -> Self {
        let mut testimony = Self { speaker, ..Self::default() };
        let is_far = |room: &read::Room| inquest.is_far_from(room);
        for claim in claims {
            testimony.add(claim, case, &is_far);
        }
        let mut own_rooms = testimony.placings.iter().filter(|(seat, _)| *seat == speaker).peekable();
        let was_elsewhere = own_rooms.peek().is_some() && own_rooms.all(|(_, room)| is_far(room));
        // Whoever reports has been to the body, wherever else they were.
        testimony.is_refuted |=
            was_elsewhere && speaker != case.reporter && testimony.eyewitness_of().is_some();
        testimony
    }

    /// The seat that the speaker says they saw make the reported kill.
    pub fn eyewitness_of(&self) -> Option<Seat> {
        self.seats(|stance| stance == Stance::SeenKilling).iter().next()
    }

    pub fn seats(&self, holds: impl Fn(Stance) -> bool) -> Seats {
        (1..=crate::seats::MAX_SEAT).filter(|&seat| holds(self.stances[seat])).collect()
    }

    /// Whether it accuses more seats than one player can have evidence against.
    pub fn is_wild(&self) -> bool {
        self.seats(|stance| stance >= Stance::Suspected).len() > MAX_ACCUSED
            || self.seats(|stance| stance >= Stance::AtScene).len() > MAX_PLACED_AT_SCENE
            || self.seats(|stance| stance == Stance::SeenKilling).len() > 1
    }

    fn add(&mut self, claim: &Claim, case: &Case, is_far: &dyn Fn(&read::Room) -> bool) {
        let (about, room) = (claim.about, claim.room.as_deref().and_then(read::room));
        let is_of_victim = claim.other.is_none_or(|other| other == case.victim);
        let is_of_unreported = claim.other.is_some_and(|other| case.unreported().has(other));
        if about == self.speaker && matches!(claim.kind, ClaimKind::Killed | ClaimKind::NearBody) {
            room.inspect(|room| self.place(about, room));
        }
        let stance = match claim.kind {
            ClaimKind::Killed if about == self.speaker => {
                self.confesses |= is_of_victim;
                return;
            }
            ClaimKind::Killed => {
                // Whoever reports a body and names its killer is understood to have seen it.
                let is_witnessed =
                    claim.witnessed || (self.speaker == case.reporter && claim.other.is_some());
                let victim_lives = claim.other.is_some_and(|other| case.living.has(other));
                self.is_refuted |= victim_lives || (is_witnessed && is_of_victim && room.is_some_and(is_far));
                match is_witnessed {
                    true if is_of_victim => Stance::SeenKilling,
                    true if is_of_unreported => Stance::SeenKillingOther,
                    _ => Stance::Suspected,
                }
            }
            ClaimKind::NearBody if about == self.speaker => {
                self.admits_scene |= about != case.reporter;
                return;
            }
            ClaimKind::NearBody if is_of_victim => Stance::AtScene,
            ClaimKind::NearBody if is_of_unreported => Stance::WithOtherVictim,
            ClaimKind::With => return self.add_company(about, claim.other, room, case),
            ClaimKind::InRoom => {
                let Some(room) = room else { return };
                self.place(about, room);
                match case.room == Some(room.id.as_str()) {
                    true if about != case.reporter => Stance::AtScene,
                    false if is_far(room) => Stance::Away,
                    _ => return,
                }
            }
            ClaimKind::Innocent => Stance::Cleared,
            ClaimKind::Lying => Stance::Liar,
            ClaimKind::Suspect => Stance::Suspected,
            ClaimKind::VotesFor => {
                self.vote = Some(about).filter(|&seat| case.living.has(seat));
                Stance::Suspected
            }
            ClaimKind::Question => return self.questions.push((about, claim.topic)),
            _ => return,
        };
        self.hold(about, stance, case);
    }

    fn add_company(
        &mut self,
        one: Seat,
        other: Option<Seat>,
        room: Option<&'static read::Room>,
        case: &Case,
    ) {
        let Some(other) = other else { return };
        for (seat, companion) in [(one, other), (other, one)] {
            // A speech may name one room and then a companion from another time, so only the speaker is placed.
            room.filter(|_| seat == self.speaker).inspect(|room| self.place(seat, room));
            let stance = match companion {
                _ if companion == self.speaker => Stance::Company,
                _ if companion == case.victim => Stance::AtScene,
                _ if case.unreported().has(companion) => Stance::WithOtherVictim,
                _ => continue,
            };
            self.hold(seat, stance, case);
        }
    }

    fn place(&mut self, seat: Seat, room: &'static read::Room) {
        if !self.placings.iter().any(|(known, at)| *known == seat && at.id == room.id) {
            self.placings.push((seat, room));
        }
    }

    /// What a speaker holds of themselves is worth nothing, as anyone would say it.
    fn hold(&mut self, seat: Seat, stance: Stance, case: &Case) {
        if seat != self.speaker && case.players().without(case.victim).has(seat) {
            self.stances[seat] = self.stances[seat].max(stance);
        }
    }
}
