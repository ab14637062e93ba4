//! A page that shows the account's game.

use std::path::PathBuf;

use ccl_client::Lobby;
use ccl_error::{AtPath, Code, Error, Result};
use ccl_owner::{Request, Status};
use ccl_store::{Game, GameId, Store};
use ccl_wire::{Spectating, SpectatorEntries};
use serde::Serialize;
use serde_json::{Value, json};

use super::{inspector, no_game, stored};
use crate::account::{self, lobby};
use crate::text::ShownPath;
use crate::workspace::accounts::Account;
use crate::workspace::config::EMBEDDED;
use crate::workspace::{Context, files};

#[derive(Debug, Serialize)]
pub struct WatchPage {
    pub url: Option<String>,
    /// The live page with the inspector, on this machine, while an Owner runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inspector_url: Option<String>,
    /// The file, unless a server has the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<ShownPath>,
}

/// The live page, if a server is up. Otherwise, or with `game` or `out`, one file of a game.
pub fn watch(context: &Context, game: Option<GameId>, out: Option<PathBuf>) -> Result<WatchPage> {
    let account = &account::in_use(context)?;
    // The embedded arena is up only while an Owner is.
    let is_served = account.server != EMBEDDED || account.owner()?.is_some();
    if is_served && game.is_none() && out.is_none() {
        return live_page(account);
    }
    let store = account.store()?;
    let (entries, name) = match game {
        Some(game) => (stored_reel(account, &store, &store.game(game)?)?, format!("game-{game}.html")),
        None => (latest_reel(account, &store)?, "latest.html".into()),
    };
    let path = out.unwrap_or_else(|| account.recordings().join(name));
    files::write_shared(&path, ccl_page::replay_page(&entries).as_bytes())?;
    let path = std::path::absolute(&path).at(&path)?;
    let url = url::Url::from_file_path(&path).ok().map(String::from);
    Ok(WatchPage { url, inspector_url: None, page: Some(path.into()) })
}

pub(crate) fn live_page(account: &Account) -> Result<WatchPage> {
    // An Owner that answers is serving its page too.
    let has_owner = account.owner()?.is_some_and(|owner| owner.ask::<Status>(&Request::Status).is_ok());
    lobby::visit(account, async |lobby| {
        let Spectating { token, path } = lobby.spectator_token().await?;
        let inspector_url = if has_owner { inspector::link(account, &token)? } else { None };
        let on_arena =
            format!("{}/{}", lobby.url().as_str().trim_end_matches('/'), path.trim_start_matches('/'));
        // Nobody else can reach the embedded arena, so its own link has no use beside the inspector's.
        let url = inspector_url.clone().filter(|_| account.server == EMBEDDED).or(Some(on_arena));
        Ok(WatchPage { url, inspector_url, page: None })
    })
}

/// The whole story if the server gave it, and else the player's own view.
fn stored_reel(account: &Account, store: &Store, game: &Game) -> Result<Vec<Value>> {
    let (mut entries, more) = match stored::whole_story(account, store, game)? {
        Some(story) => (story, stored::inspection(account, store, game)?),
        None => (Vec::new(), ccl_page::reel_of(stored::recording(account, store, game)?)),
    };
    entries.extend(more.iter().map(|entry| json!(entry)));
    Ok(entries)
}

/// The server knows nothing of modules, so the inspector's entries come from the account's database.
fn latest_reel(account: &Account, store: &Store) -> Result<Vec<Value>> {
    let SpectatorEntries { game_id, mut entries, .. } = lobby::visit(account, download)?;
    let game_id = game_id.ok_or_else(no_game)?;
    if let Some(game) = store.latest_game()?.filter(|game| game.server_id == game_id) {
        let inspection = stored::inspection(account, store, &game)?;
        entries.extend(inspection.iter().map(|entry| json!(entry)));
    }
    Ok(entries)
}

async fn download(lobby: &Lobby) -> Result<SpectatorEntries> {
    let reel = lobby.whole_reel().await?;
    if reel.more {
        let hint =
            "Run `ccl replay FILE --html OUT` on the game's recording; `ccl data path` says where it is.";
        return Err(Error::new(
            Code::GameTooLong,
            "the server has more of this game than a page can hold",
            hint,
        ));
    }
    Ok(reel)
}
