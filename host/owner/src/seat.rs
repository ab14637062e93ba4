//! Plays one game: connects, passes updates to the Runtime's thread, and stores the settlement.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use ccl_client::{Connection, Ending, Timing, Update};
use ccl_error::{Code, Result};
use ccl_game::{Event, EventType};
use ccl_store::{Batch, Game, GameId, Store};
use ccl_wire::{Extension, Settlement};
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use crate::LoadTime;
use crate::engine::{self, Engine, EngineDeps, GameStart, Message, unfinished};
use crate::owner::{Shared, Stage};
use crate::writer::{notice, owner_event};
use crate::{errors, watch};

const MAX_WAITING_MESSAGES: usize = 64;
/// A server may settle a moment after the game, and an arena that all have left must first play it out.
const SETTLEMENT_TRIES: u32 = 12;
const SETTLEMENT_RETRY: Duration = Duration::from_millis(250);
/// The next game of a room may be waiting.
const STORY_TIME: Duration = Duration::from_secs(5);

pub(crate) async fn has_unfinished(shared: &Shared) -> Result<bool> {
    Ok(shared.writer.ask(unfinished).await?.is_some())
}

/// Fetches the rest of a game that ended while no Owner ran. False if there is none.
pub(crate) async fn play_out_unfinished(shared: &Arc<Shared>) -> Result<bool> {
    let is_unfinished = has_unfinished(shared).await?;
    if is_unfinished {
        play(shared).await?;
    }
    Ok(is_unfinished)
}

pub(crate) async fn play(shared: &Arc<Shared>) -> Result<()> {
    shared.stage.send_replace(Stage::Joining);
    let played = hold_seat(shared).await;
    shared.stage.send_replace(Stage::Waiting);
    played?;
    if shared.is_exiting() { Ok(()) } else { close_unfinished(shared).await }
}

async fn hold_seat(shared: &Arc<Shared>) -> Result<()> {
    let modules = shared.load_modules(LoadTime::BeforeGame).await?;
    let stored = shared.writer.ask(unfinished).await?;
    let position = stored.as_ref().and_then(|(_, saved)| Some(saved.as_ref()?.position.clone()));
    let Connection { mut updates, actions } = shared.lobby.connect(position, Timing::default());

    let (sender, inbox) = mpsc::channel(MAX_WAITING_MESSAGES);
    let mut joined = None;
    let ((server_id, setup), seat) = loop {
        let Some(Some(update)) = shared.unless_exiting(updates.recv()).await else { return Ok(()) };
        match update {
            Update::Joined { game_id, setup } => joined = Some((game_id, setup)),
            Update::Ended(ending) => return result_of(ending),
            Update::LinkLost(_) => {
                shared.writer.commit_event(Event::new(EventType::ConnectionLost, 0)).await?
            }
            Update::LinkRestored => {
                shared.writer.commit_event(Event::new(EventType::ConnectionRestored, 0)).await?
            }
            update => {
                let seat = if let Update::Frame(frame) = &update { Some(frame.state.you.seat) } else { None };
                sender.try_send(Message::Update(update)).map_err(errors::internal)?;
                if let Some(seat) = seat {
                    break (joined.ok_or_else(|| errors::internal("a frame came before its game"))?, seat);
                }
            }
        }
    };
    let remembers_ids = shared.lobby.require(Extension::Resume).await.is_ok();
    let recordings = shared.recordings.clone();
    let begin = move |store: &Store| {
        let (game, saved) = match stored {
            Some((game, saved)) if game.server_id == server_id => (game.id, saved),
            other => {
                other.map_or(Ok(()), |(game, _)| close(store, game.id, None, &recordings))?;
                (store.begin_game(&server_id, seat, &setup)?, None)
            }
        };
        GameStart::new(store, game, seat, setup, saved)
    };
    let start = shared.writer.ask(begin).await?;

    let seed = getrandom::u64().map_err(errors::internal)?;
    let deps = EngineDeps { modules, actions, writer: shared.writer.clone(), remembers_ids, seed };
    let (ended, end) = oneshot::channel();
    let runtime = thread::Builder::new().name("runtime".into()).stack_size(shared.stack_bytes);
    runtime
        .spawn(move || ended.send(engine::run(Engine::new(start, deps), inbox)))
        .map_err(errors::internal)?;
    shared.stage.send_replace(Stage::Playing(sender.clone()));
    let has_heard = AtomicBool::new(true);
    let playing = async {
        tokio::select! {
            result = forward(shared, &mut updates, &sender, &has_heard) => result,
            Err(error) = watch::arena(shared, &has_heard) => Err(error),
        }
    };
    let result = shared.unless_exiting(playing).await.unwrap_or(Ok(()));
    // If it cannot be sent, the thread has ended already, and says why below.
    drop(sender.send(Message::End).await);
    end.await.map_err(|_| errors::internal("the Runtime's thread panicked"))?.and(result)
}

async fn forward(
    shared: &Shared,
    updates: &mut mpsc::Receiver<Update>,
    engine: &mpsc::Sender<Message>,
    has_heard: &AtomicBool,
) -> Result<()> {
    loop {
        let message = match timeout(engine::SILENCE_TIMEOUT, updates.recv()).await {
            Ok(Some(Update::Ended(ending))) => return result_of(ending),
            // The server hangs up on a player who quits, which is no outage.
            Ok(Some(Update::LinkLost(_))) if shared.quitting.try_lock().is_err() => continue,
            Ok(Some(update)) => Message::Update(update),
            Ok(None) => return Ok(()),
            Err(_) => Message::Silence,
        };
        has_heard.fetch_or(matches!(message, Message::Update(Update::Frame(_))), Ordering::Relaxed);
        if engine.send(message).await.is_err() {
            return Ok(());
        }
    }
}

fn result_of(ending: Ending) -> Result<()> {
    match ending {
        Ending::GameOver | Ending::NoGame => Ok(()),
        Ending::Failed(error) => Err(error.into()),
    }
}

/// Stores the unfinished game's settlement and recording. A game counts as unfinished until its settlement
/// is committed, so a kill cannot lose it.
pub(crate) async fn close_unfinished(shared: &Shared) -> Result<()> {
    let Some((game, _)) = shared.writer.ask(unfinished).await? else { return Ok(()) };
    let (settled, recordings) = (settlement(shared, &game).await, shared.recordings.clone());
    let id = game.id;
    watch::require_folder(shared)?;
    shared.writer.ask(move |store| close(store, id, settled, &recordings)).await?;
    // The server has it only until the account's next game. A review can do without it.
    match timeout(STORY_TIME, crate::story::fetch(&shared.lobby, &game, &shared.recordings)).await {
        Ok(Ok(_)) => {}
        Ok(Err(error)) => tracing::warn!(error.message, "the game's story was not kept"),
        Err(_) => tracing::warn!("the game's story took too long to download"),
    }
    Ok(())
}

async fn settlement(shared: &Shared, game: &Game) -> Option<Settlement> {
    for _ in 0..SETTLEMENT_TRIES {
        match shared.lobby.settlement().await {
            Ok(found) => {
                let is_numbered = shared.lobby.require(Extension::Resume).await.is_ok();
                let is_of_another =
                    is_numbered && found.game_id.as_ref().is_some_and(|id| *id != game.server_id);
                return (!is_of_another).then_some(found);
            }
            Err(error) => tracing::debug!(%error, "no settlement yet"),
        }
        tokio::time::sleep(SETTLEMENT_RETRY).await;
    }
    None
}

fn close(
    store: &Store,
    game: GameId,
    settled: Option<Settlement>,
    recordings: &std::path::Path,
) -> Result<()> {
    let written = engine::write_recording(store, game, recordings);
    if let Err(failure) = &written {
        tracing::warn!(failure.message, "the game's recording was not written, so the database keeps it");
    }
    let tick = store.latest_state(game)?.map_or(0, |state| state.tick);
    let events = settled
        .iter()
        .flat_map(settlement_events)
        .map(|event| owner_event(Event { tick, ..event }))
        .collect();
    store.commit(game, &Batch { events, ends_game: true, drops_log: written.is_ok(), ..Batch::default() })?;
    Ok(())
}

fn settlement_events(settlement: &Settlement) -> impl Iterator<Item = Event> {
    let message = "The arena could not go on with this game, and set it aside. It has no winner, and any stake \
        was returned.";
    let is_set_aside = settlement.reason.as_deref() == Some(Settlement::SET_ASIDE);
    let settled = Event::new(EventType::GameSettled, 0)
        .with("you_won", settlement.you_won)
        .with("beans_change", settlement.beans_change)
        .with("elo_change", settlement.elo_change);
    is_set_aside.then(|| notice(Code::GameSetAside, message)).into_iter().chain([settled])
}
