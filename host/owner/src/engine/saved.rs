//! What one Owner leaves for the next.

use ccl_client::Position;
use ccl_error::{Code, Error, Result};
use ccl_game::{Event, EventType, Seat, Setup};
use ccl_runtime::{Checkpoint, StoreWrite};
use ccl_store::{Game, GameId, ModuleValue, Source, Store};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::clock::GameClock;
use super::speeches::Speeches;

pub(super) const VERSION: u64 = 2;
/// How many of the server's events a restored module can look back on.
const MAX_EARLIER_EVENTS: usize = 512;

/// The state of a game when an Owner starts or resumes it.
pub struct GameStart {
    pub game: GameId,
    pub seat: Seat,
    pub setup: Setup,
    pub saved: Option<Saved>,
    pub earlier_events: Vec<Event>,
}

/// All that the next Owner needs in order to resume. It is committed with every epoch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    pub version: u64,
    pub position: Position,
    pub runtime: Checkpoint,
    /// What has changed in the modules' stores since the last one. They have a table of their own.
    #[serde(skip)]
    pub store_writes: Vec<StoreWrite>,
    #[serde(default)]
    pub clock: GameClock,
    pub seed: u64,
    pub speeches: Speeches,
    /// The id of the last action reported by `action_sent`, so that a retry is not reported again.
    pub last_told: Option<String>,
}

/// The game that the last Owner left unfinished, if there is one.
pub fn unfinished(store: &Store) -> Result<Option<(Game, Option<Saved>)>> {
    let Some(game) = store.latest_game()?.filter(|game| game.ended_ms.is_none()) else { return Ok(None) };
    let Some(saved) = store.checkpoint(game.id)?.map(Saved::read).transpose()? else {
        return Ok(Some((game, None)));
    };
    let write =
        |ModuleValue { module, key, value }| Some(StoreWrite { module: module.parse().ok()?, key, value });
    let runtime = saved.runtime.with_stores(store.module_values(game.id)?.into_iter().filter_map(write));
    Ok(Some((game, Some(Saved { runtime, ..saved }))))
}

impl GameStart {
    pub fn new(store: &Store, game: GameId, seat: Seat, setup: Setup, saved: Option<Saved>) -> Result<Self> {
        let mut events = store.events_of(game)?;
        events.retain(|stored| {
            stored.source == Source::Server && stored.event.kind != EventType::PlayerSpotted
        });
        let too_old = events.len().saturating_sub(MAX_EARLIER_EVENTS);
        let earlier_events = events.into_iter().skip(too_old).map(|stored| stored.event).collect();
        Ok(Self { game, seat, setup, saved, earlier_events })
    }
}

impl Saved {
    fn read(json: Value) -> Result<Self> {
        if json["version"].as_u64() > Some(VERSION) {
            let message = "the game under way was saved by a newer ccl";
            return Err(Error::new(Code::FormatTooNew, message, "Update ccl, then run `ccl join`."));
        }
        serde_json::from_value(json).map_err(|error| {
            let message = format!("the saved place in the game is damaged: {error}");
            Error::new(
                Code::DatabaseDamaged,
                message,
                "Move the account's history.db aside, then run `ccl join`.",
            )
        })
    }
}
