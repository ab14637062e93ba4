//! What the reader gives back.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// What a claim says of the seat that it is about.
///
/// Every kind but `Question` and `Hearsay` is the speaker's own, affirmed statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClaimKind {
    /// The seat killed; `other` is the victim.
    Killed,
    /// The seat was at a body, or left one; `other` is whose body it was.
    NearBody,
    /// The seat was together with `other`. If the speaker is one of the two, the speaker is `other`.
    With,
    /// The denial of `With`.
    NotWith,
    /// The seat was in `room`.
    InRoom,
    /// The denial of `InRoom`.
    NotInRoom,
    /// The seat is cleared, trusted or truthful, or did not kill.
    Innocent,
    /// The seat is suspicious, may have killed, or is called a crab or the octopus.
    Suspect,
    /// The seat lies.
    Lying,
    /// The speaker votes, or urges a vote, for the seat.
    VotesFor,
    /// The speaker skips, or urges a skip. The seat is the speaker's.
    Skips,
    /// The seat has `role`.
    Role,
    /// A question to the seat, or about it; `topic` is the kind asked for.
    Question,
    /// Someone else said a thing of the seat; `topic` is its kind, and `source` is who said it.
    Hearsay,
}

impl ClaimKind {
    pub const ALL: [Self; 14] = [
        Self::Killed,
        Self::NearBody,
        Self::With,
        Self::NotWith,
        Self::InRoom,
        Self::NotInRoom,
        Self::Innocent,
        Self::Suspect,
        Self::Lying,
        Self::VotesFor,
        Self::Skips,
        Self::Role,
        Self::Question,
        Self::Hearsay,
    ];

    /// The kind's name in JSON.
    pub const fn id(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::NearBody => "near_body",
            Self::With => "with",
            Self::NotWith => "not_with",
            Self::InRoom => "in_room",
            Self::NotInRoom => "not_in_room",
            Self::Innocent => "innocent",
            Self::Suspect => "suspect",
            Self::Lying => "lying",
            Self::VotesFor => "votes_for",
            Self::Skips => "skips",
            Self::Role => "role",
            Self::Question => "question",
            Self::Hearsay => "hearsay",
        }
    }
}

/// One thing that a speech says of one seat. Every seat in it is at the table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub kind: ClaimKind,
    pub about: u32,
    /// The victim or the companion.
    pub other: Option<u32>,
    /// One of the table's room ids.
    pub room: Option<String>,
    /// A role id, or a faction.
    pub role: Option<String>,
    /// Whether the speaker says that they saw it themselves.
    pub witnessed: bool,
    /// The kind that a question asks for, or that hearsay passes on.
    pub topic: Option<ClaimKind>,
    /// Who is said to have said it, in hearsay.
    pub source: Option<u32>,
    /// The bytes of the text that it was read from. Both ends are character boundaries.
    pub span: Range<usize>,
}

impl Claim {
    /// A claim with no details, and an empty span.
    pub const fn new(kind: ClaimKind, about: u32) -> Self {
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
}
