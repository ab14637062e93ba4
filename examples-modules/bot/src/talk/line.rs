//! The sentences that the bot can say, before they are put in words.

use ccl_sdk::Seat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// It reported this victim, in this room if not in a corridor.
    Found(Seat, Option<&'static str>),
    /// It was in this room.
    Place(&'static str),
    /// This seat was with it.
    Company(Seat),
    Alone,
    /// It saw this seat in this room.
    Seen(Seat, &'static str),
    /// This seat cannot have made the kill.
    Cleared(Seat),
    NearBody(Seat),
    /// It was near the body itself.
    Bait,
    /// The first seat was with the second, who is now dead.
    WithVictim(Seat, Seat),
    /// It saw the first seat kill the second.
    SawKill(Seat, Seat),
    Lying(Seat),
    Denial,
    /// It killed this seat.
    Confession(Seat),
    /// It is on the lobsters' side.
    Lobster,
    /// It concludes that this seat killed, and claims no sighting of it.
    Conclusion(Seat),
    Suspect(Seat),
    NoSuspect,
    Vote(Seat),
    /// It urges the others not to vote for this seat.
    Spare(Seat),
    Skip,
    /// It asks this seat where they were.
    Ask(Seat),
    /// What follows is for this seat, who asked.
    Answering(Seat),
    Nothing,
    /// Why it is not voting as it said, and later, why it did not.
    ChangingVote,
    ChangedVote,
}

impl Line {
    /// The seat that it accuses.
    pub fn accused(self) -> Option<Seat> {
        match self {
            Self::NearBody(seat) | Self::WithVictim(seat, _) | Self::SawKill(seat, _) | Self::Lying(seat) => {
                Some(seat)
            }
            _ => None,
        }
    }

    /// The seat that it gives an alibi.
    pub fn excused(self) -> Option<Seat> {
        match self {
            Self::Company(seat) | Self::Seen(seat, _) | Self::Cleared(seat) => Some(seat),
            _ => None,
        }
    }
}
