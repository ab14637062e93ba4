//! A finished game's whole story, as the server gives it.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read};
use std::path::{Path, PathBuf};

use ccl_client::Lobby;
use ccl_error::{AtPath, Code, Error, Result};
use ccl_store::Game;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::NamedTempFile;

const VERSION: u64 = 1;
const MAX_ID_CHARS: usize = 32;
/// Above the longest reel that a client downloads.
const MAX_STORY_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct StoredStory {
    version: u64,
    /// The server's name for the game.
    game_id: String,
    #[serde(default)]
    entries: Vec<Value>,
}

/// Its folder is beside that of the `recordings`. The name has the server's id, since a database that was set
/// aside had games of the same numbers.
pub fn file(recordings: &Path, game: &Game) -> PathBuf {
    let id = String::from_iter(game.server_id.chars().filter(char::is_ascii_alphanumeric).take(MAX_ID_CHARS));
    recordings.with_file_name("stories").join(format!("game-{}-{id}.json.gz", game.id))
}

/// Downloads and keeps it. None if the server gives no stories, or none of this game now.
pub async fn fetch(lobby: &Lobby, game: &Game, recordings: &Path) -> Result<Option<Vec<Value>>> {
    let reel = match lobby.story().await {
        Ok(reel) if reel.game_id.as_ref() == Some(&game.server_id) && !reel.more => reel,
        Err(error) if error.is_transient() => return Err(error.into()),
        _ => return Ok(None),
    };
    let story = StoredStory { version: VERSION, game_id: game.server_id.clone(), entries: reel.entries };
    let path = file(recordings, game);
    let folder = path.parent().expect("it is in a folder");
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let mut packed =
            BufWriter::new(GzEncoder::new(NamedTempFile::new_in(folder)?, Compression::default()));
        serde_json::to_writer(&mut packed, &story)?;
        packed.into_inner()?.finish()?.persist(&path)?;
        Ok(())
    };
    write().at(&path)?;
    Ok(Some(story.entries))
}

/// None if none was kept.
pub fn read(recordings: &Path, game: &Game) -> Result<Option<Vec<Value>>> {
    let path = file(recordings, game);
    if !path.exists() {
        return Ok(None);
    }
    let unpacked = BufReader::new(GzDecoder::new(File::open(&path).at(&path)?).take(MAX_STORY_BYTES));
    let story: StoredStory = serde_json::from_reader(unpacked).map_err(|error| {
        let hint = "Move the file away. The game can still be reviewed from your own view.";
        Error::new(Code::FileDamaged, format!("{} is damaged: {error}", path.display()), hint)
    })?;
    if story.version > VERSION {
        let message = format!(
            "{} has format version {}, and this ccl reads up to {VERSION}",
            path.display(),
            story.version
        );
        return Err(Error::new(Code::FormatTooNew, message, "Update ccl. The file has not been changed."));
    }
    Ok((story.game_id == game.server_id).then_some(story.entries))
}
