//! What a speech says, as the host's reader finds it.

use crate::tags::open_tag;
use crate::{Seat, host};

open_tag! {
    /// What a [`Claim`] says. Every kind but `Question` and `Hearsay` is the speaker's own, affirmed statement.
    ClaimKind {
        Killed = "killed",
        NearBody = "near_body",
        With = "with",
        NotWith = "not_with",
        InRoom = "in_room",
        NotInRoom = "not_in_room",
        Innocent = "innocent",
        Suspect = "suspect",
        Lying = "lying",
        VotesFor = "votes_for",
        Skips = "skips",
        Role = "role",
        Question = "question",
        Hearsay = "hearsay",
    }
}

/// One thing that a speech says of one seat. It is what was said, which need not be true.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// What it says.
    pub kind: ClaimKind,
    /// Whom it says that of.
    pub about: Seat,
    /// The victim or the companion. When the speaker was one of two together, this is the speaker.
    pub other: Option<Seat>,
    /// A room's id.
    pub room: Option<String>,
    /// A role's id, or a faction's.
    pub role: Option<String>,
    /// Whether the speaker says that they saw it themselves.
    pub witnessed: bool,
    /// The kind that a question asks for, or that hearsay passes on.
    pub topic: Option<ClaimKind>,
    /// Who is said to have said it, in hearsay.
    pub source: Option<Seat>,
    /// The words that it was read from.
    pub quote: String,
}

impl Claim {
    /// A claim with no details. A test sets the fields that it needs, and gives it to its scene.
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
            quote: String::new(),
        }
    }
}

/// The claims in a speech in English or Chinese, in the order in which they are made. `speaker` is the
/// seat that "I" means.
///
/// It costs fuel for each byte and each claim, and a text of more than 64 KiB is a fault. A module that
/// calls it needs ccl 0.9.0 or later.
pub fn read_claims(text: &str, speaker: Seat) -> Vec<Claim> {
    host::read_claims(text, speaker)
}
