//! Games that cannot go on. Each is set aside by itself, and the others are served as before.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use ccl_arena::Rules;
use ccl_wire::Settlement;
use rusqlite::ffi::{SQLITE_CONSTRAINT_PRIMARYKEY, SQLITE_CONSTRAINT_UNIQUE};
use rusqlite::{ErrorCode, Result};

use super::hosted::HostedGame;
use super::settle::STAKE_BEANS;
use crate::Error;
use crate::store::{Db, GameKey};

/// How long [`damaged_games`] goes on naming a game that was set aside.
const REPORTED_FOR_SECS: u32 = 7 * 24 * 60 * 60;

#[derive(Clone, Debug)]
pub struct DamagedGame {
    pub game_id: String,
    pub cause: String,
    /// Otherwise it will be, when its arena next starts.
    pub is_set_aside: bool,
}

/// The games that cannot be loaded, and those that were set aside lately. It changes nothing, and the arena
/// may be running.
pub fn damaged_games(database: &Path) -> Result<Vec<DamagedGame>, Error> {
    let find = || {
        let db = Db::open_read_only(database)?;
        let describe =
            |key, cause, is_set_aside| Ok(DamagedGame { game_id: db.public_id(key)?, cause, is_set_aside });
        let mut found = Vec::new();
        for key in db.live_games()? {
            let cause = load(&db, key, |rules| db.rules(rules).map(Arc::new))?.err();
            found.extend(cause.map(|cause| describe(key, cause, false)));
        }
        found.extend(
            db.set_aside_within(REPORTED_FOR_SECS)?
                .into_iter()
                .map(|(key, cause)| describe(key, cause, true)),
        );
        found.into_iter().collect::<Result<_>>()
    };
    find().map_err(|error| Error::database(database, error))
}

/// The game, or else what is wrong with it. The outer error is one of the storage, which is no game's fault.
pub(super) fn load(
    db: &Db,
    key: GameKey,
    rules: impl FnOnce(i64) -> Result<Arc<Rules>>,
) -> Result<Result<HostedGame, String>> {
    match contain(|| HostedGame::load(db, key, rules)) {
        Ok(Ok(hosted)) => Ok(Ok(hosted)),
        Ok(Err(error)) => cause_in_game(error).map(Err),
        Err(cause) => Ok(Err(cause)),
    }
}

/// The cause, if one game's own rows made a query fail. Any other error comes back as it is.
pub(super) fn cause_in_game(error: rusqlite::Error) -> Result<String> {
    let is_in_game = error.sqlite_error().is_none_or(|failure| {
        failure.code == ErrorCode::DatabaseCorrupt
            || [SQLITE_CONSTRAINT_PRIMARYKEY, SQLITE_CONSTRAINT_UNIQUE].contains(&failure.extended_code)
    });
    if is_in_game { Ok(format!("its stored data is damaged ({error})")) } else { Err(error) }
}

/// Runs `work`, and turns its panic into a cause.
pub(super) fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("the arena's code panicked ({})", message.unwrap_or("with no message"))
    })
}

/// Ends a game with no result, and returns its stakes. Gives the warning for the arena's operator.
pub(super) fn set_aside(db: &Db, key: GameKey, cause: &str) -> Result<String> {
    let game_id = db.public_id(key)?;
    let stake = if db.is_match(key)? { STAKE_BEANS } else { 0 };
    let settlement = Settlement {
        game_id: Some(game_id.clone()),
        all_roles: serde_json::json!([]),
        reason: Some(Settlement::SET_ASIDE.into()),
        ..Settlement::default()
    };
    for account in db.accounts_in(key)? {
        db.add_beans(account, stake)?;
        db.save_settlement(key, account, &settlement)?;
    }
    db.mark_set_aside(key, cause)?;
    db.close_game(key)?;
    Ok(format!("Game {game_id} was set aside, and any stakes were returned: {cause}."))
}
