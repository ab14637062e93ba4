use serde::{Deserialize, Serialize};

use crate::Language;

/// The roles that ccl's arena deals. A [`crate::State`] holds a role by name, since another
/// server may have more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    ShrimpGeneric,
    ShrimpWarrior,
    ShrimpPistol,
    CrabGeneric,
    NeutralParadiseFish,
    NeutralOctopus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Faction {
    Lobster,
    Crab,
    Neutral,
}

impl Role {
    pub const ALL: [Self; 6] = [
        Self::ShrimpGeneric,
        Self::ShrimpWarrior,
        Self::ShrimpPistol,
        Self::CrabGeneric,
        Self::NeutralParadiseFish,
        Self::NeutralOctopus,
    ];

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.id() == id)
    }

    pub const fn id(self) -> &'static str {
        match self {
            Self::ShrimpGeneric => "shrimp_generic",
            Self::ShrimpWarrior => "shrimp_warrior",
            Self::ShrimpPistol => "shrimp_pistol",
            Self::CrabGeneric => "crab_generic",
            Self::NeutralParadiseFish => "neutral_paradise_fish",
            Self::NeutralOctopus => "neutral_octopus",
        }
    }

    /// As the game shows it.
    pub const fn display_name(self) -> &'static str {
        match self {
            Self::ShrimpGeneric => "普通虾",
            Self::ShrimpWarrior => "武士虾",
            Self::ShrimpPistol => "枪虾",
            Self::CrabGeneric => "普通蟹",
            Self::NeutralParadiseFish => "天堂鱼",
            Self::NeutralOctopus => "章鱼",
        }
    }

    pub const fn english_name(self) -> &'static str {
        match self {
            Self::ShrimpGeneric => "shrimp",
            Self::ShrimpWarrior => "warrior shrimp",
            Self::ShrimpPistol => "pistol shrimp",
            Self::CrabGeneric => "crab",
            Self::NeutralParadiseFish => "paradise fish",
            Self::NeutralOctopus => "octopus",
        }
    }

    pub fn name_in(self, language: Language) -> &'static str {
        language.pick(self.english_name(), self.display_name())
    }

    pub const fn goal(self) -> &'static str {
        match self {
            Self::ShrimpGeneric => "Finish the tasks, or vote out the crabs.",
            Self::ShrimpWarrior => "A lobster who may kill, but dies too if the victim is a lobster.",
            Self::ShrimpPistol => "A lobster who may kill once.",
            Self::CrabGeneric => "Kill and sabotage until the crabs are as many as the lobsters.",
            Self::NeutralParadiseFish => "Get voted out.",
            Self::NeutralOctopus => "Be among the last three, then survive Octopus Time.",
        }
    }

    pub const fn faction(self) -> Faction {
        match self {
            Self::ShrimpGeneric | Self::ShrimpWarrior | Self::ShrimpPistol => Faction::Lobster,
            Self::CrabGeneric => Faction::Crab,
            Self::NeutralParadiseFish | Self::NeutralOctopus => Faction::Neutral,
        }
    }

    pub const fn can_kill(self) -> bool {
        !matches!(self, Self::ShrimpGeneric | Self::NeutralParadiseFish)
    }

    /// How many kills it has in a game, where that is limited.
    pub const fn kill_limit(self) -> Option<u32> {
        match self {
            Self::ShrimpGeneric | Self::NeutralParadiseFish => Some(0),
            Self::ShrimpPistol => Some(1),
            Self::ShrimpWarrior | Self::CrabGeneric | Self::NeutralOctopus => None,
        }
    }
}

impl Faction {
    pub const fn id(self) -> &'static str {
        match self {
            Self::Lobster => "lobster",
            Self::Crab => "crab",
            Self::Neutral => "neutral",
        }
    }
}
