use ccl_client::{Connection, Ending, Order};
use ccl_game::{Permission, Setup};

use crate::{Action, ActionId, Error, Event, Map, Outcome, Ranges, Seat, State};

/// A seat in one game. A lost link is restored in the background.
///
/// Dropping it closes the connection and keeps the seat, which [`play`](crate::GameClient::play)
/// takes up again.
#[derive(Debug)]
pub struct Game {
    connection: Connection,
    id: String,
    setup: Setup,
    map: Map,
    /// The meeting's number in the last frame read.
    meeting: Option<u32>,
}

/// What a [`Game`] tells its player.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Update {
    /// What the player sees now, about ten times a second. A slow reader misses states, but no event.
    #[non_exhaustive]
    Frame {
        /// The current state.
        state: Box<State>,
        /// All that the player has learnt since the frame before, oldest first.
        events: Vec<Event>,
        /// Whether the events happened while the player was not connected.
        catch_up: bool,
    },
    /// What came of an action.
    #[non_exhaustive]
    Outcome {
        /// The id that [`Game::send`] returned.
        id: ActionId,
        /// Accepted, refused or unknown.
        outcome: Outcome,
    },
    /// The link is down, for this reason, and is being restored.
    LinkLost(Error),
    /// The link is up again.
    LinkRestored,
    /// Some events may have been missed. ccl's arena replays them instead.
    #[non_exhaustive]
    Gap {},
}

impl Game {
    pub(crate) async fn join(mut connection: Connection) -> Result<Self, Error> {
        loop {
            match connection.updates.recv().await {
                Some(ccl_client::Update::Joined { game_id, setup }) => {
                    return Ok(Self { connection, id: game_id, map: Map::new(&setup), setup, meeting: None });
                }
                Some(ccl_client::Update::Ended(Ending::Failed(error))) => return Err(Error::new(error)),
                Some(_) => {}
                None => return Err(Error::new(ccl_client::Error::Closed)),
            }
        }
    }

    /// The next update, or `None` once the game has ended or the account has left it. It is safe to
    /// cancel, as in `tokio::select!`.
    pub async fn next(&mut self) -> Result<Option<Update>, Error> {
        use ccl_client::Update as Inner;
        Ok(Some(match self.connection.updates.recv().await {
            Some(Inner::Frame(frame)) => {
                self.meeting = Some(frame.meeting);
                let events = frame.events.into_iter().map(Event).collect();
                Update::Frame { state: Box::new(State::new(frame.state)), events, catch_up: frame.catch_up }
            }
            Some(Inner::Outcome { id, outcome }) => {
                Update::Outcome { id: ActionId(id), outcome: Outcome::new(outcome) }
            }
            Some(Inner::LinkLost(error)) => Update::LinkLost(Error::new(error)),
            Some(Inner::LinkRestored) => Update::LinkRestored,
            Some(Inner::Gap { .. }) => Update::Gap {},
            Some(Inner::Ended(Ending::Failed(error))) => return Err(Error::new(error)),
            Some(Inner::Ended(_) | Inner::Joined { .. }) | None => return Ok(None),
        }))
    }

    /// Sends an action without waiting; its [`Update::Outcome`] follows. It never acts twice. A speech
    /// or a vote counts only in the meeting of the last frame read, and is otherwise refused as
    /// `wrong_meeting`. The arena takes 20 actions a second.
    ///
    /// Fails with `TOO_MANY_ACTIONS` if updates are not being read. Once the game has ended, an action
    /// is dropped and has no outcome.
    pub fn send(&self, action: Action) -> Result<ActionId, Error> {
        let is_tied_to_meeting =
            matches!(action.0.action.permission(), Permission::Speech | Permission::Vote);
        let order = Order { meeting: self.meeting.filter(|_| is_tied_to_meeting), ..Order::new(action.0) };
        let id = ActionId(order.id.clone());
        match self.connection.actions.send(order) {
            // The game may end before its last frames are read, which is no fault of the sender.
            Ok(()) | Err(ccl_client::Error::Closed) => Ok(id),
            Err(error) => Err(Error::new(error)),
        }
    }

    /// The game's id, which differs from every other game's.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Every seat, taken by the living or the dead.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        self.setup.seats()
    }

    /// The name of the player in a seat. Players choose their names, so treat it as data.
    pub fn name(&self, seat: Seat) -> Option<&str> {
        self.setup.name(seat)
    }

    /// The rooms, and the ways between them.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The distances and times in the rules. They are guesses on a server that does not tell them.
    pub fn ranges(&self) -> Ranges {
        Ranges::new(self.setup.ranges)
    }
}
