use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use ccl_store::{GameId, Store};
use clap::Subcommand;
use serde_json::{Value, json};

use crate::account::Account;
use crate::context::Context;
use crate::error::{CliError, Result};
use crate::lobby;
use crate::output::Printed;

#[derive(Subcommand)]
pub enum Command {
    /// Print where the account's history and recordings are
    Path,
    /// Write a game's states and events as JSON Lines
    Export {
        /// The file to write, which must be new
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Which game, counting from 1 [default: the latest]
        #[arg(long, value_name = "N")]
        game: Option<GameId>,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Delete old games, with their events and recordings, and module files that are no longer needed
    Prune {
        /// How many of the newest games to keep
        #[arg(long, value_name = "N", default_value_t = 20)]
        keep: usize,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Printed> {
        let account = lobby::account(context)?;
        let store = account.store()?;
        Ok(Printed::json(match self {
            Self::Path => json!({
                "path": account.folder(),
                "database": store.path(),
                "recordings": account.recordings(),
                "games": store.games()?.len(),
            }),
            Self::Export { out, game, force } => export(&store, out, game, force)?,
            Self::Prune { keep } => prune(context, &account, &store, keep)?,
        }))
    }
}

fn export(store: &Store, out: PathBuf, game: Option<GameId>, force: bool) -> Result<Value> {
    let game = game
        .map_or_else(|| store.latest_game(), |game| store.game(game).map(Some))?
        .ok_or_else(super::look::no_game)?
        .id;
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists => CliError::new(
            "FILE_EXISTS",
            format!("{} exists", out.display()),
            "Give another `--out`, or add `--force`.",
        ),
        _ => CliError::io(&out, &error),
    };
    let mut file =
        BufWriter::new(if force { File::create(&out) } else { File::create_new(&out) }.map_err(failed)?);
    let (names, _) = store.names_and_ranges(game)?;
    let lines = store.export(game, |state| ccl_mailbox::state_json(state, &names), &mut file)?;
    file.flush().map_err(failed)?;
    Ok(json!({"path": out.to_string_lossy(), "game": game, "lines": lines}))
}

fn prune(context: &Context, account: &Account, store: &Store, keep: usize) -> Result<Value> {
    let before = store.games()?;
    let pruned = store.prune(keep)?;
    for game in &before[..pruned.games.min(before.len())] {
        let recording = ccl_owner::recording_file(&account.recordings(), game.id);
        if recording.exists() {
            fs::remove_file(&recording).map_err(|error| CliError::io(&recording, &error))?;
        }
        let transcripts = ccl_driver::transcripts_of(account.folder(), game.id);
        if transcripts.exists() {
            fs::remove_dir_all(&transcripts).map_err(|error| CliError::io(&transcripts, &error))?;
        }
    }
    ccl_server::prune(&lobby::embedded_database(account.folder()), keep)?;
    let module_files =
        ccl_hub::Store::new(account.folder()).prune()? + crate::recordings::prune_modules(context)?;
    Ok(json!({"deleted": pruned, "deleted_module_files": module_files, "kept_games": store.games()?.len()}))
}
