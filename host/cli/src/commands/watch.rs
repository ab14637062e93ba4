//! `game watch`, and the replay pages that other commands write.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ccl_client::{Footage, Key, Lobby};
use ccl_recording::{Header, Reader, Writer};
use serde_json::{Value, json};

use crate::account::Account;
use crate::config::EMBEDDED;
use crate::error::{CliError, Result};
use crate::output::Printed;
use crate::{files, lobby};

/// Far more than a game of some hours fills.
const MAX_REPLIES: usize = 512;

#[derive(clap::Args)]
pub struct Args {
    /// Save your latest game so far as one file, with the inspector for your modules
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
}

impl Args {
    pub fn run(self, account: &Account) -> Result<Printed> {
        // The embedded arena is up only while an Owner is.
        let is_served = account.server != EMBEDDED || account.owner()?.is_some();
        if is_served && self.html.is_none() {
            return lobby::visit(account, async |lobby| {
                let path = lobby.spectator_token().await?.path;
                let base = lobby.url().as_str().trim_end_matches('/');
                Ok(Printed::json(json!({"url": format!("{base}/{}", path.trim_start_matches('/'))})))
            });
        }
        let Footage { game_id, mut entries, .. } = lobby::visit(account, download)?;
        let game_id = game_id.ok_or_else(super::look::no_game)?;
        entries.extend(inspection(account, &game_id)?);
        let path = self.html.unwrap_or_else(|| account.recordings().join("latest.html"));
        files::write_shared(&path, ccl_page::replay_page(&entries).as_bytes())?;
        let path = std::path::absolute(&path).map_err(|error| CliError::io(&path, &error))?;
        let url = url::Url::from_file_path(&path).ok().map(String::from);
        Ok(Printed::json(json!({"url": url, "page": path.to_string_lossy()})))
    }
}

pub fn write_page(recording: Reader<impl Read>, path: &Path) -> Result<()> {
    let reel = ccl_page::reel_of(recording);
    if reel.is_empty() {
        let hint = "Give a recording that holds some of a game.";
        return Err(CliError::new("NOTHING_RECORDED", "the recording ends before its game begins", hint));
    }
    files::write_shared(path, ccl_page::replay_page(&reel).as_bytes())
}

async fn download(lobby: &Lobby) -> Result<Footage> {
    let spectator = lobby.clone().with_key(Key::new(&lobby.spectator_token().await?.token));
    let mut whole = Footage::default();
    for _ in 0..MAX_REPLIES {
        let mut next = spectator.footage(whole.reel.as_deref(), whole.after).await?;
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
    Err(CliError::new("GAME_TOO_LONG", "the server has more of this game than a page can hold", hint))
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
    let recording = join().map_err(|error| CliError::io(store.path(), &error))?;
    Ok(ccl_page::inspection_of(recording).iter().map(|entry| json!(entry)).collect())
}
