use std::sync::Arc;

use ccl_game::derive_seed;
use serde::{Deserialize, Serialize};

use crate::game::World;
use crate::{Game, Rules};

const SAVED_VERSION: u32 = 1;

/// A game without its rules. Events that were not yet taken are part of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    /// Tasks are saved by their place in the map's list, so they mean nothing on another map.
    map_digest: u64,
    world: World,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreError {
    #[error("the game was saved in format {0}, and this ccl reads format {SAVED_VERSION}; upgrade ccl")]
    Version(u32),
    #[error("the game was saved on another map; restore it with the rules that it began with")]
    OtherMap,
}

impl Game {
    pub fn save(&self) -> Saved {
        Saved { version: SAVED_VERSION, map_digest: map_digest(&self.rules), world: self.world.clone() }
    }

    pub fn restore(rules: Arc<Rules>, saved: Saved) -> Result<Self, RestoreError> {
        if saved.version != SAVED_VERSION {
            return Err(RestoreError::Version(saved.version));
        }
        if saved.map_digest != map_digest(&rules) {
            return Err(RestoreError::OtherMap);
        }
        Ok(Self { rules, world: saved.world })
    }
}

fn map_digest(rules: &Rules) -> u64 {
    let plan = serde_json::to_string(rules.map().plan()).expect("a plan is plain data");
    derive_seed(0, &plan, 0)
}
