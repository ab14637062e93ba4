//! What the account has kept of a game: its own recording, and the whole story if the server gave it.

use std::io::{self, Cursor};

use ccl_error::{AtPath, Code, Error, Result};
use ccl_owner::story;
use ccl_recording::{Header, Reader, Writer};
use ccl_store::{Game, Store};
use serde_json::Value;

use crate::account::lobby;
use crate::workspace::accounts::Account;

/// The database has it until the game's end, and its file from then on.
pub fn recording(account: &Account, store: &Store, game: &Game) -> Result<Reader<Cursor<Vec<u8>>>> {
    let parts = store.log(game.id)?;
    if parts.is_empty() && store.game(game.id)?.ended_ms.is_some() {
        return recording_in_file(account, game);
    }
    let join = || -> io::Result<_> {
        let mut writer = Writer::new(Vec::new(), &Header::live(&game.server_id))?;
        parts.iter().try_for_each(|part| writer.append(part))?;
        Reader::new(Cursor::new(writer.finish()?)).map_err(io::Error::other)
    };
    join().at(store.path())
}

/// What the inspector shows. A player who has deleted the game's recording can still watch its story.
pub fn inspection(account: &Account, store: &Store, game: &Game) -> Result<Vec<ccl_page::Entry>> {
    match recording(account, store, game) {
        Err(error) if error.code == Code::FileNotFound => Ok(Vec::new()),
        recording => Ok(ccl_page::inspection_of(recording?)),
    }
}

fn recording_in_file(account: &Account, game: &Game) -> Result<Reader<Cursor<Vec<u8>>>> {
    let path = ccl_owner::recording_file(&account.recordings(), game.id);
    let hint = "Put the game's recording back. It is the only copy of your own view.";
    let bytes = std::fs::read(&path).at(&path).map_err(|error| error.hint(hint))?;
    let reader = Reader::new(Cursor::new(bytes)).ok();
    reader.filter(|reader| reader.header.game_id.as_ref() == Some(&game.server_id)).ok_or_else(|| {
        Error::new(
            Code::NotARecording,
            format!("{} is not the recording of game {}", path.display(), game.id),
            hint,
        )
    })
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
