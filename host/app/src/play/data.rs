//! The account's stored games.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use ccl_error::{AtPath, Code, Error, Result};
use ccl_store::{Game, GameId, Pruned};
use serde::Serialize;

use super::no_game;
use crate::account::{self, lobby};
use crate::modules::kept;
use crate::text::{ShownPath, bytes};
use crate::workspace::Context;
use crate::workspace::accounts::Account;

/// More than deleting one long game writes.
const ROOM_TO_PRUNE_BYTES: u64 = 4 << 20;

#[derive(Debug, Serialize)]
pub struct DataPaths {
    pub path: ShownPath,
    pub database: ShownPath,
    pub recordings: ShownPath,
    pub games: usize,
}

#[derive(Debug, Serialize)]
pub struct Exported {
    pub path: ShownPath,
    pub game: GameId,
    pub lines: usize,
}

#[derive(Debug, Serialize)]
pub struct PruneResult {
    pub deleted: Pruned,
    pub deleted_module_files: usize,
    pub kept_games: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

pub fn paths(context: &Context) -> Result<DataPaths> {
    let account = account::in_use(context)?;
    let store = account.store()?;
    Ok(DataPaths {
        path: account.folder().into(),
        database: store.path().into(),
        recordings: account.recordings().into(),
        games: store.games()?.len(),
    })
}

/// Writes a game, or the latest, as JSON Lines. Only with `force` may `out` exist.
pub fn export(context: &Context, out: &Path, game: Option<GameId>, force: bool) -> Result<Exported> {
    let store = account::in_use(context)?.store()?;
    let game = match game {
        Some(game) => store.game(game)?.id,
        None => store.latest_game()?.ok_or_else(no_game)?.id,
    };
    let file = match if force { File::create(out) } else { File::create_new(out) } {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            let hint = "Give another `--out`, or add `--force`.";
            return Err(Error::new(Code::FileExists, format!("{} exists", out.display()), hint));
        }
        file => file.at(out)?,
    };
    let mut file = BufWriter::new(file);
    let (names, _) = store.names_and_ranges(game)?;
    let lines = store.export(game, |state| ccl_mailbox::state_json(state, &names), &mut file)?;
    file.flush().at(out)?;
    Ok(Exported { path: out.into(), game, lines })
}

/// Deletes all but the newest `keep` games, and the module files that only they needed.
pub fn prune(context: &Context, keep: usize) -> Result<PruneResult> {
    let account = account::in_use(context)?;
    let mut warnings = Vec::new();
    // Even deleting from a database takes a little room. Compiled modules can always be made again.
    let cache = context.workspace.root().join(&context.config()?.cache_dir);
    if cache.is_dir() && fs4::available_space(&cache).at(&cache)? < ROOM_TO_PRUNE_BYTES {
        let freed = bytes(ccl_sandbox::clear_cache(&cache).at(&cache)?);
        warnings.push(format!("The disk was full, so {freed} of compiled modules were deleted first."));
    }
    let store = account.store()?;
    // The files go first, for the same reason.
    store.old_games(keep)?.iter().try_for_each(|game| delete_files(&account, game))?;
    let deleted = store.prune(keep)?;
    let arena = lobby::embedded_database(account.folder());
    match arena.exists().then(|| ccl_server::prune(&arena, keep)) {
        None | Some(Ok(ccl_server::Pruned { shrunk: true, .. })) => {}
        Some(Ok(_)) => {
            warnings.push(format!("The disk had no room to shrink {}. Run this again.", arena.display()))
        }
        Some(Err(ccl_server::Error::InUse(_))) => {
            warnings.push("The embedded arena is running, so its own copy of the games stays.".into());
        }
        Some(Err(error)) => return Err(error.into()),
    }
    let deleted_module_files = ccl_hub::Store::new(account.folder()).prune()? + kept::prune(context)?;
    Ok(PruneResult { deleted, deleted_module_files, kept_games: store.games()?.len(), warnings })
}

fn delete_files(account: &Account, game: &Game) -> Result<()> {
    let folder = account.recordings();
    for file in [ccl_owner::recording_file(&folder, game.id), ccl_owner::story::file(&folder, game)] {
        if file.exists() {
            fs::remove_file(&file).at(&file)?;
        }
    }
    let transcripts = ccl_agent_driver::transcripts_of(account.folder(), game.id);
    if transcripts.exists() { fs::remove_dir_all(&transcripts).at(&transcripts) } else { Ok(()) }
}
