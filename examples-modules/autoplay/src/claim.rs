use ccl_sdk::Seat;

/// One thing that a player says, or could say, about a living seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub about: Seat,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Was seen to kill. About the speaker, it is a confession.
    Killed,
    NearBody,
    /// Was the last to be seen with the victim.
    WithVictim,
    Lying,
    /// An opinion, with no evidence given.
    Suspect,
    Innocent,
}

impl Kind {
    pub const fn about(self, seat: Seat) -> Claim {
        Claim { about: seat, kind: self }
    }

    /// How much suspicion it brings, if it is true. A vote takes about 1.
    pub const fn weight(self) -> f64 {
        match self {
            Self::Killed => 4.0,
            Self::NearBody => 1.3,
            Self::WithVictim => 1.0,
            Self::Lying => 0.6,
            Self::Suspect => 0.25,
            Self::Innocent => -1.0,
        }
    }
}
