//! Reviewing a finished game, and the record of all of them.

use std::collections::BTreeMap;

use ccl_error::{Code, Error, Result};
use ccl_game::{Event, EventType, Name, Role};
use ccl_store::{Game, GameId, Store};
use serde::Serialize;

use super::{fresh_store, no_game, stored};
use crate::account;
use crate::replay::review::{GameReview, story_of};
use crate::workspace::Context;

/// Of the finished games that the account has stored, training included.
#[derive(Debug, Default, Serialize)]
pub struct PlayerRecord {
    #[serde(flatten)]
    pub overall: Results,
    pub roles: BTreeMap<Name, Results>,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Results {
    pub games: u32,
    pub won: u32,
    /// Drawn games count here.
    pub lost: u32,
    /// Left before the end, and never settled.
    pub unknown: u32,
}

/// That game, or else the latest that is finished. With `full` it has every claim.
pub fn of_game(context: &Context, game: Option<GameId>, full: bool) -> Result<GameReview> {
    let account = account::in_use(context)?;
    let store = fresh_store(&account)?;
    let game = finished_game(&store, game)?;
    let story = match stored::whole_story(&account, &store, &game)? {
        Some(entries) => {
            // A later server may have entries that this ccl does not know.
            let known = entries.into_iter().filter_map(|entry| serde_json::from_value(entry).ok());
            story_of(&Vec::from_iter(known))?
        }
        None => {
            let mut story = story_of(&ccl_page::reel_of(stored::recording(&account, &store, &game)?))?;
            story.merge_events(sent_votes(&store, &game)?);
            story
        }
    };
    Ok(GameReview::new(Some(game.id), &story, game.seat, full, context.language()?))
}

pub fn record(context: &Context) -> Result<PlayerRecord> {
    let store = fresh_store(&account::in_use(context)?)?;
    let mut record = PlayerRecord::default();
    for game in store.games()? {
        let Some(state) = store.latest_state(game.id)? else { continue };
        if !is_finished(&store, &game)? {
            continue;
        }
        let has_won = has_won(&store, &game, &state.you.role)?;
        for results in [&mut record.overall, record.roles.entry(state.you.role).or_default()] {
            results.games += 1;
            match has_won {
                Some(true) => results.won += 1,
                Some(false) => results.lost += 1,
                None => results.unknown += 1,
            }
        }
    }
    Ok(record)
}

fn finished_game(store: &Store, wanted: Option<GameId>) -> Result<Game> {
    let candidates = match wanted {
        Some(game) => vec![store.game(game)?],
        None => store.games()?,
    };
    for game in candidates.iter().rev() {
        if is_finished(store, game)? {
            return Ok(game.clone());
        }
    }
    let game = candidates.last().ok_or_else(no_game)?.id;
    let hint = "Run it again after `game_over`. Until then, `ccl brief` shows what you know.";
    Err(Error::new(Code::GameInProgress, format!("game {game} has not ended"), hint))
}

/// The store closes a game a moment after its `game_over`, once it is settled.
fn is_finished(store: &Store, game: &Game) -> Result<bool> {
    Ok(game.ended_ms.is_some() || store.last_of(game.id, &EventType::GameOver)?.is_some())
}

fn has_won(store: &Store, game: &Game, role: &str) -> Result<Option<bool>> {
    if let Some(settled) = store.last_of(game.id, &EventType::GameSettled)? {
        return Ok(settled.event.fields.get("you_won").and_then(serde_json::Value::as_bool));
    }
    let over = store.last_of(game.id, &EventType::GameOver)?;
    let winner = over.as_ref().and_then(|over| over.event.text("winner"));
    Ok(Role::from_id(role)
        .zip(winner)
        .map(|(role, winner)| [role.id(), role.faction().id()].contains(&winner)))
}

/// Those that the agent cast by command, which a recording of 0.8.0 lacks.
fn sent_votes(store: &Store, game: &Game) -> Result<Vec<Event>> {
    let events = store.events_of(game.id)?.into_iter().map(|stored| stored.event);
    let sent =
        events.filter(|event| event.kind == EventType::ActionSent && event.text("action") == Some("vote"));
    let vote = |sent: Event| {
        Event::new(EventType::Vote, sent.tick)
            .with("voter_seat", game.seat)
            .with("target_seat", sent.seat("seat"))
    };
    Ok(sent.map(vote).collect())
}
