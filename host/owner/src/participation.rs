//! Follows the account through the queue, a room and a game.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use ccl_client::Lobby;
use ccl_error::{Code, Error, Result};
use ccl_game::{Event, EventType, Role};
use ccl_wire::{Extension, Participation, Room, Status, TrainingMode};
use tokio::time::sleep;

use crate::owner::{Shared, Stage};
use crate::{LoadTime, seat};

/// The published guide asks for a poll every 2 s. ccl's arena allows faster polls.
const PUBLISHED_POLL_INTERVAL: Duration = Duration::from_secs(2);
const ARENA_POLL_INTERVAL: Duration = Duration::from_millis(200);
const FIRST_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// What an Owner is started for.
#[derive(Clone, Debug)]
pub enum Intent {
    /// Goes on with whatever the account is doing.
    Rejoin,
    Match {
        llm_model: Option<String>,
    },
    CreateRoom,
    JoinRoom {
        code: String,
    },
    Training {
        mode: TrainingMode,
        begins_at_once: bool,
        /// For the game that begins at once.
        role: Option<Role>,
    },
    /// Follows the inner intent if the account is idle, and otherwise rejoins.
    UnlessUnderWay(Box<Intent>),
    /// Quits a game that has no Owner, and stores how it was settled.
    Leave,
}

pub(crate) async fn follow(shared: &Arc<Shared>, intent: Intent) -> Result<()> {
    if matches!(intent, Intent::Leave) {
        leave(&shared.lobby).await?;
        return seat::close_unfinished(shared).await;
    }
    // Compiling comes before the queue, so that no game begins without its player.
    let modules = shared.load_modules(LoadTime::BeforeGame).await?;
    for problem in &modules.problems {
        shared.writer.notice(Code::ModuleUnusable, problem).await?;
    }
    let is_rejoining = matches!(intent, Intent::Rejoin);
    let Some(mut current) = first_status(shared, is_rejoining).await? else { return Ok(()) };
    let has_played_out = current.status != Status::InGame && seat::play_out_unfinished(shared).await?;
    if has_played_out && !is_rejoining {
        // Without this notice, the earlier game's `game_over` would be mistaken for the end of the new one.
        let message = "That was the end of an earlier game. Go on reading: yours is still to come.";
        shared.writer.notice(Code::EarlierGameEnded, message).await?;
    }
    if current.status == Status::Idle && is_rejoining && !has_played_out && !shared.had_unread {
        let hint = "Run `ccl start match`, `ccl start room` or `ccl start training`.";
        return Err(Error::new(Code::NotParticipating, "the account is in no queue, room or game", hint));
    }
    if begin(&shared.lobby, intent, &current).await? {
        current = shared.lobby.participation().await?;
    }

    let (mut previous, mut pause) = (Participation::default(), FIRST_POLL_INTERVAL);
    let mut played = None;
    loop {
        // A lobby can learn of a game's end later than its players do.
        if current.status == Status::InGame && played.as_ref() != Some(&current.game_id) {
            played = Some(current.game_id.clone());
            seat::play(shared).await?;
            if current.room.is_none() {
                return Ok(());
            }
        } else {
            shared.stage.send_replace(Stage::Waiting);
            shared.changes.mark_synced();
            if current.status != Status::InGame
                && let Some(event) = change_event(&previous, &current)
            {
                shared.writer.commit_event(event).await?;
            }
            if current.status == Status::Idle {
                return Ok(());
            }
            shared.is_in_lobby.store(true, Ordering::Relaxed);
            let is_ours = shared.lobby.require(Extension::Participation).await.is_ok();
            pause = if is_ours { (pause * 2).min(ARENA_POLL_INTERVAL) } else { PUBLISHED_POLL_INTERVAL };
            shared.unless_exiting(sleep(pause)).await;
        }
        let Some(next) = poll_status(shared).await? else { return Ok(()) };
        previous = std::mem::replace(&mut current, next);
    }
}

/// Fetches the account's status for the first time. A wrong address fails at once, but a player with an
/// unfinished game waits for its server.
async fn first_status(shared: &Shared, is_rejoining: bool) -> Result<Option<Participation>> {
    match shared.lobby.participation().await {
        Err(error) if error.is_transient() && is_rejoining && seat::has_unfinished(shared).await? => {
            poll_status(shared).await
        }
        found => Ok(Some(found?)),
    }
}

/// Fetches the account's status, retrying through an outage. Returns `None` if the Owner is told to exit.
async fn poll_status(shared: &Shared) -> Result<Option<Participation>> {
    let (mut is_lost, mut pause) = (false, ARENA_POLL_INTERVAL);
    while let Some(found) = shared.unless_exiting(shared.lobby.participation()).await {
        if found.as_ref().is_err_and(ccl_client::Error::is_transient) != is_lost {
            is_lost = !is_lost;
            let kind = if is_lost { EventType::ConnectionLost } else { EventType::ConnectionRestored };
            shared.writer.commit_event(Event::new(kind, 0)).await?;
        }
        if !is_lost {
            return Ok(Some(found?));
        }
        shared.unless_exiting(sleep(pause)).await;
        pause = (pause * 2).min(PUBLISHED_POLL_INTERVAL);
    }
    Ok(None)
}

/// Joins the queue or the room that the intent names. Returns whether it sent the lobby a request.
async fn begin(lobby: &Lobby, mut intent: Intent, current: &Participation) -> Result<bool> {
    let is_idle = current.status == Status::Idle;
    while let Intent::UnlessUnderWay(inner) = intent {
        intent = if is_idle { *inner } else { Intent::Rejoin };
    }
    let is_in =
        |code: &str| current.room.as_ref().is_some_and(|room| room.code.eq_ignore_ascii_case(code.trim()));
    match intent {
        Intent::Rejoin | Intent::Leave | Intent::UnlessUnderWay(_) => return Ok(false),
        Intent::JoinRoom { code } if is_in(&code) => return Ok(false),
        _ if !is_idle => {
            let hint = "Run `ccl join` to go on with it, or `ccl game quit` to leave it.";
            return Err(Error::new(
                Code::AlreadyParticipating,
                format!("the account is already in a {}", place(current)),
                hint,
            ));
        }
        Intent::Match { llm_model } => drop(lobby.join_queue(llm_model.as_deref()).await?),
        Intent::CreateRoom => drop(lobby.create_room(None).await?),
        Intent::JoinRoom { code } => drop(lobby.join_room(&code).await?),
        Intent::Training { mode, begins_at_once, role } => {
            lobby.create_room(Some(mode)).await?;
            if begins_at_once {
                start_round(lobby, role).await?;
            }
        }
    }
    Ok(true)
}

/// The role holds for this game alone.
async fn start_round(lobby: &Lobby, role: Option<Role>) -> Result<()> {
    let Some(role) = role else { return Ok(lobby.start_room().await.map(drop)?) };
    lobby.lock_role(Some(role.id())).await?;
    lobby.start_room().await?;
    Ok(lobby.lock_role(None).await.map(drop)?)
}

/// The event that tells how the account's queue or room has changed, if it has.
fn change_event(previous: &Participation, current: &Participation) -> Option<Event> {
    let Some(Room { code, training, is_owner, members, seats, .. }) = &current.room else {
        return (current.status == Status::Queued && previous.status != Status::Queued)
            .then(|| Event::new(EventType::QueueJoined, 0));
    };
    let kind = match &previous.room {
        Some(old)
            if previous.status == Status::Room && (&old.members, old.is_owner) == (members, *is_owner) =>
        {
            return None;
        }
        Some(_) if previous.status == Status::Room => EventType::RoomChanged,
        _ => EventType::RoomJoined,
    };
    let event = Event::new(kind, 0).with("code", code.as_str()).with("is_owner", *is_owner);
    let event = event.with("training", training.is_some()).with("mode", serde_json::json!(training));
    Some(event.with("players", members.len()).with("seats", *seats))
}

fn place(participation: &Participation) -> &'static str {
    match participation.status {
        Status::Idle => "nothing",
        Status::Queued => "queue",
        Status::Room => "room",
        Status::InGame => "game",
    }
}

/// Leaves the queue, room or game, and says which it was.
pub async fn leave(lobby: &Lobby) -> Result<&'static str> {
    let mut current = lobby.participation().await?;
    if current.status == Status::Queued {
        let left = lobby.leave_queue().await;
        // The match may have been made meanwhile.
        match lobby.participation().await? {
            later if later.status == Status::InGame => current = later,
            _ => left?,
        }
    }
    match current.status {
        Status::InGame => match lobby.forfeit().await {
            Err(ccl_client::Error::Unsupported(_)) => lobby.leave_game().await.map_err(|error| match error {
                ccl_client::Error::Refused { .. } if !error.is_transient() => Error::new(
                    Code::UnsupportedByServer,
                    "this server lets only the dead leave, so the seat is held until death or the game's end",
                    "Play on, or run `ccl game quit` again once dead.",
                ),
                error => error.into(),
            })?,
            left => left?,
        },
        Status::Idle | Status::Queued | Status::Room => {}
    }
    if current.room.is_some() {
        lobby.leave_room().await?;
    }
    Ok(place(&current))
}
