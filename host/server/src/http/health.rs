//! Whether the arena can run its games, for a supervisor, a proxy or a player's client.

use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use ccl_error::Code;
use serde::Serialize;

use super::Shared;
use super::addresses::Peer;
use super::exchange::{Data, Reply};
use crate::api_error::ApiError;

pub(super) const PATH: &str = "/health";

/// Many ticks long, and shorter than a supervisor usually waits.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Serialize)]
pub(super) struct Health {
    status: &'static str,
    live_games: usize,
}

/// The question goes through the games' own thread, so a thread that is stuck fails it.
pub(super) async fn health(State(app): Shared, Extension(Peer(peer)): Extension<Peer>) -> Reply<Health> {
    app.spectators.admit(peer)?;
    let stuck =
        ApiError::new(StatusCode::SERVICE_UNAVAILABLE, Code::ArenaFailed, "the arena's games do not move");
    tokio::time::timeout(ANSWER_TIMEOUT, app.engine.call(|engine| engine.health()))
        .await
        .map_err(|_| stuck)??;
    Ok(Data(Health { status: "ok", live_games: app.engine.stats().live_games }))
}
