//! Collects the claims of one speech, and merges those that say the same.

use std::ops::Range;

use crate::claim::{Claim, ClaimKind};
use crate::rooms::Rooms;
use crate::word::{Role, RoomIndex, Seat};

/// The most claims that one speech gives. Later ones are not read.
pub const MAX_CLAIMS: usize = 128;

/// A claim in the reader's own small types.
#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: ClaimKind,
    pub about: Seat,
    pub other: Option<Seat>,
    pub room: Option<RoomIndex>,
    pub role: Option<Role>,
    pub witnessed: bool,
    pub topic: Option<ClaimKind>,
    pub source: Option<Seat>,
    pub span: Range<usize>,
}

impl Finding {
    pub const fn new(kind: ClaimKind, about: Seat) -> Self {
        Self {
            kind,
            about,
            other: None,
            room: None,
            role: None,
            witnessed: false,
            topic: None,
            source: None,
            span: 0..0,
        }
    }

    /// Whether the two differ only in details that one of them leaves out.
    fn agrees_with(&self, later: &Self) -> bool {
        fn agree<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.is_none() || other.is_none() || one == other
        }
        (self.kind, self.about) == (later.kind, later.about)
            && agree(self.other, later.other)
            && agree(self.room, later.room)
            && agree(self.role, later.role)
            && agree(self.topic, later.topic)
            && agree(self.source, later.source)
    }

    /// Whether it says all that the other does.
    fn implies(&self, other: &Self) -> bool {
        use ClaimKind::*;
        let is_same_seat = self.about == other.about;
        match (self.kind, other.kind) {
            (Killed, Suspect) => is_same_seat,
            (Killed | NearBody, InRoom) => is_same_seat && self.room == other.room,
            (With, InRoom) => (is_same_seat || self.other == Some(other.about)) && self.room == other.room,
            _ => false,
        }
    }
}

#[derive(Debug, Default)]
pub struct Findings(Vec<Finding>);

impl Findings {
    pub fn add(&mut self, new: Finding) {
        if let Some(known) = self.0.iter_mut().find(|known| known.agrees_with(&new)) {
            // To be innocent of every kill says more than to be innocent of one.
            let is_innocence = new.topic.unwrap_or(new.kind) == ClaimKind::Innocent;
            known.other = if is_innocence { known.other.and(new.other) } else { known.other.or(new.other) };
            known.room = known.room.or(new.room);
            known.topic = known.topic.or(new.topic);
            known.source = known.source.or(new.source);
            known.witnessed |= new.witnessed;
        } else if self.0.len() < MAX_CLAIMS {
            self.0.push(new);
        }
    }

    pub fn last(&self) -> Option<&Finding> {
        self.0.last()
    }

    /// The last claim, if it tells of a kill or a body, to which a later clause may add details.
    pub fn last_crime(&mut self) -> Option<&mut Finding> {
        self.0.last_mut().filter(|last| matches!(last.kind, ClaimKind::Killed | ClaimKind::NearBody))
    }

    /// Gives a room to the last claims, if they put one of the seats in company and named no room.
    pub fn place_company(&mut self, seats: &[Seat], room: RoomIndex) {
        let is_unplaced = |last: &&mut Finding| last.kind == ClaimKind::With && last.room.is_none();
        for with in self.0.iter_mut().rev().take_while(is_unplaced) {
            if seats.contains(&with.about) || with.other.is_some_and(|other| seats.contains(&other)) {
                with.room = Some(room);
            }
        }
    }

    pub fn into_claims(self, rooms: &Rooms) -> Vec<Claim> {
        let is_new = |finding: &&Finding| !self.0.iter().any(|stronger| stronger.implies(finding));
        let claim = |finding: &Finding| Claim {
            kind: finding.kind,
            about: finding.about.into(),
            other: finding.other.map(u32::from),
            room: finding.room.map(|room| rooms.id(room).to_owned()),
            role: finding.role.map(|role| role.id().to_owned()),
            witnessed: finding.witnessed,
            topic: finding.topic,
            source: finding.source.map(u32::from),
            span: finding.span.clone(),
        };
        self.0.iter().filter(is_new).map(claim).collect()
    }
}
