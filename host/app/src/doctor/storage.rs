//! Room on the workspace's disk, and damaged games in its arenas.

use ccl_error::{AtPath, Code, Error, Result};
use ccl_server::DamagedGame;

use super::Finding;
use super::Status::{Problem, Warning};
use crate::account::lobby;
use crate::arena::serve;
use crate::text::bytes;
use crate::workspace::Context;

/// One game, with the logs of its two databases, can take this much.
const ROOM_TO_PLAY_BYTES: u64 = 16 << 20;
/// Compiled modules take some megabytes each.
const COMFORTABLE_ROOM_BYTES: u64 = 128 << 20;

pub(super) fn disk(context: &Context) -> Finding {
    let folder = context.workspace.state();
    let free = match fs4::available_space(&folder).at(&folder) {
        Ok(free) => free,
        Err(error) => return Finding::of("disk", Warning, Err(error)),
    };
    let detail = format!("{} free", bytes(free));
    if free >= COMFORTABLE_ROOM_BYTES {
        return Finding::of("disk", Warning, Ok(detail));
    }
    let hint = "Free some space on the workspace's disk. `ccl data prune --keep 0` deletes your old games.";
    let status = if free < ROOM_TO_PLAY_BYTES { Problem } else { Warning };
    Finding::of("disk", status, Err(Error::new(Code::DiskFull, format!("only {detail}"), hint)))
}

/// One finding for each damaged game of the embedded arena, and of the one that `arena serve` runs here.
pub(super) fn games(context: &Context) -> Vec<Finding> {
    let account = context.existing_account().ok().flatten();
    let embedded = account.map(|account| lobby::embedded_database(account.folder()));
    let mut findings = Vec::new();
    for database in embedded.into_iter().chain([serve::database(context)]).filter(|file| file.exists()) {
        match ccl_server::damaged_games(&database) {
            Err(error) => findings.push(Finding::of("games", Problem, Err(error.into()))),
            Ok(games) => findings.extend(games.into_iter().map(|game| {
                Finding::of("games", Warning, describe(game).map_err(|error| error.about(database.display())))
            })),
        }
    }
    findings
}

fn describe(DamagedGame { game_id, cause, is_set_aside }: DamagedGame) -> Result<String> {
    let (state, hint) = match is_set_aside {
        true => (
            "was set aside",
            "Nothing is left to do: any stakes were returned. Check the disk if it happens again.",
        ),
        false => (
            "cannot go on",
            "Start the arena, or run `ccl join`. That sets the game aside and returns any stakes.",
        ),
    };
    Err(Error::new(Code::GameSetAside, format!("game {game_id} {state}: {cause}"), hint))
}
