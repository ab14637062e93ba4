//! The spectator page, the one route that its token opens, and the story of a finished game.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, Redirect};
use axum::routing::get;
use axum::{Extension, Router};
use ccl_error::Code;
use ccl_wire::{Spectating, SpectatorEntries};
use serde::Deserialize;
use tokio::time::{Instant, sleep_until, timeout};

use super::addresses::Peer;
use super::exchange::{Caller, Data, Query, Reply, bearer};
use super::{App, Shared};
use crate::api_error::ApiError;
use crate::secret::{hash, random_hex};

const PAGE_PATH: &str = "/watch";

/// A page in a hidden tab asks once a second.
const MAX_PAGE_POLL_GAP: Duration = Duration::from_millis(1200);
const MAX_SPECTATOR_WAIT: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
pub(super) struct ReelQuery {
    reel: Option<String>,
    #[serde(default)]
    after: i64,
}

/// The page names its routes by relative paths, which hold only if its own has no slash at the end.
pub(super) fn page_routes() -> Router<Arc<App>> {
    let page = get(Html(ccl_page::LIVE_PAGE));
    let without_slash = get(Redirect::temporary(&format!("..{PAGE_PATH}")));
    Router::new()
        .route("/", page.clone())
        .route(PAGE_PATH, page)
        .route(&format!("{PAGE_PATH}/"), without_slash)
}

pub(super) async fn token(State(app): Shared, Caller(account): Caller) -> Reply<Spectating> {
    let token = format!("watch_{}", random_hex::<24>()?);
    let hash = hash(&token);
    app.engine
        .call(move |engine| Ok(engine.store.atomically(|db| db.add_spectator(account, &hash))?))
        .await?;
    // A browser sends no fragment, so the token is in no proxy's log.
    Ok(Data(Spectating { path: format!("{PAGE_PATH}#token={token}"), token }))
}

/// Serves a reel's next entries. It is limited by address, so that spectators cannot use up their player's
/// requests.
pub(super) async fn reel(
    State(app): Shared,
    Extension(Peer(peer)): Extension<Peer>,
    headers: HeaderMap,
    Query(ReelQuery { reel, after }): Query<ReelQuery>,
) -> Reply<SpectatorEntries> {
    app.spectators.admit(peer)?;
    let token = hash(bearer(&headers).unwrap_or_default().trim());
    // The player's own key works too, so that saving a page uses up no link.
    let player = app.account_of(&token);
    let reply = app.reader.read(move |db| {
        player
            .or(db.watched_account(&token)?)
            .map(|account| db.read_reel(account, reel.as_deref(), after))
            .transpose()
    });
    let unknown = "the spectator's token is missing, unknown or expired";
    let reply = reply.await?.ok_or(ApiError::new(StatusCode::UNAUTHORIZED, Code::Unauthorized, unknown))?;
    if reply.reel.is_some() && (reply.more || !reply.is_over) {
        app.next_page_poll.send_replace(Instant::now() + MAX_PAGE_POLL_GAP);
    }
    Ok(Data(reply))
}

/// The whole of the caller's latest game, which nobody gets before its end.
pub(super) async fn story(
    State(app): Shared,
    Caller(account): Caller,
    Query(ReelQuery { reel, after }): Query<ReelQuery>,
) -> Reply<SpectatorEntries> {
    let entries = app.reader.read(move |db| db.read_reel(account, reel.as_deref(), after)).await?;
    match (&entries.game_id, entries.is_over) {
        (None, _) => Err(ApiError::NO_ACTIVE_GAME),
        (Some(_), false) => Err(ApiError::conflict(Code::GameInProgress, "the game has not ended")),
        (Some(_), true) => Ok(Data(entries)),
    }
}

impl App {
    /// Waits briefly for open pages to fetch the end of the game. An embedded arena stops as its match
    /// ends, which is just when they may read all of it.
    pub async fn let_spectators_finish(&self) {
        let pages = async {
            loop {
                let due = *self.next_page_poll.borrow();
                if due <= Instant::now() {
                    return;
                }
                sleep_until(due).await;
            }
        };
        let is_over = !self.options.paused && self.engine.stats().live_games == 0;
        if is_over && timeout(MAX_SPECTATOR_WAIT, pages).await.is_err() {
            tracing::debug!("a spectator was still reading when the arena stopped");
        }
    }
}
