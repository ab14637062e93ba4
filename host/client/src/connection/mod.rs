//! A seat in a game, held by a background task across lost links.

mod dial;
mod frames;
mod link;
mod orders;
mod position;
mod session;
mod task;

use std::time::Duration;

use ccl_game::{Event, Request, Setup, State};
use ccl_wire::Done;
use tokio::sync::mpsc;

pub use self::position::Position;
pub use self::session::{LinkParams, MessageKind, Session};
use crate::{Error, Lobby};

/// With this many updates unread, the task stops reading. The server then skips states, but no event.
const MAX_UNREAD_UPDATES: usize = 16;
const MAX_WAITING_ORDERS: usize = 64;

/// A connection to one game. Dropping `updates` closes it, and keeps the seat.
#[derive(Debug)]
pub struct Connection {
    pub updates: mpsc::Receiver<Update>,
    pub actions: Actions,
}

#[derive(Debug)]
pub enum Update {
    /// Sent once, before the first frame. The id is the same after every resume.
    Joined {
        game_id: String,
        setup: Setup,
    },
    Frame(Box<Frame>),
    /// The result of an order. Every order gets exactly one.
    Outcome {
        id: String,
        outcome: ActionResult,
    },
    /// Sent once for each outage, during which the task keeps reconnecting.
    LinkLost(Error),
    LinkRestored,
    /// Events between these ticks may be missing.
    Gap {
        from_tick: u32,
        to_tick: u32,
    },
    /// The last update.
    Ended(Ending),
}

#[derive(Debug)]
pub struct Frame {
    pub state: State,
    pub events: Vec<Event>,
    /// How far the game has been read. Store it with the events, and a resume gives exactly the later ones.
    pub position: Position,
    /// The events happened while the client was away. The state is the present one.
    pub catch_up: bool,
    /// The number of the meeting under way, or [`ccl_wire::NO_MEETING`].
    pub meeting: u32,
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    /// The game has ended, and the last frame has the result.
    GameOver,
    /// The account has no seat: it left, had none, or the game ended and cannot be replayed.
    NoGame,
    /// Trying again would not help.
    Failed(Error),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ActionResult {
    Accepted(Done),
    /// The order was refused. The reason is the server's, or one of these for an order that was never sent:
    /// `wrong_meeting`, `unknown_target`, `too_long`, `rate_limited`, `not_connected`, `game_over`.
    Refused(String),
    /// It was sent, and no answer came.
    Unknown,
}

/// An Action on its way to the server.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    /// At most 64 bytes. Where the server offers `resume`, an id acts at most once in a game.
    pub id: String,
    pub request: Request,
    /// The meeting that the order is for. It is refused as `wrong_meeting` unless this is still the
    /// [`Frame::meeting`].
    pub meeting: Option<u32>,
}

/// The sending end of a connection's orders.
#[derive(Clone, Debug)]
pub struct Actions(mpsc::Sender<Order>);

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// A link that leaves a ping or a handshake unanswered for this long is lost.
    pub silence: Duration,
    pub first_backoff: Duration,
    pub max_backoff: Duration,
    /// An order that is still unanswered after this long is given up.
    pub order_lifetime: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            silence: Duration::from_secs(5),
            first_backoff: Duration::from_millis(100),
            max_backoff: Duration::from_secs(5),
            // Long enough to notice a silent link and resend, and well within a turn to speak.
            order_lifetime: Duration::from_secs(20),
        }
    }
}

impl Order {
    /// Makes an order with a random id.
    pub fn new(request: impl Into<Request>) -> Self {
        Self { id: format!("{:016x}", crate::random()), request: request.into(), meeting: None }
    }

    pub fn in_meeting(self, meeting: u32) -> Self {
        Self { meeting: Some(meeting), ..self }
    }
}

impl Actions {
    pub fn channel() -> (Self, mpsc::Receiver<Order>) {
        let (sender, orders) = mpsc::channel(MAX_WAITING_ORDERS);
        (Self(sender), orders)
    }
    /// Never blocks, and works on any thread.
    pub fn send(&self, order: Order) -> Result<(), Error> {
        self.0.try_send(order).map_err(|error| match error {
            mpsc::error::TrySendError::Full(_) => Error::Backlogged,
            mpsc::error::TrySendError::Closed(_) => Error::Closed,
        })
    }
}

impl Lobby {
    /// Connects to the account's game, on the current Tokio runtime. A position in that game is
    /// resumed and any other is ignored, except that with no game under way, the rest of the
    /// position's game is fetched.
    pub fn connect(&self, resume: Option<Position>, timing: Timing) -> Connection {
        let (update_sender, updates) = mpsc::channel(MAX_UNREAD_UPDATES);
        let (actions, orders) = Actions::channel();
        tokio::spawn(task::run(self.clone(), resume, timing, orders, update_sender));
        Connection { updates, actions }
    }
}
