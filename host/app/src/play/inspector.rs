//! The live page with the inspector. The arena knows nothing of modules, so the Owner serves this one on
//! loopback: it passes on the arena's reel, and adds what the account's own modules did.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Html;
use axum::routing::get;
use axum::{Json, Router};
use ccl_client::Lobby;
use ccl_error::{AtPath, Code, Result};
use ccl_page::{Entry, LiveInspection};
use ccl_store::{GameId, Store};
use ccl_wire::Key;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::stored;
use crate::workspace::accounts::Account;
use crate::workspace::files;

const MAX_ENTRIES_PER_REPLY: usize = 20_000;
const SIGNATURE_CHARS: usize = 32;

struct Inspector {
    account: Account,
    lobby: Lobby,
    /// It is opened by the first request, so an Owner that nobody watches pays nothing.
    history: Mutex<Option<History>>,
}

struct History {
    store: Store,
    game: GameId,
    last_log_id: i64,
    live: LiveInspection,
    /// Once the game has ended.
    whole: Option<Vec<Entry>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Place {
    reel: Option<String>,
    after: i64,
    /// How many of the inspector's entries the page has.
    inspected: usize,
}

/// Serves the page until the Tokio runtime ends. It keeps its port where it can, so a link outlives an Owner.
pub(crate) async fn start(account: &Account, lobby: Lobby) -> Result<()> {
    let (file, earlier_port) = (port_file(account), port(account)?.unwrap_or(0));
    let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, earlier_port)).await {
        Ok(listener) => listener,
        Err(_) => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.at(&file)?,
    };
    let port = listener.local_addr().at(&file)?.port();
    if port != earlier_port {
        files::write(&file, port.to_string().as_bytes())?;
    }
    let routes = Router::new()
        .route(&format!("{}/spectate/reel", ccl_wire::PREFIX), get(reel))
        .route("/watch", get(Html(ccl_page::LIVE_PAGE)))
        .fallback(axum::response::Redirect::temporary("/watch"))
        .with_state(Arc::new(Inspector { account: account.clone(), lobby, history: Mutex::default() }));
    tokio::spawn(axum::serve(listener, routes).into_future());
    Ok(())
}

/// The page's address for one of the account's spectator tokens. None if its Owner serves no page.
pub(super) fn link(account: &Account, token: &str) -> Result<Option<String>> {
    let signature = signature(account, token);
    Ok(port(account)?.map(|port| format!("http://127.0.0.1:{port}/watch#token={token}.{signature}")))
}

/// A token alone may have been passed to friends, or be another player's. This proves who made the link.
fn signature(account: &Account, token: &str) -> String {
    ccl_manifest::sha256_hex(format!("{token} {}", account.key.expose()).as_bytes())[..SIGNATURE_CHARS]
        .to_owned()
}

fn port_file(account: &Account) -> PathBuf {
    account.folder().join("inspector.port")
}

fn port(account: &Account) -> Result<Option<u16>> {
    Ok(files::read_text_if_there(&port_file(account))?.and_then(|port| port.parse().ok()))
}

async fn reel(
    State(inspector): State<Arc<Inspector>>,
    headers: HeaderMap,
    Query(place): Query<Place>,
) -> Result<Json<Value>, StatusCode> {
    let bearer = headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));
    let signed = bearer.and_then(|bearer| bearer.rsplit_once('.'));
    let (token, _) = signed
        .filter(|(token, given)| signature(&inspector.account, token) == *given)
        .ok_or(StatusCode::UNAUTHORIZED)?;
    let spectator = inspector.lobby.clone().with_key(Key::new(token));
    let mut reply =
        spectator.reel(place.reel.as_deref(), place.after).await.map_err(|error| match error.code() {
            Code::Unauthorized => StatusCode::UNAUTHORIZED,
            _ => StatusCode::BAD_GATEWAY,
        })?;

    // With another reel, the page starts again from nothing.
    let known = if reply.reel == place.reel { place.inspected } else { 0 };
    let game_id = reply.game_id.clone();
    let read = tokio::task::spawn_blocking(move || inspector.entries_after(game_id.as_deref(), known)).await;
    let entries = read.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?.map_err(|error| {
        tracing::warn!(error.message, "the inspector cannot read the game");
        StatusCode::INTERNAL_SERVER_ERROR
    })?;
    let inspected = known + entries.len();
    reply.more |= entries.len() == MAX_ENTRIES_PER_REPLY;
    reply.entries.extend(entries);
    let mut data = json!(reply);
    data["inspected"] = inspected.into();
    Ok(Json(json!({ "success": true, "data": data })))
}

impl Inspector {
    fn entries_after(&self, game_id: Option<&str>, known: usize) -> Result<Vec<Value>> {
        let mut history = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        let history = match &mut *history {
            Some(history) => history,
            none => none.insert(History {
                store: self.account.store()?,
                game: 0,
                last_log_id: 0,
                live: LiveInspection::default(),
                whole: None,
            }),
        };
        let entries = history.catch_up(&self.account, game_id)?;
        Ok(entries.iter().skip(known).take(MAX_ENTRIES_PER_REPLY).map(|entry| json!(entry)).collect())
    }
}

impl History {
    /// All of the inspector's entries so far, if the server's game is the latest that is stored.
    fn catch_up(&mut self, account: &Account, game_id: Option<&str>) -> Result<&[Entry]> {
        let latest = self.store.latest_game()?;
        let Some(game) = latest.filter(|game| Some(game.server_id.as_str()) == game_id) else {
            return Ok(&[]);
        };
        if game.id != self.game {
            (self.game, self.last_log_id, self.live, self.whole) =
                (game.id, 0, LiveInspection::default(), None);
        }
        if game.ended_ms.is_some() && self.whole.is_none() {
            self.whole = Some(stored::inspection(account, &self.store, &game)?);
        }
        if self.whole.is_none() {
            for (id, blob) in self.store.log_after(game.id, self.last_log_id)? {
                self.last_log_id = id;
                self.live.follow(&blob).at(self.store.path())?;
            }
        }
        Ok(self.whole.as_deref().unwrap_or(self.live.entries()))
    }
}
