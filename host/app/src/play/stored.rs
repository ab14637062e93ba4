//! What the account has kept of a game: its own recording, and the whole story if the server gave it.

use std::io::{self, Cursor};

use ccl_error::{AtPath, Result};
use ccl_owner::story;
use ccl_recording::{Header, Reader, Writer};
use ccl_store::{Game, Store};
use serde_json::Value;

use crate::account::lobby;
use crate::workspace::accounts::Account;

/// From the database, which has it while the game is under way too.
pub fn recording(store: &Store, game: &Game) -> Result<Reader<Cursor<Vec<u8>>>> {
    let parts = store.log(game.id)?;
    let join = || -> io::Result<_> {
        let mut writer = Writer::new(Vec::new(), &Header::live(&game.server_id))?;
        parts.iter().try_for_each(|part| writer.append(part))?;
        Reader::new(Cursor::new(writer.finish()?)).map_err(io::Error::other)
    };
    join().at(store.path())
}

/// The reel with everything. The server is asked for that of the latest game, if none was kept.
pub fn whole_story(account: &Account, store: &Store, game: &Game) -> Result<Option<Vec<Value>>> {
    let folder = account.recordings();
    let kept = story::read(&folder, game)?;
    if kept.is_some() || store.latest_game()?.is_some_and(|latest| latest.id != game.id) {
        return Ok(kept);
    }
    match lobby::visit(account, async |lobby| story::fetch(lobby, game, &folder).await) {
        Ok(fetched) => Ok(fetched),
        Err(error) => {
            // The result says that it has the player's own view alone.
            tracing::debug!(error.message, "the story cannot be fetched");
            story::read(&folder, game)
        }
    }
}
