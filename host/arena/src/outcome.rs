//! Who wins, and when.

use ccl_game::{EventType, Faction, Role};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Game;
use crate::player::{Activity, Seats};

/// Octopus Time runs when this few are left.
const OCTOPUS_TIME_PLAYERS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameResult {
    pub winner: Winner,
    /// A [`Reason`]'s id.
    pub reason: ccl_game::Name,
    pub tick: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    Lobster,
    Crab,
    #[serde(rename = "neutral_paradise_fish")]
    ParadiseFish,
    #[serde(rename = "neutral_octopus")]
    Octopus,
    Draw,
}

/// The ways a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    TasksCompleted,
    CrabsEliminated,
    CrabsOutnumber,
    EmergencyExpired,
    FishExiled,
    OctopusSurvived,
    TimeLimit,
}

impl GameResult {
    /// The dead win with their faction.
    pub fn is_won_by(&self, role: Role) -> bool {
        [role.id(), role.faction().id()].contains(&self.winner.id())
    }
}

impl Winner {
    pub const ALL: [Self; 5] = [Self::Lobster, Self::Crab, Self::ParadiseFish, Self::Octopus, Self::Draw];

    pub const fn id(self) -> &'static str {
        match self {
            Self::Lobster => Faction::Lobster.id(),
            Self::Crab => Faction::Crab.id(),
            Self::ParadiseFish => Role::NeutralParadiseFish.id(),
            Self::Octopus => Role::NeutralOctopus.id(),
            Self::Draw => "draw",
        }
    }
}

impl Reason {
    pub const fn id(self) -> &'static str {
        match self {
            Self::TasksCompleted => "tasks_completed",
            Self::CrabsEliminated => "crabs_eliminated",
            Self::CrabsOutnumber => "crabs_outnumber",
            Self::EmergencyExpired => "emergency_expired",
            Self::FishExiled => "fish_exiled",
            Self::OctopusSurvived => "octopus_survived",
            Self::TimeLimit => "time_limit",
        }
    }

    pub const fn winner(self) -> Winner {
        match self {
            Self::TasksCompleted | Self::CrabsEliminated => Winner::Lobster,
            Self::CrabsOutnumber | Self::EmergencyExpired => Winner::Crab,
            Self::FishExiled => Winner::ParadiseFish,
            Self::OctopusSurvived => Winner::Octopus,
            Self::TimeLimit => Winner::Draw,
        }
    }
}

impl Game {
    /// Ends the game if it is decided. The order here is the order of precedence.
    pub(crate) fn check_for_end(&mut self) {
        if self.world.outcome.is_some() {
            return;
        }
        let tick = self.world.tick;
        let octopus_lives = self.living().any(|player| player.role == Role::NeutralOctopus);
        let head_count = self.head_count();
        if !octopus_lives {
            self.world.octopus_win_tick = None;
        }
        if self.world.octopus_win_tick.is_some_and(|win_tick| tick >= win_tick) {
            self.tell(Seats::ALL, self.event(EventType::OctopusTimeWin));
            self.end_game(Reason::OctopusSurvived);
        } else if self.world.tasks_done >= self.task_goal() {
            self.end_game(Reason::TasksCompleted);
        } else if self.world.emergency.is_some_and(|emergency| tick >= emergency.end_tick) {
            self.end_game(Reason::EmergencyExpired);
        } else if let Some(reason) = head_count.filter(|_| !octopus_lives) {
            self.end_game(reason);
        } else if tick >= self.rules.ticks(self.rules.settings().game_secs) {
            self.end_game(Reason::TimeLimit);
        } else if octopus_lives {
            self.block_win(head_count.map(Reason::winner));
            self.start_octopus_time();
        }
    }

    fn head_count(&self) -> Option<Reason> {
        let count = |faction| self.living().filter(|player| player.role.faction() == faction).count();
        match count(Faction::Crab) {
            0 => Some(Reason::CrabsEliminated),
            crabs => (crabs >= count(Faction::Lobster)).then_some(Reason::CrabsOutnumber),
        }
    }

    fn block_win(&mut self, winner: Option<Winner>) {
        if std::mem::replace(&mut self.world.blocked, winner) != winner
            && let Some(winner) = winner
        {
            self.tell(
                Seats::ALL,
                self.event(EventType::WinBlockedByOctopus).with("blocked_winner", winner.id()),
            );
        }
    }

    fn start_octopus_time(&mut self) {
        if self.world.octopus_win_tick.is_none()
            && self.world.meeting.is_none()
            && self.living().count() <= OCTOPUS_TIME_PLAYERS
        {
            let win_tick = self.tick_in(self.rules.settings().octopus_time_secs);
            self.world.octopus_win_tick = Some(win_tick);
            let start =
                self.event(EventType::OctopusTimeStart).with("remaining_secs", self.secs_until(win_tick));
            self.tell(Seats::ALL, start);
        }
    }

    pub(crate) fn end_game(&mut self, reason: Reason) {
        let world = &mut self.world;
        world.outcome =
            Some(GameResult { winner: reason.winner(), reason: reason.id().into(), tick: world.tick });
        (world.meeting, world.emergency, world.octopus_win_tick) = (None, None, None);
        world.players.iter_mut().for_each(|player| player.activity = Activity::Idle);
        let roles: Vec<Value> = (world.players.iter())
            .map(
                |it| json!({"name": it.name, "seat": it.seat, "role": it.role, "faction": it.role.faction()}),
            )
            .collect();
        let over =
            self.event(EventType::GameOver).with("winner", reason.winner().id()).with("reason", reason.id());
        self.tell(Seats::ALL, over.with("roles", roles));
    }
}
