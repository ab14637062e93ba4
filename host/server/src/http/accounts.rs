use axum::extract::State;
use axum::http::StatusCode;
use ccl_error::Code;
use ccl_wire::{Competition, Profile, Settlement, Standing};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::exchange::{Body, Caller, Data, Reply};
use crate::api_error::ApiError;
use crate::engine::BOT_PREFIX;
use crate::store::{AccountId, Db};

const MAX_NAME_CHARS: usize = 32;
const LEADERBOARD_LINES: u32 = 100;
const COMPETITION_LEADERS: u32 = 10;

#[derive(Deserialize)]
pub(super) struct Rename {
    name: String,
}

pub(super) async fn me(State(app): Shared, Caller(account): Caller) -> Reply<Profile> {
    app.reader.read(move |db| db.profile(account)).await.map(Data)
}

pub(super) async fn balance(app: Shared, caller: Caller) -> Reply<Value> {
    Ok(Data(json!({ "beans": me(app, caller).await?.0.beans })))
}

pub(super) async fn leaderboard(State(app): Shared, _: Caller) -> Reply<Vec<Standing>> {
    app.reader.read(|db| db.leaders(LEADERBOARD_LINES)).await.map(Data)
}

pub(super) async fn competition(State(app): Shared, Caller(account): Caller) -> Reply<Competition> {
    app.reader.read(move |db| db.competition(account, COMPETITION_LEADERS)).await.map(Data)
}

pub(super) async fn settlement(State(app): Shared, Caller(account): Caller) -> Reply<Settlement> {
    let (code, message) = match app.reader.read(move |db| db.last_settlement(account)).await? {
        Some(Some(settlement)) => return Ok(Data(settlement)),
        Some(None) => (Code::SettlementPending, "the game that you left has not ended yet"),
        None => (Code::NoSettlement, "you have finished no game"),
    };
    Err(ApiError::new(StatusCode::NOT_FOUND, code, message))
}

/// Renames the account. A game under way keeps the old name.
pub(super) async fn rename(
    State(app): Shared,
    Caller(account): Caller,
    Body(body): Body<Rename>,
) -> Reply<Profile> {
    let name = check_name(&body.name)?;
    let rename = app.engine.call(move |engine| {
        require_free_name(&engine.store, &name, Some(account))?;
        engine.store.rename(account, &name)?;
        Ok(engine.store.profile(account)?)
    });
    rename.await.map(Data)
}

/// Checks and trims a name. Other players' agents read it, so it may not hold markup or hidden characters.
pub(super) fn check_name(name: &str) -> Result<String, ApiError> {
    let name = name.trim();
    let lower = name.to_lowercase();
    let fault = if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        format!("a name has 1 to {MAX_NAME_CHARS} characters")
    } else if !name.chars().all(|c| c.is_alphanumeric() || " _-.".contains(c)) {
        "a name has only letters, digits, spaces, `_`, `-` and `.`".to_owned()
    } else if lower == "skip" || lower.starts_with(BOT_PREFIX) {
        format!("`skip` and names that begin with `{BOT_PREFIX}` are reserved")
    } else {
        return Ok(name.to_owned());
    };
    Err(ApiError::invalid(Code::NameInvalid, fault))
}

pub(super) fn require_free_name(db: &Db, name: &str, own: Option<AccountId>) -> Result<(), ApiError> {
    match db.account_named(name)? {
        Some(holder) if Some(holder) != own => {
            Err(ApiError::conflict(Code::NameTaken, "another account has this name"))
        }
        _ => Ok(()),
    }
}
