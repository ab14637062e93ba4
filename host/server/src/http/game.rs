//! A game over plain HTTP, and what the stream shares with it.

use std::sync::atomic::Ordering::Relaxed;

use axum::extract::State;
use ccl_error::Code;
use ccl_game::Event;
use ccl_wire::{Done, GameMap};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::exchange::{Body, Caller, Data, Query, Reply};
use super::{App, Shared};
use crate::api_error::ApiError;
use crate::engine::{Feed, Snapshot};
use crate::store::{AccountId, GameKey};

/// The most events in one reply. The rest come with the next poll or message.
const MAX_EVENTS_AT_ONCE: u64 = 200;
const MAX_ACTION_ID_BYTES: usize = 64;

#[derive(Deserialize)]
pub(super) struct GameQuery {
    game_id: Option<String>,
}

#[derive(Serialize)]
pub(super) struct View {
    #[serde(flatten)]
    state: ccl_wire::State,
    pub new_events: Vec<Event>,
}

pub(super) async fn map(
    State(app): Shared,
    Caller(account): Caller,
    Query(query): Query<GameQuery>,
) -> Reply<GameMap> {
    let feed = app.feed(account, query.game_id).await?;
    Ok(Data(GameMap::new(&feed.setup, &feed.snapshots.borrow().state.tasks)))
}

pub(super) async fn current(State(app): Shared, Caller(account): Caller) -> Reply<View> {
    let feed = app.feed(account, None).await?;
    let snapshot = feed.snapshots.borrow().clone();
    let after = feed.presence.polled.load(Relaxed);
    let (mut view, last_seq) = app.view(&feed, &snapshot, after).await?;
    feed.presence.polled.fetch_max(last_seq, Relaxed);
    view.add_spotted(&snapshot, feed.presence.note_poll(snapshot.state.tick));
    Ok(Data(view))
}

pub(super) async fn action(
    State(app): Shared,
    Caller(account): Caller,
    Body(action): Body<Value>,
) -> Reply<Done> {
    app.act(account, None, action).await.map(Data)
}

pub(super) async fn leave(State(app): Shared, Caller(account): Caller) -> Reply<Value> {
    app.engine.call(move |engine| engine.leave_game(account, false)).await.map(|()| Data(json!({})))
}

pub(super) async fn fast_forward(State(app): Shared, Caller(account): Caller) -> Reply<Value> {
    app.engine.call(move |engine| engine.fast_forward(account)).await.map(|()| Data(json!({})))
}

pub(super) async fn forfeit(State(app): Shared, Caller(account): Caller) -> Reply<Value> {
    app.engine.call(move |engine| engine.leave_game(account, true)).await.map(|()| Data(json!({})))
}

impl App {
    pub(super) async fn feed(&self, account: AccountId, game_id: Option<String>) -> Result<Feed, ApiError> {
        let game_id = game_id.filter(|_| self.options.extensions);
        self.engine.call(move |engine| engine.feed(account, game_id.as_deref())).await
    }

    /// The state with the next events after a sequence number, and the number of the last of them.
    pub(super) async fn view(
        &self,
        feed: &Feed,
        snapshot: &Snapshot,
        after: u64,
    ) -> Result<(View, u64), ApiError> {
        let after = after.min(snapshot.last_seq);
        let last = snapshot.last_seq.min(after + MAX_EVENTS_AT_ONCE);
        let new_events = match after.checked_sub(snapshot.last_seq - snapshot.events.len() as u64) {
            Some(skipped) => snapshot.events[skipped as usize..][..(last - after) as usize].to_vec(),
            None => {
                let (game, seat) = (feed.game, feed.seat);
                self.reader.read(move |db| db.events(game, seat, after, last)).await?
            }
        };
        Ok((View { state: ccl_wire::State::new(&snapshot.state, &feed.setup), new_events }, last))
    }

    /// Queues an action at once. Its result comes when its tick has been committed.
    pub(super) fn act(
        &self,
        account: AccountId,
        game: Option<GameKey>,
        action: Value,
    ) -> impl Future<Output = Result<Done, ApiError>> + use<> {
        let queued = self
            .read_action(action)
            .map(|action| self.engine.call(move |engine| engine.act(account, game, action)));
        async move {
            let committed = queued?.await?;
            let result = committed.await.map_err(|_| ApiError::BUSY)?;
            result.map_err(|reason| ApiError::invalid(Code::ActionFailed, reason))
        }
    }

    fn read_action(&self, action: Value) -> Result<ccl_wire::Action, ApiError> {
        let invalid =
            |cause: String| ApiError::invalid(Code::ActionFailed, format!("invalid_action: {cause}"));
        let mut action: ccl_wire::Action =
            ccl_wire::from_value(action).map_err(|error| invalid(error.to_string()))?;
        if !self.options.extensions {
            (action.action_id, action.meeting_id) = (None, None);
        }
        if action.action_id.as_ref().is_some_and(|id| id.len() > MAX_ACTION_ID_BYTES) {
            return Err(invalid(format!("`action_id` is over {MAX_ACTION_ID_BYTES} bytes")));
        }
        Ok(action)
    }
}

impl View {
    /// Adds the latest sighting of each player since `after_tick`. Sightings have no sequence number.
    pub fn add_spotted(&mut self, snapshot: &Snapshot, after_tick: u32) {
        self.new_events.extend(snapshot.spotted.iter().filter(|event| event.tick > after_tick).cloned());
    }
}
