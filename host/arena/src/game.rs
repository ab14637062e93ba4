use std::sync::Arc;

use ccl_game::{Phase, Role, Seat, Setup};
use serde::{Deserialize, Serialize};

use crate::delivery::Inbox;
use crate::meeting::Meeting;
use crate::player::Player;
use crate::rng::SeededRng;
use crate::tasks::Emergency;
use crate::{GameResult, Rules, Winner};

/// One game. A method that is asked about a seat panics if the game has no such seat; a seat named
/// inside an Action is checked.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) rules: Arc<Rules>,
    pub(crate) world: World,
}

/// All that changes in a game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct World {
    pub tick: u32,
    #[serde(rename = "dice")]
    pub rng: SeededRng,
    pub players: Vec<Player>,
    pub tasks_done: u32,
    /// `tasks_done` as it was when the last meeting ended.
    pub tasks_shown: u32,
    pub emergency: Option<Emergency>,
    pub meeting: Option<Meeting>,
    pub octopus_win_tick: Option<u32>,
    /// The win that the octopus blocks, so that it is announced once.
    pub blocked: Option<Winner>,
    pub outcome: Option<GameResult>,
    pub story: Inbox,
}

impl Game {
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn setup(&self) -> Setup {
        let names = self.world.players.iter().map(|player| player.name.clone()).collect();
        Setup { map: self.rules.map().clone(), ranges: self.rules.ranges(), names }
    }

    pub fn tick(&self) -> u32 {
        self.world.tick
    }

    pub fn role(&self, seat: Seat) -> Role {
        self.player(seat).role
    }

    pub fn is_alive(&self, seat: Seat) -> bool {
        self.player(seat).is_alive()
    }

    pub fn outcome(&self) -> Option<&GameResult> {
        self.world.outcome.as_ref()
    }

    pub fn phase(&self) -> Phase {
        match (&self.world.outcome, &self.world.meeting) {
            (Some(_), _) => Phase::GameOver,
            (None, Some(_)) => Phase::Meeting,
            (None, None) => Phase::Wandering,
        }
    }

    /// Plays one tick. Once the game is over, only the tick changes.
    pub fn advance(&mut self) {
        self.world.tick = self.world.tick.saturating_add(1);
        match self.phase() {
            Phase::GameOver => return,
            Phase::Meeting => self.advance_meeting(),
            Phase::Wandering => {
                self.walk();
                self.finish_tasks();
            }
        }
        self.check_for_end();
    }

    pub(crate) fn player(&self, seat: Seat) -> &Player {
        &self.world.players[seat as usize - 1]
    }

    pub(crate) fn player_mut(&mut self, seat: Seat) -> &mut Player {
        &mut self.world.players[seat as usize - 1]
    }

    pub(crate) fn seats(&self) -> std::ops::RangeInclusive<Seat> {
        1..=self.world.players.len() as Seat
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = &Player> {
        self.world.players.iter().filter(|player| player.is_alive())
    }

    pub(crate) fn tick_in(&self, secs: f64) -> u32 {
        self.world.tick.saturating_add(self.rules.ticks(secs))
    }

    pub(crate) fn secs_until(&self, tick: u32) -> f64 {
        self.rules.secs(tick.saturating_sub(self.world.tick))
    }
}
