use ccl_client::Position;
use ccl_runtime::Checkpoint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Failure, Result};

pub(super) const VERSION: u64 = 1;

/// Committed with every epoch: all that the next Owner needs in order to go on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub version: u64,
    pub position: Position,
    pub runtime: Checkpoint,
    pub seed: u64,
    /// How many speeches Behaviors have sent.
    pub speeches: u64,
    /// The id of the agent's last action that `action_sent` told of, so that a retry is not told again.
    pub last_told: Option<String>,
}

impl Saved {
    pub fn read(json: Value) -> Result<Self> {
        if json["version"].as_u64() > Some(VERSION) {
            let message = "the game under way was saved by a newer ccl";
            return Err(Failure::new("FORMAT_TOO_NEW", message, "Update ccl, then run `ccl join`."));
        }
        serde_json::from_value(json).map_err(|error| {
            let message = format!("the saved place in the game is damaged: {error}");
            Failure::new(
                "DATABASE_DAMAGED",
                message,
                "Move the account's history.db aside, then run `ccl join`.",
            )
        })
    }
}
