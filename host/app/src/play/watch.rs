//! A page that shows the account's game.

use std::io;
use std::path::PathBuf;

use ccl_client::Lobby;
use ccl_error::{AtPath, Code, Error, Result};
use ccl_recording::{Header, Reader, Writer};
use ccl_wire::{Key, SpectatorEntries};
use serde::Serialize;
use serde_json::{Value, json};

use super::no_game;
use crate::account::{self, lobby};
use crate::text::ShownPath;
use crate::workspace::accounts::Account;
use crate::workspace::config::EMBEDDED;
use crate::workspace::{Context, files};

/// Far more than a game of some hours fills.
const MAX_REPLIES: usize = 512;

#[derive(Debug, Serialize)]
pub struct WatchPage {
    pub url: Option<String>,
    /// The file, unless a server has the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<ShownPath>,
}

/// The live page, if a server is up. Otherwise, or with `out`, the latest game so far as one file.
pub fn watch(context: &Context, out: Option<PathBuf>) -> Result<WatchPage> {
    let account = &account::in_use(context)?;
    // The embedded arena is up only while an Owner is.
    let is_served = account.server != EMBEDDED || account.owner()?.is_some();
    if is_served && out.is_none() {
        return lobby::visit(account, async |lobby| {
            let path = lobby.spectator_token().await?.path;
            let base = lobby.url().as_str().trim_end_matches('/');
            Ok(WatchPage { url: Some(format!("{base}/{}", path.trim_start_matches('/'))), page: None })
        });
    }
    let SpectatorEntries { game_id, mut entries, .. } = lobby::visit(account, download)?;
    let game_id = game_id.ok_or_else(no_game)?;
    entries.extend(inspection(account, &game_id)?);
    let path = out.unwrap_or_else(|| account.recordings().join("latest.html"));
    files::write_shared(&path, ccl_page::replay_page(&entries).as_bytes())?;
    let path = std::path::absolute(&path).at(&path)?;
    let url = url::Url::from_file_path(&path).ok().map(String::from);
    Ok(WatchPage { url, page: Some(path.into()) })
}

async fn download(lobby: &Lobby) -> Result<SpectatorEntries> {
    let spectator = lobby.clone().with_key(Key::new(&lobby.spectator_token().await?.token));
    let mut whole = SpectatorEntries::default();
    for _ in 0..MAX_REPLIES {
        let mut next = spectator.reel(whole.reel.as_deref(), whole.after).await?;
        if next.reel == whole.reel {
            whole.entries.append(&mut next.entries);
            next.entries = whole.entries;
        }
        whole = next;
        if !whole.more {
            return Ok(whole);
        }
    }
    let hint = "Run `ccl replay FILE --html OUT` on the game's recording; `ccl data path` says where it is.";
    Err(Error::new(Code::GameTooLong, "the server has more of this game than a page can hold", hint))
}

/// The server knows nothing of modules, and the account's database does.
fn inspection(account: &Account, game_id: &str) -> Result<Vec<Value>> {
    let store = account.store()?;
    let Some(game) = store.latest_game()?.filter(|game| game.server_id == game_id) else {
        return Ok(Vec::new());
    };
    let parts = store.log(game.id)?;
    let join = || -> io::Result<_> {
        let mut writer = Writer::new(Vec::new(), &Header::live(game_id))?;
        parts.iter().try_for_each(|part| writer.append(part))?;
        Reader::new(io::Cursor::new(writer.finish()?)).map_err(io::Error::other)
    };
    let recording = join().at(store.path())?;
    Ok(ccl_page::inspection_of(recording).iter().map(|entry| json!(entry)).collect())
}
