use std::collections::HashMap;
use std::time::Duration;

use ccl_client::{ActionResult, Connection, Ending, Error, Frame, Lobby, Order, Position, Timing, Update};
use ccl_game::map::Plan;
use ccl_game::{Action, Event, State};

use super::arena::{TIMEOUT, with_timeout};
use super::bots::{COUNT_INTERVAL_TICKS, COUNTING_SEAT};

pub const TIMING: Timing = Timing {
    silence: Duration::from_secs(1),
    first_backoff: Duration::from_millis(5),
    max_backoff: Duration::from_millis(50),
    order_lifetime: TIMEOUT,
};

/// A client that remembers all it is told.
pub struct Player {
    connection: Connection,
    pub game_id: String,
    pub map: Option<Plan>,
    pub frame: Option<Box<Frame>>,
    pub events: Vec<Event>,
    pub caught_up: usize,
    pub outcomes: HashMap<String, ActionResult>,
    pub losses: Vec<Error>,
    pub restorations: usize,
    pub gaps: usize,
    pub ending: Option<Ending>,
}

impl Player {
    pub async fn in_match(lobby: &Lobby) -> Self {
        lobby.join_queue(Some("test-model")).await.unwrap();
        with_timeout(lobby.wait_for_game()).await.unwrap();
        Self::join(lobby, None).await
    }

    /// The position goes through JSON, as a stored one does.
    pub async fn join(lobby: &Lobby, position: Option<&Position>) -> Self {
        let stored = serde_json::from_value(serde_json::json!(position)).unwrap();
        let mut player = Self {
            connection: lobby.connect(stored, TIMING),
            game_id: String::new(),
            map: None,
            frame: None,
            events: Vec::new(),
            caught_up: 0,
            outcomes: HashMap::new(),
            losses: Vec::new(),
            restorations: 0,
            gaps: 0,
            ending: None,
        };
        player.until(|player| player.frame.is_some() || player.ending.is_some()).await;
        player
    }

    pub async fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        with_timeout(async {
            while !holds(self) {
                let update = self.connection.updates.recv().await;
                self.note(update.unwrap_or_else(|| panic!("the game ended first: {:?}", self.ending)));
            }
        })
        .await;
    }

    fn note(&mut self, update: Update) {
        match update {
            Update::Joined { game_id, setup, .. } => {
                (self.game_id, self.map) = (game_id, Some(setup.map.plan().clone()))
            }
            Update::Frame(mut frame) => {
                assert!(self.frame.as_ref().is_none_or(|last| last.state.tick <= frame.state.tick));
                self.caught_up += if frame.catch_up { frame.events.len() } else { 0 };
                self.events.append(&mut frame.events);
                self.frame = Some(frame);
            }
            Update::Outcome { id, outcome } => drop(self.outcomes.insert(id, outcome)),
            Update::LinkLost(error) => self.losses.push(error),
            Update::LinkRestored => self.restorations += 1,
            Update::Gap { .. } => self.gaps += 1,
            Update::Ended(ending) => self.ending = Some(ending),
        }
    }

    pub fn state(&self) -> &State {
        &self.frame.as_ref().unwrap().state
    }

    /// Closes the connection, and keeps what a store would.
    pub fn disconnect(self) -> (Position, Vec<Event>) {
        (self.frame.unwrap().position, self.events)
    }

    pub async fn play_ticks(&mut self, ticks: u32) {
        let goal = self.state().tick + ticks;
        self.until(|player| player.state().tick >= goal).await;
    }

    pub async fn play_to_the_end(&mut self) -> Ending {
        self.until(|player| player.ending.is_some()).await;
        self.ending.take().unwrap()
    }

    pub fn send(&self, order: &Order) {
        self.connection.actions.send(order.clone()).unwrap();
    }

    pub async fn outcome(&mut self, order: &Order) -> ActionResult {
        self.until(|player| player.outcomes.contains_key(&order.id)).await;
        self.outcomes.remove(&order.id).unwrap()
    }

    pub async fn order(&mut self, order: &Order) -> ActionResult {
        self.send(order);
        self.outcome(order).await
    }

    pub async fn must(&mut self, action: Action) {
        let outcome = self.order(&Order::new(action)).await;
        assert!(matches!(outcome, ActionResult::Accepted(_)), "{outcome:?}");
    }

    /// Reports the body, and uses up the turn and the vote.
    pub async fn hold_meeting(&mut self) {
        self.must(Action::Report).await;
        self.until(|player| player.state().is_your_turn()).await;
        self.must(Action::Skip).await;
        self.until(|player| player.state().is_voting()).await;
        self.must(Action::Vote { seat: None }).await;
        self.until(|player| player.state().meeting.is_none()).await;
    }
}

pub fn said_by(seat: u32, events: &[Event]) -> Vec<&str> {
    let own = events.iter().filter(|event| event.seat("speaker_seat") == Some(seat));
    own.filter_map(|event| event.text("text")).collect()
}

pub fn spoken_counts(events: &[Event]) -> Vec<u32> {
    said_by(COUNTING_SEAT, events).iter().map(|text| text.parse().unwrap()).collect()
}

pub fn assert_every_count_came_once(events: &[Event]) {
    let spoken_counts = spoken_counts(events);
    assert!(!spoken_counts.is_empty());
    assert_eq!(
        spoken_counts,
        (0..spoken_counts.len() as u32).map(|nth| nth * COUNT_INTERVAL_TICKS).collect::<Vec<_>>()
    );
}
