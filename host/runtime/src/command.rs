use std::collections::BTreeMap;

use ccl_error::Code;
use ccl_game::Name;
use ccl_game::event::Fields;
use ccl_manifest::ModuleId;
use serde::{Deserialize, Serialize};

/// What the agent can ask of the control stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Start(Start),
    /// With no layer, the top one. Outside a meeting that is never the meeting layer.
    Cancel {
        layer: Option<Layer>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub behavior: ModuleId,
    pub layer: Layer,
    pub inputs: Fields,
    /// For a short only, as is `hold_ms`.
    pub timeout_ms: Option<u32>,
    /// How long to wait for the agent's next command once it ends, in place of the idle time.
    pub hold_ms: Option<u32>,
}

/// From the top of the stack down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    Reflex,
    Short,
    /// Gets every frame, and has control only in meetings.
    Meeting,
    Long,
    /// Stands in for long when there is none.
    Fallback,
}

/// What happens when the agent asks for nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    pub idle_ms: u32,
    pub fallback: Option<ModuleId>,
    /// Overrides `fallback`.
    pub fallback_by_role: BTreeMap<Name, Option<ModuleId>>,
    /// Whether meetings are left to the agent and the meeting layer, even if long or the fallback may speak.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub agent_has_floor: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    #[error("{0} is not a Behavior that is loaded and enabled in this game")]
    NotLoaded(ModuleId),
    #[error("{0} faulted three times in a minute, and is quarantined until the next game")]
    Quarantined(ModuleId),
    #[error("the inputs do not fit {behavior}: {cause}")]
    InvalidInputs { behavior: ModuleId, cause: String },
    #[error("only a Trigger starts a reflex, and the fallback starts by itself")]
    ReservedLayer,
    #[error("you are dead, or the game is over")]
    NotInPlay,
    #[error("no Behavior is running there")]
    NothingToCancel,
}

impl Start {
    pub fn new(behavior: ModuleId, layer: Layer, inputs: Fields) -> Self {
        Self { behavior, layer, inputs, timeout_ms: None, hold_ms: None }
    }
}

impl Layer {
    pub const ALL: [Self; 5] = [Self::Reflex, Self::Short, Self::Meeting, Self::Long, Self::Fallback];

    pub const fn id(self) -> &'static str {
        match self {
            Self::Reflex => "reflex",
            Self::Short => "short",
            Self::Meeting => "meeting",
            Self::Long => "long",
            Self::Fallback => "fallback",
        }
    }
}

impl Policy {
    pub const DEFAULT_IDLE_MS: u32 = 500;
    /// It never kills.
    pub const DEFAULT_FALLBACK: &str = "ccl/do-tasks";

    pub fn fallback_for(&self, role: &str) -> Option<&ModuleId> {
        self.fallback_by_role.get(role).unwrap_or(&self.fallback).as_ref()
    }
}

impl Default for Policy {
    fn default() -> Self {
        let fallback = Self::DEFAULT_FALLBACK.parse().ok();
        Self {
            idle_ms: Self::DEFAULT_IDLE_MS,
            fallback,
            fallback_by_role: BTreeMap::new(),
            agent_has_floor: false,
        }
    }
}

impl From<CommandError> for ccl_error::Error {
    fn from(error: CommandError) -> Self {
        let (code, hint) = match &error {
            CommandError::NotLoaded(_) => {
                (Code::BehaviorNotLoaded, "Run `ccl behavior list`, or `ccl module check`.")
            }
            CommandError::Quarantined(_) => {
                (Code::ModuleQuarantined, "Start another. `ccl module logs` tells why.")
            }
            CommandError::InvalidInputs { .. } => {
                (Code::InputInvalid, "`ccl behavior info` shows its inputs.")
            }
            CommandError::ReservedLayer => {
                (Code::Usage, "Give `--layer short`, `--layer long` or `--layer meeting`.")
            }
            CommandError::NotInPlay => (Code::NotInPlay, "Wait for the next game."),
            CommandError::NothingToCancel => (
                Code::NothingToCancel,
                "`ccl behavior status` shows the layers. `ccl behavior fallback none` stops the fallback.",
            ),
        };
        Self::new(code, error, hint)
    }
}
