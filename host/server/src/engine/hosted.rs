//! One game with its seats. It changes in memory, is written, and is then published.

mod reels;
mod saving;

use std::sync::Arc;
use std::time::Instant;

use ccl_arena::Game;
use ccl_game::{Event, Phase, Seat, Setup};
use ccl_wire::Done;
use tokio::sync::{oneshot, watch};

use self::reels::Reels;
use super::feed::{Feed, Presence, Snapshot};
use super::seated_bot::SeatedBot;
use crate::store::{Db, GameRow, SeatRow};
use crate::{Bots, Options};

/// An action's result, or the reason for its refusal.
pub(crate) type ActionResult = Result<Done, &'static str>;

pub(super) struct HostedGame {
    pub row: GameRow,
    pub accounts: Vec<SeatRow>,
    pub game: Game,
    pub setup: Arc<Setup>,
    /// Whether anything waits for a commit.
    pub has_changed: bool,
    /// Why it cannot go on. The next commit sets it aside.
    pub failure: Option<String>,
    /// Its dead player has asked for the rest at once.
    pub is_fast_forwarded: bool,
    /// Since the last step.
    has_player_acted: bool,
    seats: Vec<SeatState>,
    reels: Reels,
    meetings: u32,
    in_meeting: bool,
    new_actions: Vec<(Seat, String, Done)>,
    answers: Vec<(oneshot::Sender<ActionResult>, ActionResult)>,
}

struct SeatState {
    seat: Seat,
    /// The sequence number of the last committed event.
    last_seq: u64,
    new_events: Vec<Event>,
    occupant: Occupant,
}

enum Occupant {
    Player {
        snapshots: watch::Sender<Arc<Snapshot>>,
        presence: Arc<Presence>,
    },
    Bot(SeatedBot),
    /// The player has left, and the next commit will record that.
    Leaving,
    Nobody,
}

impl HostedGame {
    pub fn is_over(&self) -> bool {
        self.game.outcome().is_some()
    }

    /// Runs `work`, unless the game has failed. A panic in it is a failure of this game alone.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.failure.is_some() {
            return None;
        }
        let result = super::damage::contain(|| work(self));
        result.map_err(|cause| (self.failure, self.has_changed) = (Some(cause), true)).ok()
    }

    pub fn feed(&self, seat: Seat) -> Option<Feed> {
        let Occupant::Player { snapshots, presence } = &self.seats[seat as usize - 1].occupant else {
            return None;
        };
        Some(Feed {
            game: self.row.key,
            game_id: self.row.public_id.clone(),
            seat,
            setup: self.setup.clone(),
            snapshots: snapshots.subscribe(),
            presence: presence.clone(),
        })
    }

    pub fn step(&mut self, bots: &dyn Bots, options: &Options, fast_forward_until: Instant) {
        let (mut must_wait, mut may_run_ahead) = (false, true);
        // A refused Action lets a tick pass, or the limit on Actions in a second would never lift.
        let has_acted = std::mem::take(&mut self.has_player_acted);
        for seat_state in &self.seats {
            if let Occupant::Player { presence, .. } = &seat_state.occupant {
                must_wait |= options.embedded && !presence.is_present();
                must_wait |= options.patient && !has_acted && self.game.is_waiting_for(seat_state.seat);
                may_run_ahead &=
                    !self.game.is_alive(seat_state.seat) && (options.patient || self.is_fast_forwarded);
            }
        }
        while !must_wait && !self.is_over() {
            for seat_state in &mut self.seats {
                if let Occupant::Bot(bot) = &mut seat_state.occupant {
                    bot.play(bots, &mut self.game, &self.setup, seat_state.seat);
                }
            }
            self.game.advance();
            self.collect();
            if !may_run_ahead || Instant::now() >= fast_forward_until {
                break;
            }
        }
    }

    /// Applies an action at once. Its result is held until the commit, even a refusal, since that reveals
    /// the game's state.
    pub fn act(
        &mut self,
        db: &Db,
        seat: Seat,
        action: ccl_wire::Action,
    ) -> rusqlite::Result<oneshot::Receiver<ActionResult>> {
        let earlier = match &action.action_id {
            Some(id) => match self.new_actions.iter().find(|new| new.0 == seat && new.1 == *id) {
                Some((.., done)) => Some(*done),
                None => db.action(self.row.key, seat, id)?,
            },
            None => None,
        };
        let result = earlier.map_or_else(|| self.apply(seat, action), Ok);
        self.has_player_acted = true;
        let (answer, receiver) = oneshot::channel();
        self.answers.push((answer, result));
        self.collect();
        Ok(receiver)
    }

    fn apply(&mut self, seat: Seat, mut action: ccl_wire::Action) -> ActionResult {
        if action.meeting_id.is_some_and(|meeting| meeting != self.meeting()) {
            return Err(ccl_wire::WRONG_MEETING);
        }
        let id = action.action_id.take();
        let accepted =
            self.game.act(seat, &action.into_request(&self.setup)?).map_err(|refusal| refusal.id())?;
        let done = Done { duration_secs: accepted.duration_secs, distance: accepted.distance };
        self.new_actions.extend(id.map(|id| (seat, id, done)));
        Ok(done)
    }

    pub fn leave(&mut self, seat: Seat) {
        self.game.forfeit(seat);
        self.seats[seat as usize - 1].occupant = Occupant::Leaving;
        self.collect();
    }

    fn meeting(&self) -> u32 {
        if self.in_meeting { self.meetings } else { ccl_wire::NO_MEETING }
    }

    /// Takes from the game all that its last change produced.
    fn collect(&mut self) {
        self.has_changed = true;
        let story = self.game.take_story();
        self.reels.world(&self.game, &story);
        for seat_state in &mut self.seats {
            let events = self.game.take_events(seat_state.seat);
            let is_player = matches!(seat_state.occupant, Occupant::Player { .. });
            self.reels.seat(&self.game, seat_state.seat, &events, &story, is_player);
            match &mut seat_state.occupant {
                Occupant::Leaving | Occupant::Nobody => continue,
                Occupant::Bot(bot) => bot.unread.extend_from_slice(&events),
                Occupant::Player { .. } => {}
            }
            seat_state.new_events.extend(events);
        }
        let was_in_meeting = std::mem::replace(&mut self.in_meeting, self.game.phase() == Phase::Meeting);
        self.meetings += u32::from(self.in_meeting && !was_in_meeting);
    }

    /// Sends the players their results and snapshots. Call it after a commit.
    pub fn publish(&mut self) {
        self.has_changed = false;
        self.new_actions.clear();
        self.reels.clear();
        for (answer, result) in self.answers.drain(..) {
            // The player may have stopped waiting.
            answer.send(result).ok();
        }
        let meeting = self.meeting();
        for seat_state in &mut self.seats {
            let events = std::mem::take(&mut seat_state.new_events);
            seat_state.last_seq += events.len() as u64;
            match &seat_state.occupant {
                Occupant::Player { snapshots, .. } => {
                    let state = self.game.view(seat_state.seat);
                    let spotted = snapshots.borrow().spotted_with(&state, &self.setup);
                    let snapshot =
                        Snapshot { state, meeting, last_seq: seat_state.last_seq, events, spotted };
                    snapshots.send_replace(Arc::new(snapshot));
                }
                Occupant::Leaving => seat_state.occupant = Occupant::Nobody,
                Occupant::Bot(_) | Occupant::Nobody => {}
            }
        }
    }
}
