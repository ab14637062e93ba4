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
use super::robot::Robot;
use crate::Bots;
use crate::store::{Db, GameRow, SeatRow};

/// An action's result, or the reason for its refusal.
pub(crate) type Verdict = Result<Done, &'static str>;

pub(super) struct Table {
    pub row: GameRow,
    pub accounts: Vec<SeatRow>,
    pub game: Game,
    pub setup: Arc<Setup>,
    /// Whether anything waits for a commit.
    pub has_changed: bool,
    chairs: Vec<Chair>,
    reels: Reels,
    meetings: u32,
    in_meeting: bool,
    new_actions: Vec<(Seat, String, Done)>,
    answers: Vec<(oneshot::Sender<Verdict>, Verdict)>,
}

struct Chair {
    seat: Seat,
    /// Of the last committed event.
    last_seq: u64,
    new_events: Vec<Event>,
    occupant: Occupant,
}

enum Occupant {
    Player {
        snapshots: watch::Sender<Arc<Snapshot>>,
        presence: Arc<Presence>,
    },
    Bot(Robot),
    /// Has left, and the next commit says so.
    Leaving,
    Nobody,
}

impl Table {
    pub fn is_over(&self) -> bool {
        self.game.outcome().is_some()
    }

    pub fn feed(&self, seat: Seat) -> Option<Feed> {
        let Occupant::Player { snapshots, presence } = &self.chairs[seat as usize - 1].occupant else {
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

    pub fn step(&mut self, bots: &dyn Bots, waits_for_players: bool, hurry_until: Instant) {
        let (mut players, mut absent) = (0, 0);
        for chair in &self.chairs {
            if let Occupant::Player { presence, .. } = &chair.occupant {
                players += 1;
                absent += usize::from(waits_for_players && !presence.is_attending());
            }
        }
        while absent == 0 && !self.is_over() {
            for chair in &mut self.chairs {
                if let Occupant::Bot(robot) = &mut chair.occupant {
                    robot.play(bots, &mut self.game, &self.setup, chair.seat);
                }
            }
            self.game.advance();
            self.collect();
            if players > 0 || Instant::now() >= hurry_until {
                break;
            }
        }
    }

    /// Acts at once. The verdict is held until the commit, a refusal too, since it tells of the game.
    pub fn act(
        &mut self,
        db: &Db,
        seat: Seat,
        action: ccl_wire::Action,
    ) -> rusqlite::Result<oneshot::Receiver<Verdict>> {
        let earlier = match &action.action_id {
            Some(id) => match self.new_actions.iter().find(|new| new.0 == seat && new.1 == *id) {
                Some((.., done)) => Some(*done),
                None => db.action(self.row.key, seat, id)?,
            },
            None => None,
        };
        let verdict = earlier.map_or_else(|| self.apply(seat, action), Ok);
        let (answer, receiver) = oneshot::channel();
        self.answers.push((answer, verdict));
        self.collect();
        Ok(receiver)
    }

    fn apply(&mut self, seat: Seat, mut action: ccl_wire::Action) -> Verdict {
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
        self.chairs[seat as usize - 1].occupant = Occupant::Leaving;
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
        for chair in &mut self.chairs {
            let events = self.game.take_events(chair.seat);
            let is_player = matches!(chair.occupant, Occupant::Player { .. });
            self.reels.seat(&self.game, chair.seat, &events, &story, is_player);
            match &mut chair.occupant {
                Occupant::Leaving | Occupant::Nobody => continue,
                Occupant::Bot(robot) => robot.unread.extend_from_slice(&events),
                Occupant::Player { .. } => {}
            }
            chair.new_events.extend(events);
        }
        let was_in_meeting = std::mem::replace(&mut self.in_meeting, self.game.phase() == Phase::Meeting);
        self.meetings += u32::from(self.in_meeting && !was_in_meeting);
    }

    /// After a commit.
    pub fn publish(&mut self) {
        self.has_changed = false;
        self.new_actions.clear();
        self.reels.clear();
        for (answer, verdict) in self.answers.drain(..) {
            // The player may have stopped waiting.
            answer.send(verdict).ok();
        }
        let meeting = self.meeting();
        for chair in &mut self.chairs {
            let events = std::mem::take(&mut chair.new_events);
            chair.last_seq += events.len() as u64;
            match &chair.occupant {
                Occupant::Player { snapshots, .. } => {
                    let state = self.game.view(chair.seat);
                    let spotted = snapshots.borrow().spotted_with(&state, &self.setup);
                    let snapshot = Snapshot { state, meeting, last_seq: chair.last_seq, events, spotted };
                    snapshots.send_replace(Arc::new(snapshot));
                }
                Occupant::Leaving => chair.occupant = Occupant::Nobody,
                Occupant::Bot(_) | Occupant::Nobody => {}
            }
        }
    }
}
