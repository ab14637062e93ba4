//! Open sets of names. A later game may have more, so each has `Unknown`.

macro_rules! open_tag {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $id:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $id, "`")] $variant,)+
            /// One that is newer than this SDK.
            Unknown,
        }

        impl $name {
            /// The one that the game calls `id`.
            pub fn from_id(id: &str) -> Self {
                match id {
                    $($id => Self::$variant,)+
                    _ => Self::Unknown,
                }
            }

            /// What the game calls it.
            pub const fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)+
                    Self::Unknown => "unknown",
                }
            }
        }
    };
}
pub(crate) use open_tag;

open_tag! {
    /// The stage of the game.
    Phase { Wandering = "wandering", Meeting = "meeting", GameOver = "game_over" }
}

open_tag! {
    /// The stage of a meeting.
    SubPhase { Speech = "speech", Vote = "vote" }
}

open_tag! {
    /// What a player is.
    Role {
        Shrimp = "shrimp_generic",
        Warrior = "shrimp_warrior",
        Pistol = "shrimp_pistol",
        Crab = "crab_generic",
        ParadiseFish = "neutral_paradise_fish",
        Octopus = "neutral_octopus",
    }
}

open_tag! {
    /// A player's side.
    Faction { Lobster = "lobster", Crab = "crab", Neutral = "neutral" }
}

open_tag! {
    /// Who a task is for: lobsters, crabs, or everyone but crabs.
    TaskKind { Task = "task", Sabotage = "sabotage", Emergency = "emergency" }
}

open_tag! {
    /// Where a Behavior runs in the control stack.
    Layer { Reflex = "reflex", Short = "short", Long = "long", Fallback = "fallback" }
}
