//! What the engine shares with the tasks that serve one player's seat.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ccl_game::{Event, EventType, Seat, Setup, State};
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::store::GameKey;

/// How long a player counts as present after a poll. The published guide has a client poll every second.
const PRESENT_AFTER_POLL: Duration = Duration::from_secs(3);

/// A seat's view of a committed tick. A slow reader skips some, and reads their events from the
/// database, so nothing queues up for it.
#[derive(Default)]
pub(crate) struct Snapshot {
    pub state: State,
    pub meeting: u32,
    pub last_seq: u64,
    /// The events that are new in this tick. The last one has the number `last_seq`.
    pub events: Vec<Event>,
    /// The latest `player_spotted` of each player.
    pub spotted: Vec<Event>,
}

#[derive(Clone)]
pub(crate) struct Feed {
    pub game: GameKey,
    pub game_id: String,
    pub seat: Seat,
    pub setup: Arc<Setup>,
    /// Closed once the game has ended or the player has left.
    pub snapshots: watch::Receiver<Arc<Snapshot>>,
    pub presence: Arc<Presence>,
}

#[derive(Default)]
pub(crate) struct Presence {
    /// The last event given to `/game/current`.
    pub polled: AtomicU64,
    /// The last event given to a stream that does not resume.
    pub streamed: AtomicU64,
    contacts: Mutex<Contacts>,
}

#[derive(Default)]
struct Contacts {
    stream: Option<CancellationToken>,
    /// The time of the last poll, and the tick that it returned.
    last_poll: Option<(Instant, u32)>,
}

impl Presence {
    pub fn new(polled: u64, streamed: u64) -> Self {
        Self { polled: polled.into(), streamed: streamed.into(), contacts: Mutex::default() }
    }

    pub fn cursors(&self) -> (u64, u64) {
        (self.polled.load(Relaxed), self.streamed.load(Relaxed))
    }

    /// Ends the seat's earlier stream: an action stuck in it must not arrive after its resend.
    pub fn begin_stream(&self, stream: &CancellationToken) -> DropGuard {
        if let Some(earlier) = self.contacts().stream.replace(stream.clone()) {
            earlier.cancel();
        }
        stream.clone().drop_guard()
    }

    /// Records a poll, and returns the tick of the previous one.
    pub fn note_poll(&self, tick: u32) -> u32 {
        self.contacts().last_poll.replace((Instant::now(), tick)).map_or(0, |(_, tick)| tick)
    }

    pub fn is_present(&self) -> bool {
        let contacts = self.contacts();
        contacts.stream.as_ref().is_some_and(|stream| !stream.is_cancelled())
            || contacts.last_poll.is_some_and(|(at, _)| at.elapsed() < PRESENT_AFTER_POLL)
    }

    fn contacts(&self) -> MutexGuard<'_, Contacts> {
        self.contacts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Snapshot {
    /// The sightings so far, with those of a move that is under way or has just stopped.
    pub fn spotted_with(&self, next: &State, setup: &Setup) -> Vec<Event> {
        let mut spotted = self.spotted.clone();
        for seen in next.players.iter().filter(|_| next.you.moving || self.state.you.moving) {
            spotted.retain(|event| event.seat("spotted_seat") != Some(seen.seat));
            spotted.push(
                Event::new(EventType::PlayerSpotted, next.tick)
                    .with("spotted_name", setup.name(seen.seat))
                    .with("spotted_seat", seen.seat)
                    .with("spotted_x", seen.at.x)
                    .with("spotted_y", seen.at.y)
                    .with("spotted_room", seen.room.as_str()),
            );
        }
        spotted
    }
}
