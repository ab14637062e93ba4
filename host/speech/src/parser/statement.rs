//! What is known of the statement that is being read: one subject, and what is said of it.

use crate::claim::ClaimKind;
use crate::few::Few;
use crate::word::{RoomIndex, Seat, Seats, Who};

/// Whose statement it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Voice {
    #[default]
    Own,
    /// It is passed on from these seats, or from nobody named.
    Reported(Seats),
    /// The speaker did not see it, which says only that its subject was not in the room.
    Unseen,
    /// Nobody asserts it: "I never said that".
    Void,
}

/// What "I saw", "4 says" or "I think" passes on to the statement that follows it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stance {
    pub voice: Voice,
    pub is_hedged: bool,
    pub is_seen: bool,
    /// Where the seeing took place.
    pub room: Option<RoomIndex>,
    /// It comes from an earlier statement, and may have ended with that.
    pub is_inherited: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Polarity {
    #[default]
    Affirmed,
    Denied,
    /// An unknown word follows the negation, which may deny only that word.
    Unclear,
}

/// The parts of a statement about places, company and kills, which give claims only once all are read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene {
    pub rooms: Few<RoomIndex>,
    pub company: Seats,
    /// The people after "和", who are company only if something else says so.
    pub maybe_company: Seats,
    pub met: Seats,
    pub is_together: bool,
    pub has_task: bool,
    /// The subject was at a body, and whose it was.
    pub body: Option<Option<Seat>>,
    /// The subject killed, and whom.
    pub victims: Option<Seats>,
}

impl Scene {
    pub fn is_empty(&self) -> bool {
        let has_people = self.is_together || !self.company.is_empty() || !self.met.is_empty();
        self.rooms.is_empty() && !has_people && self.body.is_none() && self.victims.is_none()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Statement {
    /// `None` if no subject is named, and empty if the one named is no seat.
    pub subject: Option<Seats>,
    /// How the subject was named.
    pub who: Option<Who>,
    /// The subject is only kept from before "and" or "when".
    pub is_subject_kept: bool,
    /// The subject is only "it" or "that".
    pub is_about_it: bool,
    /// It holds for one of the subjects, and not for all.
    pub is_choice: bool,
    /// The object of "把" or "给", or the one before "被".
    pub fronted: Option<Seats>,
    pub stance: Stance,
    pub polarity: Polarity,
    /// It has not happened: "will", "想".
    pub is_unreal: bool,
    /// It only may be so: "might", "可能".
    pub is_possible: bool,
    /// It is about another round.
    pub is_of_another_round: bool,
    /// The next person is a subject, whatever follows.
    pub awaits_subject: bool,
    /// Something has been said of the subject.
    pub is_complete: bool,
    /// What "I trust" or "I suspect" claims of the subject, unless a whole statement follows.
    pub judgement: Option<ClaimKind>,
    pub scene: Scene,
}
